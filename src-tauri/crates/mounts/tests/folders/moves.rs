//! A move is one thing.

use std::{fs, os::unix::fs::MetadataExt};

use crate::site::{Site, mount, only, runs};

fn moves(site: &Site, from: &str, to: &str) {
    fs::create_dir_all(site.at(to).parent().unwrap()).unwrap();
    fs::rename(site.at(from), site.at(to)).unwrap();
}

#[test]
fn either_name_undoes_a_move_and_gives_back_the_very_same_file() {
    let site = Site::with(&["scan1.txt"]);
    let inode = site.at("scan1.txt").metadata().unwrap().ino();
    let change = site.turn(|| moves(&site, "scan1.txt", "2026/acme.txt"));
    assert_eq!(site.listed(&change), ["moved docs/scan1.txt -> docs/2026/acme.txt possible"]);
    assert_eq!((change.files, change.removed), (1, 0));
    for name in ["docs/scan1.txt", "docs/2026/acme.txt"] {
        assert_eq!(site.undo_some(&change, &only(name)).unwrap().undone, 1);
        assert_eq!(
            (site.picture().len(), site.at("scan1.txt").metadata().unwrap().ino()),
            (2, inode)
        );
        site.redo_some(&change, &only(name));
        assert_eq!(site.names(), ["2026/acme.txt"]);
    }
}

#[test]
fn a_move_over_a_file_a_swap_a_chain_and_a_move_that_is_then_edited_all_come_back() {
    let site = Site::with(&["new", "old", "left", "right", "first", "draft"]);
    let (before, mut turn) = (site.picture(), site.begin("ana"));
    let all = [("new", "old"), ("left", "x"), ("right", "left"), ("x", "right")];
    for (from, to) in all.into_iter().chain([("first", "y"), ("y", "last"), ("draft", "final")]) {
        runs(&mut turn, || moves(&site, from, to));
    }
    runs(&mut turn, || {
        site.put("z", "edited");
        moves(&site, "z", "final");
    });
    let (change, after) = (turn.end().unwrap().unwrap(), site.picture());
    let moved = [
        ("new", "old"),
        ("draft", "final"),
        ("first", "last"),
        ("right", "left"),
        ("left", "right"),
    ];
    assert_eq!(
        site.listed(&change),
        moved.map(|(a, b)| format!("moved docs/{a} -> docs/{b} possible"))
    );
    assert_eq!(change.removed, 1);
    for name in ["docs/old", "docs/left", "docs/last", "docs/final"] {
        assert_eq!(site.undo_some(&change, &only(name)).unwrap().exceptions, []);
    }
    assert_eq!(site.picture(), before);
    assert_eq!(site.redo(&change).exceptions, []);
    assert_eq!(site.picture(), after);
}

#[test]
fn a_folder_moves_as_one_with_what_has_no_copy() {
    let site = Site::with(&["app/a", "app/sub/b", "app/c", "app/node_modules/d"]);
    let before = site.picture();
    let change = site.turn(|| {
        moves(&site, "app", "shop");
        ["shop/c", "shop/e"].iter().for_each(|path| site.put(path, path));
    });
    let listed =
        ["moved docs/app -> docs/shop", "moved docs/app/c -> docs/shop/c", "added docs/shop/e"];
    assert_eq!(site.listed(&change), listed.map(|line| format!("{line} possible")));
    let after = site.picture();
    assert_eq!(site.undo_some(&change, &only("docs/shop")).unwrap().exceptions, []);
    assert_eq!(site.picture(), before);
    assert_eq!(site.redo(&change).exceptions, []);
    assert_eq!(site.picture(), after);
}

#[test]
fn a_copy_and_a_removal_are_a_move_too() {
    let mut site = Site::with(&["in/a", "out/b"]);
    site.mounts = vec![mount("in", site.at("in")), mount("out", site.at("out"))];
    let change = site.turn(|| {
        fs::copy(site.at("in/a"), site.at("out/c")).unwrap();
        site.remove("in/a");
    });
    assert_eq!(site.listed(&change), ["moved in/a -> out/c possible"]);
    site.undo_some(&change, &only("out/c")).unwrap();
    assert_eq!(site.names(), ["in/a", "out/b"]);
}

#[test]
fn a_file_that_cannot_have_its_old_name_keeps_its_new_one() {
    let site = Site::with(&["in/a"]);
    let change = site.turn(|| moves(&site, "in/a", "b"));
    site.remove("in");
    site.put("in", "a file now");
    assert_eq!(site.undo(&change).not_undone, 1);
    assert_eq!(site.text("b"), "in/a");
}
