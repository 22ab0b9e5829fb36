//! The owner's view of all the city's folders.

use std::fs;

use city_protocol::Code;
use serde_json::{Value, json};

use super::mount_samples;
use crate::town::{Town, always, assert_has, assert_refused, items, text};

fn each(list: &Value, key: &str) -> Value {
    items(list).iter().map(|it| it[key].clone()).collect()
}

#[test]
fn each_folder_is_listed_once_with_all_who_can_read_or_change_it() {
    let town = Town::with(&["ana", "bo"]);
    let papers = town.mount("ana", "papers/notes.md", "One");
    let tax = town.sandbox.folder("papers/tax");
    town.must("agents.mount", json!({ "agent": "bo", "src": papers, "access": "read" }));
    town.must("agents.mount", json!({ "agent": "bo", "src": tax }));
    town.mount("seat", "other/papers/a.md", "Two");

    let folders = town.sandbox.json(["files"]);
    assert_eq!(each(&folders, "name"), json!(["papers", "papers-2", "tax"]));
    let holder = |agent, access, path| json!({ "agent": agent, "access": access, "path": path });
    let outer = json!([holder("ana", "write", "papers"), holder("bo", "read", "papers")]);
    let inner = json!([holder("ana", "write", "papers/tax"), holder("bo", "write", "tax")]);
    assert_eq!([&folders[1]["holders"], &folders[2]["holders"]], [&outer, &inner]);

    let list = town.sandbox.json(["files", "list", "papers-2"]);
    assert_eq!(list["holders"], outer);
    assert_eq!(each(&list["entries"], "holders"), json!([inner, []]));
    let file = town.must("files.list", json!({ "path": papers.join("notes.md") }));
    assert_eq!(file["holders"][1], holder("bo", "read", "papers/notes.md"));
    assert_has(&town.sandbox.cli(["files"]).text(), "ana can change, bo can read");
}

#[test]
fn a_folder_is_listed_in_a_persons_order_as_it_is_now_and_nothing_outside_it_is() {
    let town = Town::with(&[]);
    let folder = town.mount("seat", "papers/scan 10.txt", "Ten");
    for name in
        ["Scan 2.txt", "Élan.txt", "zoo/a.txt", ".git/HEAD", "~$open.docx", ".film.mov.icloud"]
    {
        town.sandbox.write(format!("papers/{name}"), "");
    }
    let list = |more: Value| {
        let mut input = json!({ "path": "papers" });
        input.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        town.must("files.list", input)
    };
    let all = list(json!({}));
    let names = json!(["zoo", "Élan.txt", "film.mov", "Scan 2.txt", "scan 10.txt"]);
    assert_eq!(each(&all["entries"], "name"), names);
    assert_has(text(&all["entries"][2]["unread"]), "online only");
    assert_eq!(all["entries"][4]["bytes"], 3);

    fs::remove_file(folder.join("Élan.txt")).unwrap();
    let part = list(json!({ "skip": 2, "limit": 1 }));
    assert_eq!(
        (&part["total"], each(&part["entries"], "name")),
        (&json!(4), json!(["Scan 2.txt"]))
    );

    let file = fs::File::options().write(true).open(folder.join("Scan 2.txt")).unwrap();
    file.set_modified(std::time::SystemTime::now() + std::time::Duration::from_secs(3600)).unwrap();
    assert_eq!(list(json!({ "order": "newest" }))["entries"][0]["name"], "Scan 2.txt");

    let outside = |path: Value| town.call("owner", "files.list", json!({ "path": path }));
    assert_refused(outside(json!("papers/..")), Code::Forbidden, "out of the mount");
    assert_refused(outside(json!(town.sandbox.user_home())), Code::NotFound, "no mount");
}

#[test]
fn what_could_not_be_read_is_named_with_its_cause() {
    let town = Town::with(&["ana"]);
    mount_samples(&town, "ana", &["lease.pdf", "locked.pdf"]);
    town.sandbox.write("papers/old/cut.xlsx", b"PK\x03\x04 and no more");
    let unread = town.sandbox.json(["files", "unread", "papers"]);
    assert_eq!(each(&unread, "path"), json!(["papers/locked.pdf", "papers/old/cut.xlsx"]));
    assert_has(text(&unread[0]["why"]), "password");
    assert_has(text(&unread[1]["why"]), "damaged");

    let input = json!({ "path": "papers/old", "limit": 0, "among": ["cut.xlsx", "none.pdf"] });
    let below = town.must("files.unread", input);
    assert_eq!((&below["count"], &below["among"]), (&json!(1), &json!([unread[1]])));
}

#[test]
fn the_owner_finds_files_by_name_and_by_content_in_every_folder() {
    let town = Town::with(&["ana", "bo"]);
    let papers = mount_samples(&town, "ana", &["lease.pdf", "locked.pdf"]);
    town.must("agents.mount", json!({ "agent": "bo", "src": papers }));
    town.mount("bo", "post/Résumé_Q3.mp3", "\0\0\0\0");
    town.sandbox.write("post/2024/reply.md", "We read the lease.");
    let search = |words: &str| town.sandbox.json(["search", words])["files"].take();

    let found = search("ninety days");
    assert_eq!(each(&found, "path"), json!(["papers/lease.pdf"]));
    assert_eq!([&found[0]["place"], &found[0]["excerpt"]["found"]], ["page 2", "ninety days"]);
    assert_eq!(each(&search("lease"), "path"), json!(["papers/lease.pdf", "post/2024/reply.md"]));
    assert_eq!(each(&search("resum q3"), "path"), json!(["post/Résumé_Q3.mp3"]));
    assert_eq!(search("2024")[0]["isFolder"], true);
    assert_eq!(search("xylophone"), Value::Null);

    let told = town.sandbox.cli(["search", "ninety"]).run();
    assert_has(&told.stdout, "papers/lease.pdf:page 2\n");
    assert_has(&told.stderr, "`papers/locked.pdf` was not searched");
    let others = town.sandbox.json(["search", "lease", "--only", "conversations"]);
    assert_eq!(others, json!({ "decisions": [], "messages": [], "more": false }));
}

#[test]
fn a_change_leads_to_the_turn_that_made_it() {
    let town = Town::with(&[]);
    let save = json!({ "path": "papers/plan.docx", "markdown": "# Plan" });
    town.script("ana", always(json!([{ "call": "documents_save", "input": save }])));
    town.mount("ana", "papers/notes.md", "One");
    town.outcome(&town.ask("ana", "Write the plan."));
    let shown = city_tests::sandbox::wait_for("the change in its conversation", || {
        let transcript = town.transcript("ana", "chat:main").unwrap();
        items(&transcript["entries"]).iter().find(|it| it["body"]["type"] == "changed").cloned()
    });
    let change = &shown["body"]["changeId"];
    let input = json!({ "agent": "ana", "conversation": "chat:main", "changeId": change });
    let turn = town.must("files.turn", input);
    assert_eq!(turn, json!({ "entry": shown["id"], "asked": "Write the plan." }));
}
