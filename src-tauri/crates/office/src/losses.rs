//! What a file holds that none made from Markdown or from rows would.

use city_documents::{Content, Format, Unread};
use city_formats::Package;

/// By a piece of a part's name.
const PARTS: [(&str, &str); 14] = [
    ("/charts/", "charts"),
    ("/pivotTables/", "pivot tables"),
    ("vbaProject", "macros"),
    ("/media/", "pictures"),
    ("/diagrams/", "diagrams"),
    ("/embeddings/", "embedded files"),
    ("xl/comments", "comments"),
    ("ppt/comments", "comments"),
    ("word/header", "headers and footers"),
    ("word/footer", "headers and footers"),
    ("/notesSlides/", "speaker's notes"),
    ("/externalLinks/", "links to other workbooks"),
    ("worksheets/sheet2", "other sheets"),
    ("/slideMasters/", "design"),
];

/// By the markup of a document's body, or of a sheet.
const MARKUP: [(&str, &str); 13] = [
    ("<w:ins ", "tracked changes"),
    ("<w:del ", "tracked changes"),
    ("<w:commentReference", "comments"),
    ("<w:footnoteReference", "footnotes"),
    ("<w:endnoteReference", "endnotes"),
    ("<w:sdt>", "form fields"),
    ("<w:fldChar", "fields and cross-references"),
    ("<w:rFonts", "fonts and layout"),
    ("</f>", "formulas"),
    ("<mergeCell ", "merged cells"),
    ("<conditionalFormatting", "conditional formats"),
    ("<dataValidation ", "rules for input"),
    ("<tablePart ", "tables"),
];

pub fn losses(bytes: &[u8]) -> Result<Vec<String>, Unread> {
    match Content::of(Format::Text, bytes) {
        Content::Pdf => return Ok(vec!["layout, and any pictures, forms and signatures".into()]),
        Content::Compound => return Ok(vec!["password or its older format".into()]),
        _ => {}
    }
    let mut package = Package::open(bytes)?;
    let names: Vec<String> = package.zip.file_names().flatten().map(String::from).collect();
    let named = PARTS.iter().filter(|(piece, _)| names.iter().any(|name| name.contains(piece)));
    let mut losses: Vec<_> = named.map(|it| it.1).collect();
    let has_content = |name: &&String| {
        name.starts_with("word/document") || name.starts_with("xl/worksheets/sheet")
    };
    for name in names.iter().filter(has_content) {
        let bytes = package.large(name)?;
        let xml = String::from_utf8_lossy(&bytes);
        losses.extend(MARKUP.iter().filter(|(markup, _)| xml.contains(markup)).map(|it| it.1));
    }
    losses.sort_unstable();
    losses.dedup();
    Ok(losses.into_iter().map(str::to_owned).collect())
}
