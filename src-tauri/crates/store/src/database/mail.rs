//! The mailboxes.

mod stored;

use city_protocol::{
    Actor, DeliberationId, EnvelopeId, Time,
    citation::Citation,
    conversation::{Attachment, EnvelopeKind, Outcome},
    matter::Matter,
};
use city_rules::obligation::{Haste, Obligation};

use super::{Database, json};
use crate::prelude::*;

/// An envelope as it is stored.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", from = "stored::StoredMail")]
pub struct Mail {
    pub id: EnvelopeId,
    pub kind: EnvelopeKind,
    pub from: Actor,
    pub to: Slug,
    pub conversation: ConversationId,
    pub sent_at: Time,
    pub purpose: Purpose,
    /// A turn began on it and did not end.
    pub begun: bool,
    /// A turn ended without the call that it asks for.
    pub reminded: bool,
    /// How many turns have led to it since the owner's last word.
    pub depth: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub correction: Option<Correction>,
}

/// An envelope's one further turn, in which the agent may put right what it cited.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Correction {
    /// The first answer, which stands if no other comes.
    pub said: String,
    pub prompt: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Purpose {
    /// With `reply_to`, the answer goes to that conversation of the seat's.
    Question {
        text: String,
        reply_to: Option<ConversationId>,
        attachments: Vec<Attachment>,
        /// It has no entry yet, and the owner can take it back.
        queued: bool,
    },
    Answer {
        text: String,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        citations: Vec<Citation>,
    },
    /// Its words are written when its turn begins, from the journal as it is then.
    #[serde(rename = "errand")]
    Obligation {
        #[serde(rename = "errand")]
        obligation: Obligation,
    },
    /// Something that the core tells an agent once, and of which the journal keeps no track.
    Word {
        text: String,
        haste: Haste,
        /// A committee's news is read out in its own conversation, and its outcome in any.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        committee: Option<DeliberationId>,
    },
}

impl Mail {
    pub fn committee(&self) -> Option<&DeliberationId> {
        match &self.purpose {
            Purpose::Obligation {
                obligation: Obligation { matter: Matter::Committee(id), .. },
            } => Some(id),
            Purpose::Word { committee, .. } => committee.as_ref(),
            _ => None,
        }
    }

    pub fn obligation(&self) -> Option<&Obligation> {
        if let Purpose::Obligation { obligation } = &self.purpose { Some(obligation) } else { None }
    }

    /// Whether it is a question or an answer, which no journal would bring back.
    pub fn is_talk(&self) -> bool {
        matches!(self.purpose, Purpose::Question { .. } | Purpose::Answer { .. })
    }

    pub fn haste(&self) -> Haste {
        match &self.purpose {
            Purpose::Obligation { obligation: Obligation { haste, .. } }
            | Purpose::Word { haste, .. } => *haste,
            Purpose::Question { .. } | Purpose::Answer { .. } => Haste::Wakes,
        }
    }

    pub fn wakes(&self) -> bool {
        self.haste() != Haste::Rides
    }

    /// Whether it tells a member how a committee ended, after which that has no further turn.
    pub fn is_outcome(&self) -> bool {
        matches!(self.kind, EnvelopeKind::Closed | EnvelopeKind::Cancelled) && !self.to.is_seat()
    }

    /// Whether it is read out at the start of a turn in this conversation.
    pub fn rides_into(&self, conversation: &ConversationId) -> bool {
        match self.committee() {
            _ if self.wakes() => false,
            Some(_) => self.is_outcome() || self.conversation == *conversation,
            None => conversation.committee().is_none(),
        }
    }
}

impl Database {
    /// Puts an envelope in its mailbox, or stores a change to one, which keeps its place.
    pub fn put_mail(&self, mail: &Mail) -> Result<()> {
        self.execute(
            "INSERT INTO envelopes (id, agent, mail) VALUES (?, ?, ?)
             ON CONFLICT (id) DO UPDATE SET mail = excluded.mail, outcome = NULL",
            [mail.id.as_str(), mail.to.as_str(), &json(mail)?],
        )
    }

    pub fn finish_mail(&self, id: &EnvelopeId, outcome: &Outcome) -> Result<()> {
        self.execute(
            "UPDATE envelopes SET outcome = ? WHERE id = ?",
            [&json(outcome)?, id.as_str()],
        )
    }

    /// Everything that is in any mailbox, oldest first.
    pub fn unfinished_mail(&self) -> Result<Vec<Mail>> {
        self.values("SELECT mail FROM envelopes WHERE outcome IS NULL ORDER BY place", [])
    }

    /// The outcome of a finished question of the owner's. No other is given out: a committee's
    /// envelope may have ended in words that are sealed.
    pub fn outcome(&self, id: &EnvelopeId) -> Result<Option<Outcome>> {
        let sql = "SELECT outcome FROM envelopes WHERE id = ? AND outcome IS NOT NULL
                   AND mail ->> 'from' = 'owner' AND mail ->> 'kind' = 'question'";
        Ok(self.values(sql, [id.as_str()])?.pop())
    }

    /// The questions and answers on which an agent has failed since it last finished one:
    /// in one conversation, or else in any.
    pub fn failed_mail(&self, agent: &Slug, within: Option<&ConversationId>) -> Result<Vec<Mail>> {
        self.values(
            "WITH talk AS (SELECT place, mail, outcome ->> 'state' AS state FROM envelopes
                           WHERE agent = ?1 AND mail ->> 'kind' IN ('question', 'answer')
                           AND ?2 IN ('', mail ->> 'conversation'))
             SELECT mail FROM talk WHERE state = 'failed'
             AND place > (SELECT ifnull(max(place), 0) FROM talk WHERE state = 'done')
             ORDER BY place",
            [agent.as_str(), within.map_or("", |it| it.as_str())],
        )
    }

    /// A backup cannot know which of its questions were answered after it was taken, and to ask
    /// again could repeat work in the owner's folders.
    pub(super) fn forget_unanswered(&self) -> Result<()> {
        self.execute(
            "UPDATE envelopes SET outcome = ?
             WHERE outcome IS NULL AND mail ->> 'kind' IN ('question', 'answer')",
            [json(&Outcome::Stopped)?],
        )
    }
}
