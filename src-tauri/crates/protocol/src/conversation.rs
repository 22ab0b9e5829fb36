//! Envelopes, which carry work to an agent, and transcripts, which show what it did.

use std::path::PathBuf;

pub use crate::ids::AttachmentId;
use crate::{
    Actor, ConversationId, DeliberationId, EnvelopeId, Error, Note, Slug, Text, Time,
    agent::ToolKind, change::ChangeId, citation::Citation, memory::MemoryId,
};

/// The largest file that can be attached to a message.
pub const MAX_ATTACHMENT_BYTES: u32 = 50 * 1024 * 1024;
/// The most files that one message can carry.
pub const MAX_ATTACHMENTS: usize = 20;
pub const MAX_CONVERSATION_NAME_CHARS: usize = 100;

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
        TaskPlan = "task.plan",
        TaskReview = "task.review",
        TaskCheck = "task.check",
        TaskNews = "task.news",
        Letter = "letter",
        MotionSpeech = "motion.speech",
        MotionVote = "motion.vote",
        MotionNews = "motion.news",
        Handoff = "handoff",
        HandoffNews = "handoff.news",
        Note = "note",
        Amendment = "amendment",
        AmendmentNews = "amendment.news",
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
        /// What it is about, unless that is a committee or a question.
        #[serde(default)]
        pub matter: Option<crate::matter::Matter>,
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
        /// The id of the conversation's last entry, or 0.
        pub last: u32,
    }

    /// One of the conversations in which the owner, or the chair, talks to an agent.
    pub struct ConversationSummary {
        pub agent: Slug,
        pub id: ConversationId,
        /// The name that the owner gave it, or else its first words. An empty one may have none.
        pub name: Option<String>,
        pub entries: u32,
        pub updated_at: Time,
        /// Oldest first.
        pub queued: Vec<QueuedMessage>,
    }

    /// A message that the owner sent while the agent was busy. It becomes an entry when its turn
    /// begins, and can be taken back until then.
    pub struct QueuedMessage {
        pub envelope_id: EnvelopeId,
        pub text: String,
        pub attachments: Vec<Attachment>,
    }

    /// A copy of a file that waits to be sent with a message.
    pub struct StagedAttachment {
        pub id: AttachmentId,
        pub name: String,
        pub bytes: u32,
    }

    pub struct Attachment {
        /// `mount/path`, as the agent reads and cites it.
        pub path: String,
        pub bytes: u32,
    }

    /// A message that was taken back, ready to be sent again.
    pub struct WithdrawnMessage {
        pub attachments: Vec<StagedAttachment>,
    }

    pub struct Entry {
        /// Counts from 1 through a conversation, with no gap.
        pub id: u32,
        /// Rises with each change to this entry.
        pub revision: u32,
        pub at: Time,
        pub body: EntryBody,
    }

    #[serde(tag = "type", rename_all_fields = "camelCase")]
    pub enum EntryBody {
        /// Something that the agent was sent.
        Received {
            from: Actor,
            kind: EnvelopeKind,
            text: String,
            #[serde(default, skip_serializing_if = "Vec::is_empty")]
            #[ts(as = "Option<Vec<Attachment>>", optional)]
            attachments: Vec<Attachment>,
            /// Of another agent's question or answer, once they have been checked.
            #[serde(default, skip_serializing_if = "Option::is_none")]
            #[ts(optional)]
            citations: Option<Vec<Citation>>,
        },
        /// The agent's own words, as Markdown.
        Said {
            text: String,
            /// Left out until they have been checked.
            #[serde(default, skip_serializing_if = "Option::is_none")]
            #[ts(optional)]
            citations: Option<Vec<Citation>>,
        },
        /// The agent kept a memory, or asked to. Its words are not here, so that they can be deleted.
        Remembered { memory_id: MemoryId },
        Tool { kind: ToolKind, title: String, status: ToolStatus },
        /// A committee that was opened from this conversation.
        Committee { deliberation_id: DeliberationId },
        /// The turn changed files in its mounts, of which some may since have been undone.
        Changed { change_id: ChangeId, files: u32, undone: u32 },
        /// What the turn has read through the city's tools, and the hosts that it has tried.
        Receipt(crate::receipt::Receipt),
        /// A word from the core, such as "Stopped."
        Notice { text: String },
        Failed { error: Error },
    }
}

impl EntryBody {
    pub fn said(text: String) -> Self {
        Self::Said { text, citations: None }
    }

    /// An agent's own words, and their citations if those have been checked.
    pub fn cited(&self) -> Option<(&str, Option<&[Citation]>)> {
        use EnvelopeKind::{Answer, Question};
        match self {
            Self::Said { text, citations }
            | Self::Received {
                from: Actor::Agent(_),
                kind: Question | Answer,
                text,
                citations,
                ..
            } => Some((text.as_str(), citations.as_deref())),
            _ => None,
        }
    }

    pub fn set_citations(&mut self, checked: Vec<Citation>) {
        if let Self::Said { citations, .. } | Self::Received { citations, .. } = self {
            *citations = Some(checked);
        }
    }
}

/// The citations of the latest of these entries that make up an answer.
pub fn citations_of(answer: &str, entries: &[Entry]) -> Vec<Citation> {
    let (mut rest, mut all) = (answer.trim(), Vec::new());
    for entry in entries.iter().rev() {
        if let EntryBody::Said { text, citations } = &entry.body
            && let Some(before) = rest.strip_suffix(text.trim())
        {
            all.splice(..0, citations.iter().flatten().cloned());
            rest = before.trim_end();
        }
    }
    all
}

input! {
    pub struct Ask {
        /// The agent's slug. The owner may leave it out to ask the chair.
        pub agent: Option<Text>,
        /// The question, with all the context that the agent needs.
        pub text: Text,
        /// For the owner: `chat:main` unless given.
        #[schemars(skip)]
        pub conversation: Option<ConversationId>,
        /// For the owner: files that were staged.
        #[schemars(skip)]
        pub attachments: Option<Vec<AttachmentId>>,
    }

    pub struct WhoseConversations {
        pub agent: Text,
        /// The most to give.
        #[schemars(skip)]
        pub limit: Option<u32>,
        /// These are given too, if there are such, however long ago they were used.
        #[schemars(skip)]
        pub also: Option<Vec<ConversationId>>,
    }

    pub struct StartConversation {
        pub agent: Text,
        pub name: Option<Text>,
    }

    pub struct RenameConversation {
        pub agent: Text,
        pub conversation: ConversationId,
        pub name: Text,
    }

    pub struct WhichConversation {
        pub agent: Text,
        pub conversation: ConversationId,
    }

    pub struct CopyAttachment {
        /// An absolute path.
        pub path: PathBuf,
    }

    pub struct UploadAttachment {
        /// What the first piece was answered with. Leave it out of that one.
        pub id: Option<AttachmentId>,
        pub name: Text,
        /// Where in the file this piece belongs.
        pub offset: u32,
        pub base64: String,
    }

    pub struct WhichAttachment {
        pub id: AttachmentId,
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
