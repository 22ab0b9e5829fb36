//! Finds and types the tables in sheets, and answers read-only SQL over them.
//!
//! [`tabulate`] stores a file's tables once, in a SQLite file of their own. [`answer`] opens such
//! stores, and lets a query read their tables and nothing else.

mod answering;
mod finding;
mod sources;
mod sql;
mod store;
mod tables;

pub use answering::answer;
use city_documents::Unanswered;
pub use store::tabulate;

fn refused(why: impl Into<String>, hint: impl Into<String>) -> Unanswered {
    Unanswered::Refused(why.into(), hint.into())
}

/// A name as SQL writes it.
fn quoted(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}

/// The first few, and how many more there are.
fn some_of(items: impl ExactSizeIterator<Item = String>, most: usize) -> String {
    let more = items.len().saturating_sub(most);
    let list = items.take(most).collect::<Vec<_>>().join(", ");
    if more == 0 { list } else { format!("{list} and {more} more") }
}

/// The name, with a number after it if it is taken. SQL overlooks case in names.
fn unique<'a>(name: &str, joint: char, taken: impl Iterator<Item = &'a str> + Clone) -> String {
    let numbered = (2..).map(|number| format!("{name}{joint}{number}"));
    let mut names = [name.to_owned()].into_iter().chain(numbered);
    names.find(|name| !taken.clone().any(|it| it.eq_ignore_ascii_case(name))).unwrap_or_default()
}
