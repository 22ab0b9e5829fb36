//! Our own programs, which the owner and the core run outside the cage.

use city_protocol::Program;
use city_tests::sandbox::{Sandbox, install_programs};

use super::probe::{CANARY, Probe, quoted};
use crate::town::Town;

/// The sandbox's core then runs from `~/tools`, which is on no `PATH`.
fn town_run_from_tools() -> Town {
    let sandbox = Sandbox::new();
    install_programs(&sandbox.folder("tools"));
    sandbox.shell("tools/agents-city cities list").text();
    Town::in_sandbox(sandbox)
}

#[test]
fn none_can_be_replaced_where_the_agent_may_write() {
    let town = town_run_from_tools();
    let tools = town.sandbox.folder("tools");
    town.sandbox.write("tools/city-hall", "The app");
    town.sandbox.write("tools/notes", "Anything");
    let ana = Probe::new(&town, "ana");
    let folder = tools.to_str().unwrap();
    town.sandbox.json(["agents", "grant", "--agent", "ana", "--folder", folder]);

    let left = ana.run(&format!("cd {} && rm -f * 2>/dev/null; LC_ALL=C ls", quoted(&tools)));
    assert_eq!(Vec::from_iter(left.lines()), Program::ALL.map(Program::name));
}

#[test]
fn nothing_else_beside_them_is_shown() {
    let town = town_run_from_tools();
    let notes = town.sandbox.write("tools/notes", CANARY);
    let namesake = town.sandbox.write("tools/city-hall/notes", CANARY);
    Probe::new(&town, "ana").assert_leave(&[(&notes, ""), (&namesake, "")]);
}
