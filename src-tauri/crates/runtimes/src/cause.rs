//! Why a request to a model failed. Each runtime and provider says it in its own way.

use std::sync::LazyLock;

use city_protocol::{Code, Error, Result, agent::Runtime};
use regex::Regex;

use crate::{TurnEnd, action::shorten, failure, limit};

const QUOTED_CHARS: usize = 300;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Cause {
    ContextFull,
    NoCredit,
    ModelGone,
    ModelTooLarge,
    SignedOut,
    Limit,
    Offline,
    Overloaded,
    WriteRefused,
}

/// The first whose words or status match is the cause. Providers give 400 or 429 for several.
const SIGNS: [(Cause, &str, &[u16]); 10] = [
    // Signing in again does not mend a sign-in that could not be saved.
    (Cause::WriteRefused, "(no space left on device|read-only file system) .os error", &[]),
    (
        Cause::ContextFull,
        "(prompt|input).is.too.long|context.?(length|window|size|overflow|limit)|model token limit|\
         maximum prompt length|input token count.*exceeds|request_too_large|under the model window",
        &[413],
    ),
    (
        Cause::NoCredit,
        "billing_error|credit balance|insufficient.(quota|balance|credits?|funds)|spend.?limit|\
         credits are depleted|out of credits|payment required|\
         plan and billing details(.?$|.*platform.openai.com)",
        &[402],
    ),
    (
        Cause::ModelGone,
        "model.?not.?found|not found the model|(unknown|no such) model|model not exist|\
         not a valid model|(^|not_found_error.*)model: [^ ]+$|\
         models?[ /][^\n]{0,100}(not found|does not exist|is not supported|no longer available|\
         decommissioned|been (retired|deprecated))",
        &[],
    ),
    // Ollama gives the status of an outage for this, which no waiting mends.
    (Cause::ModelTooLarge, "requires more system memory|insufficient system resources", &[]),
    (
        Cause::SignedOut,
        "authentication_failed|api_key_invalid|invalid_grant|token refresh failed: 40|\
         could not be refreshed|re-login required|unauthorized .401",
        &[401],
    ),
    (Cause::Limit, "rate.?limit|usage.?limit|too many requests|quota|resource_exhausted", &[429]),
    (
        Cause::Offline,
        "connection.?(error|refused|reset|closed|failed)|(cannot|unable to|failed to) connect|\
         fetch failed|error sending request|stream disconnected|could not be reached|timed out|\
         socket hang up|network is unreachable|bad gateway|\\bterminated\\b|discovery failed|\
         \\be(conn(refused|reset)|notfound|ai_again|timedout|netunreach|hostunreach)\\b",
        // The gate's own answer, when it cannot reach the provider.
        &[502],
    ),
    (
        Cause::Overloaded,
        "overloaded|at capacity|high demand|service unavailable|internal.?server.?error",
        &[500, 503, 504, 529],
    ),
    (
        Cause::WriteRefused,
        "\\be(nospc|dquot|rofs|acces|perm)\\b|no space left|read-only file system|\
         readonly database|disk is full",
        &[],
    ),
];

impl Cause {
    pub fn of(status: Option<u16>, words: &str) -> Option<Self> {
        static PATTERNS: LazyLock<[Regex; SIGNS.len()]> = LazyLock::new(|| {
            SIGNS.map(|(_, it, _)| Regex::new(&format!("(?i){it}")).expect("it is valid"))
        });
        let words = words.trim();
        SIGNS.iter().zip(PATTERNS.iter()).find_map(|((cause, _, statuses), pattern)| {
            let has_status = status.is_some_and(|it| statuses.contains(&it));
            (has_status || pattern.is_match(words)).then_some(*cause)
        })
    }

    /// How a turn ends for this cause.
    pub fn end(self, runtime: &Runtime, words: &str) -> Result<TurnEnd> {
        match self {
            Self::Limit => Ok(limit::stated_in(words)),
            _ => Err(self.error(runtime, words)),
        }
    }

    pub fn error(self, runtime: &Runtime, words: &str) -> Error {
        let (name, said) = (failure::name(runtime), quoted(words));
        let (code, message, hint) = match self {
            Self::SignedOut => return failure::expired(runtime),
            Self::ContextFull => (
                Code::ContextFull,
                "This is more than the agent's model can keep in mind at once.".to_owned(),
                "Send less at a time, attach a long text as a file, or choose a larger model.",
            ),
            Self::NoCredit => (
                Code::NoCredit,
                format!("The account that pays for {name} has no credit left.{said}"),
                "Add credit on its provider's website, or let another account pay.",
            ),
            Self::ModelGone => (
                Code::ModelGone,
                format!("The agent's model is gone, or is not open to your account.{said}"),
                "Choose another model in the agent's settings.",
            ),
            Self::ModelTooLarge => (
                Code::ModelGone,
                format!("The agent's model needs more memory than its computer has free.{said}"),
                "Choose a smaller model in the agent's settings, or close other programs.",
            ),
            Self::Limit => (
                Code::RateLimited,
                format!("{name} met its provider's rate limit.{said}"),
                "Try again later.",
            ),
            Self::Offline => (
                Code::Offline,
                format!("{name} could not reach its provider."),
                "Check that this computer is online, or that a model of your own is running.",
            ),
            Self::Overloaded => (
                Code::Overloaded,
                format!("{name} found its provider overloaded, or out of order."),
                "That usually passes by itself. Another model may be less busy.",
            ),
            // The words are not quoted: they may be a dead runtime's last, and hold a sealed position.
            Self::WriteRefused => (
                Code::WriteRefused,
                format!("{name} was refused when it tried to write a file of its own."),
                "Check that the disk has room. The health check in Settings tests the rest.",
            ),
        };
        Error::new(code, message, hint)
    }
}

/// How a turn ends that failed with these words.
pub fn failed(runtime: &Runtime, status: Option<u16>, words: &str) -> Result<TurnEnd> {
    match Cause::of(status, words) {
        Some(cause) => cause.end(runtime, words),
        None => Err(failure::could_not(runtime, "finish", words)),
    }
}

/// A runtime is about to try a request again, after `seconds`.
pub struct Retry<'a> {
    pub attempt: u64,
    pub seconds: f64,
    pub cause: Cause,
    pub words: &'a str,
}

impl Retry<'_> {
    /// How the turn ends, if the runtime is to be stopped instead. The core then does the waiting.
    pub fn given_up(&self, runtime: &Runtime) -> Option<Result<TurnEnd>> {
        let limited = limit::on_retry(self.attempt, self.seconds);
        match self.cause {
            Cause::Limit => limited.map(Ok),
            Cause::NoCredit | Cause::ModelGone | Cause::ModelTooLarge | Cause::ContextFull => {
                Some(self.cause.end(runtime, self.words))
            }
            // Two retries also leave room to renew a token.
            _ => limited.map(|_| self.cause.end(runtime, self.words)),
        }
    }
}

/// What a provider said, without the JSON that some runtimes leave around it.
pub fn gist(words: &str) -> &str {
    static MESSAGE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#""message": *"((?:[^"\\]|\\.)+)""#).expect("the pattern is valid")
    });
    let inner = MESSAGE.captures(words).and_then(|found| found.get(1));
    inner.map_or(words, |it| it.as_str()).trim().trim_end_matches('.')
}

fn quoted(words: &str) -> String {
    match gist(words) {
        "" => String::new(),
        said => format!(" Its provider said: {}.", shorten(said, QUOTED_CHARS)),
    }
}

#[cfg(test)]
mod tests {
    use super::{Cause::*, *};

    #[test]
    fn each_cause_is_told_from_those_that_sound_like_it() {
        let quota = "You exceeded your current quota, please check your plan and billing details.";
        for (status, words, cause) in [
            (400, "the request exceeds the available context size", Some(ContextFull)),
            (429, "Request too large on tokens per min (TPM): Limit 30000", Some(Limit)),
            (429, quota, Some(NoCredit)),
            (
                400,
                "could not be refreshed: Read-only file system (os error 30)",
                Some(WriteRefused),
            ),
            (429, &format!("{quota} Please retry in 31s."), Some(Limit)),
            (
                429,
                &format!("{quota} Read the docs: https://platform.openai.com/docs"),
                Some(NoCredit),
            ),
            (429, &format!("{quota} Head to: https://ai.google.dev/gemini-api/docs"), Some(Limit)),
            (400, "Input is too long for requested model.", Some(ContextFull)),
            (0, "Compaction failed to bring the context under the model window", Some(ContextFull)),
            (400, "input length and `max_tokens` exceed context limit", Some(ContextFull)),
            (404, "model: claude-2.1", Some(ModelGone)),
            (400, "model: field required", None),
            (400, "acme/old is not a valid model ID", Some(ModelGone)),
            (
                500,
                "model requires more system memory (19 GiB) than is available",
                Some(ModelTooLarge),
            ),
            (0, "You've hit your usage limit. Purchase more credits or wait.", Some(Limit)),
            (404, "model \"llama3\" not found, try pulling it first", Some(ModelGone)),
            (404, "Not Found", None),
            (400, "API key not valid. API_KEY_INVALID", Some(SignedOut)),
            (502, "City Hall: api.example.com could not be reached", Some(Offline)),
            (0, "getaddrinfo ENOTFOUND api.example.com", Some(Offline)),
            (503, "Überlastet", Some(Overloaded)),
            (0, "EROFS: read-only file system, mkdir '/a'", Some(WriteRefused)),
            (400, "tools.0: unexpected field", None),
        ] {
            assert_eq!(Cause::of(Some(status), words), cause, "{words}");
        }
    }

    #[test]
    fn only_a_lost_sign_in_brings_advice_to_sign_in() {
        let others = [failure::could_not(&Runtime::Claude, "finish", "odd")];
        let errors = SIGNS.map(|(cause, ..)| cause.error(&Runtime::Claude, r#"{"message":"No."}"#));
        for error in errors.into_iter().chain(others) {
            let words = error.to_string().to_lowercase();
            assert_eq!(words.contains("sign"), error.code == Code::SignedOut, "{words}");
            assert!(!words.contains('{'), "{words}");
        }
    }
}
