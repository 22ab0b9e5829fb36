//! Summing 200,000 rows by month, beside pandas with openpyxl.

use std::{
    path::{Path, PathBuf},
    process::Command,
    thread,
    time::Duration,
};

use city_tests::sandbox::Sandbox;
use serde_json::{Value, json};

use crate::{
    corpus::word,
    owner::Owner,
    timing::{percentile, report, timed},
};

const ROWS: usize = 200_000;
const SQL: &str = "SELECT strftime('%Y-%m', Date), SUM(Amount) FROM Sales GROUP BY 1";
const PINS: [&str; 2] = ["pandas==3.1.2", "openpyxl==3.1.5"];
/// It times itself, so that starting Python and importing are not counted against it.
const PANDAS: &str = "
import json, sys, time, openpyxl, pandas
start = time.perf_counter()
sales = pandas.read_excel(sys.argv[1], engine='openpyxl')
sums = sales.groupby(sales.Date.dt.to_period('M')).Amount.sum()
print(json.dumps([time.perf_counter() - start, sums.round(2).tolist()]))";

pub fn run() {
    let (python, sandbox) = (python(), Sandbox::with_city());
    let (folder, owner) = (sandbox.folder("books"), Owner::of(&sandbox));
    let file = folder.join("sales.xlsx");
    std::fs::write(&file, city_documents::xlsx("Sales", &rows(), false).unwrap()).unwrap();
    let theirs = Command::new(python).args(["-c", PANDAS]).arg(&file).output().unwrap();
    let (pandas, sums): (f64, Vec<f64>) = serde_json::from_slice(&theirs.stdout).unwrap();

    owner.call("agents.mount", json!({ "agent": "seat", "src": folder }));
    let query = || {
        let input = json!({ "path": "books/sales.xlsx", "sql": SQL });
        let (time, answer) = timed(|| owner.call("documents.query", input));
        let ours = answer["rows"].as_array().unwrap().iter().map(|row| row[1].as_f64().unwrap());
        assert_eq!(ours.collect::<Vec<_>>(), sums);
        time
    };
    // The folder is being indexed meanwhile, as it is when somebody has just added it.
    report("the first query", "s", query().as_secs_f64(), ("pandas", pandas), 0.2);
    sandbox.json(["documents", "search", "anything"]);
    let later = percentile((0..11).map(|_| query()).collect(), 0.5);
    report("a later query", "ms", later, ("the limit", 200.0), 1.0);
    let after_a_pause = (0..3).map(|_| {
        thread::sleep(Duration::from_secs(4));
        query()
    });
    let cold = percentile(after_a_pause.collect(), 0.5);
    report("once the worker has gone", "ms", cold, ("the limit", 200.0), 1.0);
}

fn rows() -> Vec<Vec<Value>> {
    let header = ["Invoice", "Date", "Client", "Region", "Qty", "Amount"].map(Value::from).to_vec();
    let row = |row: usize| {
        let number = row * 7_919 % 1_000_003;
        let date = format!("2025-{:02}-{:02}", number % 12 + 1, number % 28 + 1);
        let (client, region) = (word(number % 5_000), word(number % 7));
        let amount = json!(number as f64 / 100.0);
        vec![json!(row), json!(date), json!(client), json!(region), json!(number % 40), amount]
    };
    [header].into_iter().chain((1..=ROWS).map(row)).collect()
}

/// In `.tools/pandas`, where it is installed if need be.
fn python() -> PathBuf {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../.tools/pandas");
    let python = folder.join("bin/python");
    let succeeds = |command: &mut Command| assert!(command.status().unwrap().success());
    if !python.exists() {
        succeeds(Command::new("python3").args(["-m", "venv"]).arg(&folder));
    }
    let install = ["-m", "pip", "install", "--quiet", "--disable-pip-version-check"];
    succeeds(Command::new(&python).args(install).args(PINS));
    python
}
