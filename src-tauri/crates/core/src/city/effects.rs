//! All that a feature may do to its city.

use city_protocol::{
    agent::ToolKind,
    citation::Citation,
    city::Answer,
    conversation::{Ask, Entry, EntryBody, Sent},
    frame::{self, Topic},
    permission::Allowance,
};
use city_rules::{
    committee::{self, Ruling},
    recorded::{Event, Recorded},
};
use city_runtimes::Progress;
use city_store::{
    CityFiles,
    database::{Annex, Mail},
};
use ref_cast::RefCast;
use tokio::sync::oneshot;
use tokio_util::sync::CancellationToken;

use super::{
    OpenCity,
    access::Caller,
    base::Base,
    features::{self, Remembered},
    journals::Unannounced,
    programs::{self, Holder},
    slow::{self, Reply},
    turns::{Announcement, Word, transcript},
    view::CityView,
};
use crate::{cutoff::Cutoff, prelude::*, session::Report};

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
        let entered: Event = event.clone().into();
        let about = features::citations::subject_of(&entered);
        self.append(&caller.actor, entered, caller.request.clone())?;
        self.keep_citations(caller, about);
        Ok(event)
    }

    /// Enters an event that no request waits on. It returns once that is on disk.
    pub fn enter(&mut self, actor: &Actor, event: impl Into<Event>) -> Result<()> {
        self.append(actor, event.into(), None)
    }

    /// For very many events that nobody is told of until all are on disk. They share one sync.
    pub fn enter_together(&mut self, enter: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let before = self.0.base.journals.defer_syncing()?;
        let entered = enter(self);
        self.0.base.journals.sync(&self.0.base.database, before).and(entered)
    }

    fn append(&mut self, actor: &Actor, event: Event, request: Option<String>) -> Result<()> {
        let Base { files, journals, database, clock, topics, .. } = &mut self.0.base;
        files.check_writable()?;
        topics.note_event(&event);
        journals.append(database, clock.now(), actor, event, request)?;
        self.0.overview_changed();
        Ok(())
    }

    /// Without them a step's citations show as plain text, so a failure here stops nothing.
    fn keep_citations(&mut self, caller: &Caller, about: Option<ConversationId>) {
        if let Some((step, about)) = caller.cited.as_deref().zip(about) {
            logged(self.annex(caller.actor.as_str(), &about, step));
        }
    }

    /// Keeps something beside an agent's conversation, until that is erased.
    pub fn annex(&mut self, agent: &str, to: &ConversationId, annex: &impl Annex) -> Result<()> {
        self.0.database.add_annex(agent, to, annex)
    }

    /// An opening begins the committee's journal.
    pub fn append_to_committee(
        &mut self,
        id: &DeliberationId,
        caller: &Caller,
        at: Time,
        Ruling { event, seal }: Ruling,
    ) -> Result<committee::Event> {
        // A sealed position holds its own citations.
        let about = seal.is_none().then(|| ConversationId::of_committee(id));
        if let Some(sealed) = seal {
            self.0.base.journals.seal(&self.0.base.database, id, sealed)?;
        }
        self.0.files.check_writable()?;
        self.take_up(id)?;
        let (actor, request) = (&caller.actor, caller.request.as_deref());
        let event = self.0.base.journals.append_to_committee(id, at, actor, event, request)?;
        self.keep_citations(caller, about);
        Ok(event)
    }

    /// Does what follows once from each of a committee's events that has not been announced.
    pub fn announce(
        &mut self,
        id: &DeliberationId,
        of: fn(&CityView, &Unannounced) -> Announcement,
    ) {
        let events = self.0.base.journals.take_unannounced(id);
        let all = events.iter().map(|event| of(self, event)).collect();
        self.0.turns.announce(&self.0.base, id, all);
    }

    /// Gives a committee of the original tool a journal, unless it has one.
    pub fn take_up(&mut self, id: &DeliberationId) -> Result<()> {
        self.mark_changed(Topic::Committees, Some(id.as_str()));
        self.0.base.journals.take_up(&self.0.base.database, id)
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

    /// Reads the city's files again, which may have been edited by hand.
    pub fn refresh(&mut self) -> &CityFiles {
        self.0.refresh()
    }

    pub fn clear_trouble(&mut self, agent: &Slug) {
        self.0.turns.clear_trouble(agent);
    }

    /// Sends to sleep each runtime that is awake for this conversation, and has no turn.
    pub fn sleep_idle_in(&mut self, conversation: &ConversationId) {
        self.0.turns.sleep_idle_in(conversation);
    }

    pub fn retry(&mut self, agent: &Slug) -> Result<()> {
        self.0.retry(agent, None)
    }

    pub fn tell(&mut self, word: Word) -> Result<()> {
        self.0.turns.tell(&self.0.base, word)
    }

    pub fn ask(&mut self, caller: &Caller, input: Ask) -> Result<Sent> {
        self.0.turns.ask(&self.0.base, caller, input)
    }

    /// Starts a conversation with this id and name, unless the agent has it.
    pub fn keep_conversation(&self, agent: &Slug, id: &ConversationId, name: &str) -> Result<()> {
        self.0.database.touch_conversation(agent, id, self.now(), Some(name))
    }

    /// Carries out a command whose caller no longer waits for the reply.
    pub fn carry_out(
        &mut self,
        caller: &Caller,
        command: impl FnOnce(&mut Self) -> Result<Reply>,
    ) -> Result<()> {
        let reply = slow::carry_out(&mut self.0, caller, |city| command(city.effects()))?;
        slow::send_reply(&mut self.0, Ok(reply), oneshot::channel().0);
        Ok(())
    }

    pub fn finish_by_hand(
        &mut self,
        mail: &Mail,
        text: String,
        cited: Vec<Citation>,
    ) -> Result<()> {
        self.0.turns.finish_by_hand(&self.0.base, mail, text, cited)
    }

    pub fn add_entry(
        &mut self,
        agent: &Slug,
        to: &ConversationId,
        body: EntryBody,
    ) -> Result<Entry> {
        transcript::add_entry(&self.0, agent, to, body)
    }

    /// Says something in the conversation of the turn that an agent is taking.
    pub fn notice(&mut self, agent: &Slug, text: String) {
        self.0.turns.report(&self.0.base, agent, Report::Notice(text));
    }

    /// Asks the owner whether an agent may make a change. It is denied when its turn ends.
    pub fn ask_permission(
        &mut self,
        agent: &Slug,
        title: &str,
        detail: &str,
        allowance: Option<Allowance>,
    ) -> oneshot::Receiver<Answer> {
        let (answer, answered) = oneshot::channel();
        let (kind, title, detail) = (ToolKind::Edit, title.to_owned(), detail.to_owned());
        let asked = Progress::Permission { kind, title, detail, allowance, answer };
        self.0.turns.report(&self.0.base, agent, Report::Progress(asked));
        answered
    }

    /// Notes what a program is about to be started with. It must end when `cut` is cancelled.
    pub fn note_program(&mut self, holder: Holder, cut: CancellationToken) -> Cutoff {
        programs::note(&mut self.0, holder, cut)
    }
}
