//! The health check, which `doctor` and the window both show.

use city_protocol::{
    agent::{AgentStatus, Runtime},
    city::Overview,
    commands::{CityStatus, CityVerify, LedgerStatus},
    health::{AgentTrouble, CheckHealth, Concern, Health},
    machine::{CageKind, Readiness, RuntimeStatus},
};
use futures_util::future::join_all;

use crate::{
    city::CityHandle,
    hub::{Hub, blocking},
    overview::{ask, everyone},
    prelude::*,
};

pub async fn check(
    hub: &Arc<Hub>,
    owner: &Slug,
    named: Option<String>,
    input: &CheckHealth,
) -> Result<Health> {
    // First, since the runtimes are checked inside it.
    let cage = hub.machine.recheck_cage().await;
    hub.revoke_in_cities().await;
    let machine = hub.machine.clone();
    let secrets = blocking(move || Ok(machine.preferences.secrets.status())).await?;
    let (mut faults, mut warnings) = (Vec::new(), Vec::new());
    if cage.kind == CageKind::None {
        if cage.agreed { &mut warnings } else { &mut faults }.push(Concern::NoCage);
    }
    let cage_needs = logged(hub.machine.cage_needs(&hub.config.runner).await).unwrap_or_default();
    let unmet = cage_needs.iter().filter(|need| need.failure.is_some());
    faults.extend(unmet.map(|need| Concern::CageLacks { need: need.clone() }));
    if hub.config.program.iter().any(|folder| folder == "AppTranslocation") {
        warnings.push(Concern::Translocated);
    }
    warnings.extend(secrets.problem.clone().map(|problem| Concern::NoSecretStore { problem }));

    let opened = async {
        let city = hub.city(owner, named.clone()).await?;
        Ok::<_, Error>((ask::<CityStatus>(&city, Nothing {}).await?, city))
    };
    let opened = opened.await;
    let mut wanted = hub.machine.runtimes().await;
    if input.all_runtimes != Some(true) {
        let agents = || opened.iter().flat_map(|(overview, _)| everyone(overview));
        wanted.retain(|found| agents().any(|it| it.agent.runtime == found.runtime));
    }
    let runtimes = join_all(wanted.into_iter().map(|found| checked(hub, found))).await;

    let models = crate::models::status(hub).await?;
    let mut health = Health {
        cage,
        cage_needs,
        secrets,
        models,
        runtimes,
        city: None,
        events: 0,
        faults,
        warnings,
    };
    let examined = match opened {
        Ok((overview, city)) => examine(&city, overview, &mut health).await,
        Err(problem) if problem.code == Code::NotFound && named.is_none() => Ok(()),
        Err(problem) => Err(problem),
    };
    health.faults.extend(examined.err().map(|problem| Concern::City { problem }));
    Ok(health)
}

/// One that cannot even be checked, as when its key has left the keychain, hides no other.
async fn checked(hub: &Hub, found: RuntimeStatus) -> RuntimeStatus {
    hub.machine.check(found.runtime.clone()).await.unwrap_or_else(|problem| RuntimeStatus {
        readiness: Readiness::Broken,
        problem: Some(problem),
        account: None,
        ..found
    })
}

async fn examine(city: &CityHandle, overview: Overview, health: &mut Health) -> Result<()> {
    health.city = Some(overview.city.clone());
    everyone(&overview).for_each(|agent| examine_agent(agent, health));
    if let Ok(ledger) = ask::<LedgerStatus>(city, Nothing {}).await {
        let unstamped = ledger.unstamped_cards.into_iter();
        health.warnings.extend(unstamped.map(|citizen| Concern::UnstampedCard { citizen }));
    }

    let audit = ask::<CityVerify>(city, Nothing {}).await?;
    health.events = audit.events;
    let setbacks = [audit.setbacks, overview.setbacks].concat();
    let others = overview.faults.iter().filter(|fault| !audit.faults.contains(fault));
    health.faults.extend(audit.faults.iter().chain(others).map(|fault| Concern::File {
        setback: setbacks.iter().find(|it| it.fault == *fault).map(|it| it.kind),
        fault: fault.clone(),
    }));
    Ok(())
}

fn examine_agent(AgentStatus { agent, trouble, .. }: &AgentStatus, health: &mut Health) {
    let concern =
        |trouble| Concern::Agent { slug: agent.slug.clone(), name: agent.name.clone(), trouble };
    // A provider of the owner's needs no sign-in, and nor does a free model that they have chosen.
    let has_chosen =
        agent.provider.is_some() || (agent.runtime == Runtime::OpenCode && agent.model.is_some());
    let unready = unready(&agent.runtime, &health.runtimes);
    let unready = unready.filter(|problem| problem.code != Code::SignedOut || !has_chosen);
    let is_barred = health.city.as_ref().is_some_and(|city| city.private)
        && agent.runtime.is_named()
        && agent.provider.is_none();
    let unready = is_barred.then(crate::providers::refuse_in_private).or(unready);
    let failure = (unready.map(|problem| AgentTrouble::CannotStart { problem }))
        .or_else(|| trouble.clone().map(|problem| AgentTrouble::LastTurnFailed { problem }));
    let missing = (agent.mounts.iter().filter(|mount| mount.missing))
        .map(|it| AgentTrouble::MissingMount { mount: it.name.clone(), target: it.target.clone() });
    health.faults.extend(failure.into_iter().chain(missing).map(concern));
    if !agent.caged && agent.runtime != Runtime::External && health.cage.kind != CageKind::None {
        health.warnings.push(concern(AgentTrouble::Uncaged));
    }
}

fn unready(runtime: &Runtime, checked: &[RuntimeStatus]) -> Option<Error> {
    match runtime {
        // A bare name is looked for when a turn starts, which then says that it is missing.
        Runtime::Acp(command) | Runtime::Terminal(command) => {
            let program = city_files::command::split(command)?.into_iter().next()?;
            let gone = Path::new(&program).is_absolute() && !Path::new(&program).is_file();
            let message = gone.then(|| format!("{program} is not there."))?;
            Some(Error::new(Code::RuntimeMissing, message, "Install it."))
        }
        runtime => checked.iter().find(|it| it.runtime == *runtime)?.problem.clone(),
    }
}
