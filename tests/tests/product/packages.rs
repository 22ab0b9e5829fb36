//! City Hall as people install it. `./dev test --install` prepares what these tests look at, and
//! deletes the source that it was built from.

#![expect(clippy::unwrap_used, reason = "a helper fails its test by panicking")]

use std::{
    fs,
    path::{Path, PathBuf},
};

use city_protocol::VERSION;
use city_tests::{
    isolated,
    sandbox::Sandbox,
    window::{Renderer, Window},
};

use crate::town::text;

const FILES: [&str; 13] = [
    "usr/bin/agents-city",
    "usr/bin/agents-city-core",
    "usr/bin/agents-city-runner",
    "usr/bin/agents-city-worker",
    "usr/bin/city-hall",
    "usr/share/applications/city-hall.desktop",
    "usr/share/icons/hicolor/128x128/apps/city-hall.png",
    "usr/share/icons/hicolor/scalable/apps/city-hall.svg",
    "usr/share/man/man1/agents-city.1.gz",
    "usr/share/man/man1/agents-city-committee-open.1.gz",
    "usr/share/man/man1/city-hall.1.gz",
    "usr/share/bash-completion/completions/agents-city",
    "usr/share/fish/vendor_completions.d/agents-city.fish",
];

fn prepared(name: &str) -> PathBuf {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join("installed").join(name);
    assert!(path.exists(), "{} is missing: run `./dev test --install`", path.display());
    path
}

/// Runs a line that installs one of `$PACKAGES` into `~/root`.
fn install(sandbox: &Sandbox, line: &str) -> PathBuf {
    let shell = sandbox.shell(line).env("PATH", "/usr/bin:/bin:/usr/sbin:/sbin");
    shell.env("PACKAGES", prepared("packages")).text();
    let root = sandbox.folder("root");
    FILES.iter().for_each(|file| assert!(root.join(file).is_file(), "{file} is missing"));
    root
}

/// The real dpkg, which is told what this computer has, so that it checks the dependencies.
fn install_deb(sandbox: &Sandbox) -> PathBuf {
    let database = sandbox.folder("root/var/lib/dpkg");
    fs::copy("/var/lib/dpkg/status", database.join("status")).unwrap();
    let dpkg = r#"dpkg --root="$HOME/root" --log=dpkg.log --force-not-root -i "$PACKAGES"/*.deb"#;
    install(sandbox, dpkg)
}

fn the_app_opens_and_a_committee_closes(sandbox: &Sandbox, programs: &Path) {
    let window = Window::open_program(sandbox, &programs.join("city-hall"), Renderer::Chosen);
    window.press("Watch a demo");
    window.shows("main", "Open the record");

    let installed = |line: &str| {
        let shell = sandbox.shell(&format!("agents-city {line} --json")).env("PATH", programs);
        shell.run().with_code(0).json()
    };
    let core = format!("/proc/{}/exe", installed("core status")["pid"]);
    assert_eq!(
        fs::read_link(core).unwrap(),
        programs.join("agents-city-core").canonicalize().unwrap()
    );
    assert_eq!(installed("demo --text --fast")["status"], "closed");

    let page = minreq::get(text(&installed("hall --no-browser")["url"])).send().unwrap();
    assert!(page.as_bytes().starts_with(b"<!doctype html>"), "a browser is not given the Hall");
}

#[test]
fn full_installed_from_the_deb_the_app_opens_and_a_committee_closes() {
    isolated(|| {
        let sandbox = Sandbox::new();
        the_app_opens_and_a_committee_closes(&sandbox, &install_deb(&sandbox).join("usr/bin"));
    });
}

#[test]
fn full_installed_by_cargo_the_app_opens_and_a_committee_closes() {
    isolated(|| the_app_opens_and_a_committee_closes(&Sandbox::new(), &prepared("cargo/bin")));
}

#[test]
fn full_the_menu_the_manual_and_three_shells_read_what_the_deb_installs() {
    let sandbox = Sandbox::new();
    let share = install_deb(&sandbox).join("usr/share");
    let quietly = |line: &str| {
        let ended = sandbox.shell(&format!("cd root/usr/share && {line}")).run().with_code(0);
        assert_eq!(ended.stderr, "", "{line}");
        ended.stdout
    };

    assert_eq!(quietly("desktop-file-validate applications/city-hall.desktop"), "");
    assert_eq!(
        fs::read(share.join("icons/hicolor/128x128/apps/city-hall.png")).unwrap(),
        include_bytes!("../../../icons/128x128.png")
    );

    let page = |name: &str| quietly(&format!("LC_ALL=C.UTF-8 man --warnings -M man {name}"));
    assert!(page("agents-city").contains("agents-city-committee(1)"));
    let (page, help) = (page("city-hall"), quietly("../bin/city-hall --help"));
    for flag in help.split_whitespace().filter(|word| word.starts_with("--")) {
        assert!(page.contains(flag), "city-hall.1 does not describe {flag}");
    }

    let bash = r#"bash -c '. bash-completion/completions/agents-city
        COMP_WORDS=(agents-city committee hist) COMP_CWORD=2
        $(complete -p agents-city | grep -o "_agents[^ ]*") agents-city hist committee
        echo "$COMPREPLY"'"#;
    assert_eq!(quietly(bash), "history\n");
    let fish = "source fish/vendor_completions.d/agents-city.fish; complete -C 'agents-city commi'";
    assert!(quietly(&format!(r#"fish --no-config -c "{fish}""#)).starts_with("committee\t"));
    quietly("zsh -n zsh/vendor-completions/_agents-city");
}

#[test]
fn full_the_rpm_holds_the_same() {
    let sandbox = Sandbox::new();
    sandbox.folder("root");
    let root = install(&sandbox, r#"cat "$PACKAGES"/*.rpm | rpm2archive - | tar -xzC root"#);
    assert!(root.join("usr/share/zsh/site-functions/_agents-city").is_file());
    let version = sandbox.shell("root/usr/bin/agents-city --version").text();
    assert_eq!(version, format!("agents-city {VERSION}\n"));

    let needs = sandbox.shell(r#"rpm --query --requires --package "$PACKAGES"/*.rpm"#);
    let needs = needs.env("PACKAGES", prepared("packages")).text();
    assert!(needs.contains("bubblewrap") && needs.contains("libwebkit2gtk-4.1"), "{needs}");
}
