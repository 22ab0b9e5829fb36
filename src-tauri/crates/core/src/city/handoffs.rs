//! Findings and notes that one agent passes to another.

mod office;
mod sending;
mod shelves;

use city_protocol::{
    Actor, Code, Error, HandoffId, Result, Slug, TaskId,
    commands::HandoffsCall,
    committee::Status,
    handoff::{
        AnswerHandoff, CasualNote, Handoff, HandoffAnswer, HandoffPriority, HandoffStatus,
        HandoffSummary, ListHandoffs, SendNote, WikiLink,
    },
    matter::Matter,
    task::OpenTask,
};
use city_rules::handoff::{Event, ending, may_see};
pub use office::HandoffsOffice;
use serde_json::json;

use super::{Caller, Reply, Writer, dispatch::staged};
use crate::{now, words::render};

#[derive(Default)]
pub struct Memory {
    /// The last event that the files in `handoffs/` hold.
    written: u32,
}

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

impl Writer {
    pub(super) fn answer_handoffs(&mut self, caller: &Caller, call: HandoffsCall) -> Result<Reply> {
        use HandoffsCall::*;
        let now = match call {
            HandoffSend(input, reply) => {
                let gather = self.gather_handoff(caller, &input)?;
                return staged(caller, gather, move |city, caller, gathered| {
                    reply.with(city.send_handoff(caller, &input, gathered)?).map(Reply::Now)
                });
            }
            HandoffReply(input, reply) => reply.with(self.answer_handoff(caller, input)?),
            HandoffGet(input, reply) => {
                let all = &self.annals()?.handoffs;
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
            HandoffList(input, reply) => reply.with(self.list_handoffs(&caller.actor, &input)?),
            NoteSend(input, reply) => reply.with(self.send_note(caller, input)?),
            NoteList(_, reply) => {
                let notes = self.annals()?.handoffs.notes();
                reply.with(
                    notes.filter(|it| may_see(&caller.actor, &it.from, &it.to)).cloned().collect(),
                )
            }
        };
        now.map(Reply::Now)
    }

    /// The members of each committee that is still collecting positions.
    fn collecting(&self) -> impl Iterator<Item = &[Slug]> {
        let all = self.committees.values().map(|sitting| sitting.committee.record());
        all.filter(|it| it.status == Status::Collecting).map(|it| it.brief.participants.as_slice())
    }

    fn check_may_pass(&self, caller: &Caller, to: &Slug) -> Result<()> {
        self.check_unsealed(caller)?;
        if self.collecting().any(|members| are_among(members, &caller.actor, to)) {
            return Err(Error::new(
                Code::Sealed,
                format!("You and `{to}` are in a committee that is still collecting positions."),
                "Nothing passes between you until they are revealed. Send it then.",
            ));
        }
        Ok(())
    }

    fn answer_handoff(&mut self, caller: &Caller, input: AnswerHandoff) -> Result<HandoffSummary> {
        let rule = |city: &Self, task_id| {
            let all = &city.annals()?.handoffs;
            let Handoff { from, to, .. } = all.visible(&caller.actor, &input.handoff_id)?;
            let other = if caller.actor == *from { Some(to) } else { from.agent() };
            other.map_or(Ok(()), |other| city.check_may_pass(caller, other))?;
            all.answer(&caller.actor, input.clone(), task_id)
        };
        let makes_task = input.answer == HandoffAnswer::Task && rule(self, None).is_ok();
        let task_id = makes_task.then(|| self.task_from(caller, &input.handoff_id)).transpose()?;
        let event = self.enact(caller, |city, _| rule(city, task_id))?;
        self.handoff_after(&event)
    }

    /// Opens the recipient's task, unless a crash before the answer was entered left one.
    fn task_from(&mut self, caller: &Caller, id: &HandoffId) -> Result<TaskId> {
        let annals = self.annals()?;
        let left = annals.tasks.unfinished().find(|it| it.intent.handoff.as_ref() == Some(id));
        if let Some(task) = left {
            return Ok(task.id.clone());
        }
        let handoff = annals.handoffs.visible(&caller.actor, id)?;
        let goal = render("handoffs/goal.md", json!({ "h": handoff }))?;
        let task = OpenTask {
            goal: Some(goal.parse().map_err(Error::internal)?),
            agent: handoff.to.as_str().parse().ok(),
            handoff: Some(id.clone()),
            ..OpenTask::titled(handoff.topic.clone())
        };
        self.open_task(&Caller::new(Actor::Core, None), task)
    }

    fn send_note(&mut self, caller: &Caller, input: SendNote) -> Result<CasualNote> {
        self.refresh();
        let event = self.enact(caller, |city, annals| {
            annals.handoffs.note(city.passage(caller, &input.to)?, input.text)
        })?;
        let Event::Noted { to, text } = event else { return Err(Error::internal("no note")) };
        Ok(CasualNote { from: caller.actor.clone(), to, text, read: false, sent_at: now() })
    }

    fn list_handoffs(&self, reader: &Actor, input: &ListHandoffs) -> Result<Vec<HandoffSummary>> {
        let links_to = |handoff: &Handoff, target: &str| {
            let mut links = handoff.links.iter().map(|link| link_for(reader, link));
            links.any(|it| {
                it.target == target || it.file.is_some_and(|file| file.as_os_str() == target)
            })
        };
        let wanted = self.annals()?.handoffs.iter().filter(|it| {
            may_see(reader, &it.from, &it.to)
                && input.status.is_none_or(|status| status == it.status)
                && input.linking.as_ref().is_none_or(|target| links_to(it, target))
        });
        wanted.map(|handoff| self.handoff_summary(handoff)).collect()
    }

    fn handoff_after(&self, event: &Event) -> Result<HandoffSummary> {
        let all = &self.annals()?.handoffs;
        let handoff = event.id().and_then(|id| all.get(id));
        self.handoff_summary(handoff.ok_or_else(|| Error::internal("a handoff vanished"))?)
    }

    fn handoff_summary(&self, handoff: &Handoff) -> Result<HandoffSummary> {
        let Handoff { id, from, to, topic, priority, status, task_id, sent_at, .. } =
            handoff.clone();
        let (sender, recipient) = (self.name_in_handoff(&from), self.recipient(handoff));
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
        let needs_owner = self.call_for_owner(handoff).is_some();
        let warnings = self.annals()?.handoffs.warnings(handoff);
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
            sent_at,
            next,
        })
    }

    /// Why a handoff needs the owner, if it does.
    fn call_for_owner(&self, handoff: &Handoff) -> Option<&'static str> {
        let is_deadlocked = !self.annals().ok()?.handoffs.deadlock(handoff).is_empty();
        let is_blocking = handoff.priority == HandoffPriority::Blocking;
        Some(match self.agent(&handoff.to) {
            _ if handoff.status != HandoffStatus::Open => return None,
            None => "A handoff is for an agent that has left",
            _ if is_deadlocked => "Agents are blocking each other",
            _ if handoff.overdue && is_blocking => "A blocking handoff has waited too long",
            _ if handoff.overdue => "A handoff got no answer",
            Some(_) if self.falls_to_owner(&Actor::Agent(handoff.to.clone())) => {
                "A handoff waits for you"
            }
            Some(_) => return None,
        })
    }

    fn name_in_handoff(&self, actor: &Actor) -> String {
        let agent = actor.agent().and_then(|slug| self.agent(slug));
        match actor {
            Actor::Owner => "The owner".to_owned(),
            _ => agent.map_or_else(|| actor.to_string(), |agent| agent.name.clone()),
        }
    }

    fn recipient(&self, handoff: &Handoff) -> String {
        self.name_in_handoff(&Actor::Agent(handoff.to.clone()))
    }

    fn write_handoffs(&mut self) -> Result<()> {
        for matter in self.matters_since(self.handoffs.written)? {
            let Matter::Handoff(id) = matter else { continue };
            let Some(handoff) = self.annals()?.handoffs.get(id) else { continue };
            let record = json!({
                "h": handoff,
                "sender": self.name_in_handoff(&handoff.from),
                "recipient": self.recipient(handoff),
                "ending": ending(handoff.status),
            });
            self.write_readable("handoffs", id.as_str(), &render("handoffs/record.md", record)?)?;
        }
        self.handoffs.written = self.last_seq();
        Ok(())
    }
}
