//! `city-hall.json`, which says what an exported zip holds.

use city_protocol::{
    Time,
    agent::{Access, Kind, Ratings, Runtime},
};

use crate::prelude::*;

pub const FILE: &str = "city-hall.json";
pub const FORMAT: u32 = 1;
/// The card is named after its owner, who may be another on the other side.
pub const CARD: &str = "card.md";

pub const MAX_ENTRIES: usize = 100_000;
pub const MAX_BYTES: u64 = 4 << 30;

/// All of a city's folder that a template holds.
pub const GUIDANCE: [&str; 6] =
    ["AGENTS.md", "units.yml", "parcels.yml", "domains", "roles", "skills"];
pub const DATABASE: &str = "city.sqlite3";
/// All else of a city's private folder that a whole city's export holds.
pub const WITH_DATABASE: [&str; 3] = ["attachments", crate::memory::FILE, super::LEDGER_VERSIONS];

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Manifest {
    pub format: u32,
    pub exported_at: Time,
    /// A template has none.
    pub id: Option<CityId>,
    pub name: String,
    pub domain: Slug,
    #[serde(default)]
    pub private: bool,
    /// The chair, then the agents.
    pub team: Vec<Member>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Member {
    pub slug: Slug,
    pub name: String,
    pub mounts: Vec<Held>,
    /// A backup has this on its card instead.
    pub post: Option<Post>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Post {
    pub kind: Kind,
    pub role: Slug,
    pub runtime: Runtime,
    pub provider: Option<String>,
    pub model: Option<String>,
    pub effort: Option<String>,
    pub tags: Ratings,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Held {
    pub name: Slug,
    /// Its path, from `~` where it can be. A template has only the last name in it.
    pub was: String,
    pub access: Access,
    pub is_file: bool,
}
