//! Scans and meanings with the real models, and what is said without them.

use std::fs;

use city_protocol::Code;
use city_tests::sandbox::{Sandbox, models};
use serde_json::json;

use super::mount_samples;
use crate::town::{Town, assert_has, text};

#[test]
fn full_a_scan_and_a_paraphrase_are_found_once_the_models_folder_is_chosen() {
    let town = Town::with(&["ana"]);
    mount_samples(&town, "ana", &["scan.pdf"]);
    town.mount("ana", "flat/terms.md", "Dogs and cats may live in the flat.");
    let search = |words| town.sandbox.json(["documents", "search", "--agent", "ana", words]);
    let status = || town.sandbox.cli(["documents", "status", "--agent", "ana"]).text();
    assert_eq!([search("thanks"), search("Sind Haustiere erlaubt?")], [json!([]), json!([])]);
    assert_has(&status(), "Pages of scans: 0 done, 1 on hold. See `agents-city models`.");
    assert_has(&town.sandbox.cli(["doctor"]).run().stdout, "Scans and photos are not read");

    let chosen = town.sandbox.json(["models", "use", models().to_str().unwrap()]);
    assert_eq!([&chosen["scans"], &chosen["meanings"]], [true, true]);
    let hit = search("thanks")[0].take();
    assert_eq!([&hit["path"], &hit["place"]], ["papers/scan.pdf", "page 1"]);
    assert_eq!(search("Sind Haustiere erlaubt?")[0]["path"], "flat/terms.md");
    let read = town.sandbox.json(["documents", "read", "--agent", "ana", "papers/scan.pdf"]);
    assert_has(text(&read["text"]), "Received with thanks");
    assert_has(&status(), "Pages of scans: 1 done.");
}

#[test]
fn a_folder_with_no_whole_model_is_refused() {
    let sandbox = Sandbox::new();
    let tokenizer = fs::read(models().join("meanings/tokenizer.json")).unwrap();
    sandbox.write("copy/meanings/tokenizer.json", tokenizer);
    sandbox.write("copy/meanings/model.safetensors", "Its copying was cut short.");
    let refusal = sandbox.refusal(["models", "use", "copy"]);
    assert!(refusal.code == Code::NotFound && refusal.message.contains("no whole model"));
    assert_eq!(sandbox.json(["models"])["source"], "own");
}

#[test]
fn a_wrong_file_in_the_chosen_folder_is_named_as_the_cause_and_costs_no_scan() {
    let town = Town::with(&["ana"]);
    let copy = town.sandbox.folder("copy/scans");
    let put = |from, to| fs::copy(models().join("scans").join(from), copy.join(to)).unwrap();
    put("recognition.onnx", "detection.onnx");
    put("recognition.onnx", "recognition.onnx");
    put("recognition.yml", "recognition.yml");
    town.sandbox.json(["models", "use", "copy"]);
    mount_samples(&town, "ana", &["scan.pdf"]);
    let line = ["documents", "read", "--agent", "ana", "papers/scan.pdf"];
    assert_has(&town.sandbox.refusal(line).message, "the folder of models is damaged or is not");

    town.sandbox.json(["models", "use", models().to_str().unwrap()]);
    assert_has(text(&town.sandbox.json(line)["text"]), "Received with thanks");
}

#[cfg(unix)]
#[test]
fn the_variable_names_the_folder_from_where_the_owner_stands_and_rules_out_a_download() {
    use city_protocol::frame::variable;

    let sandbox = Sandbox::new().with_env(variable::MODELS, "kept");
    let kept = sandbox.folder("kept");
    std::os::unix::fs::symlink(models().join("scans"), kept.join("scans")).unwrap();
    let status = sandbox.json(["models"]);
    assert_eq!([&status["folder"], &status["source"]], [&json!(kept), &json!("variable")]);
    assert_eq!([&status["scans"], &status["meanings"]], [true, false]);
    assert_has(&sandbox.refusal(["models", "download", "--yes"]).message, variable::MODELS);
    sandbox.json(["models", "remove"]);
    assert!(kept.join("scans/detection.onnx").exists());
}
