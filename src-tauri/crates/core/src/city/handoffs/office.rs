//! Delivers handoffs, their answers and notes, and tells the owner of those that are stuck.

use std::collections::BTreeSet;

use city_protocol::{
    Actor, ConversationId, Error, HandoffId, Result, Slug, Time,
    agent::Agent,
    conversation::EnvelopeKind,
    handoff::{Handoff, HandoffPriority, HandoffStatus},
    matter::{Matter, Pending},
};
use city_rules::{
    annals::Annals,
    errand::{Ending, Errand, Haste},
    handoff::{Event, ending},
};
use serde_json::json;

use crate::{
    city::{Writer, office::Office},
    logged, now,
    words::render,
};

/// The conversations in which an agent is offered the tool to send one.
const SENT_FROM: [&str; 3] = ["chat", "task", "handoff"];

pub struct HandoffsOffice;

impl Office for HandoffsOffice {
    fn attend(&self, city: &mut Writer) -> Result<Option<Time>> {
        let timed = city.annals()?.handoffs.open().filter(|it| !it.overdue);
        let timed = timed.filter_map(|it| Some((it.due_at?, it.id.clone())));
        let (late, early): (Vec<_>, Vec<_>) = timed.partition(|(due, _)| *due <= now());
        for (_, id) in late {
            city.enter(&Actor::Core, Event::Overdue { id })?;
        }
        logged(city.write_handoffs());
        Ok(early.into_iter().map(|(due, _)| due).min())
    }

    fn errands(&self, city: &Writer, annals: &Annals) -> Vec<Errand> {
        let all = &annals.handoffs;
        // A recipient that has had to ask another is left in peace until it has that answer.
        let blocking = all.open().filter(|it| it.priority == HandoffPriority::Blocking);
        let held_up: BTreeSet<_> = blocking.filter_map(|it| sent_to_answer(annals, it)).collect();
        let due = all.unanswered().filter(|(_, it)| !it.read && !held_up.contains(&it.id));
        let handoffs = due.map(delivery);
        let answers = all.unheard().filter_map(|(seq, it)| answer(city, annals, seq, it));
        let notes = all.unread().map(|(seq, note)| Errand {
            matter: Matter::Notes,
            kind: EnvelopeKind::Note,
            seq,
            from: note.from.clone(),
            to: note.to.clone(),
            conversation: ConversationId::main(),
            haste: Haste::Rides,
            owes_call: false,
            seconds: None,
            bounded: false,
        });
        let mut errands: Vec<_> = handoffs.chain(answers).chain(notes).collect();
        // What was sent before a committee opened waits for its reveal.
        let sealed: Vec<_> = errands.first().into_iter().flat_map(|_| city.collecting()).collect();
        errands
            .retain(|it| !sealed.iter().any(|members| super::are_among(members, &it.from, &it.to)));
        errands
    }

    fn words(&self, city: &Writer, errand: &Errand) -> Result<String> {
        let all = &city.annals()?.handoffs;
        let lost = || Error::internal("a handoff or a note was lost");
        let Matter::Handoff(id) = &errand.matter else {
            let (_, note) = all.unread().find(|(seq, _)| *seq == errand.seq).ok_or_else(lost)?;
            return render("handoffs/note.md", json!({ "note": note }));
        };
        let handoff = all.get(id).ok_or_else(lost)?;
        if errand.kind == EnvelopeKind::HandoffNews {
            let answer = json!({ "h": handoff, "ending": ending(handoff.status) });
            return render("handoffs/answer.md", answer);
        }
        let folder = city.attachments().folder(&handoff.to).unwrap_or_default();
        let copies = handoff.artifacts.iter().map(|it| {
            let within = it.copy.split_once('/').unwrap_or_default().1;
            (&it.copy, folder.join(within).display().to_string())
        });
        render("handoffs/handoff.md", json!({ "h": handoff, "copies": copies.collect::<Vec<_>>() }))
    }

    fn ended(&self, city: &mut Writer, errand: &Errand, ending: Ending) -> Result<()> {
        let event = match (errand.matter.clone(), ending) {
            // An answer is offered once: a sender that could not run shows that for itself.
            (Matter::Handoff(id), _) if errand.kind == EnvelopeKind::HandoffNews => {
                Event::Heard { id }
            }
            (Matter::Handoff(id), Ending::Heard { .. }) => Event::Read { id },
            (Matter::Handoff(id), Ending::Lapsed { .. }) => {
                if city.annals()?.handoffs.get(&id).is_none_or(|it| it.overdue) {
                    return Ok(());
                }
                Event::Overdue { id }
            }
            _ => Event::NoteRead { note: errand.seq },
        };
        city.enter(&Actor::Core, event)
    }

    fn pending(&self, city: &Writer) -> Vec<Pending> {
        let open = city.annals().into_iter().flat_map(|annals| annals.handoffs.open());
        let pending = open.filter_map(|handoff| {
            let title = city.call_for_owner(handoff)?;
            let (from, to) = (city.name_in_handoff(&handoff.from), city.recipient(handoff));
            Some(Pending {
                matter: Matter::Handoff(handoff.id.clone()),
                key: format!("handoff/{}", handoff.id),
                title: title.to_owned(),
                detail: format!("{from} to {to}: {}", handoff.topic),
            })
        });
        pending.collect()
    }

    fn instructions(
        &self,
        city: &Writer,
        agent: &Agent,
        conversation: &ConversationId,
    ) -> Result<Option<String>> {
        let team = city.files.agents();
        if team.is_empty() || !SENT_FROM.contains(&conversation.kind()) {
            return Ok(None);
        }
        // The chair's instructions list the agents already.
        let others = team.iter().filter(|it| it.slug != agent.slug && !agent.slug.is_seat());
        let others: Vec<_> = others.map(|it| json!({ "slug": it.slug, "role": it.role })).collect();
        render("handoffs/instructions.md", json!({ "others": others })).map(Some)
    }
}

fn delivery((seq, handoff): (u32, &Handoff)) -> Errand {
    let haste = match handoff.priority {
        HandoffPriority::Routine => Haste::Rides,
        HandoffPriority::TimeSensitive => Haste::Wakes,
        HandoffPriority::Blocking => Haste::First,
    };
    Errand {
        matter: Matter::Handoff(handoff.id.clone()),
        kind: EnvelopeKind::Handoff,
        seq,
        from: handoff.from.clone(),
        to: handoff.to.clone(),
        conversation: ConversationId::of_handoff(&handoff.id),
        haste,
        owes_call: haste != Haste::Rides,
        seconds: None,
        bounded: false,
    }
}

/// The open handoff that its sender was woken for.
fn sent_to_answer<'a>(annals: &'a Annals, handoff: &Handoff) -> Option<&'a HandoffId> {
    let earlier = annals.handoffs.get(&handoff.origin.as_ref()?.about("handoff")?)?;
    let is_owed =
        earlier.status == HandoffStatus::Open && handoff.from.agent() == Some(&earlier.to);
    is_owed.then_some(&earlier.id)
}

/// An answer wakes only a sender that waits for it, and that no task or handoff will wake.
fn answer(city: &Writer, annals: &Annals, seq: u32, handoff: &Handoff) -> Option<Errand> {
    let sender: &Slug = handoff.from.agent().filter(|sender| city.agent(sender).is_some())?;
    let resumes = handoff.blocks.is_some() || sent_to_answer(annals, handoff).is_some();
    let waits = handoff.priority == HandoffPriority::Blocking && !resumes;
    Some(Errand {
        kind: EnvelopeKind::HandoffNews,
        from: handoff.answered_by.clone()?,
        to: sender.clone(),
        conversation: handoff.origin.clone().unwrap_or_else(ConversationId::main),
        haste: if waits { Haste::Wakes } else { Haste::Rides },
        owes_call: false,
        ..delivery((seq, handoff))
    })
}
