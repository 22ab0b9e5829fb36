//! Tells the owner's clients what has changed, by topic and id.
//!
//! A feature sends nothing itself. Each event that it enters and each command that it carries out
//! has a topic in its list, and it must name one to say that anything else has changed.

use std::{
    cell::{Cell, RefCell},
    mem::replace,
};

use city_protocol::{
    agent::AgentStatus,
    frame::{self, Topic},
};
use city_rules::recorded::Event;

use super::{OpenCity, features::tasks};
use crate::prelude::*;

/// When more of one topic have changed at once, a single event with no id stands for them.
const MOST_IDS: usize = 16;

type Subject = (Topic, Option<String>);

#[derive(Default)]
pub struct Topics {
    changed: RefCell<BTreeSet<Subject>>,
    /// What [`derived`] gave when clients were last told.
    derived: BTreeMap<Subject, Value>,
    /// The length of the chronicle at that time, unless the journal was damaged.
    chronicle: Option<usize>,
    tool_changed: Cell<bool>,
}

impl Topics {
    pub fn note(&self, topic: Topic, id: Option<&str>) {
        self.changed.borrow_mut().insert((topic, id.map(str::to_owned)));
    }

    pub fn note_all(&self) {
        Topic::ALL.iter().for_each(|topic| self.note(*topic, None));
    }

    pub fn note_event(&self, event: &Event) {
        let (topic, id) = event.subject();
        self.note(topic, id);
    }

    /// An agent has begun or ended a tool, which only `city.status` shows.
    pub fn note_tool(&self, has_changed: bool) {
        self.tool_changed.set(self.tool_changed.get() || has_changed);
    }
}

/// Sends all that has been noted. `has_changed` says that the overview has.
pub fn announce(city: &mut OpenCity, has_changed: bool) {
    if city.topics.tool_changed.take() || has_changed {
        city.tell_owner(frame::Event::CityChanged);
    }
    if has_changed {
        city.topics.note(Topic::Overview, None);
        note_derived(city);
    }
    let changed = Vec::from_iter(city.topics.changed.take());
    for same in changed.chunk_by(|one, other| one.0 == other.0) {
        let whole = same.first().filter(|(_, id)| id.is_none() || same.len() > MOST_IDS);
        let named = whole.map_or_else(|| same.to_vec(), |(topic, _)| vec![(*topic, None)]);
        for (topic, id) in named {
            city.tell_owner(frame::Event::Changed { topic, id });
        }
    }
}

fn note_derived(city: &mut OpenCity) {
    let chronicle = city.journals.recorded().ok().map(|it| it.chronicle.len());
    match replace(&mut city.base.topics.chronicle, chronicle) {
        before if before.is_some() != chronicle.is_some() => city.topics.note_all(),
        before if before != chronicle => city.topics.note(Topic::Chronicle, None),
        _ => {}
    }
    // With nothing to compare with, the first client that watches is told of it all.
    let now = if city.hub.is_watched() { derived(city) } else { BTreeMap::new() };
    let Topics { changed, derived, .. } = &mut city.base.topics;
    let moved = now.iter().filter(|(subject, value)| derived.get(subject) != Some(value));
    changed.get_mut().extend(moved.map(|(subject, _)| subject.clone()));
    *derived = now;
}

/// What follows from so much, the clock included, that it is compared instead of noted.
fn derived(city: &OpenCity) -> BTreeMap<Subject, Value> {
    let turns = city.files.everyone().map(|agent| {
        let AgentStatus { presence, turn, queued, trouble, limited_until, .. } =
            city.turns.status(city, agent);
        let state = json!([presence, turn.map(|it| it.started_at), queued, trouble, limited_until]);
        ((Topic::Turns, Some(agent.slug.to_string())), state)
    });
    // With a damaged journal, every topic has been noted already.
    let waits = city.journals.recorded().into_iter().flat_map(|recorded| {
        recorded.tasks.unfinished().map(|task| {
            let waiting = tasks::waiting(city.view(), recorded, task);
            ((Topic::Tasks, Some(task.id.to_string())), json!(waiting))
        })
    });
    turns
        .chain(waits)
        .chain([((Topic::Usage, None), json!(city.turns.meter().status(city)))])
        .collect()
}
