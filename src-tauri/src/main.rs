//! The desktop shell: a window around the UI, and the few things that a page cannot do itself.

#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

mod commands;
mod drops;
#[cfg(target_os = "linux")]
mod graphics;
mod window;

use std::{error::Error, path::Path, process::ExitCode};

use clap::Parser;
use sha2::{Digest, Sha256};

/// Run cities of AI agents.
#[derive(Parser)]
#[command(name = "city-hall", version)]
struct Arguments {
    /// The city to open.
    #[arg(long, value_name = "ID")]
    city: Option<String>,
}

fn main() -> ExitCode {
    #[cfg(target_os = "linux")]
    graphics::avoid_blank_window();
    match run(Arguments::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(cause) => {
            eprintln!("City Hall could not open: {cause}");
            ExitCode::FAILURE
        }
    }
}

fn run(arguments: Arguments) -> Result<(), Box<dyn Error>> {
    let mut context = tauri::generate_context!();
    // The identifier names the single-instance lock and the page's storage, so each home folder
    // has a window and drafts of its own.
    context.config_mut().identifier += &home_suffix(&city_client::home_folder()?);

    tauri::Builder::default()
        .plugin(tauri_plugin_single_instance::init(|app, arguments, _folder| {
            let city = Arguments::try_parse_from(arguments).ok().and_then(|second| second.city);
            if let Err(cause) = window::bring_forward(app, city.as_deref()) {
                eprintln!("City Hall could not bring its window forward: {cause}");
            }
        }))
        .plugin(tauri_plugin_dialog::init())
        .invoke_handler(tauri::generate_handler![
            commands::endpoint,
            commands::choose,
            commands::choose_destination,
            commands::open_link
        ])
        .on_window_event(drops::tell_page)
        .setup(move |app| Ok(window::open(app.handle(), arguments.city.as_deref())?))
        .run(context)?;
    Ok(())
}

fn home_suffix(home: &Path) -> String {
    let digest = Sha256::digest(home.as_os_str().as_encoded_bytes());
    format!(".home{}", hex::encode(&digest[..6]))
}
