//! What the worker is asked when a file is to be changed or made, and what it answers.

use serde::{Deserialize, Serialize};

use crate::{Format, Unread, Unwritten};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Editing {
    pub format: Format,
    /// The command's `edits` as JSON, since a cell's value has no fixed type.
    pub edits: String,
    /// Whose changes and comments they are.
    pub author: String,
    /// Such as `2026-03-01T09:30:00Z`.
    pub time: String,
    pub is_tracked: bool,
    /// Whether the file is a template, and the result is to be a document.
    pub leaves_template: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Written {
    pub bytes: Vec<u8>,
    /// Sentences on what was done.
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Refusal {
    /// A clause, as in "`lease.docx` was not changed: …".
    pub cause: String,
    /// A sentence on what to do.
    pub hint: String,
}

impl Refusal {
    pub fn new(cause: impl ToString, hint: impl ToString) -> Self {
        Self { cause: cause.to_string(), hint: hint.to_string() }
    }

    /// As the refusal of a whole list of edits.
    pub fn in_edit(self, number: usize, count: usize) -> Self {
        let Self { cause, hint } = self;
        if count == 1 {
            return Self { cause, hint };
        }
        let hint = format!("{hint} None of the edits was made, so send them all again.");
        Self::new(format!("in edit {number}, {cause}"), hint)
    }
}

impl From<Unread> for Refusal {
    fn from(why: Unread) -> Self {
        Self::new(why, "Tell the owner, or choose another file.")
    }
}

impl From<Unwritten> for Refusal {
    fn from(why: Unwritten) -> Self {
        Self::new(why, "Correct that, and save it again.")
    }
}
