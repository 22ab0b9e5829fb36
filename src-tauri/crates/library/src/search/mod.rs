//! Finds the passages of an agent's mounts that best answer a question.
//!
//! A [`Query`] is taken apart into clues. Each mount's [`Source`] looks up where they are, `scoring`
//! weighs that, `ranking` adds what the chunks mean, and `hits` picks the places and the excerpts.

mod excerpts;
mod hits;
mod notes;
mod query;
mod ranking;
mod scoring;
mod source;

use std::time::{Duration, Instant};

use city_documents::{Model, Vector};
use city_protocol::{
    Code, Error, Result,
    document::{Findings, SearchDocuments},
};

use crate::{
    Reader,
    indexer::{slashed, without_numbers},
};
use notes::{Standing, omissions};
use query::Query;
use ranking::MAX_HITS;
use source::Source;

/// Runtimes give up on a tool after a minute.
pub const PATIENCE: Duration = Duration::from_secs(40);
const HITS: (u32, u32) = (20, 200);

impl Reader {
    /// Waits for the index to hold the words of every change made so far, or says that it does not.
    pub fn search(&self, input: &SearchDocuments) -> Result<Findings> {
        self.search_within(input, PATIENCE)
    }

    pub(crate) fn search_within(
        &self,
        input: &SearchDocuments,
        time: Duration,
    ) -> Result<Findings> {
        let query = Query::new(&input.text)?;
        let limit = input.limit.unwrap_or(HITS.0).clamp(1, HITS.1) as usize;
        let before = (input.part.unwrap_or(1) as usize).checked_sub(1).map(|it| it * limit);
        let before = before.filter(|before| *before < MAX_HITS).ok_or_else(|| {
            let hint =
                "Parts count from 1 and end after 2,000 hits. Add words or a path to get fewer.";
            Error::new(Code::InvalidInput, "`part` was refused: there is no such part.", hint)
        })?;
        let mut findings =
            Findings { hits: Vec::new(), more: false, complete: true, notes: Vec::new() };
        let sources = self.sources(input, &query, time, &mut findings)?;
        let meaning = self.meaning(&query, &sources, &mut findings.notes)?;

        let scores = scoring::score(&query, &sources);
        let ranked = ranking::rank(&query, &sources, &scores, meaning.as_ref())?;
        let hits = hits::hits(&query, &sources, &scores.weights, ranked, before + limit + 1)?;
        findings.more = hits.len() > before + limit && before + limit < MAX_HITS;

        let found = sources.iter().fold(0, |all, source| all | source.clues_found());
        let absent = query.words.iter().filter(|word| !word.is_in(found));
        let absent: Vec<_> = absent.map(|word| format!("“{}”", word.typed)).take(10).collect();
        if !hits.is_empty() && hits.iter().all(|(_, has_words)| !has_words) {
            findings
                .notes
                .push("Too few of the words were found. These are only near in meaning.".into());
        } else if !hits.is_empty() && !absent.is_empty() && !query.has_no_spaces() {
            findings.notes.push(format!("No text that was searched has {}.", absent.join(", ")));
        }
        findings.hits = hits.into_iter().skip(before).take(limit).map(|(hit, _)| hit).collect();
        findings.notes.extend(self.mounts.is_empty().then(|| "This agent has no folders.".into()));
        Ok(findings)
    }

    fn sources(
        &self,
        input: &SearchDocuments,
        query: &Query,
        patience: Duration,
        findings: &mut Findings,
    ) -> Result<Vec<Source<'_>>> {
        let mut indexers = Vec::new();
        for folder in self.scope(input.path.as_deref())? {
            if folder.mount.missing {
                let name = &folder.mount.name;
                findings.notes.push(format!("`{name}` was not searched: it is no longer there."));
                continue;
            }
            let indexer = self.library.indexer(&folder.mount.target)?;
            indexers.push((indexer.catch_up()?, indexer, folder.mount, slashed(&folder.path)));
        }
        let (until, mut sources) = (Instant::now() + patience, Vec::new());
        let [can_recognise, can_embed] = Model::ALL.map(|model| self.library.worker().has(model));
        for (round, indexer, mount, below) in indexers {
            let is_level = indexer.wait_for(round, until);
            let mut is_running = (can_recognise || can_embed) && indexer.carry_on();
            if is_running && input.wait == Some(true) {
                is_running = indexer.wait_for_background(until);
            }
            let standing = Standing { is_level, is_running, can_recognise, can_embed };
            let (notes, is_complete) = omissions(&indexer, mount, &below, standing)?;
            findings.notes.extend(notes);
            findings.complete &= is_complete;
            sources.push(Source::new(query, mount, below, indexer)?);
        }
        Ok(sources)
    }

    /// The search's vector, if there is anything to compare it with.
    fn meaning(
        &self,
        query: &Query,
        all: &[Source],
        notes: &mut Vec<String>,
    ) -> Result<Option<Vector>> {
        let text = without_numbers(&query.text).filter(|_| !query.is_only_codes());
        let Some(text) = text.filter(|_| !all.is_empty()) else { return Ok(None) };
        let why = if self.library.worker().has(Model::Meanings) {
            let known = all.iter().map(|it| it.indexer.with_index(|index| index.has_meanings()));
            if !known.collect::<Result<Vec<_>>>()?.contains(&true) {
                return Ok(None);
            }
            match self.library.worker().embed_question(&text) {
                Ok(vector) => return Ok(Some(vector)),
                Err(why) => why.to_string(),
            }
        } else {
            "the model for meanings is not installed; the owner can add it".to_owned()
        };
        notes.push(format!("Only words were searched, so try others that mean the same: {why}."));
        Ok(None)
    }
}
