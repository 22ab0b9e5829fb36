//! Starting, finding and stopping the core.

use std::{
    collections::HashSet,
    fs,
    io::{BufRead, BufReader},
    thread,
};

use city_protocol::{
    Code, Nothing,
    commands::CitiesCurrent,
    frame::{self, MAX_FRAME_BYTES, variable},
};
use city_tests::sandbox::{OWNER, Sandbox};
use serde_json::json;

#[test]
fn status_and_stop_never_start_a_core() {
    let sandbox = Sandbox::new();
    let stopped = json!({ "running": false, "pid": null });
    assert_eq!(sandbox.json(["core", "status"]), stopped);
    assert_eq!(sandbox.json(["core", "stop"]), stopped);
    assert!(!sandbox.home().exists());

    let pid = sandbox.endpoint().pid;
    assert_eq!(sandbox.json(["core", "status"])["pid"], pid);
    assert_eq!(sandbox.refusal(["serve"]).code, Code::Conflict);
    assert_eq!(sandbox.json(["core", "stop"]), stopped);
    fs::File::open(frame::lock_path(&sandbox.home())).unwrap().try_lock().unwrap();
}

#[test]
fn full_sixteen_clients_that_arrive_together_start_one_core() {
    let sandbox = Sandbox::new();
    let pids: HashSet<_> = thread::scope(|scope| {
        let ask = || sandbox.json(["doctor"])["core"]["pid"].as_u64().unwrap();
        let clients: Vec<_> = (0..16).map(|_| scope.spawn(ask)).collect();
        clients.into_iter().map(|client| client.join().unwrap()).collect()
    });
    assert_eq!(pids, HashSet::from([sandbox.endpoint().pid.into()]));
}

#[test]
fn commands_that_meet_a_stopping_core_each_take_effect_once() {
    let sandbox = Sandbox::with_city();
    let names: Vec<_> = (0..8).map(|number| format!("Agent {number}")).collect();
    for name in &names {
        thread::scope(|scope| {
            scope.spawn(|| sandbox.json(["core", "stop"]));
            sandbox.json(["agents", "add", name, "--runtime", "external"]);
        });
    }
    assert_eq!(super::each(&sandbox.json(["agents", "list"]), "name"), names);
}

#[test]
fn a_killed_core_is_not_mistaken_for_a_running_one() {
    let sandbox = Sandbox::with_city();
    let killed = sandbox.kill_core();
    assert_eq!(sandbox.json(["core", "status"])["running"], false);
    assert_eq!(sandbox.json(["cities", "current"])["name"], "Product");
    assert_ne!(sandbox.json(["core", "status"])["pid"], killed);
}

#[test]
fn an_idle_core_of_an_older_release_is_replaced_and_a_newer_one_is_used() {
    let sandbox = Sandbox::with_city();
    let survives_as = |version: &str| {
        let core = frame::Endpoint { version: version.to_owned(), ..sandbox.endpoint() };
        fs::write(frame::Endpoint::path(&sandbox.home()), json!(core).to_string()).unwrap();
        sandbox.endpoint().pid == core.pid
    };
    assert!(survives_as("999.0.0"));
    assert!(!survives_as("0.0.1"));
}

#[test]
fn a_core_that_cannot_start_is_quoted() {
    let sandbox = Sandbox::new();
    let lock = frame::lock_path(&sandbox.home());
    fs::create_dir_all(&lock).unwrap();
    let error = sandbox.refusal(["cities", "list"]);
    assert_eq!(error.code, Code::Unavailable);
    assert!(error.message.contains(lock.to_str().unwrap()), "{error}");
    assert!(sandbox.cli(["logs"]).text().contains("core.lock"));
    assert_eq!(sandbox.cli(["doctor", "--json"]).run().with_code(1).json()["ok"], false);
}

#[test]
fn an_idle_core_exits_by_itself() {
    let sandbox = Sandbox::new();
    sandbox.cli(["serve", "--idle-exit", "1"]).text();
    assert_eq!(sandbox.json(["core", "status"])["running"], false);
}

#[cfg(unix)]
#[test]
fn the_cores_files_are_the_owners_alone() {
    use std::os::unix::fs::PermissionsExt;

    let sandbox = Sandbox::with_city();
    let mode = |path| fs::metadata(path).unwrap().permissions().mode() & 0o777;
    assert_eq!(mode(frame::runtime_folder(&sandbox.home())), 0o700);
    assert_eq!(mode(frame::log_path(&sandbox.home())), 0o600);
    assert_eq!(mode(frame::Endpoint::path(&sandbox.home())), 0o600);
}

#[test]
fn the_owner_is_the_callers_whoever_started_the_core() {
    let sandbox = Sandbox::with_city();
    sandbox.write(".gitconfig", "[user]\nemail = 42+Git.Handle@example.org\n");
    let unnamed = sandbox.cli(["cities", "create", "Other"]).env(variable::USER, "").json();
    assert_eq!(unnamed["address"], "git-handle/other");
    let cities = sandbox.json(["cities", "list"]);
    assert_eq!(super::each(&cities, "address"), [format!("{OWNER}/product")]);
}

#[test]
fn the_log_is_followed_through_a_restart() {
    let sandbox = Sandbox::with_city();
    let mut follower = sandbox.cli(["logs", "-f"]).spawn();
    let mut lines = BufReader::new(follower.stdout.take().unwrap()).lines().map(Result::unwrap);
    let mut shows = |pid: u32| lines.any(|line| line.contains(&format!("pid={pid}")));
    let before = shows(sandbox.endpoint().pid);
    sandbox.json(["core", "stop"]);
    let after = shows(sandbox.endpoint().pid);
    follower.kill().unwrap();
    follower.wait().unwrap();
    assert!(before && after);
}

#[tokio::test]
async fn calls_overlap_and_a_frame_over_the_limit_costs_only_its_own_call() {
    let sandbox = Sandbox::with_city();
    let client = sandbox.client().await;
    let too_large = client.call_raw("ask", json!({ "text": "x".repeat(MAX_FRAME_BYTES) }));
    let others = (0..100).map(|_| client.call::<CitiesCurrent>(&Nothing {}));
    let (too_large, others) = tokio::join!(too_large, futures_util::future::join_all(others));
    assert_eq!(too_large.unwrap_err().code, Code::TooLarge);
    assert!(others.into_iter().all(|city| city.unwrap().name == "Product"));
}
