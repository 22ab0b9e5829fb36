//! What the city does by itself: by the clock, or when files arrive.

use crate::{
    ConversationId, DeliberationId, EnvelopeId, Error, List, RoutineId, TaskId, Text, Time,
    register::Column, routing::Tags,
};

words! {
    pub enum RoutineKind {
        Ask = "ask",
        Task = "task",
        Committee = "committee",
        Register = "register",
    }
}

wire! {
    pub struct Routine {
        pub id: RoutineId,
        #[serde(flatten)]
        pub plan: RoutinePlan,
        pub paused: bool,
        /// Null while it is paused, and for one that waits for files.
        pub next_at: Option<Time>,
        /// The last ten, newest first.
        pub runs: Vec<RoutineRun>,
        /// Where its questions are asked and answered.
        pub conversation: Option<ConversationId>,
        /// The conversation in which the chair proposed it, until the owner accepts it.
        pub proposed_in: Option<ConversationId>,
        /// The latest run that has ended, until the owner has seen that.
        pub result: Option<RunOutcome>,
        /// How many files wait for its next run.
        pub waiting: u32,
        /// How many more may be its own output. They start no run, and go with the next.
        pub held: u32,
        /// Why it cannot go on.
        pub problem: Option<Error>,
    }

    pub struct RoutineRun {
        /// Null for a run that the owner asked for.
        pub due_at: Option<Time>,
        pub at: Time,
        pub outcome: RunOutcome,
        /// How many files it was given.
        pub files: u32,
    }

    #[serde(tag = "type", rename_all_fields = "camelCase")]
    pub enum RunOutcome {
        Asked { envelope_id: EnvelopeId },
        Task { task_id: TaskId },
        Committee { deliberation_id: DeliberationId },
        /// The run before it had not finished.
        Skipped,
        Failed { error: Error },
    }

    // The owner's approval is of its JSON, so a later field is left out of that until it is used.
    #[ts(optional_fields = nullable)]
    pub struct RoutinePlan {
        /// `hour`, `day`, `weekday`, days such as `monday, thursday`, a day of the month such as
        /// `15`, or `file` for whenever files arrive in `folder`.
        pub every: String,
        /// A local time, such as `09:00`. For `hour`, only its minutes count.
        #[serde(default)]
        pub at: String,
        pub kind: RoutineKind,
        /// The question, the task's title, or the register's name.
        pub text: Text,
        /// The one agent to ask, if not the chair, or a committee's members.
        #[serde(default)]
        pub agents: List,
        /// What must be true when the task or the committee is done.
        #[serde(default)]
        pub done: List,
        /// A task's tags.
        #[serde(default)]
        pub tags: Tags,
        /// An agent's folder, as `mount/path` or by its real path.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub folder: Option<Text>,
        /// A register's columns.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        #[ts(as = "Option<Vec<Column>>", optional)]
        pub columns: Vec<Column>,
    }

    /// A first job that suits what is in one of an agent's folders.
    pub struct JobOffer {
        pub title: String,
        pub about: String,
        /// `mount/path`.
        pub folder: String,
        /// How many documents it concerns.
        pub files: u32,
        pub job: OfferedJob,
    }

    #[serde(tag = "type")]
    pub enum OfferedJob {
        Routine { plan: Box<RoutinePlan> },
        Question { text: String },
    }
}

input! {
    pub struct SetRoutine {
        /// Leave out for a new one.
        pub routine_id: Option<RoutineId>,
        pub plan: RoutinePlan,
    }

    pub struct ProposeRoutine {
        pub kind: RoutineKind,
        /// The question, the task's title, or the register's name.
        pub text: Text,
        /// `hour`, `day`, `weekday`, `monday, thursday`, a day of the month, or `file` for arrivals.
        pub every: Text,
        /// Such as `09:00`.
        pub at: Option<Text>,
        /// For `file`: mount/path.
        pub folder: Option<Text>,
        /// Who is asked, or has the folder, or a committee's members.
        #[serde(default)]
        pub agents: List,
        /// What must be true when the task or committee is done.
        #[serde(default)]
        pub done: List,
        /// A register has a row for each file, with these.
        #[serde(default)]
        pub columns: Vec<Column>,
    }

    pub struct DismissRoutine {
        pub routine_id: RoutineId,
        /// A register's dates that are coming up, instead of the last result.
        pub dates: Option<bool>,
    }

    pub struct WhoseOffers {
        pub agent: Text,
    }

    pub struct PauseRoutine {
        pub routine_id: RoutineId,
        pub paused: bool,
    }

    pub struct WhichRoutine {
        pub routine_id: RoutineId,
    }
}
