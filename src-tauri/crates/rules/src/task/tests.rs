//! The life of a task, step by step. `ana` and `bo` are launched; `ed` and `flo` are external.

use city_protocol::{
    Code::{self, *},
    commands::read_input,
    committee::Lapse,
    task::{Intent, TaskState, TaskStatus},
};
use serde_json::{Value, json};

use super::*;
use crate::{Record, recorded::Projection};

struct Bench {
    tasks: Tasks,
    seq: u32,
}

fn read<T: serde::de::DeserializeOwned>(input: Value) -> T {
    read_input(input).unwrap()
}

fn at() -> Time {
    read(json!("2027-01-31T09:00:00Z"))
}

fn actor(name: &str) -> Actor {
    read(json!(name))
}

fn id(id: &str) -> TaskId {
    id.parse().unwrap()
}

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(result: Result<T>, code: Code, says: &str) {
    let error = result.unwrap_err();
    assert!(error.code == code && error.to_string().contains(says), "{error:?}");
}

impl Bench {
    /// With the task `t`, which has two criteria.
    fn with(owner: Option<&str>, intent: Value) -> Self {
        let mut bench = Self { tasks: Tasks::default(), seq: 0 };
        bench.open("t", owner, intent).unwrap();
        bench
    }

    fn enter(&mut self, who: &str, event: Event) {
        self.seq += 1;
        let event: Event = read(json!(event));
        self.tasks.apply(&Record { seq: self.seq, at: at(), actor: actor(who), event: &event });
    }

    fn open(&mut self, title: &str, owner: Option<&str>, intent: Value) -> Result<TaskId> {
        let opening = Opening {
            title: title.parse().unwrap(),
            done: read(json!(["It adds up", "It is short"])),
            intent: read(intent),
            origin: None,
            depth: 0,
            owner: read::<(_,)>(json!([owner])).0,
            routed: false,
        };
        let event = self.tasks.open((&Actor::Owner, at()), opening, &[], |_| None)?;
        self.enter("owner", event.clone());
        Ok(event.task_id().clone())
    }

    fn task(&self) -> &Task {
        self.tasks.get(&id("t")).unwrap()
    }

    fn act(&mut self, who: &str, verb: &str, input: Value) -> Result<()> {
        let agent = |(slug, runtime)| {
            read(json!({ "name": slug, "slug": slug, "kind": "coordinator", "role": "blank",
                "runtime": runtime, "caged": true, "grants": [], "always": [], "tags": {},
                "mounts": [] }))
        };
        let team = [("ana", "claude"), ("bo", "codex"), ("ed", "external"), ("flo", "external")];
        let roster: [Agent; 4] = team.map(agent);
        let (tasks, id, by) = (&self.tasks, &id("t"), actor(who));
        let hindrance = tasks.dependency(self.task());
        let it = &Context { actor: &by, at: at(), roster: &roster, hindrance };
        let event = match verb {
            "assign" => tasks.assign(id, read(input), None, who == "core"),
            "appoint" => tasks.appoint(id, read(input)),
            "claim" => tasks.claim(it, id, read(input)),
            "review" => tasks.review(it, id, read(input), |who| who.as_str() == "flo"),
            "submit" => tasks.submit(it, id, self.task().done.clone(), |_| {
                Ok(read(json!({ "summary": "Done", "files": [], "evidence": [], "citations": [],
                    "mounts": [], "submittedBy": who, "submittedAt": at() })))
            }),
            "check" => tasks.check(it, id, read(input), Vec::new()),
            "settle" => tasks.settle(it, read(json!({ "taskId": "t", "quality": input })), true),
            "retry" => tasks.retry(id, read(input)),
            _ => tasks.abandon(it, id, Note::default()),
        }?;
        self.enter(who, event);
        Ok(())
    }

    #[track_caller]
    fn must(&mut self, who: &str, verb: &str, input: Value) {
        self.act(who, verb, input).unwrap();
    }

    #[track_caller]
    fn hand_in(&mut self) {
        self.must("ana", "submit", json!({}));
        self.must("core", "appoint", json!("bo"));
    }

    #[track_caller]
    fn plan(&mut self) {
        self.must("ana", "claim", json!({ "plan": "Copy, then change" }));
        self.must("core", "appoint", json!("bo"));
    }

    fn scores(&self) -> Vec<(u8, bool)> {
        self.tasks.outcomes().iter().map(|it| (it.quality, it.verified)).collect()
    }
}

fn verdict(met: &[u32], unmet: &[u32], quality: u32) -> Value {
    json!({ "met": met, "unmet": unmet, "quality": quality, "evidence": "I looked" })
}

fn decision(word: &str) -> Value {
    json!({ "decision": word, "gaps": "No way back" })
}

#[test]
fn any_title_gets_an_id_of_its_own_that_is_a_safe_file_name() {
    let mut bench = Bench::with(None, json!({}));
    bench.must("owner", "settle", json!(4));
    let long = "word ".repeat(70);
    let titles = ["T", "סקירת ספרות", "文献综述", "../../index", "NUL", &long];
    let ids = titles.map(|title| bench.open(title, None, json!({})).unwrap().to_string());
    assert_eq!([&ids[0], &ids[3], &ids[4]], ["t-2", "index", "nul-task"]);
    assert!(ids[1] != ids[2] && ids[1].starts_with("task-") && ids[5].len() <= 48);
    assert_eq!(bench.task().status, TaskStatus::Settled);
    assert_refused(bench.open(&"x".repeat(1001), None, json!({})), TooLarge, "`title`");
}

#[test]
fn a_failure_that_was_stored_with_a_high_score_counts_as_a_low_one() {
    let mut bench = Bench::with(Some("ana"), json!({}));
    let mut passed = Bench::with(Some("ana"), json!({}));
    bench.hand_in();
    passed.hand_in();
    passed.must("bo", "check", verdict(&[1, 2], &[], 5));
    let mut check = passed.task().settlement.clone().unwrap();
    check.result = Verdict::Fail;
    let (check, reason) = (Some(Box::new(check)), Note::default());
    bench.enter("bo", Event::Returned { task_id: id("t"), check, reason });
    assert_eq!([bench.scores(), passed.scores()], [[(2, true)], [(5, true)]]);
}

#[test]
fn a_cycle_is_refused_when_it_is_written() {
    let mut bench = Bench::with(None, json!({}));
    bench.open("u", None, json!({ "dependsOn": ["t"] })).unwrap();
    bench.open("v", None, json!({ "dependsOn": ["u", "t"] })).unwrap();
    let after = |earlier| bench.tasks.edit(&id("t"), None, Some(vec![id(earlier)]), None);
    assert_refused(after("v"), InvalidInput, "v already waits for t");
    assert_refused(after("t"), InvalidInput, "itself");
    assert_refused(after("w"), NotFound, "no task w");
}

#[test]
fn a_task_waits_until_those_before_it_have_passed() {
    for (quality, left) in [(3, None), (2, Some(Hindrance::FailedDependency))] {
        let mut bench = Bench::with(Some("ana"), json!({}));
        let later = bench.open("u", Some("bo"), json!({ "dependsOn": ["t"] })).unwrap();
        let held = |bench: &Bench| bench.tasks.dependency(bench.tasks.get(&later).unwrap());
        assert_eq!(held(&bench), Some(Hindrance::Dependency));
        bench.must("owner", "settle", json!(quality));
        assert_eq!(held(&bench), left);
    }
}

#[test]
fn one_agent_holds_a_task_and_only_the_routers_advice_can_be_overridden_by_a_claim() {
    let mut bench = Bench::with(None, json!({}));
    assert_refused(bench.act("ana", "claim", json!({})), Forbidden, "not given to you");
    assert_refused(bench.act("owner", "claim", json!({})), Forbidden, "Only an agent");
    bench.must("core", "assign", json!("ed"));
    bench.must("flo", "claim", json!({}));
    assert_refused(bench.act("ed", "claim", json!({})), Conflict, "held by `flo`");
    bench.must("owner", "assign", json!("ed"));
    assert_refused(bench.act("flo", "claim", json!({})), Conflict, "held by `ed`");
    assert_refused(bench.act("flo", "abandon", json!({})), Forbidden, "its own external agent");
    assert_refused(bench.act("flo", "submit", json!({})), Forbidden, "task's agent");
}

#[test]
fn nothing_starts_or_settles_without_a_sign_off() {
    let mut bench = Bench::with(Some("ana"), json!({ "stakes": "high" }));
    assert_refused(bench.act("ana", "claim", json!({})), InvalidInput, "`plan`");
    bench.plan();
    assert_refused(bench.act("ana", "review", decision("signed_off")), Forbidden, "its own");
    assert_refused(bench.act("ed", "review", decision("signed_off")), Forbidden, "not asked");
    bench.must("bo", "review", decision("rejected"));
    assert_eq!(bench.task().step(), Some(TaskStep::Decide));
    assert_refused(bench.act("ana", "submit", json!({})), WrongState, "not signed off");
    assert_refused(bench.act("owner", "settle", json!(5)), WrongState, "not signed off");

    bench.must("owner", "retry", json!("Keep a copy"));
    bench.plan();
    bench.must("bo", "review", decision("signed_off"));
    assert!(bench.tasks.is_ready(bench.task()));
    bench.must("ana", "claim", json!({ "plan": "Something else" }));
    assert_eq!(&*bench.task().assignment.as_ref().unwrap().plan, "Copy, then change");
    bench.must("owner", "assign", json!("bo"));
    assert_eq!(bench.task().step(), Some(TaskStep::Plan));
}

#[test]
fn a_plan_that_is_sent_back_twice_goes_to_the_owner() {
    let mut bench = Bench::with(Some("ana"), json!({ "stakes": "high" }));
    for next in [TaskStep::Plan, TaskStep::Decide] {
        bench.plan();
        bench.must("bo", "review", decision("requested_changes"));
        assert_eq!(bench.task().step(), Some(next));
    }
    bench.must("owner", "review", decision("signed_off"));
    assert_eq!(bench.task().step(), Some(TaskStep::Work));
}

#[test]
fn a_reviewer_from_another_vendor_cannot_be_replaced_by_a_weaker_one() {
    let mut bench = Bench::with(Some("ana"), json!({ "stakes": "high" }));
    bench.plan();
    bench.must("owner", "appoint", json!("ed"));
    assert_refused(bench.act("flo", "review", decision("signed_off")), Forbidden, "vendor");
    bench.must("owner", "appoint", json!("flo"));
    bench.must("flo", "review", decision("signed_off"));
    assert!(bench.task().reviews[0].weaker);
}

#[test]
fn a_review_seeks_another_vendor_and_a_check_an_agent_that_can_be_woken() {
    let one = |agent: &str, other_vendor, launched| Candidate {
        agent: agent.parse().unwrap(),
        other_vendor,
        launched,
        able: true,
        fit: 0,
    };
    let all = [one("ana", false, true), one("bo", false, true), one("ed", true, false)];
    let mut bench = Bench::with(Some("ana"), json!({ "stakes": "high" }));
    bench.plan();
    let chosen = [3, 2, 1].map(|count| choose_judge(bench.task(), &all[..count]));
    assert_eq!(chosen, ["ed", "bo", "owner"].map(actor));
    bench.must("bo", "review", decision("signed_off"));
    bench.hand_in();
    assert_eq!(choose_judge(bench.task(), &all), actor("bo"));
}

#[test]
fn a_check_answers_every_criterion_once() {
    let mut bench = Bench::with(Some("ana"), json!({}));
    assert_refused(bench.act("bo", "check", verdict(&[1, 2], &[], 4)), WrongState, "no work");
    bench.hand_in();
    for (input, says) in [
        (verdict(&[1], &[], 4), "criterion 2 is left out"),
        (verdict(&[1, 2], &[2], 4), "also in `unmet`"),
        (verdict(&[1, 2, 3], &[], 4), "no criterion 3"),
        (verdict(&[1, 2], &[], 99), "`quality`"),
        (verdict(&[1], &[2], 3), "the work did not pass"),
    ] {
        assert_refused(bench.act("bo", "check", input), InvalidInput, says);
    }
    assert_refused(bench.act("ana", "check", verdict(&[1, 2], &[], 5)), Forbidden, "its own");
    bench.must("bo", "check", verdict(&[2, 1], &[], 4));
    assert_eq!((bench.scores(), bench.tasks.unlearnt()), (vec![(4, true)], None));
    assert_eq!(bench.tasks.unfinished().count(), 0);
}

#[test]
fn a_failed_check_counts_calls_for_a_lesson_and_earns_one_more_try() {
    let mut bench = Bench::with(Some("ana"), json!({}));
    for next in [TaskStep::Work, TaskStep::Decide] {
        bench.hand_in();
        bench.must("bo", "check", verdict(&[1], &[2], 2));
        assert_eq!(bench.task().step(), Some(next));
        let lesson = bench.tasks.unlearnt().unwrap();
        assert!(lesson.text.contains("Not met: It is short") && lesson.failed.is_some());
        bench.enter("core", Event::Learnt { task_id: id("t") });
    }
    assert_refused(bench.act("ana", "submit", json!({})), WrongState, "owner decides");
    bench.must("owner", "retry", json!(""));
    bench.hand_in();
    bench.must("bo", "check", verdict(&[1, 2], &[], 4));
    assert_eq!(bench.scores(), [(2, true), (2, true), (4, true)]);

    bench.must("owner", "retry", json!("Shorter still"));
    assert_eq!((bench.task().status, bench.task().tries.len()), (TaskStatus::Claimed, 3));
    bench.hand_in();
    bench.must("bo", "check", verdict(&[1, 2], &[], 5));
    assert_eq!((bench.task().status, bench.scores().len()), (TaskStatus::Settled, 3));
}

#[test]
fn only_the_owner_gives_a_score_that_counts_without_a_check() {
    let mut bench = Bench::with(Some("ana"), json!({}));
    for who in ["ana", "bo", "ed", "seat"] {
        assert_refused(bench.act(who, "settle", json!(5)), Forbidden, "Only the owner");
    }
    bench.must("owner", "assign", json!("ed"));
    assert_refused(bench.act("ed", "settle", json!(99)), InvalidInput, "`quality`");
    bench.must("ed", "settle", json!(5));
    assert_eq!(bench.scores(), [(5, false)]);
    assert_refused(bench.act("owner", "settle", json!(1)), WrongState, "already settled");
}

#[test]
fn a_crash_is_noted_once_and_is_no_score() {
    let mut bench = Bench::with(Some("ana"), json!({}));
    let crash = |bench: &Bench| bench.tasks.lapse(&id("t"), 1, Lapse::Failed, String::new());
    bench.enter("core", crash(&bench).unwrap());
    assert_eq!(crash(&bench), None);
    bench.must("owner", "abandon", json!({}));
    assert_eq!((bench.scores(), bench.tasks.unlearnt()), (vec![], None));
}

#[test]
fn a_file_approves_nothing_and_undoes_nothing() {
    let file = |id: &str, owner: &str, state| Outside {
        id: id.parse().unwrap(),
        title: "Another title".parse().unwrap(),
        opened_by: Actor::Owner,
        opened_at: at(),
        owner: owner.parse().ok(),
        state,
        done: Default::default(),
        intent: Intent::default(),
        settled_at: None,
        quality: Some(99),
        minutes: None,
        reason: Note::default(),
    };
    let take = |bench: &mut Bench, file| {
        let event = bench.tasks.import(file, |agent| agent.as_str() == "ana");
        event.map(|event| bench.enter("core", event)).is_some()
    };
    let settled = || file("t", "ed", TaskState::Settled);
    assert!(!take(&mut Bench::with(Some("ana"), json!({})), settled()));

    let mut high = Bench::with(None, json!({ "stakes": "high" }));
    assert!(take(&mut high, settled()) && !take(&mut high, settled()));
    assert_eq!((high.task().step(), &*high.task().title), (Some(TaskStep::Review), "t"));

    let mut bench = Bench::with(None, json!({}));
    assert!(take(&mut bench, settled()) && !take(&mut bench, file("t", "", TaskState::Open)));
    assert_eq!(bench.scores(), [(5, false)]);
    assert!(take(&mut bench, file("new", "ana", TaskState::Open)));
    let new = bench.tasks.get(&id("new")).unwrap();
    assert_eq!((&new.owner, &new.opened_by, new.routed), (&None, &Actor::Core, false));
}

#[test]
fn no_order_of_steps_gets_round_the_review_or_verifies_an_agents_own_score() {
    let people = ["owner", "seat", "ana", "bo", "ed", "flo"];
    let mut settled = 0;
    for seed in 0..150 {
        let mut lots = fastrand::Rng::with_seed(seed);
        let stakes = if lots.bool() { "high" } else { "low" };
        let mut bench = Bench::with(None, json!({ "stakes": stakes }));
        for _ in 0..80 {
            let agent = json!(people[lots.usize(2..6)]);
            let (verb, input) = match lots.u8(..12) {
                0 => ("assign", agent),
                1 => ("appoint", agent),
                2 | 3 => ("claim", json!({ "plan": "A plan" })),
                4 => ("review", decision("signed_off")),
                5 => ("review", decision(["rejected", "requested_changes"][lots.usize(..2)])),
                6 | 7 => ("submit", json!({})),
                8 => ("check", verdict(&[1, 2], &[], lots.u32(..7))),
                9 => ("check", verdict(&[1], &[2], 2)),
                10 => ("retry", json!("Again")),
                _ => ("settle", json!(lots.u32(..7))),
            };
            if let Err(refusal) = bench.act(people[lots.usize(..6)], verb, input) {
                assert!(!refusal.message.is_empty() && !refusal.hint.is_empty());
            }
            let task = bench.task();
            assert_eq!(task.is_over(), task.waiting.is_none(), "seed {seed}");
            let has_begun = bench.tasks.is_ready(task) || task.submission.is_some();
            assert!(!(has_begun || task.is_over()) || !task.needs_sign_off(), "seed {seed}");
            if let Some(it) = task.settlement.as_ref().filter(|_| task.owner.is_some()) {
                assert_eq!(it.verified, it.scored_by.agent() != task.owner.as_ref(), "seed {seed}");
                settled += 1;
            }
        }
    }
    assert!(settled > 100);
}
