use std::fs;

use city_protocol::Code;
use serde_json::json;

use super::mount_samples;
use crate::town::{Town, always, assert_has, assert_refused, files, items, text};

#[test]
fn twenty_thousand_rows_are_summed_by_month_in_two_calls_and_four_kilobytes() {
    let town = Town::with(&[]);
    let sql = "SELECT strftime('%Y-%m', Date) AS month, SUM(Amount) FROM sheet GROUP BY 1";
    let query = |input| json!({ "call": "documents_query", "input": input });
    let path = "books/sales.csv";
    town.script(
        "ana",
        always(json!([query(json!({ "path": path })), query(json!({ "path": path, "sql": sql }))])),
    );
    let row =
        |at: usize| format!("{:02}.{:02}.2025;Client {at};1.000,10 €\n", at % 28 + 1, at % 10 + 1);
    let rows: String = (0..20_000).map(row).collect();
    town.mount(
        "ana",
        path,
        &format!("Sales 2025\n\nDate;Client;Amount\n{rows}Total;;20.002.000,00 €"),
    );
    assert_eq!(town.outcome(&town.ask("ana", "Sum it by month"))["state"], "done");

    let log = town.log("ana");
    let results: Vec<_> = log.iter().filter_map(|entry| entry["result"].as_str()).collect();
    assert_has(results[0], r#"["sheet","Amount","number (EUR)",1000.1]"#);
    assert_has(results[1], r#"["2025-10",2000200]]"#);
    assert_has(results[1], "Left out as totals or notes: line 20004");
    assert!(results.concat().len() < 4_000, "{results:?}");
}

#[test]
fn kept_tables_follow_their_file_and_serve_no_agent_without_it() {
    let town = Town::with(&["ana", "bo"]);
    let folder = town.mount("ana", "books/a.csv", "Item,Cost\nRent,0.1\nTea,0.2");
    let sum =
        ["documents", "query", "--agent", "ana", "books/a.csv", "SELECT SUM(Cost) c FROM sheet"];
    assert_eq!(town.sandbox.json(sum), json!({ "columns": ["c"], "rows": [[0.3]] }));
    let input = json!({ "path": "books/a.csv", "sql": "SELECT * FROM sheet" });
    assert_refused(town.call("bo", "documents.query", input), Code::NotFound, "books/a.csv");

    fs::write(folder.join("a.csv"), "Item,Cost\nRent,0.1\nTea,0.7").unwrap();
    assert_eq!(town.sandbox.json(sum)["rows"], json!([[0.8]]));
    let cities = fs::read_dir(town.sandbox.home().join(".runtime/cities")).unwrap();
    let mounts =
        cities.flat_map(|city| fs::read_dir(city.unwrap().path().join("library")).unwrap());
    let stores: Vec<_> =
        mounts.map(|it| it.unwrap().path().join("tables")).filter(|it| it.exists()).collect();
    assert_eq!(stores.len(), 1);
    for store in files(&stores[0]).keys() {
        fs::write(stores[0].join(store), "damaged").unwrap();
    }
    assert_eq!(town.sandbox.json(sum)["rows"], json!([[0.8]]));

    fs::write(folder.join("b.csv"), "Item,Tax\nTea,0.5").unwrap();
    let joined = "SELECT Cost * Tax FROM a JOIN b USING (Item)";
    let found = town.sandbox.json(["documents", "query", "--agent", "ana", "books", joined]);
    assert_eq!(found["rows"], json!([[0.35]]));
    fs::remove_file(folder.join("a.csv")).unwrap();
    assert_eq!(town.sandbox.refusal(sum).code, Code::NotFound);
}

#[test]
fn each_kind_of_workbook_has_the_same_tables_and_other_files_have_none() {
    let town = Town::with(&["ana"]);
    mount_samples(&town, "ana", &["traits.xlsx", "traits.xls", "traits.ods", "minutes.docx"]);
    let describe =
        |name| town.call("ana", "documents.query", json!({ "path": format!("papers/{name}") }));
    let columns = |name| -> Vec<_> {
        let answer = describe(name).unwrap();
        items(&answer["rows"])
            .iter()
            .map(|row| format!("{}.{}", text(&row[0]), text(&row[1])))
            .collect()
    };
    assert!(columns("traits.xlsx").len() > 1);
    assert_eq!(columns("traits.xls"), columns("traits.xlsx"));
    assert_eq!(columns("traits.ods"), columns("traits.xlsx"));
    assert_refused(describe("minutes.docx"), Code::InvalidInput, "it has no table");
}
