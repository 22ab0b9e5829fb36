use city_documents::{Format, Unread, shown::Shape};
use city_formats::{extract, outline, runs_code};

use crate::{fixture, zipped};

const MAIN: (&str, &str) = (
    "_rels/.rels",
    r#"<R><Relationship Id="1" Type="x/officeDocument" Target="/word/document.xml"/></R>"#,
);

#[test]
fn what_is_shown_has_the_very_passages_that_are_cited() {
    for ending in ["docx", "doc", "odt", "rtf"] {
        let (format, bytes) = (Format::Other, fixture(&format!("traits.{ending}")));
        let shown = outline(format, &bytes).unwrap();
        assert_eq!(shown.document, extract(format, &bytes).unwrap());
        assert!(shown.shapes.is_sorted_by_key(|shape| shape.passage) && !shown.shapes.is_empty());
    }
}

#[test]
fn a_deleted_row_is_shown_and_a_cell_never_takes_a_headings_place() {
    let row = |settings: &str, text: &str| {
        let wide = "<tcPr><gridSpan val='2'/></tcPr>";
        format!("<tr><trPr>{settings}</trPr><tc>{wide}<p><r><t>{text}</t></r></p></tc></tr>")
    };
    let heading = "<p><pPr><outlineLvl val='1'/></pPr><r><rPr><b/></rPr><t>Fees</t></r></p>";
    let rows = [row("", "Fees"), row("<del author='Editor'/>", "Gone"), row("", "Last")];
    let body = format!("<document><tbl>{}</tbl>{heading}</document>", rows.concat());
    let shown = outline(Format::Docx, &zipped(&[MAIN, ("word/document.xml", &body)])).unwrap();
    let told = |Shape { passage, is_deleted, is_row, heading, cells }: &Shape| {
        let ((span, runs), kind) = (&cells[0], if *is_row { "row" } else { "text" });
        let text: String = runs.iter().map(|run| run.text.as_str()).collect();
        let is_bold = runs.iter().any(|run| run.style.bold);
        format!("{passage} {kind} {text} {span} {heading:?} {is_deleted} {is_bold}")
    };
    assert_eq!(
        shown.shapes.iter().map(told).collect::<Vec<_>>(),
        [
            "0 row Fees 2 None false false",
            "1 row Gone 2 None true false",
            "1 row Last 2 None false false",
            "2 text Fees 1 Some(2) false true",
        ]
    );
}

#[test]
fn ordinary_documents_run_nothing() {
    let traits = "doc docx odp ods odt ppt pptx rtf xls xlsx".split(' ');
    let others = ["lease.pdf", "invoice.pdf", "costs.xlsx", "minutes.docx"].map(str::to_owned);
    for name in traits.map(|ending| format!("traits.{ending}")).chain(others) {
        assert_eq!(runs_code(Format::of(&name), &fixture(&name)), Ok(false), "{name}");
    }
    for (name, text) in [
        ("a.csv", "a,-1|2\n=SUM(A1:A2),+44 20"),
        ("a.md", "<!-- A note -->\n# Use\n```html\n<script></script>\n```"),
        ("a.txt", ""),
    ] {
        assert_eq!(runs_code(Format::of(name), text.as_bytes()), Ok(false), "{name}");
    }
}

#[test]
fn a_macro_or_a_script_is_found_whatever_the_file_is_called() {
    let pdf = "%PDF-1.4\n1 0 obj <</Type/Catalog/Pages 2 0 R/OpenAction<</S/JavaScript/J#53(1)>>>> \
        endobj\n2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj\n\
        3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 9 9]>> endobj\ntrailer <</Root 1 0 R>>\n%%EOF";
    for (name, bytes) in [
        ("notes.txt", b"#!/bin/sh\ntrue".to_vec()),
        ("notes.txt", b"# Mine\n[Desktop Entry]\nExec=true".to_vec()),
        ("notes.md", b"<!DOCTYPE html><p>Hello".to_vec()),
        ("photo.png", b"<svg xmlns='http://www.w3.org/2000/svg'/>".to_vec()),
        ("photo.jpg", b"\x7fELF\x02\x01\x01\0\0\0\0\0".to_vec()),
        ("sums.csv", b"a,\"=app|'topic'!A1\"".to_vec()),
        ("lease.pdf", pdf.into()),
        ("plan.docx", zipped(&[MAIN, ("word/vbaProject.bin", "")])),
        ("plan.docx", zipped(&[MAIN, ("[Content_Types].xml", "<T a='ms-office.vbaProject'/>")])),
        ("plan.odt", zipped(&[("Basic/Standard/Module1.xml", "")])),
        ("plan.xlsx", zipped(&[("META-INF/MANIFEST.MF", "")])),
    ] {
        assert_eq!(runs_code(Format::of(name), &bytes), Ok(true), "{name}");
    }
    for name in ["locked.pdf", "locked.docx"] {
        assert_eq!(runs_code(Format::of(name), &fixture(name)), Err(Unread::Locked));
    }
}
