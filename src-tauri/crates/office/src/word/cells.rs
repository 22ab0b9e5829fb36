//! Where a table's cells stand: beside and below each other, and merged.

use crate::tree::{Id, Tree};

/// Not those of a table inside the row.
pub fn cells(tree: &Tree, row: Id) -> Vec<Id> {
    let all = tree.within(row, "tc").into_iter();
    all.filter(|it| tree.around(*it, "tr") == Some(row)).collect()
}

/// The next that is not marked as deleted.
pub fn next_row(tree: &Tree, row: Id) -> Option<Id> {
    let is_shown = |it: &Id| tree.name(*it) == "tr" && tree.path(*it, &["trPr", "del"]).is_none();
    tree.following(row).find(is_shown)
}

/// The cell of `row` that begins in the same column as one of another row.
pub fn in_line_with(tree: &Tree, cell: Id, row: Id) -> Option<Id> {
    let own = columns(tree, tree.around(cell, "tr")?).into_iter().find(|it| it.0 == cell)?.1;
    columns(tree, row).into_iter().find(|it| it.1 == own).map(|it| it.0)
}

/// Each cell with its first column.
fn columns(tree: &Tree, row: Id) -> Vec<(Id, usize)> {
    let count = |node, settings, name| {
        let written = tree.setting(tree.child(node, settings)?, name)?;
        written.parse::<u16>().ok().map(usize::from)
    };
    let mut next = count(row, "trPr", "gridBefore").unwrap_or(0);
    let place = |cell| {
        let end = next + count(cell, "tcPr", "gridSpan").unwrap_or(1);
        (cell, std::mem::replace(&mut next, end))
    };
    cells(tree, row).into_iter().map(place).collect()
}

/// Whether it is only a further part of the cell above it.
pub fn is_covered(tree: &Tree, cell: Id) -> bool {
    let merge = tree.path(cell, &["tcPr", "vMerge"]);
    merge.is_some_and(|it| tree.get(it, "val").is_none_or(|it| it != "restart"))
}
