//! Telling a runtime's connections from those of the commands that it runs, on Linux.
//!
//! The runtime is the cage's first program, with any that it hands our input on to, as a launcher
//! does. That is settled before the first prompt, so no command of the model's can be among them.

use std::{
    fs::{self, File},
    io::{self, BufRead, BufReader},
    net::{IpAddr, SocketAddr, TcpStream},
    path::{Path, PathBuf},
    sync::OnceLock,
};

use city_gate::Caller;
use rustix::{
    net::{SocketType, sockopt::socket_type},
    process::{Pid, PidfdFlags, PidfdGetfdFlags, pidfd_getfd, pidfd_open},
};

pub struct Family {
    first: i32,
    runtime: OnceLock<Vec<i32>>,
}

impl Family {
    pub fn new(first: i32) -> Self {
        Self { first, runtime: OnceLock::new() }
    }

    pub fn settle(&self) {
        self.runtime.get_or_init(|| self.readers());
    }

    pub fn caller(&self, theirs: SocketAddr, ours: SocketAddr) -> Caller {
        let runtime = self.runtime.get().cloned().unwrap_or_else(|| self.readers());
        if runtime.iter().any(|&id| shows_connection(id, theirs, ours) == Some(true)) {
            return Caller::Runtime;
        }
        let Some(socket) = self.socket(theirs, ours) else { return Caller::Command };
        let held: Vec<_> = runtime.into_iter().map(|id| holds(id, &socket)).collect();
        if held.iter().any(|held| matches!(held, Ok(true))) {
            return Caller::Runtime;
        }
        // A runtime may forbid a look at its descriptors. Then it is whoever no command is.
        let is_unseen = |held: &io::Result<bool>| {
            held.as_ref().is_err_and(|cause| cause.kind() == io::ErrorKind::PermissionDenied)
        };
        if held.iter().any(is_unseen) && !self.is_held_in_sight(&socket) {
            return Caller::Unknown;
        }
        Caller::Command
    }

    fn readers(&self) -> Vec<i32> {
        let input = |id| fs::read_link(format!("/proc/{id}/fd/0")).map_err(|cause| cause.kind());
        let ours = input(self.first);
        descend(self.first, &|id| {
            [&ours, &Err(io::ErrorKind::PermissionDenied)].contains(&&input(id))
        })
    }

    /// The cage's orphans are beside its first program, under the same parent.
    fn is_held_in_sight(&self, socket: &Path) -> bool {
        let status = fs::read_to_string(format!("/proc/{}/status", self.first)).unwrap_or_default();
        let parent =
            status.lines().find_map(|line| line.strip_prefix("PPid:")?.trim().parse().ok());
        let everyone = descend(parent.unwrap_or(self.first), &|_| true);
        everyone.into_iter().any(|id| holds(id, socket).unwrap_or(false))
    }

    /// The caller's end of a connection, as a descriptor's link names it.
    fn socket(&self, theirs: SocketAddr, ours: SocketAddr) -> Option<PathBuf> {
        [("tcp", false), ("tcp6", true)].into_iter().find_map(|(table, is_wide)| {
            let ends = [theirs, ours].map(|end| listed(end, is_wide)).join(" ");
            let table = File::open(format!("/proc/{}/net/{table}", self.first)).ok()?;
            let mut lines = BufReader::new(table).lines().map_while(Result::ok);
            let line = lines.find(|line| line.contains(&format!(": {ends} ")))?;
            Some(format!("socket:[{}]", line.split_whitespace().nth(9)?).into())
        })
    }
}

/// An address as the kernel's tables spell it.
fn listed(end: SocketAddr, is_wide: bool) -> String {
    let octets = match end.ip() {
        IpAddr::V4(ip) if is_wide => ip.to_ipv6_mapped().octets().to_vec(),
        IpAddr::V4(ip) => ip.octets().to_vec(),
        IpAddr::V6(ip) => ip.octets().to_vec(),
    };
    let words =
        octets.as_chunks().0.iter().map(|word| format!("{:08X}", u32::from_ne_bytes(*word)));
    format!("{}:{:04X}", words.collect::<String>(), end.port())
}

/// Each socket that a process holds: its descriptor, and its name.
fn sockets(id: i32) -> io::Result<impl Iterator<Item = (i32, PathBuf)>> {
    let socket = |entry: fs::DirEntry| {
        let name = fs::read_link(entry.path()).ok()?;
        let descriptor = entry.file_name().to_str()?.parse().ok()?;
        name.to_str()?.starts_with("socket:").then_some((descriptor, name))
    };
    Ok(fs::read_dir(format!("/proc/{id}/fd"))?.flatten().filter_map(socket))
}

fn holds(id: i32, socket: &Path) -> io::Result<bool> {
    Ok(sockets(id)?.any(|(_, name)| name == socket))
}

/// Asks a process's own sockets where they lead. That is much quicker than the kernel's tables,
/// but takes permission to trace the process, which some systems refuse.
fn shows_connection(id: i32, theirs: SocketAddr, ours: SocketAddr) -> Option<bool> {
    let process = pidfd_open(Pid::from_raw(id)?, PidfdFlags::empty()).ok()?;
    let ends = |(descriptor, _)| {
        let copy = pidfd_getfd(&process, descriptor, PidfdGetfdFlags::empty()).ok()?;
        let socket =
            (socket_type(&copy) == Ok(SocketType::STREAM)).then(|| TcpStream::from(copy))?;
        Some([socket.local_addr().ok()?, socket.peer_addr().ok()?])
    };
    let plain = |end: SocketAddr| (end.ip().to_canonical(), end.port());
    let mut all = sockets(id).ok()?.filter_map(ends);
    Some(all.any(|ends| ends.map(plain) == [theirs, ours].map(plain)))
}

/// A process, and those below it that can be reached through `wanted` ones alone.
fn descend(id: i32, wanted: &dyn Fn(i32) -> bool) -> Vec<i32> {
    let threads = fs::read_dir(format!("/proc/{id}/task")).into_iter().flatten().flatten();
    let lists: String =
        threads.flat_map(|it| fs::read_to_string(it.path().join("children"))).collect();
    let children = lists.split_whitespace().flat_map(str::parse).filter(|&child| wanted(child));
    [id].into_iter().chain(children.flat_map(|child| descend(child, wanted))).collect()
}

#[cfg(test)]
mod tests {
    use std::net::TcpListener;

    use super::*;

    #[test]
    fn the_kernels_tables_name_the_socket_that_its_process_shows() {
        let (listener, us) = (TcpListener::bind("127.0.0.1:0").unwrap(), std::process::id());
        let (ours, us) = (listener.local_addr().unwrap(), us.cast_signed());
        let connection = TcpStream::connect(ours).unwrap();
        let theirs = connection.local_addr().unwrap();
        assert_eq!(shows_connection(us, theirs, ours), Some(true));
        assert!(holds(us, &Family::new(us).socket(theirs, ours).unwrap()).unwrap());

        // A command can choose the runtime's port, on another address of its loopback.
        let twin = SocketAddr::from(([127, 0, 0, 2], theirs.port()));
        assert_eq!(Family::new(us).caller(twin, ours), Caller::Command);
    }
}
