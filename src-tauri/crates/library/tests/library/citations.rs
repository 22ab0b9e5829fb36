use std::fs;

use city_mounts::mount_of;
use city_protocol::agent::MountKind;

use crate::Desk;

#[test]
fn a_citation_is_found_in_any_surroundings() {
    let desk = Desk::new();
    for text in [
        "docs/a.md:2",
        "See docs/a.md:2.",
        "In `docs/a.md:2`, at 10:30",
        "(docs/a.md:2)",
        "[docs/a.md](docs/a.md:2)",
        "**docs/a.md:2**: it says so",
        "_docs/a.md:2_",
        "“docs/a.md:2”",
        "见docs/a.md:2的内容",
        "The docs/ folder says so: docs/a.md:2",
        "https://example.com:8080/x and\r\n- docs/a.md:2\r\n",
    ] {
        desk.finds(text, "docs/a.md:2", "line 2");
    }
}

#[test]
fn a_path_may_be_spelt_in_several_ways() {
    let desk = Desk::new();
    let absolute = format!("{}:2", desk.docs().join("a.md").display());
    for path in
        ["mounts/docs/a.md:2", "./mounts/docs/a.md:2", "Docs/a.md:2", "docs/a.md:2:5", &absolute]
    {
        desk.finds(&format!("see {path} here"), path, "line 2");
    }
    desk.finds("`docs/a.md`:2", "docs/a.md`:2", "line 2");
    desk.finds("docs/a.md:2-3", "docs/a.md:2-3", "line 2\nline 3");
    desk.finds("docs/a.md:19–20", "docs/a.md:19–20", "line 19\nline 20");
}

#[test]
fn a_file_may_have_any_name() {
    let desk = Desk::new();
    let unix = ["say \"hi\".md", "call 10:30 notes.md", "log-10:30.txt"];
    let names =
        ["my notes, v2.md", "it's (final).md", "研究/计划 一.md", "old docs/a.md", "Makefile"];
    for name in names.iter().chain(unix.iter().filter(|_| cfg!(unix))) {
        desk.put(name, name);
        desk.finds(&format!("Per docs/{name}:1, yes."), &format!("docs/{name}:1"), name);
    }
}

#[test]
fn a_single_file_goes_by_its_mount_or_its_own_name() {
    let desk = Desk::new();
    let absolute = format!("{}:2", desk.root.join("Q3 plan.csv").display());
    for path in ["budget:2", "budget/Q3 plan.csv:2", "Q3 plan.csv:2", "mounts/budget:2", &absolute]
    {
        desk.finds(&format!("see {path}"), path, "rent,900");
    }
    desk.misses("budget/secret.txt:1", "no such file");
    desk.misses("budget/../secret.txt:1", "no such file");
}

#[test]
fn citations_keep_their_order_and_are_not_repeated() {
    let desk = Desk::new();
    let texts = ["docs/a.md:3,docs/a.md:1 and src/x.rs:4", "docs/a.md:3, then docs/a.md, y.rs:1"];
    let citations = desk.reader().check(&texts, &Default::default());
    let seen: Vec<_> = citations.iter().map(|c| (c.reference.as_str(), c.found)).collect();
    let expected =
        [("docs/a.md:3", true), ("docs/a.md:1", true), ("src/x.rs:4", false), ("y.rs:1", false)];
    assert_eq!(seen, expected);
}

#[test]
fn other_things_with_colons_are_not_citations() {
    let desk = Desk::new();
    for text in [
        "https://example.com/docs/a.md:2 http://localhost:3000/a/b:3",
        "localhost:3000 example.com:443 db.internal:5432 127.0.0.1:80 [::1]:80 me@host.ca:22",
        "at 10:30, 10:30:15 or 9:05pm; 3:1, 1.5:1, 1/2:3, v1.2:3",
        "2026-03-12T10:30:00Z 12/03/2026:10 10/Oct/2000:13:55:36 2026/03/12T10:30",
        "docs/a.md was changed at 10:30, step:3, docs:3",
        r#"{"a.b":3}"#,
    ] {
        assert_eq!(desk.check(text), [], "{text}");
    }
}

#[test]
fn what_is_invented_is_not_found() {
    let desk = Desk::new();
    for unknown in ["api/a.md:2", "a/b:3", "a.md:2", "my_docs/a.md:2", "other/docs/a.md:2"] {
        desk.misses(unknown, "no mount");
    }
    desk.misses(&format!("{}:1", desk.root.join("secret.txt").display()), "no mount");
    for absent in ["docs/b.md:1", "docs/no such, file.md:1", "docs/a.md/b:1", "docs/v2:1"] {
        desk.misses(absent, "no such file");
    }
    for line in ["21", "19-21", "99999999999999999999999"] {
        desk.misses(&format!("docs/a.md:{line}"), "the file has 20");
    }
    desk.misses("docs/a.md:0", "counted from 1");
    desk.misses("docs/a.md:5-2", "ends before");
    desk.misses("docs/../../secret.txt:1", "leads out");
}

#[test]
fn only_text_files_of_a_fair_size_are_read() {
    let desk = Desk::new();
    desk.put("sub/song.mp3", b"ID3\x04\0\0\0\0");
    desk.put("empty.md", "");
    desk.put("big.log", "1234567\n".repeat((2 << 20) + 1));
    desk.misses("docs/sub/song.mp3:1", "format is unknown");
    desk.misses("docs/empty.md:1", "the file has 0");
    desk.misses("docs/big.log:1", "too large");
    desk.misses("docs/sub:1", "not a regular file");
    fs::remove_dir_all(desk.docs()).unwrap();
    desk.misses("docs/a.md:1", "no longer there");
}

#[test]
fn an_excerpt_is_clean_and_short() {
    let desk = Desk::new();
    desk.put("windows.txt", b"\xef\xbb\xbfone\r\ncaf\xe9\r\nlast");
    desk.finds("docs/windows.txt:1-3", "docs/windows.txt:1-3", "one\ncaf\u{fffd}\nlast");
    desk.put("wide.txt", format!("a{}", "𠮷".repeat(5_000)));
    desk.finds("docs/wide.txt:1", "docs/wide.txt:1", &format!("a{}…", "𠮷".repeat(598)));
    let six = "line 1\nline 2\nline 3\nline 4\nline 5\nline 6…";
    desk.finds("docs/a.md:1-20", "docs/a.md:1-20", six);
}

#[cfg(unix)]
mod links {
    use std::{os::unix::fs::symlink, path::PathBuf};

    use super::*;

    #[test]
    fn a_link_is_followed_only_while_it_stays_inside() {
        let desk = Desk::new();
        desk.put("sub/b.md", "b");
        let link = |to: PathBuf, name| symlink(to, desk.docs().join(name)).unwrap();
        link("../a.md".into(), "sub/near.md");
        link(desk.docs().join("a.md"), "sub/absolute.md");
        link(desk.root.join("secret.txt"), "out.md");
        link("../..".into(), "up");
        link("loop".into(), "loop");

        for inside in ["docs/sub/near.md:1", "docs/sub/absolute.md:1", "docs/sub/../a.md:1"] {
            desk.finds(inside, inside, "line 1");
        }
        desk.misses("docs/out.md:1", "leads out");
        desk.misses("docs/up/secret.txt:1", "leads out");
        desk.misses("docs/loop:1", "circle");
    }

    #[test]
    fn a_mount_that_has_become_a_link_is_not_followed() {
        for (swapped, reference) in
            [("work", "docs/a.md:1"), ("work/My, docs", "docs/a.md:1"), ("Q3 plan.csv", "budget:1")]
        {
            let desk = Desk::new();
            fs::rename(desk.root.join(swapped), desk.root.join("moved")).unwrap();
            symlink(desk.root.join("moved"), desk.root.join(swapped)).unwrap();
            desk.misses(reference, "has become a link");
        }
    }

    #[test]
    fn a_fifo_does_not_block() {
        let desk = Desk::new();
        let made = std::process::Command::new("mkfifo").arg(desk.docs().join("pipe")).status();
        assert!(made.unwrap().success());
        desk.misses("docs/pipe:1", "not a regular file");
    }
}

#[test]
fn citations_past_the_two_hundredth_are_not_checked() {
    let desk = Desk::new();
    desk.put("long.md", "x\n".repeat(300));
    let citations =
        desk.check(&(1..=203).map(|n| format!("docs/long.md:{n} ")).collect::<String>());
    assert_eq!(citations.len(), 203);
    assert!(citations[..200].iter().all(|citation| citation.found));
    assert!(citations[200..].iter().all(|c| !c.found && c.problem.contains("not checked")));
}

#[test]
fn each_file_counts_once_towards_the_reading_limit() {
    let desk = Desk::new();
    for n in 1..=5 {
        fs::File::create(desk.docs().join(format!("{n}.bin"))).unwrap().set_len(32 << 20).unwrap();
    }
    let text = "docs/1.bin:1 docs/1.bin:2 docs/./1.bin:3 docs/2.bin:1 docs/3.bin:1 docs/4.bin:1 \
                docs/5.bin:1";
    let was_read: Vec<_> =
        desk.check(text).iter().map(|c| c.problem.contains("format is unknown")).collect();
    assert_eq!(was_read, [true, true, true, true, true, true, false]);
}

#[test]
fn repetitive_text_gives_a_bounded_answer() {
    let desk = Desk::new();
    for unit in
        ["docs/", "docs/ ", "docs/ 1:1 ", ":1", "1:11 ", "a.b:1", "docs/../:1", "://", "研:1"]
    {
        let text = unit.repeat(64_000 / unit.chars().count()) + "x:1";
        let citations = desk.check(&text);
        assert!(citations.len() <= 3, "{unit}: {}", citations.len());
        assert!(citations.iter().all(|c| !c.found && text.contains(&c.reference)), "{unit}");
    }
}

#[test]
fn a_path_belongs_to_the_innermost_mount_that_it_names() {
    let mut desk = Desk::new();
    desk.mount("drafts", desk.docs().join("drafts"), MountKind::Folder);
    let of = |path: &str| mount_of(&desk.mounts, path).map(|mount| mount.name.as_str());
    let docs = desk.docs().display().to_string();
    assert_eq!(of("docs"), Some("docs"));
    assert_eq!(of("mounts/docs/new.md"), Some("docs"));
    assert_eq!(of("Q3 plan.csv"), Some("budget"));
    assert_eq!(of(&format!("{docs}/new.md")), Some("docs"));
    assert_eq!(of(&format!("{docs}/drafts/new.md")), Some("drafts"));
    for outside in
        [&format!("{docs}-old/a.md"), &format!("{docs}/../a.md"), "docs/../a", "a.md", ""]
    {
        assert_eq!(of(outside), None, "{outside}");
    }
}
