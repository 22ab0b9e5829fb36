//! Findings and notes that one agent passes to another.

use std::path::PathBuf;

use crate::{Actor, ConversationId, HandoffId, List, Note, Slug, TaskId, Text, Time};

words! {
    #[derive(Default)]
    pub enum HandoffPriority {
        #[default]
        Routine = "routine",
        TimeSensitive = "time-sensitive",
        Blocking = "blocking",
    }
}

words! {
    pub enum HandoffStatus {
        Open = "open",
        Accepted = "accepted",
        Tasked = "tasked",
        Declined = "declined",
        Withdrawn = "withdrawn",
    }
}

words! {
    pub enum HandoffAnswer {
        Accept = "accept",
        Task = "task",
        Decline = "decline",
        Withdraw = "withdraw",
    }
}

words! {
    pub enum WikiLinkKind {
        Task = "task",
        Motion = "motion",
        Handoff = "handoff",
        Lesson = "lesson",
        Guardrail = "guardrail",
        Amendment = "amendment",
        Committee = "committee",
        Agent = "agent",
        Note = "note",
        Broken = "broken",
    }
}

wire! {
    pub struct Handoff {
        pub id: HandoffId,
        pub from: Actor,
        pub to: Slug,
        pub topic: Text,
        pub found: Text,
        pub meaning: Text,
        pub action: Text,
        pub artifacts: Vec<HandedFile>,
        pub priority: HandoffPriority,
        pub status: HandoffStatus,
        pub links: Vec<WikiLink>,
        /// The handoffs that link to it.
        pub backlinks: Vec<HandoffId>,
        pub warnings: Vec<String>,
        /// The sender's task, which is blocked while this is open.
        pub blocks: Option<TaskId>,
        /// When a blocking one has waited too long.
        pub due_at: Option<Time>,
        /// Whether it is past that, or woke its recipient and got no answer.
        pub overdue: bool,
        /// Whether a routine one has been read out to its recipient.
        pub read: bool,
        /// The open blocking handoffs that lead from its recipient back to its sender.
        pub deadlock: Vec<HandoffId>,
        pub sent_at: Time,
        /// The sender's conversation, to which the answer goes.
        pub origin: Option<ConversationId>,
        pub answered_by: Option<Actor>,
        pub answered_at: Option<Time>,
        pub reason: Option<Text>,
        /// The task that it became.
        pub task_id: Option<TaskId>,
    }

    pub struct HandedFile {
        /// As the sender reaches it.
        pub path: String,
        /// The recipient's read-only copy, as `mount/path`.
        pub copy: String,
        pub bytes: u32,
    }

    /// Where a `[[wiki link]]` led when it was sent.
    pub struct WikiLink {
        /// All that stands between the brackets.
        pub text: String,
        pub kind: WikiLinkKind,
        /// A record's id, or a note's `mount/path`.
        pub target: String,
        /// The agent in whose folders a note is.
        pub agent: Option<Slug>,
        /// A note's real path.
        pub file: Option<PathBuf>,
    }

    pub struct HandoffSummary {
        pub id: HandoffId,
        pub from: Actor,
        pub to: Slug,
        pub topic: Text,
        pub priority: HandoffPriority,
        pub status: HandoffStatus,
        pub needs_owner: bool,
        pub warnings: Vec<String>,
        pub task_id: Option<TaskId>,
        pub blocks: Option<TaskId>,
        pub sent_at: Time,
        /// What it waits for, or how it ended, as a sentence.
        pub next: String,
    }

    pub struct CasualNote {
        pub from: Actor,
        pub to: Slug,
        pub text: Text,
        pub read: bool,
        pub sent_at: Time,
    }
}

input! {
    // What is required is read as optional, so that one refusal can name all that is missing.
    #[schemars(extend("required" = ["to", "found", "meaning", "action"]))]
    pub struct SendHandoff {
        pub to: Text,
        pub topic: Option<Note>,
        /// What you found, with [[links]].
        pub found: Option<Note>,
        /// What it means for them.
        pub meaning: Option<Note>,
        /// What they should do.
        pub action: Option<Note>,
        /// Files to copy for them.
        pub artifacts: Option<List>,
        pub priority: Option<HandoffPriority>,
        /// The task that it blocks, for a sender that has several.
        #[schemars(skip)]
        pub task_id: Option<TaskId>,
        /// How long a blocking one waits before the owner is told.
        #[schemars(skip)]
        pub deadline_seconds: Option<u32>,
    }

    pub struct AnswerHandoff {
        pub handoff_id: HandoffId,
        pub answer: HandoffAnswer,
        /// For the sender. Needed to decline.
        pub reason: Option<Note>,
    }

    pub struct WhichHandoff {
        pub handoff_id: HandoffId,
    }

    #[derive(Default)]
    pub struct ListHandoffs {
        pub status: Option<HandoffStatus>,
        /// Only those that link to this id or note.
        #[schemars(skip)]
        pub linking: Option<Text>,
        /// Only those that are open, or only those that are over.
        #[schemars(skip)]
        pub open: Option<bool>,
        /// How many to pass over. An agent is given 50 at a time.
        pub skip: Option<u32>,
        /// The most to give.
        #[schemars(skip)]
        pub limit: Option<u32>,
    }

    #[derive(Default)]
    pub struct ListNotes {
        /// How many to pass over. An agent is given 50 at a time.
        pub skip: Option<u32>,
        /// The most to give.
        #[schemars(skip)]
        pub limit: Option<u32>,
    }

    pub struct SendNote {
        pub to: Text,
        pub text: Text,
    }
}
