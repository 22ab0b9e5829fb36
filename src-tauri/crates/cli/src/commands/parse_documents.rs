//! `parse-documents`: the child process in which the core reads documents.

use city_protocol::{Code, Error, Result};

use crate::report::Report;

pub fn parse_documents() -> Result<Report> {
    city_documents::serve().map_err(|cause| {
        Error::new(
            Code::InvalidInput,
            format!("A request to parse a document could not be read: {cause}."),
            "Only the core runs this command. Use `agents-city documents read`.",
        )
    })?;
    Ok(Report::silent())
}
