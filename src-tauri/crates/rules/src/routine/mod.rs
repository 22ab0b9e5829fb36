//! What the city does by itself: by the clock, or when files arrive.

mod files;
mod plan;
mod schedule;
mod standing;
#[cfg(test)]
mod tests;

use city_protocol::{
    RoutineId,
    register::Cell,
    routine::{RoutineKind, RoutinePlan, RunOutcome},
};

use crate::prelude::*;
pub use files::{Cells, FileState, Files, KnownFile, Sighting};
pub use standing::{Batch, Due, Standing};

const MAX_ROUTINES: usize = 100;
const MAX_PROPOSALS: usize = 5;

/// The routines whose runs led to a file.
pub type Causes = BTreeSet<RoutineId>;

/// These shapes are stored: add to them, and change nothing.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", content = "payload", rename_all_fields = "camelCase")]
pub enum Event {
    #[serde(rename = "routine.set")]
    Set {
        id: RoutineId,
        plan: RoutinePlan,
        /// What was in its folder already, and so has not arrived.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        present: Vec<Sighting>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        proposed_in: Option<ConversationId>,
    },
    #[serde(rename = "routine.pause")]
    Paused { id: RoutineId, paused: bool },
    #[serde(rename = "routine.run")]
    Ran {
        id: RoutineId,
        due: Option<Due>,
        outcome: RunOutcome,
        /// Whether the owner is told when it ends. The first release told them of none.
        #[serde(default)]
        tells: bool,
    },
    #[serde(rename = "routine.remove")]
    Removed { id: RoutineId },
    #[serde(rename = "routine.see")]
    Saw { id: RoutineId, files: Vec<Sighting>, gone: Vec<String> },
    /// The files of the next run. They are entered before it begins, so no crash changes them.
    #[serde(rename = "routine.take")]
    Took { id: RoutineId, files: Vec<String> },
    /// The owner has these files wait for a run again.
    #[serde(rename = "routine.again")]
    Again { id: RoutineId, files: Vec<String> },
    /// The owner has seen the result of the run of this number, and these dates.
    #[serde(rename = "routine.dismiss")]
    Dismissed { id: RoutineId, run: u32, dates: Vec<String> },
    #[serde(rename = "routine.fill")]
    Filled { id: RoutineId, file: String, cells: Cells, skip: Option<String> },
    #[serde(rename = "routine.correct")]
    Corrected { id: RoutineId, file: String, column: String, cell: Option<Cell> },
}

impl Event {
    pub fn id(&self) -> &RoutineId {
        let (Self::Set { id, .. }
        | Self::Paused { id, .. }
        | Self::Ran { id, .. }
        | Self::Removed { id }
        | Self::Saw { id, .. }
        | Self::Took { id, .. }
        | Self::Again { id, .. }
        | Self::Dismissed { id, .. }
        | Self::Filled { id, .. }
        | Self::Corrected { id, .. }) = self;
        id
    }
}

#[derive(Debug, Clone, Default)]
pub struct Routines {
    all: Vec<Standing>,
    ever: usize,
    /// For each conversation in which a run works, the routines that led to its runs from each time on.
    causes: BTreeMap<ConversationId, Vec<(Time, Causes)>>,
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

    pub fn register(&self, id: &RoutineId) -> Result<&Standing> {
        self.iter().find(|it| it.id == *id && it.is_register()).ok_or_else(|| {
            let message = format!("There is no register {id}.");
            Error::new(Code::NotFound, message, "List the registers to find its id.")
        })
    }

    /// The register whose files are being read in this task.
    pub fn filled_in(&self, task: &TaskId) -> Option<&Standing> {
        self.iter().find(|it| it.is_register() && it.task() == Some(task))
    }

    /// Of the run that worked there at that time, since the next may have begun by now.
    pub fn causes_of(&self, conversation: &ConversationId, at: Time) -> Option<&Causes> {
        let runs = self.causes.get(conversation)?;
        runs.iter().rfind(|(since, _)| *since <= at).or(runs.last()).map(|(_, causes)| causes)
    }

    pub fn set(
        &self,
        id: Option<RoutineId>,
        plan: RoutinePlan,
        present: Vec<Sighting>,
        proposed_in: Option<ConversationId>,
    ) -> Result<Event> {
        let plan = plan::checked(plan)?;
        let before = id.map(|id| self.get(&id)).transpose()?;
        let refused =
            |message: &str, hint: &str| Err(Error::new(Code::InvalidInput, message, hint));
        let proposals = self.iter().filter(|it| it.proposed_in.is_some());
        let id = match before {
            Some(it) if it.is_register() != (plan.kind == RoutineKind::Register) => {
                return refused(
                    "A register and another routine cannot be swapped.",
                    "Add a new one.",
                );
            }
            Some(it) => it.id.clone(),
            None if self.all.len() >= MAX_ROUTINES => {
                return refused("A city can have 100 routines.", "Remove one first.");
            }
            None if proposed_in.is_some() && proposals.count() >= MAX_PROPOSALS => {
                let hint = "Ask the owner to answer those first.";
                return refused("Five proposals already wait for the owner.", hint);
            }
            None => RoutineId::nth(self.ever + 1),
        };
        Ok(Event::Set { id, plan, present, proposed_in })
    }
}

impl Projection for Routines {
    type Event = Event;

    fn apply(&mut self, &Record { seq, at, event, .. }: &Record<&Event>) {
        match (event, self.all.iter().position(|it| it.id == *event.id())) {
            (Event::Removed { id }, _) => self.all.retain(|it| it.id != *id),
            (_, Some(index)) => {
                let routine = &mut self.all[index];
                routine.apply(seq, at, event);
                if let Event::Ran { outcome, .. } = event
                    && let Some(conversation) = routine.conversation_of(outcome)
                {
                    let (runs, causes) =
                        (self.causes.entry(conversation).or_default(), routine.causes());
                    if runs.last().is_none_or(|(_, last)| *last != causes) {
                        runs.push((at, causes));
                    }
                }
            }
            (Event::Set { id, plan, .. }, None) => {
                let mut routine = Standing::new(id.clone(), plan.clone(), at);
                routine.apply(seq, at, event);
                self.ever += 1;
                self.all.push(routine);
            }
            (_, None) => {}
        }
    }

    /// It has no note, since what the owner asks one agent is not for all to read.
    fn deed(&self, event: &Event) -> Option<Deed> {
        let verb = match event {
            Event::Set { proposed_in: Some(_), .. } => "proposed",
            Event::Set { .. } => "set",
            Event::Paused { paused: true, .. } => "paused",
            Event::Paused { paused: false, .. } => "resumed",
            Event::Ran { outcome: RunOutcome::Skipped | RunOutcome::Failed { .. }, .. } => {
                "skipped"
            }
            Event::Ran { .. } => "ran",
            Event::Removed { .. } => "removed",
            _ => return None,
        };
        Some(Deed::new(format!("{verb} routine"), Matter::Routine(event.id().clone()), ""))
    }
}
