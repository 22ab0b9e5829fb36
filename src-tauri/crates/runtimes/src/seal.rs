//! Keeps a cage on Linux from the Unix sockets in its folders.
//!
//! A socket is found by its file, whatever network its caller is in, and can be written even in a
//! folder that is read-only. The seal is the last of our programs in a cage, and becomes the agent's.

mod filter;
mod landlock;

use std::{
    ffi::OsString,
    io,
    os::unix::process::CommandExt,
    path::Path,
    process::{Command, ExitCode},
};

use city_protocol::permission::Grant;
use nix::libc::c_long;

pub(crate) use self::landlock::knows_sockets;
use crate::{Launch, Program};

/// The program can open no socket at all. `--` and its command line follow.
const ALL: &str = "--seal-all-sockets";
/// It can use its own, and those at or below the paths that come before the `--`.
const OTHERS: &str = "--seal-other-sockets";
/// Where some systems look up the names of users.
const SYSTEMS: &str = "/var/lib/sss/pipes/nss";

/// `program`, started by `seal`, which must pass its command line to [`serve`].
pub(crate) fn sealed(program: &Program, seal: &Path, launch: &Launch) -> Program {
    let mut args = match launch.private {
        true => vec![ALL.to_owned()],
        false if knows_sockets() => vec![OTHERS.to_owned(), SYSTEMS.to_owned()],
        false => return program.clone(),
    };
    args.extend(launch.grants.iter().filter(|_| !launch.private).filter_map(|grant| match grant {
        Grant::Socket { path } if !path.is_dir() => Some(path.display().to_string()),
        Grant::Folder { path } => Some(path.display().to_string()),
        _ => None,
    }));
    args.extend(["--".to_owned(), program.path.display().to_string()]);
    args.extend(program.args.iter().cloned());
    Program { path: seal.to_owned(), args, variables: program.variables.clone() }
}

/// Becomes the program, if that is what this process's command line asks for.
pub fn serve(words: &[OsString]) -> Option<ExitCode> {
    let [_, word, rest @ ..] = words else { return None };
    if word != ALL && word != OTHERS {
        return None;
    }
    let (open, line) = rest.split_at(rest.iter().position(|it| it == "--")?);
    let [_, program, args @ ..] = line else { return None };
    let sealed = if word == ALL { filter::apply() } else { landlock::apply(open) };
    let cause = match sealed {
        Ok(()) => Command::new(program).args(args).exec().to_string(),
        Err(cause) => format!("its cage could not be closed to sockets ({cause})"),
    };
    eprintln!("{} could not be started: {cause}", program.display());
    Some(ExitCode::from(127))
}

fn checked(returned: c_long) -> io::Result<c_long> {
    if returned < 0 { Err(io::Error::last_os_error()) } else { Ok(returned) }
}
