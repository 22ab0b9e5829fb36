//! A page of a list that grows with use.

use city_protocol::{Result, commands::Returns};
use serde::Serialize;
use tokio::sync::Semaphore;

use crate::city::{
    access::Caller,
    slow::{Reply, later},
};

/// With neither number, it is the whole list.
pub fn page<T>(
    all: impl IntoIterator<Item = T>,
    skip: Option<u32>,
    limit: Option<u32>,
) -> impl Iterator<Item = T> {
    let limit = limit.map_or(usize::MAX, |limit| limit as usize);
    all.into_iter().skip(skip.unwrap_or(0) as usize).take(limit)
}

/// The limit for a list that a model may ask for, since each entry costs it tokens.
pub fn limit_for(caller: &Caller, asked: Option<u32>) -> Option<u32> {
    asked.or(caller.is_driven.then_some(50))
}

/// A long list is written out off the writer. While two are, the writer does the next itself, so
/// that copies cannot pile up in memory.
pub fn listed<T: Serialize + Send + 'static>(
    reply: Returns<Vec<T>>,
    list: Vec<T>,
) -> Result<Reply> {
    static AT_ONCE: Semaphore = Semaphore::const_new(2);
    match (list.len() > 200).then(|| AT_ONCE.try_acquire()) {
        Some(Ok(place)) => later(move || reply.with(list).inspect(|_| drop(place))),
        _ => reply.with(list).map(Reply::Now),
    }
}
