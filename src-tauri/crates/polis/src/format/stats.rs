//! `contracts/routing_stats.yml`, from which the Polis tool routes. Our router never reads it.

use std::collections::BTreeMap;

use city_protocol::{
    Time,
    routing::{Tag, Tags},
};
use city_rules::routing::{Tally, confidence};
use serde::{Serialize, Serializer};

use crate::time;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Stats {
    pub explore_rate: f64,
    /// Each tag's citizens, in the order of their first result.
    tags: BTreeMap<Tag, Vec<Cell>>,
    updated: Option<Time>,
}

#[derive(Debug, Clone, PartialEq)]
struct Cell {
    citizen: String,
    count: u32,
    quality: f64,
    minutes: f64,
    last: Time,
}

impl Cell {
    fn mean(&self) -> f64 {
        self.quality / f64::from(self.count)
    }
}

/// Of equals, the first.
fn leader(cells: &[Cell]) -> Option<&Cell> {
    cells.iter().min_by(|a, b| b.mean().total_cmp(&a.mean()))
}

fn rounded(number: f64) -> f64 {
    (number * 1000.0).round() / 1000.0
}

impl Stats {
    pub fn add(&mut self, citizen: &str, tags: &Tags, quality: u8, minutes: Option<u32>, at: Time) {
        let (quality, minutes) = (f64::from(quality), f64::from(minutes.unwrap_or(30).max(1)));
        self.updated = self.updated.max(Some(at));
        for tag in tags {
            let cells = self.tags.entry(tag.clone()).or_default();
            match cells.iter_mut().find(|cell| cell.citizen == citizen) {
                Some(cell) => {
                    (cell.count, cell.last) = (cell.count + 1, cell.last.max(at));
                    (cell.quality, cell.minutes) = (cell.quality + quality, cell.minutes + minutes);
                }
                None => {
                    let citizen = citizen.to_owned();
                    cells.push(Cell { citizen, count: 1, quality, minutes, last: at });
                }
            }
        }
    }

    /// Each tag, with the citizen that has the best mean on it and that mean.
    pub fn leaders(&self) -> impl Iterator<Item = (&Tag, &str, f64)> {
        let leaders = self.tags.iter().filter_map(|(tag, cells)| Some((tag, leader(cells)?)));
        leaders.map(|(tag, cell)| (tag, cell.citizen.as_str(), cell.mean()))
    }

    pub fn fields(&self) -> impl Serialize {
        let tags = self.tags.iter().filter_map(|(tag, cells)| {
            let tallies = cells.iter().map(|it| Tally { count: it.count, sum: it.quality });
            let fields = TagFields {
                citizens: cells,
                leader: &leader(cells)?.citizen,
                leader_confidence: rounded(confidence(tallies.collect())),
            };
            Some((tag, fields))
        });
        Fields {
            last_updated: self.updated.map(|at| time::utc(at, "%Y-%m-%d %H:%M:%S")),
            explore_rate: self.explore_rate,
            tags: tags.collect(),
        }
    }
}

#[derive(Serialize)]
struct Fields<'a> {
    last_updated: Option<String>,
    explore_rate: f64,
    tags: BTreeMap<&'a Tag, TagFields<'a>>,
}

#[derive(Serialize)]
struct TagFields<'a> {
    #[serde(serialize_with = "by_citizen")]
    citizens: &'a [Cell],
    leader: &'a str,
    leader_confidence: f64,
}

#[derive(Serialize)]
struct CellFields {
    contracts_completed: u32,
    avg_quality_score: f64,
    avg_actual_minutes: f64,
    last_completed: String,
}

fn by_citizen<S: Serializer>(cells: &[Cell], to: S) -> Result<S::Ok, S::Error> {
    let fields = |cell: &Cell| CellFields {
        contracts_completed: cell.count,
        avg_quality_score: rounded(cell.mean()),
        avg_actual_minutes: rounded(cell.minutes / f64::from(cell.count)),
        last_completed: time::local(cell.last),
    };
    to.collect_map(cells.iter().map(|cell| (&cell.citizen, fields(cell))))
}
