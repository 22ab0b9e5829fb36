//! What a city can do. Each feature reads a [`CityView`](super::view::CityView), and acts through
//! [`Effects`](super::effects::Effects). It may call what another feature makes public.

pub mod adoption;
pub mod amendments;
mod cage;
pub mod changes;
mod citations;
pub mod committees;
pub mod documents;
mod feature;
pub mod handoffs;
pub mod knowledge;
pub mod ledger;
pub mod lessons;
pub mod map;
pub mod motions;
mod page;
mod readable;
mod records;
pub mod reservations;
pub mod roads;
pub mod routines;
pub mod routing;
pub mod search;
pub mod tasks;
pub mod worktrees;

use city_protocol::matter::Matter;

pub use feature::Feature;

/// Committees come before all that changes mounts. The ledger comes last, since it writes out what
/// the others have done.
pub const FEATURES: &[&dyn Feature] = &[
    &records::RecordsFeature,
    &adoption::AdoptionFeature,
    &cage::CageFeature,
    &committees::CommitteesFeature,
    &changes::ChangesFeature,
    &routines::RoutinesFeature,
    &roads::RoadsFeature,
    &motions::MotionsFeature,
    &handoffs::HandoffsFeature,
    &amendments::AmendmentsFeature,
    &lessons::LessonsFeature,
    &reservations::ReservationsFeature,
    &tasks::TasksFeature,
    &worktrees::WorktreesFeature,
    &ledger::LedgerFeature,
];

/// The feature that has agents do something about a matter.
pub fn feature_of(matter: &Matter) -> &'static dyn Feature {
    struct Nobody;
    impl Feature for Nobody {}
    FEATURES.iter().copied().find(|feature| feature.asks_about(matter)).unwrap_or(&Nobody)
}

/// What a feature holds in memory alone.
pub trait Remembered {
    fn among(all: &Memories) -> &Self;
    fn among_mut(all: &mut Memories) -> &mut Self;
}

macro_rules! memories {
    ($($feature:ident),*) => {
        #[derive(Default)]
        pub struct Memories {
            $($feature: $feature::Memory,)*
        }

        $(impl Remembered for $feature::Memory {
            fn among(all: &Memories) -> &Self {
                &all.$feature
            }

            fn among_mut(all: &mut Memories) -> &mut Self {
                &mut all.$feature
            }
        })*
    };
}

memories!(changes, handoffs, ledger, motions, reservations, roads, routing, worktrees);
