//! Finding, starting and stopping the one core of a home folder.

use std::{
    fs::File,
    io,
    path::Path,
    process::{Command, ExitStatus, Stdio},
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

use city_protocol::{
    Code, Command as _, Error, Result, VERSION,
    city::StopCore,
    commands::CoreStop,
    frame::{self, ClientFrame, Endpoint, variable},
};

use crate::{
    Hello,
    connection::{Connection, encode, request},
    home::{core_holds_lock, listed_endpoint, log_tail, open_private},
};

pub(crate) const POLL: Duration = Duration::from_millis(10);
const PATIENCE: Duration = Duration::from_secs(30);
/// A core can lose its lock by a hair, to another core or to a client that is looking at it.
const STARTS: u32 = 3;

/// A core that has answered its owner.
pub(crate) struct Reached {
    endpoint: Endpoint,
    pub(crate) connection: Connection,
}

/// The core that answers for this home folder, if one does.
pub async fn find(home: &Path) -> Option<Endpoint> {
    Some(reach_running(home, &Hello::default()).await?.endpoint)
}

/// The running core, or else one started as `program serve`, which outlives this process. An idle
/// core of an older release is replaced.
pub async fn find_or_start(home: &Path, program: Command) -> Result<Endpoint> {
    Ok(reach(home, program, &Hello::default()).await?.endpoint)
}

/// As [`find_or_start`], and keeps the connection. The token is the owner's, whatever `hello` holds.
pub(crate) async fn reach(home: &Path, program: Command, hello: &Hello) -> Result<Reached> {
    match reach_running(home, hello).await {
        Some(core) if !is_older(&core.endpoint.version, VERSION) => return Ok(core),
        // A core that is busy refuses, and `start` then finds it again.
        Some(old) => _ = stop(home, &old.endpoint, &StopCore { only_if_idle: Some(true) }).await,
        None => {}
    }
    start(home, program, hello).await
}

async fn reach_running(home: &Path, hello: &Hello) -> Option<Reached> {
    let endpoint = listed_endpoint(home)?;
    let connection = open_as_owner(&endpoint, hello).await.ok()?;
    Some(Reached { endpoint, connection })
}

async fn open_as_owner(core: &Endpoint, hello: &Hello) -> Result<Connection> {
    Connection::open(&core.url, Hello { token: core.token.clone(), ..hello.clone() }).await
}

/// Stops a core, and waits until it has gone.
pub async fn stop(home: &Path, core: &Endpoint, how: &StopCore) -> Result<()> {
    let request = request(CoreStop::NAME, serde_json::to_value(how).map_err(Error::internal)?);
    let frame = encode(&ClientFrame::Request(request.clone()))?;
    // Silence is no refusal: it may be stopping already, or close before its reply is out.
    if let Ok(connection) = open_as_owner(core, &Hello::default()).await {
        connection.exchange(&request.id, frame).await.transpose()?;
    }

    let deadline = Instant::now() + PATIENCE;
    while core_holds_lock(home) && listed_endpoint(home).is_none_or(|now| now == *core) {
        if Instant::now() > deadline {
            return Err(Error::new(
                Code::Unavailable,
                format!("The core, process {}, was asked to stop and is still running.", core.pid),
                "See `agents-city logs`. Ending that process loses nothing that was acknowledged.",
            )
            .owner_message("City Hall's background program did not stop when asked.")
            .owner_hint("Restart the computer. Nothing that was saved is lost."));
        }
        tokio::time::sleep(POLL).await;
    }
    Ok(())
}

/// Starts a program that outlives this one and its terminal. The thread reaps it.
pub fn spawn_detached(command: &mut Command) -> io::Result<JoinHandle<io::Result<ExitStatus>>> {
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    #[cfg(windows)]
    {
        const CREATE_NEW_PROCESS_GROUP: u32 = 0x0000_0200;
        const CREATE_NO_WINDOW: u32 = 0x0800_0000;
        let flags = CREATE_NEW_PROCESS_GROUP | CREATE_NO_WINDOW;
        std::os::windows::process::CommandExt::creation_flags(command, flags);
    }
    let mut child = command.stdin(Stdio::null()).spawn()?;
    thread::Builder::new().spawn(move || child.wait())
}

async fn start(home: &Path, mut program: Command, hello: &Hello) -> Result<Reached> {
    program.arg("serve");
    // Of many clients that arrive together, the one that holds this starts the core.
    let turn = open_private(&frame::runtime_folder(home).join("start.lock"))?;
    let mut our_turn = false;
    let mut core: Option<JoinHandle<_>> = None;
    let mut starts = 0;
    let deadline = Instant::now() + PATIENCE;
    while Instant::now() < deadline {
        if let Some(core) = reach_running(home, hello).await {
            return Ok(core);
        }
        our_turn = our_turn || takes(&turn);
        if our_turn && core.as_ref().is_none_or(JoinHandle::is_finished) && !core_holds_lock(home) {
            if starts == STARTS {
                return Err(did_not_start(home, "stopped as soon as it had started"));
            }
            starts += 1;
            core = Some(serve(home, &mut program)?);
        }
        tokio::time::sleep(POLL).await;
    }
    Err(did_not_start(home, &format!("did not answer within {} seconds", PATIENCE.as_secs())))
}

/// Where files cannot be locked at all, the core is started and says so itself.
fn takes(turn: &File) -> bool {
    !matches!(turn.try_lock(), Err(std::fs::TryLockError::WouldBlock))
}

fn serve(home: &Path, command: &mut Command) -> Result<JoinHandle<io::Result<ExitStatus>>> {
    let log = frame::log_path(home);
    command.current_dir(home).env(variable::HOME, home);
    // The core has another working folder. An empty path has no absolute one.
    if let Some(Ok(models)) = std::env::var_os(variable::MODELS).map(std::path::absolute) {
        command.env(variable::MODELS, models);
    }
    command.stdout(open_private(&log)?).stderr(open_private(&log)?);
    for of_this_client in [variable::TOKEN, variable::BUS, variable::DATA] {
        command.env_remove(of_this_client);
    }
    spawn_detached(command)
        .map_err(|cause| Error::io("start", command.get_program().as_ref(), cause))
}

fn did_not_start(home: &Path, what_happened: &str) -> Error {
    let (mut lines, _) = log_tail(home, 6).unwrap_or_default();
    lines.dedup();
    let mut message = format!("The core {what_happened}.");
    if !lines.is_empty() {
        message += &format!(" Its log ends:\n{}", lines.join("\n"));
    }
    let hint = format!("The whole log is in {}.", frame::log_path(home).display());
    Error::new(Code::Unavailable, message, hint)
        .owner_message("City Hall's background program did not start.")
        .owner_hint("Try again. If it still does not, restart the computer.")
}

fn is_older(version: &str, than: &str) -> bool {
    let numbers = |version: &str| -> Vec<u64> {
        version.split(['.', '-', '+']).take(3).map_while(|part| part.parse().ok()).collect()
    };
    numbers(version) < numbers(than)
}

#[cfg(test)]
mod tests {
    use super::is_older;

    #[test]
    fn releases_are_compared_by_number() {
        assert!(is_older("0.9.0", "0.10.0"));
        assert!(!is_older("0.10.0", "0.9.3"));
        assert!(!is_older("1.2.3", "1.2.3"));
    }
}
