//! What an ACP turn cost, and how it really ended.

use std::time::Duration;

use agent_client_protocol as acp;
use city_protocol::{Result, agent::Runtime};
use serde::Deserialize;
use serde_json::Value;

use super::{explain, kimi, turns::Conversation};
use crate::{Tokens, TurnEnd, failure, limit};

/// Kimi may answer before it has written its record.
const RECORD_DELAY: Duration = Duration::from_millis(500);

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
}

#[derive(Deserialize)]
pub struct Retry {
    attempt: u64,
    seconds: f64,
}

/// What a turn has shown of how it will end.
#[derive(Default)]
pub struct Signs {
    /// The limit at which we interrupted it.
    pub limited: Option<TurnEnd>,
    pub status: Option<i32>,
    /// Whether its tokens have been reported as it went.
    pub counted: bool,
    /// Whether it has said anything since its last tool call.
    pub replied: bool,
    pub ran_on: bool,
}

impl Retry {
    pub fn limit(&self) -> Option<TurnEnd> {
        limit::on_retry(self.attempt, self.seconds)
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
        if let Some(limited) = self.limited {
            return Ok(limited);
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
            "max_tokens" | "max_turn_requests" => {
                Err(failure::could_not(runtime, "finish", "it reached its limit for one reply"))
            }
            _ if *runtime == Runtime::Kimi && !self.replied => {
                tokio::time::sleep(RECORD_DELAY).await;
                kimi::silent_end(&of.records, &of.id.0)
            }
            _ => Ok(TurnEnd::Finished),
        }
    }

    fn failure(&self, runtime: &Runtime, cause: &acp::Error) -> Result<TurnEnd> {
        match self.status.unwrap_or(cause.code.value()) {
            401 => Err(failure::signed_out(runtime)),
            429 => {
                let wait = cause.data.as_ref().and_then(|data| data["retryAfterSeconds"].as_f64());
                Ok(wait.map_or_else(|| limit::stated_in(&cause.message), limit::after))
            }
            _ => Err(explain(runtime, "finish", cause)),
        }
    }
}
