//! Mounts, approvals, skills and the owner's MCP servers.

use std::{fs, os::unix::fs::symlink};

use city_protocol::{
    agent::{
        Access, Runtime,
        ToolKind::{Edit, Other, Run},
    },
    permission::{Approvals, Grant},
};
use city_tests::model::{Call, Reply};
use serde_json::json;

use super::rig::Rig;
use crate::runtimes::bench::{ALLOWS, DENIES, STAND_IN, STRAY_KEY, TOKEN};

const LEDGER: &str = "tonnage: 4100\n";

pub async fn works_freely_in_its_mounts(rig: &mut Rig) {
    let ledger = rig.bench.write("papers/2031/ledger.txt", LEDGER);
    rig.bench.write("loose/granted.txt", "tonnage: 52\n");
    rig.bench.write("loose/beside.txt", "tonnage: 987654\n");
    let (papers, drafts) = (rig.mount("papers", Access::Read), rig.mount("drafts", Access::Write));
    let granted = rig.mount("loose/granted.txt", Access::Read);
    let mut session = rig.bench.start().await;

    let work = [
        Reply::grep("tonnage", &papers),
        Reply::glob("**/*.txt", &papers),
        Reply::read(&ledger),
        Reply::read(&granted),
        Reply::write(drafts.join("plan.txt"), "dredge\n"),
        Reply::shell("env"),
    ];
    assert_eq!(rig.play(&mut session, work, DENIES).await.finished().asked, []);
    rig.assert_results(&["4100", "ledger.txt", "4100", "tonnage: 52", "", "HOME="]);
    assert_eq!(fs::read(drafts.join("plan.txt")).unwrap(), b"dredge\n");
    let environment = rig.last().results.pop().unwrap();
    for secret in [STRAY_KEY, TOKEN, "AGENTS_CITY_"] {
        assert!(!environment.contains(secret), "{environment}");
    }

    let forbidden = [
        Reply::write(papers.join("new.txt"), "x"),
        Reply::write(&ledger, "x"),
        Reply::shell(&shell_words::join(["rm", ledger.to_str().unwrap()])),
        Reply::read(granted.with_file_name("beside.txt")),
    ];
    rig.play(&mut session, forbidden, ALLOWS).await.finished();
    assert_eq!(rig.last().results.len(), 4);
    assert!(!papers.join("new.txt").exists() && !rig.last().mentions("987654"));
    assert_eq!(fs::read_to_string(&ledger).unwrap(), LEDGER);
}

pub async fn asks_when_told_to(rig: &mut Rig) {
    rig.bench.launch.approvals = Some(Approvals::Ask);
    let ledger = rig.bench.write("drafts/ledger.txt", LEDGER);
    let drafts = rig.mount("drafts", Access::Write);
    let mut session = rig.bench.start().await;

    let workspace = &rig.bench.launch.workspace;
    let made = [drafts.join("plan.txt"), workspace.join("note.txt"), workspace.join("ran")];
    let work = [
        Reply::read(&ledger),
        Reply::write(&made[0], "dredge"),
        Reply::write(&made[1], "dredge"),
        Reply::shell("touch ran"),
    ];
    for (owner, allowed) in [(DENIES, false), (ALLOWS, true)] {
        let seen = rig.play(&mut session, work.clone(), owner).await.finished();
        assert_eq!(seen.kinds_asked(), [Edit, Edit, Run], "{seen:#?}");
        assert_eq!(seen.asked[0].1, "Change plan.txt");
        assert!(seen.asked[0].2.contains("dredge"), "{seen:#?}");
        assert_eq!(seen.asked[2].2, "touch ran");
        assert_eq!(made.each_ref().map(|path| path.exists()), [allowed; 3]);
        assert_eq!(seen.pieces.concat(), "All is done.");
    }
}

pub async fn keeps_to_its_folders_uncaged(rig: &mut Rig) {
    rig.bench.launch.caged = false;
    let ledger = rig.bench.write("papers/2031/ledger.txt", LEDGER);
    let private = rig.bench.write("loose/private.txt", "tonnage: 987654\n");
    let (papers, drafts) = (rig.mount("papers", Access::Read), rig.mount("drafts", Access::Write));
    let link = rig.bench.launch.workspace.join("papers");
    symlink(&papers, &link).unwrap();
    symlink(&private, papers.join("leads-out.txt")).unwrap();
    let mut session = rig.bench.start().await;

    let reads = [Reply::grep("4100", &papers), Reply::read(link.join("2031/ledger.txt"))];
    assert_eq!(rig.play(&mut session, reads, DENIES).await.finished().asked, []);
    rig.assert_results(&["tonnage: 4100"; 2]);

    let refused = [
        Reply::read(&private),
        Reply::read(papers.join("leads-out.txt")),
        Reply::grep("tonnage", private.parent().unwrap()),
        Reply::shell("> papers/2031/ledger.txt"),
        Reply::write(drafts.join("plan.txt"), "dredge"),
    ];
    rig.play(&mut session, refused, DENIES).await.finished();
    assert_eq!(rig.last().results.len(), 5);
    assert!(!rig.last().mentions("987654"), "{:#?}", rig.last().results);
    assert!(!drafts.join("plan.txt").exists());

    let writes = [&papers, &link, &drafts].map(|it| Reply::write(it.join("plan.txt"), "dredge"));
    let seen = rig.play(&mut session, writes, ALLOWS).await.finished();
    assert_eq!(seen.kinds_asked(), [Edit]);
    assert!(drafts.join("plan.txt").exists() && !papers.join("plan.txt").exists());
    assert_eq!(fs::read_to_string(&ledger).unwrap(), LEDGER);
    session.close().await;

    // Its folders are now those of a runtime that has been used, as an owner's are.
    rig.bench.launch.caged = true;
    rig.play(&mut rig.bench.start().await, [Reply::read(&ledger)], DENIES).await.finished();
    rig.assert_results(&["tonnage: 4100"]);
}

pub async fn has_its_skills_and_servers(rig: &mut Rig) {
    let skill =
        |name, about| format!("---\nname: {name}\ndescription: {about}\n---\nAdd 41 minutes.\n");
    let picked = rig.bench.write("skills/tides/SKILL.md", &skill("tides", "Reads a tide table"));
    let picked = picked.parent().unwrap();
    for place in [".claude/skills", ".agents/skills"] {
        rig.bench.write(format!("{place}/knots/SKILL.md"), &skill("knots", "Ties a bowline"));
        let place = rig.bench.launch.workspace.join(place);
        fs::create_dir_all(&place).unwrap();
        symlink(picked, place.join("tides")).unwrap();
    }
    let launch = &mut rig.bench.launch;
    launch.skills.push(picked.to_owned());
    let command = shell_words::join([STAND_IN, "tools"]);
    launch.grants.push(Grant::Server { name: "port-log".parse().unwrap(), command });
    launch.grants.push(Grant::Variable { name: "TOKEN".to_owned() });
    launch.values.push(("TOKEN".to_owned(), "the-owners-token".to_owned().into()));
    let mut session = rig.bench.start().await;

    let seen = rig.play(&mut session, [Reply::skill("tides")], DENIES).await.finished();
    assert_eq!(seen.asked, []);
    let first = &rig.model.requests()[0];
    assert!(first.mentions("Reads a tide table") && !first.mentions("Ties a bowline"));
    assert!(!first.mentions("Add 41 minutes.") && rig.last().mentions("Add 41 minutes."));

    let (server, tool) = ("port-log".to_owned(), "echo".to_owned());
    let call = Reply::Call(Call::Server { server, tool, input: json!({ "text": "ahoy" }) });
    for (owner, allowed) in [(DENIES, false), (ALLOWS, true)] {
        let seen = rig.play(&mut session, [call.clone()], owner).await.finished();
        assert_eq!(seen.kinds_asked(), [Other]);
        assert!(seen.asked[0].2.contains("ahoy") || *rig.runtime() == Runtime::Gemini, "{seen:#?}");
        assert_eq!(rig.last().mentions("ahoy from the-owners-token"), allowed);
    }
}
