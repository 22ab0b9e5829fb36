//! The shortcut that the system itself follows when the owner logs in.

use std::{
    env,
    path::{Path, PathBuf},
};

use city_protocol::{Code, Error, Result};

use super::{bears, bundle::xml, desktop, entry, files, link::Link, signature, windows};

const APP: &str = "app.agents-city.hall";
const STARTUP: &str = r"Microsoft\Windows\Start Menu\Programs\Startup";
/// How a Linux desktop's own settings switch an entry off.
const SWITCHED_OFF: [&str; 2] = ["Hidden=true", "X-GNOME-Autostart-enabled=false"];

#[derive(Clone, Copy)]
enum System {
    Linux,
    MacOs,
    Windows,
}

pub struct Login {
    system: System,
    path: PathBuf,
    mark: String,
}

impl Login {
    /// The mark is letters and digits, and tells one home folder's from another's.
    pub fn here(mark: &str) -> Result<Self> {
        let folders = desktop::folders()?;
        let (system, folder) = match env::consts::OS {
            "macos" => (System::MacOs, folders.home_dir().join("Library/LaunchAgents")),
            "windows" => (System::Windows, folders.config_dir().join(STARTUP)),
            _ => (System::Linux, folders.config_dir().join("autostart")),
        };
        Ok(Self::within(&folder, system, mark))
    }

    fn within(folder: &Path, system: System, mark: &str) -> Self {
        let name = match system {
            System::Linux => format!("{APP}.{mark}.desktop"),
            System::MacOs => format!("{APP}.{mark}.plist"),
            System::Windows => format!("City Hall ({mark}).lnk"),
        };
        Self { system, path: folder.join(name), mark: mark.to_owned() }
    }

    pub fn is_on(&self) -> bool {
        let head = files::head(&self.path);
        bears(&self.path, &self.mark)
            && !String::from_utf8_lossy(&head).lines().any(|line| SWITCHED_OFF.contains(&line))
    }

    /// `program` is an absolute path.
    pub fn turn_on(&self, program: &str, arguments: &[String]) -> Result<()> {
        if self.path.symlink_metadata().is_ok() && !bears(&self.path, &self.mark) {
            let message = format!("{} was not made by City Hall.", self.path.display());
            return Err(Error::new(Code::Conflict, message, "Move it away, then try again."));
        }
        let bytes = match self.system {
            System::Linux if desktop::is_wsl() => {
                return Err(Error::new(
                    Code::Unavailable,
                    "WSL starts nothing when you log in to Windows.",
                    "Put a city's shortcut in Windows' Startup folder instead.",
                ));
            }
            System::Linux => self.entry(program, arguments).into_bytes(),
            System::MacOs => self.launch_agent(program, arguments).into_bytes(),
            System::Windows => {
                let arguments = &windows::command_line(arguments.iter().map(String::as_str));
                let description = &signature(&self.mark);
                Link { target: program, arguments, description, icon: program, has_console: false }
                    .bytes()?
            }
        };
        files::write(&self.path, &bytes, files::PLAIN)
    }

    pub fn turn_off(&self) -> Result<()> {
        if bears(&self.path, &self.mark) { files::remove(&self.path) } else { Ok(()) }
    }

    fn entry(&self, program: &str, arguments: &[String]) -> String {
        entry::text(&[
            ("Type", "Application"),
            ("Name", "City Hall"),
            ("Comment", "Keeps your cities running, in the tray"),
            // The desktop passes over the entry once the app is uninstalled.
            ("TryExec", program),
            ("Exec", &entry::command_line(program, arguments)),
            ("Icon", "city-hall"),
            ("X-Agents-City", &signature(&self.mark)),
        ])
    }

    fn launch_agent(&self, program: &str, arguments: &[String]) -> String {
        let words = [program].into_iter().chain(arguments.iter().map(String::as_str));
        let words: String = words.map(|word| format!("<string>{}</string>", xml(word))).collect();
        let (mark, signature) = (&self.mark, signature(&self.mark));
        format!(
            r#"<?xml version="1.0" encoding="UTF-8"?>
<!-- {signature} -->
<plist version="1.0">
<dict>
  <key>Label</key><string>{APP}.{mark}</string>
  <key>AssociatedBundleIdentifiers</key><string>{APP}</string>
  <key>ProgramArguments</key><array>{words}</array>
  <key>ProcessType</key><string>Interactive</string>
  <key>RunAtLoad</key><true/>
</dict>
</plist>
"#
        )
    }
}

#[cfg(test)]
#[cfg(unix)]
mod tests {
    use std::{fs, process::Command};

    use serde_json::{Value, json};

    use super::*;

    const HOME: &str = r#"/O'Neil "R&D" <100%> $HOME 東京"#;

    /// What an outside reader finds once it is turned on.
    fn read_back(system: System, program: &str) -> Value {
        let folder = tempfile::tempdir().unwrap();
        let login = Login::within(folder.path(), system, "home1");
        login.turn_on(program, &["--tray", "--home", HOME].map(str::to_owned)).unwrap();
        assert!(login.is_on());
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../..");
        let mut python = Command::new(root.join(".tools/checkers/bin/python"));
        let read = python.arg(root.join("tools/checkers/read.py")).arg(&login.path).output();
        serde_json::from_slice(&read.expect("`./dev test` installs the readers").stdout).unwrap()
    }

    #[test]
    fn macos_gets_a_launch_agent() {
        let program = "/Applications/City Hall.app/Contents/MacOS/city-hall";
        let agent = read_back(System::MacOs, program);
        assert_eq!(agent["ProgramArguments"], json!([program, "--tray", "--home", HOME]));
        assert_eq!(agent["RunAtLoad"], true);
    }

    #[test]
    fn windows_gets_a_link() {
        let program = r"C:\Users\Zoë\AppData\Local\City Hall\city-hall.exe";
        let link = read_back(System::Windows, program);
        assert_eq!(link["target"], program);
        assert_eq!(link["arguments"], r#"--tray --home "/O'Neil \"R&D\" <100"%"> $HOME 東京""#);
    }

    #[test]
    fn the_desktop_may_switch_it_off_and_a_strangers_file_stays() {
        let folder = tempfile::tempdir().unwrap();
        let login = Login::within(folder.path(), System::Linux, "home1");
        login.turn_on("/usr/bin/city-hall", &[]).unwrap();
        fs::write(&login.path, fs::read_to_string(&login.path).unwrap() + "Hidden=true\n").unwrap();
        assert!(!login.is_on());
        login.turn_on("/usr/bin/city-hall", &[]).unwrap();
        assert!(login.is_on());

        fs::write(&login.path, "theirs").unwrap();
        assert_eq!(login.turn_on("/usr/bin/city-hall", &[]).unwrap_err().code, Code::Conflict);
        login.turn_off().unwrap();
        assert_eq!(fs::read_to_string(&login.path).unwrap(), "theirs");
    }
}
