//! Edits to the city's files, and what follows when they change its agents.

use std::collections::HashSet;

use city_protocol::{
    city::City,
    frame::{Event, Topic},
};
use city_store::CityFiles;

use super::{OpenCity, features::FEATURES};
use crate::prelude::*;

impl OpenCity {
    /// Picks up edits made by hand, and mounts that have gone or come back.
    pub fn refresh(&mut self) -> &CityFiles {
        let (city, roster) = (self.files.city().clone(), self.files.roster());
        if self.base.files.reload() | self.adopt() {
            if self.files.city().writable && !city.writable {
                // The original tool may have gone on with any of its committees.
                self.base.journals.forget_dormant();
                logged(self.load_journals());
            }
            self.roster_changed(&roster);
            if *self.files.city() != city {
                self.tell_owner(Event::CitiesChanged);
            }
        }
        &self.files
    }

    pub fn edit<T>(&mut self, change: impl FnOnce(&mut CityFiles) -> Result<T>) -> Result<T> {
        // What was written by hand is read first, so that the edit vouches only for its own lines.
        self.refresh();
        let (roster, findings) = (self.files.roster(), self.findings());
        let changed = change(&mut self.base.files);
        self.vouch_for_edit(&findings);
        self.roster_changed(&roster);
        changed
    }

    /// It is no [`Self::edit`], which would vouch for the grants that come back into force.
    pub fn set_private(&mut self, private: bool) -> Result<City> {
        self.refresh();
        let roster = self.files.roster();
        let changed = self.base.files.set_private(private);
        self.turns.gates().follow(&self.files);
        self.roster_changed(&roster);
        self.mark_changed(Topic::Roads, None);
        self.tell_owner(Event::CitiesChanged);
        changed
    }

    /// Nor is this one: the backup may have come with a city from elsewhere.
    pub fn restore_agent(&mut self, input: &city_protocol::agent::RestoreAgent) -> Result<Agent> {
        self.refresh();
        let roster = self.files.roster();
        let restored = self.base.files.restore_agent(input);
        self.roster_changed(&roster);
        restored.map(|agent| self.as_it_runs(agent))
    }

    pub fn resume_indexing(&self) {
        let mounts = self.files.everyone().flat_map(|it| &it.mounts).filter(|it| !it.missing);
        self.library.resume(mounts.map(|mount| mount.target.as_path()));
    }

    /// Indexes what has just been mounted, and forgets the text of what nobody has any more.
    fn follow_mounts(&self, before: &[Agent]) {
        fn targets(roster: &[Agent]) -> HashSet<&Path> {
            roster.iter().flat_map(|it| &it.mounts).map(|mount| mount.target.as_path()).collect()
        }
        let roster = self.files.roster();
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
        // The writer may find an edit after the features have attended, and would then go to sleep.
        self.due = Some(self.base.clock.now());
        self.follow_mounts(before);
        self.turns.follow_roster(&self.base, before);
        if before.iter().any(|was| self.files.find(&was.slug).is_none()) {
            FEATURES.iter().for_each(|feature| feature.agent_left(self.effects()));
        }
    }
}
