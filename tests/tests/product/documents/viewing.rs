//! Documents as the owner looks at them.

use std::fs;

use base64::{Engine, prelude::BASE64_STANDARD};
use city_protocol::Code;
use city_tests::sandbox::models;
use serde_json::{Value, json};

use super::mount_samples;
use crate::town::{Town, assert_has, assert_refused, items, text};

const PAGES: &str =
    concat!(env!("CARGO_MANIFEST_DIR"), "/../src-tauri/crates/pages/tests/fixtures");

fn view(town: &Town, reference: &str, quotation: &str) -> Value {
    town.must("files.view", json!({ "reference": reference, "quotation": quotation }))
}

/// Each as its left, top, right and bottom, in shares of the page.
fn boxes(town: &Town, reference: &str, quotation: &str) -> Vec<[f64; 4]> {
    let found = town.must("files.boxes", json!({ "reference": reference, "quotation": quotation }));
    let all: Vec<[[f64; 2]; 4]> = serde_json::from_value(found["boxes"].clone()).unwrap();
    let bounds = |corners: &[[f64; 2]; 4]| {
        let edge = |axis: usize, of: fn(f64, f64) -> f64| {
            corners.iter().map(|corner| corner[axis]).reduce(of).unwrap()
        };
        [edge(0, f64::min), edge(1, f64::min), edge(0, f64::max), edge(1, f64::max)]
    };
    all.iter().map(bounds).collect()
}

#[track_caller]
fn assert_near(found: &[[f64; 4]], expected: [f64; 4], within: f64) {
    let is_near = |it: &[f64; 4]| it.iter().zip(expected).all(|(a, b)| (a - b).abs() < within);
    assert!(found.len() == 1 && is_near(&found[0]), "{found:?} is not {expected:?}");
}

#[test]
fn a_citation_opens_its_page_with_a_box_where_the_quoted_words_are_drawn() {
    let town = Town::with(&["ana"]);
    mount_samples(&town, "ana", &["lease.pdf", "invoice.pdf", "locked.pdf"]);
    let shown = view(&town, "papers/lease.pdf:page 2", "");
    assert_eq!([&shown["page"], &shown["pages"], &shown["content"]["height"]], [2, 3, 1400]);
    let jpeg = BASE64_STANDARD.decode(text(&shown["content"]["picture"]["base64"])).unwrap();
    assert!(image::load_from_memory(&jpeg).unwrap().into_luma8().pixels().any(|it| it[0] < 100));
    assert_eq!(view(&town, "papers/lease.pdf", "Café Señorial")["page"], 3);
    assert_has(text(&view(&town, "papers/lease.pdf:page 9", "")["notes"][0]), "the file has 3");

    // Its maker drew "Invoice" in 12 points at 72, 760 of 595 by 842, where it is 38 points wide.
    let word = [72.0 / 595.0, 71.0 / 842.0, 110.0 / 595.0, 85.0 / 842.0];
    assert_near(&boxes(&town, "papers/invoice.pdf:page 1", "invoice"), word, 0.003);
    let upright = [89.0 / 595.0, (842.0 - 72.0 - 52.7) / 842.0, 103.4 / 595.0, 770.0 / 842.0];
    assert_near(&boxes(&town, "papers/invoice.pdf:page 3", "This page"), upright, 0.003);
    assert_eq!(boxes(&town, "papers/lease.pdf:page 2", "notice. The landlord").len(), 2);
    assert!(boxes(&town, "papers/lease.pdf:page 2", "the tenant returns the keys").is_empty());

    let locked = town.call("owner", "files.view", json!({ "reference": "papers/locked.pdf" }));
    assert_refused(locked, Code::Unread, "password");
}

#[test]
fn words_that_run_leftwards_are_boxed_only_in_the_order_in_which_they_are_read() {
    let town = Town::with(&["ana"]);
    let folder = mount_samples(&town, "ana", &[]);
    fs::copy(format!("{PAGES}/scripts.pdf"), folder.join("scripts.pdf")).unwrap();
    // As Poppler places them, on a page of 612 by 792.
    let words = [417.1 / 612.0, 145.9 / 792.0, 498.7 / 612.0, 160.2 / 792.0];
    assert_near(&boxes(&town, "papers/scripts.pdf:1", "הדירה הוא 1450"), words, 0.005);
    assert!(boxes(&town, "papers/scripts.pdf:1", "הוא הדירה").is_empty());
}

#[test]
fn the_words_of_a_photo_are_boxed_once_they_can_be_recognised() {
    let town = Town::with(&["ana"]);
    let folder = mount_samples(&town, "ana", &[]);
    fs::copy(format!("{PAGES}/receipt-on-its-side.jpg"), folder.join("till.jpg")).unwrap();
    let shown = view(&town, "papers/till.jpg", "");
    assert_eq!([&shown["content"]["width"], &shown["content"]["height"]], [368, 120]);
    let input = json!({ "reference": "papers/till.jpg:page 1", "quotation": "£12.50" });
    assert_has(text(&town.must("files.boxes", input)["problem"]), "not installed");

    town.sandbox.json(["models", "use", models().to_str().unwrap()]);
    assert_near(&boxes(&town, "papers/till.jpg:page 1", "£12.50"), [0.7, 0.39, 0.87, 0.62], 0.07);
}

#[test]
fn a_sheet_and_a_table_of_text_are_grids_with_the_cited_cells_marked() {
    let town = Town::with(&["ana"]);
    let folder = mount_samples(&town, "ana", &["costs.xlsx", "old.xls"]);
    for name in ["costs.xlsx", "old.xls"] {
        let grid = view(&town, &format!("papers/{name}:Costs!B3:C3"), "")["content"].take();
        assert_eq!([&grid["sheet"], &grid["rows"][2]["cells"][1]], ["Costs", "3,100.50"]);
        assert_eq!(
            [&grid["rows"][1]["cited"], &grid["rows"][2]["cited"]],
            [&json!([]), &json!([1, 2])]
        );
    }
    let rows: String = (4..1000).map(|line| format!("Shop {line};{line},50\r\n")).collect();
    let table = format!("Name;Sum\r\n\"Roof; a \"\"new\"\"\r\npart\";1,5\r\n{rows}");
    fs::write(folder.join("sums.csv"), table).unwrap();
    let first = view(&town, "papers/sums.csv", "")["content"]["rows"].take();
    assert_eq!(
        first[1],
        json!({ "number": 2, "cells": ["Roof; a \"new\"\r\npart", "1,5"], "cited": [] })
    );
    let later = view(&town, "papers/sums.csv:700", "700,50");
    assert_eq!([&later["page"], &later["pages"]], [4, 5]);
    let cited = items(&later["content"]["rows"]).iter().filter(|row| row["cited"] != json!([]));
    let row = json!({ "number": 700, "cells": ["Shop 700", "700,50"], "cited": [1] });
    assert_eq!(cited.collect::<Vec<_>>(), [&row]);
}

#[test]
fn a_word_file_has_its_headings_tables_and_tracked_changes_under_the_numbers_that_cite_them() {
    let town = Town::with(&["ana"]);
    mount_samples(&town, "ana", &["minutes.docx", "minutes-python.docx", "old.doc"]);
    for name in ["minutes.docx", "minutes-python.docx", "old.doc"] {
        let cited = format!("papers/{name}:paragraph 2");
        let shown = town.sandbox.cli(["files", "show", &cited, "--quotation", "THE ROOF"]).text();
        for line in [
            "1  # Minutes of the March meeting\n",
            "2> The board agreed to repair »the roof« before winter.\n",
            "3  The fee rises to [deleted: forty][inserted: fifty] euros.\n",
            "4  1. Ask for three quotes.\n",
            "7  Roof | 12,400\n",
        ] {
            assert_has(&shown, line);
        }
    }
}

#[test]
fn a_mail_lists_its_attachments_and_a_citation_opens_one() {
    let town = Town::with(&["ana"]);
    let folder = mount_samples(&town, "ana", &["lease.pdf"]);
    let lease = fs::read(folder.join("lease.pdf")).unwrap();
    let mail = format!(
        "From: Office <office@example.com>\nSubject: The lease\nMIME-Version: 1.0\n\
         Content-Type: multipart/mixed; boundary=b\n\n--b\nContent-Type: text/html\n\n\
         <h1>Signed</h1><script>alert(1)</script><img src='http://example.com/seen.png'>\n\
         --b\nContent-Type: application/pdf; name=\"Lease 2025.pdf\"\n\
         Content-Transfer-Encoding: base64\n\n{}\n--b--\n",
        BASE64_STANDARD.encode(&lease)
    );
    fs::write(folder.join("offer.eml"), mail).unwrap();
    let shown = view(&town, "papers/offer.eml", "");
    let heading = json!([["From", "Office <office@example.com>"], ["Subject", "The lease"]]);
    assert_eq!(shown["content"]["heading"], heading);
    let [block] = items(&shown["content"]["blocks"]) else { panic!("{shown}") };
    assert_eq!([&block["kind"], &block["cells"][0]["runs"][0]["text"]], ["heading", "Signed"]);
    assert_eq!(shown["members"][0]["bytes"], lease.len());

    let within = json!([shown["members"][0]["name"]]);
    let opened =
        town.must("files.view", json!({ "reference": "papers/offer.eml", "within": within }));
    assert_eq!([&opened["page"], &opened["pages"]], [1, 3]);
    let cited = "papers/offer.eml:lease 2025.pdf:page 2";
    let shown = view(&town, cited, "");
    assert_eq!((&shown["within"], &shown["page"]), (&within, &json!(2)));
    assert_eq!(
        boxes(&town, cited, "ninety days"),
        boxes(&town, "papers/lease.pdf:2", "ninety days")
    );
    assert_eq!(boxes(&town, cited, "ninety days").len(), 1);
}
