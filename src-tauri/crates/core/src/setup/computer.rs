//! Where people keep things on this computer, and what they call those places.

use std::fs;

use city_protocol::setup::{Breadth, NamedPath};
use directories::UserDirs;

use super::wsl::Wsl;
use crate::{Config, prelude::*};

/// How the names of cloud apps' folders begin, in a home folder.
const CLOUDS: [&str; 6] =
    ["OneDrive", "Dropbox", "Google Drive", "My Drive", "iCloud", "Nextcloud"];
/// Where systems attach other disks.
const DISKS: [&str; 4] = ["/Volumes", "/media", "/run/media", "/mnt"];
/// Folders beside the home folders of Windows that are nobody's.
const NOBODY: [&str; 4] = ["Public", "Default", "Default User", "All Users"];

pub struct Computer {
    pub home: PathBuf,
    wsl: Option<Wsl>,
}

impl Computer {
    pub fn of(config: &Config) -> Self {
        let distribution = config.environment.iter().find(|(name, _)| name == "WSL_DISTRO_NAME");
        let wsl = distribution.map(|(_, name)| {
            let settings = fs::read_to_string("/etc/wsl.conf").unwrap_or_default();
            Wsl::new(name.to_string_lossy().into_owned(), &settings)
        });
        let home = dunce::canonicalize(&config.user_home);
        Self { home: home.unwrap_or_else(|_| config.user_home.clone()), wsl }
    }

    /// A path as it was typed or pasted. "Copy as path" puts quotes around one.
    pub fn understand(&self, typed: &Path) -> PathBuf {
        let typed = typed.to_string_lossy();
        let unquoted = |quote| typed.strip_prefix(quote)?.strip_suffix(quote);
        let text = unquoted('"').or_else(|| unquoted('\'')).unwrap_or(&typed);
        match Path::new(text).strip_prefix("~") {
            Ok(rest) => self.home.join(rest),
            Err(_) => self.wsl.as_ref().and_then(|wsl| wsl.translate(text)).unwrap_or(text.into()),
        }
    }

    pub fn shown(&self, path: &Path) -> String {
        let within = path.strip_prefix(&self.home).ok().filter(|rest| *rest != Path::new(""));
        within.unwrap_or(path).display().to_string()
    }

    pub fn breadth(&self, path: &Path) -> Option<Breadth> {
        let wsl = self.wsl.as_ref();
        let is_attached = DISKS.iter().any(|place| path.starts_with(place)) && starts_a_disk(path);
        let of_windows = |wsl: &Wsl| path.ancestors().take(2).any(|it| it == wsl.users());
        if path.parent().is_none() || is_attached || wsl.is_some_and(|wsl| wsl.is_drive(path)) {
            Some(Breadth::Disk)
        } else {
            (self.home.starts_with(path) || wsl.is_some_and(of_windows)).then_some(Breadth::Home)
        }
    }

    /// Documents, Desktop and Downloads, which a system may have moved or translated.
    pub fn usual_folders(&self) -> [NamedPath; 3] {
        let known = UserDirs::new();
        let usual = |name, find: fn(&UserDirs) -> Option<&Path>| {
            let moved = known.as_ref().and_then(find).filter(|path| *path != self.home);
            named(name, moved.map_or_else(|| self.home.join(name), Path::to_owned))
        };
        [
            usual("Documents", UserDirs::document_dir),
            usual("Desktop", UserDirs::desktop_dir),
            usual("Downloads", UserDirs::download_dir),
        ]
    }

    pub fn places(&self) -> Vec<NamedPath> {
        let mut places = vec![named("Home", self.home.clone())];
        places.extend(self.usual_folders());
        places.extend(clouds(&self.home));
        places.extend(children(&self.home.join("Library/CloudStorage")));
        let icloud = self.home.join("Library/Mobile Documents/com~apple~CloudDocs");
        places.push(named("iCloud Drive", icloud));
        if let Some(wsl) = &self.wsl {
            for user in children(&wsl.users()).filter(|it| !NOBODY.contains(&it.name.as_str())) {
                let usual = |name| named(&format!("{name} (Windows)"), user.path.join(name));
                places.extend(["Documents", "Desktop"].map(usual));
                places.extend(clouds(&user.path));
            }
            let drive = |it: char| named(&format!("{}:", it.to_ascii_uppercase()), wsl.drive(it));
            places.extend(('c'..='z').map(drive));
        }
        places.retain(|place| place.path.is_dir());
        places
    }
}

pub fn named(name: &str, path: PathBuf) -> NamedPath {
    NamedPath { name: name.to_owned(), path }
}

fn clouds(home: &Path) -> impl Iterator<Item = NamedPath> + use<> {
    children(home).filter(|child| CLOUDS.iter().any(|cloud| child.name.starts_with(cloud)))
}

fn children(folder: &Path) -> impl Iterator<Item = NamedPath> + use<> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let mut children: Vec<_> =
        entries.filter_map(|it| Some(named(it.file_name().to_str()?, it.path()))).collect();
    children.sort_by(|one, other| one.name.cmp(&other.name));
    children.into_iter()
}

#[cfg(unix)]
fn starts_a_disk(path: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    let device = |path: &Path| Some(path.metadata().ok()?.dev());
    path.parent().is_some_and(|parent| device(parent) != device(path))
}

/// A disk of Windows has no parent.
#[cfg(not(unix))]
fn starts_a_disk(_: &Path) -> bool {
    false
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn under_wsl_the_folders_of_windows_are_places_too() {
        let top = tempfile::tempdir().unwrap();
        let at = |path: &str| top.path().join(path);
        for folder in
            ["home", "c/Users/me/Documents", "c/Users/me/OneDrive", "c/Users/Public/Desktop"]
        {
            fs::create_dir_all(at(folder)).unwrap();
        }
        let wsl = Wsl::new("Ubuntu".to_owned(), &format!("root = {}", top.path().display()));
        let computer = Computer { home: at("home"), wsl: Some(wsl) };

        let ours = computer.places().into_iter().filter(|place| place.path.starts_with(&top));
        let names: Vec<_> = ours.map(|place| place.name).collect();
        assert_eq!(names, ["Home", "Documents (Windows)", "OneDrive", "C:"]);
        let breadth = |typed: &str| computer.breadth(&computer.understand(Path::new(typed)));
        assert_eq!(breadth(r"C:\"), Some(Breadth::Disk));
        assert_eq!(breadth(r#""C:\Users\me""#), Some(Breadth::Home));
        assert_eq!(breadth(r"C:\Users\me\Documents"), None);
    }
}
