use city_documents::{Document, Format, differences, docx, xlsx};
use city_formats::extract;
use serde_json::{Value, json};

use crate::read;

fn changes(before: &Document, after: &Document) -> Vec<String> {
    let side = |text: Option<String>| text.unwrap_or_else(|| "nothing".to_owned());
    let found = differences(before, after).into_iter();
    found.map(|it| format!("{}: {} > {}", it.place, side(it.before), side(it.after))).collect()
}

#[test]
fn paragraphs_that_only_moved_down_are_the_same() {
    let word = |markdown| extract(Format::Docx, &docx(markdown).unwrap()).unwrap();
    let before = word("Rent\n\nForty euros\n\nSigned\n\nDraft");
    let after = word("Lease\n\nRent\n\nFifty euros\n\nSigned");
    assert_eq!(
        changes(&before, &after),
        [
            "paragraph 1: nothing > Lease",
            "paragraph 3: Forty euros > Fifty euros",
            "paragraph 4: Draft > nothing",
        ]
    );
}

#[test]
fn cells_are_compared_by_address() {
    let excel = |rows: Value| {
        let rows: Vec<Vec<Value>> = serde_json::from_value(rows).unwrap();
        extract(Format::Xlsx, &xlsx("Costs", &rows, false).unwrap()).unwrap()
    };
    let before = excel(json!([["Roof", 100], ["Door", 5]]));
    let after = excel(json!([["Roof", 120, "paid"], ["Door"]]));
    assert_eq!(
        changes(&before, &after),
        ["Costs!B1: 100 > 120", "Costs!C1: nothing > paid", "Costs!B2: 5 > nothing"]
    );
}

#[test]
fn a_page_is_compared_line_by_line() {
    let before = read("lease.pdf").unwrap();
    let mut after = before.clone();
    assert!(changes(&before, &after).is_empty());
    after.passages[0].text = after.passages[0].text.replace("85", "90");
    assert_eq!(changes(&before, &after), ["page 1: Cleaning\t85 > Cleaning\t90"]);
}
