//! What an agent read through the city's tools, and where it sent or tried to send anything.

use crate::{Time, network::Visit, permission::Grant};

/// The most documents, and the most hosts of each passage, that one turn's receipt names.
pub const MAX_NAMED: usize = 500;

wire! {
    /// Of one turn.
    #[derive(Default)]
    pub struct Receipt {
        /// Each as `mount/path`. One of which a search showed a passage counts too.
        pub documents: Vec<String>,
        pub hosts: Vec<Visit>,
        /// Whether there were more than can be named.
        pub cut_short: bool,
        /// Whether its city was private, so that nothing left this computer.
        #[serde(default)]
        pub private: bool,
    }

    /// An agent's receipts summed up, but for those that are sealed. The latest comes first.
    #[derive(Default)]
    pub struct Receipts {
        pub documents: Vec<DocumentTotal>,
        pub hosts: Vec<HostTotal>,
    }

    pub struct DocumentTotal {
        pub path: String,
        pub turns: u32,
        pub last_at: Time,
    }

    pub struct HostTotal {
        #[serde(flatten)]
        pub visit: Visit,
        pub turns: u32,
        pub last_at: Time,
        /// The grant for this host or address that the agent has now, to be revoked.
        pub grant: Option<Grant>,
    }
}
