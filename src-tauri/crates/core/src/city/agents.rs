//! The roster, and what each agent on it is doing.

use std::iter::once;

use city_protocol::{
    Actor, Code, Error, Result, Slug,
    agent::{self, Agent, AgentStatus, ListAgents, Presence, Runtime},
    city::{AnswerPermission, Overview},
    conversation::Outcome,
    frame::Event,
};
use city_store::CityFiles;

use super::{Writer, desk::Halt};
use crate::logged;

impl Writer {
    /// The seat, then the agents.
    pub(super) fn roster(&self) -> Vec<Agent> {
        once(self.files.seat()).chain(self.files.agents()).cloned().collect()
    }

    pub(super) fn agent(&self, slug: &Slug) -> Option<&Agent> {
        once(self.files.seat()).chain(self.files.agents()).find(|agent| agent.slug == *slug)
    }

    pub(super) fn is_external(&self, slug: &Slug) -> bool {
        self.agent(slug).is_some_and(|agent| agent.runtime == Runtime::External)
    }

    pub(super) fn is_launched(&self, slug: &Slug) -> bool {
        self.agent(slug).is_some_and(|agent| agent.runtime != Runtime::External)
    }

    /// Picks up edits made by hand, and mounts that have gone or come back.
    pub(super) fn refresh(&mut self) {
        let (city, roster) = (self.files.city().clone(), self.roster());
        if self.files.reload() {
            self.follow_roster(&roster);
            if *self.files.city() != city {
                self.tell_owner(Event::CitiesChanged);
            }
        }
    }

    pub(super) fn fresh_files(&mut self) -> &CityFiles {
        self.refresh();
        &self.files
    }

    pub(super) fn edit<T>(
        &mut self,
        change: impl FnOnce(&mut CityFiles) -> Result<T>,
    ) -> Result<T> {
        let roster = self.roster();
        let changed = change(&mut self.files);
        self.follow_roster(&roster);
        changed
    }

    /// Lets go of what belonged to agents that have left, or that now run on something else.
    fn follow_roster(&mut self, before: &[Agent]) {
        self.changed = true;
        let mut someone_left = false;
        for was in before {
            let runtime = self.agent(&was.slug).map(|agent| agent.runtime.clone());
            someone_left |= runtime.is_none();
            if runtime.as_ref() == Some(&was.runtime) {
                continue;
            }
            let launched = self.is_launched(&was.slug);
            if launched {
                logged(self.database.revoke_token(&was.slug));
            }
            let desk = self.desks.entry(was.slug.clone()).or_default();
            desk.trouble = None;
            if !launched {
                desk.turn.iter_mut().for_each(|turn| turn.halt(Halt::Gone));
                desk.awake = None;
            }
        }
        if someone_left {
            let open =
                self.committees.iter().filter(|(_, it)| !it.committee.record().status.is_over());
            for id in open.map(|(id, _)| id.clone()).collect::<Vec<_>>() {
                self.follow_through(&id);
            }
        }
    }

    pub(super) fn remove_agent(&mut self, query: &str) -> Result<Agent> {
        let agent = self.edit(|files| files.remove_agent(query))?;
        self.database.revoke_token(&agent.slug)?;
        let message = format!("{} was removed from the city.", agent.name);
        let error = Error::new(Code::NotFound, message, "Ask another agent.");
        let desk = self.desks.entry(agent.slug.clone()).or_default();
        for mail in desk.mails().cloned().collect::<Vec<_>>() {
            self.finish(&mail, Outcome::Failed { error: error.clone() })?;
        }
        Ok(agent)
    }

    pub(super) fn list_agents(&mut self, input: &ListAgents) -> Result<Vec<Agent>> {
        let ours = self.fresh_files().card_path();
        let real = |path: &std::path::Path| dunce::canonicalize(path).ok();
        // A bare file name is taken to be in the city's folder, wherever the caller stands.
        let is_ours = |card: &std::path::PathBuf| match real(card) {
            Some(card) => Some(card) == real(&ours),
            None => card.file_name() == ours.file_name(),
        };
        if input.card.as_ref().is_some_and(|card| !is_ours(card)) {
            let hint = format!("Its card is {}. `--card` can be left out.", ours.display());
            return Err(Error::new(Code::InvalidInput, "That is not this city's card.", hint));
        }
        Ok(self.files.agents().to_vec())
    }

    pub(super) fn overview(&mut self) -> Overview {
        self.refresh();
        let turns = self.desks.values().filter_map(|desk| desk.turn.as_ref());
        let mut permissions: Vec<_> =
            turns.flat_map(|turn| &turn.permissions).map(|(asked, _)| asked.clone()).collect();
        permissions.sort_by_key(|permission| permission.asked_at);
        let faults = self.files.faults().iter().chain(self.damaged.values());
        Overview {
            city: self.files.city().clone(),
            seat: self.status(self.files.seat()),
            agents: self.files.agents().iter().map(|agent| self.status(agent)).collect(),
            committees: self.summaries(&Actor::Owner).filter(|it| !it.status.is_over()).collect(),
            permissions,
            faults: faults.chain(&self.database_fault).cloned().collect(),
            paused: None,
            chains: Vec::new(),
            cage: None,
            budget: city_protocol::usage::BudgetStatus {
                limits: Default::default(),
                today: Default::default(),
                used: 0.0,
                level: city_protocol::usage::BudgetLevel::Fine,
            },
        }
    }

    fn status(&self, agent: &Agent) -> AgentStatus {
        let desk = self.desks.get(&agent.slug);
        let turn = desk.and_then(|desk| desk.turn.as_ref());
        let trouble = desk.and_then(|desk| desk.trouble.clone());
        let waiting = desk.map_or(0, |desk| {
            desk.mails().filter(|mail| mail.wakes() && !desk.is_working_on(&mail.id)).count()
        });
        AgentStatus {
            presence: match turn {
                Some(turn) if !turn.permissions.is_empty() => Presence::NeedsYou,
                Some(_) => Presence::Working,
                None if agent.runtime == Runtime::External => Presence::External,
                None if trouble.is_some() => Presence::Trouble,
                None => Presence::Asleep,
            },
            agent: agent.clone(),
            turn: turn.map(|turn| agent::Turn {
                conversation: turn.mail.conversation.clone(),
                started_at: turn.started_at,
                doing: turn.doing,
                silent_since: None,
            }),
            queued: waiting as u32,
            trouble,
            limited_until: None,
        }
    }

    pub(super) fn stop(&mut self, query: &str) -> Result<()> {
        let desk = self.desks.get_mut(&self.files.agent(query)?.slug);
        if let Some(turn) = desk.and_then(|desk| desk.turn.as_mut()) {
            turn.halt(Halt::Owner);
        }
        Ok(())
    }

    pub(super) fn answer_permission(&mut self, input: &AnswerPermission) -> Result<()> {
        for turn in self.desks.values_mut().filter_map(|desk| desk.turn.as_mut()) {
            if let Some(at) = turn.permissions.iter().position(|(asked, _)| asked.id == input.id) {
                turn.permissions.remove(at).1.send(input.answer).ok();
                turn.resume_clock();
                return Ok(());
            }
        }
        let hint = "It was answered already, or the turn that asked has ended.";
        Err(Error::new(Code::NotFound, "That request is no longer waiting.", hint))
    }
}
