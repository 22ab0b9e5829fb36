//! What the city does by the clock.

mod schedule;
#[cfg(test)]
mod tests;

use city_protocol::{
    RoutineId,
    routine::{Routine, RoutineKind, RoutinePlan, RoutineRun, RunOutcome, SetRoutine},
};
use jiff::{ZonedDateTime, tz::TimeZone};

use crate::{limit::short, prelude::*, task::MAX_TITLE_CHARS};
use schedule::Schedule;

const RUNS_KEPT: usize = 10;
const MAX_ROUTINES: usize = 100;

/// These shapes are stored: add to them, and change nothing.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", content = "payload", rename_all_fields = "camelCase")]
pub enum Event {
    #[serde(rename = "routine.set")]
    Set { id: RoutineId, plan: RoutinePlan },
    #[serde(rename = "routine.pause")]
    Paused { id: RoutineId, paused: bool },
    #[serde(rename = "routine.run")]
    Ran { id: RoutineId, due: Option<Due>, outcome: RunOutcome },
    #[serde(rename = "routine.remove")]
    Removed { id: RoutineId },
}

impl Event {
    pub fn id(&self) -> &RoutineId {
        let (Self::Set { id, .. }
        | Self::Paused { id, .. }
        | Self::Ran { id, .. }
        | Self::Removed { id }) = self;
        id
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Due {
    pub at: Time,
    /// The local date, so that flying west does not bring the same morning twice.
    pub date: String,
}

impl From<ZonedDateTime> for Due {
    fn from(run: ZonedDateTime) -> Self {
        Self { at: run.timestamp().into(), date: run.date().to_string() }
    }
}

#[derive(Debug, Clone)]
pub struct Standing {
    pub id: RoutineId,
    pub plan: RoutinePlan,
    pub paused: bool,
    /// No run up to this time is owed.
    since: Time,
    last_date: Option<String>,
    /// Newest first.
    pub runs: Vec<RoutineRun>,
    /// How many runs there have ever been.
    pub count: u32,
    /// The last work that it began.
    pub work: Option<RunOutcome>,
    /// Why its last run could not begin, until the owner next changes it.
    pub trouble: Option<Error>,
}

impl Standing {
    fn owed(&self, now: Time, zone: &TimeZone) -> Vec<Due> {
        let schedule = Schedule::read(&self.plan.every, &self.plan.at).ok();
        let runs = schedule.iter().filter(|_| !self.paused);
        let runs = runs.flat_map(|it| it.around(now.into(), zone)).map(Due::from);
        // A clock that was once years ahead must not silence it for years.
        let was_wrong =
            jiff::Timestamp::from(self.since).duration_since(now.into()).as_hours() > 48;
        let since =
            if was_wrong { (jiff::Timestamp::from(now) - GRACE).into() } else { self.since };
        runs.filter(|due| due.at > since && Some(&due.date) != self.last_date.as_ref()).collect()
    }

    /// The one run that is due. Any that were missed before it are not made up.
    pub fn due(&self, now: Time, zone: &TimeZone) -> Option<Due> {
        self.owed(now, zone).into_iter().rfind(|due| due.at <= now)
    }

    pub fn shown(&self, now: Time, zone: &TimeZone) -> Routine {
        Routine {
            id: self.id.clone(),
            plan: self.plan.clone(),
            paused: self.paused,
            next_at: self.next(now, zone),
            runs: self.runs.clone(),
        }
    }

    pub fn next(&self, now: Time, zone: &TimeZone) -> Option<Time> {
        self.owed(now, zone).into_iter().map(|due| due.at).find(|at| *at > now)
    }
}

/// How late a run may be when the journal's own times cannot be trusted.
const GRACE: jiff::SignedDuration = jiff::SignedDuration::from_mins(10);

#[derive(Debug, Clone, Default)]
pub struct Routines {
    all: Vec<Standing>,
    ever: usize,
}

impl Routines {
    pub fn iter(&self) -> impl Iterator<Item = &Standing> {
        self.all.iter()
    }

    pub fn get(&self, id: &RoutineId) -> Result<&Standing> {
        self.iter().find(|it| it.id == *id).ok_or_else(|| {
            let message = format!("There is no routine {id}.");
            Error::new(Code::NotFound, message, "List the routines to find its id.")
        })
    }

    pub fn set(&self, SetRoutine { routine_id, mut plan }: SetRoutine) -> Result<Event> {
        let Schedule { days, time } = Schedule::read(&plan.every, &plan.at)?;
        (plan.every, plan.at) = (days.to_string(), time.strftime("%H:%M").to_string());
        let fault = match plan.kind {
            RoutineKind::Ask if plan.agents.len() > 1 => {
                Some(("A question goes to one agent.", "Name one, or none to ask the chair."))
            }
            RoutineKind::Task if !plan.agents.is_empty() => {
                Some(("A routine's task goes to the agent with the best record.", "Name no agent."))
            }
            RoutineKind::Committee if plan.agents.is_empty() || plan.done.is_empty() => Some((
                "A committee needs members, and a way to tell that it is done.",
                "Give both `agents` and `done`.",
            )),
            _ if routine_id.is_none() && self.all.len() >= MAX_ROUTINES => {
                Some(("A city can have 100 routines.", "Remove one first."))
            }
            _ => None,
        };
        if let Some((message, hint)) = fault {
            return Err(Error::new(Code::InvalidInput, message, hint));
        }
        if plan.kind == RoutineKind::Task {
            short("text", &plan.text, MAX_TITLE_CHARS)?;
        }
        let id = match routine_id {
            Some(id) => self.get(&id)?.id.clone(),
            None => RoutineId::nth(self.ever + 1),
        };
        Ok(Event::Set { id, plan })
    }
}

impl Projection for Routines {
    type Event = Event;

    fn apply(&mut self, &Record { at, event, .. }: &Record<&Event>) {
        let mut standing = self.all.iter_mut().find(|it| it.id == *event.id());
        if let Some(it) = &mut standing {
            it.trouble = match event {
                Event::Ran { outcome: RunOutcome::Failed { error }, .. } => Some(error.clone()),
                _ => None,
            };
        }
        match (event.clone(), standing) {
            (Event::Set { id, plan }, None) => {
                self.ever += 1;
                self.all.push(Standing {
                    id,
                    plan,
                    paused: false,
                    since: at,
                    last_date: None,
                    runs: Vec::new(),
                    count: 0,
                    work: None,
                    trouble: None,
                });
            }
            (Event::Set { plan, .. }, Some(it)) => {
                (it.plan, it.since, it.last_date) = (plan, at, None)
            }
            (Event::Paused { paused, .. }, Some(it)) => (it.paused, it.since) = (paused, at),
            (Event::Ran { due, outcome, .. }, Some(it)) => {
                if let Some(due) = &due {
                    (it.since, it.last_date) = (due.at, Some(due.date.clone()));
                }
                if !matches!(outcome, RunOutcome::Skipped | RunOutcome::Failed { .. }) {
                    it.work = Some(outcome.clone());
                }
                it.count += 1;
                it.runs.insert(0, RoutineRun { due_at: due.map(|due| due.at), at, outcome });
                it.runs.truncate(RUNS_KEPT);
            }
            (Event::Removed { id }, _) => self.all.retain(|it| it.id != id),
            (_, None) => {}
        }
    }

    /// It has no note, since what the owner asks one agent is not for all to read.
    fn deed(&self, event: &Event) -> Option<Deed> {
        let verb = match event {
            Event::Set { .. } => "set",
            Event::Paused { paused: true, .. } => "paused",
            Event::Paused { paused: false, .. } => "resumed",
            Event::Ran { outcome: RunOutcome::Skipped | RunOutcome::Failed { .. }, .. } => {
                "skipped"
            }
            Event::Ran { .. } => "ran",
            Event::Removed { .. } => "removed",
        };
        Some(Deed::new(format!("{verb} routine"), Matter::Routine(event.id().clone()), ""))
    }
}
