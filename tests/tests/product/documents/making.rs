//! New slides and PDFs, as other programs read them.

use city_protocol::Code;
use city_tests::office::{pages, python};
use serde_json::json;

use super::{save, town_with_samples};
use crate::town::{assert_has, assert_refused, text};

pub const FIVE_SLIDES: &str = "# The third quarter\nFor the partners\n\n\
    ## What went well\n- Sales rose by **12%**\n  - mostly in Łódź\n- Two new clients\n\n\
    ## Costs\n| Item | Amount |\n|---|---|\n| Rent | 2,700.00 |\n| Wages & fees | 18,450.50 |\n\n\
    ## Sales by month\nchart: bar\n\n| Month | Sales |\n|---|---|\n| July | €12,400.00 |\n| August | €9,800.50 |\n\n\
    ## Next\n1. Hire\n2. Move";

#[test]
fn slides_have_real_titles_bullets_tables_and_charts() {
    let (town, papers) = town_with_samples(&[]);
    assert_eq!(save(&town, "q3.pptx", FIVE_SLIDES).unwrap()["notes"], json!(["It has 5 slides."]));
    let code = r#"
import io
s = pptx.Presentation(path).slides
chart = s[3].shapes[1].chart
data = openpyxl.load_workbook(io.BytesIO(chart.part.chart_workbook.xlsx_part.blob)).active
result = [[it.shapes.title.text for it in s], [[p.level, p.text] for p in s[1].placeholders[1].text_frame.paragraphs],
  s[2].shapes[1].table.cell(2, 0).text, list(chart.plots[0].categories), chart.series[0].values, data["B3"].value]"#;
    let expected = json!([
        ["The third quarter", "What went well", "Costs", "Sales by month", "Next"],
        [[0, "Sales rose by 12%"], [1, "mostly in Łódź"], [0, "Two new clients"]],
        "Wages & fees",
        ["July", "August"],
        [12400.0, 9800.5],
        9800.5,
    ]);
    assert_eq!(python(&papers.join("q3.pptx"), code), expected);
    let pages = pages(&papers.join("q3.pptx"));
    assert_has(&pages[3], "€9,800.50");
    assert_has(&pages[4], "1. Hire 2. Move");
    let words = "## Sales\nchart: pie\n\n| Month | Sales |\n|---|---|\n| July | many |";
    assert_refused(
        save(&town, "bad.pptx", words),
        Code::InvalidInput,
        "“many”, which is no number",
    );
}

#[test]
fn what_does_not_fit_on_a_slide_goes_on_to_the_next() {
    let (town, papers) = town_with_samples(&[]);
    let points: String =
        (1..=30).map(|n| format!("- Point {n}. {}\n", "Some more words. ".repeat(n % 9))).collect();
    let rows: String = (1..=40).map(|n| format!("| Row {n}. | {n} |\n")).collect();
    save(
        &town,
        "long.pptx",
        &format!("## Points\n{points}\n## Rows\n| Name | Count |\n|---|---|\n{rows}"),
    )
    .unwrap();
    // What ran off a slide would not be on its page.
    let pages = pages(&papers.join("long.pptx"));
    (1..=30).for_each(|n| assert_has(&pages.concat(), &format!("Point {n}.")));
    (1..=40).for_each(|n| assert_has(&pages.concat(), &format!("Row {n}.")));
    assert!(pages.iter().all(|it| it.starts_with("Points") || it.starts_with("Rows Name Count")));
}

#[test]
fn a_pdf_has_numbered_pages_repeats_a_tables_headings_and_loses_no_letter() {
    let (town, papers) = town_with_samples(&[]);
    let words = "Zażółć gęślą, Ελλάδα, Привет, İstanbul, Việt Nam: 5 € ≤ ½ → ✓";
    let rows: String = (1..=60).map(|n| format!("| Row {n} | {n}.50 |\n")).collect();
    let markdown = format!(
        "# Report\n\n{words}\n\n3. third\n4. fourth\n\n| Name | Amount |\n|---|---|\n{rows}"
    );
    save(&town, "report.pdf", &markdown).unwrap();
    let pages = pages(&papers.join("report.pdf"));
    assert!(
        pages[0].starts_with(&format!("Report {words} 3. third 4. fourth Name Amount Row 1 1.50")),
        "{pages:?}"
    );
    assert!(
        pages[1].starts_with("Name Amount Row")
            && pages[1].replace(' ', "").ends_with("Row6060.502/2"),
        "{pages:?}"
    );
    let both_ways = ["שלום (עולם) שוב", "A loss of (300.00)"];
    save(&town, "both.pdf", &both_ways.join("\n\n")).unwrap();
    let read = town.call("bo", "documents.read", json!({ "path": "papers/both.pdf" })).unwrap();
    both_ways.iter().for_each(|words| assert_has(text(&read["text"]), words));
    assert_refused(save(&town, "odd.pdf", "A \u{ee77a}"), Code::InvalidInput, "U+EE77A");
}

#[test]
fn a_new_file_keeps_the_lines_of_an_address_and_drops_no_cell() {
    let (town, _) = town_with_samples(&[]);
    for name in ["a.docx", "a.pdf", "a.pptx"] {
        let table = "| Item | Cost |\n|---|---|\n| Roof | 12 | 900 |";
        assert_refused(save(&town, name, table), Code::InvalidInput, "`| Roof | 12 | 900 |`");
        save(&town, name, "Acme Ltd\nQuay Road").unwrap();
        let read = town.call("bo", "documents.read", json!({ "path": format!("papers/{name}") }));
        assert_has(text(&read.unwrap()["text"]), "Acme Ltd\n");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn full_the_size_of_paper_follows_the_region() {
    use super::mount_samples;
    use crate::town::Town;
    use city_tests::sandbox::Sandbox;

    for (locale, width, height) in
        [("en_US.UTF-8", 612, 792), ("de_DE.UTF-8", 595, 841), ("C", 595, 841)]
    {
        let town = Town::in_sandbox(Sandbox::new().with_env("LANG", locale));
        town.must("agents.add", json!({ "name": "bo", "runtime": "external" }));
        let papers = mount_samples(&town, "bo", &[]);
        ["a.docx", "a.pdf"].iter().for_each(|name| drop(save(&town, name, "Hello").unwrap()));
        let code = "s = docx.Document(path).sections[0]\nresult = [int(s.page_width.pt), int(s.page_height.pt)]";
        assert_eq!(python(&papers.join("a.docx"), code), json!([width, height]));
        let pdf = std::fs::read(papers.join("a.pdf")).unwrap();
        assert_has(&String::from_utf8_lossy(&pdf), &format!("/MediaBox [0 0 {width}"));
    }
}
