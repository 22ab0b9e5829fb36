//! Changes to a city. Each is checked in full on a draft before anything is written.

use city_protocol::{
    Text,
    agent::{AddAgent, AddMount, Mount, NewMount, RemoveMount, Runtime, SetSeat, UpdateAgent},
    usage::SetBudget,
};

use super::CityFiles;
use crate::{
    budget,
    card::{self, Card},
    catalogue::{self, ROLES},
    flat::{FlatFile, damaged},
    prelude::*,
    privacy, workspace,
};

impl CityFiles {
    /// Changes the display name. The slug, and so the address and the folder, stay.
    pub fn rename(&mut self, name: &Text) -> Result<City> {
        let mut settings = self.draft_settings()?;
        self.home.check_name(name, Some(&self.city().id))?;
        settings.set("name", name);
        settings.save()?;
        self.reload();
        Ok(self.city().clone())
    }

    /// Protection comes first and goes last, so a failure half way leaves the city private.
    pub fn set_private(&mut self, private: bool) -> Result<City> {
        let (mut settings, id) = (self.draft_settings()?, self.city().id.clone());
        if private {
            self.home.mark_private(&id, true)?;
        }
        privacy::put_in(&mut settings, private);
        let marked = settings.save().and_then(|()| self.home.mark_private(&id, private));
        self.reload();
        marked.map(|()| self.city().clone())
    }

    pub fn set_budget(&mut self, change: &SetBudget) -> Result<()> {
        let mut settings = self.draft_settings()?;
        budget::write(&mut settings, change)?;
        settings.save()?;
        self.reload();
        Ok(())
    }

    pub fn set_seat(&mut self, input: &SetSeat) -> Result<Agent> {
        let seat = Slug::seat();
        let mut card = self.draft_card()?;
        let (model, effort) = (input.model.as_deref(), input.effort.as_deref());
        self.check_cage(input.caged)?;
        card.set_provider(&seat, input.provider.as_deref())?;
        card.set_runs(&seat, input.runtime.as_ref(), model, effort)?;
        card.set_permissions(&seat, input.approvals, input.caged);
        if let Some(role) = &input.role {
            card.set_role(&seat, role);
        }
        if let Some(domain) = &input.domain {
            let mut settings = self.draft_settings()?;
            catalogue::adopt_domain(&self.city().path, domain)?;
            settings.set("domain", domain);
            settings.save()?;
        }
        self.save_agent(card, &seat, input.role.as_ref())
    }

    pub fn add_agent(&mut self, input: &AddAgent) -> Result<Agent> {
        let mut card = self.draft_card()?;
        let has_workspace = |slug: &_| files::is_taken(&workspace::path(&self.city().path, slug));
        let slug = card.enrol(self.agents(), &input.name, has_workspace)?;
        let role = input.role.clone().unwrap_or_else(Slug::blank);
        let runtime = input.runtime.as_ref().unwrap_or(&Runtime::Claude);
        card.set_kind(&slug, input.kind.unwrap_or_default());
        card.set_role(&slug, &role);
        card.set_provider(&slug, input.provider.as_deref())?;
        card.set_runs(&slug, Some(runtime), input.model.as_deref(), input.effort.as_deref())?;
        card.set_permissions(&slug, input.approvals, None);
        card.set_tags(&slug, &input.tags)?;
        for mount in &input.mounts {
            card.mount(&slug, mount, &self.bounds())?;
        }
        self.save_agent(card, &slug, Some(&role))
    }

    /// Refuses a name that [`Self::add_agent`] would.
    pub fn check_name(&self, name: &str) -> Result<()> {
        card::check_name(name, self.agents().iter())
    }

    pub fn update_agent(&mut self, input: &UpdateAgent) -> Result<Agent> {
        let mut card = self.draft_card()?;
        let agent = self.agent(&input.agent)?.clone();
        let name = input.name.as_deref().filter(|name| *name != agent.name);
        let kind = input.kind.filter(|kind| *kind != agent.kind);
        if agent.slug.is_seat() && (name.is_some() || kind.is_some()) {
            return Err(Error::new(
                Code::InvalidInput,
                "The chair's name and kind are fixed.",
                "You can change its role, runtime and model.",
            ));
        }
        if let Some(name) = name {
            card.rename(self.agents(), &agent.slug, name)?;
        }
        if let Some(kind) = kind {
            card.set_kind(&agent.slug, kind);
        }
        if let Some(role) = &input.role {
            card.set_role(&agent.slug, role);
        }
        let (model, effort) = (input.model.as_deref(), input.effort.as_deref());
        self.check_cage(input.caged)?;
        card.set_provider(&agent.slug, input.provider.as_deref())?;
        card.set_runs(&agent.slug, input.runtime.as_ref(), model, effort)?;
        card.set_permissions(&agent.slug, input.approvals, input.caged);
        self.save_agent(card, &agent.slug, input.role.as_ref())
    }

    /// Replaces an agent's ratings, which then no longer follow its role.
    pub fn rate(&mut self, agent: &Slug, tags: &city_protocol::agent::Ratings) -> Result<Agent> {
        let mut card = self.draft_card()?;
        card.rate(agent, tags)?;
        self.save_agent(card, agent, None)
    }

    /// Mounting a target again changes the name or access that is given, and keeps the other.
    pub fn mount(&mut self, input: &AddMount) -> Result<Mount> {
        let mut card = self.draft_card()?;
        let slug = self.agent(&input.agent)?.slug.clone();
        let new =
            NewMount { src: input.src.clone(), name: input.name.clone(), access: input.access };
        let mount = card.mount(&slug, &new, &self.bounds())?;
        self.save_agent(card, &slug, None)?;
        Ok(mount)
    }

    pub fn unmount(&mut self, input: &RemoveMount) -> Result<Mount> {
        let mut card = self.draft_card()?;
        let agent = self.agent(&input.agent)?.clone();
        let named = |name: &str| agent.mounts.iter().find(|mount| mount.name.as_str() == name);
        let mount = named(&input.name)
            .or_else(|| named(names::spoken_slug(&input.name, "repo").as_str()))
            .ok_or_else(|| no_mount(&agent, &input.name))?;
        card.unmount(&agent.slug, &mount.target, &self.bounds())?;
        self.save_agent(card, &agent.slug, None)?;
        Ok(mount.clone())
    }

    fn check_cage(&self, caged: Option<bool>) -> Result<()> {
        match caged {
            Some(false) => self.refuse_if_private("its agents stay in the cage"),
            _ => Ok(()),
        }
    }

    fn draft_settings(&mut self) -> Result<FlatFile> {
        self.reload();
        self.check_writable()?;
        Ok(self.settings.current()?.file.clone())
    }

    pub(super) fn draft_card(&mut self) -> Result<Card> {
        self.reload();
        self.check_writable()?;
        let card = self.card.current()?.clone();
        let mut card = card.ok_or_else(|| Error::internal("a writable city has no card"))?;
        card.pin(self.agents());
        Ok(card)
    }

    pub(super) fn save_card(&mut self, mut card: Card) -> Result<()> {
        let team = card.team(&self.bounds()).map_err(|fault| damaged(&fault))?;
        card.sum_up(&team);
        if self.card.good.as_ref() != Some(&card) {
            card.0.save()?;
        }
        self.reload();
        Ok(())
    }

    pub(super) fn save_agent(
        &mut self,
        card: Card,
        slug: &Slug,
        role: Option<&Slug>,
    ) -> Result<Agent> {
        if let Some(role) = role {
            ROLES.copy_once(&self.city().path, role)?;
        }
        self.save_card(card)?;
        self.refresh_workspace(slug);
        self.agent(slug.as_str()).cloned()
    }
}

fn no_mount(agent: &Agent, name: &str) -> Error {
    let hint = match agent.mounts.as_slice() {
        [] => "It has no mounts, so there is nothing to remove.".to_owned(),
        mounts => format!("Choose one of: {}.", names::listed(mounts.iter().map(|m| &m.name))),
    };
    let message = format!("{} has no mount called {}.", agent.name, names::quoted(name));
    Error::new(Code::NotFound, message, hint)
}
