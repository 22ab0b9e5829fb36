//! What the system does not let us read or write.

use std::{
    fs,
    os::unix::{fs::MetadataExt, process::CommandExt},
    process::Command,
};

use crate::site::{Site, only};

const NOBODY: u32 = 65534;

#[test]
fn denied_access_is_explained_and_costs_no_file() {
    let site = Site::with(&["shut/a", "open/b", "c"]);
    if fs::metadata(site.docs()).unwrap().uid() == 0 {
        // Root is denied nothing, so the test runs itself as someone else.
        let mut again = Command::new("/proc/self/exe");
        let output = again.arg("denied::").env_clear().uid(NOBODY).gid(NOBODY).output().unwrap();
        let said = String::from_utf8_lossy(&output.stdout);
        return assert!(said.contains("ok. 1 passed"), "{said}");
    }
    let before = site.picture();
    site.backdate("shut/a");
    site.chmod("shut", 0);
    let told = site.unkept().unwrap();
    assert!(told.notes[0].starts_with("No copy can be kept of “shut”: the system denies access; "));
    assert_eq!(told.places, [site.at("shut")]);

    let change = site.turn(|| {
        site.chmod("shut", before[&site.at("shut")].0);
        site.put("new/d", "agent");
        site.chmod("new", 0o500);
        ["c", "e"].iter().for_each(|path| site.put(path, "agent"));
    });
    site.chmod("", 0o500);
    assert_eq!(site.undo_some(&change, &only("docs/c")).unwrap().undone, 1);
    let refused = site.undo_some(&change, &only("docs/e")).unwrap().exceptions.remove(0);
    assert!(refused.note.unwrap().contains("the system denies access; "));
    site.chmod("", before[&site.docs()].0);
    site.undo(&change);
    assert_eq!(site.picture(), before);

    let change = site.turn(|| {
        site.remove("open/b");
        ["open", "c"].iter().for_each(|path| site.chmod(path, 0));
    });
    assert_eq!(site.listed(&change), ["changed docs/c possible", "changed docs/open possible"]);
    assert_eq!(site.undo(&change).exceptions, []);
    assert_eq!(site.picture(), before);
}
