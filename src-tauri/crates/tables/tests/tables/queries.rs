//! What a query means, and what it cannot do.

use city_documents::{Customs, Unanswered};
use serde_json::json;

use crate::Desk;

const SALES: &str = "Item,Day,Qty,Price,Paid\nÉclair,2025-01-31 09:30,3,0.1,TRUE\n\
    Tart,2025-02-01,7,1.005,FALSE\nTart,2025-02-02,2,0.2,TRUE";

#[test]
fn money_is_exact_and_sql_means_what_a_person_expects() {
    let desk = Desk::csv(SALES);
    for (sql, expected) in [
        ("SELECT SUM(Qty * Price), AVG(Price) FROM sheet", json!([7.735, 0.435])),
        ("SELECT Item FROM sheet WHERE Qty * Price = 0.3", json!(["Éclair"])),
        ("SELECT SUM(Price) = 0.3, SUM(Price) - 0.3 FROM sheet WHERE Paid", json!([1, 0])),
        (
            "SELECT ROUND(1.005, 2), ROUND(-2.5), ROUND(1250, -2), 1 / 3 * 3",
            json!([1.01, -3, 1300, 1]),
        ),
        ("SELECT Qty / 2, 5.5 % 2, Qty / 0 FROM sheet WHERE Qty = '7'", json!([3.5, 1.5, null])),
        ("SELECT 12345678901234.56 + 0.01, 1e30 * 10", json!([12_345_678_901_234.57, 1e31])),
        ("SELECT COUNT(*) FROM sheet WHERE strftime('%m', Day) = 2", json!([2])),
        ("SELECT upper(Item) FROM sheet WHERE Item LIKE 'éc_a%r'", json!(["ÉCLAIR"])),
        (
            "SELECT SUM(Price) OVER (ORDER BY Day DESC ROWS 1 PRECEDING) FROM sheet ORDER BY Day LIMIT 1",
            json!([1.105]),
        ),
        (
            "WITH big AS (SELECT * FROM sheet WHERE Qty > 2) SELECT COUNT(*) FROM big; -- all",
            json!([2]),
        ),
    ] {
        assert_eq!(desk.rows(sql), json!([expected]), "{sql}");
    }
    assert_eq!(
        desk.ask("SELECT SUM(Qty*Price) FROM sheet", false).unwrap().columns,
        ["SUM(Qty*Price)"]
    );
    let cents = format!("Amount\n{}", "0.10\n1000000.07\n-1000000.06\n".repeat(1_000));
    assert_eq!(Desk::csv(&cents).rows("SELECT SUM(Amount) FROM sheet"), json!([[110]]));
}

#[test]
fn what_sqlite_would_quietly_get_wrong_is_refused() {
    let desk = Desk::csv(SALES);
    for (sql, why) in [
        ("SELECT SUM(\"Prize\") FROM sheet", "Qty"),
        ("SELECT SUM(Item) FROM sheet", "“Éclair” is text"),
        ("SELECT SUM(CAST(Item AS REAL)) FROM sheet", "is text"),
        ("SELECT MAX(Day) - MIN(Day) FROM sheet", "julianday"),
        ("SELECT * FROM sheet WHERE Day > '01/02/2025'", "Write a date as"),
        ("SELECT * FROM sheet WHERE Day BETWEEN '2025-01-01' AND '2025-01-31'", "later hours"),
        ("SELECT * FROM sheet WHERE Paid = 'TRUE'", "without quotes"),
        ("SELECT * FROM sheet WHERE Price > '£1'", "plain number"),
        ("SELECT strftime('%Y', Qty) FROM sheet", "no dates"),
        ("SELECT * FROM sales", "The tables are"),
    ] {
        desk.refuses(sql, why);
    }
}

#[test]
fn a_query_reaches_nothing_but_its_tables_and_stays_within_its_limits() {
    let desk = Desk::csv(SALES);
    let other = desk.scratch.path().join("other");
    for sql in [
        &format!("ATTACH '{}' AS other", other.display()),
        &format!("VACUUM INTO '{}'", other.display()),
        "PRAGMA database_list",
        "SELECT * FROM pragma_database_list",
        "SELECT COUNT(*) FROM sqlite_master",
        "SELECT * FROM dbstat",
        "SELECT * FROM \" about\"",
        "SELECT load_extension('other')",
        "DELETE FROM sheet",
        "WITH a AS (SELECT 1) UPDATE sheet SET Qty = 0",
        "CREATE TEMP TABLE mine (a)",
        "SELECT 1; SELECT 2",
    ] {
        desk.refuses(sql, "Refused");
    }
    assert!(!other.exists());
    let endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT i FROM n";
    let found = desk.ask(endless, false).unwrap();
    assert_eq!((found.rows.len(), found.more), (1_000, true));
    desk.refuses("SELECT length(randomblob(900000000))", "too much memory");

    std::fs::write(&desk.files[0].store, "damaged").unwrap();
    assert_eq!(desk.ask("SELECT 1", false), Err(Unanswered::Lost));
}

#[test]
fn a_dozen_files_are_joined_and_the_rows_behind_a_result_are_found() {
    let mut desk =
        Desk::csv(SALES).with("Rates 25.csv", "Item,Rate\n\nTart,0.2", Customs::default());
    for month in 1..=12 {
        desk = desk.with(&format!("m{month}.csv"), "Amount\n1.1", Customs::default());
    }
    let all: Vec<_> = (1..=12).map(|month| format!("SELECT * FROM m{month}")).collect();
    let sum = format!("SELECT SUM(Amount) FROM ({})", all.join(" UNION ALL "));
    assert_eq!(desk.rows(&sum), json!([[13.2]]));
    let joined = "SELECT SUM(Qty * Rate) FROM sheet s JOIN \"Rates 25\" USING (Item)";
    assert_eq!(desk.rows(joined), json!([[1.8]]));
    assert_eq!(desk.rows("")[6], json!(["Rates 25", "Rate", "number", 0.2]));

    for (sql, expected) in [
        (joined, "a.csv:line 3, a.csv:line 4, Rates 25.csv:line 3"),
        ("SELECT Item, SUM(Qty) FROM sheet GROUP BY 1 HAVING SUM(Qty) < 5", "a.csv:line 2"),
        ("SELECT Price FROM sheet ORDER BY 1 DESC LIMIT 1", "a.csv:line 3"),
        (
            "WITH p AS (SELECT * FROM sheet WHERE Paid) SELECT SUM(Qty) FROM p",
            "a.csv:line 2, a.csv:line 4",
        ),
        ("SELECT 1 + 1", ""),
    ] {
        let (rows, count) = desk.ask(sql, true).unwrap().sources;
        let places: Vec<_> = rows.iter().map(|it| format!("{}:{}", it.path, it.place)).collect();
        assert_eq!(places.join(", ").replace("books/", ""), expected, "{sql}");
        assert_eq!(count as usize, rows.len());
    }
}

const INVOICES: &str = "Client,Net,VAT,Paid,Status,Due,Settled\n\
    Acme,100,20,100,Paid,2025-01-01,2025-01-11\nBolt,50,,,,2025-02-01,\n\
    Cole,10,2,4,Open,2025-03-01,2025-03-21\n,7,1,7,Paid,2025-03-05,2025-03-05";

#[test]
fn an_empty_cell_loses_no_row() {
    let desk = Desk::csv(INVOICES);
    for (sql, expected) in [
        ("SELECT SUM(Net + VAT) FROM sheet", 190),
        ("SELECT SUM(s.Net - s.Paid) FROM sheet s", 56),
        ("SELECT SUM(Net * (1 + VAT / 1) - Net * VAT) FROM sheet", 167),
        ("SELECT SUM(Net) - SUM(Paid) FROM sheet WHERE Client = 'Bolt'", 50),
        ("SELECT SUM(Net) FROM sheet WHERE Status <> 'Paid'", 60),
        ("SELECT SUM(Net) FROM sheet WHERE lower(Status) NOT IN ('paid') AND Net > 20", 50),
        ("SELECT SUM(Net) FROM sheet WHERE Status NOT LIKE 'p%'", 60),
        ("SELECT SUM(Net) FROM sheet WHERE Status = ''", 50),
        ("SELECT SUM(Net) FROM sheet WHERE Status <> '' AND VAT != 0", 117),
        ("SELECT SUM(Net) FROM sheet WHERE Status NOT IN ('', 'Paid')", 10),
        ("SELECT SUM(Net) FROM sheet WHERE Paid < Net", 60),
        ("SELECT SUM(Net) FROM sheet s WHERE s.Paid <> s.Net", 60),
        ("SELECT COUNT(*) FROM sheet WHERE -Paid < Net", 3),
        ("SELECT COUNT(*) FROM sheet WHERE 'Dean' NOT IN (SELECT Client FROM sheet)", 4),
        // A date that is missing is not the first of all days, nor is there a row before the first.
        ("SELECT AVG(julianday(Settled) - julianday(Due)) FROM sheet", 10),
        ("SELECT SUM(d) FROM (SELECT Net - LAG(Net) OVER (ORDER BY Due) d FROM sheet)", -93),
    ] {
        assert_eq!(desk.rows(sql), json!([[expected]]), "{sql}");
    }
    desk.notes("SELECT SUM(Net + VAT) FROM sheet", "Empty cells counted as 0");
    desk.notes("SELECT SUM(a + b) FROM (SELECT Net a, VAT b FROM sheet)", "met NULL");
    let open = "SELECT SUM(Net - Paid) FROM sheet WHERE Status <> 'Paid'";
    assert_eq!(desk.ask(open, true).unwrap().sources.1, 2);
}

#[test]
fn numbers_dates_and_hours_are_never_ordered_as_text() {
    let desk = Desk::csv("Code,Day,Hours\n007,2025-03-14,9:00\n10,2025-04-01,10:30");
    for (sql, why) in [
        ("SELECT * FROM sheet WHERE Code > 8", "CAST"),
        ("SELECT * FROM sheet WHERE Hours > '8:00'", "CAST"),
        ("SELECT MAX(Hours) FROM sheet", "CAST"),
        ("SELECT * FROM sheet ORDER BY Hours DESC", "CAST"),
        ("SELECT * FROM sheet WHERE Day > 2025-03-20", "whole date"),
        ("SELECT * FROM sheet WHERE Day BETWEEN '2025-01' AND '2025-03'", "whole date"),
        ("SELECT * FROM sheet WHERE Day < 'now'", "whole date"),
    ] {
        desk.refuses(sql, why);
    }
    let sql = "SELECT MAX(CAST(Hours AS REAL)) FROM sheet \
        WHERE CAST(Code AS REAL) > 8 AND Day >= '2025-04'";
    assert_eq!(desk.rows(sql), json!([[10.5]]));
}
