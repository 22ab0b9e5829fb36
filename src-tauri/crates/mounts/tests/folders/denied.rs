//! What the system does not let us read or write.

use std::{
    fs,
    os::unix::{fs::MetadataExt, process::CommandExt},
    process::Command,
};

use crate::desk::{Desk, only};

const NOBODY: u32 = 65534;

#[test]
fn denied_access_is_explained_and_costs_no_file() {
    let desk = Desk::with(&["shut/a", "open/b", "c"]);
    if fs::metadata(desk.docs()).unwrap().uid() == 0 {
        // Root is denied nothing, so the test runs itself as someone else.
        let mut again = Command::new("/proc/self/exe");
        let output = again.arg("denied::").env_clear().uid(NOBODY).gid(NOBODY).output().unwrap();
        let said = String::from_utf8_lossy(&output.stdout);
        return assert!(said.contains("ok. 1 passed"), "{said}");
    }
    let before = desk.picture();
    desk.backdate("shut/a");
    desk.chmod("shut", 0);
    let told = desk.unkept().unwrap();
    assert!(told.notes[0].starts_with("No copy can be kept of “shut”: the system denies access; "));
    assert_eq!(told.places, [desk.at("shut")]);

    let change = desk.turn(|| {
        desk.chmod("shut", before[&desk.at("shut")].0);
        desk.put("new/d", "agent");
        desk.chmod("new", 0o500);
        ["c", "e"].iter().for_each(|path| desk.put(path, "agent"));
    });
    desk.chmod("", 0o500);
    assert_eq!(desk.undo_some(&change, &only("docs/c")).unwrap().undone, 1);
    let refused = desk.undo_some(&change, &only("docs/e")).unwrap().exceptions.remove(0);
    assert!(refused.note.unwrap().contains("the system denies access; "));
    desk.chmod("", before[&desk.docs()].0);
    desk.undo(&change);
    assert_eq!(desk.picture(), before);

    let change = desk.turn(|| {
        desk.remove("open/b");
        ["open", "c"].iter().for_each(|path| desk.chmod(path, 0));
    });
    assert_eq!(desk.listed(&change), ["changed docs/c possible", "changed docs/open possible"]);
    assert_eq!(desk.undo(&change).exceptions, []);
    assert_eq!(desk.picture(), before);
}
