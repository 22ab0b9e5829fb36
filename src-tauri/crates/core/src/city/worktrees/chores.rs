//! What the core does in a workplace unasked. Each chore ends in one event, and is harmless to repeat.

use std::path::Path;

use city_mounts::worktrees::branch_name;
use city_protocol::{
    Code, Error, Result, Slug, Time,
    agent::{Access, MountKind},
    task::Task,
    worktree::{Fate, GuardrailRun, SavedWork, Worktree, WorktreeState},
};
use city_rules::{
    annals::Annals,
    worktree::{Change, Site, Step},
};
use city_runtimes::{Folder, Ran};
use city_store::{files::create_private_folder, spoken_slug};

use super::{
    Writer,
    earlier::after,
    parts::{self, Contents},
    review::title_of,
    runner::{read, write},
    yard::{COMMAND_MINUTES, Yard},
};

pub type Work = Box<dyn FnOnce(&Yard) -> Result<Change> + Send>;

/// The set-up command that a step would run.
pub fn setup_of(annals: &Annals, site: &Site, step: &Step) -> Option<String> {
    let Step::SetUp(name) = step else { return None };
    annals.worktrees.repository(&site.named(name)?.repository).setup.filter(|_| !site.without_setup)
}

/// What the owner has seen, once they have typed or approved a set-up command on this computer.
pub fn approval(command: &str) -> String {
    format!("set-up command {command}")
}

impl Writer {
    pub(super) fn work_of(&self, annals: &Annals, task: &Task, step: Step) -> Result<Work> {
        let site = annals.worktrees.site(&task.id);
        let named = |name| site.named(name).cloned().ok_or_else(|| Error::internal("no worktree"));
        let (title, setup) = (title_of(task), setup_of(annals, site, &step));
        Ok(match step {
            Step::Open { mount, repository } => self.opening(annals, task, &mount, &repository),
            Step::SetUp(ref name) => {
                let it = named(name)?;
                Box::new(move |yard| set_up(yard, it, setup.as_deref()))
            }
            Step::BringIn(ref name) => {
                let it = named(name)?;
                Box::new(move |yard| {
                    let _alone = yard.alone();
                    parts::take(yard, &it, Some(&title))?;
                    if let (Some(top), Some(into)) = (parts::parts(yard, &it).first(), &it.into) {
                        let session = top.session(yard)?;
                        session.git.bring_in(into)?;
                        session.finish()?;
                    }
                    Ok(Change::BroughtIn { name: it.name })
                })
            }
            Step::Save(ref name, round) => {
                let it = named(name)?;
                Box::new(move |yard| {
                    let _alone = yard.alone();
                    let work = measure(yard, &it, &parts::take(yard, &it, Some(&title))?)?;
                    Ok(Change::Saved { work, name: it.name, round })
                })
            }
            Step::Guardrails(commands, round) => {
                let places = self.result_places(site, task);
                let worktrees: Vec<_> = site.present().cloned().collect();
                Box::new(move |yard| guard(yard, &commands, &places, &worktrees, round))
            }
            Step::Remove(ref name, round) => {
                let it = named(name)?;
                Box::new(move |yard| remove(yard, it, &title, round))
            }
        })
    }

    fn opening(&self, annals: &Annals, task: &Task, mount: &Slug, repository: &Path) -> Work {
        let site = annals.worktrees.site(&task.id);
        let settings = annals.worktrees.repository(repository);
        let former = site.of(repository).cloned();
        let name = match &former {
            Some(former) => former.name.clone(),
            None => site.free_name(mount),
        };
        let title = spoken_slug(&task.title, "task");
        let branch = branch_name(&self.key_of(task), title.as_str());
        let chosen = site.base.clone().or_else(|| task.intent.base.as_deref().map(str::to_owned));
        // A task goes on from the work of those that it waited for, whether or not that is merged yet.
        let earlier = task.intent.depends_on.iter().map(|id| annals.worktrees.site(id));
        let earlier = earlier.flat_map(Site::changed).filter(|it| it.repository == repository);
        let earlier: Vec<_> = earlier.filter(|_| chosen.is_none()).cloned().collect();

        let mut mounts = self.roster().into_iter().flat_map(|agent| agent.mounts);
        let is_mounted = mounts.any(|it| it.target == repository && it.access == Access::Write);
        let own_folder = branch_name(&self.key_of(task), "");

        Box::new(move |yard| {
            let (_alone, checkout) = (yard.alone(), &settings.path);
            // A journal that came from elsewhere may name any repository.
            if !is_mounted {
                let message = format!("No agent can change {} now.", checkout.display());
                let hint = "Give it to the task's agent and try again, or send the task back.";
                return Err(Error::new(Code::Forbidden, message, hint));
            }
            create_private_folder(&yard.folder)?;
            let git = yard.git_of(checkout)?;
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
                    let start = after(yard, checkout, &earlier, &branch)?.unwrap_or(base);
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
            parts::fill(yard, &mut worktree)?;
            if !settings.copy.is_empty() {
                let git = yard.git_as_owner(checkout, &yard.settings(checkout)?)?;
                let copy = || git.copy(&worktree, &yard.folder_of(&worktree), &settings.copy);
                worktree.copied = yard.outside(&worktree).giving(copy)?;
            }
            (worktree.state, worktree.saved, worktree.fate) = (WorktreeState::Fresh, None, None);
            Ok(Change::Opened { worktree })
        })
    }

    /// Each worktree that has changed, or else the first folder that holds the result.
    fn result_places(&self, site: &Site, task: &Task) -> Vec<Place> {
        let mut changed = self.worktrees_of(&task.id);
        changed.retain(|(it, _)| site.changed().any(|other| other.name == it.name));
        if !changed.is_empty() {
            let places = changed.iter().map(|(it, at)| (Some(it.name.clone()), Some(write(at))));
            return places.collect();
        }
        let yard = self.yard(task);
        let named = task.submission.iter().flat_map(|it| &it.mounts).collect::<Vec<_>>();
        let mounts = yard.agent.iter().flat_map(|agent| &agent.mounts);
        let mut mounts: Vec<_> = mounts.filter(|it| it.target.is_dir() && !it.missing).collect();
        mounts.sort_by_key(|it| (!named.contains(&&it.name), it.access != Access::Write));
        let is_external = task.owner.as_ref().is_some_and(|it| self.is_external(it));
        let Some(mount) = mounts.first() else {
            let ledger = self.ledger_repository().filter(|_| is_external);
            return vec![(None, ledger.as_deref().map(write))];
        };
        // A build must write. No checkpoint would cover what a command did to documents.
        let builds = mount.target.starts_with(&yard.folder)
            || (is_external && mount.kind != MountKind::Folder && mount.access == Access::Write);
        let folder = if builds { write(&mount.target) } else { read(&mount.target) };
        vec![(Some(mount.name.clone()), Some(folder))]
    }
}

/// Where a guardrail's command is run, and the name of the mount that this is.
type Place = (Option<Slug>, Option<Folder>);

fn set_up(yard: &Yard, worktree: Worktree, command: Option<&str>) -> Result<Change> {
    if let Some(command) = command {
        let run = || yard.run_line(command, Some(&write(&yard.folder_of(&worktree))));
        let ran = yard.outside(&worktree).giving(run)?;
        if !has_passed(&ran) {
            let (name, ending) = (&worktree.name, ending(&ran));
            let message = format!("The set-up command of {name} {ending}.\n{}", ran.stderr);
            let hint =
                "Correct it in the repository's settings and try again, or go on without it.";
            return Err(Error::new(Code::RuntimeFailed, message.trim_end(), hint));
        }
    }
    Ok(Change::SetUp { name: worktree.name })
}

fn guard(
    yard: &Yard,
    commands: &[String],
    places: &[Place],
    worktrees: &[Worktree],
    round: Time,
) -> Result<Change> {
    let mut runs = Vec::new();
    for command in commands {
        for (mount, folder) in places {
            let run = || yard.run_line(command, folder.as_ref());
            let is_here = |it: &&Worktree| {
                folder.as_ref().is_some_and(|here| here.path == yard.folder_of(it))
            };
            let ran = worktrees
                .iter()
                .find(is_here)
                .map_or_else(run, |it| yard.outside(it).giving(run))?;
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

fn measure(yard: &Yard, worktree: &Worktree, contents: &Contents) -> Result<SavedWork> {
    let work = yard.git_of(&worktree.repository)?.measure(worktree, contents.commit.clone())?;
    Ok(SavedWork { outside: contents.count(), ..work })
}

/// Work that is newer than the owner's decision keeps the worktree, and waits for another.
fn remove(yard: &Yard, worktree: Worktree, title: &str, round: Time) -> Result<Change> {
    let (_alone, folder, checkout) =
        (yard.alone(), yard.folder_of(&worktree), &worktree.repository);
    if !folder.exists() {
        yard.recover(&worktree.branch);
        parts::remove(yard, &worktree)?;
        return Ok(Change::Removed { name: worktree.name });
    }
    let contents = parts::take(yard, &worktree, Some(title))?;
    let is_known = |saved: &&SavedWork| {
        saved.commit == contents.commit && (worktree.fate.is_some() || contents.outside.is_empty())
    };
    let Some(saved) = worktree.saved.as_ref().filter(is_known) else {
        let work = measure(yard, &worktree, &contents)?;
        return Ok(Change::Saved { work, name: worktree.name, round });
    };
    yard.git_of(checkout)?.refuse_nested(&worktree, &folder, &saved.commit)?;
    yard.outside(&worktree).keep(&contents.outside)?;
    parts::remove(yard, &worktree)?;
    if saved.from == saved.commit || matches!(worktree.fate, Some(Fate::Merged { .. })) {
        yard.git_of(checkout)?.delete_branch(&worktree.branch, &saved.commit)?;
    }
    Ok(Change::Removed { name: worktree.name })
}
