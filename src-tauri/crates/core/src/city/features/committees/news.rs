//! What follows once from each of a committee's events, other than the steps that it asks for.

use city_protocol::conversation::EntryBody;
use city_rules::{
    Record,
    committee::{Committee, Delivery, Event},
    text::clipped,
};
use city_store::database::{Mail, Purpose};

use crate::city::{
    features::prelude::*,
    journals::Unannounced,
    turns::{Announcement, committee_envelope},
};

pub fn announcement(city: &CityView, event: &Unannounced) -> Announcement {
    let Unannounced { committee, record, request, is_stale } = event;
    let entry = match &record.event {
        Event::Opened(opening) => {
            Some(EntryBody::Committee { deliberation_id: opening.id.clone() })
        }
        Event::Closed(closure) if closure.closed_by == Actor::seat() => {
            logged(render("closing.md", closure)).map(EntryBody::said)
        }
        _ => None,
    };
    Announcement {
        news: if *is_stale { Vec::new() } else { news(committee, record) },
        entry: committee.record().origin.clone().zip(entry),
        reply: (request.clone())
            .map(|key| (key, super::reply_to_verb(city, committee, &record.actor, &record.event))),
    }
}

/// `record` must be the last one applied to `committee`.
fn news(committee: &Committee, record: &Record<Event>) -> Vec<Mail> {
    let (id, mut texts) = (&committee.record().id, BTreeMap::new());
    let mail = |Delivery { to, kind, conversation, .. }| {
        let context = || json!({ "kind": kind, "c": committee.record(), "event": record.event });
        let text = texts.entry(kind).or_insert_with(|| logged(render("news.md", context())));
        let text = clipped(text.as_deref().unwrap_or_default());
        Mail {
            id: committee_envelope(id, record.seq, &to, kind),
            kind,
            from: record.actor.clone(),
            to,
            conversation,
            sent_at: record.at,
            purpose: Purpose::Word { text, haste: Haste::Rides, committee: Some(id.clone()) },
            begun: false,
            reminded: false,
            depth: 0,
            correction: None,
        }
    };
    committee.deliveries(&record.event).into_iter().filter(|it| !it.owed).map(mail).collect()
}
