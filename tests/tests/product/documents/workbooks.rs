//! New and edited workbooks, as our reader, the query, openpyxl and LibreOffice see them.

use std::path::PathBuf;

use city_documents::package;
use city_protocol::{Code, Result};
use city_tests::office::{changed_parts, converted, pages, parts, python};
use serde_json::{Value, json};

use crate::town::{Town, always, assert_has, assert_refused, text};

const PATH: &str = "books/a.xlsx";
/// Costs in a table, with a chart and rules, and a summary that reads them in every way.
const COSTS: &str = r#"
from datetime import date
from openpyxl.chart import BarChart, Reference
from openpyxl.comments import Comment
from openpyxl.workbook.defined_name import DefinedName
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.table import Table
book = openpyxl.Workbook()
costs = book.active
costs.title = "Costs"
costs.append(["Item", "Qty", "Price", "Net", "Due"])
for row, (item, price) in enumerate([("Rent", 900), ("Tea", 0.1), ("Ink", 20)], 2):
    costs.append([item, row, price, f"=B{row}*C{row}", date(2025, 3, row)])
    costs.cell(row, 3).number_format = "0.00"
costs.append(["Total", None, None, "=SUBTOTAL(109,Items[Net])"])
table = Table(displayName="Items", ref="A1:E5", totalsRowCount=1)
table._initialise_columns()
table.autoFilter.ref = "A1:E4"
for column, cell in zip(table.tableColumns, costs[1]):
    column.name = cell.value
costs.add_table(table)
costs.column_dimensions["E"].width = 12
costs["A7"], costs["D7"] = "Rate", 0.2
costs.merge_cells("A7:C7")
costs["D7"].comment = Comment("Standard", "Bo")
costs.add_data_validation(DataValidation(type="whole", formula1="0", formula2="99", sqref="B2:B4"))
chart = BarChart()
chart.add_data(Reference(costs, 4, 1, 4, 4), titles_from_data=True)
costs.add_chart(chart, "A9")
book.defined_names["Rate"] = DefinedName("Rate", attr_text="Costs!$D$7")
summary = book.create_sheet("Summary")
for row in [["Net", "=SUM(Costs!D2:D4)"], ["VAT", "=ROUND(B1*Rate,2)"], ["Due", "=Costs!D5+B2"]]:
    summary.append(row)
book.create_sheet("Other").append(["Fixed", "=6*7"])
"#;

struct Desk {
    town: Town,
    file: PathBuf,
}

impl Desk {
    fn new() -> Self {
        let town = Town::with(&["ana"]);
        let file = town.mount("ana", "books/readme.txt", "").join("a.xlsx");
        Self { town, file }
    }

    /// With the `book` that this Python makes, as openpyxl saves it.
    fn made(code: &str) -> Self {
        let desk = Self::new();
        python(&desk.file, &format!("{code}\nbook.save(path)\nresult = 0"));
        desk
    }

    /// Replaces text in parts of the file.
    fn patch(&self, changes: &[(&str, &str, &str)]) {
        let mut all = parts(&self.file);
        for (part, old, new) in changes {
            let bytes = all.entry((*part).to_owned()).or_default();
            let xml = String::from_utf8(bytes.clone()).unwrap();
            assert_has(&xml, old);
            *bytes = xml.replacen(old, new, 1).into_bytes();
        }
        std::fs::write(&self.file, package::pack(all).unwrap()).unwrap();
    }

    fn edit(&self, edits: Value) -> Result<Value> {
        self.read();
        self.town.call("ana", "documents.edit", json!({ "path": PATH, "edits": edits }))
    }

    fn read(&self) -> String {
        let part = self.town.call("ana", "documents.read", json!({ "path": PATH })).unwrap();
        text(&part["text"]).to_owned()
    }

    fn query(&self, sql: &str) -> Value {
        self.town.call("ana", "documents.query", json!({ "path": PATH, "sql": sql })).unwrap()
    }

    /// What openpyxl finds: `book` has the formulas, and `values` their results.
    fn found(&self, expression: &str) -> Value {
        let load =
            "book, values = [openpyxl.load_workbook(path, data_only=it) for it in (False, True)]";
        python(&self.file, &format!("{load}\nresult = {expression}"))
    }
}

#[test]
fn full_a_workbook_of_strings_has_numbers_dates_results_and_a_chart() {
    let desk = Desk::new();
    let invoices = json!([
        ["No", "Date", "Net", "VAT"],
        ["00123", "2025-03-14", "717.97", "=ROUND(C2*0.2,2)"],
        ["124", "2025-04-02", "1,200.5", "=ROUND(C3*0.2,2)"],
        ["Total", "", "=SUM(C2:C3)", "=SUM(D2:D3)"],
    ]);
    let checks = json!([
        ["Check", "Result"],
        ["None", "=Invoices!C4-1918.47"],
        ["Share", "=1/B2"],
        ["Found", "=xlookup(\"124\",Invoices!A2:A3,Invoices!C2:C3)"]
    ]);
    let sheets = json!([
        { "name": "Invoices", "rows": invoices, "formats": ["", "", "", "\"£\"0.00"], "chart": "column", "chartColumns": ["No", "Net"] },
        { "name": "Checks", "rows": checks },
    ]);
    let input = json!({ "path": PATH, "sheets": sheets, "formulas": true });
    desk.town.script("bo", always(json!([{ "call": "documents_save", "input": input }])));
    desk.town.mount("bo", "books/readme.txt", "");
    assert_eq!(desk.town.outcome(&desk.town.ask("bo", "List the invoices"))["state"], "done");
    assert_has(&json!(desk.town.log("bo")).to_string(), "Checks!B3 is #DIV/0!");

    let row = desk.found("[[it.value for it in row] for row in values['Invoices']][1::2]");
    assert_eq!(
        row,
        json!([["00123", "2025-03-14 00:00:00", 717.97, 143.59], ["Total", null, 1918.47, 383.69]])
    );
    assert_has(text(&desk.found("book['Checks']['B4'].value")), "_xlfn.XLOOKUP(");
    assert_has(&desk.read(), "[Checks!B2] 0\n");
    assert_eq!(
        desk.query("SELECT SUM(Net), MAX(No) FROM Invoices")["rows"],
        json!([[1918.47, "124"]])
    );
    assert_has(&pages(&desk.file)[0], "Total 1,918.47 £383.69");
    let chart = desk.found("book['Invoices']._charts[0].series[0].val.numRef.f");
    assert_eq!(chart, "Invoices!$C$2:$C$3");

    for (formula, why) in [
        ("=SUM(A1", "cannot be read"),
        ("=SUM(A1;A2)", "cannot be read"),
        ("=Gone!A1", "not in this workbook"),
    ] {
        let input = json!({ "path": "books/b.xlsx", "rows": [["A"], [formula]], "formulas": true });
        assert_refused(desk.town.call("ana", "documents.save", input), Code::InvalidInput, why);
    }
}

#[test]
fn full_a_changed_cell_changes_its_dependents_and_no_other_part() {
    let desk = Desk::made(COSTS);
    // LibreOffice gives it results, and shared strings.
    std::fs::write(&desk.file, converted(&desk.file, "xlsx")).unwrap();
    let before = parts(&desk.file);
    let edits = json!([
        { "cell": "Costs!C3", "value": "0.7" },
        { "cell": "Rate", "value": 0.1 },
        { "cell": "Costs!A4", "value": "Ink & <toner>" },
        { "cell": "Costs!E4", "value": "2025-12-31" },
    ]);
    assert_has(&desk.edit(edits).unwrap()["notes"].to_string(), "Summary!B3 = 2070.31");
    let sheets = ["xl/worksheets/sheet1.xml", "xl/worksheets/sheet2.xml"];
    assert_eq!(changed_parts(&before, &desk.file), sheets);
    let found = desk.found("[values['Costs'][it].value for it in ['D3', 'D5', 'A4', 'E4']] + [book['Costs']['C3'].number_format]");
    assert_eq!(found, json!([2.1, 1882.1, "Ink & <toner>", "2025-12-31 00:00:00", "0.00"]));
    assert_has(&pages(&desk.file).concat(), "Net 1882.1 VAT 188.21 Due 2070.31");
}

#[test]
fn full_a_table_grows_above_its_totals_and_all_that_is_below_follows() {
    let desk = Desk::made(COSTS);
    let rows = json!([["Desk", "1", "100", "", "2025-04-01"], ["=1+1", 2, 0.35]]);
    let notes = json!([["Note", "Share"], ["Paid", "12.5%"]]);
    let edits = json!([
        { "sheet": "Costs", "append": rows },
        { "cell": "Costs!A1", "value": "Thing" },
        { "cell": "Costs!D1", "value": "Sum" },
        { "addSheet": "Q & A", "append": notes },
        { "cell": "'Q & A'!B3", "formula": "=SUM(Items[Qty])*B2" },
    ]);
    desk.edit(edits).unwrap();
    let found = desk.found(
        "(lambda c: [c.tables['Items'].ref, c.tables['Items'].autoFilter.ref, c['D6'].value, c['D7'].value, \
         c['A6'].data_type, c['C6'].number_format, str(c.merged_cells), c['D9'].comment.text, \
         str(c.data_validations.dataValidation[0].sqref), c._charts[0].series[0].val.numRef.f, \
         c._charts[0].anchor._from.row, book.defined_names['Rate'].attr_text, \
         values['Summary']['B3'].value, values['Q & A']['B3'].value])(book['Costs'])",
    );
    let expected = json!([
        "A1:E7",
        "A1:E6",
        "=B6*C6",
        "=SUBTOTAL(109,Items[Sum])",
        "s",
        "0.00",
        "A9:C9",
        "Standard",
        "B2:B6",
        "'Costs'!$D$2:$D$6",
        10,
        "Costs!$D$9",
        2377.2,
        1.5
    ]);
    assert_eq!(found, expected);
    let shown = pages(&desk.file).concat();
    for part in ["Desk 1 100.00 100 2025-04-01", "Total 1981", "Due 2377.2", "Paid 12.5% 1.5"] {
        assert_has(&shown, part);
    }
}

#[test]
fn a_plain_list_with_shared_formulas_and_dates_from_1904_keeps_its_meaning() {
    let desk = Desk::made(
        "from openpyxl.utils.datetime import CALENDAR_MAC_1904\nbook = openpyxl.Workbook()\n\
         book.epoch = CALENDAR_MAC_1904\n\
         for row in [['Day', 'Net', 'Gross'], [None, 1, '=B2*2'], [None, 2, '=B3*2'], [None, 3, '=B4*2'], \
         ['Sum', '=SUM(B2:B4)', '=SUM(C2:C4)']]: book.active.append(row)",
    );
    let sheet = "xl/worksheets/sheet1.xml";
    let chain = r#"<Relationship Id="c" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/calcChain" Target="calcChain.xml"/></Relationships>"#;
    desk.patch(&[
        (sheet, "<f>B2*2</f>", r#"<f t="shared" si="0" ref="C2:C4">B2*2</f>"#),
        (sheet, "<f>B3*2</f>", r#"<f t="shared" si="0"/>"#),
        (sheet, "<f>B4*2</f>", r#"<f t="shared" si="0"/>"#),
        ("xl/calcChain.xml", "", r#"<calcChain><c r="C2" i="1"/></calcChain>"#),
        ("xl/_rels/workbook.xml.rels", "</Relationships>", chain),
    ]);
    let edits = json!([{ "cell": "C2", "value": 10 }, { "append": [["2025-03-14", "4"]] }]);
    assert_has(&desk.edit(edits).unwrap()["notes"].to_string(), "had the formula =B2*2");
    assert!(!parts(&desk.file).contains_key("xl/calcChain.xml"));
    let found = desk.found(
        "[book.active[it].value for it in ['C4', 'C5', 'C6', 'A5']] + [values.active['C6'].value]",
    );
    assert_eq!(found, json!(["=B4*2", "=B5*2", "=SUM(C2:C5)", "2025-03-14 00:00:00", 28]));
    assert_has(&pages(&desk.file)[0], "2025-03-14 4 8 Sum 10 28");
}

#[test]
fn what_cannot_be_calculated_is_stale_for_every_reader() {
    let desk = Desk::made(
        "book = openpyxl.Workbook()\n\
         for row in [['In', 'Macro', 'After', 'Zero'], [1, '=IFERROR(Fee(A2),0)', '=B2+1', '=A2-5'], [7, 7, 7, 7]]: \
         book.active.append(row)",
    );
    let sheet = "xl/worksheets/sheet1.xml";
    let xml = String::from_utf8(parts(&desk.file)[sheet].clone()).unwrap();
    let empty = if xml.contains("<v></v>") { "<v></v>" } else { "<v />" };
    desk.patch(&[
        (sheet, empty, "<v>111</v>"),
        (sheet, empty, "<v>112</v>"),
        (sheet, empty, "<v>-4</v>"),
    ]);
    assert_eq!(desk.query("SELECT SUM(After) FROM Sheet")["rows"], json!([[119]]));

    let notes = desk.edit(json!([{ "cell": "A2", "value": 5 }])).unwrap()["notes"].to_string();
    assert_has(
        &notes,
        "Sheet!B2 (the function FEE is not known here), Sheet!C2 (it reads a stale cell)",
    );
    assert_has(&desk.read(), "[Sheet!C2] =B2+1\t[Sheet!D2] 0");
    let answer = desk.query("SELECT After FROM Sheet");
    assert_eq!(answer["rows"], json!([[null], [7]]));
    assert_has(&answer["notes"].to_string(), "C2 “a formula with no result”");
    assert_eq!(
        desk.found("[values.active['C2'].value, book.calculation.fullCalcOnLoad]"),
        json!([null, true])
    );
}

#[test]
fn an_edit_that_would_damage_the_workbook_is_refused_and_nothing_changes() {
    let desk = Desk::made(&format!("{COSTS}\nbook['Other'].protection.sheet = True"));
    // A library saved it without results, which the query works out.
    assert_eq!(desk.query("SELECT SUM(Net) FROM Costs")["rows"], json!([[1880.3]]));
    let before = parts(&desk.file);
    for (edit, why) in [
        (json!({ "cell": "Costs!B7", "value": 1 }), "hidden under a merged cell"),
        (json!({ "cell": "Costs!D5", "value": 1 }), "totals of the table Items"),
        (json!({ "cell": "Cost!A1", "value": 1 }), "no sheet “Cost”"),
        (json!({ "cell": "B2", "value": 1 }), "no sheet is named"),
        (json!({ "cell": "Other!A1", "value": 1 }), "is protected"),
        (json!({ "cell": "Costs!B2", "formula": "=1 2" }), "cannot be read"),
        (json!({ "cell": "Costs!B2", "formula": "=Items[Size]" }), "which no table has"),
        (json!({ "sheet": "Items", "append": [[1, 2, 3, 4, 5, 6]] }), "has 5 columns"),
        (json!({ "addSheet": "costs" }), "already"),
        (json!({ "find": "Tea", "replace": "Coffee" }), "for Word"),
    ] {
        let edits = json!([{ "cell": "Costs!B2", "value": 9 }, edit]);
        assert_refused(desk.edit(edits), Code::InvalidInput, why);
    }
    assert_eq!(changed_parts(&before, &desk.file), [""; 0]);
}

#[test]
fn a_pivot_table_is_stale_only_once_its_source_has_changed() {
    let desk = Desk::made(
        "book = openpyxl.Workbook()\n\
         for row in [['Item', 'Net', None, 'Note'], ['Tea', 1]]: book.active.append(row)\n\
         pivot = book.create_sheet('Pivot')\n\
         for row in [['Item', 'Net'], ['Tea', 1]]: pivot.append(row)",
    );
    let link = |kind, to| package::relationships(&package::relationship("a", kind, to));
    let cache = "xl/pivotCache/pivotCacheDefinition1.xml";
    let source = r#"<pivotCacheDefinition><worksheetSource sheet="Sheet" ref="A1:B2"/></pivotCacheDefinition>"#;
    desk.patch(&[
        ("xl/worksheets/_rels/sheet2.xml.rels", "", &link("pivotTable", "../pivot.xml")),
        (
            "xl/pivot.xml",
            "",
            r#"<pivotTableDefinition><location ref="A1:B2"/></pivotTableDefinition>"#,
        ),
        ("xl/_rels/pivot.xml.rels", "", &link("pivotCacheDefinition", &format!("/{cache}"))),
        (cache, "", source),
    ]);
    let before = parts(&desk.file);
    desk.edit(json!([{ "cell": "Sheet!D2", "value": "Paid" }])).unwrap();
    assert_eq!(changed_parts(&before, &desk.file), ["xl/worksheets/sheet1.xml"]);

    let edited = desk.edit(json!([{ "cell": "Sheet!B2", "value": 5 }])).unwrap();
    assert_has(&edited["notes"].to_string(), "The pivot table on “Pivot” is stale");
    assert_has(&String::from_utf8_lossy(&parts(&desk.file)[cache]), r#"refreshOnLoad="1""#);
    assert_has(&desk.query("SELECT Net FROM Pivot")["notes"].to_string(), "may be stale");
    let within = desk.edit(json!([{ "cell": "Pivot!B2", "value": 5 }]));
    assert_refused(within, Code::InvalidInput, "part of a pivot table");
}

#[test]
fn new_rows_join_the_end_of_a_list_and_its_sums_however_it_is_laid_out() {
    let (head, tea, ink) =
        (json!(["Item", "Qty", "Net"]), json!(["Tea", 1, 10]), json!(["Ink", 2, 20]));
    let sum = |label, formula| json!([label, null, formula]);
    let total = sum("Total", "=SUM(C2:C3)");
    // Each with the row that the new one becomes, and a cell with its result then.
    let layouts = [
        (
            json!([head, tea, ink, total, sum("VAT", "=C4/5"), sum("Due", "=SUM(C4:C5)")]),
            4,
            "C7",
            156,
        ),
        (json!([head, tea, ink, total, sum("Most", "=MAX(C2:C3)")]), 4, "C5", 130),
        (json!([head, tea, ink, total, tea, ink, sum("Total", "=SUM(C5:C6)")]), 7, "C8", 130),
        (json!([head, tea, ink, total, tea, ink]), 7, "C4", 30),
        (
            json!([
                ["Client", "Acme"],
                ["Year", 2025],
                head,
                tea,
                ink,
                sum("Total", "=SUM(C4:C5)")
            ]),
            6,
            "C7",
            130,
        ),
        (json!([head, ["Tea", 1, 10, null, "All", "=SUM(C2:C3)"], ink]), 4, "F2", 130),
        (
            json!([sum("All", "=SUM(C4:C5)"), [], head, tea, ink, [], ["Prices are net"]]),
            6,
            "C1",
            130,
        ),
        (json!([head, tea, ink, sum("Total", "=C2+C3")]), 4, "C5", 30),
    ];
    let all = json!(layouts.iter().map(|it| &it.0).collect::<Vec<_>>());
    let desk = Desk::made(&format!(
        "book = openpyxl.Workbook()\nfor at, rows in enumerate(json.loads(r'''{all}''')):\n \
         sheet = book.create_sheet(f'L{{at}}')\n for row in rows: sheet.append(row)"
    ));
    let append = |at| json!({ "sheet": format!("L{at}"), "append": [["Desk", 1, 100]] });
    let notes = desk.edit((0..layouts.len()).map(append).collect()).unwrap()["notes"].to_string();
    assert_has(&notes, "no new one, so check them: L7!C5 (=C2+C3).");
    assert_eq!(notes.matches("check them").count(), 1, "{notes}");
    let found =
        desk.found("[{c.coordinate: c.value for row in it for c in row} for it in values][1:]");
    for (at, (_, row, cell, result)) in layouts.iter().enumerate() {
        let own = json!([found[at][format!("A{row}")], found[at][cell]]);
        assert_eq!(own, json!(["Desk", result]), "{at}: {}", found[at]);
    }
}

#[test]
fn money_that_is_grouped_with_a_dot_is_saved_as_thousands() {
    let desk = Desk::new();
    let rows = json!([
        ["Rent", "Fees", "Fuel"],
        ["1.200 €", "1.234 €", "1.759 €"],
        ["2.350 €", "350 €", "1.689 €"]
    ]);
    let saved = desk.town.call("ana", "documents.save", json!({ "path": PATH, "rows": rows }));
    assert_has(&saved.unwrap()["notes"].to_string(), "1.759 in Sheet1!C2 has three decimals");
    desk.edit(json!([{ "cell": "A3", "value": "2.400 €" }])).unwrap();
    let sums = desk.query("SELECT SUM(Rent), SUM(Fees), SUM(Fuel) FROM Sheet1");
    assert_eq!(sums["rows"], json!([[3600, 1584, 3.448]]));
}

#[test]
fn a_workbook_that_rounds_as_it_shows_gets_no_unrounded_result() {
    let desk = Desk::made(
        "book = openpyxl.Workbook()\nbook.calculation.fullPrecision = False\n\
         book.active.append([1, '=A1/3'])",
    );
    let notes = desk.edit(json!([{ "cell": "A1", "value": 2 }])).unwrap()["notes"].to_string();
    assert_has(&notes, "Sheet!B1 (the workbook rounds each result as it is shown)");
    assert_eq!(desk.found("values.active['B1'].value"), Value::Null);
}

#[test]
fn full_a_formula_over_many_values_has_the_result_that_libreoffice_gives_or_none() {
    let desk = Desk::new();
    let data = json!([
        ["Client", "Day", "Net", "Qty"],
        ["Acme", "2025-01-31", 0.1, 3],
        ["Bolt", "2025-02-28", 0.2, 2],
        ["Acme Ltd", "2025-02-01", 40, 1],
    ]);
    // Each with whether it is calculated here, and its result.
    let cases = [
        ("=SUMPRODUCT((MONTH(D!B2:B4)=2)*D!C2:C4)", true, json!(40.2)),
        ("=IFERROR(SUMPRODUCT(ABS(D!C2:C4),D!D2:D4),0)", true, json!(40.7)),
        ("=SUM(D!C2:C4*D!D2:D4)", true, json!(40.7)),
        ("=MAX(IF(D!D2:D4>1,D!C2:C4))", true, json!(0.2)),
        ("=INDEX(D!C2:C4,MATCH(1,INDEX((D!D2:D4<3)*1,0),0))", true, json!(0.2)),
        (
            "=SUMIFS(D!C2:C4,D!A2:A4,\"Bolt\")+VLOOKUP(\"Acme Ltd\",D!A2:C4,3,FALSE)",
            true,
            json!(40.2),
        ),
        ("=CEILING(D!C4,25)+DAYS(D!B3,D!B2)", true, json!(78)),
        ("=\"Due: \"&(D!C2+D!C3)&\".\"", true, json!("Due: 0.3.")),
        ("=SUMPRODUCT(ISNUMBER(SEARCH(\"Ltd\",D!A2:A4))*D!C2:C4)", false, json!(40)),
        ("=SUMPRODUCT(SUMIFS(D!D2:D4,D!A2:A4,{\"Bolt\",\"Acme Ltd\"}))", false, json!(3)),
        ("=IFERROR(SUMPRODUCT(ROUND(D!C2:C4*2,0)),0)", false, json!(80)),
    ];
    let rows: Vec<_> = [["Result"]].into_iter().chain(cases.iter().map(|it| [it.0])).collect();
    let sheets = json!([{ "name": "F", "rows": rows }, { "name": "D", "rows": data }]);
    let input = json!({ "path": PATH, "sheets": sheets, "formulas": true });
    desk.town.call("ana", "documents.save", input).unwrap();
    let results = "[values['F'].cell(row, 1).value for row in range(2, book['F'].max_row + 1)]";
    let ours = desk.found(results);
    assert_has(text(&desk.found("book['F']['A8'].value")), "=CEILING(D!C4,25)+_xlfn.DAYS(");

    // Without its results, so that LibreOffice works each out itself.
    python(&desk.file, "openpyxl.load_workbook(path).save(path)\nresult = 0");
    std::fs::write(&desk.file, converted(&desk.file, "xlsx")).unwrap();
    let theirs = desk.found(results);
    for (at, (formula, is_calculated, result)) in cases.iter().enumerate() {
        assert_eq!(&theirs[at], result, "{formula}");
        assert_eq!(ours[at], json!(is_calculated.then_some(result)), "{formula}");
    }
}
