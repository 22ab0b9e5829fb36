//! A model on loopback that says what a test tells it to, and keeps everything that it was sent.

#![expect(clippy::unwrap_used, reason = "a harness fails its test by panicking")]

mod reply;
mod request;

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
    http::{StatusCode, header::CONTENT_TYPE},
    response::{IntoResponse, Response},
    routing::post,
};
use futures_util::stream;
use serde_json::{Value, json};
use tokio::sync::oneshot;

pub use self::{
    reply::{Call, Reply},
    request::{Dialect, Message, Request, Role},
};

/// Dropping it fails the test if its script panicked, or called a tool that was not offered.
pub struct Model {
    url: String,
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
            post(async move |State(shared): State<Arc<Mutex<Shared>>>, Json(body): Json<Value>| {
                shared.lock().unwrap().answer(Request::new(dialect, body))
            })
        };
        let routes = Router::new()
            .route("/v1/messages", route(Dialect::Anthropic))
            .route("/v1/chat/completions", route(Dialect::Chat))
            .layer(DefaultBodyLimit::disable())
            .with_state(Arc::clone(&shared));

        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        listener.set_nonblocking(true).unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let (stop, stopped) = oneshot::channel();
        thread::spawn(move || {
            let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
            runtime.unwrap().block_on(async {
                let listener = tokio::net::TcpListener::from_std(listener).unwrap();
                tokio::spawn(axum::serve(listener, routes).into_future());
                let _ = stopped.await;
            });
        });
        Self { url, shared, _stop: stop }
    }

    pub fn url(&self) -> &str {
        &self.url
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
            let response = events(reply::text(request.dialect, "A conversation"));
            self.side_requests.push(request);
            return response;
        }
        let response = self.follow_script(&request).unwrap_or_else(|fault| {
            eprintln!("The scripted model failed: {fault}");
            self.faults.push(fault);
            refusal(400)
        });
        self.requests.push(request);
        response
    }

    fn follow_script(&mut self, request: &Request) -> Result<Response, String> {
        let reply = catch_unwind(AssertUnwindSafe(|| (self.script)(request)));
        Ok(match reply.map_err(|_| format!("its script panicked on: {}", request.prompt))? {
            Reply::Text(text) => events(reply::text(request.dialect, &text)),
            Reply::Call(call) => {
                let (name, input) = call.spelt(request.dialect);
                // Claude Code would run it all the same, though no real model could have called it.
                if !request.tools.contains(&name) {
                    return Err(format!("`{name}` was not offered, only {:?}", request.tools));
                }
                events(reply::call(request.dialect, &name, &input))
            }
            Reply::Hang => {
                events(Body::from_stream(stream::pending::<Result<String, Infallible>>()))
            }
            Reply::Error(status) => refusal(status),
        })
    }
}

fn events(body: impl Into<Body>) -> Response {
    ([(CONTENT_TYPE, "text/event-stream")], body.into()).into_response()
}

fn refusal(status: u16) -> Response {
    let kind = if status == 401 { "authentication_error" } else { "invalid_request_error" };
    let error = json!({ "type": kind, "message": format!("scripted error {status}") });
    let body = Json(json!({ "type": "error", "error": error }));
    (StatusCode::from_u16(status).unwrap(), body).into_response()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[should_panic(expected = "`city_close` was not offered")]
    fn calling_a_tool_that_was_not_offered_fails_the_test() {
        let model = Model::start(|_| Reply::city("close", json!({})));
        let body = json!({ "messages": [], "tools": [{ "function": { "name": "city_ask" } }] });
        model.shared.lock().unwrap().answer(Request::new(Dialect::Chat, body));
    }
}
