use city_documents::Format;
use city_formats::extract;
use rust_xlsxwriter::{Chart, Format as Look, Formula, Note, Shape, Workbook};

use crate::{placed, read, texts, zipped};

#[test]
fn cells_read_as_they_are_displayed() {
    let costs = read("costs.xlsx").unwrap();
    assert_eq!(
        placed(&costs)[5..],
        [
            "Costs!A2: Roof",
            "Costs!B2: 12,400.00",
            "Costs!C2: 2025-03-14",
            "Costs!D2: 80.0%",
            "Costs!E2: TRUE",
            "Costs!A3: Café",
            "Costs!B3: 3,100.50",
            "Costs!C3: 2025-11-02",
            "Costs!D3: 20.0%",
            "Costs!E3: FALSE",
            "Costs!A4: Total",
            "Costs!B4: 15,500.50",
            "Costs!A6: Prices include tax",
            "'Other kinds'!A1: (1,234.50 €)",
            "'Other kinds'!A2: 4 Mar 2025 15:30",
            "'Other kinds'!A3: 3/4/2025 [value: 2025-03-04]",
            "'Other kinds'!A4: 30:15",
            "'Other kinds'!A5: 00042",
            "'Other kinds'!A6: 0.3",
            "'Other kinds'!A7: $1,234.50",
            "'Other kinds'!A8: [value: 7]",
            "'Other kinds'!A9: #DIV/0!",
            "'Other kinds'!A10: Café, niño, Straße, Łódź and the first office. \
             Ελληνικά και русский язык. 租金每月支付。",
            "Margins!A1: Lowest offer",
        ]
    );
    assert_eq!(costs.gaps, ["The sheet “Margins” is hidden in Excel."]);
}

#[test]
fn a_library_s_workbook_differs_only_where_it_says_less() {
    let (library, office) = (read("costs-python.xlsx").unwrap(), read("costs.xlsx").unwrap());
    let mut own = placed(&library);
    own.retain(|cell| !placed(&office).contains(cell));
    assert_eq!(
        own,
        ["Costs!B4: =SUM(B2:B3)", "'Other kinds'!A3: 2025-03-04", "'Other kinds'!A9: =1/0"]
    );
    assert!(library.gaps[1].starts_with("Some formulas were saved without a result"));
}

#[test]
fn numbers_follow_their_format() {
    let cases = [
        (1234.567, "#,##0", "1,235 [value: 1234.567]"),
        (2.675, "0.00", "2.68 [value: 2.675]"),
        (2.674_999_999_999_997_6, "0.00", "2.68 [value: 2.675]"),
        (0.285, "0%", "29% [value: 0.285]"),
        (1.005, "0.00", "1.01 [value: 1.005]"),
        (-5.0, "0 \"CR\";0 \"DR\"", "5 DR [value: -5]"),
        (-12.0, "\"A-\"0;\"A-\"0", "A-12 [value: -12]"),
        (-12.0, "\"(net) \"0;\"(net) \"0", "(net) 12 [value: -12]"),
        (0.0, "0;-0;", "[value: 0]"),
        (45_730.0, "mmm-yy", "Mar-25 [value: 2025-03-14]"),
        (1.25, "h:mm", "6:00 [value: 30:00:00]"),
        (-0.256, "0%", "-26% [value: -0.256]"),
        (-5.0, "#,##0.00;[Red]-#,##0.00", "-5.00"),
        (1234.5, "#,##0.00\\ \"€\"", "1,234.50 €"),
        (1234.5, "[$£-809]#,##0.00", "£1,234.50"),
        (12_345_678.0, "0.00E+00", "1.23E+07 [value: 12345678]"),
        (2_500_000.0, "0.0,,\"M\"", "2.5M [value: 2500000]"),
        (5_551_234.0, "000-0000", "555-1234"),
        (45_730.0, "dd/mm/yyyy;@", "14/03/2025"),
        (45_730.0, "dd\\.mm\\.yyyy", "14.03.2025"),
        (45_730.0, "[$-F800]dddd\\,\\ mmmm\\ dd\\,\\ yyyy", "Friday, March 14, 2025"),
        (45_730.0, "yyyy\"年\"m\"月\"d\"日\"", "2025年3月14日"),
        (0.75, "h:mm AM/PM", "6:00 PM"),
        (123_456_789_012.0, "General", "123456789012"),
        (1e300, "General", "1e300"),
        (1e300, "yyyy-mm-dd", "1e300"),
    ];
    let mut workbook = Workbook::new();
    let sheet = workbook.add_worksheet();
    for (row, (value, code, _)) in (0..).zip(cases) {
        sheet.write_number_with_format(row, 0, value, &Look::new().set_num_format(code)).unwrap();
    }
    let document = extract(Format::Xlsx, &workbook.save_to_buffer().unwrap()).unwrap();
    assert_eq!(texts(&document), cases.map(|case| case.2));
}

#[test]
fn the_farthest_cell_is_read_and_so_is_all_that_lies_on_a_sheet() {
    let mut workbook = Workbook::new();
    let sheet = workbook.add_worksheet();
    sheet.write(0, 0, "near").unwrap().write(1_048_575, 16_383, "far").unwrap();
    sheet.insert_note(0, 0, &Note::new("Ask first").set_author("Editor")).unwrap();
    sheet.insert_shape(2, 1, &Shape::textbox().set_text("Draft")).unwrap();
    sheet.merge_range(4, 0, 4, 1, "Shown", &Look::new()).unwrap().write(4, 1, "Left over").unwrap();
    let document = extract(Format::Xlsx, &workbook.save_to_buffer().unwrap()).unwrap();
    assert_eq!(
        placed(&document),
        [
            "Sheet1!A1: near [comment by Editor: Ask first]",
            "Sheet1!B3: [text box: Draft]",
            "Sheet1!A5: Shown",
            "Sheet1!B5: Left over [hidden under a merged cell]",
            "Sheet1!XFD1048576: far"
        ]
    );
    assert!(document.gaps.is_empty(), "{:?}", document.gaps);
}

#[test]
fn shared_formulas_threads_and_the_mac_s_calendar_are_read() {
    let link =
        |kind: &str| format!(r#"<Relationship Id="{kind}" Type="x/{kind}" Target="/xl/{kind}"/>"#);
    let links =
        |kinds: &[&str]| format!("<R>{}</R>", kinds.iter().map(|it| link(it)).collect::<String>());
    let sheet = r#"<w><row><c s="1"><v>0.5</v></c><c><f t="shared" si="0">A1*2</f><v>1</v></c></row>
        <row><c s="1"><v>44268</v></c><c><f t="shared" si="0"/><v>88536</v></c></row></w>"#;
    let bytes = zipped(&[
        ("_rels/.rels", links(&["officeDocument"]).as_str()),
        ("xl/_rels/officeDocument.rels", &links(&["sheet", "styles", "person"])),
        ("xl/_rels/sheet.rels", &links(&["threadedComment"])),
        (
            "xl/officeDocument",
            r#"<w><workbookPr date1904="1"/><sheets><sheet name="S" id="sheet"/></sheets></w>"#,
        ),
        ("xl/styles", r#"<s><cellXfs><xf/><xf numFmtId="22"/></cellXfs></s>"#),
        ("xl/person", r#"<l><person id="1" displayName="Editor"/></l>"#),
        (
            "xl/threadedComment",
            r#"<l><threadedComment ref="C2" personId="1"><text>Why?</text></threadedComment></l>"#,
        ),
        ("xl/sheet", sheet),
    ]);
    assert_eq!(
        placed(&extract(Format::Formulas, &bytes).unwrap())[2..],
        [
            "S!A2: 2025-03-14 00:00",
            "S!B2: 88536 [formula: =A2*2]",
            "S!C2: [comment by Editor: Why?]"
        ]
    );
}

#[test]
fn the_older_format_has_the_same_cells() {
    assert_eq!(placed(&read("old.xls").unwrap())[..20], placed(&read("costs.xlsx").unwrap())[..20]);
}

#[test]
fn a_library_s_zero_does_not_pass_for_a_result() {
    let mut workbook = Workbook::new();
    let sheet = workbook.add_worksheet();
    sheet.write_row(0, 0, [Formula::new("=2+2"), Formula::new("=3+3").set_result("6")]).unwrap();
    sheet.write(0, 2, 0).unwrap();
    let document = extract(Format::Xlsx, &workbook.save_to_buffer().unwrap()).unwrap();
    assert_eq!(texts(&document), ["=2+2", "6", "0"]);
}

#[test]
fn a_chart_gives_its_titles_and_the_cells_that_it_draws() {
    let (mut workbook, mut chart) = (Workbook::new(), Chart::new_column());
    chart.title().set_name("Visitors");
    chart.add_series().set_name("2024").set_categories("Sheet1!A1:A2").set_values("Sheet1!B1:B2");
    workbook.add_worksheet().insert_chart(1, 3, &chart).unwrap();
    let document = extract(Format::Xlsx, &workbook.save_to_buffer().unwrap()).unwrap();
    assert_eq!(
        placed(&document),
        ["Sheet1!D2: [chart: Visitors; 2024: Sheet1!B1:B2 by Sheet1!A1:A2]"]
    );
    assert!(document.gaps.is_empty());
}

#[test]
fn a_half_is_always_rounded_away_from_zero() {
    for (code, scale, sign) in [("0.00", 1e3, ""), ("0.00%", 1e5, "%")] {
        let format = city_formats::Numbers::of_formula(code).unwrap();
        for cents in (1..3_000_000).step_by(97) {
            let expected = format!("{}.{:02}{sign}", cents / 100, cents % 100);
            let value = f64::from(cents * 10 - 5) / scale;
            assert_eq!(format.written(value).unwrap(), expected);
            assert_eq!(format.written(-value).unwrap(), format!("-{expected}"));
        }
    }
}
