//! Reading a table of 200,000 rows by 20 columns, as a workbook and as CSV.

use std::{
    fs::File,
    io::{BufWriter, Write},
    path::Path,
};

use city_documents::column_letters;
use city_tests::sandbox::Sandbox;
use serde_json::json;
use zip::{ZipWriter, write::SimpleFileOptions};

use crate::{
    corpus::word,
    owner::Owner,
    timing::{percentile, timed},
};

const ROWS: usize = 200_000;
const COLUMNS: usize = 20;

pub fn run() {
    for (name, place) in [("table.xlsx", "Sales!C150000"), ("table.csv", "line 150000")] {
        let sandbox = Sandbox::with_city();
        let (folder, owner) = (sandbox.folder("tables"), Owner::of(&sandbox));
        (if name.ends_with("csv") { csv } else { workbook })(&folder.join(name));
        owner.call("agents.mount", json!({ "agent": "seat", "src": folder }));
        let path = format!("tables/{name}");
        let read = || {
            let (time, part) =
                timed(|| owner.call("documents.read", json!({ "path": path, "place": place })));
            assert!(part["text"].as_str().unwrap().contains(&format!("[{place}]")));
            time
        };
        println!("  {name}: the first reading took {:.1} s", read().as_secs_f64());
        sandbox.json(["documents", "search", "anything"]);
        let reference = json!({ "agent": "seat", "reference": format!("{path}:{place}") });
        let cite = || timed(|| owner.call("documents.preview", reference.clone())).0;
        let (reading, citing) = (0..5).map(|_| (read(), cite())).unzip();
        let [reading, citing] = [reading, citing].map(|times| percentile(times, 0.5));
        println!("  {name}: a part {reading:.0} ms, a cited place {citing:.0} ms");
    }
}

/// The columns take turns: a word, a whole number, an amount, a date.
fn cell(row: usize, column: usize) -> String {
    let number = (row * 7_919 + column * 104_729) % 1_000_003;
    match column % 4 {
        0 => word(number % 5_000),
        1 => number.to_string(),
        2 => format!("{}.{:02}", number / 100, number % 100),
        _ => (45_000 + number % 1_000).to_string(),
    }
}

fn csv(path: &Path) {
    let mut file = BufWriter::new(File::create(path).unwrap());
    for row in 0..ROWS {
        let cells: Vec<_> = (0..COLUMNS).map(|column| cell(row, column)).collect();
        writeln!(file, "{}", cells.join(",")).unwrap();
    }
}

fn workbook(path: &Path) {
    let link = |kind: &str, to: &str| {
        format!(r#"<Relationship Id="{kind}" Type="x/{kind}" Target="{to}"/>"#)
    };
    let mut sheet = "<worksheet><sheetData>".to_owned();
    for row in 0..ROWS {
        sheet += &format!(r#"<row r="{}">"#, row + 1);
        for column in 0..COLUMNS {
            let (at, value) =
                (format!("{}{}", column_letters(column as u32 + 1), row + 1), cell(row, column));
            sheet += &match column % 4 {
                0 => format!(r#"<c r="{at}" t="inlineStr"><is><t>{value}</t></is></c>"#),
                style => format!(r#"<c r="{at}" s="{}"><v>{value}</v></c>"#, style - 1),
            };
        }
        sheet += "</row>";
    }
    let styles = r#"<s><cellXfs><xf/><xf numFmtId="4"/><xf numFmtId="14"/></cellXfs></s>"#;
    let mut zip = ZipWriter::new(File::create(path).unwrap());
    for (name, content) in [
        ("_rels/.rels", format!("<R>{}</R>", link("officeDocument", "xl/workbook.xml"))),
        (
            "xl/_rels/workbook.xml.rels",
            format!("<R>{}{}</R>", link("styles", "s.xml"), link("worksheet", "1.xml")),
        ),
        (
            "xl/workbook.xml",
            r#"<w><sheets><sheet name="Sales" id="worksheet"/></sheets></w>"#.to_owned(),
        ),
        ("xl/s.xml", styles.to_owned()),
        ("xl/1.xml", sheet + "</sheetData></worksheet>"),
    ] {
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
        zip.write_all(content.as_bytes()).unwrap();
    }
    zip.finish().unwrap();
}
