//! Writes down what happens in a turn, and shows it to the owner unless it is sealed.

use city_protocol::{
    Actor, Code, ConversationId, Error, Result, Slug,
    change::Change,
    conversation::{Entry, EntryBody, ReadConversation, ToolStatus, Transcript},
    frame::{Event, Topic},
};
use city_store::database::Mail;

use super::conversations::first_words;
use crate::{
    city::{OpenCity, access::Caller},
    logged,
};

const PAGE: u32 = 200;
const LATELY: u32 = 20;
const LARGEST_PAGE: u32 = 1000;

/// A committee that cannot be loaded is taken to be sealed.
pub fn is_sealed(city: &OpenCity, agent: &Slug, conversation: &ConversationId) -> bool {
    conversation.committee().is_some_and(|id| {
        city.journals.committees().get(&id).is_none_or(|loaded| loaded.committee.hides(agent))
    })
}

/// What a member writes while it forms a sealed position would give that position away.
pub fn check_unsealed(city: &OpenCity, caller: &Caller) -> Result<()> {
    match caller.conversation.as_ref().filter(|it| is_sealed(city, &caller.slug(), it)) {
        Some(_) => Err(Error::new(
            Code::Sealed,
            "Nothing leaves a committee until its positions are revealed.",
            "Put it in your position.",
        )),
        None => Ok(()),
    }
}

pub fn transcript(city: &OpenCity, input: &ReadConversation) -> Result<Transcript> {
    let agent = city.files.agent(&input.agent)?;
    let conversation = input.conversation.clone().unwrap_or_else(ConversationId::main);
    if is_sealed(city, &agent.slug, &conversation) {
        let message = format!("What {} says in this committee is sealed.", agent.name);
        return Err(Error::new(Code::Sealed, message, "It opens when positions are revealed."));
    }
    let (before, limit) = (input.before.unwrap_or(u32::MAX), input.limit.unwrap_or(PAGE));
    let mut entries =
        city.database.entries(&agent.slug, &conversation, before, limit.min(LARGEST_PAGE))?;
    let turn = city.turns.slots.get(&agent.slug).and_then(|slot| slot.turn.as_ref());
    let saying = turn.filter(|turn| turn.mail.conversation == conversation);
    if let Some(saying) = saying.and_then(|turn| turn.saying.as_ref()) {
        entries.iter_mut().filter(|it| it.id == saying.id).for_each(|it| *it = saying.clone());
    }
    let earlier = entries.first().is_some_and(|first| first.id > 1);
    let last = city.database.next_entry_id(&agent.slug, &conversation)? - 1;
    Ok(Transcript { entries, earlier, last })
}

pub fn add_entry(
    city: &OpenCity,
    agent: &Slug,
    conversation: &ConversationId,
    body: EntryBody,
) -> Result<Entry> {
    let id = city.database.next_entry_id(agent, conversation)?;
    let entry = Entry { id, revision: 1, at: city.clock.now(), body };
    if conversation.is_chat() {
        let name = match &entry.body {
            EntryBody::Received { from: Actor::Owner, text, .. } => Some(first_words(text)),
            _ => None,
        };
        city.database.touch_conversation(agent, conversation, entry.at, name.as_deref())?;
    }
    put_entry(city, agent, conversation, &entry).and(Ok(entry))
}

pub fn put_entry(
    city: &OpenCity,
    agent: &Slug,
    conversation: &ConversationId,
    entry: &Entry,
) -> Result<()> {
    city.database.put_entry(agent, conversation, entry)?;
    if !is_sealed(city, agent, conversation) {
        let (agent, conversation) = (agent.clone(), conversation.clone());
        city.tell_owner(Event::Entry { agent, conversation, entry: entry.clone() });
    }
    Ok(())
}

pub fn notice(city: &OpenCity, about: &Mail, text: &str) {
    let body = EntryBody::Notice { text: text.to_owned() };
    logged(add_entry(city, &about.to, &about.conversation, body));
}

/// Gives a change its entry, or brings that up to date. One that is too far back to find,
/// or whose conversation was erased, is left.
pub fn show_change(city: &OpenCity, change: &Change) -> Result<()> {
    let Change { id, agent, conversation, files, undone, ended_at, .. } = change;
    city.topics.note(Topic::Changes, Some(id.as_str()));
    let body = EntryBody::Changed { change_id: id.clone(), files: *files, undone: *undone };
    let entries = city.database.entries(agent, conversation, u32::MAX, PAGE)?;
    let is_far_back = entries.first().is_none_or(|first| first.at > *ended_at);
    let shown = entries.into_iter().find(
        |entry| matches!(&entry.body, EntryBody::Changed { change_id, .. } if change_id == id),
    );
    match shown {
        Some(entry) if entry.body != body => {
            let revision = entry.revision + 1;
            put_entry(city, agent, conversation, &Entry { revision, body, ..entry })
        }
        None if !is_far_back => add_entry(city, agent, conversation, body).map(drop),
        _ => Ok(()),
    }
}

/// What an agent must be told if its last turn here was undone, since it remembers its edits.
pub fn word_of_undo(city: &OpenCity, mail: &Mail) -> Result<Option<String>> {
    let entries = city.database.entries(&mail.to, &mail.conversation, u32::MAX, LATELY)?;
    let last_turn = entries.into_iter().rev().find_map(|entry| match entry.body {
        EntryBody::Changed { files, undone, .. } => Some((files, undone)),
        EntryBody::Said { .. } | EntryBody::Tool { .. } => Some((0, 0)),
        _ => None,
    });
    Ok(last_turn.filter(|(_, undone)| *undone > 0).map(|(files, undone)| {
        format!(
            "\n\nThe owner undid {undone} of the {files} file changes of your last turn. Read a \
             file again before you rely on it, and redo nothing unless you are asked to."
        )
    }))
}

/// Ends the tools that were running in a turn when the last core died.
pub fn close_entries_left(city: &OpenCity, mail: &Mail) -> Result<()> {
    let entries = city.database.entries(&mail.to, &mail.conversation, u32::MAX, PAGE)?;
    entries.into_iter().try_for_each(|entry| fail_if_running(city, mail, entry))
}

pub fn fail_if_running(city: &OpenCity, mail: &Mail, mut entry: Entry) -> Result<()> {
    let EntryBody::Tool { status: status @ ToolStatus::Running, .. } = &mut entry.body else {
        return Ok(());
    };
    (*status, entry.revision) = (ToolStatus::Failed, entry.revision + 1);
    put_entry(city, &mail.to, &mail.conversation, &entry)
}

pub fn last_entries(
    city: &OpenCity,
    agent: &Slug,
    conversation: &ConversationId,
    most: u32,
) -> Result<Vec<Entry>> {
    city.database.entries(agent, conversation, u32::MAX, most)
}
