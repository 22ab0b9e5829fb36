//! What undo puts back, and what it must leave.

use std::{
    fs,
    time::{Duration, SystemTime},
};

use city_protocol::Code;

use crate::desk::{Desk, mount};

#[test]
fn bytes_modes_links_and_empty_folders_come_back() {
    let desk = Desk::with(&["a.txt", "run.sh", "old/deep/b.txt", "swap"]);
    desk.chmod("run.sh", 0o751);
    desk.chmod("old/deep", 0o700);
    desk.link("latest", "/nowhere");
    fs::create_dir(desk.at("empty")).unwrap();
    let before = desk.picture();
    assert_eq!(desk.try_turn(|| desk.put("a.txt", "a.txt")), None);

    let change = desk.turn(|| {
        desk.put("a.txt", "A.TXT");
        desk.chmod("run.sh", 0o600);
        ["old", "empty", "latest", "swap"].iter().for_each(|path| desk.remove(path));
        ["swap/in", "new/c.txt", "new/.DS_Store"].iter().for_each(|path| desk.put(path, "new"));
        desk.chmod("new", 0o555);
    });
    let listed = [
        "changed docs/a.txt",
        "removed docs/empty",
        "removed docs/latest",
        "added docs/new/c.txt",
        "removed docs/old/deep/b.txt",
        "changed docs/run.sh",
        "changed docs/swap",
        "added docs/swap/in",
    ];
    assert_eq!(desk.listed(&change), listed.map(|line| format!("{line} possible")));
    assert_eq!(desk.undo(&change).undone, 8);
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
    let undo = |path| desk.checkpoints.undo(&change.id, Some(path));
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
    assert!(report.exceptions[1].note.as_ref().unwrap().contains("edited (earlier version 2).txt"));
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
fn a_repository_s_own_and_ignored_files_are_left_whatever_becomes_of_its_rules() {
    let desk = Desk::with(&[".git/index", ".env", "build/out", "notes.md", "city/card.md"]);
    desk.put(".gitignore", ".env\nbuild/");
    let written = [".git/index", ".git/refs/heads/new", "build/out", "city/card.md"];
    let change = desk.turn(|| {
        desk.put(".gitignore", "notes.md");
        written.iter().chain(&["notes.md"]).for_each(|path| desk.put(path, "agent"));
    });
    assert_eq!((change.files, desk.undo(&change).undone), (2, 2));
    assert_eq!([desk.text("notes.md"), desk.text(".env")], ["notes.md", ".env"]);
    assert_eq!(written.map(|path| desk.text(path)), ["agent"; 4]);
}

#[test]
fn a_file_that_was_moved_from_where_no_copy_is_kept_stays() {
    let desk = Desk::with(&[".git/index", ".env", "a.txt"]);
    desk.put(".gitignore", "/.env");
    let change = desk.turn(|| {
        for (from, to) in [(".env", "settings"), ("a.txt", "b.txt")] {
            desk.backdate(from);
            fs::rename(desk.at(from), desk.at(to)).unwrap();
        }
    });
    desk.undo(&change);
    let listed =
        ["removed docs/a.txt undone", "added docs/b.txt undone", "added docs/settings impossible"];
    assert_eq!(desk.listed(&change), listed);
    assert_eq!(desk.text("settings"), ".env");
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
    assert_eq!(desk.listed(&change), ["removed plan possible", "removed sub/a possible"]);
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
fn turns_that_share_a_folder_name_each_other_and_hold_back_an_undo() {
    let desk = Desk::with(&["a"]);
    let bo = desk.begin("bo");
    let anas = desk.turn(|| desk.put("a", "one of them"));
    assert_eq!(desk.checkpoints.recover().unwrap(), []);
    assert_eq!(desk.checkpoints.undo(&anas.id, None).unwrap_err().code, Code::Conflict);
    let bos = desk.checkpoints.end(bo).unwrap().unwrap();
    assert_eq!([&anas, &bos].map(|it| it.alongside[0].agent.as_str()), ["bo", "ana"]);
    assert_eq!([&anas, &bos].map(|it| desk.undo(it).undone), [1, 1]);
    assert_eq!(desk.picture().len(), 2);
}

#[test]
fn a_turn_that_was_cut_short_is_not_blamed_for_what_came_after() {
    let desk = Desk::with(&["a", "b"]);
    let running = desk.begin("ana");
    desk.put("a", "agent");
    running.beat();
    drop(running);
    let later = SystemTime::now() + Duration::from_secs(60);
    for path in ["b", "c"] {
        desk.put(path, "owner");
        fs::File::open(desk.at(path)).unwrap().set_modified(later).unwrap();
    }
    let change = desk.checkpoints.recover().unwrap().remove(0);
    assert!(change.cut_short);
    desk.undo(&change);
    let texts = ["a", "b", "c", "b (earlier version)"].map(|path| desk.text(path));
    assert_eq!(texts, ["a", "owner", "owner", "b"]);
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
fn what_the_owner_saved_from_an_office_program_during_the_turn_is_kept() {
    let desk = Desk::with(&["a.docx", "~$a.docx", "~$b.xlsx"]);
    let change = desk.turn(|| ["a.docx", "b.xlsx"].iter().for_each(|it| desk.put(it, "owner")));
    ["~$a.docx", "~$b.xlsx"].iter().for_each(|lock| desk.remove(lock));
    desk.undo(&change);
    let texts = ["a.docx", "b.xlsx", "a (earlier version).docx"].map(|path| desk.text(path));
    assert_eq!(texts, ["owner", "owner", "a.docx"]);
}
