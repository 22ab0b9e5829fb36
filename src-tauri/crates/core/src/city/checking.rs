//! Has the citations in conversations checked, off the writer, and stores what was found.

use city_protocol::{
    citation::Citation,
    conversation::{Entry, EntryBody, EnvelopeKind},
};

use super::{
    OpenCity,
    features::{self, citations},
    slow,
    turns::transcript,
    unchecked::text_to_check,
};
use crate::{prelude::*, session::Report};

/// Passes a runtime's report on to its turn. A step that was held back is taken before that ends.
pub fn report(city: &mut OpenCity, agent: &Slug, report: Report) {
    if matches!(report, Report::Ended { .. }) {
        citations::end_chance(city.effects(), agent, features::answer);
    }
    city.turns.report(&city.base, agent, report);
}

/// Begins the checks that are due, and ends the turns that waited for one.
pub fn advance(city: &mut OpenCity) {
    begin_checks(city);
    city.turns.end_checked_turns(&city.base);
}

pub fn begin_checks(city: &OpenCity) {
    for (key, ids) in city.unchecked.begin() {
        let checks = ids.into_iter().filter_map(|id| prepare(city, &key.0, &key.1, id));
        let checks: Vec<_> = checks.collect();
        if checks.is_empty() {
            city.unchecked.end(&key);
            continue;
        }
        let work = move || {
            let mut earlier = Vec::new();
            let check = |(entry, checker): (Entry, citations::Checker)| {
                let found = checker.knowing(&earlier).check(Vec::from_iter(text_to_check(&entry)));
                earlier.extend(found.iter().cloned());
                (entry, found)
            };
            checks.into_iter().map(check).collect::<Vec<_>>()
        };
        slow::spawn(city, work, move |city, checked| {
            for (entry, found) in checked {
                logged(store(city, &key.0, &key.1, entry, found));
            }
            city.unchecked.end(&key);
        });
    }
}

fn stored(city: &OpenCity, agent: &Slug, within: &ConversationId, id: u32) -> Option<Entry> {
    logged(city.database.entries(agent, within, id.saturating_add(1), 1))?.pop()
}

fn prepare(
    city: &OpenCity,
    agent: &Slug,
    within: &ConversationId,
    id: u32,
) -> Option<(Entry, citations::Checker)> {
    let entry =
        stored(city, agent, within, id).filter(|_| !city.turns.is_saying(agent, within, id))?;
    let (author, is_request) = match &entry.body {
        EntryBody::Received { from, kind, .. } => (from.agent()?, *kind == EnvelopeKind::Question),
        _ => (agent, false),
    };
    let conversation = if author == agent {
        Some(within.clone())
    } else {
        city.turns.running_mail().find(|it| it.to == *author).map(|it| it.conversation.clone())
    };
    let texts = [text_to_check(&entry)?];
    let checker = citations::Checker::new(city.view(), author, conversation.as_ref(), &texts);
    let checker = logged(checker)?.for_request(is_request);
    Some((entry, checker))
}

/// The conversation may have been erased meanwhile, and begun again.
fn store(
    city: &OpenCity,
    agent: &Slug,
    within: &ConversationId,
    mut entry: Entry,
    found: Vec<Citation>,
) -> Result<()> {
    if stored(city, agent, within, entry.id).as_ref() != Some(&entry) {
        return Ok(());
    }
    entry.body.set_citations(found);
    entry.revision += 1;
    transcript::put_entry(city, agent, within, &entry)
}
