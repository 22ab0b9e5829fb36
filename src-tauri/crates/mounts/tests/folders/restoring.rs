//! A file comes back as it was, in all that a person or a program would notice.

use std::{
    fs::{self, File},
    os::unix::fs::{FileExt, MetadataExt},
};

use rustix::fs::{XattrFlags, getxattr, removexattr, setxattr};

use crate::site::Site;

const TAGS: &str = "user.xdg.tags";

fn tags(site: &Site, path: &str) -> Option<String> {
    let mut value = [0; 64];
    let length = getxattr(site.at(path), TAGS, &mut value).ok()?;
    String::from_utf8(value[..length].to_vec()).ok()
}

#[test]
fn dates_tags_and_special_modes_come_back() {
    let site = Site::with(&["2025/removed", "changed", "touched", "untagged"]);
    site.link("link", "changed");
    let all = ["2025/removed", "2025", "changed", "touched", "untagged"];
    for path in all {
        setxattr(site.at(path), TAGS, b"tax", XattrFlags::empty()).unwrap();
        site.backdate(path);
    }
    site.chmod("2025", 0o3770);
    site.chmod("changed", 0o4750);
    let (before, dates) = (site.picture(), site.dates());
    let change = site.turn(|| {
        ["2025", "link", "changed"].iter().for_each(|path| site.remove(path));
        ["changed", "touched"].iter().for_each(|path| site.put(path, "touched"));
        removexattr(site.at("untagged"), TAGS).unwrap();
    });
    assert_eq!((change.files, site.undo(&change).exceptions), (5, vec![]));
    assert_eq!((site.picture(), site.dates()), (before, dates));
    assert_eq!(all.map(|path| tags(&site, path)), all.map(|_| Some("tax".to_owned())));
}

#[test]
fn the_names_of_one_file_are_of_one_file_again() {
    let site = Site::with(&["written", "removed", "both"]);
    let pairs = [("written", "../outside"), ("removed", "stays"), ("both", "both too")];
    pairs.iter().for_each(|(one, other)| fs::hard_link(site.at(one), site.at(other)).unwrap());
    site.undo(&site.turn(|| {
        site.put("written", "agent");
        ["removed", "both", "both too"].iter().for_each(|path| site.remove(path));
    }));
    for (one, other) in pairs {
        let inodes = [one, other].map(|path| site.at(path).metadata().unwrap().ino());
        assert_eq!((inodes[0], site.text(other)), (inodes[1], one.to_owned()));
    }
}

#[test]
fn a_huge_file_with_holes_comes_back_with_them() {
    const SIZE: u64 = 50 << 30;
    let site = Site::with(&[]);
    let disk = File::create(site.at("disk.img")).unwrap();
    disk.set_len(SIZE).unwrap();
    disk.write_all_at(b"before", SIZE / 2).unwrap();
    let change = site.turn(|| disk.write_all_at(b"after!", SIZE / 2).unwrap());
    assert_eq!(site.undo(&change).undone, 1);

    let (disk, mut middle) = (File::open(site.at("disk.img")).unwrap(), [0; 6]);
    disk.read_exact_at(&mut middle, SIZE / 2).unwrap();
    let found = disk.metadata().unwrap();
    assert_eq!((&middle, found.len(), found.blocks() < 10_000), (b"before", SIZE, true));
}
