//! The owner's and the chair's questions, and how each has ended.

use city_protocol::{
    Actor, Code, ConversationId, EnvelopeId, Error, Result, Slug,
    conversation::{Ask, EnvelopeKind, Outcome, Sent},
};
use city_store::database::{Durability, Mail, Purpose};

use super::{attachments, conversations, external, mailbox, slot::AgentSlot};
use crate::{
    city::{OpenCity, access::Caller},
    random,
};

/// Where a question goes. Only the owner chooses, and only the owner attaches files.
fn conversation_for(
    city: &OpenCity,
    caller: &Caller,
    to: &Slug,
    input: &Ask,
) -> Result<ConversationId> {
    if caller.actor != Actor::Owner {
        if input.conversation.is_none() && input.attachments.is_none() {
            return Ok(ConversationId::with_chair());
        }
        let message = "Only the owner may give `conversation` or `attachments`.";
        return Err(Error::new(Code::Forbidden, message, "Leave them out."));
    }
    match input.conversation.clone().unwrap_or_else(ConversationId::main) {
        main if main == ConversationId::main() => Ok(main),
        id if id.is_with_owner() => conversations::conversation(city, to, &id).map(|it| it.id),
        id => Err(Error::new(
            Code::InvalidInput,
            format!("You can read {id}, but not write in it."),
            "Choose one of your own conversations, or start one.",
        )),
    }
}

pub fn ask(city: &mut OpenCity, caller: &Caller, input: Ask) -> Result<Sent> {
    let to = city.files.agent(input.agent.as_deref().unwrap_or("seat"))?.slug.clone();
    let by_owner = caller.actor == Actor::Owner;
    if to.is_seat() && !by_owner {
        let hint = "Give the slug of one of the city's agents.";
        return Err(Error::new(Code::InvalidInput, "`agent` must name someone else.", hint));
    }
    if to.is_seat() && external::owner_is_seat(city)? {
        return Err(Error::new(
            Code::WrongState,
            "You chair this city yourself, so there is no chair to ask.",
            "Ask one of the agents, or choose a runtime for the chair.",
        ));
    }
    let conversation = conversation_for(city, caller, &to, &input)?;
    let attachments =
        attachments::attach(city, &to, &conversation, &input.attachments.unwrap_or_default())?;
    let is_busy = |slot: &AgentSlot| slot.turn.is_some() || slot.waiting().next().is_some();
    let queued =
        by_owner && city.is_launched(&to) && city.turns.slots.get(&to).is_some_and(is_busy);
    let reply_to = caller.conversation.clone().unwrap_or_else(ConversationId::main);
    let mail = Mail {
        id: EnvelopeId::from_random(random()),
        kind: EnvelopeKind::Question,
        from: caller.actor.clone(),
        to: to.clone(),
        conversation: conversation.clone(),
        sent_at: city.clock.now(),
        purpose: Purpose::Question {
            text: input.text.to_string(),
            reply_to: (!by_owner).then_some(reply_to),
            attachments,
            queued,
        },
        begun: false,
        reminded: false,
        depth: city.turns.depth,
    };
    let next = if by_owner {
        "The answer will be in its conversation."
    } else {
        "End your turn: the answer wakes you."
    };
    let sent =
        Sent { envelope_id: mail.id.clone(), agent: to, conversation, next: next.to_owned() };
    city.database.transaction(Durability::Synced, |database| {
        if let Some(key) = &caller.request {
            database.set_reply(key, &sent)?;
        }
        mailbox::store_talk(city, &mail)
    })?;
    mailbox::post(city, mail);
    Ok(sent)
}

pub fn outcome(city: &OpenCity, id: &EnvelopeId) -> Result<Outcome> {
    match city.turns.slots.values().find(|slot| slot.mails().any(|mail| mail.id == *id)) {
        Some(slot) if slot.is_working_on(id) => Ok(Outcome::Running),
        Some(_) => Ok(Outcome::Queued),
        None => city.database.outcome(id)?.ok_or_else(|| {
            let message = format!("You have asked no question {id}.");
            Error::new(Code::NotFound, message, "Use the id that `ask` gave.")
        }),
    }
}
