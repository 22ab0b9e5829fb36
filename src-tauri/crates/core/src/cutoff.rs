//! Ending a program at once, with all that it has started, and knowing when it has gone.

use async_trait::async_trait;
use city_runtimes::{Progress, Session, TurnEnd};
use futures_util::future::join_all;
use tokio::sync::{Mutex, mpsc};
use tokio_util::{
    sync::{CancellationToken, DropGuard},
    task::AbortOnDropHandle,
};

use crate::prelude::*;

/// A process that hangs in the kernel cannot be killed, and must not hold up the owner for ever.
const PATIENCE: Duration = Duration::from_secs(10);

/// The end that gives the order.
#[derive(Clone)]
pub struct Switch {
    cut: CancellationToken,
    gone: CancellationToken,
}

/// The program's end. Dropping it says that the program has gone.
pub struct Cutoff {
    cut: CancellationToken,
    running: Arc<DropGuard>,
}

/// The program must end when `cut` is cancelled.
pub fn pair(cut: CancellationToken) -> (Switch, Cutoff) {
    let gone = CancellationToken::new();
    let cutoff = Cutoff { cut: cut.clone(), running: Arc::new(gone.clone().drop_guard()) };
    (Switch { cut, gone }, cutoff)
}

impl Switch {
    pub fn cut(&self) {
        self.cut.cancel();
    }

    pub fn is_cut(&self) -> bool {
        self.cut.is_cancelled()
    }

    pub fn has_gone(&self) -> bool {
        self.gone.is_cancelled()
    }
}

pub async fn until_gone(switches: Vec<Switch>) {
    let all = join_all(switches.iter().map(|switch| switch.gone.cancelled()));
    if tokio::time::timeout(PATIENCE, all).await.is_err() {
        tracing::warn!("a program that was killed has not ended");
    }
}

impl Cutoff {
    /// It is cancelled when the program must end.
    pub fn token(&self) -> CancellationToken {
        self.cut.clone()
    }

    /// Has the switch kill this session, whether it is in a turn, idle or closing.
    pub fn attach(&self, session: Box<dyn Session>) -> Box<dyn Session> {
        let conversation = session.conversation().map(str::to_owned);
        let session = Arc::new(Mutex::new(Some(session)));
        let (watched, cut, running) = (session.clone(), self.cut.clone(), self.running.clone());
        let killer = tokio::spawn(async move {
            cut.cancelled().await;
            let mut session = watched.lock().await;
            if let Some(session) = session.take() {
                session.kill().await;
            }
            drop(running);
        });
        let (cut, _killer) = (self.cut.clone(), AbortOnDropHandle::new(killer));
        Box::new(Switched { session, conversation, cut, _killer })
    }
}

struct Switched {
    /// Whoever holds the lock lets go of it as soon as `cut` is cancelled.
    session: Arc<Mutex<Option<Box<dyn Session>>>>,
    conversation: Option<String>,
    cut: CancellationToken,
    _killer: AbortOnDropHandle<()>,
}

#[async_trait]
impl Session for Switched {
    fn conversation(&self) -> Option<&str> {
        self.conversation.as_deref()
    }

    fn is_outdated(&self) -> bool {
        self.session.try_lock().is_ok_and(|held| held.as_ref().is_some_and(|it| it.is_outdated()))
    }

    async fn turn(
        &mut self,
        prompt: &str,
        progress: mpsc::Sender<Progress>,
        stop: CancellationToken,
    ) -> Result<TurnEnd> {
        let mut held = self.session.lock().await;
        let Some(session) = held.as_mut() else { return Ok(TurnEnd::Stopped) };
        tokio::select! {
            biased;
            () = self.cut.cancelled() => {}
            end = session.turn(prompt, progress, stop) => return end,
        }
        // The turn's changes are counted next, so nothing may write after it has ended.
        if let Some(session) = held.take() {
            session.kill().await;
        }
        Ok(TurnEnd::Stopped)
    }

    async fn close(self: Box<Self>) {
        let mut held = self.session.lock().await;
        match held.take() {
            Some(session) if self.cut.is_cancelled() => session.kill().await,
            // A session that is dropped as it closes is killed.
            Some(session) => _ = self.cut.run_until_cancelled(session.close()).await,
            None => {}
        }
    }

    async fn kill(self: Box<Self>) {
        self.cut.cancel();
        self.close().await;
    }
}
