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
    Tokens, TurnEnd,
    action::Action,
    driver::{Event, Hangup, Link, Order, Ruling},
    failure, limit,
};

/// Claude Code retries a rejected sign-in for minutes. Two retries leave room to renew a token.
const SIGN_IN_ATTEMPTS: u64 = 3;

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
                Line::System(notice) => {
                    link.events.send(Event::Alive).await?;
                    if turn.gives_up(&notice) {
                        wire.interrupt().await?;
                    }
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
    match ruling.reason() {
        None => json!({ "behavior": "allow", "updatedInput": input }),
        Some(message) => json!({ "behavior": "deny", "message": message }),
    }
}

#[derive(Default)]
struct Turn {
    calls: HashMap<String, Action>,
    /// Whether the text block that is being written has come in pieces. After a broken stream
    /// Claude Code asks again without streaming, and the block comes only whole.
    streamed: bool,
    signed_out: bool,
    /// The limit at which we interrupted it.
    limited: Option<TurnEnd>,
    /// When the subscription's limit resets, if that has refused a request.
    reset: Option<i64>,
    /// What has been reported of the latest request, and of the whole turn.
    request: Tokens,
    whole: Tokens,
}

impl Turn {
    fn gives_up(
        &mut self,
        &Notice::ApiRetry { attempt, retry_delay_ms, ref error }: &Notice,
    ) -> bool {
        match error {
            ApiError::AuthenticationFailed => self.signed_out |= attempt >= SIGN_IN_ATTEMPTS,
            ApiError::RateLimit => self.limited = limit::on_retry(attempt, retry_delay_ms / 1e3),
            ApiError::Other => {}
        }
        self.signed_out || self.limited.is_some()
    }

    fn count(&mut self, request: Tokens) -> Vec<Event> {
        let more = self.request.raise_to(request);
        self.whole.add(more.unwrap_or_default());
        Vec::from_iter(more.map(Event::Tokens))
    }

    fn read(&mut self, line: Line) -> Vec<Event> {
        match line {
            Line::StreamEvent { event: Stream::ContentBlockDelta { delta } } => {
                let Delta::TextDelta { text } = delta;
                self.streamed = true;
                vec![Event::Text(text)]
            }
            Line::StreamEvent { event: Stream::MessageStart { message } } => {
                self.request = Tokens::default();
                self.count((&message.usage).into())
            }
            Line::StreamEvent { event: Stream::MessageDelta { usage } } => {
                self.count((&usage).into())
            }
            Line::RateLimitEvent { rate_limit_info: quota } => {
                self.reset = quota.resets_at.filter(|_| quota.status == "rejected");
                Vec::new()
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
            Line::Result(outcome) => {
                let unstreamed = self.whole.raise_to((&outcome.usage).into()).map(Event::Tokens);
                let cost = outcome.total_cost_usd.filter(|&total| total > 0.0).map(Event::Cost);
                unstreamed.into_iter().chain(cost).chain([Event::End(self.end(outcome))]).collect()
            }
            _ => vec![Event::Alive],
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
        } else if outcome.is_error
            && (self.limited.is_some() || outcome.api_error_status == Some(429))
        {
            Ok(self.reset.map(limit::at).or(self.limited).unwrap_or(limit::UNSTATED))
        } else if outcome.stop_reason.as_deref() == Some("refusal") {
            Err(failure::declined(RUNTIME))
        } else if outcome.is_error {
            Err(failure::could_not(RUNTIME, "finish", outcome.cause()))
        } else {
            Ok(TurnEnd::Finished)
        }
    }
}
