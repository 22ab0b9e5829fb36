//! What changed between two versions of a document.

use std::{
    collections::BTreeMap,
    time::{Duration, Instant},
};

use serde::{Deserialize, Serialize};
use similar::{Algorithm, DiffTag};

use crate::{Document, Passage, Place};

/// Past this the answer is still right, but may be longer than it need be.
const MAX_TIME: Duration = Duration::from_secs(2);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Difference {
    /// In the later version, or in the earlier one for text that was removed.
    pub place: Place,
    pub before: Option<String>,
    pub after: Option<String>,
}

/// In reading order. Cells are compared by address. Other text that only moved up or down is
/// the same.
pub fn differences(before: &Document, after: &Document) -> Vec<Difference> {
    let mut found = of_lines(&lines(before), &lines(after));
    found.extend(of_cells(before, after));
    found
}

type Line<'a> = (&'a Place, &'a str);

fn lines(document: &Document) -> Vec<Line<'_>> {
    let mut lines = Vec::new();
    for passage in &document.passages {
        let (place, text) = (&passage.place, passage.text.as_str());
        match place.innermost() {
            Place::Line(_) | Place::Paragraph(_) => lines.push((place, text)),
            Place::Page(_) | Place::Slide(_) | Place::Picture(_) => {
                lines
                    .extend(text.lines().filter(|line| !line.is_empty()).map(|line| (place, line)));
            }
            Place::Cell { .. } | Place::Within { .. } => {}
        }
    }
    lines
}

fn of_lines(before: &[Line], after: &[Line]) -> Vec<Difference> {
    let [old, new] = [before, after].map(|all| all.iter().map(|line| line.1).collect::<Vec<_>>());
    let deadline = Some(Instant::now() + MAX_TIME);
    let mut found = Vec::new();
    for step in similar::capture_diff_slices_deadline(Algorithm::Patience, &old, &new, deadline) {
        let (tag, removed, added) = step.as_tag_tuple();
        if tag == DiffTag::Equal {
            continue;
        }
        let (removed, added) = (&before[removed], &after[added]);
        for index in 0..removed.len().max(added.len()) {
            let (was, is) = (removed.get(index), added.get(index));
            let (before, after) = (was.map(|line| line.1), is.map(|line| line.1));
            found.extend(is.or(was).and_then(|line| difference(line.0, before, after)));
        }
    }
    found
}

fn of_cells(before: &Document, after: &Document) -> Vec<Difference> {
    let mut sheets = BTreeMap::new();
    let mut rows = BTreeMap::new();
    for (side, document) in [after, before].into_iter().enumerate() {
        for passage in &document.passages {
            if let Place::Cell { sheet, row, .. } = passage.place.innermost() {
                let (names, next) = (passage.place.names().collect::<Vec<_>>(), sheets.len());
                let position = *sheets.entry((names, sheet)).or_insert(next);
                rows.entry((position, row)).or_insert([None, None])[side] = Some(passage);
            }
        }
    }
    let mut found = Vec::new();
    for sides in rows.into_values().filter(|[is, was]| is != was) {
        let mut cells = BTreeMap::new();
        for (side, row) in sides.into_iter().enumerate() {
            for (place, text) in row.into_iter().flat_map(Passage::cells) {
                cells.entry(place).or_insert([None, None])[side] = Some(text);
            }
        }
        found.extend(cells.iter().filter_map(|(place, [is, was])| difference(place, *was, *is)));
    }
    found
}

fn difference(place: &Place, before: Option<&str>, after: Option<&str>) -> Option<Difference> {
    (before != after).then(|| Difference {
        place: place.clone(),
        before: before.map(str::to_owned),
        after: after.map(str::to_owned),
    })
}
