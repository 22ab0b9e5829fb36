//! The plan for one launch. Each step may narrow what the steps before it allowed.

use std::path::{Path, PathBuf};

use city_protocol::{Result, agent::Access, permission::Grant};

use super::{
    Needs,
    draft::Draft,
    git,
    plan::{Plan, Rule},
    programs, state, system,
    trail::real,
    workspace,
};
use crate::Launch;

/// `own` is the real folder of what the agent keeps on this runtime.
pub fn plan(launch: &Launch, needs: &Needs, own: &Path, can_swap: bool) -> Result<Plan> {
    let mut draft = Draft::new(needs.program.variables.clone(), &launch.hidden)?;
    system::show_system(&mut draft);

    let given = given(launch);
    let mounted_home = give(&mut draft, &given)?;
    system::cover_home(&mut draft, mounted_home)?;
    if let Some(home) = draft.variable("HOME") {
        draft.follow(&home)?;
    }
    for (path, _) in &given {
        draft.follow(path)?;
    }
    let workspace = draft.follow(&launch.workspace)?;
    system::cover_moved_folders(&mut draft);

    launch.unkept.iter().for_each(|path| draft.freeze(path));
    show_programs(&mut draft, launch, needs)?;
    git::guard(&mut draft, launch)?;
    git::name_author(&mut draft, own)?;
    system::guard_owner(&mut draft)?;
    state::hide_all(&mut draft)?;
    state::show(&mut draft, launch, own)?;
    workspace::guard(&mut draft, &workspace)?;
    git::stand_in(&mut draft, launch, own, can_swap)?;
    #[cfg(target_os = "linux")]
    super::sockets::hide_open(&mut draft, launch);
    system::set_variables(&mut draft, &launch.grants);
    Ok(Plan {
        rules: draft.rules.settle(),
        workspace,
        variables: draft.variables,
        ports: Vec::new(),
        listed: Vec::new(),
        mounts: launch.folders.iter().filter_map(|it| real(&it.path)).collect(),
    })
}

fn given(launch: &Launch) -> Vec<(&Path, Rule)> {
    let (read, write) = (Rule::Shown(Access::Read), Rule::Shown(Access::Write));
    let mut given = vec![(&launch.workspace, write.clone()), (&launch.scratch, read.clone())];
    given.extend(launch.folders.iter().map(|it| (&it.path, Rule::Shown(it.access))));
    given.extend(launch.skills.iter().map(|skill| (skill, read.clone())));
    // A cache that was cleared, or a service that is not running, does not keep the agent from work.
    given.extend(launch.grants.iter().filter_map(|grant| match grant {
        Grant::Folder { path } if path.exists() => Some((path, write.clone())),
        Grant::Socket { path } if path.exists() && !path.is_dir() => Some((path, Rule::Socket)),
        _ => None,
    }));
    given.into_iter().map(|(path, rule)| (path.as_path(), rule)).collect()
}

/// Gives the access that the owner has thereby given to their home folder, if any.
fn give(draft: &mut Draft, given: &[(&Path, Rule)]) -> Result<Option<Access>> {
    // A home folder that lies in a system folder is not mounted for that.
    let system = std::mem::take(&mut draft.rules);
    draft.give(given)?;
    for hidden in draft.hidden.clone() {
        draft.reserve(&hidden)?;
        if hidden.exists() {
            draft.rules.set(&hidden, if hidden.is_dir() { Rule::Hidden } else { Rule::Masked });
        }
    }
    let mounted_home = draft.rules.access(&draft.home);
    for (path, rule) in system.0 {
        draft.rules.0.entry(path).or_insert(rule);
    }
    Ok(mounted_home)
}

fn show_programs(draft: &mut Draft, launch: &Launch, needs: &Needs) -> Result<()> {
    programs::show_toolchains(draft);
    let ours: Vec<&PathBuf> = [&needs.program.path].into_iter().chain(&needs.tools).collect();
    for program in needs.runtimes.iter().chain(launch.program.iter()) {
        programs::protect(draft, program);
    }
    for program in ours {
        programs::show(draft, program);
    }
    programs::show_arguments(draft, &needs.program.args);
    for grant in &launch.grants {
        if let Grant::Server { command, .. } = grant {
            programs::show_line(draft, command);
        }
    }
    // A known runtime is also run outside the cage, for its version.
    if launch.runtime.is_named() {
        draft.follow(&needs.program.path)?;
    }
    Ok(())
}
