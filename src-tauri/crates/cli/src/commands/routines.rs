//! What the city does by the clock.

use city_protocol::{
    Nothing, Result, RoutineId, Text,
    commands::{RoutineList, RoutinePause, RoutineRemove, RoutineSet, RoutineStart},
    routine::{
        PauseRoutine, Routine, RoutineKind, RoutinePlan, RunOutcome, SetRoutine, WhichRoutine,
    },
    routing::Tag,
};
use clap::{Args, Subcommand};

use crate::{
    context::Context,
    layout::{excerpt, local, table},
    report::Report,
};

#[derive(Debug, Subcommand)]
#[command(defer = true)]
pub enum Commands {
    /// Ask a question, open a task or open a committee at set times
    #[command(subcommand)]
    Routine(Step),
}

#[derive(Debug, Subcommand)]
#[command(defer = true)]
pub enum Step {
    /// List them, with each one's next and last run
    List,
    /// Add one
    Add(Plan),
    /// Replace what one does, and when
    Change {
        #[command(flatten)]
        which: Which,
        #[command(flatten)]
        plan: Plan,
    },
    /// Stop running one until it is resumed
    Pause(Which),
    /// Let a paused one go on. What it missed is not made up
    Resume(Which),
    /// Run one now, as well as at its times
    Run(Which),
    /// Remove one. Work that it began goes on
    Remove(Which),
}

#[derive(Debug, Args)]
pub struct Which {
    /// The routine's id, such as r-1
    id: RoutineId,
}

#[derive(Debug, Args)]
pub struct Plan {
    /// ask, task or committee
    kind: RoutineKind,
    /// The question, or the task's title
    text: Text,
    /// day, weekday, days such as "monday, thursday", or a day of the month
    #[arg(long, value_name = "DAYS")]
    every: String,
    /// A local time, such as 09:00 or 5pm
    #[arg(long, value_name = "TIME")]
    at: String,
    /// The agent to ask instead of the chair, or each member of the committee
    #[arg(long = "agent", value_name = "AGENT")]
    agents: Vec<Text>,
    /// Something that must be true when the task or committee is done
    #[arg(long, value_name = "CRITERION")]
    done: Vec<Text>,
    /// A tag for the task
    #[arg(long = "tag", value_name = "TAG")]
    tags: Vec<Tag>,
}

impl Commands {
    pub async fn run(self, context: &Context) -> Result<Report> {
        let (Self::Routine(step), client) = (self, context.client().await?);
        let set = async |routine_id, Plan { kind, text, every, at, agents, done, tags }| {
            let [agents, done] = [agents, done].map(FromIterator::from_iter);
            let tags = tags.into_iter().collect();
            let plan = RoutinePlan { every, at, kind, text, agents, done, tags };
            client.call::<RoutineSet>(&SetRoutine { routine_id, plan }).await
        };
        let pause = async |routine_id, paused| {
            client.call::<RoutinePause>(&PauseRoutine { routine_id, paused }).await
        };
        let routine = match step {
            Step::List => {
                let all = client.call::<RoutineList>(&Nothing {}).await?;
                return Report::new(&all, listed(&all));
            }
            Step::Remove(Which { id }) => {
                let done = client.call::<RoutineRemove>(&WhichRoutine { routine_id: id }).await?;
                return Report::new(&done, "The routine is removed.");
            }
            Step::Add(plan) => set(None, plan).await?,
            Step::Change { which, plan } => set(Some(which.id), plan).await?,
            Step::Pause(Which { id }) => pause(id, true).await?,
            Step::Resume(Which { id }) => pause(id, false).await?,
            Step::Run(Which { id }) => {
                client.call::<RoutineStart>(&WhichRoutine { routine_id: id }).await?
            }
        };
        Report::new(&routine, listed(std::slice::from_ref(&routine)))
    }
}

fn listed(routines: &[Routine]) -> String {
    let rows = routines.iter().map(|Routine { id, plan, next_at, runs, .. }| {
        let last = runs.first().map(|run| match &run.outcome {
            RunOutcome::Skipped => "skipped: the one before had not finished".to_owned(),
            RunOutcome::Failed { error } => error.message.clone(),
            _ => local(run.at),
        });
        [
            id.to_string(),
            format!("{} at {}", plan.every, plan.at),
            format!("{}: {}", plan.kind, excerpt(&plan.text)),
            next_at.map_or_else(|| "paused".to_owned(), local),
            last.unwrap_or_default(),
        ]
    });
    table(["Id", "Every", "Does", "Next", "Last"], rows, "There are no routines.")
}
