//! Keeping the owner signed in.
//!
//! A subscription's refresh token works once. So it must be spent by one program, which holds the
//! latest one, lives to hear the answer and can save it where the owner's terminal will look.
//!
//! A cage shows one file of the runtime's folder. It shares no lock, cannot replace that file, and
//! keeps the old one when the owner's terminal does. So the gate has every renewal wait here.

mod session;
mod store;

use std::{
    collections::HashMap,
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, AtomicU32, Ordering::SeqCst},
    },
    time::Duration,
};

use city_gate::{Ticket, Usher};
use city_protocol::{Code, Error, agent::Runtime, network::Address};
use futures_util::{FutureExt, future::BoxFuture};
use tokio::{
    sync::Mutex as Turnstile,
    time::{sleep, timeout},
};
use tokio_util::sync::CancellationToken;

use self::store::{Look, Store};
pub use self::{session::Renewing, store::claudes_lock};
use crate::{Launch, Program, cause::Cause, locked};

/// The runtimes themselves give up on a renewal after this long.
pub const RENEWAL_LIMIT: Duration = Duration::from_secs(30);
pub const LOOK_EVERY: Duration = Duration::from_millis(25);
/// How long a runtime may take to save a sign-in after its tunnel has closed.
const SAVING_LIMIT: Duration = Duration::from_secs(3);

fn hosts(runtime: &Runtime) -> &'static [&'static str] {
    match runtime {
        Runtime::Claude => &["platform.claude.com"],
        Runtime::Codex | Runtime::OpenCode => &["auth.openai.com"],
        Runtime::Kimi => &["auth.kimi.com", "auth.kimi.ai"],
        Runtime::Gemini => &["oauth2.googleapis.com"],
        Runtime::Acp(_) | Runtime::Terminal(_) | Runtime::External => &[],
    }
}

/// Runs the runtime with no cage and no prompt, so that it renews as in the owner's terminal.
/// It is told whether the token was refused before its time.
pub type Outside = Box<dyn Fn(bool) -> BoxFuture<'static, ()> + Send + Sync>;

/// What all the launches of each runtime share.
#[derive(Default)]
pub struct Renewals(Mutex<HashMap<String, Arc<Shared>>>);

#[derive(Default)]
struct Shared {
    /// Held for the whole of a renewal.
    turnstile: Arc<Turnstile<()>>,
    /// How many runs outside have ended.
    runs: AtomicU32,
    /// The sign-in for which one was last made ahead of a start.
    tried: Mutex<Option<u64>>,
}

impl Renewals {
    /// `None` for a launch that uses no sign-in of the owner's.
    pub fn of(&self, launch: &Launch, program: &Program, outside: Outside) -> Option<Arc<Renewal>> {
        let store = Store::of(&launch.runtime, &program.command())
            .filter(|_| launch.key.is_none() && !launch.private)?;
        Some(Arc::new(Renewal {
            shared: locked(&self.0).entry(launch.runtime.to_string()).or_default().clone(),
            runtime: launch.runtime.clone(),
            seen: Arc::new(Mutex::new(store.look())),
            store: Arc::new(store),
            outside,
            passing: Arc::default(),
            is_unreached: AtomicBool::new(false),
        }))
    }

    /// Waits for those that are under way.
    pub async fn finish(&self) {
        let all: Vec<_> = locked(&self.0).values().cloned().collect();
        for shared in all {
            let _ = timeout(RENEWAL_LIMIT, shared.turnstile.lock()).await;
        }
    }
}

/// One launch's part.
pub struct Renewal {
    runtime: Runtime,
    shared: Arc<Shared>,
    store: Arc<Store>,
    outside: Outside,
    /// The sign-in that its runtime has.
    seen: Arc<Mutex<Look>>,
    /// Held while its own runtime renews, and by whoever must not let it begin to.
    passing: Arc<Turnstile<()>>,
    /// Whether its last try to renew found no network.
    is_unreached: AtomicBool,
}

impl Renewal {
    /// To be called before each start. With no cage there is no gate, so what is due is renewed
    /// first. So is Gemini's, which would otherwise be started twice.
    pub async fn prepare(&self, caged: bool) {
        let now = self.store.look();
        *locked(&self.seen) = now;
        if now.is_due() && (!caged || self.runtime == Runtime::Gemini) {
            let is_new = std::mem::replace(&mut *locked(&self.shared.tried), now.mark) != now.mark;
            match is_new {
                true => self.renew_outside().await,
                false => drop(self.shared.turnstile.lock().await),
            }
            *locked(&self.seen) = self.store.look();
        }
    }

    /// Kimi's cage has the whole folder and the lock, and it reads them afresh each time.
    pub fn is_outdated(&self) -> bool {
        self.runtime != Runtime::Kimi && has_changed(&self.store, &locked(&self.seen))
    }

    /// A runtime says that it is signed out when it merely could not ask for a new token.
    pub fn explain(&self, error: Error) -> Error {
        match error.code == Code::SignedOut && self.is_unreached.load(SeqCst) {
            true => Cause::Offline.error(&self.runtime, ""),
            false => error,
        }
    }

    /// It goes on if the caller is dropped, and is left out if another has just been made.
    async fn renew_outside(&self) {
        let runs = self.shared.runs.load(SeqCst);
        let turn = self.shared.turnstile.clone().lock_owned().await;
        if self.is_outdated() || self.shared.runs.load(SeqCst) != runs {
            return;
        }
        let is_early = !locked(&self.seen).is_due();
        let (run, shared) = ((self.outside)(is_early), self.shared.clone());
        let finished = tokio::spawn(async move {
            run.await;
            shared.runs.fetch_add(1, SeqCst);
            drop(turn);
        });
        let _ = finished.await;
    }

    /// Lets one runtime at a time renew by itself, unless its token has been spent meanwhile.
    async fn pass(&self) -> Option<Ticket> {
        let turn = self.shared.turnstile.clone().lock_owned().await;
        let passing = self.passing.clone().lock_owned().await;
        if self.is_outdated() {
            return None;
        }
        let (store, seen, closed) =
            (self.store.clone(), self.seen.clone(), CancellationToken::new());
        let (before, ticket) = (store.look(), closed.clone().drop_guard());
        tokio::spawn(async move {
            let saved = async {
                while !has_changed(&store, &before) {
                    sleep(LOOK_EVERY).await;
                }
            };
            tokio::select! {
                () = saved => *locked(&seen) = store.look(),
                () = closed.cancelled().then(|()| sleep(SAVING_LIMIT)) => {}
                () = sleep(RENEWAL_LIMIT) => {}
            }
            drop((passing, turn));
        });
        Some(Box::new(ticket))
    }

    fn renews_at(&self, address: &Address) -> bool {
        hosts(&self.runtime).contains(&address.host())
    }
}

impl Usher for Renewal {
    fn admit<'a>(&'a self, address: &'a Address) -> BoxFuture<'a, Option<Ticket>> {
        Box::pin(async move {
            let unwatched = || Some(Box::new(()) as Ticket);
            if !self.renews_at(address) {
                return unwatched();
            }
            self.is_unreached.store(false, SeqCst);
            let is_due = locked(&self.seen).is_due();
            match self.runtime {
                // These renew only on the way to their model, and save where the owner's copy is.
                Runtime::OpenCode | Runtime::Kimi => self.pass().await,
                // Gemini also goes there to have its token checked.
                Runtime::Gemini if !is_due => unwatched(),
                _ => {
                    self.renew_outside().await;
                    None
                }
            }
        })
    }

    fn missed(&self, address: &Address) {
        self.is_unreached.fetch_or(self.renews_at(address), SeqCst);
    }
}

fn has_changed(store: &Store, before: &Look) -> bool {
    store.look().mark.is_some_and(|now| Some(now) != before.mark)
}
