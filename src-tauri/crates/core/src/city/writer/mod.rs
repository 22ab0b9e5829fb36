//! The loop of a city's one thread: take a message, then do all that has become due.

mod accepting;
mod agent_commands;
mod city_commands;
mod dispatch;
mod handle;
mod talk;
#[cfg(test)]
mod tests;
mod watching;

use std::ops::ControlFlow;

use city_protocol::frame::Topic;
use notify::RecommendedWatcher;
use tokio::{runtime::Handle, sync::mpsc};

use super::{
    Message, OpenCity, checking,
    clock::Clock,
    features::FEATURES,
    programs,
    setbacks::{back_up_database, keep_database_sound},
    topics, waking,
};
use crate::{
    cutoff,
    gauge::Hold,
    hub::{CityLocation, Hub},
    prelude::*,
    session::Awakening,
};
pub use accepting::accept;
pub use handle::{CityHandle, unavailable};
use watching::{watch, watch_guides};

/// How often an idle writer wakes, to back up its database.
const BACK_UP_EVERY: Duration = Duration::from_secs(60 * 60);

/// How long the opening of a city waits to learn whether there is a cage.
const CAGE_PATIENCE: Duration = Duration::from_secs(3);

struct Writer {
    city: OpenCity,
    /// Held while there is work, so that the core stays.
    busy: Option<Hold>,
    next_backup: Instant,
    watcher: Option<RecommendedWatcher>,
}

impl Writer {
    fn open(
        hub: &Arc<Hub>,
        location: &CityLocation,
        runtime: &Handle,
        inbox: &mpsc::Sender<Message>,
    ) -> Result<Self> {
        let cage_tried = runtime.spawn(try_cage(hub.clone()));
        let (sessions, handle) = (hub.sessions.clone(), runtime.clone());
        let launcher =
            Box::new(move |it: Awakening, link| sessions.spawn_on(it.run(link), &handle));
        let city = OpenCity::open(hub, location, runtime, inbox, Clock::default(), launcher)?;
        let watcher = watch(&city.files, inbox.clone());
        runtime.block_on(cage_tried).ok();
        Self::start(city, watcher)
    }

    /// Picks up what the last core left.
    fn start(mut city: OpenCity, watcher: Option<RecommendedWatcher>) -> Result<Self> {
        city.load_journals()?;
        FEATURES.iter().for_each(|feature| feature.opened(city.view()));
        city.attend(&Actor::Core);
        city.resume_indexing();
        // There is something new only if the last core was killed.
        logged(city.database.back_up());
        let next_backup = city.clock.instant() + BACK_UP_EVERY;
        let mut writer = Self { next_backup, city, busy: None, watcher };
        writer.watch_guides();
        Ok(writer)
    }

    fn run(mut self, first: Message, inbox: &mut mpsc::Receiver<Message>) {
        let mut next = Some(first);
        while next.is_none_or(|message| self.take(message).is_continue()) {
            let wake = self.advance();
            let message = async { tokio::time::timeout_at(wake.into(), inbox.recv()).await };
            next = self.city.computer.runtime.block_on(message).ok().flatten();
            keep_database_sound(&mut self.city);
        }
    }

    fn take(&mut self, message: Message) -> ControlFlow<()> {
        let city = &mut self.city;
        match message {
            Message::Request { credential, request, reply } => {
                dispatch::answer(city, credential, request, reply);
            }
            Message::Visit(visit) => visit(Ok(city)),
            Message::Report { agent, report } => checking::report(city, &agent, report),
            Message::Refresh => _ = city.refresh(),
            Message::GuidesMoved => self.watch_guides(),
            Message::Changed(topic) => city.mark_changed(topic, None),
            Message::Nudge => city.overview_changed(),
            Message::Close => {
                city.library.close();
                city.turns.stop_all(&city.base);
                // A city that is reset, restored or archived takes back all that it gave.
                if !city.hub.stopping.is_cancelled() {
                    city.computer.runtime.block_on(cutoff::until_gone(city.programs.kill_all()));
                }
                logged(city.database.forget_old_replies());
                logged(city.database.back_up());
                return ControlFlow::Break(());
            }
        }
        ControlFlow::Continue(())
    }

    /// Does all that is due, and says when more will be.
    fn advance(&mut self) -> Instant {
        let city = &mut self.city;
        checking::advance(city);
        let (mut deadline, wait) = (None, city.turns.end_waits(&city.base));
        if city.changed.get() || city.due.is_some_and(|due| due <= city.clock.now()) {
            city.attend(&Actor::Core);
        }
        programs::revoke_if_due(city);
        city.turns.end_terminal_turns(city);
        if city.files.city().writable {
            // A step whose turn can begin now is not late, however long it has queued.
            waking::begin_turns(city);
            city.turns.enforce_deadlines(&city.base);
            city.hear_endings();
            waking::begin_turns(city);
            // A turn that could not begin has an answer for whoever asked.
            city.tell_external_agents();
            deadline = city.turns.deadlines(city).map(|(due, _)| due).min();
        }
        // A turn that has just begun may have given a message its entry.
        checking::begin_checks(city);
        let bedtime = city.turns.make_way(&city.base);
        if self.next_backup <= city.clock.instant() {
            back_up_database(city);
            self.next_backup = city.clock.instant() + BACK_UP_EVERY;
        }
        keep_database_sound(city);

        let working = deadline.is_some()
            || city.turns.has_work(city)
            || FEATURES.iter().any(|it| it.keeps_watch(city.view()) == Ok(true));
        if working != self.busy.is_some() {
            self.busy = working.then(|| city.hub.busy.hold());
        }
        let has_changed = city.changed.take();
        if has_changed {
            city.turns.gates().follow(&city.files);
        }
        topics::announce(city, has_changed);
        let due = city.due.map(|due| city.clock.next_glance_at(due));
        let wakes = [deadline, bedtime, wait, due, city.programs.next_look()];
        wakes.into_iter().flatten().fold(self.next_backup, Instant::min)
    }

    fn watch_guides(&mut self) {
        if let Some(watcher) = &mut self.watcher {
            watch_guides(watcher, &self.city.files);
        }
        self.city.mark_changed(Topic::Guides, None);
    }
}

/// Nothing starts, and nothing true can be said of an agent, until the cage has been tried.
async fn try_cage(hub: Arc<Hub>) {
    if hub.machine.host.known_cage().is_none() {
        let trying = tokio::spawn(async move {
            hub.machine.cage().await;
            hub.nudge_cities();
        });
        tokio::time::timeout(CAGE_PATIENCE, trying).await.ok();
    }
}
