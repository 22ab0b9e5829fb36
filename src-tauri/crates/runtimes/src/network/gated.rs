//! A caged session, whose turns are also its gate's.

use async_trait::async_trait;
use city_protocol::Result;
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;

use super::Network;
use crate::{Progress, Session, TurnEnd};

pub struct Gated {
    pub session: Box<dyn Session>,
    pub network: Network,
}

#[async_trait]
impl Session for Gated {
    fn conversation(&self) -> Option<&str> {
        self.session.conversation()
    }

    async fn turn(
        &mut self,
        prompt: &str,
        progress: mpsc::Sender<Progress>,
        stop: CancellationToken,
    ) -> Result<TurnEnd> {
        let _turn = self.network.begin_turn();
        self.session.turn(prompt, progress, stop).await
    }

    /// The gate stays open meanwhile, since a runtime may be renewing its sign-in.
    async fn close(self: Box<Self>) {
        let Self { session, network: _open } = *self;
        session.close().await;
    }

    async fn kill(self: Box<Self>) {
        drop(self.network);
        self.session.kill().await;
    }
}
