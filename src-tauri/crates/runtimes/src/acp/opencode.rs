//! How OpenCode is set up, for one process and without touching the user's own settings.

use city_protocol::{
    Code, Error, Result,
    agent::Runtime,
    machine::{Account, Billing},
    provider::Dialect,
};
use serde_json::{Value, json};
use tokio::process::Command;
use uuid::Uuid;

use super::choices::Choices;
use crate::{
    Launch, OwnProvider,
    equipment::{Server, skill_names},
    inquiry::account,
    launch::TOOL_SECONDS,
};

const PLUGIN: &str = include_str!("opencode.js");
/// What the plugin puts before each shell line.
pub const PADDING: &str = "true\n";
/// What it knows one of the owner's providers as.
const OWN_PROVIDER: &str = "city-hall";
/// In place of OpenCode's own, which would take much of a small model's context.
const SHORT_PROMPT: &str = "You work for one person. Use your tools when they help, then answer.";
const MAX_REPLY_TOKENS: u32 = 8192;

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
    if launch.private {
        permission["webfetch"] = "deny".into();
        permission["websearch"] = "deny".into();
    }
    for skill in skill_names(launch) {
        permission["skill"][skill] = "allow".into();
    }
    let mut config = json!({
        "instructions": [launch.write_role().await?.to_string_lossy()],
        "plugin": [launch.write("city-hall.js", PLUGIN).await?.to_string_lossy()],
        "default_agent": "city-hall",
        "agent": { "city-hall": { "mode": "primary", "permission": permission },
            // It would ask a model of its own choice for a title, which nobody sees.
            "title": { "disable": true } },
        // These would publish the conversation, or copy and run things that nobody allowed.
        "share": "disabled",
        "snapshot": false,
        "formatter": false,
        "lsp": false,
        "experimental": { "continue_loop_on_deny": true, "mcp_timeout": TOOL_SECONDS * 1000 },
    });
    if let Some(provider) = &launch.provider {
        use_only(provider, launch, &mut config);
        command.env("OPENCODE_DISABLE_MODELS_FETCH", "1");
    }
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
        let model = own_model(launch).or(launch.model.clone());
        command.envs(model.map(|model| ("CITY_HALL_MODEL", model)));
    }
    Ok(command)
}

/// The launch's model as OpenCode names it, if that is at one of the owner's providers.
pub fn own_model(launch: &Launch) -> Option<String> {
    let model = launch.provider.as_ref().and(launch.model.as_ref());
    model.filter(|_| launch.runtime == Runtime::OpenCode).map(|it| format!("{OWN_PROVIDER}/{it}"))
}

fn use_only(provider: &OwnProvider, launch: &Launch, config: &mut Value) {
    let address = launch.inside.key_address().unwrap_or_default();
    let (package, address) = match provider.dialect {
        Dialect::OpenAi => ("openai-compatible", address.to_owned()),
        Dialect::Anthropic => ("anthropic", format!("{address}/v1")),
        Dialect::Gemini => ("google", format!("{address}/v1beta")),
    };
    let mut model = json!({ "tool_call": true });
    if let Some(context) = provider.context {
        model["limit"] = json!({ "context": context, "output": MAX_REPLY_TOKENS.min(context / 8) });
    }
    config["provider"][OWN_PROVIDER] = json!({
        "npm": format!("@ai-sdk/{package}"),
        "options": { "baseURL": address },
        "models": { launch.model.as_deref().unwrap_or_default(): model },
    });
    config["enabled_providers"] = json!([OWN_PROVIDER]);
    config["model"] = json!(own_model(launch));
    config["small_model"] = json!(own_model(launch));
    if provider.is_local {
        config["agent"]["city-hall"]["prompt"] = SHORT_PROMPT.into();
    }
}

/// Left to itself OpenCode picks a free model that it hosts, even when it is signed in to another
/// provider. This is the model to use instead, unless the owner has chosen one.
pub(super) fn in_place_of_free(launch: &Launch, choices: &Choices) -> Result<Option<String>> {
    let is_left_to_it = launch.runtime == Runtime::OpenCode && launch.model.is_none();
    let Some(models) = choices.model.as_ref().filter(|it| is_left_to_it && is_free(&it.current))
    else {
        return Ok(None);
    };
    let offered = || models.offered.iter().map(|(id, _)| id);
    let own = offered().find(|id| !id.starts_with("opencode/"));
    own.or_else(|| offered().find(|id| !is_free(id))).cloned().map(Some).ok_or_else(unchosen)
}

fn is_free(model: &str) -> bool {
    let hosted = model.strip_prefix("opencode/");
    hosted.is_some_and(|name| name.ends_with("-free") || name == "big-pickle")
}

pub fn unchosen() -> Error {
    Error::new(
        Code::SignedOut,
        "OpenCode is not signed in, and you have not chosen one of the free models that it hosts.",
        "Sign in, or choose a model for the agent. What a free model is sent may be used to train it.",
    )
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
        _ if is_free(model) => account(
            Billing::Free,
            "A free model that OpenCode hosts, with no sign-in. Your prompts and files go there",
        ),
        (provider, _) => account(Billing::Unknown, format!("OpenCode's sign-in for `{provider}`")),
    }
}
