//! What was said and spent in those weeks, written straight to the city's database.

use city_protocol::{
    Actor, ConversationId, Slug, Time,
    agent::ToolKind,
    conversation::{Entry, EntryBody, EnvelopeKind, ToolStatus},
    receipt::Receipt,
};
use city_store::database::{Database, Durability};
use jiff::Timestamp;

use super::{
    history::weeks_ago,
    week::{TASKS, Week, prose},
};

/// Each week, half of them with the chair. Every task has a conversation too.
const CHATS: usize = 20;
const TURNS_IN_EACH: usize = 2;

pub fn write(first: &Week, weeks: u32) {
    let database = Database::open(&first.private).unwrap();
    let write = |database: &Database| {
        for week in 0..weeks {
            let at = Timestamp::now() - weeks_ago(weeks - 1 - week);
            for number in 0..CHATS + TASKS {
                let is_chat = number < CHATS;
                let agent = &first.agents[number % first.agents.len()];
                let agent = if number < CHATS / 2 { Slug::seat() } else { agent.parse().unwrap() };
                let id = match is_chat {
                    true => ConversationId::chat(u64::from(week) << 8 | number as u64),
                    false => format!("task:wk{week}-report-{}", number - CHATS).parse().unwrap(),
                };
                if is_chat {
                    database.touch_conversation(&agent, &id, at.into(), Some("The invoices"))?;
                }
                converse(database, &agent, &id, at, week);
            }
        }
        Ok(())
    };
    database.transaction(Durability::Synced, write).unwrap();
}

fn converse(database: &Database, agent: &Slug, within: &ConversationId, at: Timestamp, week: u32) {
    let tool = EntryBody::Tool {
        kind: ToolKind::Read,
        title: "Read invoices/march.pdf".to_owned(),
        status: ToolStatus::Done,
    };
    let (from, kind) = (Actor::Owner, EnvelopeKind::Question);
    let documents = vec![format!("invoices/week-{week}.pdf")];
    let turn = [
        EntryBody::Received {
            from,
            kind,
            text: prose(3),
            attachments: Vec::new(),
            citations: None,
        },
        tool.clone(),
        tool.clone(),
        tool,
        EntryBody::said(prose(8)),
        EntryBody::Receipt(Receipt { documents, ..Receipt::default() }),
    ];
    for (body, id) in turn.iter().cycle().take(TURNS_IN_EACH * turn.len()).cloned().zip(1..) {
        let entry = Entry { id, revision: 1, at: Time::from(at), body };
        database.put_entry(agent, within, &entry).unwrap();
    }
    let day = (at - weeks_ago(1)).strftime("%Y-%m-%d").to_string();
    (0..TURNS_IN_EACH).for_each(|_| _ = database.count_turn(&day, agent, None).unwrap());
}
