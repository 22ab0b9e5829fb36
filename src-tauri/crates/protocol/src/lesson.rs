//! Lessons and guardrails, and the packet that brings them to a task.

use crate::{Actor, GuardrailId, LessonId, Note, Slug, TaskId, Text, Time, routing::Tags};

wire! {
    /// Something that was learnt, which every later task with one of its tags is told.
    pub struct Lesson {
        pub id: LessonId,
        pub title: String,
        pub text: String,
        /// With none, it reaches every task.
        pub tags: Tags,
        /// The tasks that it came from.
        pub tasks: Vec<TaskId>,
        /// From 1 to 5. A packet that is full leaves out the lowest.
        pub impact: u8,
        pub effects: Vec<RoutingEffect>,
        pub retired: bool,
        pub filed_by: Actor,
        pub filed_at: Time,
    }

    /// How a lesson moves one agent's score. Together, lessons move it by at most 0.15 in 1.
    pub struct RoutingEffect {
        pub agent: Slug,
        /// With none, it counts on every task.
        #[serde(default)]
        pub tags: Tags,
        pub delta: f64,
    }

    /// A criterion that every task with one of its tags must meet.
    pub struct Guardrail {
        pub id: GuardrailId,
        pub text: String,
        /// With none, it reaches every task.
        pub tags: Tags,
        /// The task that it came from.
        pub task_id: Option<TaskId>,
        /// A command that must pass in the cage. The owner has approved exactly this one.
        pub command: Option<String>,
        /// A command that waits for the owner, and is not run.
        pub proposed_command: Option<String>,
        pub retired: bool,
        pub filed_by: Actor,
        pub filed_at: Time,
    }

    /// What an agent is told of a task, and of all that bears on it.
    #[ts(rename = "ContextPacket")]
    pub struct Packet {
        pub task_id: TaskId,
        pub text: String,
        pub lessons: Vec<LessonId>,
        pub guardrails: Vec<GuardrailId>,
        /// How many lessons, guardrails and reservations did not fit.
        pub left_out: u32,
    }
}

input! {
    /// For guardrails too.
    #[derive(Default)]
    pub struct ListLessons {
        /// Only the one with this id.
        #[schemars(skip)]
        pub id: Option<Text>,
        /// Only those that have all of these words, in their title, text or tags.
        #[schemars(skip)]
        pub words: Option<Note>,
        /// Only those that are retired, or only the others.
        #[schemars(skip)]
        pub retired: Option<bool>,
        /// How many to pass over, and the most to give after them.
        #[schemars(skip)]
        pub skip: Option<u32>,
        #[schemars(skip)]
        pub limit: Option<u32>,
    }

    pub struct FileLesson {
        /// What to do next time, and why.
        pub text: Text,
        #[schemars(skip)]
        pub title: Option<Text>,
        pub tags: Option<Tags>,
        pub task_id: Option<TaskId>,
        #[schemars(skip)]
        pub impact: Option<u8>,
        /// Only the owner may give these.
        #[serde(default)]
        #[schemars(skip)]
        pub effects: Vec<RoutingEffect>,
    }

    /// A field that is left out stays as it is.
    pub struct EditLesson {
        pub lesson_id: LessonId,
        pub title: Option<Text>,
        pub text: Option<Text>,
        pub tags: Option<Tags>,
        pub impact: Option<u8>,
        pub effects: Option<Vec<RoutingEffect>>,
        pub retired: Option<bool>,
    }

    pub struct AddGuardrail {
        pub text: Text,
        pub tags: Option<Tags>,
        pub task_id: Option<TaskId>,
        /// Checks it, if the owner approves.
        pub command: Option<Text>,
    }

    /// A field that is left out stays as it is.
    pub struct EditGuardrail {
        pub guardrail_id: GuardrailId,
        pub text: Option<Text>,
        pub tags: Option<Tags>,
        /// To give one is to approve it. Empty for none.
        pub command: Option<Note>,
        pub retired: Option<bool>,
    }

    pub struct AnswerGuardrail {
        pub guardrail_id: GuardrailId,
        /// The proposed command, exactly as it was read.
        pub command: Text,
        pub approve: bool,
    }

    pub struct GetPacket {
        /// Leave out for the task that you were given.
        pub task_id: Option<TaskId>,
        pub max_bytes: Option<u32>,
    }
}
