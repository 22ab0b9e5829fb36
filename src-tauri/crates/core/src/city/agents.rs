//! The roster, and what each agent on it is doing.

use std::iter::once;

use city_protocol::{
    Actor, Code, Error, Result, Slug,
    agent::{self, Agent, AgentStatus, ListAgents, Presence, Runtime},
    city::Overview,
    conversation::Outcome,
    frame::Event,
    skill::Skill,
};
use city_store::CityFiles;

use super::{
    Caller, Writer,
    desk::{Desk, Halt},
    setbacks,
};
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
        if self.files.reload() | self.adopt() {
            if self.files.city().writable && !city.writable {
                self.reload_dormant();
            }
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
        // What was written by hand is read first, so that the edit vouches only for its own lines.
        self.refresh();
        let (roster, findings) = (self.roster(), self.findings());
        let changed = change(&mut self.files);
        self.vouch_for_edit(&findings);
        self.follow_roster(&roster);
        changed
    }

    /// [`Self::edit`] for a change to one agent, which is then shown to the owner.
    pub(super) fn edit_agent(
        &mut self,
        change: impl FnOnce(&mut CityFiles) -> Result<Agent>,
    ) -> Result<Agent> {
        self.edit(change).map(|agent| self.as_it_runs(agent))
    }

    /// Lets go of what belonged to agents that have left, or that now run on something else.
    fn follow_roster(&mut self, before: &[Agent]) {
        self.changed = true;
        self.follow_mounts(before);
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
            (desk.trouble, desk.limited_until, desk.parked) = (None, None, None);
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
        let agent = self.edit_agent(|files| files.remove_agent(query))?;
        self.database.revoke_token(&agent.slug)?;
        agent.grants.iter().for_each(|grant| self.forget_value(&agent.slug, grant));
        let message = format!("{} was removed from the city.", agent.name);
        let error = Error::new(Code::NotFound, message, "Ask another agent.");
        let desk = self.desks.entry(agent.slug.clone()).or_default();
        for mail in desk.mails().cloned().collect::<Vec<_>>() {
            self.finish(&mail, Outcome::Failed { error: error.clone() })?;
        }
        Ok(agent)
    }

    pub(super) fn list_agents(
        &mut self,
        caller: &Caller,
        input: &ListAgents,
    ) -> Result<Vec<Agent>> {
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
        let mut agents: Vec<_> =
            self.files.agents().iter().map(|agent| self.as_it_runs(agent.clone())).collect();
        // A server's command line, or a command that is always allowed, may hold a password.
        for agent in agents.iter_mut().filter(|_| caller.actor != Actor::Owner) {
            (agent.grants, agent.always) = Default::default();
        }
        Ok(agents)
    }

    /// The skills that were given to one agent or to all, then those that lie in their mounts.
    pub(super) fn skills(
        &mut self,
        query: Option<&str>,
    ) -> Result<impl FnOnce() -> Vec<Skill> + use<>> {
        self.refresh();
        let agents = match query {
            Some(query) => vec![self.files.agent(query)?.clone()],
            None => self.roster(),
        };
        let given: Vec<_> = agents.iter().flat_map(|it| self.files.skills(&it.slug)).collect();
        Ok(move || {
            given.into_iter().chain(agents.iter().flat_map(city_mounts::skills_in)).collect()
        })
    }

    pub(super) fn overview(&mut self) -> Overview {
        self.refresh();
        self.turn_the_day();
        setbacks::notice_shortened_journals(self);
        Overview {
            city: self.files.city().clone(),
            seat: self.status(self.files.seat()),
            agents: self.files.agents().iter().map(|agent| self.status(agent)).collect(),
            committees: self.summaries(&Actor::Owner).filter(|it| !it.status.is_over()).collect(),
            permissions: self.permissions(),
            faults: setbacks::faults(self),
            setbacks: setbacks::list(self),
            paused: self.paused(),
            budget: self.budget(),
            chains: self.chains(),
            pending: self.pending(),
            cage: self.hub.machine.host.known_cage(),
        }
    }

    fn status(&self, agent: &Agent) -> AgentStatus {
        let unused = Desk::default();
        let desk = self.desks.get(&agent.slug).unwrap_or(&unused);
        let has_mail = desk.waiting().next().is_some();
        AgentStatus {
            presence: match &desk.turn {
                _ if desk.asked().next().is_some() => Presence::NeedsYou,
                _ if self.gates.is_asking(&agent.slug) => Presence::NeedsYou,
                Some(turn) if turn.stalled => Presence::Stalled,
                Some(_) => Presence::Working,
                None if agent.runtime == Runtime::External => Presence::External,
                None if self.awaits_agreement(&agent.slug) => Presence::NeedsYou,
                None if has_mail && self.paused().is_some() => Presence::Paused,
                None if has_mail && desk.is_limited() => Presence::Limited,
                None if self.next_mail(&agent.slug).is_some() => Presence::Queued,
                None if desk.waiting().any(|mail| self.is_too_deep(mail)) => Presence::NeedsYou,
                None if desk.trouble.is_some() => Presence::Trouble,
                None => Presence::Asleep,
            },
            agent: self.as_it_runs(agent.clone()),
            turn: desk.turn.as_ref().map(|turn| agent::Turn {
                conversation: turn.mail.conversation.clone(),
                started_at: turn.started_at,
                doing: turn.doing,
                silent_since: (turn.stalled)
                    .then(|| (jiff::Timestamp::now() - turn.heard.elapsed()).into()),
            }),
            queued: desk.waiting().count() as u32,
            trouble: desk.trouble.clone(),
            limited_until: desk.limited_until,
        }
    }

    /// Stops the agent's turn or, if it has none, the one that it is waiting to take.
    pub(super) fn stop(&mut self, query: &str) -> Result<()> {
        let agent = self.files.agent(query)?.slug.clone();
        let desk = self.desks.entry(agent.clone()).or_default();
        if let Some(turn) = &mut desk.turn {
            turn.halt = Some(Halt::Owner);
            turn.halt(Halt::Owner);
            return Ok(());
        }
        let next = self.desks.get(&agent).and_then(|desk| self.first_mail(desk));
        let next = next.filter(|_| self.is_launched(&agent)).cloned();
        next.map_or(Ok(()), |mail| self.stopped(&mail, Halt::Owner))
    }
}
