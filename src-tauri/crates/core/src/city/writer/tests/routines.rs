use super::*;

#[test]
fn a_removed_agents_routine_stops_and_never_goes_to_its_namesake() {
    let mut city = TestCity::new();
    let mut plan = json!({ "kind": "ask", "every": "day", "at": "13:00", "text": "apples", "agents": ["ada"] });
    let id = city.call("routine.set", json!({ "plan": plan }))["id"].take();
    city.call("agents.remove", json!({ "agent": "ada" }));
    city.call("agents.add", json!({ "name": "Ada", "runtime": "acp:absent" }));

    city.wait(2 * 60 * 60);
    let mut started = city.request("now", None, "routine.start", json!({ "routineId": id }));
    assert!(city.reply(&mut started).unwrap_err().message.contains("was removed"));
    city.settle();
    assert!(city.next_turn("ada-2").is_none());
    assert_eq!(city.call("routine.list", json!({}))[0]["paused"], true);
    assert_eq!(city.status().pending[0].title, "A routine could not run");

    plan["agents"] = json!(["bo"]);
    city.call("routine.set", json!({ "routineId": id, "plan": plan }));
    city.wait(24 * 60 * 60);
    assert!(city.take_turn("bo").contains("apples"));
}

#[test]
fn an_agent_that_is_brought_back_takes_up_its_routine() {
    let mut city = TestCity::new();
    let plan = json!({ "kind": "ask", "every": "day", "at": "13:00", "text": "apples", "agents": ["ada"] });
    city.call("routine.set", json!({ "plan": plan }));
    city.call("agents.remove", json!({ "agent": "ada" }));
    assert_eq!(city.status().removed[0].slug.as_str(), "ada");
    city.call("agents.restore", json!({ "agent": "ada" }));
    assert!(city.status().removed.is_empty() && city.status().pending.is_empty());
    city.wait(2 * 60 * 60);
    assert!(city.take_turn("ada").contains("apples"));
}
