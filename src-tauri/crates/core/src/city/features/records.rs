//! Tells the owner of the faults in the city's records that they can settle with one step.

use city_protocol::{
    Result,
    backup::SetbackKind,
    matter::{Matter, Pending},
};

use super::Feature;
use crate::city::view::CityView;

pub struct RecordsFeature;

impl Feature for RecordsFeature {
    fn pending(&self, city: &CityView) -> Result<Vec<Pending>> {
        let mut kinds: Vec<_> = city.setbacks().iter().map(|setback| setback.kind).collect();
        kinds.dedup();
        let pending = |kind| {
            let (title, detail) = match kind {
                SetbackKind::Database => (
                    "This city's conversations had to be recovered",
                    "City Hall saved all that it could. The latest messages may be missing.",
                ),
                SetbackKind::OlderJournal => (
                    "This city's records are from an earlier time",
                    "Its folder may have been put back from a copy. Work waits until you accept that.",
                ),
                SetbackKind::LostSettings => (
                    "This city's settings file is empty or gone",
                    "Its last good settings are in use, and can be put back.",
                ),
            };
            let (key, title, detail) = (format!("records/{kind}"), title.into(), detail.into());
            Pending { matter: Matter::Records, key, title, detail }
        };
        Ok(kinds.into_iter().map(pending).collect())
    }
}
