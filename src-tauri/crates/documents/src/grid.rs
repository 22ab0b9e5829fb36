//! A sheet as the values that its cells hold, for sums. Rows and columns count from 0.

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt,
    sync::Arc,
};

use crate::{Day, Point};

#[derive(Debug, Default)]
pub struct Grid {
    /// A CSV has none, and its rows are its lines.
    pub name: Option<String>,
    pub is_hidden: bool,
    pub has_stale_pivot: bool,
    pub hidden_rows: BTreeSet<u32>,
    /// The first and the last cell of each merged range.
    pub merged: Vec<[(u32, u32); 2]>,
    /// The cells whose formula sums other rows of their own column.
    pub summing: BTreeSet<(u32, u32)>,
    /// Those that hold anything, each from its first column to its last value.
    pub rows: BTreeMap<u32, Vec<Datum>>,
    /// What the file's form suggests before the decimals, as a CSV's separator does.
    pub point: Option<Point>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Datum {
    #[default]
    Blank,
    /// With the currency that its format shows.
    Number(f64, Option<&'static str>),
    Day(Day),
    Truth(bool),
    Text(Arc<str>),
    Error(Arc<str>),
    /// A formula that was saved without its result.
    Uncalculated,
}

impl Datum {
    pub fn text(text: &str) -> Self {
        match text.trim_matches(|it: char| it.is_whitespace() || it == '\0') {
            "" => Self::Blank,
            // Nobody could type it in a query.
            text if text.contains('\u{a0}') => Self::Text(text.replace('\u{a0}', " ").into()),
            text => Self::Text(text.into()),
        }
    }

    pub fn is_blank(&self) -> bool {
        matches!(self, Self::Blank)
    }
}

impl fmt::Display for Datum {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Blank => Ok(()),
            Self::Number(value, _) => write!(out, "{}", as_shown(*value)),
            Self::Day(day) => write!(out, "{day}"),
            Self::Truth(truth) => out.write_str(if *truth { "TRUE" } else { "FALSE" }),
            Self::Text(text) | Self::Error(text) => out.write_str(text),
            Self::Uncalculated => out.write_str("a formula with no result"),
        }
    }
}

/// To the 15 digits that Excel keeps, which hides the error of binary fractions.
pub fn as_shown(value: f64) -> f64 {
    if value.abs() < 1e11 && (value * 1e4).round() / 1e4 == value || value.fract() == 0.0 {
        return value;
    }
    format!("{value:.14e}").parse().unwrap_or(value)
}

impl Grid {
    pub fn put(&mut self, (row, column): (u32, u32), datum: Datum) {
        if datum.is_blank() {
            return;
        }
        let last = self.rows.last_key_value();
        let width = last.map_or(0, |(_, cells)| cells.len().min(64));
        let cells = self.rows.entry(row).or_insert_with(|| Vec::with_capacity(width));
        let column = column as usize;
        if cells.len() <= column {
            cells.resize(column + 1, Datum::Blank);
        }
        cells[column] = datum;
    }
}
