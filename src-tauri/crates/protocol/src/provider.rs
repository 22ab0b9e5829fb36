//! The owner's own providers: gateways, and servers of models on this computer.

use crate::{Error, Secret, Slug, Text, agent::Runtime};

words! {
    /// Whose manner of request a provider takes.
    #[derive(Default)]
    pub enum Dialect {
        #[default]
        OpenAi = "openai",
        Anthropic = "anthropic",
        Gemini = "gemini",
    }
}

words! {
    /// A program that runs models on this computer.
    pub enum LocalServer {
        Ollama = "ollama",
        LmStudio = "lm-studio",
        LlamaCpp = "llama-cpp",
    }
}

impl LocalServer {
    pub fn name(self) -> &'static str {
        match self {
            Self::Ollama => "Ollama",
            Self::LmStudio => "LM Studio",
            Self::LlamaCpp => "llama.cpp",
        }
    }
}

wire! {
    pub struct Provider {
        pub id: Slug,
        pub name: String,
        /// The only address to which its key goes.
        pub address: String,
        pub dialect: Dialect,
        /// What answers there, if that runs its models on this computer.
        pub server: Option<LocalServer>,
        pub has_key: bool,
        /// The runtimes that can use it, the best first.
        pub runtimes: Vec<Runtime>,
        pub models: Vec<ProviderModel>,
        /// Why its models could not be listed just now.
        pub problem: Option<Error>,
    }

    pub struct ProviderModel {
        pub id: String,
        /// Whether it runs on this computer. One that Ollama passes on to its cloud does not.
        pub local: bool,
        /// What trying it showed.
        pub trial: Option<ModelTrial>,
    }

    pub struct ModelTrial {
        pub calls_tools: bool,
        /// How many tokens its server lets it keep in mind, if that says.
        pub context: Option<u32>,
        /// Why it is too weak for an agent, and what to do.
        pub weakness: Option<Error>,
    }

    /// Another address for a runtime's model, which the owner's own settings name.
    pub struct Gateway {
        pub address: String,
        /// The variables and files that say so.
        pub settings: Vec<String>,
        /// Whether they hold a key for it.
        pub has_key: bool,
        pub in_use: bool,
    }
}

input! {
    /// Adding a name again replaces that provider. Its key is kept only for the same address.
    pub struct AddProvider {
        pub address: Text,
        pub name: Option<Text>,
        pub dialect: Option<Dialect>,
        pub key: Option<Secret>,
    }

    pub struct WhichProvider {
        /// Its id or its name.
        pub provider: Text,
    }

    pub struct TryModel {
        /// Its id or its name.
        pub provider: Text,
        pub model: Text,
    }
}
