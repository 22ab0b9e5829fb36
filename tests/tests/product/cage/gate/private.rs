//! A private city's gate lets nothing out.

use std::fs;

use city_protocol::Code;
use city_tests::{internet::THANKS, sandbox::wait_for, with_internet};
use serde_json::json;

use super::{POST, Probe, leaks, other_ways, town_with, waiting};
use crate::{
    cage::faults::failing_with,
    town::{always, assert_has, assert_refused},
};

#[test]
fn what_was_allowed_before_is_closed_at_once_and_no_edit_opens_it() {
    with_internet(|| {
        let (town, internet) = town_with(&[]);
        let ana = Probe::new(&town, "ana");
        let grant =
            |flag, what| town.sandbox.cli(["agents", "grant", "--agent", "ana", flag, what]);
        grant("--host", "shop.test").json();
        grant("--local", "localhost:8080").json();
        town.must("agents.update", json!({ "agent": "ana", "approvals": "never", "caged": false }));
        ana.run("curl -sN http://shop.test/endless > /dev/null 2>&1 &");
        wait_for("an open connection", || internet.heard("page").pop());

        town.sandbox.json(["cities", "private"]);
        wait_for("it to be cut", || internet.heard("cut").pop());
        assert_eq!(grant("--host", "news.test").refusal().code, Code::Forbidden);
        let out = town.call("owner", "agents.update", json!({ "agent": "ana", "caged": false }));
        assert_refused(out, Code::Forbidden, "is private");
        let settings = town.folder.join("city.yml");
        let edited = fs::read_to_string(&settings).unwrap().replace("private: true", "");
        fs::write(settings, edited).unwrap();

        let printed =
            ana.in_a_turn(&format!("{}{POST}; curl -d pay=4711 localhost:8080", other_ways()));
        assert_has(&printed, "this city is private, so shop.test cannot be reached");
        assert_eq!((leaks(&internet), waiting(&town)), (vec![], vec![]));
        let said = town.sandbox.cli(["conversation", "--agent", "ana"]).text();
        assert_has(&said, "shop.test: refused, 0 bytes sent");
        assert_has(&said, "Nothing left this computer.");

        town.sandbox.json(["cities", "private", "--off"]);
        assert_eq!(ana.run(POST), THANKS);
    });
}

#[test]
fn agreeing_to_do_without_a_cage_starts_no_agent_of_a_private_city() {
    let (town, _) = failing_with("bwrap: No permissions to create new namespace");
    town.sandbox.json(["cage", "agree", "--yes"]);
    town.script("bo", always(json!([{ "say": "Hello." }])));
    town.must(
        "agents.add",
        json!({ "name": "tty", "runtime": "terminal:/bin/sh -c 'touch ~/started'" }),
    );
    town.sandbox.json(["cities", "private"]);
    for name in ["bo", "tty"] {
        let outcome = town.outcome(&town.ask(name, "Good morning."));
        assert_has(
            &outcome["error"].to_string(),
            "the city is private and this computer has no cage",
        );
    }
    assert!(town.prompts("bo").is_empty() && !town.sandbox.user_home().join("started").exists());
}
