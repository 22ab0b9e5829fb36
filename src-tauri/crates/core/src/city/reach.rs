//! Which mounts an agent can reach.

use city_protocol::{
    ConversationId, Slug,
    agent::{Access, Mount},
};

use super::{OpenCity, features::FEATURES, turns};

/// An agent's own mounts, the files that it was sent, and what it is lent for a conversation.
pub fn reach(city: &OpenCity, agent: &Slug, conversation: Option<&ConversationId>) -> Vec<Mount> {
    let mut mounts = city.agent(agent).map(|agent| agent.mounts.clone()).unwrap_or_default();
    mounts.extend(turns::attached_mount(city, agent));
    let is_a_vote = conversation.is_some_and(|it| matches!(it.kind(), "motion" | "amendment"));
    if is_a_vote && !agent.is_seat() {
        mounts.iter_mut().for_each(|mount| mount.access = Access::Read);
    }
    FEATURES
        .iter()
        .for_each(|feature| feature.reach(city.view(), agent, conversation, &mut mounts));
    mounts
}

/// The mounts on an agent's card, where they are for this conversation: a task has worktrees.
pub fn own_mounts(city: &OpenCity, agent: &Slug, conversation: &ConversationId) -> Vec<Mount> {
    let own = city.agent(agent).map(|agent| agent.mounts.as_slice()).unwrap_or_default();
    let mut mounts = reach(city, agent, Some(conversation));
    mounts.retain(|mount| own.iter().any(|own| own.name == mount.name));
    mounts
}

pub fn renamed(name: &Slug, own: &[Mount]) -> Option<Slug> {
    let name: String = name.as_str().chars().take(60).collect();
    let candidates = (1..=own.len() + 1).filter_map(|n| format!("result-{n}-{name}").parse().ok());
    candidates.into_iter().find(|candidate| own.iter().all(|mount| mount.name != *candidate))
}
