//! Builds a committee's state from its events.

use city_protocol::{
    FloorId,
    committee::{
        ActiveFloor, Cancellation, Deliberation, Floor, FloorStatus, Holder, Incident, Lapse,
        Progress, Reveal, Round, SCHEMA, Seal, SoleEvidence, Status, Step, Verdict,
    },
};

use super::{Committee, Event};
use crate::prelude::*;

impl Committee {
    /// The state after a journal's first record, if that record opens a committee.
    pub fn begin(first: &Record<Event>) -> Option<Self> {
        let Event::Opened(opening) = first.event.clone() else { return None };
        let members = opening.names.iter().filter(|(slug, _)| !slug.is_seat());
        let record = Deliberation {
            schema: SCHEMA.to_owned(),
            id: opening.id,
            status: Status::Collecting,
            created_at: first.at,
            updated_at: first.at,
            city: opening.city,
            parent: opening.parent,
            reopened_by: opening.reopened_by,
            opened_by: first.actor.clone(),
            origin: opening.origin,
            chair: opening.chair.unwrap_or(Holder::Seat),
            brief: opening.brief,
            participant_repos: members.map(|(slug, name)| (slug.clone(), name.clone())).collect(),
            participant_roles: opening.roles,
            names: opening.names,
            sealed: Default::default(),
            reveal: None,
            positions: Default::default(),
            synthesis: None,
            floor: Floor::default(),
            earlier_rounds: Vec::new(),
            decisions: Vec::new(),
            closure: None,
            cancellation: None,
            waiting: Vec::new(),
            incidents: Vec::new(),
            progress: Progress { revision: 1, failed_verifications: 0, retries: 0 },
        };
        let mut committee = Self { record, seq: first.seq };
        committee.settle_duties(first.at);
        Some(committee)
    }

    pub fn apply(&mut self, next: &Record<Event>) {
        let Record { seq, at, actor, event } = next.clone();
        if let Some((text, detail)) = self.incident(&actor, &event) {
            self.record.incidents.push(Incident { at, text, detail });
        }
        self.seq = seq;
        self.record.updated_at = at;
        self.change(at, actor, event);
        if self.record.status != Status::Deliberating {
            self.record.floor.considering.clear();
        }
        self.settle_duties(at);
    }

    fn change(&mut self, at: Time, actor: Actor, event: Event) {
        let record = &mut self.record;
        match event {
            Event::Opened(_) => {}
            Event::Sealed { member, digest } => {
                record.sealed.insert(member, Seal { digest, sealed_at: at });
            }
            Event::SealLost { member } => {
                record.sealed.remove(&member);
            }
            Event::Revealed { reason, positions, sole_evidence } => {
                record.sealed.retain(|member, _| positions.contains_key(member));
                record.positions = positions.into_iter().map(|(m, it)| (m, it.position)).collect();
                self.end_collection(reason, sole_evidence, at);
            }
            Event::Synthesized(synthesis) => {
                if record.reveal.is_none() {
                    self.end_collection(synthesis.proceed_without.clone(), Vec::new(), at);
                }
                let everyone = || self.record.positions.keys().cloned().collect();
                let woken: Vec<Slug> = synthesis.woken.clone().unwrap_or_else(everyone);
                self.record.synthesis = Some(*synthesis);
                self.record.status = Status::Deliberating;
                self.record.floor.considering = woken;
            }
            Event::FloorRequested(request) => {
                record.floor.considering.retain(|member| *member != request.actor);
                record.floor.requests.push(*request);
            }
            Event::Passed { member } => record.floor.considering.retain(|other| *other != member),
            Event::FloorGranted { request_id } => {
                let speaker = self.rule_on(&request_id, FloorStatus::Granted, at, None);
                self.record.floor.active =
                    speaker.map(|actor| ActiveFloor { request_id, actor, granted_at: at });
            }
            Event::FloorDenied { request_id, reason } => {
                // The chair has done what it owed. Another pending request is a new duty.
                record.waiting.retain(|duty| duty.step != Step::RuleOnFloor);
                self.rule_on(&request_id, FloorStatus::Denied, at, Some(reason));
            }
            Event::FloorRevoked { request_id, reason } => {
                record.floor.active = None;
                self.rule_on(&request_id, FloorStatus::Revoked, at, Some(reason));
            }
            Event::Replied(reply) => {
                record.floor.active = None;
                let mut requests = record.floor.requests.iter_mut();
                if let Some(request) = requests.find(|request| request.id == reply.request_id) {
                    request.status = FloorStatus::Used;
                }
                self.invite_rebuttals(&reply.actor);
                self.record.floor.replies.push(*reply);
            }
            Event::Decided { decision, names } => {
                record.status =
                    if decision.task_id.is_some() { Status::Executing } else { Status::Verifying };
                record.decisions.push(*decision);
                record.names.extend(names);
            }
            Event::Submitted(submission) => {
                record.status = Status::Verifying;
                if let Some(decision) = record.decisions.last_mut() {
                    decision.submission = Some(*submission);
                }
            }
            Event::Verified(verification) => {
                let passed = verification.result == Verdict::Pass;
                record.status = if passed { Status::Verified } else { Status::VerificationFailed };
                record.progress.failed_verifications += u32::from(!passed);
                if let Some(decision) = record.decisions.last_mut() {
                    decision.verification = Some(*verification);
                }
            }
            Event::Reassigned { executor, verifier, names, owner_verifies, .. } => {
                record.progress.retries += u32::from(actor != Actor::Owner);
                record.names.extend(names);
                if let Some(decision) = record.decisions.last_mut() {
                    (decision.executor, decision.verifier) = (executor, verifier);
                    decision.owner_verifies = owner_verifies;
                }
            }
            Event::Lapsed { agent, step: Step::Consider, .. } => {
                record.floor.considering.retain(|member| *member != agent);
            }
            Event::Lapsed { agent, step, lapse, .. } => {
                let agent = Actor::Agent(agent);
                let mut waiting = record.waiting.iter_mut();
                if let Some(duty) = waiting.find(|duty| duty.actor == agent && duty.step == step) {
                    duty.overdue = Some(lapse);
                }
            }
            Event::Reminded {} => {
                record.progress.retries += u32::from(actor != Actor::Owner);
                record.waiting.retain(|duty| duty.overdue.is_none());
            }
            Event::ChairTaken { holder } => record.chair = holder,
            Event::Replanned { reason } => {
                record.status = Status::Review;
                record.progress.revision += 1;
                record.earlier_rounds.push(Round {
                    synthesis: record.synthesis.take(),
                    floor: std::mem::take(&mut record.floor),
                    replan_reason: reason,
                    replanned_by: actor,
                    replanned_at: at,
                });
            }
            Event::Closed(closure) => {
                record.status = Status::Closed;
                record.closure = Some(*closure);
            }
            Event::Cancelled { reason } => {
                record.status = Status::Cancelled;
                record.floor.active = None;
                record.cancellation =
                    Some(Cancellation { reason, cancelled_by: actor, cancelled_at: at });
            }
        }
    }

    fn end_collection(&mut self, reason: Note, sole_evidence: Vec<SoleEvidence>, at: Time) {
        let missing = self.missing();
        self.record.reveal = Some(Reveal { reason, missing, revealed_at: at, sole_evidence });
        self.record.status = Status::Review;
    }

    /// Gives the member who made the request.
    fn rule_on(
        &mut self,
        id: &FloorId,
        status: FloorStatus,
        at: Time,
        reason: Option<Text>,
    ) -> Option<Slug> {
        let request = self.record.floor.requests.iter_mut().find(|request| request.id == *id)?;
        (request.status, request.decided_at, request.decision_reason) = (status, Some(at), reason);
        Some(request.actor.clone())
    }

    /// After a reply, the committee waits for each other member who could still answer it.
    fn invite_rebuttals(&mut self, speaker: &Slug) {
        let could_answer = |member: &&Slug| {
            *member != speaker && self.rebuttals_left(member) > 0 && !self.has_open_request(member)
        };
        let invited = self.record.positions.keys().filter(could_answer);
        let all: BTreeSet<_> = invited.chain(&self.record.floor.considering).cloned().collect();
        self.record.floor.considering = all.into_iter().collect();
    }

    /// What the act says of an event that leaves no other trace in the record.
    fn incident(&self, actor: &Actor, event: &Event) -> Option<(String, String)> {
        let who = self.name_of(actor);
        let name = |slug: &Slug| self.name_of(&Actor::Agent(slug.clone())).to_owned();
        Some(match event {
            Event::SealLost { member } => {
                let text = format!("{}'s sealed view was lost, and asked for again.", name(member));
                (text, String::new())
            }
            Event::Lapsed { agent, step, lapse, detail } => {
                let text = format!("{} did not {}: {}.", name(agent), deed(*step), cause(*lapse));
                (text, detail.clone())
            }
            Event::Reminded {} => {
                (format!("{who} asked again those who were late."), String::new())
            }
            Event::Reassigned { executor, verifier, reason, names, owner_verifies } => {
                let name = |party: Option<&Slug>| match party {
                    Some(slug) => names.get(slug).cloned().unwrap_or_else(|| name(slug)),
                    None => "the owner".to_owned(),
                };
                let before = self.latest_decision()?;
                let changes: Vec<_> = [
                    ("do the work", Some(&before.executor), Some(executor)),
                    (
                        "check it",
                        (!before.owner_verifies).then_some(&before.verifier),
                        (!owner_verifies).then_some(verifier),
                    ),
                ]
                .into_iter()
                .filter(|(_, old, new)| old != new)
                .map(|(part, old, new)| {
                    format!("{} to {part} in place of {}", name(new), name(old))
                })
                .collect();
                (format!("{who} named {}.", changes.join(", and ")), reason.to_string())
            }
            Event::ChairTaken { holder: Holder::Owner } => {
                ("The owner took the chair.".to_owned(), String::new())
            }
            Event::ChairTaken { holder: Holder::Seat } => {
                ("The owner gave the chair back.".to_owned(), String::new())
            }
            _ => return None,
        })
    }
}

fn deed(step: Step) -> &'static str {
    match step {
        Step::Respond => "give a view",
        Step::Synthesize => "write the summary",
        Step::Consider => "answer the summary",
        Step::RuleOnFloor => "answer a request to speak",
        Step::Reply => "speak",
        Step::Decide => "decide",
        Step::Execute => "hand in the work",
        Step::Verify => "check the decision",
        Step::Replan => "say what happens next",
        Step::Close => "close the committee",
        Step::Unblock => "move the committee on",
    }
}

fn cause(lapse: Lapse) -> &'static str {
    match lapse {
        Lapse::Deadline => "the deadline passed",
        Lapse::NoCall => "it ended its turn twice without doing so",
        Lapse::Failed => "its AI app failed",
        Lapse::Stopped => "the owner stopped it",
        Lapse::Removed => "it is no longer in the city",
    }
}
