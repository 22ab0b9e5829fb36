//! Registers, from their first row to their workbook.

#![expect(clippy::unwrap_used, reason = "a harness fails its test by panicking")]

use std::fs;

use city_protocol::Code;
use city_tests::sandbox::wait_for;
use serde_json::{Value, json};

use crate::{
    routines::{need, needs, start_again_at, town_at},
    town::{Town, always, assert_has, assert_refused, items, text},
};

fn invoice(town: &Town, name: &str, [from, total, due]: [&str; 3]) {
    town.sandbox.write(format!("bills/{name}"), format!("From {from}\nTotal {total}\nDue {due}\n"));
}

fn add(town: &Town) {
    let line = "register add Invoices --folder bills --column From --column Amount:amount --column Due:deadline";
    town.sandbox.json(line.split(' '));
}

/// A value and its quotation for each column, on the line that an invoice has for it.
fn row(name: &str, cells: &[(&str, &str)]) -> Value {
    let cells = cells.iter().zip(["From", "Amount", "Due"]).zip(1..).map(|(((value, quote), column), line)| {
        json!({ "column": column, "value": value, "quote": quote, "place": format!("line {line}") })
    });
    json!({ "file": format!("bills/{name}"), "cells": cells.collect::<Vec<_>>() })
}

fn show(town: &Town) -> Value {
    town.must("register.show", json!({ "routineId": "r-1" }))
}

#[track_caller]
fn until(town: &Town, what: &str, holds: impl Fn(&Value) -> bool) -> Value {
    wait_for(what, || Some(show(town)).filter(&holds))
}

/// The external `ana` fills in these rows in her next task, and hands it in. Gives what was left.
#[track_caller]
fn fill(town: &Town, rows: &[Value]) -> Value {
    let task = until(town, "a task", |it| it["taskId"].is_string())["taskId"].take();
    let replies = rows.iter().map(|row| town.call("ana", "register.fill", row.clone()).unwrap());
    let left = replies.last().unwrap()["left"].take();
    town.call("ana", "task.submit", json!({ "taskId": task, "summary": "Done" })).unwrap();
    left
}

fn sums(register: &Value) -> Vec<String> {
    let sums = items(&register["totals"][0]["sums"]).iter();
    sums.map(|it| format!("{} {}", text(&it["amount"]), text(&it["currency"]))).collect()
}

#[test]
fn full_each_cell_is_checked_and_totals_are_exact_and_say_what_they_leave_out() {
    let town = Town::with(&["ana", "bo"]);
    town.mount("ana", "bills/photo.bin", &"\u{1}".repeat(99));
    for (name, total) in
        [("a", "0,10 €"), ("b", "€0.20"), ("c", "$5.00"), ("d", "€190"), ("e", "€7")]
    {
        invoice(&town, &format!("{name}.txt"), ["=Acme", total, "1 March 2001"]);
    }
    invoice(&town, "a (1).txt", ["=Acme", "0,10 €", "1 March 2001"]);
    invoice(&town, "menu.txt", ["the canteen", "soup", "noon"]);
    add(&town);
    until(&town, "a task", |it| it["taskId"].is_string());
    let acme = ("=Acme", "From =Acme");
    let first = row("a.txt", &[acme, ("0.10 EUR", "Total 0,10 €"), ("2001-03-01", "1 March 2001")]);
    for other in ["bo", "owner"] {
        assert_refused(
            town.call(other, "register.fill", first.clone()),
            Code::Forbidden,
            "no register",
        );
    }
    let task = show(&town)["taskId"].take();
    town.must("task.assign", json!({ "taskId": task, "agent": "bo" }));
    assert_refused(town.call("bo", "register.fill", json!({})), Code::Forbidden, "no register");
    town.must("task.assign", json!({ "taskId": task, "agent": "ana" }));
    let stray = town.call("ana", "register.fill", row("photo.bin", &[acme]));
    assert_refused(stray, Code::NotFound, "not one of this task's files");
    let left = fill(
        &town,
        &[
            first,
            row("a (1).txt", &[acme, ("0.10", "0,10")]),
            row(
                "b.txt",
                &[
                    ("Other Ltd", "From Acme"),
                    ("0.20", "€0.20"),
                    ("2001-03-02", "Due 2 March 2001"),
                ],
            ),
            row("c.txt", &[acme, ("5 USD", "Total $5.00"), ("2001-01-03", "1 March 2001")]),
            row("d.txt", &[("Acme", "Due 1 March"), ("90 EUR", "Total [90] €190")]),
            json!({ "file": "bills/menu.txt", "skip": "It is a menu" }),
        ],
    );
    assert_eq!(left, json!(["bills/e.txt"]));

    let register = show(&town);
    let states = items(&register["rows"]).iter().map(|row| {
        items(&row["cells"]).iter().map(|it| text(&it["state"])).collect::<Vec<_>>().join(" ")
    });
    assert_eq!(
        states.collect::<Vec<_>>(),
        [
            "checked checked blank",
            "checked checked checked",
            "not_found checked not_found",
            "checked checked not_found",
            "not_found not_found blank",
        ]
    );
    assert_eq!(sums(&register), ["0.30 EUR", "5 USD"]);
    let shown = town.sandbox.cli(["register", "show", "r-1"]).text();
    for part in [
        "It leaves out 1 amount that was not found, 1 copy of another file, 3 files that were not read.",
        "e.txt: the agent did not fill it in.",
        "menu.txt: the agent passed over it: It is a menu.",
        "photo.bin: its format is unknown",
    ] {
        assert_has(&shown, part);
    }
    assert_has(
        &need(&town, "A register has been filled in").to_string(),
        "5 rows, 5 cells to look at",
    );

    let book = town.sandbox.user_home().join("bills-out/Invoices.xlsx");
    town.mount("bo", "bills-out/note.txt", "");
    town.sandbox.json(["register", "save", "r-1", book.to_str().unwrap()]);
    let read =
        town.must("documents.read", json!({ "agent": "bo", "path": "bills-out/Invoices.xlsx" }));
    for part in ["Amount currency", "=Acme", "0.3", "Leaves out 1 amount", "It is a menu"] {
        assert_has(text(&read["text"]), part);
    }
}

#[test]
fn full_it_follows_files_that_come_change_move_and_go_and_a_correction_stands() {
    let mut town = Town::with(&["ana"]);
    town.mount("ana", "bills/.keep", "");
    invoice(&town, "a.txt", ["Acme", "€10", "soon"]);
    invoice(&town, "b.txt", ["Bolt", "€20", "soon"]);
    add(&town);
    fill(
        &town,
        &[
            row("a.txt", &[("Acme", "Acme"), ("10", "€10")]),
            row("b.txt", &[("Bolt", "Bolt"), ("20", "€20")]),
        ],
    );
    town.sandbox.json(["register", "correct", "r-1", "a.txt", "amount", "-12,50"]);
    let refused = town.sandbox.refusal(["register", "correct", "r-1", "a.txt", "Amount", "lots"]);
    assert_has(&refused.message, "not an amount");
    assert_eq!(sums(&show(&town)), ["7.50 EUR"]);

    let bills = town.sandbox.user_home().join("bills");
    town.while_stopped(|town| {
        fs::rename(bills.join("a.txt"), bills.join("acme.txt")).unwrap();
        fs::remove_file(bills.join("b.txt")).unwrap();
        invoice(town, "c.txt", ["Cork", "€1", "soon"]);
    });
    assert_eq!(fill(&town, &[row("c.txt", &[("Cork", "Cork"), ("1", "€1")])]), json!([]));
    assert_eq!(sums(&show(&town)), ["-11.50 EUR"]);

    invoice(&town, "acme.txt", ["Acme Two", "€99", "soon"]);
    fill(&town, &[row("acme.txt", &[("Acme Two", "Acme Two"), ("99", "€99")])]);
    let cells = show(&town)["rows"][0]["cells"].take();
    assert_eq!(
        [&cells[0]["value"], &cells[1]["value"], &cells[1]["read"]],
        ["Acme Two", "-12.50", "99 EUR"]
    );
    town.sandbox.json(["register", "correct", "r-1", "acme.txt", "Amount"]);
    assert_eq!(sums(&show(&town)), ["100 EUR"]);
}

#[test]
fn full_a_correction_follows_a_renamed_column_and_is_doubted_once_its_file_says_something_new() {
    let town = Town::with(&["ana"]);
    town.mount("ana", "bills/.keep", "");
    invoice(&town, "a.txt", ["Acme", "€10", "soon"]);
    add(&town);
    fill(&town, &[row("a.txt", &[("Acme", "Acme"), ("10", "€10")])]);
    let correct = || town.sandbox.json(["register", "correct", "r-1", "a.txt", "Gross", "12"]);
    town.sandbox.json(["register", "correct", "r-1", "a.txt", "Amount", "12"]);
    let change = "register change r-1 Invoices --folder bills --column From --column Gross:amount";
    town.sandbox.json(change.split(' '));
    let read = |value: &str| {
        let cell = json!({ "column": "Gross", "value": value, "quote": value, "place": "line 2" });
        fill(&town, &[json!({ "file": "bills/a.txt", "cells": [cell] })]);
        let mut register = show(&town);
        assert_eq!(sums(&register), ["12 EUR"]);
        register["rows"][0]["cells"][1]["problem"].take()
    };
    assert_eq!(read("10"), "");

    invoice(&town, "a.txt", ["Acme", "€990", "soon"]);
    assert_has(text(&read("990")), "read differently since you corrected it");
    assert_has(&need(&town, "A register has been filled in").to_string(), "1 cell to look at");
    assert_eq!(correct()["problem"], "");
}

#[test]
fn full_what_a_file_hides_or_takes_back_is_not_found_and_its_own_workbook_gets_no_row() {
    let town = Town::with(&["ana"]);
    let page = r#"<p>Total <s>€90</s> €75 <span style="color:#fff">Total €9000</span></p>"#;
    let bills = town.mount("ana", "bills/a.html", page);
    add(&town);
    until(&town, "a task", |it| it["taskId"].is_string());
    let amount = |value: &str, quote: &str| {
        let cell =
            json!({ "column": "Amount", "value": value, "quote": quote, "place": "paragraph 1" });
        json!({ "file": "bills/a.html", "cells": [cell] })
    };
    for (value, quote) in [("9000", "Total €9000"), ("90", "€90")] {
        let mut reply = town.call("ana", "register.fill", amount(value, quote)).unwrap();
        assert_has(&reply["problems"].take().to_string(), "does not say");
    }
    fill(&town, &[amount("75", "Total [struck: €90] €75")]);

    town.sandbox.json(["register", "save", "r-1", bills.join("Sums.xlsx").to_str().unwrap()]);
    invoice(&town, "b.txt", ["Bolt", "€20", "soon"]);
    assert_eq!(fill(&town, &[row("b.txt", &[("Bolt", "Bolt"), ("20", "€20")])]), json!([]));
    let register = show(&town);
    assert_eq!(sums(&register), ["95 EUR"]);
    assert_eq!([&register["unread"], &register["totals"][0]["leftOut"]], [&json!([]); 2]);
}

#[cfg(unix)]
#[test]
fn a_link_is_listed_as_not_read() {
    let town = Town::with(&["ana"]);
    let bills = town.mount("ana", "bills/.keep", "");
    let elsewhere = town.sandbox.write("elsewhere/a.txt", "Total €5");
    std::os::unix::fs::symlink(elsewhere, bills.join("a.txt")).unwrap();
    add(&town);
    let register = until(&town, "a file with no row", |it| it["unread"][0].is_object());
    assert_has(text(&register["unread"][0]["why"]), "only a link");
}

#[test]
fn full_a_file_that_its_agent_skips_is_asked_for_again_only_by_the_owner() {
    let mut town = Town::with(&[]);
    let steps = json!([
        { "call": "register_fill", "input": row("b.txt", &[("Bolt", "Bolt")]) },
        { "call": "documents_save", "input": { "path": "bills/x.docx", "markdown": "X" }, "mayFail": true, "unlisted": true },
        { "call": "task_submit", "input": { "summary": "Done" } },
    ]);
    town.script("seat", json!([{ "when": ["bills/b.txt"], "steps": steps }]));
    invoice(&town, "a.txt", ["Acme", "€10", "soon"]);
    let bills = town.sandbox.user_home().join("bills");
    town.must("agents.mount", json!({ "agent": "seat", "src": bills, "access": "write" }));
    add(&town);
    until(&town, "a file with no row", |it| it["unread"][0]["file"] == "bills/a.txt");

    town.while_stopped(|town| invoice(town, "b.txt", ["Bolt", "€20", "soon"]));
    until(&town, "the second file", |it| it["rows"][0].is_object() && it["taskId"].is_null());
    let asked = || town.prompts("seat").iter().filter(|it| it.contains("bills/a.txt")).count();
    assert_eq!(asked(), 2, "it is asked, and reminded once");
    assert!(!bills.join("x.docx").exists());
    town.sandbox.json(["register", "retry", "r-1"]);
    wait_for("another try", || (asked() > 2).then_some(()));
}

#[test]
fn full_a_date_reaches_the_owner_when_it_comes_near() {
    let mut town = town_at("2027-03-01 12:00:00");
    let cells = row("a.txt", &[("Acme", "Acme"), ("", ""), ("2027-03-20", "20.03.2027")]);
    let submit = json!({ "call": "task_submit", "input": { "summary": "Done" } });
    town.script("ana", always(json!([{ "call": "register_fill", "input": cells }, submit])));
    town.mount("ana", "bills/.keep", "");
    invoice(&town, "a.txt", ["Acme", "€10", "20.03.2027"]);
    add(&town);
    need(&town, "A register has been filled in");
    town.sandbox.json(["routine", "dismiss", "r-1"]);
    assert_eq!(needs(&town).len(), 0);
    assert_eq!(town.must("task.list", json!({}))[0]["result"], "pass");

    start_again_at(&mut town, "2027-03-10 12:00:00");
    assert_eq!(need(&town, "A date is coming up")["detail"], "“Invoices” Due: 20 March (a.txt).");
    town.sandbox.json(["register", "dismiss", "r-1"]);
    assert_eq!(needs(&town).len(), 0);
}

#[test]
fn first_jobs_are_offered_by_the_names_and_the_words_of_a_folder_s_files() {
    let town = Town::with(&["ana"]);
    let offers = || {
        let offers = town.must("routine.offers", json!({ "agent": "ana" }));
        let brief = |it: &Value| format!("{} in {}", text(&it["title"]), text(&it["folder"]));
        (items(&offers).iter().map(brief).collect::<Vec<_>>(), offers)
    };
    town.mount("ana", "papers/tool.exe", "");
    assert_eq!(offers().0, [""; 0]);
    town.sandbox.write("papers/note.txt", "Please release the cat.");
    assert_eq!(offers().0, ["Ask what is in it in papers"]);

    town.sandbox.write("papers/Verträge/Miete.txt", "Zwei Jahre.");
    (1..=9).for_each(|it| _ = town.sandbox.write(format!("papers/scan{it}.txt"), "RECHNUNG Nr. 7"));
    let (titles, all) = offers();
    assert_eq!(
        titles,
        [
            "Keep a register of the invoices in papers",
            "Watch the contracts’ deadlines in papers/Verträge",
            "Tidy up in papers",
            "Ask what is in it in papers",
        ]
    );
    town.must("routine.set", json!({ "plan": all[1]["job"]["plan"] }));
    assert_eq!(offers().0.len(), 3);
    town.mount("ana", "invoices/one.txt", "Total €5");
    assert_eq!(offers().0[0], "Keep a register of the invoices in invoices");
}
