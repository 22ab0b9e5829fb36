//! Where each runtime keeps a subscription's sign-in, and what can be told of it from outside.

use std::{
    ffi::OsStr,
    hash::{DefaultHasher, Hash, Hasher},
    path::{Path, PathBuf},
};

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use city_protocol::agent::Runtime;
use jiff::Timestamp;
use serde_json::Value;
use tokio::process::Command;

use crate::acp::setup::{folder_in, home, subfolders};

/// The runtimes renew a token this long before it runs out.
const MARGIN_SECONDS: i64 = 5 * 60;
const MAX_BYTES: u64 = 1 << 20;

pub struct Store {
    runtime: Runtime,
    /// A file, or a folder of them.
    place: PathBuf,
    /// On macOS, Claude Code's sign-in is in here. Only the time of its last change can be seen.
    keychain: Option<PathBuf>,
}

/// A sign-in at one moment. It holds no token.
#[derive(Clone, Copy)]
pub struct Look {
    /// `None` while a file is half written.
    pub mark: Option<u64>,
    /// In seconds of Unix time.
    pub expiry: Option<i64>,
}

impl Look {
    pub fn is_due(&self) -> bool {
        self.expiry.is_some_and(|it| it <= Timestamp::now().as_second() + MARGIN_SECONDS)
    }
}

fn folder(command: &Command, variable: &str) -> Option<PathBuf> {
    folder_in(command, variable).filter(|it| it.is_absolute())
}

fn claudes_folder(command: &Command) -> PathBuf {
    let moved = ["CLAUDE_SECURESTORAGE_CONFIG_DIR", "CLAUDE_CONFIG_DIR"];
    let moved = moved.iter().find_map(|name| folder(command, name));
    moved.unwrap_or_else(|| home(command).join(".claude"))
}

/// What Claude Code holds while it renews.
pub fn claudes_lock(command: &Command) -> PathBuf {
    claudes_folder(command).join(".oauth_refresh.lock")
}

impl Store {
    /// `command` is the runtime's with no cage.
    pub fn of(runtime: &Runtime, command: &Command) -> Option<Self> {
        let home = home(command);
        let within = |variable, usual| folder(command, variable).unwrap_or(home.join(usual));
        let place = match runtime {
            Runtime::Claude => claudes_folder(command).join(".credentials.json"),
            Runtime::Codex => within("CODEX_HOME", ".codex").join("auth.json"),
            Runtime::OpenCode => within("XDG_DATA_HOME", ".local/share").join("opencode/auth.json"),
            Runtime::Kimi => within("KIMI_CODE_HOME", ".kimi-code").join("credentials"),
            Runtime::Gemini => within("GEMINI_CLI_HOME", "").join(".gemini/oauth_creds.json"),
            Runtime::Acp(_) | Runtime::Terminal(_) | Runtime::External => return None,
        };
        let keychain = (cfg!(target_os = "macos") && *runtime == Runtime::Claude)
            .then(|| home.join("Library/Keychains/login.keychain-db"));
        Some(Self { runtime: runtime.clone(), place, keychain })
    }

    pub fn may_hold_subscription(&self) -> bool {
        self.keychain.is_some() || self.look().expiry.is_some()
    }

    pub fn look(&self) -> Look {
        let within =
            subfolders(&self.place).filter(|it| it.extension() == Some(OsStr::new("json")));
        let mut files: Vec<_> = within.chain([self.place.clone()]).collect();
        files.sort();
        let read: Option<Vec<_>> = files.iter().map(|file| read(file)).collect();
        let changed = self.keychain.as_ref().and_then(|it| it.metadata().ok()?.modified().ok());
        let mark = read.as_ref().map(|values| {
            let mut hasher = DefaultHasher::new();
            (values, changed).hash(&mut hasher);
            hasher.finish()
        });
        Look { mark, expiry: read.and_then(|values| self.expiry(values.first()?)) }
    }

    /// Only for those that renew as they start.
    fn expiry(&self, sign_in: &Value) -> Option<i64> {
        match self.runtime {
            Runtime::Claude => Some(sign_in["claudeAiOauth"]["expiresAt"].as_i64()? / 1_000),
            Runtime::Gemini => Some(sign_in["expiry_date"].as_i64()? / 1_000),
            Runtime::Codex => {
                let claims = sign_in["tokens"]["access_token"].as_str()?.split('.').nth(1)?;
                let claims = BASE64_URL_SAFE_NO_PAD.decode(claims).ok()?;
                serde_json::from_slice::<Value>(&claims).ok()?["exp"].as_i64()
            }
            _ => None,
        }
    }
}

/// An agent can write in Kimi's folder, so what is there may be a pipe, or endless.
fn read(file: &Path) -> Option<Value> {
    if !file.metadata().is_ok_and(|it| it.is_file() && it.len() <= MAX_BYTES) {
        return Some(Value::Null);
    }
    serde_json::from_slice(&std::fs::read(file).ok()?).ok()
}
