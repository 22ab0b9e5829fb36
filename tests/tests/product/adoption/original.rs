//! Files as the original tool writes them.

#![expect(clippy::unwrap_used, reason = "a harness fails its test by panicking")]

use std::{
    fs,
    path::{Path, PathBuf},
};

use city_tests::sandbox::Sandbox;

pub const ID: &str = "city_0123456789abcdef0123456789abcdef";

pub const CARD: &str = "---\nuser: tester\n# Keep this remark.\nrole: cpto\nagent: tester/shop\n\
    agents: [Ana, Bo]\nkind.ana: knowledge\nrole.ana: researcher\nruns.seat: external\n\
    runs.ana: external\nruns.bo: external\navatar.ana: owl\nour-own-key: a: b | c # d\n---\n\
    # tester\n\n## Current goals\n\n### O1 — Open a second shop\n- **Measure**: `touch measured`\n";

/// Writes `tester/shop`, and gives its folder.
pub fn shop(sandbox: &Sandbox, card: &str) -> PathBuf {
    let settings = format!(
        "# Written by hand.\nid: {ID}\nname: The Shop\nslug: shop\nowner: tester\n\
         layout: personal-v2\nkind: product\ngrow_command: touch grown\nseat_yolo: 1\n"
    );
    sandbox.write(".agents-city/tester/shop/city.yml", settings);
    sandbox.write(".agents-city/tester/shop/tester.md", card);
    sandbox.home().join("tester/shop")
}

pub fn link(city: &Path, agent: &str, name: &str, target: &Path) {
    let mounts = city.join("agents").join(agent).join("mounts");
    fs::create_dir_all(&mounts).unwrap();
    std::os::unix::fs::symlink(target, mounts.join(name)).unwrap();
}

pub fn read(path: impl AsRef<Path>) -> String {
    fs::read_to_string(path).unwrap()
}
