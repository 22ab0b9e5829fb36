//! The measures of a table.

use super::MARGIN;
use crate::{
    Paper, Unwritten,
    blocks::{Alignment, Table, plain},
};

const MAX_COLUMNS: usize = 63;

pub fn layout(alignment: Alignment) -> &'static str {
    match alignment {
        Alignment::Center => r#"<w:jc w:val="center"/>"#,
        Alignment::Right => r#"<w:jc w:val="right"/>"#,
        Alignment::Left | Alignment::None => "",
    }
}

/// Columns share the width by how much they hold.
pub fn opening(Table { alignments, rows, .. }: &Table) -> Result<String, Unwritten> {
    if alignments.len() > MAX_COLUMNS {
        return Err(Unwritten::TableTooWide(alignments.len()));
    }
    let longest = |column: usize| rows.iter().map(|row| plain(&row[column]).chars().count()).max();
    let shares: Vec<_> =
        (0..alignments.len()).map(|it| longest(it).unwrap_or(0).clamp(4, 40) + 4).collect();
    let (width, total) = (Paper::of_region().width - 2 * MARGIN, shares.iter().sum::<usize>());
    let grid: String = shares
        .iter()
        .map(|share| format!(r#"<w:gridCol w:w="{}"/>"#, width * share / total))
        .collect();
    Ok(format!(
        r#"<w:tbl><w:tblPr><w:tblStyle w:val="Table"/><w:tblW w:w="5000" w:type="pct"/><w:tblLook w:val="0620" w:firstRow="1"/></w:tblPr><w:tblGrid>{grid}</w:tblGrid>"#
    ))
}
