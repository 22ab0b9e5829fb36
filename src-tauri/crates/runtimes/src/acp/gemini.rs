//! How Gemini CLI is set up, through the workspace and without touching the user's own settings.

use std::path::{Path, PathBuf};

use city_protocol::{
    Result,
    agent::Runtime,
    machine::{Account, Billing},
};
use serde_json::json;
use tokio::process::Command;

use super::setup::{folder_in, home, plant, subfolders};
use crate::{
    Launch, TurnEnd,
    cause::{Cause, Retry},
    equipment::{Server, names_of_skill, skill_names},
    inquiry::account,
};

const FOLDER: &str = ".gemini";
const BUILT_IN_SKILLS: &[&str] = &["antigravity-support", "skill-creator"];

/// A denied tool is not offered. Without a pattern, commands that Gemini deems safe run unasked.
const POLICY: &str = r#"[[rule]]
toolName = "*"
decision = "deny"
priority = 950

[[rule]]
toolName = ["read_file", "list_directory", "grep_search", "glob", "write_file", "replace",
    "run_shell_command", "web_fetch", "google_web_search", "activate_skill"]
decision = "ask_user"
priority = 960

[[rule]]
toolName = "*"
mcpName = "*"
decision = "ask_user"
priority = 960

[[rule]]
toolName = "run_shell_command"
argsPattern = "."
decision = "ask_user"
priority = 970
"#;

pub fn configure(mut command: Command, launch: &Launch, servers: &[Server]) -> Result<Command> {
    let mut settings = json!({
        "context": {
            "fileName": [format!("{FOLDER}/role.md")],
            "includeDirectories": Vec::from_iter(roots(launch).iter().map(|it| it.to_string_lossy())),
        },
        "skills": { "enabled": !launch.skills.is_empty(), "disabled": unpicked(&home(&command), launch) },
        // A hook could answer in the owner's place, and the agent could write a `.env`.
        "hooksConfig": { "enabled": false },
        "advanced": { "ignoreLocalEnv": true },
        "experimental": { "enableAgents": false, "autoMemory": false },
        "general": { "plan": { "enabled": false }, "checkpointing": { "enabled": false } },
    });
    if let Some(key) = &launch.key {
        settings["security"] = json!({ "auth": { "selectedType": "gemini-api-key" } });
        command.env("GEMINI_API_KEY", key.expose());
        command.envs(launch.inside.key_address().map(|it| ("GOOGLE_GEMINI_BASE_URL", it)));
    }
    if let Some(model) = launch.provider.as_ref().and(launch.model.as_ref()) {
        settings["model"] = json!({ "name": model });
    }
    plant(launch, &[FOLDER], "settings.json", &settings.to_string())?;
    plant(launch, &[FOLDER], "role.md", &launch.instructions)?;
    plant(launch, &[FOLDER], "policy.toml", POLICY)?;

    // No cage reaches the system's keychain, and signing in from City Hall leaves a key in this file.
    let folder = folder_in(&command, "GEMINI_CLI_HOME").unwrap_or_else(|| home(&command));
    if launch.caged || folder.join(FOLDER).join("gemini-credentials.json").exists() {
        command.env("GEMINI_FORCE_FILE_STORAGE", "true");
    }
    let names = servers.iter().map(|server| server.name.as_str());
    command
        .args(["--acp", "--approval-mode=default", "--extensions=none"])
        // Relative, because it splits a path at each comma.
        .arg(format!("--policy={FOLDER}/policy.toml"))
        // Policies that the user's settings name as an administrator's would outrank that one.
        .arg(format!("--admin-policy={FOLDER}/policy.toml"))
        .args(names.chain(["none"]).map(|name| format!("--allowed-mcp-server-names={name}")))
        // Without trust it drops the city's tools, the role and the skills, and says nothing.
        .env("GEMINI_CLI_TRUST_WORKSPACE", "true")
        .env("GEMINI_CLI_NO_RELAUNCH", "true")
        .env("GEMINI_SANDBOX", "false")
        .env("NO_BROWSER", "true");
    Ok(command)
}

/// The folders beside the workspace to which Gemini's file tools keep. It cannot take one file.
pub fn roots(launch: &Launch) -> Vec<PathBuf> {
    let paths = launch.folders.iter().map(|folder| &folder.path).chain(&launch.skills);
    let folder = |path: &PathBuf| {
        if path.is_dir() { Some(path.clone()) } else { path.parent().map(Path::to_owned) }
    };
    paths.filter(|path| path.exists()).filter_map(folder).collect()
}

fn unpicked(home: &Path, launch: &Launch) -> Vec<String> {
    let theirs = [".agents/skills", ".gemini/skills"].map(|it| subfolders(&home.join(it)));
    let theirs = theirs.into_iter().flatten().flat_map(|folder| names_of_skill(&folder));
    let picked = skill_names(launch);
    let all = theirs.chain(BUILT_IN_SKILLS.iter().map(|&name| name.to_owned()));
    all.filter(|name| !picked.contains(name)).collect()
}

/// Gemini does not say who pays, but its settings name the way in. They may hold comments.
pub fn payer(home: &Path) -> Account {
    let settings = std::fs::read_to_string(home.join(FOLDER).join("settings.json"));
    let chosen = settings.as_deref().ok().and_then(|it| it.split_once("\"selectedType\""));
    match chosen.and_then(|(_, rest)| rest.split('"').nth(1)) {
        Some("oauth-personal") => account(Billing::Subscription, "Your Google account"),
        Some("gemini-api-key") | None => account(Billing::ApiKey, "Gemini CLI's own API key"),
        Some(other) => account(Billing::Unknown, format!("Gemini CLI's sign-in `{other}`")),
    }
}

/// Gemini tells of a retry in a thought: `[Retry 1/10] CAUSE. Retrying in 30s...`.
pub fn given_up(thought: &str) -> Option<Result<TurnEnd>> {
    let (attempt, rest) = thought.strip_prefix("[Retry ")?.split_once('/')?;
    let (words, wait) = rest.split_once("] ")?.1.rsplit_once("Retrying in ")?;
    let (attempt, seconds) = (attempt.parse().ok()?, wait.strip_suffix("s...")?.parse().ok()?);
    let status = words.contains("429").then_some(429);
    let cause = Cause::of(status, words).unwrap_or(Cause::Overloaded);
    Retry { attempt, seconds, cause, words }.given_up(&Runtime::Gemini)
}

/// Whether signing in would mend what it gave as the reason for not starting.
pub fn wants_sign_in(reason: &str) -> bool {
    let signs = ["uthentication required", "uthorization is required", "API key", "API_KEY"];
    signs.iter().any(|sign| reason.contains(sign))
}
