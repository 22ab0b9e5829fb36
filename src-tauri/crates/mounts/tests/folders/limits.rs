//! What there is no room to copy, and what is forgotten.

use std::{fs, time::Duration};

use city_mounts::checkpoints::Limits;
use jiff::Timestamp;

use crate::desk::{Desk, runs};

const MIB: usize = 1 << 20;

/// All that the store's copies hold.
fn stored(desk: &Desk) -> Vec<u8> {
    let copies = fs::read_dir(desk.root.join("private/copies")).unwrap();
    copies.flat_map(|entry| fs::read(entry.unwrap().path()).unwrap()).collect()
}

fn holds(bytes: &[u8], text: &str) -> bool {
    bytes.windows(text.len()).any(|window| window == text.as_bytes())
}

fn days_on(days: u64) -> city_protocol::Time {
    (Timestamp::now() + Duration::from_secs(days * 24 * 60 * 60)).into()
}

#[test]
fn large_files_cost_no_smaller_one_its_copy_and_outlive_their_removal_themselves() {
    let desk = Desk::limited(&["z.txt"], Limits { folder_bytes: 3 << 20, ..Limits::default() });
    desk.put("clip.mov", vec![1; 2 * MIB]);
    desk.put("a film.mov", vec![2; 4 * MIB]);
    let (before, mut turn) = (desk.picture(), desk.begin("ana"));
    // Where there are clones, nothing is too large.
    let clones = fs::read_dir(desk.root.join("private/copies")).unwrap();
    let clones = clones.flatten().any(|it| it.path().extension().is_some_and(|it| it == "clone"));
    let places = Vec::from_iter(turn.unkept.iter().flat_map(|it| it.places.clone()));
    assert_eq!(places, if clones { vec![] } else { vec![desk.at("a film.mov")] });
    assert_eq!(desk.unkept().as_ref(), turn.unkept.first());

    runs(&mut turn, || {
        desk.remove("a film.mov");
        ["clip.mov", "z.txt"].iter().for_each(|path| desk.put(path, "agent"));
    });
    let change = turn.end().unwrap().unwrap();
    desk.checkpoints.tidy(days_on(1)).unwrap();
    assert_eq!(desk.undo(&change).undone, 3);
    assert!(desk.picture() == before);
}

#[test]
fn a_folder_with_too_many_files_is_left_out_alone() {
    let desk =
        Desk::limited(&["a", "mail/notes", "z/b"], Limits { entries: 10, ..Limits::default() });
    (0..20).for_each(|number| desk.put(format!("mail/all/{number}"), ""));
    let unkept = desk.unkept().unwrap();
    assert_eq!(
        unkept.notes,
        ["No copy can be kept of “mail/all”: it holds too many files to copy."]
    );
    assert_eq!(desk.begin("bo").unkept[0].places, [desk.at("mail/all")]);
    let change = desk.turn(|| ["a", "mail/notes", "z/b"].iter().for_each(|path| desk.remove(path)));
    assert_eq!(desk.undo(&change).undone, 3);
}

#[test]
fn very_many_files_with_no_copy_are_fenced_by_their_folders() {
    let desk = Desk::with(&["notes/a", "notes/.b.icloud"]);
    (0..500).for_each(|number| desk.put(format!("photos/.{number}.icloud"), ""));
    let unkept = desk.unkept().unwrap();
    assert_eq!(unkept.places, [desk.at("notes/.b.icloud"), desk.at("photos")]);
    assert!(unkept.notes[0].ends_with("The same goes for 500 more."));
}

#[test]
fn a_turn_that_floods_the_folder_can_still_be_undone_for_what_was_there() {
    let desk = Desk::limited(&["z"], Limits { entries: 2, ..Limits::default() });
    let change =
        desk.turn(|| ('a'..='z').for_each(|it| desk.put(it.to_string(), it.to_string().repeat(2))));
    assert!(!change.complete);
    desk.undo(&change);
    assert_eq!(desk.text("z"), "z");
}

#[test]
fn no_later_turn_can_flush_out_an_earlier_one_s_copies() {
    let desk = Desk::limited(&["a"], Limits { city_bytes: 3 << 20, ..Limits::default() });
    let first = desk.turn(|| desk.remove("a"));
    for byte in 1..5 {
        desk.turn(|| {
            drop(fs::remove_file(desk.at("flood")));
            desk.put("flood", vec![byte; 2 * MIB]);
        });
        desk.checkpoints.tidy(days_on(1)).unwrap();
    }
    assert_eq!(desk.undo(&first).undone, 1);
}

#[test]
fn a_content_is_stored_once_and_erased_when_nothing_needs_it() {
    let desk = Desk::with(&["the owner's secret", "stays"]);
    ["same", "twin"].iter().for_each(|path| desk.put(path, [7; 100_000]));
    desk.try_turn(|| {});
    assert!(stored(&desk).len() < 110_000);
    desk.remove("the owner's secret");
    let change = desk.turn(|| desk.remove("stays"));
    desk.checkpoints.tidy(days_on(29)).unwrap();
    assert!(!holds(&stored(&desk), "secret"));
    desk.undo(&change);
    assert_eq!(desk.text("stays"), "stays");

    let mut turn = desk.begin("ana");
    runs(&mut turn, || desk.remove("stays"));
    desk.checkpoints.tidy(days_on(31)).unwrap();
    assert_eq!(desk.undo(&turn.end().unwrap().unwrap()).undone, 1);
    desk.checkpoints.tidy(days_on(31)).unwrap();
    assert_eq!((stored(&desk).len(), desk.checkpoints.changes().unwrap().len()), (0, 0));
}

#[test]
fn a_stopped_checkpoint_stores_nothing() {
    let desk = Desk::with(&["a"]);
    assert!(desk.open().begin(&desk.turn_of("ana"), &|| true).is_err());
    assert!(stored(&desk).is_empty());
}

#[test]
fn a_film_leaves_room_for_a_document_that_comes_later() {
    let desk = Desk::limited(&[], Limits { city_bytes: 9 << 20, ..Limits::default() });
    desk.put("film.mov", vec![1; 8 * MIB]);
    desk.try_turn(|| {});
    desk.put("scan.pdf", vec![2; 2 * MIB]);
    assert!(desk.begin("ana").unkept.iter().all(|it| it.places == [desk.at("film.mov")]));
}

#[test]
fn a_change_keeps_no_word_of_the_commands_that_made_it() {
    let desk = Desk::with(&["a", "b"]);
    let is_kept = || {
        let records = fs::read_dir(desk.root.join("private/turns")).unwrap();
        records.flatten().any(|it| holds(&fs::read(it.path()).unwrap(), "./tidy"))
    };
    desk.turn(|| desk.remove("a"));
    assert!(!is_kept());

    let alongside = desk.begin("bo");
    let change = desk.turn(|| desk.remove("b"));
    assert!(is_kept());
    assert_eq!(alongside.end().unwrap(), None);
    desk.checkpoints.tidy(days_on(1)).unwrap();
    assert_eq!((is_kept(), desk.undo(&change).undone), (false, 1));
}

#[test]
fn a_file_that_is_written_all_the_time_is_not_copied_at_every_glance() {
    let desk = Desk::with(&["shop.db"]);
    let mut turn = desk.begin("ana");
    for byte in 0..8 {
        desk.put("shop.db", vec![byte; 15 * MIB]);
        turn.glance().unwrap();
    }
    assert_eq!(stored(&desk).len() / (15 * MIB), 3);
}
