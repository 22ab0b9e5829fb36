//! The one way from a cage to the network.
//!
//! Each cage has a [`Gate`], which serves the few ports that its programs can connect to. It knows
//! nothing of runtimes or cities: it is told a [`Provider`], and asks an [`Owner`] about the rest.

mod body;
mod chat;
mod dial;
mod gate;
mod key;
mod owner;
mod proxy;
mod refusal;
mod registries;
mod replies;
mod request;
mod rules;
mod tally;
mod tls;
mod traffic;
mod usher;

pub use chat::Chat;
pub use gate::{Caller, Entrance, Gate, Identify, Setup};
pub use key::Key;
pub use owner::{Owner, Permits};
pub use proxy::Proxies;
pub use rules::Provider;
pub use usher::{Ticket, Usher};

/// The host and port of a web address.
pub fn address_of(url: &url::Url) -> Option<city_protocol::network::Address> {
    city_protocol::network::Address::parse(url.host_str()?, url.port_or_known_default()).ok()
}
