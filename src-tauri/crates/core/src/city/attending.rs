//! Carries what the features ask for to the turns, and what came of it back to the features.

use city_protocol::frame::Event;

use super::{
    OpenCity,
    features::{FEATURES, feature_of},
    turns::Ended,
    waking,
};
use crate::prelude::*;

impl OpenCity {
    /// Loads each journal that is not yet loaded, and has the features catch up with them.
    pub(super) fn load_journals(&mut self) -> Result<()> {
        self.overview_changed();
        self.topics.note_all();
        self.base.journals.load(&self.base.database)?;
        FEATURES.iter().for_each(|feature| feature.journals_loaded(self.effects()));
        Ok(())
    }

    /// Brings every feature, and then the mailboxes, level with what `mover` has just done.
    pub(super) fn attend(&mut self, mover: &Actor) {
        self.hear_endings();
        self.level(mover);
    }

    /// Tells each feature of its obligations that have had their turn, or missed their deadline.
    pub(super) fn hear_endings(&mut self) {
        while let Some(Ended { mail, ending, outcome }) = self.turns.next_ended() {
            if let Some(it) = self.turns.obligation_of(&mail).cloned() {
                self.at_depth(mail.depth.saturating_add(1), |city| {
                    logged(feature_of(&it.matter).ended(city.effects(), &it, ending));
                    city.level(&Actor::Core);
                });
            }
            outcome.map(|outcome| logged(self.turns.finish(&self.base, &mail, outcome)));
        }
    }

    fn level(&mut self, mover: &Actor) {
        self.due = None;
        if self.files.city().writable && self.journals.recorded().is_ok() {
            let mut seen = None;
            while seen.replace(self.journals.last_seq()) != Some(self.journals.last_seq()) {
                let due = FEATURES.iter().filter_map(|it| logged(it.attend(self.effects()))?);
                self.due = due.min();
            }
        }
        // A feature that cannot read its journal asks for nothing new. That fault is shown instead.
        let owed = FEATURES.iter().flat_map(|it| it.obligations(self.view())).flatten().collect();
        self.turns.level(&self.base, owed);
        self.stop_moot_turns(mover);
        self.tell_external_agents();
    }

    /// Tells those that are listening of what has come to their mailboxes.
    pub(super) fn tell_external_agents(&mut self) {
        if self.files.city().private {
            return;
        }
        for mail in self.turns.take_untold() {
            if let Ok(envelope) = waking::envelope_of(self, &mail) {
                self.hub.publish(
                    &self.location,
                    Actor::Agent(mail.to),
                    Event::Envelope { envelope },
                );
            }
        }
    }

    fn stop_moot_turns(&mut self, mover: &Actor) {
        let verdicts = self.turns.running_mail().filter_map(|mail| {
            let (it, feature) = mail.obligation().map(|it| (it, feature_of(&it.matter)))?;
            let is_wanted =
                !self.turns.is_spent(self, mail) || feature.is_asked_again(self.view(), it);
            Some((mail.to.clone(), is_wanted, feature.is_interrupted_by(it, mover)))
        });
        for (agent, is_wanted, interrupts) in verdicts.collect::<Vec<_>>() {
            self.turns.reconsider(&agent, is_wanted, interrupts);
        }
    }

    /// Whatever `work` sends has this depth.
    pub(super) fn at_depth<T>(&mut self, depth: u32, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.turns.set_depth(depth);
        let done = work(self);
        self.turns.set_depth(outer);
        done
    }

    /// Delivers again what an agent failed on, and asks again wherever it is overdue.
    pub(super) fn retry(&mut self, agent: &Slug, within: Option<&ConversationId>) -> Result<()> {
        self.turns.retry(&self.base, agent, within)?;
        FEATURES.iter().try_for_each(|feature| feature.retry(self.effects(), agent))
    }
}
