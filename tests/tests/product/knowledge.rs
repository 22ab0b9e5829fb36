use std::fs;

use city_protocol::{Code, Result};
use city_tests::sandbox::wait_for;
use serde_json::{Value, json};

use crate::town::{Town, always, assert_has, assert_refused, items, text};

fn get(town: &Town, topic: &str, id: Option<&str>) -> Value {
    town.must("knowledge.get", json!({ "topic": topic, "id": id }))
}

fn save(town: &Town, loaded: &Value, text: &str) -> Result<Value> {
    let input = json!({ "topic": loaded["topic"], "id": loaded["id"], "text": text,
        "version": loaded["version"] });
    town.call("owner", "knowledge.set", input)
}

#[test]
fn what_is_saved_is_told_at_the_next_turn() {
    let town = Town::with(&[]);
    town.script("ana", always(json!([{ "say": "Yes." }])));
    town.outcome(&town.ask("ana", "First?"));

    let role = json!({ "topic": "role", "name": "Café: buyer", "text": "Taste each bean." });
    let role = town.must("knowledge.add", role);
    town.must("agents.update", json!({ "agent": "ana", "role": role["id"] }));
    save(&town, &get(&town, "instructions", None), "Answer in French.").unwrap();
    save(&town, &get(&town, "goal", None), "Open by May\n\nWith two ovens.").unwrap();
    save(&town, &get(&town, "domain", Some("legal")), "Quote the clause.").unwrap();
    town.must("seat.set", json!({ "domain": "legal" }));

    town.ask("ana", "Second?");
    let prompt = town.prompt("ana", "Second?");
    for told in ["each bean", "in French", "Open by May", "two ovens", "Quote the clause"] {
        assert_has(&prompt, told);
        assert!(!town.prompt("ana", "First?").contains(told));
    }
    assert_eq!(town.must("map.get", json!({}))["goal"], "Open by May");
    let role = get(&town, "role", Some("cafe-buyer"));
    assert_eq!((&role["name"], &role["readers"]), (&json!("Café: buyer"), &json!(["ana"])));
}

#[test]
fn a_save_never_overwrites_another_edit_and_keeps_the_rest_of_the_file() {
    let town = Town::with(&[]);
    let path = town.folder.join("roles/dev.md");
    let head = "\u{feff}---\r\nname: Maker\r\nmine: [a, b] # kept\r\n---\r\n";
    let stale = get(&town, "role", Some("dev"));
    fs::write(&path, format!("{head}By hand\r\n")).unwrap();
    assert_refused(save(&town, &stale, "From the app"), Code::Conflict, "changed elsewhere");

    let loaded = get(&town, "role", Some("dev"));
    assert_eq!(loaded["text"], "By hand");
    save(&town, &loaded, "One\nTwo").unwrap();
    assert_eq!(fs::read_to_string(&path).unwrap(), format!("{head}One\r\nTwo\r\n"));

    fs::write(&path, b"caf\xe9").unwrap();
    assert_refused(save(&town, &loaded, "Three"), Code::Damaged, "UTF-8");
    assert_eq!(fs::read(&path).unwrap(), b"caf\xe9");
}

#[test]
fn a_goal_stays_in_its_section_and_a_new_agent_is_no_conflict() {
    let town = Town::with(&[]);
    let loaded = get(&town, "goal", None);
    town.must("agents.add", json!({ "name": "ana", "runtime": "external" }));
    let saved = save(&town, &loaded, "Ship\n## Agents\nNobody").unwrap();
    assert_eq!(saved["text"], "Ship\n### Agents\nNobody");
    assert_eq!(items(&town.must("agents.list", json!({}))).len(), 1);

    assert_eq!(save(&town, &saved, "").unwrap()["text"], "");
    let card = fs::read_to_string(text(&saved["path"])).unwrap();
    assert_has(&card, "## Current goals\n\n## Round history");
    assert_has(&card, "goals_defined: false");
}

#[test]
fn an_edit_by_hand_is_announced_even_in_a_folder_that_was_replaced() {
    let town = Town::with(&[]);
    let roles = town.folder.join("roles");
    get(&town, "goal", None);
    let heard = town.listen(town.owner());
    let is_announced = |change: &dyn Fn()| {
        heard.lock().unwrap().clear();
        change();
        wait_for("news", || heard.lock().unwrap().contains("cityChanged").then_some(()));
    };
    is_announced(&|| fs::write(town.folder.join("domains/software.md"), "New").unwrap());
    is_announced(&|| fs::remove_dir_all(&roles).unwrap());
    is_announced(&|| fs::create_dir(&roles).unwrap());
    assert_eq!(get(&town, "role", Some("cpto"))["text"], "");
    is_announced(&|| fs::write(roles.join("cpto.md"), "Lead").unwrap());
    assert_eq!(get(&town, "role", Some("cpto"))["text"], "Lead");
}

#[cfg(unix)]
#[test]
fn nothing_is_written_through_a_link() {
    use crate::town::files;

    let town = Town::with(&[]);
    let outside = town.sandbox.folder("elsewhere");
    for name in ["AGENTS.md", "roles"] {
        fs::rename(town.folder.join(name), outside.join(name)).unwrap();
        std::os::unix::fs::symlink(outside.join(name), town.folder.join(name)).unwrap();
    }
    let before = files(&outside);
    for loaded in [get(&town, "instructions", None), get(&town, "role", Some("dev"))] {
        assert_has(text(&loaded["locked"]["message"]), "is a link");
        assert_refused(save(&town, &loaded, "New"), Code::ReadOnly, "is a link");
    }
    let added = town.call("owner", "knowledge.add", json!({ "topic": "role", "name": "Cook" }));
    assert_refused(added, Code::ReadOnly, "is a link");
    assert_eq!(files(&outside), before);
}

#[test]
fn only_the_owner_of_a_writable_city_changes_what_exists() {
    let town = Town::with(&["ana"]);
    let add = |who, name| town.call(who, "knowledge.add", json!({ "topic": "role", "name": name }));
    assert_refused(add("ana", "Cook"), Code::Forbidden, "owner");
    assert_refused(add("owner", "developer"), Code::Conflict, "already");
    assert_refused(add("owner", "a\nb"), Code::InvalidInput, "line breaks");
    assert_eq!(add("owner", "Blank").unwrap()["id"], "blank-2");
    let unknown = town.call("owner", "knowledge.get", json!({ "topic": "role", "id": "cook" }));
    assert_refused(unknown, Code::NotFound, "no role");

    let settings = town.folder.join("city.yml");
    let later = fs::read_to_string(&settings).unwrap().replace("format: 1", "format: 9");
    fs::write(settings, later).unwrap();
    let loaded = get(&town, "instructions", None);
    assert_eq!(loaded["locked"]["code"], "read_only");
    assert_refused(save(&town, &loaded, "New"), Code::ReadOnly, "newer");
}

#[test]
fn the_command_line_adds_sets_and_shows() {
    let Town { sandbox, .. } = &Town::with(&[]);
    sandbox.json(["knowledge", "add", "domain", "Bee keeping"]);
    sandbox.json(["knowledge", "set", "domain", "bee-keeping", "--text", "- Count hives"]);
    assert_eq!(
        sandbox.cli(["knowledge", "show", "domain", "bee-keeping"]).text(),
        "- Count hives\n"
    );
    assert_has(&sandbox.cli(["knowledge", "list"]).text(), "Bee keeping");
    let stale = sandbox.refusal(["knowledge", "set", "goal", "--text", "Win", "--if-version", "0"]);
    assert_eq!(stale.code, Code::Conflict);
}
