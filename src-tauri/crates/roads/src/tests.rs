//! Whatever is pasted is either refused or read, and what was read is written back the same.

use city_protocol::Secret;
use serde_json::json;

use crate::{Credential, Invitation, Keys, Membership, line, relay::Address};

/// A text with a few characters put in, changed or taken out, once for each seed.
fn mangled(text: &str) -> impl Iterator<Item = String> {
    let strays: Vec<_> = "aZ09-_/:.@[]{}\"\\ \n\0\u{feff}é𝄞".chars().collect();
    (0..1000).map(move |seed| {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut chars: Vec<_> = text.chars().collect();
        for _ in 0..random.usize(1..4) {
            let start = random.usize(..=chars.len());
            let end = chars.len().min(start + random.usize(..3));
            chars.splice(start..end, random.choice(&strays).copied().filter(|_| random.bool()));
        }
        chars.into_iter().collect()
    })
}

fn credential() -> Credential {
    let membership = Membership {
        relay: "relay-1".parse().unwrap(),
        mailbox: "bo".parse().unwrap(),
        servers: vec!["tls://relay.example:4222".to_owned()],
        authority: None,
    };
    let seed = nkeys::KeyPair::new_from_raw(nkeys::KeyPairType::User, [7; 32]).unwrap().seed();
    Credential { membership, seed: seed.unwrap().into() }
}

#[test]
fn a_mangled_invitation_is_refused_or_makes_a_road_that_reads_back() {
    let keys = Keys::read(&line::encode([7; 64]).into()).unwrap().public();
    let file = json!({
        "version": 2, "id": "city_1", "name": "Law ".repeat(21), "owner": "bo", "address": "bo/legal",
        "remote": { "relay": "relay-1", "mailbox": "bo", "keys": keys },
    });
    let clean = Invitation::read(&file.to_string()).unwrap();
    for whole in [clean.file(), clean.line()] {
        let read: Vec<_> = mangled(&whole).filter_map(|it| Invitation::read(&it).ok()).collect();
        assert!((1..1000).contains(&read.len()));
        for invitation in read {
            assert_eq!(Invitation::read(&invitation.file()).unwrap(), invitation);
            assert_eq!(Invitation::read(&invitation.line()).unwrap(), invitation);
            let road = invitation.neighbour().unwrap();
            assert_eq!(road.clone().tidied(), Some(road));
        }
    }
}

#[test]
fn a_mangled_credential_reads_back_or_is_refused_without_being_repeated() {
    let refusal = Credential::read(&Secret::from(String::new())).unwrap_err();
    for text in mangled(credential().line().expose()) {
        match Credential::read(&text.into()) {
            Ok(read) => {
                let again = Credential::read(&read.line()).unwrap();
                assert_eq!(again.line().expose(), read.line().expose());
            }
            Err(error) => assert_eq!(error, refusal),
        }
    }
}

#[test]
fn a_credential_reads_the_same_however_it_was_saved_or_sent() {
    let clean = credential().line().expose().to_owned();
    let mut mailed = clean.replacen("city", "City", 1);
    mailed.insert_str(60, "\r\n");
    for text in [format!("\u{feff}\r\n{clean}\r\n\r\n"), mailed] {
        assert_eq!(Credential::read(&text.into()).unwrap().line().expose(), clean);
    }
}

#[test]
fn a_mangled_address_is_refused_or_reads_back() {
    for whole in ["127.0.0.1:4222", "[::1]:4222", "Relay.Example.org:65535"] {
        assert!(whole.parse::<Address>().is_ok());
        for address in mangled(whole).filter_map(|it| it.parse::<Address>().ok()) {
            assert_eq!(address.to_string().parse(), Ok(address));
        }
    }
}
