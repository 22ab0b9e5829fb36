//! Who and what a remote road turns away.

use async_nats::ConnectOptions;
use city_protocol::Code;
use city_tests::{isolated, sandbox::wait_for};
use serde_json::json;

use super::rig::{Relay, SERVER};
use crate::{
    roads::column,
    town::{assert_has, assert_refused, text},
};

#[test]
fn full_the_relay_can_neither_change_redirect_nor_replay_a_letter() {
    isolated(|| {
        let relay = Relay::running();
        let [ana, mut bo, cy] = ["ana", "bo", "cy"].map(|name| relay.owner(name));
        ana.connect(&bo);
        ana.connect(&cy);
        bo.stop();
        ana.post(&bo, "Pay the invoice");
        ana.stop();
        let mailbox = relay.mailbox("bo");
        let letter = mailbox.steal();
        bo.start();

        let mut changed = letter.clone();
        changed[letter.len() - 30] ^= 1;
        mailbox.plant("ana", &changed);
        relay.mailbox("cy").plant("ana", &letter);
        for owner in [&bo, &cy] {
            assert!(owner.inbox().is_empty());
            assert_has(&owner.town.sandbox.log(), "It was altered, or is not for us");
        }

        mailbox.plant("ana", &letter);
        mailbox.plant("ana", &letter);
        bo.town.kill();
        mailbox.plant("cy", &letter);
        assert_eq!(column(&bo.inbox(), "text"), ["Pay the invoice"]);
    });
}

#[test]
fn a_member_a_stranger_an_impostor_a_closed_road_and_a_revoked_owner_get_no_letter_through() {
    isolated(|| {
        let relay = Relay::running();
        let [ana, bo, mut cy] = ["ana", "bo", "cy"].map(|name| relay.owner(name));
        ana.connect(&bo);
        let is_refused =
            |why: &str| wait_for(why, || bo.town.sandbox.log().contains(why).then_some(()));

        ana.town.sandbox.add_external("clerk");
        let letter = json!({ "to": bo.address, "text": "Psst" });
        assert_refused(ana.town.call("clerk", "letter.send", letter), Code::Forbidden, "the chair");

        // An invitation is public, so a stranger may well have Bo's, and know Ana's id.
        cy.accept(&bo);
        cy.post(&bo, "Let me in");
        is_refused("No road leads to its sender");
        let id =
            |owner: &super::rig::Owner| owner.town.must("cities.current", json!({}))["id"].take();
        let (own, anas, path) = (id(&cy), id(&ana), cy.town.folder.join("city.yml"));
        cy.stop();
        let settings = std::fs::read_to_string(&path).unwrap();
        std::fs::write(&path, settings.replace(text(&own), text(&anas))).unwrap();
        // Otherwise the home folder remembers the former id, and refuses the new one.
        std::fs::remove_file(cy.town.private.join("place.json")).unwrap();
        cy.start();
        cy.post(&bo, "It is I, Ana");
        is_refused("It is not signed with its road's keys");
        cy.stop();

        bo.town.sandbox.json(["road", "disconnect", "product", &ana.address]);
        // With no road left, Bo's core would not even look in the mailbox.
        ana.post(&bo, "Are you there?");
        assert!(
            bo.inbox().is_empty() && bo.town.must("relay.get", json!({}))["connected"] == false
        );
        bo.accept(&ana);
        ana.until_delivered(&bo);

        relay.sandbox.json(["relay", "revoke", "relay", "ana"]);
        ana.until_road(&bo, "the refusal", |road| road["problem"]["code"] == "unauthenticated");
        assert_has(text(&ana.send(&bo, "After hours")["problem"]["message"]), "revoked");
        assert_eq!(ana.town.sandbox.cli(["relay", "status"]).run().code, Some(1));
        bo.town.sandbox.json(["relay", "status"]);
        assert_eq!(column(&bo.inbox(), "text"), ["Are you there?"]);
    });
}

#[test]
fn an_owner_cannot_reach_into_anothers_mailbox() {
    isolated(|| {
        let relay = Relay::running();
        let [ana, bo, cy] = ["ana", "bo", "cy"].map(|name| relay.owner(name));
        ana.accept(&bo);
        ana.post(&bo, "For Bo");
        ana.stop();
        let waiting = relay.mailbox("bo").count();
        relay.runtime.block_on(async {
            let options = ConnectOptions::with_nkey(cy.seed()).custom_inbox_prefix("_IN_cy");
            let client = options.connect(SERVER).await.unwrap();
            for target in
                ["$JS.API.STREAM.DELETE.MB_bo", "$JS.API.STREAM.PURGE.MB_bo", "road.bo.ana"]
            {
                client.publish(target, "".into()).await.unwrap();
                // The server sends its answer, or a parcel, to whatever subject the request names.
                client.request("road.cy.cy", "".into()).await.unwrap();
                for call in ["relay.CONSUMER.MSG.NEXT.MB_cy.cy", "relay.CONSUMER.INFO.MB_cy.cy"] {
                    client.publish_with_reply(call, target, "".into()).await.unwrap();
                }
            }
            client.request("relay.CONSUMER.INFO.MB_cy.cy", "".into()).await.unwrap();
        });
        assert!(waiting > 0 && relay.mailbox("bo").count() == waiting);
    });
}
