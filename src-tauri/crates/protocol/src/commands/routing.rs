//! Capability cards, track records, and the choice of an agent for a task.

use crate::{
    Nothing,
    agent::WhichAgent,
    routing::{self, RouteTask, Routing, StampedCard},
};

commands! {
    RoutingCall {
        /// List the capability cards of the agents that can be given tasks.
        CardList "card.list" (Nothing) -> Vec<StampedCard>, Anyone (repeatable);
        /// Show an agent's capability card.
        CardShow "card.show" (WhichAgent) -> StampedCard, Anyone (repeatable);
        /// Change an agent's capability card.
        CardSet "card.set" (routing::SetCard) -> StampedCard, Owner;
        /// Say whom the router would give a task to, and why. Nothing changes.
        RoutingExplain "routing.explain" (RouteTask) -> Routing, Anyone (repeatable);
        /// Give a task to the agent that the router chooses.
        RoutingApply "routing.apply" (RouteTask) -> Routing, Chair;
        /// Show each agent's card and results.
        RoutingRecords "routing.records" (Nothing) -> routing::TrackRecords, Chair (repeatable);
        /// Choose the city's policy, and whether self-scores are trusted.
        RoutingSet "routing.set" (routing::SetRouting) -> routing::RoutingSettings, Owner;
    }
}
