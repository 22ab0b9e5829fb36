//! What each verb takes. A field's comment is what a model reads in the tool's schema.

use serde::{Deserialize, Deserializer};

use super::{Authority, Basis, Hearing, Holder, Stance, Status, Verdict};
use crate::{DeliberationId, FloorId, List, NonEmpty, Note, Text};

/// An input that acts on one committee.
macro_rules! verb {
    ($(pub struct $name:ident { $($fields:tt)* })*) => {$(
        input! {
            pub struct $name {
                /// Not needed in its conversation.
                pub deliberation_id: Option<DeliberationId>,
                $($fields)*
            }
        }
    )*};
}

input! {
    pub struct Open {
        /// The one question to decide.
        pub question: Text,
        /// What a good result achieves.
        pub desired_outcome: Text,
        /// Checks that will show it was achieved.
        pub definition_of_done: NonEmpty,
        /// Slugs of the agents whose evidence could change the decision.
        pub participants: NonEmpty,
        /// The answers to choose among, if they are known. Each member names one.
        pub options: Option<List>,
        /// Facts that members need. Leave your own view out.
        #[serde(default)]
        pub context: Note,
        #[serde(default)]
        pub constraints: List,
        /// `execute` has an agent carry the decision out. The default is `recommend`.
        pub authority: Option<Authority>,
        /// Replies that each member may speak, 0 to 5. The default is 2.
        #[serde(default, deserialize_with = "number_or_digits")]
        pub max_rebuttals: Option<u32>,
        /// Seconds for each step, from the start of its turn. The default is 900.
        pub deadline_seconds: Option<u32>,
        /// An earlier committee that this one follows from.
        pub parent: Option<DeliberationId>,
        /// `everyone` wakes all members to answer the synthesis. Only if the owner asks.
        pub floor: Option<Hearing>,
        /// For the owner, who gives `owner` to chair it from the start.
        pub chair: Option<Holder>,
    }
}

/// Proposals written for the original tool may quote the number.
fn number_or_digits<'de, D: Deserializer<'de>>(input: D) -> Result<Option<u32>, D::Error> {
    let whole = |_| serde::de::Error::custom("it must be a whole number from 0 to 5");
    match serde_json::Value::deserialize(input)? {
        serde_json::Value::Null => Ok(None),
        serde_json::Value::String(digits) => digits.trim().parse().map(Some).map_err(whole),
        number => number.to_string().parse().map(Some).map_err(whole),
    }
}

verb! {
    pub struct Which {}

    pub struct Respond {
        pub stance: Stance,
        /// One of the brief's.
        pub option: Option<Note>,
        /// What you advise. Required unless you abstain.
        #[serde(default)]
        pub recommendation: Note,
        /// One fact per item, citing files as mount/path:line. Required unless you abstain.
        #[serde(default)]
        pub evidence: List,
        /// Why you abstain. An abstention needs nothing else.
        #[serde(default)]
        pub reason: Note,
        /// Facts that others may lack.
        #[serde(default, rename = "onlyICanSee")]
        pub only_i_can_see: List,
        #[serde(default)]
        pub expected_impact: Note,
        /// When that impact would show.
        #[serde(default)]
        pub visible_when: Note,
        /// What would make you withdraw this position.
        #[serde(default)]
        pub withdraw_if: Note,
        #[serde(default)]
        pub risks: List,
        #[serde(default)]
        pub unknowns: List,
    }

    pub struct Because {
        /// Why. It goes in the act.
        pub reason: Text,
    }

    pub struct Synthesize {
        /// The evidence compared, not the votes counted.
        pub summary: Text,
        #[serde(default)]
        pub agreements: List,
        #[serde(default)]
        pub conflicts: List,
        #[serde(default)]
        pub unknowns: List,
        /// The option that the evidence points to, or with no options `support` or `oppose`.
        /// Members who advised otherwise are woken. Leave it out to wake them all.
        pub favours: Option<Note>,
        /// Slugs of any other members whom this goes against or asks something of.
        pub hear: Option<List>,
        /// Why you go on without missing members. The default is the reason given to reveal.
        #[serde(default)]
        pub proceed_without: Note,
    }

    pub struct RequestFloor {
        /// `misrepresented` means that the synthesis misstates your position.
        pub basis: Basis,
        pub reason: Text,
        /// Required, except for `misrepresented`.
        #[serde(default)]
        pub evidence: List,
    }

    pub struct GrantFloor {
        pub request_id: FloorId,
    }

    pub struct DenyFloor {
        pub request_id: FloorId,
        pub reason: Text,
    }

    pub struct Speak {
        pub claim: Text,
        /// Cite files as mount/path:line.
        pub evidence: NonEmpty,
        /// What it changes for the decision.
        pub consequence: Text,
    }

    pub struct Decide {
        /// What is decided, in one sentence.
        pub outcome: Text,
        pub rationale: Text,
        /// The person or team that answers for the result. Leave it out for the city's owner.
        pub owner: Option<Text>,
        /// Only with authority `execute`: the slug of who carries it out. The default is `seat`.
        pub executor: Option<Text>,
        /// The slug of who checks it: never the executor, and best one whose evidence was not
        /// decisive. The owner may give `owner`.
        pub verifier: Text,
        /// The question that the verifier must answer with pass or fail.
        pub verification_question: Text,
        pub selected_evidence: NonEmpty,
        /// Slugs of the members whose evidence decided it, or `seat`.
        pub decisive_contributors: NonEmpty,
        /// Events that would make this worth deciding again.
        pub reopen_if: NonEmpty,
        #[serde(default)]
        pub rejected_options: List,
        /// Who still disagrees, and why.
        #[serde(default)]
        pub dissent: List,
        /// The result in plain words for the owner. A pass then closes the committee with them.
        pub closing_words: Option<Note>,
    }

    pub struct Verify {
        pub result: Verdict,
        /// What you saw yourself. Cite files as mount/path:line.
        pub evidence: NonEmpty,
        /// Each check that you made.
        pub checks: NonEmpty,
        #[serde(default)]
        pub residual_risks: List,
        /// Of work done. 5 is best, and a failure is 1 or 2.
        #[schemars(range(min = 1, max = 5))]
        pub quality: Option<u8>,
        /// What later tasks should do differently.
        pub lesson: Option<Text>,
    }

    pub struct Reassign {
        /// The slug of the new verifier. The owner may give `owner`.
        pub verifier: Option<Text>,
        /// The slug of the new executor, while the work is not yet submitted.
        pub executor: Option<Text>,
        pub reason: Text,
    }

    pub struct Close {
        /// The result, in plain words for the owner.
        pub summary: Text,
        #[serde(default)]
        pub learnings: List,
        #[serde(default)]
        pub followups: List,
    }

    pub struct Reopen {
        /// The reopen condition that came true: its text, or its number from 1.
        pub condition: Text,
        /// What happened.
        #[serde(default)]
        pub reason: Note,
        /// The default is the earlier question.
        pub question: Option<Text>,
        /// The default is the earlier members.
        #[serde(default)]
        pub participants: List,
    }

    pub struct TakeChair {
        /// `owner` takes the chair, and `seat` hands it back. The default is `owner`.
        pub holder: Option<Holder>,
    }
}

wire! {
    /// The reply to every verb.
    pub struct Moved {
        pub deliberation_id: DeliberationId,
        pub status: Status,
        /// The floor request that the verb made.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub request_id: Option<FloorId>,
        /// What the caller should do now.
        pub next: String,
    }
}
