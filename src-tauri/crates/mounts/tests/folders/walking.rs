//! Listing, reading and saving.

use std::{fs, os::unix::fs::PermissionsExt, path::Path};

use city_mounts::{Found, Problem, read_bytes, save, walk};

use crate::desk::Desk;

fn names(desk: &Desk, mount: &Path) -> Vec<String> {
    let entries = walk(mount, &[desk.at("city")], 100).unwrap().entries;
    let named = entries.into_iter().map(|entry| match entry.found {
        Found::OnlineOnly => format!("{} (online)", entry.path.display()),
        _ => entry.path.display().to_string(),
    });
    named.collect()
}

#[test]
fn a_walk_leaves_out_what_is_no_document_and_follows_no_link() {
    let desk = Desk::with(&["b/c.txt", "a.docx", "~$a.docx", ".~lock.a.docx#", ".DS_Store"]);
    desk.put("city/card.md", "private");
    desk.link("out", &desk.root);
    nix::unistd::mkfifo(&desk.at("pipe"), nix::sys::stat::Mode::S_IRWXU).unwrap();
    assert_eq!(names(&desk, &desk.docs()), ["a.docx", "b", "b/c.txt", "out"]);
    assert_eq!(names(&desk, &desk.at("a.docx")), ["a.docx"]);
    assert!(!walk(&desk.docs(), &[], 2).unwrap().complete);
    assert_eq!(walk(&desk.at("out"), &[], 9).unwrap_err(), Problem::MountIsLink);
}

#[test]
fn ignore_rules_count_only_in_a_repository_and_reach_a_mount_inside_it() {
    let desk = Desk::with(&["src/a.log", "src/keep.log", "src/a.rs", "target/x"]);
    desk.put(".gitignore", "\u{feff}*.log\r\ntarget/\r\n");
    desk.put("src/.gitignore", "!keep.log");
    assert_eq!(names(&desk, &desk.docs()).len(), 8);
    desk.put(".git/info/exclude", ".gitignore");
    assert_eq!(names(&desk, &desk.docs()), ["src", "src/a.rs", "src/keep.log"]);
    assert_eq!(names(&desk, &desk.at("src")), ["a.rs", "keep.log"]);
    assert_eq!(names(&desk, &desk.at("target")), ["x"]);
}

#[test]
fn a_placeholder_is_listed_by_its_real_name_and_is_neither_read_nor_replaced() {
    let desk = Desk::with(&[".lease.pdf.icloud", ".down.txt.icloud", "down.txt"]);
    assert_eq!(names(&desk, &desk.docs()), ["down.txt", "lease.pdf (online)"]);
    assert_eq!(names(&desk, &desk.at("lease.pdf")), ["lease.pdf (online)"]);
    let lease = Path::new("lease.pdf");
    assert_eq!(read_bytes(&desk.docs(), lease, 99).unwrap_err(), Problem::OnlineOnly);
    assert_eq!(save(&desk.docs(), lease, &[], b"new"), Err(Problem::OnlineOnly));
}

#[test]
fn a_save_keeps_the_mode_and_refuses_what_is_open_private_or_outside() {
    let desk = Desk::with(&["run.sh", "Quarterly.docx", "~$arterly.docx", "b.ods", "fixed"]);
    desk.put(".~lock.b.ods#", "");
    desk.chmod("run.sh", 0o750);
    desk.chmod("fixed", 0o444);
    desk.link("out", &desk.root);
    let save = |path: &str| save(&desk.docs(), Path::new(path), &[desk.at("city")], b"new");
    let before = desk.picture();
    assert_eq!(save("Quarterly.docx"), Err(Problem::Open("~$arterly.docx".into())));
    assert_eq!(save("b.ods"), Err(Problem::Open(".~lock.b.ods#".into())));
    assert_eq!(save("fixed"), Err(Problem::ReadOnly));
    assert_eq!(save("../x"), Err(Problem::Outside));
    assert_eq!(save("out/x"), Err(Problem::ThroughLink));
    assert_eq!(save(".GIT/config"), Err(Problem::InGit));
    assert_eq!(save("City/card.md"), Err(Problem::Private));
    assert_eq!(desk.picture(), before);

    save("run.sh").and(save("new/folder/a.txt")).unwrap();
    assert_eq!(desk.text("new/folder/a.txt"), "new");
    assert_eq!(fs::metadata(desk.at("run.sh")).unwrap().permissions().mode() & 0o777, 0o750);
    assert_eq!(read_bytes(&desk.docs(), Path::new("run.sh"), 2), Err(Problem::LargerThan(2)));
}
