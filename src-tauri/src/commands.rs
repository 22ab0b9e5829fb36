//! All that the page may ask of the shell. `ui/src/host.ts` is the other side.

use std::path::Path;

use city_protocol::{CityId, Code, Error, Program, Result, frame::Endpoint};
use serde::Deserialize;
use tauri::{AppHandle, Manager, Url, WebviewWindow, Window};
use tauri_plugin_dialog::{DialogExt, FilePath};
use tauri_plugin_shell::ShellExt;
use tokio::sync::oneshot;

use crate::{
    icon, login,
    window::{self, APP_NAME, Place},
};

/// The running core's address and the owner's token. It starts a core if none runs.
#[tauri::command]
pub async fn endpoint(app: AppHandle) -> Result<Endpoint> {
    let sidecar = app.shell().sidecar(Program::Client.name()).map_err(Error::internal)?;
    // The plugin's own `spawn` would give the core pipes that close with the window.
    city_client::find_or_start(&city_client::home_folder()?, sidecar.into()).await
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Wanted {
    Folders,
    Files,
    Zips,
    Program,
}

/// Shows the system's dialog. Cancelling it chooses nothing.
#[tauri::command]
pub async fn choose(window: Window, wanted: Wanted) -> Result<Vec<FilePath>> {
    let (answer, chosen) = oneshot::channel();
    let answer = move |paths: Option<Vec<FilePath>>| drop(answer.send(paths));
    let dialog = window.dialog().file().set_parent(&window);
    match wanted {
        Wanted::Folders => dialog.set_title("Choose a folder").pick_folders(answer),
        Wanted::Files => dialog.set_title("Choose a file").pick_files(answer),
        Wanted::Zips => {
            dialog.set_title("Choose a zip").add_filter("Zip", &["zip"]).pick_files(answer);
        }
        Wanted::Program => {
            dialog.set_title("Choose its program").pick_file(|path| answer(path.map(|p| vec![p])));
        }
    }
    Ok(chosen.await.map_err(Error::internal)?.unwrap_or_default())
}

/// Shows the system's dialog for saving, which asks before a file is replaced.
#[tauri::command]
pub async fn choose_destination(window: Window, name: String) -> Result<Option<FilePath>> {
    let (answer, chosen) = oneshot::channel();
    let mut dialog = window.dialog().file().set_parent(&window).set_title("Save as");
    if let Ok(folder) = window.path().document_dir().or_else(|_| window.path().home_dir()) {
        dialog = dialog.set_directory(folder);
    }
    dialog.set_file_name(name).save_file(|path| drop(answer.send(path)));
    chosen.await.map_err(Error::internal)
}

/// Opens a web address in the system's browser.
#[tauri::command]
pub fn open_link(url: Url) -> Result<()> {
    if !matches!(url.scheme(), "http" | "https") {
        return Err(Error::new(
            Code::Forbidden,
            "This link is not a web address.",
            "Only links that begin with http or https are opened.",
        ));
    }
    open::that_detached(url.as_str())
        .map_err(|cause| Error::io("open", Path::new(url.as_str()), cause))
}

/// Raises a city's window, or opens one for it.
#[tauri::command]
pub async fn open_city(app: AppHandle, id: CityId) -> Result<()> {
    window::show(&app, &Place::City(id.to_string())).map_err(Error::internal)
}

#[derive(Deserialize)]
pub struct Held {
    id: CityId,
    name: String,
}

/// Says which city the page shows, if any. The window takes its name.
#[tauri::command]
pub fn hold_city(window: Window, city: Option<Held>) -> Result<()> {
    window::now_holds(&window, city.as_ref().map(|city| city.id.to_string()));
    window.set_title(city.as_ref().map_or(APP_NAME, |city| &city.name)).map_err(Error::internal)
}

/// `png` is in base64.
#[tauri::command]
pub async fn set_icon(window: Window, png: String) -> Result<()> {
    window.set_icon(icon::from_png(&png)?).map_err(Error::internal)
}

/// On macOS the page cannot open the print dialog itself.
#[tauri::command]
pub fn print(window: WebviewWindow) -> Result<()> {
    let asked = if cfg!(target_os = "macos") { window.print() } else { window.eval("print()") };
    asked.map_err(Error::internal)
}

#[tauri::command]
pub async fn starts_at_login() -> Result<bool> {
    login::is_on()
}

#[tauri::command]
pub async fn start_at_login(on: bool) -> Result<()> {
    if on {
        login::turn_on(&city_client::find_program(Program::Window)?)
    } else {
        login::turn_off()
    }
}
