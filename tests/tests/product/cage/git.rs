//! Repositories in a mount.

use serde_json::json;

use super::probe::{CANARY, Probe};
use crate::town::{Town, assert_has};

const COMMIT: &str = "echo Mine > new.md && git add new.md && git commit -qm 'From the cage'";

/// A town with the repository `~/shop` and its worktree `~/fix`.
fn town() -> Town {
    let town = Town::with(&[]);
    let settings = "[user]\nname = The Owner\nemail = owner@example.com\n[github]\ntoken = 4711\n";
    town.sandbox.write(".gitconfig", settings);
    let found = "git init -q shop && cd shop && git commit -q --allow-empty -m First && \
                 git worktree add -q ../fix";
    town.sandbox.shell(found).text();
    town
}

#[test]
fn an_agent_commits_in_a_worktree_and_cannot_choose_what_the_owners_git_runs() {
    let town = town();
    let ana = Probe::new(&town, "ana");
    let draft = town.sandbox.write("shop/draft.md", CANARY);
    ana.mount(&town.sandbox.folder("fix"), "write");

    assert_eq!(ana.in_a_turn(&format!("cd ~/fix && {COMMIT}; git config github.token")), "");
    let log = town.sandbox.shell("git -C shop log -1 --format='%an: %s' fix").text();
    assert_eq!(log, "The Owner: From the cage\n");
    let at = |path| town.sandbox.user_home().join(path);
    ana.assert_leave(&[
        (&draft, ""),
        (&at("fix/.git"), "r"),
        (&at("shop/.git/config"), "r"),
        (&at("shop/.git/hooks/pre-commit"), ""),
        (&at("shop/.git/worktrees/fix/commondir"), "r"),
    ]);
}

#[test]
fn a_whole_repository_keeps_its_hooks_and_settings_and_a_read_worktree_takes_no_commit() {
    let town = town();
    let (ana, bo) = (Probe::new(&town, "ana"), Probe::new(&town, "bo"));
    ana.mount(&town.sandbox.folder("shop"), "write");
    assert_eq!(ana.run(&format!("cd ~/shop && {COMMIT}")), "");
    let git = town.sandbox.folder("shop/.git");
    ana.assert_leave(&[(&git.join("config"), "r"), (&git.join("hooks/pre-commit"), "")]);
    assert_has(&ana.run("mv ~/shop/.git ~/shop/old"), "busy");

    bo.mount(&town.sandbox.folder("fix"), "read");
    let printed = bo.run("cd ~/fix; git log --format=%s; git commit --allow-empty -m Mine");
    assert!(printed.starts_with("First\n") && printed.contains("Read-only"), "{printed}");
}

#[test]
fn a_forged_worktree_opens_no_repository_and_no_read_mount() {
    let town = town();
    let ana = Probe::new(&town, "ana");
    let record = town.sandbox.write("b/logs/record.md", CANARY);
    for (folder, access) in [("a", "write"), ("b", "write"), ("b/logs", "read")] {
        ana.mount(&town.sandbox.folder(folder), access);
    }
    let forge = r#"echo "gitdir: $HOME/shop/.git/worktrees/fix" > ~/a/.git
        cd ~/b; mkdir -p objects worktrees/x; : > HEAD
        echo "gitdir: $PWD/worktrees/x" > .git; echo "$PWD/.git" > worktrees/x/gitdir"#;
    assert_eq!(ana.run(forge), "");

    town.must("agents.update", json!({ "agent": "ana", "approvals": "ask" }));
    ana.assert_leave(&[(&town.sandbox.user_home().join("shop/.git/HEAD"), ""), (&record, "r")]);
}
