//! A page of a list that grows with use.

use city_protocol::{Result, commands::Returns};
use serde::Serialize;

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

/// A long list is written out off the writer.
pub fn listed<T: Serialize + Send + 'static>(
    reply: Returns<Vec<T>>,
    list: Vec<T>,
) -> Result<Reply> {
    if list.len() > 200 {
        later(move || reply.with(list))
    } else {
        reply.with(list).map(Reply::Now)
    }
}
