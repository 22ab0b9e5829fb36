use city_protocol::amendment::{AmendmentRuling, ProposeAmendment};
use jiff::{SignedDuration, Timestamp};

use super::*;
use crate::recorded::Recorded;

struct Hall {
    recorded: Recorded,
    agents: Vec<Slug>,
    day: i64,
}

fn agent(name: &str) -> Actor {
    Actor::Agent(name.parse().unwrap())
}

impl Hall {
    /// Those named in `active` have done something today.
    fn new(agents: &str, active: &str) -> Self {
        let agents = agents.split_whitespace().map(|it| it.parse().unwrap()).collect();
        let mut hall = Self { recorded: Recorded::default(), agents, day: 0 };
        for name in active.split_whitespace() {
            let text = hall.it().text().to_owned();
            hall.enter(agent(name), Event::Rewritten { text });
        }
        hall
    }

    fn it(&self) -> &Amendments {
        &self.recorded.amendments
    }

    fn now(&self) -> Time {
        (Timestamp::UNIX_EPOCH + SignedDuration::from_hours(24 * self.day)).into()
    }

    fn electorate(&self) -> Electorate {
        Electorate::new(self.agents.iter().cloned().collect(), &self.recorded.chronicle, self.now())
    }

    fn enter(&mut self, actor: Actor, event: Event) {
        let event = serde_json::from_str(&serde_json::to_string(&event).unwrap()).unwrap();
        self.recorded.apply(&Record { seq: 1, at: self.now(), actor, event });
        if let Some(event) = self.it().tally(&self.electorate(), self.now()) {
            self.enter(Actor::Core, event);
        }
    }

    fn propose(&mut self, diff: &str) -> AmendmentId {
        let (title, reason) = ("A rule".parse().unwrap(), "It helps".parse().unwrap());
        let input = ProposeAmendment { title, reason, diff: diff.to_owned(), finding: None };
        let event = self.it().propose(input, "rule", (&agent("a"), self.now()), &self.electorate());
        let id = event.as_ref().unwrap().id().unwrap().clone();
        self.enter(agent("a"), event.unwrap());
        id
    }

    fn respond(&mut self, id: &AmendmentId, names: &str, response: Assent) -> AmendmentStatus {
        for by in names.split_whitespace().map(agent) {
            let event = self.it().respond(id.clone(), &by, response, Note::default());
            self.enter(by, event.unwrap());
        }
        self.it().get(id).unwrap().status
    }
}

#[test]
fn a_majority_of_the_active_agents_changes_the_text() {
    let mut hall = Hall::new("a b c d e f g h", "a b c d");
    let id = hall.propose("+- Cite twice.");
    assert_eq!(hall.it().get(&id).unwrap().awaited.len(), 4);
    assert_eq!(hall.respond(&id, "a b", Assent::Agree), AmendmentStatus::Proposed);
    assert!(!hall.it().is_changed());
    assert_eq!(hall.respond(&id, "c", Assent::Agree), AmendmentStatus::Ratified);
    assert!(hall.it().text().ends_with("own rules\n\n- Cite twice."));
    assert!(hall.it().respond(id, &agent("d"), Assent::Disagree, Note::default()).is_err());
}

#[test]
fn one_for_and_two_against_is_not_ratified_even_in_a_quiet_city() {
    let mut hall = Hall::new("a b c", "");
    let id = hall.propose("+- Cite twice.");
    assert_eq!(hall.respond(&id, "a", Assent::Agree), AmendmentStatus::Proposed);
    assert_eq!(hall.respond(&id, "b c", Assent::Disagree), AmendmentStatus::Rejected);
    assert!(!hall.it().is_changed());
}

#[test]
fn an_agent_stops_being_active_after_fourteen_days_and_its_no_still_counts() {
    let mut hall = Hall::new("a b c d e", "a b c d e");
    let id = hall.propose("+- Cite twice.");
    hall.respond(&id, "d e", Assent::RequestChanges);
    hall.day = 14;
    assert_eq!(hall.electorate().quorum(), 3);
    hall.day = 15;
    assert_eq!(hall.respond(&id, "a b", Assent::Agree), AmendmentStatus::Proposed);
    assert_eq!(hall.electorate().quorum(), 2);
    assert_eq!(hall.respond(&id, "e", Assent::Abstain), AmendmentStatus::Ratified);
}

#[test]
fn a_response_from_the_ledgers_files_approves_nothing_and_erases_nothing() {
    let mut hall = Hall::new("a b c", "a b c");
    let id = hall.propose("+- Cite twice.");
    hall.respond(&id, "a", Assent::Disagree);
    for agent in hall.agents.clone() {
        let (id, response, reason) = (id.clone(), Assent::Agree, Note::default());
        hall.enter(Actor::Core, Event::Responded { id, agent, response, reason, verified: false });
    }
    let it = hall.it().get(&id).unwrap();
    assert_eq!((it.status, it.awaited.len()), (AmendmentStatus::Proposed, 2));
    assert_eq!(it.responses[0].response, Assent::Disagree);
}

#[test]
fn one_that_is_late_or_overtaken_changes_nothing() {
    let mut hall = Hall::new("a b", "a b");
    let [first, second] = ["Jobs", "Toil"].map(|it| hall.propose(&format!("-## Work\n+## {it}")));
    let late = hall.propose("+- Cite twice.");
    assert_eq!(second.as_str(), "1970-01-01-rule-2");
    assert_eq!(hall.respond(&first, "a b", Assent::Agree), AmendmentStatus::Ratified);
    assert_eq!(hall.respond(&second, "a b", Assent::Agree), AmendmentStatus::Rejected);
    hall.day = 31;
    assert_eq!(hall.respond(&late, "a", Assent::Agree), AmendmentStatus::Expired);
    assert_eq!(hall.it().text(), FOUNDING.trim_end().replace("## Work", "## Jobs"));
}

#[test]
fn a_repeal_takes_out_that_amendment_alone() {
    let mut hall = Hall::new("a", "");
    let [first, second] = ["+- Cite twice.", "+- Be brief."].map(|diff| hall.propose(diff));
    for id in [&first, &second] {
        hall.respond(id, "a", Assent::Agree);
    }
    hall.enter(Actor::Owner, hall.it().rule(first.clone(), AmendmentRuling::Repeal).unwrap());
    assert!(hall.it().text().ends_with("- Be brief.") && !hall.it().text().contains("twice"));
    assert!(hall.it().rule(first, AmendmentRuling::Repeal).is_err());
}

#[test]
fn it_falls_without_waiting_for_agents_that_were_never_asked() {
    let mut hall = Hall::new("a b c d e f g h", "a b c");
    let id = hall.propose("+- Cite twice.");
    hall.respond(&id, "a", Assent::Agree);
    assert_eq!(hall.respond(&id, "b", Assent::Disagree), AmendmentStatus::Proposed);
    assert_eq!(hall.respond(&id, "c", Assent::Abstain), AmendmentStatus::Rejected);
}

#[test]
fn one_whose_lines_were_edited_can_be_repealed_once_none_is_left() {
    let mut hall = Hall::new("a", "");
    let id = hall.propose("+- Cite twice.\n+- Be brief.");
    hall.respond(&id, "a", Assent::Agree);
    let mut repeal_from = |text: &str| {
        hall.enter(Actor::Owner, Event::Rewritten { text: text.to_owned() });
        hall.it().rule(id.clone(), AmendmentRuling::Repeal)
    };
    assert!(repeal_from("- Mine.\n- Be brief.").unwrap_err().hint.contains("then repeal it"));
    let repeal = repeal_from("- Mine.").unwrap();
    hall.enter(Actor::Owner, repeal);
    let it = hall.it().get(&id).unwrap();
    assert_eq!((it.status, it.needs_owner), (AmendmentStatus::Repealed, false));
    assert_eq!(hall.it().text(), "- Mine.");
}
