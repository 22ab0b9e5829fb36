//! What a runtime is started with.

use std::path::PathBuf;

use city_protocol::{
    Error, Result,
    agent::{Access, Runtime},
};

/// Everything that is fixed for the life of a runtime's process.
#[derive(Debug, Clone, PartialEq)]
pub struct Launch {
    pub runtime: Runtime,
    pub model: Option<String>,
    /// The working directory. It must exist.
    pub workspace: PathBuf,
    /// An existing folder that is private to this agent, for the files that configure its runtime.
    pub scratch: PathBuf,
    /// The agent's role. A change takes effect at the next start, also in a resumed conversation.
    pub instructions: String,
    pub folders: Vec<Folder>,
}

impl Launch {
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

/// A folder that the agent may use, or a single file, which grants nothing of its parent.
#[derive(Debug, Clone, PartialEq)]
pub struct Folder {
    pub path: PathBuf,
    pub access: Access,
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
