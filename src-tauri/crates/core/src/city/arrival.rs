//! A city that was made elsewhere: taking it over, and what the owner has seen of it here.

use city_protocol::{adoption::Finding, frame::Topic};
use city_store::{CityFiles, Seen};

use super::OpenCity;
use crate::prelude::*;

/// Where the owner has told the original tool that their repositories are.
const CODE_FOLDER: &str = "CITY_CODE_DIR";

pub struct Arrival {
    /// Whether its card counts only as far as the owner has seen it.
    foreign: bool,
    /// Why adoption failed. It copies the city, so it is tried again only when the owner asks.
    failure: Option<Error>,
}

impl Arrival {
    /// Comes before the private folder is made: a city that has none has not been here before.
    pub fn of(files: &CityFiles) -> Result<Self> {
        Ok(Self { foreign: files.arrive()?, failure: None })
    }
}

impl OpenCity {
    /// Notes that the owner has typed or approved this here.
    pub fn mark_seen(&mut self, what: &str) -> Result<()> {
        self.mark_changed(Topic::Approvals, None);
        Seen::read(&self.private_folder).mark(what)
    }

    pub fn findings(&self) -> Vec<Finding> {
        if self.arrival.foreign { self.files.findings() } else { Vec::new() }
    }

    /// What an edit has put on the card, the owner has just typed.
    pub fn vouch_for_edit(&mut self, before: &[Finding]) {
        for finding in self.findings().iter().filter(|finding| !before.contains(finding)) {
            logged(self.mark_seen(&finding.id));
        }
    }

    /// Takes over a city of the original tool, unless that is running it. True if it did.
    pub fn adopt(&mut self) -> bool {
        if !self.files.awaits_adoption() || self.arrival.failure.is_some() {
            return false;
        }
        self.arrival.foreign = true;
        let code = self.base.hub.config.variable(CODE_FOLDER).map(Path::new);
        let adopted = self.base.files.adopt(code);
        // A running hub or a damaged card stops it before the copy, and is shown by itself.
        let is_lasting = |error: &Error| ![Code::ReadOnly, Code::Damaged].contains(&error.code);
        self.arrival.failure = adopted.clone().err().filter(is_lasting);
        if let Some(error) = &self.arrival.failure {
            tracing::warn!("a city was not adopted: {error}");
        }
        adopted.is_ok()
    }

    /// Refuses a city that cannot be changed now, after another look at one that could not be.
    pub fn make_writable(&mut self) -> Result<()> {
        self.arrival.failure = None;
        if !self.files.city().writable {
            self.refresh();
        }
        self.arrival.failure.clone().map_or_else(|| self.files.check_writable(), Err)
    }
}
