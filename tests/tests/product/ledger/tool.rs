//! The real Polis tool reads what we write, and we read what it writes.

use serde_json::{Value, json};

use super::Shop;
use crate::{
    cli::each,
    town::{assert_has, files, items, text},
};

/// Each citizen's total, from the tool's `--explain`.
fn totals(explained: &str) -> Vec<(String, String)> {
    let rows = explained.lines().filter_map(|line| {
        let (name, rest) = line.split_once("total=")?;
        Some((name.trim().to_owned(), rest.split(' ').next()?.to_owned()))
    });
    rows.collect()
}

#[test]
fn the_polis_tool_reads_what_we_write() {
    let shop = Shop::with(&["ana", "bo"]);
    shop.town.must(
        "card.set",
        json!({ "agent": "ana", "tags": { "rust": 4, "no": 2 }, "languages": ["no"] }),
    );
    shop.town.must("card.set", json!({ "agent": "bo", "tags": { "rust": 5 }, "cost": "high" }));
    shop.settled("Parse: \"C:\\Users\" #1", &["rust"], "ana", 5);
    shop.settled("שלום", &["rust", "no"], "bo", 3);
    let dropped = shop.city("task open --title Dropped");
    shop.town.must(
        "task.abandon",
        json!({ "taskId": dropped["id"], "reason": "One\n---\nC:\\Users: x" }),
    );
    let effects = json!([{ "agent": "bo", "tags": ["rust"], "delta": 0.1 }]);
    shop.town.must(
        "lesson.file",
        json!({ "text": "Borrow less", "tags": ["rust"], "effects": effects }),
    );
    shop.town.must("guardrail.add", json!({ "text": "Clippy is clean", "tags": ["rust"] }));
    shop.city("task open --title Next --tags rust --done Compiles");
    shop.city("reserve src/auth --by ana");

    let status = shop.polis("status");
    for it in ["citizens          : 2", "open contracts    : 1", "settled contracts : 2"] {
        assert_has(&status, it);
    }
    assert_has(&shop.polis("doctor"), "polis doctor: OK");
    assert_eq!(shop.polis("verify").matches("ok ").count(), 2, "{}", shop.polis("verify"));
    let packet = shop.polis("contract context next");
    for it in ["Compiles", "Clippy is clean", "Borrow less"] {
        assert_has(&packet, it);
    }
    assert_has(&shop.polis("contract list --state abandoned"), "dropped");
    assert_has(&shop.polis("reservations"), "src/auth");

    let route =
        "route --polis-root _polis --contract _polis/contracts/open/next.md --explain --seed 1";
    let ours = shop.city("route next --policy epsilon");
    let total = |it: &Value| {
        (text(&it["agent"]).to_owned(), format!("{:.3}", it["total"].as_f64().unwrap()))
    };
    let ours: Vec<_> = items(&ours["scores"]).iter().map(total).collect();
    assert_eq!(totals(&shop.polis(route)), ours);
    // Its own replay of our contracts comes to the stats that we wrote.
    shop.city("core stop");
    shop.polis("reconcile --polis-root _polis");
    assert_eq!(totals(&shop.polis(route)), ours);
}

#[test]
fn full_we_adopt_what_the_polis_tool_wrote_and_follow_what_it_writes() {
    let shop = Shop::without_ledger(&[]);
    shop.polis("init --project-root . --agent-id codex-shop --vendor openai");
    shop.polis("guardrail add --text 'Tests pass' --tags rust");
    shop.polis("contract open --title Login --tags rust --by codex-shop");
    shop.polis("contract settle login --quality 4 --minutes 9 --by codex-shop");
    shop.polis("contract open --title Search --by codex-shop");
    shop.polis("reserve src --as codex-shop");
    let kept = ["CONSTITUTION.md", "contracts/settled/login.md", "contracts/open/search.md"]
        .into_iter()
        .chain([
            "citizens/codex-shop/capability_card.yml",
            "guardrails/tests-pass.md",
            "reservations.yml",
        ]);
    let before: Vec<_> = kept.clone().map(|path| shop.read(path)).collect();

    assert_eq!(shop.city("ledger init --city Product")["adopted"], true);
    assert_eq!(kept.map(|path| shop.read(path)).collect::<Vec<_>>(), before);
    let agent = &shop.city("agents list")[0];
    assert_eq!([&agent["slug"], &agent["runtime"]], ["codex-shop", "external"]);
    assert_eq!(agent["tags"]["general-reasoning"], 4);
    let login = shop.city("task show login");
    let settlement = &login["settlement"];
    assert_eq!(
        json!([settlement["quality"], settlement["minutes"], settlement["verified"]]),
        json!([4, 9, false])
    );
    assert_eq!(login["done"], json!(["[guardrail] Tests pass"]));
    assert_eq!(shop.city("reservations")[0]["paths"], json!(["src"]));
    assert_eq!(shop.town.must("constitution.get", json!({}))["text"], before[0].trim());
    assert_eq!(shop.read("chronicle.md").matches("founded polis").count(), 1);
    assert_has(&shop.read("index.md"), "[[contracts/open/search]]");

    shop.polis("init --project-root . --agent-id gemini-shop --vendor google");
    shop.polis("contract claim search --as gemini-shop");
    shop.polis("release --as codex-shop");
    assert_eq!(shop.city("task show search")["owner"], "gemini-shop");
    assert_eq!(each(&shop.city("agents list"), "slug"), ["codex-shop", "gemini-shop"]);
    assert_eq!(shop.city("reservations"), json!([]));

    // The tool gives a title that is used again the same file, and writes over the first result.
    shop.city("core stop");
    std::thread::sleep(std::time::Duration::from_secs(1));
    shop.polis("contract open --title Login --by codex-shop");
    shop.polis("contract settle login --quality 1 --by gemini-shop");
    for (id, quality) in [("login", 4), ("login-2", 1)] {
        assert_eq!(shop.city(&format!("task show {id}"))["settlement"]["quality"], quality);
        assert_has(
            &shop.read(&format!("contracts/settled/{id}.md")),
            &format!("quality_score: {quality}"),
        );
    }
    assert_eq!(shop.faults(), [""; 0]);
}

/// Texts that make a YAML writer choose: long, quoted, typed, broken and far from ASCII.
fn awkward(n: usize) -> String {
    let bits = [
        "word",
        "a-rather-long-word",
        " ",
        " ",
        " ",
        "  ",
        ": ",
        " #",
        "'",
        "\"",
        "\n",
        "\n\n",
        "\t",
        "no",
        "12:30",
        "2026-01-02",
        "é中",
        "😀",
        "\\",
        "- ",
        "1e3",
        "\u{a0}",
        "~",
    ];
    let mut state = n as u64 * 7919 + 1;
    let mut next = || {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 33) as usize
    };
    let (length, sorts) = ([1, 3, 70][n % 3], [6, 12, bits.len(), bits.len()][n % 4]);
    (0..length).map(|_| bits[next() % sorts]).collect()
}

#[test]
fn both_give_an_awkward_card_the_same_hash() {
    let shop = Shop::with(&[]);
    let card = |n: usize| format!("citizens/c{n}/capability_card.yml");
    for n in 0..4 {
        let notes: Vec<_> =
            (n * 60..n * 60 + 60).map(|n| json!([awkward(n), { "k": awkward(n + 999) }])).collect();
        let rest = "registered: 2026-01-02 03:04:05\nlanguages: [en, no]\nweight: 1.5\nnone: {}";
        shop.write(&card(n), format!("agent_id: c{n}\n{rest}\nnotes: {}\n", json!(notes)));
    }
    shop.polis("verify --fix");
    assert_eq!(shop.city("reconcile")["unstampedCards"], json!([]));
    assert_eq!(shop.faults(), [""; 0]);

    for n in 0..4 {
        let words = awkward(n * 3 + 2);
        shop.town.must(
            "card.set",
            json!({ "agent": format!("c{n}"), "standingInstructions": words, "cost": "low" }),
        );
    }
    let cards = shop.city("card list");
    assert_has(&shop.read(&card(0)), "relative: low");
    assert_has(&shop.read(&card(0)), "registered: 2026-01-02 03:04:05\n");
    assert_has(
        &cards.to_string(),
        shop.read(&card(0)).rsplit("content_hash: ").next().unwrap().trim(),
    );
    assert_eq!(shop.polis("verify").matches("ok ").count(), 4);
}

#[test]
fn a_migration_stamps_no_tampered_card_and_can_be_rolled_back() {
    let shop = Shop::without_ledger(&[]);
    shop.polis("init --project-root . --agent-id tampered-one");
    shop.polis("verify --fix");
    shop.polis("init --project-root . --agent-id legacy-one");
    let [tampered, legacy] =
        ["tampered-one", "legacy-one"].map(|it| format!("citizens/{it}/capability_card.yml"));
    shop.replace(&tampered, "self_rating: 3", "self_rating: 5");
    shop.city("ledger init --city Product");
    let (before, cards) = (files(&shop.root), [shop.read(&tampered), shop.read(&legacy)]);

    assert_eq!(each(&shop.city("migrate --plan")["files"], "change"), ["create", "change", "skip"]);
    assert_eq!(files(&shop.root), before);
    shop.city("migrate --apply");
    assert_has(&shop.read("polis.yml"), "schema_version: 2");
    assert_has(&shop.read(&legacy), "content_hash");
    assert_eq!(shop.read(&tampered), cards[0]);
    assert!(matches!(&shop.faults()[..], [fault] if fault.contains("tampered-one was edited")));

    shop.city("migrate --rollback");
    assert!(!shop.has("polis.yml"));
    assert_eq!(shop.read(&legacy), cards[1]);
    assert_has(
        &shop.line("agents-city migrate --rollback").run().with_code(1).stderr,
        "no migration",
    );
    shop.city("verify --fix");
    assert_eq!(shop.polis("verify").matches("ok ").count(), 2);
}
