//! Edits of small documents, whose markup each test gives.

#![expect(clippy::unwrap_used, reason = "a harness fails its test by panicking")]

mod filling;
mod random;
mod replacing;
mod structure;

use city_documents::{
    Editing, Format, Refusal, Written,
    package::{CONTENT_TYPES, SCHEMAS, content_types, pack, relationship, relationships},
};
use city_formats::Package;
use serde_json::Value;

/// A document with this body, and with other parts such as `footnotes`.
fn document(body: &str, others: &[(&str, &str)]) -> Vec<u8> {
    let spaces =
        format!(r#"xmlns:w="{SCHEMAS}/wordprocessingml/2006/main" xmlns:mc="mc" xmlns:x="x""#);
    let body = format!("<w:body>{body}</w:body>");
    let links = others.iter().map(|(name, _)| relationship(name, name, &format!("{name}.xml")));
    let main = relationship("main", "officeDocument", "word/document.xml");
    let lists = [
        (CONTENT_TYPES.to_owned(), content_types("")),
        ("_rels/.rels".to_owned(), relationships(&main)),
        ("word/_rels/document.xml.rels".to_owned(), relationships(&links.collect::<String>())),
    ];
    let parts = [("document", body.as_str())].into_iter().chain(others.iter().copied());
    let parts = parts.map(|(name, xml)| {
        (format!("word/{name}.xml"), format!("<w:{name} {spaces}>{xml}</w:{name}>"))
    });
    pack(lists.into_iter().chain(parts)).unwrap()
}

fn run(text: &str) -> String {
    format!(r#"<w:r><w:t xml:space="preserve">{text}</w:t></w:r>"#)
}

/// Each `|` begins another run.
fn paragraph(text: &str) -> String {
    format!("<w:p>{}</w:p>", text.split('|').map(run).collect::<String>())
}

fn paragraphs(texts: &[&str]) -> Vec<u8> {
    document(&texts.iter().map(|it| paragraph(it)).collect::<String>(), &[])
}

fn field(instruction: &str, shown: &str) -> String {
    let mark = |kind| format!(r#"<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>"#);
    let instruction = format!("<w:r><w:instrText>{instruction}</w:instrText></w:r>");
    [mark("begin"), instruction, mark("separate"), run(shown), mark("end")].concat()
}

fn table(rows: &[&[&str]]) -> String {
    let cell = |text: &&str| format!("<w:tc>{}</w:tc>", paragraph(text));
    let row =
        |cells: &&[&str]| format!("<w:tr>{}</w:tr>", cells.iter().map(cell).collect::<String>());
    format!("<w:tbl>{}</w:tbl>", rows.iter().map(row).collect::<String>())
}

fn edited(file: &[u8], edits: &Value, is_tracked: bool) -> Result<Written, Refusal> {
    let edits = if edits.is_array() { edits.to_string() } else { format!("[{edits}]") };
    let (author, time) = ("Ana".to_owned(), "2026-03-01T09:30:00Z".to_owned());
    let editing =
        Editing { format: Format::Docx, edits, author, time, is_tracked, leaves_template: false };
    city_office::edit(file, &editing)
}

fn xml(file: &[u8], part: &str) -> String {
    Package::open(file).unwrap().text(&format!("word/{part}.xml")).unwrap()
}

/// A part with `[-deleted-]`, `{+inserted+}`, `¶` for a paragraph's end, `<a link>`, `«a field»`,
/// `*` for a note's mark, and `↵` for a line break.
fn marked(file: &[u8], part: &str) -> String {
    let mut all = String::new();
    let mut package = Package::open(file).unwrap();
    let mark = package.with(&format!("word/{part}.xml"), |root| {
        let mut left = vec![Ok(root)];
        while let Some(next) = left.pop() {
            let node = match next {
                Ok(node) => node,
                Err(closing) => {
                    all += closing;
                    continue;
                }
            };
            let has = |name| {
                let settings = node.children().filter(|it| it.tag_name().name().ends_with("Pr"));
                settings.flat_map(|it| it.descendants()).any(|it| it.tag_name().name() == name)
            };
            let kind = node.attributes().find(|it| it.name() == "fldCharType").map(|it| it.value());
            let (opening, closing) = match (node.tag_name().name(), kind) {
                ("pPr" | "trPr", _) => continue,
                ("t" | "delText", _) => (node.text().unwrap_or_default(), ""),
                ("p", _) if has("del") => ("", "[-¶-]"),
                ("p", _) if has("ins") => ("", "{+¶+}"),
                ("p", _) => ("", "¶"),
                ("tr", _) if has("del") => ("(deleted row ", ")"),
                ("tr", _) if has("ins") => ("(new row ", ")"),
                ("tr", _) => ("(", ")"),
                ("del", _) => ("[-", "-]"),
                ("ins", _) => ("{+", "+}"),
                ("hyperlink", _) => ("<", ">"),
                ("fldSimple", _) => ("«", "»"),
                (_, Some("begin")) => ("«", ""),
                (_, Some("end")) => ("»", ""),
                ("footnoteReference", _) => ("*", ""),
                ("br", _) => ("↵", ""),
                _ => ("", ""),
            };
            all += opening;
            left.push(Err(closing));
            left.extend(node.children().rev().map(Ok));
        }
    });
    mark.unwrap();
    all.replace("-][-", "").replace("+}{+", "")
}

/// The body after the edits, when they are tracked and when they are not.
#[track_caller]
fn check(file: &[u8], edits: Value, tracked: &str, direct: &str) {
    let body = |is_tracked| marked(&edited(file, &edits, is_tracked).unwrap().bytes, "document");
    assert_eq!([body(true), body(false)], [tracked, direct]);
}

#[track_caller]
fn check_refused(file: &[u8], edits: Value, says: &str) {
    let Refusal { cause, hint } = edited(file, &edits, true).unwrap_err();
    assert!(format!("{cause}. {hint}").contains(says), "{cause}. {hint}");
}
