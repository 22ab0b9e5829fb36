//! Beginning a routine's run, and how it ended.

use city_protocol::{
    RoutineId,
    commands::read_input,
    conversation::{Ask, MAX_CONVERSATION_NAME_CHARS, Outcome},
    routine::{RoutineKind, RoutinePlan, RunOutcome},
    task::{OpenTask, TaskStatus},
};
use city_rules::{
    routine::{Due, Event, FileState, Standing},
    text::{cut, one_line},
};
use serde::de::DeserializeOwned;

use super::{Memory, folders, text_of};
use crate::city::features::{committees, prelude::*, tasks};

/// A register's agent reads each file whole, and its context has room for only so many.
const REGISTER_BATCH: usize = 25;
/// The names of any other run's files must fit in one message.
const BATCH_CHARS: usize = 50_000;

/// A run that has ended.
pub struct Ended {
    pub number: u32,
    pub outcome: RunOutcome,
    pub title: &'static str,
    pub said: String,
}

pub fn conversation(routine: &Standing) -> Option<ConversationId> {
    (routine.plan.kind == RoutineKind::Ask).then(|| ConversationId::of_routine(&routine.id))
}

fn goes_on(city: &CityView, work: &RunOutcome) -> bool {
    match work {
        RunOutcome::Asked { envelope_id: id } => city.turns().all_mail().any(|it| it.id == *id),
        RunOutcome::Task { task_id } => {
            city.recorded().is_ok_and(|it| it.tasks.get(task_id).is_some_and(|it| !it.is_over()))
        }
        RunOutcome::Committee { deliberation_id } => {
            city.committees().get(deliberation_id).is_some_and(|it| !it.is_over())
        }
        RunOutcome::Skipped | RunOutcome::Failed { .. } => false,
    }
}

pub fn is_under_way(city: &CityView, routine: &Standing) -> bool {
    routine.work.as_ref().is_some_and(|work| goes_on(city, work))
}

/// The latest run that has ended since the owner last looked. A failed turn is shown as its agent's.
pub fn result(city: &CityView, routine: &Standing) -> Option<Ended> {
    let mut over = routine.untold.iter().filter(|(_, work)| !goes_on(city, work));
    over.find_map(|(number, outcome)| {
        let (title, said) = match outcome {
            RunOutcome::Asked { envelope_id } => match city.outcome(envelope_id).ok()?? {
                Outcome::Done { text } => ("A routine has its answer", text),
                _ => return None,
            },
            RunOutcome::Task { task_id } => {
                let task = city.recorded().ok()?.tasks.get(task_id)?;
                let said = task.submission.as_ref().map(|it| it.summary.to_string());
                ("A routine’s task has ended", said.unwrap_or_default())
            }
            RunOutcome::Committee { deliberation_id } => {
                let decision = city.committees().get(deliberation_id)?.committee.latest_decision();
                let said = decision.map(|it| it.outcome.to_string());
                ("A routine’s committee has ended", said.unwrap_or_default())
            }
            RunOutcome::Skipped | RunOutcome::Failed { .. } => return None,
        };
        Some(Ended { number: *number, outcome: outcome.clone(), title, said })
    })
}

/// The next batch would bury the files of a turn that failed, so it waits.
pub fn failure_with_files(city: &CityView, routine: &Standing) -> Option<Error> {
    let Some(work @ RunOutcome::Asked { envelope_id }) = &routine.work else { return None };
    routine.taken().next().filter(|_| !goes_on(city, work))?;
    let Outcome::Failed { error } = city.outcome(envelope_id).ok()?? else { return None };
    let message = format!("Its last files were not handled. {}", error.message);
    Some(
        Error::new(error.code, message, "Mend that, then run the routine now.").owner_message(
            format!("Its last files were not handled. {}", error.message_for_owner()),
        ),
    )
}

/// Whether its last run was stopped, given up or failed.
fn was_cut_short(city: &CityView, routine: &Standing) -> bool {
    match &routine.work {
        Some(RunOutcome::Asked { envelope_id }) => {
            matches!(city.outcome(envelope_id), Ok(Some(Outcome::Failed { .. } | Outcome::Stopped)))
        }
        Some(RunOutcome::Task { task_id }) => city.recorded().is_ok_and(|recorded| {
            recorded.tasks.get(task_id).is_some_and(|it| it.status == TaskStatus::Abandoned)
        }),
        Some(RunOutcome::Committee { deliberation_id }) => (city.committees().get(deliberation_id))
            .is_some_and(|it| it.is_over() && it.committee.latest_decision().is_none()),
        _ => false,
    }
}

/// The files of a run that was cut short. They start no run, and go with the next. A register lists
/// its own as not read.
pub fn unhandled<'a>(city: &CityView, routine: &'a Standing) -> BTreeSet<&'a String> {
    match !routine.is_register() && was_cut_short(city, routine) {
        true => routine.taken().map(|(path, _)| path).collect(),
        false => BTreeSet::new(),
    }
}

pub fn run_when_due(city: &mut Effects, routine: &Standing, due: Due) -> Result<()> {
    let outcome = match is_under_way(city, routine) {
        true => RunOutcome::Skipped,
        false => begin(city, routine, &due.at.to_string(), &[])
            .unwrap_or_else(|error| RunOutcome::Failed { error }),
    };
    city.enter(&Actor::Core, ran(routine, Some(due), outcome))
}

/// Hands the files that wait to a run. If a crash cut that short, it begins the same run.
pub fn run_with_files(city: &mut Effects, id: &RoutineId) -> Result<()> {
    let routine = city.recorded()?.routines.get(id)?;
    if routine.batch.as_ref().is_none_or(|batch| batch.has_begun) {
        let waits = |state: &FileState| matches!(state, FileState::Waiting | FileState::Held);
        let waiting = routine.files.present().filter(|(_, file)| waits(&file.state));
        let waiting = unhandled(city, routine).into_iter().chain(waiting.map(|(path, _)| path));
        let mut room = BATCH_CHARS;
        let fitting = waiting.map_while(|path| {
            room = room.checked_sub(path.len() + 6)?;
            Some(path.clone())
        });
        let most = if routine.is_register() { REGISTER_BATCH } else { usize::MAX };
        let files: Vec<_> = fitting.take(most).collect();
        if files.is_empty() {
            return Ok(());
        }
        city.enter(&Actor::Core, Event::Took { id: id.clone(), files })?;
    }
    let routine = city.recorded()?.routines.get(id)?.clone();
    let Some(batch) = &routine.batch else { return Ok(()) };
    let begun = begin(city, &routine, &format!("files-{}", batch.seq), &batch.files);
    let outcome = begun.unwrap_or_else(|error| RunOutcome::Failed { error });
    city.enter(&Actor::Core, ran(&routine, None, outcome))
}

pub fn run_now(city: &mut Effects, caller: &Caller, id: &RoutineId) -> Result<()> {
    let routine = city.recorded()?.routines.get(id)?.clone();
    let refused = |message: &str, hint: &str| Err(Error::new(Code::WrongState, message, hint));
    if routine.proposed_in.is_some() {
        return refused("This routine is only proposed.", "Accept it first.");
    }
    super::lost_agent(city, &routine).map_or(Ok(()), Err)?;
    if is_under_way(city, &routine) {
        return refused("This routine's last run has not finished.", "Wait for it, or stop it.");
    }
    if routine.plan.folder.is_none() {
        let outcome = begin(city, &routine, caller.request.as_deref().unwrap_or_default(), &[])?;
        return city.enact(caller, |_, _| Ok(ran(&routine, None, outcome))).map(drop);
    }
    folders::of(city, &routine.plan)?;
    let was_cut_short = was_cut_short(city, &routine);
    let again = routine.files.present().filter(|(_, file)| match file.state {
        FileState::Waiting | FileState::Held | FileState::Skipped(_) => true,
        FileState::Taken => routine.is_register() || (was_cut_short && routine.took_last(file)),
        _ => false,
    });
    let files: Vec<_> = again.map(|(path, _)| path.clone()).collect();
    // Whatever was unread or out of sight is looked at again too.
    city.own_mut::<Memory>().forget(id);
    if files.is_empty() && !routine.is_register() {
        city.mark_changed(Topic::Routines, None);
        return refused("No new file is waiting.", "It runs by itself when one arrives.");
    }
    city.enact(caller, |_, _| Ok(Event::Again { id: id.clone(), files }))?;
    run_with_files(city, id)
}

fn ran(routine: &Standing, due: Option<Due>, outcome: RunOutcome) -> Event {
    Event::Ran { id: routine.id.clone(), due, outcome, tells: true }
}

fn owner(request: String) -> Caller {
    Caller { request: Some(request), ..Caller::new(Actor::Owner, None) }
}

/// The work is a request that is named for its `occasion`, so a crash cannot begin it twice.
fn begin(
    city: &mut Effects,
    routine: &Standing,
    occasion: &str,
    files: &[String],
) -> Result<RunOutcome> {
    let request = format!("routine:{}:{occasion}", routine.id);
    let RoutinePlan { kind, text, agents, done, tags, columns, .. } = routine.plan.clone();
    let arrived = render("routines/arrived.md", json!({ "files": files }))?;
    let agent = agents.first().cloned();
    let mount = routine.plan.folder.as_ref().and_then(|it| it.split('/').next()?.parse().ok());
    let mounts = Vec::from_iter(mount);
    Ok(match kind {
        RoutineKind::Ask => {
            let slug = city.files().agent(agent.as_deref().unwrap_or("seat"))?.slug.clone();
            let within = ConversationId::of_routine(&routine.id);
            let name = cut(&format!("Routine: {}", one_line(&text)), MAX_CONVERSATION_NAME_CHARS);
            if !slug.is_seat() || !city.owner_is_seat()? {
                city.keep_conversation(&slug, &within, &name)?;
            }
            let text = text_of(format!("{text}\n\n{arrived}"))?;
            let ask = Ask { agent, text, conversation: Some(within), attachments: None };
            let sent = once_for_owner(city, request, |city, owner| city.ask(owner, ask))?;
            RunOutcome::Asked { envelope_id: sent.envelope_id }
        }
        RoutineKind::Task => {
            let goal = arrived.parse().ok();
            let open = OpenTask { done, tags, goal, agent, mounts, ..OpenTask::titled(text) };
            // The journal knows a request that it has had.
            RunOutcome::Task { task_id: tasks::open_task(city, &owner(request), open)? }
        }
        RoutineKind::Register => {
            // Every agent may read a task, so this one does not name its files.
            let context = json!({ "id": routine.id, "columns": columns });
            let goal = render("routines/register.md", context)?.parse().ok();
            let title = text_of(format!("Fill in the register “{}”", one_line(&text)))?;
            let open = OpenTask { goal, agent, mounts, ..OpenTask::titled(title) };
            RunOutcome::Task { task_id: tasks::open_for_core(city, &owner(request), open)? }
        }
        RoutineKind::Committee => {
            let open = read_input(
                json!({ "question": text, "participants": agents, "context": arrived,
                "desiredOutcome": "A decision that the owner can act on", "definitionOfDone": done }),
            )?;
            let moved = once_for_owner(city, request, |city, owner| {
                committees::open_committee(city, owner, open)
            })?;
            RunOutcome::Committee { deliberation_id: moved.deliberation_id }
        }
    })
}

fn once_for_owner<T: DeserializeOwned>(
    city: &mut Effects,
    request: String,
    command: impl FnOnce(&mut Effects, &Caller) -> Result<T>,
) -> Result<T> {
    match city.stored_reply(&request)? {
        Some(reply) => read_input(reply),
        None => command(city, &owner(request)),
    }
}
