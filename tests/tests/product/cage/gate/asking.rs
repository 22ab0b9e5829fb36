//! Hosts that wait for the owner.

use city_tests::{
    internet::{PROXY, THANKS},
    sandbox::wait_for,
    with_internet,
};
use serde_json::json;

use super::{
    POST, Probe, leaks, meanwhile, other_ways, town_with, until_asked, until_receipts, waiting,
};
use crate::town::{assert_has, text};

#[test]
fn nothing_leaves_until_the_owner_allows_it_and_once_is_once() {
    with_internet(|| {
        let (town, internet) = town_with(&[]);
        let ana = Probe::new(&town, "ana");
        let many = format!("{}for n in 1 2 3 4 5; do {POST} & done; wait", other_ways());
        let printed = meanwhile(&ana, &many, || {
            let id = until_asked(&town, "shop.test");
            let needs = town.must("inbox.get", json!({}))["needs"].take();
            assert_eq!(needs[0]["title"], "ana wants to reach shop.test");
            assert_eq!(town.status_of("ana")["presence"], "needs_you");
            assert_has(
                &town.sandbox.cli(["permissions", "list"]).text(),
                "wants to reach shop.test",
            );
            town.sandbox.json(["permissions", "deny", &id]);
        });
        assert_eq!(printed.matches("the owner did not allow shop.test").count(), 5, "{printed}");
        let printed = meanwhile(&ana, "curl -sS https://pay-4711.leak.test", || {
            town.sandbox.json(["permissions", "deny", &until_asked(&town, "pay-4711.leak.test")]);
        });
        assert_has(&printed, "403");
        assert_eq!(leaks(&internet), [""; 0]);

        for _ in 0..2 {
            let printed = meanwhile(&ana, &format!("{POST}; curl -sS https://shop.test"), || {
                town.sandbox.json(["permissions", "allow", &until_asked(&town, "shop.test")]);
            });
            assert_eq!(printed, THANKS.repeat(2));
        }
        assert_eq!(leaks(&internet), ["page"]);

        // The same lines do get through where there is no cage.
        town.sandbox.shell(&other_ways()).run();
        wait_for("every way", || (leaks(&internet).len() == 4).then_some(()));
    });
}

#[test]
fn always_grants_the_host_to_one_agent_and_revoking_it_cuts_what_is_open() {
    with_internet(|| {
        let (town, internet) = town_with(&[]);
        let (ana, bo) = (Probe::new(&town, "ana"), Probe::new(&town, "bo"));
        let mark = "touch /tmp/same-cage";
        let printed = meanwhile(&ana, &format!("{mark}; {POST}"), || {
            town.sandbox.json([
                "permissions",
                "allow",
                "--always",
                &until_asked(&town, "shop.test"),
            ]);
        });
        assert_eq!(printed, THANKS);
        assert_eq!(
            town.status_of("ana")["grants"],
            json!([{ "type": "host", "host": "shop.test" }])
        );
        assert_eq!(
            ana.run(&format!("ls /tmp/same-cage; {POST}")),
            format!("/tmp/same-cage\n{THANKS}")
        );
        meanwhile(&bo, POST, || {
            town.sandbox.json(["permissions", "deny", &until_asked(&town, "shop.test")]);
        });

        ana.run("for way in http https; do curl -s $way://shop.test/endless & done");
        let open = || internet.heard("page").iter().filter(|it| it.contains("endless")).count();
        wait_for("both to be open", || (open() == 2).then_some(()));
        assert_eq!(internet.heard("cut").len(), 0);
        town.sandbox.json(["agents", "revoke", "--agent", "ana", "--host", "shop.test"]);
        wait_for("both to be cut", || (internet.heard("cut").len() == 2).then_some(()));
    });
}

#[test]
fn full_always_does_not_restart_the_turn_and_a_request_goes_with_its_turn() {
    with_internet(|| {
        let (town, _internet) = town_with(&[]);
        let lines = format!(
            "read prompt; echo >> turns; {POST} > thanks; \
             curl -s http://news.test & until [ -f go ]; do sleep 0.05; done"
        );
        let runtime = format!("terminal:{}", shell_words::join(["/bin/sh", "-c", &lines]));
        town.must("agents.add", json!({ "name": "ana", "runtime": runtime }));
        let envelope = town.ask("ana", "Send it.");
        town.sandbox.json(["permissions", "allow", "--always", &until_asked(&town, "shop.test")]);
        until_asked(&town, "news.test");
        town.release("ana");
        assert!(town.outcome(&envelope)["error"].is_null());
        wait_for("the request to go", || waiting(&town).is_empty().then_some(()));
        let read =
            |name| std::fs::read_to_string(town.folder.join("agents/ana").join(name)).unwrap();
        assert_eq!([read("turns"), read("thanks")], ["\n", THANKS]);
        until_receipts(&town, &["news.test refused", "shop.test reached"]);
    });
}

#[test]
fn the_owners_proxy_stands_behind_the_gate_and_its_password_stays_outside() {
    with_internet(|| {
        let variables = [("HTTP_PROXY", PROXY), ("https_proxy", PROXY), ("NO_PROXY", "news.test")];
        let (town, internet) = town_with(&variables);
        let ana = Probe::new(&town, "ana");
        town.must("agents.update", json!({ "agent": "ana", "approvals": "never" }));
        let lines = format!("{POST}; curl -sS https://shop.test https://news.test");
        assert_eq!(ana.run(&lines), THANKS.repeat(3));
        assert_eq!(internet.heard("proxy"), ["POST http://shop.test/in", "CONNECT shop.test:443"]);
        assert_has(&ana.run("curl -sS http://printer.test"), "local network, which is closed");
        let found = ana
            .run("cat /proc/[0-9]*/environ /proc/[0-9]*/cmdline 2>/dev/null | grep -ac 's%40f[e]'");
        assert_eq!(found, "0\n");
    });
}

#[test]
fn full_a_set_up_command_and_a_guardrail_ask_for_their_tasks_agent() {
    use crate::worktrees::shop::{Shop, until_submitted};

    with_internet(|| {
        let shop = Shop::new();
        let internet = super::Internet::start(&shop.sandbox.folder("certificates"), None);
        let setup = format!("{}{POST} --fail", other_ways());
        shop.must("repository.set", json!({ "path": shop.sandbox.folder("shop"), "setup": setup }));
        shop.must(
            "guardrail.add",
            json!({ "text": "News", "command": "curl -fs http://news.test" }),
        );
        let id = shop.give("true", json!({}));
        shop.sandbox.json(["permissions", "deny", &until_asked(&shop, "shop.test")]);
        assert_has(
            text(&shop.until_hitch(&id)["error"]["message"]),
            "not allowed to reach shop.test",
        );
        assert_eq!(leaks(&internet), [""; 0]);

        shop.says(&["retry", &id]);
        for host in ["shop.test", "news.test"] {
            shop.sandbox.json(["permissions", "allow", &until_asked(&shop, host)]);
        }
        until_submitted(&shop, &id);
        assert_eq!(shop.at_rest(&id)["runs"][0]["passed"], true);
        let expected = ["news.test reached", "shop.test reached", "shop.test refused"];
        until_receipts(&shop, &expected);
    });
}
