//! What the core asks the worker about the tables in sheets, and what it is answered.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::Place;

/// How to read what a column leaves open. Without them, the rest of the table and the region decide.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Customs {
    pub day_first: Option<bool>,
    pub decimal_comma: Option<bool>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Query {
    pub files: Vec<Tabulated>,
    /// Without it, the tables are described.
    pub sql: Option<String>,
    /// Whether the rows that go into the result are wanted, in place of the result.
    pub wants_sources: bool,
}

/// A file whose typed tables have been stored.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Tabulated {
    /// `mount/path`
    pub path: String,
    pub store: PathBuf,
    /// Whether its tables are named after its sheets alone. One file at most is, the first.
    pub is_main: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Scalar {
    Null,
    Whole(i64),
    Number(f64),
    Text(String),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Found {
    pub columns: Vec<String>,
    pub rows: Vec<Vec<Scalar>>,
    /// Whether the result has more rows than these.
    pub more: bool,
    pub notes: Vec<String>,
    /// The first of the rows that went into the result, and how many there are in all.
    pub sources: (Vec<SourceRow>, u32),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SourceRow {
    pub path: String,
    pub place: Place,
    pub columns: Vec<String>,
    pub cells: Vec<Scalar>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Unanswered {
    /// A clause that says why, and a sentence on what to do.
    Refused(String, String),
    /// It is over the limit on time or on memory, which the clause names.
    TooMuch(String),
    /// A store is gone or damaged, and can be made again.
    Lost,
}
