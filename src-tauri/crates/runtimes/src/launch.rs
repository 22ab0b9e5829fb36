//! What a runtime is started with.

use std::path::PathBuf;

use city_gate::Owner;
use city_protocol::{
    Error, Result, Secret,
    agent::{Access, Runtime},
    permission::{Approvals, Grant},
    provider::Dialect,
};
use tokio_util::sync::CancellationToken;
use url::Url;

use crate::Inside;

/// How long a runtime waits for a city's tool, which may be waiting for the owner.
pub(crate) const TOOL_SECONDS: u64 = 7 * 24 * 60 * 60;

/// Everything that is fixed for the life of a runtime's process.
#[derive(Debug, Clone, PartialEq)]
pub struct Launch {
    pub runtime: Runtime,
    /// The id of one of the owner's providers, from which the core fills in `provider` and its key.
    pub provider_id: Option<String>,
    pub model: Option<String>,
    pub effort: Option<String>,
    /// The owner's choice, if they have made one.
    pub approvals: Option<Approvals>,
    /// Whether to run in the cage. A driver sees it false where the computer has none.
    pub caged: bool,
    /// Whether it may run on a computer with no cage unasked, because no model steers it.
    pub needs_no_agreement: bool,
    /// The working directory. It must exist.
    pub workspace: PathBuf,
    /// An existing folder that is private to this agent, for the files that configure its runtime.
    pub scratch: PathBuf,
    /// The agent's role. A change takes effect at the next start, also in a resumed conversation.
    pub instructions: String,
    pub folders: Vec<Folder>,
    /// The folders that are a task's worktrees, each with its branch.
    pub branches: Vec<(PathBuf, String)>,
    /// The folders, at any depth of the write mounts, that hold a `.git` or are a bare repository.
    pub repositories: Vec<PathBuf>,
    pub git: GitAccess,
    /// What it can only read in its write mounts, since that could not be brought back.
    pub unkept: Vec<PathBuf>,
    /// They differ once one of `folders` or `unkept` has been replaced, which takes a new cage.
    pub identities: Vec<String>,
    /// Real paths that the agent must not see, even inside one of its folders. What it is given
    /// deeper inside one of them, such as its workspace, it does see.
    pub hidden: Vec<PathBuf>,
    /// The real folders of its skills, to which the workspace has links.
    pub skills: Vec<PathBuf>,
    pub grants: Vec<Grant>,
    /// The values that the owner gave for granted variables.
    pub values: Vec<(String, Secret)>,
    /// The API key that the owner gave this runtime on purpose.
    pub key: Option<Secret>,
    /// The only address to which that goes. With none, it goes where the runtime would send it.
    pub key_for: Option<Url>,
    /// What is at that address, if it takes the place of the providers that the runtime knows.
    pub provider: Option<OwnProvider>,
    /// Whether nothing may leave this computer. It then has a cage, and at most a local model.
    pub private: bool,
    /// The runtime's program, if the owner picked one.
    pub program: Option<PathBuf>,
    /// Whom the cage's gate asks. With nobody, only its provider and its `grants` are reached.
    pub owner: Option<Owner>,
    /// Filled in for a driver, whose `key` in a cage is only a stand-in.
    pub inside: Inside,
    pub cue: Cue,
}

impl Launch {
    /// A caged launch with no role and nothing beyond its workspace.
    pub fn new(runtime: Runtime, workspace: PathBuf, scratch: PathBuf) -> Self {
        Self {
            runtime,
            provider_id: None,
            model: None,
            effort: None,
            approvals: None,
            caged: true,
            needs_no_agreement: false,
            workspace,
            scratch,
            instructions: String::new(),
            folders: Vec::new(),
            branches: Vec::new(),
            repositories: Vec::new(),
            git: GitAccess::default(),
            unkept: Vec::new(),
            identities: Vec::new(),
            hidden: Vec::new(),
            skills: Vec::new(),
            grants: Vec::new(),
            values: Vec::new(),
            key: None,
            key_for: None,
            provider: None,
            private: false,
            program: None,
            owner: None,
            inside: Inside::default(),
            cue: Cue::default(),
        }
    }

    /// Puts the role in a file, because any user of the machine can read a command line.
    pub(crate) async fn write_role(&self) -> Result<PathBuf> {
        self.write("role.md", &self.instructions).await
    }

    pub(crate) async fn write(&self, name: &str, text: &str) -> Result<PathBuf> {
        let path = self.scratch.join(name);
        tokio::fs::write(&path, text).await.map_err(|cause| Error::io("write", &path, cause))?;
        Ok(path)
    }
}

/// A gateway, or a server on this computer.
#[derive(Debug, Clone, PartialEq)]
pub struct OwnProvider {
    pub dialect: Dialect,
    /// Whether the launch's model runs on this computer.
    pub is_local: bool,
    /// How many tokens that model keeps in mind, if it is known.
    pub context: Option<u32>,
}

/// Holds back the part of a start that would reach a model, until there is a message to send.
#[derive(Debug, Clone, Default)]
pub struct Cue(pub Option<CancellationToken>);

impl Cue {
    pub(crate) async fn given(&self) {
        if let Some(cue) = &self.0 {
            cue.cancelled().await;
        }
    }
}

/// It never tells two launches apart.
impl PartialEq for Cue {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

/// A folder that the agent may use, or a single file, which grants nothing of its parent.
#[derive(Debug, Clone, PartialEq)]
pub struct Folder {
    pub path: PathBuf,
    pub access: Access,
}

/// What a cage gives git. Every other `.git` in a mount is read-only.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct GitAccess {
    pub repositories: Vec<GuardedRepository>,
    /// The owner's filters.
    pub programs: Vec<PathBuf>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct GuardedRepository {
    /// The owner's, which is read-only.
    pub real: PathBuf,
    /// A folder in the launch's `scratch`. Its `git` takes the place of the real one, which is then
    /// shown as its `owner`.
    pub private: Option<PathBuf>,
    /// It differs once the real one has been replaced, which takes a new cage.
    pub identity: String,
}

/// The MCP server that carries the city's tools. Its `env` holds the agent's token, so it reaches
/// the runtime on standard input only, and the type has no `Debug`.
#[derive(Clone)]
pub struct ToolServer {
    pub command: PathBuf,
    pub args: Vec<String>,
    pub env: Vec<(String, String)>,
}

impl ToolServer {
    pub(crate) const NAME: &str = "city";
}
