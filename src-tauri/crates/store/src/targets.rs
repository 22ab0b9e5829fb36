//! The folders and files that a mount may lead to.

use std::io::ErrorKind;

use city_protocol::agent::{Access, Mount, MountKind};
use sha2::{Digest, Sha256};

use crate::prelude::*;

/// The real path of something that the owner named.
pub fn find(home: &Home, src: &Path) -> Result<PathBuf> {
    let path = home.expand(src);
    if !path.is_absolute() {
        let hint = "Give the whole path, or one that begins with `~`.";
        return Err(refusal(Code::InvalidInput, src, "is not a full path", hint));
    }
    let target = dunce::canonicalize(&path).map_err(|cause| match cause.kind() {
        ErrorKind::NotFound => {
            refusal(Code::NotFound, src, "does not exist", "Choose a folder or file that is there.")
        }
        _ => Error::io("open", &path, cause),
    })?;
    if target.to_str().is_none() {
        let hint = "Rename it, then try again.";
        return Err(refusal(Code::InvalidInput, src, "has a name that is not Unicode text", hint));
    }
    Ok(target)
}

/// The real path of a folder or an ordinary file that the owner named.
pub fn resolve(home: &Home, src: &Path) -> Result<PathBuf> {
    let target = find(home, src)?;
    if !target.is_dir() && !target.is_file() {
        let hint = "Choose a folder or an ordinary file.";
        return Err(refusal(Code::InvalidInput, src, "is neither a folder nor a file", hint));
    }
    Ok(target)
}

fn refusal(code: Code, src: &Path, problem: &str, hint: &str) -> Error {
    Error::new(code, format!("{} {problem}.", names::quoted(&src.to_string_lossy())), hint)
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
