//! The documents in an agent's mounts.

use std::{
    fs,
    path::{Path, PathBuf},
};

use base64::{Engine, prelude::BASE64_STANDARD};
use city_client::Client;
use city_protocol::{
    Code, Command, ConversationId, DeliberationId, Error, Result, Text,
    commands::{
        DocumentsEdit, DocumentsExport, DocumentsList, DocumentsQuery, DocumentsRead,
        DocumentsSave, DocumentsSearch, DocumentsStatus, DocumentsTidy, read_input,
    },
    document::{Export, Listed, Picture, Progress, ReadDocument, SearchDocuments, Source, Stage},
};
use clap::Subcommand;
use serde_json::Value;

use crate::{
    context::Context,
    flags::{Flags, Spellings, TRUTH, spelt},
    layout::{aligned, grouped, indented, local, one_line},
    paths,
    report::{Report, tell},
};

const BELOW: &str = "Only below this mount/folder";
const WHOSE: &str = "The agent whose folders are meant. The default is the chair, or the caller";

#[derive(Debug, Subcommand)]
#[command(defer = true)]
pub enum Documents {
    /// List the files in an agent's folders
    List(Flags<DocumentsList>),
    /// Print the text of a document, a scan, a mail or a zip, a part at a time
    Read(Flags<DocumentsRead>),
    /// Save a page of a PDF, or a photo, as the JPEG picture that an agent would be shown
    Picture {
        /// MOUNT/PATH
        path: Text,
        /// The file to write
        to: PathBuf,
        /// Such as "page 3", or "lease.pdf:page 3" in a mail. The default is the first page
        #[arg(long)]
        place: Option<Text>,
        #[arg(long, help = WHOSE)]
        agent: Option<Text>,
        /// Write over a file that is there
        #[arg(long)]
        replace: bool,
    },
    /// Search all of an agent's files, best hits first. It waits for the index, scans and meanings
    Search(Flags<DocumentsSearch>),
    /// Run read-only SQL over a workbook or a CSV, or without SQL show its tables
    Query(Flags<DocumentsQuery>),
    /// Change a part of a Word, Excel or PowerPoint file, and keep the rest
    Edit {
        /// MOUNT/PATH
        path: Text,
        /// A JSON file such as {"edits": [{"find": "30 days", "replace": "60 days"}]}, or - for standard input
        #[arg(long, value_name = "FILE")]
        input: PathBuf,
        #[arg(long, help = WHOSE)]
        agent: Option<Text>,
    },
    /// Save a new Word, Excel or PowerPoint file, or a PDF
    Save {
        /// MOUNT/PATH
        path: Text,
        /// A JSON file with "markdown", "rows" or "sheets", or - for standard input
        #[arg(long, value_name = "FILE")]
        input: PathBuf,
        #[arg(long, help = WHOSE)]
        agent: Option<Text>,
    },
    /// Move and rename files, and make folders, as one change
    Tidy {
        /// A JSON file such as {"moves": [{"from": "papers/a.pdf", "to": "papers/2026/"}]}, or - for standard input
        #[arg(long, value_name = "FILE")]
        input: PathBuf,
        #[arg(long, help = WHOSE)]
        agent: Option<Text>,
    },
    /// Show how far the index has come, and which files are unread
    Status(Flags<DocumentsStatus>),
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

spelt! {
    DocumentsList(path.help(BELOW)) { agent.help(WHOSE), part.help("A later part of a long list") }
    DocumentsRead(path.help("MOUNT/PATH")) {
        agent.help(WHOSE),
        part.help("A later part of a long file"),
        place.conflicts_with("part").help(r#"The part with this place, such as "page 3" or "Costs!B4""#),
        formulas.help("Show each cell's formula beside its result"),
    }
    DocumentsSearch(text) {
        agent.help(WHOSE),
        path.help(BELOW),
        limit.help("At most this many hits, up to 200. The default is 20"),
        part.help("A later part of the hits"),
    }
    DocumentsQuery(
        path.help("MOUNT/PATH of a workbook, a CSV, or a folder of them"),
        sql.help("One SELECT. A table is named after its sheet, and a CSV's is `sheet`"),
    ) {
        agent.help(WHOSE),
        with.value_name("MOUNT/PATH").help("A further file, whose table is named after it"),
        day_first.either(TRUTH).help("How to read 03/04/2025, where its column leaves that open"),
        decimal_comma.either(TRUTH).help("How to read 1,234, where its column leaves that open"),
    }
    DocumentsStatus() { agent.default_value("seat").help("The agent whose folders are meant") }
}

impl Documents {
    pub async fn run(self, context: &Context) -> Result<Report> {
        let client = context.client().await?;
        match self {
            Self::List(it) => {
                let list = it.send(&client).await?;
                tell_beside(&list.notes, list.part, list.parts);
                Report::new(&list, list.files.iter().map(listed).collect::<String>())
            }
            Self::Read(it) => {
                let read = it.send(&client).await?;
                tell_beside(&read.notes, read.part, read.parts);
                Report::new(&read, &read.text)
            }
            Self::Picture { path, to, place, agent, replace } => {
                let (part, formulas, picture) = (None, None, Some(true));
                let input = ReadDocument { agent, path, part, place, formulas, picture };
                save_picture(&client, &input, &paths::absolute(&to)?, replace).await
            }
            Self::Search(Flags(input)) => search(&client, *input).await,
            Self::Query(it) => {
                let answer = it.send(&client).await?;
                answer.notes.iter().for_each(|note| tell(note));
                let rows = answer.rows.iter().map(|row| row.iter().map(cell).collect());
                Report::new(&answer, aligned([answer.columns.clone()].into_iter().chain(rows)))
            }
            Self::Edit { path, input, agent } => {
                let edited = send::<DocumentsEdit>(&client, &input, Some(path), agent).await?;
                Report::new(&edited, written(&edited.path, &edited.notes))
            }
            Self::Save { path, input, agent } => {
                let saved = send::<DocumentsSave>(&client, &input, Some(path), agent).await?;
                Report::new(&saved, written(&saved.path, &saved.notes))
            }
            Self::Tidy { input, agent } => {
                let tidied = send::<DocumentsTidy>(&client, &input, None, agent).await?;
                let made = tidied.folders.iter().map(|it| format!("Made {}\n", one_line(it)));
                let moved = tidied.moved.iter().map(|it| format!("Moved to {}\n", one_line(it)));
                Report::new(&tidied, made.chain(moved).collect::<String>())
            }
            Self::Status(it) => {
                let all = it.send(&client).await?;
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

/// The fields in the file `input`, with those of the command line.
async fn send<C: Command>(
    client: &Client,
    input: &Path,
    path: Option<Text>,
    agent: Option<Text>,
) -> Result<C::Reply> {
    let mut fields = crate::input::read(input)?;
    let given = [("path", path), ("agent", agent)].into_iter();
    fields.extend(given.filter_map(|(key, it)| Some((key.to_owned(), it?.to_string().into()))));
    client.call::<C>(&read_input(fields.into())?).await
}

fn written(path: &str, notes: &[String]) -> String {
    let notes = notes.iter().map(|note| one_line(note) + "\n");
    format!("Saved {}.\n{}", one_line(path), notes.collect::<String>())
}

async fn save_picture(
    client: &Client,
    input: &ReadDocument,
    to: &Path,
    replace: bool,
) -> Result<Report> {
    if !replace && to.symlink_metadata().is_ok() {
        let hint = "Choose another name, or add --replace.";
        return Err(Error::new(Code::Conflict, format!("{} exists.", to.display()), hint));
    }
    let picture = client.call::<DocumentsRead>(input).await?.picture;
    let Picture { mime, base64 } = picture.ok_or_else(|| Error::internal("no picture came"))?;
    let bytes = BASE64_STANDARD.decode(base64).map_err(Error::internal)?;
    fs::write(to, bytes).map_err(|cause| Error::io("write", to, cause))?;
    let saved = serde_json::json!({ "path": to, "mime": mime });
    Report::new(&saved, format!("Saved {}.", to.display()))
}

async fn search(client: &Client, input: SearchDocuments) -> Result<Report> {
    let input = &SearchDocuments { wait: Some(true), ..input };
    let findings = loop {
        let findings = client.call::<DocumentsSearch>(input).await?;
        if findings.complete {
            break findings;
        }
        tell("Still indexing…");
    };
    findings.notes.iter().for_each(|note| tell(note));
    if findings.more {
        let next = input.part.unwrap_or(1).saturating_add(1);
        tell(&format!("There are more. Add --part {next} for the next."));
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

fn cell(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        number => number.to_string(),
    }
}

fn tell_beside(notes: &[String], part: u32, parts: u32) {
    notes.iter().for_each(|note| tell(note));
    if part < parts {
        tell(&format!("This is part {part} of {parts}. Add --part {} for the next.", part + 1));
    }
}

fn listed(Listed { path, bytes, modified, unread }: &Listed) -> String {
    let facts = bytes
        .zip(*modified)
        .map(|(bytes, at)| format!("  {} bytes, {}", grouped(bytes), local(at)));
    let why = unread.as_ref().map(|why| format!("  (unread: {why})")).unwrap_or_default();
    format!("{}{}{why}\n", one_line(path), facts.unwrap_or_default())
}

fn stage((name, Stage { done, left, running }): (&str, &Stage)) -> Option<String> {
    let rest = match (left, running) {
        (0, _) => String::new(),
        (_, true) => format!(", {left} to go"),
        (_, false) => format!(", {left} on hold. See `agents-city models`"),
    };
    (done + left > 0).then(|| format!("{name}: {done} done{rest}.\n"))
}

fn progress(it: &Progress) -> String {
    let Progress { mount, files, waiting, unread, online_only, .. } = it;
    let state = if it.ready { "indexed".to_owned() } else { format!("{waiting} to go") };
    let details = it.problem.iter().map(|why| format!("Not all is indexed: {why}.\n"));
    let stages = [("Pages of scans", &it.scans), ("Files by meaning", &it.meanings)];
    let details = details.chain(stages.into_iter().filter_map(stage));
    let details: String = details.chain(it.examples.iter().map(listed)).collect();
    let counts = format!("{files} files, {state}, {unread} unread, {online_only} online only");
    format!("{mount}: {counts}\n{}", indented(&details))
}
