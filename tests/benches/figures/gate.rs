//! A runtime's requests through the gate, beside the same over bare loopback.
//!
//! `curl` takes the place of a runtime in a real cage, so that the figures hold all that the gate
//! does for one: finding who called, the rules, the count of bytes and the key.

use std::{
    fs,
    io::{BufRead, BufReader, Write},
    net::{TcpListener, TcpStream},
    os::unix::fs::PermissionsExt,
    thread,
    time::Duration,
};

use city_protocol::agent::Runtime;
use city_runtimes::{Host, Launch};
use city_tests::{
    isolated_benchmark,
    sandbox::{Sandbox, program},
};

use crate::timing::{percentile, report};

const REQUESTS: usize = 300;
const STREAM_MEGABYTES: usize = 512;
const STREAMS: usize = 7;

pub fn run() {
    isolated_benchmark("gate", || {
        let (sandbox, url) = (Sandbox::new(), serve());
        let small = format!("-H 'Connection: close' \"$GOOGLE_GEMINI_BASE_URL/0?[1-{REQUESTS}]\"");
        let large = format!("\"$GOOGLE_GEMINI_BASE_URL/{STREAM_MEGABYTES}?[1-{STREAMS}]\"");
        for (way, key) in [("tunnelled", None), ("with a key added", Some("a-key"))] {
            // A tunnel is what a runtime asks for when its provider is on the internet.
            let options = if key.is_some() { "" } else { "--noproxy '' --proxytunnel" };
            let both = |what: &str| {
                let caged = through_the_gate(&sandbox, &url, key, &format!("{options} {what}"));
                (caged, bare(&sandbox, &url, what))
            };
            let (ours, bare) = both(&small);
            let what = format!("a new connection {way}, added");
            report(&what, "ms", ours - bare, ("the target", 2.0), 1.0);
            let (ours, bare) = both(&large);
            let what = format!("{STREAM_MEGABYTES} MB streamed {way}");
            report(&what, "ms", ours, ("bare loopback", bare), 2.0);
        }
    });
}

fn curl(what: &str) -> String {
    format!(
        "exec curl -fs -o /dev/null -H \"x-goog-api-key: $GEMINI_API_KEY\" \
         -w '%{{stderr}}%{{time_total}} %{{http_code}}\\n' {what} 2> times"
    )
}

/// The median of the times that curl wrote, in milliseconds.
fn median(sandbox: &Sandbox) -> f64 {
    let lines = fs::read_to_string(sandbox.folder("workspace").join("times")).unwrap();
    let time =
        |line: &str| Duration::from_secs_f64(line.strip_suffix(" 200").unwrap().parse().unwrap());
    percentile(lines.lines().map(time).collect(), 0.5)
}

fn bare(sandbox: &Sandbox, url: &str, what: &str) -> f64 {
    sandbox
        .shell(&format!("cd workspace; {}", curl(what)))
        .env("GOOGLE_GEMINI_BASE_URL", url)
        .text();
    median(sandbox)
}

fn through_the_gate(sandbox: &Sandbox, url: &str, key: Option<&str>, what: &str) -> f64 {
    let script = format!("#!/bin/sh\n[ \"$1\" = --version ] && exec echo 99.0.0\n{}", curl(what));
    let runtime = sandbox.write("runtimes/gemini", script);
    fs::set_permissions(runtime, fs::Permissions::from_mode(0o755)).unwrap();
    let variables = [
        ("HOME", sandbox.user_home().to_owned()),
        ("PATH", "/usr/bin:/bin".into()),
        ("AGENTS_CITY_RUNTIME_PATH", sandbox.folder("runtimes")),
    ];
    let host = Host::new(variables.map(|(name, value)| (name.into(), value.into())));
    let name = "GOOGLE_GEMINI_BASE_URL".to_owned();
    let launch = Launch {
        key: key.map(|key| key.to_owned().into()),
        values: vec![(name.clone(), url.to_owned().into())],
        grants: vec![city_protocol::permission::Grant::Variable { name }],
        ..Launch::new(Runtime::Gemini, sandbox.folder("workspace"), sandbox.folder("private"))
    };
    let host = host.with_keeper(program("agents-city-runner"));
    // The check fails, since curl is no agent, but only once curl has ended.
    tokio::runtime::Runtime::new().unwrap().block_on(host.check(&launch));
    median(sandbox)
}

/// Answers `/N` with N megabytes.
fn serve() -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    let megabyte = vec![b'x'; 1 << 20];
    let answer = move |mut stream: TcpStream| {
        let lines = BufReader::new(&stream).lines().map_while(Result::ok);
        let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
        let count: usize = head[0].split(['/', '?']).nth(1).unwrap().parse().unwrap();
        let head = format!(
            "HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: {}\r\n\r\n",
            count << 20
        );
        stream.write_all(head.as_bytes()).unwrap();
        (0..count).for_each(|_| stream.write_all(&megabyte).unwrap());
    };
    thread::spawn(move || listener.incoming().flatten().for_each(answer));
    url
}
