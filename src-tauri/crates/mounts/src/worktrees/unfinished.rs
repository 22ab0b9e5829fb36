//! Operations that git has begun and waits to go on with.

use std::path::{Path, PathBuf};

use city_protocol::{Code, Error, Result};

use super::layout::{line, named, notes};

/// What each operation leaves in a worktree's note, its name, and the command that gives it up.
/// Those that take several steps come first, since a step leaves its own marks too.
const SEQUENCES: [(&str, &str, &str); 5] = [
    ("rebase-merge", "a rebase", "git rebase --abort"),
    ("rebase-apply/applying", "the applying of patches", "git am --abort"),
    ("rebase-apply", "a rebase", "git rebase --abort"),
    ("sequencer", "a series of cherry-picks or reverts", "git cherry-pick --abort"),
    ("BISECT_START", "a bisection", "git bisect reset"),
];
const STEPS: [(&str, &str, &str); 3] = [
    ("MERGE_HEAD", "a merge", "git merge --abort"),
    ("CHERRY_PICK_HEAD", "a cherry-pick", "git cherry-pick --abort"),
    ("REVERT_HEAD", "a revert", "git revert --abort"),
];

/// Whether giving up the operation in this note would put a branch or a head back where it was.
pub fn is_in_sequence(note: &Path) -> bool {
    SEQUENCES.iter().any(|(mark, ..)| note.join(mark).exists())
}

/// The branch that a worktree has left for the time of a rebase or a bisection.
pub fn branch_in_sequence(note: &Path) -> Option<String> {
    let rebased = ["rebase-merge/head-name", "rebase-apply/head-name"];
    let bisected = || line(note, "BISECT_START").map(|name| super::git::full(&name));
    rebased.iter().find_map(|file| line(note, file)).or_else(bisected)
}

/// Refuses a merge while any worktree of the repository is in the middle of something. A conflict
/// that an agent is resolving in a worktree below `ours` moves no branch of the owner's.
pub fn refuse_unfinished(common: &Path, ours: &Path) -> Result<()> {
    for note in notes(common).iter().map(|note| common.join(note)) {
        let marker = named(&note, "gitdir", "").unwrap_or_else(|| common.to_owned());
        let folder: PathBuf = match marker.parent() {
            Some(checkout) if marker.ends_with(".git") => checkout.to_owned(),
            _ => marker,
        };
        let steps = STEPS.iter().filter(|_| !folder.starts_with(ours));
        let found = SEQUENCES.iter().chain(steps).find(|(mark, ..)| note.join(mark).exists());
        if let Some((_, operation, command)) = found {
            let folder = folder.display();
            return Err(Error::new(
                Code::WrongState,
                format!("Nothing was merged, since {operation} is unfinished in {folder}."),
                format!("Finish it, or give it up with `{command}`. Then merge again."),
            )
            .owner_message(format!("Other work on {folder} was left half done."))
            .owner_hint("Finish or cancel it in the program that began it, then accept again."));
        }
    }
    Ok(())
}
