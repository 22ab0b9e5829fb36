//! Telling a runtime's connections from those of the commands that it runs, on Linux.
//!
//! The runtime is the cage's first program, with any that it hands our input on to, as a launcher
//! does. That is settled before the first prompt, so no command of the model's can be among them.

use std::{
    fs::{self, File},
    io::{self, BufRead, BufReader},
    net::{IpAddr, SocketAddr},
    path::{Path, PathBuf},
    sync::OnceLock,
};

use city_gate::Caller;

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
        let Some(socket) = self.socket(theirs, ours) else { return Caller::Command };
        let runtime = self.runtime.get().cloned().unwrap_or_else(|| self.readers());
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

fn holds(id: i32, socket: &Path) -> io::Result<bool> {
    let mut descriptors = fs::read_dir(format!("/proc/{id}/fd"))?.flatten();
    Ok(descriptors.any(|it| fs::read_link(it.path()).is_ok_and(|target| target == socket)))
}

/// A process, and those below it that can be reached through `wanted` ones alone.
fn descend(id: i32, wanted: &dyn Fn(i32) -> bool) -> Vec<i32> {
    let threads = fs::read_dir(format!("/proc/{id}/task")).into_iter().flatten().flatten();
    let lists: String =
        threads.flat_map(|it| fs::read_to_string(it.path().join("children"))).collect();
    let children = lists.split_whitespace().flat_map(str::parse).filter(|&child| wanted(child));
    [id].into_iter().chain(children.flat_map(|child| descend(child, wanted))).collect()
}
