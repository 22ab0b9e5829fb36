//! Lists, reads, searches and cites the documents in mounts.
//!
//! A city's [`Library`] keeps an indexer for each mounted folder: an index, and the thread that tends
//! it. Everything is asked of a [`Reader`], which holds one agent's mounts and so can open no other
//! indexer.

mod cache;
mod citations;
mod database;
mod editing;
mod files;
mod index;
mod indexer;
mod library;
mod listing;
mod look_alikes;
mod opening;
mod parts;
mod picture;
mod preview;
mod querying;
mod reader;
mod rereading;
mod saving;
mod search;
mod terms;
mod text;
mod tidying;
mod trouble;
mod versions;
mod view;
mod watch;
pub mod words;
mod workbooks;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use citations::{Grounds, check_letters, may_cite, queries_cited, read_typed};
pub use editing::Author;
pub use library::Library;
pub use reader::Reader;
pub use saving::Prepared;

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
