//! Capability cards, and the track records beside them.

use city_protocol::{
    Nothing, Result,
    commands::{CardList, CardSet, CardShow, RoutingRecords},
    routing::{Card, StampedCard, Tag, TagRecord, TrackRecord},
};
use clap::Subcommand;
use serde_json::{Value, json};

use crate::{
    commands::agents::rating,
    context::Context,
    flags::{Flags, Spellings, TRUTH, spelt},
    layout::{excerpt, joined, labelled, local, table},
    report::Report,
};

#[derive(Debug, Subcommand)]
#[command(defer = true)]
pub enum Cards {
    /// List the cards of the agents that can be given tasks
    List,
    /// Show an agent's card and its track record
    Show(Flags<CardShow>),
    /// Change an agent's card. What is not named stays as it is
    Set {
        #[command(flatten)]
        card: Flags<CardSet>,
        /// Take a tag off the card. Repeat for each
        #[arg(long, value_name = "TAG")]
        untag: Vec<Tag>,
    },
}

spelt! {
    CardShow(agent) {}
    CardSet(agent) {
        tags.long("tag").repeated("TAG=1..5", rating)
            .help("How good it is at a sort of task. Repeat for each"),
        evidence.repeated("TAG=TEXT", evidence).help("Why a tag has its rating. Repeat for each"),
        cost.help("What it costs beside the others"),
        vendor.help("Who makes its model. Empty to go by its runtime and model"),
        away.either(TRUTH).help("Whether bayes passes it over for now"),
        languages.commas("A,B").help("The languages that it works in"),
        standing_instructions.value_name("TEXT").help("What it is told with each task"),
    }
}

fn evidence(text: &str) -> Result<Value, String> {
    let (tag, why) = text.split_once('=').ok_or("write a tag, `=` and the reason")?;
    Ok(json!({ tag: why }))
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
            Self::Show(it) => {
                let card = it.send(&client).await?;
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
            Self::Set { mut card, untag } => {
                for tag in untag {
                    card.0.tags.entry(tag).or_default();
                }
                let card = card.send(&client).await?;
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
