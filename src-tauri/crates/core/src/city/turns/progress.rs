//! Takes in what a runtime says and does during a turn.

use city_protocol::{
    PermissionId, Result, Slug,
    agent::ToolKind,
    city::Permission,
    conversation::{Entry, EntryBody, ToolStatus},
    frame::Event,
};
use city_runtimes::Progress;
use city_store::database::Mail;

use super::{
    budget,
    mailbox::clipped,
    permissions, receipts,
    slot::{Halt, Turn},
    transcript,
};
use crate::{city::OpenCity, logged, random};

pub fn note_progress(city: &mut OpenCity, agent: &Slug, progress: Progress) -> Result<()> {
    with_turn(city, agent, |city, turn| {
        turn.heard = city.clock.instant();
        turn.worked |= !matches!(progress, Progress::Alive | Progress::Cost(_));
        take_in(city, turn, progress)
    })
}

fn take_in(city: &mut OpenCity, turn: &mut Turn, progress: Progress) -> Result<()> {
    match progress {
        Progress::Text(text) => say(city, turn, text),
        Progress::Tool { id, kind, title, status } => {
            if status == ToolStatus::Running && kind != ToolKind::City && budget::is_overdrawn(city)
            {
                turn.halt(Halt::Paused);
            }
            tool(city, turn, id, kind, title, status)
        }
        Progress::Tokens(tokens) => budget::count_tokens(city, turn, tokens),
        Progress::Cost(total) => budget::count_cost(city, turn, total),
        Progress::Alive | Progress::Doing(_) => Ok(()),
        // Dropping the answer of a turn that is stopping denies it.
        Progress::Permission { .. } if turn.halt.is_some() => Ok(()),
        Progress::Permission { kind, title, detail, allowance, answer } => {
            let permission = Permission {
                id: PermissionId::from_random(random()),
                agent: turn.mail.to.clone(),
                conversation: turn.mail.conversation.clone(),
                kind,
                title: clipped(&title),
                detail: clipped(&detail),
                allowance,
                host: None,
                asked_at: city.clock.now(),
            };
            permissions::put_to_owner(city, turn, permission, answer);
            Ok(())
        }
    }
}

/// Stores the text that was streaming, and ends the tools that never reported their end.
pub fn close_entries(city: &mut OpenCity, agent: &Slug) {
    logged(receipts::store_receipt(city, agent));
    logged(with_turn(city, agent, |city, turn| {
        stop_saying(city, turn)?;
        let mut tools = std::mem::take(&mut turn.tools).into_values();
        tools.try_for_each(|entry| transcript::fail_if_running(city, &turn.mail, entry))
    }));
}

fn with_turn(
    city: &mut OpenCity,
    agent: &Slug,
    work: impl FnOnce(&mut OpenCity, &mut Turn) -> Result<()>,
) -> Result<()> {
    let Some(mut turn) = city.turns.slots.get_mut(agent).and_then(|slot| slot.turn.take()) else {
        return Ok(());
    };
    let done = work(city, &mut turn);
    city.turns.slots.entry(agent.clone()).or_default().turn = Some(turn);
    done
}

fn say(city: &mut OpenCity, turn: &mut Turn, text: String) -> Result<()> {
    city.topics.note_tool(turn.doing.take().is_some());
    if let Some(Entry { id, revision, body: EntryBody::Said { text: so_far }, .. }) =
        &mut turn.saying
    {
        turn.said.push_str(&text);
        so_far.push_str(&text);
        *revision += 1;
        let (agent, conversation) = (turn.mail.to.clone(), turn.mail.conversation.clone());
        if !transcript::is_sealed(city, &agent, &conversation) {
            let (id, revision) = (*id, *revision);
            city.tell_owner(Event::EntryGrew { agent, conversation, id, revision, text });
        }
    } else if !text.trim().is_empty() {
        turn.said.push_str(if turn.said.is_empty() { "" } else { "\n\n" });
        turn.said.push_str(&text);
        let Mail { to, conversation, .. } = &turn.mail;
        turn.saying =
            Some(transcript::add_entry(city, to, conversation, EntryBody::Said { text })?);
    }
    Ok(())
}

fn stop_saying(city: &OpenCity, turn: &mut Turn) -> Result<()> {
    let Mail { to, conversation, .. } = &turn.mail;
    turn.saying.take().map_or(Ok(()), |said| city.database.put_entry(to, conversation, &said))
}

fn tool(
    city: &mut OpenCity,
    turn: &mut Turn,
    id: String,
    kind: ToolKind,
    title: String,
    status: ToolStatus,
) -> Result<()> {
    let body = EntryBody::Tool { kind, title: clipped(&title), status };
    let doing = (status == ToolStatus::Running).then_some(kind);
    city.topics.note_tool(std::mem::replace(&mut turn.doing, doing) != doing);
    if let Some(entry) = turn.tools.get_mut(&id) {
        (entry.body, entry.revision) = (body, entry.revision + 1);
        return transcript::put_entry(city, &turn.mail.to, &turn.mail.conversation, entry);
    }
    stop_saying(city, turn)?;
    turn.tools
        .insert(id, transcript::add_entry(city, &turn.mail.to, &turn.mail.conversation, body)?);
    Ok(())
}
