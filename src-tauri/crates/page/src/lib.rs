//! The built UI, for the core to serve to a browser.

use std::borrow::Cow;

use rust_embed::Embed;

#[derive(Embed)]
#[folder = "../../../ui/dist"]
struct Page;

/// A file of the UI and its media type. `path` has no leading slash: `index.html`.
pub fn asset(path: &str) -> Option<(Cow<'static, [u8]>, String)> {
    let file = Page::get(path)?;
    let media_type = file.metadata.mimetype().to_owned();
    Some((file.data, media_type))
}

#[cfg(test)]
mod tests {
    use super::asset;

    #[test]
    fn the_page_is_html() {
        let (bytes, media_type) = asset("index.html").expect("the UI is built");
        assert_eq!(media_type, "text/html");
        assert!(bytes.starts_with(b"<!doctype html>"));
    }

    #[test]
    fn a_file_beside_the_built_ui_is_not_served() {
        assert!(asset("../vite.config.ts").is_none());
    }
}
