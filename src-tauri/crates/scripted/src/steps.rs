//! Plays one turn of a script.

use std::{fmt::Display, fs, io::Write, path::Path, time::Duration};

use agent_client_protocol::{
    Client, Error, ErrorCode, Result,
    v1::{
        ConnectionTo,
        schema::{
            ContentBlock, ContentChunk, Cost, PermissionOption, PermissionOptionKind,
            RequestPermissionOutcome, RequestPermissionRequest, SessionNotification, SessionUpdate,
            ToolCall, ToolCallId, ToolCallLocation, ToolCallStatus, ToolCallUpdate,
            ToolCallUpdateFields, ToolKind, UsageUpdate,
        },
    },
};
use serde_json::{Map, Value, json};
use tokio::time::sleep;
use uuid::Uuid;

use crate::{
    Script,
    agent::Conversation,
    script::{Spend, Step, fill_in_ids},
};

const POLL: Duration = Duration::from_millis(20);

pub async fn play(
    script: &Script,
    conversation: &mut Conversation,
    client: &ConnectionTo<Client>,
    blocks: &[ContentBlock],
) -> Result<()> {
    let texts = Vec::from_iter(blocks.iter().filter_map(|block| match block {
        ContentBlock::Text(content) => Some(content.text.as_str()),
        _ => None,
    }));
    let entry = json!({
        "session": conversation.id,
        "resumed": conversation.resumed,
        "prompt": texts.join("\n\n"),
    });
    // The role comes in a block before the turn's own prompt, and must not trigger a rule.
    let prompt = texts.last().copied().unwrap_or_default();
    let mut turn = Turn { script, conversation, client, prompt };
    turn.log(&entry)?;
    turn.steps(script.steps_for(prompt)).await
}

struct Turn<'a> {
    script: &'a Script,
    conversation: &'a mut Conversation,
    client: &'a ConnectionTo<Client>,
    prompt: &'a str,
}

impl Turn<'_> {
    async fn steps(&mut self, steps: &[Step]) -> Result<()> {
        for step in steps {
            match step {
                Step::Say { say } => self.say(say).await?,
                Step::Call { call, input, may_fail, unlisted } => {
                    if let Err(refusal) = self.call(call, input.clone().into(), *unlisted).await?
                        && !may_fail
                    {
                        return Err(failure(format!("`{call}` was refused: {refusal}")));
                    }
                }
                Step::Read { read } => {
                    self.use_file(ToolKind::Read, read, |path| fs::read(path).map(drop))?;
                }
                Step::Write { write, text } => self.use_file(ToolKind::Edit, write, |path| {
                    path.parent().map_or(Ok(()), fs::create_dir_all)?;
                    fs::write(path, text)
                })?,
                Step::Tool { tool, during } => {
                    let id = self.begin(new_call(tool))?;
                    let played = Box::pin(self.steps(during)).await;
                    self.finish(id, played.is_ok())?;
                    played?;
                }
                Step::Permission { permission, kind, allowed, denied } => {
                    let next = if self.ask(permission, *kind).await? { allowed } else { denied };
                    Box::pin(self.steps(next)).await?;
                }
                Step::Sleep { sleep: millis } => sleep(Duration::from_millis(*millis)).await,
                Step::WaitFor { wait_for } => {
                    while !self.conversation.workspace.join(wait_for).exists() {
                        sleep(POLL).await;
                    }
                }
                Step::Hang { hang: true } => std::future::pending().await,
                Step::Hang { hang: false } => {}
                Step::Spend { spend } => self.spend(*spend)?,
                Step::Limit { limit } => {
                    let error = Error::new(429, "The script's rate limit is reached.");
                    return Err(error.data(json!({ "retryAfterSeconds": limit })));
                }
                Step::Exit { exit } => {
                    eprintln!("The script ends here, with status {exit}.");
                    std::process::exit(*exit);
                }
                Step::Fail { fail } => return Err(failure(fail)),
            }
        }
        Ok(())
    }

    async fn say(&self, text: &str) -> Result<()> {
        for word in text.split_inclusive(' ') {
            self.report(SessionUpdate::AgentMessageChunk(ContentChunk::new(word.into())))?;
            if self.script.pace > 0 {
                sleep(Duration::from_millis(self.script.pace)).await;
            }
        }
        Ok(())
    }

    async fn call(
        &mut self,
        tool: &str,
        mut input: Value,
        unlisted: bool,
    ) -> Result<Result<String, String>> {
        fill_in_ids(&mut input, self.prompt);
        let id = self.begin(new_call(&format!("mcp__city__{tool}")).raw_input(input.clone()))?;
        let called = async { self.conversation.tools().await?.call(tool, input, unlisted).await };
        let result = called.await.map_err(|cause| failure(format!("`{tool}` failed: {cause}")))?;
        let (Ok(text) | Err(text)) = &result;
        self.log(&json!({ "tool": tool, "result": text, "isError": result.is_err() }))?;
        self.finish(id, result.is_ok())?;
        Ok(result)
    }

    fn use_file(
        &self,
        kind: ToolKind,
        path: &Path,
        action: impl FnOnce(&Path) -> std::io::Result<()>,
    ) -> Result<()> {
        let path = self.conversation.workspace.join(path);
        let call = new_call(&path.to_string_lossy()).kind(kind);
        let id = self.begin(call.locations(vec![ToolCallLocation::new(&path)]))?;
        let done = action(&path);
        self.finish(id, done.is_ok())?;
        done.map_err(|cause| failure(format!("{}: {cause}", path.display())))
    }

    fn spend(&self, Spend { input, cached, output, cost }: Spend) -> Result<()> {
        let tokens = json!({ "tokens": { "input": input, "cached": cached, "output": output } });
        let usage = UsageUpdate::new(0, 0)
            .cost(cost.map(|total| Cost::new(total, "USD")))
            .meta(Map::from_iter([("cityHall".to_owned(), tokens)]));
        self.report(SessionUpdate::UsageUpdate(usage))
    }

    async fn ask(&self, title: &str, kind: ToolKind) -> Result<bool> {
        let call = new_call(title).kind(kind);
        let call = match kind {
            ToolKind::Execute => call.raw_input(json!({ "command": title })),
            ToolKind::Fetch => call.raw_input(json!({ "url": title })),
            ToolKind::Read | ToolKind::Search | ToolKind::Edit => {
                call.locations(vec![ToolCallLocation::new(self.conversation.workspace.join(title))])
            }
            _ => call,
        };
        let request = RequestPermissionRequest::new(
            self.conversation.id.clone(),
            call.into(),
            vec![
                PermissionOption::new("allow", "Allow", PermissionOptionKind::AllowOnce),
                PermissionOption::new("deny", "Deny", PermissionOptionKind::RejectOnce),
            ],
        );
        Ok(match self.client.send_request(request).block_task().await?.outcome {
            RequestPermissionOutcome::Selected(chosen) => &*chosen.option_id.0 == "allow",
            // The turn's own cancellation is on its way.
            _ => std::future::pending().await,
        })
    }

    fn begin(&self, call: ToolCall) -> Result<ToolCallId> {
        let id = call.tool_call_id.clone();
        self.report(SessionUpdate::ToolCall(call.status(ToolCallStatus::InProgress)))?;
        Ok(id)
    }

    fn finish(&self, id: ToolCallId, succeeded: bool) -> Result<()> {
        let status = if succeeded { ToolCallStatus::Completed } else { ToolCallStatus::Failed };
        let fields = ToolCallUpdateFields::new().status(status);
        self.report(SessionUpdate::ToolCallUpdate(ToolCallUpdate::new(id, fields)))
    }

    fn report(&self, update: SessionUpdate) -> Result<()> {
        self.client
            .send_notification(SessionNotification::new(self.conversation.id.clone(), update))
    }

    fn log(&self, entry: &Value) -> Result<()> {
        let Some(path) = &self.script.log else { return Ok(()) };
        let log = fs::File::options().create(true).append(true).open(path);
        // One write, so that agents can share a log.
        log.and_then(|mut log| log.write_all(format!("{entry}\n").as_bytes()))
            .map_err(|cause| failure(format!("{}: {cause}", path.display())))
    }
}

fn new_call(title: &str) -> ToolCall {
    ToolCall::new(Uuid::new_v4().to_string(), title)
}

fn failure(message: impl Display) -> Error {
    Error::new(ErrorCode::INTERNAL_ERROR, message.to_string())
}
