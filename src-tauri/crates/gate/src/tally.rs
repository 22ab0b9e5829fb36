//! What has passed a gate since it was last asked.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::{Mutex, MutexGuard, PoisonError},
};

use city_protocol::network::{Passage, Visit};
use tokio::sync::Notify;

/// For each sort of passage in a turn, so that refusals cannot crowd out what was reached.
const MAX_HOSTS: usize = 500;
const THE_REST: &str = "other hosts";

#[derive(Default)]
pub struct Tally {
    counts: Mutex<Counts>,
    grown: Notify,
}

#[derive(Default)]
struct Counts {
    named: BTreeMap<Passage, BTreeSet<String>>,
    unreported: BTreeMap<(String, Passage), u64>,
}

impl Tally {
    fn counts(&self) -> MutexGuard<'_, Counts> {
        self.counts.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn add(&self, host: &str, passage: Passage, sent: usize) {
        let mut counts = self.counts();
        let named = counts.named.entry(passage).or_default();
        if named.len() < MAX_HOSTS && !named.contains(host) {
            named.insert(host.to_owned());
        }
        let host = if named.contains(host) { host } else { THE_REST };
        *counts.unreported.entry((host.to_owned(), passage)).or_default() += sent as u64;
        self.grown.notify_one();
    }

    pub async fn grown(&self) {
        self.grown.notified().await;
    }

    pub fn take(&self) -> Vec<Visit> {
        let counts = std::mem::take(&mut self.counts().unreported);
        counts.into_iter().map(|((host, passage), sent)| Visit { host, passage, sent }).collect()
    }

    pub fn begin_turn(&self) {
        self.counts().named.clear();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flood_of_refused_names_is_summed_up_and_hides_no_host_that_was_reached() {
        let tally = Tally::default();
        (0..2 * MAX_HOSTS).for_each(|n| tally.add(&format!("{n}.test"), Passage::Refused, 0));
        [3, 4].into_iter().for_each(|sent| tally.add("shop.test", Passage::Reached, sent));
        let visits = tally.take();
        assert_eq!(visits.len(), MAX_HOSTS + 2);
        let shop = Visit { host: "shop.test".into(), passage: Passage::Reached, sent: 7 };
        assert!(visits.contains(&shop) && tally.take().is_empty());
    }
}
