//! `seat --agents`, with its answers piped in.

use city_tests::sandbox::Sandbox;
use serde_json::json;

use super::each;

#[test]
fn agents_are_added_one_at_a_time_and_a_bad_answer_is_asked_again() {
    let sandbox = Sandbox::new();
    let handbook = sandbox.folder("Documents/hand book");
    sandbox.write("Documents/hand book/leave.md", "");
    let repository = sandbox.folder("api");
    sandbox.write("api/.git/HEAD", "ref: refs/heads/main\n");
    let answers = [
        ["Writer", "poet", "9", "2", "researcher"].as_slice(),
        &["nowhere", "'~/Documents/hand book' ", "", "~", "", "api", "write", ""],
        &["external", "y"],
        &["Dropped", "", "", "", "", "no"],
        &["Builder", "", "", "", "", ""],
        &[""],
    ];
    let typed = sandbox.shell("agents-city seat --agents").stdin(answers.concat().join("\r\n"));
    let ended = typed.run().with_code(0);
    assert!(ended.stderr.contains("there is nothing at nowhere"), "{ended:#?}");
    assert!(ended.stderr.contains("none is installed"));
    for told in [
        "Documents/hand book: 1 document",
        "this is your whole home folder",
        "api: git repository, branch main",
        &format!("Writer will be able to read {}, and change", handbook.display()),
    ] {
        assert!(ended.stderr.contains(told), "{ended:#?}");
    }

    assert_eq!(sandbox.json(["cities", "current"])["slug"], "home");
    let agents = sandbox.json(["agents", "list"]);
    assert_eq!(each(&agents, "name"), ["Writer", "Builder"]);
    assert_eq!(each(&agents, "kind"), ["knowledge", "code"]);
    assert_eq!(each(&agents, "role"), ["researcher", "blank"]);
    assert_eq!(each(&agents, "runtime"), ["external", "external"]);
    assert_eq!(json!(each(&agents[0]["mounts"], "target")), json!([handbook, repository]));
    assert_eq!(each(&agents[0]["mounts"], "access"), ["read", "write"]);
}

#[test]
fn input_that_ends_early_leaves_no_half_agent() {
    let sandbox = Sandbox::with_city();
    sandbox.folder("api");
    let answers = ["Writer\n", "code\n", "dev\n", "api\n", "read\n", "\n", "external\n"];
    for given in 0..=answers.len() {
        let input: String = answers.iter().take(given).copied().collect();
        assert_eq!(sandbox.cli(["seat", "--agents"]).stdin(input).json(), json!([]));
    }
    assert_eq!(sandbox.json(["agents", "list"]), json!([]));
    assert_eq!(each(&sandbox.json(["cities", "list"]), "name"), ["Product"]);
}
