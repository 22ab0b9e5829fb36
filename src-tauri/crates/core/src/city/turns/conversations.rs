//! The owner's and the chair's questions, and the conversations that they queue in.

use city_protocol::conversation::{
    Ask, ConversationSummary, EnvelopeKind, MAX_CONVERSATION_NAME_CHARS, QueuedMessage,
    ReadConversation, RenameConversation, Sent, StartConversation, Transcript, WhichConversation,
    WithdrawnMessage,
};

use super::{
    attachments::{self, within_mount},
    prelude::*,
    queue::store,
};
use crate::city::access::Caller;

const PAGE: u32 = 200;
const LARGEST_PAGE: u32 = 1000;

impl Turns {
    pub fn ask(&mut self, city: &Base, caller: &Caller, input: Ask) -> Result<Sent> {
        let agent = city.files.agent(input.agent.as_deref().unwrap_or("seat"))?;
        let (to, by_owner) = (agent.slug.clone(), caller.actor == Actor::Owner);
        if to.is_seat() && !by_owner {
            let hint = "Give the slug of one of the city's agents.";
            return Err(Error::new(Code::InvalidInput, "`agent` must name someone else.", hint));
        }
        if to.is_seat() && city.owner_is_seat()? {
            let message = "You chair this city yourself, so there is no chair to ask.";
            let hint = "Ask one of the agents, or choose a runtime for the chair.";
            return Err(Error::new(Code::WrongState, message, hint));
        }
        let conversation = self.conversation_for(city, caller, &to, &input)?;
        let ids = input.attachments.unwrap_or_default();
        let attachments = attachments::attach(&city.attachments(), agent, &conversation, &ids)?;
        let is_busy = |slot: &AgentSlot| slot.turn().is_some() || slot.waiting().next().is_some();
        let waits = self.slots.get(&to).is_some_and(is_busy)
            || self.is_rate_limited(&to)
            || self.meter.paused(city).is_some();
        let queued = by_owner && city.files.is_launched(&to) && waits;
        let (reply_to, next) = match by_owner {
            true => (None, "The answer will be in its conversation."),
            false => (
                caller.conversation.clone().or(Some(ConversationId::main())),
                "End your turn: the answer wakes you.",
            ),
        };
        let purpose =
            Purpose::Question { text: input.text.to_string(), reply_to, attachments, queued };
        let mut mail = self.new_mail(
            city,
            EnvelopeKind::Question,
            (to.clone(), conversation.clone()),
            purpose,
        );
        mail.from = caller.actor.clone();
        let sent =
            Sent { envelope_id: mail.id.clone(), agent: to, conversation, next: next.into() };
        city.database.transaction(Durability::Synced, |database| {
            caller.request.as_ref().map_or(Ok(()), |key| database.set_reply(key, &sent))?;
            store(city, &mail)
        })?;
        self.post(city, mail);
        Ok(sent)
    }

    /// Where a question goes. Only the owner chooses, and only the owner attaches files.
    fn conversation_for(
        &self,
        city: &Base,
        caller: &Caller,
        to: &Slug,
        ask: &Ask,
    ) -> Result<ConversationId> {
        if caller.actor != Actor::Owner {
            if ask.conversation.is_none() && ask.attachments.is_none() {
                return Ok(ConversationId::with_chair());
            }
            let message = "Only the owner may give `conversation` or `attachments`.";
            return Err(Error::new(Code::Forbidden, message, "Leave them out."));
        }
        match ask.conversation.clone().unwrap_or_else(ConversationId::main) {
            main if main == ConversationId::main() => Ok(main),
            id if id.is_with_owner() => self.conversation(city, to, &id).map(|it| it.id),
            id => {
                let (message, hint) = (
                    format!("You can read {id}, but not write in it."),
                    "Choose one of your own conversations, or start one.",
                );
                Err(Error::new(Code::InvalidInput, message, hint))
            }
        }
    }

    pub fn outcome(&self, city: &Base, id: &EnvelopeId) -> Result<Outcome> {
        match self.slots.values().find(|slot| slot.queue.has(id)) {
            Some(slot) if slot.is_working_on(id) => Ok(Outcome::Running),
            Some(_) => Ok(Outcome::Queued),
            None => city.database.outcome(id)?.ok_or_else(|| {
                let message = format!("You have asked no question {id}.");
                Error::new(Code::NotFound, message, "Use the id that `ask` gave.")
            }),
        }
    }

    pub fn withdraw(&mut self, city: &Base, id: &EnvelopeId) -> Result<WithdrawnMessage> {
        let mail = self.all_mail().find(|mail| mail.id == *id);
        let Some((mail, message)) = mail.and_then(|it| Some((it.clone(), queued_message(it)?)))
        else {
            let hint = "If the agent is working on it, stop the agent.";
            return Err(Error::new(Code::WrongState, "That message is no longer queued.", hint));
        };
        let outcome = Outcome::Stopped;
        city.database.transaction(Durability::Synced, |it| it.finish_mail(id, &outcome))?;
        self.take_out(city, &mail);
        city.tell_owner(Event::Finished { envelope_id: mail.id, outcome });
        let (kept, sent) = (city.attachments(), message.attachments.iter());
        let staged = sent.filter_map(|it| logged(kept.take_back(&mail.to, within_mount(&it.path))));
        Ok(WithdrawnMessage { attachments: staged.collect() })
    }

    pub fn transcript(&self, city: &Base, input: &ReadConversation) -> Result<Transcript> {
        let slug = city.files.past_or_present(&input.agent)?;
        let conversation = input.conversation.clone().unwrap_or_else(ConversationId::main);
        if city.journals.is_sealed(slug, &conversation) {
            let name = city.files.name_of(slug);
            let message = format!("What {name} says in this committee is sealed.");
            return Err(Error::new(Code::Sealed, message, "It opens when positions are revealed."));
        }
        let (before, limit) = (input.before.unwrap_or(u32::MAX), input.limit.unwrap_or(PAGE));
        let mut entries =
            city.database.entries(slug, &conversation, before, limit.min(LARGEST_PAGE))?;
        let turn = self.turn_of(slug).filter(|turn| turn.mail().conversation == conversation);
        if let Some(saying) = turn.and_then(Turn::saying) {
            entries.iter_mut().filter(|it| it.id == saying.id).for_each(|it| *it = saying.clone());
        }
        // What an earlier release stored, or a crash left, is checked when it is first read. A
        // removed agent has no folders to check it against.
        let has_left = city.files.find(slug).is_none();
        for entry in entries.iter_mut().filter(|it| !self.is_saying(slug, &conversation, it.id)) {
            let is_bare = entry.body.cited().is_some_and(|(_, citations)| citations.is_none());
            if is_bare && (has_left || !city.unchecked.note(slug, &conversation, entry)) {
                entry.body.set_citations(Vec::new());
            }
        }
        let earlier = entries.first().is_some_and(|first| first.id > 1);
        let last = city.database.next_entry_id(slug, &conversation)? - 1;
        Ok(Transcript { entries, earlier, last })
    }

    pub fn conversations(
        &self,
        city: &Base,
        agent: &Slug,
        limit: Option<u32>,
        also: &[ConversationId],
    ) -> Result<Vec<ConversationSummary>> {
        let mut conversations = city.database.conversations(agent, limit, also)?;
        for conversation in &mut conversations {
            let mails = self.mail_for(agent).filter(|mail| mail.conversation == conversation.id);
            conversation.queued = mails.filter_map(queued_message).collect();
        }
        Ok(conversations)
    }

    fn conversation(
        &self,
        city: &Base,
        agent: &Slug,
        id: &ConversationId,
    ) -> Result<ConversationSummary> {
        self.conversations(city, agent, Some(0), std::slice::from_ref(id))?.pop().ok_or_else(|| {
            if !id.is_chat() {
                let message = format!("{id} is part of a committee's record.");
                return Error::new(Code::InvalidInput, message, "Choose a `chat:` conversation.");
            }
            let message = format!("`{agent}` has no conversation {id}. It may have been erased.");
            Error::new(Code::NotFound, message, "Choose another conversation, or start one.")
        })
    }

    /// One that is still blank is as fresh as a new one, and is used in its place.
    pub fn start_conversation(
        &self,
        city: &Base,
        input: &StartConversation,
    ) -> Result<ConversationSummary> {
        let agent = &city.files.agent(&input.agent)?.slug;
        let name = input.name.as_deref().map(checked_name).transpose()?;
        let is_blank = |it: &ConversationSummary| {
            it.id.is_with_owner() && it.name.is_none() && it.entries == 0 && it.queued.is_empty()
        };
        let blank = self.conversations(city, agent, None, &[])?.into_iter().find(is_blank);
        let id = blank.map_or_else(|| ConversationId::chat(random() as u64), |blank| blank.id);
        city.database.transaction(Durability::Synced, |database| {
            database.touch_conversation(agent, &id, city.clock.now(), name.as_deref())
        })?;
        self.conversation(city, agent, &id)
    }

    pub fn rename_conversation(&self, city: &Base, input: &RenameConversation) -> Result<()> {
        let (agent, name) = (&city.files.agent(&input.agent)?.slug, checked_name(&input.name)?);
        let id = self.conversation(city, agent, &input.conversation)?.id;
        city.database
            .transaction(Durability::Synced, |it| it.rename_conversation(agent, &id, &name))
    }

    pub fn erasable(
        &self,
        city: &Base,
        input: &WhichConversation,
    ) -> Result<(Slug, ConversationId)> {
        let Agent { slug, name, .. } = city.files.agent(&input.agent)?;
        let id = self.conversation(city, slug, &input.conversation)?.id;
        if self.slots.get(slug).is_some_and(|slot| slot.is_working_in(&id)) {
            let message = format!("{name} is working in this conversation.");
            return Err(Error::new(Code::WrongState, message, "Stop it, or wait for its answer."));
        }
        Ok((slug.clone(), id))
    }

    pub fn erase_conversation(&mut self, city: &Base, input: &WhichConversation) -> Result<()> {
        let (slug, id) = &self.erasable(city, input)?;
        self.slot(slug).forget_conversation(id);
        self.finish_all(city, slug, &Outcome::Stopped, |mail| mail.conversation == *id)?;
        if slug.is_seat() {
            self.slots.values_mut().for_each(|slot| slot.queue.answer_nobody(|_, it| it == id));
        }
        city.attachments().erase(slug, id)?;
        let home = city.hub.home_of(&city.location.id, &city.location.owner);
        city.database.erase_conversation(slug, id, &home.private_copies(&city.location.id))
    }
}

fn queued_message(mail: &Mail) -> Option<QueuedMessage> {
    let Purpose::Question { text, attachments, queued: true, .. } = mail.purpose.clone() else {
        return None;
    };
    Some(QueuedMessage { envelope_id: mail.id.clone(), text, attachments })
}

fn checked_name(name: &str) -> Result<String> {
    let name = city_rules::text::one_line(name);
    if (1..=MAX_CONVERSATION_NAME_CHARS).contains(&name.chars().count()) {
        return Ok(name);
    }
    let message =
        format!("A conversation's name has 1 to {MAX_CONVERSATION_NAME_CHARS} characters.");
    Err(Error::new(Code::InvalidInput, message, "Give it another name."))
}
