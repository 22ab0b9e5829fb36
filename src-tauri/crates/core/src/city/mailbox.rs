//! Each actor's first-in, first-out mailbox, and the questions that travel through it.

use std::time::{Duration, Instant};

use city_protocol::{
    Actor, Code, ConversationId, EnvelopeId, Error, MAX_TEXT_CHARS, Result, Slug,
    committee::{Duty, Step},
    conversation::{Ask, EntryBody, Envelope, EnvelopeKind, FinishEnvelope, Outcome, Sent},
    frame::Event,
};
use city_rules::{
    committee::Verb,
    errand::{Ending, Errand},
};
use city_store::database::{Durability, Mail, Purpose};

use super::{
    Caller, Writer,
    desk::{Desk, Queued},
};
use crate::{logged, now, random};

impl Writer {
    pub(super) fn load_mail(&mut self) -> Result<()> {
        for mail in self.database.unfinished_mail()? {
            if mail.begun {
                logged(self.close_entries_left(&mail));
            }
            self.post(mail);
        }
        Ok(())
    }

    /// Puts a stored envelope in its mailbox, and tells an external agent that is listening.
    pub(super) fn post(&mut self, mail: Mail) {
        let mut since = Instant::now();
        if self.is_external(&mail.to) {
            // It has no turn whose start we see, so its time runs from sending, across restarts.
            let age = jiff::Timestamp::now().duration_since(mail.sent_at.into());
            since = since.checked_sub(age.try_into().unwrap_or(Duration::ZERO)).unwrap_or(since);
            if let Ok(envelope) = self.envelope(&mail) {
                self.hub.publish(
                    &self.place,
                    Actor::Agent(mail.to.clone()),
                    Event::Envelope { envelope },
                );
            }
        }
        self.desks.entry(mail.to.clone()).or_default().mailbox.push_back(Queued::new(mail, since));
        self.changed = true;
    }

    pub(super) fn is_in_mailbox(&self, mail: &Mail) -> bool {
        self.desks.get(&mail.to).is_some_and(|desk| desk.mails().any(|other| other.id == mail.id))
    }

    pub(super) fn take_out(&mut self, mail: &Mail) {
        if let Some(desk) = self.desks.get_mut(&mail.to) {
            desk.mailbox.retain(|queued| queued.mail.id != mail.id);
            self.changed = true;
        }
    }

    /// Stores a change to an envelope that stays where it is.
    pub(super) fn update_mail(&mut self, mail: Mail) -> Result<()> {
        let desk = self.desks.get_mut(&mail.to);
        let Some(queued) = desk.and_then(|desk| desk.queued(&mail.id)) else { return Ok(()) };
        *queued = Queued::new(mail, Instant::now());
        self.database.put_mail(&queued.mail)
    }

    /// Finishes an envelope, and takes the answer to whoever asked.
    pub(super) fn finish(&mut self, mail: &Mail, outcome: Outcome) -> Result<()> {
        if !self.is_in_mailbox(mail) {
            return Ok(());
        }
        if let (Some(Errand { owes_call: false, .. }), Outcome::Done { text }) =
            (mail.errand(), &outcome)
        {
            self.end_errand(mail, Ending::Heard { said: clipped(text) });
        }
        let is_owed = self.duty_of(mail).is_some_and(|(_, duty)| duty.overdue.is_none());
        if is_owed || self.errand_of(mail).is_some() {
            let desk = self.desks.get_mut(&mail.to);
            desk.and_then(|desk| desk.queued(&mail.id)).into_iter().for_each(|it| it.held = true);
            return Ok(());
        }
        self.admit(mail);
        self.take_out(mail);
        let answer = answer_to(mail, &outcome);
        let durability = match mail.purpose {
            Purpose::Question { .. } | Purpose::Answer { .. } => Durability::Synced,
            _ => Durability::Derived,
        };
        let stored = self.database.transaction(durability, |database| {
            answer.iter().try_for_each(|answer| self.store_talk(answer))?;
            database.finish_mail(&mail.id, &outcome)
        });
        answer.into_iter().for_each(|answer| self.post(answer));
        if mail.kind == EnvelopeKind::Question && mail.from == Actor::Owner {
            self.tell_owner(Event::Finished { envelope_id: mail.id.clone(), outcome });
        }
        stored
    }

    /// Stores a question or an answer, with its entry unless it is queued.
    fn store_talk(&self, mail: &Mail) -> Result<()> {
        let (text, attachments) = match &mail.purpose {
            Purpose::Question { queued: true, .. } => {
                self.database.touch_conversation(&mail.to, &mail.conversation, now(), None)?;
                return self.database.put_mail(mail);
            }
            Purpose::Question { text, attachments, .. } => (text.clone(), attachments.clone()),
            Purpose::Answer { text } => (text.clone(), Vec::new()),
            _ => return self.database.put_mail(mail),
        };
        let body =
            EntryBody::Received { from: mail.from.clone(), kind: mail.kind, text, attachments };
        self.add_entry(&mail.to, &mail.conversation, body)?;
        self.database.put_mail(mail)
    }

    /// Gives a queued message its entry, now that it is next, and returns the envelope as it then is.
    pub(super) fn admit(&mut self, mail: &Mail) -> Mail {
        let desk = self.desks.get_mut(&mail.to);
        let Some(Queued { mail: kept, .. }) = desk.and_then(|desk| desk.queued(&mail.id)) else {
            return mail.clone();
        };
        let Purpose::Question { queued: queued @ true, .. } = &mut kept.purpose else {
            return mail.clone();
        };
        *queued = false;
        let mail = kept.clone();
        logged(self.database.transaction(Durability::Derived, |_| self.store_talk(&mail)));
        mail
    }

    /// Where a question goes. Only the owner chooses, and only the owner attaches files.
    fn conversation_for(&self, caller: &Caller, to: &Slug, input: &Ask) -> Result<ConversationId> {
        if caller.actor != Actor::Owner {
            if input.conversation.is_none() && input.attachments.is_none() {
                return Ok(ConversationId::with_chair());
            }
            let message = "Only the owner may give `conversation` or `attachments`.";
            return Err(Error::new(Code::Forbidden, message, "Leave them out."));
        }
        match input.conversation.clone().unwrap_or_else(ConversationId::main) {
            main if main == ConversationId::main() => Ok(main),
            id if id.is_with_owner() => self.conversation(to, &id).map(|it| it.id),
            id => Err(Error::new(
                Code::InvalidInput,
                format!("You can read {id}, but not write in it."),
                "Choose one of your own conversations, or start one.",
            )),
        }
    }

    pub(super) fn ask(&mut self, caller: &Caller, input: Ask) -> Result<Sent> {
        let to = self.files.agent(input.agent.as_deref().unwrap_or("seat"))?.slug.clone();
        let by_owner = caller.actor == Actor::Owner;
        if to.is_seat() && !by_owner {
            let hint = "Give the slug of one of the city's agents.";
            return Err(Error::new(Code::InvalidInput, "`agent` must name someone else.", hint));
        }
        if to.is_seat() && self.is_external(&to) && self.database.token(&to)?.is_none() {
            return Err(Error::new(
                Code::WrongState,
                "You chair this city yourself, so there is no chair to ask.",
                "Ask one of the agents, or choose a runtime for the chair.",
            ));
        }
        let conversation = self.conversation_for(caller, &to, &input)?;
        let attachments =
            self.attach(&to, &conversation, &input.attachments.unwrap_or_default())?;
        let is_busy = |desk: &Desk| desk.turn.is_some() || desk.waiting().next().is_some();
        let queued = by_owner && self.is_launched(&to) && self.desks.get(&to).is_some_and(is_busy);
        let reply_to = caller.conversation.clone().unwrap_or_else(ConversationId::main);
        let mail = Mail {
            id: EnvelopeId::from_random(random()),
            kind: EnvelopeKind::Question,
            from: caller.actor.clone(),
            to: to.clone(),
            conversation: conversation.clone(),
            sent_at: now(),
            purpose: Purpose::Question {
                text: input.text.to_string(),
                reply_to: (!by_owner).then_some(reply_to),
                attachments,
                queued,
            },
            begun: false,
            reminded: false,
            depth: self.depth,
        };
        let next = if by_owner {
            "The answer will be in its conversation."
        } else {
            "End your turn: the answer wakes you."
        };
        let sent =
            Sent { envelope_id: mail.id.clone(), agent: to, conversation, next: next.to_owned() };
        self.database.transaction(Durability::Synced, |database| {
            caller.request.iter().try_for_each(|key| database.set_reply(key, &sent))?;
            self.store_talk(&mail)
        })?;
        self.post(mail);
        Ok(sent)
    }

    pub(super) fn outcome(&self, id: &EnvelopeId) -> Result<Outcome> {
        match self.desks.values().find(|desk| desk.mails().any(|mail| mail.id == *id)) {
            Some(desk) if desk.is_working_on(id) => Ok(Outcome::Running),
            Some(_) => Ok(Outcome::Queued),
            None => self.database.outcome(id)?.ok_or_else(|| {
                let message = format!("You have asked no question {id}.");
                Error::new(Code::NotFound, message, "Use the id that `ask` gave.")
            }),
        }
    }

    /// Delivers again what an agent failed on, and asks again wherever it is overdue.
    pub(super) fn retry(&mut self, query: &str) -> Result<()> {
        let agent = self.files.agent(query)?.slug.clone();
        let desk = self.desks.entry(agent.clone()).or_default();
        (desk.trouble, desk.limited_until) = (None, None);
        for queued in desk.mailbox.iter_mut().filter(|it| it.held && it.mail.errand().is_some()) {
            *queued = Queued::new(Mail { reminded: false, ..queued.mail.clone() }, Instant::now());
        }
        for mail in self.database.failed_mail(&agent)? {
            let mail = Mail { begun: false, depth: 0, ..mail };
            self.database.transaction(Durability::Synced, |database| database.put_mail(&mail))?;
            self.post(mail);
        }
        let is_late = |duty: &Duty| duty.actor.agent() == Some(&agent) && duty.overdue.is_some();
        for summary in self.summaries(&Actor::Owner).filter(|it| it.waiting.iter().any(is_late)) {
            self.verb(&Caller::new(Actor::Owner, None), Some(summary.id), Verb::Remind)?;
        }
        Ok(())
    }

    fn envelope(&self, mail: &Mail) -> Result<Envelope> {
        Ok(Envelope {
            id: mail.id.clone(),
            kind: mail.kind,
            from: mail.from.clone(),
            to: mail.to.clone(),
            conversation: mail.conversation.clone(),
            deliberation_id: mail.committee().cloned(),
            matter: mail.errand().map(|errand| errand.matter.clone()),
            sent_at: mail.sent_at,
            text: self.words_of(mail)?,
        })
    }

    pub(super) fn read_mailbox(&self, caller: &Caller) -> Result<Vec<Envelope>> {
        let mails = self.desks.get(&caller.slug()).into_iter().flat_map(|desk| desk.mails());
        mails.filter(|mail| self.is_deliverable(mail)).map(|mail| self.envelope(mail)).collect()
    }

    /// An envelope whose journal is damaged waits until that is put right.
    pub(super) fn is_deliverable(&self, mail: &Mail) -> bool {
        match mail.errand() {
            Some(_) => self.annals().is_ok() && self.owed.contains(&mail.id),
            None => mail.committee().is_none_or(|id| {
                // The city's journal has the guardrails, and the constitution that a launch is given.
                let is_work =
                    |(_, duty): (_, &Duty)| matches!(duty.step, Step::Execute | Step::Verify);
                let is_bound =
                    || self.is_launched(&mail.to) || self.duty_of(mail).is_some_and(is_work);
                self.committees.contains_key(id) && (self.annals().is_ok() || !is_bound())
            }),
        }
    }

    /// An external agent's way to end its turn.
    pub(super) fn finish_by_hand(&mut self, caller: &Caller, input: FinishEnvelope) -> Result<()> {
        let desk = self.desks.get_mut(&caller.slug());
        let Some(Queued { mail, .. }) = desk.and_then(|desk| desk.queued(&input.envelope_id))
        else {
            let message = format!("Envelope {} is not in your mailbox.", input.envelope_id);
            return Err(Error::new(Code::NotFound, message, "Read the mailbox to see what is."));
        };
        let (mail, text) = (mail.clone(), input.text.unwrap_or_default().to_string());
        let mail = self.admit(&mail);
        match &mail.purpose {
            Purpose::Duty { committee, .. } => {
                let advice = self
                    .visible(caller, Some(committee.clone()))?
                    .advice(&caller.actor, &self.roster());
                let message = "This envelope is finished by taking the step that it asks for.";
                return Err(Error::new(Code::WrongState, message, advice));
            }
            Purpose::Errand { errand } if errand.owes_call && !self.is_spent(&mail) => {
                let message = "This envelope is finished by taking the step that it asks for.";
                return Err(Error::new(Code::WrongState, message, "Use the tool that it names."));
            }
            Purpose::Question { .. } if text.is_empty() => {
                let message = "`text` is missing: this envelope is a question.";
                return Err(Error::new(Code::InvalidInput, message, "Give your answer."));
            }
            _ if text.is_empty() => {}
            _ => {
                _ = logged(self.add_entry(
                    &mail.to,
                    &mail.conversation,
                    EntryBody::Said { text: text.clone() },
                ))
            }
        }
        self.finish(&mail, Outcome::Done { text })
    }
}

/// The envelope that takes the end of one of the chair's questions back to it.
fn answer_to(question: &Mail, outcome: &Outcome) -> Option<Mail> {
    let Purpose::Question { reply_to: Some(conversation), .. } = &question.purpose else {
        return None;
    };
    let agent = &question.to;
    let (from, text) = match outcome {
        Outcome::Done { text } if text.is_empty() => {
            (Actor::Core, format!("`{agent}` said nothing."))
        }
        Outcome::Done { text } => (Actor::Agent(agent.clone()), clipped(text)),
        Outcome::Failed { error } => {
            (Actor::Core, format!("`{agent}` could not answer. {}", error.message))
        }
        _ => (Actor::Core, format!("`{agent}` was stopped before it answered.")),
    };
    Some(Mail {
        id: EnvelopeId::from_random(random()),
        kind: EnvelopeKind::Answer,
        from,
        to: Slug::seat(),
        conversation: conversation.clone(),
        sent_at: now(),
        purpose: Purpose::Answer { text },
        begun: false,
        reminded: false,
        depth: question.depth.saturating_add(1),
    })
}

/// Holds an agent's own words to the limit of any text on the bus. Its transcript has them whole.
pub(super) fn clipped(text: &str) -> String {
    const MARK: &str = " [cut short]";
    if text.chars().count() <= MAX_TEXT_CHARS {
        return text.to_owned();
    }
    text.chars().take(MAX_TEXT_CHARS - MARK.len()).chain(MARK.chars()).collect()
}
