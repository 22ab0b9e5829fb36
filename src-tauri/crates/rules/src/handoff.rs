//! Findings and notes that one agent passes to another.

pub mod links;
mod steps;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;

use city_protocol::{
    HandoffId,
    handoff::{CasualNote, Handoff, HandoffPriority, HandoffStatus, WikiLinkKind},
};

use crate::prelude::*;
pub use steps::Passage;

/// These shapes are stored: add to them, and change nothing.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", content = "payload", rename_all_fields = "camelCase")]
pub enum Event {
    #[serde(rename = "handoff.send")]
    Sent(Box<Handoff>),
    /// A routine one was read out to its recipient.
    #[serde(rename = "handoff.read")]
    Read { id: HandoffId },
    #[serde(rename = "handoff.overdue")]
    Overdue { id: HandoffId },
    #[serde(rename = "handoff.answer")]
    Answered { id: HandoffId, status: HandoffStatus, reason: Option<Text>, task_id: Option<TaskId> },
    /// Its sender has heard the answer.
    #[serde(rename = "handoff.heard")]
    Heard { id: HandoffId },
    #[serde(rename = "note.send")]
    Noted { to: Slug, text: Text },
    /// `note` is the event that sent it.
    #[serde(rename = "note.read")]
    NoteRead { note: u32 },
}

impl Event {
    pub fn id(&self) -> Option<&HandoffId> {
        match self {
            Self::Noted { .. } | Self::NoteRead { .. } => None,
            Self::Sent(handoff) => Some(&handoff.id),
            Self::Read { id }
            | Self::Overdue { id }
            | Self::Answered { id, .. }
            | Self::Heard { id } => Some(id),
        }
    }
}

#[derive(Debug, Clone, Default)]
pub struct Handoffs {
    all: BTreeMap<HandoffId, Handoff>,
    /// By the event that sent each.
    open: BTreeMap<u32, HandoffId>,
    /// Those whose sender has yet to hear the answer, by the event that gave it.
    unheard: BTreeMap<u32, HandoffId>,
    /// By the event that sent each.
    notes: BTreeMap<u32, CasualNote>,
    unread: BTreeSet<u32>,
}

/// The chair and the owner see all that passes between agents.
pub fn may_see(actor: &Actor, from: &Actor, to: &Slug) -> bool {
    actor.may_chair() || actor == from || actor.agent() == Some(to)
}

/// Completes "It was …".
pub fn ending(status: HandoffStatus) -> &'static str {
    if status == HandoffStatus::Tasked { "made a task" } else { status.as_str() }
}

impl Handoffs {
    pub fn get(&self, id: &HandoffId) -> Option<&Handoff> {
        self.all.get(id)
    }

    pub fn visible(&self, actor: &Actor, id: &HandoffId) -> Result<&Handoff> {
        self.get(id).filter(|it| may_see(actor, &it.from, &it.to)).ok_or_else(|| {
            let message = format!("There is no handoff {id} that you can see.");
            Error::new(Code::NotFound, message, "List the handoffs to find its id.")
        })
    }

    /// Newest first.
    pub fn iter(&self) -> impl Iterator<Item = &Handoff> {
        (1..=self.all.len()).rev().filter_map(|n| self.get(&HandoffId::nth(n)))
    }

    /// Oldest first.
    pub fn open(&self) -> impl Iterator<Item = &Handoff> {
        self.unanswered().map(|(_, handoff)| handoff)
    }

    /// Each comes with the event that sent it.
    pub fn unanswered(&self) -> impl Iterator<Item = (u32, &Handoff)> {
        self.open.iter().filter_map(|(seq, id)| Some((*seq, self.get(id)?)))
    }

    /// Those whose sender has yet to hear the answer, each with the event that gave it.
    pub fn unheard(&self) -> impl Iterator<Item = (u32, &Handoff)> {
        self.unheard.iter().filter_map(|(seq, id)| Some((*seq, self.get(id)?)))
    }

    /// Newest first.
    pub fn notes(&self) -> impl Iterator<Item = &CasualNote> {
        self.notes.values().rev()
    }

    /// Each comes with the event that sent it.
    pub fn unread(&self) -> impl Iterator<Item = (u32, &CasualNote)> {
        self.unread.iter().filter_map(|seq| Some((*seq, self.notes.get(seq)?)))
    }

    /// Whether a task waits for the answer to a handoff.
    pub fn blocks(&self, task: &TaskId) -> bool {
        self.blocking(task).is_some()
    }

    /// The oldest handoff for whose answer a task waits.
    pub fn blocking(&self, task: &TaskId) -> Option<&HandoffId> {
        self.open().find(|it| it.blocks.as_ref() == Some(task)).map(|it| &it.id)
    }

    /// The shortest chain of open blocking handoffs that leads from this one's recipient back to
    /// its sender. It is empty unless agents block each other.
    pub fn deadlock(&self, handoff: &Handoff) -> Vec<HandoffId> {
        let blocks = |it: &&Handoff| it.priority == HandoffPriority::Blocking;
        if !blocks(&handoff) || handoff.status != HandoffStatus::Open {
            return Vec::new();
        }
        let mut reached = BTreeSet::from([&handoff.to]);
        let mut paths = VecDeque::from([(&handoff.to, Vec::new())]);
        while let Some((agent, path)) = paths.pop_front() {
            if handoff.from.agent() == Some(agent) {
                return path;
            }
            for next in self.open().filter(blocks).filter(|it| it.from.agent() == Some(agent)) {
                if reached.insert(&next.to) {
                    paths.push_back((&next.to, [path.clone(), vec![next.id.clone()]].concat()));
                }
            }
        }
        Vec::new()
    }

    /// What is wrong with a handoff, though not so wrong as to refuse it.
    pub fn warnings(&self, handoff: &Handoff) -> Vec<String> {
        let broken = handoff.links.iter().filter(|link| link.kind == WikiLinkKind::Broken);
        let mut warnings: Vec<_> = broken
            .map(|link| {
                format!("The link [[{}]] is broken: it names no record or note.", link.text)
            })
            .collect();
        if handoff.links.is_empty() {
            warnings
                .push("It links nothing, so the recipient must work out what it affects.".into());
        }
        if !self.deadlock(handoff).is_empty() {
            warnings.push("These agents are blocking each other: one must answer first.".into());
        }
        warnings
    }

    fn send(&mut self, seq: u32, handoff: &Handoff) {
        let linked = handoff.links.iter().filter(|link| link.kind == WikiLinkKind::Handoff);
        for id in
            linked.filter_map(|link| link.target.parse().ok()).collect::<BTreeSet<HandoffId>>()
        {
            self.all.entry(id).and_modify(|it| it.backlinks.push(handoff.id.clone()));
        }
        self.open.insert(seq, handoff.id.clone());
        self.all.insert(handoff.id.clone(), handoff.clone());
    }
}

impl Projection for Handoffs {
    type Event = Event;

    fn id_of(event: &Event) -> Option<&str> {
        event.id().map(|id| id.as_str())
    }

    fn apply(&mut self, &Record { seq, at, ref actor, event }: &Record<&Event>) {
        let known = event.id().and_then(|id| self.all.get_mut(id));
        match (event.clone(), known) {
            (Event::Sent(handoff), _) => self.send(seq, &handoff),
            (Event::Noted { to, text }, _) => {
                let note = CasualNote { from: actor.clone(), to, text, read: false, sent_at: at };
                self.notes.insert(seq, note);
                self.unread.insert(seq);
            }
            (Event::NoteRead { note }, _) => {
                self.notes.entry(note).and_modify(|it| it.read = true);
                self.unread.remove(&note);
            }
            (_, None) => {}
            (Event::Read { .. }, Some(it)) => it.read = true,
            (Event::Overdue { .. }, Some(it)) => it.overdue = true,
            (Event::Answered { id, status, reason, task_id }, Some(it)) => {
                (it.status, it.reason, it.task_id) = (status, reason, task_id);
                (it.answered_by, it.answered_at) = (Some(actor.clone()), Some(at));
                self.open.retain(|_, open| *open != id);
                if it.from.agent().is_some() && it.from != *actor {
                    self.unheard.insert(seq, id);
                }
            }
            (Event::Heard { id }, Some(_)) => self.unheard.retain(|_, it| *it != id),
        }
    }

    /// Every agent reads the chronicle, so it says who wrote to whom, and nothing of what.
    fn deed(&self, event: &Event) -> Option<Deed> {
        let (verb, note) = match event {
            Event::Noted { to, .. } => {
                let (verb, note) = ("left note".to_owned(), format!("for {to}"));
                return Some(Deed { verb, matter: None, note, earlier: None });
            }
            Event::Sent(it) => {
                ("sent handoff".to_owned(), format!("to {}, {}", it.to, it.priority))
            }
            Event::Answered { status, .. } => {
                ("closed handoff".to_owned(), ending(*status).to_owned())
            }
            _ => return None,
        };
        Some(Deed::new(verb, Matter::Handoff(event.id()?.clone()), note))
    }
}
