//! Closes abstract sockets to a caged runtime on Linux.
//!
//! They belong to the network, which is shared, and have no file for the cage to hide. Among them
//! are the X11 display and, on some desktops, the session bus that leads to the keychain.

use std::{
    ffi::OsString,
    os::unix::process::CommandExt,
    path::Path,
    process::{Command, ExitCode},
};

use landlock::{Ruleset, RulesetAttr, RulesetError, Scope};

use crate::Program;

/// The first argument of a program that is to be a fence. The runtime's command line follows.
const WORD: &str = "--fence-runtime";

/// `program`, started by `fence`, which must pass its command line to [`serve`].
pub fn fenced(program: &Program, fence: &Path) -> Program {
    let mut args = vec![WORD.to_owned(), program.path.display().to_string()];
    args.extend(program.args.iter().cloned());
    Program { path: fence.to_owned(), args, variables: program.variables.clone() }
}

/// Becomes the runtime, if that is what this process's command line asks for.
pub fn serve(words: &[OsString]) -> Option<ExitCode> {
    let [_, word, program, args @ ..] = words else { return None };
    (word == WORD).then(|| {
        let cause = match close_sockets() {
            Ok(()) => Command::new(program).args(args).exec().to_string(),
            Err(cause) => cause.to_string(),
        };
        eprintln!("{} could not be started: {cause}", program.display());
        ExitCode::from(127)
    })
}

/// A kernel older than 6.12, or one without Landlock, leaves them open.
fn close_sockets() -> Result<(), RulesetError> {
    Ruleset::default().scope(Scope::AbstractUnixSocket)?.create()?.restrict_self().map(drop)
}
