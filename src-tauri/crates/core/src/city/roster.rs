//! The agents on the city's card, and edits to its files.

use std::{
    collections::HashSet,
    iter::once,
    path::{Path, PathBuf},
};

use city_protocol::{
    Actor, Result, Slug,
    agent::{Agent, Runtime},
    frame::{Event, Topic},
};
use city_store::CityFiles;

use super::{OpenCity, features::FEATURES, turns};
use crate::logged;

impl OpenCity {
    /// The seat, then the agents.
    pub fn roster(&self) -> Vec<Agent> {
        once(self.files.seat()).chain(self.files.agents()).cloned().collect()
    }

    pub fn agent(&self, slug: &Slug) -> Option<&Agent> {
        once(self.files.seat()).chain(self.files.agents()).find(|agent| agent.slug == *slug)
    }

    pub fn is_external(&self, slug: &Slug) -> bool {
        self.agent(slug).is_some_and(|agent| agent.runtime == Runtime::External)
    }

    pub fn is_launched(&self, slug: &Slug) -> bool {
        self.agent(slug).is_some_and(|agent| agent.runtime != Runtime::External)
    }

    pub fn is_terminal(&self, slug: &Slug) -> bool {
        self.agent(slug).is_some_and(|agent| matches!(agent.runtime, Runtime::Terminal(_)))
    }

    /// Whether it is the owner, or a seat that the owner holds.
    pub fn falls_to_owner(&self, actor: &Actor) -> bool {
        actor.may_chair() && actor.agent().is_none_or(|seat| self.is_external(seat))
    }

    /// A demo's own home folder lies inside the owner's, which is as private from it.
    pub fn hidden(&self) -> Vec<PathBuf> {
        let mut hidden = self.files.hidden();
        hidden.extend(self.hub.is_demo(&self.location.id).then(|| self.hub.config.home.clone()));
        hidden
    }

    /// Picks up edits made by hand, and mounts that have gone or come back.
    pub fn refresh(&mut self) {
        let (city, roster) = (self.files.city().clone(), self.roster());
        if self.files.reload() | self.adopt() {
            if self.files.city().writable && !city.writable {
                // The original tool may have gone on with any of its committees.
                self.journals.forget_dormant();
                logged(self.load_journals());
            }
            self.roster_changed(&roster);
            if *self.files.city() != city {
                self.tell_owner(Event::CitiesChanged);
            }
        }
    }

    pub fn fresh_files(&mut self) -> &CityFiles {
        self.refresh();
        &self.files
    }

    pub fn edit<T>(&mut self, change: impl FnOnce(&mut CityFiles) -> Result<T>) -> Result<T> {
        // What was written by hand is read first, so that the edit vouches only for its own lines.
        self.refresh();
        let (roster, findings) = (self.roster(), self.findings());
        let changed = change(&mut self.files);
        self.vouch_for_edit(&findings);
        self.roster_changed(&roster);
        changed
    }

    /// Indexes what has just been mounted, and forgets the text of what nobody has any more.
    fn follow_mounts(&self, before: &[Agent]) {
        fn targets(roster: &[Agent]) -> HashSet<&Path> {
            roster.iter().flat_map(|it| &it.mounts).map(|mount| mount.target.as_path()).collect()
        }
        let roster = self.roster();
        let (were, are) = (targets(before), targets(&roster));
        if !were.is_subset(&are) {
            self.library.keep_only(are.iter().copied());
        }
        for target in are.difference(&were) {
            logged(self.library.take_in(target));
        }
    }

    fn roster_changed(&mut self, before: &[Agent]) {
        self.mark_changed(Topic::Agents, None);
        self.follow_mounts(before);
        turns::follow_roster(self, before);
        if before.iter().any(|was| self.agent(&was.slug).is_none()) {
            FEATURES.iter().for_each(|feature| feature.agent_left(self.effects()));
        }
    }
}
