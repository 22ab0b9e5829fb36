//! A caged session, whose turns also tell of the hosts that it reached.

use std::{collections::VecDeque, time::Duration};

use async_trait::async_trait;
use city_gate::Gate;
use city_protocol::{Result, network::Visit};
use tokio::{
    sync::mpsc,
    time::{sleep, timeout},
};
use tokio_util::sync::CancellationToken;

use super::Network;
use crate::{Progress, Session, TurnEnd};

const BETWEEN_REPORTS: Duration = Duration::from_millis(200);
/// A caller who has stopped reading cannot hold up a stop for longer.
const LAST_REPORT_LIMIT: Duration = Duration::from_millis(800);

pub struct Gated {
    session: Box<dyn Session>,
    network: Network,
    /// What one turn could not report goes with the next.
    unreported: VecDeque<Visit>,
}

impl Gated {
    pub fn new(session: Box<dyn Session>, network: Network) -> Self {
        Self { session, network, unreported: VecDeque::new() }
    }
}

async fn report(gate: &Gate, unreported: &mut VecDeque<Visit>, to: &mpsc::Sender<Progress>) {
    unreported.extend(gate.visits());
    while !unreported.is_empty()
        && let Ok(room) = to.reserve().await
        && let Some(visit) = unreported.pop_front()
    {
        room.send(Progress::Visit(visit));
    }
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
        let Self { session, network, unreported } = self;
        let (gate, running) = (&network.gate, network.begin_turn());
        let reports = async {
            loop {
                report(gate, unreported, &progress).await;
                sleep(BETWEEN_REPORTS).await;
                gate.visited().await;
            }
        };
        let end = tokio::select! {
            end = session.turn(prompt, progress.clone(), stop) => end,
            never = reports => never,
        };
        drop(running);
        timeout(LAST_REPORT_LIMIT, report(gate, unreported, &progress)).await.ok();
        end
    }

    /// The gate stays open meanwhile, since a runtime may be renewing its sign-in.
    async fn close(self: Box<Self>) {
        let Self { session, network: _open, .. } = *self;
        session.close().await;
    }
}
