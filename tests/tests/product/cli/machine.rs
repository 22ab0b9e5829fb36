//! `runtimes`, `terminal`, and what `doctor` says of this computer.

use std::{fs, os::unix::fs::PermissionsExt};

use city_protocol::{Code, agent::Runtime, frame::variable};
use city_tests::{
    isolated,
    model::Model,
    sandbox::{Sandbox, wait_for},
    vendors,
};
use serde_json::json;

use super::{assert_row, each};
use crate::town::{assert_has, files, text};

#[test]
fn a_picked_program_is_checked_and_the_doctor_names_the_agent_that_it_holds_up() {
    let sandbox = Sandbox::with_city();
    let run = |line: &str| sandbox.cli(line.split(' '));
    assert_eq!(each(&run("runtimes").json(), "readiness"), ["missing"; 5]);
    assert_eq!(each(&run("runtimes check").json(), "readiness"), ["missing"; 5]);
    assert_has(&run("runtimes check kimi").run().with_code(1).stdout, "(`kimi`): missing");
    assert_eq!(run("runtimes pick codex nowhere").refusal().code, Code::NotFound);

    let old = sandbox.write("tools/stand-in", "#!/bin/sh\necho codex-cli 0.0.1\n");
    fs::set_permissions(&old, PermissionsExt::from_mode(0o755)).unwrap();
    assert_eq!(run("runtimes pick codex tools/stand-in").json()["readiness"], "too_old");
    assert_has(&run("runtimes list").text(), &format!("{} (picked)", old.display()));
    assert_eq!(run("doctor").json()["ok"], true);

    run("agents add Ana --runtime codex").json();
    let findings = run("doctor").run().with_code(1).stdout;
    assert_has(&findings, "Fault: Ana cannot start.");
    assert_has(&findings, "too old");
    assert_eq!(run("runtimes pick codex").json()["readiness"], "missing");
}

#[test]
fn a_key_comes_on_standard_input_and_is_never_printed() {
    let sandbox = Sandbox::new().with_env(variable::SECRETS, "file");
    let key = || sandbox.cli(["runtimes", "key", "codex"]);
    assert_eq!(key().refusal().code, Code::InvalidInput);
    let given = key().stdin("\u{feff}sk-sesame\r\n").run().with_code(0);
    assert_row(&given.stdout, "Who pays the API key that you gave");
    let findings = sandbox.cli(["doctor"]).text();
    assert_row(&findings, "Secrets in a file that only you can read, unencrypted");
    assert!(!format!("{given:?}{findings}{}", sandbox.log()).contains("sesame"));
    assert_eq!(sandbox.json(["runtimes"])[1]["hasKey"], true);
    assert_eq!(sandbox.json(["runtimes", "key", "codex", "--remove"])["hasKey"], false);
}

#[test]
fn the_doctor_shows_the_cage_and_the_keychain_and_warns_of_an_agent_that_is_let_out() {
    let sandbox = Sandbox::with_city();
    sandbox.json(["agents", "add", "Ana", "--runtime", "terminal:cat", "--cage", "off"]);
    let findings = sandbox.json(["doctor"]);
    assert_eq!(findings["cage"]["kind"], "bubblewrap");
    assert_eq!(each(&findings["warnings"], "code"), ["no_keychain", "cage_failed"]);
    let shown = sandbox.cli(["doctor"]).text();
    assert_row(&shown, "Cage bubblewrap");
    assert_row(&shown, "Secrets the keychain cannot be used");
    assert_has(&shown, "agents update --agent ana --cage on");
}

#[test]
fn full_the_doctor_says_who_pays_for_each_real_runtime_and_copies_no_sign_in() {
    isolated(|| {
        let sandbox = Sandbox::with_city();
        let model = Model::start(|_| panic!("A check makes no model call."));
        vendors::install(sandbox.user_home(), &sandbox.folder("runtimes"), &model);
        vendors::sign_out(sandbox.user_home(), &Runtime::Codex, &model);
        sandbox.json(["agents", "add", "Ana", "--runtime", "codex"]);

        let findings = sandbox.cli(["doctor", "--json"]).run().with_code(1).json();
        let states = each(&findings["runtimes"], "readiness");
        assert_eq!(states, ["ready", "signed_out", "ready", "ready", "ready"], "{findings:#}");
        assert_eq!(each(&findings["faults"], "code"), ["signed_out"]);
        assert_eq!(findings["runtimes"][0]["account"]["billing"], "api_key");
        assert_has(&sandbox.cli(["runtimes"]).text(), "(billed by use)");

        let checked = sandbox.cli(["runtimes", "check", "codex", "opencode"]).run().with_code(1);
        let sign_in = text(&findings["runtimes"][1]["signIn"]);
        assert_row(&checked.stdout, &format!("Sign in with {sign_in}"));
        assert_has(&checked.stdout, "scripted/second");
        for (path, bytes) in files(&sandbox.home()) {
            assert!(!String::from_utf8_lossy(&bytes).contains(vendors::OWN_KEY), "{path:?}");
        }
    });
}

#[test]
fn a_terminal_is_read_as_plain_text_typed_into_and_resized() {
    let sandbox = Sandbox::with_city();
    let run = |line: &str| sandbox.cli(line.split(' '));
    let program = r#"echo ready; while read -r line; do
        [ "$line" = size ] && printf 'wait\r\033[1m%s\033[0m\n' "$(stty size)"; done"#;
    let runtime = format!("terminal:{}", shell_words::join(["/bin/sh", "-c", program]));
    sandbox.json(["agents", "add", "ana", "--runtime", &runtime]);
    assert_has(&run("terminal read --agent ana").text(), "asleep");
    assert_eq!(run("terminal read --agent seat").refusal().code, Code::WrongState);
    let shows = |words: &str| {
        wait_for(words, || {
            Some(run("terminal read --agent ana").text()).filter(|it| it.contains(words))
        })
    };

    run("ask --agent ana Hello").json();
    shows("mailbox finish");
    run("terminal type --agent ana nothing").json();
    run("terminal resize --agent ana --columns 91 --rows 27").json();
    // The core presses Enter a moment after its message, which can fall inside one of these words.
    for _ in 0..2 {
        run("terminal type --agent ana --no-enter si").json();
        assert_eq!(run("terminal type --agent ana ze").json(), json!({}));
    }
    assert_row(&shows("27 91"), "27 91");
    assert_has(text(&run("terminal read --agent ana").json()["text"]), "\x1b[1m27 91");
}
