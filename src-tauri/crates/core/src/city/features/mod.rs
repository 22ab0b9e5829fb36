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
mod list;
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
mod verifiers;
pub mod worktrees;
mod writing;

use city_protocol::commands::{CityCall, TalkCall};

use crate::hub::Hub;
pub use list::Remembered;
use prelude::*;

// Features act in this order. Committees come before all that changes mounts, and the ledger comes
// last, since it writes out what the others have done. A handler that needs a feature which depends
// on its own is given that here.
list::features! {
    committees { answers Committee by answer_committee; acts CommitteesFeature; }
    adoption { answers Adoption by answer_adoption; changes Approvals; acts AdoptionFeature; }
    changes {
        answers Changes by answer_changes; changes Changes; acts ChangesFeature; remembers Memory;
    }
    routines { answers Routines by answer_routines; acts RoutinesFeature; remembers Memory; }
    roads { answers Roads by answer_roads; changes Roads; acts RoadsFeature; }
    motions { answers Motions by answer_motions; acts MotionsFeature; }
    handoffs { answers Handoffs by answer_handoffs; acts HandoffsFeature; }
    amendments { answers Amendments by answer_amendments; acts AmendmentsFeature; }
    lessons { answers Lessons by answer_lessons; acts LessonsFeature; }
    reservations {
        answers Reservations by answer_reservations; acts ReservationsFeature; remembers Memory;
    }
    tasks { answers Tasks by answer_tasks(committees::submit); acts TasksFeature; }
    worktrees {
        answers Worktrees by answer_worktrees(tasks::send_back); acts WorktreesFeature; remembers Memory;
    }
    offers { acts OffersFeature; }
    citations { answers Citations by answer_citations; acts CitationsFeature; remembers Memory; }
    memory {
        answers Memory by answer_memory; changes Memory; acts MemoryFeature; remembers Memory;
    }
    documents { answers Documents by answer_documents; }
    files { answers Files by answer_files; }
    knowledge { answers Knowledge by answer_knowledge; changes Guides; }
    map { answers Map by answer_map; }
    readable { remembers Memory; }
    routing { answers Routing by answer_routing; changes Cards; remembers Memory; }
    search { answers Search by answer_search; }
    ledger_folder { remembers Memory; }
    ledger {
        answers Ledger by answer_ledger; changes Ledger; acts LedgerFeature; remembers Memory;
    }
}

/// The feature that has agents do something about a matter.
pub fn feature_of(matter: &Matter) -> &'static dyn Feature {
    struct Nobody;
    impl Feature for Nobody {}
    FEATURES.iter().copied().find(|feature| feature.asks_about(matter)).unwrap_or(&Nobody)
}
