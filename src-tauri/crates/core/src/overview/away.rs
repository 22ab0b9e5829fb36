//! What happened in a city after the owner last looked. It is read from the records alone.

use std::{collections::HashSet, fs};

use city_protocol::{
    change::ListChanges,
    commands::{ChangesList, CityStatus, CommitteeList},
    committee::ListCommittees,
    conversation::Outcome,
    overview::{Away, AwayAnswer, AwayFailure},
};
use city_store::{
    database::{Mail, Mark, Recent},
    files,
};
use serde::{Deserialize, Serialize};

use super::{ask, everyone, one_line};
use crate::{
    city::CityHandle,
    hub::{Hub, blocking},
    now,
    prelude::*,
};

const SEEN_FILE: &str = "seen.json";

#[derive(Serialize, Deserialize)]
struct Seen {
    at: Time,
    mark: Mark,
}

pub async fn note_seen(hub: &Hub, city: &CityHandle) -> Result<()> {
    let overview = ask::<CityStatus>(city, Nothing {}).await?;
    let working = everyone(&overview).filter(|it| it.turn.is_some());
    let working: Vec<_> = working.map(|it| it.agent.slug.clone()).collect();
    let folder = hub.private_folder(&city.location().id);
    blocking(move || {
        let seen = Seen { at: now(), mark: Recent::open(&folder)?.mark(&working)? };
        let json = serde_json::to_vec(&seen).map_err(Error::internal)?;
        files::write_private(&folder.join(SEEN_FILE), &json)
    })
    .await
}

pub async fn sum_up(hub: &Hub, city: &CityHandle) -> Result<Option<Away>> {
    let folder = hub.private_folder(&city.location().id);
    let read = blocking(move || {
        // An owner who has never looked has not been away.
        let stored = fs::read(folder.join(SEEN_FILE)).unwrap_or_default();
        let Ok(Seen { at, mark }) = serde_json::from_slice(&stored) else { return Ok(None) };
        let recent = Recent::open(&folder)?;
        Ok(Some((at, recent.ended_since(&mark)?, recent.spend_since(&mark)?)))
    });
    let Some((since, ended, spend)) = read.await? else { return Ok(None) };

    let moved = ListCommittees { since: Some(since), ..ListCommittees::default() };
    let mut decisions = ask::<CommitteeList>(city, moved).await?;
    decisions.retain(|it| it.outcome.is_some() || it.status.is_over());
    let made = ListChanges { since: Some(since), ..ListChanges::default() };
    let mut changes = ask::<ChangesList>(city, made).await?;
    changes.retain(|change| change.undone < change.files);
    let (answers, failures) = (answers(&ended), failures(&ended));
    let happened = answers.len() + decisions.len() + changes.len() + failures.len() > 0;
    Ok(happened.then_some(Away { since, answers, decisions, changes, failures, spend }))
}

fn answers(ended: &[(Mail, Outcome)]) -> Vec<AwayAnswer> {
    let mut told = HashSet::new();
    let answers = ended.iter().filter_map(|(mail, outcome)| {
        let Outcome::Done { text } = outcome else { return None };
        let (agent, conversation) = (&mail.to, &mail.conversation);
        let counts = conversation.is_with_owner() && !text.trim().is_empty();
        (counts && told.insert((agent, conversation))).then(|| AwayAnswer {
            agent: agent.clone(),
            conversation: conversation.clone(),
            excerpt: one_line(text),
        })
    });
    answers.collect()
}

fn failures(ended: &[(Mail, Outcome)]) -> Vec<AwayFailure> {
    let mut told = HashSet::new();
    let failures = ended.iter().filter_map(|(mail, outcome)| {
        let Outcome::Failed { error } = outcome else { return None };
        let mut error = error.clone();
        let deliberation_id = mail.conversation.committee();
        // The error may quote a runtime's last output, and so a sealed position.
        if deliberation_id.is_some() {
            error = error.with_message("It was working for a committee.");
        }
        told.insert(&mail.to).then(|| AwayFailure {
            agent: mail.to.clone(),
            conversation: mail.conversation.clone(),
            deliberation_id,
            error,
        })
    });
    failures.collect()
}
