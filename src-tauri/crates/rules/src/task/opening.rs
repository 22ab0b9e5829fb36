//! Opening a task, and changing when it is due, what it depends on or what it may cost.

use city_protocol::{
    lesson::Guardrail,
    routing::{Cost, Routing},
    task::{Intent, Task},
};
use sha2::{Digest, Sha256};

use super::{
    Event, Tasks,
    apply::blank,
    invalid,
    naming::{free_id, slug},
};
use crate::prelude::*;

/// How a criterion that comes from a guardrail begins.
pub const GUARDRAIL: &str = "[guardrail] ";
pub const MAX_TITLE_CHARS: usize = 1000;
/// For criteria, tags, mounts and dependencies.
const MAX_ITEMS: usize = 50;

pub struct Opening {
    pub title: Text,
    pub done: List,
    pub intent: Intent,
    pub origin: Option<ConversationId>,
    pub depth: u32,
    /// The agent that was named for it.
    pub owner: Option<Slug>,
    pub routed: bool,
}

impl Tasks {
    /// `route` is asked only when an agent was named, so that the record shows an override.
    pub fn open(
        &self,
        (actor, at): (&Actor, Time),
        opening: Opening,
        guardrails: &[Guardrail],
        route: impl FnOnce(&Task) -> Option<Routing>,
    ) -> Result<Event> {
        let Opening { title, done, mut intent, origin, depth, owner, routed } = opening;
        within("title", title.chars().count(), MAX_TITLE_CHARS, "characters")?;
        within("done", done.len(), MAX_ITEMS, "items")?;
        within("tags", intent.tags.len(), MAX_ITEMS, "items")?;
        within("mounts", intent.mounts.len(), MAX_ITEMS, "items")?;
        let task_id = free_id(&name_for(&title), |id| self.get(id).is_some())?;
        intent.depends_on = self.dependencies(&task_id, intent.depends_on)?;
        if owner.is_some() && intent.checker.as_ref().and_then(Actor::agent) == owner.as_ref() {
            let why = "an agent cannot check its own work";
            return Err(invalid("checker", why, "Name another agent, or `owner`."));
        }
        let draft = blank(task_id.clone(), title.clone(), actor.clone(), at);
        let draft = Task { intent: intent.clone(), ..draft };
        Ok(Event::Opened {
            routing: owner.as_ref().and_then(|_| route(&draft)).map(Box::new),
            task_id,
            done: with_guardrails(&title, &done, guardrails),
            title,
            owner,
            deliberation_id: None,
            decision_id: None,
            intent: Box::new(intent),
            origin,
            depth,
            routed,
        })
    }

    /// A `None` leaves that part as it is.
    pub fn edit(
        &self,
        id: &TaskId,
        deadline: Option<Option<Time>>,
        depends_on: Option<Vec<TaskId>>,
        cost_ceiling: Option<Cost>,
    ) -> Result<Event> {
        let mut intent = self.live(id)?.intent.clone();
        intent.deadline = deadline.unwrap_or(intent.deadline);
        intent.cost_ceiling = cost_ceiling.unwrap_or(intent.cost_ceiling);
        if let Some(depends_on) = depends_on {
            intent.depends_on = self.dependencies(id, depends_on)?;
        }
        Ok(Event::Edited { task_id: id.clone(), intent: Box::new(intent) })
    }

    fn dependencies(&self, id: &TaskId, mut wanted: Vec<TaskId>) -> Result<Vec<TaskId>> {
        within("dependsOn", wanted.len(), MAX_ITEMS, "items")?;
        wanted.sort();
        wanted.dedup();
        for earlier in &wanted {
            self.find(earlier)?;
            if self.leads_to(earlier, id) {
                let why = match earlier == id {
                    true => format!("{id} would wait for itself"),
                    false => format!("{earlier} already waits for {id}, so neither could start"),
                };
                return Err(invalid("dependsOn", why, "Leave it out, to break the cycle."));
            }
        }
        Ok(wanted)
    }

    fn leads_to(&self, from: &TaskId, to: &TaskId) -> bool {
        let (mut seen, mut ahead) = (BTreeSet::new(), vec![from]);
        while let Some(id) = ahead.pop() {
            if seen.insert(id) {
                ahead.extend(self.get(id).into_iter().flat_map(|task| &task.intent.depends_on));
            }
        }
        seen.contains(to)
    }
}

/// A task's own criteria, and then one for each guardrail that is in force.
pub fn with_guardrails(title: &Text, done: &[Text], guardrails: &[Guardrail]) -> List {
    let mut own: Vec<_> = done.iter().filter(|it| !it.starts_with(GUARDRAIL)).cloned().collect();
    // Otherwise work that only keeps the rules would pass.
    own.extend((own.is_empty() && !guardrails.is_empty()).then(|| title.clone()));
    let rules = guardrails.iter().filter_map(|it| format!("{GUARDRAIL}{}", it.text).parse().ok());
    own.into_iter().chain(rules).collect()
}

/// An id is a file's name in the ledger, and part of a branch's.
fn name_for(title: &str) -> String {
    let name = slug(title, &format!("task-{:.8}", hex::encode(Sha256::digest(title))));
    let is_device = match name.trim_end_matches(|c: char| c.is_ascii_digit()) {
        "com" | "lpt" => name.len() == 4,
        _ => ["con", "prn", "aux", "nul"].contains(&name.as_str()),
    };
    if is_device { format!("{name}-task") } else { name }
}

fn within(field: &str, count: usize, most: usize, unit: &str) -> Result<()> {
    if count <= most {
        return Ok(());
    }
    let message = format!("`{field}` stops at {most} {unit}, and this has {count}.");
    Err(Error::new(Code::TooLarge, message, "Put the rest in the goal, or in a second task.")
        .at(field, format!("It stops at {most} {unit}, and this has {count}.")))
}
