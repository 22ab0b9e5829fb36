//! Changes a part of an office file, and keeps the rest.

use std::path::Path;

use city_documents::{Content, Editing, Format, MAX_FILE_BYTES, Written};
use city_protocol::{
    Code, Error, Result,
    edit::{Edit, EditDocument, Edited},
};

use crate::{
    Prepared, Reader,
    saving::{ending, refused},
    trouble::Trouble,
};

const MAX_EDITS: usize = 2000;
/// The endings of templates, and of what is made from them.
const TEMPLATES: [[&str; 2]; 3] = [["dotx", "docx"], ["potx", "pptx"], ["xltx", "xlsx"]];

/// Who makes an edit.
pub struct Author<'a> {
    /// Differs for each agent and conversation.
    pub key: &'a str,
    pub name: &'a str,
    pub time: String,
}

impl Reader {
    pub fn edit(&self, author: Author, input: &EditDocument) -> Result<Prepared<Edited>> {
        let unchanged = |why: Trouble| why.error(&input.path, "changed");
        if !(1..=MAX_EDITS).contains(&input.edits.len()) {
            let hint = format!("Give from 1 to {MAX_EDITS} edits in one call.");
            return Err(Error::new(Code::InvalidInput, "`edits` was refused.", hint));
        }
        let source = self.find(&input.path).map_err(unchanged)?;
        let (bytes, stamp) =
            city_mounts::read_bytes(&source.mount.target, &source.path, MAX_FILE_BYTES)
                .map_err(|why| unchanged(why.into()))?;
        let format = editable(&source.name(), &source.real(), &bytes)?;
        self.refuse_unseen(author.key, &source, &bytes)?;
        let (file, before) = match &input.save_as {
            Some(name) => (self.unused(name)?, None),
            None => (source.clone(), Some(stamp)),
        };
        self.check_writable(&file)?;
        let endings = [ending(&source.real()), ending(&file.real())];
        let leaves_template = TEMPLATES.iter().any(|pair| *pair == endings);
        if endings[0] != endings[1] && !leaves_template {
            let hint = format!("Give it a name that ends in .{}.", endings[0]);
            let message = "`saveAs` was refused: an edit keeps the kind of file.";
            return Err(Error::new(Code::InvalidInput, message, hint));
        }
        let editing = Editing {
            format,
            edits: serde_json::to_string(&input.edits).map_err(Error::internal)?,
            author: author.name.to_owned(),
            time: author.time,
            is_tracked: input.track != Some(false),
            leaves_template,
        };
        let Written { bytes, notes } = (self.library.worker().edit(&bytes, editing))
            .map_err(|why| refused(&source.name(), "changed", why))?;
        let detail = input.edits.iter().map(described).collect::<Vec<_>>().join("\n\n");
        self.prepare(author.key, &file, before, bytes, &detail, Edited { path: file.name(), notes })
    }
}

fn editable(name: &str, path: &Path, bytes: &[u8]) -> Result<Format> {
    let format = Format::of(&path.to_string_lossy());
    let convert = |kind: &str, program: &str| {
        format!(
            "Ask the owner to open it in {program} or LibreOffice and save a copy as .{kind}, then \
             edit that. Or read it, and save a new .{kind} with `documents_save`, which has none of \
             its layout."
        )
    };
    let hint = match (format, Content::of(format, bytes), ending(path).as_str()) {
        // A file with a password is a compound one, and the worker says so.
        (Format::Docx | Format::Xlsx | Format::Pptx, Content::Zip | Content::Compound, _) => {
            return Ok(format);
        }
        (Format::Docx, ..) | (.., "doc" | "odt" | "rtf") => convert("docx", "Word"),
        (Format::Xlsx, ..) | (.., "xls" | "xlsb" | "ods") => convert("xlsx", "Excel"),
        (Format::Pptx, ..) | (.., "ppt" | "pps" | "odp") => convert("pptx", "PowerPoint"),
        (_, Content::Pdf, _) => "Edit the document that it was made from, if the owner has that. \
             Or read it, and save a new .pdf or .docx with `documents_save`, which has none of its \
             layout."
            .to_owned(),
        (_, Content::Text | Content::Html, _) => {
            "It is plain text, so change it with your own tool for files.".to_owned()
        }
        _ => "Save what you need in a new file, with `documents_save`.".to_owned(),
    };
    let message = format!("`{name}` was not changed: only DOCX, XLSX and PPTX can be edited.");
    Err(Error::new(Code::InvalidInput, message, hint))
}

/// For the owner, who may be asked to allow it.
fn described(edit: &Edit) -> String {
    let plain = |value: &serde_json::Value| value.as_str().map_or(value.to_string(), str::to_owned);
    let rows = edit.append.iter().flatten().map(|row| {
        format!("Add the row: {}", row.iter().map(plain).collect::<Vec<_>>().join(" | "))
    });
    let lines = [
        (if edit.replace.is_some() { "Replace" } else { "At" }, edit.find.clone()),
        ("With", edit.replace.clone()),
        ("Insert", edit.insert.clone()),
        ("Comment", edit.comment.clone()),
        ("Delete", (edit.delete_row == Some(true)).then(|| "its row".to_owned())),
        ("Where", (edit.all == Some(true)).then(|| "everywhere".to_owned())),
        ("Add the sheet", edit.add_sheet.clone()),
        ("In the sheet", edit.sheet.clone()),
        ("Set", edit.field.clone().or(edit.cell.clone())),
        ("To", edit.value.as_ref().map(plain).or(edit.formula.clone())),
    ];
    let lines = lines.into_iter().filter_map(|(what, text)| Some(format!("{what}: {}", text?)));
    lines.chain(rows).collect::<Vec<_>>().join("\n")
}
