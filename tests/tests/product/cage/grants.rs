//! What the owner lets one agent use from outside its cage.

use std::os::unix::net::UnixListener;

use city_tests::sandbox::Sandbox;
use serde_json::json;

use super::probe::{CANARY, Probe, quoted};
use crate::town::Town;

#[test]
fn a_grant_opens_one_thing_to_one_agent_until_it_is_revoked() {
    let sandbox = Sandbox::new().with_env("REGISTRY", "ours");
    let session = sandbox.folder("session");
    let town = Town::in_sandbox(sandbox.with_env("XDG_RUNTIME_DIR", &session));
    let (ana, bo) = (Probe::new(&town, "ana"), Probe::new(&town, "bo"));
    let [cached, server, beside] = [".cache/tool/index", "servers/notes.js", "servers/key"]
        .map(|path| town.sandbox.write(path, CANARY));
    let sockets = ["tool.sock", "other.sock"].map(|name| session.join(name));
    let _listening = sockets.each_ref().map(|path| UnixListener::bind(path).unwrap());
    let grants = [
        json!({ "type": "variable", "name": "REGISTRY" }),
        json!({ "type": "folder", "path": cached.parent() }),
        json!({ "type": "socket", "path": sockets[0] }),
        json!({ "type": "server", "name": "notes", "command": format!("/bin/cat {}", quoted(&server)) }),
    ];
    let look = r#"echo "[$REGISTRY$XDG_RUNTIME_DIR]"; cd ~/session 2>&- && find . -name '*.sock'"#;
    let has_nothing = |probe: &Probe| {
        assert_eq!(probe.run(look), "[]\n");
        probe.assert_leave(&[(&cached, ""), (&server, "")]);
    };

    for grant in &grants {
        town.must("agents.grant", json!({ "agent": "ana", "grant": grant }));
    }
    assert_eq!(ana.run(look), "[ours]\n./tool.sock\n");
    assert_eq!(ana.run("[ -S ~/session/tool.sock ] && echo socket"), "socket\n");
    ana.assert_leave(&[(&cached, "rw"), (&server, "r"), (&beside, "")]);
    has_nothing(&bo);

    for grant in &grants {
        town.must("agents.revoke", json!({ "agent": "ana", "grant": grant }));
    }
    has_nothing(&ana);
}
