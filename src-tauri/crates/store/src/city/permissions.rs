//! Grants and "Always allow", given and taken back.

use city_protocol::permission::{Allowance, Grant};

use super::CityFiles;
use crate::{grants, prelude::*};

impl CityFiles {
    /// Granting a server again replaces the earlier one of that name.
    pub fn grant(&mut self, agent: &str, grant: &Grant) -> Result<Agent> {
        let mut card = self.draft_card()?;
        let slug = self.agent(agent)?.slug.clone();
        if grant.leads_out() {
            self.refuse_if_private("its agents are granted no way out of the cage")?;
        }
        let grant = grants::with_path(grant, |path| targets::find(&self.home, path))?;
        card.grant(&slug, &grant, &self.bounds())?;
        self.save_agent(card, &slug, None)
    }

    /// A server is found by its name alone.
    pub fn revoke(&mut self, agent: &str, grant: &Grant) -> Result<Agent> {
        let mut card = self.draft_card()?;
        let agent = self.agent(agent)?.clone();
        let expand = |path: &Path| self.home.expand(path);
        let written = grants::with_path(grant, |path| Ok(expand(path)))?;
        let real = grants::with_path(grant, |path| Ok(targets::real(&expand(path))))?;
        let bounds = self.bounds();
        if !card.revoke(&agent.slug, &written, &bounds)?
            && !card.revoke(&agent.slug, &real, &bounds)?
        {
            let held = agent.grants.iter().map(grants::spell);
            return Err(not_held(&agent, "grant", grants::spell(grant).trim_end(), held));
        }
        self.save_agent(card, &agent.slug, None)
    }

    pub fn allow_always(&mut self, agent: &str, allowance: &Allowance) -> Result<Agent> {
        let mut card = self.draft_card()?;
        let slug = self.agent(agent)?.slug.clone();
        card.allow_always(&slug, allowance)?;
        self.save_agent(card, &slug, None)
    }

    pub fn forget(&mut self, agent: &str, allowance: &Allowance) -> Result<Agent> {
        let mut card = self.draft_card()?;
        let agent = self.agent(agent)?.clone();
        if !card.forget(&agent.slug, allowance)? {
            let held = agent.always.iter().map(|allowance| allowance.place.clone());
            return Err(not_held(&agent, "“Always allow” for", &allowance.place, held));
        }
        self.save_agent(card, &agent.slug, None)
    }
}

fn not_held(agent: &Agent, what: &str, asked: &str, held: impl Iterator<Item = String>) -> Error {
    let hint = match names::listed(held.map(|entry| names::quoted(&entry))) {
        none if none.is_empty() => "It has none, so there is nothing to take back.".to_owned(),
        held => format!("Choose one of: {held}."),
    };
    let message = format!("{} has no {what} {}.", agent.name, names::quoted(asked));
    Error::new(Code::NotFound, message, hint)
}
