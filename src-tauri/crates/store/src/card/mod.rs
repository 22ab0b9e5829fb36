//! The card, `<owner>.md`: who works in a city, on what, and what each may touch.

mod body;
mod mounts;
mod permissions;
mod ratings;
mod roster;
mod runs;
mod slips;

use std::collections::BTreeMap;

use city_protocol::agent::Kind;

use crate::{bounds::Bounds, flat::FlatFile, prelude::*};
pub use roster::check_name;
use runs::Choice;
pub use runs::check_chair;

const CHAIR: &str = "Chair";

pub fn path(city: &City) -> PathBuf {
    city.path.join(format!("{}.md", city.owner))
}

/// The card's text, with the edits that can be made to it.
#[derive(Debug, Clone, PartialEq)]
pub struct Card(pub FlatFile);

/// What a card says.
#[derive(Debug, Clone, PartialEq)]
pub struct Team {
    pub seat: Agent,
    pub agents: Vec<Agent>,
    pub goal: String,
    /// Values that were set aside. The rest of the card stands.
    pub faults: Vec<Fault>,
    /// Lines that were meant to limit spending, which the card cannot do.
    pub budget_faults: Vec<Fault>,
}

impl Team {
    /// The team of a city whose card has never been read: the owner chairs, alone.
    pub fn unknown() -> Self {
        let seat = Agent {
            name: CHAIR.to_owned(),
            slug: Slug::seat(),
            kind: Kind::Coordinator,
            role: Slug::blank(),
            runtime: city_protocol::agent::Runtime::External,
            provider: None,
            model: None,
            effort: None,
            approvals: None,
            caged: true,
            grants: Vec::new(),
            always: Vec::new(),
            tags: BTreeMap::new(),
            mounts: Vec::new(),
        };
        let (faults, budget_faults) = Default::default();
        Self { seat, agents: Vec::new(), goal: String::new(), faults, budget_faults }
    }

    pub fn everyone(&self) -> impl Iterator<Item = &Agent> {
        std::iter::once(&self.seat).chain(&self.agents)
    }

    pub fn find(&self, query: &str) -> Result<&Agent> {
        let query = query.trim();
        self.everyone()
            .find(|agent| agent.slug.as_str() == query)
            .or_else(|| self.agents.iter().find(|agent| names::same(&agent.name, query)))
            .or_else(|| self.everyone().find(|agent| names::same(agent.slug.as_str(), query)))
            .or_else(|| names::same(CHAIR, query).then_some(&self.seat))
            .ok_or_else(|| self.no_agent(query))
    }

    pub fn no_agent(&self, query: &str) -> Error {
        let known = self.everyone().map(|agent| format!("{} ({})", agent.name, agent.slug));
        Error::new(
            Code::NotFound,
            format!("This city has no agent called {}.", names::quoted(query)),
            format!("Choose one of: {}.", names::listed(known)),
        )
    }
}

fn role_key(agent: &Slug) -> String {
    if agent.is_seat() { "role".to_owned() } else { format!("role.{agent}") }
}

impl Card {
    pub fn team(&self, bounds: &Bounds) -> Result<Team, Fault> {
        let mut faults = Vec::new();
        let seat = self.agent(CHAIR.to_owned(), Slug::seat(), bounds, &mut faults)?;
        let agents = (self.roster(&mut faults)?.into_iter())
            .map(|(name, slug)| self.agent(name, slug, bounds, &mut faults))
            .collect::<Result<_, _>>()?;
        let mut team = Team { seat, agents, goal: self.goal(), faults, budget_faults: Vec::new() };
        self.heed_slips(&mut team);
        Ok(team)
    }

    /// Whether [`Self::team`] has anything to look for on the disk.
    pub fn names_paths(&self) -> bool {
        let mut keys = ["mounts.", "grants."].into_iter().flat_map(|it| self.0.keys_under(it));
        keys.any(|key| self.0.list(&key) != Ok(Vec::new()))
    }

    fn agent(
        &self,
        name: String,
        slug: Slug,
        bounds: &Bounds,
        faults: &mut Vec<Fault>,
    ) -> Result<Agent, Fault> {
        let (kind, default_role) = if slug.is_seat() {
            (Kind::Coordinator, names::known("dev"))
        } else {
            (self.word(&format!("kind.{slug}"), faults).unwrap_or_default(), Slug::blank())
        };
        let role = self.word(&role_key(&slug), faults).unwrap_or(default_role);
        Ok(Agent {
            kind,
            runtime: self.runtime(&slug, faults),
            provider: self.provider(&slug),
            model: self.choice(Choice::Model, &slug, faults),
            effort: self.choice(Choice::Effort, &slug, faults),
            approvals: self.approvals(&slug, faults),
            caged: self.caged(&slug, faults),
            grants: self.grants(&slug, bounds, faults),
            always: self.always(&slug, faults),
            tags: self.tags(&slug, &role, faults)?,
            mounts: self.mounts(&slug, bounds, faults)?,
            role,
            name,
            slug,
        })
    }

    fn word<T: std::str::FromStr<Err = String>>(
        &self,
        key: &str,
        faults: &mut Vec<Fault>,
    ) -> Option<T> {
        let word = self.0.word(key).filter(|word| !word.is_empty())?.to_lowercase();
        word.parse().map_err(|problem| faults.push(self.0.fault(key, format!("{problem}.")))).ok()
    }

    pub fn set_kind(&mut self, agent: &Slug, kind: Kind) {
        self.0.set(&format!("kind.{agent}"), kind);
    }

    pub fn set_role(&mut self, agent: &Slug, role: &Slug) {
        self.0.set(&role_key(agent), role);
    }

    fn set_or_omit(&mut self, key: &str, items: &[String]) {
        if items.is_empty() {
            self.0.remove(key);
        } else {
            self.0.set_list(key, items);
        }
    }
}
