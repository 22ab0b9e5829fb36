use city_protocol::{agent::ToolKind, committee::Lapse};

use super::*;

fn lapse_of(city: &mut TestCity, agent: &str) -> Option<Lapse> {
    let mut duties = city.status().committees.remove(0).waiting.into_iter();
    duties.find(|duty| duty.actor.as_str() == agent).unwrap().overdue
}

#[test]
fn a_step_is_late_at_its_deadline_and_its_turn_goes_on() {
    let mut city = TestCity::new();
    city.open_committee(&["ada"], 60);
    let turn = city.next_turn("ada").unwrap();
    city.wait(59);
    assert_eq!(lapse_of(&mut city, "ada"), None);
    city.wait(1);
    assert_eq!(lapse_of(&mut city, "ada"), Some(Lapse::Deadline));
    assert!(!turn.stop.is_cancelled());
}

#[test]
fn time_in_the_queue_is_not_counted() {
    let mut city = TestCity::with_settings(json!({ "maxAwake": 1 }));
    city.open_committee(&["ada", "bo"], 60);
    city.wait(100);
    assert_eq!(lapse_of(&mut city, "bo"), None);

    city.end_turn("ada", Ok(TurnEnd::Stopped));
    city.wait(59);
    assert_eq!((city.presence("bo"), lapse_of(&mut city, "bo")), (Presence::Working, None));
    city.wait(1);
    assert_eq!(lapse_of(&mut city, "bo"), Some(Lapse::Deadline));
}

#[test]
fn a_hung_chat_does_not_stall_a_committee() {
    let mut city = TestCity::new();
    city.ask("ada", "apples");
    city.open_committee(&["ada"], 60);
    city.wait(60);
    assert_eq!(lapse_of(&mut city, "ada"), Some(Lapse::Deadline));
}

#[test]
fn time_spent_waiting_for_the_owner_is_not_counted() {
    let mut city = TestCity::new();
    city.open_committee(&["ada"], 60);
    city.wait(20);
    let (answer, _answered) = oneshot::channel();
    let (kind, title, detail) = (ToolKind::Run, "make".to_owned(), String::new());
    city.progress("ada", Progress::Permission { kind, title, detail, allowance: None, answer });
    city.wait(3600);
    let id = city.status().permissions.remove(0).id;
    city.call("permission.answer", json!({ "id": id, "answer": "allow" }));
    city.wait(39);
    assert_eq!(lapse_of(&mut city, "ada"), None);
    city.wait(1);
    assert_eq!(lapse_of(&mut city, "ada"), Some(Lapse::Deadline));
}

#[test]
fn a_pause_is_not_counted() {
    let mut city = TestCity::new();
    city.call("city.pause", json!({}));
    city.open_committee(&["ada"], 60);
    city.wait(3600);
    city.call("city.resume", json!({}));
    city.wait(59);
    assert_eq!(lapse_of(&mut city, "ada"), None);
}

#[test]
fn an_agent_that_makes_no_call_is_reminded_once_and_asked_again_on_a_retry() {
    let mut city = TestCity::new();
    city.open_committee(&["ada"], 60);
    city.take_turn("ada");
    assert_eq!(lapse_of(&mut city, "ada"), None);
    city.take_turn("ada");
    assert_eq!(lapse_of(&mut city, "ada"), Some(Lapse::NoCall));
    assert!(city.next_turn("ada").is_none());

    city.call("agents.retry", json!({ "agent": "ada" }));
    assert!(city.next_turn("ada").unwrap().plan.prompt.contains("Which lease?"));
}
