//! What the model was sent, in the same shape for every dialect.

use serde_json::Value;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    /// Anthropic's messages, which Claude Code speaks.
    Anthropic,
    /// Chat completions, which OpenCode speaks.
    Chat,
}

impl Dialect {
    pub(super) fn city_prefix(self) -> &'static str {
        match self {
            Self::Anthropic => "mcp__city__",
            Self::Chat => "city_",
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
    pub body: Value,
}

impl Request {
    pub(super) fn new(dialect: Dialect, body: Value) -> Self {
        let mut messages = messages_in(Role::System, &body["system"]);
        for message in items(&body["messages"]) {
            let role = match message["role"].as_str() {
                Some("user") => Role::User,
                Some("assistant") => Role::Assistant,
                Some("tool") => Role::Tool,
                _ => Role::System,
            };
            messages.extend(messages_in(role, &message["content"]));
        }
        let texts = |messages: &[Message], role| -> Vec<String> {
            messages.iter().filter(|it| it.role == role).map(|it| it.text.clone()).collect()
        };
        let latest = messages.iter().rposition(|message| message.role == Role::User);
        let turn = &messages[latest.unwrap_or_default()..];
        let names = items(&body["tools"])
            .filter_map(|tool| tool["name"].as_str().or(tool["function"]["name"].as_str()));
        Self {
            dialect,
            model: body["model"].as_str().unwrap_or_default().to_owned(),
            system: texts(&messages, Role::System).join("\n"),
            prompt: texts(turn, Role::User).concat(),
            results: texts(turn, Role::Tool),
            tools: names.map(str::to_owned).collect(),
            messages,
            body,
        }
    }

    /// The city's tools on offer, by their bare names.
    pub fn city_tools(&self) -> Vec<&str> {
        self.tools.iter().filter_map(|it| it.strip_prefix(self.dialect.city_prefix())).collect()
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
        // Claude Code puts notes of its own in the user's messages.
        role: if role == Role::User && is_reminder(text) { Role::System } else { role },
        text: text.to_owned(),
    };
    let blocks = items(content).filter_map(|block| match block["type"].as_str()? {
        "tool_result" => {
            let parts = messages_in(Role::Tool, &block["content"]);
            Some(Message { role: Role::Tool, text: parts.into_iter().map(|it| it.text).collect() })
        }
        _ => block["text"].as_str().map(message),
    });
    content.as_str().map(message).into_iter().chain(blocks).collect()
}

fn is_reminder(text: &str) -> bool {
    text.starts_with("<system-reminder>") && text.trim_end().ends_with("</system-reminder>")
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}
