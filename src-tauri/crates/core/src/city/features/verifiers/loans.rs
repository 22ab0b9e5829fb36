//! What a committee's verifier is lent.

use city_protocol::committee::Status;

use crate::city::{
    features::{prelude::*, worktrees},
    reach::lend,
};

/// The executor's mounts that `verifier` may read until its verdict, and does not have itself.
pub fn lent(city: &CityView, verifier: &Slug, committee: &DeliberationId) -> Result<Vec<Mount>> {
    let committee = city.committees().get(committee).map(|loaded| &loaded.committee);
    let committee = committee.filter(|it| it.record().status == Status::Verifying);
    let decision =
        committee.and_then(|it| it.latest_decision()).filter(|it| it.verifier == *verifier);
    let parties =
        decision.and_then(|it| Some((it, city.agent(&it.executor)?, city.agent(verifier)?)));
    let Some((decision, executor, Agent { mounts: own, .. })) = parties else {
        return Ok(Vec::new());
    };
    let mut theirs = executor.mounts.clone();
    if let Some(task) = &decision.task_id {
        worktrees::move_to_worktrees(city, city.recorded()?, task, &mut theirs);
    }
    theirs.retain(|mount| {
        decision.submission.iter().any(|result| result.mounts.contains(&mount.name))
            && own.iter().all(|own| (&own.name, &own.target) != (&mount.name, &mount.target))
    });
    Ok(theirs.iter().filter_map(|mount| lend(mount, own)).collect())
}
