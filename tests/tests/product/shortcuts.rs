//! Shortcuts on Linux and under WSL, as others' checkers and launchers find them.

#![cfg(target_os = "linux")]
#![expect(clippy::unwrap_used, reason = "a helper fails its test by panicking")]

use std::{
    fs,
    io::{BufRead, BufReader},
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
};

use city_protocol::{Code, frame::variable};
use city_tests::{
    isolated,
    sandbox::{Sandbox, install_programs, program, wait_for},
};
use serde_json::{Value, json};

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");
const HOSTILE: &str = r#"O'Neil "R&D" 100%u $(touch x) `id` a/b\n; 東京"#;
const ICONS: &str = ".local/share/agents-city/icons";
const MENU: &str = ".local/share/applications";

/// It must succeed, and complain of nothing.
fn printed(command: &mut Command) -> String {
    let output = command.output().expect("`./dev test` installs every checker");
    assert!(output.status.success() && output.stderr.is_empty(), "{command:?}: {output:?}");
    String::from_utf8(output.stdout).unwrap()
}

fn read(file: &Path) -> Value {
    let mut python = Command::new(format!("{ROOT}/.tools/checkers/bin/python"));
    serde_json::from_str(&printed(python.arg(format!("{ROOT}/tools/checkers/read.py")).arg(file)))
        .unwrap()
}

fn path(reply: Value) -> PathBuf {
    reply["path"].as_str().unwrap().into()
}

fn files(folder: impl AsRef<Path>) -> Vec<PathBuf> {
    folder.as_ref().read_dir().unwrap().map(|entry| entry.unwrap().path()).collect()
}

fn key(entry: &Path, key: &str) -> String {
    let text = fs::read_to_string(entry).unwrap();
    text.lines().find_map(|line| line.strip_prefix(key)?.strip_prefix('=')).unwrap().to_owned()
}

fn stand_in(sandbox: &Sandbox, name: &str, script: &str) {
    let file = sandbox.write(name, format!("#!/bin/sh\n{script}\n"));
    fs::set_permissions(file, fs::Permissions::from_mode(0o755)).unwrap();
}

fn with_bin_on_path(sandbox: Sandbox) -> Sandbox {
    let path = format!("{}:/usr/bin:/bin", sandbox.folder("bin").display());
    sandbox.with_env("PATH", path)
}

fn red_picture(sandbox: &Sandbox) {
    printed(sandbox.command("convert").args(["-size", "90x60", "xc:#c81e28", "red.png"]));
}

/// Launches as a desktop does, with none of our variables.
fn launch(sandbox: &Sandbox, entry: &Path, variables: &[(&str, &str)]) {
    let mut gio = sandbox.command("/usr/bin/gio");
    gio.env_remove(variable::HOME).env_remove(variable::USER).envs(variables.iter().copied());
    assert!(gio.arg("launch").arg(entry).stdout(Stdio::null()).status().unwrap().success());
}

#[test]
fn entries_are_valid_and_trusted_on_a_translated_desktop_and_in_the_menu() {
    let sandbox = with_bin_on_path(Sandbox::new());
    stand_in(&sandbox, "bin/gio", r#"echo "$*" >> ~/notes"#);
    sandbox.write(".config/user-dirs.dirs", "XDG_DESKTOP_DIR=\"$HOME/Área de trabalho\"\n");
    let (desktop, menu) = (sandbox.folder("Área de trabalho"), sandbox.user_home().join(MENU));
    sandbox.json(["cities", "create", HOSTILE]);

    let [chair, map] =
        [&["shortcut"][..], &["shortcut", "--hall"]].map(|it| path(sandbox.json(it)));
    assert_eq!(path(sandbox.json(["shortcut"])), chair);
    assert_eq!((files(&desktop).len(), files(&menu).len()), (2, 2));
    let entries = [files(&desktop), files(&menu)].concat();
    assert_eq!(printed(Command::new("desktop-file-validate").args(entries)), "");
    assert_eq!(key(&chair, "Name"), HOSTILE.replace('\\', r"\\"));
    assert!(key(&map, "Exec").ends_with("--map") && !key(&map, "Exec").contains("--home"));
    assert_eq!(read(key(&chair, "Icon").as_ref())[0]["side"], 256);
    assert_ne!(chair.metadata().unwrap().permissions().mode() & 0o100, 0);
    let notes = fs::read_to_string(sandbox.user_home().join("notes")).unwrap();
    assert!(notes.contains(&format!("set {} metadata::trusted true", chair.display())), "{notes}");

    assert_eq!(path(sandbox.json(["shortcut", "--remove"])), chair);
    assert_eq!(files(&desktop), [map]);
    sandbox.json(["shortcut", "--hall", "--remove"]);
    assert!([desktop, menu, sandbox.user_home().join(ICONS)].iter().all(|it| files(it).is_empty()));
    assert_eq!(sandbox.json(["shortcut", "--remove"])["path"], Value::Null);
}

#[test]
fn a_launcher_passes_on_every_odd_path_as_it_is_and_with_no_display_the_browser_opens() {
    let sandbox = with_bin_on_path(Sandbox::new());
    let odd = sandbox.folder(format!("{HOSTILE} a=b\n"));
    let sandbox = sandbox.with_env(variable::HOME, odd.join("home"));
    install_programs(&odd);
    let note = r#"printf '%s|' "$AGENTS_CITY_HOME" "$AGENTS_CITY_USER" "$@" > ~/draft; mv ~/draft ~/opened"#;
    stand_in(&sandbox, odd.join("city-hall").to_str().unwrap(), note);
    stand_in(&sandbox, "bin/xdg-open", note);
    printed(sandbox.command(odd.join("agents-city")).args(["cities", "create", "First"]));
    let id = sandbox.json(["cities", "create", "Second"])["id"].as_str().unwrap().to_owned();
    let entry = path(sandbox.json(["shortcut", "Second", "--hall", "--to", "here"]));
    assert_eq!(printed(Command::new("desktop-file-validate").arg(&entry)), "");
    sandbox.json(["core", "stop"]);

    let opened = |variables| {
        let notes = sandbox.user_home().join("opened");
        fs::remove_file(&notes).ok();
        launch(&sandbox, &entry, variables);
        wait_for("a program to open", || fs::read_to_string(&notes).ok())
    };
    let window = format!("{}|tester|--city|{id}|--hall|", sandbox.home().display());
    assert_eq!(opened(&[("DISPLAY", "unused")]), window);
    assert!(opened(&[]).ends_with(&format!("&city={id}&focus=map|")));

    sandbox.json(["cities", "archive", "Second"]);
    assert_eq!(opened(&[("DISPLAY", "unused")]), window, "the Hall says that it has gone");
}

#[test]
fn shortcuts_follow_a_new_icon_and_name_unless_the_owner_deleted_them() {
    let sandbox = Sandbox::with_city();
    let [kept, deleted] = ["a", "b"].map(|to| path(sandbox.json(["shortcut", "--to", to])));
    fs::remove_file(&deleted).unwrap();
    red_picture(&sandbox);
    assert_eq!(sandbox.json(["icon", "--picture", "red.png"])["picture"], true);
    let icon = PathBuf::from(key(&kept, "Icon"));
    assert_eq!(read(&icon)[0]["middle"], json!([200, 30, 40, 255]));
    assert_eq!(files(sandbox.user_home().join(ICONS)), [icon]);

    sandbox.json(["cities", "rename", "Bakery"]);
    wait_for("the new name", || (key(&kept, "Name") == "Bakery").then_some(()));
    assert!(!deleted.exists());
}

#[test]
fn a_shortcut_follows_a_home_that_was_moved() {
    let sandbox = Sandbox::with_city();
    let entry = path(sandbox.json(["shortcut", "--to", "a"]));
    sandbox.json(["core", "stop"]);
    let script = "mv .agents-city elsewhere; export AGENTS_CITY_HOME=$HOME/elsewhere
        agents-city status >/dev/null
        for _ in $(seq 300); do grep -qs elsewhere a/*.desktop && break; sleep 0.1; done
        agents-city core stop";
    sandbox.shell(script).text();
    let entries = files(entry.parent().unwrap());
    assert!(matches!(&entries[..], [one] if key(one, "Exec").contains("elsewhere")), "{entries:?}");
}

#[test]
fn what_the_owner_put_in_place_of_ours_is_neither_replaced_nor_removed() {
    let sandbox = Sandbox::with_city();
    let entry = path(sandbox.json(["shortcut", "--to", "here"]));
    let theirs = [PathBuf::from(key(&entry, "Icon")), entry];
    theirs.iter().for_each(|file| fs::write(file, "theirs").unwrap());

    let second = path(sandbox.json(["shortcut", "--to", "here"]));
    assert_eq!(path(sandbox.json(["shortcut", "--remove", "--to", "here"])), second);
    assert!(!second.exists());
    assert!(theirs.iter().all(|file| fs::read_to_string(file).unwrap() == "theirs"));
}

#[test]
fn an_emblem_stays_the_same_and_a_refused_picture_changes_nothing() {
    let sandbox = Sandbox::with_city();
    let saved =
        |name| fs::read(path(sandbox.json(["icon", "--save", name, "--size", "32"]))).unwrap();
    let emblem = saved("first.png");
    assert_eq!(sandbox.refusal(["icon", "--save", "first.png"]).code, Code::Conflict);

    sandbox.json(["cities", "create", "Other"]);
    sandbox.json(["icon", "Other"]);
    sandbox.json(["cities", "rename", "Bakery"]);
    red_picture(&sandbox);
    sandbox.json(["icon", "--picture", "red.png"]);
    sandbox.write("notes.png", "Not a picture.");
    assert_eq!(sandbox.refusal(["icon", "--picture", "notes.png"]).code, Code::InvalidInput);
    assert_ne!(saved("second.png"), emblem);

    sandbox.json(["core", "stop"]);
    sandbox.json(["icon", "--emblem"]);
    assert_eq!(saved("third.png"), emblem);
    let token = sandbox.add_external("Counsel");
    assert_eq!(sandbox.cli(["shortcut"]).token(&token).refusal().code, Code::Forbidden);
}

/// Drive C: is `~/c`.
fn under_wsl() -> Sandbox {
    let sandbox = with_bin_on_path(Sandbox::new());
    stand_in(&sandbox, "bin/wslpath", r#"printf '%s\n' "$HOME/c${2#C:}" | tr '\\' /"#);
    let home = sandbox.user_home().join("50% & \"more\"");
    let sandbox = sandbox.with_env("WSL_DISTRO_NAME", "Ubuntu-24.04").with_env("USER", "tester");
    sandbox.with_env(variable::HOME, home)
}

#[test]
fn under_wsl_a_link_lands_on_the_desktop_that_windows_names() {
    let sandbox = under_wsl();
    let folders =
        r"'C:\Users\é\OneDrive\Área de Trabalho' 'C:\Users\é\AppData\Local' 'C:\WINDOWS\system32'";
    stand_in(&sandbox, "bin/powershell.exe", &format!(r"printf '%s\r\n' {folders}"));
    let desktop = sandbox.folder("c/Users/é/OneDrive/Área de Trabalho");
    let id = sandbox.json(["cities", "create", HOSTILE])["id"].as_str().unwrap().to_owned();

    let file = path(sandbox.json(["shortcut"]));
    assert_eq!(file, desktop.join("O'Neil R&D 100%u $(touch x) `id` a b n; 東京.lnk"));
    let link = read(&file);
    assert_eq!(link["target"], r"C:\WINDOWS\system32\wsl.exe");
    let (arguments, user_home) =
        (link["arguments"].as_str().unwrap(), sandbox.user_home().display());
    assert!(arguments.starts_with("--distribution Ubuntu-24.04 --user tester --exec "));
    let ending =
        format!(r#" hall --city {id} --owner tester --home "{user_home}/50"%" & \"more\"""#);
    assert!(arguments.ends_with(&ending), "{arguments}");
    let icon = link["icon"].as_str().unwrap().replace("C:", "c").replace('\\', "/");
    let icon = sandbox.user_home().join(icon);
    assert_eq!(read(&icon)[5]["side"], 256);

    sandbox.json(["cities", "rename", "Bakery"]);
    wait_for("the new name", || (files(&desktop) == [desktop.join("Bakery.lnk")]).then_some(()));
    sandbox.json(["shortcut", "--remove"]);
    assert!(files(&desktop).is_empty() && !icon.exists());
}

#[test]
fn under_wsl_with_no_interop_it_is_a_batch_file() {
    let sandbox = under_wsl();
    sandbox.json(["cities", "create", "Bakery"]);
    assert!(sandbox.refusal(["shortcut"]).hint.contains("--to"));

    let desktop = sandbox.folder("c/Users/tester/Desktop");
    assert_eq!(path(sandbox.json(["shortcut"])), desktop.join("Bakery.cmd"));
    let batch = fs::read_to_string(desktop.join("Bakery.cmd")).unwrap();
    assert!(batch.contains(r#"wsl.exe" --distribution Ubuntu-24.04 --user tester --exec "#));
    assert!(batch.contains("/50^\"%%^\" ^& \\^\"more\\^\"^\"\r\n"), "{batch}");
    sandbox.json(["shortcut", "--remove"]);
    assert!(files(&desktop).is_empty());
}

/// Starts a server, and gives the line that it prints when it is ready.
fn serve(sandbox: &Sandbox, line: &str) -> (Child, String) {
    let mut words = line.split(' ');
    let mut command = sandbox.command(words.next().unwrap());
    let mut server = command.args(words).stdout(Stdio::piped()).spawn().unwrap();
    let ready = BufReader::new(server.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
    (server, ready)
}

#[test]
fn full_a_real_launch_opens_the_right_city_with_its_icon_and_a_second_opens_no_other() {
    isolated(|| {
        let sandbox = Sandbox::new();
        let home = sandbox.user_home().join("other $home 100%");
        let sandbox = sandbox.with_env(variable::HOME, home);
        program("city-hall");
        red_picture(&sandbox);
        sandbox.json(["cities", "create", "Abbey"]);
        sandbox.json(["cities", "create", "Harbour"]);
        sandbox.json(["icon", "Harbour", "--picture", "red.png"]);
        let [abbey, harbour] = ["Abbey", "Harbour"].map(|it| path(sandbox.json(["shortcut", it])));
        sandbox.json(["cities", "rename", "Harbour", "Port"]);
        sandbox.json(["core", "stop"]);

        let screen = "Xvfb -displayfd 1 -nolisten unix -noreset -screen 0 1280x1024x24";
        let bus = "dbus-daemon --session --address=unix:abstract=session --print-address";
        let mut servers = [screen, bus].map(|line| serve(&sandbox, line));
        let display = format!(":{}", servers[0].1);
        let desktop = [("DISPLAY", &*display), ("DBUS_SESSION_BUS_ADDRESS", &servers[1].1)];
        let ask = |program: &str, words: &[&str]| {
            let output = sandbox.command(program).args(words).envs(desktop).output().unwrap();
            String::from_utf8_lossy(&output.stdout).into_owned()
        };
        let windows = |city: &str| -> Vec<String> {
            let found = ask("xdotool", &["search", "--onlyvisible", "--name", &format!("^{city}")]);
            found.lines().map(str::to_owned).collect()
        };

        launch(&sandbox, &harbour, &desktop);
        let port = wait_for("Port's window", || windows("Port").pop());
        assert!(windows("Abbey").is_empty());
        wait_for("the city's icon on its window", || {
            let icon = ask("xprop", &["-id", &port, "-notype", "32c", "_NET_WM_ICON"]);
            icon.contains(&0xff_c8_1e_28_u32.to_string()).then_some(())
        });

        launch(&sandbox, &harbour, &desktop);
        launch(&sandbox, &abbey, &desktop);
        wait_for("Abbey's window", || windows("Abbey").pop());
        assert_eq!(windows("Port"), [port]);
        for (server, _) in &mut servers {
            server.kill().and_then(|()| server.wait()).unwrap();
        }
    });
}
