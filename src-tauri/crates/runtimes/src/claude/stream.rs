//! Turns Claude Code's lines into events.

use std::collections::HashMap;

use city_protocol::{Result, conversation::ToolStatus};
use futures_util::{StreamExt, stream::FuturesUnordered};
use serde_json::{Value, json};
use tokio::sync::oneshot;

use super::{
    RUNTIME, tools,
    wire::{ApiError, Block, Delta, Line, Notice, Outcome, Request, Stream, Wire},
};
use crate::{
    TurnEnd,
    action::Action,
    driver::{Event, Hangup, Link, Order, Ruling},
    failure,
};

/// Claude Code retries a rejected sign-in for minutes. Two retries leave room to renew a token.
const SIGN_IN_ATTEMPTS: u32 = 3;

pub async fn drive(mut wire: Wire, mut link: Link) -> Result<(), Hangup> {
    let mut turn = Turn::default();
    let mut requests = FuturesUnordered::new();
    loop {
        tokio::select! {
            biased;
            order = link.orders.recv() => match order.ok_or(Hangup)? {
                Order::Prompt(text) => {
                    turn = Turn::default();
                    wire.prompt(&text).await?;
                }
                Order::Interrupt => wire.interrupt().await?,
            },
            Some((id, input, ruling)) = requests.next() => {
                let id: String = id;
                wire.reply(&id, Ok(behaviour(ruling, input))).await?;
            }
            line = wire.receive() => match line? {
                Line::ControlRequest { request_id, request } => match request {
                    Request::CanUseTool { tool_name, input } => {
                        let action = tools::describe(&tool_name, &input);
                        let (ruling, ruled) = oneshot::channel();
                        link.events.send(Event::Request { action, ruling }).await?;
                        requests.push(async {
                            (request_id, input, ruled.await.unwrap_or(Ruling::Denied))
                        });
                    }
                    Request::Other => wire.reply(&request_id, Err("Not supported.")).await?,
                },
                Line::System(Notice::ApiRetry {
                    attempt: SIGN_IN_ATTEMPTS..,
                    error: ApiError::AuthenticationFailed,
                }) => {
                    turn.signed_out = true;
                    wire.interrupt().await?;
                }
                line => {
                    for event in turn.read(line) {
                        link.events.send(event).await?;
                    }
                }
            },
        }
    }
}

fn behaviour(ruling: Ruling, input: Value) -> Value {
    let message = match ruling {
        Ruling::Allowed => return json!({ "behavior": "allow", "updatedInput": input }),
        Ruling::Denied => "The owner did not allow this. Carry on without it, and say so.",
        Ruling::ReadOnly => "You may read this folder but not change it. Do not try another way.",
    };
    json!({ "behavior": "deny", "message": message })
}

#[derive(Default)]
struct Turn {
    calls: HashMap<String, Action>,
    /// Whether the text block that is being written has come in pieces. After a broken stream
    /// Claude Code asks again without streaming, and the block comes only whole.
    streamed: bool,
    signed_out: bool,
}

impl Turn {
    fn read(&mut self, line: Line) -> Vec<Event> {
        match line {
            Line::StreamEvent { event: Stream::ContentBlockDelta { delta } } => {
                let Delta::TextDelta { text } = delta;
                self.streamed = true;
                vec![Event::Text(text)]
            }
            // Its text is Claude Code's, not the model's, and the outcome repeats it.
            Line::Assistant { error: Some(error), .. } => {
                self.signed_out |= error == ApiError::AuthenticationFailed;
                Vec::new()
            }
            Line::Assistant { message, .. } => {
                message.content.into_iter().filter_map(|block| self.said(block)).collect()
            }
            Line::User { message } => {
                message.content.into_iter().filter_map(|block| self.heard(block)).collect()
            }
            Line::Result(outcome) => vec![Event::End(self.end(outcome))],
            _ => Vec::new(),
        }
    }

    fn said(&mut self, block: Block) -> Option<Event> {
        match block {
            Block::Text { text } => {
                (!std::mem::take(&mut self.streamed)).then_some(Event::Text(text))
            }
            Block::ToolUse { id, name, input } => {
                let action = tools::describe(&name, &input);
                self.calls.insert(id.clone(), action.clone());
                Some(Event::Tool { id, action, status: ToolStatus::Running })
            }
            _ => None,
        }
    }

    fn heard(&mut self, block: Block) -> Option<Event> {
        let Block::ToolResult { tool_use_id: id, is_error } = block else { return None };
        let status = if is_error == Some(true) { ToolStatus::Failed } else { ToolStatus::Done };
        Some(Event::Tool { action: self.calls.remove(&id)?, id, status })
    }

    fn end(&self, outcome: Outcome) -> Result<TurnEnd> {
        if self.signed_out || outcome.api_error_status == Some(401) {
            Err(failure::signed_out(RUNTIME))
        } else if outcome.stop_reason.as_deref() == Some("refusal") {
            Err(failure::declined(RUNTIME))
        } else if outcome.is_error {
            Err(failure::could_not(RUNTIME, "finish", outcome.cause()))
        } else {
            Ok(TurnEnd::Finished)
        }
    }
}
