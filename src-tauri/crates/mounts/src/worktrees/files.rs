//! What is done to a worktree without git.

use std::{
    collections::BTreeSet,
    fs,
    io::ErrorKind,
    path::{Path, PathBuf},
};

use city_protocol::{Code, Error, Result};

use crate::{
    Problem, read_bytes, read_start,
    spot::{Missing, Spot},
};

pub const CHANGE_THE_LIST: &str =
    "Change the list of files to copy in the repository's settings, then try again.";
const MAX_COPIED_BYTES: u64 = 100 << 20;

/// The folder of a checkout's history and settings. An agent can write a `.git` file that names any
/// repository, so that repository must name the checkout too.
pub fn common_folder(checkout: &Path) -> Option<PathBuf> {
    let marker = checkout.join(".git");
    let common = match marker.symlink_metadata().ok()?.is_dir() {
        true => marker,
        false => {
            let own = named(checkout, ".git", "gitdir: ").filter(|own| belongs(own, checkout))?;
            own.parent().filter(|it| it.ends_with("worktrees"))?.parent()?.to_owned()
        }
    };
    (common.join("HEAD").is_file() && common.join("objects").is_dir()).then_some(common)
}

/// The path that a small file of git's holds after `lead`, as real as it can be made.
fn named(folder: &Path, file: &str, lead: &str) -> Option<PathBuf> {
    let text = String::from_utf8(read_start(folder, file.as_ref(), 8192).ok()?).ok()?;
    let path = folder.join(text.strip_prefix(lead)?.trim_end_matches(['\r', '\n']));
    Some(dunce::canonicalize(&path).unwrap_or(path))
}

fn belongs(own: &Path, worktree: &Path) -> bool {
    named(own, "gitdir", "") == Some(worktree.join(".git"))
}

/// Removes a worktree and git's note of it, through no link. `git worktree remove` would go through
/// a junction, and `git worktree prune` would also forget the owner's own on an unplugged drive.
pub fn remove(checkout: &Path, worktree: &Path) -> Result<()> {
    let notes = common_folder(checkout).and_then(|it| fs::read_dir(it.join("worktrees")).ok());
    let notes = notes.into_iter().flatten().flatten().map(|entry| entry.path());
    let notes: Vec<_> = notes.filter(|own| belongs(own, worktree)).collect();
    // Out of the way first: half a worktree would look like work that deletes the other half.
    let aside = worktree.with_extension("removed");
    clear(&aside)?;
    match fs::rename(worktree, &aside) {
        Err(cause) if cause.kind() != ErrorKind::NotFound => {
            return Err(Error::io("remove", worktree, cause));
        }
        _ => notes.iter().try_for_each(|note| clear(note))?,
    }
    clear(&aside)
}

fn clear(folder: &Path) -> Result<()> {
    match fs::remove_dir_all(folder) {
        Err(cause) if cause.kind() != ErrorKind::NotFound => {
            Err(Error::io("remove", folder, cause))
        }
        _ => Ok(()),
    }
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
