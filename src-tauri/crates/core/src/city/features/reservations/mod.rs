//! Who is working on which files.

mod spots;

use city_protocol::{
    commands::ReservationsCall,
    reservation::{Release, Released, Reservation, Reserve},
};
use city_rules::reservation::{self, Event, Hold, Spot, Why, paths};

use super::prelude::*;
pub use spots::spot_for;

#[derive(Default)]
pub struct Memory {
    /// How much of the chronicle has been searched for tasks whose end frees a reservation.
    swept: usize,
}

pub struct ReservationsFeature;

impl Feature for ReservationsFeature {
    fn attend(&self, city: &mut Effects) -> Result<Option<Time>> {
        let recorded = city.recorded()?;
        let (at, swept) = (city.now(), recorded.chronicle.len());
        let from = if recorded.reservations.holds().is_empty() {
            swept
        } else {
            city.own::<Memory>().swept
        };
        let done = done_with_tasks(recorded, from);
        let ending = |hold: &Hold| {
            let task = hold.task_id.as_ref().and_then(|id| recorded.tasks.get(id));
            let task_ended = match (task, hold.agent.agent()) {
                (Some(task), _) => task.is_over() || !may_hold_for(&hold.agent, task),
                (None, Some(agent)) => done.get(agent).is_some_and(|at| *at > hold.reserved_at),
                (None, None) => false,
            };
            let left = hold.agent.agent().is_some_and(|agent| city.agent(agent).is_none());
            let reasons = [
                (!hold.is_live(at), Why::Expired),
                (task_ended, Why::TaskEnded),
                (left, Why::AgentLeft),
            ];
            reasons.into_iter().find(|(applies, _)| *applies).map(|(_, why)| hold.ended(why))
        };
        let ended: Vec<_> = recorded.reservations.holds().iter().filter_map(ending).collect();
        let next = recorded.reservations.live(at).filter_map(|hold| hold.expires_at).min();
        ended.into_iter().try_for_each(|event| city.enter(&Actor::Core, event))?;
        city.own_mut::<Memory>().swept = swept;
        Ok(next)
    }
}

/// The agents whose last task has ended since this line of the chronicle, and when it did.
fn done_with_tasks(recorded: &Recorded, from: usize) -> BTreeMap<&Slug, Time> {
    let lines = recorded.chronicle.iter().skip(from);
    let ended = lines.filter_map(|line| {
        let Some(Matter::Task(id)) = &line.event.matter else { return None };
        let task = recorded.tasks.get(id).filter(|task| task.is_over())?;
        Some((task.owner.as_ref()?, task.updated_at))
    });
    let mut done: BTreeMap<_, _> = ended.collect();
    done.retain(|agent, _| recorded.tasks.unfinished().all(|it| it.owner.as_ref() != Some(agent)));
    done
}

fn may_hold_for(holder: &Actor, task: &Task) -> bool {
    holder.may_chair() || holder.agent() == task.owner.as_ref()
}

pub fn answer_reservations(
    city: &mut Effects,
    caller: &Caller,
    call: ReservationsCall,
) -> Result<Reply> {
    use ReservationsCall::*;
    let reply = match call {
        ReservationList(_, reply) => {
            reply.with(city.recorded()?.reservations.live(city.now()).map(Hold::shown).collect())
        }
        ReservationAdd(input, reply) => reply.with(reserve(city, caller, input)?),
        ReservationRelease(input, reply) => reply.with(release_paths(city, caller, &input)?),
    };
    reply.map(Reply::Now)
}

/// Refuses to change, for `agent`, what somebody else has reserved.
pub fn refuse_held(
    city: &CityView,
    caller: &Caller,
    agent: &Slug,
    paths: &[PathBuf],
) -> Result<()> {
    let all = &city.recorded()?.reservations;
    if all.holds().is_empty() {
        return Ok(());
    }
    let spots: Result<Vec<_>> =
        paths.iter().map(|path| spot_for(city, caller, &path.to_string_lossy())).collect();
    all.refuse_held(&[caller.actor.clone(), Actor::Agent(agent.clone())], &spots?, city.now())
}

fn reserve(city: &mut Effects, caller: &Caller, input: Reserve) -> Result<Reservation> {
    caller.check_outside_committee()?;
    city.refresh();
    let event = city.enact(caller, |city, recorded| {
        let at = city.now();
        let hold = Hold {
            agent: caller.actor.clone(),
            spots: self::spots(city, caller, &input.paths)?,
            note: input.note.unwrap_or_default().to_string(),
            task_id: task_to_hold_for(city, caller, input.task_id)?,
            reserved_at: at,
            expires_at: Some(reservation::expiry(at, input.ttl_minutes)?),
        };
        recorded.reservations.reserve(hold, at)
    })?;
    let Event::Reserved(hold) = event else {
        return Err(Error::internal("the event of a reservation is of another kind"));
    };
    Ok(hold.shown())
}

/// The task that is named, or that the caller was woken for, or the only one that it has.
fn task_to_hold_for(
    city: &CityView,
    caller: &Caller,
    named: Option<TaskId>,
) -> Result<Option<TaskId>> {
    if let Some(id) = named {
        let task = caller.task(city, &id)?;
        if task.is_over() || !may_hold_for(&caller.actor, task) {
            let message = format!("Task {id} is over, or is not yours.");
            return Err(Error::new(Code::WrongState, message, "Leave the task out."));
        }
        return Ok(Some(id));
    }
    let (woken, agent) = (caller.conversation.as_ref(), caller.actor.agent());
    let own = city.recorded()?.tasks.unfinished().filter(|task| {
        let is_here = woken.is_none_or(|it| it.task().as_ref() == Some(&task.id));
        is_here && agent.is_some() && task.owner.as_ref() == agent
    });
    Ok(if let [only] = own.collect::<Vec<_>>()[..] { Some(only.id.clone()) } else { None })
}

fn release_paths(city: &mut Effects, caller: &Caller, input: &Release) -> Result<Released> {
    let named = input.agent.as_ref().map(|query| city.files().agent(query)).transpose()?;
    let holder = named.map_or(caller.actor.clone(), |agent| Actor::Agent(agent.slug.clone()));
    if holder != caller.actor && caller.actor != Actor::Owner {
        let message = "Only the owner can release what another has reserved.";
        return Err(Error::new(Code::Forbidden, message, "Ask its holder, or the owner."));
    }
    let event = city.enact(caller, |city, recorded| {
        let as_holder = Caller::new(holder.clone(), caller.conversation.clone());
        // A path as it was listed is released even if its folder has since been taken away.
        let spot = |path: &Text| match recorded.reservations.listed(&holder, path) {
            Some(spot) => Ok(spot.clone()),
            None => spots::spot_for(city, &as_holder, path),
        };
        reservation::check_count(input.paths.len())?;
        let named: Vec<_> = input.paths.iter().map(spot).collect::<Result<_>>()?;
        recorded.reservations.release(&holder, &named, city.now())
    })?;
    let (Event::Released { spots, .. } | Event::Reserved(Hold { spots, .. })) = event;
    Ok(Released { agent: holder, paths: paths(&spots) })
}

fn spots(city: &CityView, caller: &Caller, paths: &[Text]) -> Result<Vec<Spot>> {
    reservation::check_count(paths.len())?;
    paths.iter().map(|path| spots::spot_for(city, caller, path)).collect()
}
