//! What undo puts back, and what it must leave.

use std::fs;

use city_protocol::{Code, change::ItemKind};

use crate::site::{Site, mount, only};

#[test]
fn bytes_modes_links_and_empty_folders_come_back() {
    let site = Site::with(&["a.txt", "run.sh", "old/deep/b.txt", "swap"]);
    site.chmod("run.sh", 0o751);
    site.chmod("old/deep", 0o700);
    site.link("latest", "/nowhere");
    fs::create_dir(site.at("empty")).unwrap();
    let before = site.picture();
    assert_eq!(site.try_turn(|| drop(site.text("a.txt"))), None);

    let change = site.turn(|| {
        site.put("a.txt", "A.TXT");
        site.chmod("run.sh", 0o600);
        ["old", "empty", "latest", "swap"].iter().for_each(|path| site.remove(path));
        ["swap/in", "new/c.txt", "new/.DS_Store"].iter().for_each(|path| site.put(path, "new"));
        site.chmod("new", 0o555);
    });
    let listed = [
        "removed docs/empty",
        "removed docs/latest",
        "removed docs/old/deep/b.txt",
        "changed docs/a.txt",
        "added docs/new/c.txt",
        "changed docs/run.sh",
        "changed docs/swap",
        "added docs/swap/in",
    ];
    assert_eq!(site.listed(&change), listed.map(|line| format!("{line} possible")));
    assert_eq!((change.removed, site.undo(&change).undone), (3, 8));
    assert_eq!(site.picture(), before);

    site.put("a.txt", "The owner's next edit");
    assert_eq!((site.undo(&change).undone, site.picture().len()), (0, before.len()));
}

#[test]
fn one_file_is_undone_with_the_folders_that_went_with_it() {
    let site = Site::with(&["old/a", "old/b"]);
    let change = site.turn(|| {
        site.remove("old");
        site.put("new/c", "new");
    });
    let undo = |path| site.undo_some(&change, &only(path));
    assert_eq!(undo("docs/old/a").unwrap().undone + undo("docs/new/c").unwrap().undone, 2);
    assert_eq!(Vec::from_iter(site.picture().into_keys())[1..], [site.at("old"), site.at("old/a")]);
    assert_eq!(undo("docs/ol").unwrap_err().code, Code::NotFound);
    assert_eq!(site.checkpoints.change(&change.id).unwrap().undone, 2);
}

#[test]
fn a_later_edit_is_never_lost() {
    let site = Site::with(&["edited.txt", "remade.txt", "deleted.txt", "synced.txt"]);
    let change = site.turn(|| {
        for path in ["edited.txt", "deleted.txt", "synced.txt", "new/added.txt"] {
            site.put(path, "agent");
        }
        site.remove("remade.txt");
    });
    let later = ["edited.txt", "remade.txt", "new/added.txt", "edited (earlier version).txt"];
    later.iter().for_each(|path| site.put(path, "owner"));
    site.remove("deleted.txt");
    // A sync client writes the same bytes again.
    site.remove("synced.txt");
    site.put("synced.txt", "agent");

    let report = site.undo(&change);
    assert_eq!((report.undone, report.not_undone), (1, 4));
    assert!(report.exceptions[2].note.as_ref().unwrap().contains("edited (earlier version 2).txt"));
    assert_eq!(later.map(|path| site.text(path)), ["owner"; 4]);
    assert_eq!(site.text("edited (earlier version 2).txt"), "edited.txt");
    assert_eq!(site.text("remade (earlier version).txt"), "remade.txt");
    assert_eq!(site.text("deleted (earlier version).txt"), "deleted.txt");
    assert_eq!(site.text("synced.txt"), "synced.txt");

    let once = site.picture();
    site.undo(&change);
    assert_eq!(site.picture(), once);
}

#[test]
fn an_open_file_waits_until_it_is_closed() {
    let site = Site::with(&["a.xlsx"]);
    let before = site.picture();
    let change = site.turn(|| ["a.xlsx", "b.odt"].iter().for_each(|path| site.put(path, "agent")));
    let locks = ["~$a.xlsx", ".~lock.b.odt#"];
    locks.iter().for_each(|lock| site.put(lock, ""));
    let report = site.undo(&change);
    assert!(report.exceptions[0].note.as_ref().unwrap().contains("open in an office program"));
    assert_eq!([site.text("a.xlsx"), site.text("b.odt")], ["agent"; 2]);
    locks.iter().for_each(|lock| site.remove(lock));
    site.undo(&change);
    assert_eq!(site.picture(), before);
}

#[test]
fn nothing_is_removed_or_written_through_a_link() {
    let site = Site::with(&["sub/a"]);
    let change = site.turn(|| ["sub/a", "sub/b"].iter().for_each(|path| site.put(path, "agent")));
    fs::rename(site.at("sub"), site.root.join("moved")).unwrap();
    site.link("sub", "../moved");
    site.undo(&change);
    assert_eq!(site.listed(&change), ["changed docs/sub/a failed", "added docs/sub/b failed"]);
    assert_eq!([site.text("sub/a"), site.text("sub/b")], ["agent"; 2]);
}

#[test]
fn what_git_ignores_comes_back_whatever_becomes_of_its_rules() {
    let site = Site::with(&[".git/HEAD", ".env", "data/shop.db", "notes.md", "city/card.md"]);
    site.put(".gitignore", ".env\ndata/");
    let before = site.picture();
    let widened = site.turn(|| site.put(".gitignore", "*"));
    let cleaned = site.turn(|| [".env", "data", "notes.md"].iter().for_each(|it| site.remove(it)));
    assert_eq!([&cleaned, &widened].map(|change| site.undo(change).undone), [3, 1]);
    assert_eq!(site.picture(), before);
}

#[test]
fn only_what_a_tool_makes_again_is_left_out_and_no_folder_can_be_dressed_up_as_that() {
    let site = Site::with(&["node_modules/a.js", "app/target/CACHEDIR.TAG", "target/plan.md"]);
    let builds = || ["node_modules/b", "app/target/b"].iter().for_each(|it| site.put(it, ""));
    assert_eq!(site.try_turn(builds), None);
    site.turn(|| site.put("target/CACHEDIR.TAG", ""));
    site.undo(&site.turn(|| site.remove("target/plan.md")));
    assert_eq!(site.text("target/plan.md"), "target/plan.md");
}

#[test]
fn a_repository_s_history_comes_back_as_one_thing_and_keeps_what_was_added() {
    let inside = [".git/HEAD", ".git/index", ".git/objects/ab/cd", ".git/refs/heads/main"];
    let site = Site::with(&inside);
    let reads = || [".git/index", ".git/objects/ef/01"].iter().for_each(|it| site.put(it, "new"));
    assert_eq!(site.try_turn(reads), None);

    let before = site.picture();
    let change = site.turn(|| site.remove(".git"));
    assert_eq!(site.listed(&change), ["removed docs/.git possible"]);
    assert_eq!((site.rows(&change)[0].item, site.undo(&change).undone), (ItemKind::History, 1));
    assert_eq!(site.picture(), before);

    let change =
        site.turn(|| [inside[3], ".git/objects/23/45"].iter().for_each(|it| site.put(it, "agent")));
    site.put(inside[3], "owner");
    site.undo(&change);
    let texts = [inside[3], ".git/refs/heads/main-earlier-version", ".git/objects/23/45"];
    assert_eq!(texts.map(|path| site.text(path)), ["owner", inside[3], "agent"]);
}

#[test]
fn an_undo_is_undone_and_keeps_what_was_edited_after_it() {
    let site = Site::with(&["changed.txt", "old/removed.txt", "edited.txt"]);
    let change = site.turn(|| {
        site.remove("old");
        ["changed.txt", "edited.txt", "new/added.txt"].iter().for_each(|it| site.put(it, "agent"));
    });
    let (after, dates) = (site.picture(), site.dates());
    assert_eq!(site.redo(&change).undone, 0);
    for _ in 0..2 {
        assert_eq!([site.undo(&change).undone, site.redo(&change).undone], [4, 4]);
        assert_eq!((site.picture(), site.dates()), (after.clone(), dates.clone()));
    }
    assert_eq!(site.checkpoints.change(&change.id).unwrap().undone, 0);

    site.undo(&change);
    site.put("edited.txt", "owner");
    assert_eq!(site.redo_some(&change, &only("docs/edited.txt")).not_undone, 1);
    assert_eq!(
        [site.text("edited.txt"), site.text("edited (undone version).txt")],
        ["owner", "agent"]
    );
    assert_eq!(site.text("changed.txt"), "changed.txt");
}

#[test]
fn coming_down_from_the_cloud_or_going_up_is_no_change() {
    let site = Site::with(&[".read.pdf.icloud", ".folder.icloud", ".edited.txt.icloud", "freed/a"]);
    let change = site.turn(|| {
        for stub in [".read.pdf.icloud", ".folder.icloud", ".edited.txt.icloud", "freed"] {
            site.remove(stub);
        }
        for path in ["read.pdf", "folder/inside.txt"] {
            site.put(path, "downloaded");
            site.backdate(path);
        }
        site.put(".freed.icloud", "");
        site.put("edited.txt", "agent");
    });
    let after = site.picture();
    assert_eq!(site.listed(&change), ["changed docs/edited.txt impossible"]);
    assert!(site.undo(&change).exceptions[0].note.as_ref().unwrap().contains("online only"));
    assert_eq!(site.picture(), after);
}

#[test]
fn a_mount_may_be_one_file_or_lie_inside_another_or_be_removed_whole() {
    let mut site = Site::with(&["plan.csv", "sub/a", "other"]);
    let before = site.picture();
    site.mounts = vec![mount("plan", site.at("plan.csv")), mount("sub", site.at("sub"))];
    site.mounts.push(mount("a", site.at("sub/a")));
    let change = site.turn(|| ["plan.csv", "sub"].iter().for_each(|path| site.remove(path)));
    assert_eq!(site.listed(&change), ["removed plan possible", "removed a possible"]);
    site.undo(&change);
    assert_eq!(site.picture(), before);
}

#[test]
fn a_mount_that_has_gone_since_is_not_made_again() {
    let site = Site::with(&["a"]);
    let change = site.turn(|| site.remove("a"));
    fs::remove_dir(site.docs()).unwrap();
    assert!(site.undo(&change).exceptions[0].note.as_ref().unwrap().contains("no longer there"));
    assert!(!site.docs().exists());
}

#[test]
fn an_undo_that_was_cut_short_is_finished_by_the_next() {
    let site = Site::with(&["a", "b"]);
    site.link("link", "a");
    let before = site.picture();
    let change = site.turn(|| {
        site.remove("link");
        ["a", "b", "link/c"].iter().for_each(|path| site.put(path, "agent"));
    });
    site.remove("link");
    site.link("link", "a");
    site.put("a", "a");
    site.put(".agents-city-tmp-0", "half of b");
    assert_eq!(site.undo(&change).not_undone, 0);
    assert_eq!(site.picture(), before);
}

#[test]
fn a_rewrite_that_keeps_the_size_and_the_date_is_seen() {
    let site = Site::with(&[]);
    let write = |number: u8| {
        site.put("a", [number]);
        site.backdate("a");
    };
    write(0);
    for number in 1..20 {
        assert_eq!(site.turn(|| write(number)).files, 1);
    }
}

#[test]
fn a_repository_that_the_turn_made_goes_whole_unless_it_has_been_used_since() {
    let site = Site::with(&["plan"]);
    let before = site.picture();
    let made = ["shop/.git/HEAD", "shop/.git/objects/01/23"];
    let change = site.turn(|| made.iter().for_each(|path| site.put(path, "agent")));
    assert_eq!(site.listed(&change), ["added docs/shop/.git possible"]);
    let after = site.picture();
    assert_eq!((site.undo(&change).undone, site.picture()), (1, before));
    assert_eq!((site.redo(&change).undone, site.picture()), (1, after));

    site.put("shop/.git/objects/45/67", "owner");
    let used = site.picture();
    assert_eq!((site.undo(&change).not_undone, site.picture()), (1, used));
}
