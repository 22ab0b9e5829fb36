//! What a workplace needs next.

use std::path::PathBuf;

use city_protocol::worktree::{SavedWork, WorkplaceJob, Worktree, WorktreeState};

use super::Site;
use crate::prelude::*;

/// How far a task is, as its workplace sees it. A time names one round of handed-in work.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Phase {
    /// Nobody may begin.
    Waiting,
    Working,
    HandedIn(Time),
    Over(Time),
}

/// What the journal cannot say.
#[derive(Debug, Clone)]
pub struct Situation {
    pub phase: Phase,
    /// The repositories that the task touches, by the names of their mounts.
    pub repositories: Vec<(Slug, PathBuf)>,
    /// The worktrees whose folders have gone from the disk.
    pub lost: Vec<Slug>,
    /// The commands of the task's guardrails.
    pub commands: Vec<String>,
    /// Whether its own agent has a turn in it.
    pub is_written: bool,
    /// Whether anyone has.
    pub is_read: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Step {
    Open { mount: Slug, repository: PathBuf },
    SetUp(Slug),
    BringIn(Slug),
    Save(Slug, Time),
    Guardrails(Vec<String>, Time),
    Remove(Slug, Time),
}

impl Step {
    pub fn job(&self) -> WorkplaceJob {
        match self {
            Self::Open { .. } => WorkplaceJob::Open,
            Self::SetUp(_) => WorkplaceJob::SetUp,
            Self::BringIn(_) => WorkplaceJob::BringIn,
            Self::Save(..) => WorkplaceJob::Save,
            Self::Guardrails(..) => WorkplaceJob::Guardrails,
            Self::Remove(..) => WorkplaceJob::Remove,
        }
    }
}

impl Site {
    pub fn next(&self, now: &Situation) -> Option<Step> {
        match now.phase {
            Phase::Waiting => None,
            Phase::Working => self.preparation(now, &now.repositories),
            _ if now.is_written => None,
            Phase::HandedIn(round) => {
                let own = self.present().map(|it| (it.name.clone(), it.repository.clone()));
                let mended = self.preparation(now, &own.collect::<Vec<_>>());
                mended.or_else(|| self.saving(now, round)).or_else(|| self.guarding(now, round))
            }
            Phase::Over(round) => self.saving(now, round).or_else(|| self.removal(now, round)),
        }
    }

    /// What must still be done before an agent can work in these repositories.
    pub fn preparation(&self, now: &Situation, wanted: &[(Slug, PathBuf)]) -> Option<Step> {
        wanted.iter().find_map(|(mount, repository)| {
            let there = self.present().find(|it| it.repository == *repository);
            match there.filter(|it| !now.lost.contains(&it.name)) {
                None => Some(Step::Open { mount: mount.clone(), repository: repository.clone() }),
                Some(it) if it.state == WorktreeState::Fresh => Some(Step::SetUp(it.name.clone())),
                Some(it) => self.to_resolve.get(&it.name).cloned().map(Step::BringIn),
            }
        })
    }

    fn saving(&self, now: &Situation, round: Time) -> Option<Step> {
        let mut there = self.present().filter(|it| !now.lost.contains(&it.name));
        let unsaved = there.find(|it| !self.is_saved_in(&it.name, round))?;
        Some(Step::Save(unsaved.name.clone(), round))
    }

    fn guarding(&self, now: &Situation, round: Time) -> Option<Step> {
        let mut left = now.commands.clone();
        left.retain(|command| self.runs_in(round).iter().all(|run| run.command != *command));
        (!left.is_empty()).then_some(Step::Guardrails(left, round))
    }

    fn removal(&self, now: &Situation, round: Time) -> Option<Step> {
        let is_spent = |it: &&Worktree| {
            now.lost.contains(&it.name)
                || it.fate.is_some()
                || it.saved.as_ref().is_some_and(SavedWork::is_empty)
        };
        let spent = self.present().find(is_spent).filter(|_| !now.is_read)?;
        Some(Step::Remove(spent.name.clone(), round))
    }
}
