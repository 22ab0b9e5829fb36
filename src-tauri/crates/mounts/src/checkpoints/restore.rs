//! Takes files from one state to another, for undo and redo alike. Each step looks at what is
//! there, so it is harmless to repeat, and only what the store holds is ever written over.

use std::{
    collections::{HashMap, HashSet},
    io::ErrorKind,
    path::{Path, PathBuf},
};

use super::{
    contents::Contents,
    edits::{Outcome, whole},
    item::{Body, Item},
    placing::{Failure, Present},
    record::{Watched, mount_of},
    tree,
};
use crate::{
    confined::Problem,
    spot::{Missing, Spot, unwritable},
    walk::is_git,
};

/// Leaves room in a file name for what is added to it.
const MAX_STEM_BYTES: usize = 180;

pub struct Step {
    pub path: PathBuf,
    /// What should be there now.
    pub expected: Option<Item>,
    pub wanted: Option<Item>,
    /// Another name of the wanted file.
    pub twin: Option<PathBuf>,
    /// The step at whose path the expected file belongs.
    pub goes_to: Option<usize>,
    pub outcome: Option<Outcome>,
}

pub struct Restorer<'a> {
    contents: &'a Contents,
    mounts: &'a [Watched],
    /// What the name of a copy that is put beside a later edit calls it.
    version: &'a str,
    /// Mounts that have gone since the turn, as an unplugged drive has.
    gone: HashSet<&'a Path>,
    /// Links that are wanted back. Nothing is looked for behind one.
    links: HashSet<PathBuf>,
}

impl<'a> Restorer<'a> {
    pub fn new(
        contents: &'a Contents,
        mounts: &'a [Watched],
        version: &'a str,
        all: &[Step],
    ) -> Self {
        let is_gone = |target: &&Path| {
            target.symlink_metadata().is_err()
                && !all.iter().any(|step| step.path == *target && step.expected.is_none())
        };
        let gone = mounts.iter().map(|mount| mount.target.as_path()).filter(is_gone).collect();
        let is_link = |step: &&Step| matches!(step.wanted, Some(Item { body: Body::Link(_), .. }));
        let links = all.iter().filter(is_link).map(|step| step.path.clone()).collect();
        Self { contents, mounts, version, gone, links }
    }

    /// Gives an outcome to each of the steps `due`, which are of different paths, and in order.
    pub fn restore(&self, steps: &mut [Step], due: &[usize]) {
        self.spare_used_repositories(steps, due);
        let dates = self.open_up(steps, due);
        let follows = self.move_back(steps, due);
        let mut order: Vec<_> =
            due.iter().copied().filter(|at| !follows.contains_key(at)).collect();
        order.sort_by(|one, other| steps[*one].path.cmp(&steps[*other].path));

        let failed = |Failure(why)| Outcome::Failed(why);
        for &at in order.iter().rev().filter(|at| steps[**at].outcome.is_none()).collect::<Vec<_>>()
        {
            steps[at].outcome = self.clear(&steps[at]).unwrap_or_else(|it| Some(failed(it)));
        }
        for &at in &order {
            if steps[at].outcome.is_none() {
                steps[at].outcome = Some(self.put_back(&steps[at]).unwrap_or_else(failed));
            }
        }
        for &at in &order {
            self.keep_under_one_name(steps, at);
        }
        follows.iter().for_each(|(&at, &leader)| steps[at].outcome = steps[leader].outcome.clone());
        self.close_up(steps, &order, &dates);
    }

    /// A repository that is to go stays whole if anything in it has been added or changed since.
    fn spare_used_repositories(&self, steps: &mut [Step], due: &[usize]) {
        for &at in due {
            let Step { path: git, expected: Some(top), wanted: None, .. } = &steps[at] else {
                continue;
            };
            if !top.is_folder() || !git.file_name().is_some_and(is_git) {
                continue;
            }
            let inside: Vec<_> =
                due.iter().copied().filter(|it| steps[*it].path.starts_with(git)).collect();
            let known: HashSet<_> = inside.iter().map(|it| steps[*it].path.as_path()).collect();
            let is_as_left = |Step { path, expected, .. }: &Step| {
                let Ok(present) = self.present(path, Missing::Refuse) else { return true };
                if present.is_folder() {
                    let mut entries = path.read_dir().into_iter().flatten().flatten();
                    return entries.all(|it| known.contains(it.path().as_path()));
                }
                let is_kept = |it| present.is_kept_as(it).unwrap_or(false);
                present.facts.is_none() || expected.as_ref().is_some_and(is_kept)
            };
            if !inside.iter().all(|it| is_as_left(&steps[*it])) {
                inside.into_iter().for_each(|it| steps[it].outcome = Some(Outcome::Kept));
            }
        }
    }

    fn spot(&self, path: &Path, missing: Missing) -> Result<Spot, Problem> {
        let (mount, within) = mount_of(self.mounts, path).ok_or(Problem::Outside)?;
        if self.gone.contains(mount.target.as_path()) {
            return Err(Problem::MountGone);
        }
        tree::spot(&mount.target, within.as_os_str(), missing)
    }

    fn present(&self, path: &Path, missing: Missing) -> Result<Present<'_>, Problem> {
        Present::at(self.spot(path, missing)?, self.contents)
    }

    /// Lets the folders be written, and gives the mode and date that each had.
    fn open_up(&self, steps: &[Step], due: &[usize]) -> HashMap<usize, (u32, Option<i64>)> {
        let (mut swept, mut dates) = (HashSet::new(), HashMap::new());
        for &at in due {
            let step = &steps[at];
            // Whatever stands in the way here is met again, and reported, by the steps below.
            let Ok(present) = self.present(&step.path, Missing::Refuse) else { continue };
            if swept.insert(present.spot.above.clone()) {
                present.spot.sweep();
            }
            if let Some(facts) = present.facts.filter(|_| present.is_folder()) {
                dates.insert(at, (facts.mode, facts.modified));
                // One that was locked after the turn stays so.
                if step.expected.as_ref().is_none_or(|it| it.facts.mode == facts.mode) {
                    let _ = present.spot.change_mode(|mode| mode | 0o700);
                }
            }
        }
        dates
    }

    /// Gives the folders their modes and dates, now that what is inside them is done.
    fn close_up(
        &self,
        steps: &[Step],
        order: &[usize],
        found: &HashMap<usize, (u32, Option<i64>)>,
    ) {
        for &at in order.iter().rev() {
            let Step { path, wanted, expected, .. } = &steps[at];
            let Ok(present) = self.present(path, Missing::Refuse) else { continue };
            if !present.is_folder() {
                continue;
            }
            let (expected, found) = (expected.as_ref(), found.get(&at));
            let Some(mut wanted) = wanted.clone().filter(|it| it.body == Body::Folder) else {
                if let Some((mode, _)) = found {
                    present.spot.change_mode(|_| *mode).ok();
                }
                continue;
            };
            // A mode or a date from after the turn stands.
            if let Some((&(mode, modified), left)) = found.zip(expected.map(|it| it.facts)) {
                wanted.facts.mode = if mode == left.mode { wanted.facts.mode } else { mode };
                wanted.facts.modified = wanted.facts.modified.filter(|_| modified == left.modified);
            }
            present.dress(&wanted, expected);
        }
    }

    /// Renames what was only moved, so that it is the very same file or folder again, and a folder
    /// takes along what has no copy. Gives the steps that are thereby one with another.
    fn move_back(&self, steps: &mut [Step], due: &[usize]) -> HashMap<usize, usize> {
        let (mut follows, is_due) = (HashMap::new(), HashSet::<_>::from_iter(due));
        for &at in due {
            let Some(to) = steps[at].goes_to.filter(|to| is_due.contains(to)) else { continue };
            if steps[at].path != steps[to].path {
                match self.rename(&steps[at], &steps[to], due.len() == steps.len()) {
                    Ok(false) => continue,
                    Ok(true) => {}
                    Err(Failure(why)) => {
                        [at, to]
                            .into_iter()
                            .for_each(|it| steps[it].outcome = Some(Outcome::Failed(why.clone())));
                        continue;
                    }
                }
                let (old, new) = (steps[at].path.clone(), steps[to].path.clone());
                if steps[at].expected.as_ref().is_some_and(Item::is_folder) {
                    for step in steps.iter_mut().filter(|step| step.wanted.is_none()) {
                        if let Ok(within) = step.path.strip_prefix(&old) {
                            step.path = whole(&new, within);
                        }
                    }
                }
            }
            steps[to].expected = steps[at].expected.take();
            if steps[at].wanted.is_none() {
                follows.insert(at, to);
            }
        }
        follows
    }

    /// A folder is renamed only if `is_all` to be done at once, since later steps would lose track.
    fn rename(&self, step: &Step, to: &Step, is_all: bool) -> Result<bool, Failure> {
        let Some(expected) = step.expected.as_ref().filter(|_| to.expected.is_none()) else {
            return Ok(false);
        };
        let Ok(present) = self.present(&step.path, Missing::Refuse) else { return Ok(false) };
        let is_nested = step.path.starts_with(&to.path) || to.path.starts_with(&step.path);
        let may = !is_nested && (!expected.is_folder() || (is_all && step.wanted.is_none()));
        if !may || !present.is(expected)? {
            return Ok(false);
        }
        present.spot.refuse_open()?;
        let target = self.present(&to.path, Missing::Make);
        let Some(target) = target.ok().filter(|it| it.facts.is_none()) else { return Ok(false) };
        let (from, to) = (&present.spot, &target.spot);
        Ok(from.folder.rename(&from.name, &to.folder, &to.name).is_ok())
    }

    /// Removes what is expected, unless the wanted item can replace it in one step. Gives an
    /// outcome if there is no more to do.
    fn clear(&self, step: &Step) -> Result<Option<Outcome>, Failure> {
        let Some(expected) = &step.expected else { return Ok(None) };
        if step.wanted.as_ref().is_some_and(|it| it.is_folder() == expected.is_folder()) {
            return Ok(None);
        }
        let ending = |outcome| Ok(step.wanted.is_none().then_some(outcome));
        let is_behind_link = || step.path.ancestors().any(|it| self.links.contains(it));
        let present = match self.present(&step.path, Missing::Refuse) {
            Err(Problem::NoFile | Problem::NotFolder) => return ending(Outcome::Done),
            Err(Problem::ThroughLink) if is_behind_link() => return ending(Outcome::Done),
            present => present?,
        };
        if present.is_folder() && expected.is_folder() {
            match present.spot.remove_folder() {
                Err(Problem::Unwritable(ErrorKind::DirectoryNotEmpty)) => {
                    return ending(Outcome::Kept);
                }
                removed => removed?,
            }
        } else if present.is_kept_as(expected)? {
            present.remove()?;
        } else if present.facts.is_some() {
            return ending(Outcome::Kept);
        }
        ending(Outcome::Done)
    }

    fn put_back(&self, step: &Step) -> Result<Outcome, Failure> {
        let Some(wanted) = &step.wanted else { return Ok(Outcome::Done) };
        let (present, expected) =
            (self.present(&step.path, Missing::Make)?, step.expected.as_ref());
        if wanted.is_folder() && present.is_folder() {
            return Ok(Outcome::Done);
        }
        if wanted.body == Body::Folder {
            if present.facts.is_some() {
                return Ok(Outcome::Kept);
            }
            return Ok(present
                .spot
                .folder
                .create_dir(&present.spot.name)
                .map_err(unwritable)
                .and(Ok(Outcome::Done))?);
        }
        let dressed = present.with_later_facts(wanted, expected);
        // A file that has been made unreadable is still the same file.
        if let Some(facts) = present.facts.filter(|it| it.identity() == wanted.facts.identity()) {
            let _ = present.spot.change_mode(|_| facts.mode | 0o400);
        }
        if present.is(wanted)? {
            present.dress(&dressed, expected);
            return Ok(Outcome::Done);
        }
        let is_free = match expected.filter(|it| !it.is_folder()) {
            _ if present.facts.is_none() && is_in_git(&step.path) => true,
            Some(expected) => present.is_kept_as(expected)?,
            None => present.facts.is_none(),
        };
        if !is_free {
            return self.keep_both(step, wanted);
        }
        let twin = step.twin.as_ref().and_then(|twin| self.present(twin, Missing::Refuse).ok());
        present.place(&dressed, twin).and(Ok(Outcome::Done))
    }

    fn keep_both(&self, step: &Step, wanted: &Item) -> Result<Outcome, Failure> {
        let in_git = is_in_git(&step.path);
        if in_git && !step.path.iter().any(|name| name == "heads" || name == "tags") {
            return Ok(Outcome::Kept);
        }
        for number in 1.. {
            let mut name = name_of_copy(&step.path, self.version, number);
            if in_git {
                // The name of a branch holds no space.
                name = name.replace(['(', ')'], "").replace(' ', "-");
            }
            let spot = Spot { name: name.clone().into(), ..self.spot(&step.path, Missing::Make)? };
            let present = Present::at(spot, self.contents)?;
            if present.facts.is_none() {
                present.place(wanted, None)?;
            } else if !present.is(wanted).unwrap_or(false) {
                continue;
            }
            return Ok(Outcome::KeptBoth(name));
        }
        Ok(Outcome::Kept)
    }

    /// A file that could not be given its other name keeps the one that it had.
    fn keep_under_one_name(&self, steps: &mut [Step], at: usize) {
        let Step { path, expected: Some(expected), wanted: None, goes_to: Some(to), .. } =
            &steps[at]
        else {
            return;
        };
        let failure = steps[*to].outcome.clone().filter(|it| matches!(it, Outcome::Failed(_)));
        if failure.is_some() {
            let present = self.present(path, Missing::Make).ok().filter(|it| it.facts.is_none());
            if let Some(present) = present {
                present.place(expected, None).ok();
            }
            steps[at].outcome = failure;
        }
    }
}

fn is_in_git(path: &Path) -> bool {
    path.iter().rev().skip(1).any(is_git)
}

/// It keeps the ending, so that it opens in the same app.
pub(crate) fn name_of_copy(path: &Path, version: &str, number: u32) -> String {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let fitting = stem.char_indices().take_while(|(at, _)| *at < MAX_STEM_BYTES);
    let stem: String = fitting.map(|(_, letter)| letter).collect();
    let number = if number > 1 { format!(" {number}") } else { String::new() };
    let ending = path.extension().map(|it| format!(".{}", it.display())).unwrap_or_default();
    format!("{stem} ({version} version{number}){ending}")
}
