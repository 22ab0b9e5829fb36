//! Which mounts an agent can reach.

use city_store::Attachments;

use super::{features::FEATURES, turns::attachments, view::CityView};
use crate::prelude::*;

/// An agent's mounts, while the features have their say on them.
pub struct Reach<'a> {
    pub agent: &'a Slug,
    /// An external agent is in none.
    pub conversation: Option<&'a ConversationId>,
    pub mounts: Vec<Mount>,
}

impl Reach<'_> {
    pub fn make_read_only(&mut self) {
        self.mounts.iter_mut().for_each(|mount| mount.access = Access::Read);
    }
}

/// An agent's own mounts, the files that it was sent, and what it is lent for a conversation.
pub fn reach(city: &CityView, agent: &Slug, conversation: Option<&ConversationId>) -> Vec<Mount> {
    let mut reach = Reach { agent, conversation, mounts: Vec::new() };
    if let Some(agent) = city.agent(agent) {
        let attached = attachments::mount(&Attachments::of(city.private_folder()), agent);
        reach.mounts.extend(agent.mounts.iter().cloned().chain(attached));
    }
    let is_a_vote = conversation.is_some_and(|it| matches!(it.kind(), "motion" | "amendment"));
    if is_a_vote && !agent.is_seat() {
        reach.make_read_only();
    }
    // A feature that cannot read its journal may have had a reason to keep the agent from writing.
    if FEATURES.iter().filter(|feature| feature.reach(city, &mut reach).is_err()).count() > 0 {
        reach.make_read_only();
    }
    reach.mounts
}

/// A mount as it is lent to an agent that has `own`: to read, and under a name that is free.
pub fn lend(mount: &Mount, own: &[Mount]) -> Option<Mount> {
    let short: String = mount.name.as_str().chars().take(60).collect();
    let others = (1..=own.len() + 1).filter_map(|n| format!("result-{n}-{short}").parse().ok());
    let mut names = [mount.name.clone()].into_iter().chain(others);
    let name = names.find(|name| own.iter().all(|mount| mount.name != *name))?;
    Some(Mount { name, access: Access::Read, ..mount.clone() })
}
