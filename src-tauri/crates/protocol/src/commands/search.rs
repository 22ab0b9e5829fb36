//! Finding words in a city's records.

use crate::search::{SearchFor, SearchResults};

commands! {
    SearchCall {
        /// Find words in the city's decisions and conversations. Nothing sealed is searched.
        CitySearch "search" (SearchFor) -> SearchResults, Owner (repeatable);
    }
}
