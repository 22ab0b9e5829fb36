//! Where a task makes its changes, and what becomes of them.

mod words;

use std::path::PathBuf;

use city_protocol::{
    Note, Nothing, Result, Slug, TaskId, Text,
    commands::{
        RepositoryList, RepositorySet, WorktreeChanges, WorktreeCompare, WorktreeGet, WorktreeKeep,
        WorktreeList, WorktreeMerge, WorktreePatch, WorktreePush, WorktreeRedo, WorktreeRetry,
        WorktreeRevise, WorktreeUndo,
    },
    task::WhichTask,
    worktree::{
        AskForChanges, CompareDocument, Fate, GetPatch, KeepBranch, MergeBranch, PushBranch,
        RetryChore, SetRepository, UndoTask,
    },
};
use clap::{Args, Subcommand};
use serde_json::json;

use super::changes::{compared, redone, undone};
use crate::{context::Context, paths, report::Report};

#[derive(Debug, Subcommand)]
#[command(defer = true)]
pub enum Commands {
    /// Review what a task changed: merge, keep or push its branch, or undo its documents
    #[command(subcommand)]
    Worktree(Worktree),
    /// Say how a repository's worktrees are made
    #[command(subcommand)]
    Repository(Repository),
}

#[derive(Debug, Args)]
pub struct Which {
    /// The task's id
    task: TaskId,
    /// The worktree, if the task has changed more than one repository
    #[arg(long = "in", value_name = "NAME")]
    name: Option<Slug>,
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
    Undo {
        /// The task's id
        task: TaskId,
        /// Only this file or folder, as `show` lists it
        path: Option<String>,
        /// Also take back what others changed meanwhile
        #[arg(long)]
        others: bool,
    },
    /// Put back what undoing a task's documents took away. Exits 1 unless all was simply put back
    Redo {
        /// The task's id
        task: TaskId,
        /// Only this file or folder, as `show` lists it
        path: Option<String>,
    },
    /// Ask the task's agent for changes
    Revise {
        #[command(flatten)]
        which: Which,
        /// What should change
        #[arg(required_unless_present = "resolve")]
        text: Option<Note>,
        /// Bring the base into the worktree, and have the agent resolve the conflicts
        #[arg(long)]
        resolve: bool,
    },
    /// Merge a task's branch. A conflict changes nothing, and is explained
    Merge {
        #[command(flatten)]
        which: Which,
        /// The branch to merge into, if not the one that the task started from
        #[arg(long, value_name = "BRANCH")]
        into: Option<Text>,
    },
    /// Leave a task's work on its branch, and remove its worktree
    Keep {
        #[command(flatten)]
        which: Which,
    },
    /// Push a task's branch and open a pull request, with your own git and gh
    Push {
        #[command(flatten)]
        which: Which,
        /// Where to push, if not to the remote of its base
        #[arg(long)]
        remote: Option<Text>,
        /// Only push
        #[arg(long)]
        no_pull_request: bool,
    },
    /// Try again what failed in a task's worktree
    Retry {
        /// The task's id
        task: TaskId,
        /// Start from this branch, tag or commit
        #[arg(long, value_name = "REF")]
        base: Option<Text>,
        /// Go on without the set-up command
        #[arg(long)]
        without_setup: bool,
        /// Approve the command that waits, by repeating it
        #[arg(long, value_name = "COMMAND")]
        approve: Option<Text>,
    },
}

#[derive(Debug, Subcommand)]
#[command(defer = true)]
pub enum Repository {
    /// List the repositories that agents can change
    List,
    /// Change a repository's settings. An empty value clears one
    Set {
        /// Your checkout
        path: PathBuf,
        /// Where tasks start, if not at the branch that your checkout is on
        #[arg(long, value_name = "REF")]
        base: Option<Note>,
        /// A command to run in each new worktree, in the cage, such as `npm ci`
        #[arg(long, value_name = "COMMAND")]
        setup: Option<Note>,
        /// An ignored file to copy into each, such as .env. Repeat it for each; they replace the list
        #[arg(long, value_name = "PATH")]
        copy: Option<Vec<Note>>,
    },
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
            Self::Undo { task, path, others } => {
                let input =
                    UndoTask { task_id: task, path, rows: None, also: None, others: Some(others) };
                undone(&client.call::<WorktreeUndo>(&input).await?)
            }
            Self::Redo { task, path } => {
                let input = UndoTask { task_id: task, path, rows: None, also: None, others: None };
                redone(&client.call::<WorktreeRedo>(&input).await?)
            }
            Self::Revise { which: Which { task, name }, text, resolve } => {
                let input = AskForChanges { task_id: task, text, resolve: Some(resolve), name };
                let workplace = client.call::<WorktreeRevise>(&input).await?;
                Report::new(&workplace, "The work has gone back to its agent.")
            }
            Self::Merge { which: Which { task, name }, into } => {
                let input = MergeBranch { task_id: task, name, into, version: None };
                decided(&client.call::<WorktreeMerge>(&input).await?)
            }
            Self::Keep { which: Which { task, name } } => {
                decided(&client.call::<WorktreeKeep>(&KeepBranch { task_id: task, name }).await?)
            }
            Self::Push { which: Which { task, name }, remote, no_pull_request } => {
                let pull_request = Some(!no_pull_request);
                let input = PushBranch { task_id: task, name, remote, pull_request, version: None };
                decided(&client.call::<WorktreePush>(&input).await?)
            }
            Self::Retry { task, base, without_setup, approve } => {
                let without_setup = Some(without_setup);
                let input = RetryChore { task_id: task, base, without_setup, approve };
                Report::new(&client.call::<WorktreeRetry>(&input).await?, "Trying again.")
            }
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
            Self::Set { path, base, setup, copy } => {
                let copy = copy.map(|all| all.iter().filter_map(|it| it.parse().ok()).collect());
                let input = SetRepository { path: paths::absolute(&path)?, base, setup, copy };
                let repository = client.call::<RepositorySet>(&input).await?;
                Report::new(&repository, words::repository(&repository))
            }
        }
    }
}
