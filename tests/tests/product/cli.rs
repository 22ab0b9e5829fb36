//! The command line, as people and scripts use it.

mod asking;
mod cities;
mod committee;
mod core;
mod hall;
#[cfg(target_os = "linux")]
mod machine;
#[cfg(target_os = "linux")]
mod pitfalls;
mod powers;
mod programs;
mod skills;
mod spending;
mod usage;
mod wizard;

use serde_json::Value;

/// One field of every item in a list.
pub fn each<'a>(list: &'a Value, field: &str) -> Vec<&'a str> {
    list.as_array().into_iter().flatten().filter_map(|item| item[field].as_str()).collect()
}

/// Some line has just these words, however its columns are spaced.
#[track_caller]
pub fn assert_row(text: &str, row: &str) {
    let found = text.lines().any(|line| line.split_whitespace().eq(row.split_whitespace()));
    assert!(found, "No line is `{row}` in:\n{text}");
}
