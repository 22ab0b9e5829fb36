//! How each dialect streams an answer, or refuses.

use std::{
    sync::atomic::{AtomicU64, Ordering},
    time::{SystemTime, UNIX_EPOCH},
};

use axum::{
    Json,
    body::Body,
    http::StatusCode,
    response::{AppendHeaders, IntoResponse, Response},
};
use city_runtimes::Tokens;
use futures_util::{StreamExt, stream::once};
use serde_json::{Value, json};

use super::{Dialect, Fault};

/// What every answer says that it took.
pub const USAGE: Tokens = Tokens { input: 100, cached: 30, output: 20 };
const PROMPT: u64 = USAGE.input + USAGE.cached;
const TOTAL: u64 = PROMPT + USAGE.output;

pub fn text(dialect: Dialect, text: &str) -> String {
    let words = text.split_inclusive(' ');
    match dialect {
        Dialect::Anthropic => {
            let deltas = words.map(|word| json!({ "type": "text_delta", "text": word }));
            anthropic(json!({ "type": "text", "text": "" }), deltas, "end_turn")
        }
        Dialect::Chat | Dialect::Kimi => chat(words.map(|word| json!({ "content": word })), "stop"),
        Dialect::Responses => {
            let mut item = json!({ "type": "message", "id": fresh_id("msg"), "role": "assistant", "content": [] });
            let added =
                event("response.output_item.added", json!({ "output_index": 0, "item": item }));
            let id = item["id"].clone();
            let delta =
                |it| json!({ "item_id": id, "output_index": 0, "content_index": 0, "delta": it });
            let deltas = words.map(|it| event("response.output_text.delta", delta(it)));
            item["content"] = json!([{ "type": "output_text", "text": text, "annotations": [] }]);
            responses(&(added + &deltas.collect::<String>()), &item)
        }
        Dialect::Gemini => gemini(words.map(|word| json!({ "text": word }))),
    }
}

pub fn call(dialect: Dialect, name: &str, input: &Value) -> String {
    let (id, arguments) = (fresh_id("toolu"), input.to_string());
    match dialect {
        Dialect::Anthropic => anthropic(
            json!({ "type": "tool_use", "id": id, "name": name, "input": {} }),
            [json!({ "type": "input_json_delta", "partial_json": arguments })],
            "tool_use",
        ),
        Dialect::Chat | Dialect::Kimi => {
            let function = json!({ "name": name, "arguments": arguments });
            let call = json!({ "index": 0, "id": id, "type": "function", "function": function });
            chat([json!({ "tool_calls": [call] })], "tool_calls")
        }
        Dialect::Responses => {
            let mut item = match name.rsplit_once("__") {
                Some((namespace, name)) => json!({
                    "type": "function_call", "namespace": namespace, "name": name, "arguments": arguments,
                }),
                // Codex's models reach its own tools through JavaScript.
                None => {
                    let code =
                        format!("const it = await tools.{name}({input}); text(it.output ?? it)");
                    json!({ "type": "custom_tool_call", "name": "exec", "input": code })
                }
            };
            item["call_id"] = id.into();
            responses("", &item)
        }
        Dialect::Gemini => gemini([json!({ "functionCall": { "name": name, "args": input } })]),
    }
}

pub fn refusal(status: u16) -> Response {
    let kind = if status == 401 { "authentication_error" } else { "invalid_request_error" };
    let error =
        json!({ "type": kind, "code": status, "message": format!("scripted error {status}") });
    let body = Json(json!({ "type": "error", "error": error }));
    (StatusCode::from_u16(status).unwrap(), body).into_response()
}

pub fn fault(dialect: Dialect, fault: Fault) -> Response {
    use Dialect::{Anthropic, Gemini, Kimi};
    let (status, kind, message) = match (fault, dialect) {
        (Fault::Cut, _) => return cut(dialect),
        (Fault::ContextFull, Anthropic) => {
            (400, "invalid_request_error", "prompt is too long: 250000 tokens > 200000 maximum")
        }
        (Fault::ContextFull, Gemini) => (
            400,
            "INVALID_ARGUMENT",
            "The input token count (2000000) exceeds the maximum (1048576).",
        ),
        (Fault::ContextFull, Kimi) => {
            (400, "invalid_request_error", "Your request exceeded model token limit: 262144")
        }
        (Fault::ContextFull, _) => {
            (400, "context_length_exceeded", "Your input exceeds the context window.")
        }
        (Fault::Overloaded, Anthropic) => (529, "overloaded_error", "Overloaded"),
        (Fault::Overloaded, _) => (503, "server_is_overloaded", "The model is overloaded."),
        (Fault::NoCredit, Anthropic) => {
            (400, "invalid_request_error", "Your credit balance is too low.")
        }
        (Fault::NoCredit, Gemini) => {
            (429, "RESOURCE_EXHAUSTED", "Your prepayment credits are depleted.")
        }
        (Fault::NoCredit, Kimi) => {
            (429, "exceeded_current_quota_error", "Suspended due to insufficient balance")
        }
        (Fault::NoCredit, _) => {
            let message = "You exceeded your current quota, please check your plan and billing \
                details. For more information on this error, read the docs: \
                https://platform.openai.com/docs/guides/error-codes/api-errors.";
            (429, "insufficient_quota", message)
        }
        (Fault::ModelGone, Anthropic) => (404, "not_found_error", "model: old"),
        (Fault::ModelGone, Gemini) => {
            (404, "NOT_FOUND", "models/old is not found for API version v1beta")
        }
        (Fault::ModelGone, Kimi) => (404, "resource_not_found_error", "Not found the model old"),
        (Fault::ModelGone, _) => (404, "model_not_found", "The model `old` does not exist."),
    };
    let code = if dialect == Gemini { json!(status) } else { json!(kind) };
    let error = json!({ "type": kind, "code": code, "status": kind, "message": message });
    let body = Json(json!({ "type": "error", "error": error }));
    (StatusCode::from_u16(status).unwrap(), body).into_response()
}

fn cut(dialect: Dialect) -> Response {
    let whole = text(dialect, "Half of an answer that never comes to its end");
    let start: String = whole.split_inclusive("\n\n").take(4).collect();
    let end = async {
        // So that the start is sent by itself.
        tokio::task::yield_now().await;
        Err(std::io::Error::other("cut"))
    };
    let pieces = once(async { Ok(start) }).chain(once(end));
    super::events(Body::from_stream(pieces))
}

/// A 429 that states its reset as each provider does.
pub fn limit(dialect: Dialect, seconds: u64) -> Response {
    let reset = SystemTime::now().duration_since(UNIX_EPOCH).unwrap().as_secs() + seconds;
    let mut headers = vec![("retry-after", seconds)];
    let mut error = json!({ "type": "rate_limit_error", "message": "scripted rate limit" });
    match dialect {
        Dialect::Responses => {
            error = json!({ "type": "usage_limit_reached", "resets_at": reset });
            headers.push(("x-codex-primary-used-percent", 100));
            headers.push(("x-codex-primary-reset-at", reset));
        }
        Dialect::Gemini => {
            let kind = "type.googleapis.com/google.rpc.RetryInfo";
            error["code"] = 429.into();
            error["details"] = json!([{ "@type": kind, "retryDelay": format!("{seconds}s") }]);
        }
        _ => {}
    }
    let body = Json(json!({ "type": "error", "error": error }));
    (StatusCode::TOO_MANY_REQUESTS, AppendHeaders(headers), body).into_response()
}

fn event(kind: &str, mut data: Value) -> String {
    data["type"] = kind.into();
    format!("event: {kind}\ndata: {data}\n\n")
}

fn anthropic(block: Value, deltas: impl IntoIterator<Item = Value>, stop_reason: &str) -> String {
    let message = json!({
        "id": fresh_id("msg"),
        "type": "message",
        "role": "assistant",
        "model": "scripted",
        "content": [],
        "usage": { "input_tokens": USAGE.input, "cache_read_input_tokens": USAGE.cached, "output_tokens": 1 },
    });
    let usage = json!({ "output_tokens": USAGE.output });
    let delta = |delta| event("content_block_delta", json!({ "index": 0, "delta": delta }));
    [
        event("message_start", json!({ "message": message })),
        event("content_block_start", json!({ "index": 0, "content_block": block })),
        deltas.into_iter().map(delta).collect(),
        event("content_block_stop", json!({ "index": 0 })),
        event("message_delta", json!({ "delta": { "stop_reason": stop_reason }, "usage": usage })),
        event("message_stop", json!({})),
    ]
    .concat()
}

fn chat(deltas: impl IntoIterator<Item = Value>, finish_reason: &str) -> String {
    let id = fresh_id("chatcmpl");
    let chunk = |choice: Value, usage: Value| {
        let data = json!({ "id": id, "object": "chat.completion.chunk", "choices": [choice], "usage": usage });
        format!("data: {data}\n\n")
    };
    let usage = json!({
        "prompt_tokens": PROMPT,
        "prompt_tokens_details": { "cached_tokens": USAGE.cached },
        "completion_tokens": USAGE.output,
        "total_tokens": TOTAL,
    });
    let deltas =
        deltas.into_iter().map(|it| chunk(json!({ "index": 0, "delta": it }), Value::Null));
    let last = chunk(json!({ "index": 0, "delta": {}, "finish_reason": finish_reason }), usage);
    format!("{}{last}data: [DONE]\n\n", deltas.collect::<String>())
}

fn responses(deltas: &str, item: &Value) -> String {
    let id = fresh_id("resp");
    let usage = json!({
        "input_tokens": PROMPT,
        "input_tokens_details": { "cached_tokens": USAGE.cached },
        "output_tokens": USAGE.output,
        "total_tokens": TOTAL,
    });
    [
        &event(
            "response.created",
            json!({ "response": { "id": id, "created_at": 1, "model": "scripted" } }),
        ),
        deltas,
        &event("response.output_item.done", json!({ "output_index": 0, "item": item })),
        &event("response.completed", json!({ "response": { "id": id, "usage": usage } })),
    ]
    .concat()
}

fn gemini(parts: impl IntoIterator<Item = Value>) -> String {
    let chunk =
        |part| json!({ "candidates": [{ "content": { "role": "model", "parts": [part] } }] });
    let mut chunks: Vec<_> = parts.into_iter().map(chunk).collect();
    if let Some(last) = chunks.last_mut() {
        last["candidates"][0]["finishReason"] = "STOP".into();
        last["usageMetadata"] = json!({
            "promptTokenCount": PROMPT,
            "cachedContentTokenCount": USAGE.cached,
            "candidatesTokenCount": USAGE.output,
            "totalTokenCount": TOTAL,
        });
    }
    chunks.iter().map(|chunk| format!("data: {chunk}\n\n")).collect()
}

fn fresh_id(prefix: &str) -> String {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    format!("{prefix}_{}", NEXT.fetch_add(1, Ordering::Relaxed))
}
