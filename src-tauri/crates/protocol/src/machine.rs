//! This computer: its runtimes, its cage, its keychain, and how much it is asked to do at once.

use std::path::PathBuf;

use crate::{Error, Secret, Text, Time, agent::Runtime, provider::Gateway};

words! {
    pub enum Readiness {
        Missing = "missing",
        Unchecked = "unchecked",
        TooOld = "too_old",
        SignedOut = "signed_out",
        Broken = "broken",
        Ready = "ready",
    }
}

words! {
    /// How a runtime's use is paid for.
    pub enum Billing {
        Subscription = "subscription",
        ApiKey = "api_key",
        Free = "free",
        Unknown = "unknown",
    }
}

words! {
    pub enum CageKind {
        Bubblewrap = "bubblewrap",
        Seatbelt = "seatbelt",
        None = "none",
    }
}

words! {
    pub enum SecretStore {
        Keychain = "keychain",
        File = "file",
    }
}

words! {
    pub enum InstallStage {
        Downloading = "downloading",
        Unpacking = "unpacking",
        Checking = "checking",
    }
}

words! {
    pub enum SignInStage {
        Running = "running",
        Checking = "checking",
        Ended = "ended",
        Cancelled = "cancelled",
    }
}

wire! {
    pub struct RuntimeStatus {
        pub runtime: Runtime,
        /// Its maker's name for it.
        pub name: String,
        /// Where its program is, if it is installed.
        pub path: Option<PathBuf>,
        /// Whether the owner picked that path.
        pub picked: bool,
        /// `unchecked` for one that is installed, until `runtimes.check` has run it.
        pub readiness: Readiness,
        /// Why it is not ready, and what to do.
        pub problem: Option<Error>,
        pub version: Option<String>,
        pub account: Option<Account>,
        /// Whether the owner has given it an API key.
        pub has_key: bool,
        /// The only address to which that key goes, or to which one would go if it were given now.
        pub key_address: Option<String>,
        pub gateway: Option<Gateway>,
        /// The runtime's own list.
        pub models: Vec<Model>,
        /// The command line that signs in.
        pub sign_in: String,
        pub checked_at: Option<Time>,
    }

    /// Who pays for a runtime's turns.
    pub struct Account {
        pub billing: Billing,
        /// In words for the owner: the plan and address, the provider, or where the key is from.
        pub label: String,
    }

    pub struct Model {
        pub id: String,
        pub name: String,
        /// Whether the runtime uses it when none is chosen.
        pub default: bool,
        /// The levels of effort that it takes, if any.
        pub efforts: Vec<String>,
    }

    /// An install that is under way.
    pub struct Installing {
        pub runtime: Runtime,
        pub stage: InstallStage,
        pub received_bytes: u32,
        /// It grows a little as a runtime's smaller packages follow its own.
        pub expected_bytes: Option<u32>,
    }

    /// A runtime's own sign-in command, in a terminal.
    pub struct SignIn {
        pub stage: SignInStage,
        pub asks: SignInAsks,
        /// What it has written after the revision that was asked for, escape sequences included.
        pub text: String,
        pub revision: u32,
        /// The last lines on its screen, once it has ended.
        pub last_words: Option<String>,
        /// What the check that followed found.
        pub status: Option<RuntimeStatus>,
    }

    /// What a sign-in's screen wants of the owner, as far as that can be read from it.
    #[derive(Default)]
    pub struct SignInAsks {
        /// An `https` address to open.
        pub link: Option<String>,
        /// A code to enter there.
        pub code: Option<String>,
        pub question: Option<String>,
        /// The answers to choose from. With none, the answer is typed.
        pub choices: Vec<String>,
    }

    /// The cage that is in force.
    pub struct CageStatus {
        pub kind: CageKind,
        /// Why there is none.
        pub problem: Option<Error>,
        /// A command line that would mend that.
        pub fix: Option<String>,
        /// Whether there is none, and the owner has agreed that agents work without it.
        #[serde(default)]
        pub agreed: bool,
    }

    pub struct SecretsStatus {
        pub store: SecretStore,
        /// Why nothing can be kept there.
        pub problem: Option<Error>,
    }

    /// What holds for all the cities in a home folder.
    pub struct Settings {
        /// How many runtimes work at once.
        pub max_awake: u32,
        /// The silence after which a turn shows as stalled.
        pub stalled_after_seconds: u32,
    }
}

impl CageStatus {
    /// Whether no agent may start.
    pub fn holds_agents(&self) -> bool {
        self.kind == CageKind::None && !self.agreed
    }
}

input! {
    pub struct AgreeToNoCage {
        /// False takes the agreement back.
        pub agreed: bool,
    }

    pub struct WhichRuntime {
        pub runtime: Runtime,
    }

    pub struct PickRuntime {
        pub runtime: Runtime,
        /// Its program. Without one, it is searched for again.
        pub path: Option<PathBuf>,
    }

    pub struct SetKey {
        pub runtime: Runtime,
        /// Without one, the stored key is removed.
        pub key: Option<Secret>,
        /// The address that it is for. Without one, it is for the runtime's `keyAddress`.
        pub address: Option<Text>,
    }

    pub struct ReadSignIn {
        pub runtime: Runtime,
        /// The last revision that was read. The reply waits for a later one, or for the end.
        pub after: Option<u32>,
    }

    pub struct TellSignIn {
        pub runtime: Runtime,
        pub text: Secret,
    }

    /// A field that is left out stays as it is.
    #[derive(Default)]
    pub struct ChangeSettings {
        pub max_awake: Option<u32>,
        pub stalled_after_seconds: Option<u32>,
    }
}
