//! The tray icon: how many things need the owner, and a way back in with no window.

use city_protocol::overview::{CityActivity, Inbox};
use tauri::{
    AppHandle, Manager,
    menu::{MenuBuilder, MenuEvent, MenuItemBuilder},
    tray::{TrayIcon, TrayIconBuilder},
};

use crate::{
    icon,
    watch::{Order, Orders},
    window::{self, APP_NAME, Place},
};

const OPEN: &str = "open";
const NEEDS_YOU: &str = "needs-you";
const PAUSE_ALL: &str = "pause-all";
const QUIT: &str = "quit";
const CITY: &str = "city:";

pub struct Tray {
    icon: TrayIcon,
    shown: (usize, Vec<CityActivity>),
}

impl Tray {
    pub fn new(app: &AppHandle) -> tauri::Result<Self> {
        let icon = TrayIconBuilder::new().on_menu_event(chosen).build(app)?;
        let tray = Self { icon, shown: (0, Vec::new()) };
        tray.draw()?;
        Ok(tray)
    }

    pub fn show(&mut self, inbox: &Inbox) -> tauri::Result<()> {
        let now = (inbox.needs.len(), inbox.cities.clone());
        if self.shown == now {
            return Ok(());
        }
        self.shown = now;
        self.draw()
    }

    fn draw(&self) -> tauri::Result<()> {
        let (app, (count, cities)) = (self.icon.app_handle(), &self.shown);
        let needs_you = match count {
            0 => "Needs you".to_owned(),
            count => format!("Needs you ({count})"),
        };
        let mut menu =
            MenuBuilder::new(app).text(OPEN, "Open City Hall").text(NEEDS_YOU, &needs_you);
        if !cities.is_empty() {
            menu = menu.separator();
        }
        for city in cities {
            menu = menu.text(format!("{CITY}{}", city.id), label(city));
        }
        let pause_all = MenuItemBuilder::with_id(PAUSE_ALL, "Pause all cities")
            .enabled(cities.iter().any(|city| !city.paused))
            .build(app)?;
        self.icon.set_menu(Some(menu.separator().item(&pause_all).text(QUIT, "Quit").build()?))?;
        self.icon.set_icon(app.default_window_icon().map(|it| icon::with_count(it, *count)))?;
        self.icon.set_tooltip(Some(if *count == 0 { APP_NAME } else { &needs_you }))
    }
}

fn label(city: &CityActivity) -> String {
    let state = match city {
        CityActivity { paused: true, .. } => " (paused)",
        CityActivity { working: true, .. } => " (working)",
        _ => "",
    };
    // One `&` would mark the next letter as the item's key.
    city.name.replace('&', "&&") + state
}

fn chosen(app: &AppHandle, event: MenuEvent) {
    match event.id().as_ref() {
        OPEN => window::show_soon(app, Place::Anywhere),
        NEEDS_YOU => window::show_soon(app, Place::NeedsYou),
        PAUSE_ALL => app.state::<Orders>().send(Order::PauseAll),
        QUIT => app.exit(0),
        other => {
            if let Some(city) = other.strip_prefix(CITY) {
                window::show_soon(app, Place::City(city.to_owned()));
            }
        }
    }
}
