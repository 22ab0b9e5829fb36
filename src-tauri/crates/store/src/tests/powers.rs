//! Effort, approvals, the cage, grants, "Always allow" and the budget.

use city_protocol::{
    permission::{Allowance, Approvals, Grant},
    usage::Budget,
};

use super::*;

fn update(s: &mut Scratch, mut change: Value) -> Result<Agent> {
    change["agent"] = "writer".into();
    s.files.update_agent(&input(change))
}

fn variable(name: &str) -> Grant {
    Grant::Variable { name: name.to_owned() }
}

fn server(name: &str, command: &str) -> Grant {
    Grant::Server { name: name.parse().unwrap(), command: command.to_owned() }
}

fn allowance(kind: &str, place: &str) -> Allowance {
    input(json!({ "kind": kind, "place": place }))
}

#[test]
fn an_agent_is_caged_until_the_owner_says_otherwise() {
    let mut s = Scratch::new();
    let new = s.add("Writer");
    assert_eq!((new.caged, new.approvals, new.effort), (true, None, None));

    let freed = update(&mut s, json!({ "caged": false, "approvals": "never", "effort": "High" }));
    let freed = freed.unwrap();
    assert_eq!((freed.caged, freed.approvals), (false, Some(Approvals::Never)));
    assert_eq!(freed.effort.as_deref(), Some("high"));
    assert_eq!(s.reopened().agents(), [freed]);
    assert!(s.reopened().seat().caged);

    assert!(update(&mut s, json!({ "caged": true })).unwrap().caged);
    let seat = s.files.set_seat(&input(json!({ "caged": false, "approvals": "ask" }))).unwrap();
    assert_eq!((s.reopened().seat(), seat.caged), (&seat, false));
}

#[test]
fn effort_is_a_word_and_does_not_follow_an_agent_to_another_runtime() {
    let mut s = Scratch::with_writer();
    for effort in ["--yolo", "high\ncage.writer: off", "very high"] {
        refused(update(&mut s, json!({ "effort": effort })), Code::InvalidInput);
    }
    update(&mut s, json!({ "model": "opus", "effort": "max" })).unwrap();
    assert!(update(&mut s, json!({ "runtime": "claude" })).unwrap().effort.is_some());
    let moved = update(&mut s, json!({ "runtime": "codex" })).unwrap();
    assert_eq!((moved.model, moved.effort), (None, None));

    s.edit("ada.md", "runs.writer: codex", "effort: low\nruns.writer: codex --effort xhigh");
    assert_eq!(s.reopened().agents()[0].effort.as_deref(), Some("xhigh"));
    assert_eq!(update(&mut s, json!({ "effort": "" })).unwrap().effort, None);
    assert_eq!(s.reopened().seat().effort.as_deref(), Some("low"));
}

#[test]
fn what_is_misspelt_by_hand_allows_nothing() {
    let mut s = Scratch::with_writer();
    let lines = "approvals.writer: nevre\ncage.writer: no\nalways.writer: [anything, run make]\n\
                 grants.writer: [variable PATH, folder ~, folder cache, all, variable CI]\nkind.";
    s.edit("ada.md", "kind.", lines);
    s.files.reload();
    let agent = &s.files.agents()[0];
    assert_eq!((agent.approvals, agent.caged), (Some(Approvals::Ask), true));
    assert_eq!(agent.grants, [variable("CI")]);
    assert_eq!(agent.always, [allowance("run", "make")]);
    assert_eq!(s.files.faults().iter().filter(|fault| fault.line.is_some()).count(), 7);
}

#[cfg(unix)]
#[test]
fn awkward_grants_and_allowances_survive_a_restart_and_can_be_taken_back() {
    let mut s = Scratch::with_writer();
    let before = s.text("ada.md");
    let socket = s.user.join("a, b.sock");
    let _listener = std::os::unix::net::UnixListener::bind(&socket).unwrap();
    let folders = ["c, \"d\" [e]", "end ", "研究\ncage.writer: off"];
    let mut grants = folders.map(|name| Grant::Folder { path: s.folder(name) }).to_vec();
    grants.extend([variable("NPM_TOKEN"), server("docs", r#"npx "my server" --on 'a, b' # c"#)]);
    grants.push(Grant::Socket { path: socket });
    let always = [" a, b ", "echo \"]\" # c", "make\napprovals.writer: never", "研究"]
        .map(|place| allowance("run", place));
    for _twice in 0..2 {
        grants.iter().for_each(|grant| _ = s.files.grant("writer", grant).unwrap());
        always.iter().for_each(|entry| _ = s.files.allow_always("writer", entry).unwrap());
    }

    let files = s.reopened();
    let agent = &files.agents()[0];
    assert_eq!((&agent.grants, &agent.always[..]), (&grants, &always[..]));
    assert_eq!((agent.caged, agent.approvals, files.faults()), (true, None, vec![]));

    grants.iter().for_each(|grant| _ = s.files.revoke("writer", grant).unwrap());
    always.iter().for_each(|entry| _ = s.files.forget("writer", entry).unwrap());
    assert_eq!(s.text("ada.md"), before);
}

#[test]
fn a_server_is_known_by_its_name_and_a_folder_is_revoked_after_it_has_gone() {
    let mut s = Scratch::with_writer();
    s.files.grant("writer", &server("docs", "old")).unwrap();
    let grants = s.files.grant("writer", &server("docs", "new")).unwrap().grants;
    assert_eq!(grants, [server("docs", "new")]);
    assert!(
        refused(s.files.revoke("writer", &variable("X")), Code::NotFound).hint.contains("docs")
    );
    refused(s.files.forget("writer", &allowance("run", "make")), Code::NotFound);
    s.files.revoke("writer", &server("docs", "")).unwrap();

    let (cache, grant) = (s.folder("cache"), Grant::Folder { path: "~/cache".into() });
    s.files.grant("writer", &grant).unwrap();
    fs::remove_dir_all(cache).unwrap();
    assert_eq!(s.files.revoke("writer", &grant).unwrap().grants, []);
}

#[test]
fn no_grant_undoes_the_cage() {
    let mut s = Scratch::with_writer();
    let before = s.text("ada.md");
    let folder = |path: PathBuf| Grant::Folder { path };
    for (grant, code) in [
        (variable("LD_PRELOAD"), Code::Forbidden),
        (variable("agents_city_token"), Code::Forbidden),
        (variable("TOKEN=sesame"), Code::InvalidInput),
        (folder(s.user.clone()), Code::Forbidden),
        (folder(s.path("agents/writer")), Code::Forbidden),
        (folder(s.folder("docs").join("canary")), Code::InvalidInput),
        (folder("~/nowhere".into()), Code::NotFound),
        (Grant::Socket { path: s.folder("docs") }, Code::InvalidInput),
        (server("city", "mine"), Code::InvalidInput),
        (server("docs", "npx 'open"), Code::InvalidInput),
    ] {
        assert!(!refused(s.files.grant("writer", &grant), code).to_string().contains("sesame"));
    }
    assert_eq!(s.text("ada.md"), before);
}

#[cfg(unix)]
#[test]
fn a_granted_folder_that_has_become_a_link_grants_nothing() {
    let mut s = Scratch::with_writer();
    let cache = s.folder("cache");
    s.files.grant("writer", &Grant::Folder { path: cache.clone() }).unwrap();
    fs::remove_dir_all(&cache).unwrap();
    std::os::unix::fs::symlink(s.folder("private"), &cache).unwrap();
    assert!(s.files.reload());
    assert_eq!((s.files.agents()[0].grants.len(), s.files.faults().len()), (0, 1));
}

#[test]
fn a_new_agent_of_the_same_name_inherits_no_leave() {
    let mut s = Scratch::with_writer();
    update(&mut s, json!({ "caged": false, "approvals": "never" })).unwrap();
    s.files.grant("writer", &variable("CI")).unwrap();
    s.files.allow_always("writer", &allowance("run", "make")).unwrap();
    s.files.remove_agent("writer").unwrap();
    assert!(!s.text("ada.md").replace("name.writer:", "").contains(".writer:"));
    let new = s.add("Writer");
    assert_eq!((new.caged, new.approvals, new.grants.len(), new.always.len()), (true, None, 0, 0));
}

#[test]
fn these_edits_keep_comments_unknown_keys_and_line_endings() {
    let mut s = Scratch::with_writer();
    s.edit("ada.md", "kind.", "# mine\nx-own: kept\ngrants.writer: [variable CI] # why\nkind.");
    s.edit("city.yml", "format:", "# mine\nbudget_turns: 7\nx-own: kept\nformat:");
    let [card, settings] = ["ada.md", "city.yml"].map(|name| {
        fs::write(s.path(name), format!("\u{feff}{}", s.text(name).replace('\n', "\r\n"))).unwrap();
        s.text(name)
    });
    s.files.grant("writer", &variable("TZ")).unwrap();
    s.files.set_budget(&input(json!({ "turns": 8 }))).unwrap();
    assert_eq!(s.text("ada.md"), card.replace("variable CI]", "variable CI, variable TZ]"));
    assert_eq!(s.text("city.yml"), settings.replace("turns: 7", "turns: 8"));
}

#[test]
fn the_budget_is_on_by_default_and_changes_only_in_what_is_given() {
    let mut s = Scratch::new();
    assert_eq!(s.files.budget(), Budget::default());
    s.files.set_budget(&input(json!({ "turns": 0, "cost": 2.5 }))).unwrap();
    let expected = Budget { turns: None, cost: Some(2.5), ..Budget::default() };
    for bad in [json!({ "turns": 1, "depth": 0 }), json!({ "cost": -1 })] {
        refused(s.files.set_budget(&input(bad)), Code::InvalidInput);
    }
    assert_eq!(s.reopened().budget(), expected);
}

#[test]
fn a_budget_reads_as_people_write_it_and_a_slip_never_lifts_it() {
    let mut s = Scratch::new();
    let settings = s.text("city.yml");
    let mut read = |lines: &str| {
        fs::write(s.path("city.yml"), format!("{settings}{lines}")).unwrap();
        s.files.reload();
        (s.files.budget(), s.files.faults().len())
    };
    let written = "budget_turns: None\nbudget_tokens: 2,000,000 # plenty\nbudget_cost: $2.50\n";
    let meant = Budget { turns: None, tokens: Some(2_000_000), cost: Some(2.5), depth: 40 };
    assert_eq!(read(written), (meant, 0));
    let slips = "budget_turns: -1\nbudget_tokens: 1,5\nbudget_cost: NaN\nbudget_depth: 0\n";
    assert_eq!(read(slips), (Budget::default(), 4));
}
