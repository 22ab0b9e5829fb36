//! The real Claude Code and OpenCode, set up as a user might have them, but for the scripted model.

#![expect(clippy::unwrap_used, reason = "a harness fails its test by panicking")]

use std::{
    fs,
    os::unix::fs::{PermissionsExt, symlink},
    path::{Path, PathBuf},
};

use serde_json::{Value, json};

use crate::{isolation::assert_isolated, model::Model};

/// Puts `claude` and `opencode` in `runtimes`, the folder that `AGENTS_CITY_RUNTIME_PATH` is to
/// name, and writes their settings in the scratch `home`.
///
/// The settings allow every tool, so a test that is asked for permission shows that a lax user's
/// settings do not outrank ours.
pub fn install(home: &Path, runtimes: &Path, model: &Model) {
    assert_isolated();
    assert!(Path::new("/usr/bin/rg").exists(), "OpenCode's search needs ripgrep: install it.");
    fs::create_dir_all(runtimes).unwrap();

    symlink(pinned("claude"), runtimes.join("claude")).unwrap();
    write_claude_settings(home, model, Some("dummy"));

    // OpenCode takes these only from its environment, which the product does not pass on.
    let wrapper = format!(
        "#!/bin/sh\n\
         export OPENCODE_DISABLE_MODELS_FETCH=1 OPENCODE_DISABLE_DEFAULT_PLUGINS=1\n\
         exec {} \"$@\"\n",
        shell_words::quote(pinned("opencode").to_str().unwrap())
    );
    fs::write(runtimes.join("opencode"), wrapper).unwrap();
    fs::set_permissions(runtimes.join("opencode"), fs::Permissions::from_mode(0o755)).unwrap();
    let provider = json!({
        "npm": "@ai-sdk/openai-compatible",
        "options": { "baseURL": format!("{}/v1", model.url()), "apiKey": "dummy" },
        "models": { "first": {}, "second": {} },
    });
    let settings = json!({
        "autoupdate": false,
        "permission": "allow",
        "model": "scripted/first",
        "enabled_providers": ["scripted"],
        "provider": { "scripted": provider },
    });
    write(&home.join(".config/opencode/opencode.json"), &settings);
}

/// Takes Claude Code's key out of its settings.
pub fn sign_claude_out(home: &Path, model: &Model) {
    write_claude_settings(home, model, None);
}

fn write_claude_settings(home: &Path, model: &Model, key: Option<&str>) {
    let mut env = json!({
        "ANTHROPIC_BASE_URL": model.url(),
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
    });
    if let Some(key) = key {
        env["ANTHROPIC_API_KEY"] = key.into();
    }
    let allow = ["Bash", "Edit", "Read", "WebFetch", "Write"];
    let settings = json!({ "env": env, "permissions": { "allow": allow } });
    write(&home.join(".claude/settings.json"), &settings);
}

fn pinned(program: &str) -> PathBuf {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../.tools/runtimes/bin").join(program);
    let missing = |_| panic!("The pinned `{program}` is missing: run tools/runtimes/install.");
    path.canonicalize().unwrap_or_else(missing)
}

fn write(path: &Path, settings: &Value) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, settings.to_string()).unwrap();
}
