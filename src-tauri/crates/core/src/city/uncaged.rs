//! No cage, no start: on a computer that has none, work waits until the owner has agreed.

use std::{sync::Arc, time::Duration};

use city_protocol::{
    Result, Slug, Time,
    agent::Agent,
    matter::{Matter, Pending},
};
use city_runtimes::Launch;
use city_store::database::Mail;

use super::{Writer, office::Office};
use crate::{demo, hub::Hub};

/// How long the opening of a city waits to learn whether there is a cage.
const PATIENCE: Duration = Duration::from_secs(3);

/// Nothing starts, and nothing true can be said of an agent, until the cage has been tried.
pub async fn try_cage(hub: Arc<Hub>) {
    if hub.machine.host.known_cage().is_none() {
        let trying = tokio::spawn(async move {
            hub.machine.cage().await;
            hub.nudge_cities();
        });
        tokio::time::timeout(PATIENCE, trying).await.ok();
    }
}

#[derive(Default)]
pub struct Memory {
    /// Whether a task's git, set-up command or guardrail waits.
    holds_chore: bool,
}

/// It must be asked before the worktrees' office, which says again which of its chores wait.
pub struct UncagedOffice;

impl Office for UncagedOffice {
    fn attend(&self, city: &mut Writer) -> Result<Option<Time>> {
        city.uncaged.holds_chore = false;
        Ok(None)
    }

    fn pending(&self, city: &Writer) -> Vec<Pending> {
        let waits = city.desks.keys().any(|agent| city.awaits_agreement(agent))
            || (city.uncaged.holds_chore && city.hub.machine.awaits_agreement());
        Vec::from_iter(waits.then(|| {
            Pending {
                matter: Matter::Cage,
                key: "cage".to_owned(),
                title: "Your agents wait, because this computer has no cage".to_owned(),
                detail:
                    "Mend the cage, or agree that they work without one. Nothing is lost meanwhile."
                        .to_owned(),
            }
        }))
    }

    fn equip(&self, city: &Writer, mail: &Mail, launch: &mut Launch) -> Result<()> {
        launch.needs_no_agreement = city.plays_the_demo(&mail.to);
        Ok(())
    }
}

impl Writer {
    pub(super) fn may_start(&self, agent: &Slug) -> bool {
        self.hub.machine.lets_programs_run() || self.plays_the_demo(agent)
    }

    /// Whether it has work that waits for the owner's word on the cage.
    pub(super) fn awaits_agreement(&self, agent: &Slug) -> bool {
        self.hub.machine.awaits_agreement()
            && self.is_launched(agent)
            && !self.plays_the_demo(agent)
            && self.desks.get(agent).is_some_and(|desk| self.first_mail(desk).is_some())
    }

    /// Whether a chore that is due must wait. If so, the owner is asked.
    pub(super) fn holds_chore(&mut self) -> bool {
        self.uncaged.holds_chore = !self.hub.machine.lets_programs_run();
        self.uncaged.holds_chore
    }

    /// An agent as the owner is told of it: whatever its card says, no cage means not caged.
    pub(super) fn as_it_runs(&self, agent: Agent) -> Agent {
        Agent { caged: agent.caged && !self.hub.machine.lacks_cage(), ..agent }
    }

    pub(super) fn plays_the_demo(&self, agent: &Slug) -> bool {
        self.agent(agent).is_some_and(|agent| demo::is_scripted(&self.hub, &self.place.id, agent))
    }
}
