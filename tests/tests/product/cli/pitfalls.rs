//! Ways in which products like this one have lost work, or stopped for good.

use std::{fs, os::unix::fs::symlink};

use city_protocol::{Code, frame::variable};
use city_tests::{isolated, sandbox::Sandbox};
use serde_json::json;

use crate::town::{Town, files, takes};

#[test]
fn a_home_folder_and_a_mount_behind_links_can_be_written_in_the_cage() {
    let sandbox = Sandbox::new();
    let [home, docs] = ["home", "docs"].map(|name| {
        let link = sandbox.user_home().join(name);
        symlink(sandbox.folder(format!("other disk/{name}")), &link).unwrap();
        link
    });
    let sandbox = sandbox.with_env(variable::HOME, &home);
    sandbox.json(["cities", "create", "Product"]);
    let steps = ["own.txt", "mounts/docs/new.txt"].map(|it| json!({ "write": it, "text": "Hi" }));
    sandbox.add_scripted("ana", &json!({ "rules": [{ "steps": steps }] }));
    sandbox.json(["agents", "mount", "--agent", "ana", "--src", "docs"]);

    let answer = sandbox.cli(["ask", "--agent", "ana", "--wait", "Write"]).run();
    let cage = sandbox.json(["status"])["cage"]["kind"].take();
    sandbox.json(["core", "stop"]);
    answer.with_code(0);
    assert_eq!(cage, "bubblewrap");
    for file in [home.join("tester/product/agents/ana/own.txt"), docs.join("new.txt")] {
        assert_eq!(fs::read_to_string(file).unwrap(), "Hi");
    }
}

#[test]
fn removing_an_agent_archiving_its_city_and_clearing_the_backups_touch_no_dirty_worktree() {
    let sandbox = Sandbox::with_city();
    let git = "git -c user.name=T -c user.email=t@example.org";
    let dirty = format!(
        "mkdir work && cd work && git init -q api && cd api && echo one > a && git add a && \
         {git} commit -qm One && git worktree add -q ../branch && cd ../branch && \
         echo two > a && {git} commit -qam Unmerged && echo three > a && echo alive > canary"
    );
    sandbox.shell(&dirty).text();
    let before = files(&sandbox.folder("work"));
    for agent in ["ana", "bo"] {
        sandbox.add_scripted(
            agent,
            &json!({ "rules": [{ "steps": [{ "read": "mounts/branch/canary" }] }] }),
        );
        let mount = sandbox.json(["agents", "mount", "--agent", agent, "--src", "work/branch"]);
        assert_eq!(mount["kind"], "worktree");
        sandbox.json(["ask", "--agent", agent, "--wait", "Look"]);
    }

    sandbox.json(["agents", "remove", "--agent", "ana"]);
    sandbox.json(["cities", "archive"]);
    // What a cleaner that walks through links would reach.
    assert_eq!(sandbox.shell("find -L .agents-city/tester/.backups -name canary").text(), "");
    fs::remove_dir_all(sandbox.home().join("tester/.backups")).unwrap();
    assert_eq!(files(&sandbox.folder("work")), before);
}

#[test]
fn two_agents_cannot_wait_for_each_other() {
    let town = Town::with(&["ana", "bo"]);
    let ask = |line: &str| town.sandbox.cli(line.split(' '));
    for line in ["--as ana --agent bo", "--as ana --agent seat", "--as seat --agent ana --wait"] {
        assert_eq!(ask(&format!("ask {line} Ready?")).refusal().code, Code::Forbidden, "{line}");
    }
    // The chair's question returns at once, so the chair is free until the answer wakes it.
    ask("ask --as seat --agent ana Ready?").json();
    assert_eq!((town.mailbox("ana").len(), town.mailbox("bo").len()), (1, 0));
}

#[test]
fn a_local_city_decides_with_no_network_but_loopback() {
    isolated(|| {
        assert_eq!(fs::read_to_string("/proc/net/route").unwrap().lines().nth(1), None);
        let town = Town::with(&["bo"]);
        town.script(
            "ana",
            json!([
                takes("respond", "respond"),
                takes("consider", "floor.pass"),
                takes("verify", "verify")
            ]),
        );
        let id = town.open(json!({}));
        town.play(&id, &[("bo", "respond")]);
        town.until_status(&id, "review");
        town.play(&id, &[("owner", "synthesize"), ("bo", "floor.pass")]);
        town.verb(&id, "owner", "decide", json!({ "executor": "bo", "verifier": "ana" })).unwrap();
        town.until_status(&id, "verified");
        town.play(&id, &[("owner", "close")]);
        assert_eq!(town.sandbox.json(["doctor"])["ok"], true);
    });
}
