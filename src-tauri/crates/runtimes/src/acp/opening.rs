//! An ACP agent from its start until it has a conversation with the chosen model.

use agent_client_protocol::{
    JsonRpcRequest, UntypedMessage,
    schema::ProtocolVersion,
    v1::schema::{
        AgentCapabilities, EnvVariable, Implementation, InitializeRequest, McpServer,
        McpServerStdio,
    },
};
use city_protocol::{Error, Result, VERSION, agent::Runtime, machine::Model};
use serde_json::{Value, json};
use tokio::process::Command;

use super::{choices::Choices, connection::Connection, explain};
use crate::{
    Launch,
    equipment::Server,
    failure,
    inquiry::{check_choice, check_effort},
    process::Process,
};

/// As many models as an inquiry tries, to learn their efforts.
const TRIED: usize = 100;

pub struct Opening<'a> {
    launch: &'a Launch,
    pub process: Process,
    pub connection: Connection,
    can: AgentCapabilities,
    pub conversation: String,
    pub choices: Choices,
}

impl<'a> Opening<'a> {
    pub async fn greet(command: Command, launch: &'a Launch) -> Result<Self> {
        let runtime = &launch.runtime;
        let (mut process, pipes) =
            Process::spawn(command).map_err(|cause| failure::could_not(runtime, "start", cause))?;
        let connection = match Connection::open(pipes).await {
            Ok(connection) => connection,
            Err(hangup) => return Err(hangup.explain(runtime, &mut process).await),
        };
        let (can, conversation, choices) = Default::default();
        let mut opening = Self { launch, process, connection, can, conversation, choices };
        let hello = InitializeRequest::new(ProtocolVersion::V1)
            .client_info(Implementation::new("city-hall", VERSION));
        opening.can = opening.request(hello).await??.agent_capabilities;
        Ok(opening)
    }

    pub async fn begin(&mut self, servers: &[Server]) -> Result<()> {
        let reply = self.call("session/new", self.place(servers)).await??;
        let unnamed = || failure::could_not(&self.launch.runtime, "start", "it named no session");
        self.conversation = reply["sessionId"].as_str().ok_or_else(unnamed)?.to_owned();
        self.choices = Choices::of(&reply);
        Ok(())
    }

    /// False if the conversation is not there, or the agent cannot resume any.
    pub async fn resume(&mut self, id: &str, servers: &[Server]) -> Result<bool> {
        let method = match self.can.session_capabilities.resume {
            Some(_) => "session/resume",
            None if self.can.load_session => "session/load",
            None => return Ok(false),
        };
        let mut place = self.place(servers);
        place["sessionId"] = id.into();
        let Ok(reply) = self.call(method, place).await? else { return Ok(false) };
        (self.conversation, self.choices) = (id.to_owned(), Choices::of(&reply));
        Ok(true)
    }

    /// Deletes a conversation, if the agent can.
    pub async fn discard(&mut self, id: &str) -> Result<()> {
        self.call("session/delete", json!({ "sessionId": id })).await.map(drop)
    }

    pub async fn set_mode(&mut self, mode: &str) -> Result<()> {
        let params = json!({ "sessionId": self.conversation, "modeId": mode });
        self.call("session/set_mode", params).await?.map(drop)
    }

    pub async fn choose_model(&mut self, model: &str) -> Result<()> {
        if self.choices.model.is_some() {
            let choice =
                Launch { model: Some(model.to_owned()), effort: None, ..self.launch.clone() };
            check_choice(&choice, &self.choices.models())?;
        }
        match self.choices.model.as_ref().map(|choice| choice.option.clone()) {
            Some(None) => {
                let params = json!({ "sessionId": self.conversation, "modelId": model });
                self.call("session/set_model", params).await?.map(drop)
            }
            option => self.set(option.flatten().as_deref().unwrap_or("model"), model).await,
        }
    }

    pub async fn choose_effort(&mut self, effort: &str) -> Result<()> {
        check_effort(self.launch, &self.choices.efforts())?;
        let option = self.choices.effort.as_ref().and_then(|choice| choice.option.clone());
        self.set(&option.unwrap_or_default(), effort).await
    }

    /// An agent lists a model's efforts only once that is chosen.
    pub async fn survey(&mut self) -> Vec<Model> {
        let mut models = self.choices.models();
        for model in models.iter_mut().filter(|model| !model.default).take(TRIED) {
            if self.choose_model(&model.id).await.is_ok() {
                model.efforts = self.choices.efforts();
            }
        }
        models
    }

    async fn set(&mut self, option: &str, value: &str) -> Result<()> {
        let params = json!({ "sessionId": self.conversation, "configId": option, "value": value });
        self.choices = Choices::of(&self.call("session/set_config_option", params).await??);
        Ok(())
    }

    fn place(&self, servers: &[Server]) -> Value {
        let server = |it: &Server| {
            let env = it.env.iter().map(|(name, value)| EnvVariable::new(name, value)).collect();
            let command = it.command.to_string_lossy().into_owned();
            McpServer::Stdio(McpServerStdio::new(&it.name, command).args(it.args.clone()).env(env))
        };
        let servers: Vec<_> = servers.iter().map(server).collect();
        let mut place =
            json!({ "cwd": self.launch.workspace.to_string_lossy(), "mcpServers": servers });
        // In a git repository Kimi writes to these unasked, which only the cage would stop.
        let unsafe_to_name = self.launch.runtime == Runtime::Kimi && !self.launch.caged;
        if self.can.session_capabilities.additional_directories.is_some() && !unsafe_to_name {
            let folders = self.launch.folders.iter().map(|it| &it.path).chain(&self.launch.skills);
            let folders = folders.filter(|path| path.is_dir());
            place["additionalDirectories"] = folders.map(|it| it.to_string_lossy()).collect();
        }
        place
    }

    /// Untyped, because the library's types leave out what some agents list.
    async fn call(&mut self, method: &str, params: Value) -> Result<Result<Value>> {
        self.request(UntypedMessage::new(method, params).map_err(Error::internal)?).await
    }

    /// The outer error is the agent's death, and the inner one its refusal.
    async fn request<R: JsonRpcRequest>(&mut self, request: R) -> Result<Result<R::Response>> {
        let runtime = &self.launch.runtime;
        match self.connection.request(request).await {
            Ok(reply) => Ok(reply.map_err(|cause| explain(runtime, "start", &cause))),
            Err(hangup) => Err(hangup.explain(runtime, &mut self.process).await),
        }
    }
}
