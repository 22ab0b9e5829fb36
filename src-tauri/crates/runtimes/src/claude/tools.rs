//! Claude Code's own tools, and what a call to each one does.

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::action::{Action, replacement};

/// The rest either need Claude Code's own screen, or start and message agents outside the city.
pub const BUILT_IN: &[&str] = &[
    "Read",
    "Grep",
    "Glob",
    "Write",
    "Edit",
    "NotebookEdit",
    "Bash",
    // Its shell on Windows, where Git Bash is not installed.
    "PowerShell",
    "WebFetch",
    "WebSearch",
    "Skill",
];

pub fn describe(tool: &str, input: &Value) -> Action {
    if let Some(tool) = tool.strip_prefix("mcp__city__") {
        return Action::city(tool);
    }
    let text = |key: &str| input[key].as_str().unwrap_or_default();
    let path = |key: &str| Vec::from_iter(input[key].as_str().map(PathBuf::from));
    let folder = Path::new(input["path"].as_str().unwrap_or("."));
    match tool {
        "Read" => Action::read(path("file_path")),
        "Grep" => Action::search(text("pattern"), vec![folder.to_owned()]),
        // An absolute pattern takes the place of the folder.
        "Glob" => Action::search(text("pattern"), vec![folder.join(text("pattern"))]),
        "Write" => Action::edit(path("file_path"), &replacement("", text("content"))),
        "Edit" => {
            Action::edit(path("file_path"), &replacement(text("old_string"), text("new_string")))
        }
        "NotebookEdit" => Action::edit(path("notebook_path"), &replacement("", text("new_source"))),
        "Bash" | "PowerShell" => Action::run(text("command")),
        "WebFetch" => Action::fetch(text("url")),
        "WebSearch" => Action::web_search(text("query")),
        "Skill" => Action::skill(text("skill")),
        _ => Action::other(tool, input),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn powershell_is_offered_and_asked_about_as_any_command() {
        let input = serde_json::json!({ "command": "Remove-Item notes.txt" });
        assert!(BUILT_IN.contains(&"PowerShell"));
        assert_eq!(describe("PowerShell", &input), Action::run("Remove-Item notes.txt"));
    }
}
