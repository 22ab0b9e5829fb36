//! Damage to the store costs only what it touches.

use std::{fs, path::PathBuf};

use crate::site::Site;

const PAGE: usize = 4096;

fn files_in(site: &Site, folder: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(site.root.join("private").join(folder)).unwrap();
    entries.map(|entry| entry.unwrap().path()).collect()
}

#[test]
fn no_page_of_the_database_is_needed_for_earlier_changes_or_later_ones() {
    let site = Site::with(&["a", "b"]);
    let first = site.turn(|| site.remove("a"));
    let database = site.root.join("private/checkpoints.sqlite3");
    let sound = fs::read(&database).unwrap();
    let with_bad_page = |page: usize| {
        let mut bytes = sound.clone();
        bytes[page * PAGE..][..PAGE].fill(0xAA);
        bytes
    };
    for bytes in (0..sound.len() / PAGE).map(with_bad_page).chain([Vec::new()]) {
        fs::write(&database, bytes).unwrap();
        let later = site.turn(|| site.remove("b"));
        let listed = site.open().changes().unwrap();
        assert!(listed.iter().any(|it| it.id == first.id) && listed[0].id == later.id);
        assert_eq!(site.undo(&later).undone, 1);
    }
    assert_eq!(site.undo(&first).undone, 1);
}

#[test]
fn a_damaged_copy_is_made_again_before_a_turn_relies_on_it() {
    let site = Site::with(&["a"]);
    site.put("large", vec![1; 2 << 20]);
    let before = site.picture();
    std::thread::sleep(std::time::Duration::from_millis(80));
    site.try_turn(|| {});
    let is_tree = |bytes: &[u8]| bytes.windows(5).any(|it| it == b"large");
    for path in files_in(&site, "copies").into_iter().filter(|it| !is_tree(&fs::read(it).unwrap()))
    {
        fs::write(&path, vec![0; path.metadata().unwrap().len() as usize]).unwrap();
    }
    site.undo(&site.turn(|| ["a", "large"].iter().for_each(|path| site.remove(path))));
    assert!(site.picture() == before);
}

#[test]
fn undo_removes_nothing_of_which_its_copy_is_damaged() {
    let site = Site::with(&[]);
    let change = site.turn(|| site.put("new", "the only copy"));
    for path in files_in(&site, "copies") {
        fs::write(&path, vec![0; path.metadata().unwrap().len() as usize]).unwrap();
    }
    assert_eq!((site.undo(&change).not_undone, site.text("new")), (1, "the only copy".to_owned()));
}
