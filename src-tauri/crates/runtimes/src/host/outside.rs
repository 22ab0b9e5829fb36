//! A runtime with no cage and no prompt: to learn whether it is signed in there, or to have it renew.

use std::{path::PathBuf, sync::Arc};

use city_protocol::{Code, Error, Result, agent::Runtime, permission::Grant};

use super::{Host, Prepared, in_time};
use crate::{
    Launch, acp,
    cage::{self, refusal},
    codex,
    environment::Environment,
    renewal::{Outside, Renewal},
};

impl Host {
    pub(super) async fn renewal(&self, ready: &Prepared) -> Option<Arc<Renewal>> {
        let launch = Some(plain(&ready.launch)).filter(|it| it.runtime.is_named())?;
        let program = self.environment.program(&launch).await.ok()?;
        let (environment, keeper) = (self.environment.clone(), self.keeper.clone());
        let outside: Outside = Box::new(move |is_early| {
            let (launch, environment, keeper) =
                (launch.clone(), environment.clone(), keeper.clone());
            Box::pin(async move {
                let renewed = async {
                    let ready = outside(launch, &environment, keeper).await?;
                    if is_early && ready.launch.runtime == Runtime::Codex {
                        return in_time(
                            &ready.launch,
                            codex::renew(ready.command(), &ready.launch),
                        )
                        .await;
                    }
                    ready.inquire().await.map(drop)
                };
                if let Err(error) = renewed.await {
                    tracing::warn!(code = %error.code, "a sign-in may not have been renewed");
                }
            })
        });
        let renewal = self.renewals.of(&ready.launch, &program, outside)?;
        ready.network.iter().for_each(|network| network.appoint(renewal.clone()));
        Some(renewal)
    }

    /// Signing in again does not help a runtime whose sign-in the cage hides.
    pub(super) async fn explain(&self, error: Error, launch: &Launch) -> Error {
        let is_in_doubt = error.code == Code::SignedOut
            && launch.caged
            && !launch.private
            && launch.runtime.is_named()
            && launch.key.is_none()
            && error != acp::opencode::unchosen();
        let inquiry = async {
            outside(plain(launch), &self.environment, self.keeper.clone()).await?.inquire().await
        };
        if is_in_doubt && inquiry.await.is_ok() {
            return refusal::signed_out_inside(&launch.runtime);
        }
        error
    }
}

/// It runs in an empty folder, since a runtime obeys the files of the one that it starts in.
fn plain(launch: &Launch) -> Launch {
    let empty = launch.scratch.join("outside");
    let variables = launch.grants.iter().filter(|it| matches!(it, Grant::Variable { .. }));
    Launch {
        caged: false,
        grants: variables.cloned().collect(),
        values: launch.values.clone(),
        program: launch.program.clone(),
        ..Launch::new(launch.runtime.clone(), empty.clone(), empty)
    }
}

async fn outside(
    launch: Launch,
    environment: &Environment,
    keeper: Option<PathBuf>,
) -> Result<Prepared> {
    cage::private_folder(&launch.workspace)?;
    let program = environment.program(&launch).await?;
    Ok(Prepared { launch, program, enclosure: None, network: None, keeper })
}
