//! The skills that the owner gives an agent.

use city_protocol::skill::{AddSkill, RemoveSkill, Skill};

use super::CityFiles;
use crate::{prelude::*, skills::SkillFolder};

impl CityFiles {
    /// The skills that an agent was given, in order of name.
    pub fn skills(&self, agent: &Slug) -> Vec<Skill> {
        self.skill_folder(agent).skills()
    }

    /// An earlier copy of the same name goes to the city's `.backups/`.
    pub fn add_skill(&mut self, input: &AddSkill) -> Result<Skill> {
        let agent = self.learner(&input.agent)?;
        if !agent.runtime.is_named() {
            return Err(Error::new(
                Code::InvalidInput,
                format!("{} runs on a program that is not known to read skills.", agent.name),
                "Choose claude, codex, opencode, kimi or gemini as its runtime first.",
            )
            .owner_hint(
                "Choose Claude Code, Codex, OpenCode, Kimi Code or Gemini CLI for it first.",
            ));
        }
        let source = self.skill_source(&input.src)?;
        let skill = self.skill_folder(&agent.slug).add(&source)?;
        self.refresh_workspace(&agent.slug);
        Ok(skill)
    }

    /// Refuses what [`Self::add_skill`] would, for an agent that is yet to be made.
    pub fn check_skill(&self, src: &Path) -> Result<()> {
        crate::skills::check(&self.skill_source(src)?)
    }

    fn skill_source(&self, src: &Path) -> Result<PathBuf> {
        let source = targets::resolve(&self.home, src)?;
        if self.bounds().holds_secrets(&source) {
            return Err(Error::new(
                Code::Forbidden,
                format!("A copy of {} would hold City Hall's private files.", source.display()),
                "Choose the skill's own folder.",
            ));
        }
        Ok(source)
    }

    /// Moves the agent's copy to the city's `.backups/`.
    pub fn remove_skill(&mut self, input: &RemoveSkill) -> Result<Skill> {
        let agent = self.learner(&input.agent)?;
        let skills = self.skills(&agent.slug);
        let named = |name: &str| skills.iter().find(|skill| skill.name == name);
        let skill = named(&input.name)
            .or_else(|| named(crate::skills::name(&input.name).as_str()))
            .ok_or_else(|| no_skill(&agent, &input.name, &skills))?;
        self.skill_folder(&agent.slug).retire(&skill.name)?;
        self.refresh_workspace(&agent.slug);
        Ok(skill.clone())
    }

    pub(super) fn skill_folder<'a>(&'a self, agent: &'a Slug) -> SkillFolder<'a> {
        SkillFolder { city: &self.city().path, agent }
    }

    fn learner(&mut self, query: &str) -> Result<Agent> {
        self.draft_card()?;
        self.agent(query).cloned()
    }
}

fn no_skill(agent: &Agent, name: &str, skills: &[Skill]) -> Error {
    let hint = match skills {
        [] => "It was given none. A skill in one of its mounts goes with that mount.".to_owned(),
        skills => format!("Choose one of: {}.", names::listed(skills.iter().map(|s| &s.name))),
    };
    let message = format!("{} was given no skill called {}.", agent.name, names::quoted(name));
    Error::new(Code::NotFound, message, hint)
}
