//! Questions that the team argues in rounds, and votes on.

use std::fmt;

use crate::{Actor, ConversationId, List, MotionId, Slug, Text, Time, committee::Lapse};

words! {
    pub enum MotionStatus {
        Open = "open",
        Adopted = "adopted",
        Rejected = "rejected",
    }
}

words! {
    pub enum SpeechStance {
        Propose = "propose",
        Support = "support",
        Oppose = "oppose",
        Question = "question",
    }
}

words! {
    pub enum Ballot {
        For = "for",
        Against = "against",
        Abstain = "abstain",
    }
}

wire! {
    pub struct Motion {
        pub id: MotionId,
        pub status: MotionStatus,
        pub question: Text,
        pub context: Option<Text>,
        /// In the order in which they speak.
        pub participants: Vec<MotionRole>,
        pub rounds: u32,
        /// The round that it is in, or in which the argument ended.
        pub round: u32,
        pub max_speeches: u32,
        pub deadline_seconds: u32,
        pub speeches: Vec<MotionSpeech>,
        pub silences: Vec<MotionSilence>,
        /// Whether the rounds are over, and the vote has been called.
        pub voting: bool,
        /// Each role's latest.
        pub votes: Vec<MotionVote>,
        pub tally: MotionTally,
        /// The roles that have yet to speak in this round, in order, or that have yet to vote.
        pub waiting: Vec<Slug>,
        pub waiting_since: Time,
        pub raised_by: Actor,
        pub raised_at: Time,
        /// The raiser's conversation, to which the result goes.
        pub origin: Option<ConversationId>,
        pub rationale: Option<Text>,
        pub closed_by: Option<Actor>,
        pub closed_at: Option<Time>,
    }

    pub struct MotionRole {
        pub role: Slug,
        pub name: String,
        /// Whether the role is the agent of that slug, for whom nobody else speaks.
        pub is_agent: bool,
        /// Who speaks and votes for it. One that is not an agent has nobody until it is taken.
        pub voice: Option<Actor>,
    }

    pub struct MotionSpeech {
        pub role: Slug,
        pub by: Actor,
        pub round: u32,
        pub stance: SpeechStance,
        pub text: Text,
        pub at: Time,
    }

    /// A turn that passed with nothing said.
    pub struct MotionSilence {
        pub role: Slug,
        /// None is the vote.
        pub round: Option<u32>,
        pub why: Lapse,
        pub at: Time,
    }

    pub struct MotionVote {
        pub role: Slug,
        pub by: Actor,
        pub vote: Ballot,
        pub reason: Text,
        pub at: Time,
    }

    #[derive(Copy, Default)]
    pub struct MotionTally {
        #[serde(rename = "for")]
        pub in_favour: u32,
        pub against: u32,
        pub abstain: u32,
    }

    pub struct MotionSummary {
        pub id: MotionId,
        pub status: MotionStatus,
        pub question: Text,
        pub round: u32,
        pub rounds: u32,
        pub tally: MotionTally,
        pub raised_at: Time,
        /// What it waits for, or how it ended, as a sentence.
        pub next: String,
    }

    pub struct MotionDefaults {
        /// Who takes part in a motion that names nobody.
        pub roles: List,
        pub max_speeches: u32,
    }
}

impl fmt::Display for MotionTally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} for, {} against, {} abstaining", self.in_favour, self.against, self.abstain)
    }
}

input! {
    pub struct RaiseMotion {
        /// A proposal that can be voted for or against.
        pub question: Text,
        /// Who argues it, in order: agents, or roles that you voice. The city's unless given.
        pub roles: Option<List>,
        /// How often each speaks: 2 unless given.
        pub rounds: Option<u32>,
        pub context: Option<Text>,
        /// The longest that the transcript may grow.
        #[schemars(skip)]
        pub max_speeches: Option<u32>,
        /// The time for each speech or vote.
        #[schemars(skip)]
        pub deadline_seconds: Option<u32>,
    }

    pub struct SpeakOnMotion {
        pub motion_id: MotionId,
        pub stance: SpeechStance,
        pub text: Text,
        /// Only for a role that is not an agent.
        pub role: Option<Text>,
    }

    pub struct VoteOnMotion {
        pub motion_id: MotionId,
        pub vote: Ballot,
        pub reason: Text,
        /// Only for a role that is not an agent.
        pub role: Option<Text>,
    }

    pub struct CloseMotion {
        pub motion_id: MotionId,
        /// Why it ends as it does.
        pub rationale: Text,
    }

    pub struct WhichMotion {
        pub motion_id: MotionId,
    }

    #[derive(Default)]
    pub struct ListMotions {
        pub status: Option<MotionStatus>,
        /// Only those that are open, or only those that are over.
        #[schemars(skip)]
        pub open: Option<bool>,
        /// How many to pass over, and the most to give after them.
        #[schemars(skip)]
        pub skip: Option<u32>,
        #[schemars(skip)]
        pub limit: Option<u32>,
    }

    pub struct SetMotionDefaults {
        pub roles: Option<List>,
        pub max_speeches: Option<u32>,
    }
}
