//! Brings memories to a turn, within a fixed share of its prompt.
//!
//! They go in the turn's prompt and not in a runtime's instructions, which are a file on disk and
//! cannot change while it is awake.

use std::cmp::Reverse;

use city_library::words::words;
use city_protocol::memory::MemoryItem;
use city_store::database::{Annex, Mail};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::memories;
use crate::city::features::prelude::*;

const SHARE_BYTES: usize = 2_000;
/// An id, and what sets a line apart.
const LINE_BYTES: usize = 20;
const MAX_PROMPT_WORDS: usize = 2_000;

/// What a conversation has been given so far.
#[derive(Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Told {
    /// Of the ids of its latest memories, and when each was edited. Empty if it has never had any.
    digest: String,
    /// Whether news has been read out in it, of which a chat's transcript shows nothing.
    pub(super) has_news: bool,
}

impl Annex for Told {
    const KIND: &'static str = "told";
}

pub fn before(recalled: Option<String>, prompt: String) -> String {
    recalled.map(|recalled| format!("{recalled}\n\n{prompt}")).unwrap_or(prompt)
}

/// For an external agent, of whose context nothing is known.
pub fn recalled(city: &CityView, agent: &Slug, prompt: &str) -> Result<Option<String>> {
    let (chosen, more) = choose(city, agent, prompt)?;
    (!chosen.is_empty())
        .then(|| render("memory.md", json!({ "memories": chosen, "more": more })))
        .transpose()
}

/// A runtime that is awake is told again only when its memories have changed.
pub fn for_turn(
    city: &mut Effects,
    mail: &Mail,
    prompt: &str,
    is_fresh: bool,
    has_news: bool,
) -> Result<Option<String>> {
    let Mail { to, conversation, .. } = mail;
    let before = city.annexes().last::<Told>(to, conversation)?;
    let mut told = before.clone().unwrap_or_default();
    // An earlier release kept no note of the news that it read out.
    told.has_news |= has_news || (before.is_none() && has_answered(city, mail)?);

    let chosen = logged(choose(city, to, prompt));
    let chosen = chosen.filter(|(chosen, _)| !chosen.is_empty() || !told.digest.is_empty());
    let mut text = None;
    if let Some((chosen, more)) = chosen {
        let versions: Vec<_> = chosen.iter().map(|it| (&it.id, it.edited_at)).collect();
        let digest = hex::encode(Sha256::digest(json!(versions).to_string()));
        if is_fresh || digest != told.digest {
            let context =
                json!({ "memories": chosen, "more": more, "again": !told.digest.is_empty() });
            text = Some(render("memory.md", context)?);
        }
        told.digest = digest;
    }
    if before.as_ref() != Some(&told) && (conversation.is_with_owner() || !told.digest.is_empty()) {
        city.annex(to.as_str(), conversation, &told)?;
    }
    Ok(text)
}

fn has_answered(city: &CityView, mail: &Mail) -> Result<bool> {
    let entries = city.last_entries(&mail.to, &mail.conversation, 20)?;
    Ok(entries.iter().any(|entry| entry.body.cited().is_some()))
}

fn stems(text: &str) -> BTreeSet<String> {
    words(text).take(MAX_PROMPT_WORDS).map(|word| word.folded.chars().take(5).collect()).collect()
}

/// Those that fit, oldest first, and how many did not. A word counts for more the fewer have it.
fn choose<'a>(
    city: &'a CityView,
    agent: &'a Slug,
    prompt: &str,
) -> Result<(Vec<&'a MemoryItem>, usize)> {
    let size = |it: &MemoryItem| it.text.len() + LINE_BYTES;
    let mut all: Vec<_> = memories(city)?.reaching(agent).collect();
    let count = all.len();
    if all.iter().map(|it| size(it)).sum::<usize>() > SHARE_BYTES {
        let asked = stems(prompt);
        let shared = all.iter().map(|it| (&it.id, &stems(&it.text) & &asked));
        let shared: BTreeMap<_, _> = shared.map(|(id, stems)| (id.clone(), stems)).collect();
        let mut holders = BTreeMap::<_, usize>::new();
        shared.values().flatten().for_each(|stem| *holders.entry(stem).or_default() += 1);
        let score = |it: &MemoryItem| -> usize {
            let stems = shared.get(&it.id).into_iter().flatten();
            stems.filter_map(|stem| holders.get(stem)).map(|holders| 100 * count / holders).sum()
        };
        all.sort_by_cached_key(|it| Reverse(score(it)));
        let mut left = SHARE_BYTES;
        all.retain(|it| left.checked_sub(size(it)).inspect(|rest| left = *rest).is_some());
    }
    all.sort_by(|one, other| (one.at, &one.id).cmp(&(other.at, &other.id)));
    let more = count - all.len();
    Ok((all, more))
}
