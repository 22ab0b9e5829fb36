//! A committee's commands: find the committee, check the evidence, ask the rules, store the event.

use city_protocol::{
    Actor, Code, ConversationId, DeliberationId, Error, Result, Slug, Time,
    committee::{CityRef, Duty, Lapse, Moved, Open, Reopen, Step, Summary},
    frame,
};
use city_rules::committee::{self, Committee, Context, Event, Opening, Vault, Verb};
use city_store::{database::Durability, files, journal::Journal};

use super::{
    Caller, Writer,
    desk::Halt,
    records::{Sitting, journal_name},
};
use crate::{logged, now, random};

impl Writer {
    /// The committee that the caller names, or is in, if it may see it.
    pub(super) fn visible(
        &self,
        caller: &Caller,
        id: Option<DeliberationId>,
    ) -> Result<&Committee> {
        let here = caller.conversation.as_ref().and_then(|conversation| {
            let of_task = || self.task(caller, &conversation.task()?).ok()?.deliberation_id;
            conversation.committee().or_else(of_task)
        });
        let hint = "List the committees to find its id.";
        let id = id
            .or(here)
            .ok_or_else(|| Error::new(Code::InvalidInput, "`deliberationId` is missing.", hint))?;
        self.check_sound(&journal_name(&id))?;
        let committee = self.committees.get(&id).map(|sitting| &sitting.committee);
        committee.filter(|committee| committee.is_visible_to(&caller.actor)).ok_or_else(|| {
            Error::new(
                Code::NotFound,
                format!("There is no committee {id} that you can see."),
                hint,
            )
        })
    }

    /// Newest first.
    pub(super) fn summaries(&self, actor: &Actor) -> impl Iterator<Item = Summary> + use<> {
        let seat_is_external = self.is_external(&Slug::seat());
        let committees = self.committees.values().map(|sitting| &sitting.committee);
        let mut summaries: Vec<_> = (committees.filter(|committee| committee.is_visible_to(actor)))
            .map(|committee| committee.summary(seat_is_external))
            .collect();
        summaries.sort_by_key(|summary| summary.created_at);
        summaries.into_iter().rev()
    }

    pub(super) fn open_committee(&mut self, caller: &Caller, input: Open) -> Result<Moved> {
        if input.parent.is_some() {
            self.visible(caller, input.parent.clone())?;
        }
        let origin = caller.conversation.clone();
        self.found(caller, |_, context, city| committee::open(context, city, origin, input))
    }

    pub(super) fn reopen_committee(&mut self, caller: &Caller, input: Reopen) -> Result<Moved> {
        self.found(caller, |writer, context, city| {
            let parent = writer.visible(caller, input.deliberation_id.clone())?;
            committee::reopen(context, city, caller.conversation.clone(), parent, input)
        })
    }

    fn found(
        &mut self,
        caller: &Caller,
        rule: impl FnOnce(&Self, &Context, CityRef) -> Result<Opening>,
    ) -> Result<Moved> {
        let (roster, vault, at) = (self.roster(), Vault::new(), now());
        let actor = &caller.actor;
        let context =
            Context { actor, at, random: random(), roster: &roster, vault: &vault, citations: &[] };
        let city = self.files.city().clone();
        let opening =
            rule(self, &context, CityRef { id: city.id, address: city.address, name: city.name })?;

        let id = opening.id.clone();
        files::create_private_folder(&self.committee_folder(&id))?;
        let mut journal = Journal::new(self.place.path.join(journal_name(&id)));
        let request = caller.request.as_deref();
        let record = journal.append(at, actor, Event::Opened(Box::new(opening)), request)?;
        let committee = Committee::begin(&record).ok_or_else(|| Error::internal("no opening"))?;
        let consequences = self.consequences(&committee, &record, request);
        let reply = self.moved(&committee, actor, &record.event);
        self.committees.insert(id.clone(), Sitting { committee, journal, vault });
        self.deliver(&id, vec![consequences]);
        self.follow_through(&id);
        Ok(reply)
    }

    pub(super) fn verb(
        &mut self,
        caller: &Caller,
        id: Option<DeliberationId>,
        verb: Verb,
    ) -> Result<Moved> {
        let id = self.visible(caller, id)?.record().id.clone();
        let elsewhere =
            caller.conversation.as_ref().is_some_and(|it| it.committee().as_ref() != Some(&id));
        if elsewhere && matches!(verb, Verb::Respond(_)) {
            // The owner can read any other conversation, so a position given there is not sealed.
            let message = "A position can be given only in its committee's own conversation.";
            return Err(Error::new(
                Code::Sealed,
                message,
                "End your turn: the brief will reach you.",
            ));
        }
        self.check_against_task(caller, &id, &verb)?;
        // An executor's work is in its task's worktrees.
        let task = self.visible(caller, Some(id.clone()))?.latest_decision();
        let task =
            task.and_then(|it| it.task_id.as_ref()).filter(|_| matches!(verb, Verb::Submit(..)));
        let place = task.map_or_else(|| ConversationId::of_committee(&id), ConversationId::of_task);
        let reach = self.reach(&caller.slug(), Some(&place));
        let mut citations = self.library.reader(reach).check_citations(verb.evidence());
        citations.extend(self.cited_letters(&caller.actor, verb.evidence()));
        let (roster, at) = (self.roster(), now());
        let Sitting { committee, vault, .. } = self.committees.get_mut(&id).ok_or_else(vanished)?;
        let actor = &caller.actor;
        let context =
            Context { actor, at, random: random(), roster: &roster, vault, citations: &citations };
        let ruling = committee.rule(&context, verb)?;
        if let Some((member, sealed)) = ruling.seal {
            self.database.transaction(Durability::Synced, |it| it.seal(&id, &member, &sealed))?;
            vault.insert(member, sealed);
        }
        let event = self.record(&id, at, actor, ruling.event, caller.request.as_deref())?;
        self.follow_through(&id);
        Ok(self.moved(&self.committees.get(&id).ok_or_else(vanished)?.committee, actor, &event))
    }

    /// Records that `agent` did not do the duty that arose at `seq`, if it is still owed.
    pub(super) fn lapse(
        &mut self,
        id: &DeliberationId,
        agent: &Slug,
        seq: u32,
        why: Lapse,
        detail: &str,
    ) {
        let sitting = self.committees.get(id);
        if let Some(event) = sitting.and_then(|it| it.committee.lapse(agent, seq, why, detail)) {
            logged(self.record(id, now(), &Actor::Core, event, None));
            self.follow_through(id);
        }
    }

    fn record(
        &mut self,
        id: &DeliberationId,
        at: Time,
        actor: &Actor,
        event: Event,
        request: Option<&str>,
    ) -> Result<Event> {
        self.files.check_writable()?;
        self.check_sound(&journal_name(id))?;
        self.take_up(id)?;
        let Sitting { committee, journal, .. } =
            self.committees.get_mut(id).ok_or_else(vanished)?;
        let record = journal.append(at, actor, event, request)?;
        let waited_for = committee.record().waiting.clone();
        committee.apply(&record);

        let committee = &self.committees.get(id).ok_or_else(vanished)?.committee;
        let consequences = self.consequences(committee, &record, request);
        self.halt_moot_turns(id, actor, &waited_for);
        self.deliver(id, vec![consequences]);
        Ok(record.event)
    }

    /// Records all that follows from a change, and brings the tasks and the act level with it.
    pub(super) fn follow_through(&mut self, id: &DeliberationId) {
        if !self.files.city().writable || self.is_dormant(id) {
            return;
        }
        let roster = self.roster();
        let next = |writer: &Self| {
            let sitting = writer.committees.get(id)?;
            sitting.committee.follow_up(&sitting.vault, &roster)
        };
        while let Some(event) = next(self) {
            if logged(self.record(id, now(), &Actor::Core, event, None)).is_none() {
                break;
            }
        }
        logged(self.follow_with_tasks(id));
        logged(self.write_derived(id));
        self.changed = true;
        self.tell_owner(frame::Event::CommitteeChanged { deliberation_id: id.clone() });
    }

    /// Stops the turns whose step `mover` has just taken away. They would only spend the owner's
    /// subscription, and an executor would go on changing files for a decision that is gone.
    fn halt_moot_turns(&mut self, id: &DeliberationId, mover: &Actor, waited_for: &[Duty]) {
        let Some(sitting) = self.committees.get(id) else { return };
        for (agent, desk) in &mut self.desks {
            let Some(turn) = desk.turn.as_mut().filter(|turn| turn.mail.committee() == Some(id))
            else {
                continue;
            };
            let owes = |duties: &[Duty]| {
                duties
                    .iter()
                    .any(|duty| duty.actor.agent() == Some(agent) && Some(duty.step) == turn.step)
            };
            // A member's move changes what the chair owes, but the chair can take that in its stride.
            let chairing =
                agent.is_seat() && !matches!(turn.step, Some(Step::Execute | Step::Verify));
            let by_another =
                if chairing { *mover == Actor::Owner } else { mover.agent() != Some(agent) };
            if by_another && owes(waited_for) && !owes(&sitting.committee.record().waiting) {
                turn.halt(Halt::Moot);
            }
        }
    }

    /// The reply to the verb that caused `event`.
    pub(super) fn moved(&self, committee: &Committee, actor: &Actor, event: &Event) -> Moved {
        Moved {
            deliberation_id: committee.record().id.clone(),
            status: committee.record().status,
            request_id: match event {
                Event::FloorRequested(request) => Some(request.id.clone()),
                _ => None,
            },
            next: committee.advice(actor, &self.roster()),
        }
    }
}

fn vanished() -> Error {
    Error::internal("a committee vanished")
}
