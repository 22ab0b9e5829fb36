//! Capability cards, track records, and the choice of an agent for a task.

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt,
    ops::Deref,
    str::FromStr,
};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{LessonId, List, Note, Slug, TaskId, Text, Time};

const MAX_TAG_CHARS: usize = 80;

/// A sort of work, in any script. It is trimmed and in lower case, and is no safe file name.
#[derive(
    Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema, TS,
)]
#[serde(try_from = "String")]
#[schemars(description = "")]
pub struct Tag(String);

pub type Tags = BTreeSet<Tag>;

impl FromStr for Tag {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let tag = text.trim().to_lowercase();
        let breaks = |c: char| c.is_control() || matches!(c, '\u{2028}' | '\u{2029}');
        if (1..=MAX_TAG_CHARS).contains(&tag.chars().count()) && !tag.contains(breaks) {
            return Ok(Self(tag));
        }
        Err(format!("a tag is one line of 1 to {MAX_TAG_CHARS} characters"))
    }
}

impl TryFrom<String> for Tag {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl Deref for Tag {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Tag {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

words! {
    /// What an agent costs beside the others, or the most that a task may cost.
    #[derive(Default)]
    #[ts(rename = "CostClass")]
    #[schemars(description = "")]
    pub enum Cost {
        Low = "low",
        #[default]
        Medium = "medium",
        High = "high",
    }
}

words! {
    #[derive(Default)]
    #[ts(rename = "RoutingPolicy")]
    pub enum Policy {
        #[default]
        Bayes = "bayes",
        Epsilon = "epsilon",
        Ucb = "ucb",
        Thompson = "thompson",
    }
}

words! {
    #[derive(Default)]
    pub enum Availability {
        #[default]
        Idle = "idle",
        Working = "working",
        Hindered = "hindered",
        Blocked = "blocked",
        Reviewing = "reviewing",
        Away = "away",
    }
}

wire! {
    /// What an agent is said to be good at, and what it costs.
    #[ts(rename = "CapabilityCard")]
    pub struct Card {
        pub agent: Slug,
        pub name: String,
        /// From 1 to 5.
        pub tags: BTreeMap<Tag, u8>,
        /// Who makes its model, as stated or else as its runtime and model show.
        pub vendor: Option<String>,
        pub availability: Availability,
        #[serde(flatten)]
        pub facts: CardFacts,
    }

    pub struct StampedCard {
        #[serde(flatten)]
        pub card: Card,
        /// As in its `capability_card.yml`.
        pub content_hash: String,
    }

    /// The part of a card that the journal holds. Its ratings are on the city's card.
    #[derive(Default)]
    #[serde(default)]
    pub struct CardFacts {
        pub cost: Cost,
        pub stated_vendor: Option<String>,
        /// What the owner or the ledger says, whatever the core can see.
        pub stated_availability: Option<Availability>,
        /// Why a tag has its rating.
        pub evidence: BTreeMap<Tag, String>,
        pub languages: Vec<String>,
        /// Quoted in each of its packets.
        pub standing_instructions: String,
    }

    /// Whom the router chose for a task, and why.
    pub struct Routing {
        pub policy: Policy,
        /// Null if nobody can take the task.
        pub recommendation: Option<Slug>,
        /// Whether it was chosen to learn more, over an agent that looks better so far.
        pub exploration: bool,
        pub explanation: String,
        /// Best first, and those that cannot take the task last.
        pub scores: Vec<Score>,
        /// With which a policy that draws lots draws the same again.
        pub seed: Option<u32>,
    }

    #[ts(rename = "RoutingScore")]
    pub struct Score {
        pub agent: Slug,
        /// For `bayes`, in points of quality. For the others, from 0 to about 1.
        pub total: f64,
        pub eligible: bool,
        /// The numbers behind the total, by name.
        pub parts: BTreeMap<String, f64>,
        /// The same in sentences.
        pub reasons: Vec<String>,
        pub lessons: Vec<LessonId>,
    }

    #[derive(Default)]
    #[serde(default)]
    pub struct RoutingSettings {
        pub policy: Policy,
        /// Whether `bayes` also learns from scores that nobody else has checked.
        pub trust_self_scores: bool,
    }

    pub struct TrackRecords {
        pub settings: RoutingSettings,
        pub agents: Vec<TrackRecord>,
    }

    pub struct TrackRecord {
        pub card: Card,
        /// How many of its tasks were scored.
        pub settled: u32,
        /// The latest 100 of them, oldest first.
        pub results: Vec<TrackResult>,
        /// Each tag that it is rated or has been scored on.
        pub tags: Vec<TagRecord>,
    }

    pub struct TrackResult {
        pub task_id: TaskId,
        pub title: String,
        pub quality: u8,
        pub verified: bool,
        pub at: Time,
    }

    pub struct TagRecord {
        pub tag: Tag,
        pub rating: Option<u8>,
        /// How many results `bayes` has learnt from, and their mean.
        pub tasks: u32,
        pub quality: Option<f64>,
    }
}

input! {
    /// A field that is left out stays as it is.
    pub struct SetCard {
        pub agent: Text,
        /// Ratings from 1 to 5. Null takes a tag off the card.
        #[serde(default)]
        pub tags: BTreeMap<Tag, Option<u8>>,
        #[serde(default)]
        pub evidence: BTreeMap<Tag, Note>,
        pub cost: Option<Cost>,
        /// Empty to go by its runtime and model.
        pub vendor: Option<Note>,
        pub away: Option<bool>,
        pub languages: Option<List>,
        pub standing_instructions: Option<Note>,
    }

    #[derive(Default)]
    pub struct RouteOptions {
        /// The city's, unless given.
        pub policy: Option<Policy>,
        pub seed: Option<u32>,
        /// With `epsilon`: explore more while a tag has no clear leader.
        pub adaptive: Option<bool>,
        /// Agents to pass over.
        #[serde(default)]
        pub except: Vec<Slug>,
    }

    pub struct RouteTask {
        pub task_id: TaskId,
        #[serde(default)]
        pub options: RouteOptions,
    }

    /// A field that is left out stays as it is.
    pub struct SetRouting {
        pub policy: Option<Policy>,
        pub trust_self_scores: Option<bool>,
    }
}
