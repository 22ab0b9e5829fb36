//! Every declared command, as every kind of actor and as nobody.

use city_protocol::{
    Actor, Code,
    commands::{ALL, Who},
};
use serde_json::json;

use crate::town::Town;

/// No command can read this, so one that is let in does nothing.
const UNREADABLE: u8 = 7;

#[test]
fn full_each_command_lets_in_exactly_those_whom_it_declares() {
    let town = Town::with(&["ana"]);
    let agent = |slug: &str| Actor::Agent(slug.parse().unwrap());
    let callers = [
        (Actor::Owner, town.owner().clone()),
        (Actor::seat(), town.join("seat")),
        (Actor::seat(), town.owner().acting_as("seat")),
        (agent("ana"), town.join("ana")),
        (agent("ana"), town.owner().acting_as("ana")),
    ];
    let mut wrong = Vec::new();
    for command in ALL.iter() {
        for (actor, client) in &callers {
            let code = town.call_with(client, command.name, json!(UNREADABLE)).unwrap_err().code;
            let is_admitted = command.who.admits(actor, false);
            if code != if is_admitted { Code::InvalidInput } else { Code::Forbidden } {
                wrong.push(format!("{} as {actor}: {code}", command.name));
            }
        }
        assert!(command.concerns_city || command.who == Who::Owner, "{}", command.name);
    }
    assert_eq!(wrong, [""; 0]);
}

#[test]
fn no_command_is_answered_for_an_agent_that_has_left_or_never_was() {
    let town = Town::with(&["ana"]);
    let former = town.join("ana");
    town.must("agents.remove", json!({ "agent": "ana" }));
    for command in ALL.iter() {
        for nobody in [&former, &town.owner().acting_as("nobody")] {
            let code = town.call_with(nobody, command.name, json!(UNREADABLE)).unwrap_err().code;
            assert_ne!(code, Code::InvalidInput, "{} read its input", command.name);
        }
    }
}
