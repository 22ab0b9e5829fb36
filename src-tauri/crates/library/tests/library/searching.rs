use std::fs;

use city_protocol::{Code, agent::MountKind};
use serde_json::{Value, json};

use crate::{Desk, input};

fn places(desk: &Desk, query: Value) -> Vec<String> {
    let findings = desk.reader().search(&input(query)).unwrap();
    assert!(findings.complete);
    findings.hits.iter().map(|hit| format!("{}:{}", hit.path, hit.place)).collect()
}

fn search(desk: &Desk, text: &str) -> Vec<String> {
    places(desk, json!({ "text": text }))
}

#[test]
fn words_are_found_as_a_person_would_type_them() {
    let desk = Desk::new();
    desk.put(
        "t.md",
        "Résiliation anticipée\n租金为每月九百元\nTotal: 12,500.00\nEarly termination\n",
    );
    for (text, line) in [
        ("resiliation", 1),
        ("ANTICIPÉE résiliation", 1),
        ("每月", 2),
        ("12500.00", 3),
        ("terminat early", 4),
        (r#""early" * (termination"#, 4),
    ] {
        assert_eq!(search(&desk, text), [format!("docs/t.md:line {line}")], "{text}");
    }
    for absent in ["月每", "early OR late", "500"] {
        assert_eq!(search(&desk, absent), [""; 0], "{absent}");
    }
    assert_eq!(search(&desk, "rent"), ["budget/Q3 plan.csv:line 2"]);
    let wordless = desk.reader().search(&input(json!({ "text": "?!" })));
    assert_eq!(wordless.unwrap_err().code, Code::InvalidInput);
}

#[test]
fn words_in_order_come_first_and_no_file_crowds_out_the_rest() {
    let desk = Desk::new();
    desk.put("b.md", "a period of notice\n".repeat(50));
    desk.put("c.md", "the notice period");
    let found = search(&desk, "notice period");
    assert_eq!((found[0].as_str(), found.len()), ("docs/c.md:line 1", 6));
    assert!(desk.reader().search(&input(json!({ "text": "notice period" }))).unwrap().more);
    let alone = json!({ "text": "notice", "path": "docs/b.md", "limit": 200 });
    assert_eq!(places(&desk, alone).len(), 50);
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
    (0..5).for_each(|n| desk.put(&format!("{n}.jpg"), b"\xff\xd8\0\0"));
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
