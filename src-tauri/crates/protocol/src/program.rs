//! The programs that are installed together, in one folder.

use std::env::consts::EXE_SUFFIX;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Program {
    /// The command line, and each agent's MCP server.
    Client,
    Core,
    /// Keeps each runtime, joins its cage to the gate, and plays scripted agents.
    Runner,
    /// Parses documents for the core.
    Worker,
    /// The desktop app, which a server does without.
    Window,
}

impl Program {
    pub const ALL: [Self; 5] = [Self::Client, Self::Core, Self::Runner, Self::Worker, Self::Window];

    pub const fn name(self) -> &'static str {
        match self {
            Self::Client => "agents-city",
            Self::Core => "agents-city-core",
            Self::Runner => "agents-city-runner",
            Self::Worker => "agents-city-worker",
            Self::Window => "city-hall",
        }
    }

    pub fn file_name(self) -> String {
        format!("{}{EXE_SUFFIX}", self.name())
    }
}
