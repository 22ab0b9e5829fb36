//! Each turn's receipt: the documents that it read through our tools, and the hosts that it tried.
//!
//! A receipt is an entry of the turn's conversation, so it is sealed and erased with that. It is
//! stored as it grows, so that a crash does not lose what had left by then.

use city_protocol::receipt::Receipt;
use city_rules::receipt::{self, Item};

use super::prelude::*;

/// Bytes to a host that is already named are stored no more often than this, and at the end.
const STORE_EVERY: Duration = Duration::from_secs(1);

pub struct OpenReceipt {
    agent: Slug,
    conversation: ConversationId,
    receipt: Receipt,
    /// As it was last stored, and when.
    stored: Option<(Entry, Instant)>,
}

impl OpenReceipt {
    pub fn new(city: &Base, agent: &Slug, conversation: &ConversationId) -> Self {
        let (agent, conversation) = (agent.clone(), conversation.clone());
        let receipt = Receipt { private: city.files.city().private, ..Receipt::default() };
        Self { agent, conversation, receipt, stored: None }
    }

    pub fn is_in(&self, conversation: &ConversationId) -> bool {
        self.conversation == *conversation
    }

    /// `is_running` says that its turn has yet to end, and so to store it.
    pub fn add(&mut self, city: &Base, items: Vec<Item>, is_running: bool) -> Result<()> {
        let mut is_due = self.stored.as_ref().is_some_and(|(_, at)| at.elapsed() >= STORE_EVERY);
        for item in items {
            is_due |= receipt::add(&mut self.receipt, item);
        }
        if is_due || !is_running { self.store(city) } else { Ok(()) }
    }

    pub fn store(&mut self, city: &Base) -> Result<()> {
        let Self { agent, conversation, receipt, stored } = self;
        let body = EntryBody::Receipt(receipt.clone());
        let entry = match stored {
            Some((entry, _)) if entry.body == body => return Ok(()),
            None if *receipt == Receipt::default() => return Ok(()),
            Some((entry, _)) => {
                let entry = Entry { revision: entry.revision + 1, body, ..entry.clone() };
                transcript::put_entry(city, agent, conversation, &entry).and(Ok(entry))?
            }
            None => transcript::add_entry(city, agent, conversation, body)?,
        };
        *stored = Some((entry, Instant::now()));
        Ok(())
    }
}
