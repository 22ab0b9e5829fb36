//! What agents have used, and the limits that stop them.

use crate::{ConversationId, DeliberationId, EnvelopeId, Slug, city::Answer};

words! {
    pub enum BudgetLevel {
        Fine = "fine",
        Warning = "warning",
        Spent = "spent",
    }
}

words! {
    /// Why no turn starts in a city.
    pub enum Pause {
        Owner = "owner",
        Budget = "budget",
        /// A setting that limits spending cannot be read. The city's faults name its line.
        Settings = "settings",
    }
}

wire! {
    /// A figure that no turn reported is null, never zero.
    #[derive(Default)]
    pub struct Spend {
        pub turns: u32,
        /// Input and output, without what was read from the provider's cache.
        #[ts(type = "number | null")]
        pub tokens: Option<u64>,
        #[ts(type = "number | null")]
        pub cached_tokens: Option<u64>,
        /// In US dollars, as the runtimes price it. A subscription is not billed this.
        pub cost: Option<f64>,
        /// The turns that `tokens` leaves out, because their runtime reported none.
        pub turns_without_tokens: u32,
        /// The turns that `cost` leaves out.
        pub turns_without_cost: u32,
    }

    pub struct Usage {
        pub days: u32,
        pub total: Spend,
        /// Most turns first.
        pub by_agent: Vec<AgentSpend>,
        /// Most turns first.
        pub by_committee: Vec<CommitteeSpend>,
        /// Oldest first. A day with no turn is left out.
        pub by_day: Vec<DaySpend>,
        pub budget: BudgetStatus,
    }

    pub struct AgentSpend {
        pub agent: Slug,
        pub name: String,
        #[serde(flatten)]
        pub spend: Spend,
    }

    pub struct CommitteeSpend {
        pub deliberation_id: DeliberationId,
        pub question: String,
        #[serde(flatten)]
        pub spend: Spend,
    }

    pub struct DaySpend {
        /// `YYYY-MM-DD`, in this computer's time zone.
        pub day: String,
        #[serde(flatten)]
        pub spend: Spend,
    }

    /// What a city may use in a day. Null is no limit.
    pub struct Budget {
        pub turns: Option<u32>,
        #[ts(type = "number | null")]
        pub tokens: Option<u64>,
        /// In US dollars.
        pub cost: Option<f64>,
        /// How many turns may cause each other with no word from the owner.
        pub depth: u32,
    }

    pub struct BudgetStatus {
        pub limits: Budget,
        pub today: Spend,
        /// How much of the tightest limit is used, from 0. `city.resume` begins it again.
        pub used: f64,
        pub level: BudgetLevel,
    }

    /// An envelope at the end of too long a chain of turns. It waits for the owner.
    pub struct Chain {
        pub envelope_id: EnvelopeId,
        pub agent: Slug,
        pub conversation: ConversationId,
        pub depth: u32,
    }
}

impl Default for Budget {
    fn default() -> Self {
        Self { turns: Some(300), tokens: Some(10_000_000), cost: None, depth: 40 }
    }
}

input! {
    #[derive(Default)]
    pub struct GetUsage {
        /// Today and the days before it: 30 unless given.
        pub days: Option<u32>,
    }

    /// A field that is left out stays as it is. Zero lifts a limit, but not `depth`.
    #[derive(Default)]
    pub struct SetBudget {
        pub turns: Option<u32>,
        #[ts(type = "number | null", optional)]
        pub tokens: Option<u64>,
        pub cost: Option<f64>,
        pub depth: Option<u32>,
    }

    pub struct AnswerChain {
        pub envelope_id: EnvelopeId,
        /// `allow` lets the chain go on. `deny` ends it here.
        pub answer: Answer,
    }
}
