//! What the owner should know: what needs them in any city, and what happened while they were away.

use std::path::PathBuf;

use crate::{
    CityId, ConversationId, DeliberationId, Error, Slug, Time,
    change::Change,
    city::{Fault, Permission},
    committee::Summary,
    matter::Matter,
    usage::{Chain, Spend},
};

wire! {
    pub struct Inbox {
        /// City by city. In each, what holds up work comes first.
        pub needs: Vec<Need>,
        /// Every city that answered.
        pub cities: Vec<CityActivity>,
    }

    pub struct CityActivity {
        pub id: CityId,
        pub name: String,
        pub paused: bool,
        /// Whether a turn is running, or will begin with no word from the owner.
        pub working: bool,
    }

    /// One thing that waits for the owner.
    pub struct Need {
        /// The same for as long as it waits.
        pub id: String,
        /// Null for a city that is too damaged to say which it is.
        pub city: Option<CityId>,
        pub city_name: String,
        /// One line, by the core. It holds nothing that an agent wrote.
        pub title: String,
        /// One more line, which may quote an agent. Nothing in it is sealed.
        pub detail: String,
        pub about: NeedSubject,
    }

    #[serde(tag = "type", rename_all_fields = "camelCase")]
    pub enum NeedSubject {
        Permission { permission: Permission },
        Chain { chain: Chain },
        Committee { committee: Summary },
        Matter { matter: Matter },
        /// Today's budget is spent, and the city is paused.
        Budget,
        Stall { agent: Slug },
        Failure { agent: Slug, error: Error },
        Fault { fault: Fault },
        /// The city cannot be opened, or did not answer in time.
        Unreachable { error: Error },
    }

    /// What happened in a city after the owner last looked. Each list has its newest first.
    pub struct Away {
        pub since: Time,
        /// The last answer in each of the owner's conversations.
        pub answers: Vec<AwayAnswer>,
        /// The committees that decided, had their decision checked, or ended.
        pub decisions: Vec<Summary>,
        pub changes: Vec<Change>,
        /// The last failure of each agent.
        pub failures: Vec<AwayFailure>,
        pub spend: Spend,
    }

    pub struct AwayAnswer {
        pub agent: Slug,
        pub conversation: ConversationId,
        /// How it begins, on one line.
        pub excerpt: String,
    }

    pub struct AwayFailure {
        pub agent: Slug,
        pub conversation: ConversationId,
        pub deliberation_id: Option<DeliberationId>,
        pub error: Error,
    }

    pub struct LogEnd {
        pub path: PathBuf,
        /// Oldest first.
        pub lines: Vec<String>,
    }
}
