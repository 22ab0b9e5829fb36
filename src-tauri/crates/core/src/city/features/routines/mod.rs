//! What the city does by itself. A routine acts for the owner, so it can do only what they can.

mod arrivals;
mod authors;
mod first_jobs;
mod folders;
mod hooks;
mod lookout;
mod registers;
mod runs;
mod table;
mod whole;
mod workbook;

use city_protocol::{
    RoutineId,
    commands::{Returns, RoutinesCall},
    routine::{ProposeRoutine, Routine, RoutinePlan, SetRoutine},
};
use city_rules::routine::{Event, FileState, Sighting, Standing};
use jiff::tz::TimeZone;

use super::prelude::*;
pub use arrivals::Memory;
pub use hooks::RoutinesFeature;

pub fn answer_routines(city: &mut Effects, caller: &Caller, call: RoutinesCall) -> Result<Reply> {
    use RoutinesCall::*;
    let known = |recorded: &Recorded, id| recorded.routines.get(id).map(|it| it.id.clone());
    let now = match call {
        RoutineList(_, reply) => {
            reply.with(city.recorded()?.routines.iter().map(|it| shown(city, it)).collect())
        }
        RoutineSet(input, reply) => return set(city, caller, input, None, reply),
        RoutinePropose(input, reply) => {
            let ProposeRoutine { kind, text, every, at, folder, agents, done, columns } = input;
            let (every, at) = (every.to_string(), at.map(|it| it.to_string()).unwrap_or_default());
            let tags = Default::default();
            let plan = RoutinePlan { every, at, kind, text, agents, done, tags, folder, columns };
            let within = caller.conversation.clone().unwrap_or_else(ConversationId::main);
            return set(city, caller, SetRoutine { routine_id: None, plan }, Some(within), reply);
        }
        RoutinePause(input, reply) => {
            let paused = city.enact(caller, |_, recorded| {
                Ok(Event::Paused { id: known(recorded, &input.routine_id)?, paused: input.paused })
            })?;
            reply.with(approve(city, paused.id())?)
        }
        RoutineStart(input, reply) => {
            runs::run_now(city, caller, &input.routine_id)?;
            reply.with(shown(city, city.recorded()?.routines.get(&input.routine_id)?))
        }
        RoutineRemove(input, reply) => {
            // Nothing could be filled in any more, so its agent would work in vain.
            registers::end_task(city, &input.routine_id)?;
            city.enact(caller, |_, recorded| {
                Ok(Event::Removed { id: known(recorded, &input.routine_id)? })
            })?;
            reply.with(Nothing {})
        }
        RoutineDismiss(input, reply) => {
            city.enact(caller, |city, recorded| {
                let routine = recorded.routines.get(&input.routine_id)?;
                let (run, dates) = match input.dates {
                    Some(true) => (0, table::coming(city, routine).into_keys().collect()),
                    _ => (runs::result(city, routine).map_or(0, |it| it.number), Vec::new()),
                };
                Ok(Event::Dismissed { id: routine.id.clone(), run, dates })
            })?;
            reply.with(Nothing {})
        }
        RoutineOffers(input, reply) => return first_jobs::answer(city, &input.agent, reply),
        RegisterShow(input, reply) => reply.with(registers::show(city, &input.routine_id)?),
        RegisterFill(input, reply) => return registers::fill(city, caller, input, reply),
        RegisterCorrect(input, reply) => reply.with(registers::correct(city, caller, input)?),
        RegisterSave(input, reply) => return registers::save(city, input, reply),
    };
    now.map(Reply::Now)
}

fn set(
    city: &mut Effects,
    caller: &Caller,
    SetRoutine { routine_id, mut plan }: SetRoutine,
    proposed_in: Option<ConversationId>,
    reply: Returns<Routine>,
) -> Result<Reply> {
    city.refresh();
    // A slug outlasts a change of name.
    let slugs = plan.agents.iter().map(|name| text_of(&city.files().agent(name)?.slug));
    plan.agents = slugs.collect::<Result<_>>()?;
    let folder = folders::settle(city, &mut plan)?;
    let before = routine_id.as_ref().and_then(|id| city.recorded().ok()?.routines.get(id).ok());
    let is_new = before.is_none_or(|it| it.plan.folder != plan.folder);
    let wants_all = !plan.columns.is_empty();
    let Some(folder) = folder else {
        return enter_plan(city, caller, (routine_id, plan), (Vec::new(), proposed_in), reply);
    };
    let look = move || lookout::already_there(&folder, is_new && !wants_all);
    staged(caller, look, move |city, caller, present| {
        enter_plan(city, caller, (routine_id, plan), (present, proposed_in), reply)
    })
}

fn enter_plan(
    city: &mut Effects,
    caller: &Caller,
    (id, plan): (Option<RoutineId>, RoutinePlan),
    (present, proposed_in): (Vec<Sighting>, Option<ConversationId>),
    reply: Returns<Routine>,
) -> Result<Reply> {
    let set = city.enact(caller, |_, it| it.routines.set(id, plan, present, proposed_in))?;
    city.own_mut::<Memory>().forget(set.id());
    reply.with(approve(city, set.id())?).map(Reply::Now)
}

fn text_of(words: impl ToString) -> Result<Text> {
    words.to_string().parse().map_err(Error::internal)
}

/// A routine spends the owner's quota, so one that came with an imported city waits for them.
fn approval(plan: &RoutinePlan) -> String {
    format!("routine {}", json!(plan))
}

fn is_approved(city: &CityView, routine: &Standing) -> bool {
    routine.proposed_in.is_none() && city.has_seen(&approval(&routine.plan))
}

/// Its work must not go to a later agent that has the name of one which has left.
fn lost_agent(city: &CityView, routine: &Standing) -> Option<Error> {
    let has_left = |slug: &str| city.files().everyone().all(|it| it.slug.as_str() != slug);
    routine.plan.agents.iter().any(|slug| has_left(slug)).then(|| {
        let message = "An agent that this routine needs was removed from the city.";
        Error::new(Code::NotFound, message, "Change it to another agent, or remove it.")
    })
}

fn is_on(city: &CityView, routine: &Standing) -> bool {
    !routine.paused && is_approved(city, routine) && lost_agent(city, routine).is_none()
}

fn running(city: &CityView) -> Result<impl Iterator<Item = &Standing>> {
    Ok(city.recorded()?.routines.iter().filter(|it| is_on(city, it)))
}

fn approve(city: &mut Effects, id: &RoutineId) -> Result<Routine> {
    let routine = city.recorded()?.routines.get(id)?.clone();
    if routine.proposed_in.is_none() {
        city.mark_seen(&approval(&routine.plan))?;
    }
    Ok(shown(city, &routine))
}

fn shown(city: &CityView, routine: &Standing) -> Routine {
    let paused = !is_on(city, routine);
    Routine {
        id: routine.id.clone(),
        plan: routine.plan.clone(),
        paused,
        next_at: routine.next(city.now(), &TimeZone::system()).filter(|_| !paused),
        runs: routine.runs.clone(),
        conversation: runs::conversation(routine),
        proposed_in: routine.proposed_in.clone(),
        result: runs::result(city, routine).map(|it| it.outcome),
        waiting: routine.files.count(&FileState::Waiting),
        held: routine.files.count(&FileState::Held) + runs::unhandled(city, routine).len() as u32,
        problem: problem(city, routine),
    }
}

/// What keeps it from going on, until the owner has seen to that.
fn problem(city: &CityView, routine: &Standing) -> Option<Error> {
    let blind = || city.own::<Memory>().problem(&routine.id).cloned();
    let trouble = lost_agent(city, routine).or_else(|| routine.trouble.clone());
    trouble.or_else(blind).or_else(|| runs::failure_with_files(city, routine))
}
