//! Random verbs by random actors, held against a table that shares no code with the rules.

use std::{cell::RefCell, collections::BTreeSet};

use city_protocol::{
    Actor,
    committee::{Authority, Deliberation, Duty, Holder, Lapse, Status, Status::*, Step},
    task::TaskStatus,
};
use city_rules::committee::Committee;
use proptest::{
    collection::vec,
    prelude::*,
    sample::select,
    test_runner::{Config, RngSeed, TestRunner},
};
use serde_json::{Value, json};

use crate::bench::{Bench, CANARY, CITY, actor, replay, slug};

const SEED: u64 = 2;
const RUNS: u32 = 96;
const ACTORS: [&str; 6] = ["owner", "seat", "ana", "bo", "cy", "dee"];

#[derive(Clone, Copy)]
enum By {
    Owner,
    Chair,
    Member,
    FloorHolder,
    Executor,
    Verifier,
}

const OPEN: &[Status] =
    &[Collecting, Review, Deliberating, Executing, Verifying, Verified, VerificationFailed];

/// Verb, who, from where and to where. With no destination, the status stays.
const TABLE: [(&str, By, &[Status], &[Status]); 18] = [
    ("respond", By::Member, &[Collecting], &[Collecting, Review]),
    ("reveal", By::Chair, &[Collecting], &[Review]),
    ("synthesize", By::Chair, &[Collecting, Review], &[Deliberating]),
    ("floor-request", By::Member, &[Deliberating], &[]),
    ("floor-pass", By::Member, &[Deliberating], &[]),
    ("floor-grant", By::Chair, &[Deliberating], &[]),
    ("floor-deny", By::Chair, &[Deliberating], &[]),
    ("floor-revoke", By::Chair, &[Deliberating], &[]),
    ("reply", By::FloorHolder, &[Deliberating], &[]),
    ("decide", By::Chair, &[Deliberating], &[Executing, Verifying]),
    ("task submit", By::Executor, &[Executing], &[Verifying]),
    ("verify", By::Verifier, &[Verifying], &[Verified, VerificationFailed]),
    ("reassign", By::Chair, &[Executing, Verifying], &[]),
    ("remind", By::Chair, OPEN, &[]),
    ("replan", By::Chair, &[VerificationFailed], &[Review]),
    ("close", By::Chair, &[Verified, VerificationFailed], &[Closed]),
    ("cancel", By::Chair, OPEN, &[Cancelled]),
    ("chair", By::Owner, OPEN, &[]),
];

fn is_legal(who: &str, verb: &str, before: &Deliberation, after: &Deliberation) -> bool {
    let (_, by, from, to) = TABLE.iter().find(|row| row.0 == verb).unwrap();
    let is = |agent: &str| who == agent || (who == "owner" && agent == "seat");
    let decision = before.decisions.last();
    let entitled = match by {
        By::Owner => who == "owner",
        By::Chair => who == "owner" || (who == "seat" && before.chair == Holder::Seat),
        By::Member => before.brief.participants.contains(&slug(who)),
        By::FloorHolder => before.floor.active.as_ref().is_some_and(|it| it.actor == slug(who)),
        By::Executor => decision.is_some_and(|it| is(it.executor.as_str())),
        By::Verifier => decision.is_some_and(|it| is(it.verifier.as_str())),
    };
    let owners_call =
        before.status == VerificationFailed && before.progress.failed_verifications > 2;
    let condition = match verb {
        "respond" => !before.sealed.contains_key(&slug(who)),
        "synthesize" => before.status == Review || before.sealed.is_empty(),
        "floor-grant" => before.floor.active.is_none(),
        "decide" => {
            let is_open = |it: &Value| it["status"] == "pending" || it["status"] == "granted";
            !json!(before.floor.requests).as_array().unwrap().iter().any(is_open)
                && (after.status == Executing) == (before.brief.authority == Authority::Execute)
        }
        "close" => before.status == Verified || (owners_call && who == "owner"),
        "replan" | "cancel" => !owners_call || who == "owner",
        _ => true,
    };
    let arrives =
        if to.is_empty() { after.status == before.status } else { to.contains(&after.status) };
    entitled && condition && from.contains(&before.status) && arrives
}

/// Every way to fill a verb in that could change whether it is accepted.
fn variants(verb: &str) -> Vec<Value> {
    let pairs = CITY.iter().flat_map(|executor| {
        CITY.iter().map(move |verifier| json!({ "executor": executor, "verifier": verifier }))
    });
    let changes = match verb {
        "respond" => json!([{}, { "stance": "abstain", "reason": CANARY }, { "evidence": [] }]),
        "synthesize" => json!([{}, { "proceedWithout": "Late" }]),
        "floor-request" => json!([{}, { "basis": "misrepresented" }]),
        "verify" => json!([{}, { "result": "fail" }, { "result": "fail" }, { "result": "fail" }]),
        "chair" => json!([{}, { "holder": "seat" }]),
        "decide" => pairs.collect(),
        "reassign" => pairs.chain(CITY.map(|it| json!({ "verifier": it }))).collect(),
        _ => json!([{}]),
    };
    changes.as_array().unwrap().clone()
}

/// The verbs that take a step, the one that leads soonest to the close first.
fn verbs_for(step: Step) -> &'static [&'static str] {
    match step {
        Step::Respond => &["respond"],
        Step::Synthesize => &["synthesize"],
        Step::Consider => &["floor-pass", "floor-request"],
        Step::RuleOnFloor => &["floor-deny", "floor-grant", "floor-grant"],
        Step::Reply => &["reply"],
        Step::Decide => &["decide"],
        Step::Execute => &["task submit"],
        Step::Verify => &["verify"],
        Step::Replan => &["replan", "replan", "close"],
        Step::Close => &["close"],
        Step::Unblock => &["reveal", "floor-revoke", "remind", "reassign"],
    }
}

#[derive(Debug, Clone)]
enum Move {
    /// Any verb by anyone, and so mostly refused.
    Wild(&'static str, &'static str, usize),
    /// A step that is owed, so that runs go deep.
    Owed(usize, usize),
    /// Whatever the chair may do, short of ending it.
    Chairs(usize),
    Lapse(usize, Lapse),
    LoseSeal(usize),
    Remove(&'static str),
}

fn moves() -> impl Strategy<Value = Move> {
    let pick = || 0..600_usize;
    let verb = select(TABLE.map(|row| row.0).to_vec());
    prop_oneof![
        24 => (select(&ACTORS[..]), verb, pick()).prop_map(|(who, verb, n)| Move::Wild(who, verb, n)),
        54 => (pick(), pick()).prop_map(|(duty, n)| Move::Owed(duty, n)),
        8 => pick().prop_map(Move::Chairs),
        2 => pick().prop_map(|n| Move::Wild("owner", "chair", n)),
        10 => (pick(), select(Lapse::ALL)).prop_map(|(duty, why)| Move::Lapse(duty, why)),
        4 => pick().prop_map(Move::LoseSeal),
        1 => select(&CITY[1..]).prop_map(Move::Remove),
    ]
}

fn nth<T: Clone>(items: &[T], n: usize) -> Option<T> {
    items.get(n.checked_rem(items.len())?).cloned()
}

fn is_present(bench: &Bench, who: &str) -> bool {
    who == "owner" || bench.roster.iter().any(|agent| agent.slug.as_str() == who)
}

fn play(bench: &mut Bench, next: &Move) {
    let duty = |n| nth(&bench.record().waiting, n);
    match *next {
        Move::Wild(who, verb, n) => attempt(bench, who, verb, n),
        Move::Owed(which, n) => {
            if let Some(Duty { actor, step, .. }) = duty(which) {
                attempt(bench, actor.as_str(), nth(verbs_for(step), n).unwrap(), n / 4);
            }
        }
        Move::Chairs(n) => {
            let mut verbs = bench.committee.moves(&Actor::seat(), &bench.roster);
            verbs.retain(|verb| !["cancel", "reopen"].contains(verb));
            nth(&verbs, n).into_iter().for_each(|verb| attempt(bench, "seat", verb, n / 4));
        }
        Move::Lapse(which, why) => {
            if let Some(Duty { actor, step, .. }) = duty(which) {
                let said = if step == Step::Respond { CANARY } else { "Some words" };
                bench.lapse(actor.as_str(), why, said);
            }
        }
        Move::LoseSeal(n) => {
            let lost = nth(&Vec::from_iter(bench.vault.keys().cloned()), n);
            bench.vault.retain(|member, _| Some(member) != lost.as_ref());
            bench.follow_up();
        }
        Move::Remove(agent) => bench.remove(agent),
    }
}

fn attempt(bench: &mut Bench, who: &str, verb: &str, n: usize) {
    if !is_present(bench, who) {
        return;
    }
    let (before, events) = (bench.committee.clone(), bench.journal.len());
    if let Err(refusal) = bench.act(who, verb, nth(&variants(verb), n).unwrap()) {
        assert!(bench.committee == before && bench.journal.len() == events);
        assert!(!refusal.hint.is_empty() && !refusal.to_string().contains(CANARY), "{refusal}");
        return;
    }
    let (before, after) = (before.record(), bench.record());
    assert!(is_legal(who, verb, before, after), "{who} could {verb} in {before:#?}");
    assert_eq!(bench.journal[events].actor, actor(who));
    if let ("decide" | "reassign", Some(it)) = (verb, after.decisions.last()) {
        assert!(it.verifier != it.executor || bench.roster.len() == 1, "{it:#?}");
    }
}

fn assert_sound(bench: &Bench) {
    let record = bench.record();
    assert_eq!(record.waiting.is_empty(), record.status.is_over());
    if record.reveal.is_none() {
        let summary = bench.committee.summary(false);
        assert!(!json!([record, summary, bench.journal]).to_string().contains(CANARY));
    }
    for member in &record.brief.participants {
        let requests = record.floor.requests.iter().filter(|it| it.actor == *member);
        let (corrections, others): (Vec<_>, Vec<_>) =
            requests.partition(|it| it.position.is_some());
        let spoken = others.iter().filter(|it| it.status.as_str() == "used").count();
        assert!(corrections.len() <= 1 && spoken as u32 <= record.brief.max_rebuttals);
    }
    for decision in &record.decisions {
        let Some(id) = &decision.task_id else { continue };
        let task = bench.tasks.get(id).unwrap();
        let status = match (&decision.submission, &decision.verification) {
            (_, Some(_)) => TaskStatus::Settled,
            _ if record.status == Cancelled => TaskStatus::Abandoned,
            (Some(_), _) => TaskStatus::Submitted,
            _ => TaskStatus::Open,
        };
        assert_eq!((task.status, task.owner.as_ref()), (status, Some(&decision.executor)));
        assert_eq!(task.result, decision.verification.as_ref().map(|it| it.result));
    }
}

fn assert_moves_are_true(bench: &Bench, who: &str) {
    let offered = bench.committee.moves(&actor(who), &bench.roster);
    for verb in TABLE.iter().map(|row| row.0).filter(|verb| *verb != "chair") {
        let accepted = variants(verb).into_iter().any(|it| bench.rule(who, verb, it).is_ok());
        assert_eq!(offered.contains(&verb), accepted, "{who} {verb} {:#?}", bench.record());
    }
    let reopens = bench.reopen(who, json!({ "condition": "1", "participants": "dee" }));
    assert!(offered.contains(&"reopen") == reopens.is_ok() || !is_present(bench, "dee"));
}

/// An agent is woken only for a step that it then owes, and its own move never hands it the step
/// that it has just taken, unless another member's request is next in line.
fn assert_only_a_new_step_wakes(bench: &Bench) {
    let mut committee = Committee::begin(&bench.journal[0]).unwrap();
    for record in &bench.journal[1..] {
        let before = committee.record().waiting.clone();
        committee.apply(record);
        for woken in committee.deliveries(&record.event).iter().filter(|it| it.owed) {
            let duty = committee.duty(&woken.to, record.seq).expect("it was woken for nothing");
            let owed_already = before
                .iter()
                .any(|it| (&it.actor, it.step) == (&duty.actor, duty.step) && it.overdue.is_none());
            let repeats = owed_already && duty.step != Step::RuleOnFloor;
            assert!(duty.actor != record.actor || !repeats, "{record:?} woke {duty:?}");
        }
    }
}

/// Nobody who is overdue ever acts unasked, and the owner acts only when shown that it must.
fn assert_can_close(mut bench: Bench) {
    for _ in 0..40 {
        if bench.status().is_over() {
            return;
        }
        let waiting = &bench.record().waiting;
        let (who, step) = match waiting.iter().find(|duty| duty.overdue.is_none()) {
            Some(duty) => (duty.actor.to_string(), duty.step),
            None => ("owner".to_owned(), waiting.last().unwrap().step),
        };
        assert!(is_present(&bench, &who) && (who != "owner" || bench.needs_owner()));
        let anyone_gone = waiting.iter().any(|duty| !is_present(&bench, duty.actor.as_str()));
        let mut verbs = verbs_for(step).iter().filter(|verb| **verb != "remind" || !anyone_gone);
        let took = verbs.any(|verb| {
            variants(verb).into_iter().any(|changes| bench.act(&who, verb, changes).is_ok())
        });
        assert!(took, "{who} cannot {step} in {:#?}", bench.record());
    }
    panic!("it never closes: {:#?}", bench.record());
}

fn assert_silence_reaches_the_owner(mut bench: Bench) {
    for agent in CITY.iter().cycle().take(3 * CITY.len()) {
        bench.lapse(agent, Lapse::Deadline, "");
    }
    assert!(bench.status().is_over() || bench.needs_owner(), "{:#?}", bench.record());
}

#[test]
fn no_illegal_transition_no_leak_and_no_dead_end() {
    let briefs = (select(Authority::ALL), 0..3_u32, 1..=3_usize);
    let config = Config {
        cases: RUNS,
        rng_seed: RngSeed::Fixed(SEED),
        failure_persistence: None,
        ..Config::default()
    };
    let reached = RefCell::new(BTreeSet::new());
    let run = |((authority, rebuttals, members), moves): ((_, _, usize), Vec<Move>)| {
        let members = &CITY[1..=members];
        let brief =
            json!({ "authority": authority, "maxRebuttals": rebuttals, "participants": members });
        let mut bench = Bench::open(brief);
        let mut reached = reached.borrow_mut();
        for (next, who) in moves.iter().zip(ACTORS.iter().cycle()) {
            let before = (bench.journal.len(), bench.roster.len());
            play(&mut bench, next);
            if before == (bench.journal.len(), bench.roster.len()) {
                continue;
            }
            assert_sound(&bench);
            assert_moves_are_true(&bench, who);
            assert_can_close(bench.clone());
            assert_silence_reaches_the_owner(bench.clone());
            reached.insert(bench.status().to_string());
            reached.extend(bench.waiting().iter().map(|(_, step)| format!("step {step}")));
            if bench.record().closure.as_ref().is_some_and(|closure| !closure.verified) {
                reached.insert("accepted by the owner".to_owned());
            }
        }
        assert_eq!(replay(&bench.stored()), bench.committee);
        assert_only_a_new_step_wakes(&bench);
        reached.extend(bench.journal.iter().map(|record| json!(record)["type"].to_string()));
        Ok(())
    };
    TestRunner::new(config).run(&(briefs, vec(moves(), 0..120)), run).unwrap();

    // A run that stays near the start would pass and prove nothing.
    let reached = reached.into_inner();
    let events = reached.iter().filter(|it| it.contains('.')).count();
    assert_eq!(events, 21, "not every kind of event was reached: {reached:#?}");
    let statuses = Status::ALL.iter().map(Status::to_string);
    let steps = Step::ALL.iter().map(|step| format!("step {step}"));
    for wanted in statuses.chain(steps).chain(["accepted by the owner".to_owned()]) {
        assert!(reached.contains(&wanted), "`{wanted}` was never reached");
    }
}
