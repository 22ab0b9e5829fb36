//! Keeps each routine's knowledge of its folder current, and starts a run when files wait.

use std::{
    collections::HashMap,
    sync::{
        Mutex,
        atomic::{AtomicBool, Ordering::SeqCst},
    },
};

use city_documents::Model;
use city_library::Reader;
use city_mounts::checkpoints::Written;
use city_protocol::{RoutineId, permission::Grant};
use city_rules::routine::{Event, FileState, Files, Sighting, Standing};
use jiff::{SignedDuration, Timestamp, civil::Date};
use notify::{
    Config, EventKind, RecommendedWatcher, RecursiveMode, Watcher,
    event::{AccessKind, AccessMode, ModifyKind},
};

use super::{
    authors,
    folders::{self, Folder},
    lookout::{Lookout, News, Occasion, STILLNESS},
    problem, runs, workbook,
};
use crate::city::{
    features::{changes, prelude::*},
    slow::Remote,
};

/// A network drive tells of no change, so every folder is looked at this often.
const AT_THE_LATEST: SignedDuration = SignedDuration::from_secs(60);
/// However busy a folder is, it is not looked at more often than this.
const AT_THE_SOONEST: SignedDuration = SignedDuration::from_millis(500);

#[derive(Default)]
pub struct Memory {
    watches: BTreeMap<RoutineId, Watch>,
    today: Option<Date>,
}

struct Watch {
    folder: Result<Folder>,
    heard: Arc<Heard>,
    /// None while a look has it.
    kept: Option<Kept>,
    last: Option<Look>,
    /// Whether an agent whose changes nobody records has worked since the last look.
    is_suspect: bool,
}

struct Look {
    at: Time,
    is_moving: bool,
    problem: Option<Error>,
    /// Whether the writer has yet to act on it.
    is_fresh: bool,
}

#[derive(Default)]
struct Kept {
    lookout: Lookout,
    watcher: Option<RecommendedWatcher>,
    /// Of the folder that it watches.
    identity: String,
    /// Whether scans could be recognised at the last look.
    read_scans: Option<bool>,
}

/// What the system has told of a folder.
#[derive(Default)]
struct Heard {
    stirred: AtomicBool,
    open: Mutex<BTreeSet<PathBuf>>,
}

impl Memory {
    /// The routine's folder is looked at afresh.
    pub fn forget(&mut self, id: &RoutineId) {
        self.watches.remove(id);
    }

    /// Whether that is another day than it last was.
    pub fn turn_to(&mut self, today: Date) -> bool {
        self.today.replace(today).is_some_and(|before| before != today)
    }

    pub fn keep_only(&mut self, ids: &[RoutineId]) {
        self.watches.retain(|id, _| ids.contains(id));
    }

    pub fn problem(&self, id: &RoutineId) -> Option<&Error> {
        let watch = self.watches.get(id)?;
        watch.folder.as_ref().err().or_else(|| watch.last.as_ref()?.problem.as_ref())
    }

    /// Whether there may be files of which the journal knows nothing yet.
    pub fn is_looking(&self, id: &RoutineId) -> bool {
        self.watches.get(id).is_some_and(|watch| {
            watch.folder.is_ok() && watch.last.as_ref().is_none_or(|it| it.is_moving)
        })
    }
}

/// Does what is due for a routine that waits for files, and says when more will be.
pub fn tend(city: &mut Effects, routine: &Standing) -> Result<Option<Time>> {
    let id = &routine.id;
    if routine.batch.as_ref().is_some_and(|batch| !batch.has_begun) {
        return runs::run_with_files(city, id).and(Ok(None));
    }
    let folder = folders::of(city, &routine.plan);
    if city.own::<Memory>().watches.get(id).is_none_or(|watch| watch.folder != folder) {
        let (heard, kept) = (Arc::default(), Some(Kept::default()));
        let watch = Watch { folder: folder.clone(), heard, kept, last: None, is_suspect: false };
        city.own_mut::<Memory>().watches.insert(id.clone(), watch);
        city.mark_changed(Topic::Routines, None);
    }
    let Ok(folder) = folder else { return Ok(None) };
    let (now, is_under_way) = (city.now(), runs::is_under_way(city, routine));
    let may_run = !is_under_way
        && routine.files.count(&FileState::Waiting) > 0
        && problem(city, routine).is_none();
    // Who wrote a file is known only once that turn has ended. A register writes nothing.
    let can_write = |agent: &Slug| !routine.is_register() && can_change(city, agent, &folder);
    let holder = &folders::holder(city, &routine.plan)?.slug;
    let is_granted = !routine.is_register()
        && city.turns().all_mail().any(|it| {
            is_granted(city, &it.to, &folder) && authors::may_be_routine(city, &it.conversation)
        });
    let is_unrecorded =
        is_granted || (is_under_way && !city.files().is_launched(holder) && can_write(holder));
    let is_written = is_unrecorded || city.turns().running_mail().any(|it| can_write(&it.to));

    let Some(watch) = city.own_mut::<Memory>().watches.get_mut(id) else { return Ok(None) };
    watch.is_suspect |= is_unrecorded;
    let is_fresh = watch.last.as_mut().is_some_and(|it| std::mem::take(&mut it.is_fresh));
    if may_run && is_fresh {
        return runs::run_with_files(city, id).and(Ok(None));
    }
    if is_written || watch.kept.is_none() {
        return Ok(None);
    }
    let due = watch.last.as_ref().and_then(|last| {
        let wait = match () {
            () if may_run || watch.heard.stirred.load(SeqCst) => AT_THE_SOONEST,
            () if last.is_moving => STILLNESS,
            () => AT_THE_LATEST,
        };
        let due = Timestamp::from(last.at).checked_add(wait).ok()?;
        // A clock that is set back must not put the next look off.
        Some(Time::from(due)).filter(|due| (last.at..*due).contains(&now))
    });
    if due.is_none() {
        look(city, routine, folder)?;
    }
    Ok(due)
}

fn can_change(city: &CityView, agent: &Slug, folder: &Folder) -> bool {
    let real = folder.real();
    let mut mounts = city.agent(agent).into_iter().flat_map(|agent| &agent.mounts);
    mounts.any(|it| {
        it.access == Access::Write && (real.starts_with(&it.target) || it.target.starts_with(&real))
    })
}

/// Whether it can write there through a grant, of which undo keeps no record.
fn is_granted(city: &CityView, agent: &Slug, folder: &Folder) -> bool {
    let (real, Some(agent)) = (folder.real(), city.agent(agent)) else { return false };
    let is_recorded = |path: &Path| {
        agent.mounts.iter().any(|it| it.access == Access::Write && path.starts_with(&it.target))
    };
    agent.grants.iter().any(|grant| {
        let Grant::Folder { path } = grant else { return false };
        let path = dunce::canonicalize(path).unwrap_or_else(|_| path.clone());
        (real.starts_with(&path) && !is_recorded(&real))
            || (path.starts_with(&real) && !is_recorded(&path))
    })
}

fn look(city: &mut Effects, routine: &Standing, folder: Folder) -> Result<()> {
    let (id, known, now) = (routine.id.clone(), routine.files.clone(), city.now());
    let reader = routine.is_register().then(|| city.library().reader(vec![folder.mount.clone()]));
    let (reads_scans, archive) = (city.computer().worker.has(Model::Scans), changes::archive(city));
    let remote = city.remote();
    let Some(watch) = city.own_mut::<Memory>().watches.get_mut(&id) else { return Ok(()) };
    let Some(mut kept) = watch.kept.take() else { return Ok(()) };
    let (heard, is_suspect) = (watch.heard.clone(), std::mem::take(&mut watch.is_suspect));
    let token = heard.clone();
    let work = move || {
        heard.stirred.store(false, SeqCst);
        // A watch ends with its folder, so one that comes back needs a new one.
        let identity = city_mounts::identity(&folder.real());
        if std::mem::replace(&mut kept.identity, identity) != kept.identity {
            kept.watcher = listen(&folder.real(), heard.clone(), remote);
        }
        let open = locked(&heard.open).clone();
        let occasion = Occasion { now, known: &known, open: &open, is_suspect };
        let news = kept.lookout.look(&folder, &occasion).and_then(|mut news| {
            let Some(reader) = reader else {
                let written = archive.written(&news.stamps.values().cloned().collect())?;
                return Ok((news, written));
            };
            let tries_again = kept.read_scans.replace(reads_scans) != Some(reads_scans);
            find_unread(&reader, &mut news.files, tries_again.then_some(&*known));
            Ok((news, HashMap::new()))
        });
        (kept, news)
    };
    city.aside(work, move |city, (kept, news)| {
        let is_wanted = |watch: &Watch| Arc::ptr_eq(&watch.heard, &token);
        if !city.own::<Memory>().watches.get(&id).is_some_and(is_wanted) {
            return;
        }
        let is_moving = news.as_ref().is_ok_and(|(news, _)| news.is_moving);
        let problem = news.and_then(|(news, written)| enter(city, &id, news, &written)).err();
        let (at, was_looking) = (city.now(), city.own::<Memory>().is_looking(&id));
        let is_news =
            was_looking != is_moving || city.own::<Memory>().problem(&id) != problem.as_ref();
        if let Some(watch) = city.own_mut::<Memory>().watches.get_mut(&id) {
            watch.kept = Some(kept);
            watch.last = Some(Look { at, is_moving, problem, is_fresh: true });
        }
        if is_news {
            city.mark_changed(Topic::Routines, None);
        }
        city.attend(&Actor::Core);
    });
    Ok(())
}

/// No agent is asked for a file in which it would find no words, or a register's own totals.
fn find_unread(reader: &Reader, seen: &mut Vec<Sighting>, again: Option<&Files>) {
    for it in seen.iter_mut().filter(|it| it.state == Some(FileState::Waiting)) {
        it.state = Some(match reader.why_unread(&it.path) {
            Some(why) => FileState::Unread(why),
            None if workbook::is_one(reader, &it.path) => FileState::Passed,
            None => FileState::Waiting,
        });
    }
    let moved =
        BTreeSet::from_iter(seen.iter().map(|it| it.from.clone().unwrap_or(it.path.clone())));
    for (path, file) in again.into_iter().flat_map(Files::present) {
        let was_opened = matches!(file.state, FileState::Unread(_)) && !file.content.is_empty();
        if was_opened && !moved.contains(path) && reader.why_unread(path).is_none() {
            let (path, mark, content) = (path.clone(), file.mark.clone(), file.content.clone());
            let state = Some(FileState::Waiting);
            seen.push(Sighting { path, mark, content, state, ..Sighting::default() });
        }
    }
}

fn enter(
    city: &mut Effects,
    id: &RoutineId,
    News { mut files, stamps, gone, .. }: News,
    written: &HashMap<PathBuf, Written>,
) -> Result<()> {
    let routine = city.recorded()?.routines.get(id)?;
    for file in files.iter_mut().filter(|it| it.state.is_some()) {
        if let Some(written) = stamps.get(&file.path).and_then(|(real, _)| written.get(real)) {
            authors::judge(city, routine, file, written);
        }
    }
    if files.is_empty() && gone.is_empty() {
        return Ok(());
    }
    city.enter(&Actor::Core, Event::Saw { id: id.clone(), files, gone })
}

/// Without a watcher, the folder is still looked at each minute.
fn listen(folder: &Path, heard: Arc<Heard>, remote: Remote) -> Option<RecommendedWatcher> {
    let hear = move |event: notify::Result<notify::Event>| {
        let (kind, paths) = event.map(|it| (it.kind, it.paths)).unwrap_or_default();
        match kind {
            // Only Linux says when a file that was written is closed.
            EventKind::Modify(ModifyKind::Data(_)) if cfg!(target_os = "linux") => {
                locked(&heard.open).extend(paths);
            }
            EventKind::Access(AccessKind::Close(AccessMode::Write))
            | EventKind::Modify(ModifyKind::Name(_))
            | EventKind::Remove(_) => locked(&heard.open).retain(|it| !paths.contains(it)),
            EventKind::Access(_) => return,
            // Events were lost.
            EventKind::Other => locked(&heard.open).clear(),
            _ => {}
        }
        if !heard.stirred.swap(true, SeqCst) {
            remote.try_send(|city| city.attend(&Actor::Core));
        }
    };
    let config = Config::default().with_follow_symlinks(false);
    let mut watcher = RecommendedWatcher::new(hear, config).ok()?;
    watcher.watch(folder, RecursiveMode::Recursive).ok().and(Some(watcher))
}
