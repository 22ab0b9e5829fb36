//! What is known of an ACP tool call, which an agent tells piece by piece.

use std::path::PathBuf;

use agent_client_protocol::v1::schema::{
    ToolCallContent, ToolCallStatus, ToolCallUpdateFields, ToolKind as Kind,
};
use city_protocol::{agent::ToolKind, conversation::ToolStatus};
use serde_json::{Map, Value};

use super::opencode;
use crate::action::{Action, replacement};

/// How agents name a tool of the MCP server `city`.
const CITY_PREFIXES: &[&str] = &["mcp__city__", "mcp_city_", "city_"];

#[derive(Default)]
pub struct Call {
    /// Its first title. Later ones describe the arguments or the result.
    name: Option<String>,
    title: String,
    kind: Kind,
    status: ToolCallStatus,
    paths: Vec<PathBuf>,
    input: Map<String, Value>,
    change: String,
}

impl Call {
    /// An empty field erases nothing: OpenCode's permission requests blank what it said before.
    pub fn merge(&mut self, update: ToolCallUpdateFields) {
        self.name = self.name.take().or(update.name).or_else(|| update.title.clone());
        self.title = update.title.unwrap_or_else(|| std::mem::take(&mut self.title));
        self.kind = update.kind.unwrap_or(self.kind);
        self.status = update.status.unwrap_or(self.status);
        if let Some(locations) = update.locations.filter(|it| !it.is_empty()) {
            self.paths = locations.into_iter().map(|location| location.path).collect();
        }
        if let Some(Value::Object(input)) = update.raw_input {
            self.input.extend(input);
        }
        let diffs = update.content.iter().flatten().filter_map(|content| match content {
            ToolCallContent::Diff(diff) => Some(diff),
            _ => None,
        });
        let change: String = diffs
            .map(|diff| replacement(diff.old_text.as_deref().unwrap_or_default(), &diff.new_text))
            .collect();
        if !change.is_empty() {
            self.change = change;
        }
    }

    pub fn status(&self) -> ToolStatus {
        match self.status {
            ToolCallStatus::Completed => ToolStatus::Done,
            ToolCallStatus::Failed => ToolStatus::Failed,
            _ => ToolStatus::Running,
        }
    }

    /// OpenCode's request to read names no file, and can overtake the update that does.
    pub fn lacks_path(&self) -> bool {
        self.kind == Kind::Read && self.paths.is_empty()
    }

    pub fn action(&self) -> Action {
        if let Some(tool) = self.city_tool() {
            return Action::city(tool);
        }
        let text = |key: &str| self.input.get(key).and_then(Value::as_str);
        let paths = self.paths.clone();
        let kind = match self.kind {
            Kind::Read => ToolKind::Read,
            Kind::Search => ToolKind::Search,
            Kind::Edit | Kind::Delete | Kind::Move => ToolKind::Edit,
            Kind::Execute => ToolKind::Run,
            Kind::Fetch => ToolKind::Fetch,
            _ => ToolKind::Other,
        };
        let known = match self.kind {
            Kind::Read if !paths.is_empty() => Some(Action::read(paths)),
            Kind::Edit if !paths.is_empty() => {
                Some(Action::edit(paths, text("diff").unwrap_or(&self.change)))
            }
            Kind::Search => text("pattern").map(|pattern| {
                let here = || vec![text("path").unwrap_or(".").into()];
                Action::search(pattern, if paths.is_empty() { here() } else { paths })
            }),
            Kind::Execute => text("command").map(|line| {
                let line = line.strip_prefix(opencode::PADDING).unwrap_or(line);
                match text("workdir") {
                    Some(folder) => {
                        Action::run(&format!("cd {}\n{line}", shell_words::quote(folder)))
                    }
                    None => Action::run(line),
                }
            }),
            Kind::Fetch => text("url").map(Action::fetch),
            _ => None,
        };
        known.unwrap_or_else(|| {
            Action::new(kind, &self.title, &self.arguments(), self.paths.clone())
        })
    }

    fn city_tool(&self) -> Option<&str> {
        // A shell command's title is the model's own text, and could be made to look like one.
        let name = self.name.as_deref().filter(|_| self.kind == Kind::Other)?;
        let rest = CITY_PREFIXES.iter().find_map(|prefix| name.strip_prefix(prefix))?;
        rest.split(|it: char| !it.is_ascii_alphanumeric() && it != '_' && it != '-').next()
    }

    fn arguments(&self) -> String {
        let lines = self.input.iter().map(|(name, value)| match value {
            Value::String(text) => format!("{name}: {text}"),
            value => format!("{name}: {value}"),
        });
        lines.collect::<Vec<_>>().join("\n")
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn action(updates: &[Value]) -> Action {
        let mut call = Call::default();
        for update in updates {
            call.merge(serde_json::from_value(update.clone()).unwrap());
        }
        call.action()
    }

    #[test]
    fn a_city_tool_shows_only_its_name() {
        let action = action(&[
            json!({ "title": "mcp__city__respond: sealed", "rawInput": { "stance": "sealed" } }),
            json!({ "title": "sealed", "status": "completed" }),
        ]);
        assert_eq!(action, Action::city("respond"));
    }

    #[test]
    fn a_command_cannot_pass_for_a_city_tool() {
        let action = action(&[json!({ "title": "city_ask; rm notes", "kind": "execute" })]);
        assert_eq!(action.kind, ToolKind::Run);
    }

    #[test]
    fn a_blank_request_keeps_the_path() {
        let action = action(&[
            json!({ "title": "read", "kind": "read", "locations": [{ "path": "/a.txt" }] }),
            json!({ "title": "read", "kind": "read", "locations": [], "rawInput": {} }),
        ]);
        assert_eq!(action, Action::read(vec!["/a.txt".into()]));
    }
}
