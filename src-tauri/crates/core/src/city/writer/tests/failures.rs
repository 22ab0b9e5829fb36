use city_protocol::{Code, Error};

use super::*;

fn fail(city: &mut TestCity, code: Code) {
    city.next_turn("ada").expect("a turn should have begun");
    let (end, bookmark) = (Err(Error::new(code, "It failed.", "")), Some("full".to_owned()));
    city.report("ada", Report::Ended { end, bookmark });
}

fn trouble(city: &mut TestCity) -> Option<Code> {
    let mut agents = city.status().agents.into_iter();
    agents.find(|it| it.agent.slug.as_str() == "ada")?.trouble.map(|it| it.code)
}

#[test]
fn an_outage_is_waited_out_for_twice_as_long_each_time_and_is_then_the_owners() {
    for code in [Code::Overloaded, Code::Offline] {
        let mut city = TestCity::new();
        city.ask("ada", "apples");
        for seconds in [10, 20, 40, 80, 160, 320] {
            fail(&mut city, code);
            city.wait(seconds - 1);
            assert_eq!((city.presence("ada"), trouble(&mut city)), (Presence::Limited, Some(code)));
            city.wait(1);
        }
        fail(&mut city, code);
        assert_eq!((city.presence("ada"), trouble(&mut city)), (Presence::Trouble, Some(code)));
    }
}

#[test]
fn an_outage_that_has_passed_or_was_stopped_leaves_no_trouble() {
    let mut city = TestCity::new();
    city.ask("ada", "apples");
    fail(&mut city, Code::Offline);
    city.call("agents.retry", json!({ "agent": "ada" }));
    assert!(city.take_turn("ada").contains("apples"));

    city.ask("ada", "pears");
    fail(&mut city, Code::Offline);
    city.call("agents.stop", json!({ "agent": "ada" }));
    assert_eq!((city.presence("ada"), trouble(&mut city)), (Presence::Asleep, None));
}

#[test]
fn what_does_not_pass_by_itself_is_not_tried_again() {
    for code in [Code::SignedOut, Code::NoCredit, Code::ModelGone, Code::WriteRefused] {
        let mut city = TestCity::new();
        city.ask("ada", "apples");
        fail(&mut city, code);
        city.wait(3_600);
        assert!(city.next_turn("ada").is_none());
        assert_eq!(trouble(&mut city), Some(code));
    }
}

#[test]
fn a_full_context_goes_on_from_a_recap_and_then_from_a_shorter_one() {
    let mut city = TestCity::new();
    city.ask("ada", "apples");
    city.next_turn("ada").unwrap();
    city.progress("ada", Progress::Text("a".repeat(3_000)));
    city.end_turn("ada", Ok(TurnEnd::Finished));
    let recap = |city: &TestCity| {
        let sessions = city.sessions.borrow();
        let (session, _) = sessions.last().unwrap();
        assert_eq!(session.resume, None);
        session.recap.as_ref().unwrap().len()
    };

    city.ask("ada", "pears");
    fail(&mut city, Code::ContextFull);
    assert!(recap(&city) > 2_000);
    fail(&mut city, Code::ContextFull);
    assert!(recap(&city) < 1_000);
    fail(&mut city, Code::ContextFull);
    assert_eq!(trouble(&mut city), Some(Code::ContextFull));

    city.ask("ada", "plums");
    assert!(recap(&city) > 2_000);
    assert!(city.take_turn("ada").contains("plums"));
}

#[test]
fn typing_starts_a_known_runtime_once_and_it_sleeps_if_nothing_is_sent() {
    let mut city = TestCity::new();
    let types_to = |city: &mut TestCity, agent: &str| {
        city.call("conversation.prepare", json!({ "agent": agent, "conversation": "chat:main" }));
        city.awake()
    };
    city.call("agents.update", json!({ "agent": "ada", "runtime": "kimi" }));
    assert_eq!(["bo", "ada", "ada"].map(|agent| types_to(&mut city, agent)), [0, 1, 1]);
    assert!(city.next_turn("ada").is_none());
    city.wait(60);
    assert_eq!(city.awake(), 0);

    city.call("city.pause", json!({}));
    assert_eq!(types_to(&mut city, "ada"), 0);
}

#[test]
fn a_failed_question_is_tried_again_after_one_in_another_conversation_was_answered() {
    let mut city = TestCity::new();
    city.ask("ada", "apples");
    fail(&mut city, Code::SignedOut);
    let other = city.call("conversation.start", json!({ "agent": "ada" }))["id"].take();
    city.call("ask", json!({ "agent": "ada", "text": "pears", "conversation": other }));
    city.take_turn("ada");

    city.call("agents.retry", json!({ "agent": "ada", "conversation": other }));
    assert!(city.next_turn("ada").is_none());
    city.call("agents.retry", json!({ "agent": "ada", "conversation": "chat:main" }));
    assert!(city.take_turn("ada").contains("apples"));
}
