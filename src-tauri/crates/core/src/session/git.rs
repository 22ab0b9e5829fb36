//! What is done for the owner's repositories around a turn.

use city_runtimes::Launch;
use tokio::{sync::mpsc, time::timeout};

use super::{Awakening, Order, Report};
use crate::{hub::blocking, prelude::*};

const LOOK_EVERY: Duration = Duration::from_millis(250);
/// Looking at many repositories takes no more of the time than one part in this many.
const RESTS: u32 = 20;

impl Awakening {
    /// Waits for the next turn. A program that the last one left running may commit meanwhile.
    pub(super) async fn next_order(&self, orders: &mut mpsc::Receiver<Order>) -> Option<Order> {
        let mut rest = LOOK_EVERY;
        while self.git.is_in_use() {
            if let Ok(order) = timeout(rest, orders.recv()).await {
                return order;
            }
            let began = Instant::now();
            self.collect_late_git().await;
            rest = LOOK_EVERY.max(began.elapsed() * RESTS).min(LOOK_EVERY * RESTS);
        }
        orders.recv().await
    }

    /// The launch with its private repositories, each as the owner's is now, and what to say of that.
    pub(super) async fn with_git(&self, mut launch: Launch) -> Result<(Vec<String>, Launch)> {
        let guard = self.git.clone();
        blocking(move || Ok((guard.equip(&mut launch)?, launch))).await
    }

    /// Brings the owner what the agent has done with git.
    pub(super) async fn collect_git(&self) {
        self.say(self.collected_git().await).await;
    }

    pub(super) async fn collected_git(&self) -> Vec<String> {
        let guard = self.git.clone();
        logged(blocking(move || Ok(guard.collect())).await).unwrap_or_default()
    }

    /// The same for what its programs did after its last turn, when there is no turn to say it in.
    pub(super) async fn collect_late_git(&self) {
        let guard = self.git.clone();
        let recover = move || {
            guard.recover(|_| true);
            Ok(())
        };
        logged(blocking(recover).await);
    }

    pub(super) async fn say(&self, notices: Vec<String>) {
        for notice in notices {
            self.report(Report::Notice(notice)).await;
        }
    }
}
