//! Tasks: the work that a decision with authority `execute` becomes.

use crate::{
    DecisionId, DeliberationId, List, Slug, TaskId, Text, Time,
    committee::{Submission, Verdict},
};

words! {
    pub enum TaskStatus {
        Open = "open",
        Submitted = "submitted",
        Settled = "settled",
        Abandoned = "abandoned",
    }
}

wire! {
    pub struct Task {
        pub id: TaskId,
        pub title: Text,
        pub status: TaskStatus,
        /// The agent that carries it out.
        pub owner: Slug,
        /// What must be true when it is done.
        pub done: List,
        pub deliberation_id: Option<DeliberationId>,
        pub decision_id: Option<DecisionId>,
        pub submission: Option<Submission>,
        /// The verdict with which it was settled.
        pub result: Option<Verdict>,
        pub opened_at: Time,
        pub updated_at: Time,
    }
}

input! {
    pub struct WhichTask {
        pub task_id: TaskId,
    }

    pub struct Submit {
        /// Leave out for the task that you were given.
        pub task_id: Option<TaskId>,
        /// What you did, and anything that you could not do.
        pub summary: Text,
        /// Each file that you made or changed, as mount/path. The verifier may read those mounts.
        #[serde(default)]
        pub files: List,
        /// Why you hold it done. Cite files as mount/path:line.
        #[serde(default)]
        pub evidence: List,
    }
}
