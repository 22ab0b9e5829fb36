//! The folders and files that a mount may lead to.

use std::{
    io::ErrorKind,
    path::{Path, PathBuf},
};

use city_protocol::{
    Code, Error, Result, Slug,
    agent::{Access, Mount, MountKind},
    city::City,
};
use sha2::{Digest, Sha256};

use crate::{Home, card, files, names, settings};

/// What a city keeps for itself, besides the card.
const RECORDS: [&str; 8] = [
    settings::FILE,
    "AGENTS.md",
    "roads.json",
    "agents",
    "deliberations",
    "domains",
    "roles",
    files::BACKUPS,
];

/// The limits on one city's mounts. Every path in it is real.
pub struct Bounds<'a> {
    pub home: &'a Home,
    runtime: PathBuf,
    cities: PathBuf,
    city: PathBuf,
    records: Vec<PathBuf>,
}

impl<'a> Bounds<'a> {
    pub fn new(home: &'a Home, city: &City) -> Self {
        let records = RECORDS.iter().map(|name| city.path.join(name)).chain([card::path(city)]);
        Self {
            home,
            runtime: real(&home.runtime()),
            cities: real(&home.folder()),
            city: city.path.clone(),
            records: records.map(|path| real(&path)).collect(),
        }
    }

    /// The real path of something that the owner wants to mount.
    pub fn resolve(&self, src: &Path) -> Result<PathBuf> {
        let path = self.home.expand(src);
        let refuse = |code, problem: &str, hint| {
            Error::new(code, format!("{} {problem}.", names::quoted(&src.to_string_lossy())), hint)
        };
        if !path.is_absolute() {
            let hint = "Give the whole path, or one that begins with `~`.";
            return Err(refuse(Code::InvalidInput, "is not a full path", hint));
        }
        let target = dunce::canonicalize(&path).map_err(|cause| match cause.kind() {
            ErrorKind::NotFound => {
                refuse(Code::NotFound, "does not exist", "Choose a folder or file that is there.")
            }
            _ => Error::io("open", &path, cause),
        })?;
        if !target.is_dir() && !target.is_file() {
            let hint = "Choose a folder or an ordinary file.";
            return Err(refuse(Code::InvalidInput, "is neither a folder nor a file", hint));
        }
        if target.to_str().is_none() {
            let hint = "Rename it, then try again.";
            return Err(refuse(Code::InvalidInput, "has a name that is not Unicode text", hint));
        }
        Ok(target)
    }

    pub fn check(&self, target: &Path, access: Access) -> Result<()> {
        let refuse = |problem, hint| {
            Err(Error::new(Code::Forbidden, format!("{} {problem}.", target.display()), hint))
        };
        let overlaps = |place: &PathBuf| place.starts_with(target) || target.starts_with(place);
        // They hold the owner's token and the sealed positions, and a runtime reads a mount whole.
        if overlaps(&self.runtime) {
            return refuse(
                "would show City Hall's private files, which no agent may see",
                "Choose a folder that holds only the work, such as one in Documents.",
            );
        }
        let reaches_a_city = overlaps(&self.cities) && !target.starts_with(&self.city);
        if access == Access::Write && (reaches_a_city || self.records.iter().any(overlaps)) {
            return refuse(
                "holds a city's own files, where an agent could change its own permissions",
                "Give read access instead, or choose a folder that holds only the work.",
            );
        }
        Ok(())
    }
}

/// A path with its links resolved, as far as it exists.
pub fn real(path: &Path) -> PathBuf {
    dunce::canonicalize(path).unwrap_or_else(|_| match (path.parent(), path.file_name()) {
        (Some(parent), Some(name)) => real(parent).join(name),
        _ => path.to_owned(),
    })
}

/// Whether a path exists and has no link in it.
pub fn is_real(path: &Path) -> bool {
    dunce::canonicalize(path).is_ok_and(|real| real == path)
}

/// A mount as it is now. A target that has become a link counts as missing: whoever made the link
/// must not get to choose what is mounted.
pub fn inspect(name: Slug, target: PathBuf, access: Access) -> Mount {
    let git = target.join(".git");
    let kind = if target.is_file() {
        MountKind::File
    } else if git.is_dir() {
        MountKind::Repository
    } else if git.is_file() {
        MountKind::Worktree
    } else {
        MountKind::Folder
    };
    Mount { name, missing: !is_real(&target), target, access, kind }
}

/// The name of a mount that was given none: the target's own, with a hash if that is taken.
pub fn label(target: &Path, is_taken: impl Fn(&Slug) -> bool) -> Slug {
    let base = target.file_name().unwrap_or_default().to_string_lossy();
    let label = names::spoken_slug(&base, "repo");
    if !is_taken(&label) {
        return label;
    }
    let digest = Sha256::digest(target.as_os_str().as_encoded_bytes());
    names::numbered(&names::suffixed(&label, &hex::encode(&digest[..3])), is_taken)
}
