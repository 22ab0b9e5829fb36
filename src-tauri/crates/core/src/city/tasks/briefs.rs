//! What agents are told about a task.

use city_protocol::{
    Actor, ConversationId, Result, Slug, TaskId, conversation::EnvelopeKind, task::TaskStep,
};
use city_rules::errand::Haste;
use serde_json::json;

use crate::{city::Writer, logged, words::render};

/// The brief for the step that a task waits for.
pub fn words(city: &Writer, id: &TaskId, agent: &Slug) -> Result<String> {
    let tasks = &city.annals()?.tasks;
    let task = tasks.find(id)?;
    let earlier = task.intent.depends_on.iter().filter_map(|id| tasks.get(id));
    let context = json!({
        "t": task,
        "me": agent,
        "packet": city.packet(task, None)?.text,
        "criteria": task.criteria(),
        "earlier": earlier.collect::<Vec<_>>(),
        "mounts": city.reach(agent, Some(&ConversationId::of_task(id))),
    });
    render("task/brief.md", context)
}

/// A chair that opened a task is woken when it ends or stalls, so that it can tell the owner.
pub fn tell_chair(city: &mut Writer, id: &TaskId, mover: &Actor) {
    let Some(task) = city.annals().ok().and_then(|annals| annals.tasks.get(id)) else { return };
    let is_news =
        task.waiting.as_ref().is_none_or(|it| it.step == TaskStep::Decide || it.lapse.is_some());
    let origin = task.origin.clone().filter(|_| is_news && *mover != Actor::seat());
    let Some(origin) = origin else { return };
    // The owner needs no report of their own move.
    let haste = if *mover == Actor::Owner { Haste::Rides } else { Haste::Wakes };
    if let Some(text) = logged(render("task/news.md", json!({ "t": task }))) {
        logged(city.tell(&Slug::seat(), origin, EnvelopeKind::TaskNews, haste, text));
    }
}
