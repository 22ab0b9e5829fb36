//! The one window, which never leaves the UI.

use tauri::{
    AppHandle, Manager, Url, WebviewUrl, WebviewWindowBuilder, webview::NewWindowResponse,
};

const LABEL: &str = "hall";

/// Where Tauri serves the embedded UI.
const PAGE: &str = if cfg!(windows) { "http://tauri.localhost/" } else { "tauri://localhost/" };

pub fn open(app: &AppHandle, city: Option<&str>) -> tauri::Result<()> {
    WebviewWindowBuilder::new(app, LABEL, WebviewUrl::CustomProtocol(page(city)?))
        .title("City Hall")
        .inner_size(1280.0, 820.0)
        .min_inner_size(900.0, 600.0)
        .on_navigation(is_page)
        .on_new_window(|_, _| NewWindowResponse::Deny)
        .build()?;
    Ok(())
}

/// Answers a second launch.
pub fn bring_forward(app: &AppHandle, city: Option<&str>) -> tauri::Result<()> {
    let window = app.get_webview_window(LABEL).ok_or(tauri::Error::WindowNotFound)?;
    if city.is_some() {
        window.navigate(page(city)?)?;
    }
    window.unminimize()?;
    window.set_focus()
}

/// The UI reads its place from the fragment, which is written like a query.
fn page(city: Option<&str>) -> tauri::Result<Url> {
    let mut page = Url::parse(PAGE).map_err(tauri::Error::InvalidUrl)?;
    let mut place = page.clone();
    place.query_pairs_mut().extend_pairs(city.map(|city| ("city", city)));
    page.set_fragment(place.query());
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
        let url = page(Some("R&D #1")).unwrap();
        assert_eq!(url.fragment(), Some("city=R%26D+%231"));
        assert!(is_page(&url));
    }

    #[test]
    fn the_window_goes_nowhere_else() {
        for away in ["https://example.com/", "http://tauri.localhost.example.com/", "file:///a"] {
            assert!(!is_page(&away.parse().unwrap()), "{away}");
        }
    }
}
