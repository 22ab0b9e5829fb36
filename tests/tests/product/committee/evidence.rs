use city_protocol::Code;
use serde_json::{Value, json};

use crate::town::{Town, assert_has, assert_refused, items, on, text, uses};

fn found(citations: &Value) -> Vec<bool> {
    items(citations).iter().map(|citation| citation["found"] == true).collect()
}

#[test]
#[cfg(unix)]
fn a_citation_is_found_only_inside_its_authors_own_mounts() {
    let town = Town::with(&["ana", "bo"]);
    let api = town.mount("ana", "api/notes.md", "One\nRetries are off\n");
    town.mount("bo", "books/costs.md", "Confidential\n");
    let outside = town.sandbox.write("private/key.md", "Confidential\n");
    std::os::unix::fs::symlink(&outside, api.join("link.md")).unwrap();
    std::os::unix::fs::symlink(outside.parent().unwrap(), api.join("door")).unwrap();
    let id = town.open(json!({ "participants": "ana" }));
    let evidence = "api/notes.md:2 api/notes.md:3 api/invented.md:1 books/costs.md:1 api/link.md:1 \
                    api/door/key.md:1 api/../private/key.md:1";
    let evidence: Vec<_> = evidence.split(' ').collect();
    town.verb(&id, "ana", "respond", json!({ "evidence": evidence })).unwrap();

    town.sandbox.write("api/notes.md", "Rewritten since\n");
    let citations = town.show(&id)["positions"]["ana"]["citations"].take();
    assert_eq!(found(&citations), [true, false, false, false, false, false, false]);
    assert_eq!(citations[0]["excerpt"], "Retries are off");
    let act = town.read(&id, "ACT.md");
    assert_eq!(act.matches("**not found").count(), 6);
    assert!(!act.contains("Confidential"));
}

#[test]
fn the_executor_is_asked_and_its_result_is_lent_to_the_verifier_until_the_verdict() {
    let town = Town::with(&["bo"]);
    let result = town.sandbox.user_home().join("site/page.md");
    town.script(
        "ana",
        json!([
            on("respond", json!([uses("respond", json!({}))])),
            on(
                "execute",
                json!([
                    { "write": result, "text": "Open on Monday\n" },
                    uses("submit", json!({ "files": ["site/page.md"], "evidence": ["site/page.md:9"] })),
                ])
            ),
        ]),
    );
    let site = town.mount("ana", "site/page.md", "Closed\n");
    town.mount("ana", "diary/today.md", "Private\n");
    let cites = || json!({ "evidence": ["site/page.md:1", "diary/today.md:1"] });
    let id = town.open(json!({ "authority": "execute" }));
    town.verb(&id, "bo", "respond", cites()).unwrap();
    town.until_status(&id, "review");
    town.play(&id, &[("owner", "synthesize"), ("owner", "decide")]);

    let task = town.until_status(&id, "verifying")["decisions"][0]["taskId"].take();
    let show_task = || town.must("task.show", json!({ "taskId": task }));
    assert_eq!(show_task()["status"], "submitted");
    let brief = town.mailbox("bo").pop().unwrap();
    assert_has(text(&brief["text"]), &format!("`site` is at `{}`: read only.", site.display()));
    assert_has(text(&brief["text"]), "\n\nThe city marks `site/page.md:9` as not found");
    let mut verdict = cites();
    verdict["result"] = "fail".into();
    town.verb(&id, "bo", "verify", verdict).unwrap();
    assert_eq!([&show_task()["status"], &show_task()["result"]], ["settled", "fail"]);

    town.play(&id, &[("owner", "replan"), ("owner", "synthesize")]);
    town.verb(&id, "bo", "floor.request", cites()).unwrap();
    let committee = town.show(&id);
    let checked = &committee["decisions"][0]["verification"]["citations"];
    assert_eq!(found(&committee["positions"]["bo"]["citations"]), [false, false]);
    assert_eq!(
        (found(checked), text(&checked[0]["excerpt"])),
        (vec![true, false], "Open on Monday")
    );
    assert_eq!(found(&committee["floor"]["requests"][0]["citations"]), [false, false]);

    town.play(&id, &[("owner", "floor.deny"), ("owner", "decide")]);
    let again = town.prompt("ana", "round 2. Your step: execute.");
    assert_has(&again, "> Open on Monday");
    assert_has(&again, "> We must go on\n\nYour folders:");
}

#[test]
fn a_result_must_lie_in_a_mount_that_the_executor_can_change() {
    let town = Town::with(&["ana", "bo"]);
    town.mount("ana", "site/page.md", "");
    town.mount("bo", "books/costs.md", "");
    let id = town.deliberating(json!({ "authority": "execute" }));
    town.play(&id, &[("owner", "decide")]);
    let refused = town.verb(&id, "ana", "submit", json!({ "files": "books/costs.md" }));
    assert_refused(refused, Code::InvalidInput, "with one of: site.");
    town.play(&id, &[("owner", "cancel")]);
    assert_eq!(town.must("task.list", json!({}))[0]["status"], "abandoned");
}
