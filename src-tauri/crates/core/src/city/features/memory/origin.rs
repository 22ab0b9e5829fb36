//! Whether a memory is the owner's own word. An agent that has read anything else may be repeating
//! what a file told it to, so its say-so counts for nothing.

use city_protocol::{
    agent::ToolKind,
    conversation::{Entry, EntryBody},
    memory::MemoryItem,
};
use city_rules::memory::{repeats, resembles, rewords};
use city_store::database::Purpose;

use super::recall::Told;
use crate::city::features::prelude::*;

/// A longer conversation is not looked through, and so is taken to have read something.
const ENTRIES: u32 = 400;

pub fn is_the_owners(
    city: &CityView,
    caller: &Caller,
    text: &str,
    corrected: Option<&MemoryItem>,
) -> Result<bool> {
    let agent = caller.slug();
    let mail = city.turns().mail_in_hand(&agent).filter(|mail| {
        // A routine asks in the owner's name, but with nobody there.
        mail.from == Actor::Owner
            && !mail.conversation.is_of_routine()
            && caller.conversation.as_ref() == Some(&mail.conversation)
    });
    let Some(mail) = mail else { return Ok(false) };
    let Purpose::Question { text: message, .. } = &mail.purpose else { return Ok(false) };
    let earlier = corrected.map(|it| it.text.as_str());
    if repeats(text, message) && earlier.is_none_or(|earlier| resembles(text, earlier)) {
        return Ok(true);
    }
    // A terminal's program does not report its tools.
    let told = city.annexes().last::<Told>(&agent, &mail.conversation)?;
    let entries = city.last_entries(&agent, &mail.conversation, ENTRIES)?;
    let has_heard_only_the_owner = caller.is_driven
        && told.is_some_and(|told| !told.has_news)
        && entries.len() < ENTRIES as usize
        && entries.iter().all(brings_nothing_in);
    Ok(has_heard_only_the_owner && rewords(text, message, earlier.unwrap_or_default()))
}

fn brings_nothing_in(entry: &Entry) -> bool {
    match &entry.body {
        EntryBody::Received { from, attachments, .. } => {
            *from == Actor::Owner && attachments.is_empty()
        }
        EntryBody::Tool { kind, title, .. } => *kind == ToolKind::City && title == "memory_keep",
        EntryBody::Receipt(receipt) => receipt.documents.is_empty(),
        EntryBody::Said { .. }
        | EntryBody::Remembered { .. }
        | EntryBody::Notice { .. }
        | EntryBody::Failed { .. } => true,
        _ => false,
    }
}
