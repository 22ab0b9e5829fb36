use std::{fs, path::PathBuf};

use city_protocol::Code;
use serde_json::{Value, json};

use crate::town::{Town, always, assert_has, assert_refused, files, items, text};

fn start(town: &Town, agent: &str) -> Value {
    town.must("conversation.start", json!({ "agent": agent }))["id"].take()
}

fn ask_in(town: &Town, agent: &str, conversation: &Value, words: &str) -> Value {
    let question = json!({ "agent": agent, "conversation": conversation, "text": words });
    town.must("ask", question)["envelopeId"].take()
}

fn listed(town: &Town, agent: &str, field: &str) -> Value {
    let all = town.must("conversation.list", json!({ "agent": agent }));
    items(&all).iter().map(|it| it[field].clone()).collect()
}

fn words_in(town: &Town, agent: &str, conversation: &str) -> Vec<String> {
    let which = json!({ "agent": agent, "conversation": conversation });
    let transcript = town.must("conversation.read", which);
    let texts = items(&transcript["entries"]).iter().filter_map(|it| it["body"]["text"].as_str());
    texts.filter(|it| !it.contains("no cage")).map(str::to_owned).collect()
}

fn stage(town: &Town, name: &str, content: &str) -> Value {
    let path = town.sandbox.write(name, content);
    town.must("attachments.copy", json!({ "path": path }))["id"].take()
}

/// The core's own files that hold this word.
fn holders(town: &Town, word: &str) -> Vec<PathBuf> {
    let holds = |bytes: &[u8]| bytes.windows(word.len()).any(|it| it == word.as_bytes());
    let all = files(&town.sandbox.home().join(".runtime"));
    all.into_iter().filter(|(_, bytes)| holds(bytes)).map(|(path, _)| path).collect()
}

#[test]
fn a_new_conversation_is_fresh_and_an_old_one_goes_on() {
    let town = Town::with(&[]);
    town.script("ana", always(json!([{ "say": "Noted." }])));
    town.outcome(&town.ask("ana", "The rent\n is due"));
    let second = start(&town, "ana");
    assert_eq!(start(&town, "ana"), second, "a blank one is used again");
    town.outcome(&ask_in(&town, "ana", &second, &"語".repeat(70)));
    town.outcome(&town.ask("ana", "And the deposit?"));

    let log = town.log("ana");
    assert!(!text(&log[1]["prompt"]).contains("rent"));
    assert_eq!(log.iter().map(|it| &it["resumed"]).collect::<Vec<_>>(), [false, false, true]);
    assert_eq!(listed(&town, "ana", "name"), json!(["The rent is due", "語".repeat(60) + "…"]));

    let rename = |id: &Value, name: &str| {
        let input = json!({ "agent": "ana", "conversation": id, "name": name });
        town.call("owner", "conversation.rename", input)
    };
    rename(&second, "Words").unwrap();
    town.outcome(&ask_in(&town, "ana", &second, "More"));
    assert_eq!(listed(&town, "ana", "name"), json!(["Words", "The rent is due"]));
    assert_refused(rename(&second, &"a".repeat(101)), Code::InvalidInput, "100");
    assert_refused(rename(&json!("chat:other"), "A"), Code::NotFound, "no conversation");
    for (id, code) in [("chat:other", Code::NotFound), ("chat:chair", Code::InvalidInput)] {
        let question = json!({ "agent": "ana", "conversation": id, "text": "Hello" });
        assert_refused(town.call("owner", "ask", question), code, id);
    }
}

#[test]
fn erasing_leaves_no_copy_in_the_database_its_log_its_backup_or_the_index() {
    let mut town = Town::with(&[]);
    let search = json!({ "call": "documents_search", "input": { "text": "plans" } });
    town.script("ana", always(json!([search, { "say": "I see it." }])));
    let kept = start(&town, "ana");
    town.outcome(&ask_in(&town, "ana", &kept, "A heron stays"));
    let file = stage(&town, "quokka.txt", "The quokka plans");
    let question = "The quokka question. ".repeat(900);
    let sent = town.must("ask", json!({ "agent": "ana", "text": question, "attachments": [file] }));
    town.outcome(&sent["envelopeId"]);
    let backup = town.private.join("city.backup.sqlite3");
    town.while_stopped(|_| fs::remove_file(&backup).unwrap());
    town.outcome(&town.ask("ana", "The quokka again"));
    let before = holders(&town, "quokka");
    for place in ["backup", "-wal", "library", "attachments"] {
        assert!(
            before.iter().any(|it| it.to_string_lossy().contains(place)),
            "{place}: {before:?}"
        );
    }

    town.must("conversation.erase", json!({ "agent": "ana", "conversation": "chat:main" }));
    assert_eq!(holders(&town, "quokka"), [] as [PathBuf; 0]);
    assert!(holders(&town, "heron").iter().any(|it| it.ends_with("city.backup.sqlite3")));
    assert_eq!(listed(&town, "ana", "id"), json!([kept]));
    assert_eq!(town.must("search", json!({ "text": "quokka" }))["messages"], json!([]));

    town.outcome(&town.ask("ana", "Begin again"));
    let last = town.log("ana").into_iter().rfind(|it| it["prompt"].is_string()).unwrap();
    assert_eq!(last["resumed"], false);
    assert!(!text(&last["prompt"]).contains("quokka"));
}

#[test]
fn an_answer_for_the_chair_comes_back_to_its_conversation_unless_that_was_erased() {
    let town = Town::with(&["ana"]);
    let asks = json!({ "call": "ask_agent", "input": { "agent": "ana", "text": "How long?" } });
    let rules =
        json!([{ "when": ["Two years"], "steps": [{ "say": "Long." }] }, { "steps": [asks] }]);
    town.script("seat", rules);
    let [erased, kept] = ["One", "Two"].map(|words| {
        let conversation = start(&town, "seat");
        town.outcome(&ask_in(&town, "seat", &conversation, words));
        conversation
    });
    town.must("conversation.erase", json!({ "agent": "seat", "conversation": erased }));
    for envelope in town.mailbox("ana") {
        let answer = json!({ "envelopeId": envelope["id"], "text": "Two years" });
        town.call("ana", "mailbox.finish", answer).unwrap();
    }
    town.until_idle("seat");
    assert_eq!(words_in(&town, "seat", text(&kept)), ["Two", "Two years", "Long."]);
    assert_eq!(listed(&town, "seat", "id"), json!([kept]));
}

#[test]
fn a_queued_message_follows_the_reply_survives_a_restart_and_can_be_taken_back() {
    let mut town = Town::with(&[]);
    let slow = json!({ "when": ["Slow"], "steps": [{ "waitFor": "go" }, { "say": "At last." }] });
    town.script("ana", json!([slow, { "steps": [{ "say": "At once." }] }]));
    let running = town.ask("ana", "Slow");
    town.prompt("ana", "Slow");
    let file = stage(&town, "note.txt", "Here.");
    let question = json!({ "agent": "ana", "text": "Never mind", "attachments": [file] });
    let regretted = town.must("ask", question)["envelopeId"].take();
    let quick = town.ask("ana", "Quick");
    let erase = json!({ "agent": "ana", "conversation": "chat:main" });
    assert_refused(town.call("owner", "conversation.erase", erase), Code::WrongState, "working");
    town.while_stopped(|_| ());
    assert_eq!(items(&listed(&town, "ana", "queued")[0]).len(), 2);

    let withdraw = |id| town.call("owner", "ask.withdraw", json!({ "envelopeId": id }));
    assert_eq!(withdraw(&regretted).unwrap()["attachments"][0]["name"], "note.txt");
    assert_refused(withdraw(&regretted), Code::WrongState, "no longer queued");
    assert_refused(withdraw(&running), Code::WrongState, "no longer queued");
    town.release("ana");
    town.outcome(&quick);
    let mut words = words_in(&town, "ana", "chat:main");
    words.retain(|it| !it.contains("cut short"));
    assert_eq!(words, ["Slow", "At last.", "Quick", "At once."]);
    assert!(town.prompts("ana").iter().all(|it| !it.contains("Never mind")));
}

#[test]
fn an_agent_reads_its_copy_of_an_attachment_and_cannot_change_it() {
    let town = Town::with(&["bo"]);
    let copy = town.private.join("attachments/ana/main/the lease.txt");
    let read =
        json!({ "call": "documents_read", "input": { "path": "attached/main/the lease.txt" } });
    let change = json!({ "when": ["Change"], "steps": [{ "write": copy, "text": "Free" }] });
    town.script("ana", json!([change, { "steps": [{ "read": copy }, read, { "say": "900." }] }]));
    let original = town.sandbox.write("the lease.txt", "Rent is 900");
    let path = original.to_str().unwrap();
    let asking =
        ["ask", "--agent", "ana", "--wait", "--attach", path, "--attach", path, "How much?"];
    assert_eq!(town.sandbox.json(asking)["text"], "900.");
    assert_has(&town.prompt("ana", "How much?"), &format!("is at `{}`", copy.display()));
    assert_has(&town.prompt("ana", "How much?"), "attached/main/the lease-2.txt");
    assert_has(text(&town.log("ana")[1]["result"]), "Rent is 900");

    if cfg!(target_os = "linux") {
        assert_eq!(town.outcome(&town.ask("ana", "Change it"))["state"], "failed");
    }
    fs::remove_file(original).unwrap();
    let cited = json!({ "agent": "ana", "reference": "attached/main/the lease.txt:1" });
    assert_eq!(town.must("documents.preview", cited)["passages"][0]["text"], "Rent is 900");
    let by_another = town.call("bo", "documents.read", read["input"].clone());
    assert!(by_another.is_err(), "{by_another:?}");
}

#[test]
fn an_upload_comes_in_order_and_within_the_limit() {
    let town = Town::with(&["ana"]);
    let upload = |id: &Value, offset: u32, base64: &str| {
        let piece = json!({ "id": id, "name": "../a.txt", "offset": offset, "base64": base64 });
        town.call("owner", "attachments.upload", piece)
    };
    let id = upload(&Value::Null, 0, "YWJj").unwrap()["id"].take();
    upload(&id, 3, "ZGVm").unwrap();
    assert_eq!(
        upload(&id, 3, "ZGVm").unwrap(),
        json!({ "id": id, "name": ".._a.txt", "bytes": 6 })
    );
    assert_refused(upload(&id, 7, "YQ=="), Code::InvalidInput, "6 bytes");
    assert_refused(upload(&id, 50 << 20, "YQ=="), Code::TooLarge, "50 MB");
    assert_refused(upload(&id, 6, "?"), Code::InvalidInput, "base64");

    let large = town.sandbox.write("film.mov", "");
    fs::File::options().write(true).open(&large).unwrap().set_len((50 << 20) + 1).unwrap();
    let copy = |path| town.call("owner", "attachments.copy", json!({ "path": path }));
    assert_refused(copy(large), Code::TooLarge, "film.mov");
    assert_refused(copy(town.sandbox.folder("papers")), Code::InvalidInput, "not a file");

    let ask =
        |ids| town.call("owner", "ask", json!({ "agent": "ana", "text": "A", "attachments": ids }));
    assert_refused(ask(json!([id, "file_gone"])), Code::NotFound, "no longer kept");
    ask(json!([id])).unwrap();
    assert_eq!(fs::read(town.private.join("attachments/ana/main/.._a.txt")).unwrap(), b"abcdef");
}

#[test]
fn the_command_line_starts_names_lists_and_erases() {
    let town = Town::with(&[]);
    town.script("seat", always(json!([{ "say": "Noted." }])));
    let cli = &town.sandbox;
    let started = cli.json(["conversation", "start", "Taxes"]);
    let id = text(&started["id"]);
    cli.json(["ask", "--conversation", id, "--wait", "How much?"]);
    cli.json(["conversation", "rename", id, "Taxes, last year"]);
    assert_has(&cli.cli(["conversation", "list"]).text(), "Taxes, last year");
    assert_has(&cli.cli(["conversation", "--id", id]).text(), "How much?");
    assert_has(&cli.refusal(["conversation", "erase", id]).hint, "--yes");
    assert_has(&cli.cli(["conversation", "erase", id, "--yes"]).text(), "maker's copy");
    assert_eq!(cli.json(["conversation", "list"]), json!([]));
}
