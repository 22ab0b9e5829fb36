//! A small process beside each runtime, which kills the runtime's whole family when a pipe from us
//! closes. The kernel closes that pipe however we end, `kill -9` included.

use std::{
    io::{self, PipeWriter, Write},
    os::fd::RawFd,
    process::Stdio,
    time::Duration,
};

use filedescriptor::FileDescriptor;
use nix::{
    sys::signal::{Signal, killpg},
    unistd::Pid,
};
use tokio::{
    process::{Child, Command},
    time::timeout,
};

const FINISH_LIMIT: Duration = Duration::from_secs(5);

pub struct Reaper {
    /// It leads the runtime's session, and so its first process group.
    leader: Pid,
    shell: Child,
    lifeline: Option<PipeWriter>,
}

impl Reaper {
    /// The reaper keeps copies of `ends`, our ends of the runtime's streams. A runtime that saw them
    /// close would exit, and then nothing would show which processes were its own.
    pub fn watch(leader: Option<u32>, ends: [Option<RawFd>; 2]) -> io::Result<Self> {
        let leader = leader.ok_or_else(|| io::Error::other("the process has no id"))?;
        let leader = Pid::from_raw(leader.cast_signed());
        let spawn = || {
            let (watched, lifeline) = io::pipe()?;
            let [first, second] = ends.map(copy);
            let shell = Command::new("/bin/sh")
                .args(["-c", include_str!("reaper.sh"), "reaper", &leader.to_string()])
                .env_clear()
                .env("PATH", super::SYSTEM_PATH)
                .current_dir("/")
                .process_group(0)
                .stdin(watched)
                .stdout(first?)
                .stderr(second?)
                .spawn()?;
            Ok(Self { leader, shell, lifeline: Some(lifeline) })
        };
        spawn().inspect_err(|_| _ = killpg(leader, Signal::SIGKILL))
    }

    /// Notes the family as it is now, and then lets the runtime see its streams close.
    pub fn let_go(&mut self) {
        if let Some(lifeline) = &mut self.lifeline {
            let _ = lifeline.write_all(b"\n");
        }
    }

    /// The runtime does nothing more from now on, and its family dies a moment later. Once it is
    /// dead its id may be given to another process, so only the first call counts.
    pub fn kill(&mut self) {
        if let Some(_lifeline) = self.lifeline.take() {
            let watching = matches!(self.shell.try_wait(), Ok(None));
            let _ = killpg(self.leader, if watching { Signal::SIGSTOP } else { Signal::SIGKILL });
        }
    }

    pub async fn finished(&mut self) {
        let _ = timeout(FINISH_LIMIT, self.shell.wait()).await;
    }
}

impl Drop for Reaper {
    fn drop(&mut self) {
        self.kill();
    }
}

fn copy(end: Option<RawFd>) -> io::Result<Stdio> {
    let copy = |end| FileDescriptor::dup(&end)?.as_stdio();
    end.map_or(Ok(Stdio::null()), copy).map_err(io::Error::other)
}
