//! Delivers handoffs, their answers and notes, and tells the owner of those that are stuck.

use city_protocol::{
    HandoffId,
    handoff::{Handoff, HandoffPriority, HandoffStatus},
};
use city_rules::handoff::{Event, ending};
use city_store::Attachments;

use crate::city::{
    features::{citations, prelude::*, readable},
    turns::attachments::within_mount,
};

/// The conversations in which an agent is offered the tool to send one.
const SENT_FROM: [&str; 3] = ["chat", "task", "handoff"];

pub struct HandoffsFeature;

impl Feature for HandoffsFeature {
    fn attend(&self, city: &mut Effects) -> Result<Option<Time>> {
        let timed = city.recorded()?.handoffs.open().filter(|it| !it.overdue);
        let timed = timed.filter_map(|it| Some((it.due_at?, it.id.clone())));
        let (late, early): (Vec<_>, Vec<_>) = timed.partition(|(due, _)| *due <= city.now());
        for (_, id) in late {
            city.enter(&Actor::Core, Event::Overdue { id })?;
        }
        logged(readable::write(city, "handoffs", record));
        Ok(early.into_iter().map(|(due, _)| due).min())
    }

    fn obligations(&self, city: &CityView) -> Result<Vec<Owed>> {
        let recorded = city.recorded()?;
        let all = &recorded.handoffs;
        // A recipient that has had to ask another is left in peace until it has that answer.
        let blocking = all.open().filter(|it| it.priority == HandoffPriority::Blocking);
        let held_up: BTreeSet<_> = blocking.filter_map(|it| sent_to_answer(recorded, it)).collect();
        let due = all.unanswered().filter(|(_, it)| !it.read && !held_up.contains(&it.id));
        let handoffs = due.map(delivery);
        let answers = all.unheard().filter_map(|(seq, it)| answer(city, recorded, seq, it));
        let notes = all.unread().map(|(seq, note)| Obligation {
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
        let mut obligations: Vec<_> = handoffs.chain(answers).chain(notes).collect();
        // What was sent before a committee opened waits for its reveal.
        let sealed: Vec<_> =
            obligations.first().into_iter().flat_map(|_| super::collecting(city)).collect();
        obligations
            .retain(|it| !sealed.iter().any(|members| super::are_among(members, &it.from, &it.to)));
        Ok(obligations.into_iter().map(Owed::from).collect())
    }

    fn asks_about(&self, matter: &Matter) -> bool {
        matches!(matter, Matter::Handoff(_) | Matter::Notes)
    }

    fn words(&self, city: &CityView, obligation: &Obligation) -> Result<String> {
        let all = &city.recorded()?.handoffs;
        let lost = || {
            Error::internal("an obligation names a handoff or a note that is not in the journal")
        };
        let Matter::Handoff(id) = &obligation.matter else {
            let (_, note) =
                all.unread().find(|(seq, _)| *seq == obligation.seq).ok_or_else(lost)?;
            return render("handoffs/note.md", json!({ "note": note }));
        };
        let handoff = all.get(id).ok_or_else(lost)?;
        if obligation.kind == EnvelopeKind::HandoffNews {
            let answer = json!({ "h": handoff, "ending": ending(handoff.status) });
            return render("handoffs/answer.md", answer);
        }
        let folder = Attachments::of(city.private_folder()).folder(&handoff.to).unwrap_or_default();
        let real = |copy| folder.join(within_mount(copy)).display().to_string();
        let copies = handoff.artifacts.iter().map(|it| (&it.copy, real(&it.copy)));
        render("handoffs/handoff.md", json!({ "h": handoff, "copies": copies.collect::<Vec<_>>() }))
    }

    fn ended(&self, city: &mut Effects, obligation: &Obligation, ending: Ending) -> Result<()> {
        let event = match (obligation.matter.clone(), ending) {
            // An answer is offered once: a sender that could not run shows that for itself.
            (Matter::Handoff(id), _) if obligation.kind == EnvelopeKind::HandoffNews => {
                Event::Heard { id }
            }
            (Matter::Handoff(id), Ending::Heard { .. }) => Event::Read { id },
            (Matter::Handoff(id), Ending::Lapsed { .. }) => {
                if city.recorded()?.handoffs.get(&id).is_none_or(|it| it.overdue) {
                    return Ok(());
                }
                Event::Overdue { id }
            }
            _ => Event::NoteRead { note: obligation.seq },
        };
        city.enter(&Actor::Core, event)
    }

    fn pending(&self, city: &CityView) -> Result<Vec<Pending>> {
        let recorded = city.recorded()?;
        let pending = recorded.handoffs.open().filter_map(|handoff| {
            let title = super::call_for_owner(city, recorded, handoff)?;
            let Handoff { id, from, to, topic, .. } = handoff;
            let detail =
                format!("{} to {}: {topic}", super::name_of(city, from), city.files().name_of(to));
            Some(Pending::about(
                Matter::Handoff(id.clone()),
                format!("handoff/{id}"),
                title,
                detail,
            ))
        });
        Ok(pending.collect())
    }

    fn equip(&self, city: &CityView, outfit: &mut Outfit) -> Result<()> {
        let (team, agent) = (city.files().agents(), outfit.agent);
        if team.is_empty() || !SENT_FROM.contains(&outfit.conversation.kind()) {
            return Ok(());
        }
        // The chair's instructions list the agents already.
        let others = team.iter().filter(|it| it.slug != agent.slug && !agent.slug.is_seat());
        let others: Vec<_> = others.map(|it| json!({ "slug": it.slug, "role": it.role })).collect();
        outfit.sections.push(render("handoffs/instructions.md", json!({ "others": others }))?);
        Ok(())
    }
}

fn delivery((seq, handoff): (u32, &Handoff)) -> Obligation {
    let haste = match handoff.priority {
        HandoffPriority::Routine => Haste::Rides,
        HandoffPriority::TimeSensitive => Haste::Wakes,
        HandoffPriority::Blocking => Haste::First,
    };
    Obligation {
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
fn sent_to_answer<'a>(recorded: &'a Recorded, handoff: &Handoff) -> Option<&'a HandoffId> {
    let earlier = recorded.handoffs.get(&handoff.origin.as_ref()?.about("handoff")?)?;
    let is_owed =
        earlier.status == HandoffStatus::Open && handoff.from.agent() == Some(&earlier.to);
    is_owed.then_some(&earlier.id)
}

/// An answer wakes only a sender that waits for it, and that no task or handoff will wake.
fn answer(city: &CityView, recorded: &Recorded, seq: u32, handoff: &Handoff) -> Option<Obligation> {
    let sender: &Slug = handoff.from.agent().filter(|sender| city.agent(sender).is_some())?;
    let resumes = handoff.blocks.is_some() || sent_to_answer(recorded, handoff).is_some();
    let waits = handoff.priority == HandoffPriority::Blocking && !resumes;
    Some(Obligation {
        kind: EnvelopeKind::HandoffNews,
        from: handoff.answered_by.clone()?,
        to: sender.clone(),
        conversation: handoff.origin.clone().unwrap_or_else(ConversationId::main),
        haste: if waits { Haste::Wakes } else { Haste::Rides },
        owes_call: false,
        ..delivery((seq, handoff))
    })
}

fn record(city: &CityView, recorded: &Recorded, it: &Matter) -> Result<Option<(String, String)>> {
    let Matter::Handoff(id) = it else { return Ok(None) };
    let Some(handoff) = recorded.handoffs.get(id) else { return Ok(None) };
    let record = json!({
        "h": handoff,
        "sender": super::name_of(city, &handoff.from),
        "recipient": city.files().name_of(&handoff.to),
        "ending": ending(handoff.status),
        "citations": citations::of_record(city, &ConversationId::of_handoff(id))?,
    });
    Ok(Some((id.to_string(), render("handoffs/record.md", record)?)))
}
