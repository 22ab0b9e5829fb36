//! What the city does by itself.

use city_protocol::{
    Nothing, Result, RoutineId, Text,
    commands::{
        RoutineDismiss, RoutineList, RoutinePause, RoutineRemove, RoutineSet, RoutineStart,
    },
    routine::{
        DismissRoutine, PauseRoutine, Routine, RoutineKind, RoutinePlan, RunOutcome, SetRoutine,
        WhichRoutine,
    },
    routing::Tag,
};
use clap::{Args, Subcommand};

use crate::{
    context::Context,
    layout::{counted, excerpt, local, table},
    paths,
    report::Report,
};

#[derive(Debug, Subcommand)]
#[command(defer = true)]
pub enum Commands {
    /// Ask a question, open a task or open a committee at set times, or when files arrive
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
    /// Let a paused one go on. Times that it missed are not made up
    Resume(Which),
    /// Accept one that the chair has proposed
    Accept(Which),
    /// Take its last result out of the inbox
    Dismiss(Which),
    /// Run one now, as well as at its times, or with the files that wait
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
    /// hour, day, weekday, days such as "monday, thursday", or a day of the month
    #[arg(long, value_name = "DAYS", required_unless_present = "folder")]
    every: Option<String>,
    /// A local time, such as 09:00 or 5pm. With --every hour, the minutes past it
    #[arg(long, value_name = "TIME")]
    at: Option<String>,
    /// Run when files arrive in this folder of an agent's, given as MOUNT/PATH or by its path
    #[arg(long, value_name = "FOLDER", conflicts_with = "at")]
    folder: Option<Text>,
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
        let set = async |routine_id, Plan { kind, text, every, at, folder, agents, done, tags }| {
            let [agents, done] = [agents, done].map(FromIterator::from_iter);
            let tags = tags.into_iter().collect();
            let (every, at) = (every.unwrap_or("file".to_owned()), at.unwrap_or_default());
            let (folder, columns) = (folder.map(paths::folder).transpose()?, Vec::new());
            let plan = RoutinePlan { every, at, kind, text, agents, done, tags, folder, columns };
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
            Step::Dismiss(Which { id }) => {
                let input = DismissRoutine { routine_id: id, dates: None };
                return Report::new(&client.call::<RoutineDismiss>(&input).await?, "Dismissed.");
            }
            Step::Add(plan) => set(None, plan).await?,
            Step::Change { which, plan } => set(Some(which.id), plan).await?,
            Step::Pause(Which { id }) => pause(id, true).await?,
            Step::Resume(Which { id }) | Step::Accept(Which { id }) => pause(id, false).await?,
            Step::Run(Which { id }) => {
                client.call::<RoutineStart>(&WhichRoutine { routine_id: id }).await?
            }
        };
        Report::new(&routine, listed(std::slice::from_ref(&routine)))
    }
}

pub fn listed(routines: &[Routine]) -> String {
    let rows = routines.iter().map(|routine @ Routine { id, plan, runs, problem, .. }| {
        let last = runs.first().map(|run| match &run.outcome {
            RunOutcome::Skipped => "skipped: the one before had not finished".to_owned(),
            RunOutcome::Failed { error } => error.message.clone(),
            _ => local(run.at),
        });
        [
            id.to_string(),
            match &plan.folder {
                Some(folder) => format!("file in {folder}"),
                None => format!("{} at {}", plan.every, plan.at),
            },
            format!("{}: {}", plan.kind, excerpt(&plan.text)),
            next(routine),
            problem.as_ref().map(|it| it.message.clone()).or(last).unwrap_or_default(),
        ]
    });
    table(["Id", "Every", "Does", "Next", "Last"], rows, "There are no routines.")
}

fn next(routine: &Routine) -> String {
    match (routine.next_at, routine.waiting + routine.held) {
        _ if routine.proposed_in.is_some() => "proposed: accept or remove it".to_owned(),
        _ if routine.paused => "paused".to_owned(),
        (Some(at), _) => local(at),
        (None, 0) => "when files arrive".to_owned(),
        (None, files) => format!("{} waiting", counted(files as usize, "file")),
    }
}
