//! Codex's JSON-RPC, which leaves out the `jsonrpc` field.

use futures_util::{SinkExt, StreamExt};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{driver::Hangup, process::Pipes};

const NO_SUCH_METHOD: i32 = -32601;

pub struct Wire {
    pipes: Pipes,
    sent: u64,
}

/// A request has an id and a method, a notification only a method, and a reply only an id.
#[derive(Deserialize, Default)]
#[serde(default)]
pub struct Message {
    pub id: Option<Value>,
    pub method: Option<String>,
    pub params: Value,
    pub result: Value,
    pub error: Option<Refusal>,
}

#[derive(Deserialize)]
pub struct Refusal {
    pub message: String,
}

impl Wire {
    pub fn new(pipes: Pipes) -> Self {
        Self { pipes, sent: 0 }
    }

    pub async fn receive(&mut self) -> Result<Message, Hangup> {
        let line = self.pipes.output.next().await.ok_or(Hangup)??;
        Ok(serde_json::from_str(&line).unwrap_or_default())
    }

    /// Returns the id that the reply will have.
    pub async fn ask(&mut self, method: &str, params: Value) -> Result<Value, Hangup> {
        self.sent += 1;
        self.send(json!({ "id": self.sent, "method": method, "params": params })).await?;
        Ok(self.sent.into())
    }

    /// A request outside a turn. What Codex says meanwhile is dropped.
    pub async fn request(
        &mut self,
        method: &str,
        params: Value,
    ) -> Result<Result<Value, Refusal>, Hangup> {
        let asked = self.ask(method, params).await?;
        loop {
            let message = self.receive().await?;
            match (message.id, message.method) {
                (Some(id), None) if id == asked => {
                    return Ok(message.error.map_or(Ok(message.result), Err));
                }
                (Some(id), Some(_)) => self.refuse(id).await?,
                _ => {}
            }
        }
    }

    pub async fn reply(&mut self, id: Value, result: Value) -> Result<(), Hangup> {
        self.send(json!({ "id": id, "result": result })).await
    }

    pub async fn refuse(&mut self, id: Value) -> Result<(), Hangup> {
        let error = json!({ "code": NO_SUCH_METHOD, "message": "Not supported." });
        self.send(json!({ "id": id, "error": error })).await
    }

    pub async fn send(&mut self, line: Value) -> Result<(), Hangup> {
        Ok(self.pipes.input.send(line.to_string()).await?)
    }
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}
