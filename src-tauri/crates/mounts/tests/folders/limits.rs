//! What there is no room to copy, and what is forgotten.

use std::{fs, time::Duration};

use city_mounts::checkpoints::Limits;
use jiff::Timestamp;

use crate::site::{Site, runs};

const MIB: usize = 1 << 20;

/// All that the store's copies hold.
fn stored(site: &Site) -> Vec<u8> {
    let copies = fs::read_dir(site.root.join("private/copies")).unwrap();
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
    let site = Site::limited(&["z.txt"], Limits { folder_bytes: 3 << 20, ..Limits::default() });
    site.put("clip.mov", vec![1; 2 * MIB]);
    site.put("a film.mov", vec![2; 4 * MIB]);
    let (before, mut turn) = (site.picture(), site.begin("ana"));
    // Where there are clones, nothing is too large.
    let clones = fs::read_dir(site.root.join("private/copies")).unwrap();
    let clones = clones.flatten().any(|it| it.path().extension().is_some_and(|it| it == "clone"));
    let places = Vec::from_iter(turn.unkept.iter().flat_map(|it| it.places.clone()));
    assert_eq!(places, if clones { vec![] } else { vec![site.at("a film.mov")] });
    assert_eq!(site.unkept().as_ref(), turn.unkept.first());

    runs(&mut turn, || {
        site.remove("a film.mov");
        ["clip.mov", "z.txt"].iter().for_each(|path| site.put(path, "agent"));
    });
    let change = turn.end().unwrap().unwrap();
    site.checkpoints.tidy(days_on(1)).unwrap();
    assert_eq!(site.undo(&change).undone, 3);
    assert!(site.picture() == before);
}

#[test]
fn a_folder_with_too_many_files_is_left_out_alone() {
    let site =
        Site::limited(&["a", "mail/notes", "z/b"], Limits { entries: 10, ..Limits::default() });
    (0..20).for_each(|number| site.put(format!("mail/all/{number}"), ""));
    let unkept = site.unkept().unwrap();
    assert_eq!(
        unkept.notes,
        ["No copy can be kept of “mail/all”: it holds too many files to copy."]
    );
    assert_eq!(site.begin("bo").unkept[0].places, [site.at("mail/all")]);
    let change = site.turn(|| ["a", "mail/notes", "z/b"].iter().for_each(|path| site.remove(path)));
    assert_eq!(site.undo(&change).undone, 3);
}

#[test]
fn very_many_files_with_no_copy_are_fenced_by_their_folders() {
    let site = Site::with(&["notes/a", "notes/.b.icloud"]);
    (0..500).for_each(|number| site.put(format!("photos/.{number}.icloud"), ""));
    let unkept = site.unkept().unwrap();
    assert_eq!(unkept.places, [site.at("notes/.b.icloud"), site.at("photos")]);
    assert!(unkept.notes[0].ends_with("The same goes for 500 more."));
}

#[test]
fn a_turn_that_floods_the_folder_can_still_be_undone_for_what_was_there() {
    let site = Site::limited(&["z"], Limits { entries: 2, ..Limits::default() });
    let change =
        site.turn(|| ('a'..='z').for_each(|it| site.put(it.to_string(), it.to_string().repeat(2))));
    assert!(!change.complete);
    site.undo(&change);
    assert_eq!(site.text("z"), "z");
}

#[test]
fn no_later_turn_can_flush_out_an_earlier_one_s_copies() {
    let site = Site::limited(&["a"], Limits { city_bytes: 3 << 20, ..Limits::default() });
    let first = site.turn(|| site.remove("a"));
    for byte in 1..5 {
        site.turn(|| {
            drop(fs::remove_file(site.at("flood")));
            site.put("flood", vec![byte; 2 * MIB]);
        });
        site.checkpoints.tidy(days_on(1)).unwrap();
    }
    assert_eq!(site.undo(&first).undone, 1);
}

#[test]
fn a_content_is_stored_once_and_erased_when_nothing_needs_it() {
    let site = Site::with(&["the owner's secret", "stays"]);
    ["same", "twin"].iter().for_each(|path| site.put(path, [7; 100_000]));
    site.try_turn(|| {});
    assert!(stored(&site).len() < 110_000);
    site.remove("the owner's secret");
    let change = site.turn(|| site.remove("stays"));
    site.checkpoints.tidy(days_on(29)).unwrap();
    assert!(!holds(&stored(&site), "secret"));
    site.undo(&change);
    assert_eq!(site.text("stays"), "stays");

    let mut turn = site.begin("ana");
    runs(&mut turn, || site.remove("stays"));
    site.checkpoints.tidy(days_on(31)).unwrap();
    assert_eq!(site.undo(&turn.end().unwrap().unwrap()).undone, 1);
    site.checkpoints.tidy(days_on(31)).unwrap();
    assert_eq!((stored(&site).len(), site.checkpoints.changes().unwrap().len()), (0, 0));
}

#[test]
fn a_stopped_checkpoint_stores_nothing() {
    let site = Site::with(&["a"]);
    assert!(site.open().begin(&site.turn_of("ana"), &|| true).is_err());
    assert!(stored(&site).is_empty());
}

#[test]
fn a_film_leaves_room_for_a_document_that_comes_later() {
    let site = Site::limited(&[], Limits { city_bytes: 9 << 20, ..Limits::default() });
    site.put("film.mov", vec![1; 8 * MIB]);
    site.try_turn(|| {});
    site.put("scan.pdf", vec![2; 2 * MIB]);
    assert!(site.begin("ana").unkept.iter().all(|it| it.places == [site.at("film.mov")]));
}

#[test]
fn a_change_keeps_no_word_of_the_commands_that_made_it() {
    let site = Site::with(&["a", "b"]);
    let is_kept = || {
        let records = fs::read_dir(site.root.join("private/turns")).unwrap();
        records.flatten().any(|it| holds(&fs::read(it.path()).unwrap(), "./tidy"))
    };
    site.turn(|| site.remove("a"));
    assert!(!is_kept());

    let alongside = site.begin("bo");
    let change = site.turn(|| site.remove("b"));
    assert!(is_kept());
    assert_eq!(alongside.end().unwrap(), None);
    site.checkpoints.tidy(days_on(1)).unwrap();
    assert_eq!((is_kept(), site.undo(&change).undone), (false, 1));
}

#[test]
fn a_file_that_is_written_all_the_time_is_not_copied_at_every_glance() {
    let site = Site::with(&["shop.db"]);
    let mut turn = site.begin("ana");
    for byte in 0..8 {
        site.put("shop.db", vec![byte; 15 * MIB]);
        turn.glance().unwrap();
    }
    assert_eq!(stored(&site).len() / (15 * MIB), 3);
}
