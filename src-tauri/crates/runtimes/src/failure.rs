//! What the owner is told when a runtime does not work.

use std::{fmt::Display, sync::LazyLock};

use city_protocol::{Code, Error, agent::Runtime};
use regex::bytes::Regex;

use crate::action::shorten;

const CAUSE_CHARS: usize = 1_000;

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
    let mut message = format!("{} stopped unexpectedly.", name(runtime));
    if !last_words.is_empty() {
        message += &format!(" It last said: {last_words}");
    }
    Error::new(Code::Unavailable, message, "Try again. If it keeps stopping, update it.")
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
    let cause = shorten(cause.to_string().trim().trim_end_matches('.'), CAUSE_CHARS);
    Error::new(
        Code::RuntimeFailed,
        format!("{} could not {doing}: {cause}.", name(runtime)),
        "Check that it is signed in, that your plan has usage left and that the agent's model \
         exists, then try again.",
    )
}

pub fn ran_on(runtime: &Runtime) -> Error {
    Error::new(
        Code::RuntimeFailed,
        format!("{} cut its model's reply short, at the limit for one reply.", name(runtime)),
        "Ask for less at a time. A model that repeats itself is too weak: choose a larger one.",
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
