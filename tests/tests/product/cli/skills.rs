//! `skills`, and the wizard's step for them.

use city_tests::sandbox::Sandbox;
use serde_json::json;

use super::{assert_row, each};
use crate::town::assert_has;

const TONE: &str = "\u{feff}---\r\nname: Tone\r\ndescription: Use when: writing\r\n---\r\nBe kind.";

#[test]
fn a_skill_is_given_listed_and_taken_away() {
    let sandbox = Sandbox::with_city();
    let run = |line: &str| sandbox.cli(line.split(' '));
    run("agents add Ana --runtime codex").json();
    sandbox.add_external("Bo");
    assert_has(&run("skills").text(), "There are no skills");
    let source = sandbox.write("tóne/SKILL.md", TONE);
    assert_has(&run("skills add --agent ana --src tóne").text(), "the skill `tone`");
    assert_has(&run("skills add --agent bo --src tóne").refusal().message, "not known to read");

    sandbox.json(["core", "stop"]);
    assert_row(&run("skills").text(), "ana tone you Use when: writing");
    assert_eq!(each(&run("skills list --agent ana").json(), "name"), ["tone"]);
    assert_eq!(run("skills --agent bo").json(), json!([]));

    run("skills remove --agent ana --name tone").json();
    assert_eq!(run("skills").json(), json!([]));
    assert!(source.is_file());
}

#[cfg(unix)]
#[test]
fn skills_in_mounts_are_listed_and_neither_installed_nor_followed_out() {
    let sandbox = Sandbox::with_city();
    sandbox.json(["agents", "add", "Ana"]);
    for folder in
        ["api/.claude/skills/tone", "api/.agents/skills/tone", "api/skills/lint", "private"]
    {
        sandbox.write(format!("{folder}/SKILL.md"), TONE);
    }
    let skills = sandbox.folder("api/skills");
    std::os::unix::fs::symlink(sandbox.folder("private"), skills.join("linked")).unwrap();
    let pipe = sandbox.folder("api/skills/pipe").join("SKILL.md");
    assert!(sandbox.command("mkfifo").arg(pipe).status().unwrap().success());
    sandbox.json(["agents", "mount", "--agent", "ana", "--src", "api"]);

    let listed = sandbox.json(["skills"]);
    assert_eq!(
        (each(&listed, "name"), each(&listed, "mount")),
        (vec!["lint", "tone"], vec!["api"; 2])
    );
    assert_row(&sandbox.cli(["skills"]).text(), "ana lint mount api Use when: writing");
    assert!(!sandbox.home().join("tester/product/skills").exists());
    let removal = sandbox.refusal(["skills", "remove", "--agent", "ana", "--name", "lint"]);
    assert_eq!(removal.code, city_protocol::Code::NotFound);
}

#[test]
fn the_wizard_installs_the_skills_that_are_picked_and_lets_a_wrong_one_be_replaced() {
    let sandbox = Sandbox::with_city();
    sandbox.write("tone/SKILL.md", TONE);
    sandbox.write("brief/SKILL.md", "Keep it short.");
    sandbox.write("api/skills/lint/SKILL.md", "Lint first.");
    sandbox.folder("empty");
    let answers =
        [["Ana", "", "", "api", "", "", "claude"].as_slice(), &["tone", "empty", "", "y", "brief"]];
    let wizard = sandbox.cli(["seat", "--agents"]).stdin(answers.concat().join("\n"));
    let told = wizard.run().with_code(0).stderr;
    assert_has(&told, "it has no SKILL.md");
    assert_row(&told, "ana lint mount api Lint first.");
    assert_eq!(each(&sandbox.json(["skills"]), "name"), ["brief", "tone", "lint"]);
}
