//! Envelopes, which carry work to an agent, and transcripts, which show what it did.

use crate::{
    Actor, ConversationId, DeliberationId, EnvelopeId, Error, Note, Slug, Text, Time,
    agent::ToolKind, change::ChangeId,
};

words! {
    pub enum EnvelopeKind {
        Question = "question",
        Answer = "answer",
        Assignment = "committee.assignment",
        PositionReceived = "committee.position_received",
        PositionsReady = "committee.positions_ready",
        Synthesis = "committee.synthesis",
        FloorRequested = "committee.floor.requested",
        FloorGranted = "committee.floor.granted",
        FloorDenied = "committee.floor.denied",
        FloorRevoked = "committee.floor.revoked",
        FloorQuiet = "committee.floor.quiet",
        ReplyReceived = "committee.reply.received",
        ReplyHeard = "committee.reply.heard",
        TaskAssigned = "task.assigned",
        VerificationAssigned = "committee.verification.assigned",
        VerificationPassed = "committee.verification.passed",
        VerificationFailed = "committee.verification.failed",
        Overdue = "committee.overdue",
        Closed = "committee.closed",
        Cancelled = "committee.cancelled",
    }
}

words! {
    pub enum ToolStatus {
        Running = "running",
        Done = "done",
        Failed = "failed",
    }
}

wire! {
    pub struct Envelope {
        pub id: EnvelopeId,
        pub kind: EnvelopeKind,
        pub from: Actor,
        pub to: Slug,
        pub conversation: ConversationId,
        pub deliberation_id: Option<DeliberationId>,
        pub sent_at: Time,
        /// What is wanted, in the words that a launched agent gets as its prompt.
        pub text: String,
    }

    /// How far an envelope has come.
    #[serde(tag = "state")]
    pub enum Outcome {
        Queued,
        Running,
        Done { text: String },
        Stopped,
        Failed { error: Error },
    }

    pub struct Sent {
        pub envelope_id: EnvelopeId,
        pub agent: Slug,
        pub conversation: ConversationId,
        /// What the sender should do now.
        pub next: String,
    }

    pub struct Transcript {
        /// Oldest first.
        pub entries: Vec<Entry>,
        /// Whether there are entries before these.
        pub earlier: bool,
    }

    pub struct Entry {
        /// Rises through a conversation.
        pub id: u32,
        /// Rises with each change to this entry.
        pub revision: u32,
        pub at: Time,
        pub body: EntryBody,
    }

    #[serde(tag = "type", rename_all_fields = "camelCase")]
    pub enum EntryBody {
        /// Something that the agent was sent.
        Received { from: Actor, kind: EnvelopeKind, text: String },
        /// The agent's own words, as Markdown.
        Said { text: String },
        Tool { kind: ToolKind, title: String, status: ToolStatus },
        /// A committee that was opened from this conversation.
        Committee { deliberation_id: DeliberationId },
        /// The turn changed files in its mounts, of which some may since have been undone.
        Changed { change_id: ChangeId, files: u32, undone: u32 },
        /// A word from the core, such as "Stopped."
        Notice { text: String },
        Failed { error: Error },
    }
}

input! {
    pub struct Ask {
        /// The agent's slug. The owner may leave it out to ask the chair.
        pub agent: Option<Text>,
        /// The question, with all the context that the agent needs.
        pub text: Text,
    }

    pub struct WhichEnvelope {
        pub envelope_id: EnvelopeId,
    }

    pub struct FinishEnvelope {
        pub envelope_id: EnvelopeId,
        /// Your answer, if the envelope is a question.
        pub text: Option<Note>,
    }

    pub struct ReadConversation {
        pub agent: Text,
        /// `chat:main` unless given.
        pub conversation: Option<ConversationId>,
        /// Only entries before this one.
        pub before: Option<u32>,
        /// At most this many, counted from the end: 200 unless given.
        pub limit: Option<u32>,
    }
}
