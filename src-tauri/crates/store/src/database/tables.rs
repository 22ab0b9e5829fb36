//! What a sound row of each table looks like. No row fits two tables, so one that was read from a
//! loose page can be put back where it belongs.

use rusqlite::types::ValueRef;
use serde::de::IgnoredAny;

pub struct Table {
    pub name: &'static str,
    columns: &'static [fn(ValueRef) -> bool],
    /// Whether a later copy's rows take the place of all earlier ones, and are not added to them.
    pub is_replaced_whole: bool,
}

const fn rows(name: &'static str, columns: &'static [fn(ValueRef) -> bool]) -> Table {
    Table { name, columns, is_replaced_whole: false }
}

const fn state(name: &'static str, columns: &'static [fn(ValueRef) -> bool]) -> Table {
    Table { name, columns, is_replaced_whole: true }
}

pub const TABLES: [Table; 14] = [
    rows("heads", &[text, integer, text]),
    rows("hashes", &[integer, text, text]),
    rows("envelopes", &[integer, text, text, json, json_or_null]),
    rows("conversations", &[text, text, text_or_null, text]),
    rows("entries", &[text, text, integer, json]),
    rows("annexes", &[text, text, text, integer, json]),
    rows("bookmarks", &[agent, text, json]),
    rows("seals", &[committee, text, json]),
    rows("replies", &[text, json, integer]),
    rows("turns", &[integer, text, text, text_or_null, figure, figure, figure]),
    state("tokens", &[agent, text]),
    state("brake", &[object]),
    state("salt", &[hexadecimal]),
    state("age", &[integer]),
];

impl Table {
    pub fn fits<'a>(&self, row: impl ExactSizeIterator<Item = ValueRef<'a>>) -> bool {
        row.len() == self.columns.len() && self.columns.iter().zip(row).all(|(fits, it)| fits(it))
    }

    pub fn width(&self) -> usize {
        self.columns.len()
    }
}

fn integer(value: ValueRef) -> bool {
    matches!(value, ValueRef::Integer(_))
}

fn figure(value: ValueRef) -> bool {
    matches!(value, ValueRef::Null | ValueRef::Integer(_) | ValueRef::Real(_))
}

fn text(value: ValueRef) -> bool {
    value.as_str().is_ok()
}

fn text_or_null(value: ValueRef) -> bool {
    value == ValueRef::Null || text(value)
}

fn json(value: ValueRef) -> bool {
    value.as_str().is_ok_and(|text| serde_json::from_str::<IgnoredAny>(text).is_ok())
}

fn json_or_null(value: ValueRef) -> bool {
    value == ValueRef::Null || json(value)
}

fn object(value: ValueRef) -> bool {
    json(value) && value.as_str().is_ok_and(|text| text.starts_with('{'))
}

fn committee(value: ValueRef) -> bool {
    value.as_str().is_ok_and(|id| id.starts_with("delib_"))
}

fn agent(value: ValueRef) -> bool {
    text(value) && !committee(value)
}

fn hexadecimal(value: ValueRef) -> bool {
    value.as_str().is_ok_and(|text| text.bytes().all(|byte| byte.is_ascii_hexdigit()))
}
