//! `agents/<slug>/`, an agent's working folder. The agent can write there, so nothing in it is
//! trusted and no link in it is followed.

use std::io;

use cap_fs_ext::DirExt;
use cap_std::fs::Dir;
use city_protocol::{agent::Mount, skill::Skill};

use crate::{backups::tree, prelude::*, skills};

pub const FOLDER: &str = "agents";
pub const MOUNTS: &str = "mounts";
/// Between them, these are read by every named runtime.
const SKILLS: [&str; 2] = [".claude/skills", ".agents/skills"];
/// Marks a folder that stands in for a link, so that it can be told from the agent's own work.
const COPY: &str = ".city-copy";

/// Files, and folders of them, through which a runtime can be made to run a command as it starts.
const RUNTIME_SETTINGS: [&str; 12] = [
    ".claude/settings.json",
    ".claude/settings.local.json",
    ".kimi-code/mcp.json",
    ".mcp.json",
    ".opencode/opencode.json",
    ".opencode/opencode.jsonc",
    ".opencode/plugin",
    ".opencode/plugins",
    ".opencode/tool",
    ".opencode/tools",
    "opencode.json",
    "opencode.jsonc",
];

pub fn path(city: &Path, agent: &Slug) -> PathBuf {
    city.join(FOLDER).join(agent.as_str())
}

/// Makes the workspace if it is missing, with one link for each mount and skill, and no other.
pub fn prepare(city: &Path, agent: &Slug, mounts: &[Mount], skills: &[Skill]) -> Result<PathBuf> {
    let workspace = path(city, agent);
    if !targets::is_real(city) {
        return Err(Error::io("open", city, "the city is no longer there"));
    }
    files::create_real_folder(files::folder_of(&workspace))?;
    files::create_real_folder(&workspace)?;
    furnish(&workspace, mounts, skills).map_err(|cause| Error::io("update", &workspace, cause))?;
    Ok(workspace)
}

/// Each of those files that sets anything, with its text.
pub fn runtime_settings(city: &Path, agent: &Slug) -> Vec<(PathBuf, String)> {
    let places = RUNTIME_SETTINGS.map(|name| path(city, agent).join(name));
    let files = places.into_iter().filter(|place| place.exists()).flat_map(|place| {
        let inside = tree::names_in(&place).map(|it| it.iter().map(|it| place.join(it)).collect());
        inside.unwrap_or_else(|_| vec![place])
    });
    let read = files.map(|file| {
        let text = flat::read_text(&file).unwrap_or_else(|fault| fault.message);
        (file, text)
    });
    // The cage puts these where a file is missing.
    let is_empty = |text: &str| ["", "{}", r#"{"mcpServers": {}}"#].contains(&text.trim());
    read.filter(|(_, text)| !is_empty(text)).collect()
}

/// Moves a workspace without its links, so that clearing out backups cannot reach a mount.
pub fn move_away(city: &Path, agent: &Slug, to: &Path) -> Result<()> {
    let workspace = path(city, agent);
    if !targets::is_real(files::folder_of(&workspace)) || !files::is_taken(&workspace) {
        return Ok(());
    }
    unlink(&workspace);
    files::relocate(&workspace, to)
}

/// Takes the links out of every workspace of a city, for the same reason.
pub fn unlink_all(city: &Path) {
    for entry in city.join(FOLDER).read_dir().into_iter().flatten().flatten() {
        unlink(&entry.path());
    }
}

fn unlink(workspace: &Path) {
    if targets::is_real(workspace)
        && workspace.is_dir()
        && let Err(cause) = furnish(workspace, &[], &[])
    {
        tracing::warn!(workspace = %workspace.display(), %cause, "links were kept in a backup");
    }
}

fn furnish(workspace: &Path, mounts: &[Mount], skills: &[Skill]) -> io::Result<()> {
    let workspace = Dir::open_ambient_dir(workspace, cap_std::ambient_authority())?;
    let present = mounts.iter().filter(|mount| !mount.missing);
    let links: Vec<_> = present.map(|mount| (mount.name.as_str(), &*mount.target)).collect();
    relink(&enter(&workspace, MOUNTS)?, &links)?;

    let links: Vec<_> = skills.iter().map(|skill| (skill.name.as_str(), &*skill.path)).collect();
    for place in SKILLS {
        if skills.is_empty() && !workspace.is_dir(place) {
            continue;
        }
        let folder = enter(&workspace, place)?;
        clear_copies(&folder)?;
        for (name, _) in &links {
            if folder.symlink_metadata(name).is_ok_and(|found| !found.is_symlink()) {
                set_aside(&folder, name, &workspace)?;
            }
        }
        relink(&folder, &links)?;
        if cfg!(not(unix)) {
            copy_in(&folder, skills)?;
        }
    }
    Ok(())
}

/// Opens a folder below the workspace, making it in place of whatever else has its name.
fn enter(workspace: &Dir, path: &str) -> io::Result<Dir> {
    let mut builder = cap_std::fs::DirBuilder::new();
    builder.recursive(true);
    #[cfg(unix)]
    cap_std::fs::DirBuilderExt::mode(&mut builder, 0o700);
    path.split('/').try_fold(workspace.try_clone()?, |folder, name| {
        match folder.symlink_metadata(name) {
            Ok(found) if found.is_symlink() => folder.remove_file_or_symlink(name)?,
            Ok(found) if !found.is_dir() => set_aside(&folder, name, workspace)?,
            _ => {}
        }
        folder.create_dir_with(name, &builder)?;
        folder.open_dir_nofollow(name)
    })
}

/// Moves something of the agent's out of the way, to the top of its workspace.
fn set_aside(folder: &Dir, name: &str, workspace: &Dir) -> io::Result<()> {
    let unique = uuid::Uuid::new_v4().as_fields().0;
    folder.rename(name, workspace, format!("set-aside-{unique:08x}-{name}"))
}

fn relink(folder: &Dir, links: &[(&str, &Path)]) -> io::Result<()> {
    for entry in folder.entries()? {
        let name = entry?.file_name();
        if let Ok(target) = folder.read_link_contents(&name)
            && !links.iter().any(|link| name == link.0 && target == link.1)
        {
            folder.remove_file_or_symlink(&name)?;
        }
    }
    // Windows lets only administrators make links, and agents are given real paths in any case.
    #[cfg(unix)]
    for (name, target) in links {
        match folder.symlink_contents(target, name) {
            Err(cause) if cause.kind() != io::ErrorKind::AlreadyExists => return Err(cause),
            _ => {}
        }
    }
    Ok(())
}

fn copy_in(folder: &Dir, skills: &[Skill]) -> io::Result<()> {
    for skill in skills {
        folder.create_dir(&skill.name)?;
        let copy = folder.open_dir_nofollow(&skill.name)?;
        copy.write(COPY, "")?;
        skills::copy(&skill.path, copy).map_err(io::Error::other)?;
    }
    Ok(())
}

fn clear_copies(folder: &Dir) -> io::Result<()> {
    for entry in folder.entries()? {
        let name = entry?.file_name();
        if folder.open_dir_nofollow(&name).is_ok_and(|found| found.is_file(COPY)) {
            folder.remove_dir_all(&name)?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn copies_are_cleared_and_the_agents_own_folders_are_not() {
        let scratch = tempfile::tempdir().unwrap();
        let top = Dir::open_ambient_dir(scratch.path(), cap_std::ambient_authority()).unwrap();
        enter(&top, "tone").unwrap().write("SKILL.md", "Warm").unwrap();
        enter(&top, "skills/own").unwrap();
        let folder = enter(&top, "skills").unwrap();
        let (name, path) = ("tone".to_owned(), scratch.path().join("tone"));
        let skill = Skill { agent: Slug::seat(), name, description: "".into(), path, mount: None };

        copy_in(&folder, &[skill]).unwrap();
        assert_eq!(folder.read_to_string("tone/SKILL.md").unwrap(), "Warm");
        clear_copies(&folder).unwrap();
        assert_eq!((folder.exists("tone"), folder.exists("own")), (false, true));
    }
}
