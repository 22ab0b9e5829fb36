//! Findings and notes that one agent passes to another.

mod folders;
mod hooks;
mod sending;

use city_protocol::{
    HandoffId,
    commands::HandoffsCall,
    committee::Status,
    handoff::{
        AnswerHandoff, CasualNote, Handoff, HandoffAnswer, HandoffPriority, HandoffStatus,
        HandoffSummary, ListHandoffs, SendNote, WikiLink,
    },
    task::OpenTask,
};
use city_rules::handoff::{Event, ending, may_see};

use super::{prelude::*, tasks};
pub use hooks::HandoffsFeature;

fn are_among(members: &[Slug], one: &Actor, other: &Slug) -> bool {
    members.contains(other) && one.agent().is_some_and(|one| members.contains(one))
}

/// A link says that a note exists. Only one who may read the note learns where it is.
fn link_for(reader: &Actor, link: &WikiLink) -> WikiLink {
    if reader.may_chair() || link.agent.is_none() || link.agent.as_ref() == reader.agent() {
        return link.clone();
    }
    WikiLink { target: String::new(), file: None, ..link.clone() }
}

pub fn answer_handoffs(city: &mut Effects, caller: &Caller, call: HandoffsCall) -> Result<Reply> {
    use HandoffsCall::*;
    let now = match call {
        HandoffSend(input, reply) => {
            let gather = sending::gather_handoff(city, caller, &input)?;
            return staged(caller, gather, move |city, caller, gathered| {
                reply.with(sending::send_handoff(city, caller, &input, gathered)?).map(Reply::Now)
            });
        }
        HandoffReply(input, reply) => reply.with(answer_handoff(city, caller, input)?),
        HandoffGet(input, reply) => {
            let all = &city.recorded()?.handoffs;
            let handoff = all.visible(&caller.actor, &input.handoff_id)?;
            let mut backlinks = handoff.backlinks.clone();
            backlinks.retain(|id| all.visible(&caller.actor, id).is_ok());
            reply.with(Handoff {
                links: handoff.links.iter().map(|link| link_for(&caller.actor, link)).collect(),
                backlinks,
                warnings: all.warnings(handoff),
                deadlock: all.deadlock(handoff),
                ..handoff.clone()
            })
        }
        HandoffList(mut input, reply) => {
            input.limit = limit_for(caller, input.limit);
            return listed(reply, list_handoffs(city, &caller.actor, &input)?);
        }
        NoteSend(input, reply) => reply.with(send_note(city, caller, input)?),
        NoteList(input, reply) => {
            let notes = city.recorded()?.handoffs.notes();
            let notes = notes.filter(|it| may_see(&caller.actor, &it.from, &it.to));
            let notes = page(notes, input.skip, limit_for(caller, input.limit));
            return listed(reply, notes.cloned().collect());
        }
    };
    now.map(Reply::Now)
}

/// The members of each committee that is still collecting positions.
fn collecting(city: &CityView) -> impl Iterator<Item = &[Slug]> {
    let all = city.committees().values().map(|loaded| loaded.committee.record());
    all.filter(|it| it.status == Status::Collecting).map(|it| it.brief.participants.as_slice())
}

fn check_may_pass(city: &CityView, caller: &Caller, to: &Slug) -> Result<()> {
    caller.check_unsealed(city)?;
    if collecting(city).any(|members| are_among(members, &caller.actor, to)) {
        return Err(Error::new(
            Code::Sealed,
            format!("You and `{to}` are in a committee that is still collecting positions."),
            "Nothing passes between you until they are revealed. Send it then.",
        ));
    }
    Ok(())
}

fn answer_handoff(
    city: &mut Effects,
    caller: &Caller,
    input: AnswerHandoff,
) -> Result<HandoffSummary> {
    let rule = |city: &CityView, task_id| {
        let all = &city.recorded()?.handoffs;
        let Handoff { from, to, .. } = all.visible(&caller.actor, &input.handoff_id)?;
        let other = if caller.actor == *from { Some(to) } else { from.agent() };
        other.map_or(Ok(()), |other| check_may_pass(city, caller, other))?;
        all.answer(&caller.actor, input.clone(), task_id)
    };
    let makes_task = input.answer == HandoffAnswer::Task && rule(city, None).is_ok();
    let task_id = makes_task.then(|| task_from(city, caller, &input.handoff_id)).transpose()?;
    let event = city.enact(caller, |city, _| rule(city, task_id))?;
    handoff_after(city, &event)
}

/// Opens the recipient's task, unless a crash before the answer was entered left one.
fn task_from(city: &mut Effects, caller: &Caller, id: &HandoffId) -> Result<TaskId> {
    let recorded = city.recorded()?;
    let left = recorded.tasks.unfinished().find(|it| it.intent.handoff.as_ref() == Some(id));
    if let Some(task) = left {
        return Ok(task.id.clone());
    }
    let handoff = recorded.handoffs.visible(&caller.actor, id)?;
    let goal = render("handoffs/goal.md", json!({ "h": handoff }))?;
    let task = OpenTask {
        goal: Some(goal.parse().map_err(Error::internal)?),
        agent: handoff.to.as_str().parse().ok(),
        handoff: Some(id.clone()),
        ..OpenTask::titled(handoff.topic.clone())
    };
    tasks::open_task(city, &Caller::new(Actor::Core, None), task)
}

fn send_note(city: &mut Effects, caller: &Caller, input: SendNote) -> Result<CasualNote> {
    city.refresh();
    let event = city.enact(caller, |city, recorded| {
        recorded.handoffs.note(sending::passage(city, caller, &input.to)?, input.text)
    })?;
    let Event::Noted { to, text } = event else {
        return Err(Error::internal("the event of a note is of another kind"));
    };
    Ok(CasualNote { from: caller.actor.clone(), to, text, read: false, sent_at: city.now() })
}

fn list_handoffs(
    city: &CityView,
    reader: &Actor,
    input: &ListHandoffs,
) -> Result<Vec<HandoffSummary>> {
    let links_to = |handoff: &Handoff, target: &str| {
        let mut links = handoff.links.iter().map(|link| link_for(reader, link));
        links
            .any(|it| it.target == target || it.file.is_some_and(|file| file.as_os_str() == target))
    };
    let wanted = city.recorded()?.handoffs.iter().filter(|it| {
        may_see(reader, &it.from, &it.to)
            && input.status.is_none_or(|status| status == it.status)
            && input.open.is_none_or(|open| open == (it.status == HandoffStatus::Open))
            && input.linking.as_ref().is_none_or(|target| links_to(it, target))
    });
    page(wanted, input.skip, input.limit).map(|handoff| handoff_summary(city, handoff)).collect()
}

fn handoff_after(city: &CityView, event: &Event) -> Result<HandoffSummary> {
    let all = &city.recorded()?.handoffs;
    let handoff = event.id().and_then(|id| all.get(id));
    handoff_summary(
        city,
        handoff.ok_or_else(|| {
            Error::internal("a handoff that was just entered is not in the journal")
        })?,
    )
}

fn handoff_summary(city: &CityView, handoff: &Handoff) -> Result<HandoffSummary> {
    let Handoff { id, from, to, topic, priority, status, task_id, blocks, sent_at, .. } =
        handoff.clone();
    let (sender, recipient) = (name_of(city, &from), city.files().name_of(&to));
    let next = match (status, priority) {
        (HandoffStatus::Open, HandoffPriority::Blocking) => {
            format!("{sender} is blocked until {recipient} answers.")
        }
        (HandoffStatus::Open, HandoffPriority::Routine) if !handoff.read => {
            format!("It goes with the next turn of {recipient}.")
        }
        (HandoffStatus::Open, _) => format!("It waits for {recipient} to answer."),
        _ => format!("It was {}.", ending(status)),
    };
    let recorded = city.recorded()?;
    let needs_owner = call_for_owner(city, recorded, handoff).is_some();
    let warnings = recorded.handoffs.warnings(handoff);
    Ok(HandoffSummary {
        id,
        from,
        to,
        topic,
        priority,
        status,
        needs_owner,
        warnings,
        task_id,
        blocks,
        sent_at,
        next,
    })
}

/// Why a handoff needs the owner, if it does.
fn call_for_owner(city: &CityView, recorded: &Recorded, handoff: &Handoff) -> Option<&'static str> {
    let is_deadlocked = !recorded.handoffs.deadlock(handoff).is_empty();
    let is_blocking = handoff.priority == HandoffPriority::Blocking;
    Some(match city.agent(&handoff.to) {
        _ if handoff.status != HandoffStatus::Open => return None,
        None => "A handover is for an agent that has left",
        _ if is_deadlocked => "Agents are waiting for each other",
        _ if handoff.overdue && is_blocking => "An urgent handover has waited too long",
        _ if handoff.overdue => "A handover got no answer",
        Some(_) if city.files().falls_to_owner(&Actor::Agent(handoff.to.clone())) => {
            "A handover waits for you"
        }
        Some(_) => return None,
    })
}

fn name_of(city: &CityView, actor: &Actor) -> String {
    match actor {
        Actor::Owner => "The owner".to_owned(),
        Actor::Agent(agent) => city.files().name_of(agent),
        Actor::Core => actor.to_string(),
    }
}
