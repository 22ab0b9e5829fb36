use std::fs;

use city_protocol::agent::MountKind;
use serde_json::{Value, json};

use crate::{Desk, input};

pub fn places(desk: &Desk, query: Value) -> Vec<String> {
    let findings = desk.reader().search(&input(query)).unwrap();
    assert!(findings.complete);
    findings.hits.iter().map(|hit| format!("{}:{}", hit.path, hit.place)).collect()
}

pub fn search(desk: &Desk, text: &str) -> Vec<String> {
    places(desk, json!({ "text": text }))
}

#[test]
fn every_change_shows_in_the_very_next_search() {
    let desk = Desk::new();
    for round in 3..30 {
        let (path, before) = (format!("f{}/x.txt", round % 3), format!("token{}x", round - 3));
        desk.put(&path, format!("token{round}x"));
        assert_eq!(search(&desk, &format!("token{round}x")), [format!("docs/{path}:line 1")]);
        assert_eq!(search(&desk, &before), [""; 0]);
    }
    fs::rename(desk.docs().join("f2"), desk.docs().join("moved")).unwrap();
    assert_eq!(search(&desk, "token29x"), ["docs/moved/x.txt:line 1"]);
    desk.put("moved/x.txt", "after the move");
    assert_eq!(search(&desk, "after the move"), ["docs/moved/x.txt:line 1"]);
    fs::remove_dir_all(desk.docs().join("moved")).unwrap();
    assert_eq!(search(&desk, "after the move"), [""; 0]);
}

#[test]
fn nothing_is_answered_from_outside_the_readers_mounts() {
    let mut desk = Desk::new();
    desk.put("private/key.txt", "SECRET");
    desk.put("inner/note.txt", "shared words");
    #[cfg(unix)]
    std::os::unix::fs::symlink(desk.root.join("secret.txt"), desk.docs().join("link")).unwrap();
    assert_eq!(search(&desk, "secret"), [""; 0]);

    desk.mount("inner", desk.docs().join("inner"), MountKind::Folder);
    assert_eq!(search(&desk, "shared"), ["docs/inner/note.txt:line 1"]);
    desk.mounts.remove(0);
    assert_eq!(search(&desk, "line"), [""; 0]);
    assert_eq!(search(&desk, "shared"), ["inner/note.txt:line 1"]);
}

#[test]
fn a_search_says_what_it_could_not_look_in() {
    let desk = Desk::new();
    desk.put(".far.pdf.icloud", "stub");
    (0..5).for_each(|n| desk.put(&format!("{n}.bin"), b"\0\0\0\0"));
    let notes = desk.reader().search(&input(json!({ "text": "x" }))).unwrap().notes;
    assert!(
        notes[0].starts_with("`docs/far.pdf` was not searched: it is online only"),
        "{notes:?}"
    );
    assert_eq!(notes[3], "Nor were 3 more unread files in `docs`.");
    let status = &desk.reader().status().unwrap()[0];
    assert_eq!((status.files, status.unread, status.online_only, status.waiting), (7, 5, 1, 0));
}

#[test]
fn a_damaged_index_is_made_again_and_an_unwanted_one_is_erased() {
    let mut desk = Desk::new();
    desk.mounts.truncate(1);
    assert_eq!(search(&desk, "line 7").len(), 1);
    let shelves = |desk: &Desk| fs::read_dir(desk.root.join("library")).unwrap().flatten();
    let shelf = shelves(&desk).next().unwrap().path();

    desk.library.keep_only([].into_iter());
    assert_eq!(shelves(&desk).count(), 0);
    fs::create_dir(&shelf).unwrap();
    fs::write(shelf.join("index.sqlite3"), "not a database, and longer than its header").unwrap();
    assert_eq!(search(&desk, "line 7"), ["docs/a.md:line 7"]);
}
