//! Starting at login, and being told of things with no window open.

use std::{fs, os::unix::fs::symlink};

use city_protocol::frame::variable;
use city_tests::{
    isolated,
    sandbox::{Sandbox, wait_for},
    window::{App, Window},
};
use serde_json::json;

use crate::town::text;

#[test]
fn full_started_at_login_it_runs_the_core_and_tells_of_a_matter_with_no_window() {
    isolated(|| {
        let sandbox = Sandbox::new();
        let home = sandbox.folder("my 100% \"own\" cities");
        let sandbox = sandbox.with_env(variable::HOME, &home);
        sandbox.json(["cities", "create", "Bakery"]);
        let autostart = sandbox.folder(".config/autostart");
        let entries = || Vec::from_iter(fs::read_dir(&autostart).unwrap().flatten());

        let window = Window::open(&sandbox);
        window.has_beside_it("Bakery");
        let turn = |on: bool| {
            assert_eq!(window.invoke("start_at_login", json!({ "on": on })), json!(null));
            assert_eq!(window.invoke("starts_at_login", json!({})), on);
        };
        turn(true);
        let entry = entries().pop().unwrap().path();
        let validated = sandbox.shell(r#"desktop-file-validate "$ENTRY""#).env("ENTRY", &entry);
        assert_eq!(validated.text(), "");
        let kept = sandbox.write("kept.desktop", fs::read(&entry).unwrap());
        turn(false);
        assert!(entries().is_empty());
        drop(window);
        sandbox.json(["core", "stop"]);

        let app = App::log_in(&sandbox, &kept);
        wait_for("a core", || sandbox.json(["core", "status"])["pid"].as_u64());
        sandbox.json(["task", "open", "--title", "SECRET", "--deadline", "2020-01-01"]);
        let need = wait_for("a need", || sandbox.json(["inbox"])["needs"].get(0).cloned());
        assert_eq!(need["about"]["type"], "matter");
        app.notifies("Bakery needs you");
        assert!(!app.notifies(text(&need["title"])).contains("SECRET"));
        assert_eq!(app.windows(), 0);

        let link = sandbox.user_home().join("link");
        symlink(&home, &link).unwrap();
        app.launch_again(&["--home", &format!("{}/", link.display())]);
        app.has_in_front("Bakery");
    });
}
