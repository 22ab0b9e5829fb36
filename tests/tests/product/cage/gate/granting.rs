//! What is open with no question: grants, and the cage's own loopback.

use city_tests::{
    internet::{PRINTER, THANKS},
    sandbox::Sandbox,
    with_internet,
};
use serde_json::json;

use super::{POST, Probe, meanwhile, town_with, until_asked, until_receipts, waiting};
use crate::town::assert_has;

#[test]
fn this_computer_and_the_local_network_are_closed_even_to_one_who_never_asks() {
    with_internet(|| {
        let (town, internet) = town_with(&[]);
        let ana = Probe::new(&town, "ana");
        town.must("agents.update", json!({ "agent": "ana", "approvals": "never" }));
        let local = format!(
            "curl -s http://localhost:8080; curl -s --noproxy '' http://localhost:8080 \
             http://[::ffff:127.0.0.1]:8080 http://rebound.test:8080 http://{PRINTER} http://printer.test"
        );
        let printed = ana.run(&local);
        assert_eq!(printed.matches("local network, which is closed").count(), 5, "{printed}");
        assert_eq!((internet.heard("page"), waiting(&town)), (vec![], vec![]));
        assert_eq!(ana.run(POST), THANKS);
        assert_has(&ana.run("curl -s http://unknown.test"), "unknown.test could not be reached");
        // All this came after its turns had ended.
        let refused = [
            "127.0.0.1:8080",
            "192.168.7.7:80",
            "localhost:8080",
            "printer.test:80",
            "rebound.test:8080",
        ];
        let refused = refused.map(|host| format!("{host} refused"));
        let refused = refused.iter().map(String::as_str);
        until_receipts(
            &town,
            &Vec::from_iter(refused.chain(["shop.test reached", "unknown.test reached"])),
        );

        let change = |verb, address| {
            town.sandbox.json(["agents", verb, "--agent", "ana", "--local", address])
        };
        change("grant", "http://localhost:8080/");
        change("grant", "printer.test:80");
        let granted = "curl -s http://localhost:8080 http://127.0.0.1:8080 http://printer.test";
        assert_eq!(ana.run(granted), THANKS.repeat(3));
        assert_has(&ana.run("curl -s http://printer.test:81"), "closed");
        change("revoke", "localhost:8080");
        assert_eq!(ana.run(granted), THANKS);
    });
}

#[test]
fn a_server_that_the_agent_starts_is_its_own() {
    with_internet(|| {
        let (town, internet) = town_with(&[]);
        // The stand-in has the same port outside.
        let serve = r#"perl -MIO::Socket -e 'my $it = IO::Socket::INET->new(LocalAddr => "127.0.0.1:8080", Listen => 1);
            fork and exit; $it = $it->accept; 1 while <$it> =~ /\S/; print $it "HTTP/1.0 200 OK\r\n\r\nMine."'
            curl -sS http://localhost:8080"#;
        assert_eq!(Probe::new(&town, "ana").run(serve), "Mine.");
        assert_eq!(internet.heard("page"), [""; 0]);
    });
}

#[test]
fn the_registries_open_in_one_step_and_no_other_site_at_their_address() {
    with_internet(|| {
        let (town, internet) = town_with(&[]);
        let ana = Probe::new(&town, "ana");
        let printed = meanwhile(&ana, "curl -sS https://registry.npmjs.org/left-pad", || {
            until_asked(&town, "registry.npmjs.org");
            town.sandbox.json(["agents", "grant", "--agent", "ana", "--registries"]);
        });
        assert_eq!(printed, THANKS);
        let fronted =
            "curl -s --connect-to ::registry.npmjs.org:443 https://shop.test || echo Cut.";
        assert_eq!(ana.run(fronted), "Cut.\n");
        assert_eq!(
            (internet.heard("tls"), waiting(&town)),
            (vec!["registry.npmjs.org".into()], vec![])
        );
    });
}

#[test]
fn connections_beyond_the_limit_wait_their_turn_and_the_agent_still_answers() {
    with_internet(|| {
        let (town, _internet) = town_with(&[]);
        let ana = Probe::new(&town, "ana");
        town.sandbox.json(["agents", "grant", "--agent", "ana", "--host", "shop.test"]);
        let crowd = r#"perl -MIO::Socket -MIO::Select -e 'my ($gate) = $ENV{HTTP_PROXY} =~ m{//(.*)};
            my @held = map { IO::Socket::INET->new($gate) } 1 .. 256;
            my $last = IO::Socket::INET->new($gate);
            print $last "GET http://shop.test/ HTTP/1.1\r\n\r\n";
            print IO::Select->new($last)->can_read(1) ? "At once. " : "Later. ";
            close $held[0]; print scalar <$last>'"#;
        assert_eq!(ana.run(crowd), "Later. HTTP/1.1 200 OK\r\n");
        assert_eq!(ana.run(POST), THANKS);
    });
}

#[test]
fn a_grant_has_one_spelling_and_a_wrong_one_is_refused_with_the_right_way() {
    let sandbox = Sandbox::with_city();
    sandbox.add_external("ana");
    let grant = |flag, text| ["agents", "grant", "--agent", "ana", flag, text];
    for host in ["https://Shop.Example/", "shop.example:443", "*.cdn.example", "git.example:22"] {
        sandbox.json(grant("--host", host));
    }
    let shown = sandbox.cli(grant("--local", "[::1]:5432")).text();
    let shown: Vec<_> = shown.lines().skip(1).map(str::trim).collect();
    let hosts = ["host shop.example", "host *.cdn.example", "host git.example:22"];
    assert_eq!(shown, [&hosts[..], &["local [::1]:5432"]].concat());
    for (flag, text, says) in [
        ("--host", "localhost:5432", "local address"),
        ("--host", "192.168.1.1", "local address"),
        ("--host", "*.com", "too many hosts"),
        ("--host", "*", "not a host's name"),
        ("--host", "shop.example/pay", "not a host's name"),
        ("--host", "2130706433", "not an IPv4 address"),
        ("--local", "localhost", "names no port"),
        ("--local", "localhost:99999", "from 1 to 65535"),
    ] {
        let error = sandbox.refusal(grant(flag, text));
        assert_has(&format!("{} {}", error.message, error.hint), says);
    }
}
