//! What things are called on the relay. Its configuration and its clients must agree.

use city_protocol::Slug;

/// The prefix under which an owner's account is lent a little of JetStream's API.
pub const API: &str = "relay";

pub fn stream(mailbox: &Slug) -> String {
    format!("MB_{mailbox}")
}

pub fn inbox(mailbox: &Slug) -> String {
    format!("_IN_{mailbox}")
}

pub fn subject(to: &str, from: &str) -> String {
    format!("road.{to}.{from}")
}
