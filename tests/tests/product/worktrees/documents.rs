//! A task's changes to a folder that is no repository.

use serde_json::json;

use super::shop::{give, until_submitted};
use crate::town::{Town, assert_has, files, items, uses};

#[test]
fn all_of_a_tasks_turns_are_read_and_undone_as_one_and_the_owners_edit_is_kept() {
    let town = Town::with(&[]);
    let docs = town.sandbox.folder("docs");
    let writes = |name: &str, text: &str| json!({ "write": docs.join(name), "text": text });
    let submit = uses("submit", json!({}));
    let first = [("lease.md", "Rent is 950."), ("notes.md", "One"), ("same.md", "Other")];
    let second = [("lease.md", "Rent is 990."), ("notes.md", "Two"), ("same.md", "Same")];
    let [mut first, mut second] = [first, second].map(|it| it.map(|(a, b)| writes(a, b)).to_vec());
    first.extend([writes("new.md", "New"), submit.clone()]);
    second.push(submit);
    town.script("ana", json!([{ "when": ["Still too low"], "steps": second }, { "steps": first }]));
    town.mount("ana", "docs/lease.md", "Rent is 900.");
    town.sandbox.write("docs/notes.md", "Mine");
    town.sandbox.write("docs/same.md", "Same");

    let id = give(&town, json!({}));
    until_submitted(&town, &id);
    town.sandbox.write("docs/notes.md", "Mine, between the turns");
    town.sandbox.json(["worktree", "revise", &id, "Still too low"]);
    until_submitted(&town, &id);

    let says = |verb| town.sandbox.cli(["worktree", verb, &id]).run().stdout;
    // The notes have a row for each side of the owner's edit, and the last file has a new date.
    let listed = ["changed  docs/lease.md", "added    docs/new.md", "changed  docs/notes.md"];
    let listed = [&listed[..], &["changed  docs/notes.md", "changed  docs/same.md"]].concat();
    assert_eq!(says("show").trim(), listed.join("\n"));
    assert_has(&says("diff"), "docs/lease.md\n@ line 1\n- Rent is 900.\n+ Rent is 990.");
    assert_has(&says("undo"), "Undid 4 files, but not 1:");
    let left =
        || Vec::from_iter(files(&docs).into_values().map(|it| String::from_utf8(it).unwrap()));
    assert_eq!(left(), ["Rent is 900.", "Mine", "Mine, between the turns", "Same"]);
    let turns = town.must("changes.list", json!({}));
    assert_eq!(items(&turns).iter().map(|it| &it["undone"]).collect::<Vec<_>>(), [3, 3]);
    assert_has(&says("redo"), "Put back 4 files.");
    assert_eq!(left(), ["Rent is 990.", "New", "Mine", "Two", "Same"]);
}
