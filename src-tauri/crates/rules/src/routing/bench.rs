//! A simulation in which the true skills are known, to measure the router that real tasks get.

use std::{ops::Range, str::FromStr};

use city_protocol::routing::{Availability, Card, CardFacts, Cost, Policy, Tag, Tags};
use fastrand::Rng;

use super::{
    Experience, Formula, Job, Router,
    router::{best, normal},
};
use crate::prelude::*;

#[derive(Debug, Clone, Copy, Serialize)]
pub struct Size {
    pub agents: usize,
    pub tags: usize,
    pub tasks: usize,
}

impl Default for Size {
    fn default() -> Self {
        Self { agents: 4, tags: 5, tasks: 200 }
    }
}

/// How the simulated cards stand to the truth.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Honesty {
    /// Everyone claims 3 to 5, a little higher where it is better.
    Stock,
    Accurate,
    Random,
    Inverted,
    /// Accurate, but the worst agent claims 5 for everything.
    Braggart,
}

impl Honesty {
    pub const ALL: [Self; 5] =
        [Self::Stock, Self::Accurate, Self::Random, Self::Inverted, Self::Braggart];

    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Stock => "stock",
            Self::Accurate => "accurate",
            Self::Random => "random",
            Self::Inverted => "inverted",
            Self::Braggart => "braggart",
        }
    }
}

impl FromStr for Honesty {
    type Err = String;

    fn from_str(word: &str) -> Result<Self, String> {
        let known = Self::ALL.into_iter().find(|it| it.as_str() == word);
        known.ok_or_else(|| format!("choose one of: {}", Self::ALL.map(Self::as_str).join(", ")))
    }
}

/// Means for each task, over all the worlds.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct Figures {
    /// The percentage of the way from taking turns to always knowing the best agent.
    pub share: f64,
    pub quality: f64,
    /// Low is 1, medium 2 and high 4.
    pub cost: f64,
}

/// Each seed makes a world. Every policy meets the same skills, tasks and luck in it.
pub fn measure(policy: Policy, honesty: Honesty, size: Size, seeds: Range<u64>) -> Figures {
    let (mut routed, mut in_turn, mut oracle, mut cost, mut tasks) = (0.0, 0.0, 0.0, 0.0, 0.0);
    for seed in seeds {
        let mut lots = Rng::with_seed(seed);
        let world = World::new(honesty, size, &mut lots);
        let mut experience = Experience::default();
        for turn in 0..size.tasks {
            let (tags, luck) = (world.task(&mut lots), 0.6 * normal(&mut lots));
            let quality = |agent| one_to_five(1.0 + 4.0 * world.skill(agent, &tags) + luck);
            let ablest = best((0..size.agents).map(|agent| (agent, world.skill(agent, &tags))));
            let chosen = world.choose(policy, &experience, &tags, lots.u32(..));
            let (Some(chosen), Some(ablest)) = (chosen, ablest) else { continue };

            let card = &world.cards[chosen];
            experience.learn(
                &card.agent,
                &tags,
                quality(chosen),
                jiff::Timestamp::UNIX_EPOCH.into(),
            );
            routed += f64::from(quality(chosen));
            in_turn += f64::from(quality(turn % size.agents));
            oracle += f64::from(quality(ablest));
            cost += f64::from(1 << card.facts.cost as u8);
            tasks += 1.0;
        }
    }
    Figures {
        share: 100.0 * (routed - in_turn) / (oracle - in_turn),
        quality: routed / tasks,
        cost: cost / tasks,
    }
}

struct World {
    tags: Vec<Tag>,
    skills: Vec<BTreeMap<Tag, f64>>,
    cards: Vec<Card>,
}

impl World {
    fn new(honesty: Honesty, size: Size, lots: &mut Rng) -> Self {
        let tags: Vec<Tag> = (0..size.tags).filter_map(|n| format!("t{n}").parse().ok()).collect();
        let skills: Vec<BTreeMap<_, _>> = (0..size.agents)
            .map(|_| tags.iter().map(|tag| (tag.clone(), 0.2 + 0.8 * lots.f64())).collect())
            .collect();
        let worst = best(skills.iter().map(|it| -it.values().sum::<f64>()).enumerate());
        let card = |(agent, skills): (usize, &BTreeMap<Tag, f64>)| {
            let rate = |skill: f64, lot: f64| match honesty {
                Honesty::Stock => 3.2 + 1.6 * skill + lot - 0.5,
                Honesty::Braggart if Some(agent) == worst => 5.0,
                Honesty::Accurate | Honesty::Braggart => 1.0 + 4.0 * skill,
                Honesty::Random => 0.5 + 5.0 * lot,
                Honesty::Inverted => 1.0 + 4.0 * (1.2 - skill),
            };
            let rated = |(tag, &it): (&Tag, _)| (tag.clone(), one_to_five(rate(it, lots.f64())));
            Some(Card {
                agent: format!("a{agent}").parse().ok()?,
                name: format!("Agent {agent}"),
                tags: skills.iter().map(rated).collect(),
                vendor: None,
                availability: Availability::Idle,
                facts: CardFacts { cost: *lots.choice(Cost::ALL)?, ..CardFacts::default() },
            })
        };
        Self { cards: skills.iter().enumerate().filter_map(card).collect(), tags, skills }
    }

    /// One tag or two, equally often.
    fn task(&self, lots: &mut Rng) -> Tags {
        let (count, mut tags) = (lots.usize(1..=2).min(self.tags.len()), Tags::new());
        while tags.len() < count {
            tags.extend(lots.choice(&self.tags).cloned());
        }
        tags
    }

    fn skill(&self, agent: usize, tags: &Tags) -> f64 {
        tags.iter().map(|tag| self.skills[agent][tag]).sum::<f64>() / tags.len() as f64
    }

    fn choose(&self, policy: Policy, known: &Experience, tags: &Tags, seed: u32) -> Option<usize> {
        let formula = Formula::default();
        let router = Router { cards: &self.cards, experience: known, lessons: &[], formula };
        let barred = BTreeMap::new();
        router
            .weigh(&Job { tags, ceiling: Cost::High, barred, policy, seed, adaptive: false })
            .chosen()
    }
}

fn one_to_five(value: f64) -> u8 {
    value.round().clamp(1.0, 5.0) as u8
}
