//! What the owner should know: the inbox over all cities, what they missed, and the core's log.

mod away;
mod inbox;

use std::{
    fs::File,
    io::{self, Read, Seek, SeekFrom},
};

use city_protocol::{
    Command,
    agent::AgentStatus,
    city::Overview,
    commands::OverviewCall,
    frame::{self, Request},
    overview::LogEnd,
};

use crate::{
    city::{CityHandle, Credential},
    hub::{Hub, blocking},
    prelude::*,
};

const LINE_CHARS: usize = 200;
const LOG_BYTES: u64 = 16 * 1024;

pub async fn answer(
    hub: Arc<Hub>,
    owner: Slug,
    city: Option<String>,
    call: OverviewCall,
) -> Result<Json> {
    match call {
        OverviewCall::InboxGet(_, reply) => reply.with(inbox::gather(&hub, &owner).await?),
        OverviewCall::AwayGet(_, reply) => {
            reply.with(away::sum_up(&hub, &hub.city(&owner, city).await?).await?)
        }
        OverviewCall::AwaySeen(_, reply) => {
            away::note_seen(&hub, &hub.city(&owner, city).await?).await?;
            reply.with(Nothing {})
        }
        OverviewCall::HealthCheck(input, reply) => {
            reply.with(crate::health::check(&hub, &owner, city, &input).await?)
        }
        OverviewCall::CoreLog(_, reply) => {
            let path = frame::log_path(&hub.config.home);
            let read = move || match last_lines(&path) {
                Err(cause) if cause.kind() != io::ErrorKind::NotFound => {
                    Err(Error::io("read", &path, cause))
                }
                lines => Ok(LogEnd { lines: lines.unwrap_or_default(), path }),
            };
            reply.with(blocking(read).await?)
        }
    }
}

/// Puts a repeatable command to a city's writer, which keeps from the owner what is sealed.
pub async fn ask<C: Command>(city: &CityHandle, input: C::Input) -> Result<C::Reply> {
    let input = serde_json::to_value(input).map_err(Error::internal)?;
    let command = C::NAME.to_owned();
    let request =
        Request { id: String::new(), command, city: None, acting_as: None, sync: None, input };
    serde_json::from_str(city.request(Credential::Owner, request).await?.get())
        .map_err(Error::internal)
}

/// The chair, then the agents.
pub fn everyone(overview: &Overview) -> impl Iterator<Item = &AgentStatus> {
    [&overview.seat].into_iter().chain(&overview.agents)
}

fn last_lines(path: &Path) -> io::Result<Vec<String>> {
    let mut log = File::open(path)?;
    let start = log.seek(SeekFrom::Start(log.metadata()?.len().saturating_sub(LOG_BYTES)))?;
    let mut bytes = Vec::new();
    log.read_to_end(&mut bytes)?;
    let cut_short = usize::from(start > 0);
    Ok(String::from_utf8_lossy(&bytes).lines().skip(cut_short).map(str::to_owned).collect())
}

/// How a text begins, with no line break or control character in it.
fn one_line(text: &str) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control());
    let mut all = words.filter(|it| !it.is_empty()).flat_map(|it| " ".chars().chain(it.chars()));
    let start: String = all.by_ref().skip(1).take(LINE_CHARS).collect();
    if all.next().is_some() { start + "…" } else { start }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_is_one_line_and_short() {
        assert_eq!(one_line("\n a\r\n\tb\u{1b}\u{2028}c "), "a b c");
        assert_eq!(one_line(&"ż".repeat(LINE_CHARS)), "ż".repeat(LINE_CHARS));
        assert_eq!(one_line(&"ż".repeat(999)), "ż".repeat(LINE_CHARS) + "…");
    }
}
