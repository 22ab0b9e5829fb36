//! The commands that the user has told Codex always to allow in their own terminal.
//!
//! Codex has no switch that leaves them out, but of the rules that match it obeys the strictest. So
//! each is repeated in the workspace as one that asks. In the cage it cannot see them at all.

use std::{fs, io};

use city_protocol::{Error, Result, permission::Approvals};
use tokio::process::Command;

use crate::{
    Launch,
    acp::setup::{folder_in, home, plant},
    guard,
};

const FOLDER: &str = ".codex";
const ASKING: &str = "def asking_rule(pattern, *others, **named):
    prefix_rule(pattern = pattern, decision = \"prompt\")
";

/// Says whether there were any. If so, Codex must trust the workspace, to read ours.
pub fn outrank(command: &Command, launch: &Launch) -> Result<bool> {
    if launch.caged || guard::approvals(launch) == Approvals::Never {
        return Ok(false);
    }
    let theirs = folder_in(command, "CODEX_HOME").unwrap_or_else(|| home(command).join(FOLDER));
    let files = fs::read_dir(theirs.join("rules")).into_iter().flatten().flatten();
    let files =
        files.map(|it| it.path()).filter(|it| it.extension().is_some_and(|it| it == "rules"));
    let texts: Vec<_> = files.filter_map(|file| fs::read_to_string(file).ok()).collect();
    if texts.is_empty() {
        return Ok(false);
    }

    // With trust it would obey whatever else lay there.
    let ours = launch.workspace.join(FOLDER);
    match fs::remove_dir_all(&ours) {
        Err(cause) if cause.kind() != io::ErrorKind::NotFound => {
            return Err(Error::io("clear", &ours, cause));
        }
        _ => {}
    }
    for (number, text) in texts.iter().enumerate() {
        let asking = format!("{ASKING}\n{}", text.replace("prefix_rule", "asking_rule"));
        plant(launch, &[FOLDER, "rules"], &format!("asking-{number}.rules"), &asking)?;
    }
    Ok(true)
}
