//! What the files, the report and a waking agent are shown of the journal.

use std::{collections::BTreeMap, os::unix::fs::MetadataExt};

use city_tests::sandbox::wait_for;
use serde_json::json;

use super::Shop;
use crate::town::{Town, always, assert_has, files, text};

#[test]
fn a_citys_own_ledger_follows_its_journal_unasked() {
    let town = Town::with(&["ana", "bo"]);
    let shop = Shop { root: town.folder.join("_polis"), town };
    let until = |path: &str, words: &str| {
        wait_for(words, || (shop.has(path) && shop.read(path).contains(words)).then_some(()))
    };
    assert!(!shop.root.exists());

    shop.town.must("task.open", json!({ "title": "Move house", "stakes": "high", "agent": "ana" }));
    until("citizens/ana/journal.md", "None.");
    until("citizens/ana/inbox.md", "[[contracts/open/move-house]] waits for your plan");
    shop.write(
        "citizens/ana/journal.md",
        shop.read("citizens/ana/journal.md") + "\nA thought of mine.\n",
    );
    let plan = json!({ "taskId": "move-house", "plan": "Pack.\n## Settlement\nAll done" });
    shop.town.call("ana", "task.claim", plan).unwrap();
    shop.town.must(
        "task.review",
        json!({ "taskId": "move-house", "decision": "signed_off", "gaps": "The piano" }),
    );
    until("contracts/open/move-house.md", "status: signed_off");
    assert!(!shop.read("contracts/open/move-house.md").contains("\n## Settlement"));
    until("citizens/ana/status.md", "current_contract: move-house");
    until("citizens/ana/journal.md", "claimed contract");
    until("index.md", "Move house (claimed, ana)");
    assert_has(&shop.read("citizens/ana/journal.md"), "A thought of mine.");
    let reviews = files(&shop.root.join("reviews"));
    assert_has(&String::from_utf8_lossy(reviews.values().next().unwrap()), "The piano");

    let proposal = json!({ "title": "Tabs", "reason": "Taste", "diff": "+- Use tabs." });
    let id = shop.town.call("ana", "amendment.propose", proposal).unwrap()["id"].take();
    let found = shop.town.must("ledger.chronicle", json!({ "words": "rules" }));
    assert_eq!(found["lines"][0]["subject"], "Tabs");
    let [proposed, ratified] =
        ["proposed", "ratified"].map(|it| format!("amendments/{it}/{}.md", text(&id)));
    until(&proposed, "+- Use tabs.");
    for agent in ["ana", "bo"] {
        shop.town
            .call(agent, "amendment.respond", json!({ "amendmentId": id, "response": "agree" }))
            .unwrap();
    }
    until("chronicle.md", "| ratified amendment |");
    assert_has(&shop.read("CONSTITUTION.md"), "- Use tabs.");
    assert!(shop.has(&ratified) && !shop.has(&proposed));
    shop.write("CONSTITUTION.md", "Anything goes.\n");
    until("chronicle.md", "an edit cannot repeal amendment");
    assert_has(&shop.read("CONSTITUTION.md"), "- Use tabs.");
    let lines = shop.town.must("ledger.chronicle", json!({}))["lines"].take();
    assert_eq!(shop.read("chronicle.md").matches("\n- 2").count(), lines.as_array().unwrap().len());
}

#[test]
fn a_settlement_writes_only_the_files_that_it_changes() {
    let shop = Shop::with(&["ana", "bo"]);
    for n in 0..50 {
        shop.write(
            &format!("contracts/settled/old-{n}.md"),
            "---\nstatus: settled\nowner: bo\n---\n",
        );
    }
    assert_eq!(shop.city("reconcile")["settled"], 50);
    let stamps = || -> BTreeMap<_, _> {
        let stamp = |path: &std::path::Path| {
            path.metadata().map(|it| (it.ino(), it.mtime(), it.mtime_nsec())).unwrap()
        };
        files(&shop.root).into_keys().map(|path| (path.clone(), stamp(&path))).collect()
    };
    let before = stamps();
    shop.city("core stop");
    shop.city("task open --title New --tags rust");
    shop.city("task settle new --quality 4 --as ana");
    shop.city("reconcile");
    let written = stamps().into_iter().filter(|(path, stamp)| before.get(path) != Some(stamp));
    let written: Vec<_> = written.map(|(path, _)| path.file_name().unwrap().to_owned()).collect();
    let may_change =
        ["chronicle.md", "journal.md", "status.md", "routing_stats.yml", "new.md", "index.md"];
    assert_eq!(written, may_change);
}

#[test]
fn a_waking_agent_is_told_what_it_missed_once() {
    let shop = Shop::with(&["ana"]);
    shop.town.script("bot", always(json!([{ "say": "Here." }])));
    shop.settled("Paint the fence", &[], "ana", 4);
    for question in ["First?", "Second?"] {
        shop.town.outcome(&shop.town.ask("bot", question));
    }
    let prompts = shop.town.prompts("bot");
    let news = prompts[0].lines().find(|line| line.contains("settled contract")).unwrap();
    assert!(news.starts_with("> - ") && news.contains("paint-the-fence"), "{news}");
    assert!(!prompts[1].contains("paint-the-fence"), "{}", prompts[1]);
}

#[test]
fn a_report_keeps_text_as_text_and_a_redacted_one_keeps_none() {
    let shop = Shop::with(&["zebra"]);
    shop.settled("Buy <script>Walrus</script> | now", &["narwhal"], "zebra", 4);
    shop.town.must("lesson.file", json!({ "text": "Mind the ocelot", "tags": ["narwhal"] }));
    shop.town.must("guardrail.add", json!({ "text": "No gecko" }));
    shop.city("reserve src/lemur --as zebra");
    shop.town.must("agents.update", json!({ "agent": "zebra", "name": "Okapi" }));
    let report = |flags: &str| shop.line(&format!("agents-city report {flags}")).text();

    assert_has(&report(""), r"| Buy \<script\>Walrus\</script\> \| now | Okapi | narwhal | 4 |");
    report("--format html --out page.html");
    assert_has(&shop.read("../page.html"), "Buy &lt;script&gt;Walrus");
    for format in ["md", "html"] {
        let page = report(&format!("--redact --format {format}")).to_lowercase();
        assert_has(&page, "finished tasks (1)");
        assert!(!page.contains("okapi"), "{page}");
        for secret in ["walrus", "zebra", "narwhal", "ocelot", "gecko", "lemur", "product", "shop"]
        {
            assert!(!page.contains(secret), "{secret} is in:\n{page}");
        }
    }
}
