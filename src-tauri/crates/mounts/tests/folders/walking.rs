//! Listing, reading and saving.

use std::{fs, os::unix::fs::PermissionsExt, path::Path};

use city_mounts::{Found, Problem, read_bytes, save, walk};

use crate::site::Site;

fn names(site: &Site, mount: &Path) -> Vec<String> {
    let entries = walk(mount, &[site.at("city")], 100).unwrap().entries;
    let named = entries.into_iter().map(|entry| match entry.found {
        Found::OnlineOnly => format!("{} (online)", entry.path.display()),
        _ => entry.path.display().to_string(),
    });
    named.collect()
}

#[test]
fn a_walk_leaves_out_what_is_no_document_and_follows_no_link() {
    let site = Site::with(&["b/c.txt", "a.docx", "~$a.docx", ".~lock.a.docx#", ".DS_Store"]);
    site.put("city/card.md", "private");
    site.link("out", &site.root);
    nix::unistd::mkfifo(&site.at("pipe"), nix::sys::stat::Mode::S_IRWXU).unwrap();
    assert_eq!(names(&site, &site.docs()), ["a.docx", "b", "b/c.txt", "out"]);
    assert_eq!(names(&site, &site.at("a.docx")), ["a.docx"]);
    assert!(!walk(&site.docs(), &[], 2).unwrap().complete);
    assert_eq!(walk(&site.at("out"), &[], 9).unwrap_err(), Problem::MountIsLink);
}

#[test]
fn ignore_rules_count_only_in_a_repository_and_reach_a_mount_inside_it() {
    let site = Site::with(&["src/a.log", "src/keep.log", "src/a.rs", "target/x"]);
    site.put(".gitignore", "\u{feff}*.log\r\ntarget/\r\n");
    site.put("src/.gitignore", "!keep.log");
    assert_eq!(names(&site, &site.docs()).len(), 8);
    site.put(".git/info/exclude", ".gitignore");
    assert_eq!(names(&site, &site.docs()), ["src", "src/a.rs", "src/keep.log"]);
    assert_eq!(names(&site, &site.at("src")), ["a.rs", "keep.log"]);
    assert_eq!(names(&site, &site.at("target")), ["x"]);
}

#[test]
fn a_placeholder_is_listed_by_its_real_name_and_is_neither_read_nor_replaced() {
    let site = Site::with(&[".lease.pdf.icloud", ".down.txt.icloud", "down.txt"]);
    assert_eq!(names(&site, &site.docs()), ["down.txt", "lease.pdf (online)"]);
    assert_eq!(names(&site, &site.at("lease.pdf")), ["lease.pdf (online)"]);
    let lease = Path::new("lease.pdf");
    assert_eq!(read_bytes(&site.docs(), lease, 99).unwrap_err(), Problem::OnlineOnly);
    assert_eq!(save(&site.docs(), lease, &[], b"new"), Err(Problem::OnlineOnly));
}

#[test]
fn a_save_keeps_the_mode_and_refuses_what_is_open_private_or_outside() {
    let site = Site::with(&["run.sh", "Quarterly.docx", "~$arterly.docx", "b.ods", "fixed"]);
    site.put(".~lock.b.ods#", "");
    site.chmod("run.sh", 0o750);
    site.chmod("fixed", 0o444);
    site.link("out", &site.root);
    let save = |path: &str| save(&site.docs(), Path::new(path), &[site.at("city")], b"new");
    let before = site.picture();
    assert_eq!(save("Quarterly.docx"), Err(Problem::Open("~$arterly.docx".into())));
    assert_eq!(save("b.ods"), Err(Problem::Open(".~lock.b.ods#".into())));
    assert_eq!(save("fixed"), Err(Problem::ReadOnly));
    assert_eq!(save("../x"), Err(Problem::Outside));
    assert_eq!(save("out/x"), Err(Problem::ThroughLink));
    assert_eq!(save(".GIT/config"), Err(Problem::InGit));
    assert_eq!(save("City/card.md"), Err(Problem::Private));
    assert_eq!(site.picture(), before);

    save("run.sh").and(save("new/folder/a.txt")).unwrap();
    assert_eq!(site.text("new/folder/a.txt"), "new");
    assert_eq!(fs::metadata(site.at("run.sh")).unwrap().permissions().mode() & 0o777, 0o750);
    assert_eq!(read_bytes(&site.docs(), Path::new("run.sh"), 2), Err(Problem::LargerThan(2)));
}
