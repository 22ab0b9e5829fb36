//! The home folders that releases made with `tests/homes/make` still say all that they said then.

#![expect(clippy::unwrap_used, reason = "a harness fails its test by panicking")]

use std::{fs, path::Path};

use city_tests::sandbox::Sandbox;
use serde_json::{Value, json};

use crate::{routines::with_false_clock, town::files};

const MADE_IN: &str = "/home/owner";

/// A later release may add a key, and nothing else.
fn assert_kept(place: &str, then: &Value, now: &Value) {
    match (then, now) {
        (Value::Object(then), Value::Object(_)) => {
            then.iter().for_each(|(key, it)| assert_kept(&format!("{place}.{key}"), it, &now[key]));
        }
        (Value::Array(then), Value::Array(now)) if then.len() == now.len() => {
            then.iter().zip(now).for_each(|(then, now)| assert_kept(place, then, now));
        }
        _ => assert_eq!(then, now, "{place}"),
    }
}

fn opens_whole(archive: &Path) {
    let sandbox = with_false_clock(Sandbox::new()).with_env("TZ", "UTC");
    assert!(sandbox.command("tar").arg("-xzf").arg(archive).status().unwrap().success());
    // The mount has moved with the home.
    let (here, card) =
        (sandbox.user_home().to_str().unwrap(), ".agents-city/tester/bakery/tester.md");
    let mounts = fs::read_to_string(sandbox.user_home().join(card)).unwrap();
    sandbox.write(card, mounts.replace(&format!("{MADE_IN}/Accounts"), "~/Accounts"));

    let answers = files(&sandbox.user_home().join("answers"));
    assert!(answers.len() >= 10);
    for (path, then) in answers {
        let line = path.file_name().unwrap().to_str().unwrap();
        let now = sandbox.json(line.split(' ')).to_string().replace(here, MADE_IN).parse().unwrap();
        let place = format!("{}: {line}", archive.display());
        assert_kept(&place, &serde_json::from_slice(&then).unwrap(), &now);
    }
    assert_eq!(sandbox.json(["verify"])["faults"], json!([]));

    // The baker's position was sealed, and so is in no answer.
    let committees = sandbox.json(["committee", "list"]);
    let open = committees.as_array().unwrap().iter().find(|it| it["status"] == "collecting");
    let id = open.unwrap()["id"].as_str().unwrap();
    sandbox.json(["committee", "reveal", id, "--reason", "It is time"]);
    assert!(sandbox.json(["committee", "show", id]).to_string().contains("The street is busy"));
}

#[test]
fn the_home_of_every_release_opens_whole() {
    let homes = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/homes")).unwrap();
    let archives = homes.map(|it| it.unwrap().path()).filter(|it| !it.ends_with("make"));
    assert_ne!(archives.inspect(|it| opens_whole(it)).count(), 0);
}
