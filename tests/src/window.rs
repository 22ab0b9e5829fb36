//! The real `city-hall` on a screen of its own, used as a person would use it.

#![expect(clippy::unwrap_used, reason = "a harness fails its test by panicking")]

mod app;
mod desktop;
mod notifications;

use std::{
    fs,
    path::{Path, PathBuf},
    thread,
    time::{Duration, Instant},
};

use base64::prelude::*;
use minreq::Method;
use serde_json::{Value, json};

use self::desktop::Desktop;
pub use self::{app::App, notifications::Notifications};
use crate::sandbox::{Sandbox, program, wait_for};

/// The test has a network to itself, so any port is free.
const DRIVER_PORT: u16 = 4444;
const FOLDER_DIALOG: &str = "^Choose a folder$";

#[derive(Clone, Copy, PartialEq)]
pub enum Renderer {
    /// The one that the program chooses for this computer.
    Chosen,
    /// The one that most owners get, even if it has to emulate their graphics card.
    AsWithCard,
}

/// Every method waits until the page lets it act. If the test fails, dropping the window saves a
/// screenshot in `test-results/`.
pub struct Window<'a> {
    /// When the program was started.
    pub launched: Instant,
    session: String,
    desktop: Desktop<'a>,
}

impl<'a> Window<'a> {
    /// Opens the app in the sandbox's home. The test must be [`isolated`](crate::isolated).
    pub fn open(sandbox: &'a Sandbox) -> Self {
        Self::open_program(sandbox, &program("city-hall"), Renderer::AsWithCard)
    }

    pub fn open_program(sandbox: &'a Sandbox, app: &Path, renderer: Renderer) -> Self {
        let mut desktop = Desktop::start(sandbox);
        let mut driver = desktop.command("WebKitWebDriver");
        driver.arg(format!("--port={DRIVER_PORT}")).env("TAURI_WEBVIEW_AUTOMATION", "true");
        if renderer == Renderer::AsWithCard {
            driver.env("WEBKIT_DISABLE_DMABUF_RENDERER", "0");
        }
        desktop.keep(driver);
        wait_for("WebKitWebDriver", || send(Method::Get, "/status", None).ok());

        let app = json!({ "webkitgtk:browserOptions": { "binary": app } });
        let wanted = json!({ "capabilities": { "alwaysMatch": app } });
        let launched = Instant::now();
        let opened = send(Method::Post, "/session", Some(wanted)).unwrap();
        let session = format!("/session/{}", opened["sessionId"].as_str().unwrap());
        Self { launched, session, desktop }
    }

    /// Presses the button or link with exactly this text.
    #[track_caller]
    pub fn press(&self, label: &str) {
        assert!(!label.contains('"'), "XPath cannot quote {label}");
        let enabled = "not(ancestor-or-self::*[@disabled or @data-held])";
        let path =
            format!(r#"//*[self::button or self::a][normalize-space()="{label}"][{enabled}]"#);
        wait_for(&format!("“{label}”"), || self.act("xpath", &path, "click", json!({})));
    }

    #[track_caller]
    pub fn click(&self, selector: &str) {
        wait_for(selector, || self.act("css selector", selector, "click", json!({})));
    }

    #[track_caller]
    pub fn type_into(&self, selector: &str, text: &str) {
        wait_for(selector, || self.act("css selector", selector, "value", json!({ "text": text })));
    }

    /// Waits until the first match shows these words, and gives all of its text.
    #[track_caller]
    pub fn shows(&self, selector: &str, words: &str) -> String {
        let what = format!("“{words}” in {selector}");
        wait_for(&what, || self.text(selector).filter(|text| text.contains(words)))
    }

    /// What the first match shows just now, or holds if it is a field.
    pub fn text(&self, selector: &str) -> Option<String> {
        let script = "const it = document.querySelector(arguments[0]);
            return it?.matches('input, textarea') ? it.value : it?.innerText";
        let text = self.post("execute/sync", json!({ "script": script, "args": [selector] }))?;
        text.as_str().map(str::to_owned)
    }

    /// Answers the system's folder dialog, which must be open or about to open.
    #[track_caller]
    pub fn choose_folder(&self, path: &str) {
        let find = || self.desktop.xdotool(&["search", "--onlyvisible", "--name", FOLDER_DIALOG]);
        let dialog = wait_for("the folder dialog", find);
        // GTK gives no sign that it is ready for a key, so the keys are typed until it has closed.
        // It opens on "Recent", which takes no path, and Return would pick a subfolder.
        let steps: [&[&str]; 5] = [
            &["windowfocus", dialog.trim()],
            &["key", "alt+Home"],
            &["key", "ctrl+l", "ctrl+a"],
            &["type", path],
            &["key", "alt+o"],
        ];
        wait_for("the folder dialog to close", || {
            steps.iter().find_map(|step| {
                self.desktop.xdotool(step);
                thread::sleep(Duration::from_millis(400));
                find().is_none().then_some(())
            })
        });
    }

    /// Asks of the shell what the page would, and gives its answer or its refusal.
    pub fn invoke(&self, command: &str, input: Value) -> Value {
        let script = "const [command, input, done] = arguments;
            __TAURI_INTERNALS__.invoke(command, input).then(done, done)";
        self.post("execute/async", json!({ "script": script, "args": [command, input] })).unwrap()
    }

    pub fn launch_again(&self, args: &[&str]) {
        self.desktop.launch_again(args);
    }

    /// Waits until the app has a window with this title, which need not be this one.
    #[track_caller]
    pub fn has_beside_it(&self, title: &str) {
        let search = ["search", "--onlyvisible", "--name", &format!("^{title}$")];
        wait_for(&format!("the window “{title}”"), || self.desktop.xdotool(&search));
    }

    /// Saves the page as `test-results/NAME.png`. WebDriver can do so only [`Renderer::AsWithCard`].
    pub fn screenshot(&self, name: &str) {
        // The screen lags the page by a frame or two, and then by any transition.
        let painted = "requestAnimationFrame(() => setTimeout(arguments[0], 250))";
        self.post("execute/async", json!({ "script": painted, "args": [] }));
        let image = send(Method::Get, &format!("{}/screenshot", self.session), None).unwrap();
        fs::write(picture(name), BASE64_STANDARD.decode(image.as_str().unwrap()).unwrap()).unwrap();
    }

    fn act(&self, using: &str, value: &str, action: &str, input: Value) -> Option<()> {
        let found = self.post("element", json!({ "using": using, "value": value }))?;
        let element = found.as_object()?.values().next()?.as_str()?;
        self.post(&format!("element/{element}/{action}"), input).map(drop)
    }

    fn post(&self, path: &str, input: Value) -> Option<Value> {
        send(Method::Post, &format!("{}/{path}", self.session), Some(input)).ok()
    }
}

impl Drop for Window<'_> {
    fn drop(&mut self) {
        if thread::panicking() {
            // The whole screen, since the fault may be in a dialog.
            let name = self.desktop.photograph();
            let page = self.text("body").unwrap_or_default();
            eprintln!("The window, saved as test-results/{name}.png, showed:\n{page}");
        }
        send(Method::Delete, &self.session, None).ok();
    }
}

fn picture(name: &str) -> PathBuf {
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../test-results/{name}.png"));
    file.parent().map(fs::create_dir_all);
    file
}

/// One WebDriver command.
fn send(method: Method, path: &str, input: Option<Value>) -> Result<Value, String> {
    let request = minreq::Request::new(method, format!("http://127.0.0.1:{DRIVER_PORT}{path}"));
    let body = input.map(|input| input.to_string()).unwrap_or_default();
    let response = request.with_body(body).with_timeout(90).send().map_err(|it| it.to_string())?;
    let mut reply: Value = serde_json::from_slice(response.as_bytes()).unwrap_or_default();
    if response.status_code == 200 { Ok(reply["value"].take()) } else { Err(reply.to_string()) }
}
