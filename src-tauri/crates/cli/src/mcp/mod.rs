//! The bus's commands as MCP tools, for one agent, on standard input and output.

mod agora;
mod polis;
pub mod schema;

use city_client::Client;
use city_protocol::{
    Actor, Code, ConversationId, Error, Nothing, Result, VERSION,
    commands::{ALL, CitiesCurrent, CityStatus, Declaration, MailboxRead},
    document::Picture,
};
use clap::{Args, ValueEnum};
use rmcp::{
    ErrorData, RoleServer, ServerHandler, ServiceExt,
    model::{
        CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation,
        ListResourcesResult, ListToolsResult, PaginatedRequestParams, ReadResourceRequestParams,
        ReadResourceResponse, ReadResourceResult, ServerCapabilities, ServerConfig, Tool,
    },
    service::{RequestContext, ServerInitializeError},
};
use serde_json::Value;

use crate::{context::Context, layout::joined, report::Report};

#[derive(Debug, Args)]
pub struct Mcp {
    /// The set of tools to offer
    #[arg(long, value_enum, default_value_t = Toolset::City)]
    toolset: Toolset,
    /// The tools that the core knows its agent to have no use for
    #[arg(long, hide = true)]
    without: Vec<String>,
}

#[derive(Debug, Clone, Copy, ValueEnum)]
enum Toolset {
    /// The city's own
    City,
    /// Those of Polis Protocol. A client acts as the external agent that it names
    Polis,
    /// Those of Agora, for motions
    Agora,
}

enum Server {
    City(CityTools),
    Polis(polis::Polis),
    Agora(Client),
}

impl Mcp {
    pub async fn run(self, context: &Context) -> Result<Report> {
        let server = match self.toolset {
            Toolset::City => {
                let tools = CityTools::of_caller(context).await?;
                Server::City(CityTools { without: self.without, ..tools })
            }
            Toolset::Polis => Server::Polis(polis::Polis::start(context).await?),
            Toolset::Agora => Server::Agora(CityTools::of_caller(context).await?.client),
        };
        match server.serve(rmcp::transport::stdio()).await {
            Ok(running) => drop(running.waiting().await.map_err(Error::internal)?),
            Err(ServerInitializeError::ConnectionClosed(_)) => {}
            Err(cause) => {
                return Err(Error::new(
                    Code::InvalidInput,
                    format!("The MCP client could not be served: {cause}."),
                    "Have an MCP client start this command, and speak to it on standard input.",
                ));
            }
        }
        Ok(Report::silent())
    }
}

struct CityTools {
    client: Client,
    actor: Actor,
    launched: bool,
    without: Vec<String>,
}

impl CityTools {
    async fn of_caller(context: &Context) -> Result<Self> {
        if context.token.is_none() && context.acting_as.is_none() {
            return Err(not_for_the_owner());
        }
        let client = context.client().await?;
        let welcome = client.welcome().clone();
        match &context.acting_as {
            Some(agent) => Self::acting_for(agent, client).await,
            None if welcome.actor == Actor::Owner => Err(not_for_the_owner()),
            None => {
                let (actor, launched) = (welcome.actor, welcome.launched);
                Ok(Self { client, actor, launched, without: Vec::new() })
            }
        }
    }

    async fn acting_for(name: &str, client: Client) -> Result<Self> {
        // The core refuses this unless the caller is the owner and the agent is external.
        client.call::<MailboxRead>(&Nothing {}).await?;
        // Selecting another city later must not move an editor that is already at work.
        let client = client.in_city(client.call::<CitiesCurrent>(&Nothing {}).await?.id.as_str());
        let city = client.as_itself().call::<CityStatus>(&Nothing {}).await?;
        let name = name.trim().to_lowercase();
        let agents = || city.agents.iter().chain([&city.seat]).map(|status| &status.agent);
        let agent = agents()
            .find(|agent| agent.slug.as_str() == name)
            .or_else(|| agents().find(|agent| agent.name.to_lowercase() == name))
            .ok_or_else(|| {
                let slugs = joined(agents().map(|agent| &agent.slug));
                Error::new(
                    Code::NotFound,
                    format!("No agent is `{name}`."),
                    format!("Use: {slugs}."),
                )
            })?;
        let actor = Actor::Agent(agent.slug.clone());
        Ok(Self { actor, launched: false, client, without: Vec::new() })
    }

    async fn call(&self, tool: &str, input: Value) -> Result<Value> {
        // A tool that was not offered goes to the core too, whose refusal says why.
        match ALL.iter().find(|command| command.tool == Some(tool)) {
            Some(command) => self.client.call_raw(command.name, input).await,
            None => Err(no_tool(tool, self.tools())),
        }
    }

    fn tools(&self) -> impl Iterator<Item = Tool> {
        tools_of(&self.actor, self.launched, self.client.welcome().conversation.as_ref())
            .filter(|tool| self.without.iter().all(|name| *name != tool.name))
    }
}

fn no_tool(name: &str, offered: impl IntoIterator<Item = Tool>) -> Error {
    let hint = format!("Use one of: {}.", joined(offered.into_iter().map(|tool| tool.name)));
    Error::new(Code::UnknownCommand, format!("There is no tool `{name}`."), hint)
}

fn not_for_the_owner() -> Error {
    Error::new(
        Code::Forbidden,
        "`mcp` serves one agent, and never with the owner's authority.",
        "Add an agent with `agents-city agents add NAME --runtime external`, then run \
         `agents-city mcp --as NAME`, or set AGENTS_CITY_TOKEN to its token.",
    )
}

fn tools_of(
    actor: &Actor,
    launched: bool,
    conversation: Option<&ConversationId>,
) -> impl Iterator<Item = Tool> {
    let tool = move |command: &Declaration| {
        let mut schema = schema::compact(command.schema());
        schema.shift_remove("description");
        let is_in_task = conversation.is_some_and(|it| it.task().is_some());
        schema::shorten(&mut schema, is_in_task.then_some("taskId"));
        Some(Tool::new(command.tool?, command.about(), schema))
    };
    let admitted = ALL.iter().filter(move |command| command.who.admits(actor, launched));
    admitted.filter(move |command| command.is_offered_in(conversation)).filter_map(tool)
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        let tools = ServerCapabilities::builder().enable_tools();
        let is_polis = matches!(self, Self::Polis(_));
        ServerConfig::new(if is_polis { tools.enable_resources().build() } else { tools.build() })
            .with_server_info(Implementation::new("agents-city", VERSION))
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(match self {
            Self::City(city) => city.tools().collect(),
            Self::Polis(_) => polis::tools(),
            Self::Agora(_) => agora::tools(),
        }))
    }

    async fn list_resources(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListResourcesResult, ErrorData> {
        let resources = matches!(self, Self::Polis(_)).then(polis::resources);
        Ok(ListResourcesResult::with_all_items(resources.unwrap_or_default()))
    }

    async fn read_resource(
        &self,
        request: ReadResourceRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<ReadResourceResponse, ErrorData> {
        let Self::Polis(polis) = self else {
            return Err(ErrorData::resource_not_found("This toolset has no resources.", None));
        };
        match polis.unless_private(polis.read(&request.uri)).await {
            Ok(contents) => Ok(ReadResourceResult::new(vec![contents]).into()),
            Err(error) => Err(ErrorData::resource_not_found(error.to_string(), None)),
        }
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let input = request.arguments.unwrap_or_default().into();
        let reply = match self {
            Self::City(city) => city.call(&request.name, input).await,
            Self::Polis(polis) => polis.unless_private(polis.call(&request.name, input)).await,
            Self::Agora(client) => agora::call(client, &request.name, input).await,
        };
        // A model reads a result, and may never see a protocol error.
        Ok(CallToolResponse::from(match reply {
            Ok(reply) => CallToolResult::success(contents(reply)),
            Err(error) => CallToolResult::error(vec![ContentBlock::text(error.to_string())]),
        }))
    }
}

/// A picture goes as an image of its own, which a model sees and does not read as letters.
fn contents(mut reply: Value) -> Vec<ContentBlock> {
    let picture = reply.as_object_mut().and_then(|fields| fields.shift_remove("picture"));
    let picture = picture.and_then(|picture| serde_json::from_value(picture).ok());
    let image = picture.map(|Picture { mime, base64 }| ContentBlock::image(base64, mime));
    [ContentBlock::text(reply.to_string())].into_iter().chain(image).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What a model that follows the schema sends, with every field or only with those required.
    fn sample(schema: &Value, name: &str, is_full: bool) -> Value {
        let ids = [
            ("deliberation", "delib_1"),
            ("request", "floor_1"),
            ("motion", "m-1"),
            ("handoff", "h-1"),
            ("envelope", "env_1"),
            ("parent", "delib_1"),
            ("replyTo", "letter_1"),
            ("before", "letter_1"),
        ];
        match schema["type"].as_str().unwrap_or_else(|| panic!("`{name}` has no type")) {
            _ if schema["enum"].is_array() => schema["enum"][0].clone(),
            "string" => ids.iter().find(|it| name.starts_with(it.0)).map_or("a", |it| it.1).into(),
            "integer" | "number" => 1.into(),
            "boolean" => true.into(),
            "array" => vec![sample(&schema["items"], name, is_full)].into(),
            _ => {
                let (required, fields) =
                    (schema::texts(&schema["required"]), schema["properties"].as_object());
                let wanted =
                    fields.into_iter().flatten().filter(|it| is_full || required.contains(it.0));
                Value::Object(
                    wanted.map(|(name, it)| (name.clone(), sample(it, name, is_full))).collect(),
                )
            }
        }
    }

    #[test]
    fn what_a_schema_asks_for_is_what_its_command_takes() {
        let mut faults = Vec::new();
        for command in ALL.iter().filter(|command| command.tool.is_some()) {
            for is_full in [false, true] {
                let input = sample(&schema::compact(command.schema()).into(), "", is_full);
                let read = city_protocol::commands::CityCall::read(command.name, input);
                faults.extend(read.err().map(|why| format!("{}: {why}", command.name)));
            }
        }
        assert_eq!(faults, [""; 0]);
    }

    #[test]
    fn no_tool_has_a_union_which_some_models_refuse() {
        let member = Actor::Agent("writer".parse().unwrap());
        for tool in tools_of(&Actor::seat(), false, None).chain(tools_of(&member, false, None)) {
            let schema = serde_json::to_string(&tool.input_schema).unwrap();
            for union in ["anyOf", "oneOf", "null", "$ref"] {
                assert!(!schema.contains(union), "{}: {schema}", tool.name);
            }
        }
    }
}
