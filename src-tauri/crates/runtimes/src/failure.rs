//! What the owner is told when a runtime does not work.

use std::{fmt::Display, sync::LazyLock};

use city_protocol::{Code, Error, agent::Runtime};
use regex::bytes::Regex;

use crate::{
    action::shorten,
    cause::{Cause, gist},
};

pub const NO_REPLY: &str = "its model gave no reply";
const CAUSE_CHARS: usize = 1_000;
/// How many of a dead runtime's last lines may name the cause. Earlier ones are mere warnings.
const LAST_LINES: usize = 12;

/// Its maker's name for a runtime.
pub fn name(runtime: &Runtime) -> &'static str {
    match runtime {
        Runtime::Claude => "Claude Code",
        Runtime::Codex => "Codex",
        Runtime::OpenCode => "OpenCode",
        Runtime::Kimi => "Kimi Code",
        Runtime::Gemini => "Gemini CLI",
        Runtime::Acp(_) | Runtime::Terminal(_) | Runtime::External => "The agent's program",
    }
}

pub fn not_installed(runtime: &Runtime, program: &str) -> Error {
    let (message, hint) = match runtime {
        Runtime::Acp(_) => (
            format!("The program `{program}` was not found on this computer."),
            "Install it, or give its full path in the agent's settings.",
        ),
        _ => (
            format!("{} is not installed on this computer.", name(runtime)),
            "Install it and sign in, or choose another runtime for this agent.",
        ),
    };
    Error::new(Code::RuntimeMissing, message, hint)
}

pub fn not_supported(runtime: &Runtime) -> Error {
    let what = match runtime {
        Runtime::Terminal(_) => "an agent in a terminal",
        Runtime::External => "an agent that joins from outside",
        _ => name(runtime),
    };
    Error::new(
        Code::RuntimeMissing,
        format!("This version of City Hall cannot start {what}."),
        "Choose another runtime for this agent.",
    )
}

pub fn signed_out(runtime: &Runtime) -> Error {
    let hint = match sign_in(runtime) {
        Some(command) => format!("Sign in with `{command}`, then try again."),
        None => "Open it and sign in to your account, then try again.".to_owned(),
    };
    Error::new(Code::SignedOut, format!("{} is not signed in.", name(runtime)), hint)
        .owner_hint("Sign in, then try again.")
}

/// For a sign-in that worked when the runtime started.
pub fn expired(runtime: &Runtime) -> Error {
    let message = format!("The sign-in of {} has expired, or was refused.", name(runtime));
    signed_out(runtime).with_message(message)
}

pub fn key_refused(runtime: &Runtime) -> Error {
    let message = format!("The API key that you gave for {} was refused.", name(runtime));
    Error::new(Code::SignedOut, message, "Check it on its provider's website, or give another.")
}

pub fn account_refused(runtime: &Runtime, cause: &str) -> Error {
    let cause = shorten(gist(cause), CAUSE_CHARS);
    let message = format!("{} does not accept this account: {cause}.", name(runtime));
    Error::new(Code::AccountRefused, message, "Give it an API key, or choose another runtime.")
}

/// A runtime has asked to change what it may only read. Its turn goes on.
pub fn read_only(title: &str) -> Error {
    let message = format!("“{title}” was refused, because the agent can only read there.");
    Error::new(
        Code::WriteRefused,
        message,
        "If it should make changes there, allow that on its page.",
    )
}

/// The command line that signs in.
pub fn sign_in(runtime: &Runtime) -> Option<&'static str> {
    match runtime {
        Runtime::Claude => Some("claude auth login"),
        Runtime::Codex => Some("codex login"),
        Runtime::OpenCode => Some("opencode auth login"),
        Runtime::Kimi => Some("kimi login"),
        Runtime::Gemini => Some("gemini"),
        Runtime::Acp(_) | Runtime::Terminal(_) | Runtime::External => None,
    }
}

pub fn died(runtime: &Runtime, last_words: &str) -> Error {
    let mut last_lines = last_words.lines().rev().take(LAST_LINES);
    if runtime.is_named() && last_lines.any(|it| Cause::of(None, it) == Some(Cause::WriteRefused)) {
        return Cause::WriteRefused.error(runtime, "");
    }
    // With a sign-in that has ended, it asks for a code on the input that carries its protocol.
    if *runtime == Runtime::Gemini && last_words.contains("Failed to authenticate with user code") {
        return expired(runtime);
    }
    let mut message = format!("{} stopped unexpectedly.", name(runtime));
    if !last_words.is_empty() {
        message += &format!(" It last said: {last_words}");
    }
    Error::new(Code::Unavailable, message, "Try again. If it keeps stopping, update it.")
        .owner_message(format!("{} stopped unexpectedly.", name(runtime)))
}

/// What a program wrote, without its colours and other orders to a terminal.
pub fn plain(written: &[u8]) -> String {
    static ESCAPE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\x1b(\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*|[ -/]*[0-~])")
            .expect("the pattern is valid")
    });
    let plain = ESCAPE.replace_all(written, b"");
    let plain = String::from_utf8_lossy(&plain);
    plain.replace(|it: char| it.is_control() && it != '\n', "").trim().to_owned()
}

pub fn too_slow(runtime: &Runtime) -> Error {
    Error::new(
        Code::RuntimeFailed,
        format!("{} took too long to start.", name(runtime)),
        "Open it to see whether it is waiting for you, then try again.",
    )
}

/// `doing` completes "could not …", as in `"finish"`.
pub fn could_not(runtime: &Runtime, doing: &str, cause: impl Display) -> Error {
    let words = cause.to_string();
    // A server that closed its connection or timed out says nothing of the provider.
    let hint = if words.contains("MCP server") {
        "Check the server's command and its grants on the agent's page, or take it away."
    } else if let Some(known) = Cause::of(None, &words) {
        return known.error(runtime, &words);
    } else {
        "Try again. If it keeps failing, choose another model for the agent, or update its runtime."
    };
    let cause = shorten(gist(&words), CAUSE_CHARS);
    let error = Error::new(
        Code::RuntimeFailed,
        format!("{} could not {doing}: {cause}.", name(runtime)),
        hint,
    );
    // Our own causes are clauses. Any other is in the program's words.
    if words == NO_REPLY || words.starts_with("it ") {
        return error;
    }
    error.owner_message(format!("{} could not {doing}.", name(runtime)))
}

pub fn ran_on(runtime: &Runtime) -> Error {
    Error::new(
        Code::RuntimeFailed,
        format!("{} cut its model's reply short, at the limit for one reply.", name(runtime)),
        "Ask for less at a time. A model that repeats itself is too weak: choose a larger one.",
    )
}

pub fn in_circles(runtime: &Runtime) -> Error {
    Error::new(
        Code::RuntimeFailed,
        format!("{} was stopped, because its model kept repeating the same steps.", name(runtime)),
        "Put the request another way. If it happens again, choose a larger model for the agent.",
    )
}

pub fn declined(runtime: &Runtime) -> Error {
    Error::new(
        Code::RuntimeFailed,
        format!("{} stopped because its model declined the request.", name(runtime)),
        "Put the request another way, or choose another model for this agent.",
    )
}

#[cfg(test)]
mod tests {
    #[test]
    fn last_words_lose_their_colours() {
        assert_eq!(super::plain(b"\x1b[31mERROR\x1b[0m full\r\nbye\n"), "ERROR full\nbye");
    }
}
