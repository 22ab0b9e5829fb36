//! The folder picker of a browser, which has no dialog that gives a path.

use std::io::{self, ErrorKind};

use city_mounts::Problem;
use city_protocol::setup::{BrowseFolder, FolderView, NamedPath};

use super::computer::{Computer, named};
use crate::prelude::*;

/// Of folders, and of files.
const MAX_LISTED: usize = 1000;

pub fn view(computer: &Computer, input: &BrowseFolder) -> Result<FolderView> {
    let folder = match &input.path {
        Some(typed) => computer.understand(typed),
        None => starting_place(computer),
    };
    if !folder.is_absolute() {
        let message = format!("“{}” is not a full path.", folder.display());
        let hint = "Give the whole path, or one that begins with `~`.";
        return Err(Error::new(Code::InvalidInput, message, hint));
    }
    let folder = dunce::canonicalize(&folder).map_err(|cause| unopened(&folder, cause))?;
    let (mut folders, mut files) = (Vec::new(), Vec::new());
    for entry in folder.read_dir().map_err(|cause| unopened(&folder, cause))?.flatten() {
        // A name that is not Unicode cannot be mounted.
        let Ok(name) = entry.file_name().into_string() else { continue };
        if name.starts_with('.') && input.hidden != Some(true) {
            continue;
        }
        let path = entry.path();
        let is_folder =
            entry.file_type().is_ok_and(|it| it.is_dir() || it.is_symlink() && path.is_dir());
        if is_folder { &mut folders } else { &mut files }.push(NamedPath { name, path });
    }
    let complete = folders.len().max(files.len()) <= MAX_LISTED;
    for list in [&mut folders, &mut files] {
        list.sort_by_cached_key(|entry| entry.name.to_lowercase());
        list.truncate(MAX_LISTED);
    }
    let trail = trail(computer, &folder);
    Ok(FolderView { trail, folders, files, complete, places: computer.places() })
}

fn starting_place(computer: &Computer) -> PathBuf {
    let [documents, ..] = computer.usual_folders();
    if documents.path.read_dir().is_ok() { documents.path } else { computer.home.clone() }
}

fn trail(computer: &Computer, folder: &Path) -> Vec<NamedPath> {
    let mut trail = Vec::new();
    for step in folder.ancestors() {
        if step == computer.home {
            trail.push(named("Home", step.to_owned()));
            break;
        }
        let name = step.file_name().unwrap_or(step.as_os_str()).to_string_lossy();
        trail.push(named(&name, step.to_owned()));
    }
    trail.reverse();
    trail
}

fn unopened(folder: &Path, cause: io::Error) -> Error {
    match cause.kind() {
        ErrorKind::NotFound | ErrorKind::NotADirectory => Error::new(
            Code::NotFound,
            format!("There is no folder at {}.", folder.display()),
            "Choose a folder that is there.",
        ),
        _ => super::inspect::unreadable(folder, &Problem::from(cause)),
    }
}
