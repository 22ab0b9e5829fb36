use city_protocol::{Actor, Code, Error, worktree::WorkplaceJob};
use serde_json::json;

use super::*;

fn at(second: i64) -> Time {
    jiff::Timestamp::from_second(second).unwrap().into()
}

fn shop() -> Slug {
    "shop".parse().unwrap()
}

fn id() -> TaskId {
    "fix".parse().unwrap()
}

#[derive(Default)]
struct Bench(Worktrees);

impl Bench {
    /// With a worktree that is set up.
    fn ready() -> Self {
        let mut bench = Self::default();
        bench.enter(opened()).enter(Change::SetUp { name: shop() });
        bench
    }

    fn enter(&mut self, change: Change) -> &mut Self {
        let event = Event::Site { task_id: id(), change };
        let event: Event = serde_json::from_value(json!(event)).unwrap();
        self.0.apply(&Record { seq: 7, at: at(100), actor: Actor::Core, event: &event });
        self
    }

    fn next(&self, now: &Situation) -> Option<WorkplaceJob> {
        self.0.site(&id()).next(now).as_ref().map(Step::job)
    }

    fn worktree(&self) -> &Worktree {
        self.0.site(&id()).named(&shop()).unwrap()
    }
}

fn opened() -> Change {
    let worktree = json!({ "name": "shop", "repository": "/shop", "branch": "b", "base": "main",
        "start": "0", "copied": [], "state": "fresh" });
    Change::Opened { worktree: serde_json::from_value(worktree).unwrap() }
}

fn work(commit: &str, files: u32) -> SavedWork {
    serde_json::from_value(json!({ "commit": commit, "from": "0", "files": files })).unwrap()
}

fn saved(commit: &str, files: u32, round: i64) -> Change {
    Change::Saved { name: shop(), work: work(commit, files), round: at(round) }
}

fn kept(commit: &str) -> Change {
    Change::Decided { name: shop(), work: work(commit, 1), fate: Fate::Kept }
}

fn ran(command: &str, round: i64) -> Change {
    let run = json!({ "command": command, "passed": true, "ending": "passed", "output": "" });
    Change::Ran { round: at(round), runs: vec![serde_json::from_value(run).unwrap()] }
}

fn during(phase: Phase) -> Situation {
    let (repositories, commands) = (vec![(shop(), "/shop".into())], vec!["test".to_owned()]);
    Situation { phase, repositories, lost: vec![], commands, is_written: false, is_read: false }
}

#[test]
fn a_worktree_is_made_and_set_up_only_once_work_may_begin_and_again_if_it_is_lost() {
    let (mut bench, working) = (Bench::default(), during(Phase::Working));
    assert_eq!(bench.next(&during(Phase::Waiting)), None);
    assert_eq!(bench.next(&working), Some(WorkplaceJob::Open));
    assert_eq!(bench.enter(opened()).next(&working), Some(WorkplaceJob::SetUp));
    assert_eq!(bench.enter(Change::SetUp { name: shop() }).next(&working), None);
    assert_eq!(
        bench.enter(Change::ToResolve { name: shop() }).next(&working),
        Some(WorkplaceJob::BringIn)
    );
    assert_eq!(bench.enter(Change::BroughtIn { name: shop() }).next(&working), None);
    assert_eq!(bench.next(&Situation { lost: vec![shop()], ..working }), Some(WorkplaceJob::Open));
}

#[test]
fn each_round_is_saved_and_guarded_afresh_once_its_agent_has_stopped() {
    let (mut bench, first) = (Bench::ready(), during(Phase::HandedIn(at(1))));
    assert_eq!(bench.next(&Situation { is_written: true, ..first.clone() }), None);
    assert_eq!(bench.next(&first), Some(WorkplaceJob::Save));
    assert_eq!(bench.enter(saved("a", 1, 1)).next(&first), Some(WorkplaceJob::Guardrails));
    assert_eq!(bench.enter(ran("test", 1)).next(&first), None);

    let stricter = Situation { commands: vec!["test".into(), "lint".into()], ..first };
    let next = bench.0.site(&id()).next(&stricter);
    assert_eq!(next, Some(Step::Guardrails(vec!["lint".into()], at(1))));
    assert_eq!(bench.enter(ran("lint", 1)).next(&stricter), None);

    let second = during(Phase::HandedIn(at(2)));
    assert_eq!(bench.enter(saved("a", 1, 2)).next(&second), Some(WorkplaceJob::Guardrails));
}

#[test]
fn only_a_worktree_that_is_unchanged_or_decided_on_is_removed() {
    let over = during(Phase::Over(at(1)));
    assert_eq!(Bench::ready().next(&over), Some(WorkplaceJob::Save));
    assert_eq!(Bench::ready().enter(saved("0", 0, 1)).next(&over), Some(WorkplaceJob::Remove));

    let mut bench = Bench::ready();
    assert_eq!(bench.enter(saved("a", 1, 1)).next(&over), None);
    assert_eq!(bench.enter(kept("a")).next(&over), Some(WorkplaceJob::Remove));
    assert_eq!(bench.next(&Situation { is_read: true, ..over.clone() }), None);
    assert_eq!(bench.0.open().count(), 1);
    assert_eq!(bench.enter(Change::Removed { name: shop() }).next(&over), None);
    assert_eq!(bench.0.open().count(), 0);
}

#[test]
fn work_that_is_newer_than_a_decision_needs_another() {
    let mut bench = Bench::ready();
    assert_eq!(bench.enter(kept("a")).enter(saved("a", 1, 1)).worktree().fate, Some(Fate::Kept));
    assert_eq!(bench.enter(saved("b", 2, 1)).worktree().fate, None);
    assert_eq!(bench.next(&during(Phase::Over(at(1)))), None);
}

#[test]
fn a_failure_lasts_until_it_is_retried() {
    let hitch =
        FailedJob { chore: WorkplaceJob::Open, error: Error::internal("no"), unapproved: None };
    let mut bench = Bench::default();
    assert!(bench.enter(Change::Failed { hitch }).0.site(&id()).failed.is_some());
    bench.enter(Change::Retried { base: Some("v2".into()), without_setup: false });
    bench.enter(Change::Retried { base: None, without_setup: true });
    let site = bench.0.site(&id());
    assert_eq!((&site.failed, site.base.as_deref(), site.without_setup), (&None, Some("v2"), true));
}

#[test]
fn settings_are_tidied_kept_when_left_out_and_refused_when_they_leave_the_repository() {
    let set = |old: &Repository, mut input: serde_json::Value| {
        input["path"] = "/shop".into();
        settings::changed(old.clone(), &serde_json::from_value(input).unwrap())
    };
    let first = json!({ "setup": "a\r\nb", "base": "dev", "copy": ["./.env", "config\\local/"] });
    let first = set(&Repository::default(), first).unwrap();
    assert_eq!(first.copy, [".env", "config/local"]);
    let second = set(&first, json!({ "base": " " })).unwrap();
    assert_eq!((second.base, second.setup.as_deref()), (None, Some("a\nb")));
    for path in ["../secret", "a/.GIT/config", "~/.ssh", "C:\\key", ":(top)", "/"] {
        let refusal = set(&first, json!({ "copy": [path] })).unwrap_err();
        assert_eq!(refusal.code, Code::InvalidInput, "{path}");
    }
    assert_eq!(set(&first, json!({ "setup": "x".repeat(4001) })).unwrap_err().code, Code::TooLarge);
}

#[test]
fn any_file_to_copy_is_refused_or_stays_inside_the_repository_and_reads_back_the_same() {
    let set = |copy: &[String]| {
        let input = serde_json::from_value(json!({ "path": "/shop", "copy": copy })).unwrap();
        settings::changed(Repository::default(), &input).map(|it| it.copy)
    };
    let pieces = ["/", "\\", ".", "..", ".Git", "~", ":", "*", "a", "é", "\0", " "];
    let (mut lots, mut taken) = (fastrand::Rng::with_seed(8), 0);
    for _ in 0..2000 {
        let typed: String = (0..lots.usize(1..6)).filter_map(|_| lots.choice(pieces)).collect();
        let copy = (!typed.trim().is_empty()).then(|| set(std::slice::from_ref(&typed)));
        let Some(Ok(copy)) = copy else { continue };
        assert!(
            copy[0].split('/').all(|name| !["", ".", "..", ".Git"].contains(&name)),
            "{typed:?}"
        );
        assert_eq!(set(&copy).as_ref(), Ok(&copy), "{typed:?}");
        taken += 1;
    }
    assert!(taken > 200);
}
