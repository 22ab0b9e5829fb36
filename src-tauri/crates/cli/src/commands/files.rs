//! All of the city's folders, as the owner sees them.

use city_client::Client;
use city_protocol::{
    Nothing, Result,
    agent::Access,
    commands::{DocumentsOpen, FilesBoxes, FilesFolders, FilesList, FilesUnread, FilesView},
    files::{CityFolder, FolderEntry, Holder, ListUnread, UnreadFile},
    view::{Block, BlockKind, Content, Row, Run, View},
};
use clap::Subcommand;

use crate::{
    context::Context,
    flags::{Flags, spelt},
    layout::{columns, grouped, joined, local, one_line, table},
    report::{Report, tell},
};

const PATH: &str = "FOLDER/PATH, with a name that `files folders` gives, or a whole path";
const WHOSE: &str = "Name the folders as this agent does";

#[derive(Debug, Default, Subcommand)]
#[command(defer = true)]
pub enum Files {
    /// List the city's folders, and who can read or change each. This is the default
    #[default]
    Folders,
    /// List what is in a folder
    List(Flags<FilesList>),
    /// List what could not be read in a folder, and why
    Unread {
        #[arg(help = PATH)]
        path: String,
    },
    /// Show a page of a file, with its headings, tables and tracked changes
    Show(Flags<FilesView>),
    /// Open a file in its own app, unless that could run something
    Open(Flags<DocumentsOpen>),
}

spelt! {
    FilesList(path.help(PATH)) { order, skip.help("Pass over this many"), limit }
    FilesView(reference) {
        agent.help(WHOSE),
        quotation.allow_hyphen_values(true),
        sheet.help("Another sheet than the cited one"),
        page.help("Another page than the cited one"),
    }
    DocumentsOpen(reference) { agent.help(WHOSE), folder }
}

impl Files {
    pub async fn run(self, context: &Context) -> Result<Report> {
        let client = context.client().await?;
        match self {
            Self::Folders => {
                let all = client.call::<FilesFolders>(&Nothing {}).await?;
                let headings = ["Folder", "Where", "Who"];
                Report::new(&all, table(headings, all.iter().map(folder), "No agent has a folder."))
            }
            Self::List(it) => {
                let list = it.send(&client).await?;
                let (file, who) = (one_line(&list.file.to_string_lossy()), who(&list.holders));
                let entries = columns(list.entries.iter().map(entry));
                Report::new(&list, format!("{file}: {who}\n{entries}"))
            }
            Self::Unread { path } => unread(&client, path).await,
            Self::Show(it) => show(&client, it).await,
            Self::Open(it) => Report::new(&it.send(&client).await?, "Opened."),
        }
    }
}

fn who(holders: &[Holder]) -> String {
    joined(holders.iter().map(|Holder { agent, access, .. }| {
        format!("{agent} can {}", if *access == Access::Write { "change" } else { "read" })
    }))
}

fn folder(CityFolder { name, target, missing, holders, .. }: &CityFolder) -> [String; 3] {
    let gone = if *missing { " (missing)" } else { "" };
    [name.to_string(), format!("{}{gone}", target.display()), who(holders)]
}

fn entry(it: &FolderEntry) -> [String; 4] {
    [
        format!("{}{}", it.name, if it.is_folder { "/" } else { "" }),
        it.bytes.map(|bytes| format!("{} bytes", grouped(bytes))).unwrap_or_default(),
        it.modified.map(local).unwrap_or_default(),
        it.unread.clone().unwrap_or_else(|| who(&it.holders)),
    ]
}

async fn unread(client: &Client, path: String) -> Result<Report> {
    let input = ListUnread { path, limit: None, among: None, wait: Some(true) };
    let found = loop {
        match client.call::<FilesUnread>(&input).await? {
            found if found.ready => break found,
            _ => tell("Still reading…"),
        }
    };
    if let Some(why) = &found.problem {
        tell(&format!("Not all of it was looked through: {why}."));
    }
    let rows = found.files.iter().map(|UnreadFile { path, why }| [path.clone(), why.clone()]);
    Report::new(&found.files, table(["File", "Why"], rows, "Every file could be read."))
}

async fn show(client: &Client, Flags(mut input): Flags<FilesView>) -> Result<Report> {
    let view = client.call::<FilesView>(&input).await?;
    let View { page, pages, content, members, notes, .. } = &view;
    notes.iter().for_each(|note| tell(note));
    let mut json = serde_json::json!(view);
    let mut lines = vec![format!("{}, page {page} of {pages}", one_line(&view.path))];
    match content {
        Content::Page { .. } => {
            lines.push("It is a picture, which `documents picture` saves.".to_owned());
            if input.quotation.is_some() {
                input.page = Some(*page);
                let found = client.call::<FilesBoxes>(&input).await?;
                lines.extend(found.problem.iter().map(|why| format!("Nothing is boxed: {why}.")));
                lines.extend(found.boxes.iter().map(|[[x, y], ..]| {
                    format!("Quoted {:.0}% from the left, {:.0}% down.", x * 100.0, y * 100.0)
                }));
                json["boxes"] = serde_json::json!(found.boxes);
            }
        }
        Content::Grid { sheet, rows, .. } => {
            lines.extend((!sheet.is_empty()).then(|| one_line(sheet)));
            lines.extend(rows.iter().map(row));
        }
        Content::Text { heading, blocks } => {
            lines.extend(heading.iter().map(|[name, text]| one_line(&format!("{name}: {text}"))));
            lines.extend(blocks.iter().map(block));
        }
    }
    lines.extend(members.iter().map(|member| format!("Holds {}", one_line(&member.name))));
    Report::new(&json, lines.join("\n"))
}

fn row(Row { number, cells, cited }: &Row) -> String {
    let cell = |(at, text): (u32, &String)| match cited.contains(&at) {
        true => format!("»{text}«"),
        false => text.clone(),
    };
    let cells: Vec<_> = (0..).zip(cells).map(cell).collect();
    format!("{number:>5}  {}", one_line(&cells.join(" | ")))
}

fn block(Block { kind, number, level, cited, cells }: &Block) -> String {
    let run = |Run { text, quoted, struck, change, .. }: &Run| match change {
        Some(change) if change.deleted => format!("[deleted: {text}]"),
        Some(_) => format!("[inserted: {text}]"),
        None if *struck => format!("[struck: {text}]"),
        None if *quoted => format!("»{text}«"),
        None => text.clone(),
    };
    let cells: Vec<String> = cells.iter().map(|it| it.runs.iter().map(run).collect()).collect();
    let marks =
        if *kind == BlockKind::Heading { "#".repeat((*level).into()) + " " } else { "".into() };
    let number = number.map(|number| number.to_string()).unwrap_or_default();
    format!("{number:>5}{} {marks}{}", if *cited { ">" } else { " " }, one_line(&cells.join(" | ")))
}
