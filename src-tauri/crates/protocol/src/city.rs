//! Cities, and the core that serves them.

use std::path::PathBuf;

use crate::{
    CityId, ConversationId, Error, Note, PermissionId, Slug, Text, Time,
    agent::{AgentStatus, Kind, RemovedAgent, Runtime, ToolKind},
    backup::Setback,
    committee::Summary,
    machine::CageStatus,
    permission::Allowance,
    usage::{BudgetStatus, Chain, Pause},
};

words! {
    pub enum Answer {
        Allow = "allow",
        Deny = "deny",
    }
}

wire! {
    pub struct City {
        pub id: CityId,
        pub name: String,
        pub slug: Slug,
        pub owner: Slug,
        /// `owner/slug`.
        pub address: String,
        pub path: PathBuf,
        pub domain: Slug,
        /// `#rrggbb`, the accent of its screens.
        pub colour: String,
        /// A throw-away city of scripted agents.
        pub demo: bool,
        /// False when `city.yml` has a later format, or the original tool is running the city.
        pub writable: bool,
        /// Whether it is marked "Nothing leaves this computer".
        #[serde(default)]
        pub private: bool,
    }

    /// All that the Hall shows of a city at a glance.
    pub struct Overview {
        pub city: City,
        pub seat: AgentStatus,
        pub agents: Vec<AgentStatus>,
        #[serde(default)]
        pub removed: Vec<RemovedAgent>,
        /// Committees that are neither closed nor cancelled, newest first.
        pub committees: Vec<Summary>,
        pub permissions: Vec<Permission>,
        pub faults: Vec<Fault>,
        /// Those of the faults that can be accepted.
        #[serde(default)]
        pub setbacks: Vec<Setback>,
        pub paused: Option<Pause>,
        pub budget: BudgetStatus,
        pub chains: Vec<Chain>,
        #[serde(default)]
        pub pending: Vec<crate::matter::Pending>,
        /// Null only while the cage is first being tried.
        pub cage: Option<CageStatus>,
    }

    /// An agent waits for the owner's permission to do something.
    pub struct Permission {
        pub id: PermissionId,
        pub agent: Slug,
        pub conversation: ConversationId,
        pub kind: ToolKind,
        /// The command, path or address concerned.
        pub title: String,
        /// The rest of what the runtime said, such as the text to be written.
        pub detail: String,
        /// What "Always allow" would allow from now on, where it is offered.
        pub allowance: Option<Allowance>,
        /// The host, if it is the cage's gate that asks. "Always" then grants that host.
        pub host: Option<String>,
        pub asked_at: Time,
    }

    /// A file that cannot be trusted or read. It is left as it is.
    pub struct Fault {
        pub path: PathBuf,
        pub line: Option<u32>,
        pub message: String,
    }

    pub struct Audit {
        pub ok: bool,
        pub journals: u32,
        pub events: u32,
        pub faults: Vec<Fault>,
        /// Those of the faults that can be accepted.
        #[serde(default)]
        pub setbacks: Vec<Setback>,
    }

    pub struct Catalogue {
        pub domains: Vec<Domain>,
        pub roles: Vec<Role>,
    }

    pub struct Domain {
        pub id: Slug,
        pub name: String,
        pub summary: String,
        /// The first is the chair's role, unless the owner picks another.
        pub roles: Vec<Slug>,
        /// The agents that a new city of this domain is offered.
        pub team: Vec<Starter>,
    }

    pub struct Starter {
        pub name: String,
        pub kind: Kind,
        pub role: Slug,
        /// What to give it. It completes "Give it …".
        pub folders: String,
    }

    pub struct Role {
        pub id: Slug,
        pub name: String,
        pub summary: String,
    }

    pub struct CoreStatus {
        pub running: bool,
        pub pid: u32,
        pub version: String,
        pub owner: Slug,
        /// Turns that are running, over all cities.
        pub turns: u32,
    }

    pub struct BrowserAddress {
        /// `http://127.0.0.1:PORT/#code=CODE&city=ID`. The code works once.
        pub url: String,
    }

    /// What `POST /session` takes from a browser. It answers with a token.
    pub struct BrowserCode {
        pub code: String,
    }

    /// The body of an HTTP refusal, and what `--json` prints for a failure.
    pub struct Failure {
        pub error: Error,
    }
}

input! {
    pub struct CreateCity {
        pub name: Text,
        pub domain: Option<Slug>,
        /// The chair's role.
        pub role: Option<Slug>,
        /// The chair's runtime. Without one, the owner chairs.
        pub runtime: Option<Runtime>,
        /// What the city works towards, in a sentence. Every agent is told.
        pub goal: Option<Note>,
    }

    #[derive(Default)]
    pub struct ListCities {
        /// List the archived cities instead.
        pub archived: Option<bool>,
        /// Also list demo cities.
        pub demos: Option<bool>,
    }

    pub struct SetPrivate {
        pub private: bool,
    }

    pub struct CityName {
        pub name: Text,
    }

    #[derive(Default)]
    pub struct StopCore {
        /// Refuse while a turn is running.
        pub only_if_idle: Option<bool>,
    }

    #[derive(Default)]
    pub struct OpenBrowser {
        pub city: Option<CityId>,
    }

    #[derive(Default)]
    pub struct StartDemo {
        /// Play without the pauses that let a person follow.
        pub fast: Option<bool>,
    }

    pub struct AnswerPermission {
        pub id: PermissionId,
        pub answer: Answer,
        /// With `allow`: remember the request's allowance.
        pub always: Option<bool>,
    }
}
