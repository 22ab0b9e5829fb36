//! Whether a model on this computer can do an agent's work at all.

use city_protocol::provider::{LocalServer, ModelTrial};

use super::server::{Server, items};
use crate::prelude::*;

/// An agent's instructions and tools take about half of this, before it has read anything.
const ROOMY_CONTEXT: u32 = 16_384;
/// With less, a server cuts the agent's instructions short, or refuses every request.
const LEAST_CONTEXT: u32 = 8_192;
/// The model may first have to be loaded from disk.
const LIMIT: Duration = Duration::from_secs(300);
/// Room for a model that thinks aloud first.
const MAX_TOKENS: u32 = 1024;
const TOOL: &str = "read_document";
const DOCUMENT: &str = "lease.pdf";

/// It blocks.
pub fn run(server: &Server, kind: LocalServer, model: &str) -> Result<ModelTrial> {
    let path = json!({ "type": "string", "description": "The document's file name" });
    let parameters =
        json!({ "type": "object", "properties": { "path": path }, "required": ["path"] });
    let tool = json!({ "name": TOOL, "description": "Read a document", "parameters": parameters });
    let request = json!({
        "model": model,
        "messages": [{ "role": "user", "content": format!("Read the document {DOCUMENT} with your tool.") }],
        "tools": [{ "type": "function", "function": tool }],
        "max_tokens": MAX_TOKENS,
        "temperature": 0,
    });
    let (status, reply) = server.chat(&request, LIMIT)?;
    let said = reply["error"]["message"].as_str().or(reply["error"].as_str()).unwrap_or_default();
    let is_beyond_it = ["tool", "not support"].iter().any(|it| said.to_lowercase().contains(it));
    if status != 200 && !is_beyond_it {
        let said: String = said.chars().take(300).collect();
        return Err(Error::new(
            Code::RuntimeFailed,
            format!("{} could not run {model} (HTTP {status}). {said}", kind.name()).trim_end(),
            "Try it there first. If it is too large for this computer, choose a smaller model.",
        ));
    }
    let calls_tools = items(&reply["choices"][0]["message"]["tool_calls"]).any(is_the_call);
    let context = server.context(kind, model);
    let weakness = match context {
        _ if !calls_tools => Some(Error::new(
            Code::RuntimeFailed,
            format!(
                "{model} is too weak: asked to use one tool, it did not. Agents read and write with tools."
            ),
            "Choose a larger model, or one whose description says that it can use tools.",
        )),
        Some(tokens) if tokens < ROOMY_CONTEXT => Some(cramped(kind, model, tokens)),
        _ => None,
    };
    Ok(ModelTrial { calls_tools, context, weakness })
}

pub fn check_context(kind: LocalServer, model: &str, context: Option<u32>) -> Result<()> {
    context.filter(|&it| it < LEAST_CONTEXT).map_or(Ok(()), |it| Err(cramped(kind, model, it)))
}

fn is_the_call(call: &Value) -> bool {
    let arguments = call["function"]["arguments"].as_str().and_then(|it| it.parse::<Value>().ok());
    call["function"]["name"] == TOOL
        && arguments.is_some_and(|it| it["path"].as_str().is_some_and(|it| it.ends_with(DOCUMENT)))
}

fn cramped(kind: LocalServer, model: &str, tokens: u32) -> Error {
    let how = match kind {
        LocalServer::Ollama => "Set “Context length” to 32k in Ollama's settings",
        LocalServer::LmStudio => "Load it in LM Studio with a context length of 32768",
        LocalServer::LlamaCpp => "Start llama-server with `--ctx-size 32768`",
    };
    Error::new(
        Code::RuntimeFailed,
        format!(
            "{model} is too weak as it is set up: it keeps only {tokens} tokens in mind, and an \
             agent needs {ROOMY_CONTEXT} for its instructions and a document."
        ),
        format!("{how}, then try it again."),
    )
}
