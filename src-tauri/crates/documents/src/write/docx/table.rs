//! A table being written.

use pulldown_cmark::Alignment;

use super::MARGIN;
use crate::{Paper, Unwritten};

const MAX_COLUMNS: usize = 63;

pub struct Table {
    /// Where its rows begin in the body. What precedes them depends on what they hold.
    pub start: usize,
    pub column: usize,
    alignments: Vec<Alignment>,
    /// The most letters in a cell of each column.
    longest: Vec<usize>,
    letters: usize,
}

impl Table {
    pub fn new(start: usize, alignments: Vec<Alignment>) -> Result<Self, Unwritten> {
        match alignments.len() {
            columns @ ..=MAX_COLUMNS => {
                Ok(Self { start, column: 0, alignments, longest: vec![0; columns], letters: 0 })
            }
            columns => Err(Unwritten::TableTooWide(columns)),
        }
    }

    pub fn alignment(&self) -> &'static str {
        match self.alignments.get(self.column) {
            Some(Alignment::Center) => r#"<w:jc w:val="center"/>"#,
            Some(Alignment::Right) => r#"<w:jc w:val="right"/>"#,
            _ => "",
        }
    }

    pub fn measure(&mut self, text: &str) {
        self.letters += text.chars().count();
    }

    pub fn end_cell(&mut self) {
        let letters = std::mem::take(&mut self.letters);
        if let Some(longest) = self.longest.get_mut(self.column) {
            *longest = letters.max(*longest);
        }
        self.column = (self.column + 1) % self.longest.len().max(1);
    }

    /// Columns share the width by how much they hold.
    pub fn opening(&self) -> String {
        let shares = self.longest.iter().map(|letters| letters.clamp(&4, &40) + 4);
        let width = Paper::of_region().width - 2 * MARGIN;
        let total: usize = shares.clone().sum();
        let grid: String = shares
            .map(|share| format!(r#"<w:gridCol w:w="{}"/>"#, width * share / total))
            .collect();
        format!(
            r#"<w:tbl><w:tblPr><w:tblStyle w:val="Table"/><w:tblW w:w="5000" w:type="pct"/><w:tblLook w:val="0620" w:firstRow="1"/></w:tblPr><w:tblGrid>{grid}</w:tblGrid>"#
        )
    }
}
