//! What an ACP turn cost, and how it really ended.

use agent_client_protocol as acp;
use city_protocol::{Result, agent::Runtime};
use serde::Deserialize;
use serde_json::Value;

use super::{explain, kimi, turns::Conversation, words_of};
use crate::{
    Tokens, TurnEnd,
    cause::{self, Cause},
    failure, limit,
};

/// What an agent may add to an update, under `_meta.cityHall`. Our OpenCode plugin does.
#[derive(Deserialize, Default)]
pub struct Note {
    pub tokens: Option<Tokens>,
    pub retry: Option<Retry>,
    /// The HTTP status that failed the turn.
    pub status: Option<i32>,
    /// Whether the model's last reply was cut at the length that it is allowed.
    #[serde(rename = "ranOn")]
    pub ran_on: Option<bool>,
    /// Whether the model keeps making calls that it has made already.
    #[serde(default)]
    pub circles: bool,
}

#[derive(Deserialize)]
pub struct Retry {
    attempt: u64,
    seconds: f64,
    message: Option<String>,
}

/// What a turn has shown of how it will end.
#[derive(Default)]
pub struct Signs {
    /// How it ends, if we have interrupted its retries.
    pub given_up: Option<Result<TurnEnd>>,
    /// When it began, in milliseconds of Unix time.
    pub began: i64,
    pub status: Option<i32>,
    /// Whether its tokens have been reported as it went.
    pub counted: bool,
    /// Whether it has said anything since its last tool call.
    pub replied: bool,
    pub has_called: bool,
    pub ran_on: bool,
}

impl Retry {
    /// With no words, or a long wait, it is a rate limit.
    pub fn given_up(&self, runtime: &Runtime) -> Option<Result<TurnEnd>> {
        let Self { attempt, seconds, ref message } = *self;
        let is_limit = message.is_none() || limit::on_retry(0, seconds).is_some();
        let words = message.as_deref().unwrap_or_default();
        let unnamed = if is_limit { Cause::Limit } else { Cause::Overloaded };
        let cause = Cause::of(None, words).unwrap_or(unnamed);
        cause::Retry { attempt, seconds, cause, words }.given_up(runtime)
    }
}

impl Signs {
    /// The tokens in the answer to the prompt, unless they are known better.
    pub fn tokens(&self, runtime: &Runtime, answer: &Value) -> Option<Tokens> {
        let usage =
            answer.get("usage").filter(|_| !self.counted && *runtime != Runtime::OpenCode)?;
        let number = |name| usage[name].as_u64().unwrap_or(0);
        let cached = number("cachedReadTokens");
        let input = match runtime {
            Runtime::Gemini => usage["inputTokens"].as_u64()?.saturating_sub(cached),
            _ => usage["inputTokens"].as_u64()?.saturating_add(number("cachedWriteTokens")),
        };
        let output = number("outputTokens").saturating_add(number("thoughtTokens"));
        Some(Tokens { input, cached, output })
    }

    pub async fn end(self, of: &Conversation, answer: acp::Result<Value>) -> Result<TurnEnd> {
        if let Some(end) = self.given_up {
            return end;
        }
        let runtime = &of.runtime;
        let answer = match answer {
            Ok(answer) => answer,
            Err(cause) => return self.failure(runtime, &cause),
        };
        match answer["stopReason"].as_str().unwrap_or_default() {
            "cancelled" => Ok(TurnEnd::Stopped),
            _ if self.ran_on => Err(failure::ran_on(runtime)),
            "refusal" => Err(failure::declined(runtime)),
            "max_tokens" if *runtime == Runtime::Gemini => Cause::ContextFull.end(runtime, ""),
            "max_tokens" | "max_turn_requests" => {
                Err(failure::could_not(runtime, "finish", "it reached its limit for one reply"))
            }
            _ if *runtime == Runtime::Kimi => {
                kimi::true_end(&of.records, &of.id.0, self.began, self.replied).await
            }
            _ if *runtime == Runtime::OpenCode && !self.replied && !self.has_called => {
                Err(failure::could_not(runtime, "finish", failure::NO_REPLY))
            }
            _ => Ok(TurnEnd::Finished),
        }
    }

    fn failure(&self, runtime: &Runtime, cause: &acp::Error) -> Result<TurnEnd> {
        // Gemini gives 500 for any failure that has no status.
        let code = Some(cause.code.value()).filter(|&it| it != 500 || *runtime != Runtime::Gemini);
        let status = self.status.or(code).and_then(|it| it.try_into().ok());
        let words = words_of(cause);
        let wait = cause.data.as_ref().and_then(|data| data["retryAfterSeconds"].as_f64());
        match (Cause::of(status, words), wait) {
            (Some(Cause::Limit), Some(seconds)) => Ok(limit::after(seconds)),
            (Some(known), _) => known.end(runtime, words),
            (None, _) if cause.code == acp::ErrorCode::AUTH_REQUIRED => {
                Err(failure::expired(runtime))
            }
            (None, _) => Err(explain(runtime, "finish", cause)),
        }
    }
}
