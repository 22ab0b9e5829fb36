//! Starting, naming, listing and erasing conversations, and the messages that queue in them.

use city_protocol::{
    Code, ConversationId, EnvelopeId, Error, Result, Slug,
    conversation::{
        ConversationSummary, MAX_CONVERSATION_NAME_CHARS, Outcome, QueuedMessage,
        RenameConversation, StartConversation, WhichConversation, WithdrawnMessage,
    },
    frame::Event,
};
use city_rules::text::one_line;
use city_store::database::{Durability, Mail, Purpose};

use super::{
    attachments::{self, within_mount},
    mailbox,
    slot::AgentSlot,
};
use crate::{city::OpenCity, logged, random};

const FIRST_WORDS_CHARS: usize = 60;

pub fn conversations(
    city: &OpenCity,
    agent: &Slug,
    limit: Option<u32>,
    also: &[ConversationId],
) -> Result<Vec<ConversationSummary>> {
    let mut conversations = city.database.conversations(agent, limit, also)?;
    for conversation in &mut conversations {
        let mails = city.turns.slots.get(agent).into_iter().flat_map(AgentSlot::mails);
        let mails = mails.filter(|mail| mail.conversation == conversation.id);
        conversation.queued = mails.filter_map(queued_message).collect();
    }
    Ok(conversations)
}

pub fn conversation(
    city: &OpenCity,
    agent: &Slug,
    id: &ConversationId,
) -> Result<ConversationSummary> {
    conversations(city, agent, Some(0), std::slice::from_ref(id))?.pop().ok_or_else(|| {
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
    city: &OpenCity,
    input: &StartConversation,
) -> Result<ConversationSummary> {
    let agent = &city.files.agent(&input.agent)?.slug;
    let name = input.name.as_deref().map(checked_name).transpose()?;
    let is_blank = |it: &ConversationSummary| {
        it.id.is_with_owner() && it.name.is_none() && it.entries == 0 && it.queued.is_empty()
    };
    let blank = conversations(city, agent, None, &[])?.into_iter().find(is_blank);
    let id = blank.map_or_else(|| ConversationId::chat(random() as u64), |blank| blank.id);
    city.database.transaction(Durability::Synced, |database| {
        database.touch_conversation(agent, &id, city.clock.now(), name.as_deref())
    })?;
    conversation(city, agent, &id)
}

pub fn rename_conversation(city: &OpenCity, input: &RenameConversation) -> Result<()> {
    let (agent, name) = (&city.files.agent(&input.agent)?.slug, checked_name(&input.name)?);
    conversation(city, agent, &input.conversation)?;
    city.database.transaction(Durability::Synced, |database| {
        database.rename_conversation(agent, &input.conversation, &name)
    })
}

pub fn erase_conversation(city: &mut OpenCity, input: &WhichConversation) -> Result<()> {
    let agent = city.files.agent(&input.agent)?.clone();
    let (slug, id) = (&agent.slug, &input.conversation);
    conversation(city, slug, id)?;
    let slot = city.turns.slots.entry(slug.clone()).or_default();
    if slot.turn.as_ref().is_some_and(|turn| turn.mail.conversation == *id) {
        let message = format!("{} is working in this conversation.", agent.name);
        return Err(Error::new(Code::WrongState, message, "Stop it, or wait for its answer."));
    }
    slot.receipt.take_if(|receipt| receipt.is_in(id));
    // A runtime that is awake remembers it.
    if slot.awake.as_ref().is_some_and(|awake| awake.conversation == *id) {
        slot.leave();
    }
    let waiting: Vec<_> = slot.mails().filter(|it| it.conversation == *id).cloned().collect();
    waiting.iter().try_for_each(|mail| mailbox::finish(city, mail, Outcome::Stopped))?;
    if slug.is_seat() {
        city.turns.slots.values_mut().for_each(|slot| slot.answer_nobody_in(id));
    }
    attachments::erase_attachments(city, slug, id)?;
    let kept =
        city.hub.home_of(&city.location.id, &city.location.owner).private_copies(&city.location.id);
    city.database.erase_conversation(slug, id, &kept)
}

pub fn withdraw(city: &mut OpenCity, id: &EnvelopeId) -> Result<WithdrawnMessage> {
    let mail = city.turns.slots.values().flat_map(AgentSlot::mails).find(|mail| mail.id == *id);
    let queued = mail.and_then(|mail| Some((mail.clone(), queued_message(mail)?)));
    let (mail, message) = queued.ok_or_else(|| {
        let hint = "If the agent is working on it, stop the agent.";
        Error::new(Code::WrongState, "That message is no longer queued.", hint)
    })?;
    let outcome = Outcome::Stopped;
    city.database.transaction(Durability::Synced, |it| it.finish_mail(id, &outcome))?;
    mailbox::take_out(city, &mail);
    city.tell_owner(Event::Finished { envelope_id: mail.id, outcome });
    let (kept, sent) = (attachments::attachments(city), message.attachments.iter());
    let staged = sent.filter_map(|it| logged(kept.take_back(&mail.to, within_mount(it))));
    Ok(WithdrawnMessage { attachments: staged.collect() })
}

fn queued_message(mail: &Mail) -> Option<QueuedMessage> {
    let Purpose::Question { text, attachments, queued: true, .. } = &mail.purpose else {
        return None;
    };
    let (text, attachments) = (text.clone(), attachments.clone());
    Some(QueuedMessage { envelope_id: mail.id.clone(), text, attachments })
}

fn checked_name(name: &str) -> Result<String> {
    let name = one_line(name);
    if (1..=MAX_CONVERSATION_NAME_CHARS).contains(&name.chars().count()) {
        return Ok(name);
    }
    let message =
        format!("A conversation's name has 1 to {MAX_CONVERSATION_NAME_CHARS} characters.");
    Err(Error::new(Code::InvalidInput, message, "Give it another name."))
}

/// What a conversation is called until the owner names it.
pub fn first_words(message: &str) -> String {
    let line = one_line(message);
    match line.char_indices().nth(FIRST_WORDS_CHARS) {
        Some((end, _)) => format!("{}…", line.split_at(end).0.trim_end()),
        None => line,
    }
}
