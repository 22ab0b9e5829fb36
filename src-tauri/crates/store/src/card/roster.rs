//! Who the agents are.
//!
//! `agents: [names]` says who is in the city, and `name.<slug>: name` ties each name to its slug, so
//! the list can be edited by hand in any order. `retired: [slugs]` keeps a slug from being given out
//! twice, since records and mailboxes are keyed by it. A retired agent keeps its `name.` line.

use std::collections::{HashMap, HashSet};

use super::Card;
use crate::{flat::damaged, prelude::*};

const AGENTS: &str = "agents";
const RETIRED: &str = "retired";

/// The keys that can end in an agent's slug.
pub(super) const FAMILIES: [&str; 16] = [
    "name",
    "kind",
    "role",
    "runs",
    "provider",
    "model",
    "effort",
    "ui",
    "avatar",
    "tags",
    "mounts",
    "mount",
    "approvals",
    "cage",
    "grants",
    "always",
];

/// What reaches past an agent's folders must be given anew. A variable's value is deleted with its
/// agent, and its grant would then pass on the owner's own.
const LAPSING: [&str; 3] = ["cage", "grants", "always"];

/// The slug of the agent that a key belongs to, as in `role.<slug>` or `mount.<slug>.<name>`.
fn holder(key: &str) -> Option<&str> {
    let mut parts = key.split('.');
    parts.next().filter(|family| FAMILIES.contains(family)).and(parts.next())
}

impl Card {
    /// Each agent's name and slug.
    pub(super) fn roster(&self, faults: &mut Vec<Fault>) -> Result<Vec<(String, Slug)>, Fault> {
        let key = self.roster_key()?;
        let mut used = self.withheld()?;
        let mut stored = HashMap::<String, Vec<Slug>>::new();
        for (slug, name) in self.stored_names() {
            stored.entry(names::folded(&name).collect()).or_default().push(slug);
        }
        let mut listed = HashSet::new();
        let mut roster: Vec<(String, Option<Slug>)> = Vec::new();
        for name in self.0.list(key)? {
            let folded: String = names::folded(&name).collect();
            if !listed.insert(folded.clone()) {
                let problem = format!("{} is listed twice.", names::quoted(&name));
                faults.push(self.0.fault(key, problem));
                continue;
            }
            let mut slugs = stored.remove(&folded).unwrap_or_default().into_iter();
            let slug = slugs.find(|slug| !used.contains(slug.as_str()));
            used.extend(slug.as_ref().map(Slug::to_string));
            roster.push((name, slug));
        }

        // In order of name, so that reordering the list cannot swap two slugs.
        let mut unstored: Vec<_> = roster.iter_mut().filter(|(_, slug)| slug.is_none()).collect();
        unstored.sort();
        for (name, slug) in unstored {
            let base = names::plain_slug(name, "repo");
            let free = names::numbered(&base, |slug| used.contains(slug.as_str()));
            used.insert(free.to_string());
            *slug = Some(free);
        }
        Ok(roster.into_iter().filter_map(|(name, slug)| Some((name, slug?))).collect())
    }

    /// Older cards list repositories instead. Those must not return when the last agent is removed.
    fn roster_key(&self) -> Result<&'static str, Fault> {
        let unused = self.0.list(AGENTS)?.is_empty() && !self.0.has(RETIRED);
        Ok(if unused { "repos" } else { AGENTS })
    }

    fn withheld(&self) -> Result<HashSet<String>, Fault> {
        Ok(self.0.list(RETIRED)?.into_iter().chain(Slug::RESERVED.map(str::to_owned)).collect())
    }

    fn stored_names(&self) -> Vec<(Slug, String)> {
        (self.0.keys_under("name.").into_iter())
            .filter_map(|key| Some((key.strip_prefix("name.")?.parse().ok()?, self.0.get(&key)?)))
            .collect()
    }

    /// Stores the slugs of agents that were added by hand, so that they stay as they are.
    pub fn pin(&mut self, agents: &[Agent]) {
        for agent in agents {
            self.0.set(&format!("name.{}", agent.slug), &agent.name);
        }
    }

    /// Adds an agent under a slug that has never been used. The roster must be pinned.
    pub fn enrol(
        &mut self,
        agents: &[Agent],
        name: &str,
        has_workspace: impl Fn(&Slug) -> bool,
    ) -> Result<Slug> {
        check_name(name, agents.iter())?;
        let withheld = self.withheld().map_err(|fault| damaged(&fault))?;
        let slug = names::numbered(&names::spoken_slug(name, "agent"), |slug| {
            withheld.contains(slug.as_str())
                || self.0.keys().any(|key| holder(&key) == Some(slug.as_str()))
                || has_workspace(slug)
        });
        let names = agents.iter().map(|agent| agent.name.as_str()).chain([name]);
        self.give_name(&slug, name, names)?;
        Ok(slug)
    }

    pub fn rename(&mut self, agents: &[Agent], slug: &Slug, name: &str) -> Result<()> {
        check_name(name, agents.iter().filter(|agent| agent.slug != *slug))?;
        let names = agents.iter().map(|agent| if agent.slug == *slug { name } else { &agent.name });
        self.give_name(slug, name, names)
    }

    fn give_name<'a>(
        &mut self,
        slug: &Slug,
        name: &str,
        roster: impl Iterator<Item = &'a str>,
    ) -> Result<()> {
        // An agent that was struck off the list by hand must not come back under this name.
        for (other, stored) in self.stored_names() {
            if other != *slug && names::same(&stored, name) {
                self.withhold(&other)?;
            }
        }
        self.0.set_list(AGENTS, &roster.map(str::to_owned).collect::<Vec<_>>());
        self.0.set(&format!("name.{slug}"), name);
        Ok(())
    }

    /// Takes all but its name off the card, and returns its lines.
    pub fn retire(&mut self, agents: &[Agent], Agent { slug, name, .. }: &Agent) -> Result<String> {
        let others = agents.iter().filter(|agent| agent.slug != *slug);
        self.0.set_list(AGENTS, &others.map(|agent| agent.name.clone()).collect::<Vec<_>>());
        self.withhold(slug)?;
        let lines = self.keys_of(slug).iter().map(|key| self.0.remove(key)).collect();
        self.0.set(&format!("name.{slug}"), name);
        Ok(lines)
    }

    /// Lists it again, with the lines that [`Self::retire`] gave, but for those in [`LAPSING`].
    pub fn reinstate(
        &mut self,
        agents: &[Agent],
        slug: &Slug,
        name: &str,
        kept: Option<&Card>,
    ) -> Result<()> {
        check_name(name, agents.iter())?;
        if let Some(kept) = kept {
            kept.keys_of(slug).iter().for_each(|key| self.0.take_from(&kept.0, key));
        }
        for family in LAPSING {
            self.0.remove(&format!("{family}.{slug}"));
        }
        let mut retired = self.0.list(RETIRED).map_err(|fault| damaged(&fault))?;
        retired.retain(|it| it != slug.as_str());
        self.set_or_omit(RETIRED, &retired);
        self.give_name(slug, name, agents.iter().map(|agent| agent.name.as_str()).chain([name]))
    }

    /// Those that were removed or struck off the list, each with its name if that is here.
    pub fn gone(&self, agents: &[Agent]) -> Vec<(Slug, Option<String>)> {
        let retired = self.0.list(RETIRED).unwrap_or_default();
        let retired = retired.iter().filter_map(|slug| slug.parse::<Slug>().ok());
        let mut seen: HashSet<_> = agents.iter().map(|agent| agent.slug.clone()).collect();
        let named = self.stored_names().into_iter().map(|(slug, _)| slug);
        let is_gone =
            |slug: &Slug| !Slug::RESERVED.contains(&slug.as_str()) && seen.insert(slug.clone());
        retired.chain(named).filter(is_gone).map(|it| (it.clone(), self.name_of(&it))).collect()
    }

    pub fn name_of(&self, slug: &Slug) -> Option<String> {
        self.0.get(&format!("name.{slug}"))
    }

    /// Whether it says more of an agent than its name.
    pub fn has_settings_for(&self, slug: &Slug) -> bool {
        self.keys_of(slug).iter().any(|key| !key.starts_with("name."))
    }

    fn keys_of(&self, slug: &Slug) -> Vec<String> {
        self.0.keys().filter(|key| holder(key) == Some(slug.as_str())).map(String::from).collect()
    }

    fn withhold(&mut self, slug: &Slug) -> Result<()> {
        let mut retired = self.0.list(RETIRED).map_err(|fault| damaged(&fault))?;
        if !retired.contains(&slug.to_string()) {
            retired.push(slug.to_string());
            self.0.set_list(RETIRED, &retired);
        }
        Ok(())
    }
}

pub fn check_name<'a>(name: &str, mut others: impl Iterator<Item = &'a Agent>) -> Result<()> {
    names::check("An agent's name", name)?;
    let (code, message) = if names::passes_for_another(name) {
        let name = names::quoted(name);
        (
            Code::InvalidInput,
            format!("{name} could be taken for the chair, for you or for City Hall."),
        )
    } else if let Some(other) = others.find(|other| names::same(&other.name, name)) {
        (Code::Conflict, format!("This city already has an agent {}.", names::quoted(&other.name)))
    } else {
        return Ok(());
    };
    Err(Error::new(code, message, "Choose another name."))
}
