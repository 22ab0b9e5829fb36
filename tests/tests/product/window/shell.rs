//! What the shell does around the page: its windows, its tray and its notifications.

use std::{fs, path::Path};

use city_tests::{
    isolated,
    sandbox::{Sandbox, wait_for},
    window::{App, Notifications, Window},
};
use serde_json::{Value, json};

use crate::town::text;

#[test]
fn the_page_gets_a_strict_policy_no_capability_and_only_these_commands() {
    let shell = Path::new(env!("CARGO_MANIFEST_DIR")).join("../src-tauri");
    let read = |name: &str| fs::read_to_string(shell.join(name)).unwrap();
    let config: Value = serde_json::from_str(&read("tauri.conf.json")).unwrap();
    let keys = |it: &Value| Vec::from_iter(it.as_object().unwrap().keys().cloned());

    // Any other key, such as the asset protocol or a global Tauri object, gives the page more.
    let security = &config["app"]["security"];
    assert_eq!(keys(&config["app"]), ["security"]);
    assert_eq!(keys(security), ["capabilities", "csp"]);
    assert_eq!(security["capabilities"], json!([]));
    assert!(config.get("plugins").is_none());
    assert!(!shell.join("capabilities").exists(), "Tauri grants all that this folder holds");

    let policy: Vec<_> = text(&security["csp"]).split("; ").collect();
    let strict = [
        "default-src 'self'",
        "script-src 'self'",
        "style-src 'self' 'unsafe-inline'",
        "img-src 'self' data:",
        "connect-src ipc: http://ipc.localhost ws://127.0.0.1:*",
        "object-src 'none'",
        "frame-src 'none'",
        "base-uri 'none'",
        "form-action 'none'",
    ];
    assert_eq!(policy, strict);

    let named = |source: &str, prefix: &str| -> Vec<String> {
        let rests = source.lines().filter_map(|line| line.trim().strip_prefix(prefix));
        rests.filter_map(|rest| rest.split([' ', '.', ',']).next()).map(str::to_owned).collect()
    };
    assert_eq!(named(&read("Cargo.toml"), "tauri-plugin-"), ["dialog", "shell", "single-instance"]);
    assert_eq!(
        named(&read("src/main.rs"), "commands::"),
        [
            "endpoint",
            "choose",
            "choose_destination",
            "open_link",
            "open_city",
            "hold_city",
            "set_icon",
            "print",
            "starts_at_login",
            "start_at_login"
        ]
    );
}

#[test]
fn the_page_cannot_start_the_sidecar_and_the_core_outlives_the_window() {
    isolated(|| {
        let sandbox = Sandbox::new();
        let window = Window::open(&sandbox);
        let core = window.invoke("endpoint", json!({}))["pid"].as_u64().unwrap();
        let run = json!({ "program": "agents-city", "args": [], "options": { "sidecar": true } });
        for verb in ["execute", "spawn", "open"] {
            let refusal = window.invoke(&format!("plugin:shell|{verb}"), run.clone());
            assert!(text(&refusal).contains("not allowed"), "{refusal}");
        }
        drop(window);
        assert_eq!(sandbox.json(["core", "status"])["pid"], core);
    });
}

#[test]
fn full_a_notification_replaces_the_last_and_a_click_on_it_opens_a_window() {
    isolated(|| {
        let sandbox = Sandbox::with_city();
        let app = App::launch(&sandbox, &["--tray", "--safe-graphics"]);
        let mut notifications = Notifications::serve(&app);
        for (id, replaced) in [(7, 0), (8, 7)] {
            sandbox.json(["task", "open", "--title", "Late", "--deadline", "2020-01-01"]);
            assert_eq!(notifications.accept(id), replaced);
        }
        assert_eq!(app.windows(), 0);
        wait_for("a window", || {
            notifications.click(8);
            (app.windows() > 0).then_some(())
        });
    });
}

#[test]
fn full_work_outlasts_the_windows_and_the_owner_is_told() {
    isolated(|| {
        let sandbox = Sandbox::new();
        let bakery = sandbox.json(["cities", "create", "Bakery & <b>Sons"]);
        let studio = sandbox.json(["cities", "create", "Studio"]);
        let (bakery, studio) = (text(&bakery["id"]), text(&studio["id"]));
        let steps = json!([{ "permission": "echo SECRET" }, { "permission": "echo AGAIN" },
            { "say": "All baked." }]);
        sandbox.add_scripted("seat", &json!({ "rules": [{ "steps": steps }] }));
        sandbox.json(["seat", "--approvals", "ask"]);
        let allow = || {
            let first = || sandbox.json(["permissions", "list"]).get(0).cloned();
            sandbox.json(["permissions", "allow", text(&wait_for("a request", first)["id"])]);
        };

        let mut app = App::launch(&sandbox, &["--city", bakery, "--safe-graphics"]);
        app.has_in_front("Bakery & <b>Sons");
        app.launch_again(&["--city", studio, "--hall"]);
        app.has_in_front("Studio");
        app.launch_again(&["--city", bakery]);
        app.has_in_front("Bakery & <b>Sons");
        assert_eq!(app.windows(), 2);

        // Only its page gives a window its title. `core status` starts no core.
        sandbox.kill_core();
        wait_for("a new core", || sandbox.json(["core", "status"])["pid"].as_u64());
        sandbox.json(["cities", "rename", "Bread"]);
        app.has_in_front("Bread");

        app.close_front();
        app.has_in_front("Studio");
        app.minimise_front();
        sandbox.json(["ask", "Bake"]);
        app.notifies("Bread needs you");
        app.notifies("Chair wants to run a command");
        app.choose_in_tray("Needs you (1)");
        app.has_in_front("Studio");

        app.close_front();
        app.notifies("Your agents are still working");
        allow();
        allow();
        let heard = app.notifies("Your agents have finished");
        assert!(!heard.contains("SECRET") && !heard.contains("AGAIN"), "{heard}");
        app.ends();
        assert!(sandbox.cli(["conversation", "--agent", "seat"]).text().contains("All baked."));
    });
}

#[test]
fn full_the_tray_pauses_every_city_and_an_idle_app_ends_with_its_window() {
    isolated(|| {
        let sandbox = Sandbox::with_city();
        sandbox.json(["cities", "create", "Studio"]);
        let mut app = App::launch(&sandbox, &[]);
        app.has_in_front("Product");
        app.choose_in_tray("Studio");
        app.has_in_front("Studio");
        app.choose_in_tray("Pause all cities");
        for city in ["Product", "Studio"] {
            wait_for("a pause", || {
                sandbox.json(["status", "--city", city])["paused"].as_str().map(drop)
            });
        }
        app.close_front();
        app.has_in_front("Product");
        app.close_front();
        app.ends();
    });
}

#[test]
fn full_a_second_launch_turns_the_page_and_the_switcher_opens_a_window() {
    isolated(|| {
        let sandbox = Sandbox::new();
        let bakery = sandbox.json(["cities", "create", "Bakery"]);
        sandbox.json(["cities", "create", "Studio"]);
        let window = Window::open(&sandbox);
        window.has_beside_it("Bakery");
        window.launch_again(&["--city", text(&bakery["id"]), "--hall"]);
        window.shows("button[aria-label='Show the chair']", "Chair");
        window.launch_again(&["--city", text(&bakery["id"])]);
        window.shows("button[aria-label='Give the map the room']", "");

        window.click("button[aria-label='Bakery: switch city']");
        // A menu that is still opening takes the focus, and so shuts its submenu.
        wait_for("the other cities", || {
            window.click("[role=menuitem][aria-haspopup]");
            window.text("[data-dropdown-menu-sub-content]")
        });
        window.screenshot("window/own-window");
        window.click("[data-dropdown-menu-sub-content] [role=menuitem]");
        window.has_beside_it("Studio");
    });
}
