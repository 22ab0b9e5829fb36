//! The parent of each runtime and each cage on Linux, which ends all that is below it.
//!
//! A command that is left running in the background loses its parent, and with it every sign of
//! whose it was. So does a cage that is still being built: bubblewrap ties it to its own life only
//! as the last step, and if it dies sooner the cage runs on or waits for ever. The kernel hands
//! such orphans to the keeper.

#[cfg(target_os = "linux")]
mod serving;

use std::{io, path::Path, time::Duration};

use tokio::process::Command;

#[cfg(target_os = "linux")]
pub use self::serving::serve;
use crate::process::{self, Ran};

/// The first argument of a program that is to be a keeper. The runtime's command line follows.
const WORD: &str = "--keep-runtime";
/// The id of the process that started the keeper, which may be dead before the keeper can look.
const STARTER: &str = "AGENTS_CITY_KEPT_FOR";

/// `command`, which inherits no variable, as the child of `keeper`. That program must pass its
/// command line to `serve`.
pub(crate) fn kept(command: Command, keeper: Option<&Path>) -> Command {
    let Some(keeper) = keeper else { return command };
    let (command, mut kept) = (command.as_std(), Command::new(keeper));
    kept.arg(WORD).arg(command.get_program()).args(command.get_args());
    kept.env_clear().envs(command.get_envs().filter_map(|(name, value)| Some((name, value?))));
    kept.env(STARTER, std::process::id().to_string());
    if let Some(folder) = command.get_current_dir() {
        kept.current_dir(folder);
    }
    kept
}

/// Runs a short command in its cage. With a keeper it needs no reaper, which costs more than it does.
pub(crate) async fn run_caged(
    command: Command,
    keeper: Option<&Path>,
    limit: Duration,
) -> io::Result<Ran> {
    #[cfg(target_os = "linux")]
    if keeper.is_some() {
        return process::run_keeper(kept(command, keeper), limit).await;
    }
    process::run(kept(command, keeper), limit).await
}
