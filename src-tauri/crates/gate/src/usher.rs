//! Whoever has a say in the tunnels by which a sign-in is renewed.

use city_protocol::network::Address;
use futures_util::future::BoxFuture;

/// Kept for as long as its tunnel is open.
pub type Ticket = Box<dyn Send>;

/// It is asked only about tunnels to the provider that the rules allow.
pub trait Usher: Send + Sync {
    /// The tunnel waits for the answer, and with `None` carries nothing.
    fn admit<'a>(&'a self, address: &'a Address) -> BoxFuture<'a, Option<Ticket>>;

    /// The address could not be reached.
    fn missed(&self, address: &Address);
}
