//! What the map draws.

use std::collections::BTreeMap;

use crate::{Slug, city::Fault};

wire! {
    /// What the map needs beside `city.status`.
    pub struct CityMap {
        /// The title of the city's first goal.
        pub goal: Option<String>,
        /// In their own order, empty ones too. An agent is in at most one.
        pub districts: Vec<District>,
        pub gates: Vec<Gate>,
        /// How many pieces of each agent's work passed verification. One with none is left out.
        pub verified_work: BTreeMap<Slug, u32>,
        /// What was set aside in `units.yml`, `parcels.yml` and `roads.json`.
        pub faults: Vec<Fault>,
    }

    /// A unit of `units.yml`, with the agents that `parcels.yml` puts in it.
    pub struct District {
        pub id: String,
        pub name: String,
        /// `#rrggbb`.
        pub colour: String,
        pub agents: Vec<Slug>,
    }

    /// The city at the far end of a road.
    pub struct Gate {
        pub name: String,
        /// `owner/city`.
        pub address: String,
    }
}
