//! All that a feature may do to its city.

use city_protocol::{
    Actor, ConversationId, DeliberationId, Result, Slug, Time,
    change::Change,
    conversation::{Ask, EnvelopeKind, Sent},
    frame::{self, Topic},
};
use city_rules::{
    committee::{self, Sealed},
    obligation::Haste,
    recorded::{Event, Recorded},
};
use city_store::CityFiles;
use ref_cast::RefCast;
use tokio_util::sync::CancellationToken;

use super::{
    OpenCity,
    access::Caller,
    features::Remembered,
    journals::Unannounced,
    slow,
    turns::{self, Announcement, Holder},
    view::CityView,
};
use crate::cutoff::Cutoff;

#[derive(RefCast)]
#[repr(transparent)]
pub struct Effects(OpenCity);

impl OpenCity {
    pub(super) fn effects(&mut self) -> &mut Effects {
        Effects::ref_cast_mut(self)
    }
}

/// Whoever may act may also read.
impl std::ops::Deref for Effects {
    type Target = CityView;

    fn deref(&self) -> &CityView {
        self.0.view()
    }
}

impl Effects {
    /// A feature's own state, whose fields no other can see.
    pub fn own_mut<T: Remembered>(&mut self) -> &mut T {
        T::among_mut(&mut self.0.features)
    }

    /// Enters the one event that a command comes to, and gives it back. If this request has had its
    /// effect already, the rule is not asked again. So build the reply from the event, and leave
    /// all that follows from it to [`Feature::attend`](super::features::Feature::attend).
    pub fn enact<E: Clone + Into<Event> + TryFrom<Event>>(
        &mut self,
        caller: &Caller,
        rule: impl FnOnce(&CityView, &Recorded) -> Result<E>,
    ) -> Result<E> {
        if let Some(event) = caller.request.as_ref().and_then(|it| self.0.journals.entered_for(it))
        {
            return Ok(event);
        }
        let event = rule(self, self.0.journals.recorded()?)?;
        self.append(&caller.actor, event.clone().into(), caller.request.clone())?;
        Ok(event)
    }

    /// Enters an event that no request waits on. It returns once that is on disk.
    pub fn enter(&mut self, actor: &Actor, event: impl Into<Event>) -> Result<()> {
        self.append(actor, event.into(), None)
    }

    /// For very many events that nobody is told of until all are on disk. They share one sync.
    pub fn enter_together(&mut self, enter: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let before = self.0.journals.defer_syncing()?;
        let entered = enter(self);
        self.0.journals.sync(&self.0.database, before).and(entered)
    }

    fn append(&mut self, actor: &Actor, event: Event, request: Option<String>) -> Result<()> {
        let OpenCity { files, journals, database, clock, topics, .. } = &mut self.0;
        files.check_writable()?;
        topics.note_event(&event);
        journals.append(database, clock.now(), actor, event, request)?;
        self.0.changed = true;
        Ok(())
    }

    /// An opening begins the committee's journal.
    pub fn append_to_committee(
        &mut self,
        id: &DeliberationId,
        at: Time,
        actor: &Actor,
        event: committee::Event,
        request: Option<&str>,
    ) -> Result<committee::Event> {
        self.0.files.check_writable()?;
        self.take_up(id)?;
        self.0.journals.append_to_committee(id, at, actor, event, request)
    }

    /// Gives a committee of the original tool a journal, unless it has one.
    pub fn take_up(&mut self, id: &DeliberationId) -> Result<()> {
        self.mark_changed(Topic::Committees, Some(id.as_str()));
        self.0.journals.take_up(&self.0.database, id)
    }

    /// Keeps a position out of the journal until the reveal.
    pub fn seal_position(
        &mut self,
        id: &DeliberationId,
        member: Slug,
        sealed: Sealed,
    ) -> Result<()> {
        self.0.journals.seal(&self.0.database, id, member, sealed)
    }

    pub fn take_unannounced(&mut self, id: &DeliberationId) -> Vec<Unannounced> {
        self.0.journals.take_unannounced(id)
    }

    /// For what no event records. The features attend again, and the owner's clients look again.
    pub fn mark_changed(&mut self, topic: Topic, id: Option<&str>) {
        self.0.mark_changed(topic, id);
    }

    pub fn tell_owner(&mut self, event: frame::Event) {
        self.0.tell_owner(event);
    }

    /// Does slow work off the writer's thread, and comes back with its result.
    pub fn aside<T: Send + 'static>(
        &mut self,
        work: impl FnOnce() -> T + Send + 'static,
        then: impl FnOnce(&mut Effects, T) + Send + 'static,
    ) {
        slow::spawn(&self.0, work, |city, done| then(city.effects(), done));
    }

    /// Whatever `work` sends has this depth.
    pub fn at_depth<T>(&mut self, depth: u32, work: impl FnOnce(&mut Effects) -> T) -> T {
        turns::at_depth(&mut self.0, depth, |city| work(city.effects()))
    }

    pub fn make_writable(&mut self) -> Result<()> {
        self.0.make_writable()
    }

    pub fn mark_seen(&mut self, what: &str) -> Result<()> {
        self.0.mark_seen(what)
    }

    pub fn attend(&mut self, mover: &Actor) {
        self.0.attend(mover);
    }

    pub fn edit<T>(&mut self, change: impl FnOnce(&mut CityFiles) -> Result<T>) -> Result<T> {
        self.0.edit(change)
    }

    pub fn fresh_files(&mut self) -> &CityFiles {
        self.0.fresh_files()
    }

    pub fn refresh(&mut self) {
        self.0.refresh();
    }

    pub fn clear_trouble(&mut self, agent: &Slug) {
        turns::clear_trouble(&mut self.0, agent);
    }

    pub fn sleep_idle_in(&mut self, conversation: &ConversationId) {
        turns::sleep_idle_in(&mut self.0, conversation);
    }

    pub fn retry(&mut self, query: &str) -> Result<()> {
        turns::retry(&mut self.0, query)
    }

    pub fn announce(
        &mut self,
        id: &DeliberationId,
        all: Vec<Announcement>,
        ended: Option<&ConversationId>,
    ) {
        turns::announce(&mut self.0, id, all, ended);
    }

    pub fn tell(
        &mut self,
        to: &Slug,
        conversation: ConversationId,
        kind: EnvelopeKind,
        haste: Haste,
        text: String,
    ) -> Result<()> {
        turns::tell(&mut self.0, to, conversation, kind, haste, text)
    }

    pub fn ask(&mut self, caller: &Caller, input: Ask) -> Result<Sent> {
        turns::ask(&mut self.0, caller, input)
    }

    pub fn note_read(
        &mut self,
        agent: &Slug,
        within: &ConversationId,
        paths: Vec<String>,
    ) -> Result<()> {
        turns::note_read(&mut self.0, agent, within, paths)
    }

    pub fn note_program(&mut self, holder: Holder, cut: CancellationToken) -> Cutoff {
        turns::note_program(&mut self.0, holder, cut)
    }

    pub fn show_change(&mut self, change: &Change) -> Result<()> {
        turns::show_change(&self.0, change)
    }
}
