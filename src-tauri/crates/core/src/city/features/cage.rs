//! Asks the owner, on a computer that has no cage, whether work may go on without one.

use city_protocol::{
    Result,
    matter::{Matter, Pending},
};

use super::{Feature, worktrees};
use crate::city::view::CityView;

pub struct CageFeature;

impl Feature for CageFeature {
    fn pending(&self, city: &CityView) -> Result<Vec<Pending>> {
        let waits = city.anyone_awaits_agreement()
            || (worktrees::waits_for_cage(city) && city.hub().machine.awaits_agreement());
        let detail =
            "Mend the cage, or agree that they work without one. Nothing is lost meanwhile.";
        Ok(Vec::from_iter(waits.then(|| Pending {
            matter: Matter::Cage,
            key: "cage".to_owned(),
            title: "Your agents wait, because this computer has no cage".to_owned(),
            detail: detail.to_owned(),
        })))
    }
}
