//! What the map draws.

use city_protocol::{commands::MapCall, committee::Verdict, map::CityMap};

use super::prelude::*;

pub fn answer_map(city: &mut Effects, _: &Caller, call: MapCall) -> Result<Reply> {
    match call {
        MapCall::MapGet(_, reply) => reply.with(map(city)).map(Reply::Now),
    }
}

fn map(city: &mut Effects) -> CityMap {
    let verified_work = verified_work(city);
    let files = city.refresh();
    let mut faults = Vec::new();
    CityMap {
        goal: files.goal_title(),
        districts: files.districts(&mut faults),
        gates: files.gates(&mut faults),
        verified_work,
        faults,
    }
}

/// What makes a building grow: each decision that passed its check counts once for whoever
/// carried it out or gave decisive evidence.
fn verified_work(city: &CityView) -> BTreeMap<Slug, u32> {
    let decisions = city.committees().values().flat_map(|it| &it.committee.record().decisions);
    let passed = decisions.filter(|decision| {
        decision.verification.as_ref().is_some_and(|check| check.result == Verdict::Pass)
    });
    let mut counts = BTreeMap::new();
    for decision in passed {
        let credited = decision.decisive_contributors.iter().chain([&decision.executor]);
        for agent in credited.collect::<BTreeSet<_>>() {
            *counts.entry(agent.clone()).or_default() += 1;
        }
    }
    counts
}
