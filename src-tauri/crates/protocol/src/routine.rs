//! What the city does by the clock.

use crate::{
    DeliberationId, EnvelopeId, Error, List, RoutineId, TaskId, Text, Time, routing::Tags,
};

words! {
    pub enum RoutineKind {
        Ask = "ask",
        Task = "task",
        Committee = "committee",
    }
}

wire! {
    pub struct Routine {
        pub id: RoutineId,
        #[serde(flatten)]
        pub plan: RoutinePlan,
        pub paused: bool,
        /// Null while it is paused.
        pub next_at: Option<Time>,
        /// The last ten, newest first.
        pub runs: Vec<RoutineRun>,
    }

    pub struct RoutineRun {
        /// Null for a run that the owner asked for.
        pub due_at: Option<Time>,
        pub at: Time,
        pub outcome: RunOutcome,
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

    #[ts(optional_fields = nullable)]
    pub struct RoutinePlan {
        /// `day`, `weekday`, days such as `monday, thursday`, or a day of the month such as `15`.
        pub every: String,
        /// A local time, such as `09:00`.
        pub at: String,
        pub kind: RoutineKind,
        /// The question, or the task's title.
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
    }
}

input! {
    pub struct SetRoutine {
        /// Leave out for a new one.
        pub routine_id: Option<RoutineId>,
        pub plan: RoutinePlan,
    }

    pub struct PauseRoutine {
        pub routine_id: RoutineId,
        pub paused: bool,
    }

    pub struct WhichRoutine {
        pub routine_id: RoutineId,
    }
}
