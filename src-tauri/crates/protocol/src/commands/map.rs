//! What the map draws.

use crate::{Nothing, map::CityMap};

commands! {
    MapCall {
        /// Show the city's goal, districts and gates, and each agent's verified work.
        MapGet "map.get" (Nothing) -> CityMap, Owner (repeatable);
    }
}
