//! The desktop shell: windows around the UI, and the few things that a page cannot do itself.

#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

mod commands;
mod drops;
#[cfg(target_os = "linux")]
mod graphics;
mod icon;
mod notice;
mod notify;
mod tray;
mod watch;
mod window;

use std::{error::Error, path::Path, process::ExitCode};

use clap::Parser;
use sha2::{Digest, Sha256};
use tauri::{AppHandle, Manager, RunEvent};

use crate::{
    watch::{Errand, Errands},
    window::Place,
};

/// Run cities of AI agents.
#[derive(Parser)]
#[command(name = "city-hall", version)]
struct Arguments {
    /// Open or raise this city's window, at the chair's conversation.
    #[arg(long, value_name = "ID")]
    city: Option<String>,
    /// Show the city's map instead.
    #[arg(long, requires = "city")]
    hall: bool,
    /// On Linux, draw without the graphics card. Use it if the window stays blank.
    #[arg(long)]
    safe_graphics: bool,
}

impl Arguments {
    fn place(self) -> Place {
        self.city.map_or(Place::Anywhere, if self.hall { Place::Map } else { Place::Chair })
    }
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    #[cfg(target_os = "linux")]
    graphics::avoid_blank_window(arguments.safe_graphics);
    match run(arguments) {
        Ok(()) => ExitCode::SUCCESS,
        Err(cause) => {
            eprintln!("City Hall could not open: {cause}");
            ExitCode::FAILURE
        }
    }
}

fn run(arguments: Arguments) -> Result<(), Box<dyn Error>> {
    let home = city_client::home_folder()?;
    let mut context = tauri::generate_context!();
    // The identifier names the single-instance lock and the page's storage, so each home folder
    // has windows and drafts of its own.
    context.config_mut().identifier += &home_suffix(&home);

    tauri::Builder::default()
        .plugin(tauri_plugin_single_instance::init(|app, arguments, _folder| {
            let second = Arguments::try_parse_from(arguments);
            window::show_soon(app, second.map_or(Place::Anywhere, Arguments::place));
        }))
        .plugin(tauri_plugin_dialog::init())
        .invoke_handler(tauri::generate_handler![
            commands::endpoint,
            commands::choose,
            commands::choose_destination,
            commands::open_link,
            commands::open_city,
            commands::hold_city,
            commands::set_icon
        ])
        .on_window_event(drops::tell_page)
        .on_window_event(window::forget_if_closed)
        .setup(move |app| {
            window::show(app.handle(), &arguments.place())?;
            watch::start(app.handle(), home);
            Ok(())
        })
        .build(context)?
        .run(outlast_windows);
    Ok(())
}

fn outlast_windows(app: &AppHandle, event: RunEvent) {
    match event {
        // With no code it is the last window that has closed, and nobody has chosen Quit.
        RunEvent::ExitRequested { code: None, api, .. } => {
            api.prevent_exit();
            app.state::<Errands>().send(Errand::StayOrQuit);
        }
        #[cfg(target_os = "macos")]
        RunEvent::Reopen { .. } => window::show_soon(app, Place::Anywhere),
        _ => {}
    }
}

fn home_suffix(home: &Path) -> String {
    let digest = Sha256::digest(home.as_os_str().as_encoded_bytes());
    format!(".home{}", hex::encode(&digest[..6]))
}
