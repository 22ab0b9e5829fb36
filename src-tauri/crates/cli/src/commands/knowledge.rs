//! What the city's agents are told: its instructions, goal, domains and roles.

use city_protocol::{
    Note, Nothing, Result, Slug, Text,
    commands::{KnowledgeAdd, KnowledgeGet, KnowledgeList, KnowledgeSet},
    knowledge::{AddGuide, SetGuide, Topic, WhichGuide},
};
use clap::{Args, Subcommand};

use crate::{
    context::Context,
    layout::{joined, table},
    report::Report,
};

#[derive(Debug, Subcommand)]
#[command(defer = true)]
pub enum Knowledge {
    /// List the instructions, the goal, and every domain and role, with who is told each
    List,
    /// Print one text. With --json it comes with its version and its file
    Show(Which),
    /// Replace one text. Agents are told it from their next turn
    Set {
        #[command(flatten)]
        which: Which,
        /// The new text, as Markdown
        #[arg(long, allow_hyphen_values = true)]
        text: Note,
        /// Refuse unless it is still at this version
        #[arg(long, value_name = "VERSION")]
        if_version: Option<String>,
    },
    /// Make a role or a domain of the city's own
    Add {
        /// role or domain
        topic: Topic,
        /// Its name, in any script
        name: Text,
        /// One line, shown where it is chosen
        #[arg(long)]
        summary: Option<Note>,
        /// What its agents are told, as Markdown
        #[arg(long, allow_hyphen_values = true)]
        text: Option<Note>,
    },
}

#[derive(Debug, Args)]
pub struct Which {
    /// instructions, goal, domain or role
    topic: Topic,
    /// A role's id, or a domain's. The city's own domain unless given
    id: Option<Slug>,
}

impl Knowledge {
    pub async fn run(self, context: &Context) -> Result<Report> {
        let client = context.client().await?;
        match self {
            Self::List => {
                let guides = client.call::<KnowledgeList>(&Nothing {}).await?;
                let rows = guides.iter().map(|it| {
                    [it.topic.to_string(), joined(&it.id), it.name.clone(), joined(&it.readers)]
                });
                Report::new(&guides, table(["Topic", "Id", "Name", "Told to"], rows, ""))
            }
            Self::Show(Which { topic, id }) => {
                let guide = client.call::<KnowledgeGet>(&WhichGuide { topic, id }).await?;
                Report::new(&guide, &guide.text)
            }
            Self::Set { which: Which { topic, id }, text, if_version } => {
                let which = WhichGuide { topic, id: id.clone() };
                let version = match if_version {
                    Some(version) => version,
                    None => client.call::<KnowledgeGet>(&which).await?.version,
                };
                let guide =
                    client.call::<KnowledgeSet>(&SetGuide { topic, id, text, version }).await?;
                Report::new(&guide, format!("Saved in {}.", guide.path.display()))
            }
            Self::Add { topic, name, summary, text } => {
                let guide =
                    client.call::<KnowledgeAdd>(&AddGuide { topic, name, summary, text }).await?;
                let (id, path) = (joined(&guide.title.id), guide.path.display());
                Report::new(&guide, format!("Made the {topic} `{id}` in {path}."))
            }
        }
    }
}
