use city_protocol::{Code, Error};

use super::*;

#[test]
fn an_agent_takes_one_turn_at_a_time_in_order() {
    let mut city = TestCity::new();
    city.ask("ada", "apples");
    city.ask("ada", "pears");
    assert!(city.next_turn("ada").unwrap().plan.prompt.contains("apples"));
    assert!(city.next_turn("ada").is_none());

    city.end_turn("ada", Ok(TurnEnd::Finished));
    assert!(city.take_turn("ada").contains("pears"));
}

#[test]
fn an_idle_runtime_sleeps_after_a_minute() {
    let mut city = TestCity::new();
    city.ask("ada", "apples");
    city.take_turn("ada");
    city.wait(59);
    assert_eq!(city.awake(), 1);
    city.wait(1);
    assert_eq!(city.awake(), 0);
}

#[test]
fn a_rate_limit_is_waited_out_for_twice_as_long_each_time() {
    let mut city = TestCity::new();
    city.ask("ada", "apples");
    for seconds in [30, 60, 120, 240, 480, 960] {
        city.next_turn("ada").unwrap();
        city.end_turn("ada", Ok(TurnEnd::Limited { until: None }));
        city.wait(seconds - 1);
        assert_eq!(city.presence("ada"), Presence::Limited);
        city.wait(1);
    }
    city.next_turn("ada").unwrap();
    city.end_turn("ada", Ok(TurnEnd::Limited { until: None }));
    assert_eq!(city.presence("ada"), Presence::Trouble);
}

#[test]
fn a_runtime_that_dies_is_given_its_envelope_twice_more() {
    let mut city = TestCity::new();
    city.ask("ada", "apples");
    for _ in 0..3 {
        assert!(city.next_turn("ada").unwrap().plan.prompt.contains("apples"));
        city.end_turn("ada", Err(Error::new(Code::Unavailable, "It died.", "")));
    }
    assert_eq!(city.presence("ada"), Presence::Trouble);
}

#[test]
fn a_silent_turn_steps_aside_for_one_that_queues() {
    let mut city = TestCity::with_settings(json!({ "maxAwake": 1, "stalledAfterSeconds": 100 }));
    city.open_committee(&["ada", "bo"], 900);
    city.wait(99);
    city.progress("ada", Progress::Alive);
    city.wait(99);
    assert_eq!([city.presence("ada"), city.presence("bo")], [Presence::Working, Presence::Queued]);
    city.wait(1);
    assert_eq!([city.presence("ada"), city.presence("bo")], [Presence::Stalled, Presence::Working]);
}

#[test]
fn a_turn_is_stopped_when_its_step_is_gone_and_not_by_a_reminder() {
    let mut city = TestCity::new();
    city.open_committee(&["ada"], 60);
    let (turn, id) = (city.next_turn("ada").unwrap(), city.status().committees.remove(0).id);
    city.wait(60);
    city.call("committee.remind", json!({ "deliberationId": id }));
    assert!(!turn.stop.is_cancelled());
    city.call("committee.cancel", json!({ "deliberationId": id, "reason": "No need" }));
    assert!(turn.stop.is_cancelled());
}
