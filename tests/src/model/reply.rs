//! What the model can answer.

use std::path::PathBuf;

use serde_json::Value;

use super::Call;

#[derive(Debug, Clone)]
pub enum Reply {
    /// Streamed a word at a time. It ends the turn.
    Text(String),
    Call(Call),
    /// Starts a response and never finishes it.
    Hang,
    /// Fails with this HTTP status.
    Error(u16),
    /// A rate limit that resets after this many seconds.
    Limit(u64),
    Fault(Fault),
}

/// A failure, in the words and with the status that each provider has for it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fault {
    ContextFull,
    Overloaded,
    NoCredit,
    ModelGone,
    /// The connection drops in the middle of an answer.
    Cut,
}

impl Reply {
    pub fn text(text: impl Into<String>) -> Self {
        Self::Text(text.into())
    }

    pub fn city(tool: &str, input: Value) -> Self {
        Self::Call(Call::City { tool: tool.to_owned(), input })
    }

    pub fn read(path: impl Into<PathBuf>) -> Self {
        Self::Call(Call::Read { path: path.into() })
    }

    pub fn grep(pattern: &str, path: impl Into<PathBuf>) -> Self {
        Self::Call(Call::Grep { pattern: pattern.to_owned(), path: path.into() })
    }

    pub fn glob(pattern: &str, path: impl Into<PathBuf>) -> Self {
        Self::Call(Call::Glob { pattern: pattern.to_owned(), path: path.into() })
    }

    pub fn write(path: impl Into<PathBuf>, text: &str) -> Self {
        Self::Call(Call::Write { path: path.into(), text: text.to_owned() })
    }

    pub fn shell(command: &str) -> Self {
        Self::Call(Call::Shell { command: command.to_owned() })
    }

    pub fn skill(name: &str) -> Self {
        Self::Call(Call::Skill { name: name.to_owned() })
    }
}
