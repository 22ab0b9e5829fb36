//! Turns what Codex says into events.

use std::{
    collections::{HashMap, HashSet},
    path::PathBuf,
};

use city_protocol::{Code, Result, agent::ToolKind, conversation::ToolStatus};
use futures_util::{StreamExt, stream::FuturesUnordered};
use serde_json::{Value, json};

use super::{
    RUNTIME, items,
    wire::{Message, Wire, text},
};
use crate::{
    Launch, Tokens, TurnEnd,
    action::{Action, fields},
    cause::Cause,
    driver::{Event, Hangup, Link, Order, Ruling, ask},
    failure, limit,
};

/// Two retries leave room to renew a token.
const SIGN_IN_ATTEMPTS: u32 = 3;

pub struct Thread {
    id: String,
    workspace: PathBuf,
    effort: Option<String>,
    /// The thread's running total, as far as it has been reported.
    counted: Option<Tokens>,
    turn: Turn,
}

#[derive(Default)]
struct Turn {
    /// The request that starts it, and the id that Codex then gives it.
    request: Option<Value>,
    id: Option<Value>,
    /// An interruption needs the id, so it may have to wait.
    to_interrupt: bool,
    /// How it ends, if we have given up on Codex's retries.
    given_up: Option<Result<TurnEnd>>,
    rejections: u32,
    /// When the last of the exhausted limits resets.
    reset: Option<i64>,
    calls: HashMap<String, Action>,
    streamed: HashSet<String>,
}

impl Thread {
    pub fn new(launch: &Launch, id: String) -> Self {
        let (workspace, effort) = (launch.workspace.clone(), launch.effort.clone());
        Self { id, workspace, effort, counted: None, turn: Turn::default() }
    }

    pub async fn drive(mut self, mut wire: Wire, mut link: Link) -> Result<(), Hangup> {
        let mut requests = FuturesUnordered::new();
        loop {
            tokio::select! {
                biased;
                order = link.orders.recv() => match order.ok_or(Hangup)? {
                    Order::Prompt(prompt) => self.begin(&mut wire, &prompt).await?,
                    Order::Interrupt => self.turn.to_interrupt = true,
                },
                Some((id, ruling)) = requests.next() => wire.reply(id, decision(ruling)).await?,
                message = wire.receive() => match message? {
                    Message { id: Some(id), method: Some(method), params, .. } => {
                        let Some(action) = self.question(&method, &params) else {
                            wire.refuse(id).await?;
                            continue;
                        };
                        let ruled = ask(&link.events, action).await?;
                        requests.push(async { (id, ruled.await) });
                    }
                    message => {
                        if let Some(event) = self.read(message) {
                            link.events.send(event).await?;
                        }
                    }
                },
            }
            if let Some(turn) = &self.turn.id
                && std::mem::take(&mut self.turn.to_interrupt)
            {
                wire.ask("turn/interrupt", json!({ "threadId": self.id, "turnId": turn })).await?;
                // A command that is still running would outlive the turn.
                wire.ask("thread/backgroundTerminals/clean", json!({ "threadId": self.id }))
                    .await?;
            }
        }
    }

    async fn begin(&mut self, wire: &mut Wire, prompt: &str) -> Result<(), Hangup> {
        let input = [json!({ "type": "text", "text": prompt })];
        let params = json!({ "threadId": self.id, "input": input, "effort": self.effort });
        self.turn =
            Turn { request: Some(wire.ask("turn/start", params).await?), ..Turn::default() };
        Ok(())
    }

    fn question(&self, method: &str, params: &Value) -> Option<Action> {
        let meta = &params["_meta"];
        Some(match method {
            "item/commandExecution/requestApproval" => match params["kind"].as_str() {
                None | Some("command") => items::command(params, &self.workspace),
                Some(_) => Action::new(
                    ToolKind::Run,
                    "Type into a running command",
                    &fields(params),
                    Vec::new(),
                ),
            },
            "item/fileChange/requestApproval" => {
                self.turn.calls.get(text(&params["itemId"]))?.clone()
            }
            "mcpServer/elicitation/request" if meta["codex_approval_kind"] == "mcp_tool_call" => {
                items::tool(
                    text(&params["serverName"]),
                    text(&meta["tool_name"]),
                    &meta["tool_params"],
                )
            }
            _ => return None,
        })
    }

    fn read(&mut self, Message { id, method, params, result, error }: Message) -> Option<Event> {
        let Some(method) = method else {
            self.turn.request.take_if(|request| Some(&*request) == id.as_ref())?;
            if self.turn.id.is_none() {
                self.turn.id = result["turn"].get("id").cloned();
            }
            let refused = failure::could_not(RUNTIME, "begin", error?.message);
            return Some(Event::End(Err(refused)));
        };
        if params.get("threadId").is_some_and(|thread| *thread != self.id) {
            return None;
        }
        let turn = &mut self.turn;
        match &*method {
            "turn/started" => turn.id = Some(params["turn"]["id"].clone()),
            "item/agentMessage/delta" => {
                turn.streamed.insert(text(&params["itemId"]).to_owned());
                return Some(Event::Text(text(&params["delta"]).to_owned()));
            }
            "item/started" => return self.item(&params["item"], ToolStatus::Running),
            "item/completed" => return self.item(&params["item"], items::outcome(&params["item"])),
            "thread/tokenUsage/updated" => return self.count(&params).map(Event::Tokens),
            "account/rateLimits/updated" => {
                let windows = ["primary", "secondary"].map(|it| &params["rateLimits"][it]);
                let spent = windows.iter().filter(|it| it["usedPercent"].as_f64() >= Some(100.0));
                turn.reset = spent.filter_map(|it| it["resetsAt"].as_i64()).max();
            }
            "error" if params["willRetry"] == true => turn.on_retry(&params["error"]),
            "turn/completed" => return Some(Event::End(std::mem::take(turn).end(&params["turn"]))),
            _ => {}
        }
        self.turn.id.is_some().then_some(Event::Alive)
    }

    fn item(&mut self, item: &Value, status: ToolStatus) -> Option<Event> {
        let id = text(&item["id"]).to_owned();
        if item["type"] == "agentMessage" && status != ToolStatus::Running {
            let whole = !self.turn.streamed.contains(&id);
            return whole.then(|| Event::Text(text(&item["text"]).to_owned()));
        }
        let Some(action) = items::describe(item, &self.workspace) else {
            return Some(Event::Alive);
        };
        self.turn.calls.insert(id.clone(), action.clone());
        Some(Event::Tool { id, action, status })
    }

    /// Codex repeats its total, also that of earlier processes when it resumes.
    fn count(&mut self, params: &Value) -> Option<Tokens> {
        let [total, last] = ["total", "last"].map(|key| {
            let number = |name| params["tokenUsage"][key][name].as_u64().unwrap_or(0);
            let cached = number("cachedInputTokens");
            let input = number("inputTokens").saturating_sub(cached);
            Tokens { input, cached, output: number("outputTokens") }
        });
        let ours = self.turn.id.as_ref() == Some(&params["turnId"]);
        match &mut self.counted {
            Some(counted) => counted.raise_to(total),
            none => {
                *none = Some(total);
                ours.then_some(last)
            }
        }
    }
}

impl Turn {
    /// Codex does not say how long it will wait at a limit, so it is never left to.
    fn on_retry(&mut self, error: &Value) {
        match self.failure(error) {
            // Its first retries are over a WebSocket, and it then falls back on plain requests.
            Err(failed) if failed.code != Code::SignedOut => {}
            Err(_) if self.rejections + 1 < SIGN_IN_ATTEMPTS => self.rejections += 1,
            end => (self.given_up, self.to_interrupt) = (Some(end), true),
        }
    }

    fn end(self, turn: &Value) -> Result<TurnEnd> {
        match text(&turn["status"]) {
            "completed" => Ok(TurnEnd::Finished),
            "interrupted" => self.given_up.unwrap_or(Ok(TurnEnd::Stopped)),
            _ => self.failure(&turn["error"]),
        }
    }

    fn failure(&self, error: &Value) -> Result<TurnEnd> {
        let [kind, message, details] =
            ["codexErrorInfo", "message", "additionalDetails"].map(|key| text(&error[key]));
        let status = if kind == "unauthorized" { Some(401) } else { status(error) };
        match Cause::of(status, &format!("{kind} {message} {details}")) {
            Some(Cause::Limit) => {
                let words = format!("{message} {details}");
                Ok(self.reset.map_or_else(|| limit::stated_in(&words), limit::at))
            }
            Some(cause) => cause.end(RUNTIME, message),
            None => Err(failure::could_not(RUNTIME, "finish", message)),
        }
    }
}

fn status(error: &Value) -> Option<u16> {
    let status = &error["codexErrorInfo"].as_object()?.values().next()?["httpStatusCode"];
    status.as_u64()?.try_into().ok()
}

/// It answers both kinds of question: an approval reads `decision`, and an elicitation `action`.
fn decision(ruling: Ruling) -> Value {
    let word = if ruling == Ruling::Allowed { "accept" } else { "decline" };
    json!({ "decision": word, "action": word, "content": {} })
}
