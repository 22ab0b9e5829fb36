//! Excel's binary workbook, which no free program writes.

use city_documents::Format;
use city_formats::extract;

use crate::{placed, zipped};

fn record(kind: usize, fields: &[&[u8]]) -> Vec<u8> {
    let number =
        |it: usize| if it < 0x80 { vec![it as u8] } else { vec![it as u8 | 0x80, (it >> 7) as u8] };
    let body = fields.concat();
    [number(kind), number(body.len()), body].concat()
}

fn string(text: &str) -> Vec<u8> {
    let units = text.encode_utf16().flat_map(u16::to_le_bytes);
    (text.encode_utf16().count() as u32).to_le_bytes().into_iter().chain(units).collect()
}

fn links(all: &[(&str, &str)]) -> Vec<u8> {
    let link = |(kind, to): &(&str, &str)| {
        let kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
        format!(r#"<Relationship Id="{kind}" Type="{kinds}/{kind}" Target="{to}"/>"#)
    };
    format!("<Relationships>{}</Relationships>", all.iter().map(link).collect::<String>()).into()
}

#[test]
fn a_binary_workbook_has_its_formats_its_marks_and_its_notes() {
    let [zero, one, two] = [0_u32, 1, 2].map(u32::to_le_bytes);
    let font = |flags| record(43, &[&[0, 0, flags, 0], &[0; 17], &string("Calibri")]);
    let style = |format, font| record(47, &[&[0, 0, format, 0, font, 0], &[0; 10]]);
    let styles = [
        record(615, &[&one]),
        record(44, &[&[164, 0], &string("0,,\"M\"")]),
        record(616, &[]),
        font(0),
        font(8),
        record(617, &[&two]),
        style(164, 0),
        style(0, 1),
        record(618, &[]),
    ];
    let sheet = [
        record(129, &[]),
        record(148, &[&zero, &one, &zero, &zero]),
        record(145, &[]),
        record(0, &[&zero, &[0; 13]]),
        record(5, &[&zero, &zero, &1_999_999_f64.to_le_bytes()]),
        record(0, &[&one, &[0; 7], &[0x10], &[0; 5]]),
        record(5, &[&zero, &one, &900_f64.to_le_bytes()]),
        record(146, &[]),
        record(130, &[]),
    ];
    let workbook = [
        record(131, &[]),
        record(143, &[]),
        record(156, &[&zero, &one, &string("worksheet"), &string("Costs")]),
        record(144, &[]),
        record(157, &[&[0; 26]]),
        record(132, &[]),
    ];
    let notes = [
        record(632, &[&string("Editor")]),
        record(635, &[&[0; 36]]),
        record(637, &[&[0], &string("Ask")]),
    ];
    let bytes = zipped(&[
        ("_rels/.rels", links(&[("officeDocument", "xl/workbook.bin")])),
        (
            "xl/_rels/workbook.bin.rels",
            links(&[("styles", "styles.bin"), ("worksheet", "worksheets/1.bin")]),
        ),
        ("xl/worksheets/_rels/1.bin.rels", links(&[("comments", "../comments.bin")])),
        ("xl/workbook.bin", workbook.concat()),
        ("xl/styles.bin", styles.concat()),
        ("xl/worksheets/1.bin", sheet.concat()),
        ("xl/comments.bin", notes.concat()),
    ]);
    assert_eq!(
        placed(&extract(Format::Other, &bytes).unwrap()),
        [
            "Costs!A1: 2M [value: 1999999] [comment by Editor: Ask]",
            "Costs!A2: [hidden row] [struck: 900]"
        ]
    );
}
