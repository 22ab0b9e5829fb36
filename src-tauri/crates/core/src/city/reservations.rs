//! Who is working on which files.

mod spots;

use std::collections::BTreeMap;

use city_protocol::{
    Actor, Code, Error, Result, Slug, TaskId, Text, Time,
    commands::ReservationsCall,
    matter::Matter,
    reservation::{Release, Released, Reservation, Reserve},
    task::Task,
};
use city_rules::{
    annals::Annals,
    reservation::{self, Event, Hold, Spot, Why, paths},
};

use super::{Caller, Reply, Writer, lessons::check_outside_committee, office::Office};
use crate::now;

pub struct ReservationsOffice;

impl Office for ReservationsOffice {
    fn attend(&self, city: &mut Writer) -> Result<Option<Time>> {
        let annals = city.annals()?;
        let (at, swept) = (now(), annals.chronicle.len());
        let from = if annals.reservations.holds().is_empty() { swept } else { city.routing.swept };
        let done = done_with_tasks(annals, from);
        let ending = |hold: &Hold| {
            let task = hold.task_id.as_ref().and_then(|id| annals.tasks.get(id));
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
        let ended: Vec<_> = annals.reservations.holds().iter().filter_map(ending).collect();
        let next = annals.reservations.live(at).filter_map(|hold| hold.expires_at).min();
        ended.into_iter().try_for_each(|event| city.enter(&Actor::Core, event))?;
        city.routing.swept = swept;
        Ok(next)
    }
}

/// The agents whose last task has ended since this line of the chronicle, and when it did.
fn done_with_tasks(annals: &Annals, from: usize) -> BTreeMap<&Slug, Time> {
    let lines = annals.chronicle.iter().skip(from);
    let ended = lines.filter_map(|line| {
        let Some(Matter::Task(id)) = &line.event.matter else { return None };
        let task = annals.tasks.get(id).filter(|task| task.is_over())?;
        Some((task.owner.as_ref()?, task.updated_at))
    });
    let mut done: BTreeMap<_, _> = ended.collect();
    done.retain(|agent, _| annals.tasks.unfinished().all(|it| it.owner.as_ref() != Some(agent)));
    done
}

fn may_hold_for(holder: &Actor, task: &Task) -> bool {
    holder.may_chair() || holder.agent() == task.owner.as_ref()
}

impl Writer {
    pub(super) fn answer_reservations(
        &mut self,
        caller: &Caller,
        call: ReservationsCall,
    ) -> Result<Reply> {
        use ReservationsCall::*;
        let reply = match call {
            ReservationList(_, reply) => {
                reply.with(self.annals()?.reservations.live(now()).map(Hold::shown).collect())
            }
            ReservationAdd(input, reply) => reply.with(self.reserve(caller, input)?),
            ReservationRelease(input, reply) => reply.with(self.release_paths(caller, &input)?),
        };
        reply.map(Reply::Now)
    }

    fn reserve(&mut self, caller: &Caller, input: Reserve) -> Result<Reservation> {
        check_outside_committee(caller)?;
        self.refresh();
        let event = self.enact(caller, |city, annals| {
            let at = now();
            let hold = Hold {
                agent: caller.actor.clone(),
                spots: city.spots(caller, &input.paths)?,
                note: input.note.unwrap_or_default().to_string(),
                task_id: city.task_to_hold_for(caller, input.task_id)?,
                reserved_at: at,
                expires_at: Some(reservation::expiry(at, input.ttl_minutes)?),
            };
            annals.reservations.reserve(hold, at)
        })?;
        let Event::Reserved(hold) = event else { return Err(Error::internal("no reservation")) };
        Ok(hold.shown())
    }

    /// The task that is named, or that the caller was woken for, or the only one that it has.
    fn task_to_hold_for(&self, caller: &Caller, named: Option<TaskId>) -> Result<Option<TaskId>> {
        if let Some(id) = named {
            let task = self.task(caller, &id)?;
            if task.is_over() || !may_hold_for(&caller.actor, &task) {
                let message = format!("Task {id} is over, or is not yours.");
                return Err(Error::new(Code::WrongState, message, "Leave the task out."));
            }
            return Ok(Some(id));
        }
        let (woken, agent) = (caller.conversation.as_ref(), caller.actor.agent());
        let own = self.annals()?.tasks.unfinished().filter(|task| {
            let is_here = woken.is_none_or(|it| it.task().as_ref() == Some(&task.id));
            is_here && agent.is_some() && task.owner.as_ref() == agent
        });
        Ok(if let [only] = own.collect::<Vec<_>>()[..] { Some(only.id.clone()) } else { None })
    }

    fn release_paths(&mut self, caller: &Caller, input: &Release) -> Result<Released> {
        let named = input.agent.as_ref().map(|query| self.files.agent(query)).transpose()?;
        let holder = named.map_or(caller.actor.clone(), |agent| Actor::Agent(agent.slug.clone()));
        if holder != caller.actor && caller.actor != Actor::Owner {
            let message = "Only the owner can release what another has reserved.";
            return Err(Error::new(Code::Forbidden, message, "Ask its holder, or the owner."));
        }
        let event = self.enact(caller, |city, annals| {
            let as_holder = Caller::new(holder.clone(), caller.conversation.clone());
            // A path as it was listed is released even if its folder has since been taken away.
            let spot = |path: &Text| match annals.reservations.listed(&holder, path) {
                Some(spot) => Ok(spot.clone()),
                None => city.spot_for(&as_holder, path),
            };
            reservation::check_count(input.paths.len())?;
            let named: Vec<_> = input.paths.iter().map(spot).collect::<Result<_>>()?;
            annals.reservations.release(&holder, &named, now())
        })?;
        let (Event::Released { spots, .. } | Event::Reserved(Hold { spots, .. })) = event;
        Ok(Released { agent: holder, paths: paths(&spots) })
    }

    fn spots(&self, caller: &Caller, paths: &[Text]) -> Result<Vec<Spot>> {
        reservation::check_count(paths.len())?;
        paths.iter().map(|path| self.spot_for(caller, path)).collect()
    }
}
