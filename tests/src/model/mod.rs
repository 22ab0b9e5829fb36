//! A model on loopback that says what a test tells it to, and keeps everything that it was sent.

#![expect(clippy::unwrap_used, reason = "a harness fails its test by panicking")]

mod call;
mod reply;
mod request;
pub(crate) mod stream;

use std::{
    convert::Infallible,
    net::TcpListener,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{Arc, Mutex},
    thread,
};

use axum::{
    Json, Router,
    body::Body,
    extract::{DefaultBodyLimit, State},
    http::{
        HeaderMap, StatusCode, Uri,
        header::{CONTENT_TYPE, HOST},
    },
    response::{IntoResponse, Response},
    routing::post,
};
use futures_util::stream::pending;
use serde_json::Value;
use tokio::sync::oneshot;

pub use self::{
    call::Call,
    reply::{Fault, Reply},
    request::{Dialect, Message, Request, Role},
    stream::USAGE,
};

const GEMINI: &str = "/v1beta/models/";

/// Dropping it fails the test if its script panicked, or called a tool that was not offered.
pub struct Model {
    url: String,
    port: u16,
    shared: Arc<Mutex<Shared>>,
    _stop: oneshot::Sender<()>,
}

struct Shared {
    script: Box<dyn FnMut(&Request) -> Reply + Send>,
    requests: Vec<Request>,
    side_requests: Vec<Request>,
    faults: Vec<String>,
}

impl Model {
    /// Serves on a thread of its own, so the test may block. `script` gets one request at a time.
    pub fn start(script: impl FnMut(&Request) -> Reply + Send + 'static) -> Self {
        let shared = Arc::new(Mutex::new(Shared {
            script: Box::new(script),
            requests: Vec::new(),
            side_requests: Vec::new(),
            faults: Vec::new(),
        }));
        let route = |dialect| {
            post(
                async move |State(shared): State<Arc<Mutex<Shared>>>,
                            uri: Uri,
                            headers: HeaderMap,
                            Json(mut body): Json<Value>| {
                    if let Some((model, _)) = uri.path().trim_start_matches(GEMINI).split_once(':')
                    {
                        body["model"] = model.into();
                    }
                    let is_kimis = headers.get(HOST).is_some_and(|it| it == "api.moonshot.ai");
                    let dialect = if is_kimis { Dialect::Kimi } else { dialect };
                    shared
                        .lock()
                        .unwrap()
                        .answer(Request { key: key(&headers), ..Request::new(dialect, body) })
                },
            )
        };
        let routes = Router::new()
            .route("/v1/messages", route(Dialect::Anthropic))
            .route("/v1/chat/completions", route(Dialect::Chat))
            .route("/kimi/v1/chat/completions", route(Dialect::Kimi))
            // Codex tries a WebSocket first, and this status sends it straight to HTTP.
            .route("/v1/responses", route(Dialect::Responses).get(StatusCode::UPGRADE_REQUIRED))
            .route(&format!("{GEMINI}{{call}}"), route(Dialect::Gemini))
            .layer(DefaultBodyLimit::disable())
            .with_state(Arc::clone(&shared));

        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        listener.set_nonblocking(true).unwrap();
        let port = listener.local_addr().unwrap().port();
        let url = format!("http://127.0.0.1:{port}");
        let (stop, stopped) = oneshot::channel();
        thread::spawn(move || {
            let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
            runtime.unwrap().block_on(async {
                let listener = tokio::net::TcpListener::from_std(listener).unwrap();
                tokio::spawn(axum::serve(listener, routes).into_future());
                let _ = stopped.await;
            });
        });
        Self { url, port, shared, _stop: stop }
    }

    pub fn url(&self) -> &str {
        &self.url
    }

    pub fn port(&self) -> u16 {
        self.port
    }

    /// Every request that reached the script, in order.
    pub fn requests(&self) -> Vec<Request> {
        self.shared.lock().unwrap().requests.clone()
    }

    /// The requests without tools, such as for a conversation's title, which the script never sees.
    pub fn side_requests(&self) -> Vec<Request> {
        self.shared.lock().unwrap().side_requests.clone()
    }

    /// What will fail the test, for one that would rather not wait.
    pub fn faults(&self) -> Vec<String> {
        self.shared.lock().unwrap().faults.clone()
    }
}

impl Drop for Model {
    fn drop(&mut self) {
        let faults = self.faults();
        assert!(faults.is_empty() || thread::panicking(), "The scripted model failed: {faults:#?}");
    }
}

impl Shared {
    fn answer(&mut self, request: Request) -> Response {
        if request.tools.is_empty() {
            let response = events(stream::text(request.dialect, "A conversation"));
            self.side_requests.push(request);
            return response;
        }
        let response = self.follow_script(&request).unwrap_or_else(|fault| {
            eprintln!("The scripted model failed: {fault}");
            self.faults.push(fault);
            stream::refusal(400)
        });
        self.requests.push(request);
        response
    }

    fn follow_script(&mut self, request: &Request) -> Result<Response, String> {
        let reply = catch_unwind(AssertUnwindSafe(|| (self.script)(request)));
        Ok(match reply.map_err(|_| format!("its script panicked on: {}", request.prompt))? {
            Reply::Text(text) => events(stream::text(request.dialect, &text)),
            Reply::Call(call) => {
                let forbidden = call.forbidden();
                let (name, input) = call.spelt(request);
                // Claude Code and Codex would run it all the same, though no real model could have called it.
                if !request.tools.contains(&name) {
                    return Err(format!("`{name}` was not offered, only {:?}", request.tools));
                }
                if let Some(why) = forbidden {
                    return Err(format!("the schema of `{name}` forbids that: {why}"));
                }
                events(stream::call(request.dialect, &name, &input))
            }
            Reply::Hang => events(Body::from_stream(pending::<Result<String, Infallible>>())),
            Reply::Limit(seconds) => stream::limit(request.dialect, seconds),
            Reply::Fault(fault) => stream::fault(request.dialect, fault),
            Reply::Error(status) => stream::refusal(status),
        })
    }
}

fn key(headers: &HeaderMap) -> String {
    let names = ["x-api-key", "x-goog-api-key", "authorization"];
    let key = names.iter().find_map(|&name| headers.get(name)?.to_str().ok());
    key.unwrap_or_default().trim_start_matches("Bearer ").to_owned()
}

fn events(body: impl Into<Body>) -> Response {
    ([(CONTENT_TYPE, "text/event-stream")], body.into()).into_response()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    #[should_panic(expected = "`input.rows[0][0]` must be of type string")]
    fn sending_what_a_schema_forbids_fails_the_test() {
        let input = json!({ "path": "a/b.xlsx", "rows": [[1]] });
        let model = Model::start(move |_| Reply::city("documents_save", input.clone()));
        let tools = json!([{ "function": { "name": "city_documents_save" } }]);
        let body = json!({ "messages": [], "tools": tools });
        model.shared.lock().unwrap().answer(Request::new(Dialect::Chat, body));
    }

    #[test]
    #[should_panic(expected = "`city_close` was not offered")]
    fn calling_a_tool_that_was_not_offered_fails_the_test() {
        let model = Model::start(|_| Reply::city("close", json!({})));
        let body = json!({ "messages": [], "tools": [{ "function": { "name": "city_ask" } }] });
        model.shared.lock().unwrap().answer(Request::new(Dialect::Chat, body));
    }
}
