//! What a turn did inside a repository's `.git`. It is shown and undone as one thing, and undo only
//! puts back: removing an object would break the commits that were made on top of it. Only a
//! repository that the turn made goes again, whole, and only while nobody has used it.

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
};

use super::{authors::Span, edits::Edit};
use crate::walk::is_git;

/// What git rewrites even when it only reads.
const SCRATCH: [&str; 5] = ["index", "COMMIT_EDITMSG", "FETCH_HEAD", "ORIG_HEAD", "gc.log"];

/// The `.git` folder that an edit is of, or is in.
pub fn folder_of(edit: &Edit) -> Option<&Path> {
    let is_file = edit.before.iter().chain(&edit.after).all(|item| !item.is_folder());
    let places = edit.path().ancestors().skip(usize::from(is_file));
    places.filter(|place| place.file_name().is_some_and(is_git)).last()
}

/// Whether it took or changed something that the owner would miss.
pub fn is_harm(edit: &Edit) -> bool {
    let name = edit.path().file_name().unwrap_or_default();
    let is_scratch = SCRATCH.iter().any(|it| name == *it) && edit.after.is_some();
    edit.before.as_ref().is_some_and(|before| !before.is_folder())
        && !is_scratch
        && !edit.both().is_some_and(|(before, after)| before.is_like(after))
}

/// Whether it is the coming of a `.git` folder itself.
pub fn is_founding(edit: &Edit) -> bool {
    edit.before.is_none() && folder_of(edit) == Some(edit.path())
}

/// The `.git` folders that the agent alone has made since the turn `started`.
fn founded(edits: &[Edit], started: i64) -> HashSet<PathBuf> {
    let is_new = |edit: &&Edit| {
        let born = edit.after.as_ref().and_then(|it| it.facts.born);
        is_founding(edit) && born.is_some_and(|born| Span::of_stamp(born).to >= started)
    };
    let mut founded: HashSet<_> = edits.iter().filter(is_new).map(|it| it.path().into()).collect();
    for edit in edits.iter().filter(|it| it.before.is_some() || !it.cause.is_agent_s()) {
        folder_of(edit).map(|git| founded.remove(git));
    }
    founded
}

/// Drops the edits in every older `.git` that came to no harm, and all that was only added to one.
pub fn keep_harm(edits: &mut Vec<Edit>, started: i64) {
    let founded = founded(edits, started);
    // What others do to a repository is their own business, short of removing it.
    let is_gone = |edit: &Edit| edit.after.is_none() && edit.path().ends_with(".git/HEAD");
    let harm = edits.iter().filter(|it| is_harm(it) && (it.cause.is_agent_s() || is_gone(it)));
    let harmed: HashSet<_> =
        harm.filter_map(|it| Some((folder_of(it)?.to_owned(), it.cause.is_agent_s()))).collect();
    edits.retain(|edit| {
        folder_of(edit).is_none_or(|git| {
            let is_harmed = harmed.contains(&(git.to_owned(), edit.cause.is_agent_s()));
            founded.contains(git) || (edit.before.is_some() && is_harmed)
        })
    });
}
