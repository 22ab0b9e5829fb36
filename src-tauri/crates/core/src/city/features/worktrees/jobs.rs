//! What the core does in a workplace unasked. Each job ends in one event, and is harmless to repeat.

use city_mounts::worktrees::{branch_name, common_folder};
use city_protocol::{
    agent::MountKind,
    worktree::{Fate, GuardrailRun, SavedWork, Worktree, WorktreeState},
};
use city_rules::worktree::{Change, Site, Step};
use city_runtimes::{Folder, Ran};
use city_store::{files::create_private_folder, spoken_slug};

use super::{
    earlier::after,
    parts::{self, Contents},
    places,
    review::title_of,
    runner::{read, write},
    tools::{COMMAND_MINUTES, TaskTools},
};
use crate::city::features::{ledger_folder, prelude::*};

pub type Work = Box<dyn FnOnce(&TaskTools) -> Result<Change> + Send>;

/// The set-up command that a step would run.
pub fn setup_of(recorded: &Recorded, site: &Site, step: &Step) -> Option<String> {
    let Step::SetUp(name) = step else { return None };
    recorded
        .worktrees
        .repository(&site.named(name)?.repository)
        .setup
        .filter(|_| !site.without_setup)
}

/// What the owner has seen, once they have typed or approved a set-up command on this computer.
pub fn approval(command: &str) -> String {
    format!("set-up command {command}")
}

pub fn work_of(city: &CityView, recorded: &Recorded, task: &Task, step: Step) -> Result<Work> {
    let site = recorded.worktrees.site(&task.id);
    let named = |name| {
        site.named(name)
            .cloned()
            .ok_or_else(|| Error::internal("a job names a worktree that its task does not have"))
    };
    let (title, setup) = (title_of(task), setup_of(recorded, site, &step));
    Ok(match step {
        Step::Open { mount, repository } => opening(city, recorded, task, &mount, &repository),
        Step::SetUp(ref name) => {
            let it = named(name)?;
            Box::new(move |tools| set_up(tools, it, setup.as_deref()))
        }
        Step::BringIn(ref name) => {
            let it = named(name)?;
            Box::new(move |tools| {
                let _alone = tools.alone();
                parts::take(tools, &it, Some(&title))?;
                if let (Some(top), Some(into)) = (parts::parts(tools, &it).first(), &it.into) {
                    let session = top.session(tools)?;
                    session.git.bring_in(into)?;
                    session.finish()?;
                }
                Ok(Change::BroughtIn { name: it.name })
            })
        }
        Step::Save(ref name, round) => {
            let it = named(name)?;
            Box::new(move |tools| {
                let _alone = tools.alone();
                let work = measure(tools, &it, &parts::take(tools, &it, Some(&title))?)?;
                Ok(Change::Saved { work, name: it.name, round })
            })
        }
        Step::Guardrails(commands, round) => {
            let places = run_folders(city, recorded, task);
            let worktrees: Vec<_> = site.present().cloned().collect();
            Box::new(move |tools| guard(tools, &commands, &places, &worktrees, round))
        }
        Step::Remove(ref name, round) => {
            let it = named(name)?;
            Box::new(move |tools| remove(tools, it, &title, round))
        }
    })
}

fn opening(
    city: &CityView,
    recorded: &Recorded,
    task: &Task,
    mount: &Slug,
    repository: &Path,
) -> Work {
    let site = recorded.worktrees.site(&task.id);
    let settings = recorded.worktrees.repository(repository);
    let former = site.of(repository).cloned();
    let name = match &former {
        Some(former) => former.name.clone(),
        None => site.free_name(mount),
    };
    let title = spoken_slug(&task.title, "task");
    let branch = branch_name(&places::key_of(city, task), title.as_str());
    let chosen = site.base.clone().or_else(|| task.intent.base.as_deref().map(str::to_owned));
    // A task goes on from the work of those that it waited for, whether or not that is merged yet.
    let earlier = task.intent.depends_on.iter().map(|id| recorded.worktrees.site(id));
    let earlier = earlier.flat_map(Site::changed).filter(|it| it.repository == repository);
    let earlier: Vec<_> = earlier.filter(|_| chosen.is_none()).cloned().collect();

    let mut mounts = city.files().roster().into_iter().flat_map(|agent| agent.mounts);
    let is_mounted = mounts.any(|it| it.target == repository && it.access == Access::Write);
    let own_folder = branch_name(&places::key_of(city, task), "");

    Box::new(move |tools| {
        let (_alone, checkout) = (tools.alone(), &settings.path);
        // A journal that came from elsewhere may name any repository.
        if !is_mounted {
            let message = format!("No agent can change {} now.", checkout.display());
            let hint = "Give it to the task's agent and try again, or send the task back.";
            return Err(Error::new(Code::Forbidden, message, hint));
        }
        create_private_folder(&tools.folder)?;
        let git = tools.git_of(checkout)?;
        let tip = former.as_ref().map(|it| git.tip(&it.branch)).transpose()?.flatten();
        let mut worktree = match former.zip(tip) {
            Some((mut former, tip)) => {
                // The copy of a city goes on from the same work, on a branch of its own.
                if !former.branch.starts_with(&own_folder) {
                    git.keep_branch(&branch, &tip)?;
                    former.branch = branch;
                }
                former
            }
            // One that was merged has no branch to go back to, and begins again.
            None => {
                let base = git.start(chosen.as_deref().or(settings.base.as_deref()))?;
                let start = after(tools, checkout, &earlier, &branch)?.unwrap_or(base);
                Worktree {
                    name,
                    repository: checkout.clone(),
                    branch,
                    base: start.base,
                    start: start.commit,
                    into: start.into,
                    copied: Vec::new(),
                    submodules: Vec::new(),
                    state: WorktreeState::Fresh,
                    saved: None,
                    fate: None,
                }
            }
        };
        parts::fill(tools, &mut worktree)?;
        if !settings.copy.is_empty() {
            let git = tools.git_as_owner(checkout, &tools.settings(checkout)?)?;
            let copy = || git.copy(&worktree, &tools.folder_of(&worktree), &settings.copy);
            worktree.copied = tools.outside(&worktree).giving(copy)?;
        }
        (worktree.state, worktree.saved, worktree.fate) = (WorktreeState::Fresh, None, None);
        Ok(Change::Opened { worktree })
    })
}

/// Each worktree that has changed, or else the first folder that holds the result.
fn run_folders(city: &CityView, recorded: &Recorded, task: &Task) -> Vec<RunFolder> {
    let site = recorded.worktrees.site(&task.id);
    let mut changed = places::worktrees_of(city, recorded, &task.id);
    changed.retain(|(it, _)| site.changed().any(|other| other.name == it.name));
    if !changed.is_empty() {
        let places = changed.iter().map(|(it, at)| (Some(it.name.clone()), Some(write(at))));
        return places.collect();
    }
    let tools = places::tools(city, recorded, task);
    let named = task.submission.iter().flat_map(|it| &it.mounts).collect::<Vec<_>>();
    let mounts = tools.agent.iter().flat_map(|agent| &agent.mounts);
    let mut mounts: Vec<_> = mounts.filter(|it| it.target.is_dir() && !it.missing).collect();
    mounts.sort_by_key(|it| (!named.contains(&&it.name), it.access != Access::Write));
    let is_external = task.owner.as_ref().is_some_and(|it| city.files().is_external(it));
    let Some(mount) = mounts.first() else {
        let ledger = ledger_folder::repository(city).filter(|_| is_external);
        return vec![(None, ledger.map(write))];
    };
    // A build must write. No checkpoint would cover what a command did to documents.
    let builds = mount.target.starts_with(&tools.folder)
        || (is_external && mount.kind != MountKind::Folder && mount.access == Access::Write);
    let folder = if builds { write(&mount.target) } else { read(&mount.target) };
    vec![(Some(mount.name.clone()), Some(folder))]
}

/// Where a guardrail's command is run, and the name of the mount that this is.
type RunFolder = (Option<Slug>, Option<Folder>);

fn set_up(tools: &TaskTools, worktree: Worktree, command: Option<&str>) -> Result<Change> {
    if let Some(command) = command {
        let run = || tools.run_line(command, Some(&write(&tools.folder_of(&worktree))));
        let ran = tools.outside(&worktree).giving(run)?;
        if !has_passed(&ran) {
            let (name, ending) = (&worktree.name, ending(&ran));
            let message = format!("The set-up command of {name} {ending}.\n{}", ran.stderr);
            let hint =
                "Correct it in the repository's settings and try again, or go on without it.";
            return Err(Error::new(Code::RuntimeFailed, message.trim_end(), hint)
                .owner_message(format!("The set-up command of {name} did not succeed."))
                .owner_hint("Correct it in Settings, under Code projects, or go on without it."));
        }
    }
    Ok(Change::SetUp { name: worktree.name })
}

fn guard(
    tools: &TaskTools,
    commands: &[String],
    places: &[RunFolder],
    worktrees: &[Worktree],
    round: Time,
) -> Result<Change> {
    let mut runs = Vec::new();
    for command in commands {
        for (mount, folder) in places {
            let run = || tools.run_line(command, folder.as_ref());
            let is_here = |it: &&Worktree| {
                folder.as_ref().is_some_and(|here| here.path == tools.folder_of(it))
            };
            let ran = worktrees
                .iter()
                .find(is_here)
                .map_or_else(run, |it| tools.outside(it).giving(run))?;
            let (passed, ending) = (has_passed(&ran), ending(&ran));
            let (command, mount) = (command.clone(), mount.clone());
            runs.push(GuardrailRun { command, mount, passed, ending, output: ran.stderr });
        }
    }
    Ok(Change::Ran { round, runs })
}

fn has_passed(ran: &Ran) -> bool {
    ran.status.is_some_and(|status| status.success())
}

fn ending(ran: &Ran) -> String {
    match ran.status.map(|status| status.code()) {
        Some(Some(0)) => "passed".to_owned(),
        Some(Some(code)) => format!("exited with code {code}"),
        Some(None) => "was killed".to_owned(),
        None => format!("was stopped after {COMMAND_MINUTES} minutes"),
    }
}

fn measure(tools: &TaskTools, worktree: &Worktree, contents: &Contents) -> Result<SavedWork> {
    let work = tools.git_of(&worktree.repository)?.measure(worktree, contents.commit.clone())?;
    Ok(SavedWork { outside: contents.count(), ..work })
}

/// Work that is newer than the owner's decision keeps the worktree, and waits for another.
fn remove(tools: &TaskTools, worktree: Worktree, title: &str, round: Time) -> Result<Change> {
    let (_alone, folder, checkout) =
        (tools.alone(), tools.folder_of(&worktree), &worktree.repository);
    let clear = || {
        parts::remove(tools, &worktree)?;
        let discarded = worktree.saved.as_ref().filter(|_| worktree.fate == Some(Fate::Discarded));
        // A repository that is gone for good has no branch left to delete.
        let discarded = discarded.filter(|_| common_folder(checkout).is_some());
        discarded.map_or(Ok(()), |work| parts::discard(tools, &worktree, work))
    };
    if !folder.exists() {
        tools.recover(&worktree.branch);
        clear()?;
        return Ok(Change::Removed { name: worktree.name });
    }
    let contents = parts::take(tools, &worktree, Some(title))?;
    let is_known = |saved: &&SavedWork| {
        saved.commit == contents.commit && (worktree.fate.is_some() || contents.outside.is_empty())
    };
    let Some(saved) = worktree.saved.as_ref().filter(is_known) else {
        let work = measure(tools, &worktree, &contents)?;
        return Ok(Change::Saved { work, name: worktree.name, round });
    };
    tools.git_of(checkout)?.refuse_nested(&worktree, &folder, &saved.commit)?;
    tools.outside(&worktree).keep(&contents.outside)?;
    clear()?;
    if saved.from == saved.commit || matches!(worktree.fate, Some(Fate::Merged { .. })) {
        tools.git_of(checkout)?.delete_branch(&worktree.branch, &saved.commit)?;
    }
    Ok(Change::Removed { name: worktree.name })
}
