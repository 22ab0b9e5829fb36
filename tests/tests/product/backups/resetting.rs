use std::{fs, path::Path};

use city_protocol::Code;
use serde_json::json;

use super::{canaries, lived_in};
use crate::{
    cli::each,
    town::{Town, always, assert_has, assert_refused, files, items, text},
};

#[test]
fn full_a_reset_is_planned_backed_up_and_undone_with_the_mounts_untouched() {
    let (town, committee) = lived_in();
    let (sandbox, home) = (&town.sandbox, town.sandbox.user_home());
    let (mounted, agents) = (canaries(home), sandbox.json(["agents", "list"]));
    let (city, record) = (sandbox.json(["cities", "current"]), town.show(&committee));
    let ana = town.join("ana");

    let plan = sandbox.json(["reset", "--dry-run"]);
    assert_eq!((&plan["agents"], &plan["committees"]), (&json!(["ana", "bo", "cy"]), &json!(1)));
    assert_has(&sandbox.cli(["reset", "product", "--dry-run"]).text(), "handbook");
    assert_eq!(
        (sandbox.json(["backups"]), sandbox.json(["agents", "list"])),
        (json!([]), agents.clone())
    );
    assert_refused(town.call_with(&ana, "cities.reset", json!({})), Code::Forbidden, "owner");

    let done = town.send("once", "owner", "cities.reset", json!({})).unwrap();
    assert_eq!(town.send("once", "owner", "cities.reset", json!({})).unwrap(), done);
    assert_eq!(sandbox.json(["cities", "current"]), city);
    assert_eq!(sandbox.json(["agents", "list"]), json!([]));
    assert_eq!(sandbox.json(["committee", "list"]), json!([]));
    sandbox.json(["verify"]);
    let backup = Path::new(text(&done["backup"]));
    assert_eq!(sandbox.shell("find .agents-city/tester/.backups -type l").text(), "");
    assert!(
        files(backup).values().all(|bytes| !String::from_utf8_lossy(bytes).contains("canary's"))
    );
    town.must("agents.add", json!({ "name": "cy", "runtime": "external" }));
    assert!(!town.transcript("cy", "chat:main").unwrap().to_string().contains("merger"));

    // Its committee was waiting for its members, so it comes back paused.
    assert_eq!(sandbox.json(["restore"])["paused"], true);
    assert_eq!((sandbox.json(["agents", "list"]), town.show(&committee)), (agents, record));
    assert_has(&town.transcript("cy", "chat:main").unwrap().to_string(), "Noted for ever.");
    assert_eq!(
        fs::read_link(town.folder.join("agents/ana/notes/planted")).unwrap(),
        home.join("handbook")
    );
    sandbox.json(["verify"]);
    let backups = sandbox.json(["backups"]);
    assert_eq!(each(&backups, "reason"), ["restore", "reset"]);

    sandbox.json(["restore", text(&backups[0]["name"])]);
    assert_eq!(each(&sandbox.json(["agents", "list"]), "name"), ["cy"]);
    fs::remove_dir_all(&town.folder).unwrap();
    assert_eq!(sandbox.json(["restore", text(&done["backup"])])["id"], city["id"]);
    assert_eq!(items(&sandbox.json(["committee", "list"])).len(), 1);
    sandbox.json(["verify"]);
    assert_eq!(canaries(home), mounted);
}

#[test]
fn a_mount_inside_the_citys_own_folder_stays_where_it_is() {
    let town = Town::with(&["ana"]);
    let canary = town.sandbox.write(town.folder.join("shared/canary"), "alive");
    town.must("agents.mount", json!({ "agent": "ana", "src": canary.parent() }));
    let roles = json!({ "agent": "ana", "src": town.folder.join("roles"), "access": "read" });
    town.must("agents.mount", roles);
    assert_refused(town.call("owner", "cities.reset", json!({})), Code::Conflict, "roles");

    town.must("agents.unmount", json!({ "agent": "ana", "name": "roles" }));
    town.must("cities.reset", json!({}));
    assert_eq!(fs::read_to_string(&canary).unwrap(), "alive");
    town.must("backups.restore", json!({}));
    assert_eq!(town.must("agents.mounts", json!({ "agent": "ana" }))[0]["missing"], false);
    assert_eq!(fs::read_to_string(&canary).unwrap(), "alive");
}

#[test]
fn a_reset_stops_a_turn_and_a_restore_does_not_start_it_again_unasked() {
    let town = Town::with(&[]);
    assert_refused(town.call("owner", "backups.restore", json!({})), Code::NotFound, "no backup");
    town.script("ana", always(json!([{ "waitFor": "go" }, { "say": "Done." }])));
    let asked = town.ask("ana", "Take your time.");
    town.prompt("ana", "Take your time.");
    town.must("cities.reset", json!({}));
    assert_eq!(town.must("core.status", json!({}))["turns"], 0);

    town.must("backups.restore", json!({}));
    town.until_presence("ana", "paused");
    town.release("ana");
    town.must("city.resume", json!({}));
    assert_eq!(town.outcome(&asked)["text"], "Done.");
}

#[test]
fn a_road_outlives_a_reset_and_a_copy_has_none() {
    let town = Town::with(&[]);
    let sandbox = &town.sandbox;
    sandbox.json(["cities", "create", "Research"]);
    sandbox.json(["road", "connect", "product", "research"]);
    let roads = |city| sandbox.json(["road", "list", city]);
    sandbox.json(["export", "product.zip"]);
    sandbox.json(["import", "product.zip", "--name", "Copy"]);
    sandbox.json(["reset", "product"]);
    assert_eq!(
        (each(&roads("product"), "address"), roads("copy")),
        (vec!["tester/research"], json!([]))
    );
}
