//! Whose work a change is taken to be.

use std::{fs, thread::sleep, time::Duration};

use city_mounts::checkpoints::{Choice, Deed, Turn};
use city_protocol::{Code, change::Author};

use crate::desk::{Desk, does, now, only, runs};

/// Longer than the clock that dates files can stand still.
const A_WHILE: Duration = Duration::from_millis(80);

#[test]
fn what_the_owner_does_during_a_turn_is_shown_apart_and_left() {
    let desk = Desk::with(&["edited", "removed", "plan", "scratch"]);
    let mut turn = desk.begin("ana");
    desk.put("edited", "owner");
    desk.edits(&mut turn, "plan", "agent");
    desk.put("made", "owner");
    desk.remove("removed");
    runs(&mut turn, || desk.remove("scratch"));
    let change = turn.end().unwrap().unwrap();
    let listed = [
        "removed docs/scratch",
        "changed docs/plan",
        "other: removed docs/removed",
        "other: changed docs/edited",
        "other: added docs/made",
    ];
    assert_eq!(desk.listed(&change), listed.map(|line| format!("{line} possible")));
    assert_eq!((change.files, change.others, change.unsure), (2, 3, 0));

    assert_eq!(desk.undo(&change).undone, 2);
    assert_eq!(desk.names(), ["edited", "made", "plan", "scratch"]);
    assert_eq!(["edited", "made", "plan"].map(|it| desk.text(it)), ["owner", "owner", "plan"]);
    assert_eq!(desk.undo_some(&change, &only("docs/made")).unwrap().undone, 1);
    assert_eq!(
        desk.undo_some(&change, &Choice { others: true, ..Choice::default() }).unwrap().undone,
        2
    );
    assert_eq!(desk.redo(&change).undone, 5);
    assert_eq!(["edited", "made", "plan"].map(|it| desk.text(it)), ["owner", "owner", "agent"]);
}

#[test]
fn what_the_owner_saved_just_before_the_agent_wrote_over_it_is_what_comes_back() {
    let desk = Desk::with(&["plan"]);
    let mut turn = desk.begin("ana");
    ["plan", "new"].iter().for_each(|path| desk.put(path, "owner"));
    desk.edits(&mut turn, "plan", "agent");
    runs(&mut turn, || desk.remove("new"));
    desk.undo(&turn.end().unwrap().unwrap());
    assert_eq!(["plan", "new"].map(|path| desk.text(path)), ["owner"; 2]);
}

#[test]
fn an_edit_between_two_of_the_agent_s_stays_with_the_first_version_beside_it() {
    let desk = Desk::with(&["plan"]);
    let mut turn = desk.begin("ana");
    desk.edits(&mut turn, "plan", "agent");
    desk.put("plan", "owner");
    desk.edits(&mut turn, "plan", "agent again");
    desk.undo(&turn.end().unwrap().unwrap());
    assert_eq!([desk.text("plan"), desk.text("plan (earlier version)")], ["owner", "plan"]);
}

#[test]
fn a_turn_that_only_talks_has_no_change_whatever_the_owner_does() {
    let desk = Desk::with(&["plan"]);
    let turn = desk.begin("ana");
    desk.put("plan", "owner");
    assert_eq!(turn.end().unwrap(), None);
}

#[test]
fn a_long_command_is_unsure_of_all_that_it_does_not_name() {
    let desk = Desk::with(&["a.txt", "data.txt"]);
    let mut turn = desk.begin("ana");
    turn.began(1, Deed::Command("sort -o a.txt a.txt".into()), now() - 60_000_000_000).unwrap();
    ["a.txt", "data.txt"].iter().for_each(|path| desk.put(path, "sorted"));
    let change = turn.end().unwrap().unwrap();
    let authors = desk.rows(&change).into_iter().map(|row| (row.by, row.evidence.is_some()));
    assert_eq!(Vec::from_iter(authors), [(Author::Agent, false), (Author::Unsure, true)]);
    assert_eq!((change.unsure, desk.undo(&change).undone), (1, 2));
}

#[test]
fn a_command_that_waits_for_leave_has_not_begun() {
    let desk = Desk::with(&["a", "b"]);
    let mut turn = desk.begin("ana");
    turn.began(1, Deed::Command("./tidy".into()), now()).unwrap();
    turn.withdraw(1);
    desk.put("a", "owner");
    runs(&mut turn, || desk.put("b", "agent"));
    let listed = ["changed docs/b possible", "other: changed docs/a possible"];
    assert_eq!(desk.listed(&turn.end().unwrap().unwrap()), listed);
}

#[test]
fn all_is_the_work_of_a_runtime_that_reports_nothing_but_what_is_open_in_an_office_program() {
    let desk = Desk::with(&["a.docx", "~$a.docx", "b.txt"]);
    let silent = Turn { is_reported: false, ..desk.turn_of("ana") };
    let turn = desk.open().begin(&silent, &|| false).unwrap();
    ["a.docx", "b.txt"].iter().for_each(|path| desk.put(path, "new"));
    let change = turn.end().unwrap().unwrap();
    desk.remove("~$a.docx");
    assert_eq!((change.unsure, desk.undo(&change).undone), (1, 1));
    assert_eq!([desk.text("a.docx"), desk.text("b.txt")], ["new", "b.txt"]);
}

#[test]
fn agents_that_share_a_folder_each_undo_their_own_and_hold_back_an_undo() {
    let desk = Desk::with(&["a", "b"]);
    let [mut ana, mut bo] = ["ana", "bo"].map(|agent| desk.begin(agent));
    does(&mut ana, Deed::Command("./tidy".into()), || {
        desk.put("a", "ana");
        desk.edits(&mut bo, "b", "bo");
    });
    let anas = ana.end().unwrap().unwrap();
    assert_eq!(desk.checkpoints.recover().unwrap(), []);
    assert_eq!(desk.undo_some(&anas, &Choice::default()).unwrap_err().code, Code::Conflict);
    let bos = bo.end().unwrap().unwrap();
    assert_eq!([&anas, &bos].map(|it| it.alongside[0].agent.as_str()), ["bo", "ana"]);
    assert_eq!(desk.rows(&anas)[1].evidence.as_deref(), Some("It is the work of “bo”."));
    desk.undo(&anas);
    assert_eq!([desk.text("a"), desk.text("b")], ["a", "bo"]);
    assert_eq!(desk.listed(&bos), ["changed docs/b possible", "other: changed docs/a possible"]);
}

#[test]
fn a_file_that_was_moved_from_where_no_copy_is_kept_stays() {
    let desk = Desk::with(&["node_modules/notes"]);
    sleep(A_WHILE);
    let change = desk.turn(|| fs::rename(desk.at("node_modules/notes"), desk.at("notes")).unwrap());
    desk.undo(&change);
    assert_eq!(desk.listed(&change), ["other: added docs/notes possible"]);
    assert_eq!(desk.text("notes"), "node_modules/notes");
}

#[test]
fn a_turn_that_was_cut_short_is_not_blamed_for_what_came_after() {
    let desk = Desk::with(&["a", "b", "c"]);
    let mut turn = desk.begin("ana");
    desk.edits(&mut turn, "a", "agent");
    turn.before(2, Deed::Command("./tidy".into())).unwrap();
    desk.put("b", "agent");
    sleep(A_WHILE);
    turn.beat();
    drop(turn);
    sleep(A_WHILE);
    ["c", "d"].iter().for_each(|path| desk.put(path, "owner"));
    desk.checkpoints.tidy(jiff::Timestamp::now().into()).unwrap();
    let change = desk.checkpoints.recover().unwrap().remove(0);
    assert!(change.cut_short);
    desk.undo(&change);
    assert_eq!(["a", "b", "c", "d"].map(|path| desk.text(path)), ["a", "b", "owner", "owner"]);
}

#[test]
fn what_goes_after_a_turn_can_be_had_again_and_an_undo_then_is_no_change() {
    let desk = Desk::with(&["a", "b"]);
    let change = desk.turn(|| desk.put("a", "agent"));
    let afterwards = Turn { after_turn: true, ..desk.turn_of("ana") };
    let watch = desk.open().begin(&afterwards, &|| false).unwrap();
    sleep(A_WHILE);
    desk.undo(&change);
    desk.remove("b");
    let later = watch.end().unwrap().unwrap();
    assert_eq!(desk.listed(&later), ["other: removed docs/b possible"]);
    desk.undo_some(&later, &only("docs/b")).unwrap();
    assert_eq!([desk.text("a"), desk.text("b")], ["a", "b"]);
}

#[test]
fn what_goes_in_a_turn_that_may_act_unseen_can_be_had_again() {
    for is_known_runtime in [true, false] {
        let desk = Desk::with(&["a"]);
        let turn = Turn { is_reported: is_known_runtime, ..desk.turn_of("ana") };
        let mut turn = desk.open().begin(&turn, &|| false).unwrap();
        if is_known_runtime {
            turn.has_leftovers()
        } else {
            turn.is_reported()
        }
        desk.remove("a");
        desk.undo_some(&turn.end().unwrap().unwrap(), &only("docs/a")).unwrap();
        assert_eq!(desk.text("a"), "a");
    }
}

#[test]
fn what_the_owner_saves_under_a_runtime_that_reports_nothing_outlives_its_next_write() {
    let desk = Desk::with(&["plan.md"]);
    let silent = Turn { is_reported: false, ..desk.turn_of("ana") };
    let mut turn = desk.open().begin(&silent, &|| false).unwrap();
    desk.put("plan.md", "owner's plan");
    desk.put("new", "owner's note");
    turn.glance().unwrap();
    desk.put("plan.md", "agent");
    desk.remove("new");
    let change = turn.end().unwrap().unwrap();
    let listed = ["changed docs/plan.md", "other: removed docs/new", "other: removed docs/plan.md"];
    assert_eq!(desk.listed(&change), listed.map(|line| format!("{line} possible")));

    desk.checkpoints.tidy(jiff::Timestamp::now().into()).unwrap();
    desk.undo_some(&change, &Choice { others: true, ..Choice::default() }).unwrap();
    let texts = ["plan.md", "plan (earlier version).md", "new"].map(|path| desk.text(path));
    assert_eq!(texts, ["plan.md", "owner's plan", "owner's note"]);
}

#[test]
fn a_repository_that_comes_after_the_cage_was_made_is_copied() {
    let desk = Desk::with(&["old/.git/HEAD", "again/.git/HEAD", "../moved/.git/HEAD", ".GIT/a"]);
    let caged = Turn { is_git_guarded: true, ..desk.turn_of("ana") };
    let mut turn = desk.open().begin(&caged, &|| false).unwrap();
    sleep(A_WHILE);
    desk.remove("again/.git");
    ["again/.git/HEAD", "new/.git/HEAD"].iter().for_each(|path| desk.put(path, "owner"));
    fs::rename(desk.root.join("moved"), desk.at("moved")).unwrap();
    let before = desk.names();
    runs(&mut turn, || {
        ["again", "new", "moved", ".GIT"].iter().for_each(|path| desk.remove(path));
        desk.put("old/.git/HEAD", "the cage's business");
    });
    desk.undo(&turn.end().unwrap().unwrap());
    assert_eq!(desk.names(), before);
    assert_eq!(desk.text("old/.git/HEAD"), "the cage's business");
}

#[test]
fn what_the_owner_saves_during_a_command_outlives_that_command() {
    let desk = Desk::with(&["plan"]);
    let mut turn = desk.begin("ana");
    turn.before(1, Deed::Command("./build > log && ./draft > plan".into())).unwrap();
    desk.put("plan", "owner");
    for lines in 1..4 {
        desk.put("log", "line\n".repeat(lines));
        turn.glance().unwrap();
    }
    desk.put("plan", "agent");
    let change = turn.end().unwrap().unwrap();
    let listed = ["added docs/log", "changed docs/plan", "other: removed docs/plan"];
    assert_eq!(desk.listed(&change), listed.map(|line| format!("{line} possible")));
    desk.undo_some(&change, &Choice { others: true, ..Choice::default() }).unwrap();
    assert_eq!([desk.text("plan"), desk.text("plan (earlier version)")], ["plan", "owner"]);
}
