//! Skills: those that the owner gives, and those that lie in mounts.

use std::path::PathBuf;

use city_protocol::{
    Result, Text,
    commands::{SkillsAdd, SkillsList, SkillsRemove},
    skill::{AddSkill, ListSkills, RemoveSkill, Skill},
};
use clap::{Args, Subcommand};

use super::agents::Which;
use crate::{
    context::Context,
    layout::{excerpt, table},
    paths,
    report::Report,
};

#[derive(Debug, Args)]
pub struct Skills {
    #[command(subcommand)]
    verb: Option<Verb>,
    #[command(flatten)]
    whose: Whose,
}

#[derive(Debug, Args)]
struct Whose {
    /// List only this agent's
    #[arg(long)]
    agent: Option<Text>,
}

#[derive(Debug, Subcommand)]
#[command(defer = true)]
enum Verb {
    /// List the skills that agents were given, and those in their mounts. This is the default
    List(Whose),
    /// Give an agent a copy of a skill. Adding it again replaces that copy
    Add {
        #[command(flatten)]
        which: Which,
        /// The folder that holds its SKILL.md, or a zip of it
        #[arg(long, value_name = "PATH")]
        src: PathBuf,
    },
    /// Move an agent's copy of a skill to the backups
    Remove {
        #[command(flatten)]
        which: Which,
        /// The skill's name
        #[arg(long)]
        name: Text,
    },
}

impl Skills {
    pub async fn run(self, context: &Context) -> Result<Report> {
        let client = context.client().await?;
        match self.verb.unwrap_or(Verb::List(Whose { agent: None })) {
            Verb::List(Whose { agent }) => {
                let agent = agent.or(self.whose.agent);
                let skills = client.call::<SkillsList>(&ListSkills { agent }).await?;
                let none = "There are no skills. Give one with \
                            `agents-city skills add --agent AGENT --src PATH`.";
                Report::new(&skills, listed(&skills, none))
            }
            Verb::Add { which: Which { agent }, src } => {
                let input = AddSkill { agent, src: paths::absolute(&src)? };
                let skill = client.call::<SkillsAdd>(&input).await?;
                let Skill { agent, name, description, .. } = &skill;
                Report::new(&skill, format!("{agent} has the skill `{name}`: {description}"))
            }
            Verb::Remove { which: Which { agent }, name } => {
                let skill = client.call::<SkillsRemove>(&RemoveSkill { agent, name }).await?;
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
