//! What a committee's members can do with mounts.

use city_protocol::{
    DeliberationId, Slug,
    agent::{Access, Mount},
    committee::Status,
};

use crate::city::{features::worktrees, reach::renamed, view::CityView};

/// The executor's mounts that `verifier` may read until its verdict, and does not have itself.
pub fn lent(city: &CityView, verifier: &Slug, committee: &DeliberationId) -> Vec<Mount> {
    let borrowed = || {
        let committee = &city.committees().get(committee)?.committee;
        let decision = committee.latest_decision().filter(|decision| {
            committee.record().status == Status::Verifying && decision.verifier == *verifier
        })?;
        let (result, own) = (&decision.submission.as_ref()?.mounts, &city.agent(verifier)?.mounts);
        let mut theirs = city.agent(&decision.executor)?.mounts.clone();
        if let Some(task) = &decision.task_id {
            worktrees::move_to_worktrees(city, task, &mut theirs);
        }
        let lent = theirs.iter().filter(|mount| result.contains(&mount.name)).filter_map(|mount| {
            let name = match own.iter().find(|own| own.name == mount.name) {
                Some(own) if own.target == mount.target => return None,
                Some(_) => renamed(&mount.name, own)?,
                None => mount.name.clone(),
            };
            Some(Mount { name, access: Access::Read, ..mount.clone() })
        });
        Some(lent.collect())
    };
    borrowed().unwrap_or_default()
}
