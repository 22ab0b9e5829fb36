//! Runs a test where nothing can reach the network, and nothing that it starts outlives it.

#![expect(clippy::unwrap_used, reason = "a harness fails its test by panicking")]

use std::{env, fs, os::unix::fs::MetadataExt, process::Command, thread};

const MARK: &str = "CITY_TEST_ISOLATED";

/// The shell stays as the first process of the namespace, to reap orphans.
const INSIDE: &str = r#"ip link set lo up && "$@"; exit $?"#;

/// Gives loopback the addresses of the stand-in internet, and the namespace its names.
const INTERNET: &str = r#"ip address add 203.0.113.7/32 dev lo && ip address add 192.168.7.7/32 dev lo &&
    echo 0 > /proc/sys/net/ipv4/ip_unprivileged_port_start &&
    mount --bind "$NAMES/hosts" /etc/hosts && mount --bind "$NAMES/resolv.conf" /etc/resolv.conf &&"#;

/// Runs the calling test again in network and process namespaces of its own, with only loopback
/// and a cleared environment, and calls `test` there. It must be the whole body of the test.
pub fn isolated(test: impl FnOnce()) {
    isolated_after("", test);
}

/// [`isolated`], where an [`Internet`](crate::internet::Internet) can be started.
pub fn with_internet(test: impl FnOnce()) {
    isolated_after(INTERNET, test);
}

fn isolated_after(setup: &str, test: impl FnOnce()) {
    if env::var_os(MARK).is_some() {
        return test();
    }
    let name = thread::current().name().expect("a test's thread has its name").to_owned();
    let mut command = this_program_isolated(setup);
    command.args([&name, "--exact", "--include-ignored", "--nocapture"]);

    let output = command.output().expect("`unshare`, from util-linux, must be installed");
    let (stdout, stderr) =
        (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
    print!("{stdout}");
    eprint!("{stderr}");
    assert!(
        stdout.contains("running 1 test"),
        "The test did not start. It needs `ip`, from iproute2, and leave to make user namespaces."
    );
    assert!(output.status.success(), "The test failed in its namespace, as printed above.");
}

/// [`isolated`], for a benchmark, which is run again with its name.
pub fn isolated_benchmark(name: &str, benchmark: impl FnOnce()) {
    if env::var_os(MARK).is_some() {
        return benchmark();
    }
    assert!(this_program_isolated("").args([name, "--untitled"]).status().unwrap().success());
}

fn this_program_isolated(setup: &str) -> Command {
    let inside = format!("{setup} {INSIDE}");
    let me = fs::metadata("/proc/self").unwrap();

    let mut command = Command::new("unshare");
    command.env_clear().env("PATH", "/usr/bin:/bin:/usr/sbin:/sbin").env(MARK, "1");
    command.env("NAMES", concat!(env!("CARGO_MANIFEST_DIR"), "/src/internet"));
    command.envs(env::var("RUST_BACKTRACE").map(|value| ("RUST_BACKTRACE", value)));
    command.args(["--net", "--pid", "--fork", "--kill-child", "--mount-proc"]);
    if me.uid() == 0 {
        command.args(["sh", "-c", &inside, "sh"]);
    } else {
        // Root for long enough to bring loopback up, then the same user again.
        command.args(["--map-root-user", "sh", "-c", &inside, "sh", "unshare"]);
        command.args([format!("--map-user={}", me.uid()), format!("--map-group={}", me.gid())]);
    }
    command.arg(env::current_exe().unwrap());
    command
}

/// [`isolated`], for an asynchronous test.
pub fn isolated_async(test: impl Future<Output = ()>) {
    isolated(|| tokio::runtime::Runtime::new().unwrap().block_on(test));
}

pub(crate) fn assert_isolated() {
    let routes = fs::read_to_string("/proc/net/route").unwrap();
    assert!(
        env::var_os(MARK).is_some() && routes.lines().nth(1).is_none(),
        "A vendor's program may run only inside `isolated`."
    );
}
