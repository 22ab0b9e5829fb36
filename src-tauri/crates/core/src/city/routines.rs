//! What the city does by the clock. A routine acts for the owner, so it can do only what they can.

use city_protocol::{
    Actor, Code, Error, Nothing, Result, RoutineId, Text, Time,
    commands::{RoutinesCall, read_input},
    conversation::{Ask, Outcome},
    matter::{Matter, Pending},
    routine::{Routine, RoutineKind, RoutinePlan, RunOutcome},
    task::OpenTask,
};
use city_rules::{
    annals::Annals,
    routine::{Event, Standing},
};
use jiff::tz::TimeZone;
use serde::de::DeserializeOwned;
use serde_json::json;

use super::{Caller, Reply, Writer, office::Office};
use crate::now;

pub struct RoutinesOffice;

impl Office for RoutinesOffice {
    fn attend(&self, city: &mut Writer) -> Result<Option<Time>> {
        if !self.keeps_watch(city) {
            return Ok(None);
        }
        let (now, zone) = (now(), TimeZone::system());
        let due = city.running_routines().filter_map(|it| Some((it.due(now, &zone)?, it.clone())));
        for (due, routine) in due.collect::<Vec<_>>() {
            let outcome = if city.is_under_way(&routine) {
                RunOutcome::Skipped
            } else {
                let begun = city.begin_run(&routine, &due.at.to_string());
                begun.unwrap_or_else(|error| RunOutcome::Failed { error })
            };
            city.enter(&Actor::Core, Event::Ran { id: routine.id, due: Some(due), outcome })?;
        }
        Ok(city.running_routines().filter_map(|it| it.next(now, &zone)).min())
    }

    fn pending(&self, city: &Writer) -> Vec<Pending> {
        let pending = city.unpaused_routines().filter_map(|routine| {
            let (title, detail) = if city.has_seen(&approval(&routine.plan)) {
                ("A routine could not run", routine.trouble.as_ref()?.message.clone())
            } else {
                ("A routine from elsewhere waits to be resumed", routine.plan.text.to_string())
            };
            let key = format!("routine:{}:{}", routine.id, routine.count);
            Some(Pending {
                matter: Matter::Routine(routine.id.clone()),
                key,
                title: title.into(),
                detail,
            })
        });
        pending.collect()
    }

    fn keeps_watch(&self, city: &Writer) -> bool {
        city.running_routines().next().is_some()
    }
}

/// A routine spends the owner's quota, so one that came with an imported city waits for them.
fn approval(plan: &RoutinePlan) -> String {
    format!("routine {}", json!(plan))
}

fn owner(request: String) -> Caller {
    Caller { request: Some(request), ..Caller::new(Actor::Owner, None) }
}

impl Writer {
    pub(super) fn answer_routines(&mut self, caller: &Caller, call: RoutinesCall) -> Result<Reply> {
        use RoutinesCall::*;
        let known = |annals: &Annals, id| annals.routines.get(id).map(|it| it.id.clone());
        let now = match call {
            RoutineList(_, reply) => reply
                .with(self.annals()?.routines.iter().map(|it| self.routine_shown(it)).collect()),
            RoutineSet(mut input, reply) => {
                self.refresh();
                // A slug outlasts a change of name.
                let slugs = input.plan.agents.iter().map(|name| {
                    self.files.agent(name)?.slug.as_str().parse::<Text>().map_err(Error::internal)
                });
                input.plan.agents = slugs.collect::<Result<_>>()?;
                let set = self.enact(caller, |_, annals| annals.routines.set(input))?;
                reply.with(self.approve_routine(set.id())?)
            }
            RoutinePause(input, reply) => {
                let paused = self.enact(caller, |_, annals| {
                    Ok(Event::Paused {
                        id: known(annals, &input.routine_id)?,
                        paused: input.paused,
                    })
                })?;
                reply.with(self.approve_routine(paused.id())?)
            }
            RoutineStart(input, reply) => reply.with(self.run_now(caller, &input.routine_id)?),
            RoutineRemove(input, reply) => {
                self.enact(caller, |_, annals| {
                    Ok(Event::Removed { id: known(annals, &input.routine_id)? })
                })?;
                reply.with(Nothing {})
            }
        };
        now.map(Reply::Now)
    }

    fn unpaused_routines(&self) -> impl Iterator<Item = &Standing> {
        self.annals().into_iter().flat_map(|it| it.routines.iter()).filter(|it| !it.paused)
    }

    fn running_routines(&self) -> impl Iterator<Item = &Standing> {
        self.unpaused_routines().filter(|it| self.has_seen(&approval(&it.plan)))
    }

    fn routine_shown(&self, routine: &Standing) -> Routine {
        let shown = routine.shown(now(), &TimeZone::system());
        if self.has_seen(&approval(&routine.plan)) {
            return shown;
        }
        Routine { paused: true, next_at: None, ..shown }
    }

    fn approve_routine(&mut self, id: &RoutineId) -> Result<Routine> {
        let routine = self.annals()?.routines.get(id)?.clone();
        self.mark_seen(&approval(&routine.plan))?;
        Ok(self.routine_shown(&routine))
    }

    fn run_now(&mut self, caller: &Caller, id: &RoutineId) -> Result<Routine> {
        let routine = self.annals()?.routines.get(id)?.clone();
        if self.is_under_way(&routine) {
            let message = "This routine's last run has not finished.";
            return Err(Error::new(Code::WrongState, message, "Wait for it, or stop it."));
        }
        let outcome = self.begin_run(&routine, caller.request.as_deref().unwrap_or_default())?;
        self.enact(caller, |_, _| Ok(Event::Ran { id: routine.id, due: None, outcome }))?;
        Ok(self.routine_shown(self.annals()?.routines.get(id)?))
    }

    fn is_under_way(&self, routine: &Standing) -> bool {
        match &routine.work {
            Some(RunOutcome::Asked { envelope_id }) => {
                matches!(self.outcome(envelope_id), Ok(Outcome::Queued | Outcome::Running))
            }
            Some(RunOutcome::Task { task_id }) => {
                self.annals().is_ok_and(|it| it.tasks.get(task_id).is_some_and(|it| !it.is_over()))
            }
            Some(RunOutcome::Committee { deliberation_id }) => {
                let sitting = self.committees.get(deliberation_id);
                sitting.is_some_and(|it| !it.committee.record().status.is_over())
            }
            _ => false,
        }
    }

    /// The work is a request that is named for its `occasion`, so a crash cannot begin it twice.
    fn begin_run(&mut self, routine: &Standing, occasion: &str) -> Result<RunOutcome> {
        let request = format!("routine:{}:{occasion}", routine.id);
        let RoutinePlan { kind, text, agents, done, tags, .. } = routine.plan.clone();
        Ok(match kind {
            RoutineKind::Ask => {
                let agent = agents.first().cloned();
                let ask = Ask { agent, text, conversation: None, attachments: None };
                let sent = self.once_for_owner(request, |city, owner| city.ask(owner, ask))?;
                RunOutcome::Asked { envelope_id: sent.envelope_id }
            }
            RoutineKind::Task => {
                let open = OpenTask { done, tags, ..OpenTask::titled(text) };
                // The journal knows a request that it has had.
                RunOutcome::Task { task_id: self.open_task(&owner(request), open)? }
            }
            RoutineKind::Committee => {
                let open = read_input(json!({ "question": text, "participants": agents,
                    "desiredOutcome": "A decision that the owner can act on", "definitionOfDone": done }))?;
                let moved =
                    self.once_for_owner(request, |city, owner| city.open_committee(owner, open))?;
                RunOutcome::Committee { deliberation_id: moved.deliberation_id }
            }
        })
    }

    fn once_for_owner<T: DeserializeOwned>(
        &mut self,
        request: String,
        command: impl FnOnce(&mut Self, &Caller) -> Result<T>,
    ) -> Result<T> {
        match self.database.reply(&request)? {
            Some(reply) => read_input(reply),
            None => command(self, &owner(request)),
        }
    }
}
