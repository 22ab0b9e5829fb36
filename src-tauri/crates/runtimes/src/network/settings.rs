//! What the owner's own settings say of a runtime's way to its model. They are read outside the
//! cage, from files that no agent can change.

#[cfg(test)]
mod tests;

use std::{
    collections::BTreeMap,
    ffi::OsString,
    path::{Path, PathBuf},
};

use city_gate::{Chat, Key, Provider, Proxies, address_of};
use city_protocol::{Code, Error, Result, agent::Runtime, network::Address};
use serde_json::Value;
use url::Url;

use super::providers;
use crate::{Launch, Program, failure};

const CLAUDE_MANAGED: [&str; 2] = [
    "/etc/claude-code/managed-settings.json",
    "/Library/Application Support/ClaudeCode/managed-settings.json",
];

pub struct Settings {
    runtime: Runtime,
    /// The runtime's environment, once it has applied its settings.
    variables: BTreeMap<String, String>,
    /// The addresses beside its maker's, as URLs or hosts.
    named: Vec<String>,
    /// Where it would send a key that it was given.
    keyed: Option<String>,
    /// A provider in its files whose key is a variable, which it does not inherit.
    pub wanting: Option<Wanting>,
    /// Variables from a file that the cage does not show.
    pub handed_on: Vec<(OsString, OsString)>,
}

pub struct Wanting {
    pub file: &'static str,
    pub address: String,
    pub variable: String,
    pub model: Option<String>,
}

impl Settings {
    pub fn read(launch: &Launch, program: &Program) -> Self {
        let text = |it: &OsString| it.to_string_lossy().into_owned();
        let mut settings = Self {
            runtime: launch.runtime.clone(),
            variables: program.variables.iter().map(|(name, it)| (text(name), text(it))).collect(),
            named: Vec::new(),
            keyed: None,
            wanting: None,
            handed_on: Vec::new(),
        };
        match launch.runtime {
            Runtime::Claude => settings.claude(),
            Runtime::Codex => settings.codex(),
            Runtime::OpenCode => settings.opencode(launch),
            Runtime::Kimi => settings.kimi(),
            Runtime::Gemini => settings.gemini(),
            Runtime::Acp(_) | Runtime::Terminal(_) | Runtime::External => {}
        }
        settings
    }

    /// A runtime whose key is added by the gate, for `keyed`, needs no way of its own to there.
    pub fn provider(&self, keyed: Option<&Address>) -> Provider {
        let makers = providers::hosts(&self.runtime).iter().copied().filter(|_| keyed.is_none());
        let all = makers.chain(self.named.iter().map(String::as_str));
        let addresses =
            all.filter_map(|text| address_of(&url(text)?)).filter(|it| Some(it) != keyed);
        let mut telemetry = providers::telemetry(&self.runtime);
        telemetry.extend(keyed.map(Address::label));
        let lacks_ripgrep = which::which_in("rg", self.variable("PATH"), "/").is_err();
        let downloads = providers::ripgrep(&self.runtime).iter().filter(|_| lacks_ripgrep);
        let downloads = downloads.map(|&host| host.to_owned()).collect();
        Provider { addresses: addresses.collect(), telemetry, downloads }
    }

    pub fn key(&self, launch: &Launch, stand_in: String) -> Result<Option<(Key, Url)>> {
        let Some(real) = launch.key.clone() else { return Ok(None) };
        let key = self.key_address(launch)?.and_then(|url| {
            let (provider, is_secure) = (address_of(&url)?, url.scheme() == "https");
            let path = format!("{}/chat/completions", url.path().trim_end_matches('/'));
            let model = launch.model.clone().filter(|_| launch.private && provider.is_loopback());
            let only = model.map(|model| Chat { path, model });
            Some((Key { real, stand_in, provider, is_secure, only }, url))
        });
        key.map(Some).ok_or_else(|| {
            let name = failure::name(&self.runtime);
            Error::new(
                Code::InvalidInput,
                format!(
                    "City Hall cannot tell to which address {name} sends the key that you gave."
                ),
                format!(
                    "Give the provider's web address in {name}'s own settings, or remove the key."
                ),
            )
        })
    }

    pub fn keyed(&self) -> Option<Url> {
        self.keyed.as_deref().and_then(url)
    }

    /// The address that the key was given for, whatever the settings have said since.
    fn key_address(&self, launch: &Launch) -> Result<Option<Url>> {
        let Some(given) = &launch.key_for else { return Ok(self.keyed()) };
        // OpenCode speaks to many providers, and the agent's model says to which. A check has none.
        let follows_model = launch.provider.is_none() && !launch.needs_no_agreement;
        if launch.runtime != Runtime::OpenCode || !follows_model {
            return Ok(Some(given.clone()));
        }
        match self.keyed() {
            Some(usual) if usual.origin() != given.origin() => Err(Error::new(
                Code::InvalidInput,
                format!(
                    "The key that you gave OpenCode is for {}, and the model in use is at {}.",
                    given.authority(),
                    usual.authority()
                ),
                "Choose another model, or add that address as a provider with a key of its own.",
            )),
            usual => Ok(usual),
        }
    }

    pub fn proxies(&self) -> Proxies {
        Proxies::from_variables(|name| self.variable(name))
    }

    pub fn authorities(&self) -> Vec<PathBuf> {
        let files = ["SSL_CERT_FILE", "NODE_EXTRA_CA_CERTS", "CODEX_CA_CERTIFICATE"];
        files.iter().filter_map(|name| self.variable(name)).map(PathBuf::from).collect()
    }

    fn variable(&self, name: &str) -> Option<String> {
        self.variables.get(name).filter(|value| !value.is_empty()).cloned()
    }

    fn folder(&self, variable: &str, usual: &str) -> PathBuf {
        let named = self.variable(variable).map(PathBuf::from).filter(|it| it.is_absolute());
        named.unwrap_or_else(|| Path::new(&self.variable("HOME").unwrap_or_default()).join(usual))
    }

    fn name_from(&mut self, variables: &[&str]) {
        let named: Vec<_> = variables.iter().filter_map(|name| self.variable(name)).collect();
        self.named.extend(named);
    }

    fn name_vertex(&mut self, region: &str) {
        let regional = self.variable(region).map(|it| format!("{it}-aiplatform.googleapis.com"));
        let usual = ["aiplatform.googleapis.com", "oauth2.googleapis.com"];
        self.named.extend(regional.into_iter().chain(usual.map(str::to_owned)));
    }

    fn claude(&mut self) {
        let own = self.folder("CLAUDE_CONFIG_DIR", ".claude").join("settings.json");
        let older = self.folder("CLAUDE_CONFIG_DIR", "").join(".claude.json");
        for file in [older, own].into_iter().chain(CLAUDE_MANAGED.map(PathBuf::from)) {
            for (name, value) in entries(&json(&file)["env"]) {
                let value = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
                self.variables.insert(name.clone(), value);
            }
        }
        let named = self
            .variables
            .iter()
            .filter(|(name, _)| name.starts_with("ANTHROPIC_") && name.ends_with("BASE_URL"));
        self.named.extend(named.map(|(_, url)| url.clone()));
        if self.variable("CLAUDE_CODE_USE_BEDROCK").is_some() {
            let region = self.variable("AWS_REGION").unwrap_or("us-east-1".into());
            let services = ["bedrock-runtime", "bedrock", "sts"];
            self.named.extend(services.map(|it| format!("{it}.{region}.amazonaws.com")));
        }
        if self.variable("CLAUDE_CODE_USE_VERTEX").is_some() {
            self.name_vertex("CLOUD_ML_REGION");
        }
        self.keyed = self.variable("ANTHROPIC_BASE_URL").or(Some("api.anthropic.com".into()));
    }

    fn codex(&mut self) {
        let folder = self.folder("CODEX_HOME", ".codex");
        // Codex lets this file outrank its environment, so a proxy in it would replace the gate.
        for (name, value) in dotenv(&folder).filter(|(name, _)| !name.starts_with("CODEX_")) {
            self.handed_on.push((name.clone().into(), value.clone().into()));
            self.variables.insert(name, value);
        }
        self.name_from(&["OPENAI_BASE_URL", "CODEX_OSS_BASE_URL"]);
        self.keyed = self.variable("OPENAI_BASE_URL").or(Some("api.openai.com/v1".into()));
        let files = [
            "/etc/codex/config.toml".into(),
            folder.join("config.toml"),
            folder.join("managed_config.toml"),
        ];
        for config in files.map(|file| toml(&file)) {
            let places = ["openai_base_url", "chatgpt_base_url", "model_providers"];
            self.named.extend(places.iter().flat_map(|key| urls(&config[key])));
            let chosen = config["model_provider"].as_str().unwrap_or_default();
            let own = &config["model_providers"][chosen];
            if own.is_null() && chosen != "openai" {
                self.named.extend(known(chosen));
            }
            let wants = own["base_url"].as_str().zip(own["env_key"].as_str());
            let wanting = wants.map(|(address, variable)| Wanting {
                file: "config.toml",
                address: address.to_owned(),
                variable: variable.to_owned(),
                model: config["model"].as_str().map(str::to_owned),
            });
            let wanting = wanting.filter(|it| self.variable(&it.variable).is_none());
            self.wanting = wanting.or(self.wanting.take());
            let takes_the_key = own["requires_openai_auth"] == true;
            let keyed = if takes_the_key { &own["base_url"] } else { &config["openai_base_url"] };
            self.keyed = keyed.as_str().map(str::to_owned).or(self.keyed.take());
        }
    }

    fn opencode(&mut self, launch: &Launch) {
        let ours = |variable, usual| self.folder(variable, usual).join("opencode");
        let folders =
            [ours("XDG_CONFIG_HOME", ".config"), self.folder("HOME", "").join(".opencode")];
        let folders =
            folders.into_iter().chain(self.variable("OPENCODE_CONFIG_DIR").map(Into::into));
        let names = ["config.json", "opencode.json", "opencode.jsonc"];
        let files = folders.flat_map(|folder| names.map(|name| folder.join(name)));
        let files = files.chain(self.variable("OPENCODE_CONFIG").map(Into::into));
        // The one that outranks the others comes first.
        let configs: Vec<_> = files.rev().map(|file| json(&file)).collect();
        let setting = |key: &str| configs.iter().find_map(|config| config[key].as_str());
        let provider_of = |model: &str| model.split('/').next().unwrap_or_default().to_owned();
        let chosen = launch.model.as_deref().or(setting("model")).map(provider_of);

        let catalogue = json(&ours("XDG_CACHE_HOME", ".cache").join("models.json"));
        let addresses = |name: &str| {
            let own = configs.iter().map(|config| &config["provider"][name]);
            let own = own
                .flat_map(|it| [&it["options"]["baseURL"], &it["options"]["endpoint"], &it["api"]]);
            let own: Vec<_> = own.filter_map(Value::as_str).map(|it| self.filled_in(it)).collect();
            let usual = urls(&catalogue[name]["api"]).into_iter().chain(known(name));
            if own.is_empty() { usual.collect() } else { own }
        };
        let mut in_use = Vec::from_iter(chosen.clone());
        if in_use.is_empty() {
            // It picks a model by itself, from any provider that it can use.
            let signed_in = json(&ours("XDG_DATA_HOME", ".local/share").join("auth.json"));
            let lists = configs.iter().map(|config| &config["provider"]).chain([&signed_in]);
            in_use.extend(lists.flat_map(entries).map(|(name, _)| name.clone()));
            in_use.extend(launch.key.as_ref().map(|_| "opencode".into()));
        }
        in_use.extend(setting("small_model").map(provider_of));
        let named: Vec<_> = in_use.iter().flat_map(|name| addresses(name)).collect();
        let keyed = addresses(chosen.as_deref().unwrap_or("opencode")).into_iter().next();
        let key = configs.iter().find_map(|config| {
            let key = config["provider"][chosen.as_deref()?]["options"]["apiKey"].as_str()?;
            key.strip_prefix("{env:")?.strip_suffix('}')
        });
        self.wanting = keyed.clone().zip(key).map(|(address, variable)| Wanting {
            file: "opencode.json",
            address,
            variable: variable.to_owned(),
            model: None,
        });
        self.keyed = keyed;
        self.named.extend(named.into_iter().chain(providers::CATALOGUES.map(str::to_owned)));
    }

    /// OpenCode's settings may hold `{env:NAME}`.
    fn filled_in(&self, text: &str) -> String {
        let fill = |text: String, (name, value): (_, &String)| {
            text.replace(&format!("{{env:{name}}}"), value)
        };
        self.variables.iter().fold(text.to_owned(), fill)
    }

    fn kimi(&mut self) {
        let config = toml(&self.folder("KIMI_CODE_HOME", ".kimi-code").join("config.toml"));
        for (_, provider) in entries(&config["providers"]) {
            match urls(provider) {
                own if own.is_empty() => {
                    self.named.extend(known(provider["type"].as_str().unwrap_or_default()))
                }
                own => self.named.extend(own),
            }
        }
        self.name_from(&[
            "KIMI_MODEL_BASE_URL",
            "KIMI_CODE_BASE_URL",
            "KIMI_CODE_OAUTH_HOST",
            "KIMI_OAUTH_HOST",
        ]);
        let usual = match self.variable("KIMI_MODEL_PROVIDER_TYPE").as_deref() {
            Some("openai") => "api.openai.com/v1",
            Some("anthropic") => "api.anthropic.com",
            _ => "api.moonshot.ai/v1",
        };
        self.keyed = self.variable("KIMI_MODEL_BASE_URL").or(Some(usual.into()));
    }

    fn gemini(&mut self) {
        for (name, value) in dotenv(&self.folder("GEMINI_CLI_HOME", "").join(".gemini")) {
            self.variables.entry(name).or_insert(value);
        }
        self.name_from(&[
            "GOOGLE_GEMINI_BASE_URL",
            "GOOGLE_VERTEX_BASE_URL",
            "CODE_ASSIST_ENDPOINT",
        ]);
        if ["GOOGLE_CLOUD_LOCATION", "GOOGLE_API_KEY"].iter().any(|it| self.variable(it).is_some())
        {
            self.name_vertex("GOOGLE_CLOUD_LOCATION");
        }
        let usual = "generativelanguage.googleapis.com";
        self.keyed = self.variable("GOOGLE_GEMINI_BASE_URL").or(Some(usual.into()));
    }
}

fn known(provider: &str) -> impl Iterator<Item = String> + use<> {
    providers::named(provider).iter().map(|&host| host.to_owned())
}

/// An address with no scheme is for HTTPS.
pub(super) fn url(text: &str) -> Option<Url> {
    let scheme = if text.contains("://") { "" } else { "https://" };
    Url::parse(&format!("{scheme}{}", text.trim())).ok()
}

/// Every web address in a setting, however deep.
fn urls(value: &Value) -> Vec<String> {
    match value.as_str() {
        Some(text) if text.starts_with("http://") || text.starts_with("https://") => {
            vec![text.into()]
        }
        _ => entries(value).flat_map(|(_, inner)| urls(inner)).collect(),
    }
}

fn entries(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}

/// A file that cannot be read names nothing. The runtime will say what is wrong with it.
fn text(file: &Path) -> String {
    file.is_file().then(|| city_files::text::read(file).ok()).flatten().unwrap_or_default()
}

/// It may hold comments.
fn json(file: &Path) -> Value {
    let text = text(file);
    serde_json::from_str(&text).or_else(|_| json5::from_str(&text)).unwrap_or_default()
}

fn toml(file: &Path) -> Value {
    toml::from_str(&text(file)).unwrap_or_default()
}

fn dotenv(folder: &Path) -> impl Iterator<Item = (String, String)> + use<> {
    dotenvy::from_read_iter(std::io::Cursor::new(text(&folder.join(".env")))).flatten()
}
