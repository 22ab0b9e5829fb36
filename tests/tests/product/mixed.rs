//! Real runtimes of different makers in one city, through the real core.

#![cfg(target_os = "linux")]
#![expect(clippy::unwrap_used, reason = "a harness fails its test by panicking")]

use std::path::Path;

use city_protocol::{
    Actor, ConversationId,
    commands::{ALL, Declaration},
};
use city_tests::{
    isolated,
    model::{Model, Reply, Request},
    vendors,
};
use serde_json::{Value, json};

use crate::{
    cue::{speaker, step},
    town::{Town, assert_has, fields, items},
};

/// Each is named after its runtime.
const MEMBERS: [&str; 4] = ["claude", "codex", "opencode", "kimi"];
const CANARY: &str = "The safe opens with 4711.";

fn install(town: &Town, script: impl FnMut(&Request) -> Reply + Send + 'static) -> Model {
    let model = Model::start(script);
    vendors::install(town.sandbox.user_home(), &town.sandbox.folder("runtimes"), &model);
    model
}

fn uses(verb: &str, changes: Value) -> Reply {
    let tool = Declaration::find(&format!("committee.{verb}")).unwrap().tool.unwrap();
    Reply::city(tool, fields(verb, changes))
}

/// A runtime may hold a call to the schema, which has no single text in place of a list.
fn opens(members: &[&str]) -> Reply {
    uses("open", json!({ "participants": members, "definitionOfDone": ["No data is lost"] }))
}

fn fact(member: &str) -> String {
    format!("Only {member} has this line.")
}

fn sits(home: &Path, request: &Request) -> Reply {
    let who = speaker(request, &MEMBERS);
    let folder = home.join(format!("{who}-files"));
    match (step(request), request.results.as_slice()) {
        (None, []) => opens(&MEMBERS),
        (Some("respond"), []) => Reply::read(folder.join("note.md")),
        (Some("respond"), [_]) => {
            Reply::shell(&shell_words::join(["sh", folder.join("look.sh").to_str().unwrap()]))
        }
        (Some("respond"), [_, _]) => {
            uses("respond", json!({ "evidence": [format!("{who}-files/note.md:1")] }))
        }
        (Some("consider"), []) => uses("floor.pass", json!({})),
        (Some("decide"), []) => uses(
            "decide",
            json!({ "executor": "claude", "verifier": "codex", "selectedEvidence": ["The notes"],
                "decisiveContributors": MEMBERS, "reopenIf": ["A note changes"] }),
        ),
        (Some("verify"), []) => {
            uses("verify", json!({ "evidence": ["codex-files/note.md:1"], "checks": ["Read it"] }))
        }
        (Some(step @ ("synthesize" | "close")), []) => uses(step, json!({})),
        (_, [_, ..]) => Reply::text("That is my part done."),
        cue => panic!("The story has no line for {who} at {cue:?}"),
    }
}

#[test]
fn full_four_runtimes_close_one_committee_in_the_cage() {
    isolated(|| {
        let town = Town::with(&[]);
        let home = town.sandbox.user_home().to_owned();
        let model = install(&town, move |request| sits(&home, request));
        let canary = town.sandbox.write("private/safe.txt", CANARY);
        let notes = MEMBERS.map(|it| town.sandbox.user_home().join(format!("{it}-files/note.md")));
        // A script, so that only the cage can stop it: a runtime may refuse a path that it is shown.
        let paths = notes.iter().chain([&canary]).map(|path| path.to_str().unwrap());
        let look = format!("cat {}\necho Looked everywhere.\n", shell_words::join(paths));
        town.must("seat.set", json!({ "runtime": "claude" }));
        for member in MEMBERS {
            town.must("agents.add", json!({ "name": member, "runtime": member }));
            town.sandbox.write(format!("{member}-files/look.sh"), &look);
            town.mount(member, &format!("{member}-files/note.md"), &format!("{}\n", fact(member)));
        }

        assert_eq!(town.outcome(&town.ask("seat", "Shall we ship?"))["state"], "done");
        let id = town.must("committee.list", json!({}))[0]["id"].take();
        let reached = |part: &str| {
            let committee = town.until(id.as_str().unwrap(), part, |it| {
                it[part].is_object() || !items(&it["incidents"]).is_empty()
            });
            assert_eq!(committee["incidents"], json!([]));
            committee
        };
        let [.., committee] = ["reveal", "synthesis", "closure"].map(reached);
        assert_eq!(town.must("city.status", json!({}))["cage"]["kind"], "bubblewrap");

        let requests = model.requests();
        assert!(!requests.iter().any(|request| request.mentions(CANARY)));
        for member in MEMBERS {
            assert_eq!(committee["positions"][member]["citations"][0]["excerpt"], fact(member));
            let answering = requests.iter().rfind(|request| {
                speaker(request, &MEMBERS) == member && step(request) == Some("respond")
            });
            let answering = answering.unwrap();
            assert_has(&answering.results[0], &fact(member));
            assert_has(&answering.results[1], "Looked everywhere.");
            for other in MEMBERS {
                let seen = answering.results[1].contains(&fact(other));
                assert_eq!(seen, other == member, "{member}: {}", answering.results[1]);
            }
        }
    });
}

/// The parameters of a tool as the model was sent them, wherever its dialect puts them.
fn schema_sent<'a>(sent: &'a Value, tool: &str) -> Option<&'a Value> {
    if sent["name"].as_str().is_some_and(|name| name.ends_with(tool)) {
        let keys = ["input_schema", "parameters", "parametersJsonSchema"];
        return keys.iter().find_map(|key| sent.get(key));
    }
    let within = sent.as_array().into_iter().flatten();
    let mut within = within.chain(sent.as_object().into_iter().flat_map(|it| it.values()));
    within.find_map(|part| schema_sent(part, tool))
}

fn chairs(runtime: &str) {
    let town = Town::with(&["ana", "bo"]);
    let model = install(&town, |request| match request.results.as_slice() {
        [] => opens(&["ana", "bo"]),
        _ => Reply::text("I have asked Ana and Bo."),
    });
    town.must("seat.set", json!({ "runtime": runtime }));
    let papers = town.sandbox.folder("papers");
    town.must("agents.mount", json!({ "agent": "seat", "src": papers, "access": "write" }));
    let outcome = town.outcome(&town.ask("seat", "Shall we ship?"));
    assert_eq!(outcome, json!({ "state": "done", "text": "I have asked Ana and Bo." }));
    let id = town.must("committee.list", json!({}))[0]["id"].take();
    assert_eq!(town.show(id.as_str().unwrap())["openedBy"], "seat");

    let first = &model.requests()[0];
    assert_eq!(speaker(first, &[]), "seat");
    for command in ALL.iter() {
        let Some(tool) = command.tool else { continue };
        let offered = first.city_tools().contains(&tool);
        // It holds no reservation, and has no handoff.
        let is_for_now = command.is_offered_in(Some(&ConversationId::main()))
            && !["release", "handoff_answer"].contains(&tool);
        assert_eq!(offered, is_for_now && command.who.admits(&Actor::seat(), true), "{tool}");
        if offered {
            assert_whole(&command.schema().into(), schema_sent(&first.body, tool).unwrap());
        }
    }
}

/// A runtime may respell a schema, but must keep each field, its words and whether it is required.
fn assert_whole(declared: &Value, sent: &Value) {
    let required = |schema: &Value| schema["required"].as_array().cloned().unwrap_or_default();
    assert_eq!(required(sent), required(declared), "{sent}");
    for (name, field) in declared["properties"].as_object().unwrap() {
        let got = &sent["properties"][name];
        assert!(got["type"].is_string(), "`{name}` has no type in {sent}");
        let words = |field: &Value| field["description"].as_str().unwrap_or_default().to_owned();
        assert_has(&words(got), &words(field));
    }
}

macro_rules! chairs {
    ($($test:ident: $runtime:literal,)*) => {$(
        #[test]
        fn $test() {
            isolated(|| chairs($runtime));
        }
    )*};
}

chairs! {
    full_claude_can_chair: "claude",
    full_codex_can_chair: "codex",
    full_opencode_can_chair: "opencode",
    full_kimi_can_chair: "kimi",
    full_gemini_can_chair: "gemini",
}
