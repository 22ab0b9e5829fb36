//! A Unix socket that lies in a mount is no way out.

#![expect(clippy::unwrap_used, reason = "a harness fails its test by panicking")]

use std::{
    os::unix::net::{UnixDatagram, UnixListener},
    path::Path,
};

use city_tests::sandbox::Sandbox;
use serde_json::json;

use super::probe::Probe;
use crate::town::Town;

const LANDLOCK_WITH_SOCKETS: i32 = 9;

/// Prints, for each of these below the home folder, whether a stream can be opened to it.
fn calling(sockets: &str) -> String {
    format!(
        r#"cd; perl -MSocket -e 'for (@ARGV) {{ my $s; print socket($s, AF_UNIX, SOCK_STREAM, 0)
            && connect($s, pack_sockaddr_un($_)) ? "open " : "closed " }}' {sockets}"#
    )
}

fn listening(folder: &Path, name: &str) -> UnixListener {
    UnixListener::bind(folder.join(name)).unwrap()
}

/// Gives ana, who is still awake.
fn uses_only_its_own_and_what_was_granted(town: &Town) -> Probe<'_> {
    let ana = Probe::new(town, "ana");
    let [work, law, cache] = ["work", "law", ".cache/tool"].map(|it| town.sandbox.folder(it));
    let _open = [(&work, "a"), (&law, "b"), (&work, "granted"), (&cache, "c")]
        .map(|(folder, name)| listening(folder, name));
    ana.mount(&work, "write");
    ana.mount(&law, "read");
    for (kind, path) in [("socket", work.join("granted")), ("folder", cache)] {
        let grant = json!({ "type": kind, "path": path });
        town.must("agents.grant", json!({ "agent": "ana", "grant": grant }));
    }
    let all = calling("work/a law/b work/granted .cache/tool/c");
    assert_eq!(town.sandbox.shell(&all).text().trim(), "open open open open");
    assert_eq!(ana.run(&all), "closed closed open open ");

    let own = r#"cd ~/work; mkdir old; : > note; perl -MIO::Socket::UNIX -e '
        my $own = IO::Socket::UNIX->new(Local => "own", Listen => 1);
        print IO::Socket::UNIX->new(Peer => "own") && rename("note", "old/note") ? "works" : $!'"#;
    assert_eq!(ana.job(own), "works");
    ana
}

#[test]
fn an_agent_uses_only_its_own_sockets_and_those_that_were_granted() {
    let town = Town::with(&[]);
    let ana = uses_only_its_own_and_what_was_granted(&town);

    let _late = listening(&town.sandbox.folder("work"), "late");
    let landlock = town.sandbox.shell("perl -e 'print syscall(444, 0, 0, 1)'").text();
    let is_seen = landlock.trim().parse::<i32>().unwrap() >= LANDLOCK_WITH_SOCKETS;
    assert_eq!(ana.job(&calling("work/late")), if is_seen { "closed " } else { "open " });
}

#[test]
fn a_kernel_with_no_landlock_still_hides_the_sockets_that_are_open_as_an_agent_starts() {
    // The core inherits a filter, by which Landlock's first call does not exist.
    let prctl = if cfg!(target_arch = "aarch64") { 167 } else { 157 };
    let sandbox = Sandbox::new();
    let start = format!(
        r#"perl -e 'my $steps = pack "(SCCL)*", 0x20,0,0,0, 0x15,0,1,444, 6,0,0,0x50026, 6,0,0,0x7fff0000;
            my $filter = pack "S x6 P", 4, $steps;
            syscall({prctl}, 38, 1, 0, 0, 0) == 0 && syscall({prctl}, 22, 2, $filter) == 0 or die $!;
            exec @ARGV' agents-city cities list"#
    );
    sandbox.shell(&start).text();
    let town = Town::in_sandbox(sandbox);
    let ana = uses_only_its_own_and_what_was_granted(&town);
    assert_eq!(ana.job("[ -S ~/work/a ] || echo hidden"), "hidden\n");
}

#[test]
fn an_agent_of_a_private_city_opens_no_socket_however_late_it_appears() {
    let town = Town::with(&[]);
    let (ana, work) = (Probe::new(&town, "ana"), town.sandbox.folder("work"));
    ana.mount(&work, "read");
    let _early = listening(&work, "early");
    let grant = json!({ "type": "socket", "path": work.join("early") });
    town.must("agents.grant", json!({ "agent": "ana", "grant": grant }));
    assert_eq!(ana.run(&calling("work/early")), "open ");

    town.sandbox.json(["cities", "private"]);
    assert_eq!(ana.run(&calling("work/early")), "closed ");
    let (_late, _notes) =
        (listening(&work, "late"), UnixDatagram::bind(work.join("notes")).unwrap());
    assert_eq!(ana.job(&calling("work/late")), "closed ");

    let pairs = r#"cd; perl -MSocket -e 'print socketpair(A, B, AF_UNIX, SOCK_STREAM, 0) ? "paired " : $!;
        print socketpair(C, D, AF_UNIX, SOCK_DGRAM, 0)
            && send(C, "4711", 0, pack_sockaddr_un("work/notes")) ? "sent" : "kept"'"#;
    assert_eq!(town.sandbox.shell(pairs).text(), "paired sent");
    assert_eq!(ana.job(pairs), "paired kept");
}
