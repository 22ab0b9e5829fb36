use city_protocol::agent::{Kind, Runtime};

use super::*;

#[test]
fn an_ordinary_agent_is_written_in_the_plain_form() {
    let mut s = Scratch::new();
    let docs = s.folder("handbook");
    let agent = json!({
        "name": "Data Writer", "kind": "knowledge", "role": "seo", "runtime": "opencode",
        "model": "a/b", "tags": { "prose": 5 }, "mounts": [{ "src": "~/handbook", "access": "read" }],
    });
    let agent = s.files.add_agent(&input(agent)).unwrap();
    assert_eq!(s.reopened().agents(), [agent]);

    let card = s.text("ada.md").replace(docs.to_str().unwrap(), "/handbook");
    let expected = "\
agents: [Data Writer]
name.data-writer: Data Writer
kind.data-writer: knowledge
role.data-writer: seo
runs.data-writer: opencode
model.data-writer: a/b
tags.data-writer: [prose=5]
mounts.data-writer: [/handbook]
mount.data-writer.handbook: read /handbook
---
# ada

Role: **cpto**

## Agents

- **Data Writer**: knowledge, seo, 1 mount

## Current goals
";
    assert!(card.contains(expected), "{card}");
}

#[test]
fn names_in_any_script_survive_a_restart_under_distinct_slugs() {
    let mut s = Scratch::new();
    let names =
        ["研究员", "Ana María", "Ana Maria", "Smith, \"J\" [x]", "Core", "!!!", "???", "---"];
    let added: Vec<_> = names.iter().map(|name| s.add(name)).collect();
    let files = s.reopened();
    assert_eq!(files.agents(), added);
    assert!(added.iter().map(|agent| agent.name.as_str()).eq(names));
    let expected = "yan-jiu-yuan ana-maria ana-maria-2 smith-j-x core-2 agent agent-2 agent-3";
    assert_eq!(slugs(&files).join(" "), expected);
    assert_eq!(files.agent("ANA MARÍA").unwrap().slug.as_str(), "ana-maria");
    let first = &added[0];
    assert_eq!(
        (first.kind, first.role.as_str(), &first.runtime),
        (Kind::Code, "blank", &Runtime::Claude)
    );
}

#[test]
fn no_new_name_passes_for_the_chair_or_the_owner_but_a_stored_one_opens() {
    let mut s = Scratch::new();
    assert!(s.files.agent("Chair").unwrap().slug.is_seat());
    s.add("Product owner");
    for name in ["Chair", "the  CHAIR.", "Cha\u{200b}ir", "Owner", "You", "City Hall", "seat"] {
        refused(s.files.check_name(name), Code::InvalidInput);
        refused(s.files.add_agent(&input(json!({ "name": name }))), Code::InvalidInput);
        let rename = input(json!({ "agent": "product-owner", "name": name }));
        refused(s.files.update_agent(&rename), Code::InvalidInput);
    }

    s.edit("ada.md", "[Product owner]", "[Product owner, Chair]\nname.chair: Chair");
    let change = input(json!({ "agent": "chair", "name": "Chair", "role": "seo" }));
    let agent = s.files.update_agent(&change).unwrap();
    assert_eq!(s.files.faults(), []);
    assert_eq!(s.files.agent("chair").unwrap(), &agent);
    assert!(s.files.agent("seat").unwrap().slug.is_seat());
    assert!(refused(s.files.agent("nobody"), Code::NotFound).hint.contains("Chair (chair)"));
}

#[test]
fn a_refused_agent_changes_nothing() {
    let mut s = Scratch::new();
    s.add("Writer");
    s.folder("docs");
    let before = s.text("ada.md");
    for (agent, code) in [
        (json!({ "name": "WRITER" }), Code::Conflict),
        (json!({ "name": "Seat" }), Code::InvalidInput),
        (json!({ "name": "a\nrole: x" }), Code::InvalidInput),
        (json!({ "name": "a", "tags": { "x": 6 } }), Code::InvalidInput),
        (json!({ "name": "a", "model": "--yolo" }), Code::InvalidInput),
        (
            json!({ "name": "a", "mounts": [{ "src": "~/docs" }, { "src": "~/no" }] }),
            Code::NotFound,
        ),
    ] {
        refused(s.files.add_agent(&input(agent)), code);
    }
    refused(s.files.remove_agent("seat"), Code::InvalidInput);
    assert_eq!(s.text("ada.md"), before);
    assert_eq!(names_in(&s.path("agents")), ["writer"]);
}

#[test]
fn a_renamed_agent_keeps_its_slug() {
    let mut s = Scratch::new();
    s.add("Writer");
    s.add("Critic");
    let mut update = |value| s.files.update_agent(&input(value));
    refused(update(json!({ "agent": "writer", "name": "critic" })), Code::Conflict);
    refused(update(json!({ "agent": "seat", "name": "Boss" })), Code::InvalidInput);
    let runtime = "acp:my-agent --name 'a, b'\nx";
    let agent = update(json!({ "agent": "writer", "name": "Editor", "runtime": runtime })).unwrap();
    assert_eq!((agent.name.as_str(), agent.runtime.to_string()), ("Editor", runtime.to_owned()));
    s.add("Writer");
    assert_eq!(slugs(&s.reopened()), ["writer", "critic", "writer-2"]);
}

#[test]
fn a_removed_agent_is_backed_up_and_its_slug_is_never_given_out_again() {
    let mut s = Scratch::new();
    let empty = s.text("ada.md");
    s.add("Writer");
    let docs = s.folder("docs");
    s.mount(&docs, None, None).unwrap();
    fs::write(s.path("agents/writer/canary"), "alive").unwrap();

    s.files.remove_agent("Writer").unwrap();
    assert_eq!(
        s.text("ada.md"),
        empty.replace("[]\n", "[]\nretired: [writer]\nname.writer: Writer\n")
    );
    let backup = s.path(".backups").join(&names_in(&s.path(".backups"))[0]);
    assert!(fs::read_to_string(backup.join("card.txt")).unwrap().contains("mount.writer.docs"));
    assert_eq!(names_in(&backup.join("workspace/mounts")), [""; 0]);
    assert_alive(&backup.join("workspace"));
    assert_alive(&docs);

    let again = s.add("Writer");
    assert_eq!((again.slug.as_str(), again.mounts.len()), ("writer-2", 0));
}

#[test]
fn a_removed_agent_comes_back_with_its_folders_and_notes_but_in_the_cage() {
    let mut s = Scratch::new();
    s.add("Writer");
    let docs = s.folder("docs");
    s.files.mount(&input(json!({ "agent": "writer", "src": docs, "access": "read" }))).unwrap();
    let change = json!({ "agent": "writer", "name": "Ghost Writer", "runtime": "codex" });
    let before = s.files.update_agent(&input(change)).unwrap();
    s.edit("ada.md", "kind.writer", "cage.writer: off\ngrants.writer: [variable KEY]\nkind.writer");
    fs::write(s.path("agents/writer/canary"), "alive").unwrap();
    s.files.remove_agent("writer").unwrap();

    // The first release left no name on the card.
    s.edit("ada.md", "name.writer: Ghost Writer\n", "");
    assert_eq!(s.reopened().name_of(&before.slug), "Ghost Writer");

    let card = s.text("ada.md");
    let trial = input(json!({ "agent": "ghost writer", "dryRun": true }));
    assert_eq!(s.files.restore_agent(&trial).unwrap(), before);
    assert_eq!(s.text("ada.md"), card);

    let restore = input(json!({ "agent": "writer" }));
    assert_eq!(s.files.restore_agent(&restore).unwrap(), before);
    assert_eq!(s.reopened().agents(), [before]);
    assert_alive(&s.path("agents/writer"));
    assert!(s.files.removed().is_empty() && names_in(&s.path(".backups")).is_empty());
    refused(s.files.restore_agent(&restore), Code::NotFound);
}

#[test]
fn a_removed_agent_is_told_from_its_namesakes_and_keeps_its_name_without_a_backup() {
    let mut s = Scratch::new();
    for _ in 0..2 {
        s.add("WRITER");
        s.files.remove_agent("WRITER").unwrap();
    }
    s.add("Writer");
    let found = ["writer", "removed:writer", "writer-2"].map(|it| s.files.past_or_present(it));
    assert_eq!(found.map(|it| it.unwrap().as_str()), ["writer-3", "writer", "writer-2"]);

    refused(s.files.restore_agent(&input(json!({ "agent": "writer" }))), Code::Conflict);
    s.files.restore_agent(&input(json!({ "agent": "writer", "name": "First" }))).unwrap();
    assert_eq!(slugs(&s.reopened()), ["writer-3", "writer"]);

    fs::remove_dir_all(s.path(".backups")).unwrap();
    assert_eq!(s.reopened().name_of(&"writer-2".parse().unwrap()), "WRITER");
    let restore = input(json!({ "agent": "writer-2", "name": "Second" }));
    assert!(refused(s.files.restore_agent(&restore), Code::NotFound).message.contains("backups"));
}

#[test]
fn guidance_comes_from_the_citys_own_copies_which_are_never_overwritten() {
    let mut s = Scratch::new();
    fs::write(s.path("roles/associate.md"), "\u{feff}---\r\nname: Mine\r\n---\r\nMy way.\r\n")
        .unwrap();
    fs::write(s.path("AGENTS.md"), "\u{feff}Be brief.").unwrap();
    let seat = s.files.set_seat(&input(json!({ "domain": "legal", "role": "associate" }))).unwrap();
    let guidance = s.files.guidance(&seat);
    assert_eq!(
        [guidance.city, guidance.role, guidance.role_name],
        ["Be brief.", "My way.", "Mine"]
    );
    assert!(guidance.domain.starts_with("# Legal"));
    assert!(s.path("roles/managing-partner.md").exists());
    assert!(s.text("ada.md").contains("Role: **associate**"));

    let seo = s.files.add_agent(&input(json!({ "name": "A", "role": "seo" }))).unwrap();
    assert!(s.files.guidance(&seo).role.contains("## Domain"));
    let blank = s.add("B");
    assert_eq!(s.files.guidance(&blank).role, "");
    refused(
        s.files.set_seat(&input(json!({ "domain": "magic", "role": "dev" }))),
        Code::InvalidInput,
    );
    assert_eq!(s.reopened().seat(), &seat);

    fs::write(s.path("AGENTS.md"), b"caf\xe9").unwrap();
    assert_eq!(s.files.faults()[0].path, s.path("AGENTS.md"));
    fs::write(s.path("AGENTS.md"), "café").unwrap();
    assert_eq!(s.files.faults(), []);
}
