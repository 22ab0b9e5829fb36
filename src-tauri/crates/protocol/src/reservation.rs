//! Who is working on which files.

use crate::{Actor, List, NonEmpty, Note, TaskId, Text, Time};

wire! {
    /// Paths that nobody else can reserve. It is an agreement, and locks no file.
    pub struct Reservation {
        pub agent: Actor,
        /// Each is in the ledger's repository, or is `mount/path`.
        pub paths: Vec<String>,
        pub note: String,
        /// The task with which it ends.
        pub task_id: Option<TaskId>,
        pub reserved_at: Time,
        pub expires_at: Option<Time>,
    }

    #[ts(rename = "ReleasedPaths")]
    pub struct Released {
        pub agent: Actor,
        pub paths: Vec<String>,
    }
}

input! {
    #[ts(rename = "ReservePaths")]
    pub struct Reserve {
        /// Files or folders, as mount/path.
        pub paths: NonEmpty,
        pub ttl_minutes: Option<u32>,
        pub note: Option<Note>,
        #[schemars(skip)]
        pub task_id: Option<TaskId>,
    }

    #[ts(rename = "ReleasePaths")]
    pub struct Release {
        /// Leave out for all.
        #[serde(default)]
        pub paths: List,
        /// Whose, if the owner releases another's.
        #[schemars(skip)]
        pub agent: Option<Text>,
    }
}
