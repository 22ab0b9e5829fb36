//! What the core found of the citations in a record, and where a cited file is now.

use crate::{citation, table};

commands! {
    CitationsCall {
        /// List the checked citations and figures of a committee, task, motion or handoff.
        CitationsList "citations.list" (citation::ListCitations) -> Vec<citation::CitedStep>, Anyone (repeatable);
        /// Show the rows behind a figure that cites a query.
        CitationsRows "citations.rows" (citation::RowsOfFigure) -> table::Behind, Owner (repeatable);
        /// Find a cited file, which may have been moved or renamed since.
        CitationsFollow "citations.follow" (citation::FollowCitation) -> citation::Followed, Owner (repeatable);
    }
}
