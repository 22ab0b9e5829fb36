//! Repositories, in which an agent can commit and cannot choose what the owner's git runs.

use std::{
    ffi::OsStr,
    fs,
    path::{Component, Path, PathBuf},
    process::{Command, Stdio},
};

use city_protocol::{Result, agent::Access};

use super::{
    draft::Draft,
    plan::Rule,
    refusal,
    trail::{real, small_text},
};

/// For an owner who has never set git up.
const NO_AUTHOR: [(&str, &str); 2] = [("name", "City Hall"), ("email", "agent@city-hall.invalid")];

/// How many folders deep a submodule's repository is looked for.
const MODULE_DEPTH: usize = 6;

/// `branch` is given for a task's worktree.
pub fn guard(draft: &mut Draft, mount: &Path, branch: Option<&str>) -> Result<()> {
    let Some(access) = draft.rules.access(mount) else { return Ok(()) };
    let marker = mount.join(".git");
    if let Some((common, own)) = linked_worktree(draft, &marker) {
        if draft.rules.access(&common).is_none() {
            // A task's agent is kept out of the checkout around it, which `offer` would respect.
            match branch {
                Some(_) => draft.rules.set(&common, Rule::Shown(Access::Read)),
                None => _ = draft.offer(&common),
            }
        }
        // Not in a repository that it can write: it could have built one around a read mount.
        if access == Access::Write && draft.rules.access(&common) == Some(Access::Read) {
            let shared = ["objects", "reftable"].map(|name| common.join(name));
            for folder in shared.into_iter().chain(refs(&common, branch)?).chain([own]) {
                if folder.is_dir() && real(&folder).as_ref() == Some(&folder) {
                    draft.rules.set(folder, Rule::Shown(Access::Write));
                }
            }
        }
        guard_repository(draft, &common, MODULE_DEPTH)?;
    }
    if marker.is_file() {
        draft.protect(&marker);
    }
    guard_repository(draft, &marker, MODULE_DEPTH)
}

/// The folders of the refs that may be moved, and of their logs.
fn refs(common: &Path, branch: Option<&str>) -> Result<Vec<PathBuf>> {
    let Some(branch) = branch else { return Ok(vec![common.join("refs"), common.join("logs")]) };
    let group = Path::new(branch.rsplit_once('/').map_or(branch, |(group, _)| group));
    let is_plain = group.components().all(|part| matches!(part, Component::Normal(_)));
    let mut folders = Vec::new();
    for heads in ["refs/heads", "logs/refs/heads"].map(|it| common.join(it)) {
        let folder = heads.join(group);
        if is_plain && heads.is_dir() && real(&folder).as_ref() == Some(&folder) {
            // Git removes it when it packs its refs.
            fs::create_dir_all(&folder).map_err(|cause| refusal::unprepared(&folder, cause))?;
            folders.push(folder);
        }
    }
    Ok(folders)
}

fn guard_repository(draft: &mut Draft, repository: &Path, depth: usize) -> Result<()> {
    let Some(depth) = depth.checked_sub(1) else { return Ok(()) };
    let modules = if repository.join("HEAD").is_file() {
        draft.reserve(&repository.join("hooks"))?;
        for name in ["hooks", "config", "config.worktree"] {
            draft.protect(&repository.join(name));
        }
        for worktree in folders(&repository.join("worktrees")) {
            for name in ["commondir", "gitdir", "config.worktree"] {
                draft.protect(&worktree.join(name));
            }
        }
        repository.join("modules")
    } else {
        repository.to_owned()
    };
    folders(&modules).iter().try_for_each(|module| guard_repository(draft, module, depth))
}

/// The repository of a linked worktree, and the worktree's own folder in it. An agent can write a
/// `.git` file that names any repository, so the repository must name the worktree too.
fn linked_worktree(draft: &Draft, marker: &Path) -> Option<(PathBuf, PathBuf)> {
    let named = |from: &Path, text: &str| real(&from.join(text.trim_end_matches(['\r', '\n'])));
    let own = named(marker.parent()?, small_text(marker)?.strip_prefix("gitdir: ")?)?;
    let common = own.parent().filter(|it| it.ends_with("worktrees"))?.parent()?.to_owned();
    let is_repository = common.join("HEAD").is_file() && common.join("objects").is_dir();
    let could_be_forged = draft.can_write(&own) && !draft.can_write(&common);
    (is_repository && !could_be_forged && named(&own, &small_text(&own.join("gitdir"))?)? == marker)
        .then_some((common, own))
}

fn folders(parent: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(parent).into_iter().flatten().flatten();
    entries
        .filter(|it| it.file_type().is_ok_and(|kind| kind.is_dir()))
        .map(|it| it.path())
        .collect()
}

/// Gives git the owner's name and address, and nothing else of their settings.
pub fn name_author(draft: &mut Draft, own: &Path) -> Result<()> {
    let mut text = "[user]\n".to_owned();
    for (key, otherwise) in NO_AUTHOR {
        let value = setting(draft, &format!("user.{key}")).unwrap_or_else(|| otherwise.to_owned());
        let value = value.replace('\\', r"\\").replace('"', r#"\""#).replace('\n', " ");
        text += &format!("\t{key} = \"{value}\"\n");
    }
    let file = own.join("gitconfig");
    fs::write(&file, text).map_err(|cause| refusal::unprepared(&file, cause))?;
    let place = draft.home.join(".gitconfig");
    if draft.rules.access(&place).is_none() {
        draft.rules.set(place, Rule::Swapped(file, Access::Read));
    }
    Ok(())
}

fn setting(draft: &Draft, key: &str) -> Option<String> {
    // With no settings there may be no git, and asking for it makes macOS offer to install one.
    let config = draft.folder("XDG_CONFIG_HOME", ".config");
    let files = [draft.home.join(".gitconfig"), config.join("git/config")];
    files.iter().find(|file| file.is_file())?;
    let git = which::which_in("git", draft.variables.get(OsStr::new("PATH")), "/").ok();
    let git = git.filter(|git| real(git).is_some_and(|end| !draft.can_write(&end)))?;
    let mut command = Command::new(git);
    command.args(["config", "--get", key]).current_dir("/").stdin(Stdio::null());
    let output =
        command.env_clear().env("HOME", &draft.home).env("XDG_CONFIG_HOME", config).output();
    let value = String::from_utf8(output.ok()?.stdout).ok()?;
    Some(value.trim().to_owned()).filter(|value| !value.is_empty())
}
