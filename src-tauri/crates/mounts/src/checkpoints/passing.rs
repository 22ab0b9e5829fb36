//! Versions that came and went within one turn. Where it is not sure who wrote one, it may be the
//! owner's, and a row that joins the edits around it would have it nowhere.

use std::collections::{HashMap, HashSet};

use city_protocol::change::Author;

use super::{
    authors::Cause,
    contents::{Content, Key},
    edits::Edit,
    history,
    record::Record,
};

/// For one path. A log that grows for an hour would otherwise fill the card and the store.
const LATEST: usize = 5;

/// Each such version of the `record` that none of its `joined` edits holds, as a removal.
pub fn versions(record: &Record, joined: &[Edit]) -> Vec<Edit> {
    let mut held: HashSet<Key> = joined.iter().flat_map(Edit::contents).map(Content::key).collect();
    let (mut next, mut found) = (HashMap::new(), HashMap::<_, Vec<Edit>>::new());
    for edit in record.edits.iter().rev().filter(|it| history::folder_of(it).is_none()) {
        let Some(later) = next.insert(&edit.path, edit) else { continue };
        let Some(content) = edit.after.as_ref().and_then(|it| it.content()) else { continue };
        // After a turn, the owner writes over their own saves all day.
        let may_be_taken = later.cause.author() == Author::Unsure
            || (record.head.after_turn && later.after.is_none());
        let versions = found.entry(&edit.path).or_default();
        if may_be_taken
            && edit.cause.author() != Author::Agent
            && versions.len() < LATEST
            && held.insert(content.key())
        {
            let (before, cause) = (edit.after.clone(), Cause::Passing);
            versions.push(Edit { before, after: None, twin: None, cause, ..later.clone() });
        }
    }
    let mut all: Vec<_> = found.into_values().flatten().collect();
    all.sort_by_key(|edit| edit.seen.to);
    all
}
