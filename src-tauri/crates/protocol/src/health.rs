//! What is wrong with this computer and a city. `doctor` and the window each put it in their words.

use std::path::PathBuf;

use crate::{
    Error, Slug,
    backup::SetbackKind,
    city::{City, Fault},
    machine::{CageStatus, RuntimeStatus, SecretsStatus},
    models::Models,
};

input! {
    pub struct CheckHealth {
        /// Also run the runtimes that no agent of the city uses.
        pub all_runtimes: Option<bool>,
    }
}

wire! {
    pub struct Health {
        pub cage: CageStatus,
        /// What runtimes need from the cage, each as it was found inside one.
        pub cage_needs: Vec<CageNeed>,
        pub secrets: SecretsStatus,
        pub models: Models,
        /// Those that were checked.
        pub runtimes: Vec<RuntimeStatus>,
        /// Null if the owner has none, or it cannot be opened.
        pub city: Option<City>,
        /// How many recorded events were checked.
        pub events: u32,
        pub faults: Vec<Concern>,
        /// What the owner should know, though it holds up no agent of this city.
        pub warnings: Vec<Concern>,
    }

    pub struct CageNeed {
        /// It completes "A runtime must be able to …".
        pub need: String,
        /// The rule of the cage that allows it.
        pub rule: String,
        /// What the try said, if it failed.
        pub failure: Option<String>,
    }

    #[serde(tag = "type", rename_all_fields = "camelCase")]
    pub enum Concern {
        NoCage,
        CageLacks { need: CageNeed },
        /// macOS runs the app from a copy that is gone when it quits.
        Translocated,
        NoSecretStore { problem: Error },
        /// The city could not be examined.
        City { problem: Error },
        Agent { slug: Slug, name: String, trouble: AgentTrouble },
        UnstampedCard { citizen: String },
        /// `setback` says how it can be accepted, if it can.
        File { fault: Fault, setback: Option<SetbackKind> },
    }

    #[serde(tag = "type", rename_all_fields = "camelCase")]
    pub enum AgentTrouble {
        CannotStart { problem: Error },
        LastTurnFailed { problem: Error },
        MissingMount { mount: Slug, target: PathBuf },
        Uncaged,
    }
}
