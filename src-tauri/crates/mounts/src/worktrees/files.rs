//! What is done to a worktree without git.

use std::{
    collections::BTreeSet,
    fs, io,
    path::{Path, PathBuf},
};

use city_files::remove_folder;
use city_protocol::{Code, Error, Result};

use super::{
    git::full,
    layout::{belongs, common_folder, named},
};
use crate::{
    Problem, read_bytes,
    spot::{Missing, Spot},
};

pub const CHANGE_THE_LIST: &str =
    "Change “Extra files to copy” in Settings, under Code projects, then try again.";
const MAX_COPIED_BYTES: u64 = 100 << 20;

/// Makes git's note of a task's worktree name it again, after the home folder has been moved. A
/// note that git has pruned since then is made anew, on `branch`.
pub fn relink(checkout: &Path, worktree: &Path, branch: &str) -> Result<()> {
    let found = common_folder(checkout).zip(named(worktree, ".git", "gitdir: "));
    let Some((common, former)) = found else { return Ok(()) };
    let notes = common.join("worktrees");
    if former.parent() == Some(&notes) && belongs(&former, worktree) {
        return Ok(());
    }
    // A pruned note's name may have gone to another worktree, whose path does not end as ours does.
    let end: PathBuf = worktree.iter().skip(worktree.iter().count().saturating_sub(3)).collect();
    let is_ours =
        |note: &PathBuf| named(note, "gitdir", "").is_some_and(|it| it.ends_with(end.join(".git")));
    let name = former.file_name().unwrap_or_default().to_string_lossy();
    let numbered = (1..).map(|n: u32| notes.join(format!("{name}{n}")));
    let mut choices = [notes.join(&*name)].into_iter().chain(numbered);
    let note = choices.find(|it| is_ours(it) || !it.exists()).unwrap_or_default();
    let write = || {
        if !note.exists() {
            make_note(&common, &note, &format!("ref: {}", full(branch)))?;
        }
        fs::write(note.join("gitdir"), format!("{}\n", worktree.join(".git").display()))?;
        fs::write(worktree.join(".git"), format!("gitdir: {}\n", note.display()))
    };
    write().map_err(|cause| Error::io("mend", &note, cause))
}

/// Begins git's note of a linked worktree, with the checkout's own choice of files if it is sparse.
pub fn make_note(common: &Path, note: &Path, head: &str) -> io::Result<()> {
    fs::create_dir_all(note.join("info"))?;
    if common.join("reftable").is_dir() {
        fs::create_dir_all(note.join("reftable"))?;
    }
    if fs::copy(common.join("info/sparse-checkout"), note.join("info/sparse-checkout")).is_ok() {
        let config = fs::read_to_string(common.join("config.worktree")).unwrap_or_default();
        let sparse = config.lines().filter(|it| it.to_lowercase().contains("sparsecheckout"));
        let sparse: Vec<_> = sparse.collect();
        fs::write(note.join("config.worktree"), format!("[core]\n{}\n", sparse.join("\n")))?;
    }
    fs::write(note.join("commondir"), "../..\n")?;
    fs::write(note.join("HEAD"), format!("{head}\n"))
}

/// The folders in which git has a worktree's head and index.
pub fn notes_of(checkout: &Path, worktree: &Path) -> Vec<PathBuf> {
    let notes = common_folder(checkout).and_then(|it| fs::read_dir(it.join("worktrees")).ok());
    let notes = notes.into_iter().flatten().flatten().map(|entry| entry.path());
    notes.filter(|own| belongs(own, worktree)).collect()
}

/// Removes a worktree and git's note of it, through no link. `git worktree remove` would go through
/// a junction, and `git worktree prune` would also forget the owner's own on an unplugged drive.
pub fn remove(checkout: &Path, worktree: &Path) -> Result<()> {
    let notes = notes_of(checkout, worktree);
    // An empty folder is a submodule's place, beside which the name below could be taken.
    if fs::remove_dir(worktree).is_ok() || !worktree.exists() {
        notes.iter().try_for_each(|note| remove_folder(note))?;
        return Ok(());
    }
    // Out of the way first: half a worktree would look like work that deletes the other half.
    let aside = worktree.with_extension("removed");
    remove_folder(&aside)?;
    fs::rename(worktree, &aside).map_err(|cause| Error::io("remove", worktree, cause))?;
    notes.iter().try_for_each(|note| remove_folder(note))?;
    remove_folder(&aside)
}

/// Copies those of `paths` that are ordinary files, and replaces nothing.
pub fn copy(checkout: &Path, worktree: &Path, paths: BTreeSet<&str>) -> Result<Vec<String>> {
    let one = |path: &Path| {
        let (bytes, stamp) = match read_bytes(checkout, path, MAX_COPIED_BYTES) {
            Err(Problem::NoFile | Problem::NotFolder | Problem::NotRegular) => return Ok(false),
            read => read?,
        };
        let spot = Spot::reach(worktree, path, Missing::Make)?;
        if spot.look()?.is_none() {
            spot.replace(Some(stamp.mode), &bytes, || Ok(()))?;
        }
        Ok::<_, Problem>(true)
    };
    let mut copied = Vec::new();
    for path in paths {
        let refusal =
            |why| Error::new(Code::Io, format!("“{path}” was not copied: {why}."), CHANGE_THE_LIST);
        copied.extend(one(path.as_ref()).map_err(refusal)?.then(|| path.to_owned()));
    }
    Ok(copied)
}
