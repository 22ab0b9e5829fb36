//! A file opens by the name that a person would type.

use std::fs;

use city_protocol::{Code, agent::Access};
use serde_json::json;

use crate::{Desk, input};

#[test]
fn a_file_opens_by_a_name_that_looks_like_its_own() {
    let desk = Desk::new();
    for (own, typed) in [
        ("Screenshot 9.41.07\u{202f}AM.txt", "Screenshot 9.41.07 AM.txt"),
        ("Vertra\u{308}ge/Mu\u{308}ller.txt", "Verträge/Müller.txt"),
        ("Ana’s “plan” – final.txt", "ana's \"plan\" - FINAL.txt"),
        ("\u{1100}\u{1161}.txt", "가.txt"),
    ] {
        desk.put(own, "here");
        let part = desk.reader().read(&input(json!({ "path": format!("docs/{typed}") }))).unwrap();
        assert_eq!(part.text, "[line 1] here");
    }
    desk.finds("docs/Verträge/Müller.txt:1", "docs/Verträge/Müller.txt:1", "here");
}

#[test]
fn several_look_alikes_are_listed_and_a_hidden_one_is_not() {
    let desk = Desk::new();
    for name in ["a\u{202f}b.txt", "a\u{a0}b.txt", "private/key\u{a0}1.txt"] {
        desk.put(name, name);
    }
    let read = |path| desk.reader().read(&input(json!({ "path": path })));
    let message = read("docs/a b.txt").unwrap_err().message;
    assert!(message.contains("`docs/a\u{a0}b.txt`, `docs/a\u{202f}b.txt`"), "{message}");
    assert_eq!(read("docs/a\u{a0}b.txt").unwrap().text, "[line 1] a\u{a0}b.txt");
    for absent in ["docs/PRIVATE/key 1.txt", "docs/ab.txt"] {
        assert_eq!(read(absent).unwrap_err().code, Code::NotFound);
    }
}

#[test]
fn saving_neither_overwrites_a_look_alike_nor_makes_a_twin() {
    let mut desk = Desk::new();
    desk.mounts[0].access = Access::Write;
    desk.put("Ana’s/plan – 1.docx", "old");
    let save = |path: &str, replace| {
        desk.save(input(json!({ "path": path, "markdown": "# Hi", "replace": replace })))
    };
    for replace in [false, true] {
        let refusal = save("docs/Ana's/plan - 1.docx", replace).unwrap_err();
        assert_eq!(refusal.message, "`docs/Ana’s/plan – 1.docx` exists.");
    }
    assert_eq!(fs::read(desk.docs().join("Ana’s/plan – 1.docx")).unwrap(), b"old");
    assert_eq!(save("docs/Ana's/new/b.docx", false).unwrap().path, "docs/Ana’s/new/b.docx");
    let warning = save("docs/Ana’s/plan – 1.docx", true).unwrap_err();
    assert!(warning.message.contains("would lose all"), "{warning}");
    save("docs/Ana’s/plan – 1.docx", true).unwrap();
}

#[test]
fn a_list_has_dates_and_sizes() {
    let desk = Desk::new();
    desk.put("b.md", "five!");
    let day = std::time::UNIX_EPOCH + std::time::Duration::from_secs(86_400);
    let file = fs::File::options().write(true).open(desk.docs().join("b.md")).unwrap();
    file.set_modified(day).unwrap();
    assert_eq!(
        json!(desk.reader().list(&input(json!({ "path": "docs/b.md" }))).unwrap().files),
        json!([{ "path": "docs/b.md", "bytes": 5, "modified": "1970-01-02T00:00:00.000Z" }])
    );
}
