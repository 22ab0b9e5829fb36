//! What the city's agents are told: its instructions, goal, domains and roles.

use city_protocol::{
    Note, Nothing, Result,
    commands::{KnowledgeAdd, KnowledgeGet, KnowledgeList, KnowledgeSet},
    knowledge::{SetGuide, WhichGuide},
};
use clap::Subcommand;

use crate::{
    context::Context,
    flags::{Flags, Spellings, spelt},
    layout::{joined, table},
    report::Report,
};

#[derive(Debug, Subcommand)]
#[command(defer = true)]
pub enum Knowledge {
    /// List the instructions, the goal, and every domain and role, with who is told each
    List,
    /// Print one text. With --json it comes with its version and its file
    Show(Flags<KnowledgeGet>),
    /// Replace one text. Agents are told it from their next turn
    Set {
        #[command(flatten)]
        which: Flags<KnowledgeGet>,
        /// The new text, as Markdown
        #[arg(long, allow_hyphen_values = true)]
        text: Note,
        /// Refuse unless it is still at this version
        #[arg(long, value_name = "VERSION")]
        if_version: Option<String>,
    },
    /// Make a role or a domain of the city's own
    Add(Flags<KnowledgeAdd>),
}

spelt! {
    KnowledgeGet(topic.help("Which text"), id) {}
    KnowledgeAdd(topic.help("Only a role or a domain can be made"), name.help("Its name, in any script")) {
        summary,
        text.prose().help("What its agents are told, as Markdown"),
    }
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
            Self::Show(it) => {
                let guide = it.send(&client).await?;
                Report::new(&guide, &guide.text)
            }
            Self::Set { which, text, if_version } => {
                let version = match if_version {
                    Some(version) => version,
                    None => which.send(&client).await?.version,
                };
                let WhichGuide { topic, id } = *which.0;
                let guide =
                    client.call::<KnowledgeSet>(&SetGuide { topic, id, text, version }).await?;
                Report::new(&guide, format!("Saved in {}.", guide.path.display()))
            }
            Self::Add(it) => {
                let guide = it.send(&client).await?;
                let (topic, id, path) = (it.0.topic, joined(&guide.title.id), guide.path.display());
                Report::new(&guide, format!("Made the {topic} `{id}` in {path}."))
            }
        }
    }
}
