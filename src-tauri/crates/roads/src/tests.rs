//! Whatever is pasted or edited is either refused or read, and what was read is written back the same.

use std::fs;

use city_protocol::{Code, Result, Secret};
use serde_json::json;

use crate::{
    Credential, Invitation, Keys, Membership, line,
    relay::{Address, Relay},
};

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

pub fn read(text: &str) -> Result<Invitation> {
    Invitation::theirs(text, &"ours".parse().unwrap())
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
    let clean = read(&file.to_string()).unwrap();
    for whole in [clean.file(), clean.line()] {
        let taken: Vec<_> = mangled(&whole).filter_map(|it| read(&it).ok()).collect();
        assert!((1..1000).contains(&taken.len()));
        for invitation in taken {
            assert_eq!(read(&invitation.file()).unwrap(), invitation);
            assert_eq!(read(&invitation.line()).unwrap(), invitation);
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
    let message = format!("Hi!\n{}Bye", credential().message().expose().replace('\n', "\n> "));
    for text in [format!("\u{feff}\r\n{clean}\r\n\r\n"), mailed, message] {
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

fn plan() -> serde_json::Value {
    json!({
        "id": "relay-1", "tls": null, "mailboxLetters": 5000,
        "nodes": [{ "listen": "127.0.0.1:4222", "public": "localhost:4222" }],
        "admin": credential().seed, "clusterPassword": "open-sesame",
        "owners": { "bo": nkeys::KeyPair::from_seed(credential().seed.expose()).unwrap().public_key() },
    })
}

/// Adds an owner to the relay that a text describes. Gives their credential, and `relay.json` after.
fn with_an_owner_added(text: &str) -> (Result<Credential>, String) {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("relay.json");
    fs::write(&file, text).unwrap();
    let added = Relay::open(folder.path()).and_then(|mut it| it.add_owner("cy".parse().unwrap()));
    (added, fs::read_to_string(file).unwrap())
}

#[test]
fn a_mangled_relay_gives_a_sound_credential_or_is_refused_and_left_alone() {
    let (mut accepted, seed) = (0, credential().seed);
    let no_nodes = plan().to_string().replace(&plan()["nodes"].to_string(), "[]");
    for text in mangled(&format!("{:#}", plan())).take(400).chain([no_nodes]) {
        match with_an_owner_added(&text) {
            (Ok(added), _) => {
                assert_eq!(Credential::read(&added.line()).unwrap().membership, added.membership);
                accepted += 1;
            }
            (Err(error), after) => {
                assert_eq!((error.code, &after), (Code::Damaged, &text), "{error}");
                assert!(error.message.contains("relay.json"), "{error}");
                assert!(
                    !error.message.contains(seed.expose()) && !error.message.contains("sesame")
                );
            }
        }
    }
    assert!((1..400).contains(&accepted));
}

#[test]
fn a_relay_reads_the_same_however_it_was_saved() {
    let read = |text: &str| {
        let (added, after) = with_an_owner_added(text);
        let mut after: serde_json::Value = serde_json::from_str(&after).unwrap();
        after["owners"]["cy"].take();
        (added.unwrap().membership, after)
    };
    let clean = format!("{:#}\n", plan());
    for saved in [
        format!("\u{feff}{}", clean.replace('\n', "\r\n")),
        format!("\n{}", clean.replace('\n', " \t\n\n")),
        clean.replace("localhost", "LocalHost"),
    ] {
        assert_eq!(read(&saved), read(&clean), "{saved}");
    }
}

#[test]
fn a_relay_past_the_limit_is_refused_by_its_size() {
    let folder = tempfile::tempdir().unwrap();
    fs::File::create(folder.path().join("relay.json")).unwrap().set_len(1 << 30).unwrap();
    let refusal = Relay::open(folder.path()).err().unwrap();
    assert!(refusal.message.contains("16 MiB"), "{refusal}");
}
