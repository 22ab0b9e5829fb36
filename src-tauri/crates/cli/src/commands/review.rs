//! The reviews of high-stakes plans.

use city_protocol::{
    Result,
    commands::{TaskList, TaskReview, TaskShow},
    task::{ListTasks, TaskState, TaskStep},
};
use clap::Subcommand;

use super::task;
use crate::{
    context::Context,
    flags::Flags,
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
    Show(Flags<TaskShow>),
    /// Give your critique of a task's plan
    Give(Flags<TaskReview>),
}

impl Commands {
    pub async fn run(self, context: &Context) -> Result<Report> {
        let (Self::Review(reviews), client) = (self, context.client().await?);
        match reviews {
            Reviews::List => {
                let open = ListTasks { state: Some(TaskState::Open), ..ListTasks::default() };
                let mut tasks = client.call::<TaskList>(&open).await?;
                tasks.retain(|task| task.step() == Some(TaskStep::Review));
                let rows = tasks.iter().map(|task| {
                    let reviewer = task.waiting.iter().flat_map(|wait| &wait.actor);
                    let reviewer = reviewer.map(ToString::to_string).collect();
                    [task.id.to_string(), reviewer, excerpt(&task.title)]
                });
                let headings = ["Task", "Reviewer", "Title"];
                Report::new(&tasks, table(headings, rows, "No plan waits for a review."))
            }
            Reviews::Show(it) => {
                let task = it.send(&client).await?;
                let plan = task.assignment.as_ref().map(|it| &*it.plan).filter(|it| !it.is_empty());
                let plan = indented(plan.unwrap_or("None has been given."));
                let reviews: String = task.reviews.iter().map(task::review).collect();
                Report::new(&task.reviews, format!("Plan\n{plan}\n{reviews}"))
            }
            Reviews::Give(it) => task::moved(&it.send(&client).await?),
        }
    }
}
