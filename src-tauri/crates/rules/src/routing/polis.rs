//! The policies of Polis Protocol: one weighted sum, and three ways to choose by it.

use city_protocol::routing::{Availability, Card, Policy, Tag};
use fastrand::Rng;

use super::{
    Bar, Job, Router,
    router::{Weighing, best, capped, doing, normal},
};
use crate::prelude::*;

/// What a ledger's `polis.yml` may change. The weights need not add up to 1.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Formula {
    pub explore_rate: f64,
    pub history: f64,
    pub self_rating: f64,
    pub cost: f64,
    pub availability: f64,
}

impl Default for Formula {
    fn default() -> Self {
        Self { explore_rate: 0.15, history: 0.55, self_rating: 0.2, cost: 0.15, availability: 0.1 }
    }
}

pub struct Sums<'a> {
    router: &'a Router<'a>,
    job: &'a Job<'a>,
    rows: Vec<Row>,
    explore_rate: f64,
    chosen: Option<usize>,
}

struct Row {
    history: f64,
    self_rating: f64,
    cost: f64,
    availability: f64,
    lessons: f64,
    total: f64,
    /// Results, summed over the task's tags.
    count: f64,
    /// What `ucb` or `thompson` ranks it by.
    index: Option<f64>,
}

fn row(router: &Router, job: &Job, card: &Card) -> Row {
    let sum = |of: &dyn Fn(&Tag) -> f64| job.tags.iter().map(of).sum::<f64>();
    let tally = |tag: &Tag| router.experience.tally(&card.agent, tag);
    let tags = job.tags.len().max(1) as f64;
    let history = sum(&|tag| tally(tag).sum / 5.0 / f64::from(tally(tag).count + 3)) / tags;
    let self_rating = sum(&|tag| card.tags.get(tag).map_or(0.0, |&it| f64::from(it) / 5.0)) / tags;
    let cost = 1.0 - 0.5 * f64::from((card.facts.cost as u8).saturating_sub(job.ceiling as u8));
    let availability = match card.availability {
        Availability::Idle => 1.0,
        Availability::Working => 0.7,
        Availability::Hindered => 0.5,
        Availability::Blocked | Availability::Reviewing => 0.3,
        Availability::Away => 0.0,
    };
    let lessons = capped(router.effects(card, job).into_iter().map(|(_, delta)| delta));
    let weights = router.formula;
    let total = weights.history * history
        + weights.self_rating * self_rating
        + weights.cost * cost
        + weights.availability * availability
        + lessons;
    let count = sum(&|tag| f64::from(tally(tag).count));
    Row { history, self_rating, cost, availability, lessons, total, count, index: None }
}

pub fn weigh<'a>(router: &'a Router, job: &'a Job) -> Sums<'a> {
    let rows = router.cards.iter().map(|card| row(router, job, card)).collect();
    let mut explore_rate = router.formula.explore_rate;
    if job.adaptive {
        let confidences = job.tags.iter().map(|tag| router.experience.leader_confidence(tag));
        let lowest = confidences.reduce(f64::min).unwrap_or(0.0);
        explore_rate = (explore_rate + 0.2 * (1.0 - lowest)).min(0.5);
    }
    let mut sums = Sums { router, job, rows, explore_rate, chosen: None };
    let mut lots = Rng::with_seed(job.seed.into());
    let all: f64 = sums.rows.iter().map(|row| row.count).sum();
    sums.chosen = match job.policy {
        Policy::Ucb => sums.by_index(|row| match row.count {
            0.0 => f64::INFINITY,
            count => row.total + (2.0 * all.ln() / count).sqrt(),
        }),
        Policy::Thompson => sums.by_index(|row| {
            let spread = if row.count == 0.0 { 2.0 } else { (2.0 / row.count).sqrt() };
            row.total + spread * normal(&mut lots)
        }),
        Policy::Epsilon | Policy::Bayes => sums.explore(&mut lots).or(sums.favourite()),
    };
    sums
}

impl Sums<'_> {
    fn eligible(&self) -> impl Iterator<Item = usize> {
        (0..self.rows.len()).filter(|&row| self.bar(row).is_none())
    }

    fn by_index(&mut self, mut index: impl FnMut(&Row) -> f64) -> Option<usize> {
        self.rows.iter_mut().for_each(|row| row.index = Some(index(row)));
        best(self.eligible().filter_map(|row| Some((row, self.rows[row].index?))))
    }

    /// Now and then, one of those that do not lead, by lots weighted with their scores.
    fn explore(&self, lots: &mut Rng) -> Option<usize> {
        let favourite = self.favourite().filter(|_| lots.f64() < self.explore_rate)?;
        let others = || self.eligible().filter(|&row| row != favourite);
        let weight = |row| self.total(row).max(0.0001);
        let mut left = lots.f64() * others().map(weight).sum::<f64>();
        others().find(|&row| {
            left -= weight(row);
            left <= 0.0
        })
    }
}

impl Weighing for Sums<'_> {
    fn chosen(&self) -> Option<usize> {
        self.chosen
    }

    fn favourite(&self) -> Option<usize> {
        best(self.eligible().map(|row| (row, self.total(row))))
    }

    fn total(&self, row: usize) -> f64 {
        self.rows[row].total
    }

    fn bar(&self, row: usize) -> Option<Bar> {
        self.job.barred.get(&self.router.cards[row].agent).cloned()
    }

    fn parts(&self, row: usize) -> Vec<(&'static str, f64)> {
        let row = &self.rows[row];
        let mut parts = vec![
            ("historical", row.history),
            ("selfRating", row.self_rating),
            ("costFit", row.cost),
            ("availability", row.availability),
            ("lessons", row.lessons),
        ];
        parts.extend(row.index.filter(|index| index.is_finite()).map(|index| ("index", index)));
        parts
    }

    fn reasons(&self, row: usize) -> Vec<String> {
        let (card, weights) = (&self.router.cards[row], self.router.formula);
        let Row { history, self_rating, cost, availability, lessons, .. } = self.rows[row];
        let mut reasons = self.router.record_in_words(card, self.job.tags);
        reasons.push(format!(
            "Its cost is {}, and it {}.",
            card.facts.cost,
            doing(card.availability)
        ));
        reasons.push(format!(
            "Results {history:.2} × {}, ratings {self_rating:.2} × {}, cost {cost:.2} × {}, \
             availability {availability:.2} × {}, lessons {lessons:+.2}.",
            weights.history, weights.self_rating, weights.cost, weights.availability,
        ));
        reasons
    }

    fn explanation(&self, chosen: usize) -> String {
        let (who, Row { total, index, .. }) = (&self.router.cards[chosen].name, &self.rows[chosen]);
        let standing = match self.favourite().filter(|&row| row != chosen) {
            None => format!("{who} has the highest score, {total:.3}."),
            Some(row) => {
                let leader = &self.router.cards[row].name;
                format!("{who} scores {total:.3}, and {leader} leads at {:.3}.", self.total(row))
            }
        };
        let rule = match (self.job.policy, *index) {
            (_, None) => format!(
                "{:.0}% of tasks go by lot to an agent that does not lead.",
                self.explore_rate * 100.0
            ),
            (Policy::Ucb, Some(f64::INFINITY)) => {
                format!("{who} has no result on these tags yet, and so goes first.")
            }
            (Policy::Ucb, Some(index)) => {
                format!("With the allowance for having few results, its {index:.3} is the highest.")
            }
            (_, Some(index)) => {
                format!("A number was drawn near each score, and its {index:.3} is the highest.")
            }
        };
        format!("{standing} {rule}")
    }
}
