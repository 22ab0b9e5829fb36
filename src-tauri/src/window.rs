//! A window for each city. None ever leaves the UI.

use std::{
    collections::BTreeMap,
    sync::{
        Mutex, MutexGuard, PoisonError,
        atomic::{AtomicU32, Ordering},
    },
    time::Duration,
};

use tauri::{
    AppHandle, Manager, Url, WebviewUrl, WebviewWindow, WebviewWindowBuilder, Window, WindowEvent,
    webview::{NewWindowResponse, PageLoadEvent},
};
use tokio::{sync::mpsc, time::timeout};

pub const APP_NAME: &str = "City Hall";

/// Where Tauri serves the embedded UI.
const PAGE: &str = if cfg!(windows) { "http://tauri.localhost/" } else { "tauri://localhost/" };

/// WebKitGTK draws empty frames until then, and without its DMA-BUF renderer one of them can hold
/// the page up for half a second.
const HIDDEN_UNTIL_LOADED: bool = cfg!(target_os = "linux");
const LONGEST_HIDDEN: Duration = Duration::from_secs(1);

/// The city in each window, by the window's label. A window is listed before it is built, so that
/// a double click opens one.
static CITIES: Mutex<BTreeMap<String, Option<String>>> = Mutex::new(BTreeMap::new());
static OPENED: AtomicU32 = AtomicU32::new(0);

#[derive(Debug, Clone, PartialEq)]
pub enum Place {
    /// Any window, as it is.
    Anywhere,
    /// Any window, since the inbox is the same in all.
    NeedsYou,
    /// The city's window, as it is.
    City(String),
    Chair(String),
    Map(String),
}

impl Place {
    fn city(&self) -> Option<&str> {
        match self {
            Self::Anywhere | Self::NeedsYou => None,
            Self::City(city) | Self::Chair(city) | Self::Map(city) => Some(city),
        }
    }

    fn screen(&self) -> &'static [(&'static str, &'static str)] {
        match self {
            Self::Anywhere | Self::City(_) => &[],
            Self::NeedsYou => &[("view", "needs-you")],
            Self::Chair(_) => &[("view", "hall"), ("focus", "chair")],
            Self::Map(_) => &[("view", "hall"), ("focus", "map")],
        }
    }
}

fn cities() -> MutexGuard<'static, BTreeMap<String, Option<String>>> {
    CITIES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Raises the window for this place, or opens one.
pub fn show(app: &AppHandle, place: &Place) -> tauri::Result<()> {
    let wanted = place.city();
    let mut all = cities();
    let open = all.iter().find(|(_, city)| wanted.is_none() || city.as_deref() == wanted);
    if let Some((label, city)) = open.map(|(label, city)| (label.clone(), city.clone())) {
        drop(all);
        let window = app.get_webview_window(&label);
        return window.map_or(Ok(()), |window| raise(&window, city.as_deref(), place));
    }
    let label = format!("hall-{}", OPENED.fetch_add(1, Ordering::Relaxed));
    all.insert(label.clone(), wanted.map(str::to_owned));
    drop(all);
    build(app, &label, place).inspect_err(|_| drop(cities().remove(&label)))
}

/// For an event's handler, in which building a window would hang on Windows.
pub fn show_soon(app: &AppHandle, place: Place) {
    let app = app.clone();
    tauri::async_runtime::spawn_blocking(move || {
        if let Err(cause) = show(&app, &place) {
            eprintln!("City Hall could not show its window: {cause}");
        }
    });
}

fn build(app: &AppHandle, label: &str, place: &Place) -> tauri::Result<()> {
    let url = WebviewUrl::CustomProtocol(page(place.city(), place)?);
    let (tell, mut loaded) = mpsc::unbounded_channel();
    let window = WebviewWindowBuilder::new(app, label, url)
        .title(APP_NAME)
        .inner_size(1280.0, 820.0)
        .min_inner_size(900.0, 600.0)
        .visible(!HIDDEN_UNTIL_LOADED)
        .on_page_load(move |_, load| {
            if load.event() == PageLoadEvent::Finished {
                tell.send(()).ok();
            }
        })
        .on_navigation(is_page)
        .on_new_window(|_, _| NewWindowResponse::Deny)
        .build()?;
    if HIDDEN_UNTIL_LOADED {
        tauri::async_runtime::spawn(async move {
            timeout(LONGEST_HIDDEN, loaded.recv()).await.ok();
            if let Err(cause) = window.show() {
                eprintln!("City Hall could not show its window: {cause}");
            }
        });
    }
    Ok(())
}

fn raise(window: &WebviewWindow, city: Option<&str>, place: &Place) -> tauri::Result<()> {
    if !place.screen().is_empty() {
        window.navigate(page(city, place)?)?;
    }
    window.unminimize()?;
    window.set_focus()
}

/// The owner can switch cities inside a window, so its page says which it holds.
pub fn now_holds(window: &Window, city: Option<String>) {
    cities().entry(window.label().to_owned()).and_modify(|held| *held = city);
}

pub fn forget_if_closed(window: &Window, event: &WindowEvent) {
    if matches!(event, WindowEvent::Destroyed) {
        cities().remove(window.label());
    }
}

pub fn any_is_open() -> bool {
    !cities().is_empty()
}

pub fn any_is_focused(app: &AppHandle) -> bool {
    app.webview_windows().values().any(|window| window.is_focused().unwrap_or(false))
}

/// The UI reads its place from the fragment, which is written like a query.
fn page(city: Option<&str>, place: &Place) -> tauri::Result<Url> {
    let mut page = Url::parse(PAGE).map_err(tauri::Error::InvalidUrl)?;
    let mut query = page.clone();
    query
        .query_pairs_mut()
        .extend_pairs(city.map(|city| ("city", city)))
        .extend_pairs(place.screen());
    page.set_fragment(query.query());
    Ok(page)
}

fn is_page(url: &Url) -> bool {
    url.as_str().starts_with(PAGE)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_city_stays_one_value_in_the_fragment() {
        let place = Place::Map("R&D #1".to_owned());
        let url = page(place.city(), &place).unwrap();
        assert_eq!(url.fragment(), Some("city=R%26D+%231&view=hall&focus=map"));
        assert!(is_page(&url));
    }

    #[test]
    fn the_window_goes_nowhere_else() {
        for away in ["https://example.com/", "http://tauri.localhost.example.com/", "file:///a"] {
            assert!(!is_page(&away.parse().unwrap()), "{away}");
        }
    }
}
