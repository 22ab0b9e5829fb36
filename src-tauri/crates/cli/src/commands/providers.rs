//! The owner's own providers, and the models on this computer.

use city_protocol::{
    Nothing, Result,
    commands::{ProvidersAdd, ProvidersFind, ProvidersList, ProvidersRemove, ProvidersTry},
    provider::{ModelTrial, Provider, ProviderModel},
};
use clap::Subcommand;

use crate::{
    context::Context,
    flags::{Flags, spelt},
    input,
    layout::{indented, joined, labelled, table},
    report::Report,
};

#[derive(Debug, Default, Subcommand)]
#[command(defer = true)]
pub enum Providers {
    /// List them, with their models as they last were. This is the default
    #[default]
    List,
    /// Add one by its address, or replace the one of that name
    Add {
        #[command(flatten)]
        provider: Flags<ProvidersAdd>,
        /// Read its key from standard input
        #[arg(long)]
        key: bool,
    },
    /// Forget one, and its key
    Remove(Flags<ProvidersRemove>),
    /// Look for Ollama, LM Studio and llama.cpp on this computer, and list their models
    Find,
    /// Have a model on this computer make one tool call, and check its context. Exits 1 if it is too weak
    Try(Flags<ProvidersTry>),
}

spelt! {
    ProvidersAdd(address.help("Such as https://gateway.example.com/v1")) {
        name.help("What to call it, if not its host"),
        dialect.help("Whose manner of request it takes. The default is openai"),
    }
    ProvidersRemove(provider) {}
    ProvidersTry(provider, model.help("As `providers find` lists it")) {}
}

impl Providers {
    pub async fn run(self, context: &Context) -> Result<Report> {
        let client = context.client().await?;
        match self {
            Self::List => {
                let none = "You have none. Add one with `agents-city providers add ADDRESS --key`, \
                            or look on this computer with `agents-city providers find`.";
                listed(&client.call::<ProvidersList>(&Nothing {}).await?, none)
            }
            Self::Find => {
                let none = "Ollama, LM Studio and llama.cpp are not running on their usual ports. \
                            Start one, or name its port with `agents-city providers add localhost:PORT`.";
                listed(&client.call::<ProvidersFind>(&Nothing {}).await?, none)
            }
            Self::Add { mut provider, key } => {
                provider.0.key = key.then(|| input::secret("API key")).transpose()?;
                let added = provider.send(&client).await?;
                Report::new(&added, format!("{}\n{CHOOSING}", described(&added)))
            }
            Self::Remove(it) => {
                let removed = it.send(&client).await?;
                let text = format!(
                    "Removed {}. Its agents do not start until they have another.",
                    removed.name
                );
                Report::new(&removed, text)
            }
            Self::Try(it) => {
                let trial = it.send(&client).await?;
                let text = match &trial.weakness {
                    Some(weakness) => weakness.to_string(),
                    None => format!("{} {}.\n{CHOOSING}", it.0.model, verdict(&trial)),
                };
                Ok(Report::new(&trial, text)?.passing_if(trial.weakness.is_none()))
            }
        }
    }
}

const CHOOSING: &str =
    "Choose it with `agents-city agents update --agent NAME --provider ID --model MODEL`.";

fn listed(providers: &[Provider], none: &str) -> Result<Report> {
    let text = providers.iter().map(described).collect::<Vec<_>>().join("\n");
    Report::new(&providers, if providers.is_empty() { none } else { &text })
}

fn described(provider: &Provider) -> String {
    let facts = labelled([
        ("Address", Some(provider.address.clone())),
        ("Key", provider.has_key.then(|| "kept, for this address alone".to_owned())),
        ("Runtimes", Some(joined(&provider.runtimes))),
        ("Problem", provider.problem.as_ref().map(ToString::to_string)),
    ]);
    let row = |ProviderModel { id, local, trial }: &ProviderModel| {
        let place = if *local { "on this computer" } else { "elsewhere" };
        let untried = if *local { "not tried: use `providers try`" } else { "" };
        [id.clone(), place.to_owned(), trial.as_ref().map_or(untried.to_owned(), verdict)]
    };
    let models = table(["Model", "Runs", "Trial"], provider.models.iter().map(row), "");
    format!("{} (`{}`)\n{}", provider.name, provider.id, indented(&(facts + models.trim_end())))
}

fn verdict(trial: &ModelTrial) -> String {
    match (&trial.weakness, trial.context) {
        (Some(_), _) => "too weak".to_owned(),
        (None, Some(tokens)) => format!("used its tool, and keeps {tokens} tokens in mind"),
        (None, None) => {
            "used its tool, but its server does not say how large its context is".to_owned()
        }
    }
}
