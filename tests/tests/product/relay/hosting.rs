//! The relay that the core runs for a household.

#![expect(clippy::unwrap_used, reason = "a test fails by panicking")]

use std::{
    fs,
    io::{BufRead, BufReader},
    net::{TcpListener, TcpStream},
};

use city_protocol::{Code, frame::variable};
use city_tests::{sandbox::wait_for, with_internet};
use serde_json::{Value, json};

use super::rig::Owner;
use crate::{
    install::registry::{Fault, Registry},
    roads::column,
    secrets,
    town::{Town, assert_has, assert_refused, items, text},
};

/// An address of this computer that is not loopback's own.
const ON_THE_NETWORK: &str = "192.168.7.7:24222";

/// In this test's namespace. One that is dead, and not yet reaped, has no command line.
fn servers() -> usize {
    let lines = fs::read_dir("/proc").unwrap().flatten().map(|it| it.path().join("cmdline"));
    let lines = lines.filter_map(|path| fs::read_to_string(path).ok());
    lines.filter(|line| line.contains("nats.conf") || line.contains("make-mailboxes")).count()
}

#[test]
fn a_relay_is_downloaded_run_for_namesakes_and_stopped() {
    with_internet(|| {
        let registry = Registry::of_nats();
        let home = registry.sandbox().with_env(variable::SECRETS, "file");
        let mut host = Town::in_sandbox(home.with_env(variable::USER, "user"));
        let hosted = |host: &Town| host.must("relay.hosted", json!({}));
        registry.fail(Some(Fault::Swapped));
        let swapped = host.call("owner", "relay.start", json!({}));
        assert_refused(swapped, Code::Damaged, "not the file that its maker published");
        assert!(hosted(&host)["state"] == "off" && hosted(&host)["installed"] == false);
        registry.fail(None);

        let started = host.must("relay.start", json!({ "join": true }));
        assert!(started["state"] == "running" && started["joined"] == true, "{started}");
        assert_eq!(started["addresses"], json!(["127.0.0.1:24222"]));
        assert!(TcpStream::connect(ON_THE_NETWORK).is_err());
        registry.fail(Some(Fault::Absent));
        // A relay that is in use outlasts a passing failure, and so does the wish for it.
        let in_the_way = TcpListener::bind(ON_THE_NETWORK).unwrap();
        let taken = host.call("owner", "relay.start", json!({ "network": true }));
        assert_refused(taken, Code::Conflict, "has taken its port");
        assert_eq!(hosted(&host)["state"], "failed");
        host.kill();
        drop(in_the_way);
        wait_for("the relay", || (hosted(&host)["state"] == "running").then_some(()));
        let opened = host.must("relay.start", json!({ "network": true }));
        assert_eq!(opened["addresses"][0], ON_THE_NETWORK);
        let hello = BufReader::new(TcpStream::connect(ON_THE_NETWORK).unwrap()).lines().next();
        let hello = hello.unwrap().unwrap();
        assert_has(&hello, r#""tls_required":true"#);
        assert_has(&hello, r#""auth_required":true"#);

        // All three have one login, and a city of one name.
        let mailed =
            |text: &str| format!("Hello,\n\n> {}\nBest wishes", text.replace('\n', "\n> "));
        let [ana, bo] = ["Ana", "Bo"].map(|name| {
            let admitted = host.must("relay.admit", json!({ "name": name }));
            let home = secrets::home().with_env(variable::SECRETS, "file");
            Owner::join(home, "user", mailed(text(&admitted["message"])))
        });
        let again = host.call("owner", "relay.admit", json!({ "name": "ana" }));
        assert_refused(again, Code::Conflict, "already");
        let invitation =
            |town: &Town| mailed(text(&town.must("road.invite", json!({}))["message"]));
        for (guest, address) in [(&ana, "ana/product"), (&bo, "bo/product")] {
            let theirs = guest.town.must("road.connect", json!({ "other": invitation(&host) }));
            let reply = invitation(&guest.town) + &invitation(&host);
            let ours = host.must("road.connect", json!({ "other": reply }));
            assert!(ours["address"] == address && ours["safetyCode"] == theirs["safetyCode"]);
            host.must("letter.send", json!({ "to": address, "text": address }));
            wait_for("the letter", || (column(&guest.inbox(), "text") == [address]).then_some(()));
        }

        host.kill();
        wait_for("the relay", || (hosted(&host)["state"] == "running").then_some(()));
        ana.town.must("cities.rename", json!({ "name": "Bakery" }));
        let roads = |town: &Town| -> Value { town.must("road.list", json!({})) };
        let is_renamed = || column(items(&roads(&host)), "name") == ["Bakery", "Product"];
        wait_for("the new name", || is_renamed().then_some(()));

        assert_eq!(host.must("relay.revoke", json!({ "name": "bo" }))["people"], json!(["ana"]));
        let refusal = || bo.town.must("relay.check", json!({}))["problem"]["code"].take();
        wait_for("the refusal", || (refusal() == "unauthenticated").then_some(()));

        host.while_stopped(|_| wait_for("no server", || (servers() == 0).then_some(())));
        wait_for("the relay", || (hosted(&host)["state"] == "running").then_some(()));
        assert_eq!(host.must("relay.stop", json!({}))["state"], "off");
        wait_for("no server", || (servers() == 0).then_some(()));
        host.kill();
        assert_eq!(hosted(&host)["state"], "off");
    });
}
