//! A Tauri window with one word in it: the baseline of `./dev bench window`.

use tauri::{WebviewUrl, WebviewWindowBuilder, http::Response};

fn main() -> tauri::Result<()> {
    tauri::Builder::default()
        .register_uri_scheme_protocol("blank", |_, _| Response::new(b"<html>Blank".to_vec()))
        .setup(|app| {
            let page = WebviewUrl::CustomProtocol("blank://localhost/index.html".parse()?);
            WebviewWindowBuilder::new(app, "main", page).inner_size(1280.0, 820.0).build()?;
            Ok(())
        })
        .run(tauri::generate_context!())
}
