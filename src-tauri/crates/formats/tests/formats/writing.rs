use std::io::{Cursor, read_to_string};

use calamine::{Data, Reader, Xlsx};
use city_documents::{Format, Place, Unwritten, docx, overlong_row, xlsx};
use city_formats::extract;
use serde_json::{Value, json};
use zip::ZipArchive;

use crate::texts;

fn part(file: &[u8], name: &str) -> String {
    read_to_string(ZipArchive::new(Cursor::new(file)).unwrap().by_name(name).unwrap()).unwrap()
}

fn read_back(markdown: &str) -> Vec<String> {
    let document = extract(Format::Docx, &docx(markdown).unwrap()).unwrap();
    document.passages.into_iter().map(|passage| passage.text).collect()
}

#[test]
fn markdown_becomes_word_s_own_headings_lists_and_tables() {
    let markdown = "# Plan\n\nSome **bold**, *slanted* and `coded`\nwords.\n\n\
        3. Ask\n   - the bank\n     1. twice\n   - [x] the town\n4. Build\n\n   with care\n\n\
        ## Then\n\n1. Open\n\n> Mind the gap\n\n```\nif a < b {\n\tgo()\n}\n```\n\n\
        | Item | Cost |\n|---|--:|\n| Roof | 12 |\n| | 3 |\n\nSee[^a].\n\n[^a]: Below";
    assert_eq!(
        read_back(markdown),
        [
            "Plan",
            "Some bold, slanted and coded\nwords.",
            "3. Ask",
            "• the bank",
            "1. twice",
            "• ☒ the town",
            "4. Build",
            "with care",
            "Then",
            "1. Open",
            "Mind the gap",
            "if a < b {\n\tgo()\n}",
            "Item\tCost",
            "Roof\t12",
            "\t3",
            "See[a].",
            "[a] Below",
        ]
    );
    let file = docx(markdown).unwrap();
    let (body, styles) = (part(&file, "word/document.xml"), part(&file, "word/styles.xml"));
    for style in ["Heading1", "Heading2", "ListParagraph", "Quote", "Code", "CodeChar", "Table"] {
        assert!(body.contains(&format!(r#"Style w:val="{style}""#)), "{style}");
        assert!(styles.contains(&format!(r#"w:styleId="{style}""#)), "{style}");
    }
    for look in ["<w:b/>", "<w:i/>", r#"<w:ilvl w:val="2"/>"#, r#""right""#, "<w:tblHeader/>"] {
        assert!(body.contains(look), "{look}");
    }
}

#[test]
fn an_address_keeps_its_lines_in_a_cell_too() {
    let markdown = "Acme Ltd\n12 Quay Road\n\n| To |\n|---|\n| Acme Ltd<br>12 Quay Road |";
    let body = part(&docx(markdown).unwrap(), "word/document.xml");
    assert_eq!((body.matches("<w:br/>").count(), body.contains("&lt;br")), (2, false));
    assert_eq!(read_back(markdown)[0], "Acme Ltd\n12 Quay Road");
}

#[test]
fn a_row_is_overlong_only_if_text_would_be_dropped() {
    for (row, is_overlong) in [
        ("| Roof | 12 | 900 |", true),
        ("Roof | 12 | 900", true),
        ("| Roof | | 900", true),
        ("| Roof | **12** |", false),
        ("| Roof | 12 | |  ", false),
        ("| Roof \\| tiles | 12", false),
        ("| Roof |", false),
    ] {
        for indent in ["", "> "] {
            let lines = ["| Item | Cost |", "|---|---|", row, "| Last | 1 |", "", "More"];
            let markdown = lines.map(|line| format!("{indent}{line}\n")).concat();
            assert_eq!(overlong_row(&markdown), is_overlong.then_some(row), "{markdown}");
        }
    }
}

#[test]
fn only_links_to_the_web_and_to_mail_are_live() {
    let markdown = "[site](https://example.org/?a=1&b=\"2\") <ask@example.org> [run](file:///a.exe) \
        ![plan](https://example.org/plan.png) <b>&lt;/w:t></b>\n\n<script>\nalert(1)\n</script>";
    assert_eq!(
        read_back(markdown),
        [
            "site ask@example.org run (file:///a.exe) plan (https://example.org/plan.png) \
             <b></w:t></b>",
            "<script>\nalert(1)\n</script>",
        ]
    );
    let links = part(&docx(markdown).unwrap(), "word/_rels/document.xml.rels");
    let links = roxmltree::Document::parse(&links).unwrap();
    let outside = links.descendants().filter(|it| it.attribute("TargetMode") == Some("External"));
    assert_eq!(
        outside.filter_map(|link| link.attribute("Target")).collect::<Vec<_>>(),
        ["https://example.org/?a=1&b=%222%22", "mailto:ask@example.org"]
    );
}

#[test]
fn any_three_pieces_of_markdown_make_a_sound_file() {
    let pieces = [
        "- ",
        "> ",
        "\n",
        "[a](http://b.c)",
        "![",
        "**\u{1}",
        "|a|\n|-|\n",
        "```\n",
        "[^a]: ",
        "# ",
    ];
    for [a, b, c] in (0..1000).map(|n| [n / 100, n / 10 % 10, n % 10].map(|at| pieces[at])) {
        let markdown = format!("{a}{b}{c}](http://d.e)");
        let body = part(&docx(&markdown).unwrap(), "word/document.xml");
        let tree = roxmltree::Document::parse(&body).expect(&markdown);
        for block in tree.descendants().filter(|it| matches!(it.tag_name().name(), "p" | "tbl")) {
            let parent = block.parent().unwrap().tag_name().name();
            assert!(matches!(parent, "body" | "tc"), "{markdown:?}");
        }
    }
}

#[test]
fn word_s_limits_are_refused() {
    let wide = format!("{}|\n{}|\n", "|a".repeat(64), "|-".repeat(64));
    assert_eq!(docx(&wide), Err(Unwritten::TableTooWide(64)));
    assert_eq!(docx(&"a".repeat((16 << 20) + 1)), Err(Unwritten::TooLong));
    assert!(read_back("").is_empty());
}

fn one_cell(value: Value, formulas: bool) -> Result<Vec<u8>, Unwritten> {
    xlsx("Sheet", &[vec![json!("Heading")], vec![value]], formulas)
}

#[test]
fn cells_keep_their_types() {
    let text = |text: &str| Data::String(text.to_owned());
    for (value, expected) in [
        (json!(-12.5), Data::Float(-12.5)),
        (json!(true), Data::Bool(true)),
        (json!("007"), text("007")),
        (json!("717.97"), Data::Float(717.97)),
        (json!("(1.200,50 €)"), Data::Float(-1200.5)),
        (json!("12.5%"), Data::Float(0.125)),
        (json!("'12"), text("12")),
        (json!("CAD-100"), text("CAD-100")),
        (json!("555 123 456"), text("555 123 456")),
        (json!("03/04/2025"), text("03/04/2025")),
        (json!(123_456_789_012_345_u64), Data::Float(123_456_789_012_345.0)),
        (json!(1_234_567_890_123_456_u64), text("1234567890123456")),
        (json!("a\0b\u{1b}\u{ffff}\n<c> _x0041_"), text("a\u{fffd}b\u{fffd}\u{fffd}\n<c> _x0041_")),
        (json!("<r><t>raw</r>"), text("<r><t>raw</r>")),
    ] {
        let file = one_cell(value, false).unwrap();
        roxmltree::Document::parse(&part(&file, "xl/sharedStrings.xml")).unwrap();
        let cells = Xlsx::new(Cursor::new(file)).unwrap().worksheet_range("Sheet").unwrap();
        assert_eq!(cells.get_value((1, 0)), Some(&expected));
    }
}

#[test]
fn a_formula_is_one_only_when_asked_for() {
    for formulas in [false, true] {
        let file = one_cell(json!("=1+2"), formulas).unwrap();
        assert_eq!(part(&file, "xl/worksheets/sheet1.xml").contains("<f>1+2</f>"), formulas);
        assert_eq!(texts(&extract(Format::Xlsx, &file).unwrap()), ["Heading", "=1+2"]);
    }
}

#[test]
fn excel_s_limits_are_refused() {
    let place = || Place::Cell { sheet: "Sheet".to_owned(), row: 2, column: 1 };
    for name in ["", "a/b", "'a", "History", "a\nb", &"a".repeat(32), &"😀".repeat(16)] {
        assert_eq!(xlsx(name, &[], false), Err(Unwritten::SheetName), "{name}");
    }
    assert_eq!(xlsx("a", &vec![vec![]; 1_048_577], false), Err(Unwritten::TooManyRows(1_048_577)));
    assert_eq!(
        xlsx("a", &[vec![Value::Null; 16_385]], false),
        Err(Unwritten::TooManyColumns { row: 1, columns: 16_385 })
    );
    assert!(one_cell(json!("a".repeat(32_767)), false).is_ok());
    assert_eq!(one_cell(json!("😀".repeat(16_384)), false), Err(Unwritten::CellTooLong(place())));
    assert_eq!(one_cell(json!("=".repeat(8_193)), true), Err(Unwritten::FormulaTooLong(place())));
    assert_eq!(one_cell(json!([1]), false), Err(Unwritten::NotAValue(place())));
}
