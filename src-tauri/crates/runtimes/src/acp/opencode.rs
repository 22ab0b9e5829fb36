//! How OpenCode is set up, for one process and without touching the user's own settings.

use city_protocol::Result;
use serde_json::json;
use tokio::process::Command;
use uuid::Uuid;

use crate::{Launch, ToolServer};

const PLUGIN: &str = include_str!("always-ask.js");
/// What the plugin puts before each shell line.
pub const PADDING: &str = "true\n";

pub async fn configure(mut command: Command, launch: &Launch) -> Result<Command> {
    // An agent's rules outrank the user's general ones, and among them the last match wins. A
    // denied tool is not offered to the model.
    let permission = json!({
        "*": "deny",
        format!("{}_*", ToolServer::NAME): "allow",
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
    let config = json!({
        "instructions": [launch.write_role().await?.to_string_lossy()],
        "plugin": [launch.write("always-ask.js", PLUGIN).await?.to_string_lossy()],
        "default_agent": "city-hall",
        "agent": { "city-hall": { "mode": "primary", "permission": permission } },
        // These would publish the conversation, or copy and run things that nobody allowed.
        "share": "disabled",
        "snapshot": false,
        "formatter": false,
        "lsp": false,
        "experimental": { "continue_loop_on_deny": true },
    });
    command
        .arg("acp")
        .env("OPENCODE_CONFIG_CONTENT", config.to_string())
        // Before it loads a plugin it waits for an npm install, which offline retries for minutes.
        .env("npm_config_fetch_retries", "0")
        // It also serves HTTP on loopback, to anyone unless it has a password.
        .env("OPENCODE_SERVER_PASSWORD", Uuid::new_v4().to_string());
    Ok(command)
}
