//! Moving, renaming and making folders.

use std::fs;

use city_protocol::{Code, Result};
use serde_json::{Value, json};

use super::town_with_samples;
use crate::town::{Town, assert_refused, files, items};

fn tidy(town: &Town, moves: &[[&str; 2]]) -> Result<Value> {
    let moves: Vec<_> = moves.iter().map(|[from, to]| json!({ "from": from, "to": to })).collect();
    town.call("bo", "documents.tidy", json!({ "folders": ["papers/2026/empty"], "moves": moves }))
}

fn town_with_scans() -> (Town, std::path::PathBuf) {
    let (town, papers) = town_with_samples(&[]);
    for name in ["a.txt", "b.txt", "Scan 1.txt", "old/c.txt"] {
        town.sandbox.write(papers.join(name), name);
    }
    (town, papers)
}

#[test]
fn files_are_moved_renamed_and_swapped_as_one_change_that_can_be_undone() {
    let (town, papers) = town_with_scans();
    let before = files(&papers);
    let moves = [
        ["papers/scan 1.txt", "papers/2026/May/"],
        ["papers/old", "papers/Old"],
        ["papers/a.txt", "papers/x"],
        ["papers/b.txt", "papers/a.txt"],
        ["papers/x", "papers/b.txt"],
    ];
    assert_eq!(tidy(&town, &moves).unwrap()["moved"][0], "papers/2026/May/Scan 1.txt");
    let read = |name| fs::read_to_string(papers.join(name)).unwrap();
    let now = ["2026/May/Scan 1.txt", "Old/c.txt", "a.txt", "b.txt"];
    assert_eq!(now.map(read), ["Scan 1.txt", "old/c.txt", "b.txt", "a.txt"]);
    assert!(files(&papers).len() == 4 && papers.join("2026/empty").is_dir());

    let changes = town.must("changes.list", json!({}));
    assert_eq!(items(&changes).len(), 1);
    town.must("changes.undo", json!({ "changeId": changes[0]["id"] }));
    assert_eq!(files(&papers), before);
    assert!(!papers.join("2026").exists());
}

#[test]
fn one_step_that_cannot_be_taken_leaves_everything_where_it_was() {
    let (town, papers) = town_with_scans();
    let signed = town.sandbox.write("papers/kept/signed/d.txt", "");
    town.must("agents.mount", json!({ "agent": "bo", "src": signed.parent(), "access": "read" }));
    town.sandbox.write("papers/code/.git/HEAD", "");
    let before = files(&papers);
    for (last, code, says) in [
        (["papers/b.txt", "papers/old/c.txt"], Code::Conflict, "is taken"),
        (["papers/b.txt", "papers/new/a.txt"], Code::Conflict, "is taken"),
        (["papers/a.txt", "papers/again.txt"], Code::NotFound, "no such file"),
        (["papers/none.txt", "papers/some.txt"], Code::NotFound, "no such file"),
        (["papers/b.txt", "papers/../b.txt"], Code::Forbidden, "out of the mount"),
        (["papers/b.txt", "signed/b.txt"], Code::Forbidden, "only read"),
        (["signed/d.txt", "papers/d.txt"], Code::Forbidden, "only read"),
        (["papers/kept", "papers/gone"], Code::Forbidden, "were given"),
        (["papers/b.txt", "papers/code/.git/config"], Code::Forbidden, ".git"),
        (["papers/code", "papers/moved"], Code::Io, "repository"),
        (["papers/b.txt", "papers/Invoices"], Code::InvalidInput, "no ending"),
        (["papers/b.txt", "papers/Acme Ltd. invoice"], Code::InvalidInput, "no ending"),
        (["papers/old", "papers/old/older"], Code::InvalidInput, "inside itself"),
    ] {
        assert_refused(tidy(&town, &[["papers/a.txt", "papers/new/a.txt"], last]), code, says);
        assert_eq!(files(&papers), before);
        assert!(!papers.join("2026").exists() && !papers.join("new").exists());
    }
}

#[cfg(unix)]
#[test]
fn nothing_is_moved_through_a_link() {
    let (town, papers) = town_with_scans();
    let outside = town.sandbox.write("private/secret.txt", "");
    std::os::unix::fs::symlink(outside.parent().unwrap(), papers.join("link")).unwrap();
    tidy(&town, &[["papers/a.txt", "papers/link/a.txt"]]).unwrap_err();
    tidy(&town, &[["papers/link/secret.txt", "papers/secret.txt"]]).unwrap_err();
    assert_eq!(Vec::from_iter(files(outside.parent().unwrap()).into_keys()), [outside]);
}
