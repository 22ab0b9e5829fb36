//! The command line, as people and scripts use it.

mod asking;
mod cities;
mod committee;
mod core;
mod hall;
mod usage;
mod wizard;

use serde_json::Value;

/// One field of every item in a list.
pub fn each<'a>(list: &'a Value, field: &str) -> Vec<&'a str> {
    list.as_array().into_iter().flatten().filter_map(|item| item[field].as_str()).collect()
}
