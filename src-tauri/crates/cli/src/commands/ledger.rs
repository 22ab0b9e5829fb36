//! The ledger as a whole: making it, reading its chronicle, and reporting on it.

use std::path::PathBuf;

use city_protocol::{
    Nothing, Result, Slug, Text,
    commands::{
        LedgerChronicle, LedgerInit, LedgerMigrate, LedgerReplay, LedgerStatus, LedgerSync,
    },
    ledger::{
        self, CodingTool, FilePlan, InitLedger, MigrateLedger, MigrationStep, NewCitizen,
        ReadChronicle, SyncLedger,
    },
};
use clap::{Args, Subcommand};
use serde_json::json;

use super::doctor::located;
use crate::{
    context::Context,
    flags::{Flags, Spellings, spelt},
    layout::{columns, counted, excerpt, labelled, local, table},
    paths,
    report::Report,
};

#[derive(Debug, Subcommand)]
#[command(defer = true)]
pub enum Commands {
    /// Show the city's `_polis` folder, or keep it in a repository
    Ledger {
        #[command(subcommand)]
        verb: Option<Verb>,
    },
    /// Read what has been done in the city, oldest first
    Chronicle {
        /// Only lines that hold all these words
        words: Vec<String>,
        /// Only what this agent did
        #[arg(long)]
        agent: Option<Slug>,
        /// How many of the latest lines
        #[arg(long, default_value_t = 50)]
        limit: u32,
    },
    /// Write a page of what the city did and learnt
    Report(Flags<LedgerReplay>),
    /// Read every file of the ledger again, and write every one that is out of date
    Reconcile,
    /// Bring an older ledger to schema 2, or back
    Migrate(Migrate),
}

spelt! {
    LedgerReplay() {
        format.default_value("md").help("Markdown, or a web page"),
        redact,
        to.long("out").path("FILE").help("Save it in this file"),
    }
}

#[derive(Debug, Subcommand)]
#[command(defer = true)]
pub enum Verb {
    /// Make or adopt a folder's `_polis`. Commands that are run below it then select its city
    Init(Box<Init>),
}

#[derive(Debug, Args)]
pub struct Init {
    /// The repository, if it is not the present folder
    #[arg(value_name = "DIR")]
    folder: Option<PathBuf>,
    /// The same as DIR
    #[arg(long, value_name = "DIR", conflicts_with = "folder")]
    project_root: Option<PathBuf>,
    /// The name of a new city, if not the folder's
    #[arg(long, value_name = "NAME")]
    project_name: Option<Text>,
    /// Register yourself as an external agent with this id
    #[arg(long, value_name = "ID")]
    agent_id: Option<Slug>,
    /// Who makes your model
    #[arg(long, requires = "agent_id")]
    vendor: Option<Text>,
    /// Your model
    #[arg(long, requires = "agent_id")]
    model: Option<Text>,
    /// The program that you run in
    #[arg(long, requires = "agent_id")]
    tool: Option<Text>,
    /// What you do, in a few words
    #[arg(long, requires = "agent_id")]
    role: Option<Text>,
    /// The languages that you work in, such as en,es
    #[arg(long, requires = "agent_id", value_delimiter = ',')]
    languages: Vec<Text>,
    /// Whose files get a pointer: claude, codex, gemini, aider, or none
    #[arg(long, value_name = "TOOLS", value_parser = tools, default_value = "claude,codex,gemini,aider")]
    bridge_tools: Tools,
    /// With --no-antigravity-skill, write no skill file. The two tools read the same one
    #[arg(long)]
    no_codex_skill: bool,
    /// With --no-codex-skill, write no skill file
    #[arg(long)]
    no_antigravity_skill: bool,
    /// These say what is so anyway.
    #[arg(long, hide = true, aliases = ["codex-skill", "antigravity-skill"], action = clap::ArgAction::Count)]
    force: u8,
    /// Say what would be written, and write nothing
    #[arg(long)]
    dry_run: bool,
    /// Put back missing files, and write the marked pointers afresh
    #[arg(long)]
    repair: bool,
}

#[derive(Debug, Clone)]
struct Tools(Vec<CodingTool>);

fn tools(names: &str) -> Result<Tools, String> {
    let names = names.split(',').map(|name| name.trim().to_lowercase());
    let names = names.filter(|name| !["", "none"].contains(&name.as_str()));
    names.map(|name| name.parse()).collect::<Result<_, _>>().map(Tools)
}

#[derive(Debug, Args)]
#[group(multiple = false)]
pub struct Migrate {
    /// Say what would change. This is what happens unless you say otherwise
    #[arg(long)]
    plan: bool,
    /// Make the changes, and keep what they replace
    #[arg(long)]
    apply: bool,
    /// Undo the latest migration
    #[arg(long)]
    rollback: bool,
}

impl Commands {
    pub async fn run(self, context: &Context) -> Result<Report> {
        match self {
            Self::Ledger { verb: Some(Verb::Init(init)) } => init.run(context).await,
            Self::Ledger { verb: None } => show(context).await,
            Self::Reconcile => {
                context.require_owner("reconcile the ledger")?;
                context
                    .client()
                    .await?
                    .call::<LedgerSync>(&SyncLedger { whole: Some(true) })
                    .await?;
                show(context).await
            }
            Self::Chronicle { words, agent, limit } => {
                let input = ReadChronicle {
                    actor: agent,
                    words: words.join(" ").parse().ok(),
                    limit: Some(limit),
                };
                let mut lines =
                    context.client().await?.call::<LedgerChronicle>(&input).await?.lines;
                lines.reverse();
                let rows = lines.iter().map(|it| {
                    let mark = if it.imported { " (unverified)" } else { "" };
                    let subject = it.subject.as_deref().unwrap_or_default();
                    let note = if it.note == subject { "" } else { &it.note };
                    [
                        local(it.at),
                        it.actor.to_string(),
                        format!("{}{mark}", it.verb),
                        excerpt(subject),
                        excerpt(note),
                    ]
                });
                Report::new(
                    &lines,
                    table(
                        ["When", "Who", "Did", "What", "Note"],
                        rows,
                        "Nothing has been done yet.",
                    ),
                )
            }
            Self::Report(it) => {
                let report = it.send(&context.client().await?).await?;
                let Some(path) = it.0.to else { return Report::new(&report, &report.text) };
                Report::new(&json!({ "path": path }), format!("Saved {}.", path.display()))
            }
            Self::Migrate(migrate) => migrate.run(context).await,
        }
    }
}

async fn show(context: &Context) -> Result<Report> {
    let status = context.client().await?.call::<LedgerStatus>(&Nothing {}).await?;
    let faults: String = status.faults.iter().map(|fault| located(fault) + "\n").collect();
    Report::new(&status, format!("{}\n{faults}", described(&status)))
}

pub fn described(it: &ledger::LedgerStatus) -> String {
    let tasks = format!("{} open, {} settled, {} abandoned", it.open, it.settled, it.abandoned);
    let learnt =
        [counted(it.lessons as usize, "lesson"), counted(it.guardrails as usize, "guardrail")];
    let leaders: Vec<_> = it.leaders.iter().map(|(tag, who)| format!("{who} on {tag}")).collect();
    labelled([
        ("Ledger", Some(it.root.display().to_string())),
        ("Tasks", Some(tasks)),
        ("Learnt", Some(learnt.join(", "))),
        ("Reservations", (it.reservations > 0).then(|| it.reservations.to_string())),
        ("Leading", (!leaders.is_empty()).then(|| excerpt(&leaders.join(", ")))),
    ])
}

fn listed(files: &[FilePlan]) -> String {
    columns(
        files.iter().map(|file| [file.change.to_string(), file.path.clone(), file.note.clone()]),
    )
}

impl Init {
    async fn run(self, context: &Context) -> Result<Report> {
        let (vendor, model, tool, role) = (self.vendor, self.model, self.tool, self.role);
        let languages = self.languages.into_iter().collect();
        let folder = self
            .folder
            .or(self.project_root)
            .or(context.ledger.clone().filter(|_| context.names_ledger));
        let input = InitLedger {
            folder: paths::absolute(&folder.unwrap_or(".".into()))?,
            city: context.city.as_ref().and_then(|city| city.parse().ok()),
            name: self.project_name,
            citizen: self.agent_id.map(|id| NewCitizen {
                id,
                vendor,
                model,
                tool,
                role,
                languages,
            }),
            tools: Some(self.bridge_tools.0),
            skill: Some(!(self.no_codex_skill && self.no_antigravity_skill)),
            repair: Some(self.repair),
            dry_run: Some(self.dry_run),
        };
        context.require_owner("make a ledger")?;
        let plan = context.unplaced().await?.call::<LedgerInit>(&input).await?;
        let (root, city) =
            (plan.root.display(), plan.city.as_ref().map_or("A new city", |it| &it.name));
        let outcome = match self.dry_run {
            true => format!("{city} would keep its ledger in {root}. Nothing was written."),
            false => format!("{city} keeps its ledger in {root}."),
        };
        let mut json = plan.city.as_ref().map_or(json!({}), |city| json!(city));
        (json["root"], json["adopted"]) = (json!(plan.root), plan.adopted.into());
        (json["files"], json["dryRun"]) = (json!(plan.files), self.dry_run.into());
        Report::new(&json, format!("{}\n{outcome}", listed(&plan.files)))
    }
}

impl Migrate {
    async fn run(self, context: &Context) -> Result<Report> {
        let (step, outcome) = match (self.apply, self.rollback) {
            (true, _) => {
                (MigrationStep::Apply, "Done. `agents-city migrate --rollback` undoes it.")
            }
            (_, true) => (MigrationStep::Rollback, "The migration was rolled back."),
            _ => (
                MigrationStep::Plan,
                "Nothing has changed. `agents-city migrate --apply` does this.",
            ),
        };
        let files = context.client().await?.call::<LedgerMigrate>(&MigrateLedger { step }).await?;
        let text = match files.is_empty() {
            true => "The ledger needs no migration.".to_owned(),
            false => format!("{}\n{outcome}", listed(&files)),
        };
        Report::new(&json!({ "step": step, "files": files }), text)
    }
}
