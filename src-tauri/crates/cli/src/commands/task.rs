//! Giving the city a task, following it, and taking its steps.

mod shown;
mod spelling;

use city_protocol::{
    Actor, Result,
    commands::{
        TaskAbandon, TaskAppoint, TaskAssign, TaskCheck, TaskClaim, TaskContext, TaskEdit,
        TaskList, TaskOpen, TaskPropose, TaskRetry, TaskReview, TaskSettle, TaskShow, TaskSubmit,
    },
    task::Submitted,
};
use clap::Subcommand;
pub use shown::{moved, review};

use super::committee;
use crate::{context::Context, flags::Flags, form::Fields, report::Report};

#[derive(Debug, Subcommand)]
#[command(defer = true)]
pub enum Tasks {
    /// Open a task. The router gives it to an agent that the city can wake
    Open(Flags<TaskOpen>),
    /// List the tasks that you may see, newest first
    List(Flags<TaskList>),
    /// Show a task
    Show(Flags<TaskShow>),
    /// Print a task with the guardrails, lessons and reservations that bear on it
    Context(Flags<TaskContext>),
    /// Change a task's deadline, its cost limit or what it depends on
    Edit(Flags<TaskEdit>),
    /// Give a task to this agent, whatever the router says
    Assign(Flags<TaskAssign>),
    /// Name who gives the review or the check that a task waits for
    Appoint(Flags<TaskAppoint>),
    /// Take a task on, as an agent
    Claim(Flags<TaskClaim>),
    /// Give your critique of a high-stakes task's plan
    Review(Flags<TaskReview>),
    /// Hand in a finished task for verification
    Submit(Fields<TaskSubmit>),
    /// Say which criteria the work meets, and how good it is
    Check(Flags<TaskCheck>),
    /// End a task with a score. An agent's score of its own work stays unverified
    Settle(Flags<TaskSettle>),
    /// Ask again for the step that a task waits for, or send its work back for changes
    Retry(Flags<TaskRetry>),
    /// End a task with no result
    Abandon(Flags<TaskAbandon>),
}

impl Tasks {
    pub async fn run(self, context: &Context) -> Result<Report> {
        let client = context.client().await?;
        moved(&match self {
            Self::Open(Flags(input)) => {
                let may_chair = match &context.acting_as {
                    Some(agent) => agent.eq_ignore_ascii_case(Actor::seat().as_str()),
                    None => client.welcome().actor.may_chair(),
                };
                match may_chair {
                    true => client.call::<TaskOpen>(&input).await?,
                    false => client.call::<TaskPropose>(&input).await?,
                }
            }
            Self::List(it) => return shown::list(&it.send(&client).await?),
            Self::Show(it) => {
                let task = it.send(&client).await?;
                let about = city_protocol::ConversationId::of_task(&task.id);
                return shown::task(&task, &super::citations::section(&client, about).await?);
            }
            Self::Context(it) => {
                let packet = it.send(&client).await?;
                return Report::new(&packet, &packet.text);
            }
            Self::Submit(fields) => match client.call::<TaskSubmit>(&fields.read()?).await? {
                Submitted::Committee(it) => return committee::moved(&it),
                Submitted::Task(it) => it,
            },
            Self::Edit(it) => it.send(&client).await?,
            Self::Assign(it) => it.send(&client).await?,
            Self::Appoint(it) => it.send(&client).await?,
            Self::Claim(it) => it.send(&client).await?,
            Self::Review(it) => it.send(&client).await?,
            Self::Check(it) => it.send(&client).await?,
            Self::Settle(it) => it.send(&client).await?,
            Self::Retry(it) => it.send(&client).await?,
            Self::Abandon(it) => it.send(&client).await?,
        })
    }
}
