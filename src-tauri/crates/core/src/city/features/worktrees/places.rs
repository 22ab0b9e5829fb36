//! Where a task's worktrees are, and what of them the writer must know.

use std::collections::HashSet;

use city_mounts::worktrees::common_folder;
use city_protocol::{agent::MountKind, frame, worktree::Worktree};
use city_rules::worktree::{Phase, Situation};
use city_store::is_real;
use sha2::{Digest, Sha256};

use super::{Memory, parts::is_plain, runner::Runner, tools::TaskTools};
use crate::city::features::{lessons, prelude::*};

/// Whether changing it in a task takes a worktree.
pub fn needs_worktree(mount: &Mount) -> bool {
    matches!(mount.kind, MountKind::Repository | MountKind::Worktree)
        && mount.access == Access::Write
        && !mount.missing
        && common_folder(&mount.target).is_some()
}

/// Not in the city's own folders, which a reset replaces.
pub fn all_worktrees(city: &CityView) -> PathBuf {
    let private = frame::runtime_folder(&city.computer().city_home);
    dunce::canonicalize(&private).unwrap_or(private).join("worktrees")
}

/// Tells a task from one of the same name in another city, or from before a reset.
pub fn key_of(city: &CityView, task: &Task) -> String {
    let whole = format!("{}/{}/{}", city.location().id, task.id, task.opened_at);
    hex::encode(&Sha256::digest(whole)[..4])
}

/// It is never read from the journal, which may have come from elsewhere.
pub fn workplace_folder(city: &CityView, task: &Task) -> PathBuf {
    all_worktrees(city).join(city.location().id.as_str()).join(key_of(city, task))
}

/// A task's worktrees that are on the disk, each with its folder.
pub fn worktrees_of<'a>(
    city: &CityView,
    recorded: &'a Recorded,
    task: &TaskId,
) -> Vec<(&'a Worktree, PathBuf)> {
    let present = recorded.worktrees.site(task).present().filter_map(|worktree| {
        let folder = workplace_folder(city, recorded.tasks.get(task)?);
        Some((worktree, folder.join(worktree.name.as_str())))
    });
    present.filter(|(_, folder)| folder.is_dir()).collect()
}

/// Points each mount of a repository at the task's worktree of it.
pub fn move_to_worktrees(
    city: &CityView,
    recorded: &Recorded,
    task: &TaskId,
    mounts: &mut [Mount],
) {
    for (worktree, folder) in worktrees_of(city, recorded, task) {
        for mount in mounts.iter_mut().filter(|it| it.target == worktree.repository) {
            (mount.target, mount.kind) = (folder.clone(), MountKind::Worktree);
        }
    }
}

/// The task that a conversation is about, or that its committee is waiting for.
pub fn task_in<'a>(
    city: &CityView,
    recorded: &'a Recorded,
    conversation: &ConversationId,
) -> Option<&'a Task> {
    let tasks = &recorded.tasks;
    if let Some(id) = conversation.task() {
        return tasks.get(&id);
    }
    let committee = &city.committees().get(&conversation.committee()?)?.committee;
    tasks.get(committee.latest_decision()?.task_id.as_ref()?).filter(|task| !task.is_over())
}

/// Those that the task names, or else all that its agent can change. An external agent works
/// where it likes, and so gets none. Nor does a task that the core checks, since that only reads.
fn repositories(city: &CityView, task: &Task) -> Vec<(Slug, PathBuf)> {
    let writes = task.intent.checker != Some(Actor::Core);
    let agent = task.owner.as_ref().filter(|it| writes && city.files().is_launched(it));
    let mounts = agent.and_then(|it| city.agent(it)).into_iter().flat_map(|it| &it.mounts);
    let named = &task.intent.mounts;
    let touched = mounts.filter(|it| named.is_empty() || named.contains(&it.name));
    touched.filter(|it| needs_worktree(it)).map(|it| (it.name.clone(), it.target.clone())).collect()
}

/// Each once.
pub fn guardrail_commands(city: &CityView, recorded: &Recorded, task: &Task) -> Vec<String> {
    let mut seen = HashSet::new();
    let commands = lessons::guardrails_for(city, recorded, &task.intent.tags)
        .into_iter()
        .filter_map(|it| it.command);
    commands.filter(|command| seen.insert(command.clone())).collect()
}

pub fn phase(recorded: &Recorded, task: &Task) -> Phase {
    match &task.submission {
        _ if task.is_over() => {
            Phase::Over(task.settlement.as_ref().map_or(task.updated_at, |it| it.at))
        }
        Some(submission) => Phase::HandedIn(submission.submitted_at),
        None if recorded.tasks.is_ready(task) => Phase::Working,
        None => Phase::Waiting,
    }
}

pub fn situation(city: &CityView, recorded: &Recorded, task: &Task) -> Situation {
    let phase = phase(recorded, task);
    let there = worktrees_of(city, recorded, &task.id);
    let present = recorded.worktrees.site(&task.id).present();
    let lost = present.filter(|it| there.iter().all(|(found, _)| found.name != it.name));
    let conversation = ConversationId::of_task(&task.id);
    let busy: Vec<_> =
        city.turns().running_mail().filter(|mail| mail.conversation == conversation).collect();
    Situation {
        phase,
        repositories: self::repositories(city, task),
        lost: lost.map(|it| it.name.clone()).collect(),
        commands: match phase {
            Phase::HandedIn(_) => guardrail_commands(city, recorded, task),
            _ => Vec::new(),
        },
        is_written: busy.iter().any(|mail| Some(&mail.to) == task.owner.as_ref()),
        is_read: !busy.is_empty(),
    }
}

pub fn tools(city: &CityView, recorded: &Recorded, task: &Task) -> TaskTools {
    let mut agent: Option<Agent> = task.owner.as_ref().and_then(|it| city.agent(it)).cloned();
    if let Some(agent) = &mut agent {
        move_to_worktrees(city, recorded, &task.id, &mut agent.mounts);
    }
    let mounts = agent.as_ref().map(|it| it.mounts.as_slice()).unwrap_or_default();
    let folder = workplace_folder(city, task);
    let handed_in = task.submission.iter().flat_map(|it| it.files.iter());
    let real = |file: &str| {
        let (mount, within) = file.split_once('/').filter(|_| !Path::new(file).is_absolute())?;
        let moved = mounts.iter().find(|it| it.name.as_str() == mount);
        let moved = moved.map(|it| it.target.clone()).filter(|it| it.starts_with(&folder));
        Some(moved.unwrap_or_else(|| folder.join(mount)).join(within))
    };
    let submitted = handed_in.map(|file| real(file).unwrap_or_else(|| file.to_string().into()));
    let worktrees = worktrees_of(city, recorded, &task.id).into_iter();
    TaskTools {
        runner: self::runner(city),
        git_turn: city.own::<Memory>().git_turn.clone(),
        submitted: submitted.collect(),
        branches: worktrees.flat_map(|(it, folder)| branches(it, &folder)).collect(),
        owner: (task.owner.as_ref())
            .map(|it| city.turns().gates().for_commands(city.files(), it, &task.id)),
        folder,
        agent,
    }
}

pub fn runner(city: &CityView) -> Runner {
    Runner {
        computer: city.computer().clone(),
        private_folder: city.private_folder().to_owned(),
        city: city.location().id.clone(),
        stop: city.computer().stopping.child_token(),
        hidden: city.hidden(),
        is_private: city.files().city().private,
    }
}

/// The worktree in `folder` and each of its submodules, with their branch.
pub fn branches(worktree: &Worktree, folder: &Path) -> Vec<(PathBuf, String)> {
    let submodules = worktree.submodules.iter().filter(|it| is_plain(&it.path));
    let real = submodules.map(|it| folder.join(&it.path)).filter(|it| is_real(it));
    [folder.to_owned()].into_iter().chain(real).map(|it| (it, worktree.branch.clone())).collect()
}
