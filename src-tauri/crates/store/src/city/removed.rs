//! Agents that have left the city: what is kept of each in `.backups/`, and the way back.

use city_protocol::agent::{RemovedAgent, RestoreAgent};

use super::CityFiles;
use crate::{
    card::Card,
    flat::{FlatFile, damaged},
    prelude::*,
    privacy, workspace,
};

const LINES: &str = "card.txt";
const WORKSPACE: &str = "workspace";
const SKILLS: &str = "skills";
/// Before a slug, it means the agent that was removed, though another now has its name.
const REMOVED: &str = "removed:";

impl CityFiles {
    /// Moves an agent's workspace, its skills and its lines of the card to the city's `.backups/`.
    pub fn remove_agent(&mut self, query: &str) -> Result<Agent> {
        let mut card = self.draft_card()?;
        let agent = self.agent(query)?.clone();
        if agent.slug.is_seat() {
            return Err(Error::new(
                Code::InvalidInput,
                "A city cannot be without its chair.",
                "To chair it yourself, set the chair's runtime to `external`.",
            )
            .owner_hint("You can chair it yourself, from the chair's page."));
        }
        let lines = card.retire(self.agents(), &agent)?;
        let backup = files::backup_path(&self.city().path, &format!("agent-{}", agent.slug))?;
        files::create_private_folder(&backup)?;
        files::write(&backup.join(LINES), lines.as_bytes())?;
        self.save_card(card)?;
        workspace::move_away(&self.city().path, &agent.slug, &backup.join(WORKSPACE))?;
        self.skill_folder(&agent.slug).move_away(&backup.join(SKILLS))?;
        Ok(agent)
    }

    /// The card is saved last, so that one which is cut short can be done again.
    pub fn restore_agent(&mut self, input: &RestoreAgent) -> Result<Agent> {
        let mut card = self.draft_card()?;
        let RemovedAgent { slug, name } =
            self.removed_one(&input.agent).cloned().ok_or_else(|| {
                let message =
                    format!("No agent called {} was removed.", names::quoted(&input.agent));
                Error::new(Code::NotFound, message, "It may have been brought back already.")
            })?;
        let backup = self.backup_of(&slug);
        if backup.is_none() && !card.has_settings_for(&slug) {
            let message = format!("What was kept of {name} is no longer in the city's backups.");
            return Err(Error::new(Code::NotFound, message, "Add a new agent in its place."));
        }
        let name = input.name.as_deref().unwrap_or(&name);
        card.reinstate(self.agents(), &slug, name, backup.as_ref().map(|(_, lines)| lines))?;
        let team = card.team(&self.bounds()).map_err(|fault| damaged(&fault))?;
        if input.dry_run == Some(true) {
            let mut agent = team.find(slug.as_str())?.clone();
            if self.city().private {
                privacy::confine(&mut agent);
            }
            return Ok(agent);
        }
        let Some((backup, _)) = backup else { return self.save_agent(card, &slug, None) };
        move_back(&backup.join(WORKSPACE), &workspace::path(&self.city().path, &slug))?;
        move_back(&backup.join(SKILLS), &self.skill_folder(&slug).path())?;
        let agent = self.save_agent(card, &slug, None)?;
        // Whatever could not be moved back stays there.
        fs::remove_file(backup.join(LINES)).and_then(|()| fs::remove_dir(&backup)).ok();
        Ok(agent)
    }

    pub fn removed(&self) -> &[RemovedAgent] {
        &self.removed
    }

    /// The slug of an agent, or else of one that was removed.
    pub fn past_or_present(&self, query: &str) -> Result<&Slug> {
        let gone = self.removed_one(query).map(|it| &it.slug);
        self.agent(query).map(|it| &it.slug).or_else(|error| gone.ok_or(error))
    }

    fn removed_one(&self, query: &str) -> Option<&RemovedAgent> {
        let query = query.trim();
        let slug = query.strip_prefix(REMOVED).unwrap_or(query);
        let named = || self.removed.iter().rfind(|it| names::same(&it.name, query));
        self.removed.iter().find(|it| it.slug.as_str() == slug).or_else(named)
    }

    /// An older card has no name for them. That is in the backup, which is read only once.
    pub(super) fn read_removed(&self) -> Vec<RemovedAgent> {
        let named = |(slug, name): (Slug, Option<String>)| {
            let name = name
                .or_else(|| Some(self.removed.iter().find(|it| it.slug == slug)?.name.clone()))
                .or_else(|| self.backup_of(&slug)?.1.name_of(&slug))
                .unwrap_or_else(|| names::from_slug(&slug));
            RemovedAgent { slug, name }
        };
        self.card.good.iter().flat_map(|card| card.gone(self.agents())).map(named).collect()
    }

    /// Its latest backup, and the lines of the card that this holds.
    fn backup_of(&self, slug: &Slug) -> Option<(PathBuf, Card)> {
        let label = format!("agent-{slug}-");
        let all = self.city().path.join(files::BACKUPS).read_dir().ok()?.flatten();
        let backups = all.filter(|it| it.file_name().to_string_lossy().starts_with(&label));
        let own = backups.filter_map(|backup| {
            let path = Some(backup.path().join(LINES)).filter(|it| targets::is_real(it))?;
            let lines = Card(FlatFile::plain(&path, &flat::read_text(&path).ok()?));
            lines.name_of(slug).map(|_| (backup.path(), lines))
        });
        own.max_by(|one, other| one.0.cmp(&other.0))
    }
}

fn move_back(kept: &Path, to: &Path) -> Result<()> {
    if !targets::is_real(kept) || files::is_taken(to) {
        return Ok(());
    }
    files::create_real_folder(files::folder_of(to))?;
    files::relocate(kept, to)
}
