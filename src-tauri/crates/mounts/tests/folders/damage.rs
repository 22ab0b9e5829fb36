//! Damage to the store costs only what it touches.

use std::{fs, path::PathBuf};

use crate::desk::Desk;

const PAGE: usize = 4096;

fn files_in(desk: &Desk, folder: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(desk.root.join("private").join(folder)).unwrap();
    entries.map(|entry| entry.unwrap().path()).collect()
}

#[test]
fn no_page_of_the_database_is_needed_for_earlier_changes_or_later_ones() {
    let desk = Desk::with(&["a", "b"]);
    let first = desk.turn(|| desk.remove("a"));
    let database = desk.root.join("private/checkpoints.sqlite3");
    let sound = fs::read(&database).unwrap();
    let with_bad_page = |page: usize| {
        let mut bytes = sound.clone();
        bytes[page * PAGE..][..PAGE].fill(0xAA);
        bytes
    };
    for bytes in (0..sound.len() / PAGE).map(with_bad_page).chain([Vec::new()]) {
        fs::write(&database, bytes).unwrap();
        let later = desk.turn(|| desk.remove("b"));
        let listed = desk.open().changes().unwrap();
        assert!(listed.iter().any(|it| it.id == first.id) && listed[0].id == later.id);
        assert_eq!(desk.undo(&later).undone, 1);
    }
    assert_eq!(desk.undo(&first).undone, 1);
}

#[test]
fn a_damaged_copy_is_made_again_before_a_turn_relies_on_it() {
    let desk = Desk::with(&["a"]);
    desk.put("large", vec![1; 2 << 20]);
    let before = desk.picture();
    std::thread::sleep(std::time::Duration::from_millis(80));
    desk.try_turn(|| {});
    let is_tree = |bytes: &[u8]| bytes.windows(5).any(|it| it == b"large");
    for path in files_in(&desk, "copies").into_iter().filter(|it| !is_tree(&fs::read(it).unwrap()))
    {
        fs::write(&path, vec![0; path.metadata().unwrap().len() as usize]).unwrap();
    }
    desk.undo(&desk.turn(|| ["a", "large"].iter().for_each(|path| desk.remove(path))));
    assert!(desk.picture() == before);
}

#[test]
fn undo_removes_nothing_of_which_its_copy_is_damaged() {
    let desk = Desk::with(&[]);
    let change = desk.turn(|| desk.put("new", "the only copy"));
    for path in files_in(&desk, "copies") {
        fs::write(&path, vec![0; path.metadata().unwrap().len() as usize]).unwrap();
    }
    assert_eq!((desk.undo(&change).not_undone, desk.text("new")), (1, "the only copy".to_owned()));
}
