//! Keeps the process of the relay that this computer runs, from its download to its end.

use std::{env, fs};

use city_installer::{Platform, Release};
use city_protocol::road::HostingState;
use city_roads::relay::{self, Relay};
use city_runtimes::Process;
use tokio::{process::Command, sync::watch, task::JoinHandle, time::sleep};
use tokio_util::sync::CancellationToken;

use crate::{
    hub::{Hub, blocking},
    install,
    prelude::*,
};

const FIRST_PAUSE: Duration = Duration::from_millis(500);
const LONGEST_PAUSE: Duration = Duration::from_secs(60);
const CHECK_THE_DISK: &str = "Check that the disk has room, then try again. No letter is lost.";

pub type Condition = (HostingState, Option<Error>);

/// It is started again whenever it ends, and the core stays for it.
pub struct Server {
    pub condition: watch::Receiver<Condition>,
    cancel: CancellationToken,
    task: JoinHandle<()>,
}

impl Server {
    pub fn start(hub: &Arc<Hub>) -> Self {
        let (report, condition) = watch::channel((HostingState::Starting, None));
        let cancel = hub.stopping.child_token();
        let keeper = Keeper { hub: hub.clone(), report };
        let (busy, cancelled) = (hub.busy.hold(), cancel.clone());
        let task = hub.sessions.spawn(async move {
            let (mut running, _busy) = (None, busy);
            cancelled.run_until_cancelled(keeper.keep(&mut running)).await;
            end(&mut running).await;
        });
        Self { condition, cancel, task }
    }

    /// Returns once its process is gone.
    pub async fn stop(self) {
        self.cancel.cancel();
        self.task.await.ok();
    }
}

struct Keeper {
    hub: Arc<Hub>,
    report: watch::Sender<Condition>,
}

impl Keeper {
    /// `running` is the caller's, who ends it once this is cancelled.
    async fn keep(&self, running: &mut Option<Process>) {
        let mut pause = FIRST_PAUSE;
        loop {
            let began = Instant::now();
            let Err(error) = self.serve(running).await;
            end(running).await;
            tracing::warn!("{}", error.message);
            self.tell(HostingState::Failed, Some(error));
            if began.elapsed() > LONGEST_PAUSE {
                pause = FIRST_PAUSE;
            }
            sleep(pause).await;
            pause = LONGEST_PAUSE.min(pause * 2);
        }
    }

    async fn serve(&self, running: &mut Option<Process>) -> Result<std::convert::Infallible> {
        let (hub, folder) = (&self.hub, super::hosting::folder(&self.hub));
        let program = match find(hub) {
            Some(program) => program,
            None => self.download().await?,
        };
        let certified = folder.clone();
        blocking(move || Relay::household(&certified, None).map(drop)).await?;

        let mut command = Command::new(&hub.config.program);
        command.args(["relay", "serve"]).arg(&folder).current_dir(&folder);
        command.env("PATH", city_files::folder_of(&program));
        let (process, _pipes) = Process::spawn(command)
            .map_err(|cause| Error::io("start", &hub.config.program, cause))?;
        let process = running.insert(process);
        tokio::select! {
            made = Relay::make_mailboxes(&folder) => {
                // `unavailable` would tell a client that it is the core that is away.
                made.map_err(|error| {
                    Error::new(Code::Io, error.message, CHECK_THE_DISK)
                        .owner_message("The relay did not start.")
                })?;
                self.tell(HostingState::Running, None);
                process.exited().await;
            }
            () = process.exited() => {}
        }
        Err(ended(&process.last_words().await))
    }

    async fn download(&self) -> Result<PathBuf> {
        let (release, parent) = (release(&self.hub)?, downloads(&self.hub));
        let program = downloaded(&self.hub, &release);
        self.tell(HostingState::Downloading, None);
        // All that can be there is another version, or a download that broke off.
        tokio::fs::remove_dir_all(&parent).await.ok();
        let unpacked = install::fetch(&self.hub, release, parent, |_| ()).await?;
        let [from, to] = [&unpacked.program, &program].map(|it| city_files::folder_of(it));
        fs::rename(from, to).map_err(|cause| Error::io("write", to, cause))?;
        self.tell(HostingState::Starting, None);
        Ok(program)
    }

    fn tell(&self, state: HostingState, problem: Option<Error>) {
        self.report.send_replace((state, problem));
        self.hub.nudge_cities();
    }
}

async fn end(running: &mut Option<Process>) {
    if let Some(process) = running {
        process.end(Duration::ZERO, || ()).await;
    }
    *running = None;
}

/// The pinned `nats-server` if it was downloaded, or else this computer's own.
pub fn find(hub: &Hub) -> Option<PathBuf> {
    let ours = release(hub).ok().map(|release| downloaded(hub, &release));
    ours.filter(|program| program.is_file()).or_else(|| relay::program().ok())
}

fn release(hub: &Hub) -> Result<Release> {
    install::pins(hub)?.nats_server(Platform::here())
}

fn downloads(hub: &Hub) -> PathBuf {
    city_protocol::frame::runtime_folder(&hub.config.home).join("relay-server")
}

fn downloaded(hub: &Hub, release: &Release) -> PathBuf {
    let name = format!("nats-server{}", env::consts::EXE_SUFFIX);
    downloads(hub).join(release.version()).join(name)
}

fn ended(last_words: &str) -> Error {
    tracing::warn!("the relay's server ended: {last_words}");
    if last_words.contains("Error listening on port") {
        let message = "The relay cannot start, because another program has taken its port.";
        return Error::new(
            Code::Conflict,
            message,
            "Close that program, or restart this computer.",
        );
    }
    Error::new(Code::Io, "The relay stopped unexpectedly.", CHECK_THE_DISK)
}
