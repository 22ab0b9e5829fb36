//! A file comes back as it was, in all that a person or a program would notice.

use std::{
    fs::{self, File},
    os::unix::fs::{FileExt, MetadataExt},
};

use rustix::fs::{XattrFlags, getxattr, removexattr, setxattr};

use crate::desk::Desk;

const TAGS: &str = "user.xdg.tags";

fn tags(desk: &Desk, path: &str) -> Option<String> {
    let mut value = [0; 64];
    let length = getxattr(desk.at(path), TAGS, &mut value).ok()?;
    String::from_utf8(value[..length].to_vec()).ok()
}

#[test]
fn dates_tags_and_special_modes_come_back() {
    let desk = Desk::with(&["2025/removed", "changed", "touched", "untagged"]);
    desk.link("link", "changed");
    let all = ["2025/removed", "2025", "changed", "touched", "untagged"];
    for path in all {
        setxattr(desk.at(path), TAGS, b"tax", XattrFlags::empty()).unwrap();
        desk.backdate(path);
    }
    desk.chmod("2025", 0o3770);
    desk.chmod("changed", 0o4750);
    let (before, dates) = (desk.picture(), desk.dates());
    let change = desk.turn(|| {
        ["2025", "link", "changed"].iter().for_each(|path| desk.remove(path));
        ["changed", "touched"].iter().for_each(|path| desk.put(path, "touched"));
        removexattr(desk.at("untagged"), TAGS).unwrap();
    });
    assert_eq!((change.files, desk.undo(&change).exceptions), (5, vec![]));
    assert_eq!((desk.picture(), desk.dates()), (before, dates));
    assert_eq!(all.map(|path| tags(&desk, path)), all.map(|_| Some("tax".to_owned())));
}

#[test]
fn the_names_of_one_file_are_of_one_file_again() {
    let desk = Desk::with(&["written", "removed", "both"]);
    let pairs = [("written", "../outside"), ("removed", "stays"), ("both", "both too")];
    pairs.iter().for_each(|(one, other)| fs::hard_link(desk.at(one), desk.at(other)).unwrap());
    desk.undo(&desk.turn(|| {
        desk.put("written", "agent");
        ["removed", "both", "both too"].iter().for_each(|path| desk.remove(path));
    }));
    for (one, other) in pairs {
        let inodes = [one, other].map(|path| desk.at(path).metadata().unwrap().ino());
        assert_eq!((inodes[0], desk.text(other)), (inodes[1], one.to_owned()));
    }
}

#[test]
fn a_huge_file_with_holes_comes_back_with_them() {
    const SIZE: u64 = 50 << 30;
    let desk = Desk::with(&[]);
    let disk = File::create(desk.at("disk.img")).unwrap();
    disk.set_len(SIZE).unwrap();
    disk.write_all_at(b"before", SIZE / 2).unwrap();
    let change = desk.turn(|| disk.write_all_at(b"after!", SIZE / 2).unwrap());
    assert_eq!(desk.undo(&change).undone, 1);

    let (disk, mut middle) = (File::open(desk.at("disk.img")).unwrap(), [0; 6]);
    disk.read_exact_at(&mut middle, SIZE / 2).unwrap();
    let found = disk.metadata().unwrap();
    assert_eq!((&middle, found.len(), found.blocks() < 10_000), (b"before", SIZE, true));
}
