use city_protocol::{Code::*, committee::Lapse};
use serde_json::json;

use crate::bench::{Bench, actor, assert_refused};

#[test]
fn a_refusal_names_the_field_to_an_agent_and_speaks_plainly_to_the_owner() {
    let bench = Bench::deliberating(json!({ "participants": ["ana"] }));
    let said = |who, verb, changes| bench.rule(who, verb, changes).unwrap_err().to_string();
    assert_eq!(
        said("seat", "decide", json!({ "verifier": "ana" })),
        "`verifier` was refused. `ana` is the executor, and so cannot be the verifier. \
         Choose from: `seat`, `bo`, `cy`, `dee`."
    );
    assert_eq!(
        said("owner", "decide", json!({ "verifier": "ana" })),
        "Agent ANA is the executor, and so cannot be the verifier. \
         Choose from: Agent SEAT, Agent BO, Agent CY, Agent DEE."
    );
    assert_eq!(
        said("owner", "replan", json!({})),
        "That cannot be done now: the committee is deliberating. \
         You can decide or cancel the committee."
    );
}

#[test]
fn reassign_is_offered_only_while_there_is_someone_to_name() {
    let mut bench = Bench::deliberating(json!({}));
    let moves = |bench: &Bench| bench.committee.moves(&actor("seat"), &bench.roster);
    bench.act("seat", "decide", json!({ "executor": "seat" })).unwrap();
    bench.lapse("bo", Lapse::Deadline, "");
    ["ana", "cy"].into_iter().for_each(|agent| bench.remove(agent));
    assert_eq!(moves(&bench), ["reassign", "remind", "cancel"]);
    bench.remove("dee");
    assert_eq!(moves(&bench), ["remind", "cancel"]);
    let refused = bench.rule("seat", "reassign", json!({ "verifier": "seat" }));
    assert_refused(refused, WrongState, "nobody else");
}

#[test]
fn nobody_is_woken_by_their_own_move_unless_they_then_owe_a_step() {
    let mut bench = Bench::open(json!({ "participants": ["ana", "bo"] }));
    let mut woke_itself = Vec::new();
    for (who, verb) in [
        ("ana", "respond"),
        ("seat", "reveal"),
        ("seat", "synthesize"),
        ("bo", "floor-request"),
        ("ana", "floor-request"),
        ("seat", "floor-grant"),
        ("bo", "reply"),
        ("seat", "floor-deny"),
        ("seat", "decide"),
        ("bo", "verify"),
        ("seat", "close"),
    ] {
        bench.play(&[(who, verb)]);
        let last = bench.journal.last().unwrap();
        let deliveries = bench.committee.deliveries(&last.event);
        let own = deliveries.iter().filter(|it| it.owed && it.to.as_str() == who);
        let owes = |to| bench.committee.duty(to, last.seq).unwrap().step;
        woke_itself.extend(own.map(|it| format!("{verb}, then {}", owes(&it.to))));
    }
    assert_eq!(woke_itself, ["reveal, then synthesize", "floor-deny, then decide"]);
}
