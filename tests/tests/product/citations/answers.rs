use std::fs;

use city_protocol::Code;
use city_tests::sandbox::wait_for;
use serde_json::json;

use super::{INVENTED, LEASE, SOUND, TOLD, answered, bodies, verdicts};
use crate::{
    documents::mount_samples,
    town::{Town, always, assert_has, assert_refused, items, text},
};

#[test]
fn every_form_is_checked_in_an_answer_and_marked_in_what_is_exported() {
    let town = Town::with(&["ana"]);
    let papers = mount_samples(&town, "ana", &["lease.pdf", "costs.xlsx"]);
    let answer = "Notice is “ninety days” (papers/lease.pdf#page=2), see `papers/lease.pdf`:page 3.\n\
        - papers/lease.pdf, p. 1 says that \"the tenant may keep a dog\"\n\
        - papers/lease.pdf:page 40, papers/ghost.pdf:page 1 and papers/costs.xlsx:Costs!B2\n\n\
        We met at 10:30.\n```\nerror at src/main.rs:12\n```";
    assert_eq!(
        verdicts(&answered(&town, answer)),
        [
            ("papers/lease.pdf#page=2", true),
            ("papers/lease.pdf`:page 3", true),
            ("papers/lease.pdf, p. 1", false),
            ("papers/lease.pdf:page 40", false),
            ("papers/ghost.pdf:page 1", false),
            ("papers/costs.xlsx:Costs!B2", true),
        ]
    );
    let shown = town.sandbox.cli(["conversation", "--agent", "ana"]).text();
    assert_has(&shown, "page 40 [not found], papers/ghost.pdf:page 1 [not found] and");

    let source = json!({ "type": "answer", "agent": "ana" });
    town.must("documents.export", json!({ "source": source, "to": papers.join("answer.docx") }));
    let saved =
        town.must("documents.read", json!({ "agent": "ana", "path": "papers/answer.docx" }));
    for mark in ["page 40 [not found]", "Costs!B2 [checked]", "the file has 3"] {
        assert_has(text(&saved["text"]), mark);
    }

    // An agent that ends its own turns is told once, however it answers that.
    let [told] = &town.mailbox("ana")[..] else { panic!() };
    assert_has(text(&told["text"]), "> papers/lease.pdf:page 40 is not found");
    let again = json!({ "envelopeId": told["id"], "text": "papers/lease.pdf:page 41" });
    town.call("ana", "mailbox.finish", again).unwrap();
    assert!(town.mailbox("ana").is_empty());
}

#[test]
fn a_word_file_calls_a_folder_by_its_own_name() {
    let town = Town::with(&["ana"]);
    let folder = town.mount("ana", "Tax Papers/due.md", "In May\n");
    answered(&town, "See tax-papers/due.md:1 and tax-papers/due.md:9.");
    let source = json!({ "type": "answer", "agent": "ana" });
    town.must("documents.export", json!({ "source": source, "to": folder.join("a.docx") }));
    let saved = town.must("documents.read", json!({ "agent": "ana", "path": "tax-papers/a.docx" }));
    let saved = text(&saved["text"]);
    assert_has(saved, "Tax Papers/due.md:1 [checked] and Tax Papers/due.md:9 [not found]");
    assert!(!saved.contains("tax-papers/due"), "{saved}");
}

#[test]
fn an_answer_that_cites_amiss_gets_one_chance_and_no_more() {
    let town = Town::with(&[]);
    let mends = json!({ "when": [TOLD], "steps": [{ "say": SOUND }] });
    town.script("ana", json!([mends, { "steps": [{ "say": INVENTED }] }]));
    town.script("bo", always(json!([{ "say": INVENTED }])));
    town.script("cy", json!([{ "when": [TOLD], "steps": [{ "fail": "No" }] }, { "steps": [{ "say": INVENTED }] }]));
    town.script("di", always(json!([{ "say": SOUND }])));
    for (agent, answer, turns) in
        [("ana", SOUND, 2), ("bo", INVENTED, 2), ("cy", INVENTED, 2), ("di", SOUND, 1)]
    {
        town.mount(agent, "papers/lease.md", LEASE);
        let asked = town.sandbox.json(["ask", "--agent", agent, "--wait", "What is due?"]);
        assert_eq!(asked["text"], answer);
        assert_eq!(items(&asked["citations"]).len(), 1, "{asked}");
        assert_eq!(asked["citations"][0]["found"], answer == SOUND);
        town.until_idle(agent);
        assert_eq!(town.prompts(agent).len(), turns, "{agent}");
    }
    assert_has(&town.prompts("ana")[1], "“parking is free” is not in the file");
    let said = bodies(&town, "ana", "chat:main", "said");
    assert_eq!(verdicts(&said[0]["citations"]), [("papers/lease.md:2", false)]);
    assert_eq!(said[1]["citations"][0]["excerpt"], "The rent is 1,450 euros a month.");
}

#[test]
fn no_chance_is_given_past_the_budget() {
    let town = Town::with(&[]);
    town.script("ana", always(json!([{ "say": INVENTED }])));
    town.must("budget.set", json!({ "turns": 1 }));
    assert_eq!(town.outcome(&town.ask("ana", "What is due?"))["text"], INVENTED);
    assert_eq!((town.prompts("ana").len(), &town.status_of("ana")["queued"]), (1, &json!(0)));
}

#[test]
fn the_chair_may_pass_on_what_it_was_shown_and_nothing_else() {
    let town = Town::with(&[]);
    town.script("ana", always(json!([{ "say": format!("{SOUND}, papers/lease.md:9") }])));
    town.mount("ana", "papers/lease.md", LEASE);
    let relayed = format!("{SOUND}\npapers/lease.md:2\npapers/lease.md:line 1 \"the rent is 9\"");
    let asks = json!({ "call": "ask_agent", "input": { "agent": "ana", "text": "See papers/lease.md:2" } });
    town.script(
        "seat",
        json!([
            { "when": ["answers your question"], "steps": [{ "say": relayed }] },
            { "when": ["What is due"], "steps": [asks] },
        ]),
    );
    town.ask("seat", "What is due?");
    let told = town.prompt("seat", TOLD);
    assert!(!told.contains("Parking"), "{told}");
    assert_has(
        &town.prompt("seat", "answers your"),
        "The city marks `papers/lease.md:9` as not found",
    );

    let heard = bodies(&town, "seat", "chat:main", "received").pop().unwrap();
    assert_eq!(
        verdicts(&heard["citations"]),
        [("papers/lease.md:1", true), ("papers/lease.md:9", false)]
    );
    let said = bodies(&town, "seat", "chat:main", "said").pop().unwrap()["citations"].take();
    assert_eq!(
        verdicts(&said),
        [
            ("papers/lease.md:1", true),
            ("papers/lease.md:2", false),
            ("papers/lease.md:line 1", false)
        ]
    );
    assert_eq!(said[0]["file"]["agent"], "ana");
    // Its question only pointed to a file, which is no fault.
    let asked = &bodies(&town, "ana", "chat:chair", "received")[0]["citations"][0];
    assert_eq!([&asked["found"], &asked["unchecked"]], [false, true]);
}

#[test]
fn an_answer_that_was_stored_unchecked_is_checked_when_it_is_read() {
    let mut town = Town::with(&["ana"]);
    town.mount("ana", "papers/lease.md", LEASE);
    answered(&town, &format!("{SOUND}\n{INVENTED}"));
    town.while_stopped(|town| {
        let database = rusqlite::Connection::open(town.private.join("city.sqlite3")).unwrap();
        database
            .execute("UPDATE entries SET entry = json_remove(entry, '$.body.citations')", [])
            .unwrap();
    });
    let citations = || bodies(&town, "ana", "chat:main", "said")[0].get("citations").cloned();
    assert_eq!(citations(), None);
    let checked = wait_for("its check", citations);
    assert_eq!(verdicts(&checked), [("papers/lease.md:1", true), ("papers/lease.md:2", false)]);
}

#[test]
fn a_citation_follows_its_file() {
    let town = Town::with(&["ana", "bo"]);
    let papers = town.mount("ana", "papers/lease.md", LEASE);
    let archive = town.mount("bo", "archive/other.md", "Other");
    let cited = answered(&town, SOUND)[0].take();
    let input = json!({ "file": cited["file"], "excerpt": cited["excerpt"] });
    let leads_to = |agent: &str, reference: &str| {
        let now = town.must("citations.follow", input.clone());
        assert_eq!([&now["agent"], &now["reference"]], [agent, reference]);
        let shown =
            town.must("documents.preview", json!({ "agent": agent, "reference": reference }));
        assert_has(text(&shown["passages"][0]["text"]), "1,450");
    };
    leads_to("ana", "papers/lease.md:1");

    // Another file takes its name.
    fs::rename(papers.join("lease.md"), papers.join("Shop 2024.md")).unwrap();
    fs::write(papers.join("lease.md"), "A new lease\n").unwrap();
    leads_to("ana", "papers/Shop 2024.md:1");

    fs::remove_file(papers.join("lease.md")).unwrap();
    // Its author may still cite it by the name that it read it under.
    assert_eq!(answered(&town, SOUND)[0]["file"], cited["file"]);
    fs::remove_file(papers.join("Shop 2024.md")).unwrap();
    fs::write(archive.join("lease.md"), format!("{LEASE}Signed.\n")).unwrap();
    leads_to("bo", "archive/lease.md:1");

    fs::write(archive.join("lease.md"), "Another lease\n").unwrap();
    assert_refused(
        town.call("owner", "citations.follow", input.clone()),
        Code::NotFound,
        "no longer",
    );
}
