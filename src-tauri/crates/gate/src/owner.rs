//! The owner, as a gate knows them.

use std::{fmt, sync::Arc};

use city_protocol::{
    city::Answer,
    network::{Address, Visit},
    permission::Grant,
};
use futures_util::{FutureExt, future::BoxFuture};
use tokio::sync::watch;

use crate::registries;

/// What one agent may reach without a question.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Permits {
    pub grants: Vec<Grant>,
    /// Whether it never asks. That opens the internet, and nothing local.
    pub unasked: bool,
    /// Whether its city is private. That outranks the rest, and closes its provider's hosts too.
    pub private: bool,
}

impl Permits {
    pub fn has_host(&self, address: &Address) -> bool {
        self.grants.iter().any(|grant| match grant {
            Grant::Host { host } => address.matches(host),
            Grant::Registries => registries::include(address),
            _ => false,
        })
    }

    pub fn local_addresses(&self) -> impl Iterator<Item = Address> {
        self.grants.iter().filter_map(|grant| match grant {
            Grant::Local { address } => Address::parse(address, None).ok(),
            _ => None,
        })
    }
}

type Ask = dyn Fn(String) -> BoxFuture<'static, Answer> + Send + Sync;

#[derive(Clone)]
pub struct Owner {
    pub(crate) permits: watch::Receiver<Permits>,
    pub(crate) ask: Arc<Ask>,
    pub(crate) tell: Arc<dyn Fn(Vec<Visit>) + Send + Sync>,
}

impl Owner {
    /// `ask` is given a host, and its future is dropped when the question is withdrawn. `tell` is
    /// given what has passed since it was last called, so the bytes of one host add up.
    pub fn new<F>(
        permits: watch::Receiver<Permits>,
        ask: impl Fn(String) -> F + Send + Sync + 'static,
        tell: impl Fn(Vec<Visit>) + Send + Sync + 'static,
    ) -> Self
    where
        F: Future<Output = Answer> + Send + 'static,
    {
        Self { permits, ask: Arc::new(move |host| ask(host).boxed()), tell: Arc::new(tell) }
    }

    /// One who cannot be asked, as during a check of a runtime.
    pub fn absent(permits: Permits) -> Self {
        Self::new(watch::channel(permits).1, |_| async { Answer::Deny }, drop)
    }
}

/// What the owner permits changes under a running gate, so it never tells two launches apart.
impl PartialEq for Owner {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl fmt::Debug for Owner {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Owner").field(&*self.permits.borrow()).finish()
    }
}
