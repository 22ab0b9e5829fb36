//! Why a document could not be made.

use crate::Place;

/// Each reads as a clause, as in "`costs.xlsx` was not saved: …".
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unwritten {
    #[error("it has more than 16 MB of text; split it into smaller documents")]
    TooLong,
    #[error("a table has {0} columns and Word allows 63; split it, or save it as XLSX")]
    TableTooWide(usize),
    #[error(
        "Excel does not allow this name for a sheet; use 1 to 31 characters, without \
         [ ] : * ? / \\, that do not begin or end with an apostrophe and are neither `History` nor another sheet's"
    )]
    SheetName,
    #[error("Excel cannot read the format `{0}`; put words in quotes, as in #,##0.00\" EUR\"")]
    Format(String),
    #[error(
        "the chart cannot be drawn, since {0}; `chartColumns` names its labels, then its values"
    )]
    Chart(String),
    #[error("it has {0} rows and Excel allows 1,048,576; split it into several files")]
    TooManyRows(usize),
    #[error("row {row} has {columns} cells and Excel allows 16,384; use fewer columns")]
    TooManyColumns { row: u32, columns: usize },
    #[error("{0} has more than the 32,767 characters that Excel allows; split it into several")]
    CellTooLong(Place),
    #[error("the formula in {0} has more than the 8,192 characters that Excel allows; shorten it")]
    FormulaTooLong(Place),
    #[error("{0} holds a list or an object; give it text, a number, true, false or null")]
    NotAValue(Place),
    #[error("the file could not be put together ({0}); try again with less content")]
    Failed(String),
}

impl Unwritten {
    pub(crate) fn failed(cause: impl ToString) -> Self {
        Self::Failed(cause.to_string())
    }
}
