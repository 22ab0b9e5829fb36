//! What the system does not let us read or write.

use std::{
    fs,
    os::unix::{fs::MetadataExt, process::CommandExt},
    process::Command,
};

use city_mounts::checkpoints::{Limits, protection};

use crate::desk::Desk;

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
    let told = protection(&desk.mounts[0], &[], &Limits::default()).notes.remove(0);
    assert!(told.starts_with("“shut” is left out: the system denies access; "), "{told}");

    let change = desk.turn(|| {
        desk.chmod("shut", before[&desk.at("shut")].0);
        desk.put("new/d", "agent");
        desk.chmod("new", 0o500);
        desk.put("c", "agent");
    });
    desk.chmod("", 0o500);
    let refused = desk.checkpoints.undo(&change.id, Some("docs/c")).unwrap().exceptions.remove(0);
    assert!(refused.note.unwrap().contains("the system denies access; "));
    desk.chmod("", before[&desk.docs()].0);
    desk.undo(&change);
    assert_eq!(desk.picture(), before);

    let change = desk.turn(|| desk.chmod("open", 0));
    assert_eq!(desk.listed(&change), ["changed docs/open possible"]);
    desk.chmod("open", 0o700);
}
