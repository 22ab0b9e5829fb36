//! A skill's files as they are unpacked, held to the same limits wherever they come from.

use std::io::{self, BufRead, BufReader, Read};

use cap_std::fs::{Dir, OpenOptions};
use city_rules::skill;

use crate::{
    names::{listed, quoted},
    prelude::*,
};

pub const MAX_BYTES: u64 = 64 << 20;
pub const MAX_ENTRIES: usize = 5_000;
const MAX_DEPTH: usize = 32;
/// What systems and tools leave in a folder, and no skill needs.
const LITTER: [&str; 5] = ["__MACOSX", ".DS_Store", "Thumbs.db", "desktop.ini", ".git"];

/// Why something cannot be installed as a skill. Each completes "… was not added: ".
#[derive(Debug, thiserror::Error)]
pub enum Unfit {
    #[error("it is neither a folder nor a zip that can be read ({0})")]
    NotZip(String),
    #[error("its entry {} leads out of its folder", quoted(.0))]
    Escapes(String),
    #[error("its entry {} is a link or a device, not an ordinary file", quoted(.0))]
    Link(String),
    #[error("it holds {} twice", quoted(.0))]
    Twice(String),
    #[error("it unpacks to more than 64 MiB")]
    TooLarge,
    #[error("it holds more than 5,000 files and folders, or folders more than 32 deep")]
    TooMany,
    #[error("it has no SKILL.md")]
    NoManifest,
    #[error("it holds several skills: {}", listed(.0.iter().take(10)))]
    Several(Vec<String>),
    #[error("its SKILL.md cannot be used")]
    Manifest(String),
    #[error("its SKILL.md does not say what the skill is for")]
    Undescribed,
    #[error("it could not be copied ({0})")]
    Io(#[from] io::Error),
}

const AS_IT_CAME: &str = "Choose the skill's own folder, or a zip of it with no password.";

impl Unfit {
    pub fn refusal(self, source: &Path) -> Error {
        let (code, hint) = match &self {
            Self::NotZip(_) | Self::NoManifest => (
                Code::InvalidInput,
                "Choose the folder that holds the skill's SKILL.md, or a zip of it with no password.",
            ),
            Self::Escapes(_) | Self::Twice(_) => {
                (Code::InvalidInput, "Ask its author for a zip of just the skill's folder.")
            }
            Self::Link(_) => (Code::InvalidInput, "Put a copy of the real file in its place."),
            Self::TooLarge | Self::TooMany => {
                (Code::TooLarge, "Keep large data out of the skill, and mount its folder instead.")
            }
            Self::Several(_) => (Code::InvalidInput, "Add each by choosing its own folder."),
            Self::Manifest(why) => (Code::InvalidInput, why.as_str()),
            Self::Undescribed => (
                Code::InvalidInput,
                "Add a `description:` line between the `---` lines at its top.",
            ),
            Self::Io(_) => {
                (Code::Io, "Check that it is whole and readable, and that the disk has room.")
            }
        };
        let source = source.display();
        let error = Error::new(code, format!("{source} was not added: {self}."), hint);
        match self {
            Self::NotZip(_) => error
                .owner_message(format!(
                    "{source} was not added: it is neither a folder nor a zip that can be read."
                ))
                .owner_hint(AS_IT_CAME),
            Self::NoManifest => error
                .owner_message(format!("{source} was not added: it is not a skill."))
                .owner_hint(AS_IT_CAME),
            Self::Manifest(_) | Self::Undescribed => error
                .owner_message(format!("{source} was not added: its instructions have a fault."))
                .owner_hint("Ask its author for a mended copy, and pass on the details."),
            Self::TooLarge | Self::TooMany => error
                .owner_hint("Keep large files out of the skill, and give the agent their folder."),
            _ => error,
        }
    }
}

pub struct Parcel {
    folder: Dir,
    bytes: u64,
    entries: usize,
    manifests: Vec<PathBuf>,
}

impl Parcel {
    pub fn new(folder: Dir) -> Self {
        Self { folder, bytes: 0, entries: 0, manifests: Vec::new() }
    }

    /// Counts an entry, and says whether it is wanted.
    pub fn admit(&mut self, path: &Path) -> Result<bool, Unfit> {
        self.entries += 1;
        if self.entries > MAX_ENTRIES || path.iter().count() > MAX_DEPTH {
            return Err(Unfit::TooMany);
        }
        let mut names = path.iter().map(|name| name.to_string_lossy());
        Ok(!names.any(|name| LITTER.contains(&&*name) || name.starts_with("._")))
    }

    pub fn put_folder(&self, path: &Path) -> Result<(), Unfit> {
        if !path.as_os_str().is_empty() {
            self.folder.create_dir_all(path)?;
        }
        Ok(())
    }

    /// Of `mode`, only whether the file may be run is kept.
    pub fn put_file(&mut self, path: &Path, mode: u32, content: impl Read) -> Result<(), Unfit> {
        self.put_folder(path.parent().unwrap_or(Path::new("")))?;
        let mut content = BufReader::new(content.take(MAX_BYTES - self.bytes + 1));
        // A zip made on Windows has no modes.
        let runs = mode & 0o111 != 0 || content.fill_buf()?.starts_with(b"#!");
        let mut file =
            self.folder.open_with(path, &new_file(runs)).map_err(|cause| match cause.kind() {
                io::ErrorKind::AlreadyExists => Unfit::Twice(path.display().to_string()),
                _ => cause.into(),
            })?;
        self.bytes += io::copy(&mut content, &mut file)?;
        if self.bytes > MAX_BYTES {
            return Err(Unfit::TooLarge);
        }
        if path.file_name().is_some_and(|name| name.eq_ignore_ascii_case(skill::FILE)) {
            self.manifests.push(path.to_owned());
        }
        Ok(())
    }

    /// The one `SKILL.md` that lies nearest the top.
    pub fn finish(mut self) -> Result<PathBuf, Unfit> {
        let depth = |path: &PathBuf| path.iter().count();
        let top = self.manifests.iter().map(depth).min().ok_or(Unfit::NoManifest)?;
        self.manifests.retain(|path| depth(path) == top);
        self.manifests.sort();
        match self.manifests.as_slice() {
            [only] => Ok(only.clone()),
            several => {
                Err(Unfit::Several(several.iter().map(|p| p.display().to_string()).collect()))
            }
        }
    }
}

#[cfg_attr(not(unix), expect(unused_variables))]
fn new_file(runs: bool) -> OpenOptions {
    let mut options = OpenOptions::new();
    options.write(true).create_new(true);
    #[cfg(unix)]
    cap_std::fs::OpenOptionsExt::mode(&mut options, if runs { 0o755 } else { 0o644 });
    options
}
