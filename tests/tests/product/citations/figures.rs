use serde_json::json;

use super::{LEASE, SOUND, TOLD, answered, bodies};
use crate::town::{Town, always, assert_has, items, text};

#[test]
fn a_wrong_sum_is_marked_with_the_right_value_and_gets_its_one_chance() {
    let town = Town::with(&[]);
    let says =
        |total| json!([{ "say": format!("{SOUND}, papers/lease.md:2: €{total} [= 1,450 + 300]") }]);
    town.script(
        "ana",
        json!([{ "when": [TOLD], "steps": says("1,750") }, { "steps": says("1,850") }]),
    );
    town.mount("ana", "papers/lease.md", LEASE);
    assert_has(text(&town.outcome(&town.ask("ana", "In all?"))["text"]), "€1,750");
    assert_has(&town.prompts("ana")[1], "is wrong: it comes to 1750, not 1,850");

    let said = bodies(&town, "ana", "chat:main", "said");
    let (wrong, right) = (&said[0]["citations"][2], &said[1]["citations"][2]);
    assert_eq!((&wrong["found"], &wrong["figure"]["value"]), (&json!(false), &json!("1750")));
    assert_eq!(right["found"], true);
    assert_eq!(right["figure"]["amounts"][1]["excerpt"], "Parking costs 300 euros.");
}

#[test]
fn an_amount_that_was_cited_earlier_in_the_conversation_counts() {
    let town = Town::with(&["ana"]);
    town.mount("ana", "papers/lease.md", LEASE);
    let yearly = "17,400 a year [= 12 × 1,450]";
    assert_eq!(answered(&town, yearly)[0]["unchecked"], true);
    assert!(town.mailbox("ana").is_empty());
    answered(&town, SOUND);
    assert_eq!(answered(&town, yearly)[0]["found"], true);
}

const COSTS: &str = "supplier,amount\nAcme,0.10\nAcme,0.20\nBolt,\"1,200.00\"\n";

#[test]
fn a_figure_from_a_query_is_held_against_a_new_run_of_it() {
    let town = Town::with(&["ana", "bo"]);
    let books = town.mount("ana", "books/costs.csv", COSTS);
    town.mount("bo", "books/costs.csv", COSTS);
    let by_supplier = "SELECT supplier, sum(amount) AS paid FROM sheet GROUP BY 1";
    for (number, agent, sql) in [
        (1, "ana", "SELECT sum(amount) AS total FROM sheet"),
        (2, "ana", by_supplier),
        (3, "ana", "SELECT 5000"),
        (4, "ana", "SELECT sum(amount) * 0 + 5000 FROM sheet"),
        (5, "bo", by_supplier),
    ] {
        let input = json!({ "path": "books/costs.csv", "sql": sql });
        let reply = town.call(agent, "documents.query", input).unwrap();
        assert_has(text(&reply["cite"]), &format!("[query {number}]"));
    }
    let cases = [
        ("We paid €1,200.30 in 2024 [query 1].", ""),
        ("That is about 1,200 (query 1).", ""),
        ("Acme got 0.30 [query 2]", ""),
        ("There are 2 suppliers [query 2]", ""),
        ("We paid 1,200.40 [query 1]", "wrong: it comes to 1200.30"),
        ("Bolt got 1,100 [query 2]", "wrong: it comes to 1200"),
        ("Acme got 1,200.00 [query 2]", "not checked: it is in the result, but in another row"),
        ("5,000 [query 3]", "not checked: its query takes it from no row"),
        ("5,000 [query 4]", "not checked: that number is written in the query"),
        ("0.3 [query 5]", "not found: its author made no query 5"),
        ("Twice that is 2,400.60 [= 2 × 1,200.30]", ""),
    ];
    let cited = answered(&town, &cases.map(|it| it.0).join("\n"));
    assert_eq!(items(&cited).len(), cases.len(), "{cited:#}");
    for (citation, (line, problem)) in items(&cited).iter().zip(cases) {
        assert_eq!(citation["found"], problem.is_empty(), "{line}: {citation}");
        assert!(text(&citation["problem"]).starts_with(problem), "{line}: {citation}");
    }

    std::fs::rename(books.join("costs.csv"), books.join("2024.csv")).unwrap();
    let figure = json!({ "query": cited[0]["figure"]["query"], "file": cited[0]["file"] });
    let behind = town.must("citations.rows", figure);
    assert_eq!((&behind["count"], &behind["rows"][2]["cells"][0]), (&json!(3), &json!("Bolt")));
}

#[test]
fn a_figure_from_another_row_or_column_of_the_result_is_not_checked() {
    let town = Town::with(&["ana"]);
    let sales = "Client,Day,Net,VAT\nAcme Ltd,2025-01-05,500,100\nAcme Ltd,2025-02-05,300,60\n\
        BP,2025-02-09,70,14\nBP,2024-02-09,40,8";
    town.mount("ana", "books/sales.csv", sales);
    let sql = "SELECT Client, strftime('%Y-%m', Day), SUM(Net), SUM(VAT), COUNT(*) \
        FROM sheet GROUP BY 1, 2";
    town.call("ana", "documents.query", json!({ "path": "books/sales.csv", "sql": sql })).unwrap();
    let (row, column) = ("in another row", "in another column");
    let cases = [
        ("Acme bought €500 [query 1] in January", ""),
        ("It was 500.0 [query 1] in January, and 300 [query 1] in February.", ""),
        ("| BP, February 2024 | 40 [query 1] | 8 [query 1] |", ""),
        ("The VAT was 14 [query 1].", ""),
        ("Net of VAT: 70 [query 1]", ""),
        ("January: €300.00 [query 1]", row),
        ("Acme bought 70.00 [query 1]", row),
        ("BP bought 500.00 [query 1]", row),
        ("Acme, in February: 100 [query 1]", row),
        ("In February 2025, BP bought 40.00 [query 1]", row),
        ("Unlike BP, Acme bought 300.0 [query 1]", ""),
        ("Unlike BP, Acme bought 14.0 [query 1]", "name another row too"),
        ("The VAT was 70.0 [query 1]", column),
        ("We sold 1,000 [query 1]", "is not in the result"),
    ];
    let cited = answered(&town, &cases.map(|it| it.0).join("\n"));
    let mut all = items(&cited).iter();
    for (line, problem) in cases {
        for _ in line.matches("[query") {
            let citation = all.next().unwrap();
            assert_eq!(citation["found"], problem.is_empty(), "{line}: {citation}");
            assert_has(text(&citation["problem"]), problem);
        }
    }
}

#[test]
fn the_chair_passes_on_a_members_figure_but_cannot_change_it() {
    let town = Town::with(&[]);
    let input = json!({ "path": "books/costs.csv", "sql": "SELECT sum(amount) FROM sheet" });
    let steps =
        json!([{ "call": "documents_query", "input": input }, { "say": "1,200.30 [query 1]" }]);
    town.script("ana", always(steps));
    town.mount("ana", "books/costs.csv", COSTS);
    let asks = json!({ "call": "ask_agent", "input": { "agent": "ana", "text": "In all?" } });
    let relays = json!({ "say": "€1,200 [query 1], or 1,300 [query 1]" });
    let rules = [("answers your question", relays), ("What did we pay", asks)];
    town.script(
        "seat",
        json!(rules.map(|(when, step)| json!({ "when": [when], "steps": [step] }))),
    );
    town.ask("seat", "What did we pay?");
    assert_has(&town.prompt("seat", TOLD), "1,300 [query 1] is wrong: it comes to 1200.3");
    assert_eq!(bodies(&town, "seat", "chat:main", "said")[0]["citations"][0]["found"], true);
}
