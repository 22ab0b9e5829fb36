//! Turns Claude Code's lines into events.

use std::collections::HashMap;

use city_protocol::{Result, conversation::ToolStatus};
use futures_util::{StreamExt, stream::FuturesUnordered};
use serde_json::{Value, json};

use super::{
    RUNTIME, tools,
    wire::{Block, Delta, Line, Notice, Outcome, Request, Stream, Wire},
};
use crate::{
    Tokens, TurnEnd,
    action::Action,
    cause::{Cause, Retry},
    driver::{Event, Hangup, Link, Order, Ruling, ask},
    failure, limit,
};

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
                        let ruled = ask(&link.events, action).await?;
                        requests.push(async { (request_id, input, ruled.await) });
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
    /// Claude Code's own word for what failed.
    fault: String,
    /// How it ends, if we have interrupted its retries.
    given_up: Option<Result<TurnEnd>>,
    /// When the subscription's limit resets, if that has refused a request.
    reset: Option<i64>,
    /// What has been reported of the latest request, and of the whole turn.
    request: Tokens,
    whole: Tokens,
}

impl Turn {
    fn gives_up(&mut self, notice: &Notice) -> bool {
        let &Notice::ApiRetry { attempt, retry_delay_ms, ref error, error_status } = notice;
        let unnamed = if error_status.is_some() { Cause::Overloaded } else { Cause::Offline };
        let cause = Cause::of(error_status, error).unwrap_or(unnamed);
        let retry = Retry { attempt, seconds: retry_delay_ms / 1e3, cause, words: "" };
        self.given_up = self.given_up.take().or_else(|| retry.given_up(RUNTIME));
        self.given_up.is_some()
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
                self.fault = error;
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

    fn end(&mut self, outcome: Outcome) -> Result<TurnEnd> {
        if outcome.stop_reason.as_deref() == Some("refusal") {
            return Err(failure::declined(RUNTIME));
        }
        if !outcome.is_error {
            return Ok(TurnEnd::Finished);
        }
        let (status, words) = (outcome.api_error_status, outcome.cause());
        let end = self.given_up.take().unwrap_or_else(|| {
            match Cause::of(status, &format!("{} {words}", self.fault)) {
                Some(cause) => cause.end(RUNTIME, &words),
                None => Err(failure::could_not(RUNTIME, "finish", words)),
            }
        });
        end.map(|limited| self.reset.map_or(limited, limit::at))
    }
}
