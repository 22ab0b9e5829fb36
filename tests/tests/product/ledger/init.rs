//! `ledger init`, in a repository that has files of its own.

use std::{fs, os::unix::fs::symlink};

use city_protocol::Code;
use city_tests::sandbox::Sandbox;
use serde_json::json;

use crate::{
    cli::each,
    town::{assert_has, files},
};

#[test]
fn init_harms_nothing_and_its_folder_selects_the_city() {
    let sandbox = Sandbox::with_city();
    let own = "\u{feff}# Rules\r\nUse tabs.";
    let (notes, outside) =
        (sandbox.write("shop/AGENTS.md", own), sandbox.write("mine.md", "Mine.\n"));
    let shop = sandbox.folder("shop");
    symlink("AGENTS.md", shop.join("CLAUDE.md")).unwrap();
    symlink(&outside, shop.join("GEMINI.md")).unwrap();
    let read = |path: &str| fs::read_to_string(shop.join(path)).unwrap();
    let init = [
        "ledger",
        "init",
        "--project-root",
        "shop",
        "--agent-id",
        "codex-shop",
        "--vendor",
        "openai",
    ];
    let init = || {
        init.into_iter().chain([
            "--tool",
            "codex",
            "--languages",
            "en,no",
            "--codex-skill",
            "--force",
        ])
    };

    let before = files(&shop);
    let plan = sandbox.json(init().chain(["--dry-run"]));
    assert!(
        each(&plan["files"], "path").contains(&"_polis/citizens/codex-shop/capability_card.yml")
    );
    assert_eq!((files(&shop), shop.join("_polis").exists()), (before, false));
    assert_eq!(each(&sandbox.json(["cities", "list"]), "name"), ["Product"]);

    let city = sandbox.json(init());
    assert!(each(&plan["files"], "path").iter().all(|path| shop.join(path).exists()));
    let pointed = read("AGENTS.md");
    assert!(pointed.starts_with(own) && !pointed.replace("\r\n", "").contains('\n'));
    assert_eq!(pointed.matches("_polis/CONSTITUTION.md").count(), 1);
    assert!(shop.join("CLAUDE.md").is_symlink());
    assert_eq!(fs::read_to_string(outside).unwrap(), "Mine.\n");
    assert!(
        read(".agents/skills/polis-protocol/SKILL.md").starts_with("---\nname: polis-protocol\n")
    );
    for it in ["tool: codex", "- 'no'", "content_hash"] {
        assert_has(&read("_polis/citizens/codex-shop/capability_card.yml"), it);
    }

    let made = files(&shop);
    assert_eq!(sandbox.json(init())["id"], city["id"]);
    assert_eq!(files(&shop), made);
    fs::write(&notes, pointed.replace("_polis/CONSTITUTION.md", "nothing") + "Later.").unwrap();
    fs::remove_file(shop.join("AIDER.md")).unwrap();
    sandbox.json(["ledger", "init", "shop", "--repair"]);
    assert_eq!(read("AGENTS.md"), pointed + "Later.");
    assert_has(&read("AIDER.md"), "_polis/CONSTITUTION.md");

    sandbox.folder("shop/src/deep");
    let below = sandbox.shell("cd shop/src/deep && agents-city agents list --json").run().json();
    assert_eq!(json!([below[0]["slug"], below[0]["runtime"]]), json!(["codex-shop", "external"]));
    assert_eq!(sandbox.json(["cities", "current"])["name"], "Product");
    assert_eq!(sandbox.json(["cities", "current", "--polis-root", "shop/_polis"])["name"], "shop");
    assert_eq!(sandbox.refusal(["status", "--polis-root", "tmp/_polis"]).code, Code::NotFound);
    assert_eq!(
        sandbox.refusal(["ledger", "init", "shop", "--city", "Product"]).code,
        Code::Conflict
    );
    assert_eq!(sandbox.refusal(["ledger", "init", "tmp", "--city", "shop"]).code, Code::Conflict);
    assert!(!sandbox.user_home().join("tmp/_polis").exists());
}
