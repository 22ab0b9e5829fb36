//! What agents are told about a task.

use city_protocol::{
    Command,
    commands::{
        CommitteeGet, CommitteeList, Declaration, LessonFile, TaskCheck, TaskClaim, TaskReview,
        TaskSubmit,
    },
    task::TaskStep,
};

use crate::city::features::{lessons, prelude::*};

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
pub fn tools_withheld(task: &Task, agent: &Slug) -> impl Iterator<Item = &'static str> {
    let mut names = match task.owner.as_ref() == Some(agent) {
        true => vec![TaskReview::NAME, TaskCheck::NAME],
        false => vec![TaskClaim::NAME, TaskSubmit::NAME, LessonFile::NAME],
    };
    if task.deliberation_id.is_none() && !agent.is_seat() {
        names.extend([CommitteeGet::NAME, CommitteeList::NAME]);
    }
    names.into_iter().filter_map(|name| Declaration::find(name).ok()?.tool)
}

/// Whether the brief tells a task's agent all that showing the task would.
pub fn says_it_all(city: &CityView, task: &Task) -> Result<bool> {
    let is_cut = lessons::packet(city, task, None)?.text.contains("`task_show`");
    Ok(!is_cut && task.intent.depends_on.is_empty())
}

/// A chair that opened a task is woken when it ends or stalls, so that it can tell the owner.
pub fn tell_chair(city: &mut Effects, id: &TaskId, mover: &Actor) -> Result<()> {
    let tasks = &city.recorded()?.tasks;
    let task = tasks.find(id)?;
    let is_news =
        task.waiting.as_ref().is_none_or(|it| it.step == TaskStep::Decide || it.lapse.is_some());
    let origin = task.origin.clone().filter(|_| is_news && *mover != Actor::seat());
    let Some(conversation) = origin else { return Ok(()) };
    // The owner needs no report of their own move.
    let haste = if *mover == Actor::Owner { Haste::Rides } else { Haste::Wakes };
    let (text, depth) = (render("task/news.md", json!({ "t": task }))?, tasks.depth(id));
    city.tell(Word {
        to: Slug::seat(),
        conversation,
        kind: EnvelopeKind::TaskNews,
        haste,
        text,
        depth,
    })
}
