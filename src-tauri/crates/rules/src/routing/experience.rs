//! What settled tasks have shown, summed so that its size follows the tags in use.

use city_protocol::routing::{Tag, Tags};

use crate::{prelude::*, task::Outcome};

/// Which scores are learnt from.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Evidence {
    /// Those that someone other than the agent gave.
    Checked,
    All,
    /// The one with which each task ended, whoever gave it. Polis knows no other.
    Settlements,
}

#[derive(Debug, Default)]
pub struct Experience {
    histories: BTreeMap<Slug, History>,
    outcomes_read: usize,
}

/// One agent's results. Each tag that it has worked on has a cell, and [`UNTAGGED`] comes first.
#[derive(Debug, Default)]
pub(super) struct History {
    pub cells: BTreeMap<Tag, usize>,
    /// For each set of cells that some task had.
    pub tallies: BTreeMap<Vec<usize>, Tally>,
    by_tag: BTreeMap<Tag, Tally>,
    results: Vec<(Time, Vec<usize>)>,
}

pub(super) const UNTAGGED: usize = 0;

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Tally {
    pub count: u32,
    pub sum: f64,
}

impl Tally {
    pub fn mean(self) -> Option<f64> {
        (self.count > 0).then(|| self.sum / f64::from(self.count))
    }

    fn add(&mut self, quality: u8) {
        self.count += 1;
        self.sum += f64::from(quality);
    }
}

/// How sure it is that the best of these leads, from 0 with no result to nearly 1.
pub fn confidence(tallies: Vec<Tally>) -> f64 {
    let count: u32 = tallies.iter().map(|tally| tally.count).sum();
    let mut means: Vec<_> = tallies.into_iter().filter_map(Tally::mean).collect();
    means.sort_by(|a, b| b.total_cmp(a));
    let gap = match means[..] {
        [] => return 0.0,
        [alone] => alone / 5.0,
        [first, second, ..] => first - second,
    };
    1.0 / (1.0 + (-gap * f64::from(count).sqrt() / 3.0).exp())
}

static NONE: History = History {
    cells: BTreeMap::new(),
    tallies: BTreeMap::new(),
    by_tag: BTreeMap::new(),
    results: Vec::new(),
};

impl Experience {
    /// `outcomes` begins with all that it was given before.
    pub fn catch_up(&mut self, outcomes: &[Outcome], evidence: Evidence) {
        let counts = |outcome: &&Outcome| match evidence {
            Evidence::Checked => outcome.verified,
            Evidence::All => true,
            Evidence::Settlements => outcome.settles,
        };
        for outcome in outcomes.iter().skip(self.outcomes_read).filter(counts) {
            self.learn(&outcome.agent, &outcome.tags, outcome.quality, outcome.at);
        }
        self.outcomes_read = outcomes.len();
    }

    pub fn learn(&mut self, agent: &Slug, tags: &Tags, quality: u8, at: Time) {
        let history = self.histories.entry(agent.clone()).or_default();
        let mut cells = Vec::new();
        for tag in tags {
            let next = history.cells.len() + 1;
            cells.push(*history.cells.entry(tag.clone()).or_insert(next));
            history.by_tag.entry(tag.clone()).or_default().add(quality);
        }
        cells.extend(tags.is_empty().then_some(UNTAGGED));
        history.tallies.entry(cells.clone()).or_default().add(quality);
        history.results.push((at, cells));
    }

    /// Every tag of a task is credited with its whole result.
    pub fn tally(&self, agent: &Slug, tag: &Tag) -> Tally {
        self.of(agent).by_tag.get(tag).copied().unwrap_or_default()
    }

    pub fn tags(&self, agent: &Slug) -> impl Iterator<Item = &Tag> {
        self.of(agent).cells.keys()
    }

    pub(super) fn leader_confidence(&self, tag: &Tag) -> f64 {
        confidence(self.histories.keys().map(|agent| self.tally(agent, tag)).collect())
    }

    pub(super) fn of(&self, agent: &Slug) -> &History {
        self.histories.get(agent).unwrap_or(&NONE)
    }
}

impl History {
    /// When each result on any of these tags came, in order.
    pub fn times(&self, tags: &Tags) -> Vec<Time> {
        let mut wanted: Vec<_> = tags.iter().filter_map(|tag| self.cells.get(tag)).collect();
        wanted.extend(tags.is_empty().then_some(&UNTAGGED));
        let like =
            self.results.iter().filter(|(_, cells)| cells.iter().any(|it| wanted.contains(&it)));
        let mut times: Vec<_> = like.map(|(at, _)| *at).collect();
        times.sort();
        times
    }
}
