//! The checkpoints around a session's turns.

use tokio_util::sync::CancellationToken;

use super::{Awakening, Report};
use crate::{
    city::{Plan, Watch, watched},
    prelude::*,
};

impl Awakening {
    pub(super) async fn watch(
        &self,
        plan: Option<Plan>,
        stop: &CancellationToken,
    ) -> Result<Option<Watch>> {
        let Some(mut plan) = plan else { return Ok(None) };
        // The profile that guards `.git` on macOS has never been run, so a copy is kept there too.
        plan.turn.is_git_guarded = cfg!(target_os = "linux") && self.is_caged().await;
        let after_turn = plan.turn.after_turn;
        let (watch, recovered) = Watch::begin(plan, stop.clone()).await?;
        for change in recovered {
            self.report(Report::Changed(change)).await;
        }
        if !after_turn && !stop.is_cancelled() {
            let (agent, recorder, fence) =
                (self.agent.clone(), watch.recorder.clone(), watch.fence.clone());
            self.writer.send(move |city| watched(city, &agent, recorder, &fence)).await;
        }
        Ok(Some(watch))
    }

    /// For the programs that a turn has left running.
    pub(super) async fn watch_afterwards(&self, plan: Option<Plan>) -> Option<Watch> {
        let mut plan = plan?;
        plan.turn.after_turn = true;
        logged(self.watch(Some(plan), &CancellationToken::new()).await)?
    }

    pub(super) async fn stop_watching(&self, watch: Option<Watch>) {
        if let Some(watch) = watch
            && let Some(report) = watch.end().await
        {
            self.report(report).await;
        }
    }
}
