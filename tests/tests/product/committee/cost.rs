//! What a committee of four costs, in turns and in what its chair is sent.

use serde_json::{Value, json};

use crate::town::{Town, assert_has, items, on, takes, text, uses};

const MEMBERS: [&str; 4] = ["ana", "bo", "cy", "dee"];

/// Plays a committee whose members advise these options, and gives each agent's steps. The chair
/// favours North, and decides in the same turn if `at_once`.
fn steps_taken(advised: [&str; 4], at_once: bool) -> (Town, Value) {
    let town = Town::with(&[]);
    for (member, option) in MEMBERS.into_iter().zip(advised) {
        let responds = on("respond", json!([uses("respond", json!({ "option": option }))]));
        let verifies = on("verify", json!([uses("verify", json!({ "residualRisks": ["Rain"] }))]));
        town.script(member, json!([responds, takes("consider", "floor.pass"), verifies]));
    }
    let mut decides = uses("decide", json!({ "closingWords": "Take North." }));
    decides["input"].as_object_mut().unwrap().retain(|field, _| field != "executor");
    let mut sums_up = vec![uses("synthesize", json!({ "favours": "North" }))];
    sums_up.extend(at_once.then(|| decides.clone()));
    town.script("seat", json!([on("synthesize", json!(sums_up)), on("decide", json!([decides]))]));

    let id = town.open(json!({ "participants": MEMBERS, "options": ["North", "South", "East"] }));
    let closure = town.until_status(&id, "closed")["closure"].take();
    assert_eq!([&closure["summary"], &closure["residualRisks"][0]], ["Take North.", "Rain"]);
    let act = town.read(&id, "ACT.md");
    assert!(!act.contains("Carried out by"), "{act}");
    let split = if at_once { "dee\n- South: nobody\n" } else { "- North: ana, bo\n- South: cy\n" };
    assert_has(&act, split);

    let step = |prompt: &String| {
        prompt.split_once("Your step: ").unwrap().1.split_once('.').unwrap().0.to_owned()
    };
    let steps = ["seat", "ana", "bo", "cy", "dee"].map(|agent| {
        town.until_idle(agent);
        town.prompts(agent).iter().map(step).collect::<Vec<_>>()
    });
    (town, json!(steps))
}

fn count(steps: &Value) -> usize {
    items(steps).iter().map(|it| items(it).len()).sum()
}

fn reply_to_synthesis(town: &Town) -> String {
    let call = town.log("seat").into_iter().find(|it| it["tool"] == "committee_synthesize");
    text(&call.unwrap()["result"]).to_owned()
}

#[test]
fn four_members_who_agree_take_six_turns() {
    let (town, steps) = steps_taken(["North"; 4], true);
    let expected =
        json!([["synthesize"], ["respond"], ["respond", "verify"], ["respond"], ["respond"]]);
    assert_eq!((count(&steps), steps), (6, expected));
    assert_has(&reply_to_synthesis(&town), "decide now");
}

#[test]
fn four_members_of_whom_two_are_overruled_take_nine_turns() {
    let (town, steps) = steps_taken(["North", "North", "South", "East"], false);
    let heard = ["respond", "consider"];
    let expected =
        json!([["synthesize", "decide"], ["respond"], ["respond", "verify"], heard, heard]);
    assert_eq!((count(&steps), steps), (9, expected));
    assert!(!reply_to_synthesis(&town).contains("decide"));
}

/// Of the chair's prompt for `halls.json`, when each position is followed by all that it cites.
const UNABRIDGED_BYTES: usize = 8_503;

#[test]
fn the_chair_reads_each_fact_once_and_is_told_which_only_one_member_had() {
    let halls: Value = serde_json::from_str(include_str!("halls.json")).unwrap();
    let town = Town::with(&MEMBERS);
    let id = town.open(json!({ "participants": MEMBERS }));
    let facts = |member: &str| [items(&halls["shared"]), &[halls["own"][member].clone()]].concat();
    for member in MEMBERS {
        let lines: Vec<_> = facts(member).iter().map(|it| text(&it[1]).to_owned()).collect();
        town.mount(member, &format!("{member}-notes/halls.md"), &lines.join("\n"));
        let cite = |(fact, line): (&Value, u32)| {
            format!("{}: {member}-notes/halls.md:{line} {}", text(&fact[0]), fact[1])
        };
        let evidence: Vec<_> = facts(member).iter().zip(1..).map(cite).collect();
        let position = json!({ "evidence": evidence, "onlyICanSee": evidence.last() });
        town.verb(&id, member, "respond", position).unwrap();
    }

    let envelope = town.mailbox("seat").pop().unwrap();
    let prompt = text(&envelope["text"]);
    println!("{} bytes:\n{prompt}", prompt.len());
    assert!(prompt.len() * 2 <= UNABRIDGED_BYTES);
    for fact in MEMBERS.into_iter().flat_map(facts) {
        assert_eq!(prompt.matches(text(&fact[1])).count(), 1, "{fact}");
        assert_has(prompt, text(&fact[0]));
    }
    assert_has(prompt, "[1] ana, bo, cy, dee: `ana-notes/halls.md:1`");
    assert_has(prompt, "[7] Only ana: `ana-notes/halls.md:7`\n> The north hall's roof");
    assert_eq!(prompt.matches("] Only ").count(), 4);
}

#[test]
fn evidence_is_one_members_alone_only_if_no_other_could_open_its_file() {
    let town = Town::with(&["ana", "bo"]);
    town.mount("ana", "diary/today.md", "The roof leaks\n");
    town.mount("ana", "office/rooms/list.md", "Ten rooms\n");
    town.mount("bo", "office/index.md", "");
    let id = town.open(json!({}));
    let evidence = ["diary/today.md:1", "rooms/list.md:1", "diary/invented.md:1"];
    town.verb(&id, "ana", "respond", json!({ "evidence": evidence })).unwrap();
    town.play(&id, &[("bo", "respond")]);
    let sole = json!([{ "member": "ana", "reference": "diary/today.md:1" }]);
    assert_eq!(town.show(&id)["reveal"]["soleEvidence"], sole);
    let envelope = town.mailbox("seat").pop().unwrap();
    assert_has(text(&envelope["text"]), "[2] ana: `rooms/list.md:1`\n> Ten rooms\n");
    assert_has(text(&envelope["text"]), "The city marks `diary/invented.md:1` as not found");
}
