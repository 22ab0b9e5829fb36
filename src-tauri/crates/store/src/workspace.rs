//! `agents/<slug>/`, an agent's working folder. The agent can write there, so nothing in it is
//! trusted and no link in it is followed.

use std::{
    io,
    path::{Path, PathBuf},
};

use cap_std::fs::Dir;
use city_protocol::{Code, Error, Result, Slug, agent::Mount};

use crate::{files, targets};

const LINKS: &str = "mounts";

pub fn path(city: &Path, agent: &Slug) -> PathBuf {
    city.join("agents").join(agent.as_str())
}

/// Makes the workspace if it is missing, with one link for each mount and no other.
pub fn prepare(city: &Path, agent: &Slug, mounts: &[Mount]) -> Result<PathBuf> {
    let workspace = path(city, agent);
    if !targets::is_real(city) {
        return Err(Error::io("open", city, "the city is no longer there"));
    }
    for folder in [files::folder_of(&workspace), &workspace] {
        if folder.is_symlink() {
            return Err(Error::new(
                Code::Damaged,
                format!("{} is a link, where a folder should be.", folder.display()),
                "Remove the link. To let an agent use what it leads to, mount that instead.",
            ));
        }
        files::create_private_folder(folder)?;
    }
    relink(&workspace, mounts)
        .map_err(|cause| Error::io("update", &workspace.join(LINKS), cause))?;
    Ok(workspace)
}

/// Moves a workspace without its links, so that clearing out backups cannot reach a mount.
pub fn move_away(city: &Path, agent: &Slug, to: &Path) -> Result<()> {
    let workspace = path(city, agent);
    if !targets::is_real(files::folder_of(&workspace)) || !files::is_taken(&workspace) {
        return Ok(());
    }
    if !workspace.is_symlink()
        && let Err(cause) = relink(&workspace, &[])
    {
        tracing::warn!(%agent, %cause, "a removed agent's links were kept");
    }
    files::relocate(&workspace, to)
}

fn relink(workspace: &Path, mounts: &[Mount]) -> io::Result<()> {
    let workspace = Dir::open_ambient_dir(workspace, cap_std::ambient_authority())?;
    if workspace.symlink_metadata(LINKS).is_ok_and(|metadata| metadata.is_symlink()) {
        workspace.remove_file(LINKS)?;
    }
    let mut builder = cap_std::fs::DirBuilder::new();
    #[cfg(unix)]
    cap_std::fs::DirBuilderExt::mode(&mut builder, 0o700);
    workspace.create_dir_with(LINKS, builder.recursive(true))?;
    let links = workspace.open_dir(LINKS)?;

    let present = || mounts.iter().filter(|mount| !mount.missing);
    for entry in links.entries()? {
        let name = entry?.file_name();
        if let Ok(target) = links.read_link_contents(&name)
            && !present().any(|mount| name == mount.name.as_str() && target == mount.target)
        {
            links.remove_file(&name)?;
        }
    }
    // Windows lets only administrators make links, and agents are given real paths in any case.
    #[cfg(unix)]
    for mount in present() {
        match links.symlink_contents(&mount.target, mount.name.as_str()) {
            Err(cause) if cause.kind() != io::ErrorKind::AlreadyExists => return Err(cause),
            _ => {}
        }
    }
    Ok(())
}
