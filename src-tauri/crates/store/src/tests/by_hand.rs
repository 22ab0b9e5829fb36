//! Files that the owner has edited.

use city_protocol::agent::{Access, Runtime};

use super::*;

#[test]
fn an_edit_keeps_all_that_it_does_not_concern() {
    let mut s = Scratch::new();
    s.add("Writer");
    s.edit("ada.md", "agents: [Writer]", "# mine\nagents: [Writer] # all\nx-own:  'kept'");
    s.edit("ada.md", "0 mounts\n", "0 mounts\n- **Note**: hire more\n");
    let windows = |text: String| format!("\u{feff}{}", text.trim_end().replace('\n', "\r\n"));
    let (card, settings) = (windows(s.text("ada.md")), windows(s.text("city.yml")));
    fs::write(s.path("ada.md"), &card).unwrap();
    fs::write(s.path("city.yml"), &settings).unwrap();
    assert!(!s.files.reload());

    s.files.update_agent(&input(json!({ "agent": "writer", "name": "Editor" }))).unwrap();
    s.files.rename(&"Shop".parse().unwrap()).unwrap();
    assert_eq!(s.text("ada.md"), card.replace("Writer", "Editor"));
    assert_eq!(s.text("city.yml"), settings.replace("Product", "Shop"));

    s.edit("city.yml", "domain: software\r\n", "");
    s.files.set_seat(&input(json!({ "domain": "legal" }))).unwrap();
    assert!(s.text("city.yml").ends_with("format: 1\r\ndomain: legal\r\n"));
}

#[test]
fn slugs_hold_when_the_roster_is_edited() {
    let mut s = Scratch::new();
    for name in ["研究", "Gone", "Ana María", "Ana Maria"] {
        s.add(name);
    }
    s.files.remove_agent("gone").unwrap();
    let roster = "agents:\n  - Ana Maria\n  - José\n  - gone\n  - 研究\n  - seat\n  - josé";
    s.edit("ada.md", "agents: [研究, Ana María, Ana Maria]", roster);
    assert!(s.files.reload());
    assert_eq!(slugs(&s.files), ["ana-maria-2", "jos", "gone-2", "yan-jiu", "seat-2"]);
    assert!(s.files.faults()[0].message.contains("twice"));

    assert_eq!(s.add("Ana María").slug.as_str(), "ana-maria-3");
    let expected = ["ana-maria-2", "jos", "gone-2", "yan-jiu", "seat-2", "ana-maria-3"];
    assert_eq!(slugs(&s.reopened()), expected);
}

#[test]
fn an_unreadable_file_keeps_its_last_reading_and_is_left_alone() {
    let mut s = Scratch::new();
    s.add("Writer");
    s.edit("ada.md", "[Writer]", "[Writer, Oth");
    let broken = s.text("ada.md");
    assert!(s.files.reload());
    assert_eq!(slugs(&s.files), ["writer"]);
    let fault = &s.files.faults()[0];
    assert_eq!((&fault.path, fault.line), (&s.files.card_path(), Some(9)));
    refused(s.files.add_agent(&input(json!({ "name": "B" }))), Code::Damaged);
    assert_eq!(s.text("ada.md"), broken);
    assert_eq!(s.reopened().faults(), s.files.faults());
    s.files.rename(&"Shop".parse().unwrap()).unwrap();

    s.edit("ada.md", ", Oth", "]");
    fs::write(s.path("city.yml"), "").unwrap();
    refused(s.files.rename(&"Other".parse().unwrap()), Code::Damaged);
    assert_eq!((s.files.city().name.as_str(), s.files.faults().len()), ("Shop", 1));
    s.add("B");
}

#[test]
fn runs_is_a_whole_command_line() {
    let mut s = Scratch::new();
    s.edit("ada.md", "agents:", "model: shared\nagents:");
    let card = s.text("ada.md");
    for (runs, runtime, model) in [
        ("/opt/bin/claude-code --verbose", Runtime::Claude, "shared"),
        ("codex --model gpt-5", Runtime::Codex, "gpt-5"),
        ("\"/my tools/kimi-code\" --model=\"k2\"", Runtime::Kimi, "k2"),
        (r"C:\bin\opencode.exe", Runtime::OpenCode, "shared"),
        ("acp:agent --model x", Runtime::Acp("agent --model x".into()), "shared"),
        ("terminal:aider", Runtime::External, "shared"),
        ("vim", Runtime::External, "shared"),
    ] {
        fs::write(s.path("ada.md"), card.replace("external", runs)).unwrap();
        s.files.reload();
        assert_eq!(
            (&s.files.seat().runtime, s.files.seat().model.as_deref()),
            (&runtime, Some(model))
        );
        assert_eq!(s.files.faults().len(), usize::from(runtime == Runtime::External));
    }

    s.edit("ada.md", "vim", "codex --model old --search");
    let mut set = |value| s.files.set_seat(&input(value)).unwrap().model;
    assert_eq!(set(json!({ "runtime": "codex", "model": "new" })).as_deref(), Some("new"));
    assert_eq!(set(json!({ "model": "" })), None);
    assert!(s.text("ada.md").contains("runs.seat: codex --search\n"));
}

#[test]
fn mounts_written_by_hand_obey_the_same_limits() {
    let mut s = Scratch::new();
    s.add("Writer");
    let (docs, notes) = (s.folder("My Docs"), s.folder("notes"));
    let lines = "mounts.writer: [~/My Docs, ~/.agents-city, ~/.agents-city/.runtime/x, api, ~/notes]\n\
                 mount.writer.jottings: raed ~/notes\nkind.writer:";
    s.edit("ada.md", "kind.writer:", lines);
    s.files.reload();
    let mounts = &s.files.agents()[0].mounts;
    let seen: Vec<_> = mounts.iter().map(|mount| (&mount.target, mount.access)).collect();
    assert_eq!(seen, [(&docs, Access::Write), (&notes, Access::Read)]);
    assert_eq!([mounts[0].name.as_str(), mounts[1].name.as_str()], ["my-docs", "jottings"]);
    assert_eq!(s.files.faults().len(), 4);

    s.files.unmount(&input(json!({ "agent": "writer", "name": "jottings" }))).unwrap();
    assert!(
        s.text("ada.md")
            .contains("[~/My Docs, ~/.agents-city, ~/.agents-city/.runtime/x, api]\nkind")
    );
}

#[test]
fn a_read_mount_whose_path_is_half_corrected_stays_read() {
    let mut s = Scratch::new();
    s.add("Writer");
    let old = s.mount(s.folder("old/docs"), None, Some("read")).unwrap().target;
    let new = s.folder("new/docs");
    s.edit("ada.md", &format!("[{}]", old.display()), "[~/new/docs]");
    s.files.reload();
    let mount = &s.files.agents()[0].mounts[0];
    assert_eq!((&mount.target, mount.access, s.files.faults().len()), (&new, Access::Read, 1));
}

#[test]
fn the_colour_can_be_chosen() {
    let mut s = Scratch::new();
    let own = s.files.city().colour.clone();
    s.edit("city.yml", "format:", "colour: #AA3366\nformat:");
    assert!(s.files.reload());
    assert_eq!(s.files.city().colour, "#aa3366");
    s.edit("city.yml", "#AA3366", "red;}");
    assert!(s.files.reload());
    assert_eq!((&s.files.city().colour, s.files.faults()[0].line), (&own, Some(8)));
}
