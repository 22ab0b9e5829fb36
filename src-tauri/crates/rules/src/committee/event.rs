//! What a committee's journal holds. These shapes are stored: add to them, and change nothing.

use city_protocol::{
    DeliberationId, FloorId,
    committee::{
        Brief, CityRef, Closure, Decision, FloorReply, FloorRequest, Holder, Lapse, SoleEvidence,
        Step, Submission, Synthesis, Verification,
    },
};

use super::Vault;
use crate::prelude::*;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", content = "payload", rename_all_fields = "camelCase")]
pub enum Event {
    #[serde(rename = "committee.open")]
    Opened(Box<Opening>),
    #[serde(rename = "committee.respond")]
    Sealed { member: Slug, digest: String },
    /// The vault no longer holds this member's position, so it is asked again.
    #[serde(rename = "committee.seal.lost")]
    SealLost { member: Slug },
    #[serde(rename = "committee.reveal")]
    Revealed {
        reason: Note,
        positions: Vault,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        sole_evidence: Vec<SoleEvidence>,
    },
    #[serde(rename = "committee.synthesize")]
    Synthesized(Box<Synthesis>),
    #[serde(rename = "committee.floor.request")]
    FloorRequested(Box<FloorRequest>),
    #[serde(rename = "committee.floor.pass")]
    Passed { member: Slug },
    #[serde(rename = "committee.floor.grant")]
    FloorGranted { request_id: FloorId },
    #[serde(rename = "committee.floor.deny")]
    FloorDenied { request_id: FloorId, reason: Text },
    #[serde(rename = "committee.floor.revoke")]
    FloorRevoked { request_id: FloorId, reason: Text },
    #[serde(rename = "committee.reply")]
    Replied(Box<FloorReply>),
    #[serde(rename = "committee.decide")]
    Decided { decision: Box<Decision>, names: BTreeMap<Slug, String> },
    #[serde(rename = "task.submit")]
    Submitted(Box<Submission>),
    #[serde(rename = "committee.verify")]
    Verified(Box<Verification>),
    #[serde(rename = "committee.reassign")]
    Reassigned {
        executor: Slug,
        verifier: Slug,
        reason: Text,
        names: BTreeMap<Slug, String>,
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        owner_verifies: bool,
    },
    #[serde(rename = "committee.overdue")]
    Lapsed { agent: Slug, step: Step, lapse: Lapse, detail: String },
    #[serde(rename = "committee.remind")]
    Reminded {},
    #[serde(rename = "committee.chair")]
    ChairTaken { holder: Holder },
    #[serde(rename = "committee.replan")]
    Replanned { reason: Text },
    #[serde(rename = "committee.close")]
    Closed(Box<Closure>),
    #[serde(rename = "committee.cancel")]
    Cancelled { reason: Text },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Opening {
    pub id: DeliberationId,
    pub city: CityRef,
    pub parent: Option<DeliberationId>,
    pub reopened_by: Option<Text>,
    pub origin: Option<ConversationId>,
    pub brief: Brief,
    /// Of the participants and the seat.
    pub names: BTreeMap<Slug, String>,
    pub roles: BTreeMap<Slug, Slug>,
    /// The seat, unless given.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub chair: Option<Holder>,
}
