//! Turns that cause each other. An envelope's depth is the number of turns since the owner's word,
//! and one that is too deep waits for the owner, so that no loop runs all night.

use city_protocol::{
    Code, Error, Result,
    city::Answer,
    committee::Lapse,
    conversation::Outcome,
    usage::{AnswerChain, Chain},
};
use city_store::database::{Mail, Purpose};

use super::{endings, mailbox, slot::AgentSlot, transcript};
use crate::city::{
    OpenCity,
    access::{Caller, Credential},
};

/// The depth of whatever a request sends.
pub fn depth_after(city: &OpenCity, credential: &Credential, caller: &Caller) -> u32 {
    let Credential::Token(_) = credential else { return 0 };
    // An external agent shows no turn, so it is taken to answer the deepest that it holds.
    let cause = city.turns.slots.get(&caller.slug()).and_then(|slot| match &slot.turn {
        Some(turn) => Some(turn.mail.depth),
        None => slot.mails().map(|mail| mail.depth).max(),
    });
    cause.unwrap_or(0).saturating_add(1)
}

/// Whatever `work` sends has this depth.
pub fn at_depth<T>(city: &mut OpenCity, depth: u32, work: impl FnOnce(&mut OpenCity) -> T) -> T {
    let outer = std::mem::replace(&mut city.turns.depth, depth);
    let done = work(city);
    city.turns.depth = outer;
    done
}

pub fn is_too_deep(city: &OpenCity, mail: &Mail) -> bool {
    mail.wakes() && mail.depth >= city.files.budget().depth && city.is_launched(&mail.to)
}

fn too_deep(city: &OpenCity) -> impl Iterator<Item = &Mail> {
    let waiting = city.turns.slots.values().flat_map(AgentSlot::waiting);
    waiting.filter(|mail| is_too_deep(city, mail))
}

pub fn chains(city: &OpenCity) -> Vec<Chain> {
    let chain = |mail: &Mail| Chain {
        envelope_id: mail.id.clone(),
        agent: mail.to.clone(),
        conversation: mail.conversation.clone(),
        depth: mail.depth,
    };
    too_deep(city).map(chain).collect()
}

/// Letting one of a committee's envelopes go on lets them all: it is one question.
pub fn answer_chain(city: &mut OpenCity, input: &AnswerChain) -> Result<()> {
    let mail = too_deep(city).find(|mail| mail.id == input.envelope_id).cloned();
    let mut mail = mail.ok_or_else(|| {
        let hint = "It was answered already, or its work has ended.";
        Error::new(Code::NotFound, "That chain is no longer waiting.", hint)
    })?;
    if input.answer == Answer::Allow {
        let together = |other: &&Mail| {
            other.id == mail.id || mail.committee().is_some_and(|id| other.committee() == Some(id))
        };
        let mails: Vec<_> = too_deep(city).filter(together).cloned().collect();
        return mails
            .into_iter()
            .try_for_each(|it| mailbox::update_mail(city, Mail { depth: 0, ..it }));
    }
    transcript::notice(city, &mail, "You ended this chain of turns.");
    // Telling the chair would begin it again.
    if let Purpose::Question { reply_to, .. } = &mut mail.purpose {
        *reply_to = None;
    }
    endings::lapse_obligation(city, &mail, Lapse::Stopped, "");
    mailbox::finish(city, &mail, Outcome::Stopped)
}
