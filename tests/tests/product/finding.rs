//! Finding runtimes as an app opened from an icon must. Every program here is a stand-in.

#![expect(clippy::unwrap_used, reason = "a harness fails its test by panicking")]

use std::{
    ffi::{OsStr, OsString},
    fs,
    os::unix::fs::{PermissionsExt, symlink},
    path::{Path, PathBuf},
    time::Duration,
};

use city_protocol::{
    Code, Result, Secret, agent::Runtime, frame::variable, machine::Readiness, permission::Grant,
};
use city_runtimes::{Environment, Launch, Program, version};
use city_tests::sandbox::{Sandbox, wait_for};

use crate::town::assert_has;

/// No real program has this name, so a search that strays finds nothing.
const STAND_IN: &str = "city-stand-in-runtime";
const SHELLS: [(&str, &str, &str); 3] = [
    ("bash", ".bash_profile", r#"export PATH=".:$HOME/my tóols" CODEX_HOME=/c A_KEY=k"#),
    ("zsh", ".zshrc", r#"export PATH=".:$HOME/my tóols" CODEX_HOME=/c A_KEY=k"#),
    (
        "fish",
        ".config/fish/config.fish",
        r#"set -x PATH . "$HOME/my tóols"; set -x CODEX_HOME /c; set -x A_KEY k"#,
    ),
];

struct Computer(Sandbox);

impl Computer {
    fn new() -> Self {
        Self(Sandbox::new())
    }

    fn install(&self, path: impl AsRef<Path>, script: &str) -> PathBuf {
        let path = self.0.write(path, script);
        fs::set_permissions(&path, fs::Permissions::from_mode(0o755)).unwrap();
        path
    }

    fn stand_in(&self, folder: &str) -> PathBuf {
        self.install(Path::new(folder).join(STAND_IN), "#!/bin/sh\n")
    }

    fn environment(&self, more: &[(&str, &dyn AsRef<OsStr>)]) -> Environment {
        let more = more.iter().map(|(name, value)| (name.into(), value.as_ref().to_owned()));
        Environment::new([("HOME".into(), self.0.user_home().into())].into_iter().chain(more))
            .with_system_folders(vec![self.0.folder("homebrew")])
            .with_shell_limit(Duration::from_secs(90))
    }

    /// Looks in `~/runtimes` and nowhere else.
    fn confined(&self) -> Environment {
        self.environment(&[(variable::RUNTIME_PATH, &self.0.folder("runtimes"))])
    }

    async fn version(&self, runtime: Runtime, picked: &Path) -> Result<String> {
        let launch = Launch { program: Some(picked.into()), ..launch(runtime.clone()) };
        version::check(&self.confined().program(&launch).await?, &runtime).await
    }
}

fn stand_in() -> Runtime {
    Runtime::Acp(STAND_IN.to_owned())
}

fn launch(runtime: Runtime) -> Launch {
    Launch::new(runtime, PathBuf::new(), PathBuf::new())
}

fn shell(name: &str) -> PathBuf {
    let mut places = ["/bin", "/usr/bin", "/opt/homebrew/bin"].map(|it| Path::new(it).join(name));
    places.sort_by_key(|place| !place.exists());
    assert!(places[0].exists(), "Install the {name} shell.");
    places[0].clone()
}

async fn found(environment: &Environment) -> Option<PathBuf> {
    environment.locate(&stand_in(), None).await.path
}

fn value<'a>(program: &'a Program, name: &str) -> Option<&'a str> {
    program.variables.get(OsStr::new(name)).and_then(|value| value.to_str())
}

#[tokio::test]
async fn each_login_shell_is_asked_once_however_noisy_it_is() {
    for (name, file, settings) in SHELLS {
        let computer = Computer::new();
        let installed = computer.stand_in("my tóols");
        let noise = r"printf 'PATH=/wrong\n\377\000'; echo oops >&2; echo asked >> ~/asked";
        computer.0.write(file, format!("{noise}\n{settings}\n"));
        let environment = computer.environment(&[("SHELL", &shell(name)), ("PATH", &"/usr/bin")]);
        let asked = || fs::read_to_string(computer.0.user_home().join("asked")).ok();
        assert_eq!(asked(), None);

        assert_eq!(found(&environment).await, Some(installed.clone()), "{name}");
        let program = environment.program(&launch(stand_in())).await.unwrap();
        assert_eq!(asked().as_deref(), Some("asked\n"), "{name}");
        assert_eq!((value(&program, "CODEX_HOME"), value(&program, "A_KEY")), (Some("/c"), None));
        let path = Vec::from_iter(std::env::split_paths(value(&program, "PATH").unwrap()));
        assert_eq!(path[..2], [installed.parent().unwrap(), Path::new("/usr/bin")], "{name}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn full_a_shell_that_hangs_is_ended_and_the_usual_places_still_count() {
    let computer = Computer::new();
    let installed = computer.stand_in("homebrew");
    let hangs = computer.install("shell", "#!/bin/sh\n/bin/sleep 600 &\necho $$,$! > ids\nwait\n");
    let environment = computer.environment(&[("SHELL", &hangs)]);
    assert_eq!(found(&environment.with_shell_limit(Duration::from_secs(4))).await, Some(installed));

    let ids = fs::read_to_string(computer.0.user_home().join("ids")).unwrap();
    let states = || computer.0.shell(&format!("ps -o stat= -p {ids}")).run().stdout;
    wait_for("the shell to end", || states().lines().all(|it| it.starts_with('Z')).then_some(()));
}

#[tokio::test]
async fn a_runtime_is_found_wherever_it_is_installed_with_no_restart() {
    let computer = Computer::new();
    let environment = computer.environment(&[("NVM_DIR", &computer.0.folder("moved"))]);
    let missing = environment.locate(&stand_in(), None).await;
    assert_eq!(missing.readiness, Readiness::Missing);
    assert_eq!(missing.problem.unwrap().code, Code::RuntimeMissing);

    for folder in [
        "homebrew",
        ".local/bin",
        ".bun/bin",
        ".volta/bin",
        ".asdf/shims",
        ".local/share/pnpm",
        ".local/share/mise/installs/node/22.1.0/bin",
        ".local/share/nvm/v22.1.0/bin",
        "Library/Application Support/fnm/node-versions/v22.1.0/installation/bin",
        "moved/versions/node/v22.1.0/bin",
    ] {
        let installed = computer.stand_in(folder);
        assert_eq!(found(&environment).await.as_ref(), Some(&installed));
        fs::remove_file(installed).unwrap();
    }
    let [_, newest, _] = ["v9.11.2", "v22.19.0", "v22.9.0"]
        .map(|version| computer.stand_in(&format!(".nvm/versions/node/{version}/bin")));
    assert_eq!(found(&environment).await, Some(newest));
}

#[tokio::test]
async fn the_runtime_path_is_the_only_place_and_no_shell_is_asked() {
    let computer = Computer::new();
    let asked = computer.0.user_home().join("asked");
    let shell = computer.install("shell", "#!/bin/sh\n: > asked\n");
    let (path, only) = (computer.0.folder("tools"), computer.0.folder("runtimes"));
    _ = ["tools", "homebrew", ".local/bin"].map(|folder| computer.stand_in(folder));
    let environment = computer.environment(&[
        ("SHELL", &shell),
        ("PATH", &path),
        (variable::RUNTIME_PATH, &only),
    ]);

    assert_eq!(found(&environment).await, None);
    let installed = computer.stand_in("runtimes");
    assert_eq!(found(&environment).await, Some(installed));
    assert!(!asked.exists());
}

#[tokio::test]
async fn a_picked_program_is_used_and_never_quietly_replaced() {
    let computer = Computer::new();
    computer.install("runtimes/codex", "#!/bin/sh\n");
    let picked = computer.install("my copy/codex", "#!/bin/sh\n");
    let status = computer.confined().locate(&Runtime::Codex, Some(&picked)).await;
    assert_eq!((status.readiness, status.picked), (Readiness::Unchecked, true));
    assert_eq!(status.sign_in, format!("'{}' login", picked.display()));

    fs::remove_file(&picked).unwrap();
    for (path, fault) in [
        (picked, "is not there"),
        (computer.0.write("notes.txt", ""), "is not a program"),
        (computer.0.folder("my copy"), "is not a program"),
        ("codex".into(), "is not a full path"),
    ] {
        let error = computer.version(Runtime::Codex, &path).await.unwrap_err();
        assert_eq!(error.code, Code::RuntimeMissing);
        assert_has(&error.message, fault);
    }
}

#[tokio::test]
async fn a_runtime_that_is_too_old_or_does_not_run_says_so() {
    let computer = Computer::new();
    let check = async |script: &str| {
        let program = computer.install("codex", &format!("#!/bin/sh\n{script}\n"));
        computer.version(Runtime::Codex, &program).await
    };
    assert_eq!(check("[ $1 = --version ] && echo codex-cli 0.1000.2").await.unwrap(), "0.1000.2");
    for (script, code, says) in [
        ("echo codex-cli 0.98.0", Code::TooOld, "Codex 0.98.0 is too old"),
        ("echo 9.9.9; echo no libssl >&2; exit 3", Code::RuntimeFailed, "said: no libssl"),
        ("echo hello", Code::RuntimeFailed, "did not say which version"),
    ] {
        let error = check(script).await.unwrap_err();
        assert_eq!(error.code, code);
        assert_has(&error.message, says);
    }
    let untested = computer.install("claude", "#!/bin/sh\necho 2.1.257\n");
    assert_eq!(computer.version(Runtime::Claude, &untested).await.unwrap_err().code, Code::TooOld);
}

#[tokio::test]
async fn a_script_runs_on_the_node_that_it_was_installed_with() {
    let computer = Computer::new();
    let node = |path: &str, version: &str| {
        let script =
            format!("#!/bin/sh\n[ \"$1\" = --version ] && echo v{version} || echo 2.1.0\n");
        computer.install(path, &script)
    };
    node("runtimes/node", "20.19.0");
    let own_node = node("nöde 22/bin/node", "22.19.0");
    let script =
        computer.install("nöde 22/lib/node_modules/kimi/main.mjs", "#!/usr/bin/env node\n");
    let links = [own_node.with_file_name("kimi"), computer.0.folder("links").join("kimi")];
    for link in &links {
        symlink(&script, link).unwrap();
        assert_eq!(computer.version(Runtime::Kimi, link).await.unwrap(), "2.1.0");
    }

    fs::remove_file(own_node).unwrap();
    let error = computer.version(Runtime::Kimi, &links[0]).await.unwrap_err();
    assert_eq!(error.code, Code::TooOld);
    assert_has(&error.message, "needs Node.js 22.19.0 or later");
}

#[tokio::test]
async fn a_runtime_gets_only_what_is_listed_or_granted() {
    let computer = Computer::new();
    computer.stand_in("runtimes");
    let (home, only) = (computer.0.user_home(), computer.0.folder("runtimes"));
    let environment = computer.environment(&[
        (variable::RUNTIME_PATH, &only),
        (variable::TOKEN, &"ours"),
        ("ANTHROPIC_API_KEY", &"stray"),
        ("APPDIR", &"/tmp/.mount_a"),
        ("CLAUDE_CODE_GIT_BASH_PATH", &"bash.exe"),
        ("GIVEN", &"outranked"),
        ("GOOGLE_CLOUD_PROJECT", &"firm"),
        ("GRANTED", &"from us"),
        ("LC_ALL", &"C"),
        ("LD_LIBRARY_PATH", &"/tmp/.mount_a/lib:"),
        ("PATH", &"/tmp/.mount_a/bin::bin:/tmp/.mount_ab"),
        ("SSL_CERT_FILE", &"/tmp/.mount_a/certs.pem"),
        ("XDG_DATA_DIRS", &"/tmp/.mount_a/share:/usr/share"),
        ("https_proxy", &"http://proxy.test:80"),
    ]);
    let granted = ["GIVEN", "GRANTED", "LD_LIBRARY_PATH", "UNSET", variable::TOKEN, variable::BUS];
    let given = ["GIVEN", "REVOKED", variable::BUS];
    let launch = Launch {
        grants: granted.map(|name| Grant::Variable { name: name.into() }).into(),
        values: given.map(|name| (name.into(), Secret::from("given".to_owned()))).into(),
        ..launch(stand_in())
    };

    let expected = [
        ("CLAUDE_CODE_GIT_BASH_PATH", "bash.exe"),
        ("GIVEN", "given"),
        ("GOOGLE_CLOUD_PROJECT", "firm"),
        ("GRANTED", "from us"),
        ("HOME", home.to_str().unwrap()),
        ("LC_ALL", "C"),
        ("PATH", &format!("{}:/tmp/.mount_ab", only.display())),
        ("XDG_DATA_DIRS", "/usr/share"),
        ("https_proxy", "http://proxy.test:80"),
    ];
    let expected = expected.map(|(name, value)| (OsString::from(name), OsString::from(value)));
    assert_eq!(environment.program(&launch).await.unwrap().variables, expected.into());
}
