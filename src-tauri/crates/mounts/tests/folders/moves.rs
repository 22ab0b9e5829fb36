//! A move is one thing.

use std::{fs, os::unix::fs::MetadataExt};

use crate::desk::{Desk, mount, only, runs};

fn moves(desk: &Desk, from: &str, to: &str) {
    fs::create_dir_all(desk.at(to).parent().unwrap()).unwrap();
    fs::rename(desk.at(from), desk.at(to)).unwrap();
}

#[test]
fn either_name_undoes_a_move_and_gives_back_the_very_same_file() {
    let desk = Desk::with(&["scan1.txt"]);
    let inode = desk.at("scan1.txt").metadata().unwrap().ino();
    let change = desk.turn(|| moves(&desk, "scan1.txt", "2026/acme.txt"));
    assert_eq!(desk.listed(&change), ["moved docs/scan1.txt -> docs/2026/acme.txt possible"]);
    assert_eq!((change.files, change.removed), (1, 0));
    for name in ["docs/scan1.txt", "docs/2026/acme.txt"] {
        assert_eq!(desk.undo_some(&change, &only(name)).unwrap().undone, 1);
        assert_eq!(
            (desk.picture().len(), desk.at("scan1.txt").metadata().unwrap().ino()),
            (2, inode)
        );
        desk.redo_some(&change, &only(name));
        assert_eq!(desk.names(), ["2026/acme.txt"]);
    }
}

#[test]
fn a_move_over_a_file_a_swap_a_chain_and_a_move_that_is_then_edited_all_come_back() {
    let desk = Desk::with(&["new", "old", "left", "right", "first", "draft"]);
    let (before, mut turn) = (desk.picture(), desk.begin("ana"));
    let all = [("new", "old"), ("left", "x"), ("right", "left"), ("x", "right")];
    for (from, to) in all.into_iter().chain([("first", "y"), ("y", "last"), ("draft", "final")]) {
        runs(&mut turn, || moves(&desk, from, to));
    }
    runs(&mut turn, || {
        desk.put("z", "edited");
        moves(&desk, "z", "final");
    });
    let (change, after) = (turn.end().unwrap().unwrap(), desk.picture());
    let moved = [
        ("new", "old"),
        ("draft", "final"),
        ("first", "last"),
        ("right", "left"),
        ("left", "right"),
    ];
    assert_eq!(
        desk.listed(&change),
        moved.map(|(a, b)| format!("moved docs/{a} -> docs/{b} possible"))
    );
    assert_eq!(change.removed, 1);
    for name in ["docs/old", "docs/left", "docs/last", "docs/final"] {
        assert_eq!(desk.undo_some(&change, &only(name)).unwrap().exceptions, []);
    }
    assert_eq!(desk.picture(), before);
    assert_eq!(desk.redo(&change).exceptions, []);
    assert_eq!(desk.picture(), after);
}

#[test]
fn a_folder_moves_as_one_with_what_has_no_copy() {
    let desk = Desk::with(&["app/a", "app/sub/b", "app/c", "app/node_modules/d"]);
    let before = desk.picture();
    let change = desk.turn(|| {
        moves(&desk, "app", "shop");
        ["shop/c", "shop/e"].iter().for_each(|path| desk.put(path, path));
    });
    let listed =
        ["moved docs/app -> docs/shop", "moved docs/app/c -> docs/shop/c", "added docs/shop/e"];
    assert_eq!(desk.listed(&change), listed.map(|line| format!("{line} possible")));
    let after = desk.picture();
    assert_eq!(desk.undo_some(&change, &only("docs/shop")).unwrap().exceptions, []);
    assert_eq!(desk.picture(), before);
    assert_eq!(desk.redo(&change).exceptions, []);
    assert_eq!(desk.picture(), after);
}

#[test]
fn a_copy_and_a_removal_are_a_move_too() {
    let mut desk = Desk::with(&["in/a", "out/b"]);
    desk.mounts = vec![mount("in", desk.at("in")), mount("out", desk.at("out"))];
    let change = desk.turn(|| {
        fs::copy(desk.at("in/a"), desk.at("out/c")).unwrap();
        desk.remove("in/a");
    });
    assert_eq!(desk.listed(&change), ["moved in/a -> out/c possible"]);
    desk.undo_some(&change, &only("out/c")).unwrap();
    assert_eq!(desk.names(), ["in/a", "out/b"]);
}

#[test]
fn a_file_that_cannot_have_its_old_name_keeps_its_new_one() {
    let desk = Desk::with(&["in/a"]);
    let change = desk.turn(|| moves(&desk, "in/a", "b"));
    desk.remove("in");
    desk.put("in", "a file now");
    assert_eq!(desk.undo(&change).not_undone, 1);
    assert_eq!(desk.text("b"), "in/a");
}
