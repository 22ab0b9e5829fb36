//! How an agent that the core does not launch reads its mailbox, and ends its turns.

use city_protocol::{
    Code, Error, Result, Slug,
    conversation::{EntryBody, Envelope, FinishEnvelope, Outcome},
};
use city_store::database::{Mail, Purpose};

use super::{mailbox, obligations, prompts, slot::Queued, transcript};
use crate::{
    city::{OpenCity, access::Caller, features::feature_of},
    logged,
};

pub fn envelope_of(city: &OpenCity, mail: &Mail) -> Result<Envelope> {
    Ok(Envelope {
        id: mail.id.clone(),
        kind: mail.kind,
        from: mail.from.clone(),
        to: mail.to.clone(),
        conversation: mail.conversation.clone(),
        deliberation_id: mail.committee().cloned(),
        matter: mail
            .obligation()
            .filter(|_| mail.committee().is_none())
            .map(|it| it.matter.clone()),
        sent_at: mail.sent_at,
        text: prompts::words_of(city, mail)?,
    })
}

pub fn read_mailbox(city: &OpenCity, caller: &Caller) -> Result<Vec<Envelope>> {
    let mails = city.turns.slots.get(&caller.slug()).into_iter().flat_map(|slot| slot.mails());
    mails
        .filter(|mail| mailbox::is_deliverable(city, mail))
        .map(|mail| envelope_of(city, mail))
        .collect()
}

/// An external agent's way to end its turn.
pub fn finish_by_hand(city: &mut OpenCity, caller: &Caller, input: FinishEnvelope) -> Result<()> {
    let slot = city.turns.slots.get_mut(&caller.slug());
    let Some(Queued { mail, .. }) = slot.and_then(|slot| slot.queued(&input.envelope_id)) else {
        let message = format!("Envelope {} is not in your mailbox.", input.envelope_id);
        return Err(Error::new(Code::NotFound, message, "Read the mailbox to see what is."));
    };
    let (mail, text) = (mail.clone(), input.text.unwrap_or_default().to_string());
    let mail = mailbox::admit(city, &mail);
    let obligation = mail.obligation().filter(|_| !obligations::is_spent(city, &mail));
    if let Some(hint) = obligation.and_then(|it| feature_of(&it.matter).call_owed(city.view(), it))
    {
        let message = "This envelope is finished by taking the step that it asks for.";
        return Err(Error::new(Code::WrongState, message, hint));
    }
    match &mail.purpose {
        Purpose::Question { .. } if text.is_empty() => {
            let message = "`text` is missing: this envelope is a question.";
            return Err(Error::new(Code::InvalidInput, message, "Give your answer."));
        }
        _ if text.is_empty() => {}
        _ => {
            _ = logged(transcript::add_entry(
                city,
                &mail.to,
                &mail.conversation,
                EntryBody::Said { text: text.clone() },
            ))
        }
    }
    mailbox::finish(city, &mail, Outcome::Done { text })
}

/// An external seat that no program has joined is the owner.
pub fn owner_is_seat(city: &OpenCity) -> Result<bool> {
    Ok(city.is_external(&Slug::seat()) && city.database.token(&Slug::seat())?.is_none())
}
