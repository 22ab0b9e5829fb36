//! Each turn's receipt: the documents that it read through our tools, and the hosts that it tried.
//!
//! A receipt is an entry of the turn's conversation, so it is sealed and erased with that. It is
//! stored as it grows, so that a crash does not lose what had left by then.

use std::time::{Duration, Instant};

use city_protocol::{
    ConversationId, Result, Slug,
    commands::Returns,
    conversation::{Entry, EntryBody},
    receipt::{Receipt, Receipts},
};
use city_rules::receipt::{self, Item};
use city_store::database::Recent;

use super::transcript;
use crate::{
    city::{
        OpenCity,
        access::Caller,
        slow::{Reply, staged},
    },
    logged,
};

/// Bytes to a host that is already named are stored no more often than this, and at the end.
const STORE_EVERY: Duration = Duration::from_secs(1);

/// The receipt of an agent's latest turn. What its runtime does after that turn goes on it too.
pub struct OpenReceipt {
    conversation: ConversationId,
    receipt: Receipt,
    /// As it was last stored, and when.
    stored: Option<(Entry, Instant)>,
}

impl OpenReceipt {
    pub fn new(conversation: ConversationId) -> Self {
        Self { conversation, receipt: Receipt::default(), stored: None }
    }

    pub fn is_in(&self, conversation: &ConversationId) -> bool {
        self.conversation == *conversation
    }

    /// Says whether it should be stored now.
    fn add(&mut self, item: Item) -> bool {
        receipt::add(&mut self.receipt, item)
            || self.stored.as_ref().is_some_and(|(_, at)| at.elapsed() >= STORE_EVERY)
    }

    fn unstored(&self) -> Option<EntryBody> {
        let body = EntryBody::Receipt(self.receipt.clone());
        let is_stored = match &self.stored {
            Some((entry, _)) => entry.body == body,
            None => self.receipt == Receipt::default(),
        };
        (!is_stored).then_some(body)
    }
}

/// For the turn that is running.
pub fn add_to_receipt(city: &mut OpenCity, agent: &Slug, item: Item) {
    let open = city.turns.slots.get_mut(agent).and_then(|slot| slot.receipt.as_mut());
    if open.is_some_and(|open| open.add(item)) {
        logged(store_receipt(city, agent));
    }
}

/// For what may come after its turn. If the agent has gone on to another conversation, it gets
/// a receipt of its own in this one, unless this one has been erased.
pub fn add_late(
    city: &mut OpenCity,
    agent: &Slug,
    conversation: &ConversationId,
    items: impl IntoIterator<Item = Item>,
) -> Result<()> {
    let open = city.turns.slots.get_mut(agent).and_then(|slot| slot.receipt.as_mut());
    if let Some(open) = open.filter(|open| open.is_in(conversation)) {
        items.into_iter().for_each(|item| _ = open.add(item));
        return store_receipt(city, agent);
    }
    let mut apart = OpenReceipt::new(conversation.clone());
    items.into_iter().for_each(|item| _ = apart.add(item));
    let is_erased = city.database.next_entry_id(agent, conversation)? == 1;
    let body = apart.unstored().filter(|_| !is_erased);
    body.map_or(Ok(()), |body| transcript::add_entry(city, agent, conversation, body).map(drop))
}

pub fn store_receipt(city: &mut OpenCity, agent: &Slug) -> Result<()> {
    let open = city.turns.slots.get(agent).and_then(|slot| slot.receipt.as_ref());
    let Some((open, body)) = open.and_then(|it| Some((it, it.unstored()?))) else {
        return Ok(());
    };
    let entry = match &open.stored {
        Some((stored, _)) => {
            let entry = Entry { revision: stored.revision + 1, body, ..stored.clone() };
            transcript::put_entry(city, agent, &open.conversation, &entry).and(Ok(entry))?
        }
        None => transcript::add_entry(city, agent, &open.conversation, body)?,
    };
    if let Some(open) = city.turns.slots.get_mut(agent).and_then(|slot| slot.receipt.as_mut()) {
        open.stored = Some((entry, std::time::Instant::now()));
    }
    Ok(())
}

pub fn sum_receipts(
    city: &OpenCity,
    caller: &Caller,
    query: &str,
    reply: Returns<Receipts>,
) -> Result<Reply> {
    let agent = city.files.agent(query)?.clone();
    let (folder, slug) = (city.hub.private_folder(&city.location.id), agent.slug.clone());
    let read = move || Recent::open(&folder)?.receipts(&slug);
    staged(caller, read, move |city, _, all| {
        let open = all.into_iter().filter(|(within, _)| !city.is_sealed(&agent.slug, within));
        let receipts = open.filter_map(|(_, entry)| match entry.body {
            EntryBody::Receipt(receipt) => Some((entry.at, receipt)),
            _ => None,
        });
        reply.with(receipt::sum(receipts, &agent.grants)).map(Reply::Now)
    })
}

/// Puts documents that an agent has read on its receipt.
pub fn note_read(
    city: &mut OpenCity,
    agent: &Slug,
    within: &ConversationId,
    paths: Vec<String>,
) -> Result<()> {
    add_late(city, agent, within, [Item::Read(paths)])
}
