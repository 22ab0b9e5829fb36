use city_protocol::{
    agent::ToolKind,
    conversation::ToolStatus,
    usage::{BudgetLevel, Pause},
};
use city_runtimes::Tokens;

use super::*;

const HOUR: u64 = 60 * 60;

/// Its one turn of the day has been taken, and a second question waits.
fn spent_city() -> TestCity {
    let mut city = TestCity::new();
    city.call("budget.set", json!({ "turns": 1 }));
    city.ask("ada", "apples");
    city.take_turn("ada");
    city.ask("ada", "pears");
    city
}

#[test]
fn a_spent_budget_holds_work_until_midnight() {
    let mut city = spent_city();
    city.wait(12 * HOUR - 1);
    assert_eq!(city.status().paused, Some(Pause::Budget));
    assert!(city.next_turn("ada").is_none());
    city.wait(1);
    assert!(city.take_turn("ada").contains("pears"));
}

#[test]
fn resuming_allows_as_much_again() {
    let mut city = spent_city();
    city.call("city.resume", json!({}));
    assert!(city.take_turn("ada").contains("pears"));
    assert_eq!(city.status().paused, Some(Pause::Budget));
}

#[test]
fn a_turn_that_spends_past_the_budget_is_stopped_at_its_next_tool() {
    let mut city = TestCity::new();
    city.call("budget.set", json!({ "tokens": 100 }));
    city.ask("ada", "apples");
    let turn = city.next_turn("ada").unwrap();
    for (input, level) in
        [(79, BudgetLevel::Fine), (1, BudgetLevel::Warning), (20, BudgetLevel::Spent)]
    {
        city.progress("ada", Progress::Tokens(Tokens { input, cached: 0, output: 0 }));
        assert_eq!(city.status().budget.level, level);
    }
    assert!(!turn.stop.is_cancelled());
    let (id, title) = ("1".to_owned(), "make".to_owned());
    city.progress(
        "ada",
        Progress::Tool { id, kind: ToolKind::Run, title, status: ToolStatus::Running },
    );
    assert!(turn.stop.is_cancelled());
}
