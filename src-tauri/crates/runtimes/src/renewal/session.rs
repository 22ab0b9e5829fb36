//! A session that is not ended in the middle of a renewal, and knows when it has missed one.

use std::{pin::pin, sync::Arc};

use async_trait::async_trait;
use city_protocol::{Code, Error, Result};
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;

use super::Renewal;
use crate::{Progress, Session, TurnEnd, failure};

/// What a runtime makes of a sign-in that is no longer the latest.
const OF_AN_OLD_SIGN_IN: [Code; 4] =
    [Code::SignedOut, Code::Offline, Code::Overloaded, Code::RuntimeFailed];

pub struct Renewing {
    pub session: Box<dyn Session>,
    pub renewal: Arc<Renewal>,
    pub caged: bool,
}

#[async_trait]
impl Session for Renewing {
    fn conversation(&self) -> Option<&str> {
        self.session.conversation()
    }

    fn is_outdated(&self) -> bool {
        self.renewal.is_outdated()
    }

    async fn turn(
        &mut self,
        prompt: &str,
        progress: mpsc::Sender<Progress>,
        stop: CancellationToken,
    ) -> Result<TurnEnd> {
        let (renewal, held_back) = (&self.renewal, CancellationToken::new());
        let mut turn = pin!(self.session.turn(prompt, progress, held_back.clone()));
        let may_stop = async {
            stop.cancelled().await;
            renewal.passing.lock().await
        };
        let end = tokio::select! {
            biased;
            _none_begins = may_stop => {
                held_back.cancel();
                return turn.await;
            }
            end = &mut turn => end,
        };
        let error = match end {
            Err(error) if OF_AN_OLD_SIGN_IN.contains(&error.code) => error,
            end => return end,
        };
        drop(renewal.passing.lock().await);
        // A cage on macOS may keep it from the lock, without which it does not even ask.
        if error.code == Code::SignedOut && self.caged && renewal.store.may_hold_subscription() {
            stop.run_until_cancelled(renewal.renew_outside()).await;
        }
        if renewal.is_outdated() {
            let name = failure::name(&renewal.runtime);
            let message = format!("{name} had to be started again, to use its latest sign-in.");
            return Err(Error::new(Code::Unavailable, message, "Try again."));
        }
        Err(renewal.explain(error))
    }

    async fn close(self: Box<Self>) {
        let Self { session, renewal, .. } = *self;
        let _none_begins = renewal.passing.lock().await;
        session.close().await;
    }

    async fn kill(self: Box<Self>) {
        let Self { session, renewal, .. } = *self;
        let _none_begins = renewal.passing.lock().await;
        session.kill().await;
    }
}
