//! Lists of committees, newest first.

use city_protocol::committee::{ListCommittees, Summary};

use crate::city::features::prelude::*;

/// Those that are not over.
pub fn sitting(city: &CityView) -> Vec<Summary> {
    list(city, &Actor::Owner, &ListCommittees { open: Some(true), ..ListCommittees::default() })
}

pub fn list(city: &CityView, reader: &Actor, input: &ListCommittees) -> Vec<Summary> {
    let ids = input.ids.as_ref().map(BTreeSet::from_iter);
    let all = city.committees().values().map(|loaded| &loaded.committee);
    let wanted = all.filter(|committee| {
        let record = committee.record();
        input.open.is_none_or(|open| open != record.status.is_over())
            && input.status.is_none_or(|status| status == record.status)
            && input.since.is_none_or(|since| record.updated_at > since)
            && ids.as_ref().is_none_or(|ids| ids.contains(&record.id))
            && committee.is_visible_to(reader)
    });
    let mut wanted: Vec<_> = wanted.collect();
    wanted.sort_by_cached_key(|committee| committee.record().created_at);
    let seat_is_external = city.files().is_external(&Slug::seat());
    let shown = page(wanted.into_iter().rev(), input.skip, input.limit);
    shown.map(|committee| committee.summary(seat_is_external)).collect()
}
