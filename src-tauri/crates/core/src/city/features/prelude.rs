//! All that a feature is given, and what nearly every feature names.

pub use city_protocol::{conversation::EnvelopeKind, frame::Topic, matter::Matter, task::Task};
pub use city_rules::{
    obligation::{Ending, Haste, Obligation},
    recorded::Recorded,
};

pub use super::{
    feature::Feature,
    page::{limit_for, listed, page},
};
pub use crate::{
    city::{
        access::Caller,
        effects::Effects,
        pending::Pending,
        programs::Powers,
        reach::Reach,
        slow::{Reply, later, staged},
        turns::{Owed, Word},
        view::CityView,
        waking::Outfit,
    },
    prelude::*,
    words::render,
};
