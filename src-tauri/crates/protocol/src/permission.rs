//! What the owner lets an agent do beyond reading its mounts.

use std::path::PathBuf;

use crate::{Secret, Slug, Text, agent::ToolKind};

words! {
    /// When an agent asks the owner. It never asks to read its mounts.
    pub enum Approvals {
        Ask = "ask",
        Free = "free",
        Never = "never",
    }
}

wire! {
    /// Something from outside the cage that one agent may use.
    #[serde(tag = "type", deny_unknown_fields)]
    pub enum Grant {
        /// A variable, with the value that the owner gave or else the one in their environment.
        Variable { name: String },
        /// A folder that it may write, such as a package cache.
        Folder { path: PathBuf },
        /// A Unix socket.
        Socket { path: PathBuf },
        /// One of the owner's MCP servers, as a command line. It runs inside the cage.
        Server { name: Slug, command: String },
        /// A host on the internet: `example.com`, `*.example.com`, or `example.com:22` for a port
        /// other than the web's. Answering "always" to a request for a host gives this.
        Host { host: String },
        /// An address and port on this computer or the local network, such as `localhost:5432`.
        Local { address: String },
        /// The common package registries.
        Registries,
    }

    /// An "Always allow": one sort of request that is allowed without asking.
    #[serde(deny_unknown_fields)]
    pub struct Allowance {
        pub kind: ToolKind,
        /// The folder, the whole command, the web host or the tool's name.
        pub place: String,
    }
}

impl Grant {
    /// Whether something outside the cage could carry away what is sent through it.
    pub fn leads_out(&self) -> bool {
        !matches!(self, Self::Variable { .. } | Self::Server { .. })
    }

    /// The gate learns of these while a runtime is awake, so they are no part of its launch.
    pub fn is_for_hosts(&self) -> bool {
        matches!(self, Self::Host { .. } | Self::Registries)
    }
}

input! {
    /// Granting a variable or a server again replaces the earlier one of that name.
    pub struct AddGrant {
        pub agent: Text,
        pub grant: Grant,
        /// A variable's value. It goes in the keychain.
        pub value: Option<Secret>,
    }

    pub struct RemoveGrant {
        pub agent: Text,
        pub grant: Grant,
    }

    pub struct RemoveAllowance {
        pub agent: Text,
        pub allowance: Allowance,
    }
}
