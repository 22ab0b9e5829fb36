//! What keeps a tool from changing a file: a newer version, an office program, a loss, a
//! reservation and the owner.

use std::fs;

use city_protocol::Code;
use serde_json::{Value, json};

use super::{edit, save, town_with_samples};
use crate::town::{Town, always, assert_has, assert_refused, files, items, text};

fn raise() -> Value {
    json!([{ "find": "900", "replace": "950" }])
}

fn lease(more: &str) -> Vec<u8> {
    city_documents::docx(&format!("Rent is 900. {more}")).unwrap()
}

fn overwrite(town: &Town, name: &str) -> city_protocol::Result<Value> {
    let input = json!({ "path": format!("papers/{name}"), "markdown": "New", "replace": true });
    town.call("bo", "documents.save", input)
}

#[test]
fn a_file_that_has_changed_since_it_was_read_is_left_even_after_a_restart() {
    let (mut town, papers) = town_with_samples(&[]);
    let read = |town: &Town| town.call("bo", "documents.read", json!({ "path": "papers/a.docx" }));
    fs::write(papers.join("a.docx"), lease("")).unwrap();
    read(&town).unwrap();
    town.while_stopped(|_| fs::write(papers.join("a.docx"), lease("No pets.")).unwrap());
    // What the owner reads tells the agent nothing.
    town.must("documents.read", json!({ "agent": "bo", "path": "papers/a.docx" }));
    let before = files(&papers);
    assert_refused(edit(&town, "a.docx", raise()), Code::Conflict, "changed since you read it");
    assert_refused(overwrite(&town, "a.docx"), Code::Conflict, "changed since you read it");
    assert_eq!(files(&papers), before);

    read(&town).unwrap();
    edit(&town, "a.docx", raise()).unwrap();
    edit(&town, "a.docx", json!([{ "find": "pets", "replace": "dogs" }])).unwrap();
    assert_has(text(&read(&town).unwrap()["text"]), "Rent is 950. No dogs.");
}

#[test]
fn a_file_that_is_open_in_an_office_program_is_left() {
    let (town, papers) = town_with_samples(&[]);
    fs::write(papers.join("agreement.docx"), lease("")).unwrap();
    for lock in ["~$reement.docx", "~$agreement.docx", ".~lock.agreement.docx#"] {
        fs::write(papers.join(lock), "").unwrap();
        let before = files(&papers);
        let moves =
            json!({ "moves": [{ "from": "papers/agreement.docx", "to": "papers/b.docx" }] });
        assert_refused(edit(&town, "agreement.docx", raise()), Code::Conflict, lock);
        assert_refused(overwrite(&town, "agreement.docx"), Code::Conflict, lock);
        assert_refused(town.call("bo", "documents.tidy", moves), Code::Conflict, lock);
        assert_eq!(files(&papers), before);
        fs::remove_file(papers.join(lock)).unwrap();
    }
    edit(&town, "agreement.docx", raise()).unwrap();
}

#[test]
fn writing_over_a_file_first_says_what_would_be_lost() {
    let (town, papers) = town_with_samples(&["minutes.docx"]);
    let before = files(&papers);
    let refusal = overwrite(&town, "minutes.docx").unwrap_err().to_string();
    ["headers and footers", "`documents_edit`"].iter().for_each(|it| assert_has(&refusal, it));
    assert_eq!(files(&papers), before);
    overwrite(&town, "minutes.docx").unwrap();
    assert_refused(save(&town, "minutes.docx", "Again"), Code::Conflict, "`documents_edit`");

    fs::write(papers.join("letter.docx"), r"{\rtf1 Saved under another kind's name}").unwrap();
    assert_refused(overwrite(&town, "letter.docx"), Code::Conflict, "would lose all");

    // Nobody need be told of what they made themselves.
    save(&town, "deck.pptx", "# Plan").unwrap();
    overwrite(&town, "deck.pptx").unwrap();
}

#[test]
fn what_another_has_reserved_is_left() {
    let (town, papers) = town_with_samples(&[]);
    town.must("agents.add", json!({ "name": "cy", "runtime": "external" }));
    town.sandbox.write("papers/legal/a.docx", lease(""));
    let reserve = |who| town.sandbox.json(["reserve", "papers/legal/a.docx", "--as", who]);
    reserve("cy");
    let before = files(&papers);
    let moves = json!({ "moves": [{ "from": "papers/legal", "to": "papers/law" }] });
    assert_refused(edit(&town, "legal/a.docx", raise()), Code::Conflict, "cy holds");
    assert_refused(overwrite(&town, "legal/a.docx"), Code::Conflict, "cy holds");
    assert_refused(town.call("bo", "documents.tidy", moves), Code::Conflict, "cy holds");
    assert_eq!(files(&papers), before);
    town.sandbox.json(["release", "--as", "cy"]);
    reserve("bo");
    edit(&town, "legal/a.docx", raise()).unwrap();
}

#[test]
fn an_agent_that_must_ask_changes_nothing_until_the_owner_allows_it() {
    let town = Town::with(&[]);
    let call = |tool, input| json!({ "call": tool, "input": input, "mayFail": true });
    let edits = call("documents_edit", json!({ "path": "papers/a.docx", "edits": raise() }));
    let tidies = call("documents_tidy", json!({ "folders": ["papers/2026"] }));
    town.script("ana", always(json!([edits, edits, tidies])));
    town.must("agents.update", json!({ "agent": "ana", "approvals": "ask" }));
    let papers = town.mount("ana", "papers/readme.txt", "");
    fs::write(papers.join("a.docx"), lease("")).unwrap();
    let (before, asked) = (files(&papers), town.ask("ana", "Raise the rent"));

    let first = town.until_permission();
    assert_eq!(first["title"], "Change a.docx");
    assert_has(text(&first["detail"]), "Replace: 900\nWith: 950");
    town.must("permission.answer", json!({ "id": first["id"], "answer": "deny" }));
    let second = town.until_permission();
    assert_eq!(files(&papers), before);
    town.must(
        "permission.answer",
        json!({ "id": second["id"], "answer": "allow", "always": true }),
    );
    assert_eq!(town.outcome(&asked)["state"], "done");

    assert_has(text(&town.log("ana")[1]["result"]), "did not allow");
    assert!(files(&papers) != before && papers.join("2026").is_dir());
    let entries = town.transcript("ana", "chat:main").unwrap()["entries"].take();
    let steps = items(&entries).iter().filter_map(|it| it["body"]["title"].as_str());
    assert_eq!(
        steps.collect::<Vec<_>>(),
        ["Edit a document", "Edit a document", "Tidy files and folders"]
    );
}

#[test]
fn an_agent_gets_the_tools_that_write_when_it_gains_a_folder_to_change() {
    let town = Town::with(&[]);
    let input = json!({ "path": "papers/a.docx", "markdown": "Hi" });
    town.script(
        "ana",
        always(json!([{ "call": "documents_save", "input": input, "mayFail": true }])),
    );
    town.outcome(&town.ask("ana", "Write"));
    assert_has(text(&town.log("ana")[1]["result"]), "not among the");
    let papers = town.mount("ana", "papers/readme.txt", "");
    town.must("agents.update", json!({ "agent": "ana", "approvals": "free" }));
    town.outcome(&town.ask("ana", "Write now"));
    assert!(papers.join("a.docx").exists());
}
