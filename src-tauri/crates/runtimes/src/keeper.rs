//! The parent of an uncaged runtime on Linux.
//!
//! A command that is left running in the background loses its parent, and with it every sign of
//! whose it was. The kernel hands such orphans to the keeper, where the reaper finds them. In the
//! cage, the process namespace does the same.

use std::{
    ffi::OsString,
    fs::{self, File},
    io,
    path::Path,
    process::{self, Command, ExitCode},
};

use nix::{
    sys::{
        prctl,
        signal::{SigSet, Signal, kill},
        wait::{WaitStatus, wait, waitpid},
    },
    unistd::{Pid, dup2_stdin, dup2_stdout},
};

use crate::Program;

/// The first argument of a program that is to be a keeper. The runtime's command line follows.
const WORD: &str = "--keep-runtime";

/// `program`, as the child of `keeper`, which must pass its command line to [`serve`].
pub fn kept(program: &Program, keeper: &Path) -> Program {
    program.under(keeper, WORD)
}

/// Keeps a runtime until it exits, if that is what this process's command line asks for.
pub fn serve(words: &[OsString]) -> Option<ExitCode> {
    let [_, word, program, args @ ..] = words else { return None };
    (word == WORD).then(|| {
        let code = keep(Command::new(program).args(args)).unwrap_or_else(|cause| {
            eprintln!("{} could not be started: {cause}", program.display());
            127
        });
        kill_orphans();
        ExitCode::from(code as u8)
    })
}

/// Gives the runtime's exit code, as a shell would.
fn keep(runtime: &mut Command) -> io::Result<i32> {
    // Without it, the runtime should still run.
    let _ = prctl::set_child_subreaper(true);
    let runtime = Pid::from_raw(runtime.spawn()?.id().cast_signed());
    // The streams and a terminal's Ctrl-C are the runtime's alone.
    SigSet::from_iter([Signal::SIGINT, Signal::SIGQUIT]).thread_block()?;
    let nothing = File::open("/dev/null")?;
    dup2_stdin(&nothing).and_then(|()| dup2_stdout(&nothing))?;
    loop {
        match wait()? {
            WaitStatus::Exited(id, code) if id == runtime => return Ok(code),
            WaitStatus::Signaled(id, signal, _) if id == runtime => return Ok(128 + signal as i32),
            _ => {}
        }
    }
}

/// The children of each one that dies are handed to us in turn.
fn kill_orphans() {
    let list = format!("/proc/self/task/{}/children", process::id());
    loop {
        let ids = fs::read_to_string(&list).unwrap_or_default();
        let orphans = ids.split_whitespace().filter_map(|id| id.parse().ok()).map(Pid::from_raw);
        let killed: Vec<_> = orphans.filter(|&id| kill(id, Signal::SIGKILL).is_ok()).collect();
        if killed.is_empty() {
            return;
        }
        killed.into_iter().for_each(|id| _ = waitpid(id, None));
    }
}
