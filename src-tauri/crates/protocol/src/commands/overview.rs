//! What the owner should know: the inbox over all cities, what they missed, and the core's log.

use crate::{Nothing, health, overview};

commands! {
    OverviewCall {
        /// List all that waits for the owner, in every city.
        InboxGet "inbox.get" (Nothing) -> overview::Inbox, Owner (repeatable);
        /// Sum up what happened in the request's city since `away.seen`. Null if nothing did.
        AwayGet "away.get" (Nothing) -> Option<overview::Away>, Owner (repeatable);
        /// Say that the owner has seen all that has happened in the request's city.
        AwaySeen "away.seen" (Nothing) -> Nothing, Owner (repeatable);
        /// Check this computer and the request's city, and list what is wrong.
        HealthCheck "health.check" (health::CheckHealth) -> health::Health, Owner (repeatable);
        /// Show the end of the core's log.
        CoreLog "core.log" (Nothing) -> overview::LogEnd, Owner (repeatable);
    }
}
