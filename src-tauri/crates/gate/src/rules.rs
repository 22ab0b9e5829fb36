//! Which connections go ahead, which wait for the owner and which are refused.

#[cfg(test)]
mod tests;

use std::{
    collections::{BTreeMap, BTreeSet},
    future::pending,
    sync::Arc,
    time::Duration,
};

use city_protocol::{
    city::Answer,
    network::{Address, Passage},
};
use tokio::{sync::watch, time::timeout};
use tokio_util::task::AbortOnDropHandle;

use crate::{Caller, Owner, Permits, refusal::Refusal};

/// Runtimes end a command after two minutes, and it should have its reason before that.
const ANSWER_LIMIT: Duration = Duration::from_secs(90);
const MAX_QUESTIONS: usize = 8;

/// What a runtime reaches by itself.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Provider {
    /// Its model and its sign-in. They come from the owner's settings, and so may be local.
    pub addresses: BTreeSet<Address>,
    /// Patterns for the hosts that it does without.
    pub telemetry: Vec<String>,
    /// Patterns for the hosts from which it fetches a tool that it lacks. Anyone can keep files on
    /// some of them, so they are open only to a caller that is known to be the runtime.
    pub downloads: Vec<String>,
}

/// Permission to connect.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Pass {
    pub passage: Passage,
    pub may_be_local: bool,
}

impl Pass {
    pub const PROVIDER: Self = Self { passage: Passage::Provider, may_be_local: true };
    pub const LOCAL: Self = Self { passage: Passage::Reached, may_be_local: true };
    const INTERNET: Self = Self { passage: Passage::Reached, may_be_local: false };
}

pub type Who<'a> = &'a (dyn Fn() -> Caller + Sync);

/// What the owner has said, or is being asked, since the last turn ended.
#[derive(Default)]
struct Turn {
    number: u64,
    is_running: bool,
    questions: BTreeMap<String, AbortOnDropHandle<()>>,
    answers: BTreeMap<String, Answer>,
    /// The hosts that the owner has let the runtime's own web tool open.
    opened: BTreeSet<String>,
}

pub struct Rules {
    provider: Provider,
    owner: Owner,
    turn: Arc<watch::Sender<Turn>>,
}

impl Rules {
    pub fn new(provider: Provider, owner: Owner) -> Self {
        Self { provider, owner, turn: Arc::default() }
    }

    /// What was answered while the runtime started is for its first turn. What was answered between
    /// two turns was for a program that the last one left behind, and is no permission for the next.
    pub fn begin_turn(&self) {
        self.turn.send_modify(|turn| {
            if turn.number > 0 {
                turn.answers.clear();
            }
            turn.is_running = true;
        });
    }

    /// Forgets every "this once", and gives the hosts whose questions are withdrawn.
    pub fn end_turn(&self) -> Vec<String> {
        let number = self.turn.borrow().number + 1;
        self.turn.send_replace(Turn { number, ..Turn::default() }).questions.into_keys().collect()
    }

    pub fn open_for_runtime(&self, host: &str) {
        self.turn.send_modify(|turn| _ = turn.opened.insert(host.trim_end_matches('.').to_owned()));
    }

    pub fn is_private(&self) -> bool {
        self.owner.permits.borrow().private
    }

    /// `None` if it is for the owner to say. Finding the caller takes time, so that comes last.
    pub fn standing(&self, address: &Address, who: Who) -> Option<Result<Pass, Refusal>> {
        let may_be_runtime = || who() != Caller::Command;
        if self.is_private() {
            let is_listed = self.provider.telemetry.iter().any(|it| address.matches(it));
            let is_telemetry = is_listed && who() == Caller::Runtime;
            let refusal = if is_telemetry { Refusal::Telemetry } else { Refusal::Private };
            return Some(Err(refusal(address.clone())));
        }
        if self.provider.addresses.contains(address) && may_be_runtime() {
            return Some(Ok(Pass::PROVIDER));
        }
        let (permits, turn) = (self.owner.permits.borrow(), self.turn.borrow());
        let is_download = self.provider.downloads.iter().any(|it| address.matches(it));
        let is_telemetry = || {
            let is_listed = self.provider.telemetry.iter().any(|it| address.matches(it));
            (is_listed && !is_download && may_be_runtime())
                || (!turn.is_running && who() == Caller::Runtime)
        };
        Some(if permits.local_addresses().any(|granted| granted == *address) {
            Ok(Pass::LOCAL)
        } else if address.is_local() {
            Err(Refusal::Local(address.clone()))
        } else if permits.has_host(address)
            || (is_download && who() == Caller::Runtime)
            || (turn.opened.contains(address.host()) && may_be_runtime())
        {
            Ok(Pass::INTERNET)
        } else if is_telemetry() {
            Err(Refusal::Telemetry(address.clone()))
        } else {
            match turn.answers.get(&address.label()) {
                Some(Answer::Deny) => Err(Refusal::Denied(address.clone())),
                None if !permits.unasked => return None,
                _ => Ok(Pass::INTERNET),
            }
        })
    }

    /// Waits a while for the owner. All who want one host wait on one question, which outlasts them.
    pub async fn ask(&self, address: &Address, who: Who<'_>) -> Result<Pass, Refusal> {
        let (mut changes, number) = (self.changes(), self.turn.borrow().number);
        let answered = async {
            while self.turn.borrow().number == number {
                if let Some(standing) = self.standing(address, who) {
                    return standing;
                }
                if !self.put_question(address) {
                    return Err(Refusal::TooManyQuestions(address.clone()));
                }
                changes.next().await;
            }
            Err(Refusal::TurnIsOver(address.clone()))
        };
        let answer = timeout(ANSWER_LIMIT, answered).await;
        answer.unwrap_or_else(|_| Err(Refusal::Unanswered(address.clone())))
    }

    /// Ends when a connection would no longer be let through as it was.
    pub async fn withdrawn(&self, address: &Address, who: Who<'_>, pass: Pass) {
        let mut changes = self.changes();
        while let Some(Ok(now)) = self.standing(address, who)
            && (now.may_be_local || !pass.may_be_local)
        {
            changes.next().await;
        }
    }

    fn changes(&self) -> Changes {
        Changes { permits: self.owner.permits.clone(), turn: self.turn.subscribe() }
    }

    /// False if there is no room for it.
    fn put_question(&self, address: &Address) -> bool {
        let (host, mut is_put) = (address.label(), true);
        self.turn.send_if_modified(|turn| {
            if !turn.questions.contains_key(&host) && !turn.answers.contains_key(&host) {
                is_put = turn.questions.len() < MAX_QUESTIONS;
                if is_put {
                    let question = tokio::spawn(self.question(address.clone(), turn.number));
                    turn.questions.insert(host, AbortOnDropHandle::new(question));
                }
            }
            false
        });
        is_put
    }

    fn question(&self, address: Address, number: u64) -> impl Future<Output = ()> + use<> {
        let (Owner { mut permits, ask, .. }, turn) =
            (self.owner.clone(), Arc::downgrade(&self.turn));
        async move {
            let is_moot = |permits: &Permits| {
                permits.private || permits.unasked || permits.has_host(&address)
            };
            let answer = tokio::select! {
                answer = ask(address.label()) => Some(answer),
                true = async { permits.wait_for(is_moot).await.is_ok() } => None,
            };
            // An "always" is not also kept as a "this once", which would outlast its revocation.
            let answer = answer.filter(|_| !is_moot(&permits.borrow()));
            let Some(turn) = turn.upgrade() else { return };
            turn.send_modify(|turn| {
                if turn.number == number {
                    turn.answers.extend(answer.map(|answer| (address.label(), answer)));
                    turn.questions.remove(&address.label());
                }
            });
        }
    }
}

struct Changes {
    permits: watch::Receiver<Permits>,
    turn: watch::Receiver<Turn>,
}

impl Changes {
    async fn next(&mut self) {
        tokio::select! {
            Ok(()) = self.permits.changed() => {}
            Ok(()) = self.turn.changed() => {}
            else => pending().await,
        }
    }
}
