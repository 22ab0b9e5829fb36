//! Finds the rows that are the two ends of one move.

use std::{collections::HashMap, hash::Hash};

use super::{
    contents::{Content, Key},
    history,
    item::{Item, NO_LINEAGE},
    rows::Row,
};

pub fn pair(rows: &mut [Row]) {
    let has_left = |item: &Item, other: Option<&Item>| {
        item.lineage != NO_LINEAGE && other.is_none_or(|other| other.lineage != item.lineage)
    };
    pair_by(rows, |_, item, other| {
        has_left(item, other).then_some((item.lineage, item.is_folder()))
    });

    // From one mount to another, a move is a copy and a removal.
    let likeness = |item: &Item| match item.content()? {
        Content::Packed { size: 0, .. } => None,
        content @ Content::Packed { .. } => Some((Some(content.key()), 0, None)),
        _ => Some((None::<Key>, item.facts.size, item.facts.modified)),
    };
    pair_by(rows, |row, item, other| {
        let name = row.edit.path().file_name().map(ToOwned::to_owned);
        other.is_none().then(|| Some((likeness(item)?, name)))?
    });
    pair_by(rows, |_, item, other| other.is_none().then(|| likeness(item))?);
}

/// `key` is given a row, the item at one end of it and the item at the other.
fn pair_by<K: Hash + Eq>(rows: &mut [Row], key: impl Fn(&Row, &Item, Option<&Item>) -> Option<K>) {
    let whole_key = |row: &Row, item: &Option<Item>, other: &Option<Item>| {
        let key = key(row, item.as_ref()?, other.as_ref())?;
        history::folder_of(&row.edit).is_none().then_some((key, row.is_agent_s()))
    };
    let mut sources = HashMap::<_, Vec<usize>>::new();
    for (at, row) in rows.iter().enumerate().rev().filter(|(_, row)| row.to.is_none()) {
        if let Some(key) = whole_key(row, &row.edit.before, &row.edit.after) {
            sources.entry(key).or_default().push(at);
        }
    }
    for at in 0..rows.len() {
        let row = &rows[at];
        let key = whole_key(row, &row.edit.after, &row.edit.before).filter(|_| row.from.is_none());
        let Some(sources) = key.and_then(|key| sources.get_mut(&key)) else { continue };
        if let Some(from) = sources.pop_if(|from| rows[*from].edit.path != row.edit.path) {
            (rows[at].from, rows[from].to) = (Some(from), Some(at));
        }
    }
}
