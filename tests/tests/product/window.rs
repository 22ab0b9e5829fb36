//! The real window, on the real core.

#![cfg(target_os = "linux")]

mod decision;
mod login;
mod shell;

use city_tests::{
    isolated,
    sandbox::{Sandbox, wait_for},
    window::Window,
};
use serde_json::json;

const MESSAGE: &str = "textarea[aria-label='Message to Chair']";

#[test]
fn the_demo_says_that_it_is_scripted_and_the_window_outlives_its_core() {
    isolated(|| {
        let sandbox = Sandbox::new();
        let window = Window::open(&sandbox);
        window.press("Watch a demo");
        window.shows("section[aria-label=Demo]", "scripted: no AI is involved");
        window.shows("main", "Open the record");
        window.screenshot("window/demo");
        window.press("Leave the demo");
        window.press("Delete the demo");

        sandbox.json(["cities", "create", "Bakery"]);
        sandbox
            .add_scripted("seat", &json!({ "rules": [{ "steps": [{ "say": "Still here." }] }] }));
        window.type_into(MESSAGE, "Are you there?");

        // `core status` starts nothing, so the next core is one that the window started.
        sandbox.kill_core();
        wait_for("a new core", || sandbox.json(["core", "status"])["pid"].as_u64());
        wait_for("the window to reconnect", || {
            window.text("body").filter(|page| !page.contains("Reconnecting"))
        });
        window.shows(MESSAGE, "Are you there?");
        window.press("Send");
        window.shows("main", "Still here.");
    });
}
