//! Reading, listing, starting, naming and erasing conversations.

use city_protocol::{
    Code, Error, Result,
    commands::{
        ConversationErase, ConversationList, ConversationRead, ConversationRename,
        ConversationStart,
    },
    conversation::{Entry, EntryBody},
};
use clap::{Args, Subcommand};

use super::{citations, receipts};
use crate::{
    context::Context,
    flags::{Flags, spelt},
    layout::{indented, local, one_line, table},
    report::Report,
};

#[derive(Debug, Args)]
#[command(args_conflicts_with_subcommands = true)]
pub struct Conversation {
    #[command(subcommand)]
    verb: Option<Verb>,
    #[command(flatten)]
    read: Flags<ConversationRead>,
}

#[derive(Debug, Subcommand)]
#[command(defer = true)]
enum Verb {
    /// List an agent's conversations, the latest first
    List(Flags<ConversationList>),
    /// Start a conversation in which the agent remembers none of the others
    Start(Flags<ConversationStart>),
    /// Give a conversation a name
    Rename(Flags<ConversationRename>),
    /// Erase a conversation and its attachments for good. The runtime and its maker keep their own copies
    Erase {
        #[command(flatten)]
        which: Flags<ConversationErase>,
        /// Confirm it. There is no undo
        #[arg(long)]
        yes: bool,
    },
}

spelt! {
    ConversationRead() {
        agent.default_value("seat"),
        conversation.long("id")
            .help("One that `list` shows, committee:ID or task:ID. The default is chat:main"),
        before.value_name("ENTRY").help("Only entries before this one"),
        limit.help("At most this many entries. The default is 200"),
    }
    ConversationList() { agent.default_value("seat") }
    ConversationStart(name.help("Its first words unless given")) { agent.default_value("seat") }
    ConversationRename(conversation.help("One that `list` shows"), name.help("Its new name")) {
        agent.default_value("seat"),
    }
    ConversationErase(conversation.help("One that `list` shows")) { agent.default_value("seat") }
}

const NOT_ERASED: &str = "The runtime's own history on this computer, and its maker's copy, stay.";

impl Verb {
    async fn run(self, context: &Context) -> Result<Report> {
        let client = context.client().await?;
        match self {
            Self::List(it) => {
                let all = it.send(&client).await?;
                let rows = all.iter().map(|it| {
                    let name = one_line(it.name.as_deref().unwrap_or_default());
                    [it.id.to_string(), local(it.updated_at), it.entries.to_string(), name]
                });
                let headings = ["Conversation", "Last used", "Entries", "Name"];
                Report::new(&all, table(headings, rows, "There are no conversations yet."))
            }
            Self::Start(it) => {
                let new = it.send(&client).await?;
                let text = format!(
                    "Started. Write in it with `agents-city ask --agent {} --conversation {}`.",
                    new.agent, new.id
                );
                Report::new(&new, text)
            }
            Self::Rename(it) => Report::new(&it.send(&client).await?, "Renamed."),
            Self::Erase { which, yes: false } => Err(Error::new(
                Code::InvalidInput,
                format!(
                    "This erases {} and its attachments for good. {NOT_ERASED}",
                    which.0.conversation
                ),
                "Add --yes to go ahead.",
            )),
            Self::Erase { which, .. } => {
                Report::new(&which.send(&client).await?, format!("Erased. {NOT_ERASED}"))
            }
        }
    }
}

impl Conversation {
    pub async fn run(self, context: &Context) -> Result<Report> {
        if let Some(verb) = self.verb {
            return verb.run(context).await;
        }
        let transcript = self.read.send(&context.client().await?).await?;
        let opening = match transcript.entries.first() {
            None => Some("Nothing has been said here yet.\n".to_owned()),
            Some(first) if transcript.earlier => {
                Some(format!("For earlier entries, add --before {}.\n", first.id))
            }
            Some(_) => None,
        };
        let entries = transcript.entries.iter().map(|entry| described(entry, &self.read.0.agent));
        let text = opening.into_iter().chain(entries).collect::<Vec<_>>().join("\n");
        Report::new(&transcript, text)
    }
}

/// Words are indented under their speaker, so that no text can pass for another's.
fn described(entry: &Entry, agent: &str) -> String {
    let cited = entry.body.cited().map(|(text, checked)| citations::shown(text, checked));
    let (heading, text) = match &entry.body {
        EntryBody::Received { from, kind, text, attachments, .. } => {
            let files = attachments.iter().map(|file| format!("\nAttached: {}", file.path));
            (
                format!("{from} ({kind})"),
                cited.unwrap_or_else(|| text.clone()) + &files.collect::<String>(),
            )
        }
        EntryBody::Said { .. } => (agent.to_owned(), cited.unwrap_or_default()),
        EntryBody::Remembered { memory_id } => (
            format!("{agent} remembers something"),
            format!("{memory_id}, in `agents-city memory`"),
        ),
        EntryBody::Tool { kind, title, status } => {
            (format!("{agent} uses a tool ({kind}, {status})"), title.clone())
        }
        EntryBody::Committee { deliberation_id } => {
            ("A committee is opened".to_owned(), deliberation_id.to_string())
        }
        EntryBody::Changed { change_id, files, undone } => {
            (format!("{agent} changed files ({files}, {undone} undone)"), change_id.to_string())
        }
        EntryBody::Receipt(receipt) => {
            ("The turn's receipt".to_owned(), receipts::described(receipt))
        }
        EntryBody::Notice { text } => ("City Hall".to_owned(), text.clone()),
        EntryBody::Failed { error } if error.code == city_protocol::Code::WriteRefused => {
            ("A write was refused".to_owned(), error.to_string())
        }
        EntryBody::Failed { error } => ("The turn failed".to_owned(), error.to_string()),
    };
    format!("{}  {heading}\n{}", local(entry.at), indented(&text))
}
