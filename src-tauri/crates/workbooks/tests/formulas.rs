//! Formulas have the result that Excel gives them, or none.
#![cfg(test)]

use city_documents::{Datum, Format};
use rust_xlsxwriter::Workbook;
use serde_json::json;

const NONE: &str = "a formula with no result";

/// A list in A1:B4, with the formulas down column D.
fn workbook(formulas: &[&str]) -> Vec<u8> {
    let mut book = Workbook::new();
    let sheet = book.add_worksheet().set_name("My list").unwrap();
    sheet.write_column(0, 0, ["a", "b", "a", "b"]).unwrap();
    sheet.write_column(0, 1, [1, 20, 300, 4000]).unwrap();
    for (row, formula) in (0..).zip(formulas) {
        sheet.write_formula(row, 3, *formula).unwrap();
    }
    city_workbooks::calculate(&book.save_to_buffer().unwrap()).unwrap().bytes
}

fn results(bytes: &[u8], count: usize) -> Vec<String> {
    let grid = city_formats::grids(Format::Xlsx, bytes).unwrap().remove(0);
    let cell = |row| grid.rows.get(&row).and_then(|it| it.get(3)).map(Datum::to_string);
    (0..count as u32).map(|row| cell(row).unwrap_or_default()).collect()
}

#[track_caller]
fn check(cases: &[(&str, &str)]) {
    let formulas: Vec<_> = cases.iter().map(|it| it.0).collect();
    let found = results(&workbook(&formulas), cases.len());
    let wrong: Vec<_> = cases.iter().zip(found).filter(|(case, it)| case.1 != it).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

/// Each alone, since one that is stale takes with it all that may read any cell.
#[track_caller]
fn check_stale(formulas: &[&str]) {
    formulas.iter().for_each(|formula| check(&[(*formula, NONE)]));
}

#[test]
fn a_number_becomes_the_text_that_excel_makes_of_it() {
    check(&[
        (r#"TEXT(2.675,"0.00")"#, "2.68"),
        (r#"TEXT(D1+1,"0.0")"#, "3.7"),
        (r#"TEXT(D2+1,"000")"#, "005"),
        (r#"TEXT(0.996,"0.00")"#, "1.00"),
        (r#"TEXT(0.125,"0.00")"#, "0.13"),
        (r#"TEXT(2.5,"0")&TEXT(-1,"0")"#, "3-1"),
        (r#"TEXT(-0.01,"0.00")"#, "-0.01"),
        (r#"TEXT(-0.001,"0.00")"#, "0.00"),
        (r#"TEXT(0.285,"0%")"#, "29%"),
        (r#""Due: "&TEXT(SUM(B1:B4)+0.005,"$#,##0.00")"#, "Due: $4,321.01"),
        (r##"TEXT(-1234.5,"#,##0;(#,##0)")"##, "(1,235)"),
        (r#"TEXT(SUM(B1:B2*B1:B2),"0.0")"#, "401.0"),
        (r#"TEXT(TIME(10,10,0),"hh:mm")"#, "10:10"),
        (r#"TEXT(1.5,"[h]:mm")"#, "36:00"),
        (r#"TEXT(DATE(2025,3,14),"dddd d mmm yyyy")"#, "Friday 14 Mar 2025"),
        (r#"TEXT(DATE(2025,3,14),"DD/MM/YYYY")"#, "14/03/2025"),
        (r#"TEXT("12.5","0.00")&TEXT(A1,"0.00")&TEXT(C1,"0")"#, "12.50a0"),
        (r#"TEXT(INDEX(B1:B4,2),"General")"#, "20"),
        (r#"TEXT(ROW(),"00")"#, "19"),
        (r#"IFERROR(TEXT(1/0,"0"),"none")"#, "none"),
        (r#"SUMPRODUCT((TEXT(B1:B4+45000,"yyyy")="2023")*1)"#, "2"),
        ("FIXED(1.005,2)&DOLLAR(1.005)", "1.01$1.01"),
    ]);
    check_stale(&[
        r#"IFERROR(TEXT(45730,"TT.MM.JJJJ"),"")"#,
        r#"TEXT("03/04/2025","d mmm")"#,
        r#"SUMPRODUCT(TEXT(B1:B4/8,"0.00")*1)"#,
    ]);
}

#[test]
fn the_range_to_sum_has_the_size_of_the_range_to_test() {
    check(&[
        (r#"SUMIF(A1:A4,"a",B1)"#, "301"),
        (r#"SUMIF(A1:A2,"b",B1:B4)"#, "20"),
        (r#"SUMIF(A1:A3,"a",B2)"#, "4020"),
        (r#"SUMIF(A:A,"b",B1)"#, "4020"),
        (r#"AVERAGEIF(A1:A4,"b",B1:B2)"#, "2010"),
        (r#"SUMIF(A1:INDEX(A1:A4,3),"a",B1)"#, "301"),
        (r#"SUMIF(A1:A4,"a",INDEX(A1:B4,0,2))"#, "301"),
        (r#"SUMPRODUCT(SUMIF(A1:A4,{"a","b"},B1))"#, "4321"),
    ]);
    let edit = serde_json::from_value(json!({ "cell": "'My list'!B3", "value": 500 })).unwrap();
    let edited = city_workbooks::edit(&workbook(&[r#"SUMIF(A1:A4,"a",B1)"#]), &[edit], false);
    assert_eq!(results(&edited.unwrap().bytes, 1), ["501"]);
}

#[test]
fn a_function_can_give_the_end_of_a_range() {
    check(&[
        ("SUM(B1:INDEX(B1:B4,3))", "321"),
        ("SUM($B$1:INDEX(B:B,COUNT(B:B)))", "4321"),
        ("SUM(INDEX(B1:B4,3):INDEX(A1:B4,2,2))", "320"),
        (r#"SUM(INDEX(B1:B4,MATCH("b",A1:A4,0)):B4)"#, "4320"),
        ("SUM(B2:INDEX(B1:B4,0))", "4321"),
        ("SUM(B1:INDEX(B1:B4,5))", "#REF!"),
        ("SUM(B1:OFFSET(B1,1,0))", "21"),
        ("SUMPRODUCT((A1:INDEX(A1:A4,3)=\"a\")*B1:INDEX(B1:B4,3))", "301"),
        ("ROW(INDEX(B1:B4,3))+OFFSET(INDEX(B1:B4,1),1,0)", "23"),
    ]);
    check_stale(&[
        r#"IFERROR(SUM(B1:XLOOKUP("b",A1:A4,B1:B4)),0)"#,
        "SUMPRODUCT(ROUND(B1:INDEX(B1:B4,3),-1))",
    ]);
}
