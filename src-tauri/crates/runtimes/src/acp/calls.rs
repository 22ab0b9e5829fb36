//! What is known of an ACP tool call, which an agent tells piece by piece.

use std::path::{Path, PathBuf};

use agent_client_protocol::v1::schema::{
    ContentBlock, ToolCallContent, ToolCallStatus, ToolCallUpdateFields, ToolKind as Kind,
};
use city_protocol::{
    agent::{Runtime, ToolKind},
    conversation::ToolStatus,
};
use serde_json::{Map, Value, json};

use super::opencode;
use crate::action::{Action, fields, replacement};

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
    /// The last text that came with it before it ran.
    remark: String,
    /// Whether its arguments are only in its title, as Gemini's are.
    titled: bool,
    /// Whether its arguments are still to come, as OpenCode's are until the call is under way.
    untold: bool,
}

impl Call {
    pub fn new(runtime: &Runtime, id: &str) -> Self {
        if *runtime != Runtime::Gemini {
            return Self { untold: *runtime == Runtime::OpenCode, ..Self::default() };
        }
        // Gemini names the tool only at the start of the call's id.
        let name = id.split("__").next().map(str::to_owned);
        Self {
            name,
            titled: true,
            kind: if id.starts_with("google_web_search") { Kind::Fetch } else { Kind::Other },
            ..Self::default()
        }
    }

    /// An empty field erases nothing: OpenCode's permission requests blank what it said before.
    pub fn merge(&mut self, update: ToolCallUpdateFields) {
        self.name = self.name.take().or(update.name).or_else(|| update.title.clone());
        self.title = update.title.unwrap_or_else(|| std::mem::take(&mut self.title));
        // Gemini calls a search of the web a search.
        if self.kind != Kind::Fetch {
            self.kind = update.kind.unwrap_or(self.kind);
        }
        self.status = update.status.unwrap_or(self.status);
        self.untold &= self.status == ToolCallStatus::Pending;
        if let Some(locations) = update.locations.filter(|it| !it.is_empty()) {
            self.paths = locations.into_iter().map(|location| location.path).collect();
        }
        if let Some(Value::Object(input)) = update.raw_input {
            self.input.extend(input);
        }
        let running = self.status() == ToolStatus::Running;
        for content in update.content.iter().flatten().filter(|_| running) {
            if let ToolCallContent::Content(it) = content
                && let ContentBlock::Text(it) = &it.content
            {
                // Until a call runs, Kimi gives its arguments only as text.
                match serde_json::from_str::<Map<_, _>>(&it.text) {
                    Ok(input) if self.input.is_empty() && !self.titled => self.input = input,
                    _ => it.text.clone_into(&mut self.remark),
                }
            }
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

    /// OpenCode's request may leave the arguments out, and overtake the update that has them.
    pub fn lacks_arguments(&self) -> bool {
        self.untold && self.paths.is_empty() && self.input.is_empty()
    }

    pub fn action(&self, workspace: &Path) -> Action {
        if let Some(tool) = self.city_tool() {
            return Action::city(tool);
        }
        let kind = match self.kind {
            Kind::Read => ToolKind::Read,
            Kind::Search => ToolKind::Search,
            Kind::Edit | Kind::Delete | Kind::Move => ToolKind::Edit,
            Kind::Execute => ToolKind::Run,
            Kind::Fetch => ToolKind::Fetch,
            _ => ToolKind::Other,
        };
        self.known(workspace).unwrap_or_else(|| {
            let arguments = fields(&self.input.clone().into());
            let detail = if arguments.is_empty() { &self.remark } else { &arguments };
            // Gemini gives no title to a call that it has refused by itself.
            let title = self.name.as_ref().filter(|_| self.title.is_empty()).unwrap_or(&self.title);
            Action::new(kind, title, detail, self.paths.clone())
        })
    }

    fn known(&self, workspace: &Path) -> Option<Action> {
        let text = |key: &str| self.input.get(key).and_then(Value::as_str);
        let name = self.name.as_deref().unwrap_or_default();
        let mut paths = self.paths.clone();
        if paths.is_empty() {
            paths.extend(text("path").map(PathBuf::from));
        }
        Some(match self.kind {
            // Gemini says where it searches only in shortened words.
            Kind::Search if self.titled => {
                Action::new(ToolKind::Search, &format!("Search {}", self.title), "", paths)
            }
            Kind::Read | Kind::Search if text("pattern").is_some() => Action::search(
                text("pattern")?,
                if paths.is_empty() { vec![".".into()] } else { paths },
            ),
            Kind::Read if !paths.is_empty() => Action::read(paths),
            Kind::Edit if !paths.is_empty() => {
                let new = text("new_string").or(text("content")).unwrap_or_default();
                let spelt = replacement(text("old_string").unwrap_or_default(), new);
                let change = if self.change.is_empty() { &spelt } else { &self.change };
                Action::edit(paths, text("diff").unwrap_or(change))
            }
            Kind::Execute if self.titled => {
                let folder = self.remark.strip_prefix("[in ").and_then(|it| it.split_once(']'));
                Action::run_in(folder.map(|(folder, _)| folder), &self.title)
            }
            Kind::Execute => {
                let line = text("command")?;
                let line = line.strip_prefix(opencode::PADDING).unwrap_or(line);
                let folder = text("workdir").or(text("cwd"));
                Action::run_in(folder.filter(|it| Path::new(it) != workspace), line)
            }
            Kind::Fetch => Action::fetch(text("url")?),
            Kind::Other => match name {
                "skill" | "Skill" => Action::skill(text("name").or(text("skill"))?),
                "activate_skill" if self.titled => Action::skill(self.title.split('"').nth(1)?),
                _ if self.titled => Action::other(name, &json!({ "call": self.title })),
                _ if name.is_empty() || name.contains(char::is_whitespace) => return None,
                _ => Action::other(name, &self.input.clone().into()),
            },
            _ => return None,
        })
    }

    fn city_tool(&self) -> Option<&str> {
        // A shell command's title is the model's own text, and could be made to look like one.
        let name = self.name.as_deref().filter(|_| self.kind == Kind::Other)?;
        let rest = CITY_PREFIXES.iter().find_map(|prefix| name.strip_prefix(prefix))?;
        rest.split(|it: char| !it.is_ascii_alphanumeric() && it != '_' && it != '-').next()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn action(updates: &[Value]) -> Action {
        let mut call = Call::default();
        for update in updates {
            call.merge(serde_json::from_value(update.clone()).unwrap());
        }
        call.action(Path::new("/work"))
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
