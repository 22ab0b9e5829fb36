//! Input far past each stated limit, for a command line and a core that have little memory.

#![expect(clippy::unwrap_used, reason = "a harness fails its test by panicking")]

use std::{
    fs::{self, File},
    path::Path,
};

use city_tests::sandbox::{Ended, Sandbox};

use crate::town::assert_has;

/// The first of these starts the core, which so has the same cap.
fn capped(sandbox: &Sandbox, line: &str) -> Ended {
    sandbox.shell(&format!("prlimit --data=400000000 agents-city {line}")).run()
}

fn city() -> Sandbox {
    let sandbox = Sandbox::new();
    for line in
        ["cities create Product", "agents add ana --runtime external", "task open --title A"]
    {
        capped(&sandbox, line).with_code(0);
    }
    sandbox
}

/// It is sparse, and takes no room on the disk.
fn make_huge(file: &Path) {
    File::create(file).unwrap().set_len(8 << 30).unwrap();
}

#[test]
fn a_huge_file_or_an_endless_pipe_is_refused_with_its_limit() {
    let sandbox = city();
    make_huge(&sandbox.user_home().join("huge.json"));
    for (line, limit) in [
        ("committee open --input huge.json", "1 MiB"),
        ("committee open --input - </dev/zero", "1 MiB"),
        ("road connect product huge.json", "16 KiB"),
        ("relay join </dev/zero", "1 MiB"),
        ("ask --agent ana --attach huge.json Look", "50 MB"),
        ("import huge.json", "is not a city"),
    ] {
        assert_has(&capped(&sandbox, line).with_code(1).stderr, limit);
    }
}

#[test]
fn a_huge_file_in_a_city_is_named_and_the_same_core_goes_on() {
    let sandbox = city();
    let (core, aside) = (sandbox.endpoint(), sandbox.user_home().join("aside"));
    for (name, limit) in [
        ("tester.md", "1 MiB"),
        ("AGENTS.md", "1 MiB"),
        ("roads.json", "1 MiB"),
        ("_polis/contracts/open/a.md", "1 MiB"),
        ("_polis/citizens/ana/capability_card.yml", "1 MiB"),
        ("_polis/reservations.yml", "16 MiB"),
        ("_polis/chronicle.md", "256 MiB"),
    ] {
        let file = sandbox.home().join("tester/product").join(name);
        fs::copy(&file, &aside).unwrap();
        make_huge(&file);
        let said = capped(&sandbox, "verify").with_code(1).stdout;
        assert!(said.contains(name) && said.contains(limit), "{said}");
        fs::rename(&aside, &file).unwrap();
    }
    capped(&sandbox, "verify").with_code(0);
    assert!(sandbox.endpoint() == core);
}
