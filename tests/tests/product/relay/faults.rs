//! Cores and relays that die.

use std::fs;

use city_protocol::frame::variable;
use city_tests::{isolated, sandbox::wait_for};

use super::{
    rig::{Owner, Relay},
    running::{CERTIFY, TLS},
};
use crate::{roads::column, town::items};

fn assert_all_arrived(from: &Owner, to: &Owner, count: u32) {
    from.until_delivered(to);
    let sent: Vec<_> = (1..=count).map(|number| number.to_string()).collect();
    assert_eq!(column(&to.inbox(), "text"), sent);
    for owner in [from, to] {
        owner.town.sandbox.json(["verify"]);
    }
}

#[test]
fn full_letters_wait_for_whichever_of_sender_relay_and_reader_is_away() {
    isolated(|| {
        let mut relay = Relay::running();
        let [mut ana, mut bo] = ["ana", "bo"].map(|name| relay.owner(name));
        ana.connect(&bo);
        bo.stop();
        relay.kill(1);
        assert_eq!(ana.send(&bo, "1")["posted"], false);
        ana.town.kill();
        relay.serve(1);
        ana.post(&bo, "2");
        ana.stop();
        relay.kill(1);
        relay.serve(1);
        bo.start();
        wait_for("both letters", || (bo.inbox().len() == 2).then_some(()));
        ana.start();
        assert_all_arrived(&ana, &bo, 2);
    });
}

#[test]
fn full_a_thousand_letters_arrive_once_and_in_order_across_kills_of_each_core_and_the_relay() {
    isolated(|| {
        let mut relay = Relay::running();
        let [mut ana, mut bo] = ["ana", "bo"].map(|name| relay.owner(name));
        ana.connect(&bo);
        for number in 1..=1000 {
            ana.send(&bo, &number.to_string());
            match number % 330 {
                60 | 230 => ana.town.kill(),
                120 | 290 => bo.town.kill(),
                180 => relay.kill(1),
                240 => {
                    relay.serve(1);
                    ana.until_road(&bo, "the relay", |road| road["problem"].is_null());
                }
                _ => {}
            }
        }
        assert_all_arrived(&ana, &bo, 1000);
    });
}

#[test]
fn full_letters_that_the_relay_loses_are_sent_again() {
    isolated(|| {
        let mut relay = Relay::running();
        let [ana, mut bo] = ["ana", "bo"].map(|name| relay.owner(name));
        ana.connect(&bo);
        bo.stop();
        ana.post(&bo, "1");
        ana.post(&bo, "2");
        relay.kill(1);
        fs::remove_dir_all(relay.folder().join("node-1/store")).unwrap();
        relay.serve(1);
        bo.start();
        assert_all_arrived(&ana, &bo, 2);
    });
}

#[test]
fn letters_left_at_the_relay_follow_a_city_that_moves_to_the_senders_computer() {
    isolated(|| {
        let relay = Relay::running();
        let [ana, bo] = ["ana", "bo"].map(|name| relay.owner(name));
        ana.connect(&bo);
        let invitation = bo.invitation();
        bo.stop();
        ana.post(&bo, "1");
        let home = &ana.town.sandbox;
        fs::rename(&bo.town.folder, home.folder(home.home().join("bo")).join("product")).unwrap();
        home.json(["road", "connect", "product", invitation.to_str().unwrap(), "--replace"]);
        assert_eq!(ana.send(&bo, "2")["state"], "delivered");
        let inbox = home.cli(["bus", "inbox"]).env(variable::USER, "bo").json();
        assert_eq!(column(items(&inbox), "text"), ["1", "2"]);
    });
}

#[test]
fn full_a_cluster_of_three_over_tls_loses_the_node_that_leads_a_mailbox() {
    isolated(|| {
        let mut relay = Relay::new();
        relay.sandbox.shell(CERTIFY).text();
        let nodes = ["127.0.0.1:4221", "127.0.0.1:4222", "127.0.0.1:4223"];
        relay.init(&[&nodes.map(|node| ["--listen", node]).concat(), &TLS[..]].concat());
        (1..=3).for_each(|node| relay.serve(node));
        let [mut ana, mut bo] = ["ana", "bo"].map(|name| relay.owner(name));
        ana.connect(&bo);
        bo.stop();
        (1..=20).for_each(|number| ana.post(&bo, &number.to_string()));

        // With Ana gone too, these letters can come only from the nodes that are left.
        ana.stop();
        let leader = relay.mailbox("bo").leader();
        relay.kill(leader);
        bo.start();
        wait_for("what the cluster held", || (bo.inbox().len() == 20).then_some(()));
        ana.start();
        (21..=40).for_each(|number| _ = ana.send(&bo, &number.to_string()));
        assert_all_arrived(&ana, &bo, 40);
    });
}
