//! How a Codex thread is set up, without touching the user's own settings.

use std::path::Path;

use city_protocol::{
    agent::Access,
    permission::{Approvals, Grant},
};
use serde_json::{Map, Value, json};

use super::wire::text;
use crate::{Launch, equipment::Server, guard, items, launch::TOOL_SECONDS};

/// These act outside the city, start turns of their own, carry one conversation into another or
/// could answer in the owner's place. `view_image` opens any file unasked.
const FEATURES_OFF: &[&str] = &[
    "apps",
    "browser_use",
    "computer_use",
    "goals",
    "hooks",
    "image_generation",
    "memories",
    "multi_agent",
    "multi_agent_v2",
    "omit_skill_descriptions",
    "plugins",
    "shell_snapshot",
    "skill_mcp_dependency_install",
    "sleep_tool",
    "tool_suggest",
    "unbounded_connection_retries",
];

/// The parameters to start or resume it. `theirs` is the user's settings, and `skills` all that
/// Codex has found. `trusted` has it read the workspace's own rules.
pub fn settings(
    launch: &Launch,
    servers: &[Server],
    theirs: &Value,
    skills: &Value,
    trusted: bool,
) -> Value {
    let unasked = guard::approvals(launch) == Approvals::Never;
    // A command that we allow may leave Codex's sandbox, so with no cage and nobody to ask, it
    // must not ask us either.
    let confined = unasked && !launch.caged;
    let mut features: Map<_, _> =
        FEATURES_OFF.iter().map(|&it| (it.into(), false.into())).collect();
    features.insert("view_image".into(), launch.caged.into());
    let workspace = launch.workspace.to_string_lossy();
    let mut config = json!({
        "features": features,
        "agents": { "enabled": false },
        "notify": [],
        "mcp_servers": mcp_servers(servers, theirs, unasked),
        "skills": { "config": unpicked(launch, skills) },
        // Left unsaid, Codex would write its trust into the user's settings, and then obey
        // settings in the workspace.
        "projects": { &*workspace: { "trust_level": if trusted { "trusted" } else { "untrusted" } } },
        "sandbox_workspace_write": {
            "writable_roots": writable(launch),
            "network_access": true,
            "exclude_slash_tmp": true,
            "exclude_tmpdir_env_var": true,
        },
    });
    let provider = text(&theirs["model_provider"]);
    if let Some(address) = launch.inside.key_address()
        && launch.provider.is_none()
        && theirs["model_providers"][provider]["requires_openai_auth"] == true
    {
        config["model_providers"] = json!({ provider: { "base_url": address } });
    }
    if launch.caged {
        // The user's settings may keep its own variables from the commands that it runs.
        config["shell_environment_policy"] = json!({ "set": launch.inside.variables() });
    }
    if !unasked {
        // The provider does the searching, so nobody could be asked.
        config["web_search"] = "disabled".into();
    }
    json!({
        "cwd": workspace,
        "model": launch.model,
        // A resumed thread would keep the provider that it began with.
        "modelProvider": theirs["model_provider"].as_str().unwrap_or("openai"),
        "developerInstructions": launch.instructions,
        "approvalPolicy": if confined { "never" } else { "untrusted" },
        "approvalsReviewer": "user",
        // Its sandbox cannot always start inside the cage.
        "sandbox": if launch.caged { "danger-full-access" } else { "workspace-write" },
        "config": config,
    })
}

fn mcp_servers(servers: &[Server], theirs: &Value, unasked: bool) -> Map<String, Value> {
    let theirs = theirs["mcp_servers"].as_object().into_iter().flat_map(Map::keys);
    let ungranted = theirs.map(|name| (name.clone(), json!({ "enabled": false })));
    let granted = servers.iter().map(|server| {
        let entry = json!({
            "command": server.command.to_string_lossy(),
            "args": server.args,
            "env": server.env,
            "enabled": true,
            "required": true,
            "startup_timeout_sec": 60,
            "tool_timeout_sec": TOOL_SECONDS,
            "default_tools_approval_mode":
                if server.is_city() || unasked { "approve" } else { "prompt" },
            // Most models would otherwise have to search for these tools.
            "omit_tools_from": ["deferred", "code_mode"],
        });
        (server.name.clone(), entry)
    });
    ungranted.chain(granted).collect()
}

fn unpicked(launch: &Launch, skills: &Value) -> Vec<Value> {
    // On Windows the workspace holds copies of the agent's skills, and elsewhere links to them.
    let copies = cfg!(windows).then(|| launch.workspace.join(".agents/skills"));
    let ours = launch.skills.iter().chain(&copies).filter_map(|it| it.canonicalize().ok());
    let ours: Vec<_> = ours.collect();
    let picked = |file: &Path| {
        let file = file.canonicalize().unwrap_or_default();
        ours.iter().any(|folder| file.starts_with(folder))
    };
    let found = items(&skills["data"]).flat_map(|place| items(&place["skills"]));
    let others = found.filter(|skill| !picked(Path::new(text(&skill["path"]))));
    others.map(|skill| json!({ "path": skill["path"], "enabled": false })).collect()
}

fn writable(launch: &Launch) -> Vec<String> {
    let mounts = launch.folders.iter().filter(|it| it.access == Access::Write).map(|it| &it.path);
    let caches = launch.grants.iter().filter_map(|grant| match grant {
        Grant::Folder { path } => Some(path),
        _ => None,
    });
    // A root that is a link breaks every command.
    let real = mounts.chain(caches).filter_map(|path| path.canonicalize().ok());
    real.map(|path| path.to_string_lossy().into_owned()).collect()
}
