//! Whether this computer has a cage, and the owner's agreement to do without one.

use std::fs;

use city_protocol::{
    agent::Runtime,
    frame,
    health::CageNeed,
    machine::{CageKind, CageStatus},
};
use city_runtimes::Launch;
use city_store::files;
use sha2::{Digest, Sha256};

use super::Machine;
use crate::{Config, hub::blocking, prelude::*};

/// Tells this computer from another, to which the home folder may be copied or synced.
pub fn computer_id(config: &Config) -> String {
    let files = ["/etc/machine-id", "/proc/sys/kernel/hostname"].map(fs::read_to_string);
    let windows = config.environment.iter().filter(|(name, _)| name == "COMPUTERNAME");
    let names = files.into_iter().flatten();
    let mut names = names.chain(windows.map(|(_, name)| name.to_string_lossy().into_owned()));
    let name = names.find(|name| !name.trim().is_empty()).unwrap_or_default();
    hex::encode(Sha256::digest(format!("City Hall on {name}")))
}

impl Machine {
    /// The cage is tried once.
    pub async fn cage(self: &Arc<Self>) -> CageStatus {
        self.end_spent_agreement(self.host.cage().await).await
    }

    pub async fn recheck_cage(self: &Arc<Self>) -> CageStatus {
        self.end_spent_agreement(self.host.recheck_cage().await).await
    }

    /// Tries each thing that a runtime needs, in the cage of Claude Code, which needs the most.
    pub async fn cage_needs(&self, runner: &Path) -> Result<Vec<CageNeed>> {
        let _alone = self.checking[super::position(&Runtime::Claude)?].lock().await;
        let folder = frame::runtime_folder(&self.home).join("checks/cage");
        let [workspace, scratch] = ["workspace", "scratch"].map(|name| folder.join(name));
        let launch = Launch::new(Runtime::Claude, workspace.clone(), scratch.clone());
        blocking(move || {
            [workspace, scratch].iter().try_for_each(|it| files::create_private_folder(it))
        })
        .await?;
        self.host.cage_needs(Launch { hidden: vec![self.home.clone()], ..launch }, runner).await
    }

    /// If a cage that worked breaks, the owner is asked again.
    async fn end_spent_agreement(self: &Arc<Self>, cage: CageStatus) -> CageStatus {
        if cage.kind != CageKind::None && self.preferences.does_without_cage(&self.computer) {
            logged(self.store_agreement(false).await);
        }
        cage
    }

    /// Where the cage works there is nothing to agree to, so nothing is kept.
    pub async fn agree(self: &Arc<Self>, agreed: bool) -> Result<CageStatus> {
        let lacks_cage = self.cage().await.kind == CageKind::None;
        self.store_agreement(agreed && lacks_cage).await?;
        Ok(self.cage().await)
    }

    /// Taking it back counts at once, even if it cannot be stored.
    async fn store_agreement(self: &Arc<Self>, agreed: bool) -> Result<()> {
        if !agreed {
            self.host.do_without_cage(false);
        }
        let machine = self.clone();
        blocking(move || machine.preferences.set_without_cage(&machine.computer, agreed)).await?;
        self.host.do_without_cage(agreed);
        Ok(())
    }

    pub fn lacks_cage(&self) -> bool {
        self.host.known_cage().is_some_and(|cage| cage.kind == CageKind::None)
    }

    pub fn awaits_agreement(&self) -> bool {
        self.host.known_cage().is_some_and(|cage| cage.holds_agents())
    }

    /// False too until the cage has been tried.
    pub fn lets_programs_run(&self) -> bool {
        self.host.known_cage().is_some_and(|cage| !cage.holds_agents())
    }
}
