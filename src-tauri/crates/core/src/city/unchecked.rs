//! The entries whose citations have yet to be checked. Each conversation has one check at a time.

use std::cell::RefCell;

use city_library::may_cite;
use city_protocol::conversation::Entry;

use crate::prelude::*;

type Key = (Slug, ConversationId);

#[derive(Default)]
pub struct Unchecked {
    waiting: RefCell<BTreeMap<Key, BTreeSet<u32>>>,
    running: RefCell<BTreeSet<Key>>,
}

/// An agent's words, if they may cite something and have not been checked.
pub fn text_to_check(entry: &Entry) -> Option<&str> {
    let (text, citations) = entry.body.cited()?;
    (citations.is_none() && may_cite(text)).then_some(text)
}

impl Unchecked {
    /// Says whether the entry needs a check.
    pub fn note(&self, agent: &Slug, conversation: &ConversationId, entry: &Entry) -> bool {
        let needs_one = text_to_check(entry).is_some();
        if needs_one {
            let key = (agent.clone(), conversation.clone());
            self.waiting.borrow_mut().entry(key).or_default().insert(entry.id);
        }
        needs_one
    }

    pub fn has(&self, agent: &Slug, conversation: &ConversationId) -> bool {
        let key = (agent.clone(), conversation.clone());
        self.waiting.borrow().contains_key(&key) || self.running.borrow().contains(&key)
    }

    /// Those that can be checked now. Each must then be [ended](Self::end).
    pub fn begin(&self) -> Vec<(Key, BTreeSet<u32>)> {
        let (mut waiting, mut running) = (self.waiting.borrow_mut(), self.running.borrow_mut());
        waiting.extract_if(.., |key, _| running.insert(key.clone())).collect()
    }

    pub fn end(&self, key: &Key) {
        self.running.borrow_mut().remove(key);
    }
}
