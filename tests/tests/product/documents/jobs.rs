//! A small firm's five jobs, each asked of a real runtime in the cage, and checked by other programs.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
};

use city_tests::{
    isolated,
    model::{Model, Reply},
    office::{changed_parts, converted, pages, parts, python},
    vendors,
};
use serde_json::{Value, json};

use super::{making::FIVE_SLIDES, mount_samples};
use crate::town::{Town, assert_has};

struct Firm {
    town: Town,
    papers: PathBuf,
}

impl Firm {
    fn on(runtime: &str) -> Self {
        let town = Town::with(&[]);
        town.must("agents.add", json!({ "name": "Ana", "runtime": runtime }));
        Self { papers: mount_samples(&town, "ana", &[]), town }
    }

    /// Has Python make a file in the folder.
    fn has(&self, name: &str, code: &str) -> PathBuf {
        python(&self.papers.join(name), &format!("{code}\nresult = None"));
        self.papers.join(name)
    }

    /// The model makes these calls in one turn. Gives what they answered.
    fn asks(&self, question: &str, calls: Vec<(&'static str, Value)>) -> Vec<String> {
        let answers = Arc::new(Mutex::new(Vec::new()));
        let heard = answers.clone();
        let model = Model::start(move |request| match calls.get(request.results.len()) {
            Some((tool, input)) => Reply::city(tool, input.clone()),
            None => {
                heard.lock().unwrap().clone_from(&request.results);
                Reply::text("Done.")
            }
        });
        let sandbox = &self.town.sandbox;
        vendors::install(sandbox.user_home(), &sandbox.folder("runtimes"), &model);
        assert_eq!(self.town.outcome(&self.town.ask("ana", question))["text"], "Done.");
        answers.lock().unwrap().clone()
    }

    fn undoes(&self) {
        let id = &self.town.must("changes.list", json!({}))[0]["id"];
        assert_eq!(self.town.must("changes.undo", json!({ "changeId": id }))["undone"], 1);
    }
}

fn read(name: &str) -> (&'static str, Value) {
    ("documents_read", json!({ "path": format!("papers/{name}") }))
}

fn first_sheet(file: &Path) -> String {
    String::from_utf8(converted(file, "csv")).unwrap()
}

#[test]
fn full_a_workbook_of_invoices_with_totals() {
    isolated(|| {
        let firm = Firm::on("claude");
        let rows = json!([
            ["Invoice", "Amount"],
            ["00123", "717.97"],
            ["00124", "82.03"],
            ["Total", "=SUM(B2:B3)"]
        ]);
        let save = json!({ "path": "papers/invoices.xlsx", "rows": rows, "formulas": true });
        let answers =
            firm.asks("List the invoices", vec![("documents_save", save), read("invoices.xlsx")]);
        assert_has(&answers[1], "B4] 800");
        let file = firm.papers.join("invoices.xlsx");
        let code = "s = openpyxl.load_workbook(path, data_only=True).active\n\
                    result = [s['A2'].value, s['B2'].value, float(s['B4'].value)]";
        assert_eq!(python(&file, code), json!(["00123", 717.97, 800.0]));
        assert_has(&first_sheet(&file), "Total,800");
        firm.undoes();
        assert!(!file.exists());
    });
}

fn changes_one_clause(runtime: &str) {
    let firm = Firm::on(runtime);
    let code = "d = docx.Document()\nd.add_heading('Terms', 1)\n\
                d.add_paragraph('Either party may end this with thirty\\u00a0days\\u2019 notice.')\nd.save(path)";
    let file = firm.has("contract.docx", code);
    let before = parts(&file);
    let edits =
        json!([{ "find": "with thirty days' notice", "replace": "with sixty days' notice" }]);
    let edit = json!({ "path": "papers/contract.docx", "edits": edits });
    firm.asks("Make the notice sixty days", vec![read("contract.docx"), ("documents_edit", edit)]);
    assert_eq!(changed_parts(&before, &file), ["word/document.xml"]);
    let code = "result = docx.Document(path).element.xpath('//w:delText/text() | //w:ins/@w:author | //w:ins//w:t/text()')";
    assert_eq!(python(&file, code), json!(["thirty", "Ana", "sixty"]));
    assert_has(&pages(&file)[0], "sixty");
    firm.undoes();
    assert_eq!(parts(&file), before);
}

#[test]
fn full_one_changed_clause_in_a_contract() {
    isolated(|| changes_one_clause("claude"));
}

#[test]
fn full_one_changed_clause_on_the_other_runtimes() {
    isolated(|| ["codex", "opencode", "kimi", "gemini"].into_iter().for_each(changes_one_clause));
}

#[test]
fn full_three_changed_cells() {
    isolated(|| {
        let firm = Firm::on("claude");
        let code = "b = openpyxl.Workbook()\ns = b.active\ns.title = 'Costs'\n\
            for row in [['Item', 'Cost'], ['Rent', 900], ['Gas', 40], ['Water', 20], ['Total', '=SUM(B2:B4)']]: s.append(row)\n\
            c = openpyxl.chart.BarChart()\nc.add_data(openpyxl.chart.Reference(s, 2, 2, 2, 4))\n\
            s.add_chart(c, 'D2')\nb.save(path)";
        let file = firm.has("costs.xlsx", code);
        let cells = [("B2", "950"), ("B3", "45.5"), ("B4", "15")];
        let edits =
            cells.map(|(cell, value)| json!({ "cell": format!("Costs!{cell}"), "value": value }));
        let edit = json!({ "path": "papers/costs.xlsx", "edits": edits });
        let calls = vec![read("costs.xlsx"), ("documents_edit", edit), read("costs.xlsx")];
        assert_has(&firm.asks("Put the new prices in", calls)[2], "B5] 1010.5");
        let code = "s = openpyxl.load_workbook(path).active\n\
                    result = [[it.value for it in s['B'][1:]], len(s._charts)]";
        assert_eq!(python(&file, code), json!([[950, 45.5, 15, "=SUM(B2:B4)"], 1]));
        assert_has(&first_sheet(&file), "Total,1010.5");
    });
}

#[test]
fn a_sum_over_a_long_sheet() {
    isolated(|| {
        let firm = Firm::on("claude");
        let rows: String = (0..20_000).map(|n| format!("2026-0{}-15,0.10\n", n % 2 + 1)).collect();
        fs::write(firm.papers.join("sales.csv"), format!("Day,Amount\n{rows}")).unwrap();
        let sql =
            "SELECT strftime('%Y-%m', Day) AS month, sum(Amount) AS total FROM sheet GROUP BY 1";
        let calls = [
            json!({ "path": "papers/sales.csv" }),
            json!({ "path": "papers/sales.csv", "sql": sql }),
        ];
        let answers =
            firm.asks("Sum the sales by month", calls.map(|it| ("documents_query", it)).into());
        assert_has(&answers[1].replace('\\', ""), r#"["2026-01",1000"#);
        assert!(answers.concat().len() < 4096, "{answers:?}");
    });
}

#[test]
fn full_five_slides() {
    isolated(|| {
        let firm = Firm::on("claude");
        let save = json!({ "path": "papers/q3.pptx", "markdown": FIVE_SLIDES });
        assert_has(&firm.asks("Make five slides", vec![("documents_save", save)])[0], "5 slides");
        let file = firm.papers.join("q3.pptx");
        assert_eq!(python(&file, "result = len(pptx.Presentation(path).slides)"), 5);
        assert_has(&pages(&file)[2], "Wages & fees 18,450.50");
    });
}
