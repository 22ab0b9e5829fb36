//! What the model was sent, in the same shape for every dialect.

use serde_json::Value;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    /// Anthropic's messages, which Claude Code speaks.
    Anthropic,
    /// Chat completions, which OpenCode speaks.
    Chat,
    /// Chat completions, with Kimi Code's tools.
    Kimi,
    /// OpenAI's responses, which Codex speaks.
    Responses,
    Gemini,
}

impl Dialect {
    /// What comes before the name of an MCP server's tool.
    pub(super) fn prefix(self, server: &str) -> String {
        match self {
            Self::Anthropic | Self::Kimi => format!("mcp__{server}__"),
            Self::Responses => format!("mcp__{}__", server.replace('-', "_")),
            Self::Chat => format!("{server}_"),
            Self::Gemini => format!("mcp_{server}_"),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    System,
    User,
    Assistant,
    Tool,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Message {
    pub role: Role,
    pub text: String,
}

#[derive(Debug, Clone)]
pub struct Request {
    pub dialect: Dialect,
    pub model: String,
    /// All the system text, which holds the agent's role.
    pub system: String,
    pub messages: Vec<Message>,
    /// The latest text from the user: this turn's prompt.
    pub prompt: String,
    /// The tool results since that prompt. Their number is how far the turn has come.
    pub results: Vec<String>,
    /// The tools on offer, as the runtime names them.
    pub tools: Vec<String>,
    /// The API key that came with it.
    pub key: String,
    pub body: Value,
}

impl Request {
    pub(super) fn new(dialect: Dialect, body: Value) -> Self {
        let mut messages = messages_in(Role::System, &body["system"]);
        messages.extend(messages_in(Role::System, &body["systemInstruction"]["parts"]));
        for message in ["messages", "input", "contents"].into_iter().flat_map(|it| items(&body[it]))
        {
            let role = match message["role"].as_str() {
                Some("user") => Role::User,
                Some("assistant" | "model") => Role::Assistant,
                Some("tool") => Role::Tool,
                _ => Role::System,
            };
            messages.extend(message.get("output").map(result));
            messages.extend(messages_in(role, message.get("parts").unwrap_or(&message["content"])));
        }
        let texts = |messages: &[Message], role| -> Vec<String> {
            messages.iter().filter(|it| it.role == role).map(|it| it.text.clone()).collect()
        };
        let latest = messages.iter().rposition(|message| message.role == Role::User);
        let turn = &messages[latest.unwrap_or_default()..];
        let lists = items(&body["input"]).chain([&body]).map(|holder| &holder["tools"]);
        let tools = lists.flat_map(items).flat_map(names_in).collect();
        Self {
            dialect,
            model: body["model"].as_str().unwrap_or_default().to_owned(),
            system: texts(&messages, Role::System).join("\n"),
            prompt: texts(turn, Role::User).concat(),
            results: texts(turn, Role::Tool),
            tools,
            key: String::new(),
            messages,
            body,
        }
    }

    /// The city's tools on offer, by their bare names.
    pub fn city_tools(&self) -> Vec<&str> {
        self.tools.iter().filter_map(|it| it.strip_prefix(&self.dialect.prefix("city"))).collect()
    }

    /// Whether the text is anywhere in the request, even in the arguments of an earlier call.
    pub fn mentions(&self, text: &str) -> bool {
        fn within(value: &Value, text: &str) -> bool {
            match value {
                Value::String(string) => string.contains(text),
                Value::Array(items) => items.iter().any(|item| within(item, text)),
                Value::Object(fields) => fields.values().any(|field| within(field, text)),
                _ => false,
            }
        }
        within(&self.body, text)
    }
}

/// One message for each block of text and each tool result.
fn messages_in(role: Role, content: &Value) -> Vec<Message> {
    let message = |text: &str| Message {
        // Runtimes put notes of their own in the user's messages.
        role: if role == Role::User && is_reminder(text) { Role::System } else { role },
        text: text.to_owned(),
    };
    let blocks = items(content).filter_map(|block| match block.get("functionResponse") {
        Some(it) => Some(result(it["response"].get("output").unwrap_or(&it["response"]["error"]))),
        None if block["type"] == "tool_result" => Some(result(&block["content"])),
        None => block["text"].as_str().map(message),
    });
    content.as_str().map(message).into_iter().chain(blocks).collect()
}

fn result(content: &Value) -> Message {
    let parts = messages_in(Role::Tool, content);
    Message { role: Role::Tool, text: parts.into_iter().map(|part| part.text).collect() }
}

fn is_reminder(text: &str) -> bool {
    let mut tags =
        ["system-reminder", "environment_context", "session_context", "turn_aborted"].iter();
    tags.any(|tag| {
        text.starts_with(&format!("<{tag}>")) && text.trim_end().ends_with(&format!("</{tag}>"))
    })
}

/// The names that one entry in a list of tools offers.
fn names_in(tool: &Value) -> Vec<String> {
    let within =
        items(&tool["tools"]).chain(items(&tool["functionDeclarations"])).flat_map(names_in);
    match tool["name"].as_str().or(tool["function"]["name"].as_str()) {
        None | Some("functions") => within.collect(),
        Some(space) if tool["type"] == "namespace" => {
            within.map(|it| format!("{space}__{it}")).collect()
        }
        // Codex lists the tools that its JavaScript can call under headings.
        Some("exec") => {
            let lines = tool["description"].as_str().unwrap_or_default().lines();
            let headings = lines.filter_map(|line| line.strip_prefix("### "));
            headings.map(|name| name.trim_matches('`').to_owned()).collect()
        }
        Some(name) => vec![name.to_owned()],
    }
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}
