//! A terminal agent in a city.

use city_protocol::Code;
use city_tests::sandbox::wait_for;
use serde_json::{Value, json};

use crate::town::{Town, assert_has, assert_refused, text};

/// Makes the call that each prompt asks for, as a model would.
const AGENT: &str = r#"echo ready
while IFS= read -r line; do
    case $line in
    *"End your turn with "*)
        id=${line#*agents-city mailbox finish }
        agents-city mailbox finish "${id%% *}" "Answer $((count += 1))" ;;
    *"agents-city committee respond delib_"*)
        id=${line#*agents-city committee respond }
        echo "I favour $((6 * 7)) ships"
        agents-city committee respond "${id%% *}" --stance support --recommendation Ship --evidence Seen ;;
    size) stty size ;;
    esac
done"#;

fn town() -> Town {
    let town = Town::with(&["bo"]);
    let runtime = format!("terminal:{}", shell_words::join(["/bin/sh", "-c", AGENT]));
    town.must("agents.add", json!({ "name": "ana", "runtime": runtime }));
    town
}

fn screen(town: &Town) -> city_protocol::Result<Value> {
    town.call("owner", "terminal.read", json!({ "agent": "ana" }))
}

#[test]
fn full_it_answers_one_question_after_another_and_the_owner_can_type() {
    let town = town();
    let heard = town.listen(town.owner());
    assert_eq!(screen(&town).unwrap()["running"], false);
    for answer in ["Answer 1", "Answer 2"] {
        assert_eq!(town.outcome(&town.ask("ana", "How many?"))["text"], answer);
    }

    town.must("terminal.resize", json!({ "agent": "ana", "columns": 91, "rows": 27 }));
    town.must("terminal.type", json!({ "agent": "ana", "keys": "size\r" }));
    wait_for("the size", || heard.lock().unwrap().contains("27 91").then_some(()));
    assert_has(text(&screen(&town).unwrap()["text"]), "27 91");
    let typed = town.call("bo", "terminal.type", json!({ "agent": "ana", "keys": "size\r" }));
    assert_eq!(typed.unwrap_err().code, Code::Forbidden);
}

#[test]
fn its_screen_is_sealed_with_its_position() {
    let town = town();
    let heard = town.listen(town.owner());
    let id = town.open(json!({}));
    town.until(&id, "ana's position", |committee| {
        committee["waiting"].as_array().is_some_and(|all| all.iter().all(|it| it["actor"] != "ana"))
    });
    town.until_idle("ana");
    assert_eq!(screen(&town).unwrap_err().code, Code::Sealed);
    assert!(!heard.lock().unwrap().contains("42 ships"));

    town.play(&id, &[("bo", "respond")]);
    // What the program prints and what it sends to the city arrive by different ways.
    let shows = || text(&screen(&town).unwrap()["text"]).contains("I favour 42 ships");
    wait_for("what it printed", || shows().then_some(()));
}

#[test]
fn it_cannot_be_the_chair() {
    let chaired = Town::with(&[]).call("owner", "seat.set", json!({ "runtime": "terminal:cat" }));
    assert_refused(chaired, Code::InvalidInput, "terminal");
}
