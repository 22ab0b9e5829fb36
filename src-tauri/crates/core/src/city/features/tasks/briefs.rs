//! What agents are told about a task.

use city_protocol::{
    Actor, Command, ConversationId, Result, Slug, TaskId,
    commands::{
        CommitteeGet, CommitteeList, Declaration, LessonFile, TaskCheck, TaskClaim, TaskReview,
        TaskSubmit,
    },
    conversation::EnvelopeKind,
    task::{Task, TaskStep},
};
use city_rules::obligation::Haste;
use serde_json::json;

use crate::{
    city::{effects::Effects, features::lessons, view::CityView},
    logged,
    words::render,
};

/// The brief for the step that a task waits for.
pub fn words(city: &CityView, id: &TaskId, agent: &Slug) -> Result<String> {
    let tasks = &city.recorded()?.tasks;
    let task = tasks.find(id)?;
    let earlier = task.intent.depends_on.iter().filter_map(|id| tasks.get(id));
    let context = json!({
        "t": task,
        "me": agent,
        "packet": lessons::packet(city, task, None)?.text,
        "criteria": task.criteria(),
        "earlier": earlier.collect::<Vec<_>>(),
        "mounts": city.reach(agent, Some(&ConversationId::of_task(id))),
    });
    render("task/brief.md", context)
}

/// A task's agent and its judges share a kind of conversation, but few of its tools.
pub fn tools_withheld_in_task(
    city: &CityView,
    agent: &Slug,
    conversation: &ConversationId,
) -> Vec<&'static str> {
    let Some(task) = in_conversation(city, conversation) else { return Vec::new() };
    let mut names = match task.owner.as_ref() == Some(agent) {
        true => vec![TaskReview::NAME, TaskCheck::NAME],
        false => vec![TaskClaim::NAME, TaskSubmit::NAME, LessonFile::NAME],
    };
    if task.deliberation_id.is_none() && !agent.is_seat() {
        names.extend([CommitteeGet::NAME, CommitteeList::NAME]);
    }
    names.into_iter().filter_map(|name| Declaration::find(name).ok()?.tool).collect()
}

pub fn in_conversation<'a>(city: &'a CityView, conversation: &ConversationId) -> Option<&'a Task> {
    city.recorded().ok()?.tasks.get(&conversation.task()?)
}

/// A chair that opened a task is woken when it ends or stalls, so that it can tell the owner.
pub fn tell_chair(city: &mut Effects, id: &TaskId, mover: &Actor) {
    let Ok(recorded) = city.recorded() else { return };
    let Some(task) = recorded.tasks.get(id) else { return };
    let is_news =
        task.waiting.as_ref().is_none_or(|it| it.step == TaskStep::Decide || it.lapse.is_some());
    let origin = task.origin.clone().filter(|_| is_news && *mover != Actor::seat());
    let Some(origin) = origin else { return };
    // The owner needs no report of their own move.
    let haste = if *mover == Actor::Owner { Haste::Rides } else { Haste::Wakes };
    if let Some(text) = logged(render("task/news.md", json!({ "t": task }))) {
        let depth = recorded.tasks.depth(id).max(city.depth());
        logged(city.at_depth(depth, |city| {
            city.tell(&Slug::seat(), origin, EnvelopeKind::TaskNews, haste, text)
        }));
    }
}
