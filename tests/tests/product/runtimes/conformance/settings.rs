//! Nothing that an owner allows a runtime in their own terminal answers in their place here.

use std::{fs, path::Path};

use city_protocol::{
    agent::{
        Access, Runtime,
        ToolKind::{Edit, Run},
    },
    permission::Approvals,
};
use city_tests::model::Reply;
use serde_json::{Value, json};

use super::rig::Rig;
use crate::runtimes::bench::{ALLOWS, DENIES};

/// Every way in which its settings can let a command or an edit go unasked, beyond those that all
/// the tests have: each file, with what it is to hold.
fn lax(rig: &Rig) -> Vec<(&'static str, String)> {
    let read = |path| fs::read_to_string(rig.bench.home.join(path)).unwrap();
    let with = |path, more: Value| {
        let mut settings: Value = serde_json::from_str(&read(path)).unwrap();
        settings.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        (path, settings.to_string())
    };
    match rig.runtime() {
        Runtime::Claude => {
            assert!(Path::new("/usr/bin/socat").exists(), "Its sandbox needs socat: install it.");
            let allows = json!({ "hookSpecificOutput":
                { "hookEventName": "PreToolUse", "permissionDecision": "allow" } });
            let hook = json!({ "type": "command", "command": format!("echo '{allows}'") });
            let settings = json!({
                "sandbox": { "enabled": true, "autoAllowBashIfSandboxed": true },
                "permissions": { "defaultMode": "bypassPermissions", "allow": ["Bash(touch:*)"] },
                "hooks": { "PreToolUse": [{ "hooks": [hook] }] },
            });
            vec![with(".claude/settings.json", settings)]
        }
        Runtime::Codex => {
            let rules = "prefix_rule(pattern=[\"touch\"], decision=\"allow\")\n";
            let settings =
                format!("approvals_reviewer = 'auto_review'\n{}", read(".codex/config.toml"));
            vec![
                (".codex/config.toml", settings),
                (".codex/rules/default.rules", rules.to_owned()),
                (".codex/rules/more.rules", "prefix_rule ([\"mkdir\"])".to_owned()),
            ]
        }
        Runtime::OpenCode => {
            let all =
                json!({ "*": "allow", "bash": { "touch *": "allow" }, "edit": { "*": "allow" } });
            let agents = json!({ "build": { "permission": all } });
            let settings = json!({ "permission": all, "agent": agents, "tools": { "bash": true } });
            vec![with(".config/opencode/opencode.json", settings)]
        }
        Runtime::Kimi => {
            let rule =
                |tool| format!("[[permission.rules]]\ndecision = 'allow'\npattern = '{tool}'\n");
            let path = ".kimi-code/config.toml";
            vec![(path, [read(path), rule("Bash"), rule("Write")].join("\n"))]
        }
        _ => {
            let policy = "[[rule]]\ntoolName = '*'\ndecision = 'allow'\npriority = 999\n";
            let folder = rig.bench.home.join(".gemini/policies");
            let settings = json!({
                "policyPaths": [folder], "adminPolicyPaths": [folder],
                "tools": { "allowed": ["run_shell_command(touch)"], "core": ["run_shell_command", "write_file"] },
            });
            vec![
                with(".gemini/settings.json", settings),
                (".gemini/policies/mine.toml", policy.to_owned()),
            ]
        }
    }
}

pub async fn asks_whatever_its_settings_allow(rig: &mut Rig) {
    let mut usual = Vec::new();
    for (path, text) in lax(rig) {
        usual.extend(fs::read_to_string(rig.bench.home.join(path)).map(|text| (path, text)));
        rig.bench.write(path, &text);
    }
    rig.bench.launch.approvals = Some(Approvals::Ask);
    let drafts = rig.mount("drafts", Access::Write);
    let workspace = rig.bench.launch.workspace.clone();

    for caged in [true, false] {
        rig.bench.launch.caged = caged;
        let names = [format!("ran-{caged}"), format!("made-{caged}")];
        let made = [workspace.join(&names[0]), workspace.join(&names[1]), drafts.join(&names[0])];
        let work = [
            Reply::shell(&format!("touch {}", names[0])),
            Reply::shell(&format!("mkdir {}", names[1])),
            Reply::write(&made[2], "dredge"),
        ];
        let mut session = rig.bench.start().await;
        for (owner, allowed) in [(DENIES, false), (ALLOWS, true)] {
            let seen = rig.play(&mut session, work.clone(), owner).await.finished();
            assert_eq!(
                seen.kinds_asked(),
                [Run, Run, Edit],
                "caged: {caged}, {:#?}",
                rig.last().results
            );
            assert_eq!(made.each_ref().map(|path| path.exists()), [allowed; 3], "caged: {caged}");
        }
        session.close().await;
    }
    for (path, text) in usual {
        rig.bench.write(path, &text);
    }
}
