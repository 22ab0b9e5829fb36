//! Where the worker's models are taken from, and downloading them when the owner asks.

use std::{
    ops::ControlFlow,
    path::{Path, PathBuf},
    sync::{
        Arc, Mutex, MutexGuard,
        atomic::{AtomicU64, Ordering},
    },
    thread,
};

use city_documents::Model;
use city_installer::ModelHub;
use city_protocol::Json;
use city_protocol::{
    Code, Error, Result,
    commands::ModelsCall,
    frame::{self, variable},
    models::{Models, ModelsDownload, ModelsSource},
};
use futures_util::{
    FutureExt,
    future::{BoxFuture, Shared},
};
use tokio::sync::oneshot;
use tokio_util::sync::CancellationToken;

use crate::hub::{Hub, blocking};

#[derive(Default)]
pub struct Downloads(Mutex<State>);

#[derive(Default)]
struct State {
    under_way: Option<Download>,
    last_failure: Option<Error>,
}

#[derive(Clone)]
struct Download {
    received: Arc<AtomicU64>,
    expected: u64,
    cancel: CancellationToken,
    outcome: Shared<BoxFuture<'static, Result<()>>>,
}

impl Downloads {
    fn state(&self) -> MutexGuard<'_, State> {
        crate::locked(&self.0)
    }
}

pub async fn answer(hub: Arc<Hub>, call: ModelsCall) -> Result<Json> {
    let reply = match call {
        ModelsCall::ModelsStatus(_, reply) => reply,
        ModelsCall::ModelsFetch(_, reply) => download(&hub).await.and(Ok(reply))?,
        ModelsCall::ModelsCancel(_, reply) => {
            cancel(&hub).await;
            reply
        }
        ModelsCall::ModelsChoose(input, reply) => {
            let shared = hub.clone();
            blocking(move || choose(&shared, input.folder)).await?;
            cancel(&hub).await;
            reply
        }
        ModelsCall::ModelsDecline(_, reply) => {
            let machine = hub.machine.clone();
            blocking(move || machine.preferences.decline_models()).await.and(Ok(reply))?
        }
        ModelsCall::ModelsRemove(_, reply) => {
            cancel(&hub).await;
            let shared = hub.clone();
            blocking(move || remove(&shared)).await.and(Ok(reply))?
        }
    };
    reply.with(status(&hub).await?)
}

/// Once, when the core starts.
pub fn take_up(hub: &Hub) {
    ModelHub::sweep(&own_folder(hub));
    hub.worker.use_models(folder(hub).0);
}

pub async fn status(hub: &Arc<Hub>) -> Result<Models> {
    let hub = hub.clone();
    blocking(move || {
        let (folder, source) = folder(&hub);
        // The settings may have been edited by hand.
        hub.worker.use_models(folder.clone());
        let missing = missing(&folder);
        let bytes = |count| u32::try_from(count).unwrap_or(u32::MAX);
        let state = hub.downloads.state();
        Ok(Models {
            scans: !missing.contains(&Model::Scans),
            meanings: !missing.contains(&Model::Meanings),
            missing_bytes: bytes(missing.iter().map(|model| model.bytes()).sum()),
            host: model_hub(&hub).map(|it| it.host().to_owned()).unwrap_or_default(),
            declined: hub.machine.preferences.has_declined_models(),
            download: state.under_way.as_ref().map(|it| ModelsDownload {
                received_bytes: bytes(it.received.load(Ordering::Relaxed).min(it.expected)),
                expected_bytes: bytes(it.expected),
            }),
            problem: state.last_failure.clone().filter(|_| !missing.is_empty()),
            folder,
            source,
        })
    })
    .await
}

fn own_folder(hub: &Hub) -> PathBuf {
    frame::runtime_folder(&hub.config.home).join("models")
}

fn folder(hub: &Hub) -> (PathBuf, ModelsSource) {
    match (hub.config.variable(variable::MODELS), hub.machine.preferences.models_folder()) {
        (Some(named), _) => (named.into(), ModelsSource::Variable),
        (None, Some(chosen)) => (chosen, ModelsSource::Chosen),
        (None, None) => (own_folder(hub), ModelsSource::Own),
    }
}

fn missing(folder: &Path) -> Vec<Model> {
    Model::ALL.into_iter().filter(|model| !model.is_in(folder)).collect()
}

fn model_hub(hub: &Hub) -> Result<ModelHub> {
    ModelHub::new(hub.config.variable(ModelHub::VARIABLE))
}

fn set_by_variable(folder: &Path) -> Error {
    Error::new(
        Code::Conflict,
        format!(
            "The variable {} has the models taken from {}.",
            variable::MODELS,
            folder.display()
        ),
        "Put them there. Or remove the variable, run `agents-city core stop`, then try again.",
    )
}

fn choose(hub: &Hub, chosen: Option<PathBuf>) -> Result<()> {
    if let (folder, ModelsSource::Variable) = folder(hub) {
        return Err(set_by_variable(&folder));
    }
    let chosen = chosen
        .map(|it| it.strip_prefix("~").map_or(it.clone(), |rest| hub.config.user_home.join(rest)));
    if let Some(folder) = &chosen
        && (!folder.is_absolute() || missing(folder) == Model::ALL)
    {
        return Err(Error::new(
            Code::NotFound,
            format!("There is no whole model in {}.", folder.display()),
            "Choose the folder that holds `scans` and `meanings`, by its whole path.",
        ));
    }
    hub.machine.preferences.set_models_folder(chosen)?;
    hub.worker.use_models(folder(hub).0);
    hub.resume_indexing();
    Ok(())
}

fn remove(hub: &Hub) -> Result<()> {
    city_files::remove_folder(&own_folder(hub))?;
    hub.machine.preferences.decline_models()
}

async fn cancel(hub: &Hub) {
    let under_way = hub.downloads.state().under_way.clone();
    if let Some(download) = under_way {
        download.cancel.cancel();
        download.outcome.await.ok();
    }
    hub.downloads.state().last_failure = None;
}

async fn download(hub: &Arc<Hub>) -> Result<()> {
    let (folder, source) = folder(hub);
    let wanted = missing(&folder);
    match source {
        _ if wanted.is_empty() => return Ok(()),
        ModelsSource::Own => {}
        ModelsSource::Variable => return Err(set_by_variable(&folder)),
        ModelsSource::Chosen => {
            let message = format!("The models are taken from {}.", folder.display());
            let hint = "Put the missing one there, or stop using that folder and then download.";
            return Err(Error::new(Code::Conflict, message, hint));
        }
    }
    let download = {
        let mut state = hub.downloads.state();
        state.last_failure = None;
        state.under_way.get_or_insert_with(|| begin(hub.clone(), wanted)).clone()
    };
    download.outcome.await
}

/// It goes on if whoever asked for it goes away.
fn begin(hub: Arc<Hub>, wanted: Vec<Model>) -> Download {
    let (received, cancel) = (Arc::new(AtomicU64::new(0)), hub.stopping.child_token());
    let expected = wanted.iter().map(|model| model.bytes()).sum();
    let (count, cancelled) = (received.clone(), cancel.clone());
    let outcome = async move {
        let _busy = hub.busy.hold();
        let outcome = cancelled.run_until_cancelled(fetch(&hub, wanted, count)).await;
        let last_failure = outcome.clone().and_then(Result::err);
        *hub.downloads.state() = State { under_way: None, last_failure };
        outcome.unwrap_or_else(|| Err(city_installer::cancelled()))
    };
    let outcome = outcome.boxed().shared();
    tokio::spawn(outcome.clone());
    Download { received, expected, cancel, outcome }
}

/// Each model on a thread that nothing waits for, so that a silent network holds up neither Cancel
/// nor the core's end. One that fails does not cost the other.
async fn fetch(hub: &Hub, wanted: Vec<Model>, received: Arc<AtomicU64>) -> Result<()> {
    let (mut outcome, mut passed) = (Ok(()), 0);
    for model in wanted {
        let (source, folder, count) = (model_hub(hub)?, own_folder(hub), received.clone());
        let (done, fetched) = oneshot::channel();
        let work = move || {
            let fetched = source.fetch(model, &folder, |bytes| {
                count.fetch_add(bytes, Ordering::Relaxed);
                if done.is_closed() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            });
            done.send(fetched).ok();
        };
        thread::Builder::new().spawn(work).map_err(Error::internal)?;
        outcome = outcome.and(fetched.await.map_err(Error::internal)?);
        passed += model.bytes();
        received.store(passed, Ordering::Relaxed);
        hub.resume_indexing();
    }
    outcome
}
