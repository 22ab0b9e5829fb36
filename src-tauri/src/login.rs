//! Starting at login: in the tray, with the core, and with no window.

use std::{
    env,
    path::Path,
    sync::atomic::{AtomicBool, Ordering},
};

use city_desktop::shortcut::{Login, spelt};
use city_protocol::{Result, frame::variable};

use crate::home;

static RESIDENT: AtomicBool = AtomicBool::new(false);

/// Whether the app stays in the tray even with no window and no work.
pub fn is_resident() -> bool {
    RESIDENT.load(Ordering::Relaxed)
}

pub fn reside(stays: bool) {
    RESIDENT.store(stays, Ordering::Relaxed);
}

pub fn is_on() -> Result<bool> {
    Ok(here()?.is_on())
}

pub fn turn_on(program: &Path) -> Result<()> {
    // The system starts it with none of the variables that this run has.
    let home = spelt(&city_client::home_folder()?)?;
    let mut arguments = vec!["--tray".to_owned(), "--home".to_owned(), home];
    arguments.extend(env::var(variable::USER).map(|owner| format!("--owner={owner}")));
    here()?.turn_on(&spelt(program)?, &arguments).inspect(|()| reside(true))
}

pub fn turn_off() -> Result<()> {
    here()?.turn_off().inspect(|()| reside(false))
}

fn here() -> Result<Login> {
    Login::here(&home::mark(&city_client::home_folder()?))
}
