//! Files within files, marks in the text, formulas, and the owner's region.

use std::{
    fs::{self, File},
    io::Write,
};

use serde_json::json;
use zip::{ZipWriter, write::SimpleFileOptions};

use super::{assert_cited, mount_samples, private_files};
use crate::town::{Town, assert_has, items, text};

const MAIL: &str = "Subject: Rent\nMIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=a\n\n\
    --a\n\nThe keys are here.\n\
    --a\nContent-Disposition: attachment; filename=\"page 1.txt\"\n\nPaid in May\n--a--\n";

fn town_with_papers() -> Town {
    let town = Town::with(&["ana"]);
    let folder = mount_samples(&town, "ana", &["traits.doc", "traits.xlsx", "lease.pdf"]);
    fs::write(folder.join("rent.eml"), MAIL).unwrap();
    fs::write(
        folder.join("inbox.mbox"),
        format!("From a\nMessage-ID: <1>\nSubject: Hi\n\nHello\n\nFrom b\n{MAIL}"),
    )
    .unwrap();
    fs::copy(folder.join("inbox.mbox"), folder.join("Sent")).unwrap();
    fs::create_dir(folder.join("folder.zip")).unwrap();
    fs::write(folder.join("folder.zip/a.txt"), "Unpacked").unwrap();
    fs::write(folder.join("index.html"), "<html>\n<p class=\"lead\">Welcome</p>").unwrap();
    let mut zip = ZipWriter::new(File::create(folder.join("all.zip")).unwrap());
    for (name, file) in [
        ("2024/Old Lease.pdf", "lease.pdf"),
        ("costs.xlsx", "traits.xlsx"),
        ("rent.eml", "rent.eml"),
    ] {
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
        zip.write_all(&fs::read(folder.join(file)).unwrap()).unwrap();
    }
    zip.finish().unwrap();
    town
}

#[test]
fn places_within_files_are_cited_and_a_struck_word_is_no_evidence() {
    let town = town_with_papers();
    let cases = [
        (r#"papers/all.zip:2024/Old Lease.pdf:page 2 "ninety days""#, Ok("ninety days")),
        ("papers/all.zip/old lease.pdf, p. 1", Ok("1,450 euros")),
        (r#"papers/all.zip:costs.xlsx:Costs!A2 is "1,999,999""#, Ok("2M [value: 1999999]")),
        (r#"papers/all.zip:rent.eml:page 1.txt:1 "Paid in May""#, Ok("Paid in May")),
        ("papers/rent.eml:paragraph 2, and see notes.txt on page 4", Ok("The keys are here.")),
        ("papers/rent.eml:page 1.txt:line 1", Ok("Paid in May")),
        ("papers/rent.eml:2", Ok("MIME-Version")),
        (r#"papers/inbox.mbox:message 1 says "Hello""#, Ok("Subject: Hi")),
        ("papers/inbox.mbox:message 2:page 1.txt:line 1", Ok("Paid in May")),
        ("papers/Sent:message 2:paragraph 2", Ok("The keys are here.")),
        ("papers/folder.zip/a.txt:1", Ok("Unpacked")),
        ("papers/all.zip:costs.xlsx is older than papers/lease.pdf:page 3", Ok("Signed")),
        ("papers/index.html:paragraph 1", Ok("Welcome")),
        (r#"papers/index.html:2 "class=lead""#, Ok("<p class")),
        (r#"papers/traits.doc:paragraph 2 "Pets are allowed""#, Ok("[struck: not]")),
        (r#"papers/traits.doc:paragraph 1 "Rent: [struck: 900]750""#, Ok("750")),
        (r#"papers/traits.doc:2 "Pets are not allowed""#, Err("not in the file")),
        (r#"papers/traits.doc:1 "Rent: [struck: 800]750""#, Err("not in the file")),
        (r#"papers/all.zip:costs.xlsx:Costs!A1 "Margin""#, Err("at costs.xlsx:Costs!D1")),
        ("papers/all.zip:new lease.pdf:page 1", Err("words are: 2024/Old Lease.pdf, costs.xlsx")),
        ("papers/all.zip:page 1", Err("words are: 2024/Old Lease.pdf")),
    ];
    let citations = assert_cited(&town, &cases);

    let input = json!({ "agent": "ana", "reference": citations[2]["reference"] });
    let preview = town.must("documents.preview", input);
    let cited = items(&preview["passages"]).iter().filter(|it| it["cited"] == true);
    assert_eq!(cited.map(|it| text(&it["place"])).collect::<Vec<_>>(), ["costs.xlsx:Costs!A2"]);
}

#[test]
fn a_formula_is_shown_when_it_is_asked_for() {
    let town = town_with_papers();
    let read = |input| text(&town.call("ana", "documents.read", input).unwrap()["text"]).to_owned();
    assert_has(&read(json!({ "path": "papers/traits.xlsx" })), "\t[Costs!B3] 1800 [comment");
    assert_has(
        &read(json!({ "path": "papers/all.zip:costs.xlsx", "place": "B3", "formulas": true })),
        "\t[costs.xlsx:Costs!B3] 1800 [formula: =B1*2]",
    );
    let line = ["documents", "read", "--agent", "ana", "papers/traits.xlsx", "--formulas"];
    assert_has(text(&town.sandbox.json(line)["text"]), "[formula: =B1*2]");
}

#[test]
fn formulas_are_parsed_once_and_again_when_the_workbook_changes() {
    let town = Town::with(&["ana"]);
    let folder = mount_samples(&town, "ana", &["traits.xlsx", "costs.xlsx"]);
    let line = ["documents", "read", "--agent", "ana", "papers/traits.xlsx", "--formulas"];
    let read = || text(&town.sandbox.json(line)["text"]).to_owned();
    town.sandbox.json(["documents", "search", "--agent", "ana", "Margin"]);
    assert_has(&read(), "[formula: =B1*2]");

    // Parsing it again would undo this change.
    let index = rusqlite::Connection::open(&private_files(&town, "index.sqlite3")[0]).unwrap();
    let forge =
        "UPDATE formulas SET document = unhex(replace(hex(document), hex('B1*2'), hex('B1*3')))";
    index.execute_batch(forge).unwrap();
    assert_has(&read(), "[formula: =B1*3]");
    fs::rename(folder.join("costs.xlsx"), folder.join("traits.xlsx")).unwrap();
    assert_has(&read(), "[formula: =SUM(B2:B3)]");
}

#[test]
fn a_workbook_comes_in_parts_that_lose_no_cell() {
    let town = Town::with(&["ana"]);
    let row = |row: u32, columns: u32| (0..columns).map(|it| json!(row * 10_000 + it)).collect();
    let rows: Vec<_> = (1..=200).map(|it| row(it, if it == 100 { 1_000 } else { 10 })).collect();
    let workbook = city_documents::xlsx("Sales", &rows, false).unwrap();
    fs::write(mount_samples(&town, "ana", &[]).join("a.xlsx"), workbook).unwrap();
    let read = |part: u64| {
        town.call("ana", "documents.read", json!({ "path": "papers/a.xlsx", "part": part }))
    };
    let parts = (1..=read(1).unwrap()["parts"].as_u64().unwrap()).map(|part| read(part).unwrap());
    let texts: Vec<_> = parts.map(|part| text(&part["text"]).to_owned()).collect();
    assert!(texts.len() > 3 && texts.iter().all(|text| text.len() <= 16_000));
    assert_eq!(texts.concat().matches("[Sales!").count(), 199 * 10 + 1_000);

    let input = json!({ "path": "papers/a.xlsx", "place": "Sales!C150" });
    assert_has(
        text(&town.call("ana", "documents.read", input).unwrap()["text"]),
        "[Sales!C150] 1500002",
    );
}

/// Elsewhere the region is a setting of the system, which a test cannot change.
#[cfg(target_os = "linux")]
#[test]
fn old_text_is_decoded_for_the_owner_s_region_in_the_child_too() {
    for (language, expected) in [("C", "£900"), ("en_GB.UTF-8", "£900"), ("pl_PL.UTF-8", "Ł900")]
    {
        let sandbox = city_tests::sandbox::Sandbox::new().with_env("LANG", language);
        sandbox.json(["cities", "create", "Product"]);
        let folder = sandbox.folder("papers");
        fs::write(folder.join("a.csv"), b"rent,\xa3900").unwrap();
        fs::write(folder.join("a.html"), b"<p>rent,\xa3900").unwrap();
        sandbox.json(["agents", "mount", "--agent", "seat", "--src", folder.to_str().unwrap()]);
        for path in ["papers/a.csv", "papers/a.html"] {
            assert_has(text(&sandbox.json(["documents", "read", path])["text"]), expected);
        }
    }
}
