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
        /// How the app says it, where that differs.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[ts(optional)]
        pub owner: Option<Box<OwnerWording>>,
    }

    /// An error for someone with no terminal. A part that is absent is the error's own.
    #[derive(Default)]
    pub struct OwnerWording {
        /// The input's field at fault, which `message` calls "it".
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[ts(optional)]
        pub field: Option<String>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[ts(optional)]
        pub message: Option<String>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[ts(optional)]
        pub hint: Option<String>,
    }
}

impl Error {
    pub fn new(code: Code, message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self { code, message: message.into(), hint: hint.into(), owner: None }
    }

    /// What happened, for the owner. An agent's slug or a path goes in backticks, for the app to name.
    #[must_use]
    pub fn owner_message(mut self, message: impl Into<String>) -> Self {
        self.owner.get_or_insert_default().message = Some(message.into());
        self
    }

    /// What the owner can do about it in the app.
    #[must_use]
    pub fn owner_hint(mut self, hint: impl Into<String>) -> Self {
        self.owner.get_or_insert_default().hint = Some(hint.into());
        self
    }

    /// Lays the fault at a field, which the app names by its label before `message`: "It must be…".
    #[must_use]
    pub fn at(mut self, field: impl Into<String>, message: impl Into<String>) -> Self {
        self.owner.get_or_insert_default().field = Some(field.into());
        self.owner_message(message)
    }

    /// Replaces what happened, for every reader.
    #[must_use]
    pub fn with_message(mut self, message: impl Into<String>) -> Self {
        if let Some(owner) = &mut self.owner {
            (owner.field, owner.message) = (None, None);
        }
        Self { message: message.into(), ..self }
    }

    /// Replaces what to do next, for every reader.
    #[must_use]
    pub fn with_hint(mut self, hint: impl Into<String>) -> Self {
        if let Some(owner) = &mut self.owner {
            owner.hint = None;
        }
        Self { hint: hint.into(), ..self }
    }

    /// What happened, for a line that only the owner reads.
    pub fn message_for_owner(&self) -> &str {
        let own = self.owner.as_ref().filter(|it| it.field.is_none());
        own.and_then(|it| it.message.as_deref()).unwrap_or(&self.message)
    }

    /// A file operation failed. `doing` completes "Could not …", as in `"read"`.
    pub fn io(doing: &str, path: &std::path::Path, cause: impl std::fmt::Display) -> Self {
        let (path, cause) = (path.display(), cause.to_string());
        let error = Self::new(
            Code::Io,
            format!("Could not {doing} {path}: {cause}."),
            "Check that it exists, that you may use it and that the disk has room, then try again.",
        );
        // Our own causes are clauses. The rest are a parser's words, or the system's.
        if cause.starts_with("it ") {
            return error;
        }
        error.owner_message(format!("Could not {doing} {path}."))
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_error_with_no_wording_for_the_owner_is_stored_as_it_always_was() {
        let stored = r#"{"code":"io","message":"It broke.","hint":"Mend it."}"#;
        let error: Error = serde_json::from_str(stored).unwrap();
        assert_eq!(serde_json::to_string(&error).unwrap(), stored);
    }

    #[test]
    fn what_is_replaced_is_gone_from_the_owners_wording_too() {
        let error = Error::new(Code::Io, "sealed", "sealed").at("a", "sealed").owner_hint("sealed");
        let error = error.with_message("It stopped.").with_hint("Try again.");
        assert!(!serde_json::to_string(&error).unwrap().contains("sealed"));
    }
}
