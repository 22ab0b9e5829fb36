//! A city that was made elsewhere: taking it over, and what the owner must see in it first.

mod dormant;

use std::{collections::BTreeMap, path::Path};

use city_protocol::{
    Actor, Code, DeliberationId, Error, Result,
    adoption::{Adoption, Finding},
    commands::AdoptionCall,
    matter::{Matter, Pending},
};
use city_runtimes::Launch;
use city_store::{CityFiles, Retelling, Seen, database::Mail};

use super::{Caller, Reply, Writer, office::Office};
use crate::logged;

/// Where the owner has told the original tool that their repositories are.
const CODE_FOLDER: &str = "CITY_CODE_DIR";

pub struct Memory {
    /// Whether its card counts only as far as the owner has seen it.
    foreign: bool,
    /// Why adoption failed. It copies the city, so it is tried again only when the owner asks.
    failure: Option<Error>,
    /// The original tool's committees that nobody has gone on with. Their files are as it left them.
    dormant: BTreeMap<DeliberationId, Retelling>,
}

impl Memory {
    /// Comes before the private folder is made: a city that has none has not been here before.
    pub fn arrive(files: &CityFiles) -> Result<Self> {
        Ok(Self { foreign: files.arrive()?, failure: None, dormant: BTreeMap::new() })
    }
}

pub struct AdoptionOffice;

impl Office for AdoptionOffice {
    fn pending(&self, city: &Writer) -> Vec<Pending> {
        if !city.files.city().writable {
            return Vec::new();
        }
        let findings = city.findings();
        let mut pending = Vec::new();
        let mut add = |key: &str, title: &str, detail: &str| {
            let (key, title, detail) = (format!("adoption/{key}"), title.into(), detail.into());
            pending.push(Pending { matter: Matter::Adoption, key, title, detail });
        };
        if findings.iter().any(|finding| finding.holds) {
            let detail = "Its agents came with commands or permissions, and wait until you have.";
            add("held", "Look over what came with this city", detail);
        } else if !findings.is_empty() {
            let detail = "Some were known only from a link, or from a repository's name.";
            add("mounts", "Check the folders that this city's agents have", detail);
        }
        if city.left_open().next().is_some() {
            let detail =
                "Nobody is asked anything until you continue them. You can also cancel them.";
            add("unfinished", "The original tool left committees open", detail);
        }
        pending
    }

    fn equip(&self, city: &Writer, mail: &Mail, _: &mut Launch) -> Result<()> {
        let agent = city.agent(&mail.to).filter(|_| city.adoption.foreign);
        agent.map_or(Ok(()), |agent| city.files.check_seen(agent))
    }
}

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

    pub(super) fn findings(&self) -> Vec<Finding> {
        if self.adoption.foreign { self.files.findings() } else { Vec::new() }
    }

    /// What an edit has put on the card, the owner has just typed.
    pub(super) fn vouch_for_edit(&mut self, before: &[Finding]) {
        for finding in self.findings().iter().filter(|finding| !before.contains(finding)) {
            logged(self.mark_seen(&finding.id));
        }
    }

    /// Takes over a city of the original tool, unless that is running it. True if it did.
    pub(super) fn adopt(&mut self) -> bool {
        if !self.files.awaits_adoption() || self.adoption.failure.is_some() {
            return false;
        }
        self.adoption.foreign = true;
        let code = self.hub.config.environment.iter().find(|(name, _)| name == CODE_FOLDER);
        let adopted = self.files.adopt(code.map(|(_, folder)| Path::new(folder)));
        // A running hub or a damaged card stops it before the copy, and is shown by itself.
        let is_lasting = |error: &Error| ![Code::ReadOnly, Code::Damaged].contains(&error.code);
        self.adoption.failure = adopted.clone().err().filter(is_lasting);
        self.adoption.failure.iter().for_each(|it| tracing::warn!("a city was not adopted: {it}"));
        adopted.is_ok()
    }

    /// Refuses a city that cannot be changed now, after another look at one that could not be.
    pub(super) fn make_writable(&mut self) -> Result<()> {
        self.adoption.failure = None;
        if !self.files.city().writable {
            self.refresh();
        }
        self.adoption.failure.clone().map_or_else(|| self.files.check_writable(), Err)
    }

    pub(super) fn answer_adoption(&mut self, _: &Caller, call: AdoptionCall) -> Result<Reply> {
        use AdoptionCall::*;
        let now = match call {
            AdoptionGet(_, reply) => reply.with(self.adoption()),
            AdoptionAccept(input, reply) => {
                self.accept_findings(&input.ids)?;
                reply.with(self.adoption())
            }
            AdoptionContinue(input, reply) => {
                self.continue_committee(&input.deliberation_id)?;
                reply.with(self.adoption())
            }
        };
        now.map(Reply::Now)
    }

    fn adoption(&mut self) -> Adoption {
        self.refresh();
        let read_only = self.make_writable().err();
        let is_left_open = |id| self.left_open().any(|open| *open == id);
        let unfinished = self.summaries(&Actor::Owner).filter(|it| is_left_open(it.id.clone()));
        Adoption { findings: self.findings(), unfinished: unfinished.collect(), read_only }
    }

    fn accept_findings(&mut self, ids: &[String]) -> Result<()> {
        self.refresh();
        let findings = self.findings();
        let is_known = |id: &String| findings.iter().any(|it| it.id == *id) || self.has_seen(id);
        if !ids.iter().all(is_known) {
            let message =
                "The city's card has changed since this was shown, so nothing was accepted.";
            return Err(Error::new(Code::Conflict, message, "Look it over again."));
        }
        ids.iter().try_for_each(|id| self.mark_seen(id))?;
        for agent in self.roster() {
            let trouble = self.desks.get(&agent.slug).and_then(|desk| desk.trouble.as_ref());
            let was_held = trouble.is_some_and(|trouble| trouble.code == Code::Forbidden);
            if was_held && self.files.check_seen(&agent).is_ok() {
                self.retry(agent.slug.as_str())?;
            }
        }
        Ok(())
    }
}
