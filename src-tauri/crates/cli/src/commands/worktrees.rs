//! Where a task makes its changes, and what becomes of them.

mod words;

use city_protocol::{
    Nothing, Result, Slug, TaskId, Text,
    commands::{
        RepositoryList, RepositorySet, WorktreeChanges, WorktreeCompare, WorktreeDiscard,
        WorktreeGet, WorktreeKeep, WorktreeList, WorktreeMerge, WorktreePatch, WorktreePush,
        WorktreeRedo, WorktreeRetry, WorktreeRevise, WorktreeUndo,
    },
    task::WhichTask,
    worktree::{CompareDocument, Fate, GetPatch, PushBranch},
};
use clap::Subcommand;
use serde_json::json;

use super::changes::{ONLY_PATH, OTHERS_TOO, compared, redone, undone};
use crate::{
    context::Context,
    flags::{Flags, Spellings, spelt},
    report::Report,
};

#[derive(Debug, Subcommand)]
#[command(defer = true)]
pub enum Commands {
    /// Review what a task changed: merge, keep, push or discard its branch, or undo its documents
    #[command(subcommand)]
    Worktree(Worktree),
    /// Say how a repository's worktrees are made
    #[command(subcommand)]
    Repository(Repository),
}

#[derive(Debug, Subcommand)]
#[command(defer = true)]
pub enum Worktree {
    /// List the worktrees that there are now
    List,
    /// Show a task's worktrees, the files that it changed and how its guardrails went
    Show {
        /// The task's id
        task: TaskId,
    },
    /// Show how a task changed its files
    Diff {
        /// The task's id
        task: TaskId,
        /// Only this file or folder, as `show` lists it
        path: Option<String>,
    },
    /// Take back what a task did to documents. Exits 1 unless all was simply undone
    Undo(Flags<WorktreeUndo>),
    /// Put back what undoing a task's documents took away. Exits 1 unless all was simply put back
    Redo(Flags<WorktreeRedo>),
    /// Ask the task's agent for changes
    Revise(Flags<WorktreeRevise>),
    /// Merge a task's branch. A conflict changes nothing, and is explained
    Merge(Flags<WorktreeMerge>),
    /// Leave a task's work on its branch, and remove its worktree
    Keep(Flags<WorktreeKeep>),
    /// Delete a task's branch and its worktree, with work that is neither merged nor pushed
    Discard(Flags<WorktreeDiscard>),
    /// Push a task's branch and open a pull request, with your own git and gh
    Push {
        /// The task's id
        task: TaskId,
        #[arg(long = "in", value_name = "NAME", help = WHICH_WORKTREE)]
        name: Option<Slug>,
        /// Where to push, if not to the remote of its base
        #[arg(long)]
        remote: Option<Text>,
        /// Only push
        #[arg(long)]
        no_pull_request: bool,
    },
    /// Try again what failed in a task's worktree
    Retry(Flags<WorktreeRetry>),
}

const WHICH_WORKTREE: &str = "The worktree, if the task has changed more than one repository";

spelt! {
    WorktreeUndo(task_id.value_name("TASK"), path.help(ONLY_PATH)) { others.help(OTHERS_TOO) }
    WorktreeRedo(task_id.value_name("TASK"), path.help(ONLY_PATH)) {}
    WorktreeRevise(
        task_id.value_name("TASK"),
        text.required_unless_present("resolve").help("What should change"),
    ) {
        name.long("in").help(WHICH_WORKTREE),
        resolve.help("Bring the base into the worktree, and have the agent resolve the conflicts"),
    }
    WorktreeMerge(task_id.value_name("TASK")) {
        name.long("in").help(WHICH_WORKTREE),
        into.value_name("BRANCH")
            .help("The branch to merge into, if not the one that the task started from"),
        set_aside.help("Rename your uncommitted files that are in the way, as `NAME (your version)`"),
    }
    RepositorySet(path.path("PATH").help("Your checkout")) {
        base.value_name("REF").help("Where tasks start, if not at the branch that your checkout is on"),
        setup.value_name("COMMAND")
            .help("A command to run in each new worktree, in the cage, such as `npm ci`"),
        copy.repeated("PATH", |path| Ok(json!((!path.trim().is_empty()).then_some(path))))
            .help("An ignored file to copy into each, such as .env. Repeat it for each; they replace the list"),
    }
    WorktreeKeep(task_id.value_name("TASK")) { name.long("in").help(WHICH_WORKTREE) }
    WorktreeDiscard(task_id.value_name("TASK")) { name.long("in").help(WHICH_WORKTREE) }
    WorktreeRetry(task_id.value_name("TASK")) {
        base.value_name("REF").help("Start from this branch, tag or commit"),
        without_setup.help("Go on without the set-up command"),
        approve.value_name("COMMAND").help("Approve the command that waits, by repeating it"),
    }
}

#[derive(Debug, Subcommand)]
#[command(defer = true)]
pub enum Repository {
    /// List the repositories that agents can change
    List,
    /// Change a repository's settings. An empty value clears one
    Set(Flags<RepositorySet>),
}

impl Commands {
    pub async fn run(self, context: &Context) -> Result<Report> {
        match self {
            Self::Worktree(command) => command.run(context).await,
            Self::Repository(command) => command.run(context).await,
        }
    }
}

impl Worktree {
    async fn run(self, context: &Context) -> Result<Report> {
        let client = context.client().await?;
        match self {
            Self::List => {
                let all = client.call::<WorktreeList>(&Nothing {}).await?;
                Report::new(&all, words::listed(&all))
            }
            Self::Show { task } => {
                let task = WhichTask { task_id: task };
                let workplace = client.call::<WorktreeGet>(&task).await?;
                let changes = client.call::<WorktreeChanges>(&task).await?;
                let text = words::shown(&workplace, &changes);
                Report::new(&json!({ "workplace": workplace, "changes": changes }), text)
            }
            Self::Diff { task, path } => diff(context, task, path.as_deref()).await,
            Self::Undo(it) => undone(&it.send(&client).await?),
            Self::Redo(it) => redone(&it.send(&client).await?),
            Self::Revise(it) => {
                Report::new(&it.send(&client).await?, "The work has gone back to its agent.")
            }
            Self::Merge(it) => decided(&it.send(&client).await?),
            Self::Keep(it) => decided(&it.send(&client).await?),
            Self::Discard(it) => decided(&it.send(&client).await?),
            Self::Push { task, name, remote, no_pull_request } => {
                let pull_request = Some(!no_pull_request);
                let input = PushBranch { task_id: task, name, remote, pull_request, version: None };
                decided(&client.call::<WorktreePush>(&input).await?)
            }
            Self::Retry(it) => Report::new(&it.send(&client).await?, "Trying again."),
        }
    }
}

fn decided(fate: &Fate) -> Result<Report> {
    let is_half_done = matches!(fate, Fate::Pushed { problem: Some(_), .. });
    Ok(Report::new(fate, words::fate(fate))?.passing_if(!is_half_done))
}

async fn diff(context: &Context, task_id: TaskId, wanted: Option<&str>) -> Result<Report> {
    let client = context.client().await?;
    let changes = client.call::<WorktreeChanges>(&WhichTask { task_id: task_id.clone() }).await?;
    let (mut parts, mut text) = (Vec::new(), String::new());
    let wanted = wanted.map(|it| it.trim_end_matches('/'));
    for branch in changes.branches {
        let (name, path) = wanted.map_or((branch.name.as_str(), None), |it| {
            it.split_once('/').map_or((it, None), |(name, path)| (name, Some(path.to_owned())))
        });
        if name != branch.name.as_str() {
            continue;
        }
        let (task_id, name) = (task_id.clone(), Some(branch.name.clone()));
        let input = GetPatch { task_id, name, path, work: branch.work };
        let patch = client.call::<WorktreePatch>(&input).await?;
        text += &words::patch(&patch);
        parts.push(json!({ "path": branch.name, "patch": patch }));
    }
    for file in changes.documents {
        if wanted.is_none_or(|it| std::path::Path::new(&file.path).starts_with(it)) {
            let input = CompareDocument {
                task_id: task_id.clone(),
                path: file.path.clone(),
                row: Some(file.row),
            };
            let diff = client.call::<WorktreeCompare>(&input).await?;
            text += &format!("{}\n{}", crate::layout::one_line(&file.path), compared(&diff));
            parts.push(json!({ "path": file.path, "diff": diff }));
        }
    }
    Report::new(&parts, if text.is_empty() { "The task has changed nothing there." } else { &text })
}

impl Repository {
    async fn run(self, context: &Context) -> Result<Report> {
        let client = context.client().await?;
        match self {
            Self::List => {
                let all = client.call::<RepositoryList>(&Nothing {}).await?;
                let each: Vec<_> = all.iter().map(words::repository).collect();
                let none = "No agent can change a git repository.".to_owned();
                Report::new(&all, if all.is_empty() { none } else { each.join("\n") })
            }
            Self::Set(it) => {
                let repository = it.send(&client).await?;
                Report::new(&repository, words::repository(&repository))
            }
        }
    }
}
