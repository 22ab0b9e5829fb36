//! The loopback server: the bus at `/bus`, the UI, and the trade of a code for a token.
//!
//! Any local program or web page can reach this port, so nothing here gives out a token for free.

mod backlog;
mod browsers;
mod connection;

use std::sync::Arc;

use axum::{
    Json, Router,
    extract::{Request, State, WebSocketUpgrade},
    http::{HeaderMap, StatusCode, Uri, header},
    middleware::{self, Next},
    response::{IntoResponse, Response},
    routing::{get, post},
    serve::ListenerExt,
};
use city_protocol::{
    Code, Error,
    agent::Token,
    city::{BrowserCode, Failure},
    frame::MAX_FRAME_BYTES,
};
use tokio::net::TcpListener;

use crate::hub::Hub;
pub use browsers::Browsers;

/// The origins of the app's own window, which differ by system.
const WINDOW_ORIGINS: [&str; 2] = ["tauri://localhost", "http://tauri.localhost"];

/// A frame over the limit is still read up to this size, so that its refusal can name its request
/// and the connection can stay. A larger one closes the connection.
const LARGEST_FRAME_READ: usize = 8 * MAX_FRAME_BYTES;

pub async fn serve(listener: TcpListener, hub: Arc<Hub>) {
    let router = Router::new()
        .route("/bus", get(bus))
        .route("/session", post(session))
        .fallback(get(page))
        .layer(middleware::from_fn_with_state(hub.clone(), only_our_own))
        .with_state(hub);
    let listener = listener.tap_io(|stream| _ = stream.set_nodelay(true));
    if let Err(error) = axum::serve(listener, router).await {
        tracing::error!("the bus failed: {error}");
    }
}

/// Turns away other sites, by their `Origin`, and names rebound to loopback, by their `Host`.
async fn only_our_own(State(hub): State<Arc<Hub>>, request: Request, next: Next) -> Response {
    if is_our_own(request.headers(), hub.port) {
        return next.run(request).await;
    }
    refusal(Code::Forbidden, "This request did not come from City Hall's own page.")
}

fn is_our_own(headers: &HeaderMap, port: u16) -> bool {
    let port = format!(":{port}");
    let is_us = |host: &str| matches!(host.strip_suffix(&port), Some("127.0.0.1" | "localhost"));
    let value = |name| headers.get(name).map(|value| value.to_str().unwrap_or_default());
    let known_origin = value(header::ORIGIN).is_none_or(|origin| {
        WINDOW_ORIGINS.contains(&origin) || origin.strip_prefix("http://").is_some_and(is_us)
    });
    known_origin && value(header::HOST).is_some_and(is_us)
}

async fn bus(State(hub): State<Arc<Hub>>, upgrade: WebSocketUpgrade) -> Response {
    (upgrade.max_message_size(LARGEST_FRAME_READ).max_frame_size(LARGEST_FRAME_READ))
        .read_buffer_size(8 * 1024)
        .on_upgrade(|socket| connection::serve(hub, socket))
}

async fn session(
    State(hub): State<Arc<Hub>>,
    headers: HeaderMap,
    Json(BrowserCode { code }): Json<BrowserCode>,
) -> Response {
    if !headers.contains_key(header::ORIGIN) {
        return refusal(Code::Forbidden, "Only a browser can trade a code for a token.");
    }
    match hub.browsers.trade(&code) {
        Some(token) => Json(Token { token }).into_response(),
        None => refusal(Code::Unauthenticated, "This address has been used, or has expired."),
    }
}

async fn page(State(hub): State<Arc<Hub>>, uri: Uri) -> Response {
    let path = match uri.path().trim_start_matches('/') {
        "" => "index.html",
        path => path,
    };
    let Some(asset) = (hub.config.page)(path) else {
        return StatusCode::NOT_FOUND.into_response();
    };
    let policy = format!(
        "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; font-src 'self'; \
         img-src 'self' data:; connect-src 'self' ws://127.0.0.1:{0} ws://localhost:{0}; \
         base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
        hub.port
    );
    let headers = [
        (header::CONTENT_TYPE, asset.mime.as_str()),
        (header::CONTENT_SECURITY_POLICY, &policy),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "same-origin"),
        (header::CACHE_CONTROL, "no-cache"),
    ];
    (headers, asset.bytes).into_response()
}

fn refusal(code: Code, message: &str) -> Response {
    let error = Error::new(code, message, "Run `agents-city hall --browser` for a new address.");
    (StatusCode::FORBIDDEN, Json(Failure { error })).into_response()
}
