//! Shortcuts, in each system's format. Every writer runs on every system.
//!
//! A shortcut carries a mark that names its city. Nothing without the mark is replaced or removed.

mod bundle;
mod desktop;
mod entry;
mod files;
mod link;
mod login;
mod windows;

use std::{
    fs,
    path::{Path, PathBuf},
};

use city_protocol::{Code, Error, Result};
use serde::{Deserialize, Serialize};

pub use self::{
    desktop::{Desktop, System, Wsl},
    login::Login,
};
use crate::icon::Icon;

/// Leaves room for a suffix within the 255 bytes of a file's name.
const MAX_NAME_BYTES: usize = 200;

/// What a shortcut says and does.
pub struct Launcher<'a> {
    /// Letters, digits and hyphens that tell it from every other shortcut, and never change.
    pub mark: String,
    pub name: String,
    /// An absolute path.
    pub program: String,
    pub arguments: Vec<String>,
    pub icon: &'a Icon,
}

/// A shortcut that was made, and all that it takes to remove it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Made {
    pub path: PathBuf,
    pub mark: String,
    /// Its icon, where that is a file apart.
    pub icon: Option<PathBuf>,
}

impl Desktop {
    /// Writes a shortcut in `folder`, in place of the one that was made there `before`.
    pub fn place(&self, launcher: &Launcher, folder: &Path, before: Option<&Made>) -> Result<Made> {
        let (stem, extension) = match &self.system {
            System::Linux => (format!("agents-city-{}", launcher.mark), "desktop"),
            System::MacOs => (file_name(&launcher.name), "app"),
            System::Wsl(Wsl { windows: None, .. }) => (file_name(&launcher.name), "cmd"),
            System::Wsl(_) | System::Windows => (file_name(&launcher.name), "lnk"),
        };
        let mut path = folder.join(format!("{stem}.{extension}"));
        let mut number = 1;
        while path.symlink_metadata().is_ok() && !bears(&path, &launcher.mark) {
            number += 1;
            path = folder.join(format!("{stem} ({number}).{extension}"));
        }
        match before.filter(|before| before.path != path && before.is_there()) {
            // Renamed, it keeps its place on the desktop and in the Dock.
            Some(before) if before.path.extension() == path.extension() => {
                let renamed = fs::rename(&before.path, &path);
                renamed.map_err(|cause| Error::io("rename", &before.path, cause))?;
            }
            Some(before) => before.remove()?,
            None => {}
        }
        let icon = match &self.system {
            System::Linux => Some(entry::write(self, launcher, &path)?),
            System::MacOs => bundle::write(launcher, &path).map(|()| None)?,
            System::Windows => Some(windows::write_native(self, launcher, &path)?),
            System::Wsl(wsl) => windows::write_for_wsl(self, wsl, launcher, &path)?,
        };
        Ok(Made { path, mark: launcher.mark.clone(), icon })
    }
}

impl Made {
    /// False once the owner has deleted it, or put something else in its place.
    pub fn is_there(&self) -> bool {
        bears(&self.path, &self.mark)
    }

    /// Leaves its icon, which other shortcuts may share.
    pub fn remove(&self) -> Result<()> {
        match self.is_there() {
            true if self.path.is_dir() => bundle::remove(&self.path),
            true => files::remove(&self.path),
            false => Ok(()),
        }
    }

    pub fn remove_icon(&self) -> Result<()> {
        self.icon.as_deref().map_or(Ok(()), files::remove_icon)
    }
}

/// The line of text by which a shortcut is known as ours, in every format.
fn signature(mark: &str) -> String {
    format!("Made by City Hall [{mark}]")
}

fn bears(path: &Path, mark: &str) -> bool {
    if path.is_symlink() {
        return false;
    }
    let head = files::head(&if path.is_dir() { path.join(bundle::PLIST) } else { path.to_owned() });
    let signature = signature(mark);
    let holds = |text: &[u8]| head.windows(text.len()).any(|window| window == text);
    holds(signature.as_bytes()) || holds(&link::utf16(&signature))
}

/// A name that is one visible file on macOS and on Windows.
fn file_name(name: &str) -> String {
    let plain = |c: char| if c.is_control() || r#"/\:*?"<>|"#.contains(c) { ' ' } else { c };
    let plain: String = name.chars().map(plain).collect();
    let mut name = plain.split_whitespace().collect::<Vec<_>>().join(" ");
    name.truncate(name.floor_char_boundary(MAX_NAME_BYTES));
    let name = name.trim_matches(['.', ' ']);
    let base = name.split('.').next().unwrap_or_default().trim_end().to_ascii_uppercase();
    let port = base.strip_prefix("COM").or(base.strip_prefix("LPT"));
    let is_device = ["CON", "PRN", "AUX", "NUL"].contains(&base.as_str())
        || port.is_some_and(|port| port.chars().count() == 1 && port.chars().all(char::is_numeric));
    if name.is_empty() || is_device {
        format!("City {name}").trim_end().to_owned()
    } else {
        name.to_owned()
    }
}

/// A path as a shortcut holds it.
pub fn spelt(path: &Path) -> Result<String> {
    path.to_str().map(str::to_owned).ok_or_else(|| {
        let message = format!("A shortcut cannot hold {}, which is not Unicode.", path.display());
        Error::new(Code::InvalidInput, message, "Rename that folder, then try again.")
    })
}
