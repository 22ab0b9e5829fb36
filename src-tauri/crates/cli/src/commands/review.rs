//! The reviews of high-stakes plans.

use city_protocol::{
    Note, Result, TaskId,
    commands::{TaskList, TaskReview, TaskShow},
    task::{ListTasks, ReviewDecision, ReviewPlan, TaskState, TaskStep, WhichTask},
};
use clap::{Args, Subcommand};

use super::task::{self, one_of};
use crate::{
    context::Context,
    layout::{excerpt, indented, table},
    report::Report,
};

#[derive(Debug, Subcommand)]
#[command(defer = true)]
pub enum Commands {
    /// Read and give the reviews of high-stakes plans
    #[command(subcommand)]
    Review(Reviews),
}

#[derive(Debug, Subcommand)]
#[command(defer = true)]
pub enum Reviews {
    /// List the tasks whose plans wait for a review
    List,
    /// Show a task's plan, and each review that it has had
    Show {
        /// The task's id
        id: TaskId,
    },
    /// Give your critique of a task's plan
    Give(Critique),
}

#[derive(Debug, Args)]
pub struct Critique {
    /// The task's id
    id: Option<TaskId>,
    /// Nothing starts or settles until it is signed off
    #[arg(long, value_parser = one_of(ReviewDecision::ALL, ReviewDecision::as_str))]
    decision: ReviewDecision,
    /// What the plan gets right
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    strengths: Option<Note>,
    /// What it may be missing
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    gaps: Option<Note>,
}

impl Critique {
    pub async fn run(self, context: &Context) -> Result<Report> {
        let Self { id, decision, strengths, gaps } = self;
        let input = ReviewPlan { task_id: id, decision, strengths, gaps };
        task::moved(&context.client().await?.call::<TaskReview>(&input).await?)
    }
}

impl Commands {
    pub async fn run(self, context: &Context) -> Result<Report> {
        let Self::Review(reviews) = self;
        match reviews {
            Reviews::List => {
                let open = ListTasks { state: Some(TaskState::Open), finished: None };
                let mut tasks = context.client().await?.call::<TaskList>(&open).await?;
                tasks.retain(|task| task.step() == Some(TaskStep::Review));
                let rows = tasks.iter().map(|task| {
                    let reviewer = task.waiting.iter().flat_map(|wait| &wait.actor);
                    let reviewer = reviewer.map(ToString::to_string).collect();
                    [task.id.to_string(), reviewer, excerpt(&task.title)]
                });
                let headings = ["Task", "Reviewer", "Title"];
                Report::new(&tasks, table(headings, rows, "No plan waits for a review."))
            }
            Reviews::Show { id } => {
                let input = WhichTask { task_id: id };
                let task = context.client().await?.call::<TaskShow>(&input).await?;
                let plan = task.assignment.as_ref().map(|it| &*it.plan).filter(|it| !it.is_empty());
                let plan = indented(plan.unwrap_or("None has been given."));
                let reviews: String = task.reviews.iter().map(task::review).collect();
                Report::new(&task.reviews, format!("Plan\n{plan}\n{reviews}"))
            }
            Reviews::Give(critique) => critique.run(context).await,
        }
    }
}
