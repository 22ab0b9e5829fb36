//! The programs behind `agents-city`.

use std::fs;

use city_protocol::{Code, Program};
use city_tests::sandbox::{Sandbox, install_programs, program};

#[test]
fn a_missing_program_is_named_and_no_core_runs_without_it() {
    for missing in [Program::Core, Program::Runner, Program::Worker] {
        let sandbox = Sandbox::new();
        let folder = sandbox.folder("bin");
        install_programs(&folder);
        fs::remove_file(folder.join(missing.file_name())).unwrap();

        let error = sandbox.shell("bin/agents-city cities list --json").run().with_code(1).error();
        assert_eq!(error.code, Code::Unavailable);
        assert!(error.message.contains(missing.name()), "{error}");
        assert!(error.message.contains("Install City Hall again"), "{error}");
    }
}

#[cfg(unix)]
#[test]
fn a_link_to_the_client_finds_the_others() {
    let sandbox = Sandbox::new();
    std::os::unix::fs::symlink(program("agents-city"), sandbox.folder("bin").join("city")).unwrap();
    sandbox.shell("bin/city cities create Bakery").text();
    assert_eq!(sandbox.json(["cities", "current"])["name"], "Bakery");
}

/// So a service manager's signal reaches the core.
#[cfg(target_os = "linux")]
#[test]
fn serve_becomes_the_core() {
    let sandbox = Sandbox::new();
    let mut serve = sandbox.cli(["serve"]).spawn();
    let running = || sandbox.json(["core", "status"])["pid"].as_u64();
    assert_eq!(city_tests::sandbox::wait_for("the core", running), u64::from(serve.id()));
    let file = fs::read_link(format!("/proc/{}/exe", serve.id())).unwrap();
    assert!(file.ends_with("agents-city-core"), "{}", file.display());
    sandbox.json(["core", "stop"]);
    assert!(serve.wait().unwrap().success());
}

#[test]
fn started_by_hand_the_others_point_to_the_client() {
    let sandbox = Sandbox::new();
    for other in [Program::Core, Program::Runner, Program::Worker] {
        let ended = sandbox.command(program(other.name())).output().unwrap();
        let said = String::from_utf8_lossy(&ended.stderr);
        assert!(!ended.status.success() && said.contains("`agents-city"), "{said}");
    }
}
