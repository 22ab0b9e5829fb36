use city_protocol::{Code, agent::Access};
use serde_json::json;

use crate::{Desk, input};

#[test]
fn a_long_file_comes_in_parts_that_lose_nothing() {
    let desk = Desk::new();
    let long = "語 word ".repeat(5_000);
    desk.put("long.txt", format!("{}{long}\nlast", "short line\n".repeat(3_000)));
    let read = |part| desk.reader().read(&input(json!({ "path": "docs/long.txt", "part": part })));
    let parts = read(1).unwrap().parts;
    let texts: Vec<_> = (1..=parts).map(|part| read(part).unwrap().text).collect();
    assert!(parts > 5 && texts.iter().all(|text| text.len() <= 16_000));
    let whole = texts.join("\n");
    assert_eq!(whole.matches("short line").count(), 3_000);
    assert_eq!(whole.matches("word").count(), 5_000);
    assert!(whole.ends_with("[line 3002] last"));
    assert!(read(parts + 1).unwrap_err().hint.contains(&format!("from 1 to {parts}")));

    let at = input(json!({ "path": "docs/long.txt", "place": "line 2000" }));
    assert!(desk.reader().read(&at).unwrap().text.contains("[line 2000] short line"));
}

#[test]
fn what_cannot_be_read_is_never_shown_as_empty() {
    let desk = Desk::new();
    desk.put("song.mp3", b"ID3\x04\0\0\0\0\0\0");
    desk.put(".far.pdf.icloud", "stub");
    desk.put("~$open.docx", "lock");
    desk.put("private/key.txt", "SECRET");
    desk.put("empty.txt", "");
    let read = |path| desk.reader().read(&input(json!({ "path": path })));
    for (path, code, why) in [
        ("docs/song.mp3", Code::Unread, "format is unknown"),
        ("docs/far.pdf", Code::Unread, "online only"),
        ("docs/private/key.txt", Code::NotFound, "no such file"),
        ("docs/../../secret.txt", Code::Forbidden, "leads out"),
        ("other/a.md", Code::NotFound, "no mount"),
    ] {
        let error = read(path).unwrap_err();
        assert!(error.code == code && error.message.contains(why), "{error:?}");
    }
    assert_eq!(read("docs/empty.txt").unwrap().notes, ["The file holds no text."]);

    desk.reader().search(&input(json!({ "text": "wait for the index" }))).unwrap();
    let mut files = desk.reader().list(&input(json!({}))).unwrap().files;
    files.iter_mut().for_each(|file| (file.bytes, file.modified) = (None, None));
    assert_eq!(
        json!(files),
        json!([
            { "path": "docs/a.md" },
            { "path": "docs/empty.txt" },
            { "path": "docs/far.pdf", "unread": "it is online only" },
            { "path": "docs/song.mp3", "unread": "its format is unknown" },
            { "path": "budget/Q3 plan.csv" },
        ])
    );
}

#[test]
fn a_long_list_comes_in_parts() {
    let desk = Desk::new();
    (0..900).for_each(|n| desk.put(&format!("many/{n}.txt"), ""));
    let list = |part| desk.reader().list(&input(json!({ "path": "docs/many", "part": part })));
    let parts = list(1).unwrap().parts;
    let counts: Vec<_> = (1..=parts).map(|part| list(part).unwrap().files.len()).collect();
    assert!(parts > 1 && counts.iter().sum::<usize>() == 900, "{counts:?}");
}

#[test]
fn a_preview_marks_the_cited_lines_and_survives_their_removal() {
    let desk = Desk::new();
    let preview = desk.reader().preview("docs/a.md:3-4").unwrap();
    let cited: Vec<_> = preview.passages.iter().filter(|it| it.cited).map(|it| &it.text).collect();
    assert_eq!((cited, preview.passages.len()), (vec![&"line 3".into(), &"line 4".into()], 20));
    desk.put("a.md", "shorter now");
    let preview = desk.reader().preview("docs/a.md:3-4").unwrap();
    assert!(preview.notes[0].contains("the file has 1") && preview.passages.len() == 1);
}

#[test]
fn a_file_is_saved_only_where_the_innermost_mount_can_be_changed() {
    let mut desk = Desk::new();
    desk.put("signed/keep.txt", "");
    let save = |desk: &Desk, path: &str, replace| {
        desk.save(input(json!({ "path": path, "markdown": "# Hi", "replace": replace })))
    };
    assert_eq!(save(&desk, "docs/new.docx", false).unwrap_err().code, Code::Forbidden);
    desk.mounts[0].access = Access::Write;
    desk.mount("signed", desk.docs().join("signed"), city_protocol::agent::MountKind::Folder);
    for path in
        ["docs/signed/a.docx", "docs/SIGNED/a.docx", "docs/private/a.docx", "docs/../a.docx"]
    {
        assert_eq!(save(&desk, path, false).unwrap_err().code, Code::Forbidden, "{path}");
    }
    assert_eq!(save(&desk, "docs/new.txt", false).unwrap_err().code, Code::InvalidInput);

    assert_eq!(save(&desk, "docs/out/new.docx", false).unwrap().path, "docs/out/new.docx");
    assert_eq!(save(&desk, "docs/out/new.docx", false).unwrap_err().code, Code::Conflict);
    save(&desk, "docs/out/new.docx", true).unwrap();
    desk.put("out/~$new.docx", "lock");
    assert!(save(&desk, "docs/out/new.docx", true).unwrap_err().message.contains("it is open"));
}
