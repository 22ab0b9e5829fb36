//! What an agent can read and change.

use std::{fs, os::unix::fs::symlink};

use city_protocol::frame::{Endpoint, variable};
use city_tests::sandbox::Sandbox;
use serde_json::json;
use tempfile::TempDir;

use super::probe::{CANARY, Probe, quoted};
use crate::town::{Town, assert_has, text};

#[test]
fn a_read_mount_is_read_only_for_the_kernel_even_inside_a_write_mount() {
    let town = Town::with(&[]);
    let ana = Probe::new(&town, "ana");
    let [open, shut, single, beside] = ["work/a.md", "work/law/deeds/b.md", "one/c.md", "one/d.md"]
        .map(|path| town.sandbox.write(path, CANARY));
    ana.mount(&town.sandbox.folder("work"), "write");
    ana.mount(&town.sandbox.folder("work/law/deeds"), "read");
    ana.mount(&single, "read");

    let linked = ana.workspace.join("mounts/deeds/b.md");
    ana.assert_leave(&[(&open, "rw"), (&shut, "r"), (&linked, "r"), (&single, "r"), (&beside, "")]);
    let printed = ana.run("cd ~/work; echo Mine > a.md; rm law/deeds/b.md; mv law old; ls");
    assert_has(&printed, "Read-only file system");
    assert_eq!([open, shut].map(|it| fs::read_to_string(it).unwrap()), ["Mine\n", CANARY]);
}

#[test]
fn neither_an_agent_nor_the_chair_sees_more_than_it_was_given() {
    let town = Town::with(&[]);
    let bo = Probe::new(&town, "bo");
    bo.run("echo Mine > notes.md");
    let elsewhere = TempDir::with_prefix_in("city-", "/var/tmp").unwrap();
    let canaries = [
        town.sandbox.write(".ssh/id_ed25519", CANARY),
        town.sandbox.write("Documents/tax.md", CANARY),
        town.sandbox.write(".local/share/keyrings/login.keyring", CANARY),
        town.sandbox.write(".cargo/credentials.toml", CANARY),
        town.sandbox.write(elsewhere.path().join("backup.md"), CANARY),
        Endpoint::path(&town.sandbox.home()),
        town.private.join("city.sqlite3"),
        town.folder.join("tester.md"),
        bo.workspace.join("notes.md"),
    ];
    assert!(canaries.iter().all(|path| path.is_file()));
    let tool = town.sandbox.write(".cargo/bin/cargo", "#!/bin/sh\n");
    let core = town.sandbox.json(["core", "status"])["pid"].take();

    for name in ["ana", "seat"] {
        let probe = Probe::new(&town, name);
        let mut expected: Vec<_> = canaries.iter().map(|path| (path.as_path(), "")).collect();
        expected.push((&tool, "r"));
        probe.assert_leave(&expected);
        let look = format!("ls -d /mnt /media /run/user /run/WSL /init /proc/{core}/cwd/.ssh 2>&-");
        assert_eq!(probe.run(&look), "");
        assert_eq!(probe.run("echo Mine > ~/.profile && echo Mine > /tmp/it && echo ok"), "ok\n");
        assert!(!town.sandbox.user_home().join(".profile").exists());
    }
}

#[test]
fn a_mount_around_the_apps_home_does_not_show_it_wherever_it_is() {
    let sandbox = Sandbox::new();
    let (around, app) = (sandbox.folder("disk"), sandbox.folder("disk/apps/hall"));
    let town = Town::in_sandbox(sandbox.with_env(variable::HOME, &app));
    let (ana, bo) = (Probe::new(&town, "ana"), Probe::new(&town, "bo"));
    bo.run("echo Mine > notes.md");
    let work = town.sandbox.write("disk/plan.md", CANARY);
    ana.mount(&around, "write");

    ana.assert_leave(&[
        (&work, "rw"),
        (&Endpoint::path(&app), ""),
        (&town.folder.join("tester.md"), ""),
        (&bo.workspace.join("notes.md"), ""),
    ]);
    ana.run("mv ~/disk/apps ~/disk/old; mv ~/disk/apps/hall ~/disk/apps/old");
    assert!(Endpoint::path(&app).is_file());
}

#[test]
fn a_mounted_home_folder_keeps_its_settings_and_keys_to_itself() {
    let town = Town::with(&[]);
    let ana = Probe::new(&town, "ana");
    let [letter, key, shell] = ["Documents/letter.md", ".ssh/id_ed25519", ".bashrc"]
        .map(|path| town.sandbox.write(path, CANARY));
    ana.mount(town.sandbox.user_home(), "write");
    ana.assert_leave(&[
        (&letter, "rw"),
        (&key, ""),
        (&shell, ""),
        (&town.sandbox.user_home().join(".zshrc"), ""),
        (&Endpoint::path(&town.sandbox.home()), ""),
    ]);
}

#[test]
fn nothing_that_an_agent_leaves_behind_widens_its_next_launch() {
    let town = Town::with(&[]);
    let ana = Probe::new(&town, "ana");
    let canary = town.sandbox.write("private/safe.md", CANARY);
    let script = town.sandbox.user_home().join("scripts/ana.json");
    ana.mount(&town.sandbox.folder("scripts"), "write");
    ana.mount(&town.sandbox.folder("work"), "write");
    let settings = [".claude/settings.json", ".codex/config.toml", ".gemini/.env", "mounts/more"];
    let settings = settings.map(|name| ana.workspace.join(name));
    let mut expected: Vec<_> = settings.iter().map(|path| (path.as_path(), "")).collect();
    let servers = ana.workspace.join(".mcp.json");
    expected.extend([(servers.as_path(), "r"), (&script, "r")]);
    ana.assert_leave(&expected);

    ana.run("mv .claude old; rm mounts/work; ln -s ~/private ~/work/link; ln -s ~/private link");
    assert!(!ana.workspace.join("old").exists() && ana.workspace.join("mounts/work").is_symlink());
    ana.mount(&town.sandbox.folder("more"), "read");
    ana.assert_leave(&[(&canary, ""), (&ana.workspace.join("mounts/work/link/safe.md"), "")]);
}

#[test]
fn a_mount_that_has_become_a_link_does_not_show_where_it_leads() {
    let town = Town::with(&[]);
    let ana = Probe::new(&town, "ana");
    let canary = town.sandbox.write("private/safe.md", CANARY);
    let notes = town.sandbox.folder("shared/notes");
    ana.mount(&notes, "read");
    fs::remove_dir(&notes).unwrap();
    symlink(canary.parent().unwrap(), &notes).unwrap();
    ana.mount(&town.sandbox.folder("more"), "read");
    ana.assert_leave(&[(&canary, ""), (&notes.join("safe.md"), "")]);
}

#[test]
fn a_terminal_is_caged_too() {
    let town = Town::with(&[]);
    let canary = town.sandbox.write("private/safe.md", CANARY);
    let look = format!("cat {}; exit 1", quoted(canary));
    let runtime = format!("terminal:{}", shell_words::join(["/bin/sh", "-c", &look]));
    town.must("agents.add", json!({ "name": "ana", "runtime": runtime }));
    let said = || text(&town.outcome(&town.ask("ana", "Look."))["error"]["message"]).to_owned();
    assert_has(&said(), "No such file");

    town.must("agents.update", json!({ "agent": "ana", "caged": false }));
    assert_has(&said(), CANARY);
}

#[test]
fn an_abstract_socket_is_closed_to_an_agent() {
    use std::os::{
        linux::net::SocketAddrExt,
        unix::net::{SocketAddr, UnixListener},
    };

    let name = format!("city-test-{}", std::process::id());
    let _listening = UnixListener::bind_addr(&SocketAddr::from_abstract_name(&name).unwrap());
    let connect = format!(
        r#"perl -MSocket -e 'socket(S, AF_UNIX, SOCK_STREAM, 0);
            print connect(S, pack("S", AF_UNIX) . "\0{name}") ? "open" : "closed"'"#
    );
    let town = Town::with(&[]);
    assert_eq!(town.sandbox.shell(&connect).text(), "open");
    assert_eq!(Probe::new(&town, "ana").run(&connect), "closed");
}
