//! The one shape that every refusal and failure takes.

pub type Result<T, E = Error> = std::result::Result<T, E>;

words! {
    /// What kind of thing went wrong. Programs match on this, never on the message.
    pub enum Code {
        InvalidInput = "invalid_input",
        TooLarge = "too_large",
        UnknownCommand = "unknown_command",
        Unauthenticated = "unauthenticated",
        Forbidden = "forbidden",
        NotFound = "not_found",
        Conflict = "conflict",
        WrongState = "wrong_state",
        Sealed = "sealed",
        ReadOnly = "read_only",
        Damaged = "damaged",
        Unread = "unread",
        RuntimeMissing = "runtime_missing",
        SignedOut = "signed_out",
        TooOld = "too_old",
        RateLimited = "rate_limited",
        ContextFull = "context_full",
        Overloaded = "overloaded",
        Offline = "offline",
        NoCredit = "no_credit",
        ModelGone = "model_gone",
        AccountRefused = "account_refused",
        WriteRefused = "write_refused",
        CageFailed = "cage_failed",
        NoKeychain = "no_keychain",
        RuntimeFailed = "runtime_failed",
        Unavailable = "unavailable",
        Io = "io",
        Internal = "internal",
    }
}

wire! {
    #[derive(thiserror::Error)]
    #[error("{message} {hint}")]
    #[ts(rename = "BusError")]
    pub struct Error {
        pub code: Code,
        /// What happened, as a sentence.
        pub message: String,
        /// What to do next, as a sentence.
        pub hint: String,
    }
}

impl Error {
    pub fn new(code: Code, message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self { code, message: message.into(), hint: hint.into() }
    }

    /// A file operation failed. `doing` completes "Could not …", as in `"read"`.
    pub fn io(doing: &str, path: &std::path::Path, cause: impl std::fmt::Display) -> Self {
        Self::new(
            Code::Io,
            format!("Could not {doing} {}: {cause}.", path.display()),
            "Check that it exists, that you may use it and that the disk has room, then try again.",
        )
    }

    /// A fault of ours, which no input should be able to cause.
    pub fn internal(cause: impl std::fmt::Display) -> Self {
        Self::new(
            Code::Internal,
            format!("Something went wrong inside City Hall: {cause}."),
            "Try again. If it happens again, report it with the output of `agents-city logs`.",
        )
    }
}
