//! What undo puts back, and what it must leave.

use std::fs;

use city_protocol::{Code, change::ItemKind};

use crate::desk::{Desk, mount, only};

#[test]
fn bytes_modes_links_and_empty_folders_come_back() {
    let desk = Desk::with(&["a.txt", "run.sh", "old/deep/b.txt", "swap"]);
    desk.chmod("run.sh", 0o751);
    desk.chmod("old/deep", 0o700);
    desk.link("latest", "/nowhere");
    fs::create_dir(desk.at("empty")).unwrap();
    let before = desk.picture();
    assert_eq!(desk.try_turn(|| drop(desk.text("a.txt"))), None);

    let change = desk.turn(|| {
        desk.put("a.txt", "A.TXT");
        desk.chmod("run.sh", 0o600);
        ["old", "empty", "latest", "swap"].iter().for_each(|path| desk.remove(path));
        ["swap/in", "new/c.txt", "new/.DS_Store"].iter().for_each(|path| desk.put(path, "new"));
        desk.chmod("new", 0o555);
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
    assert_eq!(desk.listed(&change), listed.map(|line| format!("{line} possible")));
    assert_eq!((change.removed, desk.undo(&change).undone), (3, 8));
    assert_eq!(desk.picture(), before);

    desk.put("a.txt", "The owner's next edit");
    assert_eq!((desk.undo(&change).undone, desk.picture().len()), (0, before.len()));
}

#[test]
fn one_file_is_undone_with_the_folders_that_went_with_it() {
    let desk = Desk::with(&["old/a", "old/b"]);
    let change = desk.turn(|| {
        desk.remove("old");
        desk.put("new/c", "new");
    });
    let undo = |path| desk.undo_some(&change, &only(path));
    assert_eq!(undo("docs/old/a").unwrap().undone + undo("docs/new/c").unwrap().undone, 2);
    assert_eq!(Vec::from_iter(desk.picture().into_keys())[1..], [desk.at("old"), desk.at("old/a")]);
    assert_eq!(undo("docs/ol").unwrap_err().code, Code::NotFound);
    assert_eq!(desk.checkpoints.change(&change.id).unwrap().undone, 2);
}

#[test]
fn a_later_edit_is_never_lost() {
    let desk = Desk::with(&["edited.txt", "remade.txt", "deleted.txt", "synced.txt"]);
    let change = desk.turn(|| {
        for path in ["edited.txt", "deleted.txt", "synced.txt", "new/added.txt"] {
            desk.put(path, "agent");
        }
        desk.remove("remade.txt");
    });
    let later = ["edited.txt", "remade.txt", "new/added.txt", "edited (earlier version).txt"];
    later.iter().for_each(|path| desk.put(path, "owner"));
    desk.remove("deleted.txt");
    // A sync client writes the same bytes again.
    desk.remove("synced.txt");
    desk.put("synced.txt", "agent");

    let report = desk.undo(&change);
    assert_eq!((report.undone, report.not_undone), (1, 4));
    assert!(report.exceptions[2].note.as_ref().unwrap().contains("edited (earlier version 2).txt"));
    assert_eq!(later.map(|path| desk.text(path)), ["owner"; 4]);
    assert_eq!(desk.text("edited (earlier version 2).txt"), "edited.txt");
    assert_eq!(desk.text("remade (earlier version).txt"), "remade.txt");
    assert_eq!(desk.text("deleted (earlier version).txt"), "deleted.txt");
    assert_eq!(desk.text("synced.txt"), "synced.txt");

    let once = desk.picture();
    desk.undo(&change);
    assert_eq!(desk.picture(), once);
}

#[test]
fn an_open_file_waits_until_it_is_closed() {
    let desk = Desk::with(&["a.xlsx"]);
    let before = desk.picture();
    let change = desk.turn(|| ["a.xlsx", "b.odt"].iter().for_each(|path| desk.put(path, "agent")));
    let locks = ["~$a.xlsx", ".~lock.b.odt#"];
    locks.iter().for_each(|lock| desk.put(lock, ""));
    let report = desk.undo(&change);
    assert!(report.exceptions[0].note.as_ref().unwrap().contains("open in an office program"));
    assert_eq!([desk.text("a.xlsx"), desk.text("b.odt")], ["agent"; 2]);
    locks.iter().for_each(|lock| desk.remove(lock));
    desk.undo(&change);
    assert_eq!(desk.picture(), before);
}

#[test]
fn nothing_is_removed_or_written_through_a_link() {
    let desk = Desk::with(&["sub/a"]);
    let change = desk.turn(|| ["sub/a", "sub/b"].iter().for_each(|path| desk.put(path, "agent")));
    fs::rename(desk.at("sub"), desk.root.join("moved")).unwrap();
    desk.link("sub", "../moved");
    desk.undo(&change);
    assert_eq!(desk.listed(&change), ["changed docs/sub/a failed", "added docs/sub/b failed"]);
    assert_eq!([desk.text("sub/a"), desk.text("sub/b")], ["agent"; 2]);
}

#[test]
fn what_git_ignores_comes_back_whatever_becomes_of_its_rules() {
    let desk = Desk::with(&[".git/HEAD", ".env", "data/shop.db", "notes.md", "city/card.md"]);
    desk.put(".gitignore", ".env\ndata/");
    let before = desk.picture();
    let widened = desk.turn(|| desk.put(".gitignore", "*"));
    let cleaned = desk.turn(|| [".env", "data", "notes.md"].iter().for_each(|it| desk.remove(it)));
    assert_eq!([&cleaned, &widened].map(|change| desk.undo(change).undone), [3, 1]);
    assert_eq!(desk.picture(), before);
}

#[test]
fn only_what_a_tool_makes_again_is_left_out_and_no_folder_can_be_dressed_up_as_that() {
    let desk = Desk::with(&["node_modules/a.js", "app/target/CACHEDIR.TAG", "target/plan.md"]);
    let builds = || ["node_modules/b", "app/target/b"].iter().for_each(|it| desk.put(it, ""));
    assert_eq!(desk.try_turn(builds), None);
    desk.turn(|| desk.put("target/CACHEDIR.TAG", ""));
    desk.undo(&desk.turn(|| desk.remove("target/plan.md")));
    assert_eq!(desk.text("target/plan.md"), "target/plan.md");
}

#[test]
fn a_repository_s_history_comes_back_as_one_thing_and_keeps_what_was_added() {
    let inside = [".git/HEAD", ".git/index", ".git/objects/ab/cd", ".git/refs/heads/main"];
    let desk = Desk::with(&inside);
    let reads = || [".git/index", ".git/objects/ef/01"].iter().for_each(|it| desk.put(it, "new"));
    assert_eq!(desk.try_turn(reads), None);

    let before = desk.picture();
    let change = desk.turn(|| desk.remove(".git"));
    assert_eq!(desk.listed(&change), ["removed docs/.git possible"]);
    assert_eq!((desk.rows(&change)[0].item, desk.undo(&change).undone), (ItemKind::History, 1));
    assert_eq!(desk.picture(), before);

    let change =
        desk.turn(|| [inside[3], ".git/objects/23/45"].iter().for_each(|it| desk.put(it, "agent")));
    desk.put(inside[3], "owner");
    desk.undo(&change);
    let texts = [inside[3], ".git/refs/heads/main-earlier-version", ".git/objects/23/45"];
    assert_eq!(texts.map(|path| desk.text(path)), ["owner", inside[3], "agent"]);
}

#[test]
fn an_undo_is_undone_and_keeps_what_was_edited_after_it() {
    let desk = Desk::with(&["changed.txt", "old/removed.txt", "edited.txt"]);
    let change = desk.turn(|| {
        desk.remove("old");
        ["changed.txt", "edited.txt", "new/added.txt"].iter().for_each(|it| desk.put(it, "agent"));
    });
    let (after, dates) = (desk.picture(), desk.dates());
    assert_eq!(desk.redo(&change).undone, 0);
    for _ in 0..2 {
        assert_eq!([desk.undo(&change).undone, desk.redo(&change).undone], [4, 4]);
        assert_eq!((desk.picture(), desk.dates()), (after.clone(), dates.clone()));
    }
    assert_eq!(desk.checkpoints.change(&change.id).unwrap().undone, 0);

    desk.undo(&change);
    desk.put("edited.txt", "owner");
    assert_eq!(desk.redo_some(&change, &only("docs/edited.txt")).not_undone, 1);
    assert_eq!(
        [desk.text("edited.txt"), desk.text("edited (undone version).txt")],
        ["owner", "agent"]
    );
    assert_eq!(desk.text("changed.txt"), "changed.txt");
}

#[test]
fn coming_down_from_the_cloud_or_going_up_is_no_change() {
    let desk = Desk::with(&[".read.pdf.icloud", ".folder.icloud", ".edited.txt.icloud", "freed/a"]);
    let change = desk.turn(|| {
        for stub in [".read.pdf.icloud", ".folder.icloud", ".edited.txt.icloud", "freed"] {
            desk.remove(stub);
        }
        for path in ["read.pdf", "folder/inside.txt"] {
            desk.put(path, "downloaded");
            desk.backdate(path);
        }
        desk.put(".freed.icloud", "");
        desk.put("edited.txt", "agent");
    });
    let after = desk.picture();
    assert_eq!(desk.listed(&change), ["changed docs/edited.txt impossible"]);
    assert!(desk.undo(&change).exceptions[0].note.as_ref().unwrap().contains("online only"));
    assert_eq!(desk.picture(), after);
}

#[test]
fn a_mount_may_be_one_file_or_lie_inside_another_or_be_removed_whole() {
    let mut desk = Desk::with(&["plan.csv", "sub/a", "other"]);
    let before = desk.picture();
    desk.mounts = vec![mount("plan", desk.at("plan.csv")), mount("sub", desk.at("sub"))];
    desk.mounts.push(mount("a", desk.at("sub/a")));
    let change = desk.turn(|| ["plan.csv", "sub"].iter().for_each(|path| desk.remove(path)));
    assert_eq!(desk.listed(&change), ["removed plan possible", "removed a possible"]);
    desk.undo(&change);
    assert_eq!(desk.picture(), before);
}

#[test]
fn a_mount_that_has_gone_since_is_not_made_again() {
    let desk = Desk::with(&["a"]);
    let change = desk.turn(|| desk.remove("a"));
    fs::remove_dir(desk.docs()).unwrap();
    assert!(desk.undo(&change).exceptions[0].note.as_ref().unwrap().contains("no longer there"));
    assert!(!desk.docs().exists());
}

#[test]
fn an_undo_that_was_cut_short_is_finished_by_the_next() {
    let desk = Desk::with(&["a", "b"]);
    desk.link("link", "a");
    let before = desk.picture();
    let change = desk.turn(|| {
        desk.remove("link");
        ["a", "b", "link/c"].iter().for_each(|path| desk.put(path, "agent"));
    });
    desk.remove("link");
    desk.link("link", "a");
    desk.put("a", "a");
    desk.put(".agents-city-tmp-0", "half of b");
    assert_eq!(desk.undo(&change).not_undone, 0);
    assert_eq!(desk.picture(), before);
}

#[test]
fn a_rewrite_that_keeps_the_size_and_the_date_is_seen() {
    let desk = Desk::with(&[]);
    let write = |number: u8| {
        desk.put("a", [number]);
        desk.backdate("a");
    };
    write(0);
    for number in 1..20 {
        assert_eq!(desk.turn(|| write(number)).files, 1);
    }
}

#[test]
fn a_repository_that_the_turn_made_goes_whole_unless_it_has_been_used_since() {
    let desk = Desk::with(&["plan"]);
    let before = desk.picture();
    let made = ["shop/.git/HEAD", "shop/.git/objects/01/23"];
    let change = desk.turn(|| made.iter().for_each(|path| desk.put(path, "agent")));
    assert_eq!(desk.listed(&change), ["added docs/shop/.git possible"]);
    let after = desk.picture();
    assert_eq!((desk.undo(&change).undone, desk.picture()), (1, before));
    assert_eq!((desk.redo(&change).undone, desk.picture()), (1, after));

    desk.put("shop/.git/objects/45/67", "owner");
    let used = desk.picture();
    assert_eq!((desk.undo(&change).not_undone, desk.picture()), (1, used));
}
