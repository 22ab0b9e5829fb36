//! What the model can answer, and how each dialect streams it.

use std::{
    path::PathBuf,
    sync::atomic::{AtomicU64, Ordering},
};

use serde_json::{Value, json};

use super::Dialect;

#[derive(Debug, Clone)]
pub enum Reply {
    /// Streamed a word at a time. It ends the turn.
    Text(String),
    Call(Call),
    /// Starts a response and never finishes it.
    Hang,
    /// Fails with this HTTP status.
    Error(u16),
}

#[derive(Debug, Clone)]
pub enum Call {
    City { tool: String, input: Value },
    Read { path: PathBuf },
    Grep { pattern: String, path: PathBuf },
    Glob { pattern: String, path: PathBuf },
    Write { path: PathBuf, text: String },
    Shell { command: String },
}

impl Reply {
    pub fn text(text: impl Into<String>) -> Self {
        Self::Text(text.into())
    }

    pub fn city(tool: &str, input: Value) -> Self {
        Self::Call(Call::City { tool: tool.to_owned(), input })
    }

    pub fn read(path: impl Into<PathBuf>) -> Self {
        Self::Call(Call::Read { path: path.into() })
    }

    pub fn grep(pattern: &str, path: impl Into<PathBuf>) -> Self {
        Self::Call(Call::Grep { pattern: pattern.to_owned(), path: path.into() })
    }

    pub fn glob(pattern: &str, path: impl Into<PathBuf>) -> Self {
        Self::Call(Call::Glob { pattern: pattern.to_owned(), path: path.into() })
    }

    pub fn write(path: impl Into<PathBuf>, text: &str) -> Self {
        Self::Call(Call::Write { path: path.into(), text: text.to_owned() })
    }

    pub fn shell(command: &str) -> Self {
        Self::Call(Call::Shell { command: command.to_owned() })
    }
}

impl Call {
    /// The tool's name and input in the runtime that speaks this dialect.
    pub(super) fn spelt(self, dialect: Dialect) -> (String, Value) {
        let file = if dialect == Dialect::Anthropic { "file_path" } else { "filePath" };
        let (name, input) = match self {
            Self::City { tool, input } => {
                return (format!("{}{tool}", dialect.city_prefix()), input);
            }
            Self::Read { path } => ("Read", json!({ file: path })),
            Self::Grep { pattern, path } if dialect == Dialect::Anthropic => {
                ("Grep", json!({ "pattern": pattern, "path": path, "output_mode": "content" }))
            }
            Self::Grep { pattern, path } => ("Grep", json!({ "pattern": pattern, "path": path })),
            Self::Glob { pattern, path } => ("Glob", json!({ "pattern": pattern, "path": path })),
            Self::Write { path, text } => ("Write", json!({ file: path, "content": text })),
            Self::Shell { command } => {
                ("Bash", json!({ "command": command, "description": "A command" }))
            }
        };
        (if dialect == Dialect::Anthropic { name.to_owned() } else { name.to_lowercase() }, input)
    }
}

pub fn text(dialect: Dialect, text: &str) -> String {
    let words = text.split_inclusive(' ');
    match dialect {
        Dialect::Anthropic => {
            let deltas = words.map(|word| json!({ "type": "text_delta", "text": word }));
            anthropic(json!({ "type": "text", "text": "" }), deltas, "end_turn")
        }
        Dialect::Chat => chat(words.map(|word| json!({ "content": word })), "stop"),
    }
}

pub fn call(dialect: Dialect, name: &str, input: &Value) -> String {
    let (id, input) = (fresh_id("toolu"), input.to_string());
    match dialect {
        Dialect::Anthropic => anthropic(
            json!({ "type": "tool_use", "id": id, "name": name, "input": {} }),
            [json!({ "type": "input_json_delta", "partial_json": input })],
            "tool_use",
        ),
        Dialect::Chat => {
            let function = json!({ "name": name, "arguments": input });
            let call = json!({ "index": 0, "id": id, "type": "function", "function": function });
            chat([json!({ "tool_calls": [call] })], "tool_calls")
        }
    }
}

fn anthropic(block: Value, deltas: impl IntoIterator<Item = Value>, stop_reason: &str) -> String {
    let usage = json!({ "input_tokens": 100, "output_tokens": 20 });
    let message = json!({
        "id": fresh_id("msg"),
        "type": "message",
        "role": "assistant",
        "model": "scripted",
        "content": [],
        "usage": usage,
    });
    let event = |kind: &str, mut data: Value| {
        data["type"] = kind.into();
        format!("event: {kind}\ndata: {data}\n\n")
    };
    let delta = |delta| event("content_block_delta", json!({ "index": 0, "delta": delta }));
    [
        event("message_start", json!({ "message": message })),
        event("content_block_start", json!({ "index": 0, "content_block": block })),
        deltas.into_iter().map(delta).collect(),
        event("content_block_stop", json!({ "index": 0 })),
        event("message_delta", json!({ "delta": { "stop_reason": stop_reason }, "usage": usage })),
        event("message_stop", json!({})),
    ]
    .concat()
}

fn chat(deltas: impl IntoIterator<Item = Value>, finish_reason: &str) -> String {
    let id = fresh_id("chatcmpl");
    let chunk = |delta: Value, finish_reason: Option<&str>| {
        let choice = json!({ "index": 0, "delta": delta, "finish_reason": finish_reason });
        let data = json!({ "id": id, "object": "chat.completion.chunk", "choices": [choice] });
        format!("data: {data}\n\n")
    };
    let body: String = deltas.into_iter().map(|delta| chunk(delta, None)).collect();
    format!("{body}{}data: [DONE]\n\n", chunk(json!({}), Some(finish_reason)))
}

fn fresh_id(prefix: &str) -> String {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    format!("{prefix}_{}", NEXT.fetch_add(1, Ordering::Relaxed))
}
