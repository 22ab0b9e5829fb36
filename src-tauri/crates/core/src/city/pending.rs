//! What waits for the owner in one city. Each part words its own.

use std::collections::HashSet;

use city_protocol::{
    backup::Setback,
    city::Fault,
    matter::{self, Matter},
    overview::NeedSubject,
};

use super::{OpenCity, features::FEATURES, setbacks};

pub struct Pending {
    pub about: NeedSubject,
    /// Unique in the city, and the same for as long as it waits for the same thing.
    pub key: String,
    /// One line, by the core. It holds nothing that an agent or another city wrote.
    pub title: String,
    /// One more line, which may quote them. Nothing in it is sealed.
    pub detail: String,
}

impl Pending {
    pub fn new(
        about: NeedSubject,
        key: impl ToString,
        title: impl ToString,
        detail: impl ToString,
    ) -> Self {
        Self { about, key: key.to_string(), title: title.to_string(), detail: detail.to_string() }
    }

    pub fn about(matter: Matter, key: impl ToString, title: &str, detail: impl ToString) -> Self {
        Self::new(NeedSubject::Matter { matter }, key, title, detail)
    }

    /// Work waits, because this computer has no cage.
    pub fn cage() -> Self {
        let title = "Your agents wait, because this computer has no cage";
        let detail =
            "Mend the cage, or agree that they work without one. Nothing is lost meanwhile.";
        Self::about(Matter::Cage, "cage", title, detail)
    }

    /// As a city's overview lists it. That has fields of its own for all that is no matter.
    pub fn as_matter(&self) -> Option<matter::Pending> {
        let Self { about: NeedSubject::Matter { matter }, key, title, detail } = self else {
            return None;
        };
        let [key, title, detail] = [key, title, detail].map(String::clone);
        Some(matter::Pending { matter: matter.clone(), key, title, detail })
    }
}

/// Its key is its path, so one that several agents have is listed once.
fn missing_mounts(city: &OpenCity) -> Vec<Pending> {
    let mut all = Vec::new();
    for agent in city.files.everyone() {
        for path in agent.mounts.iter().filter(|it| it.missing).map(|it| it.target.display()) {
            let (matter, key) = (Matter::Mounts(agent.slug.clone()), format!("mount/{path}"));
            let detail = format!("{} cannot find {path}.", agent.name);
            all.push(Pending::about(matter, key, "A folder or file is missing", detail));
        }
    }
    all
}

/// What holds up work comes first.
pub fn all(city: &OpenCity, setbacks: &[Setback], faults: &[Fault]) -> Vec<Pending> {
    let mut all = city.turns.pending(city);
    all.extend(setbacks::pending(setbacks, faults));
    all.extend(missing_mounts(city));
    // A feature that cannot read its journal lists nothing. That journal is among the faults.
    all.extend(FEATURES.iter().flat_map(|feature| feature.pending(city.view())).flatten());
    let mut keys = HashSet::new();
    all.retain(|pending| keys.insert(pending.key.clone()));
    all.sort_by_key(|pending| match pending.about {
        NeedSubject::Matter { .. } => 1,
        NeedSubject::Stall { .. } | NeedSubject::Failure { .. } => 2,
        NeedSubject::Fault { .. } => 3,
        _ => 0,
    });
    all
}
