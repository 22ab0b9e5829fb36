//! What a client reads and writes in the home folder.

use std::{
    env,
    fs::{self, DirBuilder, File, OpenOptions},
    io::{self, Read, Seek, SeekFrom},
    path::{self, Path, PathBuf},
};

use city_protocol::{
    Code, Error, Result,
    frame::{self, Endpoint, variable},
};

/// The most of the log that is read to find its last lines.
const TAIL_BYTES: u64 = 1024 * 1024;

/// The folder that holds every city: `AGENTS_CITY_HOME`, or else `~/.agents-city`.
pub fn home_folder() -> Result<PathBuf> {
    match env::var_os(variable::HOME).filter(|home| !home.is_empty()).map(PathBuf::from) {
        Some(home) => path::absolute(&home).map_err(|cause| Error::io("find", &home, cause)),
        None => Ok(user_home()?.join(".agents-city")),
    }
}

/// The folder that `~` stands for.
pub fn user_home() -> Result<PathBuf> {
    directories::BaseDirs::new().map(|folders| folders.home_dir().to_owned()).ok_or_else(|| {
        Error::new(Code::NotFound, "Your home folder could not be found.", "Set HOME to it.")
    })
}

/// The last `count` lines of the core's log, oldest first, and the offset at which they end.
pub fn log_tail(home: &Path, count: usize) -> Result<(Vec<String>, u64)> {
    let path = frame::log_path(home);
    let read = || -> io::Result<_> {
        let mut log = File::open(&path)?;
        let start = log.seek(SeekFrom::Start(log.metadata()?.len().saturating_sub(TAIL_BYTES)))?;
        let mut bytes = Vec::new();
        let length = log.read_to_end(&mut bytes)?;
        let text = String::from_utf8_lossy(&bytes);
        let mut lines: Vec<_> = text.lines().rev().take(count).map(str::to_owned).collect();
        lines.reverse();
        Ok((lines, start + length as u64))
    };
    match read() {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok((Vec::new(), 0)),
        tail => tail.map_err(|cause| Error::io("read", &path, cause)),
    }
}

/// What `core.json` says. A core that was killed leaves it behind, so it may be stale.
pub(crate) fn listed_endpoint(home: &Path) -> Option<Endpoint> {
    serde_json::from_slice(&fs::read(Endpoint::path(home)).ok()?).ok()
}

/// Whether a core is starting, running or still stopping.
pub(crate) fn core_holds_lock(home: &Path) -> bool {
    File::open(frame::lock_path(home))
        .is_ok_and(|lock| matches!(lock.try_lock_shared(), Err(fs::TryLockError::WouldBlock)))
}

/// Opens a file for appending. It and any folder made for it are the owner's alone.
pub(crate) fn open_private(path: &Path) -> Result<File> {
    let mut folder = DirBuilder::new();
    let mut file = OpenOptions::new();
    #[cfg(unix)]
    {
        use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
        folder.mode(0o700);
        file.mode(0o600);
    }
    if let Some(parent) = path.parent() {
        folder
            .recursive(true)
            .create(parent)
            .map_err(|cause| Error::io("create", parent, cause))?;
    }
    // Windows locks only a handle that may read or write, and appending is neither.
    file.create(true).read(true).append(true).open(path).map_err(|e| Error::io("open", path, e))
}
