//! The original tool's hub, which takes itself for a city's only writer.

use city_protocol::frame;
use serde_json::Value;

use crate::prelude::*;

/// Refuses a city whose hub is running.
pub fn check_stopped(root: &Path, id: &CityId, name: &str) -> Result<()> {
    let folder = names::plain_slug(id.as_str(), "city");
    let folder = frame::runtime_folder(root).join("bus").join(folder.as_str());
    for file in [folder.join("hub.lock"), folder.join("endpoint.json")] {
        if let Some(pid) = pid_in(&file).filter(|pid| is_alive(*pid)) {
            let name = names::quoted(name);
            return Err(Error::new(
                Code::ReadOnly,
                format!("{name} is read-only while the original agents-city tool is running it."),
                format!(
                    "Close that tool, whose hub is process {pid}. If that process is something \
                     else, delete {}.",
                    file.display()
                ),
            ));
        }
    }
    Ok(())
}

/// The lock holds the number alone, and the endpoint has it under `pid`.
fn pid_in(file: &Path) -> Option<i32> {
    let json: Value = serde_json::from_str(&flat::read_text(file).ok()?).ok()?;
    json.get("pid").unwrap_or(&json).as_i64()?.try_into().ok().filter(|pid| *pid > 0)
}

/// Another user's process cannot be signalled, and cannot be this owner's hub either.
#[cfg(unix)]
fn is_alive(pid: i32) -> bool {
    nix::sys::signal::kill(nix::unistd::Pid::from_raw(pid), None).is_ok()
}

#[cfg(windows)]
fn is_alive(pid: i32) -> bool {
    use std::{os::windows::process::CommandExt, process::Command, sync::Mutex};

    const CREATE_NO_WINDOW: u32 = 0x0800_0000;
    /// Asking is slow, and a hub that was killed leaves its lock for good.
    static ENDED: Mutex<Vec<i32>> = Mutex::new(Vec::new());

    let mut ended = ENDED.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
    if ended.contains(&pid) {
        return false;
    }
    let listed = Command::new("tasklist")
        .args(["/NH", "/FO", "CSV", "/FI", &format!("PID eq {pid}")])
        .creation_flags(CREATE_NO_WINDOW)
        .output();
    let Ok(listed) = listed else { return true };
    let alive = String::from_utf8_lossy(&listed.stdout).contains(&format!("\"{pid}\""));
    ended.extend((!alive).then_some(pid));
    alive
}
