//! The lines of stream-json that we use. Claude Code sends many more, and adds to them often.

use futures_util::{SinkExt, StreamExt};
use serde::Deserialize;
use serde_json::{Value, json};
use uuid::Uuid;

use crate::{Tokens, driver::Hangup, process::Pipes};

pub struct Wire(pub Pipes);

impl Wire {
    pub async fn receive(&mut self) -> Result<Line, Hangup> {
        let line = self.0.output.next().await.ok_or(Hangup)??;
        Ok(serde_json::from_str(&line).unwrap_or(Line::Other))
    }

    pub async fn prompt(&mut self, text: &str) -> Result<(), Hangup> {
        let message = json!({ "role": "user", "content": text });
        // Without `client_composed`, an `@path` in the text attaches that file, unasked.
        self.send(json!({ "type": "user", "message": message, "client_composed": true })).await
    }

    pub async fn control(&mut self, request: Value) -> Result<(), Hangup> {
        let id = Uuid::new_v4().to_string();
        self.send(json!({ "type": "control_request", "request_id": id, "request": request })).await
    }

    pub async fn interrupt(&mut self) -> Result<(), Hangup> {
        self.control(json!({ "subtype": "interrupt" })).await
    }

    pub async fn reply(&mut self, id: &str, reply: Result<Value, &str>) -> Result<(), Hangup> {
        let response = match reply {
            Ok(value) => json!({ "subtype": "success", "request_id": id, "response": value }),
            Err(error) => json!({ "subtype": "error", "request_id": id, "error": error }),
        };
        self.send(json!({ "type": "control_response", "response": response })).await
    }

    async fn send(&mut self, line: Value) -> Result<(), Hangup> {
        Ok(self.0.input.send(line.to_string()).await?)
    }
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Line {
    ControlRequest {
        request_id: String,
        request: Request,
    },
    ControlResponse {
        response: Reply,
    },
    System(Notice),
    StreamEvent {
        event: Stream,
    },
    Assistant {
        message: Message,
        error: Option<String>,
    },
    User {
        message: Message,
    },
    RateLimitEvent {
        rate_limit_info: Quota,
    },
    Result(Outcome),
    #[serde(other)]
    Other,
}

#[derive(Deserialize)]
#[serde(tag = "subtype", rename_all = "snake_case")]
pub enum Request {
    CanUseTool {
        tool_name: String,
        input: Value,
    },
    #[serde(other)]
    Other,
}

#[derive(Deserialize)]
#[serde(tag = "subtype", rename_all = "snake_case")]
pub enum Reply {
    Success {
        #[serde(default)]
        response: Value,
    },
    Error {
        error: String,
    },
}

#[derive(Deserialize)]
#[serde(tag = "subtype", rename_all = "snake_case")]
pub enum Notice {
    ApiRetry { attempt: u64, retry_delay_ms: f64, error: String, error_status: Option<u16> },
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Stream {
    MessageStart { message: Opening },
    ContentBlockDelta { delta: Delta },
    MessageDelta { usage: Usage },
}

#[derive(Deserialize)]
pub struct Opening {
    pub usage: Usage,
}

#[derive(Deserialize, Default)]
pub struct Usage {
    input_tokens: Option<u64>,
    cache_creation_input_tokens: Option<u64>,
    cache_read_input_tokens: Option<u64>,
    output_tokens: Option<u64>,
}

impl From<&Usage> for Tokens {
    fn from(usage: &Usage) -> Self {
        let stored = usage.cache_creation_input_tokens.unwrap_or(0);
        Self {
            input: usage.input_tokens.unwrap_or(0).saturating_add(stored),
            cached: usage.cache_read_input_tokens.unwrap_or(0),
            output: usage.output_tokens.unwrap_or(0),
        }
    }
}

/// Where a subscription stands with its limits.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Quota {
    pub status: String,
    pub resets_at: Option<i64>,
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Delta {
    TextDelta { text: String },
}

#[derive(Deserialize)]
pub struct Message {
    pub content: Vec<Block>,
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Block {
    Text {
        text: String,
    },
    ToolUse {
        id: String,
        name: String,
        input: Value,
    },
    ToolResult {
        tool_use_id: String,
        is_error: Option<bool>,
    },
    #[serde(other)]
    Other,
}

/// The end of a turn. Its `subtype` is "success" even when the request failed.
#[derive(Deserialize)]
pub struct Outcome {
    pub is_error: bool,
    pub api_error_status: Option<u16>,
    pub stop_reason: Option<String>,
    #[serde(default)]
    pub usage: Usage,
    pub total_cost_usd: Option<f64>,
    result: Option<String>,
    #[serde(default)]
    errors: Vec<String>,
}

impl Outcome {
    pub fn cause(self) -> String {
        self.result.into_iter().chain(self.errors).collect::<Vec<_>>().join(" ")
    }
}
