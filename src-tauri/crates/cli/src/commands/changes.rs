//! What turns changed in mounts, and undoing it.

use city_protocol::{
    ConversationId, Result, Text,
    change::{
        Change, ChangedFile, ChangedFiles, DiffFile, FileDiff, ListChanges, Protection, ShowChange,
        UndoChange, UndoReport, UndoState, WhoseProtection,
    },
    commands::{ChangesDiff, ChangesList, ChangesProtection, ChangesShow, ChangesUndo},
};
use clap::Subcommand;

use crate::{
    context::Context,
    layout::{counted, indented, joined, local, one_line, spaced, table},
    report::Report,
};

#[derive(Debug, Subcommand)]
#[command(defer = true)]
pub enum Changes {
    /// List the turns that changed files, newest first
    List {
        /// Only this agent's
        #[arg(long)]
        agent: Option<Text>,
        /// Only those of chat:main, chat:chair, committee:ID or task:ID
        #[arg(long)]
        conversation: Option<ConversationId>,
    },
    /// List the files that a turn added, changed or removed
    Show {
        /// The change's id
        id: String,
        /// Pass over this many files. At most 500 are listed at once
        #[arg(long, value_name = "N")]
        skip: Option<u32>,
    },
    /// Show how a turn changed one file
    Diff {
        /// The change's id
        id: String,
        /// The file, as `show` lists it
        path: String,
    },
    /// Put files back as they were, keeping later edits. Exits 1 unless all were simply undone
    Undo {
        /// The change's id
        id: String,
        /// Only this file or folder, as `show` lists it
        path: Option<String>,
    },
    /// Say which of an agent's write mounts a checkpoint covers
    Protection {
        /// The agent's slug or name
        agent: Text,
    },
}

impl Changes {
    pub async fn run(self, context: &Context) -> Result<Report> {
        let client = context.client().await?;
        match self {
            Self::List { agent, conversation } => {
                let all = client.call::<ChangesList>(&ListChanges { agent, conversation }).await?;
                let rows =
                    all.iter().map(|Change { id, ended_at, agent, files, undone, .. }| {
                        let (files, undone) = (files.to_string(), undone.to_string());
                        [id.to_string(), local(*ended_at), agent.to_string(), files, undone]
                    });
                let headings = ["Change", "When", "Agent", "Files", "Undone"];
                Report::new(&all, table(headings, rows, "No change is on record."))
            }
            Self::Show { id, skip } => {
                let input = ShowChange { change_id: id.into(), skip };
                let shown = client.call::<ChangesShow>(&input).await?;
                Report::new(&shown, listed(&shown, skip.unwrap_or(0)))
            }
            Self::Diff { id, path } => {
                let input = DiffFile { change_id: id.into(), path };
                let diff = client.call::<ChangesDiff>(&input).await?;
                Report::new(&diff, compared(&diff))
            }
            Self::Undo { id, path } => {
                let input = UndoChange { change_id: id.into(), path };
                let report = client.call::<ChangesUndo>(&input).await?;
                Ok(Report::new(&report, undone(&report))?.passing_if(report.not_undone == 0))
            }
            Self::Protection { agent } => {
                let all = client.call::<ChangesProtection>(&WhoseProtection { agent }).await?;
                let text = match all.as_slice() {
                    [] => "It can change no mount.".to_owned(),
                    all => all.iter().map(covered).collect(),
                };
                Report::new(&all, text)
            }
        }
    }
}

fn listed(ChangedFiles { change, files }: &ChangedFiles, skipped: u32) -> String {
    let Change { agent, conversation, ended_at, .. } = change;
    let count = counted(change.files as usize, "file");
    let others = joined(change.alongside.iter().map(|other| &other.agent));
    let next = skipped as usize + files.len();
    let notes = [
        (!others.is_empty()).then(|| {
            format!("Also at work in the same folder: {others}. Some of this may be theirs.\n")
        }),
        change.cut_short.then(|| "The turn was cut short, so later edits may be listed.\n".into()),
        (!change.complete).then(|| "It added more files than can be listed or undone.\n".into()),
        (next < change.files as usize).then(|| format!("For more files, add --skip {next}.\n")),
    ];
    format!(
        "{}  {agent} changed {count} in {conversation}\n\n{}\n{}",
        local(*ended_at),
        files.iter().map(described).collect::<String>(),
        notes.into_iter().flatten().collect::<String>(),
    )
}

pub fn described(ChangedFile { path, kind, undo, note, .. }: &ChangedFile) -> String {
    let state = match undo {
        UndoState::Possible => String::new(),
        UndoState::Impossible => "  (cannot be undone)".to_owned(),
        state => format!("  ({})", spaced(state)),
    };
    format!("{kind:7}  {}{state}\n{}", one_line(path), indented(note.as_deref().unwrap_or("")))
}

pub fn compared(diff: &FileDiff) -> String {
    let marked = |mark: char, text: &Option<String>| -> String {
        text.iter().flat_map(|text| text.lines()).map(|line| format!("{mark} {line}\n")).collect()
    };
    let passages = diff.differences.iter().map(|it| {
        format!("@ {}\n{}{}", one_line(&it.place), marked('-', &it.before), marked('+', &it.after))
    });
    let more = (diff.more > 0).then(|| format!("And {} more.\n", diff.more));
    passages.chain(more).chain(diff.notes.iter().map(|note| one_line(note) + "\n")).collect()
}

pub fn undone(report: &UndoReport) -> String {
    let exceptions: String = report.exceptions.iter().map(described).collect();
    let count = counted(report.undone as usize, "file");
    match (report.undone, report.not_undone) {
        (0, 0) => "That was undone already.".to_owned(),
        (_, 0) => format!("Undid {count}."),
        (_, others) => format!("Undid {count}, but not {others}:\n\n{exceptions}"),
    }
}

fn covered(Protection { mount, protected, notes }: &Protection) -> String {
    let verdict = if *protected { "can be undone" } else { "cannot be undone" };
    let notes: String = notes.iter().map(|note| indented(&one_line(note))).collect();
    format!("Changes to {mount} {verdict}.\n{notes}")
}
