//! Reading a transcript.

use city_protocol::{
    ConversationId, Result, Text,
    commands::ConversationRead,
    conversation::{Entry, EntryBody, ReadConversation},
};
use clap::Args;

use crate::{
    context::Context,
    layout::{indented, local},
    report::Report,
};

#[derive(Debug, Args)]
pub struct Conversation {
    /// The agent's slug or name
    #[arg(long, default_value = "seat")]
    agent: Text,
    /// chat:main, chat:chair, committee:ID or task:ID. The default is chat:main
    #[arg(long, value_name = "CONVERSATION")]
    id: Option<ConversationId>,
    /// Only entries before this one
    #[arg(long, value_name = "ENTRY")]
    before: Option<u32>,
    /// At most this many entries. The default is 200
    #[arg(long, value_name = "N")]
    limit: Option<u32>,
}

impl Conversation {
    pub async fn run(self, context: &Context) -> Result<Report> {
        let Self { agent, id, before, limit } = self;
        let input = ReadConversation { agent, conversation: id, before, limit };
        let transcript = context.client().await?.call::<ConversationRead>(&input).await?;
        let opening = match transcript.entries.first() {
            None => Some("Nothing has been said here yet.\n".to_owned()),
            Some(first) if transcript.earlier => {
                Some(format!("For earlier entries, add --before {}.\n", first.id))
            }
            Some(_) => None,
        };
        let entries = transcript.entries.iter().map(|entry| described(entry, &input.agent));
        let text = opening.into_iter().chain(entries).collect::<Vec<_>>().join("\n");
        Report::new(&transcript, text)
    }
}

/// Words are indented under their speaker, so that no text can pass for another's.
fn described(entry: &Entry, agent: &str) -> String {
    let (heading, text) = match &entry.body {
        EntryBody::Received { from, kind, text } => (format!("{from} ({kind})"), text.clone()),
        EntryBody::Said { text } => (agent.to_owned(), text.clone()),
        EntryBody::Tool { kind, title, status } => {
            (format!("{agent} uses a tool ({kind}, {status})"), title.clone())
        }
        EntryBody::Committee { deliberation_id } => {
            ("A committee is opened".to_owned(), deliberation_id.to_string())
        }
        EntryBody::Changed { change_id, files, undone } => {
            (format!("{agent} changed files ({files}, {undone} undone)"), change_id.to_string())
        }
        EntryBody::Notice { text } => ("City Hall".to_owned(), text.clone()),
        EntryBody::Failed { error } => ("The turn failed".to_owned(), error.to_string()),
    };
    format!("{}  {heading}\n{}", local(entry.at), indented(&text))
}
