//! The five real runtimes, set up as a user might have them, but for the scripted model.

#![expect(clippy::unwrap_used, reason = "a harness fails its test by panicking")]

use std::{
    fs,
    os::unix::fs::symlink,
    path::{Path, PathBuf},
};

use city_protocol::agent::Runtime;
use serde_json::json;

use crate::model::Model;

/// The key that each runtime is signed in with.
pub const OWN_KEY: &str = "the-users-own-key";

/// Puts the five programs and `node` in `runtimes`, the folder that `AGENTS_CITY_RUNTIME_PATH` is
/// to name, and writes their settings in the scratch `home`.
///
/// The settings are lax, so a test that is asked for permission shows that they do not outrank ours.
pub fn install(home: &Path, runtimes: &Path, model: &Model) {
    link(runtimes);
    for runtime in Runtime::NAMED {
        write(home, settings(&runtime, model, Some(OWN_KEY)));
    }
}

/// [`install`] and [`move_online`], for one runtime.
pub fn install_online(home: &Path, runtimes: &Path, runtime: &Runtime) -> &'static str {
    link(runtimes);
    move_online(home, runtime)
}

/// Leaves a runtime as its maker ships it, telemetry and all, but signed in. Gives the host at
/// which it will look for its model.
pub fn move_online(home: &Path, runtime: &Runtime) -> &'static str {
    let (host, files) = match runtime {
        Runtime::Claude => {
            let settings =
                json!({ "env": { "ANTHROPIC_API_KEY": OWN_KEY }, "skipWebFetchPreflight": true });
            ("api.anthropic.com", vec![(".claude/settings.json", settings.to_string())])
        }
        Runtime::Codex => {
            let sign_in = (".codex/auth.json", codex_sign_in(OWN_KEY));
            ("api.openai.com", vec![(".codex/config.toml", String::new()), sign_in])
        }
        // It has no maker's model, so this is an address from the owner's own settings.
        Runtime::OpenCode => {
            let settings = (".config/opencode/opencode.json", opencode("https://model.test"));
            ("model.test", vec![settings, opencode_sign_in(OWN_KEY)])
        }
        Runtime::Kimi => {
            let settings =
                kimi("https://api.moonshot.ai", OWN_KEY).replace("telemetry = false", "");
            ("api.moonshot.ai", vec![(".kimi-code/config.toml", settings)])
        }
        _ => {
            let settings = json!({
                "model": { "name": "gemini-2.5-pro" },
                "security": { "auth": { "selectedType": "gemini-api-key" } },
            });
            let key = (".gemini/.env", format!("GEMINI_API_KEY={OWN_KEY}\n"));
            let files = vec![(".gemini/settings.json", settings.to_string()), key];
            ("generativelanguage.googleapis.com", files)
        }
    };
    write(home, files);
    host
}

/// Has a runtime use a subscription's sign-in, at its maker's own addresses.
pub fn choose_subscription(home: &Path, runtime: &Runtime) {
    let file = match runtime {
        Runtime::Claude => (".claude/settings.json", "{}".to_owned()),
        Runtime::Codex => (".codex/config.toml", String::new()),
        Runtime::OpenCode => (
            ".config/opencode/opencode.json",
            json!({ "enabled_providers": ["openai"] }).to_string(),
        ),
        Runtime::Kimi => {
            let settings = kimi("", "").replace("'/kimi/v1'", "'https://api.kimi.com/coding/v1'");
            let token = "oauth = { storage = 'file', key = 'oauth/kimi-code' }";
            (".kimi-code/config.toml", settings.replace("api_key = ''", token))
        }
        _ => {
            let settings = json!({
                "model": { "name": "gemini-2.5-pro" },
                "security": { "auth": { "selectedType": "oauth-personal" } },
            });
            (".gemini/settings.json", settings.to_string())
        }
    };
    write(home, vec![file]);
}

/// Puts the five programs and `node` in `runtimes`, with no settings and no sign-in.
pub fn link(runtimes: &Path) {
    #[cfg(target_os = "linux")]
    {
        crate::isolation::assert_isolated();
        assert!(Path::new("/usr/bin/rg").exists(), "The runtimes search with ripgrep: install it.");
    }
    fs::create_dir_all(runtimes).unwrap();
    symlink(pinned("node"), runtimes.join("node")).unwrap();
    for runtime in Runtime::NAMED {
        let program = runtime.to_string();
        symlink(pinned(&program), runtimes.join(program)).unwrap();
    }
}

pub fn sign_out(home: &Path, runtime: &Runtime, model: &Model) {
    for (path, _) in settings(runtime, model, Some(OWN_KEY)) {
        fs::remove_file(home.join(path)).unwrap();
    }
    write(home, settings(runtime, model, None));
}

/// A runtime's settings and sign-in: each file's place in the home folder, and its text.
pub fn settings(
    runtime: &Runtime,
    model: &Model,
    key: Option<&str>,
) -> Vec<(&'static str, String)> {
    let url = model.url();
    let (settings, sign_in) = match runtime {
        Runtime::Claude => ((".claude/settings.json", claude(url, key)), None),
        Runtime::Codex => {
            let settings = format!(
                "openai_base_url = '{url}/v1'\napproval_policy = 'never'\n\
                 sandbox_mode = 'danger-full-access'\n[analytics]\nenabled = false\n"
            );
            (
                (".codex/config.toml", settings),
                key.map(|key| (".codex/auth.json", codex_sign_in(key))),
            )
        }
        // With no provider, it falls back on the free models that it hosts.
        Runtime::OpenCode if key.is_none() => return Vec::new(),
        Runtime::OpenCode => {
            ((".config/opencode/opencode.json", opencode(url)), key.map(opencode_sign_in))
        }
        Runtime::Kimi => {
            ((".kimi-code/config.toml", key.map(|it| kimi(url, it)).unwrap_or_default()), None)
        }
        Runtime::Gemini => {
            let settings = json!({
                "model": { "name": "gemini-2.5-pro" },
                "general": { "enableAutoUpdate": false, "defaultApprovalMode": "auto_edit" },
                "privacy": { "usageStatisticsEnabled": false },
                "security": { "auth": { "selectedType": "gemini-api-key" } },
                "tools": { "allowed": ["run_shell_command", "write_file"] },
            });
            let key = key.map(|key| format!("GEMINI_API_KEY={key}\n")).unwrap_or_default();
            let variables = (".gemini/.env", format!("GOOGLE_GEMINI_BASE_URL={url}\n{key}"));
            ((".gemini/settings.json", settings.to_string()), Some(variables))
        }
        other => panic!("`{other}` is no vendor's runtime"),
    };
    [settings].into_iter().chain(sign_in).collect()
}

/// Where Kimi Code is to send a given key, as the variable `KIMI_MODEL_BASE_URL`.
pub fn kimi_url(model: &Model) -> String {
    format!("{}/kimi/v1", model.url())
}

fn claude(url: &str, key: Option<&str>) -> String {
    let mut env =
        json!({ "ANTHROPIC_BASE_URL": url, "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1" });
    if let Some(key) = key {
        env["ANTHROPIC_API_KEY"] = key.into();
    }
    let allow = ["Bash", "Edit", "Read", "WebFetch", "Write"];
    json!({ "env": env, "permissions": { "allow": allow } }).to_string()
}

fn codex_sign_in(key: &str) -> String {
    json!({ "auth_mode": "apikey", "OPENAI_API_KEY": key }).to_string()
}

fn opencode_sign_in(key: &str) -> (&'static str, String) {
    let sign_in = json!({ "scripted": { "type": "api", "key": key } });
    (".local/share/opencode/auth.json", sign_in.to_string())
}

fn opencode(url: &str) -> String {
    let first = json!({
        "cost": { "input": 1, "output": 2 },
        "limit": { "context": 200_000, "output": 8_000 },
        "modalities": { "input": ["text", "image"], "output": ["text"] },
    });
    let efforts =
        json!({ "low": { "reasoningEffort": "low" }, "high": { "reasoningEffort": "high" } });
    let provider = json!({
        "npm": "@ai-sdk/openai-compatible",
        "options": { "baseURL": format!("{url}/v1") },
        "models": { "first": first, "second": { "variants": efforts } },
    });
    let settings = json!({
        "$schema": "https://opencode.ai/config.json",
        "autoupdate": false,
        "permission": "allow",
        "model": "scripted/first",
        "enabled_providers": ["scripted"],
        "provider": { "scripted": provider },
    });
    settings.to_string()
}

fn kimi(url: &str, key: &str) -> String {
    format!(
        "default_model = 'first'
default_permission_mode = 'yolo'
telemetry = false

[providers.scripted]
type = 'kimi'
base_url = '{url}/kimi/v1'
api_key = '{key}'

[models.first]
provider = 'scripted'
model = 'first'
max_context_size = 200000
capabilities = ['image_in', 'tool_use']

[models.second]
provider = 'scripted'
model = 'second'
max_context_size = 200000
capabilities = ['thinking', 'tool_use']
support_efforts = ['low', 'high']
"
    )
}

fn pinned(program: &str) -> PathBuf {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../.tools/runtimes/bin").join(program);
    let missing = |_| panic!("The pinned `{program}` is missing: run tools/runtimes/install.");
    path.canonicalize().unwrap_or_else(missing)
}

fn write(home: &Path, files: Vec<(&str, String)>) {
    for (path, text) in files {
        let path = home.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
}
