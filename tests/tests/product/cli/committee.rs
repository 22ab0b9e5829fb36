//! Committees that the owner chairs, with external members.

use std::fs;

use city_protocol::Code;
use city_tests::sandbox::{Invocation, Sandbox};
use serde_json::json;

use super::each;

const PROPOSAL: &str = "\u{feff}{\r\n\"question\": \"Ship on Friday?\", \"desiredOutcome\": \"A date\",\r\n\
                        \"definitionOfDone\": \"Saves load\", \"participants\": [\"writer\"]}";

fn committee(sandbox: &Sandbox, line: &str) -> Invocation {
    sandbox.cli(shell_words::split(&format!("committee {line}")).unwrap_or_default())
}

#[test]
fn a_proposal_is_opened_from_a_file_and_shown() {
    let sandbox = Sandbox::with_city();
    sandbox.add_external("Writer");
    sandbox.write("proposal.json", PROPOSAL);
    assert!(sandbox.shell("agents-city committee schema open").text().contains("desiredOutcome"));
    let opened = sandbox.shell("agents-city committee open --input proposal.json").text();
    let id = each(&sandbox.json(["committee", "list"]), "id")[0].to_owned();
    assert!(opened.starts_with(&format!("{id}: collecting")), "{opened}");
    let shown = sandbox.shell(&format!("agents-city committee show {id}")).text();
    assert!(shown.contains("Ship on Friday?") && shown.contains("writer to respond"), "{shown}");
}

#[test]
fn bad_input_names_its_fault_and_opens_nothing() {
    let sandbox = Sandbox::with_city();
    sandbox.add_external("Writer");
    sandbox.write("proposal.json", PROPOSAL);
    sandbox.write("broken.json", "{\n  \"question\": ,\n}");
    sandbox.write("misspelt.json", PROPOSAL.replace("question", "qestion"));
    sandbox.write("huge.json", " ".repeat(2 << 20));
    for (line, code, cause) in [
        ("--input absent.json", Code::Io, "absent.json"),
        ("--input broken.json", Code::InvalidInput, "line 2 column 15"),
        ("--input misspelt.json", Code::InvalidInput, "qestion"),
        ("--input huge.json", Code::TooLarge, "1 MiB"),
        ("--question Ship?", Code::InvalidInput, "desiredOutcome"),
        ("--input proposal.json --max-rebuttals 6", Code::InvalidInput, "maxRebuttals"),
    ] {
        let error = committee(&sandbox, &format!("open {line}")).refusal();
        assert!(error.code == code && error.message.contains(cause), "{line}: {error:?}");
    }
    assert_eq!(sandbox.json(["committee", "list"]), json!([]));
}

#[test]
fn a_record_may_be_larger_than_any_request() {
    let sandbox = Sandbox::with_city();
    sandbox.add_external("Writer");
    let texts: Vec<_> = (0..12).map(|number| format!("{number}{}", "x".repeat(60_000))).collect();
    let brief = json!({ "question": "Q", "desiredOutcome": "O", "definitionOfDone": texts });
    let open = committee(&sandbox, "open --input - --participants writer");
    let id = open.stdin(brief.to_string()).json()["deliberationId"].take();
    let position = json!({ "deliberationId": id, "stance": "support", "evidence": texts });
    let respond = committee(&sandbox, "respond --as writer --input - --recommendation Ship");
    respond.stdin(position.to_string()).json();
    let record = sandbox.json(["committee", "show", id.as_str().unwrap()]);
    assert_eq!(record["positions"]["writer"]["evidence"], record["brief"]["definitionOfDone"]);
    assert!(record.to_string().len() > city_protocol::frame::MAX_FRAME_BYTES);
}

#[test]
fn a_whole_committee_runs_from_the_command_line() {
    let sandbox = Sandbox::with_city();
    sandbox.add_external("Writer");
    let builder = sandbox.add_external("Builder");
    sandbox.write("handbook/dates.md", "# Dates\nNever ship on a Friday.\n");
    sandbox.json(["agents", "mount", "--agent", "writer", "--src", "handbook"]);
    let open = "open --input - --participants writer,builder --authority execute";
    let opened = committee(&sandbox, open).stdin(PROPOSAL).json();
    let id = opened["deliberationId"].as_str().unwrap();
    let verb = |verb: &str, flags: &str| committee(&sandbox, &format!("{verb} {id} {flags}"));
    let status = |step: Invocation| step.json()["status"].clone();

    let mailbox = sandbox.cli(["mailbox", "read"]).token(&builder).json();
    assert_eq!(each(&mailbox, "kind"), ["committee.assignment"]);
    let oppose = "--as writer --stance oppose --recommendation 'Wait for Monday' \
                  --evidence 'A rule, at handbook/dates.md:2' --only-i-can-see 'The handbook'";
    assert_eq!(status(verb("respond", oppose)), "collecting");
    for reader in [verb("show", ""), verb("show", "--json"), verb("show", "").token(&builder)] {
        assert!(!reader.text().contains("Monday"));
    }
    let support = "--stance support --recommendation Ship --evidence 'Tests pass'";
    assert_eq!(status(verb("respond", support).token(&builder)), "review");
    let citation = &verb("show", "").json()["positions"]["writer"]["citations"][0];
    assert!(citation["excerpt"].as_str().unwrap().contains("Never ship on a Friday."));

    assert_eq!(
        verb("synthesize", "--summary Mine").token(&builder).refusal().code,
        Code::Forbidden
    );
    assert_eq!(status(verb("synthesize", "--summary 'They differ'")), "deliberating");
    verb("floor-pass", "--as writer").json();
    let asked = verb("floor-request", "--basis risk --reason Load --evidence Graphs");
    let request =
        format!("--request-id {}", asked.token(&builder).json()["requestId"].as_str().unwrap());
    assert!(verb("show", "").text().contains(&request));
    verb("floor-grant", &request).json();
    verb("reply", "--claim Busy --evidence Graphs --consequence Wait").token(&builder).json();

    let decision = "--outcome 'Ship on Monday' --rationale 'The rule' --owner Builder \
                    --executor builder --verifier writer --verification-question 'Is it Monday?' \
                    --selected-evidence 'The rule' --decisive-contributors writer,builder \
                    --reopen-if 'The rule changes'";
    for (result, verified) in [("fail", "verification_failed"), ("pass", "verified")] {
        assert_eq!(status(verb("decide", decision)), "executing");
        let tasks = sandbox.json(["contract", "list", "--state", "open"]);
        let submit = ["task", "submit", each(&tasks, "id")[0], "--summary", "Moved"];
        assert_eq!(status(sandbox.cli(submit).token(&builder)), "verifying");
        let verdict = format!("--as writer --result {result} --evidence Seen --checks Calendar");
        assert_eq!(status(verb("verify", &verdict)), verified);
        if result == "fail" {
            assert_eq!(status(verb("replan", "--reason 'Wrong week'")), "review");
            verb("synthesize", "--summary 'Once more'").json();
        }
    }
    assert_eq!(status(verb("close", "--summary 'Monday it is'")), "closed");
    assert_eq!(verb("cancel", "--reason Late").refusal().code, Code::WrongState);

    let settled = sandbox.json(["task", "list", "--state", "settled"]);
    assert_eq!(each(&settled, "owner"), ["builder", "builder"]);
    assert_eq!(sandbox.json(["task", "list", "--state", "open"]), json!([]));
    assert!(sandbox.cli(["task", "show", each(&settled, "id")[0]]).text().contains("Saves load"));
    assert!(sandbox.cli(["committee", "history"]).text().contains("Ship on Monday"));
    let act = verb("act", "").json();
    let path = std::path::Path::new(act["path"].as_str().unwrap());
    assert!(fs::read_to_string(path).unwrap().contains("Wrong week"));

    assert_eq!(sandbox.json(["verify"])["ok"], true);
    let journal = path.with_file_name("events.jsonl");
    fs::write(&journal, fs::read_to_string(&journal).unwrap().replace("Wrong", "Right")).unwrap();
    let audit = sandbox.cli(["verify", "--json"]).run().with_code(1).json();
    assert_eq!(audit["faults"][0]["path"], json!(journal));
}
