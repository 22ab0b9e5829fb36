//! What turns changed in mounts, and undoing it.

use city_protocol::{
    Result, Slug, Text,
    change::{
        AgreeToLoss, Author, Change, ChangedFile, ChangedFiles, FileDiff, Protection, UndoReport,
        UndoState,
    },
    commands::{
        ChangesAgree, ChangesDiff, ChangesList, ChangesProtection, ChangesRedo, ChangesShow,
        ChangesUndo,
    },
};
use clap::Subcommand;

use crate::{
    context::Context,
    flags::{Flags, spelt},
    layout::{counted, indented, joined, local, one_line, spaced, table},
    report::Report,
};

#[derive(Debug, Subcommand)]
#[command(defer = true)]
pub enum Changes {
    /// List the turns that changed files, newest first
    List(Flags<ChangesList>),
    /// List the files that a turn added, changed or removed
    Show(Flags<ChangesShow>),
    /// Show how a turn changed one file
    Diff(Flags<ChangesDiff>),
    /// Take back what the agent did, keeping later edits. Exits 1 unless all was simply undone
    Undo(Flags<ChangesUndo>),
    /// Put back what an undo took away, keeping later edits. Exits 1 unless all was simply put back
    Redo(Flags<ChangesRedo>),
    /// Let agents change the files in a folder of which no copy can be kept
    Agree {
        /// The agent's slug or name
        agent: Text,
        /// The name of its mount. The agreement holds for that folder, whichever agent has it
        mount: Slug,
        /// Take the agreement back
        #[arg(long)]
        withdraw: bool,
    },
    /// Say which of an agent's write mounts a checkpoint covers
    Protection(Flags<ChangesProtection>),
}

pub const ONLY_PATH: &str = "Only this file or folder, as `show` lists it";
pub const OTHERS_TOO: &str = "Also take back what others changed meanwhile";

spelt! {
    ChangesList() {
        agent,
        conversation.help("Only those of chat:main, chat:chair, committee:ID or task:ID"),
    }
    ChangesShow(change_id) { skip.help("Pass over this many files. At most 500 are listed at once") }
    ChangesDiff(change_id, path.help("The file, as `show` lists it")) {}
    ChangesUndo(change_id, path.help(format!("{ONLY_PATH}. It may be one that someone else changed"))) {
        others.help(OTHERS_TOO),
    }
    ChangesRedo(change_id, path.help(ONLY_PATH)) {}
    ChangesProtection(agent.help("The agent's slug or name")) {}
}

impl Changes {
    pub async fn run(self, context: &Context) -> Result<Report> {
        let client = context.client().await?;
        match self {
            Self::List(it) => {
                let all = it.send(&client).await?;
                let rows =
                    all.iter().map(|Change { id, ended_at, agent, files, undone, .. }| {
                        let (files, undone) = (files.to_string(), undone.to_string());
                        [id.to_string(), local(*ended_at), agent.to_string(), files, undone]
                    });
                let headings = ["Change", "When", "Agent", "Files", "Undone"];
                Report::new(&all, table(headings, rows, "No change is on record."))
            }
            Self::Show(it) => {
                let shown = it.send(&client).await?;
                Report::new(&shown, listed(&shown, it.0.skip.unwrap_or(0)))
            }
            Self::Diff(it) => {
                let diff = it.send(&client).await?;
                Report::new(&diff, compared(&diff))
            }
            Self::Undo(it) => undone(&it.send(&client).await?),
            Self::Redo(it) => redone(&it.send(&client).await?),
            Self::Agree { agent, mount, withdraw } => {
                let text = match withdraw {
                    true => format!(
                        "Agents can again only read what could not be brought back in {mount}."
                    ),
                    false => {
                        format!("Agents may now change what cannot be brought back in {mount}.")
                    }
                };
                let input = AgreeToLoss { agent, mount, agreed: !withdraw };
                Report::new(&client.call::<ChangesAgree>(&input).await?, text)
            }
            Self::Protection(it) => {
                let all = it.send(&client).await?;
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
    let did = match (change.removed, change.files - change.removed) {
        (0, changed) => format!("changed {}", counted(changed as usize, "file")),
        (removed, 0) => format!("removed {}", counted(removed as usize, "file")),
        (removed, changed) => {
            format!("removed {} and changed {changed}", counted(removed as usize, "file"))
        }
    };
    let others = joined(change.alongside.iter().map(|other| &other.agent));
    let next = skipped as usize + files.len();
    let notes = [
        (!others.is_empty()).then(|| format!("Also at work in the same folder: {others}.\n")),
        change.cut_short.then(|| "The turn was cut short.\n".into()),
        change
            .after_turn
            .then(|| "This was after its turn, while a program of its still ran.\n".into()),
        (!change.complete).then(|| "It added more files than can be listed or undone.\n".into()),
        (next < (change.files + change.others) as usize)
            .then(|| format!("For more files, add --skip {next}.\n")),
    ];
    format!(
        "{}  {agent} {did} in {conversation}\n\n{}\n{}",
        local(*ended_at),
        all_described(files),
        notes.into_iter().flatten().collect::<String>(),
    )
}

/// With the work of others apart.
pub fn all_described(files: &[ChangedFile]) -> String {
    let (others, own): (Vec<_>, Vec<_>) = files.iter().partition(|file| file.by == Author::Other);
    let heading = "\nChanged meanwhile by someone else. Undo leaves these, unless you name one or add --others:\n";
    let others = others
        .first()
        .map(|_| heading.to_owned())
        .into_iter()
        .chain(others.iter().copied().map(described));
    own.into_iter().map(described).chain(others).collect()
}

pub fn described(
    ChangedFile { path, from, kind, by, evidence, undo, note, .. }: &ChangedFile,
) -> String {
    let from = from.as_ref().map(|from| format!("{} -> ", one_line(from))).unwrap_or_default();
    let state = match (undo, by) {
        (UndoState::Possible, Author::Unsure) => "  (probably the agent's)".to_owned(),
        (UndoState::Possible, _) => String::new(),
        (UndoState::Impossible, _) => "  (cannot be undone)".to_owned(),
        (state, _) => format!("  ({})", spaced(state)),
    };
    let note = note.as_ref().or(evidence.as_ref().filter(|_| *by == Author::Other));
    format!(
        "{kind:7}  {from}{}{state}\n{}",
        one_line(path),
        indented(note.map_or("", String::as_str))
    )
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

pub fn undone(report: &UndoReport) -> Result<Report> {
    reported(report, "Undid", "There is nothing of the agent's left to undo.")
}

pub fn redone(report: &UndoReport) -> Result<Report> {
    reported(report, "Put back", "Nothing of that is undone.")
}

fn reported(report: &UndoReport, did: &str, nothing: &str) -> Result<Report> {
    let exceptions: String = report.exceptions.iter().map(described).collect();
    let count = counted(report.undone as usize, "file");
    let text = match (report.undone, report.not_undone) {
        (0, 0) => nothing.to_owned(),
        (_, 0) => format!("{did} {count}."),
        (_, others) => format!("{did} {count}, but not {others}:\n\n{exceptions}"),
    };
    Ok(Report::new(report, text)?.passing_if(report.not_undone == 0))
}

fn covered(Protection { mount, protected, notes, agreed }: &Protection) -> String {
    let verdict = if *protected { "can be undone" } else { "cannot be undone" };
    let fenced = (!notes.is_empty() && !agreed)
        .then_some("Agents can only read that, until you agree with `changes agree`.");
    let notes =
        notes.iter().map(String::as_str).chain(fenced).map(|note| indented(&one_line(note)));
    format!("Changes to {mount} {verdict}.\n{}", notes.collect::<String>())
}
