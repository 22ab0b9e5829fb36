//! What the city does by the clock. A routine acts for the owner, so it can do only what they can.

use city_protocol::{
    RoutineId,
    commands::{RoutinesCall, read_input},
    conversation::Ask,
    routine::{Routine, RoutineKind, RoutinePlan, RunOutcome},
    task::OpenTask,
};
use city_rules::routine::{Event, Standing};
use jiff::tz::TimeZone;
use serde::de::DeserializeOwned;

use super::{committees, prelude::*, tasks};

pub struct RoutinesFeature;

impl Feature for RoutinesFeature {
    fn attend(&self, city: &mut Effects) -> Result<Option<Time>> {
        if !self.keeps_watch(city)? {
            return Ok(None);
        }
        let (now, zone) = (city.now(), TimeZone::system());
        let due = running_routines(city)?.filter_map(|it| Some((it.due(now, &zone)?, it.clone())));
        for (due, routine) in due.collect::<Vec<_>>() {
            let outcome = if is_under_way(city, city.recorded()?, &routine) {
                RunOutcome::Skipped
            } else {
                let begun = begin_run(city, &routine, &due.at.to_string());
                begun.unwrap_or_else(|error| RunOutcome::Failed { error })
            };
            city.enter(&Actor::Core, Event::Ran { id: routine.id, due: Some(due), outcome })?;
        }
        Ok(running_routines(city)?.filter_map(|it| it.next(now, &zone)).min())
    }

    fn pending(&self, city: &CityView) -> Result<Vec<Pending>> {
        let pending = unpaused_routines(city.recorded()?).filter_map(|routine| {
            let (title, detail) = if city.has_seen(&approval(&routine.plan)) {
                ("A routine could not run", routine.trouble.as_ref()?.message.clone())
            } else {
                ("A routine from elsewhere waits to be resumed", routine.plan.text.to_string())
            };
            let key = format!("routine:{}:{}", routine.id, routine.count);
            Some(Pending::about(Matter::Routine(routine.id.clone()), key, title, detail))
        });
        Ok(pending.collect())
    }

    fn keeps_watch(&self, city: &CityView) -> Result<bool> {
        Ok(running_routines(city)?.next().is_some())
    }
}

/// A routine spends the owner's quota, so one that came with an imported city waits for them.
fn approval(plan: &RoutinePlan) -> String {
    format!("routine {}", json!(plan))
}

fn owner(request: String) -> Caller {
    Caller { request: Some(request), ..Caller::new(Actor::Owner, None) }
}

pub fn answer_routines(city: &mut Effects, caller: &Caller, call: RoutinesCall) -> Result<Reply> {
    use RoutinesCall::*;
    let known = |recorded: &Recorded, id| recorded.routines.get(id).map(|it| it.id.clone());
    let now = match call {
        RoutineList(_, reply) => {
            reply.with(city.recorded()?.routines.iter().map(|it| routine_shown(city, it)).collect())
        }
        RoutineSet(mut input, reply) => {
            city.refresh();
            // A slug outlasts a change of name.
            let slugs = input.plan.agents.iter().map(|name| {
                city.files().agent(name)?.slug.as_str().parse::<Text>().map_err(Error::internal)
            });
            input.plan.agents = slugs.collect::<Result<_>>()?;
            let set = city.enact(caller, |_, recorded| recorded.routines.set(input))?;
            reply.with(approve_routine(city, set.id())?)
        }
        RoutinePause(input, reply) => {
            let paused = city.enact(caller, |_, recorded| {
                Ok(Event::Paused { id: known(recorded, &input.routine_id)?, paused: input.paused })
            })?;
            reply.with(approve_routine(city, paused.id())?)
        }
        RoutineStart(input, reply) => reply.with(run_now(city, caller, &input.routine_id)?),
        RoutineRemove(input, reply) => {
            city.enact(caller, |_, recorded| {
                Ok(Event::Removed { id: known(recorded, &input.routine_id)? })
            })?;
            reply.with(Nothing {})
        }
    };
    now.map(Reply::Now)
}

fn unpaused_routines(recorded: &Recorded) -> impl Iterator<Item = &Standing> {
    recorded.routines.iter().filter(|it| !it.paused)
}

fn running_routines(city: &CityView) -> Result<impl Iterator<Item = &Standing>> {
    Ok(unpaused_routines(city.recorded()?).filter(|it| city.has_seen(&approval(&it.plan))))
}

fn routine_shown(city: &CityView, routine: &Standing) -> Routine {
    let shown = routine.shown(city.now(), &TimeZone::system());
    if city.has_seen(&approval(&routine.plan)) {
        return shown;
    }
    Routine { paused: true, next_at: None, ..shown }
}

fn approve_routine(city: &mut Effects, id: &RoutineId) -> Result<Routine> {
    let routine = city.recorded()?.routines.get(id)?.clone();
    city.mark_seen(&approval(&routine.plan))?;
    Ok(routine_shown(city, &routine))
}

fn run_now(city: &mut Effects, caller: &Caller, id: &RoutineId) -> Result<Routine> {
    let routine = city.recorded()?.routines.get(id)?.clone();
    if is_under_way(city, city.recorded()?, &routine) {
        let message = "This routine's last run has not finished.";
        return Err(Error::new(Code::WrongState, message, "Wait for it, or stop it."));
    }
    let outcome = begin_run(city, &routine, caller.request.as_deref().unwrap_or_default())?;
    city.enact(caller, |_, _| Ok(Event::Ran { id: routine.id, due: None, outcome }))?;
    Ok(routine_shown(city, city.recorded()?.routines.get(id)?))
}

fn is_under_way(city: &CityView, recorded: &Recorded, routine: &Standing) -> bool {
    match &routine.work {
        Some(RunOutcome::Asked { envelope_id: id }) => {
            city.turns().all_mail().any(|it| it.id == *id)
        }
        Some(RunOutcome::Task { task_id }) => {
            recorded.tasks.get(task_id).is_some_and(|it| !it.is_over())
        }
        Some(RunOutcome::Committee { deliberation_id }) => {
            city.committees().get(deliberation_id).is_some_and(|it| !it.is_over())
        }
        _ => false,
    }
}

/// The work is a request that is named for its `occasion`, so a crash cannot begin it twice.
fn begin_run(city: &mut Effects, routine: &Standing, occasion: &str) -> Result<RunOutcome> {
    let request = format!("routine:{}:{occasion}", routine.id);
    let RoutinePlan { kind, text, agents, done, tags, .. } = routine.plan.clone();
    Ok(match kind {
        RoutineKind::Ask => {
            let agent = agents.first().cloned();
            let ask = Ask { agent, text, conversation: None, attachments: None };
            let sent = once_for_owner(city, request, |city, owner| city.ask(owner, ask))?;
            RunOutcome::Asked { envelope_id: sent.envelope_id }
        }
        RoutineKind::Task => {
            let open = OpenTask { done, tags, ..OpenTask::titled(text) };
            // The journal knows a request that it has had.
            RunOutcome::Task { task_id: tasks::open_task(city, &owner(request), open)? }
        }
        RoutineKind::Committee => {
            let open = read_input(json!({ "question": text, "participants": agents,
                "desiredOutcome": "A decision that the owner can act on", "definitionOfDone": done }))?;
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
