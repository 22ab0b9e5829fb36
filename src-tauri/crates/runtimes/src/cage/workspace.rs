//! The parts of an agent's workspace that decide what it may do at its next launch.

use std::{
    fs,
    io::{self, Write},
    path::Path,
};

use city_protocol::{Result, agent::Access};

use super::{draft::Draft, plan::Rule, refusal};

const FOLDERS: &[&str] =
    &["mounts", ".agents", ".claude", ".codex", ".gemini", ".kimi-code", ".opencode"];

/// Each with the text that sets nothing.
const FILES: &[(&str, &str)] = &[
    (".env", ""),
    (".mcp.json", "{\"mcpServers\": {}}\n"),
    // OpenCode exits if it cannot write this.
    (".opencode/.gitignore", ""),
    ("opencode.json", "{}\n"),
    ("opencode.jsonc", "{}\n"),
];

/// Makes them read-only. Those that are missing are made first, or the agent could make them.
pub fn guard(draft: &mut Draft, workspace: &Path) -> Result<()> {
    let folders = FOLDERS.iter().map(|name| (name, None));
    for (name, text) in folders.chain(FILES.iter().map(|(name, text)| (name, Some(*text)))) {
        let path = workspace.join(name);
        make(&path, text).map_err(|cause| refusal::unprepared(&path, cause))?;
        draft.rules.set(path, Rule::Shown(Access::Read));
    }
    Ok(())
}

fn make(path: &Path, text: Option<&str>) -> io::Result<()> {
    if path.is_symlink() {
        fs::remove_file(path)?;
    }
    let made = match text {
        Some(text) => fs::File::create_new(path).and_then(|mut it| it.write_all(text.as_bytes())),
        None => fs::create_dir(path),
    };
    made.or_else(
        |cause| if cause.kind() == io::ErrorKind::AlreadyExists { Ok(()) } else { Err(cause) },
    )
}
