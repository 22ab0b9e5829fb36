//! Keeping the files level with the journal. The reading and the writing are done aside.

use std::{
    mem::take,
    path::Path,
    sync::{
        Arc,
        mpsc::{Sender, channel},
    },
};

use city_polis::scribe::{Found, Scribe, Standing};
use city_protocol::{Actor, Result, Time};
use city_store::files;
use jiff::{SignedDuration, Timestamp};
use notify::{RecommendedWatcher, RecursiveMode, Watcher};

use super::sheets::Shown;
use crate::{
    city::{Message, Writer, unavailable},
    logged, now,
};

/// Long enough for a burst of commands, or a `git pull`, to be dealt with as one.
const PAUSE: SignedDuration = SignedDuration::from_millis(300);
pub(super) const MANIFEST: &str = "ledger.jsonl";

/// A ledger that is being kept.
pub(super) struct Rounds {
    pub scribe: Arc<Scribe>,
    pub shown: Shown,
    pub standing: Result<Standing>,
    watcher: Option<RecommendedWatcher>,
    due: Option<Time>,
    /// Whether the city may have changed since the scribe was last told of it.
    is_stirred: bool,
    /// Those who wait for the round that is under way, if one is.
    running: Option<Vec<Sender<Result<()>>>>,
    /// The same for a round that must follow it.
    next: Option<Vec<Sender<Result<()>>>>,
}

impl Drop for Rounds {
    /// The city's folder may be about to move.
    fn drop(&mut self) {
        self.scribe.close();
    }
}

impl Writer {
    /// A city has no ledger until its journal has something to show.
    fn rounds(&mut self) -> Result<Option<&mut Rounds>> {
        if self.ledger.rounds.is_none() && (self.last_seq() > 0 || self.ledger_root().exists()) {
            let private = self.hub.private_folder(&self.place.id);
            files::create_private_folder(&private)?;
            let parent = self.ledger_repository().unwrap_or_else(|| self.place.path.clone());
            self.ledger.rounds = Some(Rounds {
                scribe: Scribe::new(&parent, self.place.path.clone(), private.join(MANIFEST))
                    .into(),
                shown: Shown::default(),
                standing: Ok(Standing::default()),
                watcher: None,
                due: None,
                is_stirred: true,
                running: None,
                next: None,
            });
        }
        Ok(self.ledger.rounds.as_mut())
    }

    pub(super) fn attend_ledger(&mut self) -> Result<Option<Time>> {
        let Some(rounds) = self.rounds()? else { return Ok(None) };
        rounds.is_stirred = true;
        if rounds.due.take_if(|due| *due <= now()).is_none() {
            return Ok(Some(*rounds.due.get_or_insert((Timestamp::now() + PAUSE).into())));
        }
        rounds.next.get_or_insert_default();
        self.begin_round();
        Ok(None)
    }

    /// Gives a wait, for another thread, that ends once files and journal are level.
    pub(crate) fn level_ledger(
        &mut self,
        whole: bool,
    ) -> Result<impl FnOnce() -> Result<()> + Send + use<>> {
        self.files.check_writable()?;
        if whole && self.annals()?.chronicle.is_empty() {
            self.tend_ledger("founded polis", "")?;
        }
        let (done, wait) = channel();
        match self.rounds()? {
            None => drop(done.send(Ok(()))),
            Some(rounds) => {
                if whole || rounds.watcher.is_none() {
                    rounds.scribe.tray().touched.insert(String::new());
                }
                rounds.shown.is_doubted |= whole;
                rounds.scribe.tray().is_doubted |= whole;
                rounds.next.get_or_insert_default().push(done);
                self.begin_round();
            }
        }
        Ok(move || wait.recv().map_err(|_| unavailable())?)
    }

    fn begin_round(&mut self) {
        let Some(rounds) = self.ledger.rounds.as_mut().filter(|it| it.running.is_none()) else {
            return;
        };
        let Some(waiting) = rounds.next.take() else { return };
        rounds.running = Some(waiting);
        let scribe = rounds.scribe.clone();
        let (is_touched, is_moved) = {
            let tray = scribe.tray();
            (!tray.touched.is_empty(), tray.touched.contains(""))
        };
        if !is_touched && !rounds.is_stirred && rounds.standing.is_ok() {
            let standing = rounds.standing.clone();
            return self.end_round(standing);
        }
        if is_moved {
            // A watch ends with its folder. It begins before the look, so that nothing is missed.
            rounds.watcher = None;
            let watcher = self.make_ledger_folder().ok().and_then(|_| self.watch_ledger(&scribe));
            self.ledger.rounds.iter_mut().zip(watcher).for_each(|(it, new)| it.watcher = Some(new));
        }
        if let Err(error) = self.call_the_roll().and_then(|()| self.hand_over_lines()) {
            return self.end_round(Err(error));
        }
        let (seq, looker) = (self.last_seq(), scribe.clone());
        self.aside(
            move || looker.look(seq),
            move |city, found| {
                if !city.is_kept_by(&scribe) {
                    return;
                }
                if let Err(error) = found.and_then(|found| city.answer_look(found)) {
                    return city.end_round(Err(error));
                }
                let writer = scribe.clone();
                city.aside(
                    move || writer.write(),
                    move |city, standing| {
                        if city.is_kept_by(&scribe) {
                            city.end_round(standing);
                        }
                    },
                );
            },
        );
    }

    /// The ledger may have been given another place while its scribe worked.
    fn is_kept_by(&self, scribe: &Arc<Scribe>) -> bool {
        self.ledger.rounds.as_ref().is_some_and(|rounds| Arc::ptr_eq(&rounds.scribe, scribe))
    }

    fn answer_look(&mut self, mut found: Found) -> Result<()> {
        let (changes, lines, before) =
            (take(&mut found.changes), take(&mut found.lines), self.last_seq());
        found.lost.extend(changes.iter().map(|(source, _)| source.key.clone()));
        if !changes.is_empty() || !lines.is_empty() {
            self.enter_together(|city| city.import(changes, lines))?;
        }
        if self.last_seq() > before {
            self.attend(&Actor::Core);
        }
        let is_stirred = self.ledger.rounds.as_mut().is_some_and(|it| take(&mut it.is_stirred));
        if is_stirred
            || !found.lost.is_empty()
            || self.ledger.rounds.as_ref().is_some_and(|it| it.shown.is_doubted)
        {
            self.hand_over_lines()?;
            self.hand_over_sheets(found.lost, found.seq)?;
        }
        Ok(())
    }

    fn end_round(&mut self, standing: Result<Standing>) {
        let before = self.ledger_faults();
        let Some(rounds) = &mut self.ledger.rounds else { return };
        for waiter in rounds.running.take().into_iter().flatten() {
            waiter.send(standing.as_ref().map(drop).map_err(Clone::clone)).ok();
        }
        if standing.is_err() {
            rounds.scribe.tray().touched.insert(String::new());
        }
        rounds.standing = standing;
        self.changed |= before != self.ledger_faults();
        self.begin_round();
    }

    fn watch_ledger(&self, scribe: &Arc<Scribe>) -> Option<RecommendedWatcher> {
        let (root, inbox, scribe) = (scribe.root().to_owned(), self.inbox.clone(), scribe.clone());
        let watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            let within = |path: &Path| {
                let below = path.strip_prefix(scribe.root()).ok().and_then(Path::to_str);
                below.unwrap_or_default().replace('\\', "/")
            };
            let mut paths = match event {
                Ok(event) if event.kind.is_access() => return,
                Ok(event) if !event.need_rescan() => {
                    event.paths.iter().map(|it| within(it)).collect()
                }
                _ => vec![String::new()],
            };
            paths.retain(|path| !path.split('/').any(|name| name.starts_with('.')));
            let mut tray = scribe.tray();
            if tray.touched.is_empty() && !paths.is_empty() {
                let rouse = |city: &mut Writer| city.offices_due = Some(now());
                inbox.try_send(Message::Sequel(Box::new(rouse))).ok();
            }
            tray.touched.extend(paths);
        });
        let watching =
            watcher.and_then(|mut it| it.watch(&root, RecursiveMode::Recursive).and(Ok(it)));
        logged(watching.map_err(|cause| city_protocol::Error::io("watch", &root, cause)))
    }
}
