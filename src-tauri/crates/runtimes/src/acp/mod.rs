//! Any agent that speaks the Agent Client Protocol, version 1.

mod calls;
mod choices;
mod connection;
mod ending;
pub mod gemini;
mod kimi;
pub mod opencode;
mod opening;
pub mod setup;
mod turns;

use std::time::Duration;

use agent_client_protocol::{self as acp, ErrorCode};
use city_protocol::{Error, Result, agent::Runtime};
use tokio::process::Command;

use self::{opening::Opening, turns::Conversation};
use crate::{
    Launch, Started,
    cause::Cause,
    driver::Driver,
    equipment::Server,
    failure,
    inquiry::{self, Inquiry},
    process::Process,
    role,
    running::Running,
};

const TIDY_LIMIT: Duration = Duration::from_secs(15);

pub async fn inquire(command: impl Fn() -> Result<Command>, launch: &Launch) -> Result<Inquiry> {
    let configured = configure(command()?, launch, &[]).await?;
    let home = setup::home(&configured);
    let mut opening = Opening::greet(configured, launch).await?;
    opening.begin(&[]).await?;
    if let Some(own) = opencode::in_place_of_free(launch, &opening.choices).ok().flatten() {
        opening.choose_model(&own).await?;
    }
    let usual = opening.choices.model.as_ref().map(|it| it.current.clone()).unwrap_or_default();
    let models = opening.survey().await;
    let id = opening.conversation.clone();
    let own = match launch.runtime {
        Runtime::Gemini => gemini::payer(&home),
        Runtime::Kimi => {
            opening.discard(&id).await?;
            kimi::payer(&usual)
        }
        _ => {
            drop(opening);
            if let Ok((mut process, _pipes)) = Process::spawn(opencode::discard(command()?, &id)) {
                process.end(TIDY_LIMIT, || ()).await;
            }
            opencode::payer(&usual)
        }
    };
    Ok(Inquiry { account: inquiry::given_key(launch).unwrap_or(own), models })
}

pub async fn start(
    command: Command,
    launch: &Launch,
    servers: &[Server],
    resume: Option<&str>,
) -> Result<Started> {
    let command = configure(command, launch, servers).await?;
    let records = kimi::records(&command, launch);
    let mut opening = Opening::greet(command, launch).await?;
    let resumed = match resume {
        Some(id) if launch.runtime == Runtime::Kimi => {
            resume_kimi(&mut opening, id, servers).await?
        }
        Some(id) => opening.resume(id, servers).await?,
        None => false,
    };
    if !resumed {
        opening.begin(servers).await?;
    }
    let in_place = opencode::in_place_of_free(launch, &opening.choices)?;
    let in_place = opencode::own_model(launch).or(in_place);
    let mut model = in_place.as_deref().or(launch.model.as_deref());
    if launch.runtime == Runtime::Kimi {
        // The user's settings may start it in a mode that asks nothing.
        opening.set_mode("default").await?;
        model = kimi::model(launch);
    }
    if let Some(model) = model {
        opening.choose_model(model).await?;
    }
    if let Some(effort) = &launch.effort {
        opening.choose_effort(effort).await?;
    }

    let Opening { process, connection, conversation: id, .. } = opening;
    let preface = match launch.runtime {
        Runtime::OpenCode | Runtime::Gemini => None,
        Runtime::Kimi => role::reminder(launch, &id, resumed).await?,
        _ => Some(launch.instructions.clone()).filter(|role| !role.is_empty()),
    };
    let (runtime, workspace) = (launch.runtime.clone(), launch.workspace.clone());
    let conversation = Conversation { id: id.clone().into(), runtime, workspace, preface, records };
    let driver = Driver::spawn(|link| turns::drive(connection, link, conversation));
    Ok(Started {
        session: Box::new(Running::new(launch, id, process, driver)),
        resumed,
        terminal: None,
    })
}

async fn configure(command: Command, launch: &Launch, servers: &[Server]) -> Result<Command> {
    match launch.runtime {
        Runtime::OpenCode => opencode::configure(command, launch, servers).await,
        Runtime::Kimi => kimi::configure(command, launch, servers),
        Runtime::Gemini => gemini::configure(command, launch, servers),
        _ => Ok(command),
    }
}

/// Kimi takes folders only for a new conversation, and shares them with the others in its process.
async fn resume_kimi(opening: &mut Opening<'_>, id: &str, servers: &[Server]) -> Result<bool> {
    opening.begin(&[]).await?;
    let spare = opening.conversation.clone();
    let resumed = opening.resume(id, servers).await?;
    opening.discard(&spare).await?;
    Ok(resumed)
}

fn explain(runtime: &Runtime, doing: &str, cause: &acp::Error) -> Error {
    let words = words_of(cause);
    if cause.code != ErrorCode::AUTH_REQUIRED {
        // Some agents pass on the HTTP status as the code.
        let is_refused = cause.code.value() == 401;
        let other = || failure::could_not(runtime, doing, words);
        return if is_refused { failure::signed_out(runtime) } else { other() };
    }
    // Gemini gives this code for whatever goes wrong as it signs in.
    match Cause::of(None, words) {
        Some(known) => known.error(runtime, words),
        None if *runtime == Runtime::Gemini && !gemini::wants_sign_in(words) => {
            failure::account_refused(runtime, words)
        }
        None => failure::signed_out(runtime),
    }
}

fn words_of(cause: &acp::Error) -> &str {
    let detail = cause.data.as_ref().and_then(|data| data.as_str().or(data["details"].as_str()));
    detail.unwrap_or(cause.message.trim_start_matches("Internal error: "))
}

#[cfg(test)]
mod tests {
    use city_protocol::Code;
    use serde_json::json;

    use super::*;

    #[test]
    fn gemini_asks_for_a_sign_in_only_when_one_would_help() {
        let refused = "This account requires setting the GOOGLE_CLOUD_PROJECT env var";
        for (message, code, says) in [
            ("Authentication required", Code::SignedOut, "not signed in"),
            (refused, Code::AccountRefused, refused),
            ("getaddrinfo ENOTFOUND oauth2.googleapis.com", Code::Offline, "could not reach"),
        ] {
            let cause = serde_json::from_value(json!({ "code": -32000, "message": message }));
            let error = explain(&Runtime::Gemini, "start", &cause.unwrap());
            assert!(error.code == code && error.message.contains(says), "{error:?}");
        }
    }
}
