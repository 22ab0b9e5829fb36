//! Text that a person would not see does not pass for shown.

use std::io::{Cursor, Read, Write};

use city_documents::Format;
use city_formats::extract;
use rust_xlsxwriter::{
    Color, Format as Look, Shape, ShapeFont, ShapeFormat, ShapeSolidFill, Table,
};

use crate::{fixture, read, texts, zipped};

const HIDDEN: &str = "It has hidden text, which is not read.";

#[track_caller]
fn check(stem: &str, endings: &[&str], expected: &[&str]) {
    let all =
        endings.iter().map(|it| (it, texts(&read(&format!("{stem}.{it}")).unwrap()).join("|")));
    let wrong: Vec<_> = all.filter(|it| it.1 != expected.join("|")).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn a_cell_in_the_colour_of_its_ground_is_marked_unless_a_rule_may_colour_it() {
    let cells =
        ["[white text: Secret]", "[white text: 900]", "Heading", "[invisible text: Navy]", "Ruled"];
    check("unseen", &["xlsx", "xls", "ods"], &cells);
}

#[test]
fn white_words_in_a_cell_or_a_box_are_marked_and_a_table_s_white_heading_is_not() {
    let (plain, white) = (Look::new(), Look::new().set_font_color(Color::Theme(0, 0)));
    let mut book = rust_xlsxwriter::Workbook::new();
    let sheet = book.add_worksheet();
    sheet.write_rich_string(0, 0, &[(&plain, "Pay "), (&white, "twice")]).unwrap();
    sheet.add_table(2, 0, 3, 0, &Table::new()).unwrap();
    sheet.write_with_format(2, 0, "Column1", &white).unwrap();
    let text = Shape::textbox().set_text("Boxed").set_font(&ShapeFont::new().set_color("#FFFFFF"));
    let navy = ShapeFormat::new().set_solid_fill(&ShapeSolidFill::new().set_color("#003366"));
    sheet.insert_shape(10, 0, &text).unwrap();
    sheet.insert_shape(30, 0, &text.set_format(&navy)).unwrap();
    assert_eq!(
        texts(&extract(Format::Xlsx, &book.save_to_buffer().unwrap()).unwrap()),
        [
            "Pay [white text: twice]",
            "Column1",
            "[text box: [white text: Boxed]]",
            "[text box: Boxed]"
        ]
    );
}

#[test]
fn white_text_on_a_slide_is_marked_unless_a_colour_is_behind_it() {
    let slides = ["[white text: Secret]\nFilled\nOn a band", "On a dark slide"];
    check("unseen", &["pptx", "ppt", "odp"], &slides);
}

#[test]
fn text_on_a_slide_is_invisible_in_no_colour_in_its_ground_s_in_no_size_or_off_the_edge() {
    let red = r#"<solidFill><srgbClr val="FF0000"/></solidFill>"#;
    let link = |kind: &str, target: &str| {
        format!(
            r#"<Relationships><Relationship Id="a" Type="o/{kind}" Target="{target}"/></Relationships>"#
        )
    };
    let list = r#"<presentation xmlns:r="r"><sldIdLst><sldId r:id="a"/></sldIdLst>
        <sldSz cx="900" cy="600"/></presentation>"#;
    for (left, fill, look, is_seen) in [
        (0, "", format!("<rPr>{red}</rPr>"), true),
        (0, red, format!("<rPr>{red}</rPr>"), false),
        (0, "", "<rPr><noFill/></rPr>".to_owned(), false),
        (0, "", format!("<rPr><ln>{red}</ln><noFill/></rPr>"), true),
        (0, "", r#"<rPr sz="100"/>"#.to_owned(), false),
        (1000, "", String::new(), false),
    ] {
        let shape = format!(
            r#"<sp><spPr><xfrm><off x="{left}" y="0"/><ext cx="300" cy="50"/></xfrm>{fill}</spPr>
            <txBody><p><r>{look}<t>Pay</t></r></p></txBody></sp>"#
        );
        let deck = zipped(&[
            ("[Content_Types].xml", "<Types/>".to_owned()),
            ("_rels/.rels", link("officeDocument", "ppt/presentation.xml")),
            ("ppt/presentation.xml", list.to_owned()),
            ("ppt/_rels/presentation.xml.rels", link("slide", "slide.xml")),
            ("ppt/slide.xml", format!("<sld><spTree>{shape}</spTree></sld>")),
        ]);
        let expected = if is_seen { "Pay" } else { "[invisible text: Pay]" };
        assert_eq!(texts(&extract(Format::Pptx, &deck).unwrap()), [expected], "{shape}");
    }
}

#[test]
fn white_text_in_a_box_is_marked_unless_the_box_has_a_colour() {
    let endings = ["docx", "doc", "odt", "rtf"];
    check("unseen", &endings, &["Body", "[white text: Boxed]"]);
    for name in endings.map(|it| format!("seen.{it}")) {
        let document = read(&name).unwrap();
        let mut found = texts(&document);
        found.sort_unstable();
        let mut expected = vec!["Body", "Boxed", "Header: Even", "Header: First", "Header: Odd"];
        // LibreOffice saves none for even pages there.
        expected.retain(|it| !(name == "seen.rtf" && it.ends_with("Even")));
        assert_eq!(found, expected, "{name}");
    }
}

#[test]
fn a_header_that_is_switched_off_is_not_read_in_rich_text() {
    for (markup, is_shown) in [
        (r"{\headerf Old\par}", false),
        (r"\titlepg{\headerf Old\par}", true),
        (r"\titlepg{\headerl Old\par}", false),
        (r"\facingp{\headerl Old\par}", true),
        (r"{\headerr Old\par}", true),
        (r"{\headerf Old\par}One\sect\sectd\titlepg ", true),
        (r"{\headerf Old\par}One\sect\sectd\titlepg{\headerf New\par}", false),
        (r"\titlepg One\sect\sectd{\headerf Old\par}", false),
    ] {
        let text = format!(r"{{\rtf1\ansi{markup}Body\par}}");
        let document = extract(Format::Other, text.as_bytes()).unwrap();
        assert_eq!(texts(&document).contains(&"Header: Old"), is_shown, "{markup}");
        assert_eq!(document.gaps.iter().any(|it| it == HIDDEN), !is_shown, "{markup}");
    }
}

#[test]
fn a_header_that_is_switched_off_is_not_read_in_an_older_word_file() {
    let mut file = cfb::CompoundFile::open(Cursor::new(fixture("seen.doc"))).unwrap();
    let [mut main, mut tables] = ["WordDocument", "1Table"].map(|name| {
        let mut bytes = Vec::new();
        file.open_stream(name).unwrap().read_to_end(&mut bytes).unwrap();
        bytes
    });
    // The switch for even pages begins the document's settings, and a section has that for its first.
    let settings = u32::from_le_bytes(*main[0x192..].first_chunk().unwrap());
    tables[settings as usize] &= !1;
    let switch = main.windows(3).rposition(|it| it == [0x0a, 0x30, 1]).unwrap();
    main[switch + 2] = 0;
    for (name, bytes) in [("WordDocument", main), ("1Table", tables)] {
        file.open_stream(name).unwrap().write_all(&bytes).unwrap();
    }
    let document = extract(Format::Other, file.into_inner().get_ref()).unwrap();
    assert_eq!(texts(&document), ["Body", "Boxed", "Header: Odd"]);
    assert_eq!(document.gaps, [HIDDEN]);
}
