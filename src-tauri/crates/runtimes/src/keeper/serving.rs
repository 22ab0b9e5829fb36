//! The keeper's own process.

use std::{
    env,
    ffi::OsString,
    fs::{self, File},
    io,
    process::{self, Command, ExitCode},
};

use nix::{
    sys::{
        prctl,
        signal::{Signal, kill},
        wait::{WaitPidFlag, WaitStatus, waitpid},
    },
    unistd::{Pid, dup2_stdin, dup2_stdout, getppid},
};
use tokio::{
    runtime::Builder,
    signal::unix::{SignalKind, signal},
};

use super::{STARTER, WORD};

const TERMINATED: i32 = 128 + Signal::SIGTERM as i32;

/// Keeps a runtime until it exits, if that is what this process's command line asks for.
pub fn serve(words: &[OsString]) -> Option<ExitCode> {
    let [_, word, program, args @ ..] = words else { return None };
    (word == WORD).then(|| {
        let mut runtime = Command::new(program);
        runtime.args(args).env_remove(STARTER);
        let events = Builder::new_current_thread().enable_io().build();
        let code = events.and_then(|it| it.block_on(keep(runtime))).unwrap_or_else(|cause| {
            eprintln!("{} could not be started: {cause}", program.display());
            127
        });
        kill_children();
        ExitCode::from(code as u8)
    })
}

/// Gives the runtime's exit code, as a shell would. It gives up when its starter asks, or dies.
async fn keep(mut runtime: Command) -> io::Result<i32> {
    // Without it, the runtime should still run.
    let _ = prctl::set_child_subreaper(true);
    // Caught before there is a child to lose, and not blocked, since it would inherit that.
    let mut terminated = signal(SignalKind::terminate())?;
    let mut hung_up = signal(SignalKind::hangup())?;
    let mut child_ended = signal(SignalKind::child())?;
    // A terminal's Ctrl-C and the streams are the runtime's alone.
    let _unheeded = (signal(SignalKind::interrupt())?, signal(SignalKind::quit())?);
    prctl::set_pdeathsig(Signal::SIGTERM)?;
    if env::var(STARTER).is_ok_and(|starter| starter != getppid().to_string()) {
        return Ok(TERMINATED);
    }
    let runtime = Pid::from_raw(runtime.spawn()?.id().cast_signed());
    let nothing = File::open("/dev/null")?;
    dup2_stdin(&nothing).and_then(|()| dup2_stdout(&nothing))?;
    loop {
        match waitpid(None, Some(WaitPidFlag::WNOHANG))? {
            WaitStatus::Exited(id, code) if id == runtime => return Ok(code),
            WaitStatus::Signaled(id, signal, _) if id == runtime => return Ok(128 + signal as i32),
            WaitStatus::StillAlive => tokio::select! {
                _ = child_ended.recv() => {}
                _ = terminated.recv() => return Ok(TERMINATED),
                _ = hung_up.recv() => return Ok(128 + Signal::SIGHUP as i32),
            },
            _ => {}
        }
    }
}

/// The children of each one that dies are handed to us in turn.
fn kill_children() {
    let list = format!("/proc/self/task/{}/children", process::id());
    loop {
        let ids = fs::read_to_string(&list).unwrap_or_default();
        let children = ids.split_whitespace().filter_map(|id| id.parse().ok()).map(Pid::from_raw);
        let killed: Vec<_> = children.filter(|&id| kill(id, Signal::SIGKILL).is_ok()).collect();
        if killed.is_empty() {
            return;
        }
        killed.into_iter().for_each(|id| _ = waitpid(id, None));
    }
}
