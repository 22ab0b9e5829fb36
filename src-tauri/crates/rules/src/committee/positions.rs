//! Sealed positions, their reveal and the synthesis.

use city_protocol::{
    agent::Agent,
    committee::{Because, Position, Respond, Stance, Status, Synthesis, Synthesize},
};
use sha2::{Digest, Sha256};

use super::{Committee, Context, Event, Ruling, Vault, sole_evidence};
use crate::prelude::*;

/// A position with the salt of its hash. The reveal publishes both, so anyone can check that the
/// position is the one that was sealed.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Sealed {
    pub salt: String,
    pub position: Position,
}

impl Sealed {
    /// SHA-256 of the salt followed by the position as compact JSON.
    pub fn digest(&self) -> String {
        let position = serde_json::json!(self.position).to_string();
        hex::encode(Sha256::new().chain_update(&self.salt).chain_update(position).finalize())
    }
}

impl Committee {
    pub(super) fn respond(&self, context: &Context, input: Respond) -> Result<Ruling> {
        let member = self.member(context)?;
        self.only_in(context, "respond", &[Status::Collecting])?;
        if self.record.sealed.contains_key(member) {
            let message = "You have given your position, and it is final.";
            return Err(self.refuse(context, Code::Conflict, message));
        }
        if input.stance == Stance::Abstain {
            // The original tool has abstainers put their reason in `recommendation`.
            if input.reason.is_empty() && input.recommendation.is_empty() {
                let hint = "Say why you abstain.";
                return Err(context.invalid("reason", "An abstention needs a reason.", hint));
            }
        } else if input.recommendation.is_empty() {
            let hint = "Say what you advise.";
            return Err(context.invalid("recommendation", "No recommendation is given.", hint));
        } else if input.evidence.is_empty() {
            let hint = "Give what you found, or abstain with a reason.";
            return Err(context.invalid("evidence", "No evidence is given.", hint));
        }
        let option = input.option.filter(|it| !it.is_empty() && input.stance != Stance::Abstain);
        let option = option.map(|it| self.option(context, "option", &it)).transpose()?;

        let position = Position {
            stance: input.stance,
            option,
            recommendation: input.recommendation,
            reason: input.reason,
            evidence: input.evidence,
            only_i_can_see: input.only_i_can_see,
            citations: context.citations.to_vec(),
            expected_impact: input.expected_impact,
            visible_when: input.visible_when,
            withdraw_if: input.withdraw_if,
            risks: input.risks,
            unknowns: input.unknowns,
            submitted_at: context.at,
        };
        let sealed = Sealed { salt: format!("{:032x}", context.random), position };
        let event = Event::Sealed { member: member.clone(), digest: sealed.digest() };
        Ok(Ruling { event, seal: Some((member.clone(), sealed)) })
    }

    pub(super) fn reveal(&self, context: &Context, input: Because) -> Result<Event> {
        self.chair(context.actor)?;
        self.only_in(context, "reveal", &[Status::Collecting])?;
        Ok(self.revelation(context.vault, context.roster, input.reason.into()))
    }

    /// The next event that follows from the vault alone, while positions are being collected.
    pub(super) fn follow_vault(&self, vault: &Vault, roster: &[Agent]) -> Option<Event> {
        if self.record.status != Status::Collecting {
            return None;
        }
        let mut sealed = self.record.sealed.keys();
        if let Some(member) = sealed.find(|member| !vault.contains_key(member)) {
            return Some(Event::SealLost { member: member.clone() });
        }
        if !self.missing().is_empty() {
            return None;
        }
        // Hashing waits until now, so that each response costs the same however many came before.
        match self.record.sealed.keys().find(|member| self.unseal(vault, member).is_none()) {
            Some(member) => Some(Event::SealLost { member: member.clone() }),
            None => Some(self.revelation(vault, roster, Note::default())),
        }
    }

    fn unseal<'v>(&self, vault: &'v Vault, member: &Slug) -> Option<&'v Sealed> {
        let seal = self.record.sealed.get(member)?;
        vault.get(member).filter(|sealed| sealed.digest() == seal.digest)
    }

    fn revelation(&self, vault: &Vault, roster: &[Agent], reason: Note) -> Event {
        let members = self.record.sealed.keys();
        let positions: Vault = members
            .filter_map(|member| Some((member.clone(), self.unseal(vault, member)?.clone())))
            .collect();
        let sole_evidence =
            sole_evidence::find(&positions, &self.record.brief.participants, roster);
        Event::Revealed { reason, positions, sole_evidence }
    }

    /// The participants who have sealed no position.
    pub(super) fn missing(&self) -> Vec<Slug> {
        let participants = self.record.brief.participants.iter();
        participants.filter(|member| !self.record.sealed.contains_key(member)).cloned().collect()
    }

    pub(super) fn synthesize(&self, context: &Context, input: Synthesize) -> Result<Event> {
        let (actor, record) = (context.actor, &self.record);
        self.chair(actor)?;
        self.only_in(context, "synthesize", &[Status::Collecting, Status::Review])?;
        let proceed_without = match &record.reveal {
            Some(reveal) if input.proceed_without.is_empty() => reveal.reason.clone(),
            Some(_) => input.proceed_without,
            // With no position sealed, there is nothing to be blind to.
            None if record.sealed.is_empty() && !input.proceed_without.is_empty() => {
                input.proceed_without
            }
            None => {
                let message = format!(
                    "Positions are still sealed, and {} of {} are missing. To go on without them, \
                     reveal with a reason, read the positions, and then synthesize.",
                    self.missing().len(),
                    record.brief.participants.len()
                );
                return Err(self.refuse(context, Code::WrongState, message));
            }
        };
        let favours = input.favours.filter(|it| !it.is_empty());
        let favours = favours.map(|it| self.side(context, &it)).transpose()?;
        let named = input.hear.unwrap_or_default();
        let concerned = self.concerned(context, favours.as_ref(), &named)?;
        let is_everyone = concerned.iter().eq(record.positions.keys());
        Ok(Event::Synthesized(Box::new(Synthesis {
            summary: input.summary,
            agreements: input.agreements,
            conflicts: input.conflicts,
            unknowns: input.unknowns,
            missing: self.missing(),
            proceed_without,
            published_by: actor.clone(),
            published_at: context.at,
            favours,
            woken: (!is_everyone).then_some(concerned),
        })))
    }
}
