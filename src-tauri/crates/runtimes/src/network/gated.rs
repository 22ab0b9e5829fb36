//! A caged session, whose turns also tell of the hosts that it reached.

use std::{collections::VecDeque, time::Duration};

use async_trait::async_trait;
use city_gate::Gate;
use city_protocol::{Result, network::Visit};
use futures_util::FutureExt;
use tokio::{
    sync::mpsc,
    task::unconstrained,
    time::{sleep, timeout},
};
use tokio_util::sync::CancellationToken;

use super::{Network, Running};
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

/// One turn's reports. A turn may be dropped, so that is what ends it at the gate.
struct Reports<'a> {
    gate: &'a Gate,
    running: Option<Running<'a>>,
    unreported: &'a mut VecDeque<Visit>,
    to: mpsc::Sender<Progress>,
}

impl Reports<'_> {
    async fn send(&mut self) {
        self.unreported.extend(self.gate.visits());
        while !self.unreported.is_empty()
            && let Ok(room) = self.to.reserve().await
            && let Some(visit) = self.unreported.pop_front()
        {
            room.send(Progress::Visit(visit));
        }
    }
}

impl Drop for Reports<'_> {
    fn drop(&mut self) {
        self.running = None;
        unconstrained(self.send()).now_or_never();
    }
}

#[async_trait]
impl Session for Gated {
    fn conversation(&self) -> Option<&str> {
        self.session.conversation()
    }

    fn gate(&self) -> Option<Gate> {
        Some(self.network.gate.clone())
    }

    async fn turn(
        &mut self,
        prompt: &str,
        progress: mpsc::Sender<Progress>,
        stop: CancellationToken,
    ) -> Result<TurnEnd> {
        let Self { session, network, unreported } = self;
        let (gate, running) = (&network.gate, Some(network.begin_turn()));
        let mut reports = Reports { gate, running, unreported, to: progress.clone() };
        let reporting = async {
            loop {
                reports.send().await;
                sleep(BETWEEN_REPORTS).await;
                gate.visited().await;
            }
        };
        let end = tokio::select! {
            end = session.turn(prompt, progress, stop) => end,
            never = reporting => never,
        };
        reports.running = None;
        timeout(LAST_REPORT_LIMIT, reports.send()).await.ok();
        end
    }

    async fn kill(self: Box<Self>) {
        drop(self.network);
        self.session.kill().await;
    }

    /// The gate stays open meanwhile, since a runtime may be renewing its sign-in.
    async fn close(self: Box<Self>) {
        let Self { session, network: _open, .. } = *self;
        session.close().await;
    }
}
