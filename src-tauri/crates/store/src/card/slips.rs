//! Lines of the card that were meant as a setting and are not one. Where a protection may have been
//! meant, the agent has it until the line is mended.

use city_protocol::{agent::Access, permission::Approvals};

use super::{Card, Team, roster::FAMILIES};
use crate::{
    budget,
    flat::KeyLine,
    prelude::*,
    slips::{self, resembles, squashed},
};

/// The keys that belong to no agent.
const PLAIN: [&str; 11] = [
    "user",
    "name",
    "role",
    "agent",
    "agente",
    "agents",
    "repos",
    "retired",
    "model",
    "effort",
    "goals_defined",
];

#[derive(Clone, Copy, PartialEq)]
enum Protection {
    Approvals,
    ReadOnly,
    Cage,
}

/// Our words for each protection, and those that people guess.
const PROTECTIONS: [(&str, Protection); 8] = [
    ("approvals", Protection::Approvals),
    ("approve", Protection::Approvals),
    ("permissions", Protection::Approvals),
    ("mount", Protection::ReadOnly),
    ("mounts", Protection::ReadOnly),
    ("access", Protection::ReadOnly),
    ("readonly", Protection::ReadOnly),
    ("cage", Protection::Cage),
];

impl Protection {
    fn named_in(key: &str) -> Option<Self> {
        let named = |word| PROTECTIONS.iter().find(|(name, _)| resembles(word, name));
        slips::words(key).chain(key.split('.')).find_map(named).map(|(_, protection)| *protection)
    }

    fn form(self) -> &'static str {
        match self {
            Self::Approvals => "approvals.AGENT: ask",
            Self::ReadOnly => "mount.AGENT.NAME: read PATH",
            Self::Cage => "cage.AGENT: on",
        }
    }

    fn meanwhile(self) -> &'static str {
        match self {
            Self::Approvals => "Until then, agents that it may concern ask first.",
            Self::ReadOnly => "Until then, agents that it may concern can only read their folders.",
            Self::Cage => "Until then, agents that it may concern are in the cage.",
        }
    }

    fn give(self, agent: &mut Agent) {
        match self {
            Self::Approvals if agent.approvals == Some(Approvals::Never) => {}
            Self::Approvals => agent.approvals = Some(Approvals::Ask),
            Self::ReadOnly => agent.mounts.iter_mut().for_each(|it| it.access = Access::Read),
            Self::Cage => agent.caged = true,
        }
    }
}

/// The family and the agent's slug in a key of the right form.
fn family_and_holder(key: &str) -> Option<(&str, &str)> {
    let mut parts = key.splitn(3, '.');
    let (family, holder) = (parts.next()?, parts.next()?);
    (FAMILIES.contains(&family) && parts.next().is_some() == (family == "mount"))
        .then_some((family, holder))
}

impl Card {
    pub(super) fn heed_slips(&self, team: &mut Team) {
        for line in self.0.key_lines() {
            if let Some(problem) = self.problem(&line, team) {
                self.heed(&line, problem, team);
            } else if !self.is_known(&line, team) && budget::is_meant_as_limit(&line) {
                self.heed_budget(&line, team);
            }
        }
        for line in self.0.body_as_keys().filter(|line| !line.is_indented()) {
            let Some((key, _)) = &line.entry else { continue };
            if family_and_holder(key).is_some_and(|(_, holder)| is_in(team, holder)) {
                let problem = "This setting has no effect here. Move it above the second `---`.";
                self.heed(&line, problem.to_owned(), team);
            } else if key.starts_with("budget_") {
                self.heed_budget(&line, team);
            }
        }
    }

    fn is_known(&self, line: &KeyLine, team: &Team) -> bool {
        line.entry.as_ref().is_some_and(|(key, _)| {
            // The lines of an agent that was struck off the list by hand may stay.
            let is_holder = |slug| is_in(team, slug) || self.0.has(&format!("name.{slug}"));
            PLAIN.contains(&&**key) || family_and_holder(key).is_some_and(|(_, it)| is_holder(it))
        })
    }

    fn problem(&self, line: &KeyLine, team: &Team) -> Option<String> {
        let (key, rest) = slips::parts(line)?;
        if self.is_known(line, team) {
            let is_guard =
                matches!(family_and_holder(key), Some(("approvals" | "cage" | "mount", _)));
            if is_guard && rest.is_empty() && !self.0.is_overruled(line) {
                return Some(format!("`{key}` has no value on its line. Give it one."));
            }
            let counts = is_guard || !line.is_indented();
            return (counts && self.0.is_overruled(line)).then(|| slips::given_twice(key));
        }
        // The original tool leaves the lines of an agent that has gone.
        let is_leftover = matches!(family_and_holder(key), Some(("mounts", _)));
        if let Some(protection) = Protection::named_in(key).filter(|_| !is_leftover) {
            return Some(format!(
                "This line has no effect. Write it like `{}`, with an agent's short name, or begin \
                 a key of your own with `x-`.",
                protection.form()
            ));
        }
        if budget::is_meant_as_limit(line) {
            return None;
        }
        let theirs = team.everyone().flat_map(|it| FAMILIES.map(|of| format!("{of}.{}", it.slug)));
        let mut meant = theirs.filter(|meant| is_slip_for(key, meant) && !self.0.has(meant));
        let misspelt = meant.next().map(|meant| slips::misspelt(key, &meant));
        misspelt.or_else(|| slips::problem(&self.0, line, &PLAIN))
    }

    fn heed(&self, line: &KeyLine, mut problem: String, team: &mut Team) {
        let key = slips::parts(line).map_or("", |(key, _)| key);
        let family = family_and_holder(key).map(|(family, _)| family);
        // A list of mounts only grants, so a slip in one protects nothing.
        let protection = Protection::named_in(family.unwrap_or(key));
        if let Some(protection) = protection.filter(|_| family != Some("mounts")) {
            let is_named = |agent: &Agent| key.split('.').any(|part| part == agent.slug.as_str());
            let names_anyone = team.everyone().any(is_named);
            let everyone = [&mut team.seat].into_iter().chain(&mut team.agents);
            for agent in everyone.filter(|agent| !names_anyone || is_named(agent)) {
                protection.give(agent);
            }
            problem = format!("{problem} {}", protection.meanwhile());
        }
        team.faults.push(self.0.fault_at(line, problem));
    }

    fn heed_budget(&self, line: &KeyLine, team: &mut Team) {
        let problem = format!("A budget has no effect here. Move it to city.yml. {}", budget::HELD);
        team.budget_faults.push(self.0.fault_at(line, problem));
    }
}

fn is_in(team: &Team, slug: &str) -> bool {
    team.everyone().any(|agent| agent.slug.as_str() == slug)
}

/// Whether a key differs from `family.slug` only in its punctuation, or slightly in one half.
fn is_slip_for(key: &str, meant: &str) -> bool {
    let halves = key.split_once('.').zip(meant.split_once('.'));
    squashed(key) == squashed(meant)
        || halves.is_some_and(|((family, holder), (of, slug))| {
            family == of && resembles(holder, slug) || holder == slug && resembles(family, of)
        })
}
