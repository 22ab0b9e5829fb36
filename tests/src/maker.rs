//! A stand-in for the makers' OAuth servers, and for the model that a subscription reaches.
//!
//! It is as strict as any could be: a refresh token works once, and so ends the access token too.
//! Google's alone works again, since Gemini CLI keeps its first whatever it is sent.

#![expect(clippy::unwrap_used, reason = "a harness fails its test by panicking")]

use std::{
    fs,
    net::TcpListener,
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
    time::Duration,
};

use axum::{
    Json, Router,
    body::Bytes,
    extract::State,
    http::{HeaderMap, Method, StatusCode, Uri, header::CONNECTION},
    response::{IntoResponse, Response},
};
use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use city_protocol::agent::Runtime;
use jiff::Timestamp;
use serde_json::{Value, json};

use crate::{
    internet::Internet,
    model::{Dialect, stream},
    vendors,
};

pub const ANSWER: &str = "Signed in.";
const LIFE_SECONDS: i64 = 10 * 24 * 60 * 60;

pub struct Maker {
    pub internet: Internet,
    account: Arc<Mutex<Account>>,
    _server: tokio::runtime::Runtime,
}

struct Account {
    runtime: Runtime,
    file: PathBuf,
    /// The number of the tokens that work.
    latest: u32,
    access: String,
    refresh: String,
    /// How often a spent refresh token was sent.
    reused: u32,
    delay: Duration,
    /// Whether the owner's terminal renews just as the next request reaches the model.
    is_overtaken: bool,
}

impl Maker {
    /// Signs the runtime in, in `home`, with a token that is about to run out.
    pub fn start(home: &Path, runtime: &Runtime) -> Self {
        vendors::choose_subscription(home, runtime);
        let file = home.join(match runtime {
            Runtime::Claude => ".claude/.credentials.json",
            Runtime::Codex => ".codex/auth.json",
            Runtime::OpenCode => ".local/share/opencode/auth.json",
            Runtime::Kimi => ".kimi-code/credentials/kimi-code.json",
            _ => ".gemini/oauth_creds.json",
        });
        let mut account = Account {
            runtime: runtime.clone(),
            file,
            latest: 0,
            access: String::new(),
            refresh: String::new(),
            reused: 0,
            delay: Duration::ZERO,
            is_overtaken: false,
        };
        // OpenCode alone waits until it has run out.
        account.sign_in(if *runtime == Runtime::OpenCode { -1 } else { 200 });

        let (account, server) =
            (Arc::new(Mutex::new(account)), tokio::runtime::Runtime::new().unwrap());
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        listener.set_nonblocking(true).unwrap();
        let internet =
            Internet::leading_to(&home.join("tmp"), Some(listener.local_addr().unwrap().port()));
        let routes = Router::new().fallback(serve).with_state(account.clone());
        server.spawn(async {
            axum::serve(tokio::net::TcpListener::from_std(listener).unwrap(), routes).await
        });
        Self { internet, account, _server: server }
    }

    /// Has it answer a renewal only this long after it has spent the token.
    pub fn answer_after(&self, delay: Duration) {
        self.account.lock().unwrap().delay = delay;
    }

    /// As the runtime does in the owner's terminal, which replaces the file.
    pub fn renew_for_the_owner(&self) {
        self.account.lock().unwrap().sign_in(LIFE_SECONDS);
    }

    pub fn renew_for_the_owner_at_the_next_request(&self) {
        self.account.lock().unwrap().is_overtaken = true;
    }

    /// Ends the sign-in, as the maker's website can.
    pub fn revoke(&self) {
        self.account.lock().unwrap().issue(LIFE_SECONDS);
    }

    pub fn renewals(&self) -> u32 {
        self.account.lock().unwrap().latest - 1
    }

    pub fn reuses(&self) -> u32 {
        self.account.lock().unwrap().reused
    }

    /// Whether the owner's own file holds the tokens that work.
    pub fn is_signed_in(&self) -> bool {
        let account = self.account.lock().unwrap();
        let text = fs::read_to_string(&account.file).unwrap_or_default();
        text.contains(&account.refresh) && text.contains(&account.access)
    }
}

impl Account {
    /// Gives the time at which the new access token runs out.
    fn issue(&mut self, seconds: i64) -> i64 {
        let expiry = Timestamp::now().as_second() + seconds;
        self.latest += 1;
        self.refresh = format!("refresh-{}-once", self.latest);
        let plan = json!({ "chatgpt_plan_type": "plus", "chatgpt_account_id": "a" });
        let claims = json!({ "exp": expiry, "jti": self.latest, "email": "a@example.com",
            "https://api.openai.com/auth": plan });
        self.access = format!("e30.{}.e30", BASE64_URL_SAFE_NO_PAD.encode(claims.to_string()));
        expiry
    }

    fn sign_in(&mut self, seconds: i64) {
        let expiry = self.issue(seconds);
        let (access, refresh, millis) = (&self.access, &self.refresh, expiry * 1_000);
        let sign_in = match self.runtime {
            Runtime::Claude => json!({ "claudeAiOauth": { "accessToken": access,
                "refreshToken": refresh, "expiresAt": millis, "subscriptionType": "max",
                "scopes": ["user:inference", "user:profile"] } }),
            Runtime::Codex => {
                json!({ "auth_mode": "chatgpt", "last_refresh": Timestamp::now().to_string(),
                "tokens": { "id_token": access, "access_token": access, "refresh_token": refresh,
                "account_id": "a" } })
            }
            Runtime::OpenCode => json!({ "openai": { "type": "oauth", "access": access,
                "refresh": refresh, "expires": millis } }),
            Runtime::Kimi => json!({ "access_token": access, "refresh_token": refresh,
                "expires_at": expiry, "expires_in": 900, "scope": "kimi-code", "token_type": "Bearer" }),
            _ => json!({ "access_token": access, "refresh_token": refresh, "expiry_date": millis }),
        };
        let draft = self.file.with_extension("new");
        fs::create_dir_all(self.file.parent().unwrap()).unwrap();
        fs::write(&draft, sign_in.to_string()).unwrap();
        fs::rename(draft, &self.file).unwrap();
    }

    fn renew(&mut self, request: &str) -> Response {
        if !request.contains(&self.refresh) {
            self.reused += 1;
            let is_codex = self.runtime == Runtime::Codex;
            let error = if is_codex {
                json!({ "code": "refresh_token_reused" })
            } else {
                json!("invalid_grant")
            };
            let status = if is_codex { StatusCode::UNAUTHORIZED } else { StatusCode::BAD_REQUEST };
            return (status, Json(json!({ "error": error }))).into_response();
        }
        let spent = self.refresh.clone();
        self.issue(LIFE_SECONDS);
        if self.runtime == Runtime::Gemini {
            self.refresh = spent;
        }
        let tokens = json!({ "access_token": self.access, "id_token": self.access,
            "refresh_token": self.refresh, "expires_in": LIFE_SECONDS, "token_type": "Bearer",
            "scope": "user:inference user:profile" });
        ([(CONNECTION, "close")], Json(tokens)).into_response()
    }

    fn answer(&mut self, path: &str, token: &str) -> Response {
        let dialect = match path.rsplit(['/', ':']).next().unwrap_or_default() {
            "messages" => Some(Dialect::Anthropic),
            "responses" => Some(Dialect::Responses),
            "completions" => Some(Dialect::Kimi),
            "streamGenerateContent" => Some(Dialect::Gemini),
            _ => None,
        };
        if dialect.is_some() && std::mem::take(&mut self.is_overtaken) {
            self.sign_in(LIFE_SECONDS);
        }
        let facts = match path.rsplit(['/', ':']).next().unwrap_or_default() {
            "tokeninfo" => json!({ "expires_in": LIFE_SECONDS, "scope": "all" }),
            "loadCodeAssist" => {
                json!({ "currentTier": { "id": "standard-tier" }, "cloudaicompanionProject": "p" })
            }
            "check" => {
                json!({ "accounts": [{ "id": "a", "account_routing_override": "NO_CONSTRAINT",
                "workspace_backend_origin": "https://chatgpt.com" }] })
            }
            _ if dialect.is_none() => return StatusCode::NOT_FOUND.into_response(),
            _ => Value::Null,
        };
        if token != self.access {
            return stream::refusal(401);
        }
        let Some(dialect) = dialect else { return Json(facts).into_response() };
        let mut events = stream::text(dialect, ANSWER);
        // For a subscription, Google wraps each piece.
        if dialect == Dialect::Gemini {
            events = events.replace("data: ", "data: {\"response\":").replace("\n\n", "}\n\n");
        }
        ([("content-type", "text/event-stream")], events).into_response()
    }
}

async fn serve(
    State(account): State<Arc<Mutex<Account>>>,
    method: Method,
    uri: Uri,
    headers: HeaderMap,
    body: Bytes,
) -> Response {
    if uri.path().ends_with("/token") {
        let (response, delay) = {
            let mut account = account.lock().unwrap();
            (account.renew(&String::from_utf8_lossy(&body)), account.delay)
        };
        tokio::time::sleep(delay).await;
        return response;
    }
    // This sends Codex from a WebSocket straight to HTTP.
    if method == Method::GET && uri.path().ends_with("/responses") {
        return StatusCode::UPGRADE_REQUIRED.into_response();
    }
    let token = headers.get("authorization").and_then(|it| it.to_str().ok()).unwrap_or_default();
    account.lock().unwrap().answer(uri.path(), token.trim_start_matches("Bearer "))
}
