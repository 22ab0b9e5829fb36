//! What a city can do. Each feature reads a [`CityView`](super::view::CityView), and acts through
//! [`Effects`](super::effects::Effects). It may call what another feature makes public, as
//! long as that one does not lead back to it.

pub mod adoption;
pub mod amendments;
mod cards;
pub mod changes;
pub mod citations;
pub mod committees;
pub mod documents;
mod feature;
mod files;
pub mod handoffs;
pub mod knowledge;
pub mod ledger;
pub mod ledger_folder;
pub mod lessons;
pub mod map;
pub mod memory;
pub mod motions;
mod offers;
mod page;
mod prelude;
mod readable;
pub mod reservations;
pub mod roads;
pub mod routines;
pub mod routing;
pub mod search;
pub mod tasks;
pub mod worktrees;
mod writing;

use city_protocol::commands::{CityCall, TalkCall};
use city_rules::{recorded::Event, worktree};

use crate::hub::Hub;
use prelude::*;

/// Committees come before all that changes mounts. The ledger comes last, since it writes out what
/// the others have done.
pub const FEATURES: &[&dyn Feature] = &[
    &committees::CommitteesFeature,
    &adoption::AdoptionFeature,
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
    &offers::OffersFeature,
    &citations::CitationsFeature,
    &memory::MemoryFeature,
    &ledger::LedgerFeature,
];

/// Takes a command to its feature. Where that needs one which depends on it, it is given that here.
pub fn answer(city: &mut Effects, caller: &Caller, call: CityCall) -> Result<Reply> {
    let writers_own = || Error::internal("the writer's own command was given to a feature");
    match call {
        CityCall::Whole(_) | CityCall::Agents(_) => Err(writers_own()),
        // The chair's question comes this way, so that what it cites is checked.
        CityCall::Talk(call) => match *call {
            TalkCall::Ask(input, reply) => reply.with(city.ask(caller, input)?).map(Reply::Now),
            _ => Err(writers_own()),
        },
        CityCall::Citations(call) => citations::answer_citations(city, caller, *call),
        CityCall::Memory(call) => memory::answer_memory(city, caller, *call),
        CityCall::Committee(call) => committees::answer_committee(city, caller, *call),
        CityCall::Documents(call) => documents::answer_documents(city, caller, *call),
        CityCall::Changes(call) => changes::answer_changes(city, caller, *call),
        CityCall::Files(call) => files::answer_files(city, caller, *call),
        CityCall::Map(call) => map::answer_map(city, *call),
        CityCall::Knowledge(call) => knowledge::answer_knowledge(city, *call),
        CityCall::Tasks(call) => tasks::answer_tasks(city, caller, *call, committees::submit),
        CityCall::Routing(call) => routing::answer_routing(city, caller, *call),
        CityCall::Lessons(call) => lessons::answer_lessons(city, caller, *call),
        CityCall::Reservations(call) => reservations::answer_reservations(city, caller, *call),
        CityCall::Worktrees(call) => {
            worktrees::answer_worktrees(city, caller, *call, tasks::send_back)
        }
        CityCall::Ledger(call) => ledger::answer_ledger(city, caller, *call),
        CityCall::Roads(call) => roads::answer_roads(city, caller, *call),
        CityCall::Motions(call) => motions::answer_motions(city, caller, *call),
        CityCall::Handoffs(call) => handoffs::answer_handoffs(city, caller, *call),
        CityCall::Amendments(call) => amendments::answer_amendments(city, caller, *call),
        CityCall::Routines(call) => routines::answer_routines(city, caller, *call),
        CityCall::Adoption(call) => adoption::answer_adoption(city, caller, *call),
        CityCall::Search(call) => search::answer_search(city, caller, *call),
    }
}

/// What a command that is not repeatable may change outside the journals.
pub fn topic_of(call: &CityCall) -> Option<Topic> {
    use CityCall::*;
    match call {
        Whole(_) => Some(Topic::Usage),
        Agents(_) => Some(Topic::Agents),
        Talk(_) => Some(Topic::Conversations),
        Knowledge(_) => Some(Topic::Guides),
        Adoption(_) => Some(Topic::Approvals),
        Changes(_) => Some(Topic::Changes),
        Roads(_) => Some(Topic::Roads),
        Ledger(_) => Some(Topic::Ledger),
        Routing(_) => Some(Topic::Cards),
        Files(_) => None,
        Memory(_) => Some(Topic::Memory),
        Citations(_) => None,
        Committee(_) | Tasks(_) | Worktrees(_) | Lessons(_) | Reservations(_) | Motions(_)
        | Handoffs(_) | Amendments(_) | Routines(_) | Documents(_) | Map(_) | Search(_) => None,
    }
}

/// What an event changes: its topic, and the id of its matter if clients follow that by itself.
pub fn subject_of(event: &Event) -> (Topic, Option<&str>) {
    match event {
        Event::Task(it) => (Topic::Tasks, Some(it.task_id().as_str())),
        Event::Worktree(worktree::Event::Site { task_id, .. }) => {
            (Topic::Worktrees, Some(task_id.as_str()))
        }
        Event::Worktree(_) => (Topic::Worktrees, None),
        Event::Motion(it) => (Topic::Motions, it.id().map(|id| id.as_str())),
        Event::Handoff(it) => (Topic::Handoffs, it.id().map(|id| id.as_str())),
        Event::Card(_) => (Topic::Cards, None),
        Event::Lesson(_) => (Topic::Lessons, None),
        Event::Reservation(_) => (Topic::Reservations, None),
        Event::Ledger(_) => (Topic::Ledger, None),
        Event::Road(_) => (Topic::Roads, None),
        Event::Amendment(_) => (Topic::Amendments, None),
        Event::Routine(_) => (Topic::Routines, None),
    }
}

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
        pub struct Memories {
            roads: roads::Memory,
            $($feature: $feature::Memory,)*
        }

        impl Memories {
            /// Only roads lead out of a city, so only they are given the hub.
            pub fn new(hub: &Arc<Hub>) -> Self {
                Self { roads: roads::Memory::new(hub.clone()), $($feature: Default::default()),* }
            }
        }

        memories!(@each roads $(, $feature)*);
    };
    (@each $($feature:ident),*) => {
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

memories!(
    changes,
    citations,
    ledger,
    ledger_folder,
    memory,
    readable,
    reservations,
    routines,
    routing,
    worktrees
);
