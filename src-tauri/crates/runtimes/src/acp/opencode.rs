//! How OpenCode is set up, for one process and without touching the user's own settings.

use city_protocol::{
    Result,
    machine::{Account, Billing},
};
use serde_json::json;
use tokio::process::Command;
use uuid::Uuid;

use crate::{
    Launch,
    equipment::{Server, skill_names},
    inquiry::account,
    launch::TOOL_SECONDS,
};

const PLUGIN: &str = include_str!("opencode.js");
/// What the plugin puts before each shell line.
pub const PADDING: &str = "true\n";

pub async fn configure(
    mut command: Command,
    launch: &Launch,
    servers: &[Server],
) -> Result<Command> {
    // An agent's rules outrank the user's general ones, and among them the last match wins. A
    // denied tool is not offered to the model.
    let mut permission = json!({
        "*": "deny",
        "read": "ask",
        "grep": "ask",
        "glob": "ask",
        "edit": "ask",
        "bash": "ask",
        "webfetch": "ask",
        "websearch": "ask",
        // The tool itself asks next, and one call should be one question.
        "external_directory": "allow",
        "doom_loop": "ask",
    });
    for server in servers {
        let rule = if server.is_city() { "allow" } else { "ask" };
        permission[format!("{}_*", server.name)] = rule.into();
    }
    for skill in skill_names(launch) {
        permission["skill"][skill] = "allow".into();
    }
    let config = json!({
        "instructions": [launch.write_role().await?.to_string_lossy()],
        "plugin": [launch.write("city-hall.js", PLUGIN).await?.to_string_lossy()],
        "default_agent": "city-hall",
        "agent": { "city-hall": { "mode": "primary", "permission": permission } },
        // These would publish the conversation, or copy and run things that nobody allowed.
        "share": "disabled",
        "snapshot": false,
        "formatter": false,
        "lsp": false,
        "experimental": { "continue_loop_on_deny": true, "mcp_timeout": TOOL_SECONDS * 1000 },
    });
    command
        .arg("acp")
        .env("OPENCODE_CONFIG_CONTENT", config.to_string())
        // Before it loads a plugin it waits for an npm install, which offline retries for minutes.
        .env("npm_config_fetch_retries", "0")
        // It also serves HTTP on loopback, to anyone unless it has a password.
        .env("OPENCODE_SERVER_PASSWORD", Uuid::new_v4().to_string());
    if let Some(key) = &launch.key {
        command.env("CITY_HALL_KEY", key.expose());
        command.envs(launch.inside.key_address().map(|it| ("CITY_HALL_KEY_ADDRESS", it)));
        command.envs(launch.model.iter().map(|model| ("CITY_HALL_MODEL", model)));
    }
    Ok(command)
}

/// The command that deletes a conversation.
pub fn discard(mut command: Command, conversation: &str) -> Command {
    command.args(["--pure", "session", "delete", conversation]);
    command.env("npm_config_fetch_retries", "0");
    command
}

/// With no sign-in at all, OpenCode picks one of the free models that it hosts.
pub fn payer(model: &str) -> Account {
    match model.split_once('/').unwrap_or((model, "")) {
        ("opencode", name) if name.ends_with("-free") || name == "big-pickle" => account(
            Billing::Free,
            "A free model that OpenCode hosts, with no sign-in. Your prompts and files go there",
        ),
        (provider, _) => account(Billing::Unknown, format!("OpenCode's sign-in for `{provider}`")),
    }
}
