//! Where a task makes its changes, and what becomes of them.

mod chores;
mod commands;
mod earlier;
mod git_session;
mod guard;
mod landing;
mod origins;
mod parts;
mod places;
mod review;
mod runner;
mod yard;

use std::{
    collections::BTreeMap,
    path::PathBuf,
    sync::{Arc, Mutex},
};

use city_protocol::{
    Actor, Code, ConversationId, Error, Result, Slug, TaskId, Time,
    agent::{Access, Agent, Mount},
    matter::{Matter, Pending},
    task::Task,
    usage::Pause,
    worktree::{Chore, GuardrailRun, Hitch},
};
use city_rules::{
    annals::Annals,
    worktree::{Change, Event, Step},
};
use city_runtimes::Launch;
use city_store::database::Mail;
use serde_json::json;
use tokio_util::sync::DropGuard;

pub use self::guard::GitGuard;
use super::{Caller, Reply, Writer, office::Office, revoking::Holder};
use crate::{logged, words::render};

/// What the writer holds of this in memory alone.
#[derive(Default)]
pub struct Memory {
    jobs: BTreeMap<TaskId, Job>,
    git_turn: Arc<Mutex<()>>,
    /// Whether the commits of the turns that the last core died in have been looked for.
    has_recovered: bool,
}

/// A chore that is under way.
struct Job {
    step: Step,
    /// The set-up command that it runs, which the owner may remove or change meanwhile.
    setup: Option<String>,
    /// Dropping it kills the chore's programs.
    stop: Option<DropGuard>,
}

/// How the commands of a task's guardrails went on its present submission.
#[derive(Debug, Clone, PartialEq)]
pub enum GuardrailRuns {
    Pending,
    Passed,
    /// For each that failed: the command, how it ended, and the end of what it printed.
    Failed(Vec<String>),
}

pub struct WorktreesOffice;

impl Office for WorktreesOffice {
    fn attend(&self, city: &mut Writer) -> Result<Option<Time>> {
        if !std::mem::replace(&mut city.worktrees.has_recovered, true) {
            let (runner, agents) =
                (city.runner(), city.hub.private_folder(&city.place.id).join("agents"));
            let all = agents.read_dir().into_iter().flatten().flatten().map(|it| it.path());
            let guards = all
                .filter(|it| it.join("git").is_dir())
                .map(|it| GitGuard::new(runner.clone(), &it));
            for guard in guards {
                city.aside(move || guard.recover(|_| true), |_, ()| ());
            }
        }
        if !city.hub.stopping.is_cancelled() {
            let mut ids: Vec<_> = concerned(city.annals()?).map(|task| task.id.clone()).collect();
            ids.extend(city.worktrees.jobs.keys().cloned());
            ids.iter().for_each(|id| _ = logged(city.tend_workplace(id)));
        }
        Ok(None)
    }

    fn pending(&self, city: &Writer) -> Vec<Pending> {
        let Ok(annals) = city.annals() else { return Vec::new() };
        let pending = |task: &Task| {
            let (key, title, more) =
                if let Some(Hitch { chore, error, .. }) = city.hitch(annals, task) {
                    let title = match chore {
                        Chore::Guardrails => "A task's guardrails could not be run",
                        _ => "A task's worktree needs you",
                    };
                    (chore.to_string(), title, error.message.lines().next().unwrap_or_default())
                } else {
                    let mut changed = annals.worktrees.site(&task.id).changed();
                    let work =
                        changed.find(|it| task.is_over() && it.fate.is_none())?.saved.as_ref()?;
                    (work.commit.clone(), "A task's changes wait for your review", "")
                };
            Some(Pending {
                matter: Matter::Worktree(task.id.clone()),
                key: format!("worktree:{}:{key}", task.id),
                title: title.to_owned(),
                detail: format!("“{}” {more}", review::title_of(task)).trim_end().to_owned(),
            })
        };
        concerned(annals).filter_map(pending).collect()
    }

    fn instructions(
        &self,
        city: &Writer,
        agent: &Agent,
        conversation: &ConversationId,
    ) -> Result<Option<String>> {
        let Some(task) = conversation.task().and(city.task_in(conversation)) else {
            return Ok(None);
        };
        let (mounts, all) =
            (city.reach(&agent.slug, Some(conversation)), city.worktrees_of(&task.id));
        let worktrees = mounts.iter().filter_map(|mount| {
            let (it, _) = all.iter().find(|(_, folder)| *folder == mount.target)?;
            Some(json!({ "name": mount.name, "branch": it.branch, "base": it.base }))
        });
        let worktrees: Vec<_> = worktrees.collect();
        let works = task.owner.as_ref() == Some(&agent.slug);
        let context =
            (!worktrees.is_empty()).then(|| json!({ "worktrees": worktrees, "works": works }));
        context.map(|context| render("worktrees/instructions.md", context)).transpose()
    }

    fn reach(
        &self,
        city: &Writer,
        agent: &Slug,
        conversation: Option<&ConversationId>,
        mounts: &mut Vec<Mount>,
    ) {
        // Nothing says whether this is a task's work, which must stay out of the owner's checkout.
        if city.annals().is_err() {
            return mounts.iter_mut().for_each(|mount| mount.access = Access::Read);
        }
        let Some((task, here)) = conversation.and_then(|it| Some((city.task_in(it)?, it))) else {
            return;
        };
        // In its committee, the executor's citations are of the worktree. A verifier is lent that.
        let in_task = here.task().is_some();
        if !in_task && task.owner.as_ref() != Some(agent) {
            return;
        }
        for mount in mounts {
            let checkout = mount.target.clone();
            city.move_to_worktrees(&task.id, std::slice::from_mut(mount));
            let is_moved = mount.target != checkout;
            if (is_moved && !in_task) || (!is_moved && in_task && places::needs_worktree(mount)) {
                mount.access = Access::Read;
            }
        }
    }

    fn equip(&self, city: &Writer, mail: &Mail, launch: &mut Launch) -> Result<()> {
        city.annals()?;
        let task = city.task_in(&mail.conversation);
        if let Some(task) = task {
            let yard = city.yard(task);
            let all =
                city.worktrees_of(&task.id).into_iter().flat_map(|(it, _)| parts::parts(&yard, it));
            all.into_iter().try_for_each(|part| part.relink())?;
        }
        for (worktree, folder) in task.iter().flat_map(|task| city.worktrees_of(&task.id)) {
            let has = |path: &PathBuf| launch.folders.iter().any(|it| it.path == *path);
            if !has(&folder) {
                continue;
            }
            // A mount around it would show it, and without one a write there would seem to work.
            let checkout = &worktree.repository;
            if !has(checkout) && !city.hub.config.user_home.starts_with(checkout) {
                launch.hidden.push(checkout.clone());
            }
            launch.branches.extend(places::branches(worktree, &folder));
        }
        Ok(())
    }
}

/// The tasks that may need something of their workplace.
fn concerned(annals: &Annals) -> impl Iterator<Item = &Task> {
    let with_worktrees = annals.worktrees.open().filter_map(|id| annals.tasks.get(id));
    let assigned = annals.tasks.unfinished().filter(|task| task.owner.is_some());
    assigned.chain(with_worktrees.filter(|task| task.is_over() || task.owner.is_none()))
}

impl Writer {
    /// Whether the task's agent has all the worktrees that it needs, set up.
    pub(super) fn is_workplace_ready(&self, task: &Task) -> bool {
        let Ok(annals) = self.annals() else { return false };
        let now = self.situation(annals, task);
        !self.worktrees.jobs.contains_key(&task.id)
            && annals.worktrees.site(&task.id).preparation(&now, &now.repositories).is_none()
    }

    pub(super) fn guardrail_runs(&self, task: &Task) -> GuardrailRuns {
        let Ok(annals) = self.annals() else { return GuardrailRuns::Pending };
        let (site, commands) = (annals.worktrees.site(&task.id), self.guardrail_commands(task));
        let runs = task.submission.iter().flat_map(|it| site.runs_in(it.submitted_at));
        let runs: Vec<_> = runs.filter(|run| commands.contains(&run.command)).collect();
        let failed: Vec<_> = runs.iter().filter(|run| !run.passed).map(|run| told(run)).collect();
        // The journal says that it was approved, and this computer has no note of that yet.
        let mut approved = annals
            .lessons
            .guardrails_for(&task.intent.tags)
            .into_iter()
            .filter_map(|it| it.command.as_ref());
        let awaits_approval = approved.any(|command| !commands.contains(command));
        if !failed.is_empty() {
            GuardrailRuns::Failed(failed)
        } else if !awaits_approval
            && commands.iter().all(|command| runs.iter().any(|run| run.command == *command))
        {
            GuardrailRuns::Passed
        } else {
            GuardrailRuns::Pending
        }
    }

    /// A failure that still stands in the way.
    pub(super) fn hitch<'a>(&self, annals: &'a Annals, task: &Task) -> Option<&'a Hitch> {
        let site = annals.worktrees.site(&task.id);
        let next = || site.next(&self.situation(annals, task)).as_ref().map(Step::chore);
        site.hitch.as_ref().filter(|hitch| next() == Some(hitch.chore))
    }

    fn tend_workplace(&mut self, id: &TaskId) -> Result<()> {
        let annals = self.annals()?;
        let (task, site) = (annals.tasks.find(id)?, annals.worktrees.site(id));
        let next = site.next(&self.situation(annals, task));
        let setup = next.as_ref().and_then(|step| chores::setup_of(annals, site, step));
        if self.worktrees.jobs.contains_key(id) {
            // Git is left to finish. A command may run for long, and nobody waits for it now.
            let job = self.worktrees.jobs.get_mut(id);
            let job = job.filter(|job| Some(&job.step) != next.as_ref() || job.setup != setup);
            let job = job.filter(|job| matches!(job.step, Step::SetUp(_) | Step::Guardrails(..)));
            job.into_iter().for_each(|job| job.stop = None);
            return Ok(());
        }
        let Some(step) = next.filter(|_| self.hitch(annals, task).is_none()) else { return Ok(()) };
        // A city that is imported or restored arrives paused, and must leave its repositories alone.
        if matches!(step, Step::Open { .. }) && self.paused() == Some(Pause::Owner) {
            return Ok(());
        }
        let (task_id, chore) = (id.clone(), step.chore());
        if let unapproved @ Some(_) =
            setup.clone().filter(|it| !self.has_seen(&chores::approval(it)))
        {
            let message = "You have not approved this set-up command on this computer.";
            let error =
                Error::new(Code::Forbidden, message, "Read it, and approve it if you trust it.");
            let change = Change::Failed { hitch: Hitch { chore, error, unapproved } };
            return self.enter(&Actor::Core, Event::Site { task_id, change });
        }

        let (work, yard) = (self.work_of(annals, task, step.clone())?, self.yard(task));
        let holder = Holder::Command { agent: task.owner.clone() };
        if self.holds_chore() {
            return Ok(());
        }
        let is_command = matches!(step, Step::SetUp(_) | Step::Guardrails(..));
        let cutoff = is_command.then(|| self.note_program(holder, yard.runner.stop.clone()));
        // A runtime that stayed awake would hold on to a folder that is removed or made anew.
        let conversation = ConversationId::of_task(id);
        for desk in self.desks.values_mut().filter(|desk| desk.turn.is_none()) {
            if desk.awake.as_ref().is_some_and(|awake| awake.conversation == conversation) {
                desk.leave();
            }
        }
        let stop = yard.runner.stop.clone();
        self.worktrees
            .jobs
            .insert(id.clone(), Job { step, setup, stop: Some(stop.clone().drop_guard()) });
        self.changed = true;
        self.aside(
            move || {
                let _running = cutoff;
                work(&yard)
            },
            move |city, done| {
                let failed =
                    |error| Change::Failed { hitch: Hitch { chore, error, unapproved: None } };
                let event =
                    Event::Site { task_id: task_id.clone(), change: done.unwrap_or_else(failed) };
                // A journal that takes nothing would otherwise have the chore done over and over.
                if stop.is_cancelled() || logged(city.enter(&Actor::Core, event)).is_some() {
                    city.worktrees.jobs.remove(&task_id);
                }
                city.changed = true;
            },
        );
        Ok(())
    }
}

fn told(GuardrailRun { command, mount, ending, output, .. }: &GuardrailRun) -> String {
    let place = mount.as_ref().map(|mount| format!(" in {mount}")).unwrap_or_default();
    format!("`{command}` {ending}{place}.\n{output}").trim_end().to_owned()
}
