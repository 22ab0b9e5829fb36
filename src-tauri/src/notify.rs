//! The desktop's notifications. Where there is no such service, nothing shows and nothing breaks.

pub use system::Notifier;

#[cfg(target_os = "linux")]
mod system {
    use std::{
        collections::HashMap,
        error::Error,
        sync::{Arc, Mutex, PoisonError},
    };

    use futures_util::StreamExt;
    use tauri::AppHandle;
    use zbus::{Connection, Proxy, zvariant::Value};

    use crate::{
        notice::Notice,
        window::{self, APP_NAME, Place},
    };

    const SERVICE: &str = "org.freedesktop.Notifications";
    const PATH: &str = "/org/freedesktop/Notifications";
    const USUAL_TIME: i32 = -1;

    /// The last notification's id, and where a click on it leads. The next one replaces it.
    type Last = Arc<Mutex<(u32, Place)>>;

    pub struct Notifier {
        app: AppHandle,
        service: Option<Proxy<'static>>,
        last: Last,
    }

    impl Notifier {
        pub fn new(app: AppHandle) -> Self {
            Self { app, service: None, last: Arc::new(Mutex::new((0, Place::Anywhere))) }
        }

        pub async fn post(&mut self, notice: Notice) -> Result<(), Box<dyn Error + Send + Sync>> {
            let service = match self.service.clone() {
                Some(service) => service,
                None => self.connect().await?,
            };
            let replaced = self.last.lock().unwrap_or_else(PoisonError::into_inner).0;
            let body = as_text(&notice.body);
            let actions = vec!["default", "Open"];
            let hints = HashMap::<&str, Value>::new();
            let call = (APP_NAME, replaced, "", notice.title, body, actions, hints, USUAL_TIME);
            let id = service.call("Notify", &call).await?;
            *self.last.lock().unwrap_or_else(PoisonError::into_inner) = (id, notice.place);
            Ok(())
        }

        async fn connect(&mut self) -> zbus::Result<Proxy<'static>> {
            let service = Proxy::new(&Connection::session().await?, SERVICE, PATH, SERVICE).await?;
            let mut clicks = service.receive_signal("ActionInvoked").await?;
            let (app, last) = (self.app.clone(), self.last.clone());
            tauri::async_runtime::spawn(async move {
                while let Some(click) = clicks.next().await {
                    let (id, place) = last.lock().unwrap_or_else(PoisonError::into_inner).clone();
                    if click.body().deserialize::<(u32, String)>().is_ok_and(|it| it.0 == id) {
                        window::show_soon(&app, place);
                    }
                }
            });
            Ok(self.service.insert(service).clone())
        }
    }

    /// A body is read as markup, and a name may look like it.
    fn as_text(body: &str) -> String {
        body.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
    }
}

#[cfg(not(target_os = "linux"))]
mod system {
    use std::error::Error;

    use tauri::{AppHandle, async_runtime::spawn_blocking};

    use crate::{notice::Notice, window::APP_NAME};

    pub struct Notifier;

    impl Notifier {
        pub fn new(_: AppHandle) -> Self {
            // Without this, macOS asks the owner which app the notification is from.
            #[cfg(target_os = "macos")]
            notify_rust::set_application("app.agents-city.hall").ok();
            Self
        }

        pub async fn post(&mut self, notice: Notice) -> Result<(), Box<dyn Error + Send + Sync>> {
            let Notice { title, body, place: _place } = notice;
            let show = move || {
                let mut notification = notify_rust::Notification::new();
                let shown = notification.appname(APP_NAME).summary(&title).body(&body).show();
                shown.map(drop).map_err(|cause| cause.to_string())
            };
            Ok(spawn_blocking(show).await??)
        }
    }
}
