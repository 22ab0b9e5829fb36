//! Writes down what happens in a turn, and shows it to the owner unless it is sealed.

use city_protocol::{
    change::Change,
    citation::Citation,
    conversation::{ToolStatus, citations_of},
    frame::Topic,
};

use super::prelude::*;

const PAGE: u32 = 200;
const LATELY: u32 = 20;
const FIRST_WORDS_CHARS: usize = 60;

pub fn add_entry(
    city: &Base,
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
    city.unchecked.note(agent, conversation, &entry);
    put_entry(city, agent, conversation, &entry).and(Ok(entry))
}

/// What was found of the citations in the answer that an envelope has just had.
pub fn citations_in(city: &Base, mail: &Mail, answer: &str) -> Vec<Citation> {
    if !city_library::may_cite(answer) {
        return Vec::new();
    }
    let entries = city.database.entries(&mail.to, &mail.conversation, u32::MAX, PAGE);
    citations_of(answer, &logged(entries).unwrap_or_default())
}

pub fn put_entry(
    city: &Base,
    agent: &Slug,
    conversation: &ConversationId,
    entry: &Entry,
) -> Result<()> {
    city.database.put_entry(agent, conversation, entry)?;
    if !city.journals.is_sealed(agent, conversation) {
        let (agent, conversation) = (agent.clone(), conversation.clone());
        city.tell_owner(Event::Entry { agent, conversation, entry: entry.clone() });
    }
    Ok(())
}

pub fn notice(city: &Base, about: &Mail, text: &str) {
    let body = EntryBody::Notice { text: text.to_owned() };
    logged(add_entry(city, &about.to, &about.conversation, body));
}

/// Gives a change its entry, or brings that up to date. One that is too far back to find,
/// or whose conversation was erased, is left.
pub fn show_change(city: &Base, change: &Change) -> Result<()> {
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
pub fn word_of_undo(city: &Base, mail: &Mail) -> Result<Option<String>> {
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
pub fn close_entries_left(city: &Base, mail: &Mail) -> Result<()> {
    let entries = city.database.entries(&mail.to, &mail.conversation, u32::MAX, PAGE)?;
    entries.into_iter().try_for_each(|entry| fail_if_running(city, mail, entry))
}

pub fn fail_if_running(city: &Base, mail: &Mail, mut entry: Entry) -> Result<()> {
    let EntryBody::Tool { status: status @ ToolStatus::Running, .. } = &mut entry.body else {
        return Ok(());
    };
    (*status, entry.revision) = (ToolStatus::Failed, entry.revision + 1);
    put_entry(city, &mail.to, &mail.conversation, &entry)
}

/// What a conversation is called until the owner names it.
fn first_words(message: &str) -> String {
    let line = city_rules::text::one_line(message);
    match line.char_indices().nth(FIRST_WORDS_CHARS) {
        Some((end, _)) => format!("{}…", line.split_at(end).0.trim_end()),
        None => line,
    }
}
