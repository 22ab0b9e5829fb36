//! Which system this is, and where it keeps shortcuts.

use std::{
    env,
    path::{Path, PathBuf},
    process::Command,
};

use city_protocol::{Code, Error, Result};
use directories::{BaseDirs, UserDirs};

/// OneDrive moves the desktop and translates its name, so only Windows knows where it is.
const ASK_WINDOWS: &str = "[Console]::OutputEncoding = [Text.Encoding]::UTF8; \
    'Desktop', 'LocalApplicationData', 'System' | ForEach-Object { [Environment]::GetFolderPath($_) }";

#[derive(Debug, Clone)]
pub struct Desktop {
    pub system: System,
    /// A server has none.
    pub desktop: Option<PathBuf>,
    /// The folder of the applications menu, on Linux.
    pub menu: Option<PathBuf>,
    /// Our own folder for icons.
    pub icons: PathBuf,
}

#[derive(Debug, Clone)]
pub enum System {
    Linux,
    MacOs,
    Windows,
    Wsl(Wsl),
}

#[derive(Debug, Clone)]
pub struct Wsl {
    pub(super) distribution: Option<String>,
    pub(super) user: Option<String>,
    /// Unknown without interop.
    pub(super) windows: Option<WindowsFolders>,
}

/// As Windows spells them.
#[derive(Debug, Clone)]
pub(super) struct WindowsFolders {
    pub icons: String,
    pub system: String,
}

impl Desktop {
    pub fn here() -> Result<Self> {
        let folders = folders()?;
        let data = folders.data_local_dir();
        let named = UserDirs::new().and_then(|user| user.desktop_dir().map(Path::to_owned));
        let desktop = named.unwrap_or_else(|| folders.home_dir().join("Desktop"));
        let (system, menu) = match env::consts::OS {
            "macos" => (System::MacOs, None),
            "windows" => (System::Windows, None),
            _ => (System::Linux, Some(data.join("applications"))),
        };
        let desk = Self { system, desktop: existing(desktop), menu, icons: icons_in(data) };
        Ok(if is_wsl() { desk.in_wsl() } else { desk })
    }

    fn in_wsl(self) -> Self {
        let (distribution, user) = (variable("WSL_DISTRO_NAME"), variable("USER"));
        let (desktop, icons, windows) = match ask_windows() {
            Some((desktop, icons, windows)) => (Some(desktop), icons, Some(windows)),
            None => {
                let usual = user.as_ref().map(|user| format!(r"C:\Users\{user}\Desktop"));
                (usual.as_deref().and_then(from_windows), self.icons, None)
            }
        };
        let system = System::Wsl(Wsl { distribution, user, windows });
        Self { system, desktop: desktop.and_then(existing), menu: None, icons }
    }
}

pub fn folders() -> Result<BaseDirs> {
    BaseDirs::new().ok_or_else(|| {
        Error::new(Code::NotFound, "Your home folder could not be found.", "Set HOME to it.")
    })
}

/// The kernel's name is no guide: a container on Windows has WSL's kernel too.
pub fn is_wsl() -> bool {
    cfg!(target_os = "linux")
        && ["WSL_DISTRO_NAME", "WSL_INTEROP"].into_iter().any(|it| variable(it).is_some())
}

/// The desktop and the folder for icons, as Linux spells them.
fn ask_windows() -> Option<(PathBuf, PathBuf, WindowsFolders)> {
    let arguments = ["-NoProfile", "-NonInteractive", "-Command", ASK_WINDOWS];
    // Windows' folders may have been kept off PATH.
    let answer = printed(Path::new("powershell.exe"), &arguments).or_else(|| {
        let usual = r"C:\Windows\System32\WindowsPowerShell\v1.0\powershell.exe";
        printed(&from_windows(usual)?, &arguments)
    })?;
    let lines: Vec<_> = answer.lines().collect();
    let [desktop, data, system] = lines[..] else { return None };
    let windows =
        WindowsFolders { icons: format!(r"{data}\agents-city\icons"), system: system.to_owned() };
    Some((from_windows(desktop)?, icons_in(&from_windows(data)?), windows))
}

fn from_windows(path: &str) -> Option<PathBuf> {
    Some(printed(Path::new("wslpath"), &["-u", path])?.trim_end_matches('\n').into())
}

fn printed(program: &Path, arguments: &[&str]) -> Option<String> {
    let output = Command::new(program).args(arguments).output().ok()?;
    city_files::text::decode(&output.stdout).ok().filter(|_| output.status.success())
}

fn icons_in(data: &Path) -> PathBuf {
    data.join("agents-city").join("icons")
}

fn existing(folder: PathBuf) -> Option<PathBuf> {
    folder.is_dir().then_some(folder)
}

fn variable(name: &str) -> Option<String> {
    env::var(name).ok().filter(|value| !value.is_empty())
}
