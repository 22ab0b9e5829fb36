//! A rectangle of cells. Rows and columns count from 1.

use city_documents::{column_letters, row_and_column};

/// A row and a column.
pub type At = (u32, u32);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Area {
    pub top: u32,
    pub left: u32,
    pub bottom: u32,
    pub right: u32,
}

impl Area {
    pub fn cell(at: At) -> Self {
        Self::between(at, at)
    }

    pub fn between(one: At, other: At) -> Self {
        let (top, bottom) = (one.0.min(other.0), one.0.max(other.0));
        Self { top, left: one.1.min(other.1), bottom, right: one.1.max(other.1) }
    }

    /// Reads `B2` or `B2:C9`.
    pub fn read(text: &str) -> Option<Self> {
        let (first, last) = text.split_once(':').unwrap_or((text, text));
        Some(Self::between(row_and_column(first)?, row_and_column(last)?))
    }

    pub fn holds(&self, at: At) -> bool {
        self.meets(&Self::cell(at))
    }

    pub fn meets(&self, other: &Self) -> bool {
        self.top <= other.bottom && other.top <= self.bottom && self.shares_columns(other)
    }

    pub fn shares_columns(&self, other: &Self) -> bool {
        self.left <= other.right && other.left <= self.right
    }

    pub fn is_cell(&self) -> bool {
        (self.top, self.left) == (self.bottom, self.right)
    }
}

pub fn address((row, column): At) -> String {
    format!("{}{row}", column_letters(column))
}

impl std::fmt::Display for Area {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let [first, last] = [(self.top, self.left), (self.bottom, self.right)].map(address);
        if self.is_cell() { out.write_str(&first) } else { write!(out, "{first}:{last}") }
    }
}
