//! Setting a relay up.

use std::{io::Write, net::TcpListener, thread};

use city_protocol::Code;
use city_tests::{isolated, sandbox::wait_for};

use super::rig::{Relay, SERVER};
use crate::{
    roads::column,
    town::{assert_has, text},
};

/// An authority in `ca.pem`, and its certificate for this computer in `relay.pem` and `relay.key`.
pub const CERTIFY: &str =
    "set -e; new='req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes'
    openssl $new -subj /CN=Authority -keyout ca.key -out ca.pem
    openssl $new -subj /CN=Relay -keyout relay.key -out relay.pem -CA ca.pem -CAkey ca.key \
        -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:false";
pub const TLS: [&str; 6] =
    ["--tls-cert", "relay.pem", "--tls-key", "relay.key", "--tls-ca", "ca.pem"];

#[test]
fn a_relay_that_others_can_reach_needs_tls_unless_that_is_turned_off() {
    isolated(|| {
        let relay = Relay::new();
        let init = ["relay", "init", "relay", "--listen", "0.0.0.0:4222"];
        let refusal = |more: &[&str]| relay.sandbox.refusal([&init[..], more].concat()).to_string();
        assert_has(&refusal(&[]), "--public");
        assert_has(&refusal(&["--public", "relay.example:4222"]), "needs TLS");
        assert_has(&refusal(&["--listen", SERVER]), "three or five");
        assert!(!relay.folder().exists());

        relay.init(&["--listen", "0.0.0.0:4222", "--public", "relay.example:4222", "--no-tls"]);
        assert_has(&refusal(&["--public", SERVER, "--no-tls"]), "holds a relay already");
        let join = relay.sandbox.cli(["relay", "join"]).stdin(relay.add_owner("ana"));
        assert_has(&join.refusal().hint, "--no-tls");
        assert_eq!(
            relay.sandbox.refusal(["relay", "add-owner", "relay", "ana"]).code,
            Code::Conflict
        );
        assert_eq!(relay.sandbox.refusal(["relay", "revoke", "relay", "bo"]).code, Code::NotFound);
    });
}

#[test]
fn full_letters_travel_over_tls_and_no_other_server_passes_for_the_relay() {
    isolated(|| {
        let mut relay = Relay::new();
        relay.sandbox.shell(CERTIFY).text();
        relay.init(&[&["--listen", SERVER], &TLS[..]].concat());
        let [ana, bo] = ["ana", "bo"].map(|name| relay.owner(name));
        relay.serve(1);
        assert_eq!(relay.sandbox.refusal(["relay", "serve", "relay"]).code, Code::Conflict);
        ana.connect(&bo);
        ana.send(&bo, "Over TLS");
        ana.until_delivered(&bo);
        bo.stop();

        let problem = || ana.town.sandbox.cli(["relay", "status"]).run().with_code(1).stdout;
        relay.sandbox.shell(CERTIFY).text();
        relay.sandbox.json(["relay", "reload", "relay"]);
        assert_has(&problem(), "certificate");

        relay.kill(1);
        let parking = TcpListener::bind(SERVER).unwrap();
        let page = b"HTTP/1.1 200 OK\r\n\r\nThis domain is for sale\r\n";
        thread::spawn(move || parking.incoming().for_each(|it| _ = it.unwrap().write_all(page)));
        assert_has(&problem(), "cannot be reached");
        assert_eq!(ana.send(&bo, "To nobody")["posted"], false);
    });
}

#[test]
fn full_a_full_mailbox_refuses_and_the_sender_sees_it() {
    isolated(|| {
        let mut relay = Relay::new();
        relay.init(&["--listen", SERVER, "--mailbox-letters", "3"]);
        relay.serve(1);
        let [ana, mut bo] = ["ana", "bo"].map(|name| relay.owner(name));
        ana.connect(&bo);
        bo.stop();
        let words = ["1", "2", "3", "4", "5"];
        for words in words {
            ana.send(&bo, words);
        }
        let road = ana.until_road(&bo, "the refusal", |road| road["problem"].is_object());
        assert_has(text(&road["problem"]["message"]), "is full");
        assert_has(&ana.town.sandbox.cli(["inbox"]).text(), "is full");

        bo.start();
        ana.until_delivered(&bo);
        assert_eq!(column(&bo.inbox(), "text"), words);
        wait_for("no need", || {
            ana.town.sandbox.json(["inbox"])["needs"].get(0).is_none().then_some(())
        });
    });
}
