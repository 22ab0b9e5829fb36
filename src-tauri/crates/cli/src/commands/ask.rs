//! Asking the chair or an agent, and waiting for the answer.

use std::{collections::HashSet, path::PathBuf};

use city_client::{Client, Events, News};
use city_protocol::{
    Code, ConversationId, Error, Nothing, Result,
    agent::Presence,
    commands::{
        self, AskOutcome, AttachmentsCopy, CitiesCurrent, CityStatus, ConversationRead, read_input,
    },
    conversation::{self, CopyAttachment, Outcome, Sent, WhichEnvelope, citations_of},
    frame::Event,
    matter::Matter,
};
use clap::Args;
use serde_json::json;

use super::{budget, cage, citations, permissions};
use crate::{
    context::Context,
    layout::local,
    line::prose,
    paths,
    report::{Report, tell},
};

#[derive(Debug, Args)]
pub struct Ask {
    /// The agent's slug or name. The chair unless given
    #[arg(long)]
    agent: Option<String>,
    /// One that `conversation list` shows. The default is chat:main
    #[arg(long)]
    conversation: Option<ConversationId>,
    /// Send a read-only copy of this file, of at most 50 MB. It can be repeated
    #[arg(long, value_name = "FILE")]
    attach: Vec<PathBuf>,
    /// Wait until its turn ends, and print its answer
    #[arg(long)]
    wait: bool,
    /// The question
    #[arg(allow_hyphen_values = true, value_parser = prose)]
    text: String,
}

impl Ask {
    pub async fn run(self, context: &Context) -> Result<Report> {
        let question = json!({
            "agent": self.agent, "text": self.text, "conversation": self.conversation,
        });
        let question = read_input(question)?;
        if !self.wait {
            let sent = send(&context.client().await?, question, &self.attach).await?;
            let Sent { agent, conversation, .. } = &sent;
            let text = format!(
                "Sent to {agent}. Read the answer with \
                 `agents-city conversation --agent {agent} --id {conversation}`."
            );
            return Report::new(&sent, text);
        }

        context.require_owner("wait for an answer; an agent's comes to its mailbox")?;
        let client = context.watcher().await?;
        // Another city may be selected while this waits.
        let client = client.in_city(client.call::<CitiesCurrent>(&Nothing {}).await?.id.as_str());
        let events = client.events().await?;
        let sent = send(&client, question, &self.attach).await?;
        let text = answer(&client, events, &sent).await?;
        let Sent { envelope_id, agent, conversation, .. } = sent;
        let read = read_input(json!({ "agent": agent, "conversation": conversation }))?;
        let cited = citations_of(&text, &client.call::<ConversationRead>(&read).await?.entries);
        citations::doubts(&cited).for_each(|doubt| tell(&doubt));
        let json = json!({
            "text": text, "envelopeId": envelope_id, "agent": agent, "conversation": conversation,
            "citations": cited,
        });
        Report::new(&json, text)
    }
}

async fn send(client: &Client, mut question: conversation::Ask, files: &[PathBuf]) -> Result<Sent> {
    for file in files {
        let path = paths::absolute(file)?;
        let staged = client.call::<AttachmentsCopy>(&CopyAttachment { path }).await?;
        question.attachments.get_or_insert_default().push(staged.id);
    }
    client.call::<commands::Ask>(&question).await
}

async fn answer(client: &Client, mut events: Events, sent: &Sent) -> Result<String> {
    let which = WhichEnvelope { envelope_id: sent.envelope_id.clone() };
    let mut told = HashSet::new();
    loop {
        match client.call::<AskOutcome>(&which).await? {
            Outcome::Done { text } => return Ok(text),
            Outcome::Failed { error } => return Err(error),
            Outcome::Stopped => {
                let message = format!("{} was stopped before it had answered.", sent.agent);
                return Err(Error::new(Code::WrongState, message, "Ask again when you are ready."));
            }
            Outcome::Queued | Outcome::Running => {}
        }
        for reason in reasons_to_wait(client, sent).await? {
            if told.insert(reason.clone()) {
                tell(&reason);
            }
        }
        while !may_have_moved(&events.next().await?) {}
    }
}

fn may_have_moved(news: &News) -> bool {
    match news {
        News::Gap => true,
        News::Event { event, .. } => {
            matches!(**event, Event::Finished { .. } | Event::CityChanged | Event::CitiesChanged)
        }
    }
}

/// What holds the answer up, other than work.
async fn reasons_to_wait(client: &Client, sent: &Sent) -> Result<Vec<String>> {
    let city = client.call::<CityStatus>(&Nothing {}).await?;
    let agent = &sent.agent;
    let permissions = city.permissions.iter().filter(|permission| permission.agent == *agent);
    let mut reasons: Vec<_> = permissions.map(permissions::described).collect();
    reasons.extend(city.paused.map(|pause| budget::paused(pause).to_owned()));
    if city.pending.iter().any(|it| it.matter == Matter::Cage) {
        reasons.extend(city.cage.as_ref().and_then(cage::problem).map(|it| it.to_string()));
    }
    let status = city.agents.iter().chain([&city.seat]).find(|it| it.agent.slug == *agent);
    reasons.extend(status.and_then(|status| match status.presence {
        Presence::External => {
            Some(format!("{agent} is external: this waits for it to read its mailbox."))
        }
        Presence::Limited => {
            let until = local(status.limited_until?);
            Some(match &status.trouble {
                Some(outage) => format!("{} {agent} tries again at {until}.", outage.message),
                None => format!("{agent} is rate limited until {until}."),
            })
        }
        Presence::Stalled => Some(format!(
            "{agent} has gone silent. `agents-city agents stop --agent {agent}` stops it."
        )),
        _ => None,
    }));
    Ok(reasons)
}
