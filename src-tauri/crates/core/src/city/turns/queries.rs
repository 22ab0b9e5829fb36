//! What the rest of the city may learn of mailboxes and turns.

use city_protocol::{Error, Slug};
use city_store::database::Mail;

use super::slot::AgentSlot;
use crate::city::OpenCity;

pub fn all_mail(city: &OpenCity) -> impl Iterator<Item = &Mail> {
    city.turns.slots.values().flat_map(AgentSlot::mails)
}

/// The envelopes that agents are working on now.
pub fn running_mail(city: &OpenCity) -> impl Iterator<Item = &Mail> {
    city.turns.slots.values().filter_map(|slot| Some(&slot.turn.as_ref()?.mail))
}

/// What is in an agent's mailbox, each with whether its turn is over and it is still owed.
pub fn mail_for<'a>(
    city: &'a OpenCity,
    agent: &Slug,
) -> impl Iterator<Item = (&'a Mail, bool)> + use<'a> {
    city.turns
        .slots
        .get(agent)
        .into_iter()
        .flat_map(|slot| &slot.mailbox)
        .map(|it| (&it.mail, it.held))
}

/// Why an agent's last turn failed.
pub fn trouble<'a>(city: &'a OpenCity, agent: &Slug) -> Option<&'a Error> {
    city.turns.slots.get(agent)?.trouble.as_ref()
}

/// Whether an agent is waiting out a rate limit.
pub fn is_rate_limited(city: &OpenCity, agent: &Slug) -> bool {
    city.turns.slots.get(agent).is_some_and(AgentSlot::is_limited)
}

/// The depth of the envelopes that the message in hand gives rise to.
pub fn depth(city: &OpenCity) -> u32 {
    city.turns.depth
}
