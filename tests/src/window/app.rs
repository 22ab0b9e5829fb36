//! The real `city-hall` under a window manager, seen from outside: its windows, its tray and its
//! notifications. The desktop has no tray or notification service, only a listener on its bus.

use std::{
    fs::{self, File},
    path::{Path, PathBuf},
    process::{Child, Command},
    thread,
};

use city_protocol::frame::variable;

use super::desktop::Desktop;
use crate::sandbox::{Sandbox, program, wait_for};

pub struct App<'a> {
    process: Child,
    heard: PathBuf,
    desktop: Desktop<'a>,
}

impl<'a> App<'a> {
    /// The test must be [`isolated`](crate::isolated).
    pub fn launch(sandbox: &'a Sandbox, args: &[&str]) -> Self {
        Self::start(sandbox, &program("city-hall"), |app| app.args(args))
    }

    /// Follows a desktop entry as a desktop does at login, knowing nothing of home or owner.
    pub fn log_in(sandbox: &'a Sandbox, entry: &Path) -> Self {
        Self::start(sandbox, Path::new("gio"), |gio| {
            gio.arg("launch").arg(entry).env_remove(variable::HOME).env_remove(variable::USER)
        })
    }

    fn start(
        sandbox: &'a Sandbox,
        program: &Path,
        with: impl FnOnce(&mut Command) -> &mut Command,
    ) -> Self {
        let mut desktop = Desktop::start(sandbox);
        desktop.keep(desktop.command("openbox"));
        wait_for("the window manager", || desktop.xdotool(&["get_num_desktops"]));

        let heard = sandbox.user_home().join("notifications.txt");
        let mut listener = desktop.command("dbus-monitor");
        listener.arg("interface=org.freedesktop.Notifications,member=Notify");
        listener.stdout(File::create(&heard).unwrap());
        desktop.keep(listener);
        // A connection gives up its name when it becomes a monitor.
        wait_for("the listener", || fs::read_to_string(&heard).unwrap().find("NameLost"));

        let process = with(&mut desktop.command(program)).spawn().unwrap();
        Self { process, heard, desktop }
    }

    pub fn launch_again(&self, args: &[&str]) {
        self.desktop.launch_again(args);
    }

    /// Waits until the window with the focus has this title.
    #[track_caller]
    pub fn has_in_front(&self, title: &str) {
        let front = || self.desktop.xdotool(&["getactivewindow", "getwindowname"]);
        wait_for(&format!("“{title}” in front"), || {
            front().filter(|it| it.trim_end() == title)
        });
    }

    pub fn windows(&self) -> usize {
        let found = self.desktop.xdotool(&["search", "--onlyvisible", "--class", "city-hall"]);
        found.unwrap_or_default().lines().count()
    }

    pub fn close_front(&self) {
        self.desktop.xdotool(&["key", "alt+F4"]).unwrap();
    }

    pub fn minimise_front(&self) {
        self.desktop.xdotool(&["getactivewindow", "windowminimize", "--sync"]).unwrap();
    }

    /// Waits for a notification with these words, and gives all that has been heard.
    #[track_caller]
    pub fn notifies(&self, words: &str) -> String {
        let heard = || fs::read_to_string(&self.heard).ok().filter(|it| it.contains(words));
        wait_for(&format!("the notification “{words}”"), heard)
    }

    /// Waits until the tray's menu has this item, and chooses it, as a desktop's panel does.
    #[track_caller]
    pub fn choose_in_tray(&self, label: &str) {
        wait_for(&format!("“{label}” in the tray"), || {
            let menu =
                self.ask_menu("GetLayout", &["int32:0", "int32:-1", "array:string:label"])?;
            let (before, _) = menu.split_once(&format!("string \"{label}\""))?;
            let id = before.rsplit_once("int32 ")?.1.split_whitespace().next()?;
            let click = [&format!("int32:{id}"), "string:clicked", "variant:int32:0", "uint32:0"];
            self.ask_menu("Event", &click)
        });
    }

    /// Waits until the app has ended by itself.
    #[track_caller]
    pub fn ends(&mut self) {
        assert!(wait_for("the app to end", || self.process.try_wait().unwrap()).success());
    }

    fn ask_menu(&self, method: &str, args: &[&str]) -> Option<String> {
        let mut send = self.desktop.command("dbus-send");
        send.arg(format!("--dest=org.kde.StatusNotifierItem-{}-1", self.process.id()));
        send.args(["--print-reply", "/MenuBar", &format!("com.canonical.dbusmenu.{method}")]);
        let output = send.args(args).output().unwrap();
        output.status.success().then(|| String::from_utf8_lossy(&output.stdout).into_owned())
    }
}

impl Drop for App<'_> {
    fn drop(&mut self) {
        if thread::panicking() {
            self.desktop.photograph();
            eprintln!("Notifications:\n{}", fs::read_to_string(&self.heard).unwrap_or_default());
        }
        self.process.kill().and_then(|()| self.process.wait()).ok();
    }
}
