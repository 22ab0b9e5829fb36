//! The documents in an agent's mounts.

use std::path::PathBuf;

use city_client::Client;
use city_protocol::{
    ConversationId, DeliberationId, Result, Text,
    commands::{DocumentsExport, DocumentsList, DocumentsRead, DocumentsSearch, DocumentsStatus},
    document::{
        Export, ListDocuments, Listed, Progress, ReadDocument, SearchDocuments, Source,
        WhoseDocuments,
    },
};
use clap::{Args, Subcommand};

use crate::{
    context::Context,
    layout::{indented, one_line},
    paths,
    report::{Report, tell},
};

#[derive(Debug, Args)]
pub struct Whose {
    /// The agent whose folders are meant. The default is the chair, or the caller
    #[arg(long)]
    agent: Option<Text>,
}

#[derive(Debug, Subcommand)]
#[command(defer = true)]
pub enum Documents {
    /// List the files in an agent's folders
    List {
        #[command(flatten)]
        whose: Whose,
        /// Only below this MOUNT/FOLDER
        path: Option<Text>,
        /// A later part of a long list
        #[arg(long, value_name = "N")]
        part: Option<u32>,
    },
    /// Print the text of a PDF, Word, Excel, PowerPoint or text file, a part at a time
    Read {
        #[command(flatten)]
        whose: Whose,
        /// MOUNT/PATH
        path: Text,
        /// A later part of a long file
        #[arg(long, value_name = "N")]
        part: Option<u32>,
        /// The part with this place, such as "page 3" or "Costs!B4"
        #[arg(long, conflicts_with = "part")]
        place: Option<Text>,
    },
    /// Search the text of all of an agent's files. It waits for the index
    Search {
        #[command(flatten)]
        whose: Whose,
        /// Words that must all appear
        text: Text,
        /// Only below this MOUNT/FOLDER
        #[arg(long)]
        path: Option<Text>,
        /// At most this many hits, up to 200. The default is 20
        #[arg(long, value_name = "N")]
        limit: Option<u32>,
    },
    /// Show how far the index has come, and which files are unread
    Status {
        /// The agent whose folders are meant
        #[arg(long, default_value = "seat")]
        agent: Text,
    },
    /// Save a committee's act, or an agent's answer, as a Word file
    Export {
        /// The file to write
        to: PathBuf,
        /// The committee whose act is meant
        #[arg(long, value_name = "ID", conflicts_with_all = ["agent", "conversation", "entry"])]
        act: Option<DeliberationId>,
        /// The agent whose answer is meant
        #[arg(long, default_value = "seat")]
        agent: Text,
        /// The default is chat:main
        #[arg(long)]
        conversation: Option<ConversationId>,
        /// The default is the last answer
        #[arg(long, value_name = "N")]
        entry: Option<u32>,
        /// Write over a file that is there
        #[arg(long)]
        replace: bool,
    },
}

impl Documents {
    pub async fn run(self, context: &Context) -> Result<Report> {
        let client = context.client().await?;
        match self {
            Self::List { whose: Whose { agent }, path, part } => {
                let list =
                    client.call::<DocumentsList>(&ListDocuments { agent, path, part }).await?;
                tell_beside(&list.notes, list.part, list.parts);
                Report::new(&list, list.files.iter().map(listed).collect::<String>())
            }
            Self::Read { whose: Whose { agent }, path, part, place } => {
                let input = ReadDocument { agent, path, part, place };
                let read = client.call::<DocumentsRead>(&input).await?;
                tell_beside(&read.notes, read.part, read.parts);
                Report::new(&read, &read.text)
            }
            Self::Search { whose: Whose { agent }, text, path, limit } => {
                search(&client, &SearchDocuments { agent, text, path, limit }).await
            }
            Self::Status { agent } => {
                let all = client.call::<DocumentsStatus>(&WhoseDocuments { agent }).await?;
                let text: String = all.iter().map(progress).collect();
                Report::new(&all, if all.is_empty() { "It has no folders.".into() } else { text })
            }
            Self::Export { to, act, agent, conversation, entry, replace } => {
                let source = match act {
                    Some(deliberation_id) => Source::Act { deliberation_id },
                    None => Source::Answer { agent, conversation, id: entry },
                };
                let path = paths::absolute(&to)?;
                let input = Export { source, to: Some(path.clone()), replace: Some(replace) };
                client.call::<DocumentsExport>(&input).await?;
                let text = format!("Saved {}.", path.display());
                Report::new(&serde_json::json!({ "path": path }), text)
            }
        }
    }
}

async fn search(client: &Client, input: &SearchDocuments) -> Result<Report> {
    let findings = loop {
        let findings = client.call::<DocumentsSearch>(input).await?;
        if findings.complete {
            break findings;
        }
        tell("Still indexing…");
    };
    findings.notes.iter().for_each(|note| tell(note));
    if findings.more {
        tell("There are more. Add words, --path or --limit to see them.");
    }
    let hits = findings.hits.iter().map(|hit| {
        format!("{}:{}\n{}", one_line(&hit.path), one_line(&hit.place), indented(&hit.excerpt))
    });
    let text = if findings.hits.is_empty() {
        "Nothing was found.".into()
    } else {
        hits.collect::<String>()
    };
    Report::new(&findings.hits, text)
}

fn tell_beside(notes: &[String], part: u32, parts: u32) {
    notes.iter().for_each(|note| tell(note));
    if part < parts {
        tell(&format!("This is part {part} of {parts}. Add --part {} for the next.", part + 1));
    }
}

fn listed(Listed { path, unread }: &Listed) -> String {
    let why = unread.as_ref().map(|why| format!("  (unread: {why})")).unwrap_or_default();
    format!("{}{why}\n", one_line(path))
}

fn progress(it: &Progress) -> String {
    let Progress { mount, files, waiting, unread, online_only, .. } = it;
    let state = if it.ready { "indexed".to_owned() } else { format!("{waiting} to go") };
    let details = it.problem.iter().map(|why| format!("Not all is indexed: {why}.\n"));
    let details: String = details.chain(it.examples.iter().map(listed)).collect();
    let counts = format!("{files} files, {state}, {unread} unread, {online_only} online only");
    format!("{mount}: {counts}\n{}", indented(&details))
}
