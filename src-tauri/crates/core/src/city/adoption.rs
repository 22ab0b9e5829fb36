//! What the owner must see in a city that was made elsewhere.

use city_protocol::{Result, commands::AdoptionCall};
use city_store::Seen;

use super::{Caller, Reply, Writer, office::Office};

/// What the writer holds of this in memory alone.
#[derive(Default)]
pub struct Memory {}

pub struct AdoptionOffice;

impl Office for AdoptionOffice {}

impl Writer {
    /// Whether the owner has seen this on this computer. No import or restore can make that so.
    pub(super) fn has_seen(&self, what: &str) -> bool {
        self.seen().has(what)
    }

    /// Notes that the owner has typed or approved this here.
    pub(super) fn mark_seen(&mut self, what: &str) -> Result<()> {
        self.changed = true;
        self.seen().mark(what)
    }

    fn seen(&self) -> Seen {
        Seen::read(&self.hub.private_folder(&self.place.id))
    }

    pub(super) fn answer_adoption(&mut self, _: &Caller, call: AdoptionCall) -> Result<Reply> {
        match call {}
    }
}
