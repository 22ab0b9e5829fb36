//! Turns what an ACP agent says into events.

use std::{collections::HashMap, path::PathBuf, time::Duration};

use agent_client_protocol::{
    self as acp,
    v1::{
        Responder,
        schema::{
            CancelNotification, ContentBlock, PermissionOption, PermissionOptionKind,
            PromptRequest, RequestPermissionOutcome, RequestPermissionResponse,
            SelectedPermissionOutcome, SessionId, SessionUpdate, ToolCallId, ToolCallUpdate,
        },
    },
};
use city_protocol::{Result, agent::Runtime};
use futures_util::{FutureExt, StreamExt, future::BoxFuture, stream::FuturesUnordered};
use serde_json::{Map, Value};
use tokio::{
    sync::mpsc,
    time::{Instant, sleep_until},
};

use super::{
    calls::Call,
    connection::{Connection, Incoming},
    ending::{Note, Signs},
    gemini, kimi,
};
use crate::{
    TurnEnd,
    driver::{Event, Hangup, Link, Order, Ruling, ask},
    failure,
};

/// How long a request waits for its arguments before the owner is asked without them.
const ARGUMENTS_LIMIT: Duration = Duration::from_secs(5);

pub struct Conversation {
    pub id: SessionId,
    pub runtime: Runtime,
    pub workspace: PathBuf,
    /// The role, for an agent that can only be given it in its first prompt.
    pub preface: Option<String>,
    /// Where Kimi would keep its record of it.
    pub records: PathBuf,
}

pub async fn drive(
    mut connection: Connection,
    mut link: Link,
    mut conversation: Conversation,
) -> Result<(), Hangup> {
    let id = conversation.id.clone();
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
        let blocks =
            conversation.preface.take().into_iter().chain([prompt]).map(ContentBlock::from);
        let began = jiff::Timestamp::now().as_millisecond();
        connection.prompt(PromptRequest::new(id.clone(), blocks.collect()))?;
        let mut turn = Turn {
            runtime: conversation.runtime.clone(),
            workspace: conversation.workspace.clone(),
            signs: Signs { began, ..Signs::default() },
            events: link.events.clone(),
            calls: HashMap::new(),
            held: Vec::new(),
            asked: FuturesUnordered::new(),
            interrupted: false,
        };
        let answer = turn.follow(&mut connection, &mut link.orders, &id).await?;
        if let Some(tokens) =
            answer.as_ref().ok().and_then(|it| turn.signs.tokens(&turn.runtime, it))
        {
            link.events.send(Event::Tokens(tokens)).await?;
        }
        let signs = std::mem::take(&mut turn.signs);
        drop(turn);
        link.events.send(Event::End(signs.end(&conversation, answer).await)).await?;
    }
}

struct Turn {
    runtime: Runtime,
    workspace: PathBuf,
    signs: Signs,
    events: mpsc::Sender<Event>,
    calls: HashMap<ToolCallId, Call>,
    /// Requests that are not yet passed on, oldest first, each with the time by which it will be.
    held: Vec<(ToolCallId, Instant, Question)>,
    asked: FuturesUnordered<BoxFuture<'static, (Question, Ruling)>>,
    interrupted: bool,
}

impl Turn {
    async fn follow(
        &mut self,
        connection: &mut Connection,
        orders: &mut mpsc::Receiver<Order>,
        id: &SessionId,
    ) -> Result<acp::Result<Value>, Hangup> {
        loop {
            let due = self.held.first().map(|&(_, due, _)| due);
            tokio::select! {
                biased;
                // The only order that can come during a turn is to interrupt it.
                order = orders.recv() => {
                    order.ok_or(Hangup)?;
                    self.interrupt(connection, id)?;
                }
                Some((question, ruling)) = self.asked.next() => {
                    if self.interrupted { question.cancel() } else { question.answer(ruling) }
                }
                incoming = connection.receive() => match incoming? {
                    Incoming::Update(update) => self.update(*update).await?,
                    Incoming::Permission(request, responder) => {
                        let call = request.tool_call.tool_call_id.clone();
                        self.merge(request.tool_call);
                        let question = Question { options: request.options, responder };
                        self.held.push((call, Instant::now() + ARGUMENTS_LIMIT, question));
                    }
                    Incoming::Answered(answer) => return Ok(answer),
                },
                () = sleep_until(due.unwrap_or_else(Instant::now)), if due.is_some() => {}
            }
            if self.signs.given_up.is_some() && !self.interrupted {
                self.interrupt(connection, id)?;
            }
            self.pass_on_requests().await?;
        }
    }

    async fn update(&mut self, update: SessionUpdate) -> Result<(), Hangup> {
        let event = match update {
            SessionUpdate::AgentMessageChunk(chunk) => match chunk.content {
                ContentBlock::Text(it)
                    if self.runtime == Runtime::Kimi && kimi::is_own(&it.text) =>
                {
                    Event::Alive
                }
                ContentBlock::Text(content) => {
                    self.signs.replied = true;
                    Event::Text(content.text)
                }
                _ => Event::Alive,
            },
            SessionUpdate::AgentThoughtChunk(chunk) => {
                if let (Runtime::Gemini, ContentBlock::Text(it)) = (&self.runtime, chunk.content) {
                    self.give_up(gemini::given_up(&it.text));
                }
                Event::Alive
            }
            SessionUpdate::ToolCall(call) => self.tool(call.into()),
            SessionUpdate::ToolCallUpdate(update) => self.tool(update),
            SessionUpdate::SessionInfoUpdate(info) => self.note(info.meta),
            SessionUpdate::UsageUpdate(usage) => {
                let cost = usage.cost.filter(|cost| cost.currency == "USD" && cost.amount > 0.0);
                if let Some(cost) = cost {
                    self.events.send(Event::Cost(cost.amount)).await?;
                }
                self.note(usage.meta)
            }
            _ => Event::Alive,
        };
        Ok(self.events.send(event).await?)
    }

    fn note(&mut self, meta: Option<Map<String, Value>>) -> Event {
        let note = meta.and_then(|mut meta| serde_json::from_value(meta.remove("cityHall")?).ok());
        let Note { tokens, retry, status, ran_on, circles } = note.unwrap_or_default();
        self.give_up(circles.then(|| Err(failure::in_circles(&self.runtime))));
        self.signs.ran_on = ran_on.unwrap_or(self.signs.ran_on);
        self.give_up(retry.and_then(|retry| retry.given_up(&self.runtime)));
        self.signs.status = status.or(self.signs.status);
        self.signs.counted |= tokens.is_some();
        tokens.map_or(Event::Alive, Event::Tokens)
    }

    fn give_up(&mut self, end: Option<Result<TurnEnd>>) {
        self.signs.given_up = self.signs.given_up.take().or(end);
    }

    fn interrupt(&mut self, connection: &Connection, id: &SessionId) -> Result<(), Hangup> {
        self.interrupted = true;
        connection.agent.send_notification(CancelNotification::new(id.clone())).map_err(|_| Hangup)
    }

    fn merge(&mut self, update: ToolCallUpdate) {
        let id = update.tool_call_id;
        let call = self.calls.entry(id.clone()).or_insert_with(|| Call::new(&self.runtime, &id.0));
        call.merge(update.fields);
    }

    fn tool(&mut self, update: ToolCallUpdate) -> Event {
        let id = update.tool_call_id.clone();
        (self.signs.replied, self.signs.has_called) = (false, true);
        self.merge(update);
        let call = &self.calls[&id];
        Event::Tool {
            id: id.to_string(),
            action: call.action(&self.workspace),
            status: call.status(),
        }
    }

    async fn pass_on_requests(&mut self) -> Result<(), Hangup> {
        for (id, due, question) in std::mem::take(&mut self.held) {
            let call = &self.calls[&id];
            if call.lacks_arguments() && !self.interrupted && Instant::now() < due {
                self.held.push((id, due, question));
                continue;
            }
            let ruled = ask(&self.events, call.action(&self.workspace)).await?;
            self.asked.push(ruled.map(|it| (question, it)).boxed());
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
