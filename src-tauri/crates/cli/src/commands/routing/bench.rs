//! The router, measured in a simulation. It needs no core and no city.

use std::thread;

use city_protocol::{Error, Result, routing::Policy};
use city_rules::routing::bench::{Figures, Honesty, Size, measure};
use clap::{Subcommand, value_parser};
use serde::Serialize;
use serde_json::json;

use crate::{layout::table, report::Report};

#[derive(Debug, Subcommand)]
#[command(defer = true)]
pub enum Bench {
    /// Route simulated tasks, and compare each policy with always knowing the best agent
    Routing {
        /// Only this policy: bayes, epsilon, ucb or thompson. Repeat for each
        #[arg(long)]
        policy: Vec<Policy>,
        /// Only these cards: stock, accurate, random, inverted or braggart. Repeat for each
        #[arg(long)]
        cards: Vec<Honesty>,
        /// How many worlds to simulate
        #[arg(long, default_value_t = 200, value_parser = value_parser!(u32).range(1..=100_000))]
        seeds: u32,
        /// The seed of the first
        #[arg(long, default_value_t = 0)]
        seed: u32,
        /// The agents in each
        #[arg(long, alias = "citizens", default_value_t = 4)]
        #[arg(value_parser = value_parser!(u32).range(2..=200))]
        agents: u32,
        /// The tags in each
        #[arg(long, default_value_t = 5, value_parser = value_parser!(u32).range(1..=1000))]
        tags: u32,
        /// The tasks in each
        #[arg(long, alias = "contracts", default_value_t = 200)]
        #[arg(value_parser = value_parser!(u32).range(10..=100_000))]
        tasks: u32,
    },
}

#[derive(Serialize)]
struct Row {
    policy: Policy,
    cards: &'static str,
    #[serde(flatten)]
    figures: Figures,
}

impl Bench {
    pub fn run(self) -> Result<Report> {
        let Self::Routing { policy, cards, seeds, seed, agents, tags, tasks } = self;
        let size = Size { agents: agents as usize, tags: tags as usize, tasks: tasks as usize };
        let policies = if policy.is_empty() { Policy::ALL } else { &policy };
        let cards = if cards.is_empty() { &Honesty::ALL[..] } else { &cards };
        let row = |policy, honesty: Honesty| {
            let worlds = u64::from(seed)..u64::from(seed) + u64::from(seeds);
            Row { policy, cards: honesty.as_str(), figures: measure(policy, honesty, size, worlds) }
        };
        let rows = thread::scope(|scope| {
            let all = policies.iter().flat_map(|&policy| cards.iter().map(move |&it| (policy, it)));
            let running: Vec<_> =
                all.map(|(policy, honesty)| scope.spawn(move || row(policy, honesty))).collect();
            running.into_iter().map(|it| it.join().ok()).collect::<Option<Vec<_>>>()
        });
        let rows = rows.ok_or_else(|| Error::internal("a simulation failed"))?;

        let lines = rows.iter().map(|Row { policy, cards, figures }| {
            let Figures { share, quality, cost } = figures;
            let (quality, cost) = (format!("{quality:.2}"), format!("{cost:.2}"));
            [policy.to_string(), cards.to_string(), format!("{share:5.1}%"), quality, cost]
        });
        let text = format!(
            "Simulated: {seeds} worlds of {agents} agents, {tags} tags and {tasks} tasks, with no \
             cost ceiling.\n\n{}\n\
             Gain: 0% is taking turns, and 100% is always knowing the best agent.\n\
             Quality is from 1 to 5. Cost is 1 for low, 2 for medium and 4 for high.",
            table(["Policy", "Cards", "Gain", "Quality", "Cost"], lines, ""),
        );
        Report::new(&json!({ "seeds": seeds, "seed": seed, "size": size, "results": rows }), text)
    }
}
