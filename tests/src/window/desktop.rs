//! An X screen and a D-Bus session that only one test can reach.

use std::{
    io::{BufRead, BufReader},
    path::Path,
    process::{Child, Command, Stdio},
    thread,
};

use super::picture;
use crate::{
    isolation::assert_isolated,
    sandbox::{Sandbox, program},
};

/// GTK's folder dialog is more than 800 pixels tall.
const SCREEN: &str = "1280x1024x24";
pub const BUS: &str = "unix:abstract=session";

pub struct Desktop<'a> {
    sandbox: &'a Sandbox,
    variables: Vec<(&'static str, String)>,
    programs: Vec<Child>,
}

impl<'a> Desktop<'a> {
    /// Both listen on abstract sockets alone, which belong to the test's network namespace. A
    /// socket file in `/tmp` could take the place of the real desktop's.
    pub fn start(sandbox: &'a Sandbox) -> Self {
        assert_isolated();
        let variables = vec![("LANG", "C.UTF-8".to_owned()), ("NO_AT_BRIDGE", "1".to_owned())];
        let mut desktop = Self { sandbox, variables, programs: Vec::new() };

        let screen = ["-displayfd", "1", "-nolisten", "unix", "-noreset", "-screen", "0", SCREEN];
        let display = desktop.serve("Xvfb", &screen);
        desktop.variables.push(("DISPLAY", format!(":{display}")));

        let session = ["--session", &format!("--address={BUS}"), "--print-address"];
        let address = desktop.serve("dbus-daemon", &session);
        desktop.variables.push(("DBUS_SESSION_BUS_ADDRESS", address));
        desktop
    }

    pub fn command(&self, program: impl AsRef<Path>) -> Command {
        let mut command = self.sandbox.command(program);
        command.envs(self.variables.iter().cloned());
        command
    }

    /// Starts a program that lasts as long as the desktop.
    pub fn keep(&mut self, mut command: Command) -> &mut Child {
        let started = command.spawn().unwrap_or_else(|cause| {
            panic!(
                "{:?} did not start, and `./dev test` installs it: {cause}",
                command.get_program()
            )
        });
        self.programs.push(started);
        self.programs.last_mut().unwrap()
    }

    /// What it printed, if it succeeded.
    pub fn xdotool(&self, args: &[&str]) -> Option<String> {
        let output =
            self.command("xdotool").args(args).output().expect("xdotool must be installed");
        output.status.success().then(|| String::from_utf8_lossy(&output.stdout).into_owned())
    }

    /// Starts `city-hall`, which must hand over to the one that is running, and end.
    pub fn launch_again(&self, args: &[&str]) {
        assert!(self.command(program("city-hall")).args(args).status().unwrap().success());
    }

    /// Saves the whole screen in `test-results/`, and gives the name, which is the test's.
    pub fn photograph(&self) -> String {
        let name = thread::current().name().unwrap_or("window").replace("::", "-");
        let mut import = self.command("import");
        import.args(["-silent", "-window", "root"]).arg(picture(&name)).status().ok();
        name
    }

    /// Starts a server, and gives the line that it prints when it is ready.
    fn serve(&mut self, program: &str, args: &[&str]) -> String {
        let mut command = self.command(program);
        // D-Bus reports every service that it starts.
        command.args(args).stdout(Stdio::piped()).stderr(Stdio::null());
        let output = BufReader::new(self.keep(command).stdout.as_mut().unwrap());
        output.lines().next().unwrap_or_else(|| panic!("{program} ended at once.")).unwrap()
    }
}

impl Drop for Desktop<'_> {
    fn drop(&mut self) {
        for program in self.programs.iter_mut().rev() {
            program.kill().and_then(|()| program.wait()).ok();
        }
    }
}
