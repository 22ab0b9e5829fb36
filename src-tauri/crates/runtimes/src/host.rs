//! This computer, as a place to run agents.

mod outside;
mod starting;
mod tool;

use std::{
    collections::HashSet,
    ffi::OsString,
    path::{Path, PathBuf},
    time::Duration,
};

use city_protocol::{
    Code, Error, Result,
    agent::Runtime,
    health::CageNeed,
    machine::{CageStatus, Readiness, RuntimeStatus},
    permission::Approvals,
};
use tokio::{process::Command, sync::Mutex, task::spawn_blocking};

pub use self::tool::Tool;
use crate::{
    Inside, Launch, Program, ToolServer,
    cage::{self, Cage, Computer, Enclosure, Needs},
    drivers::{self, Inquiry},
    environment::Environment,
    failure, keeper,
    network::{Joined, Network},
    renewal::Renewals,
    version,
};

const START_LIMIT: Duration = Duration::from_secs(120);

pub struct Host {
    environment: Environment,
    computer: Computer,
    keeper: Option<PathBuf>,
    /// The programs that were found to be new enough.
    new_enough: Mutex<HashSet<PathBuf>>,
    renewals: Renewals,
}

/// A launch as this computer can grant it, ready to run.
struct Prepared {
    launch: Launch,
    program: Program,
    enclosure: Option<Enclosure>,
    network: Option<Network>,
    keeper: Option<PathBuf>,
}

impl Prepared {
    /// A program with no provider, no tools and no owner to ask, such as git, gets no gate and so
    /// no network. It blocks.
    fn caged(
        cage: Cage,
        launch: Launch,
        needs: Needs,
        tools: Option<ToolServer>,
        keeper: Option<PathBuf>,
    ) -> Result<Self> {
        let sealed = match (&cage, &keeper) {
            #[cfg(target_os = "linux")]
            (Cage::Bubblewrap(_), Some(seal)) => crate::seal::sealed(&needs.program, seal, &launch),
            _ => needs.program.clone(),
        };
        let (program, tools) = (&sealed, tools.as_ref());
        let joined = match (&cage, &keeper) {
            _ if !launch.runtime.is_named() && tools.is_none() && launch.owner.is_none() => None,
            #[cfg(target_os = "linux")]
            (Cage::Bubblewrap(_), Some(fence)) => {
                Some(Network::apart(&launch, program, tools, fence)?)
            }
            (Cage::Bubblewrap(_), _) => None,
            (Cage::Seatbelt(_), _) => Some(Network::shared(&launch, program, tools)?),
        };
        let Some(Joined { network, launch, program, ports }) = joined else {
            let enclosure = Some(cage.enclose(&launch, &needs)?);
            return Ok(Self { launch, program: sealed, enclosure, network: None, keeper });
        };
        let unfenced = Program { variables: program.variables.clone(), ..needs.program };
        let mut enclosure = cage.enclose(&launch, &Needs { program: unfenced, ..needs })?;
        enclosure.open_ports(ports);
        Ok(Self { launch, program, enclosure: Some(enclosure), network: Some(network), keeper })
    }

    fn command(&self) -> Command {
        keeper::kept(self.unkept(), self.keeper.as_deref())
    }

    fn unkept(&self) -> Command {
        let Some(enclosure) = &self.enclosure else {
            let mut command = self.program.command();
            command.current_dir(&self.launch.workspace);
            return command;
        };
        let stdio = match self.launch.runtime {
            Runtime::Terminal(_) => cage::Stdio::Terminal,
            _ => cage::Stdio::Pipes,
        };
        let mut command = Command::from(enclosure.command(&self.program.path, stdio));
        command.args(&self.program.args);
        command
    }

    async fn test(&self) -> Result<()> {
        let Some(enclosure) = &self.enclosure else { return Ok(()) };
        enclosure.test(&self.launch, self.keeper.as_deref()).await
    }

    async fn inquire(&self) -> Result<Inquiry> {
        in_time(&self.launch, drivers::inquire(|| Ok(self.command()), &self.launch)).await
    }
}

impl Host {
    pub fn new(variables: impl IntoIterator<Item = (OsString, OsString)>) -> Self {
        Self {
            environment: Environment::new(variables),
            computer: Computer::default(),
            keeper: None,
            new_enough: Mutex::default(),
            renewals: Renewals::default(),
        }
    }

    /// Names the program that is to keep each runtime on Linux, and fence and seal each caged one.
    #[must_use]
    pub fn with_keeper(self, keeper: PathBuf) -> Self {
        Self { keeper: cfg!(target_os = "linux").then_some(keeper), ..self }
    }

    pub fn environment(&self) -> &Environment {
        &self.environment
    }

    /// Where a runtime is installed, if it is. It starts no runtime.
    pub async fn locate(&self, runtime: &Runtime, picked: Option<&Path>) -> RuntimeStatus {
        self.environment.locate(runtime, picked).await
    }

    /// Runs a runtime as `launch` would, to learn whether it is ready and who pays for it.
    pub async fn check(&self, launch: &Launch) -> RuntimeStatus {
        let mut status = self.locate(&launch.runtime, launch.program.as_deref()).await;
        let problem = self.examine(launch, &mut status).await.err();
        let readiness = match problem.as_ref().map(|problem| problem.code) {
            None => Readiness::Ready,
            Some(Code::RuntimeMissing) => Readiness::Missing,
            Some(Code::TooOld) => Readiness::TooOld,
            Some(Code::SignedOut) => Readiness::SignedOut,
            Some(_) => Readiness::Broken,
        };
        let (has_key, checked_at) = (launch.key.is_some(), Some(jiff::Timestamp::now().into()));
        RuntimeStatus { readiness, problem, has_key, checked_at, ..status }
    }

    /// The cage that is in force. It is tried once.
    pub async fn cage(&self) -> CageStatus {
        self.computer.status(&self.computer.cage(self.keeper.as_deref()).await)
    }

    /// Tries the cage again, as after the owner has mended it.
    pub async fn recheck_cage(&self) -> CageStatus {
        self.computer.status(&self.computer.retry(self.keeper.as_deref()).await)
    }

    /// What [`Self::cage`] found, if it has been tried.
    pub fn known_cage(&self) -> Option<CageStatus> {
        self.computer.known().as_ref().map(|found| self.computer.status(found))
    }

    /// Says whether the owner has agreed that programs run uncaged where there is no cage.
    pub fn do_without_cage(&self, agreed: bool) {
        self.computer.do_without(agreed);
    }

    /// Tries in the cage of `launch` each thing that a runtime needs. `runner` must pass its command
    /// line to [`crate::needs::serve`]. With no cage there is nothing to try.
    pub async fn cage_needs(&self, launch: Launch, runner: &Path) -> Result<Vec<CageNeed>> {
        let keeper = self.keeper.as_deref();
        let Ok(cage) = self.computer.cage(keeper).await else { return Ok(Vec::new()) };
        let launch = Launch { program: Some("/bin/sh".into()), ..launch };
        let shell = self.environment.program(&launch).await?;
        let needs =
            Needs { program: shell.clone(), tools: Some(runner.into()), runtimes: Vec::new() };
        let enclosure = spawn_blocking(move || cage.enclose(&launch, &needs));
        let enclosure = enclosure.await.map_err(Error::internal)??;
        Ok(cage::needs::try_each(&enclosure, &shell, runner, keeper).await)
    }

    /// Waits for each sign-in that is being renewed, which ending now would lose.
    pub async fn finish_renewals(&self) {
        self.renewals.finish().await;
    }

    async fn version(&self, program: &Program, runtime: &Runtime) -> Result<String> {
        let version = version::check(program, runtime).await?;
        self.new_enough.lock().await.insert(program.path.clone());
        Ok(version)
    }

    /// A launch whose own cage fails its look does not start.
    async fn prepare(
        &self,
        launch: &Launch,
        program: Program,
        tools: Option<&ToolServer>,
    ) -> Result<Prepared> {
        let prepared = self.untested(launch, program, tools).await?;
        prepared.test().await.and(Ok(prepared))
    }

    /// Only a computer with no cage lets a launch out.
    async fn untested(
        &self,
        launch: &Launch,
        program: Program,
        tools: Option<&ToolServer>,
    ) -> Result<Prepared> {
        if !launch.caged && !launch.private {
            return self.uncaged(launch.clone(), program);
        }
        let Ok(cage) = self.computer.cage(self.keeper.as_deref()).await else {
            if launch.private {
                return Err(no_cage_for_private());
            }
            self.computer.check_agreed(launch)?;
            // The owner chose never to be asked by an agent that was in a cage.
            let tamed = |it| if it == Approvals::Never { Approvals::Free } else { it };
            let approvals = launch.approvals.map(tamed);
            return self.uncaged(Launch { approvals, ..launch.clone() }, program);
        };
        let installed = |runtime: &Runtime| self.environment.find(&runtime.to_string());
        let runtimes = Runtime::NAMED.iter().filter_map(installed).collect();
        // The keeper opens the gate's ports in the cage. Any of our programs brings the others.
        let shown = tools.map(|tools| tools.command.clone()).or(self.keeper.clone());
        let needs = Needs { program, tools: shown, runtimes };
        let (planned, tools, keeper) = (launch.clone(), tools.cloned(), self.keeper.clone());
        let prepared = spawn_blocking(move || Prepared::caged(cage, planned, needs, tools, keeper));
        prepared.await.map_err(Error::internal)?
    }

    fn uncaged(&self, launch: Launch, program: Program) -> Result<Prepared> {
        let launch = Launch { caged: false, inside: Inside::ungated(&launch, &program)?, ..launch };
        Ok(Prepared {
            launch,
            program,
            enclosure: None,
            network: None,
            keeper: self.keeper.clone(),
        })
    }
}

fn no_cage_for_private() -> Error {
    Error::new(
        Code::CageFailed,
        "Nothing was started, because the city is private and this computer has no cage.",
        "Mend the cage in Settings, or turn off “Nothing leaves this computer” for the city.",
    )
}

async fn in_time<T>(launch: &Launch, work: impl Future<Output = Result<T>>) -> Result<T> {
    let done = tokio::time::timeout(START_LIMIT, work).await;
    done.map_err(|_| failure::too_slow(&launch.runtime))?
}
