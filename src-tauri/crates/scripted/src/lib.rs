//! An ACP agent that follows a script, for the demo and the tests.
//!
//! It has no model, but all else is real: it starts the MCP server that it is given, calls its
//! tools, reads and writes files, and asks for permission. [`Script`] describes the format.

mod agent;
mod schema;
mod script;
mod steps;
mod tools;

pub use agent::serve;
pub use schema::forbidden;
pub use script::Script;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the script is not valid: {0}")]
    Script(#[from] serde_json::Error),
    #[error("the connection to the client failed: {0}")]
    Connection(#[from] agent_client_protocol::Error),
}
