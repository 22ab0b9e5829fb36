//! Keys, against a real GNOME Keyring on a D-Bus session of its own.

#![expect(clippy::unwrap_used, reason = "a harness fails its test by panicking")]

use std::{
    fs,
    io::{BufRead, BufReader},
    os::unix::fs::PermissionsExt,
    path::PathBuf,
    process::Child,
};

use city_protocol::{Code, Result, frame::variable};
use city_tests::{
    isolated,
    sandbox::{Sandbox, wait_for},
};
use serde_json::{Value, json};

use crate::town::{assert_has, files, items, text};

const KEY: &str = "sk-the-owners-own-key";
const BUS: &str = "DBUS_SESSION_BUS_ADDRESS";

/// A desktop session with an unlocked keyring. Its daemons end with the test's namespace.
pub struct Desktop {
    address: String,
    _daemons: [Child; 2],
    sandbox: Sandbox,
}

impl Desktop {
    pub fn start() -> Self {
        let sandbox = Sandbox::new();
        let mut bus = sandbox.shell("exec dbus-daemon --session --nofork --print-address").spawn();
        let address = BufReader::new(bus.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let sandbox = sandbox.with_env(BUS, &address).with_env("LANG", "C.UTF-8");
        let unlock = "printf password | gnome-keyring-daemon --foreground --unlock -c secrets";
        let keyring = sandbox.shell(unlock).spawn();
        // Asking the service itself too early would start a second, locked one.
        let ask = "dbus-send --print-reply --dest=org.freedesktop.DBus / \
                   org.freedesktop.DBus.GetNameOwner string:org.freedesktop.secrets";
        wait_for("the keyring", || (sandbox.shell(ask).run().code == Some(0)).then_some(()));
        Self { address, _daemons: [bus, keyring], sandbox }
    }

    pub fn home(&self) -> Sandbox {
        home().with_env(BUS, &self.address)
    }

    /// Each of our items, as `secret-tool` reads it.
    pub fn secrets(&self) -> Vec<String> {
        let found = self.sandbox.shell("secret-tool search --all service agents-city").run().stdout;
        found.lines().filter_map(|line| line.strip_prefix("secret = ")).map(Into::into).collect()
    }

    fn holds_key(&self) -> bool {
        self.secrets().iter().any(|secret| secret == KEY)
    }

    pub fn lock(&self) {
        let lock = "dbus-send --print-reply --dest=org.freedesktop.secrets \
                    /org/freedesktop/secrets org.freedesktop.Secret.Service.Lock \
                    array:objpath:/org/freedesktop/secrets/collection/login";
        self.sandbox.shell(lock).text();
    }
}

/// Its session bus leads nowhere, so that it can never reach the keychain of whoever runs the test.
pub fn home() -> Sandbox {
    let sandbox = Sandbox::new();
    let nowhere = format!("unix:path={}", sandbox.user_home().with_file_name("no-bus").display());
    sandbox.with_env(BUS, nowhere)
}

fn call(home: &Sandbox, command: &str, input: Value) -> Result<Value> {
    let runtime = tokio::runtime::Runtime::new().unwrap();
    runtime.block_on(async { home.client().await.call_raw(command, input).await })
}

fn give(home: &Sandbox, key: Option<&str>) -> Result<Value> {
    call(home, "runtimes.key", json!({ "runtime": "codex", "key": key }))
}

fn has_key(home: &Sandbox) -> bool {
    let all = call(home, "runtimes.list", json!({})).unwrap();
    items(&all).iter().find(|it| it["runtime"] == "codex").unwrap()["hasKey"] == true
}

fn files_with_key(home: &Sandbox) -> Vec<PathBuf> {
    let has_key = |bytes: &[u8]| String::from_utf8_lossy(bytes).contains(KEY);
    let all = files(home.user_home()).into_iter();
    all.filter_map(|(path, bytes)| has_key(&bytes).then_some(path)).collect()
}

#[test]
fn a_key_is_in_the_keychain_and_in_no_file_and_belongs_to_one_home() {
    isolated(|| {
        let desktop = Desktop::start();
        let (home, other) = (desktop.home(), desktop.home());
        let status = call(&home, "secrets.check", json!({})).unwrap();
        assert_eq!((text(&status["store"]), &status["problem"]), ("keychain", &Value::Null));

        assert!(!give(&home, Some(KEY)).unwrap().to_string().contains(KEY));
        home.json(["core", "stop"]);
        assert!(desktop.holds_key() && has_key(&home) && !has_key(&other));
        assert_eq!(files_with_key(&home), [] as [PathBuf; 0]);

        give(&other, None).unwrap();
        assert!(desktop.holds_key());
        give(&home, None).unwrap();
        assert!(!desktop.holds_key() && !has_key(&home));
    });
}

#[test]
fn a_locked_keychain_refuses_a_key() {
    isolated(|| {
        let desktop = Desktop::start();
        let home = desktop.home();
        desktop.lock();
        let error = give(&home, Some(KEY)).unwrap_err();
        assert_eq!(error.code, Code::NoKeychain);
        assert_has(&error.hint, "Unlock it");
        assert!(!has_key(&home) && files_with_key(&home).is_empty());
    });
}

#[test]
fn with_no_keychain_a_file_is_offered_and_never_chosen() {
    let home = home();
    let error = give(&home, Some(KEY)).unwrap_err();
    assert_eq!(error.code, Code::NoKeychain);
    assert_has(&error.hint, "AGENTS_CITY_SECRETS=file");
    assert_eq!(call(&home, "secrets.check", json!({})).unwrap()["problem"], json!(error));
    assert!(!has_key(&home) && files_with_key(&home).is_empty());
}

#[test]
fn the_file_is_the_owners_alone_and_damage_to_it_loses_nothing() {
    let home = home().with_env(variable::SECRETS, "file");
    give(&home, Some(KEY)).unwrap();
    let file = home.home().join(".runtime/secrets.json");
    assert_eq!(files_with_key(&home), std::slice::from_ref(&file));
    assert_eq!(fs::metadata(&file).unwrap().permissions().mode() & 0o777, 0o600);

    let whole = fs::read_to_string(&file).unwrap();
    fs::write(&file, json!(KEY).to_string()).unwrap();
    let error = give(&home, Some("sk-another")).unwrap_err();
    assert!(error.code == Code::Damaged && !error.to_string().contains(KEY), "{error}");
    assert_eq!(files_with_key(&home), std::slice::from_ref(&file));

    fs::write(&file, whole).unwrap();
    give(&home, None).unwrap();
    assert!(files_with_key(&home).is_empty());
}
