//! What every policy is given, and how its numbers become an explained choice.

use city_protocol::{
    LessonId,
    lesson::Lesson,
    routing::{Availability, Card, Cost, Policy, Routing, Score, Tags},
};

use super::{Experience, Formula, bayes, polis};
use crate::prelude::*;

/// The most that lessons move a score of 1, up or down.
const LESSON_CAP: f64 = 0.15;

pub struct Router<'a> {
    /// Of equal agents, the first is chosen.
    pub cards: &'a [Card],
    pub experience: &'a Experience,
    /// Those that are not retired.
    pub lessons: &'a [&'a Lesson],
    pub formula: Formula,
}

pub struct Job<'a> {
    pub tags: &'a Tags,
    pub ceiling: Cost,
    pub barred: BTreeMap<Slug, Bar>,
    pub policy: Policy,
    pub seed: u32,
    pub adaptive: bool,
}

/// Why an agent cannot take a task.
#[derive(Debug, Clone, PartialEq)]
pub enum Bar {
    PassedOver,
    Lacks(Vec<Slug>),
    Away,
    Dearer { cost: Cost, ceiling: Cost },
}

/// One policy's numbers, with a row for each card.
pub(super) trait Weighing {
    fn chosen(&self) -> Option<usize>;
    fn total(&self, row: usize) -> f64;
    fn bar(&self, row: usize) -> Option<Bar>;
    fn parts(&self, row: usize) -> Vec<(&'static str, f64)>;
    fn reasons(&self, row: usize) -> Vec<String>;
    /// The agent that looks best on what is known so far.
    fn favourite(&self) -> Option<usize>;
    fn explanation(&self, chosen: usize) -> String;
}

impl<'a> Router<'a> {
    pub(super) fn weigh(&'a self, job: &'a Job) -> Box<dyn Weighing + 'a> {
        match job.policy {
            Policy::Bayes => Box::new(bayes::weigh(self, job)),
            Policy::Epsilon | Policy::Ucb | Policy::Thompson => Box::new(polis::weigh(self, job)),
        }
    }

    pub fn route(&self, job: &Job) -> Routing {
        let weighing = self.weigh(job);
        let score = |(row, card): (usize, &Card)| {
            let bar = weighing.bar(row);
            let parts = weighing.parts(row).into_iter();
            Score {
                agent: card.agent.clone(),
                total: rounded(weighing.total(row)),
                eligible: bar.is_none(),
                parts: parts.map(|(name, value)| (name.to_owned(), rounded(value))).collect(),
                reasons: (bar.map(|bar| format!("It {}.", bar.words())).into_iter())
                    .chain(weighing.reasons(row))
                    .collect(),
                lessons: self.cited(card, job),
            }
        };
        let mut scores: Vec<_> = self.cards.iter().enumerate().map(score).collect();
        scores.sort_by(|a, b| b.eligible.cmp(&a.eligible).then(b.total.total_cmp(&a.total)));
        let chosen = weighing.chosen();
        Routing {
            policy: job.policy,
            recommendation: chosen.map(|row| self.cards[row].agent.clone()),
            exploration: chosen != weighing.favourite(),
            explanation: match chosen {
                Some(row) => weighing.explanation(row),
                None => self.why_nobody(weighing.as_ref()),
            },
            scores,
            seed: matches!(job.policy, Policy::Epsilon | Policy::Thompson).then_some(job.seed),
        }
    }

    fn why_nobody(&self, weighing: &dyn Weighing) -> String {
        let bars = self.cards.iter().enumerate().take(5);
        let bars = bars
            .filter_map(|(row, it)| Some(format!("{} {}", it.name, weighing.bar(row)?.words())));
        match bars.collect::<Vec<_>>().join("; ") {
            none if none.is_empty() => "Nobody can take this task: the city has no agents.".into(),
            bars => format!("Nobody can take this task: {bars}."),
        }
    }

    /// Each lesson that moves this agent's score on this task, and by how much.
    pub(super) fn effects(&self, card: &Card, job: &Job) -> Vec<(&'a Lesson, f64)> {
        let all = self.lessons.iter().flat_map(|&it| it.effects.iter().map(move |on| (it, on)));
        all.filter(|(_, on)| on.agent == card.agent && on.delta != 0.0)
            .filter(|(_, on)| on.tags.is_empty() || !on.tags.is_disjoint(job.tags))
            // The formula of Polis gives lessons no say on a task without tags.
            .filter(|_| job.policy == Policy::Bayes || !job.tags.is_empty())
            .map(|(lesson, on)| (lesson, on.delta))
            .collect()
    }

    fn cited(&self, card: &Card, job: &Job) -> Vec<LessonId> {
        let mut ids: Vec<_> = self.effects(card, job).iter().map(|it| it.0.id.clone()).collect();
        ids.dedup();
        ids
    }

    /// What the card and the record say of each tag.
    pub(super) fn record_in_words(&self, card: &Card, tags: &Tags) -> Vec<String> {
        let line = |tag| {
            let rated = card.tags.get(tag).map(|rating| format!("rated {rating} of 5"));
            let tally = self.experience.tally(&card.agent, tag);
            let record = match (tally.count, tally.mean()) {
                (1, Some(mean)) => format!("1 task, scored {mean:.0}"),
                (count, Some(mean)) => format!("{count} tasks, scored {mean:.1} on average"),
                (_, None) => "no task yet".to_owned(),
            };
            format!("On “{tag}”: {}; {record}.", rated.as_deref().unwrap_or("not rated"))
        };
        tags.iter().map(line).collect()
    }
}

impl Bar {
    /// Follows the agent's name.
    fn words(&self) -> String {
        match self {
            Self::PassedOver => "was passed over".to_owned(),
            Self::Lacks(mounts) => {
                let mounts: Vec<_> = mounts.iter().map(Slug::as_str).collect();
                format!("lacks a folder that the task needs ({})", mounts.join(", "))
            }
            Self::Away => "is away".to_owned(),
            Self::Dearer { cost, ceiling } => {
                format!("has a {cost} cost, and the task allows {ceiling}")
            }
        }
    }
}

pub(super) fn capped(deltas: impl Iterator<Item = f64>) -> f64 {
    deltas.sum::<f64>().clamp(-LESSON_CAP, LESSON_CAP)
}

/// The first row with the highest value.
pub(super) fn best(values: impl Iterator<Item = (usize, f64)>) -> Option<usize> {
    values.reduce(|best, next| if next.1 > best.1 + 1e-9 { next } else { best }).map(|it| it.0)
}

/// Follows "It".
pub(super) fn doing(availability: Availability) -> &'static str {
    match availability {
        Availability::Idle => "is free",
        Availability::Working => "has other work",
        Availability::Hindered => "cannot work freely just now",
        Availability::Blocked => "is held up",
        Availability::Reviewing => "is reviewing other work",
        Availability::Away => "is away",
    }
}

/// Short enough to read back exactly from JSON, and never a negative zero.
fn rounded(value: f64) -> f64 {
    (value * 1e9).round() / 1e9 + 0.0
}

pub(super) fn normal(lots: &mut fastrand::Rng) -> f64 {
    (-2.0 * (1.0 - lots.f64()).ln()).sqrt() * (std::f64::consts::TAU * lots.f64()).cos()
}
