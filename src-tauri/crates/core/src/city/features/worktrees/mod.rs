//! Where a task makes its changes, and what becomes of them.

mod commands;
mod earlier;
mod git_session;
mod guard;
mod jobs;
mod landing;
mod origins;
mod parts;
mod places;
mod review;
mod runner;
mod tools;

use std::sync::Mutex;

use city_protocol::worktree::{FailedJob, GuardrailRun, WorkplaceJob};
use city_rules::worktree::{Change, Event, Step};
use tokio_util::sync::DropGuard;

use super::prelude::*;
use crate::city::programs::Holder;
pub use commands::answer_worktrees;
pub use guard::GitGuard;
pub use places::move_to_worktrees;

/// What the writer holds of this in memory alone.
#[derive(Default)]
pub struct Memory {
    jobs: BTreeMap<TaskId, Job>,
    git_turn: Arc<Mutex<()>>,
    /// Whether the commits of the turns that the last core died in have been looked for.
    has_recovered: bool,
    /// Whether a task's git, set-up command or guardrail waits, because nothing may be run.
    waits_for_cage: bool,
}

/// A job that is under way.
struct Job {
    step: Step,
    /// The set-up command that it runs, which the owner may remove or change meanwhile.
    setup: Option<String>,
    /// Dropping it kills the job's programs.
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

impl GuardrailRuns {
    pub fn failures(self) -> Vec<String> {
        if let Self::Failed(runs) = self { runs } else { Vec::new() }
    }
}

pub struct WorktreesFeature;

impl Feature for WorktreesFeature {
    fn attend(&self, city: &mut Effects) -> Result<Option<Time>> {
        if !std::mem::replace(&mut city.own_mut::<Memory>().has_recovered, true) {
            let guards = GitGuard::of_agents(&places::runner(city));
            for guard in guards.into_iter().filter(GitGuard::is_in_use) {
                city.aside(move || guard.recover(|_| true), |_, ()| ());
            }
        }
        city.own_mut::<Memory>().waits_for_cage = false;
        if !city.computer().stopping.is_cancelled() {
            let mut ids: Vec<_> = concerned(city.recorded()?).map(|task| task.id.clone()).collect();
            ids.extend(city.own::<Memory>().jobs.keys().cloned());
            ids.iter().for_each(|id| _ = logged(tend_workplace(city, id)));
        }
        Ok(None)
    }

    fn pending(&self, city: &CityView) -> Result<Vec<Pending>> {
        let recorded = city.recorded()?;
        let pending = |task: &Task| {
            let (key, title, more) =
                if let Some(FailedJob { chore, error, .. }) = failed_job(city, recorded, task) {
                    let title = match chore {
                        WorkplaceJob::Guardrails => "A task's standing checks could not be run",
                        _ => "A task's own copy needs you",
                    };
                    (
                        chore.to_string(),
                        title,
                        error.message_for_owner().lines().next().unwrap_or_default(),
                    )
                } else {
                    let mut changed = recorded.worktrees.site(&task.id).changed();
                    let work =
                        changed.find(|it| task.is_over() && it.fate.is_none())?.saved.as_ref()?;
                    (work.commit.clone(), "A task's changes wait for your review", "")
                };
            let key = format!("worktree:{}:{key}", task.id);
            let detail = format!("“{}” {more}", review::title_of(task));
            Some(Pending::about(Matter::Worktree(task.id.clone()), key, title, detail.trim_end()))
        };
        let may_wait = city.own::<Memory>().waits_for_cage;
        let cage = (may_wait && city.computer().machine.awaits_agreement()).then(Pending::cage);
        Ok(cage.into_iter().chain(concerned(recorded).filter_map(pending)).collect())
    }

    /// A task's work stays out of the owner's checkout.
    fn reach(&self, city: &CityView, reach: &mut Reach) -> Result<()> {
        let recorded = city.recorded()?;
        let Some(here) = reach.conversation else { return Ok(()) };
        let Some(task) = places::task_in(city, recorded, here) else { return Ok(()) };
        // In its committee, the executor's citations are of the worktree. A verifier is lent that.
        let in_task = here.task().is_some();
        if !in_task && task.owner.as_ref() != Some(reach.agent) {
            return Ok(());
        }
        for mount in &mut reach.mounts {
            let checkout = mount.target.clone();
            places::move_to_worktrees(city, recorded, &task.id, std::slice::from_mut(mount));
            let is_moved = mount.target != checkout;
            if (is_moved && !in_task) || (!is_moved && in_task && places::needs_worktree(mount)) {
                mount.access = Access::Read;
            }
        }
        Ok(())
    }

    fn equip(&self, city: &CityView, outfit: &mut Outfit) -> Result<()> {
        let (recorded, launch) = (city.recorded()?, &mut outfit.launch);
        let (agent, conversation) = (outfit.agent, outfit.conversation);
        outfit.git = Some(GitGuard::new(places::runner(city), &launch.scratch));
        let Some(task) = places::task_in(city, recorded, conversation) else { return Ok(()) };
        let (tools, all) =
            (places::tools(city, recorded, task), places::worktrees_of(city, recorded, &task.id));
        for (worktree, folder) in &all {
            parts::parts(&tools, worktree).iter().try_for_each(parts::Part::relink)?;
            let has = |path: &PathBuf| launch.folders.iter().any(|it| it.path == *path);
            if !has(folder) {
                continue;
            }
            // A mount around it would show it, and without one a write there would seem to work.
            let checkout = &worktree.repository;
            if !has(checkout) && !city.computer().user_home.starts_with(checkout) {
                launch.hidden.push(checkout.clone());
            }
            launch.branches.extend(places::branches(worktree, folder));
        }
        let mounts = city.reach(&agent.slug, Some(conversation));
        let worktrees = mounts.iter().filter_map(|mount| {
            let (it, _) = all.iter().find(|(_, folder)| *folder == mount.target)?;
            Some(json!({ "name": mount.name, "branch": it.branch, "base": it.base }))
        });
        let worktrees: Vec<_> = worktrees.collect();
        if conversation.task().is_some() && !worktrees.is_empty() {
            let works = task.owner.as_ref() == Some(&agent.slug);
            let context = json!({ "worktrees": worktrees, "works": works });
            outfit.sections.push(render("worktrees/instructions.md", context)?);
        }
        Ok(())
    }
}

/// The tasks that may need something of their workplace.
fn concerned(recorded: &Recorded) -> impl Iterator<Item = &Task> {
    let with_worktrees = recorded.worktrees.open().filter_map(|id| recorded.tasks.get(id));
    let assigned = recorded.tasks.unfinished().filter(|task| task.owner.is_some());
    assigned.chain(with_worktrees.filter(|task| task.is_over() || task.owner.is_none()))
}

/// Whether the task's agent has all the worktrees that it needs, set up.
pub fn is_workplace_ready(city: &CityView, recorded: &Recorded, task: &Task) -> bool {
    let now = places::situation(city, recorded, task);
    !city.own::<Memory>().jobs.contains_key(&task.id)
        && recorded.worktrees.site(&task.id).preparation(&now, &now.repositories).is_none()
}

pub fn guardrail_runs(city: &CityView, recorded: &Recorded, task: &Task) -> GuardrailRuns {
    let (site, commands) =
        (recorded.worktrees.site(&task.id), places::guardrail_commands(city, recorded, task));
    let runs = task.submission.iter().flat_map(|it| site.runs_in(it.submitted_at));
    let runs: Vec<_> = runs.filter(|run| commands.contains(&run.command)).collect();
    let failed: Vec<_> = runs.iter().filter(|run| !run.passed).map(|run| told(run)).collect();
    // The journal says that it was approved, and this computer has no note of that yet.
    let approved = recorded.lessons.guardrails_for(&task.intent.tags).into_iter();
    let awaits_approval =
        approved.filter_map(|it| it.command.as_ref()).any(|command| !commands.contains(command));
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
pub fn failed_job<'a>(
    city: &CityView,
    recorded: &'a Recorded,
    task: &Task,
) -> Option<&'a FailedJob> {
    let site = recorded.worktrees.site(&task.id);
    let next = || site.next(&places::situation(city, recorded, task)).as_ref().map(Step::job);
    site.failed.as_ref().filter(|failed| next() == Some(failed.chore))
}

fn tend_workplace(city: &mut Effects, id: &TaskId) -> Result<()> {
    let recorded = city.recorded()?;
    let (task, site) = (recorded.tasks.find(id)?, recorded.worktrees.site(id));
    let next = site.next(&places::situation(city, recorded, task));
    let setup = next.as_ref().and_then(|step| jobs::setup_of(recorded, site, step));
    if city.own::<Memory>().jobs.contains_key(id) {
        // Git is left to finish. A command may run for long, and nobody waits for it now.
        let job = city.own_mut::<Memory>().jobs.get_mut(id);
        let job = job.filter(|job| Some(&job.step) != next.as_ref() || job.setup != setup);
        if let Some(job) =
            job.filter(|job| matches!(job.step, Step::SetUp(_) | Step::Guardrails(..)))
        {
            job.stop = None;
        }
        return Ok(());
    }
    let Some(step) = next.filter(|_| failed_job(city, recorded, task).is_none()) else {
        return Ok(());
    };
    // A city that is imported or restored arrives paused, and must leave its repositories alone.
    if matches!(step, Step::Open { .. }) && city.turns().meter().is_paused_by_owner() {
        return Ok(());
    }
    let (task_id, chore) = (id.clone(), step.job());

    if let unapproved @ Some(_) = setup.clone().filter(|it| !city.has_seen(&jobs::approval(it))) {
        let message = "You have not approved this set-up command on this computer.";
        let error =
            Error::new(Code::Forbidden, message, "Read it, and approve it if you trust it.");
        let change = Change::Failed { hitch: FailedJob { chore, error, unapproved } };
        return city.enter(&Actor::Core, Event::Site { task_id, change });
    }

    let (work, tools) =
        (jobs::work_of(city, recorded, task, step.clone())?, places::tools(city, recorded, task));
    let holder = Holder::Command { agent: task.owner.clone() };
    if !city.computer().machine.lets_programs_run() {
        city.own_mut::<Memory>().waits_for_cage = true;
        return Ok(());
    }
    let is_command = matches!(step, Step::SetUp(_) | Step::Guardrails(..));
    let cutoff = is_command.then(|| city.note_program(holder, tools.runner.stop.clone()));
    // A runtime that stayed awake would hold on to a folder that is removed or made anew.
    city.sleep_idle_in(&ConversationId::of_task(id));
    let stop = tools.runner.stop.clone();
    city.own_mut::<Memory>()
        .jobs
        .insert(id.clone(), Job { step, setup, stop: Some(stop.clone().drop_guard()) });
    city.mark_changed(Topic::Worktrees, Some(id.as_str()));
    city.aside(
        move || {
            let _running = cutoff;
            work(&tools)
        },
        move |city, done| {
            let failed =
                |error| Change::Failed { hitch: FailedJob { chore, error, unapproved: None } };
            let event =
                Event::Site { task_id: task_id.clone(), change: done.unwrap_or_else(failed) };
            // A journal that takes nothing would otherwise have the job done over and over.
            if stop.is_cancelled() || logged(city.enter(&Actor::Core, event)).is_some() {
                city.own_mut::<Memory>().jobs.remove(&task_id);
            }
            city.mark_changed(Topic::Worktrees, Some(task_id.as_str()));
        },
    );
    Ok(())
}

fn told(GuardrailRun { command, mount, ending, output, .. }: &GuardrailRun) -> String {
    let place = mount.as_ref().map(|mount| format!(" in {mount}")).unwrap_or_default();
    format!("`{command}` {ending}{place}.\n{output}").trim_end().to_owned()
}
