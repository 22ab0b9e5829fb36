//! Reading, undoing and redoing the changes that are on record, of one turn or of several as one.

use std::{
    collections::{BTreeSet, HashMap},
    fs::File,
    path::PathBuf,
};

use city_protocol::{
    Code, Error, Result,
    change::{Change, ChangeId, ChangeKind, ChangedFile, ItemKind, UndoReport, UndoState},
};
use jiff::Timestamp;

use super::{
    Checkpoints, count,
    edits::{Edit, Outcome},
    fault, history,
    item::{Body, Item},
    record::Record,
    restore::{Restorer, Step},
    rows::{Choice, Rows},
};

const PAGE: usize = 500;
/// No larger file is read to show how it differs.
const COMPARED_BYTES: u64 = 100 << 20;

/// What was at a path before a turn, or after it.
#[derive(Debug, PartialEq)]
pub enum Version {
    Absent,
    File {
        bytes: Vec<u8>,
        mode: u32,
    },
    Link(PathBuf),
    Folder {
        mode: u32,
    },
    /// With the end of a sentence on why.
    Unshown(String),
}

/// Some of the rows, and how many there are.
pub struct Page {
    pub files: Vec<ChangedFile>,
    pub more: u32,
    pub removed: u32,
}

pub struct Review<'a> {
    checkpoints: &'a Checkpoints,
    /// Oldest first.
    ids: &'a [ChangeId],
}

#[derive(Clone, Copy, PartialEq)]
enum Way {
    Back,
    Forth,
}

impl Checkpoints {
    /// Newest first.
    pub fn changes(&self) -> Result<Vec<Change>> {
        self.newest(usize::MAX, |_| true)
    }

    /// It reads no further than it must to find this many.
    pub fn newest(&self, most: usize, is_wanted: impl Fn(&Change) -> bool) -> Result<Vec<Change>> {
        let heads = self.index()?.heads(most, |it| it.change().as_ref().is_some_and(&is_wanted))?;
        Ok(heads.iter().filter_map(|head| head.change()).collect())
    }

    pub fn change(&self, id: &ChangeId) -> Result<Change> {
        self.finished(id)?.head.change().ok_or_else(|| self.unknown())
    }

    /// `ids` are given oldest first.
    pub fn review<'a>(&'a self, ids: &'a [ChangeId]) -> Review<'a> {
        Review { checkpoints: self, ids }
    }

    fn finished(&self, id: &ChangeId) -> Result<Record> {
        self.records.get(id)?.filter(|it| it.head.ending.is_some()).ok_or_else(|| self.unknown())
    }

    fn unknown(&self) -> Error {
        let days = self.limits.age.as_secs() / (24 * 60 * 60);
        let message = format!("This change is not on record. One is kept for {days} days.");
        Error::new(Code::NotFound, message, "Choose one from the list of changes.")
    }
}

impl Review<'_> {
    fn turns(&self) -> Result<Vec<Record>> {
        self.ids.iter().map(|id| self.checkpoints.finished(id)).collect()
    }

    pub fn files(&self, skip: usize) -> Result<Page> {
        let rows = Rows::of(&self.turns()?);
        let mut shown = rows.shown().into_iter().skip(skip);
        let files = shown.by_ref().take(PAGE).map(|at| self.described(&rows, at)).collect();
        Ok(Page { files, more: count(shown), removed: rows.counts().removed })
    }

    /// The file's own name, and its versions before and after.
    pub fn versions(&self, path: &str, row: Option<u32>) -> Result<(String, [Version; 2])> {
        let _in_use = self.checkpoints.using()?;
        let rows = Rows::of(&self.turns()?);
        let is_meant = |at: &usize| {
            row.is_none_or(|it| it == rows.rows[*at].number()) && rows.label(*at) == path
        };
        let meant =
            (0..rows.rows.len()).filter(is_meant).max_by_key(|at| rows.rows[*at].is_agent_s());
        let row = &rows.rows[meant.ok_or_else(not_listed)?];
        let before = &row.from.map_or(row, |from| &rows.rows[from]).edit.before;
        let version = |item: &Option<Item>| {
            let Some(Item { body, facts, .. }) = item else { return Ok(Version::Absent) };
            Ok::<_, Error>(match body {
                _ if history::folder_of(&row.edit).is_some() => {
                    Version::Unshown("it held commits and branches, which git can show".to_owned())
                }
                Body::File(it) if it.size() > COMPARED_BYTES => {
                    Version::Unshown("it was too large to compare here".to_owned())
                }
                Body::File(it) => {
                    Version::File { bytes: self.checkpoints.contents.bytes(*it)?, mode: facts.mode }
                }
                Body::Link(to) => Version::Link(to.into()),
                Body::Folder => Version::Folder { mode: facts.mode },
                Body::Uncopied(lack) | Body::Unlisted(lack) => {
                    Version::Unshown(format!("no copy was kept: {}", lack.cause()))
                }
            })
        };
        let name = row.edit.path().file_name().unwrap_or_default().display().to_string();
        Ok((name, [version(before)?, version(&row.edit.after)?]))
    }

    /// What is undone already is passed over.
    pub fn undo(&self, choice: &Choice) -> Result<UndoReport> {
        self.go(Way::Back, choice)
    }

    /// Unless rows are named, it puts back all that was undone, whoever's work that was.
    pub fn redo(&self, choice: &Choice) -> Result<UndoReport> {
        self.go(Way::Forth, &Choice { others: true, ..choice.clone() })
    }

    fn go(&self, way: Way, choice: &Choice) -> Result<UndoReport> {
        let checkpoints = self.checkpoints;
        let (_in_use, alone) = (checkpoints.using()?, checkpoints.folder.join("undoing.lock"));
        let _alone = File::create(alone).and_then(|it| it.lock().and(Ok(it))).map_err(fault)?;
        let mut turns = self.turns()?;
        let mut rows = Rows::of(&turns);
        let mut named = rows.named(choice);
        if named.is_empty() && (choice.path.is_some() || choice.rows.is_some()) {
            return Err(not_listed());
        }
        let is_left = |edit: &Edit| edit.is_undone() == (way == Way::Forth);
        named.retain(|at| is_left(&rows.rows[*at].edit));
        let mut chosen = rows.completed(&named);
        chosen.retain(|at| {
            let edit = &rows.rows[*at].edit;
            is_left(edit) || edit.before.iter().chain(&edit.after).all(Item::is_folder)
        });
        self.refuse_busy(&rows, &chosen)?;

        let outcomes = self.restore(way, &rows, &chosen);
        let tried = rows
            .shown()
            .into_iter()
            .filter(|at| chosen.contains(at) && is_left(&rows.rows[*at].edit));
        let tried: Vec<_> = tried.collect();
        let mut edits: Vec<_> = turns.iter_mut().flat_map(|turn| &mut turn.edits).collect();
        for (at, outcome) in outcomes {
            let row = &mut rows.rows[at];
            (row.edit.outcome, row.edit.hindrance) = match (way, outcome) {
                (Way::Back, outcome) => (Some(outcome), None),
                (Way::Forth, Outcome::Done) => (None, None),
                (Way::Forth, outcome) => (row.edit.outcome.take(), Some(outcome)),
            };
            for &part in &row.parts {
                (edits[part].outcome, edits[part].hindrance) =
                    (row.edit.outcome.clone(), row.edit.hindrance.clone());
            }
        }
        for turn in turns.iter_mut().filter(|_| !chosen.is_empty()) {
            let counts = Rows::of([&*turn]).counts();
            turn.head
                .ending
                .iter_mut()
                .for_each(|it| (it.counts, it.used) = (counts, Timestamp::now().into()));
            checkpoints.records.put(turn).and_then(|()| checkpoints.index()?.put(&turn.head))?;
        }
        let (left, done): (Vec<_>, Vec<_>) =
            tried.into_iter().partition(|at| is_left(&rows.rows[*at].edit));
        let exceptions = left.iter().take(PAGE).map(|at| self.described(&rows, *at)).collect();
        Ok(UndoReport { undone: count(done), not_undone: count(left), exceptions })
    }

    /// The rows of one path are undone newest first, and redone oldest first.
    fn restore(&self, way: Way, rows: &Rows, chosen: &BTreeSet<usize>) -> HashMap<usize, Outcome> {
        let places: HashMap<_, _> =
            chosen.iter().enumerate().map(|(place, at)| (*at, place)).collect();
        let step = |at: &usize| {
            let row = &rows.rows[*at];
            let Edit { path, before, after, twin, .. } = row.edit.clone();
            let (expected, wanted, twin, goes_to) = match way {
                Way::Back => (after, before, twin.map(Into::into), row.from),
                Way::Forth => (before, after, None, row.to),
            };
            let goes_to = goes_to.and_then(|it| places.get(&it).copied());
            Step { path: path.into(), expected, wanted, twin, goes_to, outcome: None }
        };
        let mut steps: Vec<_> = chosen.iter().map(step).collect();
        let (mut rounds, mut first) = (Vec::<Vec<usize>>::new(), 0);
        for same in steps.chunk_by(|one, other| one.path == other.path) {
            rounds.resize(rounds.len().max(same.len()), Vec::new());
            for nth in 0..same.len() {
                rounds[same.len() - 1 - nth].push(first + nth);
            }
            first += same.len();
        }
        if way == Way::Forth {
            rounds.reverse();
        }
        let version = if way == Way::Back { "earlier" } else { "undone" };
        let restorer = Restorer::new(&self.checkpoints.contents, &rows.mounts, version, &steps);
        rounds.iter().for_each(|due| restorer.restore(&mut steps, due));

        let outcomes = steps.into_iter().map(|step| step.outcome.unwrap_or(Outcome::Kept));
        let mut outcomes: HashMap<_, _> = chosen.iter().copied().zip(outcomes).collect();
        rows.share_troubles(&mut outcomes);
        outcomes
    }

    /// An undo under a running turn would race with it.
    fn refuse_busy(&self, rows: &Rows, chosen: &BTreeSet<usize>) -> Result<()> {
        let edits =
            || chosen.iter().map(|at| &rows.rows[*at].edit).filter(|it| !it.is_folder_s_date());
        let busy = self
            .checkpoints
            .running()?
            .into_iter()
            .find(|turn| edits().any(|it| turn.reaches(it.path())));
        busy.map_or(Ok(()), |turn| {
            let message =
                format!("Nothing was done, since “{}” is working in that folder.", turn.head.agent);
            Err(Error::new(Code::Conflict, message, "Stop it or let it finish, then try again."))
        })
    }

    fn described(&self, rows: &Rows, at: usize) -> ChangedFile {
        let row = &rows.rows[at];
        let (edit, from) = (&row.edit, row.from.map(|from| &rows.rows[from].edit));
        let note = |outcome: &Outcome, version: &str| match outcome {
            Outcome::Done => None,
            Outcome::KeptBoth(copy) => Some(format!(
                "It may hold someone else's edit, so it was left as it is. The {version} version is \
                 beside it, as “{copy}”."
            )),
            Outcome::Kept => Some("It was changed again later, so it was kept.".to_owned()),
            Outcome::Failed(why) => Some(why.clone()),
        };
        let (undo, note) = match (&edit.outcome, self.obstacle(edit).filter(|_| from.is_none())) {
            (Some(Outcome::Done), _) => {
                (UndoState::Undone, edit.hindrance.as_ref().and_then(|it| note(it, "undone")))
            }
            (_, Some(why)) => (UndoState::Impossible, Some(why)),
            (None, _) => (UndoState::Possible, None),
            (Some(it @ Outcome::KeptBoth(_)), _) => (UndoState::KeptBoth, note(it, "earlier")),
            (Some(it @ Outcome::Kept), _) => (UndoState::Kept, note(it, "earlier")),
            (Some(it @ Outcome::Failed(_)), _) => (UndoState::Failed, note(it, "earlier")),
        };
        let kind = row.kind();
        let replaced =
            (kind == ChangeKind::Moved && rows.removes(at) && undo == UndoState::Possible)
                .then(|| "It took the place of a file of that name.".to_owned());
        let item = match from.unwrap_or(edit).before.as_ref().or(edit.after.as_ref()) {
            _ if history::folder_of(edit).is_some() => ItemKind::History,
            Some(Item { body: Body::Link(_), .. }) => ItemKind::Link,
            Some(item) if item.is_folder() => ItemKind::Folder,
            _ => ItemKind::File,
        };
        ChangedFile {
            row: row.number(),
            path: rows.label(at),
            from: row.from.map(|from| rows.label(from)),
            kind,
            item,
            by: edit.cause.author(),
            evidence: edit.cause.evidence(),
            undo,
            note: note.or(replaced),
        }
    }

    /// Why undo cannot touch it.
    fn obstacle(&self, edit: &Edit) -> Option<String> {
        let lack = |item: &Item| match item.content() {
            Some(it) if self.checkpoints.contents.has(it) => None,
            Some(_) => Some("it was written over where it was kept".to_owned()),
            None => item.lack().map(|lack| lack.cause()),
        };
        match (&edit.before, &edit.after) {
            (Some(before), _) => {
                Some(format!("There is no copy of the earlier version: {}.", lack(before)?))
            }
            (None, after) => {
                Some(format!("Undo leaves it, having no copy of it: {}.", lack(after.as_ref()?)?))
            }
        }
    }
}

fn not_listed() -> Error {
    let hint = "Write the path as the change lists it, beginning with the mount's name.";
    Error::new(Code::NotFound, "The change holds no such file.", hint)
        .owner_hint("Choose one from the list of changes.")
}
