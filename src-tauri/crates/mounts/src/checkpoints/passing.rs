//! Versions that came and went within one turn. Where it is not sure who wrote one, it may be the
//! owner's, and a row that joins the edits around it would have it nowhere.

use std::collections::{HashMap, HashSet};

use city_protocol::change::Author;

use super::{
    authors::{Act, Cause, Deed},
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
        let versions = found.entry(&edit.path).or_default();
        if may_be_lost(record, edit, later) && versions.len() < LATEST && held.insert(content.key())
        {
            let (before, cause) = (edit.after.clone(), Cause::Passing);
            versions.push(Edit { before, after: None, twin: None, cause, ..later.clone() });
        }
    }
    let mut all: Vec<_> = found.into_values().flatten().collect();
    all.sort_by_key(|edit| edit.seen.to);
    all
}

/// Whether the owner may have made an `edit`, and the agent the `later` one of its path.
fn may_be_lost(record: &Record, edit: &Edit, later: &Edit) -> bool {
    let holds_both = |act: &Act| {
        matches!(act.deed, Deed::Command(_))
            && act.span.from < edit.seen.to
            && later.seen.from < act.span.to
    };
    if record.acts.iter().any(holds_both) {
        // What did not last from one look to the next was the command's own, half written.
        return edit.seen.to < later.seen.from && later.cause.is_agent_s();
    }
    // After a turn, the owner writes over their own saves all day.
    let is_taken =
        later.cause.author() == Author::Unsure || (record.head.after_turn && later.after.is_none());
    is_taken && edit.cause.author() != Author::Agent
}
