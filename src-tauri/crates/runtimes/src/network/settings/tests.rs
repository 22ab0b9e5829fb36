use std::fs;

use super::*;

/// The runtime's addresses beside its maker's, and where a key would go.
fn read(runtime: Runtime, model: Option<&str>, files: &[(&str, &str)]) -> (String, String) {
    let home = tempfile::tempdir().unwrap();
    for (path, text) in files {
        let path = home.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    let variables = [("HOME".into(), home.path().into()), ("GPU".into(), "gpu.lan".into())].into();
    let program = Program { path: PathBuf::new(), args: Vec::new(), variables };
    let launch = Launch {
        model: model.map(str::to_owned),
        key: Some("key".to_owned().into()),
        ..Launch::new(runtime.clone(), PathBuf::new(), PathBuf::new())
    };
    let settings = Settings::read(&launch, &program);
    let mut named: Vec<_> = settings.provider(None).addresses.iter().map(Address::label).collect();
    named.retain(|it| !providers::hosts(&runtime).contains(&&**it) && !it.starts_with("models."));
    let keyed = settings.key(&launch, String::new());
    (named.join(" "), keyed.map_or_else(|error| error.message, |key| key.unwrap().1.into()))
}

#[test]
fn codex_reaches_the_providers_in_its_settings_and_a_key_goes_to_the_one_that_takes_it() {
    let config = "model_provider = 'firm'\n[model_providers.firm]\n\
                  base_url = 'https://llm.firm.test:8443/v2'\nrequires_openai_auth = true\n\
                  [mcp_servers.docs]\nurl = 'https://docs.test'";
    let (named, keyed) = read(Runtime::Codex, None, &[(".codex/config.toml", config)]);
    assert_eq!([named, keyed], ["llm.firm.test:8443", "https://llm.firm.test:8443/v2"]);
    let local = [(".codex/config.toml", "model_provider = 'ollama'")];
    let (named, keyed) = read(Runtime::Codex, None, &local);
    assert_eq!([named, keyed], ["localhost:11434", "https://api.openai.com/v1"]);
}

#[test]
fn opencode_reaches_only_the_provider_of_the_model_in_use() {
    let config = r#"{ // Ours.
        "model": "lab/big", "provider": { "lab": { "options": { "baseURL": "http://{env:GPU}:8000/v1" } }, },
    }"#;
    let files = [
        (".config/opencode/opencode.jsonc", config),
        (".local/share/opencode/auth.json", r#"{ "groq": {}, "rare": {} }"#),
        (".cache/opencode/models.json", r#"{ "rare": { "api": "https://rare.test/v1" } }"#),
    ];
    let on = |model| <[String; 2]>::from(read(Runtime::OpenCode, model, &files));
    assert_eq!(on(None), ["gpu.lan:8000", "http://gpu.lan:8000/v1"]);
    assert_eq!(on(Some("rare/a")), ["rare.test", "https://rare.test/v1"]);
    assert!(on(Some("unheard-of/a"))[1].contains("cannot tell to which address"));
    assert_eq!(read(Runtime::OpenCode, None, &files[1..]).0, "api.groq.com opencode.ai rare.test");
}

#[test]
fn settings_that_cannot_be_read_name_nothing() {
    let files = [(".kimi-code/config.toml", "[providers"), (".gemini/.env", "='\n\0")];
    assert_eq!(read(Runtime::Kimi, None, &files).0, "");
    assert_eq!(read(Runtime::Gemini, None, &files).0, "");
}

#[test]
fn a_key_goes_where_it_was_given_for_whatever_the_settings_say_now() {
    let variables = [("ANTHROPIC_BASE_URL".into(), "https://other.test".into())].into();
    let program = Program { path: PathBuf::new(), args: Vec::new(), variables };
    let goes_to = |runtime, model: &str| {
        let launch = Launch {
            model: Some(model.to_owned()),
            key: Some("key".to_owned().into()),
            key_for: url("api.groq.com"),
            ..Launch::new(runtime, PathBuf::new(), PathBuf::new())
        };
        let key = Settings::read(&launch, &program).key(&launch, String::new());
        key.map_or_else(|error| error.message, |key| key.unwrap().0.provider.label())
    };
    assert_eq!(goes_to(Runtime::Claude, "any"), "api.groq.com");
    assert_eq!(goes_to(Runtime::OpenCode, "groq/any"), "api.groq.com");
    assert!(goes_to(Runtime::OpenCode, "xai/any").contains("is at api.x.ai"));
}
