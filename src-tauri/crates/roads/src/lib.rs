//! Invitations, sealed letters and the relay.
//!
//! It reads no keychain and no city: the core hands it [`Keys`] and a [`Credential`].

mod connection;
mod credential;
mod invitation;
mod keys;
mod line;
mod mail;
mod names;
pub mod relay;
mod seal;
#[cfg(test)]
mod tests;

pub use connection::{Connection, Delivery};
pub use credential::{Credential, Membership};
pub use invitation::{Invitation, MAX_INVITATION_BYTES};
pub use keys::{Keys, safety_code};
pub use seal::Opened;
