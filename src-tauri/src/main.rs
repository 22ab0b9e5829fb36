//! The desktop shell: windows around the UI, and the few things that a page cannot do itself.

#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

mod commands;
mod drops;
mod environment;
#[cfg(target_os = "linux")]
mod graphics;
mod home;
mod icon;
mod login;
mod notice;
mod notify;
mod tray;
mod watch;
mod window;

use std::{error::Error, path::PathBuf, process::ExitCode};

use city_protocol::frame::variable;
use clap::Parser;
use tauri::{AppHandle, Manager, RunEvent};

use crate::{
    watch::{Order, Orders},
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
    /// Open no window, and stay in the tray. This is how it starts at login.
    #[arg(long, conflicts_with = "city")]
    tray: bool,
    /// Stands for AGENTS_CITY_HOME, which a start at login cannot set.
    #[arg(long, value_name = "DIR")]
    home: Option<PathBuf>,
    /// Stands for AGENTS_CITY_USER, which a start at login cannot set.
    #[arg(long, value_name = "NAME")]
    owner: Option<String>,
}

impl Arguments {
    fn place(self) -> Option<Place> {
        let in_city = if self.hall { Place::Map } else { Place::Chair };
        (!self.tray).then(|| self.city.map_or(Place::Anywhere, in_city))
    }
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    #[cfg(target_os = "linux")]
    graphics::choose_renderer(arguments.safe_graphics);
    if let Some(home) = &arguments.home {
        environment::set(variable::HOME, home);
    }
    if let Some(owner) = &arguments.owner {
        environment::set(variable::USER, owner);
    }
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
    context.config_mut().identifier = home::identifier(&context.config().identifier, &home);
    login::reside(arguments.tray || login::is_on().unwrap_or(false));

    tauri::Builder::default()
        .plugin(tauri_plugin_single_instance::init(|app, arguments, _folder| {
            let second = Arguments::try_parse_from(arguments);
            if let Some(place) = second.map_or(Some(Place::Anywhere), Arguments::place) {
                window::show_soon(app, place);
            }
        }))
        .plugin(tauri_plugin_dialog::init())
        // Only for the sidecar. With no capability, the page is refused all of its commands.
        .plugin(tauri_plugin_shell::init())
        .invoke_handler(tauri::generate_handler![
            commands::endpoint,
            commands::choose,
            commands::choose_destination,
            commands::open_link,
            commands::open_city,
            commands::hold_city,
            commands::set_icon,
            commands::print,
            commands::starts_at_login,
            commands::start_at_login
        ])
        .on_window_event(drops::tell_page)
        .on_window_event(window::forget_if_closed)
        .setup(move |app| {
            if let Some(place) = arguments.place() {
                window::show(app.handle(), &place)?;
            }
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
            app.state::<Orders>().send(Order::StayOrQuit);
        }
        #[cfg(target_os = "macos")]
        RunEvent::Reopen { .. } => window::show_soon(app, Place::Anywhere),
        _ => {}
    }
}
