//! One `nats-server`: its folder, how it is started, and whether it runs on this computer.

use std::{
    env,
    fs::{self, File, TryLockError},
    io::Write,
    path::PathBuf,
    process::{self, Command},
};

use city_protocol::{Code, Error, Result, frame::variable};

const PROGRAM: &str = "nats-server";

pub struct NodeFolder(pub PathBuf);

impl NodeFolder {
    pub fn config(&self) -> PathBuf {
        self.0.join("nats.conf")
    }

    pub fn store(&self) -> PathBuf {
        self.0.join("store")
    }

    fn lock(&self) -> PathBuf {
        self.0.join("running")
    }

    /// The command that this process is to become. It is handed a lock as its standard input, and
    /// so holds it exactly as long as it lives: the pid beside it is never another program's.
    pub fn claim(&self) -> Result<Command> {
        let (mut command, path) = (Command::new(program()?), self.lock());
        let mut lock = super::open_lock(&path)?;
        match lock.try_lock() {
            Ok(()) => lock.set_len(0).and_then(|()| write!(lock, "{}", process::id())),
            Err(TryLockError::Error(cause)) => Err(cause),
            Err(TryLockError::WouldBlock) => {
                let message = format!("{} is being served already.", self.0.display());
                return Err(Error::new(Code::Conflict, message, "Stop that server first."));
            }
        }
        .map_err(|cause| Error::io("lock", &path, cause))?;
        command.arg("--config").arg(self.config()).stdin(lock);
        Ok(command)
    }

    pub fn is_running(&self) -> bool {
        let lock = File::open(self.lock());
        lock.is_ok_and(|it| matches!(it.try_lock_shared(), Err(TryLockError::WouldBlock)))
    }

    /// Has the running server read its configuration again.
    pub fn signal(&self) -> Result<()> {
        let pid = fs::read_to_string(self.lock()).ok().and_then(|it| it.parse::<i32>().ok());
        if pid.filter(|pid| *pid > 0 && self.is_running()).is_some_and(hang_up) {
            return Ok(());
        }
        let message = "The change is saved, but the running server could not be told of it.";
        Err(Error::new(Code::Unavailable, message, "Stop the relay, and serve it again."))
    }
}

#[cfg(unix)]
fn hang_up(pid: i32) -> bool {
    use nix::{sys::signal, unistd::Pid};
    signal::kill(Pid::from_raw(pid), signal::Signal::SIGHUP).is_ok()
}

#[cfg(not(unix))]
fn hang_up(_: i32) -> bool {
    false
}

/// Debian puts it in a folder that is on no ordinary user's path.
pub fn program() -> Result<PathBuf> {
    let paths =
        [env::var_os("PATH"), env::var_os(variable::RUNTIME_PATH), Some("/usr/sbin".into())];
    let mut found =
        paths.into_iter().flatten().map(|path| which::which_in(PROGRAM, Some(path), "."));
    found.find_map(|it| it.ok()).ok_or_else(|| {
        Error::new(
            Code::RuntimeMissing,
            "A relay is a NATS server, and nats-server is not installed.",
            "Install it from your system's packages or from nats.io, and put it on your PATH.",
        )
    })
}
