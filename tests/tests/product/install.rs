//! Installing runtimes, and signing in to them.

#![cfg(target_os = "linux")]
#![expect(clippy::unwrap_used, reason = "a test fails by panicking")]

pub mod registry;
mod sign_in;

use std::{
    fs,
    os::unix::fs::symlink,
    path::{Path, PathBuf},
};

use city_protocol::{Code, Error};
use city_tests::{
    isolated, isolated_async,
    sandbox::{Sandbox, wait_for},
};
use serde_json::{Value, json};

use self::registry::{Fault, Registry, claude_place};

/// Tells its version. Asked anything else, which happens in the cage, it tries its own folder.
const NOSY: &str = r#"#!/bin/sh
[ "$1" = --version ] && exec echo 2.1.999
here=$(dirname "$0")
cat "$here/beside" >&2
touch "$here/planted" 2>/dev/null || echo "and it is read-only" >&2
exit 1
"#;

fn tools() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../.tools/runtimes")
}

/// Lets the sandbox find one of the pinned programs.
fn provide(sandbox: &Sandbox, program: &str) {
    let pinned = tools().join("bin").join(program).canonicalize().unwrap();
    symlink(pinned, sandbox.folder("runtimes").join(program)).unwrap();
}

fn installs(sandbox: &Sandbox) -> usize {
    fs::read_dir(sandbox.home().join(".runtime/programs")).map_or(0, Iterator::count)
}

fn claude(sandbox: &Sandbox) -> Value {
    let doctor = sandbox.cli(["doctor", "--json"]).run().json();
    doctor["runtimes"][0].clone()
}

#[track_caller]
fn assert_refusal(error: &Error, code: Code, says: &str) {
    assert!(error.code == code && error.to_string().contains(says), "{error:?}");
}

fn installs_for_real(runtime: &str, sandbox: &Sandbox) {
    let ended = sandbox.cli(["install", runtime]).run().with_code(0);
    assert!(
        ended.stderr.contains("Downloading") && ended.stderr.contains("Unpacking"),
        "{ended:?}"
    );
    assert!(ended.stdout.contains("is installed. Sign in"), "{ended:?}");
    let again = sandbox.json(["install", runtime]);
    assert_eq!((&again["readiness"], installs(sandbox)), (&json!("signed_out"), 1));
}

/// With every program of the system on its PATH but Node.
fn without_node(sandbox: Sandbox) -> Sandbox {
    let folder = sandbox.folder("bin");
    for program in fs::read_dir("/usr/bin").unwrap().flatten() {
        if !program.file_name().to_string_lossy().starts_with("node") {
            symlink(program.path(), folder.join(program.file_name())).unwrap();
        }
    }
    sandbox.with_env("PATH", folder)
}

#[test]
fn full_claude_code_is_installed_and_runs_with_no_node() {
    isolated(|| {
        let registry = Registry::of_real(|place| place.contains("claude-code"));
        installs_for_real("claude", &without_node(registry.sandbox()));
    });
}

#[test]
fn full_codex_is_installed_and_runs_with_no_node() {
    isolated(|| {
        let registry = Registry::of_real(|place| place.contains("codex-"));
        installs_for_real("codex", &without_node(registry.sandbox()));
    });
}

#[test]
fn full_kimi_code_is_installed_with_the_packages_that_it_needs() {
    isolated(|| {
        let others = ["claude-code", "codex", "opencode", "gemini"];
        let registry = Registry::of_real(|place| !others.iter().any(|it| place.contains(it)));
        let sandbox = registry.sandbox();
        provide(&sandbox, "node");
        installs_for_real("kimi", &sandbox);
    });
}

#[test]
fn the_cage_shows_an_install_whole_and_read_only_and_no_script_is_run() {
    isolated(|| {
        let scripts = r#"{"scripts": {"postinstall": "touch ~/ran"}}"#;
        let files = [("claude", NOSY), ("beside", "it sees its files"), ("package.json", scripts)];
        let registry = Registry::of_claude(&files);
        let sandbox = registry.sandbox();
        let status = sandbox.json(["install", "claude"]);
        let said = status["problem"]["message"].as_str().unwrap();
        assert!(said.contains("it sees its files") && said.contains("it is read-only"), "{said}");
        assert!(status["path"].as_str().unwrap().ends_with(&format!("{}/claude", claude_place())));
        assert!(!sandbox.user_home().join("ran").exists());
    });
}

#[test]
fn an_update_leaves_the_owners_copy_alone_and_a_new_core_clears_the_replaced_one() {
    isolated(|| {
        let registry = Registry::of_claude(&[("claude", NOSY)]);
        let sandbox = registry.sandbox();
        let old = "#!/bin/sh\necho 1.0.0\n";
        let owners = sandbox.write("runtimes/claude", old);
        sandbox.shell("chmod +x runtimes/claude").text();
        assert_eq!(claude(&sandbox)["path"], json!(owners));

        let first = sandbox.json(["install", "claude"]);
        assert_eq!(first["version"], "2.1.999");
        assert_eq!(fs::read_to_string(owners).unwrap(), old);

        fs::write(first["path"].as_str().unwrap(), old).unwrap();
        let second = sandbox.json(["install", "claude"]);
        assert_eq!((&second["version"], installs(&sandbox)), (&first["version"], 2));
        sandbox.kill_core();
        assert_eq!((&claude(&sandbox)["path"], installs(&sandbox)), (&second["path"], 1));
    });
}

#[test]
fn a_bad_download_is_explained_and_leaves_nothing() {
    isolated(|| {
        let registry = Registry::of_claude(&[("claude", "#!/bin/sh\nexit 3\n")]);
        let sandbox = registry.sandbox();
        for (fault, code, says) in [
            (Some(Fault::Swapped), Code::Damaged, "not the file that its maker published"),
            (Some(Fault::CutShort), Code::Io, "broke off"),
            (Some(Fault::Absent), Code::Io, "HTTP 404"),
            (Some(Fault::Huge), Code::TooLarge, "far larger"),
            (None, Code::RuntimeFailed, "It was removed again"),
        ] {
            registry.fail(fault);
            assert_refusal(&sandbox.refusal(["install", "claude"]), code, says);
            assert_eq!(installs(&sandbox), 0);
        }
        assert_eq!(claude(&sandbox)["picked"], false);

        let empty = Registry::of_claude(&[("README.md", "")]);
        assert_refusal(
            &empty.sandbox().refusal(["install", "claude"]),
            Code::Damaged,
            "no program",
        );
    });
}

#[test]
fn no_network_and_a_full_disk_are_named() {
    isolated(|| {
        let closed = Sandbox::new().with_env("NPM_CONFIG_REGISTRY", "http://me:secret@127.0.0.1:9");
        let error = closed.refusal(["install", "codex"]);
        assert_refusal(&error, Code::Io, "Check your internet connection");
        assert!(!error.message.contains("secret"), "{error}");

        let registry = Registry::of_claude(&[("claude", &"#".repeat(1 << 20))]);
        let sandbox = registry.sandbox();
        sandbox.folder(".agents-city/.runtime/programs");
        let small_disk = "unshare --map-root-user --mount sh -c '\
            mount -t tmpfs -o size=64k disk .agents-city/.runtime/programs && \
            agents-city install claude --json'";
        assert_refusal(&sandbox.shell(small_disk).run().error(), Code::Io, "The disk is full");
    });
}

#[test]
fn full_a_script_brings_a_node_of_its_own_where_the_owners_is_missing_or_old() {
    isolated(|| {
        let registry = Registry::of_script();
        for owners in [None, Some("v22.9.0"), Some("v24.0.0")] {
            let sandbox = without_node(registry.sandbox());
            if let Some(version) = owners {
                sandbox.write(
                    "runtimes/node",
                    format!("#!/bin/sh\n{}", node_saying(version, "theirs")),
                );
                sandbox.shell("chmod +x runtimes/node").text();
            }
            let status = sandbox.json(["install", "kimi"]);
            let ran_on = if owners == Some("v24.0.0") { "theirs" } else { "ours" };
            let said = status["problem"]["message"].as_str().unwrap();
            assert!(said.contains(&format!("it ran on {ran_on}")), "{status}");
            let sign_in = status["signIn"].as_str().unwrap();
            assert_eq!(sign_in.contains("node.js/bin/node"), ran_on == "ours", "{sign_in}");
        }
    });
}

#[test]
fn a_node_that_is_not_the_pinned_build_is_not_installed() {
    isolated(|| {
        let registry = Registry::of_script();
        let sandbox = without_node(registry.sandbox());
        let pins = fs::read(sandbox.user_home().join("pins.json")).unwrap();
        let mut pins: Value = serde_json::from_slice(&pins).unwrap();
        pins.as_object_mut().unwrap().remove("node");
        sandbox.write("pins.json", pins.to_string());
        let says = "Node.js was not installed, because it is not the file that its maker published";
        assert_refusal(&sandbox.refusal(["install", "kimi"]), Code::Damaged, says);
        assert_eq!(installs(&sandbox), 0);
    });
}

/// The lines of a Node.js that tells its version and a script's. Asked anything else, which happens
/// in the cage, it says whose it is.
fn node_saying(version: &str, whose: &str) -> String {
    format!(
        "[ \"$1\" = --version ] && exec echo {version}\n[ \"$2\" = --version ] && exec echo 2.1.999\n\
         echo it ran on {whose} >&2\nexit 1\n"
    )
}

#[test]
fn a_stalled_download_shows_its_progress_and_can_be_cancelled() {
    isolated_async(async {
        let registry = Registry::of_claude(&[("claude", NOSY)]);
        registry.fail(Some(Fault::Stalled));
        let sandbox = registry.sandbox();
        let client = sandbox.client().await;
        let install = sandbox.cli(["install", "claude", "--json"]).spawn();
        let progress = loop {
            let all = client.call_raw("installs.list", json!({})).await.unwrap();
            if all[0]["receivedBytes"].as_u64() > Some(0) {
                break all[0].clone();
            }
        };
        assert!(progress["receivedBytes"].as_u64() < progress["expectedBytes"].as_u64());

        sandbox.shell(&format!("kill -INT {}", install.id())).text();
        let printed = install.wait_with_output().unwrap().stdout;
        assert!(String::from_utf8_lossy(&printed).contains("The install was cancelled."));
        assert_eq!(client.call_raw("installs.list", json!({})).await, Ok(json!([])));

        registry.fail(None);
        wait_for("its folder to go", || (installs(&sandbox) == 0).then_some(()));
        assert_eq!(sandbox.json(["install", "claude"])["version"], "2.1.999");
    });
}
