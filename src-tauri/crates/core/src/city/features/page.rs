//! A page of a list that grows with use.

/// With neither number, it is the whole list.
pub fn page<T>(
    all: impl IntoIterator<Item = T>,
    skip: Option<u32>,
    limit: Option<u32>,
) -> impl Iterator<Item = T> {
    let limit = limit.map_or(usize::MAX, |limit| limit as usize);
    all.into_iter().skip(skip.unwrap_or(0) as usize).take(limit)
}
