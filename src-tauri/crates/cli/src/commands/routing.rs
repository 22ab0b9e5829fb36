//! The choice of an agent for a task.

mod bench;
mod card;

use std::path::PathBuf;

use city_protocol::{
    Code, Error, Nothing, Program, Result, Slug, TaskId,
    commands::{RoutingApply, RoutingExplain, RoutingRecords, RoutingSet},
    routing::{Policy, RouteOptions, RouteTask, Routing, Score},
};
use clap::{Args, Subcommand};

use crate::{
    context::Context,
    flags::{Flags, Spellings, TRUTH, spelt},
    layout::{columns, indented, joined},
    programs::hand_over,
    report::Report,
};

#[derive(Debug, Subcommand)]
#[command(defer = true)]
pub enum Commands {
    /// See and change what each agent is good at, and see its track record
    #[command(subcommand)]
    Card(card::Cards),
    /// Say which agent should take a task, and why
    Route(Route),
    /// Show or change how the city chooses agents
    Routing(Flags<RoutingSet>),
    /// Measure the router in a simulation
    #[command(subcommand)]
    Bench(bench::Bench),
}

spelt! {
    RoutingSet() {
        policy.help("How it chooses"),
        trust_self_scores.value_name("TRUST").either(TRUTH)
            .help("Whether bayes also learns from scores that nobody else has checked"),
    }
}

#[derive(Debug, Args)]
pub struct Route {
    /// The task's id
    #[arg(required_unless_present = "contract", conflicts_with = "contract")]
    id: Option<TaskId>,
    /// The task's file in the ledger, in place of its id
    #[arg(long, value_name = "FILE")]
    contract: Option<PathBuf>,
    /// bayes, epsilon, ucb or thompson, if not the city's
    #[arg(long)]
    policy: Option<Policy>,
    /// Makes epsilon and thompson draw the same lots again
    #[arg(long, value_name = "N")]
    seed: Option<u32>,
    /// With epsilon: explore more while a tag has no clear leader
    #[arg(long)]
    adaptive: bool,
    /// An agent to pass over, by its slug. Repeat for each
    #[arg(long, value_name = "AGENT")]
    except: Vec<Slug>,
    /// Give the numbers and reasons for every agent
    #[arg(long)]
    explain: bool,
    /// Give the task to that agent
    #[arg(long)]
    apply: bool,
}

impl Commands {
    pub fn only_advises(&self) -> bool {
        matches!(self, Self::Route(route) if !route.apply)
    }

    pub async fn run(self, context: &Context) -> Result<Report> {
        match self {
            Self::Card(cards) => cards.run(context).await,
            Self::Route(route) => route.run(context).await,
            Self::Routing(change) => {
                let client = context.client().await?;
                let settings = match change.is_empty() {
                    true => client.call::<RoutingRecords>(&Nothing {}).await?.settings,
                    false => change.send(&client).await?,
                };
                let trust = if settings.trust_self_scores { "trusted" } else { "not trusted" };
                let text = format!("The policy is {}. Self-scores are {trust}.", settings.policy);
                Report::new(&settings, text)
            }
            Self::Bench(_) => hand_over(Program::Core),
        }
    }
}

impl Route {
    async fn run(self, context: &Context) -> Result<Report> {
        let Self { id, contract, policy, seed, adaptive, except, explain, apply } = self;
        let task_id = id.or_else(|| contract?.file_stem()?.to_str()?.parse().ok());
        let task_id = task_id.ok_or_else(|| {
            let hint = "Give a file in _polis/contracts/open, or the task's id.";
            Error::new(Code::InvalidInput, "`--contract` names no task.", hint)
        })?;
        let options = RouteOptions { policy, seed, adaptive: Some(adaptive), except };
        let (input, client) = (RouteTask { task_id, options }, context.client().await?);
        let routing = if apply {
            client.call::<RoutingApply>(&input).await?
        } else {
            client.call::<RoutingExplain>(&input).await?
        };
        Report::new(&routing, described(&routing, explain, apply))
    }
}

fn described(routing: &Routing, explain: bool, applied: bool) -> String {
    let heading = if applied { "Given to" } else { "Recommendation" };
    let who = routing.recommendation.as_ref().map_or("nobody", Slug::as_str);
    let scores = if explain {
        routing.scores.iter().map(explained).collect()
    } else {
        columns(routing.scores.iter().map(|it| [it.agent.to_string(), total(it)]))
    };
    let seed = routing.seed.map(|seed| format!(", seed {seed}")).unwrap_or_default();
    let Routing { policy, explanation, .. } = routing;
    format!("{heading}: {who}\n{explanation}\n\nScores by {policy}{seed}\n{}", indented(&scores))
}

fn total(score: &Score) -> String {
    format!("{:.3}{}", score.total, if score.eligible { "" } else { "  (cannot take it)" })
}

fn explained(score: &Score) -> String {
    let lessons =
        (!score.lessons.is_empty()).then(|| format!("Lessons applied: {}", joined(&score.lessons)));
    let reasons: String = score.reasons.iter().chain(&lessons).map(|it| indented(it)).collect();
    format!("{}  {}\n{reasons}", score.agent, total(score))
}
