//! Finds words in decisions, conversations and files. The writer only says what may be read.

mod query;

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::ControlFlow,
};

use city_protocol::{
    ConversationId, DeliberationId, Result, Slug, Text,
    commands::SearchCall,
    committee::Deliberation,
    files::{FoundFiles, SearchFiles},
    search::{FoundDecision, FoundMessage, SearchResults, SearchScope},
};
use city_store::database::{Messages, Origin};

use super::documents;
use crate::city::{
    access::Caller,
    effects::Effects,
    slow::{Reply, later},
    view::CityView,
};
use query::Query;

const USUAL: u32 = 20;
const MOST: u32 = 1000;

/// For each agent, the committees in which its words are open. One that is opened while the search
/// runs is not listed, and so stays sealed.
type Unsealed = BTreeMap<Slug, BTreeSet<DeliberationId>>;

pub fn answer_search(city: &mut Effects, caller: &Caller, call: SearchCall) -> Result<Reply> {
    let SearchCall::CitySearch(input, reply) = call;
    let wants = |scope| input.only.is_none_or(|only| only == scope) && input.without != Some(scope);
    let reader = wants(SearchScope::Files).then(|| documents::owners_reader(city, caller, None));
    let reader = reader.transpose()?;
    let loadeds = city.committees().values().filter(|_| wants(SearchScope::Decisions));
    let records: Vec<_> = loadeds.map(|it| it.committee.record().clone()).collect();
    let said = wants(SearchScope::Conversations).then(|| (city.messages(), unsealed(city)));
    later(move || {
        let query = Query::new(&input.text)?;
        let limit = input.limit.unwrap_or(USUAL).min(MOST) as usize;
        let mut decisions = decisions(records, &query);
        let mut messages = match said {
            Some((all, unsealed)) => messages(&all, &unsealed, &query, limit + 1)?,
            None => Vec::new(),
        };
        let more = decisions.len().max(messages.len()) > limit;
        decisions.truncate(limit);
        messages.truncate(limit);
        let search = SearchFiles { text: input.text, path: None, limit: input.limit, quick: None };
        let FoundFiles { files, more: more_files, mut notes, .. } = match reader {
            Some(reader) => reader.find_files(&search).unwrap_or_else(|error| FoundFiles {
                notes: vec![format!("No file was searched. {}", error.message)],
                ..FoundFiles::default()
            }),
            None => FoundFiles::default(),
        };
        notes.extend(more_files.then(|| "There are more files. Add a word to narrow them.".into()));
        reply.with(SearchResults { decisions, messages, more, files, notes })
    })
}

fn unsealed(city: &CityView) -> Unsealed {
    let of = |agent: Slug| {
        let is_open =
            |id: &&_| !city.journals().is_sealed(&agent, &ConversationId::of_committee(id));
        let open = city.committees().keys().filter(is_open).cloned().collect();
        (agent, open)
    };
    city.files().roster().into_iter().map(|agent| of(agent.slug)).collect()
}

fn messages(
    all: &Messages,
    unsealed: &Unsealed,
    query: &Query,
    wanted: usize,
) -> Result<Vec<FoundMessage>> {
    let mut found = Vec::new();
    let visit = |Origin { agent, conversation, entry, at, from }, text: &str| {
        let is_open =
            |open: &BTreeSet<_>| conversation.committee().is_none_or(|it| open.contains(&it));
        if unsealed.get(&agent).is_some_and(is_open)
            && let Some(excerpt) = query.highlight(text)
        {
            found.push(FoundMessage { agent, conversation, entry, from, at, excerpt });
        }
        if found.len() < wanted { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    all.scan(|text| query.is_in(text), visit)?;
    Ok(found)
}

fn decisions(mut records: Vec<Deliberation>, query: &Query) -> Vec<FoundDecision> {
    records.sort_by_key(|record| record.created_at);
    let found = records.into_iter().rev().filter_map(|record| {
        Some(FoundDecision {
            excerpt: query.among(&passages(&record))?,
            deliberation_id: record.id,
            question: record.brief.question,
            status: record.status,
            updated_at: record.updated_at,
        })
    });
    found.collect()
}

/// What a committee is remembered by, the most telling first. A record holds nothing sealed.
fn passages(record: &Deliberation) -> Vec<String> {
    let mut all = Vec::new();
    let mut add = |texts: &[&str], lists: &[&[Text]]| {
        all.extend(texts.iter().map(|text| (*text).to_owned()));
        all.extend(lists.iter().copied().flatten().map(Text::to_string));
    };
    let brief = &record.brief;
    add(&[&brief.question], &[]);
    for it in record.decisions.iter().rev() {
        add(
            &[&it.outcome, &it.rationale, &it.owner, &it.verification_question],
            &[&it.selected_evidence, &it.rejected_options, &it.dissent, &it.reopen_if],
        );
        if let Some(work) = &it.submission {
            add(&[&work.summary], &[&work.files, &work.evidence]);
        }
        if let Some(check) = &it.verification {
            add(&[], &[&check.evidence, &check.checks, &check.residual_risks]);
        }
    }
    if let Some(it) = &record.closure {
        add(&[&it.summary], &[&it.learnings, &it.followups]);
    }
    if let Some(it) = &record.cancellation {
        add(&[&it.reason], &[]);
    }
    for it in record.positions.values() {
        add(
            &[&it.recommendation, &it.reason, &it.expected_impact, &it.withdraw_if],
            &[&it.evidence, &it.only_i_can_see, &it.risks, &it.unknowns],
        );
    }
    let earlier = record.earlier_rounds.iter().map(|round| (&round.synthesis, &round.floor));
    for (synthesis, floor) in earlier.chain([(&record.synthesis, &record.floor)]) {
        if let Some(it) = synthesis {
            add(&[&it.summary], &[&it.agreements, &it.conflicts, &it.unknowns]);
        }
        floor.requests.iter().for_each(|it| add(&[&it.reason], &[&it.evidence]));
        floor.replies.iter().for_each(|it| add(&[&it.claim, &it.consequence], &[&it.evidence]));
    }
    add(
        &[&brief.desired_outcome, &brief.context],
        &[&brief.definition_of_done, &brief.constraints],
    );
    add(&[&record.names.values().cloned().collect::<Vec<_>>().join(", ")], &[]);
    all
}
