//! Keeping the files level with the journal. The reading and the writing are done aside.

use std::{
    mem::take,
    sync::mpsc::{Sender, channel},
};

use city_polis::{
    format::card::Seal,
    scribe::{Found, Scribe, Standing},
};
use city_store::files;
use jiff::{SignedDuration, Timestamp};
use notify::{Config, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};

use super::{
    Memory, chronicle, citizens, import,
    sheets::{self, Shown},
};
use crate::city::{
    features::{ledger_folder, prelude::*},
    writer::unavailable,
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

/// A city has no ledger until its journal has something to show.
fn open_rounds(city: &mut Effects) -> Result<Option<&mut Rounds>> {
    if city.own::<Memory>().rounds.is_none()
        && (city.journals().last_seq() > 0 || ledger_folder::root(city).exists())
    {
        let private = city.private_folder();
        files::create_private_folder(private)?;
        let parent = ledger_folder::repository(city).unwrap_or(&city.location().path);
        let scribe = Scribe::new(parent, city.location().path.clone(), private.join(MANIFEST));
        city.own_mut::<Memory>().rounds = Some(Rounds {
            scribe: scribe.into(),
            shown: Shown::default(),
            standing: Ok(Standing::default()),
            watcher: None,
            due: None,
            is_stirred: true,
            running: None,
            next: None,
        });
    }
    Ok(city.own_mut::<Memory>().rounds.as_mut())
}

pub fn attend_ledger(city: &mut Effects) -> Result<Option<Time>> {
    let at = city.now();
    let Some(rounds) = open_rounds(city)? else { return Ok(None) };
    rounds.is_stirred = true;
    if rounds.due.take_if(|due| *due <= at).is_none() {
        return Ok(Some(*rounds.due.get_or_insert((Timestamp::from(at) + PAUSE).into())));
    }
    rounds.next.get_or_insert_default();
    begin_round(city);
    Ok(None)
}

/// Gives a wait, for another thread, that ends once files and journal are level.
pub fn level_ledger(
    city: &mut Effects,
    whole: bool,
) -> Result<impl FnOnce() -> Result<()> + Send + use<>> {
    city.files().check_writable()?;
    if whole && city.recorded()?.chronicle.is_empty() {
        super::tend_ledger(city, "founded polis", "")?;
    }
    let (done, wait) = channel();
    match open_rounds(city)? {
        None => drop(done.send(Ok(()))),
        Some(rounds) => {
            if whole || rounds.watcher.is_none() {
                rounds.scribe.tray().touched.insert(String::new());
            }
            rounds.shown.is_doubted |= whole;
            rounds.scribe.tray().is_doubted |= whole;
            rounds.next.get_or_insert_default().push(done);
            begin_round(city);
        }
    }
    Ok(move || wait.recv().map_err(|_| unavailable())?)
}

/// Whether such a wait could block.
pub fn is_under_way(city: &CityView) -> bool {
    city.own::<Memory>().rounds.as_ref().is_some_and(|it| it.running.is_some())
}

fn begin_round(city: &mut Effects) {
    let Some(rounds) = city.own_mut::<Memory>().rounds.as_mut().filter(|it| it.running.is_none())
    else {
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
        return end_round(city, standing);
    }
    if is_moved {
        // A watch ends with its folder. It begins before the look, so that nothing is missed.
        rounds.watcher = None;
        let watcher = ledger_folder::make(city).ok().and_then(|_| watch_ledger(city, &scribe));
        if let Some(rounds) = &mut city.own_mut::<Memory>().rounds {
            rounds.watcher = watcher;
        }
    }
    if let Err(error) =
        citizens::call_the_roll(city).and_then(|()| chronicle::hand_over_lines(city))
    {
        return end_round(city, Err(error));
    }
    let (seq, looker) = (city.journals().last_seq(), scribe.clone());
    city.aside(
        move || looker.look(seq),
        move |city, found| {
            if !is_kept_by(city, &scribe) {
                return;
            }
            if let Err(error) = found.and_then(|found| answer_look(city, found)) {
                return end_round(city, Err(error));
            }
            let writer = scribe.clone();
            city.aside(
                move || writer.write(),
                move |city, standing| {
                    if is_kept_by(city, &scribe) {
                        end_round(city, standing);
                    }
                },
            );
        },
    );
}

/// The ledger may have been given another place while its scribe worked.
fn is_kept_by(city: &CityView, scribe: &Arc<Scribe>) -> bool {
    city.own::<Memory>().rounds.as_ref().is_some_and(|rounds| Arc::ptr_eq(&rounds.scribe, scribe))
}

fn answer_look(city: &mut Effects, mut found: Found) -> Result<()> {
    let (changes, lines, before) =
        (take(&mut found.changes), take(&mut found.lines), city.journals().last_seq());
    found.lost.extend(changes.iter().map(|(source, _)| source.key.clone()));
    if !changes.is_empty() || !lines.is_empty() {
        city.enter_together(|city| import::import(city, changes, lines))?;
    }
    if city.journals().last_seq() > before {
        city.attend(&Actor::Core);
    }
    let is_stirred =
        city.own_mut::<Memory>().rounds.as_mut().is_some_and(|it| take(&mut it.is_stirred));
    if is_stirred
        || !found.lost.is_empty()
        || city.own::<Memory>().rounds.as_ref().is_some_and(|it| it.shown.is_doubted)
    {
        chronicle::hand_over_lines(city)?;
        sheets::hand_over_sheets(city, found.lost, found.seq)?;
    }
    Ok(())
}

fn end_round(city: &mut Effects, standing: Result<Standing>) {
    let shown =
        |city: &CityView| (super::ledger_faults(city), super::sealed(city, Seal::Unstamped));
    let before = shown(city);
    let Some(rounds) = &mut city.own_mut::<Memory>().rounds else { return };
    for waiter in rounds.running.take().into_iter().flatten() {
        waiter.send(standing.as_ref().map(drop).map_err(Clone::clone)).ok();
    }
    if standing.is_err() {
        rounds.scribe.tray().touched.insert(String::new());
    }
    rounds.standing = standing;
    if before != shown(city) {
        city.mark_changed(Topic::Ledger, None);
    }
    begin_round(city);
}

fn watch_ledger(city: &CityView, scribe: &Arc<Scribe>) -> Option<RecommendedWatcher> {
    let (root, remote, scribe) = (scribe.root().to_owned(), city.remote(), scribe.clone());
    let hear = move |event: notify::Result<notify::Event>| {
        let within = |path: &Path| {
            let below = path.strip_prefix(scribe.root()).ok().and_then(Path::to_str);
            below.unwrap_or_default().replace('\\', "/")
        };
        let mut paths = match event {
            Ok(event) if !event.need_rescan() => event.paths.iter().map(|it| within(it)).collect(),
            _ => vec![String::new()],
        };
        paths.retain(|path| !path.split('/').any(|name| name.starts_with('.')));
        let mut tray = scribe.tray();
        if tray.touched.is_empty() && !paths.is_empty() {
            remote.try_send(|city| city.attend(&Actor::Core));
        }
        tray.touched.extend(paths);
    };
    let changes = Config::default().with_event_kinds(EventKindMask::CORE);
    let watcher = RecommendedWatcher::new(hear, changes);
    let watching = watcher.and_then(|mut it| it.watch(&root, RecursiveMode::Recursive).and(Ok(it)));
    logged(watching.map_err(|cause| city_protocol::Error::io("watch", &root, cause)))
}
