//! Where a task's worktrees are, and what of them the writer must know.

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
};

use city_mounts::worktrees::common_folder;
use city_protocol::{
    ConversationId, Slug, TaskId,
    agent::{Access, Agent, Mount, MountKind},
    frame,
    task::Task,
    worktree::Worktree,
};
use city_rules::{
    annals::Annals,
    worktree::{Phase, Situation},
};
use sha2::{Digest, Sha256};

use super::{
    Writer,
    parts::{is_plain, is_real},
    runner::Runner,
    yard::Yard,
};

/// Whether changing it in a task takes a worktree.
pub fn needs_worktree(mount: &Mount) -> bool {
    matches!(mount.kind, MountKind::Repository | MountKind::Worktree)
        && mount.access == Access::Write
        && !mount.missing
        && common_folder(&mount.target).is_some()
}

impl Writer {
    /// Not in the city's own folders, which a reset replaces.
    pub(super) fn all_worktrees(&self) -> PathBuf {
        let private = frame::runtime_folder(&self.hub.root_of(&self.place.id));
        dunce::canonicalize(&private).unwrap_or(private).join("worktrees")
    }

    /// Tells a task from one of the same name in another city, or from before a reset.
    pub(super) fn key_of(&self, task: &Task) -> String {
        let whole = format!("{}/{}/{}", self.place.id, task.id, task.opened_at);
        hex::encode(&Sha256::digest(whole)[..4])
    }

    /// It is never read from the journal, which may have come from elsewhere.
    pub(super) fn workplace_folder(&self, task: &Task) -> PathBuf {
        self.all_worktrees().join(self.place.id.as_str()).join(self.key_of(task))
    }

    /// A task's worktrees that are on the disk, each with its folder.
    pub(super) fn worktrees_of(&self, task: &TaskId) -> Vec<(&Worktree, PathBuf)> {
        let Ok(annals) = self.annals() else { return Vec::new() };
        let present = annals.worktrees.site(task).present().filter_map(|worktree| {
            let folder = self.workplace_folder(annals.tasks.get(task)?);
            Some((worktree, folder.join(worktree.name.as_str())))
        });
        present.filter(|(_, folder)| folder.is_dir()).collect()
    }

    /// Points each mount of a repository at the task's worktree of it.
    pub(in crate::city) fn move_to_worktrees(&self, task: &TaskId, mounts: &mut [Mount]) {
        for (worktree, folder) in self.worktrees_of(task) {
            for mount in mounts.iter_mut().filter(|it| it.target == worktree.repository) {
                (mount.target, mount.kind) = (folder.clone(), MountKind::Worktree);
            }
        }
    }

    /// The task that a conversation is about, or that its committee is waiting for.
    pub(super) fn task_in(&self, conversation: &ConversationId) -> Option<&Task> {
        let tasks = &self.annals().ok()?.tasks;
        if let Some(id) = conversation.task() {
            return tasks.get(&id);
        }
        let committee = &self.committees.get(&conversation.committee()?)?.committee;
        tasks.get(committee.latest_decision()?.task_id.as_ref()?).filter(|task| !task.is_over())
    }

    /// Those that the task names, or else all that its agent can change. An external agent works
    /// where it likes, and so gets none.
    fn repositories(&self, task: &Task) -> Vec<(Slug, PathBuf)> {
        let agent = task.owner.as_ref().filter(|it| self.is_launched(it));
        let mounts = agent.and_then(|it| self.agent(it)).into_iter().flat_map(|it| &it.mounts);
        let named = &task.intent.mounts;
        let touched = mounts.filter(|it| named.is_empty() || named.contains(&it.name));
        touched
            .filter(|it| needs_worktree(it))
            .map(|it| (it.name.clone(), it.target.clone()))
            .collect()
    }

    /// Each once.
    pub(super) fn guardrail_commands(&self, task: &Task) -> Vec<String> {
        let mut seen = HashSet::new();
        let commands =
            self.guardrails_for(&task.intent.tags).into_iter().filter_map(|it| it.command);
        commands.filter(|command| seen.insert(command.clone())).collect()
    }

    pub(super) fn situation(&self, annals: &Annals, task: &Task) -> Situation {
        let phase = match &task.submission {
            _ if task.is_over() => {
                Phase::Over(task.settlement.as_ref().map_or(task.updated_at, |it| it.at))
            }
            Some(submission) => Phase::HandedIn(submission.submitted_at),
            None if annals.tasks.is_ready(task) => Phase::Working,
            None => Phase::Waiting,
        };
        let there = self.worktrees_of(&task.id);
        let present = annals.worktrees.site(&task.id).present();
        let lost = present.filter(|it| there.iter().all(|(found, _)| found.name != it.name));
        let conversation = ConversationId::of_task(&task.id);
        let turns = self.desks.values().filter_map(|desk| Some(&desk.turn.as_ref()?.mail));
        let busy: Vec<_> = turns.filter(|mail| mail.conversation == conversation).collect();
        Situation {
            phase,
            repositories: self.repositories(task),
            lost: lost.map(|it| it.name.clone()).collect(),
            commands: match phase {
                Phase::HandedIn(_) => self.guardrail_commands(task),
                _ => Vec::new(),
            },
            is_written: busy.iter().any(|mail| Some(&mail.to) == task.owner.as_ref()),
            is_read: !busy.is_empty(),
        }
    }

    pub(super) fn yard(&self, task: &Task) -> Yard {
        let mut agent: Option<Agent> = task.owner.as_ref().and_then(|it| self.agent(it)).cloned();
        agent.iter_mut().for_each(|agent| self.move_to_worktrees(&task.id, &mut agent.mounts));
        let mounts = agent.as_ref().map(|it| it.mounts.as_slice()).unwrap_or_default();
        let folder = self.workplace_folder(task);
        let handed_in = task.submission.iter().flat_map(|it| it.files.iter());
        let real = |file: &str| {
            let (mount, within) =
                file.split_once('/').filter(|_| !Path::new(file).is_absolute())?;
            let moved = mounts.iter().find(|it| it.name.as_str() == mount);
            let moved = moved.map(|it| it.target.clone()).filter(|it| it.starts_with(&folder));
            Some(moved.unwrap_or_else(|| folder.join(mount)).join(within))
        };
        let submitted = handed_in.map(|file| real(file).unwrap_or_else(|| file.to_string().into()));
        let worktrees = self.worktrees_of(&task.id).into_iter();
        Yard {
            runner: self.runner(),
            git_turn: self.worktrees.git_turn.clone(),
            submitted: submitted.collect(),
            branches: worktrees.flat_map(|(it, folder)| branches(it, &folder)).collect(),
            owner: (task.owner.as_ref())
                .map(|it| self.gates.for_commands(&self.files, it, &task.id)),
            folder,
            agent,
        }
    }

    pub(in crate::city) fn runner(&self) -> Runner {
        Runner {
            hub: self.hub.clone(),
            runtime: self.runtime.clone(),
            city: self.place.id.clone(),
            stop: self.hub.stopping.child_token(),
            hidden: self.hidden(),
        }
    }
}

/// The worktree in `folder` and each of its submodules, with their branch.
pub fn branches(worktree: &Worktree, folder: &Path) -> Vec<(PathBuf, String)> {
    let submodules = worktree.submodules.iter().filter(|it| is_plain(&it.path));
    let real = submodules.map(|it| folder.join(&it.path)).filter(|it| is_real(it));
    [folder.to_owned()].into_iter().chain(real).map(|it| (it, worktree.branch.clone())).collect()
}
