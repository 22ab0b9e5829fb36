//! Where runtimes are found, and what they may learn of our environment.

mod login;
mod places;
mod variables;

use std::{
    collections::BTreeMap,
    env,
    ffi::OsString,
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use city_protocol::{
    Code, Error, Result,
    agent::Runtime,
    frame::variable,
    machine::{Readiness, RuntimeStatus},
};
use tokio::{process::Command, sync::OnceCell};

use self::variables::Variables;
use crate::{KeyPlaces, Launch, failure};

const SHELL_LIMIT: Duration = Duration::from_secs(10);

/// A runtime's program as it would be started with no cage.
#[derive(Clone)]
pub struct Program {
    pub path: PathBuf,
    /// The rest of an `acp:` or `terminal:` command line.
    pub args: Vec<String>,
    /// Its whole environment.
    pub variables: BTreeMap<OsString, OsString>,
}

impl Program {
    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.path);
        command.args(&self.args).env_clear().envs(&self.variables);
        command
    }
}

#[derive(Clone)]
pub struct Environment {
    own: Variables,
    /// Our own variables, completed by the login shell's.
    owners: Arc<OnceCell<Variables>>,
    /// The only folders to look in, if the owner has named them.
    only: Option<Vec<PathBuf>>,
    system_folders: Vec<PathBuf>,
    shell_limit: Duration,
}

impl Environment {
    pub fn new(variables: impl IntoIterator<Item = (OsString, OsString)>) -> Self {
        let all = Variables::from_iter(variables);
        let only = all.get(variable::RUNTIME_PATH).map(|list| {
            env::split_paths(list).filter_map(|path| std::path::absolute(path).ok()).collect()
        });
        Self {
            own: all.without_ours(),
            owners: Arc::default(),
            only,
            system_folders: places::SYSTEM.iter().map(PathBuf::from).collect(),
            shell_limit: SHELL_LIMIT,
        }
    }

    /// Replaces the usual folders that are outside the home folder, such as Homebrew's.
    #[must_use]
    pub fn with_system_folders(self, system_folders: Vec<PathBuf>) -> Self {
        Self { system_folders, ..self }
    }

    /// How long the login shell may take.
    #[must_use]
    pub fn with_shell_limit(self, shell_limit: Duration) -> Self {
        Self { shell_limit, ..self }
    }

    /// Whether a runtime is installed, and where. The runtime is not started.
    pub async fn locate(&self, runtime: &Runtime, picked: Option<&Path>) -> RuntimeStatus {
        let found = self.command_line(runtime, picked).await.map(|(path, _)| path);
        let readiness = if found.is_ok() { Readiness::Unchecked } else { Readiness::Missing };
        RuntimeStatus {
            runtime: runtime.clone(),
            name: failure::name(runtime).to_owned(),
            sign_in: sign_in(runtime, found.as_deref().ok()),
            problem: found.as_ref().err().cloned(),
            path: found.ok(),
            picked: picked.is_some(),
            readiness,
            version: None,
            account: None,
            has_key: false,
            key_address: None,
            gateway: None,
            models: Vec::new(),
            checked_at: None,
        }
    }

    pub async fn program(&self, launch: &Launch) -> Result<Program> {
        let (path, args) = self.command_line(&launch.runtime, launch.program.as_deref()).await?;
        let owners = self.owners().await;
        let mut variables = owners.passed_on(launch);
        let folders = places::of_its_node(&path)
            .into_iter()
            .chain(self.search_path(&variables))
            .chain(variables.path());
        variables.set_path(folders.collect());
        Ok(Program { path, args, variables: variables.into() })
    }

    /// Where a runtime could send a key. It need not be installed.
    pub async fn key_places(&self, launch: &Launch) -> KeyPlaces {
        let (owners, launch) = (self.owners().await.clone(), launch.clone());
        let read = move || {
            let variables = owners.passed_on(&launch).into();
            let program = Program { path: PathBuf::new(), args: Vec::new(), variables };
            KeyPlaces::read(&launch, &program, |name| Some(owners.get(name)?.to_str()?.to_owned()))
        };
        tokio::task::spawn_blocking(read).await.unwrap_or_default()
    }

    /// One of the owner's own programs, such as git, with all of their variables.
    pub async fn owners_program(&self, name: &str) -> Option<Program> {
        let mut variables = self.owners().await.clone();
        let usual = self.system_folders.iter().filter(|_| self.only.is_none()).cloned();
        variables.set_path(variables.path().into_iter().chain(usual).collect());
        let path = which::which_in(name, variables.get("PATH"), "/").ok()?;
        Some(Program { path, args: Vec::new(), variables: variables.into() })
    }

    /// Looks afresh each time, so a program is found as soon as it is installed. The login shell's
    /// folders count only once something else has asked for them.
    pub fn find(&self, program: &str) -> Option<PathBuf> {
        let variables = self.owners.get().unwrap_or(&self.own);
        let program = match (program.strip_prefix("~/"), variables.home()) {
            (Some(below), Some(home)) => home.join(below),
            _ => program.into(),
        };
        // Never relative to the workspace, which the agent can write.
        which::which_in(program, Some(variables::join(self.search_path(variables))), "/").ok()
    }

    async fn command_line(
        &self,
        runtime: &Runtime,
        picked: Option<&Path>,
    ) -> Result<(PathBuf, Vec<String>)> {
        let (name, args) = match runtime {
            Runtime::Acp(line) | Runtime::Terminal(line) => split(line)?,
            named => (named.to_string(), Vec::new()),
        };
        let path = match picked {
            Some(path) => usable(runtime, path)?,
            None => {
                self.owners().await;
                self.find(&name).ok_or_else(|| failure::not_installed(runtime, &name))?
            }
        };
        Ok((path, args))
    }

    async fn owners(&self) -> &Variables {
        let ask = || async {
            match self.only {
                Some(_) => self.own.clone(),
                None => self.own.completed_by(login::variables(&self.own, self.shell_limit).await),
            }
        };
        self.owners.get_or_init(ask).await
    }

    fn search_path(&self, variables: &Variables) -> Vec<PathBuf> {
        self.only.clone().unwrap_or_else(|| {
            let usual = places::in_home(variables).into_iter().chain(self.system_folders.clone());
            variables.path().into_iter().chain(usual.filter(|folder| folder.is_dir())).collect()
        })
    }
}

fn usable(runtime: &Runtime, picked: &Path) -> Result<PathBuf> {
    let fault = if !picked.is_absolute() {
        "is not a full path"
    } else if !picked.exists() {
        "is not there"
    } else if which::which_in(picked, None::<&str>, "/").is_err() {
        "is not a program that can be run"
    } else {
        return Ok(picked.to_owned());
    };
    Err(Error::new(
        Code::RuntimeMissing,
        format!("{}, which was picked for {}, {fault}.", picked.display(), failure::name(runtime)),
        "Pick its program again, or let City Hall search for it.",
    ))
}

/// By its full path, since the owner's terminal may not find what we have found.
fn sign_in(runtime: &Runtime, program: Option<&Path>) -> String {
    let words: &[&str] = match runtime {
        Runtime::Claude | Runtime::OpenCode => &["auth", "login"],
        Runtime::Codex | Runtime::Kimi => &["login"],
        Runtime::Gemini => &[],
        Runtime::Acp(_) | Runtime::Terminal(_) | Runtime::External => return String::new(),
    };
    let node = program.and_then(places::our_node).map(|it| it.join("node").display().to_string());
    let program = program.map_or_else(|| runtime.to_string(), |path| path.display().to_string());
    shell_words::join(
        node.iter().chain([&program]).map(String::as_str).chain(words.iter().copied()),
    )
}

fn split(line: &str) -> Result<(String, Vec<String>)> {
    let mut words = city_files::command::split(line).unwrap_or_default().into_iter();
    let program = words.next().ok_or_else(|| {
        Error::new(
            Code::RuntimeFailed,
            format!("The command `{line}` names no program, or has a quote that is never closed."),
            "Correct it in the agent's settings.",
        )
    })?;
    Ok((program, words.collect()))
}
