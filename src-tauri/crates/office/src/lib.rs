//! Edits Word and PowerPoint files, and makes slides and PDFs.

mod blocks;
mod covering;
mod differing;
mod file;
mod finding;
mod line;
mod losses;
mod pdf;
mod powerpoint;
mod refusing;
mod slides;
mod tree;
mod word;

use city_documents::{Editing, Format, Paper, Refusal, Written};
use city_protocol::edit::Edit;

pub use losses::losses;

/// Each edit works on what those before it have left. If one is refused, all are.
pub fn edit(bytes: &[u8], editing: &Editing) -> Result<Written, Refusal> {
    let edits: Vec<Edit> = serde_json::from_str(&editing.edits)
        .map_err(|why| Refusal::new(why, "Correct `edits`, and send them again."))?;
    if editing.format == Format::Xlsx {
        return city_workbooks::edit(bytes, &edits, editing.leaves_template);
    }
    let mut file = file::File::open(bytes, editing.format)?;
    for (number, edit) in (1..).zip(&edits) {
        let made = match editing.format {
            Format::Pptx => powerpoint::edit(&mut file, edit),
            _ => word::edit(&mut file, edit, editing),
        };
        made.map_err(|why| why.in_edit(number, edits.len()))?;
    }
    if editing.leaves_template {
        file.leave_template()?;
    }
    if file.has("_xmlsignatures/origin.sigs") {
        file.note("It was signed digitally, and must be signed again.");
    }
    Ok(Written { bytes: file.save()?, notes: file.notes })
}

/// Slides for [`Format::Pptx`], and otherwise a PDF.
pub fn compose(format: Format, paper: Paper, markdown: &str) -> Result<Written, Refusal> {
    let blocks = blocks::of(markdown);
    if format == Format::Pptx { slides::write(blocks) } else { pdf::write(&blocks, paper) }
}
