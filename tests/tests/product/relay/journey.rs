//! What two owners do, with their secrets in a real keyring.

use std::{fs, os::unix::fs::PermissionsExt, path::Path};

use city_protocol::Code;
use city_tests::{isolated, sandbox::wait_for};
use serde_json::json;

use super::rig::{Owner, Relay};
use crate::{
    roads::{column, writes},
    secrets::{self, Desktop},
    town::{Town, assert_has, files, items, text},
};

const QUESTION: &str = "May we quote clause seven?";
const ANSWER: &str = "Yes, with its source.";

#[track_caller]
fn assert_nowhere(secret: &str, folder: &Path) {
    for (path, bytes) in files(folder) {
        assert!(!String::from_utf8_lossy(&bytes).contains(secret), "{} has it", path.display());
    }
}

#[test]
fn two_chairs_exchange_a_letter_that_the_relay_cannot_read_and_no_secret_strays() {
    isolated(|| {
        let (relay, desktop) = (Relay::running(), Desktop::start());
        let [ana, mut bo] =
            ["ana", "bo"].map(|it| Owner::join(desktop.home(), it, relay.add_owner(it)));
        ana.connect(&bo);
        let chair = json!([
            { "when": ["The other city writes"], "steps": [{ "say": "They agree." }] },
            { "steps": [writes(&bo.address, QUESTION)] },
        ]);
        ana.town.script("seat", chair);
        ana.town.sandbox.json(["road", "trust", "product", &bo.address]);
        bo.town.script("seat", json!([{ "steps": [writes(&ana.address, ANSWER)] }]));

        bo.stop();
        ana.town.ask("seat", "Ask Bo about the clause");
        let ours = || items(&ana.town.sandbox.json(["bus", "letters"])).to_vec();
        wait_for("the relay to take it", || {
            ours().first().filter(|it| it["posted"] == true).cloned()
        });
        let stored = files(&relay.folder().join("node-1/store")).into_values().flatten();
        let stored = String::from_utf8_lossy(&stored.collect::<Vec<_>>()).into_owned();
        assert_has(&stored, "road.bo.ana");
        assert!(["clause", "letter_", "city_"].iter().all(|plain| !stored.contains(plain)));

        bo.start();
        ana.until_delivered(&bo);
        let held = bo.inbox();
        assert_eq!([&held[0]["text"], &held[0]["state"]], [QUESTION, "held"]);
        assert_has(text(&bo.town.sandbox.json(["inbox"])["needs"][0]["detail"]), QUESTION);
        assert_eq!(bo.town.prompts("seat"), [] as [&str; 0]);
        bo.town.sandbox.json(["bus", "pass", text(&held[0]["id"])]);
        assert_has(&bo.town.prompt("seat", "ana/product"), &format!("> {QUESTION}"));
        assert_has(&ana.town.prompt("seat", "The other city writes"), &format!("> {ANSWER}"));
        let thread =
            wait_for("a remark", || Some(ours()).filter(|it| it[1]["remark"] == "They agree."));
        assert_eq!(column(&thread, "state"), ["answered", "read"]);

        let kept = desktop.secrets();
        assert!(kept.len() == 4 && kept.contains(&ana.credential) && kept.contains(&bo.credential));
        let processes = fs::read_dir("/proc").unwrap().map(|it| it.unwrap().path());
        let said =
            processes.flat_map(|it| ["cmdline", "environ"].map(|name| fs::read(it.join(name))));
        let said =
            String::from_utf8_lossy(&said.flatten().flatten().collect::<Vec<_>>()).into_owned();
        assert_has(&said, "nats-server");
        for secret in kept.into_iter().chain([ana.seed(), bo.seed()]) {
            assert!(!said.contains(&secret));
            for sandbox in [&ana.town.sandbox, &bo.town.sandbox, &relay.sandbox] {
                assert_nowhere(&secret, sandbox.user_home());
            }
        }
    });
}

#[test]
fn full_a_credential_is_replaced_and_removed_and_only_new_keys_need_a_new_invitation() {
    isolated(|| {
        let (relay, desktop) = (Relay::running(), Desktop::start());
        let (ana, bo) =
            (Owner::join(desktop.home(), "ana", relay.add_owner("ana")), relay.owner("bo"));
        ana.connect(&bo);
        let (home, code) = (&ana.town.sandbox, bo.accept(&ana)["safetyCode"].take());
        home.json(["relay", "leave"]);
        assert!(!desktop.secrets().contains(&ana.credential));
        assert_has(text(&ana.send(&bo, "Still there?")["problem"]["message"]), "joined no relay");

        relay.sandbox.json(["relay", "revoke", "relay", "ana"]);
        let fresh = relay.add_owner("ana");
        let join = |credential: &str| home.cli(["relay", "join"]).stdin(credential);
        assert_eq!(join(&ana.credential).refusal().code, Code::Unauthenticated);
        join(&fresh).json();
        ana.until_delivered(&bo);

        home.json(["relay", "leave", "--keys"]);
        assert_eq!(desktop.secrets(), [] as [&str; 0]);
        join(&fresh).json();
        bo.town.sandbox.json(["road", "trust", "product", &ana.address]);
        let line = home.cli(["road", "invite", "--line"]).text();
        let accept = ["road", "connect", "product", &line];
        assert_has(&bo.town.sandbox.refusal(accept).message, "other keys");
        bo.town.sandbox.json(["road", "disconnect", "product", &ana.address]);
        assert_has(&bo.town.sandbox.refusal(accept).message, "other keys");
        let road = bo.town.sandbox.json(accept.into_iter().chain(["--replace"]));
        assert!(road["trusted"] == false && road["safetyCode"] != code);
        assert_eq!(road["safetyCode"], home.json(["bus", "roster"])[0]["safetyCode"]);
        assert_eq!(bo.town.sandbox.json(accept)["safetyCode"], road["safetyCode"]);
    });
}

#[test]
fn the_keychain_is_asked_only_for_a_remote_road_and_the_file_is_only_offered() {
    isolated(|| {
        let (relay, desktop) = (Relay::running(), Desktop::start());
        let mut ana = Owner::join(desktop.home(), "ana", relay.add_owner("ana"));
        desktop.lock();
        ana.start();
        ana.town.sandbox.json(["cities", "create", "Research"]);
        ana.town.sandbox.json(["cities", "use", "product"]);
        ana.town.sandbox.json(["road", "connect", "product", "research"]);
        assert!(ana.town.sandbox.json(["road", "invite", "product"])["remote"]["keys"].is_string());
        assert!(ana.town.must("relay.get", json!({}))["problem"].is_null());
        assert!(!ana.town.sandbox.log().contains("keychain"));

        let bo = relay.owner("bo");
        ana.accept(&bo);
        ana.until_road(&bo, "a locked keychain", |road| road["problem"]["code"] == "no_keychain");
        assert_eq!(items(&ana.town.sandbox.json(["inbox"])["needs"]).len(), 1);

        let credential = relay.add_owner("cy");
        for home in [desktop.home(), secrets::home()] {
            let home = Town::in_sandbox(home).sandbox;
            let error = home.cli(["relay", "join"]).stdin(&*credential).refusal();
            assert_eq!(error.code, Code::NoKeychain);
            assert_has(&error.hint, "--in-file");
            assert_nowhere(&credential, home.user_home());
            home.cli(["relay", "join", "--in-file"]).stdin(&*credential).json();
            let file = fs::metadata(home.home().join(".runtime/secrets.json")).unwrap();
            assert_eq!(file.permissions().mode() & 0o777, 0o600);
            assert_eq!(home.json(["relay", "status"])["store"], "file");
        }
    });
}

#[test]
fn full_a_private_city_has_no_remote_road_until_its_mark_comes_off() {
    isolated(|| {
        let (relay, desktop) = (Relay::running(), Desktop::start());
        let [ana, bo] =
            ["ana", "bo"].map(|it| Owner::join(desktop.home(), it, relay.add_owner(it)));
        ana.connect(&bo);
        let sandbox = &ana.town.sandbox;
        sandbox.json(["cities", "private"]);
        assert_eq!(sandbox.json(["road", "list"]), json!([]));
        assert_eq!(sandbox.refusal(["bus", "send", &bo.address, QUESTION]).code, Code::Forbidden);
        let connect =
            sandbox.refusal(["road", "connect", "product", bo.invitation().to_str().unwrap()]);
        assert_has(&connect.message, "is private");
        let is_closed =
            || (ana.town.must("relay.get", json!({}))["connected"] == false).then_some(());
        wait_for("the line to the relay to close", is_closed);

        sandbox.json(["cities", "private", "--off"]);
        ana.send(&bo, ANSWER);
        ana.until_delivered(&bo);
        assert_eq!(column(&bo.inbox(), "text"), [ANSWER]);
    });
}
