//! An ACP agent that follows a script, for the demo and the tests.

use std::str::FromStr;

#[derive(Debug, Clone, serde::Deserialize)]
pub struct Script {}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the script is not valid: {0}")]
    Script(#[from] serde_json::Error),
    #[error("the connection to the client failed: {0}")]
    Connection(#[from] agent_client_protocol::Error),
}

impl FromStr for Script {
    type Err = Error;

    fn from_str(json: &str) -> Result<Self, Error> {
        Ok(serde_json::from_str(json)?)
    }
}

/// Speaks ACP on standard input and output until the input closes.
pub async fn serve(_script: Script) -> Result<(), Error> {
    Err(agent_client_protocol::Error::method_not_found().into())
}
