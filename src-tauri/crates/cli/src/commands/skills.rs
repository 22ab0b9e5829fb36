//! Skills: those that the owner gives, and those that lie in mounts.

use city_protocol::{
    Result,
    commands::{SkillsAdd, SkillsList, SkillsRemove},
    skill::Skill,
};
use clap::{Args, Subcommand};

use crate::{
    context::Context,
    flags::{Flags, Spellings, spelt},
    layout::{excerpt, table},
    report::Report,
};

#[derive(Debug, Args)]
pub struct Skills {
    #[command(subcommand)]
    verb: Option<Verb>,
    #[command(flatten)]
    whose: Flags<SkillsList>,
}

#[derive(Debug, Subcommand)]
#[command(defer = true)]
enum Verb {
    /// List the skills that agents were given, and those in their mounts. This is the default
    List(Flags<SkillsList>),
    /// Give an agent a copy of a skill. Adding it again replaces that copy
    Add(Flags<SkillsAdd>),
    /// Move an agent's copy of a skill to the backups
    Remove(Flags<SkillsRemove>),
}

spelt! {
    SkillsList() { agent.help("List only this agent's") }
    SkillsAdd() { agent, src.path("PATH").help("The folder that holds its SKILL.md, or a zip of it") }
    SkillsRemove() { agent, name.help("The skill's name") }
}

impl Skills {
    pub async fn run(self, context: &Context) -> Result<Report> {
        let client = context.client().await?;
        let own = self.verb.filter(|verb| !matches!(verb, Verb::List(it) if it.is_empty()));
        match own.unwrap_or(Verb::List(self.whose)) {
            Verb::List(it) => {
                let skills = it.send(&client).await?;
                let none = "There are no skills. Give one with \
                            `agents-city skills add --agent AGENT --src PATH`.";
                Report::new(&skills, listed(&skills, none))
            }
            Verb::Add(it) => {
                let skill = it.send(&client).await?;
                let Skill { agent, name, description, .. } = &skill;
                Report::new(&skill, format!("{agent} has the skill `{name}`: {description}"))
            }
            Verb::Remove(it) => {
                let skill = it.send(&client).await?;
                let Skill { agent, name, .. } = &skill;
                Report::new(&skill, format!("Moved {agent}'s copy of `{name}` to the backups."))
            }
        }
    }
}

pub fn listed(skills: &[Skill], when_empty: &str) -> String {
    let rows = skills.iter().map(|skill| {
        let from = skill.mount.as_ref().map_or("you".to_owned(), |name| format!("mount {name}"));
        [skill.agent.to_string(), skill.name.clone(), from, excerpt(&skill.description)]
    });
    table(["Agent", "Skill", "From", "What for"], rows, when_empty)
}
