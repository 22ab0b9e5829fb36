//! Giving the city a task, following it, and taking its steps.

mod flags;
mod shown;

use city_protocol::{
    Actor, Command, Note, Result, TaskId, Text,
    commands::{
        TaskAbandon, TaskAppoint, TaskAssign, TaskCheck, TaskClaim, TaskContext, TaskEdit,
        TaskList, TaskOpen, TaskPropose, TaskRetry, TaskSettle, TaskShow, TaskSubmit,
    },
    lesson::GetPacket,
    task::{
        AssignTask, ClaimTask, EditTask, ListTasks, Submitted, TaskBecause, TaskMoved, TaskState,
        WhichTask,
    },
};
use clap::Subcommand;
pub use flags::one_of;
pub use shown::{moved, review};

use super::{committee, review::Critique};
use crate::{context::Context, form::Fields, report::Report};

#[derive(Debug, Subcommand)]
#[command(defer = true)]
pub enum Tasks {
    /// Open a task. The router gives it to an agent that the city can wake
    Open(Box<flags::Open>),
    /// List the tasks that you may see, newest first
    List {
        /// Only these. A task is open until it is settled or abandoned
        #[arg(long, value_parser = one_of(TaskState::ALL, TaskState::as_str))]
        state: Option<TaskState>,
    },
    /// Show a task
    Show {
        /// The task's id
        id: TaskId,
    },
    /// Print a task with the guardrails, lessons and reservations that bear on it
    Context {
        /// The task's id
        id: Option<TaskId>,
        /// Leave out the least important, to fit this size
        #[arg(long, value_name = "N")]
        max_bytes: Option<u32>,
    },
    /// Change a task's deadline, or what it depends on
    Edit {
        /// The task's id
        id: TaskId,
        /// A new deadline, or "" for none
        #[arg(long, value_name = "DATE")]
        deadline: Option<Note>,
        /// All the tasks that must pass first. With no value, none
        #[arg(long, value_name = "ID", value_delimiter = ',', num_args = 0..)]
        depends_on: Option<Vec<TaskId>>,
    },
    /// Give a task to this agent, whatever the router says
    Assign {
        /// The task's id
        id: TaskId,
        /// The agent's name
        #[arg(long)]
        agent: Text,
    },
    /// Name who gives the review or the check that a task waits for
    Appoint {
        /// The task's id
        id: TaskId,
        /// An agent's name, or `owner`
        #[arg(long)]
        agent: Text,
    },
    /// Take a task on, as an agent
    Claim {
        /// The task's id
        id: Option<TaskId>,
        /// How you mean to do it. With high stakes, this is reviewed
        #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
        plan: Option<Note>,
        /// How long you expect it to take
        #[arg(long, value_name = "N")]
        minutes: Option<u32>,
    },
    /// Give your critique of a high-stakes task's plan
    Review(Critique),
    /// Hand in a finished task for verification
    Submit(Fields<TaskSubmit>),
    /// Say which criteria the work meets, and how good it is
    Check(flags::Check),
    /// End a task with a score. An agent's score of its own work stays unverified
    Settle(flags::Settle),
    /// Ask again for the step that a task waits for, or send its work back for changes
    Retry {
        /// The task's id
        id: TaskId,
        /// What should change. With this, work that was handed in goes back to its agent
        #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
        reason: Option<Note>,
    },
    /// End a task with no result
    Abandon {
        /// The task's id
        id: TaskId,
        /// Why
        #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
        reason: Option<Note>,
    },
}

impl Tasks {
    pub async fn run(self, context: &Context) -> Result<Report> {
        match self {
            Self::Open(open) => {
                let input = (*open).try_into()?;
                let client = context.client().await?;
                let may_chair = match &context.acting_as {
                    Some(agent) => agent.eq_ignore_ascii_case(Actor::seat().as_str()),
                    None => client.welcome().actor.may_chair(),
                };
                moved(&match may_chair {
                    true => client.call::<TaskOpen>(&input).await?,
                    false => client.call::<TaskPropose>(&input).await?,
                })
            }
            Self::List { state } => {
                let input = ListTasks { state, finished: None };
                shown::list(&context.client().await?.call::<TaskList>(&input).await?)
            }
            Self::Show { id } => {
                let input = WhichTask { task_id: id };
                shown::task(&context.client().await?.call::<TaskShow>(&input).await?)
            }
            Self::Context { id, max_bytes } => {
                let input = GetPacket { task_id: id, max_bytes };
                let packet = context.client().await?.call::<TaskContext>(&input).await?;
                Report::new(&packet, &packet.text)
            }
            Self::Edit { id, deadline, depends_on } => {
                step::<TaskEdit>(context, EditTask { task_id: id, deadline, depends_on }).await
            }
            Self::Assign { id, agent } => {
                step::<TaskAssign>(context, AssignTask { task_id: id, agent }).await
            }
            Self::Appoint { id, agent } => {
                step::<TaskAppoint>(context, AssignTask { task_id: id, agent }).await
            }
            Self::Claim { id, plan, minutes } => {
                step::<TaskClaim>(context, ClaimTask { task_id: id, plan, minutes }).await
            }
            Self::Review(critique) => critique.run(context).await,
            Self::Submit(fields) => {
                let input = fields.read()?;
                match context.client().await?.call::<TaskSubmit>(&input).await? {
                    Submitted::Committee(it) => committee::moved(&it),
                    Submitted::Task(it) => moved(&it),
                }
            }
            Self::Check(check) => step::<TaskCheck>(context, check.try_into()?).await,
            Self::Settle(settle) => step::<TaskSettle>(context, settle.into()).await,
            Self::Retry { id, reason } => {
                step::<TaskRetry>(context, TaskBecause { task_id: id, reason }).await
            }
            Self::Abandon { id, reason } => {
                step::<TaskAbandon>(context, TaskBecause { task_id: id, reason }).await
            }
        }
    }
}

async fn step<C: Command<Reply = TaskMoved>>(context: &Context, input: C::Input) -> Result<Report> {
    moved(&context.client().await?.call::<C>(&input).await?)
}
