//! Capability cards, and the track records beside them.

use city_protocol::{
    Note, Nothing, Result, Text,
    agent::WhichAgent,
    commands::{CardList, CardSet, CardShow, RoutingRecords},
    routing::{Card, Cost, SetCard, StampedCard, Tag, TagRecord, TrackRecord},
};
use clap::Subcommand;
use serde_json::json;

use crate::{
    commands::agents::rating,
    context::Context,
    layout::{excerpt, joined, labelled, local, table},
    report::Report,
};

#[derive(Debug, Subcommand)]
#[command(defer = true)]
pub enum Cards {
    /// List the cards of the agents that can be given tasks
    List,
    /// Show an agent's card and its track record
    Show {
        /// The agent's slug or name
        agent: Text,
    },
    /// Change an agent's card. What is not named stays as it is
    Set {
        /// The agent's slug or name
        agent: Text,
        /// How good it is at a sort of task. Repeat for each
        #[arg(long = "tag", value_name = "TAG=1..5", value_parser = rated)]
        tags: Vec<(Tag, u8)>,
        /// Take a tag off the card. Repeat for each
        #[arg(long, value_name = "TAG")]
        untag: Vec<Tag>,
        /// Why a tag has its rating. Repeat for each
        #[arg(long, value_name = "TAG=TEXT", value_parser = evidence)]
        evidence: Vec<(Tag, Note)>,
        /// What it costs beside the others: low, medium or high
        #[arg(long)]
        cost: Option<Cost>,
        /// Who makes its model. Empty to go by its runtime and model
        #[arg(long)]
        vendor: Option<Note>,
        /// Whether bayes passes it over for now
        #[arg(long, value_name = "true|false")]
        away: Option<bool>,
        /// The languages that it works in
        #[arg(long, value_name = "A,B", value_delimiter = ',')]
        languages: Option<Vec<Text>>,
        /// What it is told with each task
        #[arg(long, value_name = "TEXT")]
        standing_instructions: Option<Note>,
    },
}

fn rated(text: &str) -> Result<(Tag, u8), String> {
    let (tag, level) = rating(text)?;
    Ok((tag.parse()?, level))
}

fn evidence(text: &str) -> Result<(Tag, Note), String> {
    let (tag, why) = text.split_once('=').ok_or("write a tag, `=` and the reason")?;
    Ok((tag.parse()?, why.parse()?))
}

impl Cards {
    pub async fn run(self, context: &Context) -> Result<Report> {
        let client = context.client().await?;
        match self {
            Self::List => {
                let cards = client.call::<CardList>(&Nothing {}).await?;
                let rows = cards.iter().map(|StampedCard { card, .. }| {
                    let (cost, now) = (card.facts.cost.to_string(), card.availability.to_string());
                    [card.agent.to_string(), cost, now, excerpt(&ratings(card))]
                });
                let none = "No agent can be given tasks. Add one with `agents-city agents add`.";
                Report::new(&cards, table(["Agent", "Cost", "Now", "Tags"], rows, none))
            }
            Self::Show { agent } => {
                let card = client.call::<CardShow>(&WhichAgent { agent }).await?;
                let records = client.call::<RoutingRecords>(&Nothing {}).await?.agents;
                let record = records.iter().find(|it| it.card.agent == card.card.agent);
                let none = "The chair is given no tasks until `card set seat` gives it a tag.";
                let past = record.map_or(none.to_owned(), recorded);
                let mut shown = json!(card);
                shown["record"] =
                    json!(record.map(|TrackRecord { settled, results, tags, .. }| {
                        json!({ "settled": settled, "results": results, "tags": tags })
                    }));
                Report::new(&shown, format!("{}\n{past}", described(&card)))
            }
            Self::Set {
                agent,
                tags,
                untag,
                evidence,
                cost,
                vendor,
                away,
                languages,
                standing_instructions,
            } => {
                let rated = tags.into_iter().map(|(tag, rating)| (tag, Some(rating)));
                let input = SetCard {
                    agent,
                    tags: untag.into_iter().map(|tag| (tag, None)).chain(rated).collect(),
                    evidence: evidence.into_iter().collect(),
                    cost,
                    vendor,
                    away,
                    languages: languages.map(|all| all.into_iter().collect()),
                    standing_instructions,
                };
                let card = client.call::<CardSet>(&input).await?;
                Report::new(&card, described(&card))
            }
        }
    }
}

fn ratings(card: &Card) -> String {
    joined(card.tags.iter().map(|(tag, rating)| format!("{tag}={rating}")))
}

fn described(StampedCard { card, content_hash }: &StampedCard) -> String {
    let filled = |text: String| Some(text).filter(|text| !text.is_empty());
    labelled([
        ("Agent", Some(format!("{} (`{}`)", card.name, card.agent))),
        ("Tags", filled(ratings(card))),
        ("Cost", Some(card.facts.cost.to_string())),
        ("Now", Some(card.availability.to_string())),
        ("Vendor", card.vendor.clone()),
        ("Languages", filled(joined(&card.facts.languages))),
        ("Instructions", filled(excerpt(&card.facts.standing_instructions))),
        ("Content hash", Some(content_hash.clone())),
    ])
}

fn recorded(record: &TrackRecord) -> String {
    let tags = record.tags.iter().map(|TagRecord { tag, rating, tasks, quality }| {
        let rating = rating.map(|it| it.to_string()).unwrap_or_default();
        let quality = quality.map(|it| format!("{it:.1}")).unwrap_or_default();
        [tag.to_string(), rating, tasks.to_string(), quality]
    });
    let results = record.results.iter().rev().take(10).map(|it| {
        let quality = format!("{}{}", it.quality, if it.verified { "" } else { " (unverified)" });
        [local(it.at), quality, excerpt(&it.title)]
    });
    format!(
        "{}\n{}",
        table(["Tag", "Rating", "Results", "Quality"], tags, "It has no tags."),
        table(["When", "Quality", "Task"], results, "None of its tasks has been scored."),
    )
}
