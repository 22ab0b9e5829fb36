//! One city's files, as they were last read.

mod adoption;
mod districts;
mod edits;
mod guidance;
mod knowledge;
mod offer;
mod permissions;
mod prose;
mod removed;
mod serving;
mod skills;

use std::mem::replace;

use city_protocol::{
    Actor,
    agent::{RemovedAgent, Runtime},
    usage::Budget,
};

use crate::{
    bounds::Bounds,
    card::{self, Card, Team},
    flat::FlatFile,
    prelude::*,
    privacy,
    settings::{self, Settings},
    workspace,
};
pub use guidance::Guidance;

/// A file's last good reading, and why it cannot be read now.
#[derive(Debug)]
struct Reading<T> {
    good: T,
    fault: Option<Fault>,
}

impl<T> Reading<T> {
    fn update(&mut self, now: Result<T, Fault>) {
        match now {
            Ok(good) => *self = Self { good, fault: None },
            Err(fault) => self.fault = Some(fault),
        }
    }

    fn current(&self) -> Result<&T> {
        self.fault.as_ref().map_or(Ok(&self.good), |fault| Err(flat::damaged(fault)))
    }
}

/// Reads and edits a city. Every edit starts from the files as they are on disk.
#[derive(Debug)]
pub struct CityFiles {
    home: Home,
    settings: Reading<Settings>,
    card: Reading<Option<Card>>,
    team: Team,
    removed: Vec<RemovedAgent>,
    faults: Vec<Fault>,
    /// Whether each good reading of `city.yml` is kept.
    is_remembered: bool,
}

impl CityFiles {
    pub(crate) fn new(home: Home, settings: Settings) -> Self {
        let mut files = Self {
            home,
            settings: Reading { good: settings, fault: None },
            card: Reading { good: None, fault: None },
            team: Team::unknown(),
            removed: Vec::new(),
            faults: Vec::new(),
            is_remembered: false,
        };
        files.reload();
        files
    }

    /// Reads `city.yml` and the card again, and looks at the mounts. True if anything changed.
    pub fn reload(&mut self) -> bool {
        let (city, budget) = (self.city().clone(), self.budget());
        let settings = self.read_settings();
        if let Ok(settings) = &settings
            && self.is_remembered
            && settings.file != self.settings.good.file
            && let Err(error) = self.home.keep_last_good(settings)
        {
            tracing::warn!("{error}");
        }
        self.settings.update(settings);
        // The mark counts even while `city.yml` cannot be read.
        self.settings.good.city.private |= self.home.is_marked_private(&self.settings.good.city.id);

        let team_changed = (*self.city() != city || !self.team_stands()) && self.read_team();

        let unreadable = self.settings.fault.iter().chain(&self.card.fault);
        let set_aside = self.settings.good.faults.iter().chain(&self.team.faults);
        let faults = unreadable.chain(self.budget_faults()).chain(set_aside).cloned().collect();
        let faults_changed = replace(&mut self.faults, faults) != self.faults;
        team_changed || faults_changed || *self.city() != city || self.budget() != budget
    }

    /// While the card's text stays as it is, only a path on it can come to mean something else.
    fn team_stands(&self) -> bool {
        let is_same = |card: &Card| flat::read_to_edit(&self.card_path()) == Ok(card.0.text());
        self.card.fault.is_none()
            && !self.awaits_adoption()
            && self.card.good.as_ref().is_some_and(|card| !card.names_paths() && is_same(card))
    }

    /// True if the team has changed.
    fn read_team(&mut self) -> bool {
        let bounds = Bounds::new(&self.home, &self.settings.good.city);
        let team_of = |card: &Option<Card>| card.as_ref().map(|c| c.team(&bounds)).transpose();
        let (card, team) = match self.read_card().and_then(|card| Ok((team_of(&card)?, card))) {
            Ok((team, card)) => (Ok(card), team),
            // The mounts of the last good card may still have come or gone.
            Err(fault) => (Err(fault), team_of(&self.card.good).unwrap_or_default()),
        };
        self.card.update(card);
        let before = replace(&mut self.team, team.unwrap_or_else(Team::unknown));
        self.removed = self.read_removed();
        if self.city().private {
            self.team.agents.iter_mut().chain([&mut self.team.seat]).for_each(privacy::confine);
        }
        before != self.team
    }

    fn read_settings(&self) -> Result<Settings, Fault> {
        let City { id, path, .. } = self.city();
        let settings = Settings::read(path, &self.home)?;
        if settings.city.id == *id {
            return settings.lost.clone().map_or(Ok(settings), Err);
        }
        let problem = if files::is_taken(&path.join(settings::FILE)) {
            format!("It must keep the line `id: {id}`.")
        } else {
            "It is no longer there.".to_owned()
        };
        Err(settings.file.fault("id", problem))
    }

    fn read_card(&self) -> Result<Option<Card>, Fault> {
        let path = self.card_path();
        if self.awaits_adoption() {
            return Ok(Some(self.original_card(None)?.0));
        }
        // Other programs write the card only once their set-up is finished.
        if !self.city().writable && self.card.good.is_none() && !files::is_taken(&path) {
            return Ok(None);
        }
        Ok(Some(Card(FlatFile::fenced(&path, &flat::read_to_edit(&path)?)?)))
    }

    pub fn city(&self) -> &City {
        &self.settings.good.city
    }

    pub fn budget(&self) -> Budget {
        self.settings.good.budget.clone()
    }

    /// The lines that were meant to limit spending, and do not.
    pub fn budget_faults(&self) -> impl Iterator<Item = &Fault> {
        self.settings.good.budget_faults.iter().chain(&self.team.budget_faults)
    }

    /// The real paths that no agent may see, even inside a mount: the app's home, its `.runtime`,
    /// this city's folder, and any city that is linked into the home from elsewhere.
    pub fn hidden(&self) -> Vec<PathBuf> {
        self.bounds().hidden()
    }

    fn bounds(&self) -> Bounds<'_> {
        Bounds::new(&self.home, self.city())
    }

    /// Those of the last [`Self::reload`], and of the guides as they are now.
    pub fn faults(&self) -> Vec<Fault> {
        self.faults.iter().cloned().chain(self.guidance_faults()).collect()
    }

    pub fn card_path(&self) -> PathBuf {
        card::path(self.city())
    }

    pub(crate) fn card_text(&self) -> Result<String> {
        Ok(self.card.current()?.iter().map(|card| card.0.text()).collect())
    }

    /// What every mount points at.
    pub(crate) fn targets(&self) -> Vec<PathBuf> {
        self.team.everyone().flat_map(|it| &it.mounts).map(|it| it.target.clone()).collect()
    }

    /// Refuses a city in a format that is not ours, or that the original tool is running.
    pub fn check_writable(&self) -> Result<()> {
        if self.awaits_adoption() {
            self.card.current()?;
        }
        self.settings.good.check_writable()
    }

    /// Refuses something in a private city. `what` completes "… is private, so …".
    pub fn refuse_if_private(&self, what: &str) -> Result<()> {
        if !self.city().private {
            return Ok(());
        }
        Err(Error::new(
            Code::Forbidden,
            format!("{} is private, so {what}.", names::quoted(&self.city().name)),
            "Use another city for this, or turn off “Nothing leaves this computer” in its settings.",
        ))
    }

    pub fn seat(&self) -> &Agent {
        &self.team.seat
    }

    /// Everyone but the chair, in the card's order.
    pub fn agents(&self) -> &[Agent] {
        &self.team.agents
    }

    /// Finds an agent or the chair, by slug or by name.
    pub fn agent(&self, query: &str) -> Result<&Agent> {
        self.team.find(query)
    }

    /// The chair, then the agents.
    pub fn everyone(&self) -> impl Iterator<Item = &Agent> {
        self.team.everyone()
    }

    pub fn roster(&self) -> Vec<Agent> {
        self.everyone().cloned().collect()
    }

    pub fn find(&self, slug: &Slug) -> Option<&Agent> {
        self.everyone().find(|agent| agent.slug == *slug)
    }

    /// One that has left keeps its name.
    pub fn name_of(&self, slug: &Slug) -> String {
        let gone = || self.removed.iter().find(|it| it.slug == *slug).map(|it| &it.name);
        let name = self.find(slug).map(|agent| &agent.name).or_else(gone);
        name.cloned().unwrap_or_else(|| names::from_slug(slug))
    }

    pub fn is_external(&self, slug: &Slug) -> bool {
        self.find(slug).is_some_and(|agent| agent.runtime == Runtime::External)
    }

    pub fn is_launched(&self, slug: &Slug) -> bool {
        self.find(slug).is_some_and(|agent| agent.runtime != Runtime::External)
    }

    pub fn is_terminal(&self, slug: &Slug) -> bool {
        self.find(slug).is_some_and(|agent| matches!(agent.runtime, Runtime::Terminal(_)))
    }

    /// Whether it is the owner, or a seat that the owner holds.
    pub fn falls_to_owner(&self, actor: &Actor) -> bool {
        actor.may_chair() && actor.agent().is_none_or(|seat| self.is_external(seat))
    }

    /// An agent's working folder, made if missing, with links to its mounts and skills.
    pub fn workspace(&self, agent: &Slug) -> Result<PathBuf> {
        self.check_writable()?;
        let found = self.find(agent).ok_or_else(|| self.team.no_agent(agent.as_str()))?;
        let skills = if found.runtime.is_named() { self.skills(agent) } else { Vec::new() };
        workspace::prepare(&self.city().path, agent, &found.mounts, &skills)
    }

    /// A change stands without its links, which are made again before the agent starts.
    fn refresh_workspace(&self, agent: &Slug) {
        if let Err(error) = self.workspace(agent) {
            tracing::warn!(%agent, %error, "a workspace was not brought up to date");
        }
    }
}
