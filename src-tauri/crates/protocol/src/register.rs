//! A register: a routine that keeps a row for each file in a folder, with a quotation for each cell.

use std::path::PathBuf;

use crate::{Note, RoutineId, TaskId, Text, routine::Routine};

words! {
    pub enum ColumnKind {
        Words = "words",
        Amount = "amount",
        Date = "date",
        Deadline = "deadline",
    }
}

words! {
    #[derive(Default)]
    pub enum CellState {
        /// The agent found nothing for it in the file.
        #[default]
        Blank = "blank",
        /// Its quotation is in the file at its place, and says this.
        Checked = "checked",
        NotFound = "not_found",
        Corrected = "corrected",
    }
}

wire! {
    #[ts(rename = "RegisterColumn")]
    pub struct Column {
        pub name: Text,
        pub holds: ColumnKind,
    }

    pub struct Register {
        pub routine: Routine,
        /// By their files' names.
        pub rows: Vec<Row>,
        /// The files that were not read as they are now, and will not be by themselves.
        pub unread: Vec<UnreadFile>,
        /// How many files are being read, or wait to be.
        pub waiting: u32,
        /// The task in which some are being read.
        pub task_id: Option<TaskId>,
        /// True until its folder has first been looked through.
        pub looking: bool,
        /// One for each column of amounts.
        pub totals: Vec<Total>,
    }

    #[ts(rename = "RegisterRow")]
    pub struct Row {
        /// `mount/path`.
        pub file: String,
        /// One for each column.
        pub cells: Vec<Cell>,
        /// Another file with the very same content, which is the one that is counted.
        pub copy_of: Option<String>,
    }

    /// These are stored.
    #[derive(Default)]
    #[serde(default)]
    #[ts(rename = "RegisterCell")]
    pub struct Cell {
        pub state: CellState,
        /// Words, a date such as `2027-01-31`, or an amount such as `-1200.50`.
        pub value: String,
        /// An amount's, such as `EUR`, or a sign that several share, such as `$`.
        pub currency: String,
        /// Where in the file the quotation is, such as `page 2`.
        pub place: String,
        pub quotation: String,
        /// Why it was not found, or why a correction is in doubt.
        pub problem: String,
        /// What the agent read, if the owner has corrected that.
        pub read: String,
        /// Whether it is a date that is coming up, or a deadline that has just passed.
        pub soon: bool,
    }

    #[ts(rename = "RegisterUnread")]
    pub struct UnreadFile {
        pub file: String,
        /// A clause, such as "it is locked with a password".
        pub why: String,
    }

    #[ts(rename = "RegisterTotal")]
    pub struct Total {
        pub column: String,
        /// One for each currency.
        pub sums: Vec<Sum>,
        /// Such as "2 amounts that were not found".
        pub left_out: Vec<String>,
    }

    #[ts(rename = "RegisterSum")]
    pub struct Sum {
        pub amount: String,
        /// Empty for the amounts whose files name none.
        pub currency: String,
        pub rows: u32,
    }

    /// The reply to an agent that fills in a row.
    pub struct RowFilled {
        /// Each cell that was not found, and why.
        pub problems: Vec<String>,
        /// The files of its task that have no row yet.
        pub left: Vec<String>,
        pub next: String,
    }
}

input! {
    pub struct FillRow {
        /// Needed only outside the register's own task.
        #[schemars(skip)]
        pub routine_id: Option<RoutineId>,
        /// mount/path. Leave out to be told which are left.
        pub file: Option<Text>,
        #[serde(default)]
        pub cells: Vec<FillCell>,
        /// Why this file should have no row.
        pub skip: Option<Text>,
    }

    pub struct FillCell {
        pub column: Text,
        /// Words, a date as 2027-01-31, or an amount as 1200.50 EUR.
        pub value: Note,
        /// Such as `page 1` or `line 7`.
        pub place: Note,
        /// The file's exact words there, with the value in them.
        pub quote: Note,
    }

    pub struct CorrectCell {
        pub routine_id: RoutineId,
        /// `mount/path`.
        pub file: Text,
        pub column: Text,
        /// Empty blanks the cell. Leave it out to go back to what the agent read.
        pub value: Option<Note>,
    }

    pub struct SaveRegister {
        pub routine_id: RoutineId,
        /// An absolute path to write to. A file that is there is replaced only with `replace`.
        pub to: Option<PathBuf>,
        pub replace: Option<bool>,
    }
}

impl Cell {
    /// Its value, with its currency.
    pub fn said(&self) -> String {
        format!("{} {}", self.value, self.currency).trim_end().to_owned()
    }
}
