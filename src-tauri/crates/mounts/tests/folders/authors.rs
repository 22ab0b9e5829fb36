//! Whose work a change is taken to be.

use std::{fs, thread::sleep, time::Duration};

use city_mounts::checkpoints::{Choice, Deed, Turn};
use city_protocol::{Code, change::Author};

use crate::site::{Site, does, now, only, runs};

/// Longer than the clock that dates files can stand still.
const A_WHILE: Duration = Duration::from_millis(80);

#[test]
fn what_the_owner_does_during_a_turn_is_shown_apart_and_left() {
    let site = Site::with(&["edited", "removed", "plan", "scratch"]);
    let mut turn = site.begin("ana");
    site.put("edited", "owner");
    site.edits(&mut turn, "plan", "agent");
    site.put("made", "owner");
    site.remove("removed");
    runs(&mut turn, || site.remove("scratch"));
    let change = turn.end().unwrap().unwrap();
    let listed = [
        "removed docs/scratch",
        "changed docs/plan",
        "other: removed docs/removed",
        "other: changed docs/edited",
        "other: added docs/made",
    ];
    assert_eq!(site.listed(&change), listed.map(|line| format!("{line} possible")));
    assert_eq!((change.files, change.others, change.unsure), (2, 3, 0));

    assert_eq!(site.undo(&change).undone, 2);
    assert_eq!(site.names(), ["edited", "made", "plan", "scratch"]);
    assert_eq!(["edited", "made", "plan"].map(|it| site.text(it)), ["owner", "owner", "plan"]);
    assert_eq!(site.undo_some(&change, &only("docs/made")).unwrap().undone, 1);
    assert_eq!(
        site.undo_some(&change, &Choice { others: true, ..Choice::default() }).unwrap().undone,
        2
    );
    assert_eq!(site.redo(&change).undone, 5);
    assert_eq!(["edited", "made", "plan"].map(|it| site.text(it)), ["owner", "owner", "agent"]);
}

#[test]
fn what_the_owner_saved_just_before_the_agent_wrote_over_it_is_what_comes_back() {
    let site = Site::with(&["plan"]);
    let mut turn = site.begin("ana");
    ["plan", "new"].iter().for_each(|path| site.put(path, "owner"));
    site.edits(&mut turn, "plan", "agent");
    runs(&mut turn, || site.remove("new"));
    site.undo(&turn.end().unwrap().unwrap());
    assert_eq!(["plan", "new"].map(|path| site.text(path)), ["owner"; 2]);
}

#[test]
fn an_edit_between_two_of_the_agent_s_stays_with_the_first_version_beside_it() {
    let site = Site::with(&["plan"]);
    let mut turn = site.begin("ana");
    site.edits(&mut turn, "plan", "agent");
    site.put("plan", "owner");
    site.edits(&mut turn, "plan", "agent again");
    site.undo(&turn.end().unwrap().unwrap());
    assert_eq!([site.text("plan"), site.text("plan (earlier version)")], ["owner", "plan"]);
}

#[test]
fn a_turn_that_only_talks_has_no_change_whatever_the_owner_does() {
    let site = Site::with(&["plan"]);
    let turn = site.begin("ana");
    site.put("plan", "owner");
    assert_eq!(turn.end().unwrap(), None);
}

#[test]
fn a_long_command_is_unsure_of_all_that_it_does_not_name() {
    let site = Site::with(&["a.txt", "data.txt"]);
    let mut turn = site.begin("ana");
    turn.began(1, Deed::Command("sort -o a.txt a.txt".into()), now() - 60_000_000_000).unwrap();
    ["a.txt", "data.txt"].iter().for_each(|path| site.put(path, "sorted"));
    let change = turn.end().unwrap().unwrap();
    let authors = site.rows(&change).into_iter().map(|row| (row.by, row.evidence.is_some()));
    assert_eq!(Vec::from_iter(authors), [(Author::Agent, false), (Author::Unsure, true)]);
    assert_eq!((change.unsure, site.undo(&change).undone), (1, 2));
}

#[test]
fn a_command_that_waits_for_leave_has_not_begun() {
    let site = Site::with(&["a", "b"]);
    let mut turn = site.begin("ana");
    turn.began(1, Deed::Command("./tidy".into()), now()).unwrap();
    turn.withdraw(1);
    site.put("a", "owner");
    runs(&mut turn, || site.put("b", "agent"));
    let listed = ["changed docs/b possible", "other: changed docs/a possible"];
    assert_eq!(site.listed(&turn.end().unwrap().unwrap()), listed);
}

#[test]
fn all_is_the_work_of_a_runtime_that_reports_nothing_but_what_is_open_in_an_office_program() {
    let site = Site::with(&["a.docx", "~$a.docx", "b.txt"]);
    let silent = Turn { is_reported: false, ..site.turn_of("ana") };
    let turn = site.open().begin(&silent, &|| false).unwrap();
    ["a.docx", "b.txt"].iter().for_each(|path| site.put(path, "new"));
    let change = turn.end().unwrap().unwrap();
    site.remove("~$a.docx");
    assert_eq!((change.unsure, site.undo(&change).undone), (1, 1));
    assert_eq!([site.text("a.docx"), site.text("b.txt")], ["new", "b.txt"]);
}

#[test]
fn agents_that_share_a_folder_each_undo_their_own_and_hold_back_an_undo() {
    let site = Site::with(&["a", "b"]);
    let [mut ana, mut bo] = ["ana", "bo"].map(|agent| site.begin(agent));
    does(&mut ana, Deed::Command("./tidy".into()), || {
        site.put("a", "ana");
        site.edits(&mut bo, "b", "bo");
    });
    let anas = ana.end().unwrap().unwrap();
    assert_eq!(site.checkpoints.recover().unwrap(), []);
    assert_eq!(site.undo_some(&anas, &Choice::default()).unwrap_err().code, Code::Conflict);
    let bos = bo.end().unwrap().unwrap();
    assert_eq!([&anas, &bos].map(|it| it.alongside[0].agent.as_str()), ["bo", "ana"]);
    assert_eq!(site.rows(&anas)[1].evidence.as_deref(), Some("It is the work of “bo”."));
    site.undo(&anas);
    assert_eq!([site.text("a"), site.text("b")], ["a", "bo"]);
    assert_eq!(site.listed(&bos), ["changed docs/b possible", "other: changed docs/a possible"]);
}

#[test]
fn a_file_that_was_moved_from_where_no_copy_is_kept_stays() {
    let site = Site::with(&["node_modules/notes"]);
    sleep(A_WHILE);
    let change = site.turn(|| fs::rename(site.at("node_modules/notes"), site.at("notes")).unwrap());
    site.undo(&change);
    assert_eq!(site.listed(&change), ["other: added docs/notes possible"]);
    assert_eq!(site.text("notes"), "node_modules/notes");
}

#[test]
fn a_turn_that_was_cut_short_is_not_blamed_for_what_came_after() {
    let site = Site::with(&["a", "b", "c"]);
    let mut turn = site.begin("ana");
    site.edits(&mut turn, "a", "agent");
    turn.before(2, Deed::Command("./tidy".into())).unwrap();
    site.put("b", "agent");
    sleep(A_WHILE);
    turn.beat();
    drop(turn);
    sleep(A_WHILE);
    ["c", "d"].iter().for_each(|path| site.put(path, "owner"));
    site.checkpoints.tidy(jiff::Timestamp::now().into()).unwrap();
    let change = site.checkpoints.recover().unwrap().remove(0);
    assert!(change.cut_short);
    site.undo(&change);
    assert_eq!(["a", "b", "c", "d"].map(|path| site.text(path)), ["a", "b", "owner", "owner"]);
}

#[test]
fn what_goes_after_a_turn_can_be_had_again_and_an_undo_then_is_no_change() {
    let site = Site::with(&["a", "b"]);
    let change = site.turn(|| site.put("a", "agent"));
    let afterwards = Turn { after_turn: true, ..site.turn_of("ana") };
    let watch = site.open().begin(&afterwards, &|| false).unwrap();
    sleep(A_WHILE);
    site.undo(&change);
    site.remove("b");
    let later = watch.end().unwrap().unwrap();
    assert_eq!(site.listed(&later), ["other: removed docs/b possible"]);
    site.undo_some(&later, &only("docs/b")).unwrap();
    assert_eq!([site.text("a"), site.text("b")], ["a", "b"]);
}

#[test]
fn what_goes_in_a_turn_that_may_act_unseen_can_be_had_again() {
    for is_known_runtime in [true, false] {
        let site = Site::with(&["a"]);
        let turn = Turn { is_reported: is_known_runtime, ..site.turn_of("ana") };
        let mut turn = site.open().begin(&turn, &|| false).unwrap();
        if is_known_runtime {
            turn.has_leftovers()
        } else {
            turn.is_reported()
        }
        site.remove("a");
        site.undo_some(&turn.end().unwrap().unwrap(), &only("docs/a")).unwrap();
        assert_eq!(site.text("a"), "a");
    }
}

#[test]
fn what_the_owner_saves_under_a_runtime_that_reports_nothing_outlives_its_next_write() {
    let site = Site::with(&["plan.md"]);
    let silent = Turn { is_reported: false, ..site.turn_of("ana") };
    let mut turn = site.open().begin(&silent, &|| false).unwrap();
    site.put("plan.md", "owner's plan");
    site.put("new", "owner's note");
    turn.glance().unwrap();
    site.put("plan.md", "agent");
    site.remove("new");
    let change = turn.end().unwrap().unwrap();
    let listed = ["changed docs/plan.md", "other: removed docs/new", "other: removed docs/plan.md"];
    assert_eq!(site.listed(&change), listed.map(|line| format!("{line} possible")));

    site.checkpoints.tidy(jiff::Timestamp::now().into()).unwrap();
    site.undo_some(&change, &Choice { others: true, ..Choice::default() }).unwrap();
    let texts = ["plan.md", "plan (earlier version).md", "new"].map(|path| site.text(path));
    assert_eq!(texts, ["plan.md", "owner's plan", "owner's note"]);
}

#[test]
fn a_repository_that_comes_after_the_cage_was_made_is_copied() {
    let site = Site::with(&["old/.git/HEAD", "again/.git/HEAD", "../moved/.git/HEAD", ".GIT/a"]);
    let caged = Turn { is_git_guarded: true, ..site.turn_of("ana") };
    let mut turn = site.open().begin(&caged, &|| false).unwrap();
    sleep(A_WHILE);
    site.remove("again/.git");
    ["again/.git/HEAD", "new/.git/HEAD"].iter().for_each(|path| site.put(path, "owner"));
    fs::rename(site.root.join("moved"), site.at("moved")).unwrap();
    let before = site.names();
    runs(&mut turn, || {
        ["again", "new", "moved", ".GIT"].iter().for_each(|path| site.remove(path));
        site.put("old/.git/HEAD", "the cage's business");
    });
    site.undo(&turn.end().unwrap().unwrap());
    assert_eq!(site.names(), before);
    assert_eq!(site.text("old/.git/HEAD"), "the cage's business");
}

#[test]
fn what_the_owner_saves_during_a_command_outlives_that_command() {
    let site = Site::with(&["plan"]);
    let mut turn = site.begin("ana");
    turn.before(1, Deed::Command("./build > log && ./draft > plan".into())).unwrap();
    site.put("plan", "owner");
    for lines in 1..4 {
        site.put("log", "line\n".repeat(lines));
        turn.glance().unwrap();
    }
    site.put("plan", "agent");
    let change = turn.end().unwrap().unwrap();
    let listed = ["added docs/log", "changed docs/plan", "other: removed docs/plan"];
    assert_eq!(site.listed(&change), listed.map(|line| format!("{line} possible")));
    site.undo_some(&change, &Choice { others: true, ..Choice::default() }).unwrap();
    assert_eq!([site.text("plan"), site.text("plan (earlier version)")], ["plan", "owner"]);
}
