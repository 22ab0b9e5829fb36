//! Parses a journal's lines, which is most of the time that a city takes to open.

use std::{iter, num::NonZero, panic::resume_unwind, sync::LazyLock, thread};

use city_protocol::{Actor, Time};
use city_rules::Record;
use serde::{
    Deserialize,
    de::{DeserializeOwned, IgnoredAny},
};

use super::{HASH_KEY, Line, digest};

/// A thread is started for each share of this many lines, after the first.
const SHARE: usize = 512;
static THREADS: LazyLock<usize> =
    LazyLock::new(|| thread::available_parallelism().map_or(1, NonZero::get).min(4));

pub enum Flaw {
    Edited,
    Unknown(serde_json::Error),
}

/// A line that matches its own hash, and that hash.
pub type Parsed<E> = Result<(Line<E>, String), Flaw>;

/// All of a line but its event. Serde would copy the whole line to read the two as one.
#[derive(Deserialize)]
struct Stamp {
    seq: u32,
    at: Time,
    actor: Actor,
    role: String,
    request: Option<String>,
    prev: String,
}

/// Each line in order, with what it holds unless it is blank.
pub fn lines<E: DeserializeOwned + Send>(
    bytes: &[u8],
) -> impl Iterator<Item = (&[u8], Option<Parsed<E>>)> {
    let mut rest = bytes.split_inclusive(|&byte| byte == b'\n');
    let batches = iter::from_fn(move || {
        let batch: Vec<_> = rest.by_ref().take(SHARE * *THREADS).collect();
        let parse_all =
            |share: &[&[u8]]| share.iter().map(|raw| parse::<E>(raw)).collect::<Vec<_>>();
        let mut shares = batch.chunks(SHARE);
        let first = shares.next()?;
        let parsed = thread::scope(|scope| {
            let others: Vec<_> = shares.map(|it| scope.spawn(move || parse_all(it))).collect();
            let mut all = parse_all(first);
            all.extend(
                others
                    .into_iter()
                    .flat_map(|it| it.join().unwrap_or_else(|panic| resume_unwind(panic))),
            );
            all
        });
        Some(batch.into_iter().zip(parsed))
    });
    batches.flatten()
}

fn with_text<T>(raw: &[u8], read: impl FnOnce(&str) -> T) -> T {
    read(String::from_utf8_lossy(raw).trim_start_matches('\u{feff}').trim())
}

fn parse<E: DeserializeOwned>(raw: &[u8]) -> Option<Parsed<E>> {
    with_text(raw, |text| (!text.is_empty()).then(|| line(text)))
}

fn line<E: DeserializeOwned>(text: &str) -> Parsed<E> {
    let (body, hash) = text.rsplit_once(HASH_KEY).ok_or(Flaw::Edited)?;
    let hash = hash.strip_suffix("\"}").filter(|hash| *hash == digest(body)).ok_or(Flaw::Edited)?;
    let Stamp { seq, at, actor, role, request, prev } =
        serde_json::from_str(text).map_err(Flaw::Unknown)?;
    let event = serde_json::from_str(text).map_err(Flaw::Unknown)?;
    Ok((Line { record: Record { seq, at, actor, event }, role, request, prev }, hash.to_owned()))
}

/// Whether a line stops short, as against being whole but wrong.
pub fn is_cut(raw: &[u8]) -> bool {
    with_text(raw, |text| serde_json::from_str::<IgnoredAny>(text).is_err())
}
