//! Readable ids, made from a title. Each is also a file's name in the ledger.

use crate::prelude::*;

const MAX_ID_CHARS: usize = 48;

pub fn slug(text: &str, fallback: &str) -> String {
    let text = text.to_ascii_lowercase();
    let words = text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let slug: String = words.collect::<Vec<_>>().join("-").chars().take(MAX_ID_CHARS).collect();
    if slug.is_empty() { fallback } else { slug.trim_end_matches('-') }.to_owned()
}

/// The first of `base`, `base-2`, `base-3`… that is free.
pub fn free_id<Id>(base: &str, is_taken: impl Fn(&Id) -> bool) -> Result<Id>
where
    Id: TryFrom<String, Error = String>,
{
    let mut id = Id::try_from(base.to_owned()).map_err(Error::internal)?;
    let mut number = 1;
    while is_taken(&id) {
        number += 1;
        id = Id::try_from(format!("{base}-{number}")).map_err(Error::internal)?;
    }
    Ok(id)
}
