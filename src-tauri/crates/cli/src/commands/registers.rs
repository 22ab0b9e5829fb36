//! Registers: a row for each file in a folder.

use std::path::PathBuf;

use city_protocol::{
    Nothing, Result, RoutineId, Text,
    commands::{
        RegisterCorrect, RegisterFill, RegisterSave, RegisterShow, RoutineDismiss, RoutineList,
        RoutineRemove, RoutineSet, RoutineStart, read_input,
    },
    register::{Cell, CellState, Column, ColumnKind, Register, SaveRegister, Total},
    routine::{DismissRoutine, RoutineKind, WhichRoutine},
};
use clap::{Args, Subcommand};
use serde_json::json;

use super::routines::listed;
use crate::{
    context::Context,
    flags::{Flags, spelt},
    input,
    layout::{aligned, counted, excerpt, indented, joined, one_line},
    paths,
    report::Report,
};

#[derive(Debug, Subcommand)]
#[command(defer = true)]
pub enum Commands {
    /// Keep a checked table with a row for each file in a folder
    #[command(subcommand)]
    Register(Step),
}

#[derive(Debug, Subcommand)]
#[command(defer = true)]
pub enum Step {
    /// List them
    List,
    /// Add one. An agent fills it in, and it keeps itself current
    Add(Plan),
    /// Replace one's name, folder and columns. A new column has every file read again
    Change {
        #[command(flatten)]
        which: Which,
        #[command(flatten)]
        plan: Plan,
    },
    /// Show its rows, its totals and the files that were not read
    Show(Which),
    /// Correct a cell. No agent changes it after that
    Correct(Flags<RegisterCorrect>),
    /// Save it as a workbook
    Save {
        #[command(flatten)]
        which: Which,
        /// The .xlsx file to write
        to: PathBuf,
        /// Write over a file that is there
        #[arg(long)]
        replace: bool,
    },
    /// Try again the files that have no row
    Retry(Which),
    /// Take the dates that are coming up out of the inbox
    Dismiss(Which),
    /// Remove one, with its rows and corrections. The files stay
    Remove(Which),
    /// As its agent, fill in one file's row
    Fill {
        /// JSON with `file` and `cells`, each with `column`, `value`, `place` and `quote`.
        /// Leave it out to list the files that are left
        #[arg(long, value_name = "FILE")]
        input: Option<PathBuf>,
    },
}

#[derive(Debug, Args)]
pub struct Which {
    /// The register's id, such as r-1
    id: RoutineId,
}

#[derive(Debug, Args)]
pub struct Plan {
    /// Such as Invoices
    name: Text,
    /// An agent's folder, as MOUNT/PATH or by its path
    #[arg(long, value_name = "FOLDER")]
    folder: Text,
    /// A column's name, followed by :amount, :date or :deadline unless it holds words
    #[arg(long = "column", value_name = "NAME[:KIND]", required = true, value_parser = column)]
    columns: Vec<Column>,
    /// The agent that reads the files. The default is one that has the folder
    #[arg(long)]
    agent: Option<Text>,
}

spelt! {
    RegisterCorrect(
        routine_id.value_name("ID").help("The register's id, such as r-1"),
        file.help("The row's file, as the register shows it"),
        column.help("The column's name"),
        value.allow_hyphen_values(true)
    ) {}
}

fn column(text: &str) -> Result<Column, String> {
    let (name, holds) = match text.rsplit_once(':') {
        Some((name, kind)) => (name, kind.trim().to_lowercase().parse()?),
        None => (text, ColumnKind::Words),
    };
    Ok(Column { name: name.parse()?, holds })
}

impl Commands {
    pub async fn run(self, context: &Context) -> Result<Report> {
        let (Self::Register(step), client) = (self, context.client().await?);
        let set = async |id: Option<RoutineId>, Plan { name, folder, columns, agent }| {
            let plan = json!({ "kind": "register", "every": "file", "text": name, "columns": columns,
                "folder": paths::folder(folder)?, "agents": Vec::from_iter(agent) });
            let input = read_input(json!({ "routineId": id, "plan": plan }))?;
            let routine = client.call::<RoutineSet>(&input).await?;
            let text = format!("It is kept as {0}. See it with `register show {0}`.", routine.id);
            Report::new(&routine, text)
        };
        let show =
            async |routine_id| client.call::<RegisterShow>(&WhichRoutine { routine_id }).await;
        match step {
            Step::List => {
                let mut all = client.call::<RoutineList>(&Nothing {}).await?;
                all.retain(|it| it.plan.kind == RoutineKind::Register);
                let none = || "There are no registers.".to_owned();
                Report::new(&all, if all.is_empty() { none() } else { listed(&all) })
            }
            Step::Add(plan) => set(None, plan).await,
            Step::Change { which, plan } => set(Some(which.id), plan).await,
            Step::Show(Which { id }) => {
                let register = show(id).await?;
                Report::new(&register, shown(&register))
            }
            Step::Correct(flags) => {
                let cell = flags.send(&client).await?;
                Report::new(&cell, format!("The cell now says “{}”.", cell.said()))
            }
            Step::Save { which, to, replace } => {
                let path = paths::absolute(&to)?;
                let (to, replace) = (Some(path.clone()), Some(replace));
                client
                    .call::<RegisterSave>(&SaveRegister { routine_id: which.id, to, replace })
                    .await?;
                Report::new(&json!({ "path": path }), format!("Saved {}.", path.display()))
            }
            Step::Retry(Which { id }) => {
                let routine_id = show(id).await?.routine.id;
                let routine = client.call::<RoutineStart>(&WhichRoutine { routine_id }).await?;
                Report::new(&routine, "The files that have no row are tried again.")
            }
            Step::Dismiss(Which { id }) => {
                let input = DismissRoutine { routine_id: id, dates: Some(true) };
                Report::new(&client.call::<RoutineDismiss>(&input).await?, "Dismissed.")
            }
            Step::Remove(Which { id }) => {
                let routine_id = show(id).await?.routine.id;
                let done = client.call::<RoutineRemove>(&WhichRoutine { routine_id }).await?;
                Report::new(&done, "The register is removed.")
            }
            Step::Fill { input } => {
                let row = input.as_deref().map(input::read).transpose()?.unwrap_or_default();
                let filled = client.call::<RegisterFill>(&read_input(row.into())?).await?;
                let left = filled.left.iter().map(|file| format!("Left: {}", one_line(file)));
                let lines =
                    filled.problems.iter().cloned().chain(left).chain([filled.next.clone()]);
                Report::new(&filled, lines.collect::<Vec<_>>().join("\n"))
            }
        }
    }
}

fn marked(cell: &Cell) -> String {
    let mark = match cell.state {
        CellState::NotFound => " (not found)",
        CellState::Corrected if !cell.problem.is_empty() => {
            " (corrected, and read differently since)"
        }
        CellState::Corrected => " (corrected)",
        CellState::Blank | CellState::Checked => "",
    };
    excerpt(&cell.said()) + mark
}

fn shown(Register { routine, rows, unread, waiting, totals, looking, .. }: &Register) -> String {
    let folder = format!("{}/", routine.plan.folder.as_deref().unwrap_or_default());
    let name = |file: &str| one_line(file.strip_prefix(&folder).unwrap_or(file));
    let columns = &routine.plan.columns;
    let heading =
        ["File".to_owned()].into_iter().chain(columns.iter().map(|it| it.name.to_string()));
    let lines = rows.iter().map(|row| {
        let file = name(&row.file) + if row.copy_of.is_some() { " (a copy)" } else { "" };
        [file].into_iter().chain(row.cells.iter().map(marked)).collect()
    });
    let table = aligned([heading.collect()].into_iter().chain(lines));
    let mut text = format!("{}, of {folder}\n\n{table}", one_line(&routine.plan.text));
    for Total { column, sums, left_out } in totals {
        let sums = sums.iter().map(|it| format!("{} {}", it.amount, it.currency).trim().to_owned());
        let sums = Some(sums.collect::<Vec<_>>().join("; ")).filter(|it| !it.is_empty());
        text += &format!("\nTotal of {column}: {}\n", sums.as_deref().unwrap_or("nothing yet"));
        if !left_out.is_empty() {
            text += &indented(&format!("It leaves out {}.", joined(left_out)));
        }
    }
    let unfound = rows.iter().flat_map(|row| {
        let cells = columns.iter().zip(&row.cells).filter(|it| it.1.state == CellState::NotFound);
        cells.map(|(column, cell)| {
            format!("{}, {}: {}.\n", name(&row.file), column.name, cell.problem)
        })
    });
    let unread = unread.iter().map(|it| format!("{}: {}.\n", name(&it.file), it.why));
    for (heading, lines) in
        [("Not found", unfound.collect::<String>()), ("Not read", unread.collect())]
    {
        if !lines.is_empty() {
            text += &format!("\n{heading}:\n{}", indented(&lines));
        }
    }
    let state = match (&routine.problem, waiting) {
        (Some(problem), _) => problem.to_string(),
        _ if routine.paused => "It is paused.".to_owned(),
        (None, 0) if *looking => "It is looking at the folder.".to_owned(),
        (None, 0) => return text,
        (None, waiting) => format!("{} still to be read.", counted(*waiting as usize, "file")),
    };
    format!("{text}\n{state}\n")
}
