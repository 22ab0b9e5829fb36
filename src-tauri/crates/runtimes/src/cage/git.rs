//! Repositories. The owner's are read-only, and an agent commits in private ones that stand in for
//! them.

use std::{
    ffi::OsStr,
    fs, io,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use city_protocol::{Result, agent::Access};

use super::{
    draft::Draft,
    plan::Rule,
    programs, refusal,
    seatbelt::link,
    trail::{real, small_text},
};
use crate::{GuardedRepository, Launch};

/// For an owner who has never set git up.
const NO_AUTHOR: [(&str, &str); 2] = [("name", "City Hall"), ("email", "agent@city-hall.invalid")];

/// What an agent sees of the owner's repository inside its own, and cannot change.
const LENT: [&str; 2] = ["hooks", "modules"];

/// Makes every repository in the launch's folders read-only, unless it was given by name.
pub fn guard(draft: &mut Draft, launch: &Launch) -> Result<()> {
    let mounts = launch.folders.iter().map(|it| draft.follow(&it.path));
    let mut checkouts = mounts.collect::<Result<Vec<_>>>()?;
    let deeper = launch.branches.iter().map(|(it, _)| it).chain(&launch.repositories);
    checkouts.extend(deeper.filter(|it| real(it).as_ref() == Some(it)).cloned());
    checkouts.retain(|it| draft.rules.access(it).is_some());
    let writable: Vec<_> = checkouts.iter().filter(|it| draft.can_write(it)).cloned().collect();
    for checkout in &checkouts {
        let marker = checkout.join(".git");
        let linked = linked_worktree(draft, &marker);
        if let Some((common, _)) = linked.as_ref().filter(|it| draft.rules.access(&it.0).is_none())
        {
            // A task's agent is kept out of the checkout around it, which `offer` would respect.
            match launch.branches.iter().any(|(it, _)| it == checkout) {
                true => draft.rules.set(common, Rule::Shown(Access::Read)),
                false => _ = draft.offer(common),
            }
        }
        // It says where the settings are, in a private repository too.
        if let Some((_, own)) = linked.as_ref().filter(|it| draft.rules.access(&it.1).is_some())
            && small_text(&own.join("commondir")).is_some()
        {
            draft.rules.set(own.join("commondir"), Rule::Shown(Access::Read));
        }
        for repository in linked.iter().map(|(common, _)| common).chain([&marker]) {
            // Either may be a link to a place that is still writable after the last line here.
            for name in ["hooks", "config"] {
                if repository.join(name).is_symlink() {
                    draft.protect(&repository.join(name));
                }
            }
            draft.protect(repository);
        }
    }
    for GuardedRepository { real, .. } in &launch.git.repositories {
        if draft.can_write(real) {
            draft.rules.set(real, Rule::Shown(Access::Read));
        }
        // A bare repository may have its worktrees inside it.
        for checkout in writable.iter().filter(|it| it.starts_with(real) && *it != real) {
            if checkout.join(".git").is_file() {
                draft.rules.set(checkout, Rule::Shown(Access::Write));
            }
        }
    }
    launch.git.programs.iter().for_each(|program| programs::show(draft, program));
    Ok(())
}

/// Lets git use the private repositories. It comes after all that hides anything. A cage that
/// `can_swap` puts each in the place of the owner's, and another has a `git` that chooses it.
pub fn stand_in(draft: &mut Draft, launch: &Launch, own: &Path, can_swap: bool) -> Result<()> {
    let hides = |real: &Path| {
        let mut rules = draft.rules.0.iter();
        rules.any(|(path, rule)| path.starts_with(real) && !matches!(rule, Rule::Shown(_)))
    };
    let private = launch.git.repositories.iter().filter(|it| !hides(&it.real));
    let private = private.filter_map(|it| Some((it.real.as_path(), it.private.as_deref()?)));
    let mut private: Vec<_> = private.collect();
    // The innermost first, so that what is done for one is not undone for the one around it.
    private.sort_by_key(|(real, _)| std::cmp::Reverse(real.iter().count()));
    for (real, folder) in &private {
        let done =
            if can_swap { swap(draft, real, folder) } else { show_beside(draft, real, folder) };
        done.map_err(|cause| refusal::unprepared(folder, cause))?;
    }
    if can_swap || private.is_empty() { Ok(()) } else { choose_by_program(draft, &private, own) }
}

fn swap(draft: &mut Draft, real: &Path, folder: &Path) -> io::Result<()> {
    let (git, owner) = (folder.join("git"), folder.join("owner"));
    put(&owner, None)?;
    for (path, rule) in draft.rules.0.iter_mut().filter(|(path, _)| path.starts_with(real)) {
        let first = path.strip_prefix(real).ok().and_then(|it| it.iter().next());
        if let (Rule::Shown(access), Some(first)) = (&rule, first) {
            if real.join(first).is_dir() {
                put(&git.join(first), None)?;
            }
            *rule = Rule::Swapped(path.clone(), *access);
        }
    }
    for name in LENT {
        let lent = real.join(name);
        if lent.is_dir() && !lent.is_symlink() {
            put(&git.join(name), None)?;
            draft.rules.0.entry(lent.clone()).or_insert(Rule::Swapped(lent, Access::Read));
        } else {
            put(&git.join(name), Some(&owner.join(name)))?;
        }
    }
    // A link in its place would have the cage show whatever it leads to.
    let config = git.join("config");
    if !config.symlink_metadata()?.is_file() {
        return Err(io::ErrorKind::InvalidData.into());
    }
    draft.rules.set(real.join("config"), Rule::Swapped(config, Access::Read));
    draft.rules.set(owner, Rule::Swapped(real.to_owned(), Access::Read));
    draft.rules.set(real, Rule::Swapped(git, Access::Write));
    Ok(())
}

fn show_beside(draft: &mut Draft, real: &Path, folder: &Path) -> io::Result<()> {
    let git = folder.join("git");
    put(&folder.join("owner"), Some(real))?;
    for name in LENT {
        put(&git.join(name), Some(&real.join(name)))?;
    }
    draft.rules.set(real, Rule::Shown(Access::Read));
    draft.rules.set(git.join("config"), Rule::Shown(Access::Read));
    draft.rules.set(git, Rule::Shown(Access::Write));
    Ok(())
}

/// Puts a link at `place`, or else a real folder, whatever an agent has left there.
fn put(place: &Path, target: Option<&Path>) -> io::Result<()> {
    match (place.symlink_metadata().map(|found| found.is_dir()), target) {
        (Ok(true), None) => return Ok(()),
        (Ok(true), Some(_)) => fs::remove_dir_all(place)?,
        (Ok(false), _) => fs::remove_file(place)?,
        (Err(_), _) => {}
    }
    target.map_or_else(|| fs::create_dir(place), |target| link(target, place))
}

/// Puts a `git` first on the agent's `PATH`, which points the real one at a private repository.
fn choose_by_program(draft: &mut Draft, private: &[(&Path, &Path)], own: &Path) -> Result<()> {
    let path = draft.variables.get(OsStr::new("PATH")).cloned().unwrap_or_default();
    let Ok(git) = which::which_in("git", Some(&path), "/") else { return Ok(()) };
    let quoted = |path: &Path| shell_words::quote(&path.to_string_lossy()).into_owned();
    let case = |(real, folder): &(&Path, &Path)| {
        let (real, own) = (quoted(real), quoted(&folder.join("git")));
        format!("{real} | {real}/worktrees/*) own={own}${{found#{real}}} ;;\n")
    };
    let cases: String = private.iter().map(case).collect();
    let (start, end) = include_str!("git.sh").split_once("# CASES\n").unwrap_or_default();
    let script = format!("#!/bin/sh\ngit={}\n{start}{cases}{end}", quoted(&git));

    let folder = own.join("programs");
    let write = || {
        fs::create_dir_all(&folder)?;
        fs::write(folder.join("git"), script)?;
        #[cfg(unix)]
        fs::set_permissions(
            folder.join("git"),
            std::os::unix::fs::PermissionsExt::from_mode(0o700),
        )?;
        io::Result::Ok(())
    };
    write().map_err(|cause| refusal::unprepared(&folder, cause))?;
    let folders = [folder.clone()].into_iter().chain(std::env::split_paths(&path));
    draft.variables.insert("PATH".into(), std::env::join_paths(folders).unwrap_or(path));
    // A login shell puts the system's folders first again, and then reads these.
    let profile = own.join("profile");
    let line = format!("PATH={}:$PATH\n", quoted(&folder));
    fs::write(&profile, line).map_err(|cause| refusal::unprepared(&profile, cause))?;
    for name in [".zprofile", ".profile"] {
        draft
            .rules
            .0
            .entry(draft.home.join(name))
            .or_insert(Rule::Swapped(profile.clone(), Access::Read));
    }
    Ok(())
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
