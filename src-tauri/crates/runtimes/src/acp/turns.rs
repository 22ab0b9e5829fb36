//! Turns what an ACP agent says into events.

use std::{collections::HashMap, time::Duration};

use agent_client_protocol::{
    self as acp,
    v1::{
        Responder,
        schema::{
            CancelNotification, ContentBlock, PermissionOption, PermissionOptionKind,
            PromptRequest, PromptResponse, RequestPermissionOutcome, RequestPermissionResponse,
            SelectedPermissionOutcome, SessionId, SessionUpdate, StopReason, ToolCallId,
            ToolCallUpdate,
        },
    },
};
use city_protocol::{Result, agent::Runtime};
use futures_util::{FutureExt, StreamExt, future::BoxFuture, stream::FuturesUnordered};
use tokio::{
    sync::{mpsc, oneshot},
    time::{Instant, sleep_until},
};

use super::{
    calls::Call,
    connection::{Connection, Incoming},
    explain,
};
use crate::{
    TurnEnd,
    driver::{Event, Hangup, Link, Order, Ruling},
    failure, limit,
};

/// How long a request waits for its path before the owner is asked without one.
const PATH_LIMIT: Duration = Duration::from_secs(5);

pub async fn drive(
    mut connection: Connection,
    mut link: Link,
    runtime: Runtime,
    id: SessionId,
    mut preface: Option<String>,
) -> Result<(), Hangup> {
    loop {
        let prompt = tokio::select! {
            biased;
            incoming = connection.receive() => {
                if let Incoming::Permission(request, responder) = incoming? {
                    Question { options: request.options, responder }.cancel();
                }
                continue;
            }
            order = link.orders.recv() => match order.ok_or(Hangup)? {
                Order::Prompt(prompt) => prompt,
                Order::Interrupt => continue,
            },
        };
        let blocks = preface.take().into_iter().chain([prompt]).map(ContentBlock::from);
        connection.prompt(PromptRequest::new(id.clone(), blocks.collect()))?;
        let turn = Turn {
            events: link.events.clone(),
            calls: HashMap::new(),
            held: Vec::new(),
            asked: FuturesUnordered::new(),
            interrupted: false,
        };
        let answer = turn.follow(&mut connection, &mut link.orders, &id).await?;
        link.events.send(Event::End(end(&runtime, answer))).await?;
    }
}

fn end(runtime: &Runtime, answer: acp::Result<PromptResponse>) -> Result<TurnEnd> {
    if let Err(cause) = &answer
        && cause.code.value() == 429
    {
        let wait = cause.data.as_ref().and_then(|data| data["retryAfterSeconds"].as_f64());
        return Ok(wait.map_or(limit::UNSTATED, limit::after));
    }
    match answer.map_err(|cause| explain(runtime, "finish", &cause))?.stop_reason {
        StopReason::Cancelled => Ok(TurnEnd::Stopped),
        StopReason::Refusal => Err(failure::declined(runtime)),
        StopReason::MaxTokens | StopReason::MaxTurnRequests => {
            Err(failure::could_not(runtime, "finish", "it reached its limit for one reply"))
        }
        _ => Ok(TurnEnd::Finished),
    }
}

struct Turn {
    events: mpsc::Sender<Event>,
    calls: HashMap<ToolCallId, Call>,
    /// Requests that are not yet passed on, oldest first, each with the time by which it will be.
    held: Vec<(ToolCallId, Instant, Question)>,
    asked: FuturesUnordered<BoxFuture<'static, (Question, Ruling)>>,
    interrupted: bool,
}

impl Turn {
    async fn follow(
        mut self,
        connection: &mut Connection,
        orders: &mut mpsc::Receiver<Order>,
        id: &SessionId,
    ) -> Result<acp::Result<PromptResponse>, Hangup> {
        loop {
            let due = self.held.first().map(|&(_, due, _)| due);
            tokio::select! {
                biased;
                // The only order that can come during a turn is to interrupt it.
                order = orders.recv() => {
                    order.ok_or(Hangup)?;
                    self.interrupted = true;
                    let cancel = CancelNotification::new(id.clone());
                    connection.agent.send_notification(cancel).map_err(|_| Hangup)?;
                }
                Some((question, ruling)) = self.asked.next() => {
                    if self.interrupted { question.cancel() } else { question.answer(ruling) }
                }
                incoming = connection.receive() => match incoming? {
                    Incoming::Update(update) => self.update(*update).await?,
                    Incoming::Permission(request, responder) => {
                        let call = request.tool_call;
                        self.calls.entry(call.tool_call_id.clone()).or_default().merge(call.fields);
                        let question = Question { options: request.options, responder };
                        self.held.push((call.tool_call_id, Instant::now() + PATH_LIMIT, question));
                    }
                    Incoming::Answered(answer) => return Ok(answer),
                },
                () = sleep_until(due.unwrap_or_else(Instant::now)), if due.is_some() => {}
            }
            self.pass_on_requests().await?;
        }
    }

    async fn update(&mut self, update: SessionUpdate) -> Result<(), Hangup> {
        let event = match update {
            SessionUpdate::AgentMessageChunk(chunk) => match chunk.content {
                ContentBlock::Text(content) => Event::Text(content.text),
                _ => return Ok(()),
            },
            SessionUpdate::ToolCall(call) => self.tool(call.into()),
            SessionUpdate::ToolCallUpdate(update) => self.tool(update),
            SessionUpdate::UsageUpdate(usage) => {
                let ours = usage.meta.as_ref().and_then(|meta| meta.get("cityHall"));
                if let Some(Ok(tokens)) =
                    ours.map(|it| serde_json::from_value(it["tokens"].clone()))
                {
                    self.events.send(Event::Tokens(tokens)).await?;
                }
                usage.cost.map_or(Event::Alive, |cost| Event::Cost(cost.amount))
            }
            _ => Event::Alive,
        };
        Ok(self.events.send(event).await?)
    }

    fn tool(&mut self, update: ToolCallUpdate) -> Event {
        let id = update.tool_call_id.to_string();
        let call = self.calls.entry(update.tool_call_id).or_default();
        call.merge(update.fields);
        Event::Tool { id, action: call.action(), status: call.status() }
    }

    async fn pass_on_requests(&mut self) -> Result<(), Hangup> {
        for (id, due, question) in std::mem::take(&mut self.held) {
            let call = &self.calls[&id];
            if call.lacks_path() && !self.interrupted && Instant::now() < due {
                self.held.push((id, due, question));
                continue;
            }
            let (ruling, ruled) = oneshot::channel();
            self.events.send(Event::Request { action: call.action(), ruling }).await?;
            self.asked.push(ruled.map(|it| (question, it.unwrap_or(Ruling::Denied))).boxed());
        }
        Ok(())
    }
}

struct Question {
    options: Vec<PermissionOption>,
    responder: Responder<RequestPermissionResponse>,
}

impl Question {
    /// Never an "always" option, which the agent would write into the user's settings.
    fn answer(self, ruling: Ruling) {
        let wanted = match ruling {
            Ruling::Allowed => PermissionOptionKind::AllowOnce,
            _ => PermissionOptionKind::RejectOnce,
        };
        match self.options.iter().find(|option| option.kind == wanted) {
            Some(option) => {
                let selected = SelectedPermissionOutcome::new(option.option_id.clone());
                self.respond(RequestPermissionOutcome::Selected(selected));
            }
            None => self.cancel(),
        }
    }

    fn cancel(self) {
        self.respond(RequestPermissionOutcome::Cancelled);
    }

    fn respond(self, outcome: RequestPermissionOutcome) {
        // An agent that has gone shows in the queue.
        let _ = self.responder.respond(RequestPermissionResponse::new(outcome));
    }
}
