//! The card's prose. It is the owner's, except for the lines that sum up the front matter.

use super::{Card, Team};
use crate::prelude::*;

const ROLE: &str = "Role: **";

impl Card {
    pub(super) fn goal(&self) -> String {
        let lines = self.0.section(&["Current goals", "Current goal"]).unwrap_or_default();
        let goal: Vec<_> = self.0.body().take(lines.end).skip(lines.start).collect();
        goal.join("\n").trim().to_owned()
    }

    pub fn sum_up(&mut self, team: &Team) {
        let role = self.0.body().enumerate().find_map(|(index, line)| {
            let (role, after) = line.strip_prefix(ROLE)?.split_once("**")?;
            Some((index, role.to_owned(), after.to_owned()))
        });
        if let Some((index, role, after)) = role
            && role != team.seat.role.as_str()
        {
            self.0.splice_body(index..index + 1, [format!("{ROLE}{}**{after}", team.seat.role)]);
        }
        self.list_agents(&team.agents);
    }

    fn list_agents(&mut self, agents: &[Agent]) {
        let Some(section) = self.0.section(&["Agents"]) else { return };
        let lines = self.0.body().enumerate().take(section.end).skip(section.start);
        let old: Vec<_> = lines.filter(|(_, line)| is_bullet(line)).map(|(at, _)| at).collect();
        for &at in old.iter().rev() {
            self.0.splice_body(at..at + 1, []);
        }
        let mut new: Vec<_> = agents.iter().map(bullet).collect();
        match old.first() {
            None if new.is_empty() => {}
            None => {
                new.insert(0, String::new());
                self.0.splice_body(section.start..section.start, new);
            }
            Some(&at) if new.is_empty() && self.0.body().nth(at - 1) == Some("") => {
                self.0.splice_body(at - 1..at, []);
            }
            Some(&at) => self.0.splice_body(at..at, new),
        }
    }
}

fn bullet(agent: &Agent) -> String {
    let mut name = String::new();
    for c in agent.name.chars() {
        if r"\`*_[]<>&".contains(c) {
            name.push('\\');
        }
        name.push(if c.is_control() { ' ' } else { c });
    }
    let count = agent.mounts.len();
    let plural = if count == 1 { "" } else { "s" };
    format!("- **{name}**: {}, {}, {count} mount{plural}", agent.kind, agent.role)
}

fn is_bullet(line: &str) -> bool {
    let counted = line.strip_suffix(" mounts").or(line.strip_suffix(" mount"));
    line.starts_with("- **") && counted.is_some_and(|rest| rest.ends_with(char::is_numeric))
}
