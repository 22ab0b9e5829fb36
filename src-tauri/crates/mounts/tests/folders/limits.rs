//! What is too large to protect, and what is forgotten.

use std::{fs, time::Duration};

use city_mounts::checkpoints::{Checkpoints, Limits, protection};
use city_protocol::Code;
use jiff::Timestamp;

use crate::desk::Desk;

fn stored(desk: &Desk) -> u32 {
    let database = rusqlite::Connection::open(desk.root.join("private/checkpoints.sqlite3"));
    let sql = "SELECT coalesce(sum(length(bytes)), 0) FROM contents";
    database.unwrap().query_row(sql, [], |row| row.get(0)).unwrap()
}

#[test]
fn a_folder_that_is_too_large_says_so_beforehand_and_when_its_turn_begins() {
    let by_count = Limits { entries: 2, ..Limits::default() };
    let by_size = Limits { mount_bytes: 2, ..Limits::default() };
    for (limits, says) in [(by_count, "more than 2 files"), (by_size, "more than 1 MiB")] {
        let desk = Desk::limited(&["a", "b", "c"], limits.clone());
        let told = protection(&desk.mounts[0], &[], &limits);
        assert!(!told.protected && told.notes[0].contains(says), "{told:?}");
        assert_eq!(desk.begin("ana").unprotected, [(told.mount, told.notes[0].clone())]);
        assert_eq!(desk.try_turn(|| desk.remove("a")), None);
    }
}

#[test]
fn large_and_online_only_files_are_left_out_by_name_and_never_removed() {
    let limits = Limits { file_bytes: 5, ..Limits::default() };
    let desk = Desk::limited(&["a", "film.mov", ".b.icloud", ".c.icloud"], limits.clone());
    let told = protection(&desk.mounts[0], &[], &limits);
    assert!(told.protected && told.notes[1].starts_with("“film.mov” is left out: it is larger"));
    assert!(told.notes[0].contains("online only") && told.notes[0].ends_with("for 1 more."));

    let change = desk.turn(|| fs::rename(desk.at("film.mov"), desk.at("moved.mov")).unwrap());
    assert_eq!(desk.undo(&change).not_undone, 2);
    assert_eq!(desk.text("moved.mov"), "film.mov");
}

#[test]
fn a_turn_that_floods_the_folder_can_still_be_undone_for_what_was_there() {
    let desk = Desk::limited(&["z"], Limits { entries: 2, ..Limits::default() });
    let change = desk.turn(|| ["a", "b", "c", "z"].iter().for_each(|it| desk.put(it, "agent")));
    assert_eq!((change.complete, desk.undo(&change).undone), (false, 3));
    assert_eq!(desk.text("z"), "z");
}

#[test]
fn content_is_stored_once_and_goes_with_the_oldest_changes() {
    const SIZE: usize = 100_000;
    let desk = Desk::limited(&[], Limits { history_bytes: 250_000, ..Limits::default() });
    let copies = || stored(&desk) as usize / SIZE;
    ["same", "twin", "a"].iter().for_each(|path| desk.put(path, [0; SIZE]));
    let changes = [1, 2, 3, 4, 5].map(|byte| desk.turn(|| desk.put("a", [byte; SIZE])));
    assert_eq!(copies(), 6);

    desk.checkpoints.tidy(Timestamp::now().into()).unwrap();
    assert_eq!(desk.checkpoints.changes().unwrap(), [changes[4].clone(), changes[3].clone()]);
    assert_eq!(copies(), 4);
    assert_eq!(desk.checkpoints.undo(&changes[0].id, None).unwrap_err().code, Code::NotFound);
    assert_eq!([4, 3].map(|turn| desk.undo(&changes[turn]).undone), [1, 1]);
    assert_eq!(fs::read(desk.at("a")).unwrap(), [3; SIZE]);
}

#[test]
fn age_clears_everything_but_a_running_turn_s_checkpoint() {
    let desk = Desk::with(&["a"]);
    let next_month = (Timestamp::now() + Duration::from_secs(31 * 24 * 60 * 60)).into();
    let change = desk.turn(|| {
        desk.remove("a");
        desk.checkpoints.tidy(next_month).unwrap();
    });
    desk.undo(&change);
    assert_eq!(desk.text("a"), "a");
    desk.checkpoints.tidy(next_month).unwrap();
    assert_eq!((stored(&desk), desk.checkpoints.changes().unwrap().len()), (0, 0));
}

#[test]
fn a_stopped_checkpoint_stores_nothing_and_a_damaged_store_begins_again() {
    let mut desk = Desk::with(&["a"]);
    assert!(desk.checkpoints.begin(&desk.turn_of("ana"), &|| true).is_err());
    assert_eq!(stored(&desk), 0);

    let damaged = desk.root.join("damaged");
    fs::create_dir(&damaged).unwrap();
    fs::write(damaged.join("checkpoints.sqlite3"), [7; 5000]).unwrap();
    desk.checkpoints = Checkpoints::open(&damaged, Limits::default()).unwrap();
    assert_eq!(desk.undo(&desk.turn(|| desk.remove("a"))).undone, 1);
}
