//! Puts files back as they were. Each step looks at what is there, so it is harmless to repeat.

use std::{
    collections::HashSet,
    ffi::OsStr,
    io::ErrorKind,
    path::{Path, PathBuf},
};

use super::{
    edits::{Edit, Outcome},
    record::Watched,
    store::{self, Store},
    tree::{self, Item},
};
use crate::{
    confined::Problem,
    files,
    spot::{Missing, Spot, unwritable},
    walk::Found,
};

/// Leaves room in a file name for what is added to it.
const MAX_STEM_BYTES: usize = 180;

/// Why one file could not be undone, in sentences.
struct Failure(String);

impl From<Problem> for Failure {
    fn from(problem: Problem) -> Self {
        Self(format!("It could not be undone: {problem}."))
    }
}

pub struct Restorer<'a> {
    store: &'a Store,
    mounts: &'a [Watched],
    /// Mounts that have gone since the turn, as an unplugged drive has.
    gone: HashSet<usize>,
    /// Links that the turn replaced. Nothing of the turn's is behind one that is back.
    links: HashSet<PathBuf>,
}

impl<'a> Restorer<'a> {
    pub fn new(store: &'a Store, mounts: &'a [Watched], all: &[Edit]) -> Self {
        let is_gone = |mount: &usize| {
            mounts[*mount].target.symlink_metadata().is_err()
                && !all.iter().any(|edit| edit.mount == *mount && edit.path.is_empty())
        };
        let links = all.iter().filter(|edit| matches!(edit.before, Some(Item::Link(_))));
        let links = links.map(|edit| edit.whole_path(mounts)).collect();
        Self { store, mounts, gone: (0..mounts.len()).filter(is_gone).collect(), links }
    }

    /// Gives each edit its outcome. They must be in the order of their paths.
    pub fn undo(&self, edits: &mut [&mut Edit]) {
        let mut swept = HashSet::new();
        for edit in edits.iter_mut() {
            edit.outcome = None;
            // Whatever stands in the way here is met again, and reported, by the steps below.
            let Ok(spot) = self.spot(edit, Missing::Refuse) else { continue };
            if swept.insert(spot.above.clone()) {
                spot.sweep();
            }
            if edit.before.iter().chain(&edit.after).any(Item::is_folder) {
                let _ = spot.set_folder_mode(|mode| mode | 0o700);
            }
        }
        let failed = |Failure(why)| Outcome::Failed(why);
        for edit in edits.iter_mut().rev() {
            edit.outcome = self.clear(edit).unwrap_or_else(|failure| Some(failed(failure)));
        }
        for edit in edits.iter_mut().filter(|edit| edit.outcome.is_none()) {
            edit.outcome = Some(self.put_back(edit).unwrap_or_else(failed));
        }
        for edit in edits.iter_mut().rev() {
            let mut folders = edit.before.iter().chain(&edit.after).filter(|it| it.is_folder());
            if let Some(&Item::Folder { mode }) = folders.next()
                && let Ok(spot) = self.spot(edit, Missing::Refuse)
            {
                // Some drives have no modes, and the content matters more.
                let _ = spot.set_folder_mode(|_| mode);
            }
        }
    }

    fn spot(&self, edit: &Edit, missing: Missing) -> Result<Spot, Problem> {
        if self.gone.contains(&edit.mount) {
            return Err(Problem::MountGone);
        }
        tree::spot(&self.mounts[edit.mount].target, &edit.path, missing)
    }

    /// Removes what the turn left, unless the earlier item can replace it in one step. Gives an
    /// outcome if there is no more to do.
    fn clear(&self, edit: &Edit) -> Result<Option<Outcome>, Failure> {
        let Some(after) = &edit.after else { return Ok(None) };
        if edit.before.as_ref().is_some_and(|before| before.is_folder() == after.is_folder()) {
            return Ok(None);
        }
        let ending = |outcome| Ok(edit.before.is_none().then_some(outcome));
        let is_behind_link =
            || edit.whole_path(self.mounts).ancestors().any(|it| self.links.contains(it));
        let spot = match self.spot(edit, Missing::Refuse) {
            Err(Problem::NoFile | Problem::NotFolder) => return ending(Outcome::Undone),
            Err(Problem::ThroughLink) if is_behind_link() => return ending(Outcome::Undone),
            spot => spot?,
        };
        let seen = spot.look()?;
        match identify(&spot, &seen)? {
            None => {}
            Some(Item::Folder { .. }) if after.is_folder() => match spot.remove_folder() {
                Err(Problem::Unwritable(ErrorKind::DirectoryNotEmpty)) => {
                    return ending(Outcome::Kept);
                }
                removed => removed?,
            },
            Some(now) if is_turns_own(&now, edit) => {
                spot.refuse_disturbed(&seen)?;
                spot.folder.remove_file(&spot.name).map_err(unwritable)?;
            }
            Some(_) => return ending(Outcome::Kept),
        }
        ending(Outcome::Undone)
    }

    fn put_back(&self, edit: &Edit) -> Result<Outcome, Failure> {
        let Some(mut wanted) = edit.before.clone() else { return Ok(Outcome::Undone) };
        let spot = self.spot(edit, Missing::Make)?;
        let seen = spot.look()?;
        if wanted.is_folder() {
            match seen {
                None => spot.folder.create_dir(&spot.name).map_err(unwritable)?,
                Some(Found::Folder) => spot.set_folder_mode(|mode| mode | 0o700)?,
                Some(Found::OnlineOnly) => return Err(Problem::OnlineOnly.into()),
                Some(_) => return Ok(Outcome::Kept),
            }
            return Ok(Outcome::Undone);
        }
        let now = identify(&spot, &seen)?;
        // A mode that was set after the turn is a later edit too.
        if let (Item::File { mode, .. }, Some(Item::File { mode: left, .. })) =
            (&mut wanted, &edit.after)
            && let Some(Item::File { mode: later, .. }) = &now
            && later != left
        {
            *mode = *later;
        }
        match &now {
            Some(now) if *now == wanted => {}
            Some(now) if is_turns_own(now, edit) => self.place(&spot, &seen, &wanted)?,
            None if edit.after.as_ref().is_none_or(Item::is_folder) => {
                self.place(&spot, &seen, &wanted)?;
            }
            _ => return self.keep_both(spot, &wanted),
        }
        Ok(Outcome::Undone)
    }

    fn keep_both(&self, mut spot: Spot, wanted: &Item) -> Result<Outcome, Failure> {
        let name = spot.name.clone();
        for number in 1.. {
            spot.name = name_of_copy(&name, number).into();
            match spot.look()? {
                None => self.place(&spot, &None, wanted)?,
                seen if identify(&spot, &seen).is_ok_and(|it| it.as_ref() == Some(wanted)) => {}
                _ => continue,
            }
            break;
        }
        Ok(Outcome::KeptBoth(spot.name.display().to_string()))
    }

    fn place(&self, spot: &Spot, seen: &Option<Found>, item: &Item) -> Result<(), Failure> {
        let undisturbed = || spot.refuse_disturbed(seen);
        undisturbed()?;
        match item {
            Item::File { content, mode } => {
                let bytes = self.store.get(content).map_err(|error| Failure(error.to_string()))?;
                Ok(spot.replace(Some(*mode), &bytes, undisturbed)?)
            }
            Item::Link(to) => Ok(spot.link(Path::new(to))?),
            Item::Folder { .. } | Item::Uncopied(_) => Err(Problem::NotRegular.into()),
        }
    }
}

/// Whether `now` is just what the turn left, of which the store has a copy.
fn is_turns_own(now: &Item, edit: &Edit) -> bool {
    edit.doubt.is_none()
        && match (now, &edit.after) {
            (Item::File { content, .. }, Some(after)) => after.content() == Some(*content),
            (Item::Link(_), Some(after)) => after == now,
            _ => false,
        }
}

/// What is at a spot now, going by its content, since a sync client may have changed its stamp.
fn identify(spot: &Spot, seen: &Option<Found>) -> Result<Option<Item>, Problem> {
    let Some(seen) = seen else { return Ok(None) };
    Ok(Some(match seen {
        Found::File(_) => {
            let limit = super::Limits::default().file_bytes;
            match files::read_in(&spot.folder, &spot.above, &spot.name, limit) {
                Ok((bytes, it)) => Item::File { content: store::digest(&bytes), mode: it.mode },
                Err(why @ (Problem::LargerThan(_) | Problem::Denied)) => {
                    Item::Uncopied((&why).into())
                }
                Err(problem) => return Err(problem),
            }
        }
        Found::Link(to) => Item::Link(to.into()),
        Found::Folder => Item::Folder { mode: spot.mode()? },
        Found::OnlineOnly => return Err(Problem::OnlineOnly),
        Found::Denied(kind) => return Err((*kind).into()),
    }))
}

/// It keeps the ending, so that it opens in the same app.
fn name_of_copy(name: &OsStr, number: u32) -> String {
    let name = Path::new(name);
    let stem = name.file_stem().unwrap_or_default().to_string_lossy();
    let fitting = stem.char_indices().take_while(|(at, _)| *at < MAX_STEM_BYTES);
    let stem: String = fitting.map(|(_, letter)| letter).collect();
    let number = if number > 1 { format!(" {number}") } else { String::new() };
    let ending = name.extension().map(|it| format!(".{}", it.display())).unwrap_or_default();
    format!("{stem} (earlier version{number}){ending}")
}
