//! Follows the inbox, with or without a window, and ends the app when it has nothing to wait for.

use std::{path::PathBuf, time::Duration};

use city_client::{Client, Events, Hello, News};
use city_protocol::{
    Nothing, Result,
    commands::{CityPause, InboxGet},
    frame::{Endpoint, Event, Topic},
    overview::Inbox,
};
use tauri::{AppHandle, Manager};
use tokio::{
    sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel},
    time::{sleep, timeout},
};

use crate::{
    commands, login,
    notice::{Crier, Owner, is_working},
    notify::Notifier,
    tray::Tray,
    window,
};

/// What changes within this time makes one notification.
const BURST: Duration = Duration::from_secs(1);
const BEFORE_TRYING_AGAIN: Duration = Duration::from_millis(500);
const TIME_TO_NOTIFY: Duration = Duration::from_secs(5);

pub enum Order {
    /// The last window has closed.
    StayOrQuit,
    PauseAll,
}

pub struct Orders(UnboundedSender<Order>);

impl Orders {
    pub fn send(&self, order: Order) {
        self.0.send(order).ok();
    }
}

struct Watch {
    app: AppHandle,
    home: PathBuf,
    orders: UnboundedReceiver<Order>,
    tray: Option<Tray>,
    crier: Crier,
    notifier: Notifier,
}

pub fn start(app: &AppHandle, home: PathBuf) {
    let (sender, orders) = unbounded_channel();
    app.manage(Orders(sender));
    let watch = Watch {
        tray: reported("show its tray icon", Tray::new(app)),
        notifier: Notifier::new(app.clone()),
        crier: if window::any_is_open() { Crier::default() } else { Crier::at_login() },
        app: app.clone(),
        home,
        orders,
    };
    tauri::async_runtime::spawn(watch.run());
}

impl Watch {
    async fn run(mut self) {
        // A window's page would start it too, but only once it has loaded.
        reported("start its core", commands::endpoint(self.app.clone()).await);
        loop {
            // While there is a window, its page restarts the core or says why it cannot.
            if let Some(core) = city_client::find(&self.home).await
                && self.follow(core).await.is_ok()
            {
                break;
            }
            sleep(BEFORE_TRYING_AGAIN).await;
            if !window::any_is_open() && !self.revive_core().await {
                break;
            }
        }
        self.app.exit(0);
    }

    /// A core that was stopped takes its listing away, and stays stopped. One that died does not.
    async fn revive_core(&self) -> bool {
        if city_client::find(&self.home).await.is_some() {
            return login::is_resident();
        }
        Endpoint::path(&self.home).exists() && commands::endpoint(self.app.clone()).await.is_ok()
    }

    /// Returns once there is no reason to stay, and fails if the core is lost.
    async fn follow(&mut self, core: Endpoint) -> Result<()> {
        let hello = Hello { token: core.token, owner: None, watch: true };
        let client = Client::connect(&core.url, hello).await?;
        loop {
            let mut events = client.events().await?;
            let inbox = client.call::<InboxGet>(&Nothing {}).await?;
            self.tell(&inbox).await;
            if !window::any_is_open() && !is_working(&inbox) && !login::is_resident() {
                return Ok(());
            }
            let order = tokio::select! {
                changed = change(&mut events) => changed.map(|()| None)?,
                order = self.orders.recv() => order,
            };
            if let Some(Order::PauseAll) = order {
                for city in inbox.cities.iter().filter(|city| !city.paused) {
                    let client = client.in_city(city.id.as_str());
                    reported("pause a city", client.call::<CityPause>(&Nothing {}).await);
                }
            }
        }
    }

    async fn tell(&mut self, inbox: &Inbox) {
        if let Some(tray) = &mut self.tray {
            reported("update its tray icon", tray.show(inbox));
        }
        let owner = match (window::any_is_open(), window::any_is_focused(&self.app)) {
            (false, _) => Owner::Gone,
            (true, false) => Owner::Elsewhere,
            (true, true) => Owner::Looking,
        };
        if let Some(notice) = self.crier.hear(inbox, owner) {
            let posted = timeout(TIME_TO_NOTIFY, self.notifier.post(notice)).await;
            reported("show a notification", posted.unwrap_or_else(|late| Err(late.into())));
        }
    }
}

/// Waits for news that may change the inbox, and then for the rest of its burst.
async fn change(events: &mut Events) -> Result<()> {
    while let News::Event { event, .. } = events.next().await? {
        if let Event::CitiesChanged | Event::Changed { topic: Topic::Overview, .. } = *event {
            break;
        }
    }
    sleep(BURST).await;
    Ok(())
}

/// For a failure that the app can do without, and that has no screen to show on.
fn reported<T>(doing: &str, result: Result<T, impl std::fmt::Display>) -> Option<T> {
    result.inspect_err(|cause| eprintln!("City Hall could not {doing}: {cause}")).ok()
}
