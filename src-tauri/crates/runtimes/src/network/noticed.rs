//! A gateway that the owner has set a runtime up for, by variables that it does not inherit.

use city_protocol::{Secret, agent::Runtime, provider::Dialect};
use url::Url;

use super::settings::{Settings, url};
use crate::{Launch, Program};

/// Where a runtime could send a key.
#[derive(Default)]
pub struct KeyPlaces {
    /// As it is started, with none of the owner's other variables.
    pub usual: Option<Url>,
    pub gateway: Option<Noticed>,
}

pub struct Noticed {
    pub address: Url,
    /// The names of the variables and files.
    pub settings: Vec<String>,
    pub key: Option<Secret>,
    pub model: Option<String>,
    /// None if the runtime's own files describe the provider, and only its key is wanting.
    pub dialect: Option<Dialect>,
}

/// The variables for an address, for its key and for its model.
fn variables(
    runtime: &Runtime,
) -> &'static [(&'static str, &'static [&'static str], &'static str)] {
    match runtime {
        Runtime::Claude => &[(
            "ANTHROPIC_BASE_URL",
            &["ANTHROPIC_AUTH_TOKEN", "ANTHROPIC_API_KEY"],
            "ANTHROPIC_MODEL",
        )],
        Runtime::Codex => {
            &[("OPENAI_BASE_URL", &["CODEX_API_KEY", "OPENAI_API_KEY"], "OPENAI_MODEL")]
        }
        Runtime::Kimi => &[
            ("KIMI_MODEL_BASE_URL", &["KIMI_MODEL_API_KEY"], "KIMI_MODEL_NAME"),
            ("KIMI_BASE_URL", &["KIMI_API_KEY"], "KIMI_MODEL_NAME"),
        ],
        Runtime::Gemini => &[("GOOGLE_GEMINI_BASE_URL", &["GEMINI_API_KEY"], "GEMINI_MODEL")],
        _ => &[],
    }
}

impl KeyPlaces {
    /// `owners` gives a variable as the owner has it in a terminal. It blocks.
    pub(crate) fn read(
        launch: &Launch,
        program: &Program,
        owners: impl Fn(&str) -> Option<String>,
    ) -> Self {
        let settings = Settings::read(launch, program);
        let owners = |name: &str| owners(name).filter(|value| !value.trim().is_empty());
        let dialect = match (&launch.runtime, owners("KIMI_MODEL_PROVIDER_TYPE").as_deref()) {
            (Runtime::Claude, _) | (Runtime::Kimi, Some("anthropic")) => Dialect::Anthropic,
            (Runtime::Gemini, _) => Dialect::Gemini,
            _ => Dialect::OpenAi,
        };
        let in_files = settings.wanting.as_ref().and_then(|wanting| {
            Some(Noticed {
                address: url(&wanting.address)?,
                settings: vec![wanting.file.to_owned(), wanting.variable.clone()],
                key: owners(&wanting.variable).map(Secret::from),
                model: wanting.model.clone(),
                dialect: (launch.runtime != Runtime::OpenCode).then_some(dialect),
            })
        });
        let in_variables = variables(&launch.runtime).iter().find_map(|&(address, keys, model)| {
            let key = keys.iter().copied().find(|name| owners(name).is_some());
            Some(Noticed {
                address: url(&owners(address)?)?,
                settings: [address].into_iter().chain(key).map(str::to_owned).collect(),
                key: key.and_then(owners).map(Secret::from),
                model: owners(model),
                dialect: Some(dialect),
            })
        });
        // A variable that only repeats the runtime's own address, and holds no key, changes nothing.
        let usual = settings.keyed();
        let is_news = |it: &Noticed| it.key.is_some() || Some(&it.address) != usual.as_ref();
        Self { gateway: in_files.or(in_variables.filter(is_news)), usual }
    }
}

#[cfg(test)]
mod tests {
    use std::{fs, path::PathBuf};

    use super::*;

    /// Its address, the settings that name it, and its key.
    fn noticed(runtime: Runtime, owners: &[(&str, &str)], file: (&str, &str)) -> Option<String> {
        let home = tempfile::tempdir().unwrap();
        let path = home.path().join(file.0);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, file.1).unwrap();
        let variables = [("HOME".into(), home.path().into())].into();
        let program = Program { path: PathBuf::new(), args: Vec::new(), variables };
        let launch = Launch::new(runtime, PathBuf::new(), PathBuf::new());
        let owners = |name: &str| owners.iter().find(|it| it.0 == name).map(|it| it.1.to_owned());
        let Noticed { address, settings, key, .. } =
            KeyPlaces::read(&launch, &program, owners).gateway?;
        Some(format!(
            "{address} {} {}",
            settings.join("+"),
            key.as_ref().map_or("", Secret::expose)
        ))
    }

    #[test]
    fn each_runtimes_gateway_is_noticed_with_the_key_that_belongs_to_it() {
        let (firm, nothing) = ("https://firm.test/ai", ("unrelated", ""));
        for (runtime, address, key) in [
            (Runtime::Claude, "ANTHROPIC_BASE_URL", "ANTHROPIC_AUTH_TOKEN"),
            (Runtime::Codex, "OPENAI_BASE_URL", "OPENAI_API_KEY"),
            (Runtime::Kimi, "KIMI_MODEL_BASE_URL", "KIMI_MODEL_API_KEY"),
            (Runtime::Gemini, "GOOGLE_GEMINI_BASE_URL", "GEMINI_API_KEY"),
        ] {
            let found = noticed(runtime.clone(), &[(address, firm), (key, "k")], nothing);
            assert_eq!(found, Some(format!("{firm} {address}+{key} k")));
            assert_eq!(noticed(runtime, &[(address, " "), (key, "stray")], nothing), None);
        }

        let owners = [("FIRM_KEY", "k"), ("OPENAI_API_KEY", "another")];
        let codex = "model_provider = 'firm'\n[model_providers.firm]\n\
                     base_url = 'https://firm.test/ai'\nenv_key = 'FIRM_KEY'";
        let found = noticed(Runtime::Codex, &owners, (".codex/config.toml", codex));
        assert_eq!(found, Some(format!("{firm} config.toml+FIRM_KEY k")));
        let opencode = r#"{ "model": "firm/big", "provider": { "firm": { "options":
            { "baseURL": "https://firm.test/ai", "apiKey": "{env:FIRM_KEY}" } } } }"#;
        let found =
            noticed(Runtime::OpenCode, &owners, (".config/opencode/opencode.json", opencode));
        assert_eq!(found, Some(format!("{firm} opencode.json+FIRM_KEY k")));
    }
}
