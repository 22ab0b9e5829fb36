//! Windows, as Linux sees it under WSL.

use crate::prelude::*;

pub struct Wsl {
    distribution: String,
    /// Holds a folder for each drive letter.
    drives: PathBuf,
}

impl Wsl {
    /// `settings` is the text of `/etc/wsl.conf`, which may move the drives.
    pub fn new(distribution: String, settings: &str) -> Self {
        let mut pairs = settings.lines().filter_map(|line| line.split_once('='));
        let root = pairs.find(|(key, _)| key.trim() == "root").map_or("/mnt", |(_, root)| root);
        let root = root.split('#').next().unwrap_or(root).trim().trim_matches('"');
        Self { distribution, drives: root.into() }
    }

    /// Where a path leads that is spelt as Explorer spells it.
    pub fn translate(&self, windows: &str) -> Option<PathBuf> {
        let parts: Vec<_> = windows.split(['\\', '/']).collect();
        let is_host =
            |name: &str| ["wsl$", "wsl.localhost"].iter().any(|it| name.eq_ignore_ascii_case(it));
        let (top, rest) = match parts.as_slice() {
            ["", "", host, name, rest @ ..]
                if is_host(host) && name.eq_ignore_ascii_case(&self.distribution) =>
            {
                (PathBuf::from("/"), rest)
            }
            [drive, rest @ ..] => {
                let letter = drive.strip_suffix(':').filter(|letter| is_letter(letter))?;
                (self.drives.join(letter.to_lowercase()), rest)
            }
            [] => return None,
        };
        Some(top.join(rest.iter().collect::<PathBuf>()))
    }

    pub fn drive(&self, letter: char) -> PathBuf {
        self.drives.join(letter.to_string())
    }

    pub fn is_drive(&self, path: &Path) -> bool {
        path.strip_prefix(&self.drives).is_ok_and(|rest| rest.to_str().is_some_and(is_letter))
    }

    /// Holds the home folders of Windows.
    pub fn users(&self) -> PathBuf {
        self.drive('c').join("Users")
    }
}

fn is_letter(text: &str) -> bool {
    matches!(text.as_bytes(), [letter] if letter.is_ascii_alphabetic())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_are_taken_as_explorer_spells_them() {
        let wsl = Wsl::new("Ubuntu".to_owned(), "");
        for (windows, linux) in [
            (r"C:\Users\me\OneDrive - Work\Été", Some("/mnt/c/Users/me/OneDrive - Work/Été")),
            ("d:/code/", Some("/mnt/d/code")),
            (r"C:\", Some("/mnt/c")),
            (r"\\wsl$\Ubuntu\home\me", Some("/home/me")),
            (r"\\wsl.localhost\ubuntu\home\me\", Some("/home/me")),
            (r"\\wsl.localhost\Debian\home\me", None),
            (r"\\server\share", None),
            ("/home/me/C:", None),
            ("~/notes", None),
        ] {
            assert_eq!(wsl.translate(windows), linux.map(PathBuf::from), "{windows}");
        }
    }

    #[test]
    fn the_drives_are_where_the_settings_put_them() {
        let settings = "[automount]\r\n# root = /old\r\nroot = \"/win/\" # moved\r\n";
        let wsl = Wsl::new("Ubuntu".to_owned(), settings);
        assert_eq!(wsl.translate(r"E:\films"), Some("/win/e/films".into()));
        assert!(wsl.is_drive(Path::new("/win/e")) && !wsl.is_drive(Path::new("/win/e/f")));
    }
}
