//! The core: the one writer of a home folder.
//!
//! A command comes in over the [`bus`], is routed by the [`hub`] to its [`city`]'s writer, and
//! there travels one way: authorise, rule, store, deliver.

mod backups;
mod bus;
mod city;
mod cutoff;
mod demo;
mod exports;
mod gauge;
mod health;
mod home;
mod hub;
mod install;
mod ledgers;
mod machine;
mod models;
mod overview;
mod preferences;
mod prelude;
mod providers;
mod relay;
mod replies;
mod room;
mod session;
mod setup;
mod shortcuts;
mod sign_in;
mod words;

use std::{
    borrow::Cow,
    ffi::OsString,
    fs::{self, File, TryLockError},
    net::Ipv4Addr,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use city_protocol::{
    Code, Error, Result, Time, VERSION,
    frame::{self, Endpoint},
};
use city_store::files;
use tokio::net::TcpListener;
use tokio_util::task::AbortOnDropHandle;

use crate::hub::Hub;

/// All that the core takes from the process that hosts it.
#[derive(Debug, Clone)]
pub struct Config {
    /// The home folder, usually `~/.agents-city`.
    pub home: PathBuf,
    /// What `~` means in a mount.
    pub user_home: PathBuf,
    /// The owner of a client that names none.
    pub owner: String,
    /// The `agents-city` program, which runtimes start as their MCP server.
    pub program: PathBuf,
    /// The program that keeps each runtime, and joins its cage to the gate.
    pub runner: PathBuf,
    /// The program that reads documents and runs models.
    pub worker: PathBuf,
    pub environment: Vec<(OsString, OsString)>,
    /// The files of the UI, by path.
    pub page: fn(&str) -> Option<Asset>,
    /// How long the core stays with no client and no work.
    pub idle_exit: Duration,
}

impl Config {
    /// A variable that is set and not empty, in whichever case it is spelt.
    fn variable(&self, name: &str) -> Option<&str> {
        let mut variables = self.environment.iter();
        let (_, value) =
            variables.find(|(key, it)| key.eq_ignore_ascii_case(name) && !it.is_empty())?;
        value.to_str()
    }
}

#[derive(Debug, Clone)]
pub struct Asset {
    pub bytes: Cow<'static, [u8]>,
    pub mime: String,
}

/// Runs until the core is stopped, is signalled, or has been idle for long enough.
pub async fn serve(mut config: Config) -> Result<()> {
    files::create_private_folder(&frame::runtime_folder(&config.home))?;
    config.home = dunce::canonicalize(&config.home)
        .map_err(|error| Error::io("open", &config.home, error))?;
    let _lock = lock(&config.home)?;
    // A city takes nine descriptors, and a connection through a gate two. macOS starts with 256.
    rlimit::increase_nofile_limit(10_240).ok();

    let cannot_listen = |error| {
        let message = format!("The core cannot listen on this computer's loopback: {error}.");
        Error::new(Code::Unavailable, message, "Check any firewall, then try again.")
    };
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await.map_err(cannot_listen)?;
    let hub = Arc::new(Hub::new(config, listener.local_addr().map_err(cannot_listen)?.port()));
    demo::clear(&hub.config.home);
    install::sweep(&hub);
    models::take_up(&hub);
    relay::resume(&hub);
    hub.reopen_cities();
    tokio::spawn(shortcuts::keep_up(hub.clone()));

    let listing = Endpoint::path(&hub.config.home);
    let endpoint = Endpoint {
        url: hub.bus_url(),
        token: hub.owner_token.clone(),
        pid: std::process::id(),
        version: VERSION.to_owned(),
    };
    files::write_private(&listing, &serde_json::to_vec(&endpoint).map_err(Error::internal)?)?;
    tracing::info!(pid = endpoint.pid, url = endpoint.url, "the core is running");

    // On a worker, a new connection is served without waking another thread.
    let bus = AbortOnDropHandle::new(tokio::spawn(bus::serve(listener, hub.clone())));
    let cause = tokio::select! {
        _ = bus => "the bus closed",
        () = hub.stopping.cancelled() => "the owner stopped it",
        () = hub.busy.empty_for(hub.config.idle_exit) => "it was idle",
        () = signalled() => "it was signalled",
    };
    tracing::info!("the core is stopping: {cause}");
    fs::remove_file(&listing).ok();
    hub.close().await;
    demo::clear(&hub.config.home);
    Ok(())
}

/// The system frees the lock however the process ends, so none is ever stale.
fn lock(home: &Path) -> Result<File> {
    let path = frame::lock_path(home);
    let file = File::create(&path).map_err(|error| Error::io("open", &path, error))?;
    match file.try_lock() {
        Ok(()) => Ok(file),
        Err(TryLockError::Error(error)) => Err(Error::io("lock", &path, error)),
        Err(TryLockError::WouldBlock) => Err(Error::new(
            Code::Conflict,
            format!("A core is already running for {}.", home.display()),
            "Use that one, or end it with `agents-city core stop`.",
        )),
    }
}

async fn signalled() {
    #[cfg(unix)]
    if let Ok(mut terminate) =
        tokio::signal::unix::signal(tokio::signal::unix::SignalKind::terminate())
    {
        return tokio::select! { _ = terminate.recv() => (), _ = tokio::signal::ctrl_c() => () };
    }
    tokio::signal::ctrl_c().await.ok();
}

fn now() -> Time {
    jiff::Timestamp::now().into()
}

fn random() -> u128 {
    uuid::Uuid::new_v4().as_u128()
}

fn secret() -> String {
    format!("{:032x}{:032x}", random(), random())
}

/// A panic in one city's thread must not stop the others, so a poisoned lock is taken all the same.
fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// For a failure that has no caller to be told.
fn logged<T>(result: Result<T>) -> Option<T> {
    result.inspect_err(|error| tracing::error!("{error}")).ok()
}
