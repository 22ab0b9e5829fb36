//! Codex, over its app-server protocol.

mod items;
mod rules;
mod thread;
mod turns;
mod wire;

use city_protocol::{
    Error, Result, VERSION,
    agent::Runtime,
    machine::{Account, Billing, Model},
};
use serde_json::{Value, json};
use tokio::process::Command;

use self::wire::{Wire, text};
use crate::{
    Launch, Started,
    driver::{Driver, Hangup},
    equipment::Server,
    failure,
    inquiry::{self, Inquiry, account},
    items,
    process::Process,
    role,
    running::Running,
};

const RUNTIME: &Runtime = &Runtime::Codex;

pub async fn inquire(command: Command, launch: &Launch) -> Result<Inquiry> {
    Ok(Codex::greet(command, launch).await?.1)
}

/// Has it renew a sign-in that was refused before its time.
pub async fn renew(command: Command, launch: &Launch) -> Result<()> {
    let mut codex = Codex::open(command, launch).await?;
    codex.request("account/read", json!({ "refreshToken": true })).await.map(drop)
}

pub async fn start(
    command: Command,
    launch: &Launch,
    servers: &[Server],
    resume: Option<&str>,
) -> Result<Started> {
    let trusted = rules::outrank(&command, launch)?;
    let (mut codex, inquiry, theirs) = Codex::greet(command, launch).await?;
    inquiry::check_choice(launch, &inquiry.models)?;
    let skills = codex
        .request("skills/list", json!({ "cwds": [launch.workspace.to_string_lossy()] }))
        .await?;
    let settings = thread::settings(launch, servers, &theirs, &skills, trusted);

    // As a thread opens, Codex sends its role and tools ahead to the model.
    launch.cue.given().await;
    let resumed = match resume {
        Some(id) => codex.resume(id, settings.clone()).await?.then_some(id),
        None => None,
    };
    let id = match resumed {
        Some(id) => id.to_owned(),
        None => text(&codex.request("thread/start", settings).await?["thread"]["id"]).to_owned(),
    };
    if let Some(role) = role::reminder(launch, &id, resumed.is_some()).await? {
        let content = [json!({ "type": "input_text", "text": role })];
        let message = json!({ "type": "message", "role": "developer", "content": content });
        codex.request("thread/inject_items", json!({ "threadId": id, "items": [message] })).await?;
    }

    let Codex { process, wire } = codex;
    let thread = turns::Thread::new(launch, id.clone());
    let driver = Driver::spawn(|link| thread.drive(wire, link));
    let session = Box::new(Running::new(launch, id, process, driver));
    Ok(Started { session, resumed: resumed.is_some(), terminal: None })
}

struct Codex {
    process: Process,
    wire: Wire,
}

impl Codex {
    async fn open(mut command: Command, launch: &Launch) -> Result<Self> {
        // It would fetch its maker's plugins with git as it starts.
        command.args(["app-server", "-c", "features.plugins=false"]);
        if launch.key.is_some() {
            // The sign-in below then stays in memory, and the user's own is left alone.
            command.args(["-c", r#"cli_auth_credentials_store="ephemeral""#]);
        }
        if let Some(address) = launch.inside.key_address() {
            command.arg("-c").arg(format!("openai_base_url={}", json!(address)));
            if launch.provider.is_some() {
                let provider = format!(
                    "{{ name = 'Your provider', base_url = {}, requires_openai_auth = true }}",
                    json!(address)
                );
                command.arg("-c").arg(format!("model_providers.city-hall={provider}"));
                command.args(["-c", "model_provider='city-hall'"]);
            }
        }
        let (process, pipes) =
            Process::spawn(command).map_err(|cause| failure::could_not(RUNTIME, "start", cause))?;
        let mut codex = Self { process, wire: Wire::new(pipes) };
        let hello = json!({
            "clientInfo": { "name": "city-hall", "version": VERSION },
            "capabilities": { "experimentalApi": true },
        });
        codex.request("initialize", hello).await?;
        // If it has gone, the next request says why.
        let _ = codex.wire.send(json!({ "method": "initialized" })).await;
        if let Some(key) = &launch.key {
            let key = json!({ "type": "apiKey", "apiKey": key.expose() });
            codex.request("account/login/start", key).await?;
        }
        Ok(codex)
    }

    /// Also returns the user's own settings.
    async fn greet(command: Command, launch: &Launch) -> Result<(Self, Inquiry, Value)> {
        let mut codex = Self::open(command, launch).await?;
        let signed_in = codex.request("account/read", json!({})).await?;
        let theirs = codex.request("config/read", json!({})).await?["config"].take();
        let account = payer(launch, &signed_in, &theirs)?;
        let listed = codex.request("model/list", json!({ "limit": 1000 })).await?;
        let models = models(&listed, theirs["model"].as_str());
        Ok((codex, Inquiry { account, models }, theirs))
    }

    /// False if the thread is not there.
    async fn resume(&mut self, id: &str, mut settings: Value) -> Result<bool> {
        settings["threadId"] = id.into();
        settings["excludeTurns"] = true.into();
        match self.wire.request("thread/resume", settings).await {
            Ok(reply) => Ok(reply.is_ok()),
            Err(hangup) => Err(self.gone(hangup).await),
        }
    }

    async fn request(&mut self, method: &str, params: Value) -> Result<Value> {
        match self.wire.request(method, params).await {
            Ok(reply) => reply.map_err(|it| failure::could_not(RUNTIME, "start", it.message)),
            Err(hangup) => Err(self.gone(hangup).await),
        }
    }

    async fn gone(&mut self, hangup: Hangup) -> Error {
        hangup.explain(RUNTIME, &mut self.process).await
    }
}

fn payer(launch: &Launch, signed_in: &Value, theirs: &Value) -> Result<Account> {
    if signed_in["requiresOpenaiAuth"] == false {
        let provider = text(&theirs["model_provider"]);
        return Ok(account(Billing::Unknown, format!("The provider `{provider}` in its settings")));
    }
    let own = &signed_in["account"];
    let own = own["type"].as_str().map(|kind| match kind {
        "chatgpt" => {
            let label = format!("ChatGPT {}, {}", text(&own["planType"]), text(&own["email"]));
            account(Billing::Subscription, label.trim_end_matches([',', ' ']))
        }
        "apiKey" => account(Billing::ApiKey, "Codex's own API key"),
        other => account(Billing::Unknown, format!("Your account with {other}")),
    });
    inquiry::given_key(launch).or(own).ok_or_else(|| failure::signed_out(RUNTIME))
}

/// `usual` is the model in the user's settings, which another provider may serve.
fn models(listed: &Value, usual: Option<&str>) -> Vec<Model> {
    let model = |model: &Value| Model {
        id: text(&model["model"]).to_owned(),
        name: text(&model["displayName"]).to_owned(),
        default: usual.map_or(model["isDefault"] == true, |usual| model["model"] == usual),
        efforts: items(&model["supportedReasoningEfforts"])
            .map(|effort| text(&effort["reasoningEffort"]).to_owned())
            .collect(),
    };
    let mut models: Vec<_> = items(&listed["data"]).map(model).collect();
    if let Some(id) = usual.filter(|_| !models.iter().any(|model| model.default)) {
        models.push(Model { id: id.into(), name: id.into(), default: true, efforts: Vec::new() });
    }
    models
}
