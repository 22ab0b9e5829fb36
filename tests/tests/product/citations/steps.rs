use std::fs;

use city_tests::sandbox::wait_for;
use serde_json::{Value, json};

use super::{INVENTED, LEASE, SOUND, TOLD, verdicts};
use crate::town::{Town, always, assert_has, items, on, text, uses};

const BOTH: [(&str, bool); 2] = [("papers/lease.md:1", true), ("papers/lease.md:2", false)];

fn cited_in(town: &Town, about: &str) -> Value {
    let steps = town.must("citations.list", json!({ "about": about }));
    items(&steps).iter().flat_map(|step| items(&step["citations"]).to_vec()).collect()
}

#[test]
fn motions_handoffs_notes_and_results_are_checked() {
    let town = Town::with(&["ana", "bo", "cy"]);
    town.mount("ana", "papers/lease.md", LEASE);
    let both = format!("{SOUND}\n{INVENTED}");
    town.must("motion.raise", json!({ "question": "Move?", "roles": ["ana", "bo"] }));
    town.must("task.open", json!({ "title": "Read", "agent": "ana" }));
    town.call("ana", "task.claim", json!({ "taskId": "read" })).unwrap();
    for (command, input, about) in [
        (
            "motion.speak",
            json!({ "motionId": "m-1", "stance": "support", "text": both }),
            "motion:m-1",
        ),
        (
            "handoff.send",
            json!({ "to": "bo", "found": SOUND, "meaning": INVENTED, "action": "Look" }),
            "handoff:h-1",
        ),
        ("note.send", json!({ "to": "bo", "text": both }), "handoff:notes"),
        ("task.submit", json!({ "taskId": "read", "summary": both }), "task:read"),
    ] {
        let reply = town.call("ana", command, input).unwrap();
        assert_has(text(&reply["next"]), "> papers/lease.md:2 is not found");
        assert_eq!(verdicts(&cited_in(&town, about)), BOTH, "{command}");
    }
    for (kind, id) in [("motion", "m-1"), ("handoff", "h-1"), ("task", "read")] {
        assert_has(
            &town.sandbox.cli([kind, "show", id]).text(),
            "ana: papers/lease.md:2 is not found",
        );
    }
    for file in ["motions/m-1.md", "handoffs/h-1.md"] {
        assert_has(&fs::read_to_string(town.folder.join(file)).unwrap(), "lease.md:2: **not found");
    }
    for (reader, count) in [("bo", 1), ("cy", 0)] {
        for about in ["handoff:h-1", "handoff:notes"] {
            let steps = town.call(reader, "citations.list", json!({ "about": about })).unwrap();
            assert_eq!(items(&steps).len(), count, "{reader} in {about}");
        }
    }
}

#[test]
fn every_field_of_a_committee_is_checked_and_a_position_stays_sealed() {
    let town = Town::with(&["ana", "bo"]);
    town.mount("ana", "papers/lease.md", LEASE);
    let id = town.open(json!({}));
    let about = format!("committee:{id}");
    town.verb(&id, "ana", "respond", json!({ "recommendation": SOUND, "risks": INVENTED }))
        .unwrap();
    assert_eq!(cited_in(&town, &about), json!([]));
    // Nor does a sealed position vouch for another member's citation.
    town.verb(&id, "bo", "respond", json!({ "evidence": SOUND })).unwrap();
    let positions = town.show(&id)["positions"].take();
    assert_eq!(verdicts(&positions["ana"]["citations"]), BOTH);
    assert_eq!(verdicts(&positions["bo"]["citations"]), [("papers/lease.md:1", false)]);

    town.verb(
        &id,
        "seat",
        "synthesize",
        json!({ "summary": SOUND, "conflicts": "papers/lease.md:7" }),
    )
    .unwrap();
    assert_eq!(
        verdicts(&cited_in(&town, &about)),
        [("papers/lease.md:1", true), ("papers/lease.md:7", false)]
    );
    assert_has(&town.read(&id, "ACT.md"), "papers/lease.md:7 was **not found");

    // A place that a member found does not make the chair's quotation of it true.
    let misquoted = json!({ "selectedEvidence": r#"papers/lease.md:1 "the rent is 900""# });
    town.verb(&id, "seat", "decide", misquoted).unwrap();
    assert_eq!(
        verdicts(&town.show(&id)["decisions"][0]["citations"]),
        [("papers/lease.md:1", false)]
    );
}

#[test]
fn a_step_that_cites_amiss_is_held_until_it_is_sent_again_or_the_turn_ends() {
    let town = Town::with(&[]);
    let responds = |evidence| uses("respond", json!({ "evidence": [evidence] }));
    let cases = [
        ("ana", json!([responds(INVENTED), responds(SOUND)]), BOTH[0]),
        ("bo", json!([responds(INVENTED)]), BOTH[1]),
        ("cy", json!([responds(INVENTED), responds(INVENTED)]), BOTH[1]),
    ];
    for (agent, steps, _) in &cases {
        town.script(agent, json!([on("respond", steps.clone())]));
        town.mount(agent, "papers/lease.md", LEASE);
    }
    let id = town.open(json!({ "participants": ["ana", "bo", "cy"] }));
    let positions = town.until_status(&id, "review")["positions"].take();
    for (agent, _, expected) in cases {
        assert_eq!(verdicts(&positions[agent]["citations"]), [expected], "{agent}");
        town.until_idle(agent);
        assert_eq!(town.prompts(agent).len(), 1, "{agent}");
        let first = town.log(agent)[1]["result"].take();
        assert!(
            text(&first).contains(TOLD) && text(&first).contains("not recorded yet"),
            "{first}"
        );
    }
}

#[test]
fn a_held_handoff_is_sent_and_its_reader_is_warned() {
    let town = Town::with(&[]);
    let input = json!({ "to": "bo", "found": INVENTED, "meaning": "Less", "action": "Look", "priority": "time-sensitive" });
    town.script("bo", json!([]));
    town.script("ana", always(json!([{ "call": "handoff_send", "input": input }])));
    town.mount("ana", "papers/lease.md", LEASE);
    town.ask("ana", "Tell Bo");
    assert_has(&town.prompt("bo", TOLD), "> papers/lease.md:2 is not found");
    let sent = wait_for("the handoff", || town.must("handoff.list", json!({})).get(0).cloned());
    assert_eq!(sent["id"], "h-1");
}
