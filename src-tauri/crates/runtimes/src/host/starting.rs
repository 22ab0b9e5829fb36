//! Starting a runtime, for a conversation or for a check.

use city_protocol::{
    Error, Result,
    machine::{Billing, RuntimeStatus},
    permission::Grant,
};

use super::{Host, Prepared, in_time};
use crate::{
    Launch, Started, ToolServer, acp, drivers,
    network::{Gated, Network},
    renewal::{Renewal, Renewing},
};

impl Host {
    /// Starts a runtime, in the conversation `resume` if that still exists and otherwise in a new
    /// one. Dropping the future kills whatever it has started.
    pub async fn start(
        &self,
        launch: &Launch,
        tools: &ToolServer,
        resume: Option<&str>,
    ) -> Result<Started> {
        let program = self.environment.program(launch).await?;
        let ready = self.untested(launch, program.clone(), Some(tools)).await?;
        // A known runtime does nothing before its first prompt, so it may start during the look.
        let is_inert = launch.runtime.is_named()
            && !launch.grants.iter().any(|grant| matches!(grant, Grant::Server { .. }));
        if !is_inert {
            ready.test().await?;
        }
        // After the cage has made sure that the agent did not choose this program.
        if launch.runtime.is_named() && !self.new_enough.lock().await.contains(&program.path) {
            self.version(&program, &launch.runtime).await?;
        }
        let renewal = self.renewal(&ready).await;
        let start = async {
            let (mut attempts, caged) = (0..2, ready.launch.caged);
            loop {
                prepare(renewal.as_deref(), caged).await;
                let start = drivers::start(|| Ok(ready.command()), &ready.launch, tools, resume);
                let started = in_time(launch, start).await;
                // With no cage, it has renewed by itself or reads the new sign-in by itself.
                let is_old = (caged || started.is_err()) && is_outdated(renewal.as_deref());
                if !is_old || attempts.next().is_none() {
                    return Ok::<_, Error>(started);
                }
                if let Ok(outdated) = started {
                    outdated.session.close().await;
                }
            }
        };
        let look = async { if is_inert { ready.test().await } else { Ok(()) } };
        let ((), started) = tokio::try_join!(look, start)?;
        let mut started = match started {
            Ok(started) => started,
            Err(error) => {
                let mut error = self.explained(error, &ready, renewal.as_deref()).await;
                for refusal in ready.network.iter().flat_map(Network::conclude) {
                    let for_owner = format!("{} {refusal}", error.message_for_owner());
                    error.message += &format!(" {refusal}");
                    error = error.owner_message(for_owner);
                }
                return Err(error);
            }
        };
        let caged = ready.launch.caged;
        if let Some(mut network) = ready.network {
            network.started().await;
            started.session = Box::new(Gated { session: started.session, network });
        }
        if let Some(renewal) = renewal {
            started.session = Box::new(Renewing { session: started.session, renewal, caged });
        }
        Ok(started)
    }

    /// Fills in `status` as far as it gets.
    pub(super) async fn examine(&self, launch: &Launch, status: &mut RuntimeStatus) -> Result<()> {
        let program = self.environment.program(launch).await?;
        status.version = Some(self.version(&program, &launch.runtime).await?);
        let ready = self.prepare(launch, program, None).await?;
        let renewal = self.renewal(&ready).await;
        prepare(renewal.as_deref(), ready.launch.caged).await;
        let mut found = ready.inquire().await;
        if is_outdated(renewal.as_deref()) {
            prepare(renewal.as_deref(), ready.launch.caged).await;
            found = ready.inquire().await;
        }
        match found {
            Ok(found) => (status.account, status.models) = (Some(found.account), found.models),
            Err(error) => return Err(self.explained(error, &ready, renewal.as_deref()).await),
        }
        match status.account.take_if(|account| account.billing == Billing::Free) {
            Some(_) => Err(acp::opencode::unchosen()),
            None => Ok(()),
        }
    }

    async fn explained(&self, error: Error, ready: &Prepared, renewal: Option<&Renewal>) -> Error {
        let error = renewal.into_iter().fold(error, |error, renewal| renewal.explain(error));
        self.explain(error, &ready.launch).await
    }
}

async fn prepare(renewal: Option<&Renewal>, caged: bool) {
    if let Some(renewal) = renewal {
        renewal.prepare(caged).await;
    }
}

fn is_outdated(renewal: Option<&Renewal>) -> bool {
    renewal.is_some_and(Renewal::is_outdated)
}
