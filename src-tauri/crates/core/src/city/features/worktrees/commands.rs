//! The owner's commands.

use city_protocol::{
    Note,
    commands::{Returns, WorktreesCall},
    worktree::{AskForChanges, Fate, Repository, RetryJob, SetRepository, Workplace},
};
use city_rules::worktree::{Change, Event, settings};

use super::{
    Memory,
    jobs::approval,
    places::{self, needs_worktree},
    review::{self, Decision},
};
use crate::city::features::{
    changes::{self, Direction, choice},
    prelude::*,
};

/// Has a task tried again, for this reason.
type SendBack = fn(&mut Effects, &Caller, &TaskId, Note) -> Result<()>;

pub fn answer_worktrees(
    city: &mut Effects,
    caller: &Caller,
    call: WorktreesCall,
    send_back: SendBack,
) -> Result<Reply> {
    use WorktreesCall::*;
    let now = match call {
        RepositoryList(_, reply) => reply.with(all_repositories(city)?),
        RepositorySet(input, reply) => reply.with(set_repository(city, caller, &input)?),
        WorktreeList(_, reply) => {
            let open = city.recorded()?.worktrees.open();
            reply.with(open.filter_map(|id| workplace(city, id).ok()).collect())
        }
        WorktreeGet(input, reply) => reply.with(workplace(city, &input.task_id)?),
        WorktreeChanges(input, reply) => {
            let (archive, task) = changes::task_documents(city, &input.task_id)?;
            let branches = review::branches(city, &input.task_id)?;
            return later(move || {
                let mut changes = archive.of_task(&task)?;
                changes.branches = branches.iter().map(|branch| branch.changes()).collect();
                reply.with(changes)
            });
        }
        WorktreePatch(input, reply) => {
            let branch = review::branch(city, &input.task_id, input.name.as_ref())?;
            return later(move || reply.with(branch.patch(input.work, input.path.as_deref())?));
        }
        WorktreeCompare(it, reply) => {
            let (archive, task) = changes::task_documents(city, &it.task_id)?;
            return later(move || reply.with(archive.compare(&task, &it.path, it.row)?));
        }
        WorktreeUndo(it, reply) => {
            let (archive, task) = changes::task_documents(city, &it.task_id)?;
            let choice = choice!(it);
            return later(move || reply.with(archive.go(Direction::Undo, &task, &choice)?));
        }
        WorktreeRedo(it, reply) => {
            let (archive, task) = changes::task_documents(city, &it.task_id)?;
            let choice = choice!(it);
            return later(move || reply.with(archive.go(Direction::Redo, &task, &choice)?));
        }
        WorktreeRevise(input, reply) => {
            let reason = ask_for_changes(city, caller, &input)?;
            send_back(city, caller, &input.task_id, reason)?;
            reply.with(workplace(city, &input.task_id)?)
        }
        WorktreeMerge(it, reply) => {
            let decision =
                Decision::Merge { into: it.into, set_aside: it.set_aside.unwrap_or(false) };
            return decide_on(city, caller, (it.task_id, it.name), decision, it.version, reply);
        }
        WorktreeKeep(it, reply) => {
            return decide_on(city, caller, (it.task_id, it.name), Decision::Keep, None, reply);
        }
        WorktreeDiscard(it, reply) => {
            let which = (it.task_id, it.name);
            return decide_on(city, caller, which, Decision::Discard, it.version, reply);
        }
        WorktreePush(it, reply) => {
            city.files().refuse_if_private("its work is pushed nowhere")?;
            let pull_request = it.pull_request.unwrap_or(true);
            let decision = Decision::Push { remote: it.remote, pull_request };
            return decide_on(city, caller, (it.task_id, it.name), decision, it.version, reply);
        }
        WorktreeRetry(input, reply) => {
            retry_job(city, caller, &input)?;
            reply.with(workplace(city, &input.task_id)?)
        }
    };
    now.map(Reply::Now)
}

fn all_repositories(city: &mut Effects) -> Result<Vec<Repository>> {
    city.refresh();
    let mounts = city.files().roster().into_iter().flat_map(|agent| agent.mounts);
    let paths: BTreeSet<_> = mounts.filter(needs_worktree).map(|it| it.target).collect();
    let worktrees = &city.recorded()?.worktrees;
    Ok(paths.iter().map(|path| worktrees.repository(path)).collect())
}

fn set_repository(
    city: &mut Effects,
    caller: &Caller,
    input: &SetRepository,
) -> Result<Repository> {
    let path = dunce::canonicalize(&input.path).unwrap_or_else(|_| input.path.clone());
    let old = all_repositories(city)?.into_iter().find(|it| it.path == path);
    let repository = settings::changed(old.ok_or_else(|| not_mounted(&path))?, input)?;
    if let Some(command) = repository.setup.as_ref().filter(|_| input.setup.is_some()) {
        city.mark_seen(&approval(command))?;
    }
    city.enact(caller, |_, _| Ok(Event::Settings { repository: repository.clone() }))?;
    Ok(repository)
}

fn workplace(city: &CityView, id: &TaskId) -> Result<Workplace> {
    let recorded = city.recorded()?;
    let (task, site) = (recorded.tasks.find(id)?, recorded.worktrees.site(id));
    Ok(Workplace {
        task_id: task.id.clone(),
        title: task.title.clone(),
        folder: places::workplace_folder(city, task),
        worktrees: site.worktrees.clone(),
        runs: site.latest_runs().to_vec(),
        doing: city.own::<Memory>().jobs.get(id).map(|job| job.step.job()),
        hitch: super::failed_job(city, recorded, task).cloned(),
    })
}

/// Gives what the agent is to be told.
fn ask_for_changes(city: &mut Effects, caller: &Caller, input: &AskForChanges) -> Result<Note> {
    let (task_id, mut reason) = (input.task_id.clone(), input.text.clone().unwrap_or_default());
    let branch =
        input.resolve.unwrap_or(false).then(|| review::branch(city, &task_id, input.name.as_ref()));
    let worktree = branch.transpose()?.map(|branch| branch.worktree);
    if let Some(worktree) = &worktree {
        refuse_unfinished(city, &task_id)?;
        let (name, into) = (&worktree.name, worktree.into.as_ref().unwrap_or(&worktree.base));
        reason = city_rules::task::note(&format!(
            "A merge of {into} has been begun in your worktree of {name}. Resolve each conflict \
             so that the work of both sides is kept, then submit again.\n\n{reason}"
        ));
    }
    if reason.is_empty() {
        return Err(Error::new(
            Code::InvalidInput,
            "`text` is missing.",
            "Say what should change.",
        ));
    }
    // This comes first, or a crash could leave the agent told of a merge that is never begun.
    if let Some(worktree) = worktree {
        city.enact(caller, |_, recorded| {
            recorded.tasks.retry(&task_id, reason.clone())?;
            let change = Change::ToResolve { name: worktree.name };
            Ok(Event::Site { task_id: task_id.clone(), change })
        })?;
    }
    Ok(reason)
}

fn decide_on(
    city: &CityView,
    caller: &Caller,
    (task_id, name): (TaskId, Option<Slug>),
    decision: Decision,
    reviewed: Option<String>,
    reply: Returns<Fate>,
) -> Result<Reply> {
    refuse_unfinished(city, &task_id)?;
    let branch = review::branch(city, &task_id, name.as_ref())?;
    let work = move || branch.decide(decision, reviewed.as_deref());
    staged(caller, work, move |city, caller, change| {
        match city.enact(caller, |_, _| Ok(Event::Site { task_id, change }))? {
            Event::Site { change: Change::Decided { fate, .. }, .. } => {
                reply.with(fate).map(Reply::Now)
            }
            _ => Err(Error::internal("the event of the owner's decision is of another kind")),
        }
    })
}

fn refuse_unfinished(city: &CityView, id: &TaskId) -> Result<()> {
    if city.recorded()?.tasks.find(id)?.is_over() {
        return Ok(());
    }
    let hint = "Wait for its check, or settle or abandon it yourself.";
    Err(Error::new(Code::WrongState, "The task is not over, so its work may still change.", hint))
}

fn retry_job(city: &mut Effects, caller: &Caller, input: &RetryJob) -> Result<()> {
    let recorded = city.recorded()?;
    let failed = super::failed_job(city, recorded, recorded.tasks.find(&input.task_id)?)
        .ok_or_else(|| {
            let message = "Nothing has failed in this task's workplace.";
            Error::new(Code::WrongState, message, "There is nothing to try again.")
        })?;
    let unapproved = failed.unapproved.clone();
    if let Some(command) = unapproved.filter(|it| input.approve.as_deref() == Some(it.trim())) {
        city.mark_seen(&approval(&command))?;
    }
    let base = input.base.as_deref().map(str::to_owned);
    let change = Change::Retried { base, without_setup: input.without_setup.unwrap_or(false) };
    let task_id = input.task_id.clone();
    city.enact(caller, |_, _| Ok(Event::Site { task_id, change })).map(drop)
}

fn not_mounted(path: &Path) -> Error {
    let message = format!("{} is not a git repository that an agent can change.", path.display());
    Error::new(Code::NotFound, message, "Give an agent its top folder to change, then try again.")
}
