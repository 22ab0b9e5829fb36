//! How Kimi Code is set up, through the workspace and without touching the user's own settings.

use std::{
    fs::{self, File},
    io::{Read, Seek, SeekFrom},
    path::{Path, PathBuf},
    time::Duration,
};

use city_protocol::{
    Error, Result,
    agent::Runtime,
    machine::{Account, Billing},
};
use serde_json::{Value, json};
use tokio::{
    process::Command,
    time::{sleep, timeout},
};

use super::setup::{folder_in, home, plant, subfolders};
use crate::{
    Launch, TurnEnd, cage, cause, equipment::Server, failure, inquiry::account,
    launch::TOOL_SECONDS,
};

const FOLDER: &str = ".kimi-code";
/// The model that a given key is for, unless the agent names one.
const KEYED_MODEL: &str = "kimi-for-coding";
const KEYED_ID: &str = "__kimi_env_model__";
/// How much of the end of a conversation's record is searched for the end of its last turn.
const TAIL_BYTES: u64 = 64 << 10;
const RECORD_LIMIT: Duration = Duration::from_secs(5);
const LOOK_EVERY: Duration = Duration::from_millis(5);

pub fn configure(mut command: Command, launch: &Launch, servers: &[Server]) -> Result<Command> {
    let mut tools = Vec::from(["Write", "Edit", "Bash"].map(str::to_owned));
    // These never ask, so with no cage it reads through the shell, which does.
    if launch.caged {
        tools.extend(["Read", "ReadMediaFile", "Grep", "Glob"].map(str::to_owned));
    }
    tools.extend((!launch.skills.is_empty()).then(|| "Skill".to_owned()));
    tools.extend(servers.iter().map(|server| format!("mcp__{}__*", server.name)));
    let front = json!({ "name": "agent", "description": "An agent of a city", "override": true, "tools": tools });
    let profile = format!("---\n{front}\n---\n${{base_prompt}}\n");
    plant(launch, &[FOLDER, "agents"], "agent.md", &profile)?;
    // Not in the profile, which is a template.
    plant(launch, &[FOLDER], "AGENTS.md", &launch.instructions)?;
    // Kimi looks for these files at the nearest `.git`.
    let mut around = launch.workspace.ancestors().map(|folder| folder.join(".git"));
    if let Some(own) = around.next().filter(|own| !own.exists() && around.any(|it| it.exists())) {
        fs::create_dir(&own).map_err(|cause| Error::io("create", &own, cause))?;
    }

    if let Some(key) = &launch.key {
        command.env("KIMI_MODEL_API_KEY", key.expose());
        command.envs(launch.inside.key_address().map(|it| ("KIMI_MODEL_BASE_URL", it)));
        command.env("KIMI_MODEL_NAME", launch.model.as_deref().unwrap_or(KEYED_MODEL));
    }
    if let Some(provider) = &launch.provider {
        command.env("KIMI_MODEL_PROVIDER_TYPE", provider.dialect.as_str());
        command.envs(provider.context.map(|it| ("KIMI_MODEL_MAX_CONTEXT_SIZE", it.to_string())));
    }
    command
        .arg("acp")
        // It would sit out a limit or an outage of any length, and say nothing. The core retries.
        .env("KIMI_LOOP_MAX_ATTEMPTS_PER_STEP", "1")
        .env("KIMI_MCP_TOOL_TIMEOUT_MS", (TOOL_SECONDS * 1000).to_string())
        .env("KIMI_CODE_BUILTIN_PRODUCT_SKILLS", "0")
        .env("KIMI_CODE_NO_AUTO_UPDATE", "1");
    Ok(command)
}

/// With a given key, Kimi lists the model that it was started with under a name of its own.
pub fn model(launch: &Launch) -> Option<&str> {
    launch.key.as_ref().map(|_| KEYED_ID).or(launch.model.as_deref())
}

pub fn payer(model: &str) -> Account {
    match model.starts_with("kimi-code/") {
        true => account(Billing::Subscription, "Your Kimi Code plan"),
        false => account(Billing::Unknown, format!("The provider of `{model}` in its settings")),
    }
}

/// Where its conversations are recorded.
pub fn records(command: &Command, launch: &Launch) -> PathBuf {
    let own = if launch.caged {
        cage::own_folder(launch)
    } else {
        folder_in(command, "KIMI_CODE_HOME").unwrap_or_else(|| home(command).join(FOLDER))
    };
    own.join("sessions")
}

/// What Kimi says of its own housekeeping, as if the model had.
pub fn is_own(text: &str) -> bool {
    let starts =
        ["Compacting conversation context", "Compaction is blocked", "Compaction cancelled."];
    starts.iter().chain(&["Compaction completed."]).any(|start| text.starts_with(start))
}

/// How the turn that `began` then has ended. Kimi reports a failed turn as finished, even in the
/// middle of an answer, and puts the cause only in its record, which it may write a moment later.
pub async fn true_end(
    records: &Path,
    conversation: &str,
    began: i64,
    replied: bool,
) -> Result<TurnEnd> {
    let file = |folder: PathBuf| folder.join(conversation).join("agents/main/wire.jsonl");
    let recorded = async {
        loop {
            let ended = subfolders(records).find_map(|folder| last_end(&file(folder)));
            match ended.filter(|it| it["time"].as_i64() >= Some(began)) {
                Some(ended) => return ended,
                None => sleep(LOOK_EVERY).await,
            }
        }
    };
    let ended = timeout(RECORD_LIMIT, recorded).await.unwrap_or_default();
    if ended["stopReason"] == "repeat_breaker" {
        return Err(failure::in_circles(&Runtime::Kimi));
    }
    if ended["reason"] == "completed" || (ended.is_null() && replied) {
        return Ok(TurnEnd::Finished);
    }
    let status = ended["error"]["details"]["statusCode"].as_u64().and_then(|it| it.try_into().ok());
    let words = ended["error"]["message"].as_str().unwrap_or(failure::NO_REPLY);
    cause::failed(&Runtime::Kimi, status, words)
}

fn last_end(record: &Path) -> Option<Value> {
    // The agent can write there, so it may be a link or a pipe.
    let length = record.symlink_metadata().ok().filter(fs::Metadata::is_file)?.len();
    let mut file = File::open(record).ok()?;
    file.seek(SeekFrom::Start(length.saturating_sub(TAIL_BYTES))).ok()?;
    let mut tail = Vec::new();
    file.take(TAIL_BYTES).read_to_end(&mut tail).ok()?;
    let lines = tail.rsplit(|&byte| byte == b'\n');
    let mut entries = lines.filter_map(|line| serde_json::from_slice::<Value>(line).ok());
    // An end that lies before the latest prompt is an earlier turn's.
    let latest = entries.find(|it| it["type"] == "turn.ended" || it["type"] == "turn.prompt");
    latest.filter(|it| it["type"] == "turn.ended")
}
