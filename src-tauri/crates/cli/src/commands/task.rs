//! The work that decisions become.

use city_protocol::{
    Command as _, Nothing, Result, TaskId,
    commands::{Declaration, TaskList, TaskShow, TaskSubmit, read_input},
    task::{Task, TaskStatus, WhichTask},
};
use clap::{ArgMatches, Args, Command, FromArgMatches, Subcommand, ValueEnum, error::ErrorKind};

use super::committee;
use crate::{
    context::Context,
    form::Form,
    layout::{columns, excerpt, indented, joined, local, table},
    report::Report,
};

#[derive(Debug, Subcommand)]
pub enum Tasks {
    /// List the tasks that you may see, newest first
    List {
        /// Only these. A task is open until it has been checked
        #[arg(long, value_enum)]
        state: Option<State>,
    },
    /// Show a task
    Show {
        /// The task's id
        id: TaskId,
    },
    /// Hand in a finished task for verification
    Submit(Submission),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum State {
    Open,
    Settled,
    Abandoned,
}

impl From<TaskStatus> for State {
    fn from(status: TaskStatus) -> Self {
        match status {
            TaskStatus::Open | TaskStatus::Submitted => Self::Open,
            TaskStatus::Settled => Self::Settled,
            TaskStatus::Abandoned => Self::Abandoned,
        }
    }
}

#[derive(Debug)]
pub struct Submission(Form);

impl Args for Submission {
    fn augment_args(command: Command) -> Command {
        Declaration::find(TaskSubmit::NAME).into_iter().fold(command, Form::describe)
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for Submission {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let declaration = Declaration::find(TaskSubmit::NAME)
            .map_err(|error| clap::Error::raw(ErrorKind::InvalidSubcommand, error))?;
        Ok(Self(Form::read(matches, declaration)))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|read| *self = read)
    }
}

impl Tasks {
    pub async fn run(self, context: &Context) -> Result<Report> {
        match self {
            Self::List { state } => {
                let mut tasks = context.client().await?.call::<TaskList>(&Nothing {}).await?;
                tasks.retain(|task| state.is_none_or(|state| state == task.status.into()));
                let rows = tasks.iter().map(|Task { id, status, owner, title, .. }| {
                    [id.to_string(), status.to_string(), owner.to_string(), excerpt(title)]
                });
                let text = table(["Task", "Status", "Agent", "Title"], rows, "There are none.");
                Report::new(&tasks, text)
            }
            Self::Show { id } => {
                let client = context.client().await?;
                let task = client.call::<TaskShow>(&WhichTask { task_id: id }).await?;
                Report::new(&task, described(&task))
            }
            Self::Submit(Submission(form)) => {
                let input = read_input(form.into_input()?)?;
                committee::moved(&context.client().await?.call::<TaskSubmit>(&input).await?)
            }
        }
    }
}

fn described(task: &Task) -> String {
    let facts = [
        ("Task", Some(task.title.to_string())),
        ("Status", Some(task.status.to_string())),
        ("Agent", Some(task.owner.to_string())),
        ("Opened", Some(local(task.opened_at))),
        ("Committee", task.deliberation_id.as_ref().map(ToString::to_string)),
        ("Files", task.submission.as_ref().map(|submission| joined(submission.files.iter()))),
    ];
    let facts = facts.into_iter().filter_map(|(label, value)| Some([label.to_owned(), value?]));
    let done: String = task.done.iter().map(|check| indented(&format!("- {check}"))).collect();
    let handed_in =
        task.submission.iter().map(|it| format!("\nHanded in\n{}", indented(&it.summary)));
    format!("{}\nDone when\n{done}{}", columns(facts), handed_in.collect::<String>())
}
