//! Keeps routines from setting themselves off, by who wrote each file that is new.
//!
//! What a run writes may start another routine. It carries the routines that led to it, and starts
//! none of those again, so every chain ends.

use city_mounts::checkpoints::{Hand, Written};
use city_protocol::agent::Runtime;
use city_rules::routine::{Causes, FileState, Sighting, Standing};

use crate::city::features::prelude::*;

/// Settles what becomes of a new file, which was `written` by one of the city's agents.
pub fn judge(city: &CityView, routine: &Standing, file: &mut Sighting, written: &Written) {
    let runtime = city.agent(&written.agent).map(|agent| &agent.runtime);
    // A program that reports its tools, and has reported none, has written nothing.
    let is_owner_s = written.by == Hand::Unreported && matches!(runtime, Some(Runtime::Acp(_)));
    let before = routine.files.get(&file.path).filter(|it| it.state == FileState::Waiting);
    if let Some(before) = before {
        file.causes = before.causes.clone();
    } else if !is_owner_s {
        match causes(city, &written.conversation, written.at).filter(|it| !it.contains(&routine.id))
        {
            Some(causes) => file.causes = causes,
            None if written.by == Hand::Sure => file.state = Some(FileState::Passed),
            None => file.state = Some(FileState::Held),
        }
    }
}

/// Whether the work that goes on in a conversation may follow from any routine.
pub fn may_be_routine(city: &CityView, conversation: &ConversationId) -> bool {
    causes(city, conversation, city.now()).is_none_or(|it| !it.is_empty())
}

/// The routines that led to the work in a conversation at a time. Nothing, if any of them may have.
fn causes(city: &CityView, conversation: &ConversationId, at: Time) -> Option<Causes> {
    let recorded = city.recorded().ok()?;
    if let Some(causes) = recorded.routines.causes_of(conversation, at) {
        return Some(causes.clone());
    }
    let Some(task) = conversation.task() else {
        return conversation.is_with_owner().then(Causes::new);
    };
    let task = recorded.tasks.get(&task)?;
    let origin = task.deliberation_id.as_ref().map(ConversationId::of_committee);
    match origin.or(task.origin.clone()).filter(|it| it.task().is_none()) {
        Some(origin) => causes(city, &origin, at),
        None => (task.opened_by == Actor::Owner).then(Causes::new),
    }
}
