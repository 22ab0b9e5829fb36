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

use std::{
    ops::ControlFlow,
    sync::Arc,
    time::{Duration, Instant},
};

use city_protocol::{Actor, Result, frame::Topic};
use notify::RecommendedWatcher;
use tokio::{runtime::Handle, sync::mpsc};

use super::{
    Message, OpenCity,
    clock::Clock,
    features::{FEATURES, changes},
    setbacks::keep_database_sound,
    topics,
    turns::{self, try_cage},
};
use crate::{
    cutoff,
    gauge::Hold,
    hub::{CityLocation, Hub},
    logged,
    session::Awakening,
};
pub use accepting::accept;
pub use handle::{CityHandle, unavailable};
use watching::{watch, watch_guides};

/// How often an idle writer wakes, to back up its database.
const BACK_UP_EVERY: Duration = Duration::from_secs(60 * 60);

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
        place: &CityLocation,
        runtime: &Handle,
        inbox: &mpsc::Sender<Message>,
    ) -> Result<Self> {
        let cage_tried = runtime.spawn(try_cage(hub.clone()));
        let (sessions, handle) = (hub.sessions.clone(), runtime.clone());
        let launcher =
            Box::new(move |it: Awakening, orders| sessions.spawn_on(it.run(orders), &handle));
        let city = OpenCity::open(hub, place, runtime, inbox, Clock::default(), launcher)?;
        let watcher = watch(&city.files, inbox.clone());
        runtime.block_on(cage_tried).ok();
        Self::start(city, watcher)
    }

    /// Picks up what the last core left.
    fn start(mut city: OpenCity, watcher: Option<RecommendedWatcher>) -> Result<Self> {
        turns::load_mail(&mut city)?;
        city.load_journals()?;
        changes::recover_changes(city.view());
        city.attend(&Actor::Core);
        let mut writer = Self { next_backup: city.clock.instant(), city, busy: None, watcher };
        writer.watch_guides();
        Ok(writer)
    }

    fn run(mut self, first: Message, inbox: &mut mpsc::Receiver<Message>) {
        let mut next = Some(first);
        while next.is_none_or(|message| self.take(message).is_continue()) {
            let wake = self.advance();
            let message = async { tokio::time::timeout_at(wake.into(), inbox.recv()).await };
            next = self.city.runtime.block_on(message).ok().flatten();
            keep_database_sound(&mut self.city);
        }
    }

    fn take(&mut self, message: Message) -> ControlFlow<()> {
        let city = &mut self.city;
        match message {
            Message::Request { credential, request, reply } => {
                dispatch::answer(city, &credential, request, reply);
            }
            Message::Sequel(sequel) => sequel(city),
            Message::Identify { token, reply } => _ = reply.send(turns::identify(city, &token)),
            Message::Report { agent, report } => turns::report(city, &agent, report),
            Message::Refresh => city.refresh(),
            Message::GuidesMoved => self.watch_guides(),
            Message::Changed(topic) => city.mark_changed(topic, None),
            Message::Nudge => city.changed = true,
            Message::Close => {
                city.library.close();
                turns::stop_all(city);
                // A city that is reset, restored or archived takes back all that it gave.
                if !city.hub.stopping.is_cancelled() {
                    city.runtime.block_on(cutoff::until_gone(turns::kill_programs(city)));
                }
                logged(city.database.back_up());
                return ControlFlow::Break(());
            }
        }
        ControlFlow::Continue(())
    }

    /// Does all that is due, and says when more will be.
    fn advance(&mut self) -> Instant {
        let city = &mut self.city;
        let (mut deadline, wait) = (None, turns::end_waits(city));
        if city.changed || city.due.is_some_and(|due| due <= city.clock.now()) {
            city.attend(&Actor::Core);
        }
        turns::revoke_if_due(city);
        turns::end_terminal_turns(city);
        if city.files.city().writable {
            // A step whose turn can begin now is not late, however long it has queued.
            turns::begin_turns(city);
            turns::enforce_deadlines(city);
            turns::begin_turns(city);
            deadline = turns::next_deadline(city);
        }
        let bedtime = turns::make_way(city);
        if self.next_backup <= city.clock.instant() {
            logged(city.database.back_up());
            self.next_backup = city.clock.instant() + BACK_UP_EVERY;
        }
        keep_database_sound(city);

        let working = deadline.is_some()
            || turns::has_work(city)
            || FEATURES.iter().any(|it| it.keeps_watch(city.view()));
        if working != self.busy.is_some() {
            self.busy = working.then(|| city.hub.busy.hold());
        }
        let has_changed = std::mem::take(&mut city.changed);
        if has_changed {
            turns::update_gates(city);
        }
        topics::announce(city, has_changed);
        let due = city.due.map(|due| city.clock.next_glance_at(due));
        let wakes = [deadline, bedtime, wait, due, turns::next_look(city)];
        wakes.into_iter().flatten().fold(self.next_backup, Instant::min)
    }

    fn watch_guides(&mut self) {
        if let Some(watcher) = &mut self.watcher {
            watch_guides(watcher, &self.city.files);
        }
        self.city.mark_changed(Topic::Guides, None);
    }
}
