//! Asks the child for sums over sheets. They wait behind no file that is being indexed.

use std::path::Path;

use super::{Request, Worker, ask};
use crate::{Customs, Format, Found, Query, Refusal, Unanswered, Unread, Written};

impl Worker {
    /// Finds and types a file's tables, and keeps them at `store`.
    pub fn tabulate(
        &self,
        format: Format,
        file: &[u8],
        customs: Customs,
        store: &Path,
    ) -> Result<Result<(), Unanswered>, Unread> {
        let request = Request::Tabulate { format, customs, store: store.to_owned() };
        ask(&self.sheets, &request, file, self.time_limit)
    }

    /// A copy of a workbook in which each formula that had no result has one.
    pub fn calculate(&self, file: &[u8]) -> Result<Written, Refusal> {
        ask(&self.sheets, &Request::Calculate, file, self.time_limit)?
    }

    pub fn query(&self, query: Query) -> Result<Result<Found, Unanswered>, Unread> {
        ask(&self.sheets, &Request::Query(query), &[], self.time_limit)
    }
}
