//! Installs a runtime from its maker's package, and makes it that runtime's program.

use std::{
    fs,
    ops::ControlFlow,
    sync::{Mutex, MutexGuard},
    thread,
};

use city_installer::{Pins, Platform, Progress, Registry, Release, Unpacked};
use city_protocol::{
    agent::Runtime,
    frame::{self, variable},
    machine::{InstallStage, Installing, PickRuntime, Readiness, RuntimeStatus},
};
use city_runtimes::{Launch, version};
use futures_util::{
    FutureExt,
    future::{BoxFuture, Shared},
};
use tokio::sync::{oneshot, watch};
use tokio_util::sync::CancellationToken;

use crate::{
    hub::{Hub, blocking},
    prelude::*,
};

/// The installs that are under way, by runtime.
#[derive(Default)]
pub struct Installs(Mutex<BTreeMap<String, Install>>);

#[derive(Clone)]
struct Install {
    progress: watch::Receiver<Installing>,
    cancel: CancellationToken,
    outcome: Shared<BoxFuture<'static, Result<RuntimeStatus>>>,
}

impl Installs {
    fn all(&self) -> MutexGuard<'_, BTreeMap<String, Install>> {
        locked(&self.0)
    }

    pub fn under_way(&self) -> Vec<Installing> {
        self.all().values().map(|install| install.progress.borrow().clone()).collect()
    }

    pub async fn cancel(&self, runtime: &Runtime) {
        let Some(install) = self.all().get(&runtime.to_string()).cloned() else { return };
        install.cancel.cancel();
        install.outcome.await.ok();
    }
}

/// Joins the runtime's install if one is under way.
pub async fn install(hub: &Arc<Hub>, runtime: Runtime) -> Result<RuntimeStatus> {
    let key = runtime.to_string();
    let install = hub.installs.all().entry(key).or_insert_with(|| begin(hub, runtime)).clone();
    install.outcome.await
}

/// Removes each install that is no runtime's program. It waits for a new core, since an agent may
/// still be running the copy that an update has replaced.
pub fn sweep(hub: &Hub) {
    let picked = Runtime::NAMED.iter().filter_map(|it| hub.machine.preferences.program(it));
    let picked: Vec<_> = picked.map(|path| dunce::canonicalize(&path).unwrap_or(path)).collect();
    for install in fs::read_dir(folder(hub)).into_iter().flatten().flatten() {
        if !picked.iter().any(|program| program.starts_with(install.path())) {
            fs::remove_dir_all(install.path()).ok();
        }
    }
}

pub fn pins(hub: &Hub) -> Result<Pins> {
    let pins = hub.config.variable(variable::RUNTIME_PINS).map(|path| Pins::read(Path::new(path)));
    pins.unwrap_or_else(|| Ok(Pins::tested()))
}

fn folder(hub: &Hub) -> PathBuf {
    frame::runtime_folder(&hub.config.home).join("programs")
}

fn begin(hub: &Arc<Hub>, runtime: Runtime) -> Install {
    let (report, progress) = watch::channel(Installing {
        runtime: runtime.clone(),
        stage: InstallStage::Downloading,
        received_bytes: 0,
        expected_bytes: None,
    });
    let (hub, cancel) = (hub.clone(), hub.stopping.child_token());
    let cancelled = cancel.clone();
    let outcome = async move {
        let _busy = hub.busy.hold();
        let outcome = run(&hub, &runtime, report, cancelled).await;
        hub.installs.all().remove(&runtime.to_string());
        outcome
    };
    Install { progress, cancel, outcome: outcome.boxed().shared() }
}

async fn run(
    hub: &Arc<Hub>,
    runtime: &Runtime,
    report: watch::Sender<Installing>,
    cancel: CancellationToken,
) -> Result<RuntimeStatus> {
    let pins = pins(hub)?;
    let mut release = pins.release(runtime, Platform::here())?;
    let former = hub.machine.preferences.program(runtime);
    if former.as_ref().is_some_and(|program| release.is_at(program, &folder(hub))) {
        let status = hub.machine.check(runtime.clone()).await?;
        if matches!(status.readiness, Readiness::Ready | Readiness::SignedOut) {
            return Ok(status);
        }
    }
    if let Some(oldest) = release.node
        && !has_node(hub, oldest).await
    {
        pins.add_node(&mut release, Platform::here())?;
    }
    let (reporter, bytes) = (report.clone(), |count| u32::try_from(count).unwrap_or(u32::MAX));
    let watch = move |Progress { stage, received, expected }| {
        reporter.send_modify(|it| {
            (it.stage, it.received_bytes) = (stage, bytes(received));
            it.expected_bytes = expected.map(bytes);
        });
    };
    let fetched = cancel.run_until_cancelled(fetch(hub, release, folder(hub), watch)).await;
    let unpacked = fetched.ok_or_else(city_installer::cancelled)??;

    report.send_modify(|progress| progress.stage = InstallStage::Checking);
    let pick = PickRuntime { runtime: runtime.clone(), path: Some(unpacked.program.clone()) };
    let checked = hub.machine.pick(pick).await.and_then(|status| match status {
        // It does not even run, so the program that the runtime had is no worse.
        RuntimeStatus { version: None, problem: Some(problem), .. } => {
            Err(problem.with_hint("It was removed again. Install it by its maker's own guide."))
        }
        _ if cancel.is_cancelled() => Err(city_installer::cancelled()),
        status => Ok(status),
    });
    let (machine, runtime) = (hub.machine.clone(), runtime.clone());
    blocking(move || {
        match checked {
            Ok(_) => unpacked.keep(),
            Err(_) => machine.preferences.set_program(&runtime, former)?,
        }
        checked
    })
    .await
}

/// On a thread that nothing waits for, so that a silent network holds up neither Cancel nor the
/// core's end. The thread gives up once this future is dropped.
pub async fn fetch(
    hub: &Hub,
    release: Release,
    parent: PathBuf,
    report: impl Fn(Progress) + Send + 'static,
) -> Result<Unpacked> {
    let registry = Registry::new(|name| hub.config.variable(name))?;
    let (done, outcome) = oneshot::channel();
    let work = move || {
        let watch = |progress| {
            report(progress);
            if done.is_closed() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let unpacked = city_installer::install(&release, &registry, &parent, watch);
        done.send(unpacked).ok();
    };
    thread::Builder::new().spawn(work).map_err(Error::internal)?;
    outcome.await.map_err(Error::internal)?
}

async fn has_node(hub: &Hub, (major, minor): (u32, u32)) -> bool {
    let node = Launch::new(Runtime::Terminal("node".to_owned()), folder(hub), folder(hub));
    let Ok(program) = hub.machine.host.environment().program(&node).await else { return false };
    let found = version::check(&program, &node.runtime).await;
    found.is_ok_and(|found| found.split('.').flat_map(str::parse::<u32>).ge([major, minor]))
}
