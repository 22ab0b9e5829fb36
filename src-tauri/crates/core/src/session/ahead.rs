//! Starting a runtime while its first message is still being written.

use std::pin::pin;

use city_runtimes::{Cue, Launch};
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;

use super::{Awake, Awakening, Order};
use crate::city::Plan;

pub struct Ahead {
    pub checkpoint: Option<Plan>,
}

impl Awakening {
    /// Gives the runtime, and the order if that came first. A failure is left for the turn to meet.
    /// What there is to tell the owner is put in `unsaid`, since there is no turn to say it in.
    pub(super) async fn start_ahead(
        &self,
        Ahead { checkpoint }: Ahead,
        orders: &mut mpsc::Receiver<Order>,
        unsaid: &mut Vec<String>,
    ) -> (Option<Awake>, Option<Order>) {
        let cue = CancellationToken::new();
        let mut starting = pin!(async {
            unsaid.extend(self.collected_git().await);
            // Only a look at its folders shows what its cage must keep from it.
            let watch = self.watch_afterwards(checkpoint).await;
            let fence = watch.as_ref().map(|watch| watch.fence.clone()).unwrap_or_default();
            self.stop_watching(watch).await;
            let (said, launch) = self.fitted(&fence).await.ok()?;
            unsaid.extend(said);
            self.awaken(Launch { cue: Cue(Some(cue.clone())), ..launch }, None).await.ok()
        });
        tokio::select! {
            awake = &mut starting => (awake, None),
            order = orders.recv() => match order {
                Some(order) => {
                    cue.cancel();
                    (order.stop.run_until_cancelled(starting).await.flatten(), Some(order))
                }
                None => (None, None),
            },
        }
    }
}
