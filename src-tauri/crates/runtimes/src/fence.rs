//! The first program in a cage on Linux, where there is only a loopback of the cage's own.
//!
//! It opens the gate's ports there, hands them to the core and becomes the runtime. So the core
//! accepts each connection itself, and nothing of ours stays in the cage.

use std::{
    env,
    ffi::{OsStr, OsString},
    io::{self, IoSlice, Read},
    mem::MaybeUninit,
    net::{SocketAddr, TcpListener},
    os::{
        fd::AsFd,
        unix::{net::UnixStream, process::CommandExt},
    },
    path::Path,
    process::{Command, ExitCode},
};

use rustix::net::{SendAncillaryBuffer, SendAncillaryMessage, SendFlags, sendmsg};

use crate::Program;

/// The first argument of a program that is to be a fence. The core's socket, the addresses to
/// listen on and the runtime's command line follow.
const WORD: &str = "--fence-runtime";
/// Shows the core which cage is calling.
const TOKEN: &str = "AGENTS_CITY_FENCE";
/// As many descriptors as Linux passes in one message.
pub(crate) const MAX_PORTS: usize = 253;

/// `program`, started by `fence`, which must pass its command line to [`serve`].
pub(crate) fn fenced(
    program: &Program,
    fence: &Path,
    (socket, token): (&Path, &str),
    addresses: &[SocketAddr],
) -> Program {
    let addresses: Vec<_> = addresses.iter().map(ToString::to_string).collect();
    let mut args = vec![WORD.to_owned(), socket.display().to_string(), addresses.join(",")];
    args.push(program.path.display().to_string());
    args.extend(program.args.iter().cloned());
    let mut variables = program.variables.clone();
    variables.insert(TOKEN.into(), token.into());
    Program { path: fence.to_owned(), args, variables }
}

/// Becomes the runtime, if that is what this process's command line asks for.
pub fn serve(words: &[OsString]) -> Option<ExitCode> {
    let [_, word, socket, addresses, program, args @ ..] = words else { return None };
    (word == WORD).then(|| {
        let cause = match hand_over(socket.as_ref(), addresses) {
            Ok(()) => Command::new(program).args(args).env_remove(TOKEN).exec().to_string(),
            Err(cause) => format!("its cage could not be joined to the gate ({cause})"),
        };
        eprintln!("{} could not be started: {cause}", program.display());
        ExitCode::from(127)
    })
}

/// An address that cannot be had is left out: there may be no IPv6, and low ports are root's.
fn hand_over(socket: &Path, addresses: &OsStr) -> io::Result<()> {
    let addresses = addresses.to_string_lossy();
    let listeners: Vec<_> = addresses.split(',').flat_map(TcpListener::bind).collect();
    let ports: Vec<_> = listeners.iter().take(MAX_PORTS).map(AsFd::as_fd).collect();
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(MAX_PORTS))];
    let mut beside = SendAncillaryBuffer::new(&mut space);
    beside.push(SendAncillaryMessage::ScmRights(&ports));
    let (mut core, token) = (UnixStream::connect(socket)?, env::var(TOKEN).unwrap_or_default());
    sendmsg(&core, &[IoSlice::new(token.as_bytes())], &mut beside, SendFlags::empty())?;
    core.read_exact(&mut [0])
}
