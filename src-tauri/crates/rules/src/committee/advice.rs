//! What an actor can do next: verbs for an agent, and plain words for the owner.

use city_protocol::{
    agent::Agent,
    committee::{FloorStatus, Status, Step},
};

use super::Committee;
use crate::prelude::*;

impl Committee {
    /// What `actor` should do now, as a sentence.
    pub fn advice(&self, actor: &Actor, roster: &[Agent]) -> String {
        let mut moves = self.moves(actor, roster);
        let owes = self.record.waiting.iter().any(|duty| duty.actor == *actor);
        if !owes && *actor != Actor::Owner {
            // Both are accepted, but whoever is told to wait is not also invited to them.
            moves.retain(|verb| !["decide", "floor-pass"].contains(verb));
        }
        match (actor, moves.as_slice()) {
            (_, []) if self.record.status.is_over() => "It is over.".to_owned(),
            (_, []) => "You have no move now. End your turn.".to_owned(),
            (Actor::Owner, [only]) => format!("You can {}.", in_words(only)),
            (Actor::Owner, [others @ .., last]) => {
                let others: Vec<_> = others.iter().map(|verb| in_words(verb)).collect();
                format!("You can {} or {}.", others.join(", "), in_words(last))
            }
            _ if owes => format!("Legal next moves: {}.", moves.join(", ")),
            _ => format!(
                "End your turn: you are woken when you are needed. Still legal: {}.",
                moves.join(", ")
            ),
        }
    }

    /// The verbs that `actor` could use now, given the right fields.
    pub fn moves(&self, actor: &Actor, roster: &[Agent]) -> Vec<&'static str> {
        use Status::*;
        let record = &self.record;
        let (status, floor) = (record.status, &record.floor);
        let chairs = self.chair(actor).is_ok();
        let retries = chairs && self.may_retry(actor).is_ok();
        let last_word = chairs && self.has_last_word(actor).is_ok();
        let member = actor.agent().filter(|agent| record.brief.participants.contains(agent));
        let owes = |step| self.owed_by(actor, step);
        let pending = floor.requests.iter().any(|request| request.status == FloorStatus::Pending);
        let nothing_to_reveal = status == Collecting && record.sealed.is_empty();
        let open_floor = chairs && status == Deliberating;
        [
            ("respond", owes(Step::Respond)),
            ("reveal", chairs && status == Collecting),
            ("synthesize", chairs && (status == Review || nothing_to_reveal)),
            ("floor-request", member.is_some_and(|member| self.may_ask_for_floor(member))),
            ("floor-pass", member.is_some_and(|member| self.may_pass(member))),
            ("floor-grant", open_floor && pending && floor.active.is_none()),
            ("floor-deny", open_floor && pending),
            ("floor-revoke", open_floor && floor.active.is_some()),
            ("reply", owes(Step::Reply)),
            ("decide", open_floor && !pending && floor.active.is_none()),
            ("task submit", owes(Step::Execute)),
            ("verify", owes(Step::Verify)),
            ("reassign", retries && self.has_stand_in(roster)),
            ("remind", retries && record.waiting.iter().any(|duty| duty.overdue.is_some())),
            ("replan", last_word && status == VerificationFailed),
            ("close", chairs && (status == Verified || self.owner_may_accept(actor))),
            ("cancel", last_word && !status.is_over()),
            ("reopen", actor.may_chair() && status.is_over() && !record.decisions.is_empty()),
        ]
        .into_iter()
        .filter_map(|(verb, legal)| legal.then_some(verb))
        .collect()
    }
}

/// Keeps the verb in the phrase, for an owner on the command line.
fn in_words(verb: &str) -> &str {
    match verb {
        "reveal" => "reveal the positions",
        "floor-grant" => "grant the floor",
        "floor-deny" => "deny the floor",
        "floor-revoke" => "revoke the floor",
        "task submit" => "submit the work",
        "verify" => "verify the decision",
        "reassign" => "reassign it",
        "remind" => "remind whoever is late",
        "close" => "close it",
        "cancel" => "cancel the committee",
        "reopen" => "reopen it",
        plain => plain,
    }
}
