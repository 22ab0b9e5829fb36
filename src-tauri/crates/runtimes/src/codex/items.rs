//! What the items of a Codex turn do.

use std::path::{Path, PathBuf};

use city_protocol::conversation::ToolStatus;
use serde_json::Value;

use super::wire::text;
use crate::{ToolServer, action::Action, items};

/// The model may name its own shell, so only one from these is left out of what the owner sees.
const SHELL_FOLDERS: &[&str] = &["/bin", "/usr/bin", "/usr/local/bin", "/opt/homebrew/bin"];
const SHELLS: &[&str] = &["sh", "bash", "zsh", "fish"];

/// `None` for an item that is no tool call.
pub fn describe(item: &Value, workspace: &Path) -> Option<Action> {
    Some(match text(&item["type"]) {
        "commandExecution" => command(item, workspace),
        "fileChange" => {
            let changes = || items(&item["changes"]);
            let paths = changes().flat_map(|it| [&it["path"], &it["kind"]["move_path"]]);
            let diffs: Vec<_> = changes().map(change).collect();
            Action::edit(
                paths.filter_map(Value::as_str).map(PathBuf::from).collect(),
                &diffs.join("\n"),
            )
        }
        "mcpToolCall" => tool(text(&item["server"]), text(&item["tool"]), &item["arguments"]),
        "webSearch" => Action::web_search(text(&item["query"])),
        "imageView" => Action::read(vec![text(&item["path"]).into()]),
        _ => return None,
    })
}

pub fn outcome(item: &Value) -> ToolStatus {
    match text(&item["status"]) {
        "failed" | "declined" => ToolStatus::Failed,
        _ => ToolStatus::Done,
    }
}

pub fn command(item: &Value, workspace: &Path) -> Action {
    let whole = text(&item["command"]);
    let words = shell_words::split(whole).unwrap_or_default();
    let line = match &words[..] {
        [shell, flag, line] if is_shell(Path::new(shell)) && matches!(&**flag, "-c" | "-lc") => {
            line
        }
        _ => whole,
    };
    Action::run_in(item["cwd"].as_str().filter(|folder| Path::new(folder) != workspace), line)
}

pub fn tool(server: &str, tool: &str, input: &Value) -> Action {
    match server {
        ToolServer::NAME => Action::city(tool),
        _ => Action::other(&format!("mcp__{server}__{tool}"), input),
    }
}

fn change(change: &Value) -> String {
    match text(&change["kind"]["type"]) {
        "delete" => format!("Deletes {}", text(&change["path"])),
        _ => text(&change["diff"]).to_owned(),
    }
}

fn is_shell(program: &Path) -> bool {
    let is_in = |folder| SHELLS.iter().any(|shell| program == Path::new(folder).join(shell));
    SHELL_FOLDERS.iter().any(is_in)
}
