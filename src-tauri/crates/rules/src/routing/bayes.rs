//! The default policy: the quality to expect, and the benefit of the doubt.

use city_protocol::routing::{Availability, Card, Tag};

use super::{
    Bar, Job, Router,
    experience::UNTAGGED,
    posterior::{self, Block},
    router::{Weighing, best, capped, doing},
};
use crate::prelude::*;

/// The share of its doubt that counts in an agent's favour, so that the untried get a turn.
const OPTIMISM: f64 = 0.75;
/// What a card's silence counts as, on a tag that another card rates.
const UNRATED: f64 = 1.5;
/// A lesson's effect is a share of the whole scale.
const POINTS: f64 = 5.0;
/// After this many later results, a lesson counts half.
const LESSON_HALF_LIFE: f64 = 5.0;

pub struct Beliefs<'a> {
    router: &'a Router<'a>,
    job: &'a Job<'a>,
    rows: Vec<Row>,
    trust: f64,
}

struct Row {
    expected: f64,
    bonus: f64,
    lessons: f64,
    availability: f64,
}

pub fn weigh<'a>(router: &'a Router, job: &'a Job) -> Beliefs<'a> {
    let ratings = || router.cards.iter().flat_map(|card| &card.tags);
    let rated: BTreeSet<_> = ratings().map(|(tag, _)| tag).collect();
    let mean = ratings().map(|(_, &it)| f64::from(it)).sum::<f64>() / ratings().count() as f64;
    let block = |card: &Card| {
        let z_of = |tag: &Tag| match card.tags.get(tag) {
            Some(&rating) => f64::from(rating) - mean,
            None if rated.contains(tag) => UNRATED - mean,
            None => 0.0,
        };
        let history = router.experience.of(&card.agent);
        let mut z = vec![0.0; history.cells.len() + 1];
        history.cells.iter().for_each(|(tag, &cell)| z[cell] = z_of(tag));
        let mut task = Vec::from_iter(job.tags.is_empty().then_some(UNTAGGED));
        for tag in job.tags {
            task.push(history.cells.get(tag).copied().unwrap_or_else(|| {
                z.push(z_of(tag));
                z.len() - 1
            }));
        }
        Block::new(history, &z, &task)
    };
    let blocks: Vec<_> = router.cards.iter().map(block).collect();
    let city = posterior::city(&blocks);
    let rows = router.cards.iter().zip(&blocks).map(|(card, block)| {
        let forecast = block.forecast(city);
        Row {
            expected: forecast.quality,
            bonus: OPTIMISM * forecast.doubt,
            lessons: POINTS * lessons(router, job, card),
            availability: match card.availability {
                Availability::Idle | Availability::Away => 0.0,
                Availability::Working | Availability::Reviewing => -0.25,
                Availability::Hindered => -0.5,
                Availability::Blocked => -1.0,
            },
        }
    });
    Beliefs { router, job, rows: rows.collect(), trust: city[1] }
}

fn lessons(router: &Router, job: &Job, card: &Card) -> f64 {
    let effects = router.effects(card, job);
    if effects.is_empty() {
        return 0.0;
    }
    let times = router.experience.of(&card.agent).times(job.tags);
    capped(effects.into_iter().map(|(lesson, delta)| {
        let since = times.len() - times.partition_point(|at| *at <= lesson.filed_at);
        delta * 0.5_f64.powf(since as f64 / LESSON_HALF_LIFE)
    }))
}

impl Beliefs<'_> {
    fn eligible(&self) -> impl Iterator<Item = usize> {
        (0..self.rows.len()).filter(|&row| self.bar(row).is_none())
    }

    fn trust_in_words(&self) -> String {
        match self.trust {
            trust if trust >= 0.15 => {
                format!("Ratings are believed so far: each point counts {trust:.1}.")
            }
            trust if trust > -0.15 => "Ratings have said little so far, so results decide.".into(),
            _ => "Higher ratings have gone with worse results so far.".into(),
        }
    }
}

impl Weighing for Beliefs<'_> {
    fn chosen(&self) -> Option<usize> {
        best(self.eligible().map(|row| (row, self.total(row))))
    }

    fn favourite(&self) -> Option<usize> {
        best(self.eligible().map(|row| (row, self.total(row) - self.rows[row].bonus)))
    }

    fn total(&self, row: usize) -> f64 {
        let Row { expected, bonus, lessons, availability } = self.rows[row];
        expected + bonus + lessons + availability
    }

    fn bar(&self, row: usize) -> Option<Bar> {
        let card = &self.router.cards[row];
        let (cost, ceiling) = (card.facts.cost, self.job.ceiling);
        (self.job.barred.get(&card.agent).cloned())
            .or((card.availability == Availability::Away).then_some(Bar::Away))
            .or((cost > ceiling).then_some(Bar::Dearer { cost, ceiling }))
    }

    fn parts(&self, row: usize) -> Vec<(&'static str, f64)> {
        let Row { expected, bonus, lessons, availability } = self.rows[row];
        vec![
            ("expected", expected),
            ("uncertainty", bonus),
            ("lessons", lessons),
            ("availability", availability),
        ]
    }

    fn reasons(&self, row: usize) -> Vec<String> {
        let card = &self.router.cards[row];
        let Row { expected, bonus, lessons, availability } = self.rows[row];
        let mut reasons = self.router.record_in_words(card, self.job.tags);
        reasons.push(format!(
            "Expected quality {expected:.2}, and {bonus:+.2} for what is not yet known of it."
        ));
        reasons.extend((lessons != 0.0).then(|| format!("Lessons count {lessons:+.2}.")));
        let doing = doing(card.availability);
        reasons.extend((availability != 0.0).then(|| format!("It {doing}: {availability:+.2}.")));
        reasons
    }

    fn explanation(&self, chosen: usize) -> String {
        let name = |row: usize| &self.router.cards[row].name;
        let (who, total) = (name(chosen), self.total(chosen));
        let others = self.eligible().filter(|&row| row != chosen);
        let standing = match best(others.map(|row| (row, self.total(row)))) {
            None => format!("{who} is the only agent that can take this task"),
            Some(next) if total - self.total(next) < 0.005 => {
                format!("{who} and {} are level at {total:.2}. {who} comes first", name(next))
            }
            Some(next) => {
                format!(
                    "{who} scores {total:.2}, ahead of {} at {:.2}",
                    name(next),
                    self.total(next)
                )
            }
        };
        let expected = self.rows[chosen].expected.clamp(1.0, 5.0);
        let mut words = vec![format!("{standing}, and is expected to earn {expected:.1} of 5.")];
        if let Some(favourite) = self.favourite().filter(|&row| row != chosen) {
            let other = name(favourite);
            words.push(format!("{other} looks better so far, but less is known of {who}."));
        }
        if !self.job.tags.is_empty() {
            words.push(self.trust_in_words());
        }
        words.join(" ")
    }
}
