//! Which formulas a change reaches, through any number of others.

use std::collections::HashMap;

use super::Job;
use crate::area::Area;

/// An area that is no taller is found by its rows, and one that is no wider by its columns.
const NARROW: u32 = 8;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Shelf {
    Row(u32),
    Column(u32),
    Rest,
}

/// It gives each formula once, so that a long chain costs no more than its length.
pub struct Readers<'a> {
    jobs: &'a [Job],
    shelves: HashMap<(usize, Shelf), Vec<(Area, usize)>>,
    pub reached: Vec<bool>,
}

impl<'a> Readers<'a> {
    pub fn new(jobs: &'a [Job]) -> Self {
        let mut shelves = HashMap::<_, Vec<_>>::new();
        for (number, job) in jobs.iter().enumerate() {
            for (sheet, area) in &job.resolved.reads {
                let on: Vec<_> = match () {
                    () if area.bottom.saturating_sub(area.top) < NARROW => {
                        (area.top..=area.bottom).map(Shelf::Row).collect()
                    }
                    () if area.right - area.left < NARROW => {
                        (area.left..=area.right).map(Shelf::Column).collect()
                    }
                    () => vec![Shelf::Rest],
                };
                for shelf in on {
                    shelves.entry((*sheet, shelf)).or_default().push((*area, number));
                }
            }
        }
        Self { jobs, shelves, reached: vec![false; jobs.len()] }
    }

    /// Reaches these formulas, and all that read them.
    pub fn add(&mut self, is_wanted: impl Fn(&Job) -> bool) {
        let mut areas = Vec::new();
        for (job, reached) in self.jobs.iter().zip(&mut self.reached) {
            if is_wanted(job) && !std::mem::replace(reached, true) {
                areas.push((job.sheet, job.area()));
            }
        }
        self.spread(areas);
    }

    /// Reaches all that read these cells.
    pub fn spread(&mut self, mut areas: Vec<(usize, Area)>) {
        while let Some((sheet, changed)) = areas.pop() {
            let rows = (changed.top..=changed.bottom).map(Shelf::Row);
            for shelf in
                rows.chain((changed.left..=changed.right).map(Shelf::Column)).chain([Shelf::Rest])
            {
                let Some(entries) = self.shelves.get_mut(&(sheet, shelf)) else { continue };
                for (_, number) in entries.extract_if(.., |(area, _)| area.meets(&changed)) {
                    if !std::mem::replace(&mut self.reached[number], true) {
                        areas.push((self.jobs[number].sheet, self.jobs[number].area()));
                    }
                }
            }
        }
    }

    pub fn all(&self) -> impl Iterator<Item = &'a Job> {
        self.jobs.iter().zip(&self.reached).filter(|it| *it.1).map(|it| it.0)
    }
}
