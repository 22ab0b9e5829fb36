//! Findings and notes that one agent passes to another.

use city_protocol::{
    Result,
    commands::{HandoffGet, HandoffList, HandoffReply, HandoffSend, NoteList, NoteSend},
    handoff::{CasualNote, Handoff, WikiLinkKind},
};
use clap::Subcommand;

use crate::{
    context::Context,
    flags::{Flags, Spellings, spelt},
    form::Fields,
    layout::{excerpt, indented, joined, labelled, local, table},
    report::Report,
};

#[derive(Debug, Subcommand)]
#[command(defer = true)]
pub enum Commands {
    /// Pass a finding from one agent to another, or answer one
    #[command(subcommand)]
    Handoff(Handoffs),
    /// Leave an agent a casual note, which wakes nobody
    #[command(subcommand)]
    Note(Notes),
}

#[derive(Debug, Subcommand)]
#[command(defer = true)]
pub enum Handoffs {
    /// Pass a finding to the agent whose work it affects
    Send(Fields<HandoffSend>),
    /// Accept a handoff, make it a task, decline it, or withdraw your own
    Answer(Flags<HandoffReply>),
    /// Show a handoff, with its links and backlinks
    Show(Flags<HandoffGet>),
    /// List the handoffs that you may see, newest first
    List(Flags<HandoffList>),
}

#[derive(Debug, Subcommand)]
#[command(defer = true)]
pub enum Notes {
    /// Leave a note, which is read out in the agent's next turn
    Send(Flags<NoteSend>),
    /// List the notes that you may see, newest first
    List,
}

spelt! {
    HandoffReply(handoff_id, answer) { reason.prose() }
    HandoffGet(handoff_id) {}
    HandoffList() {
        status.help("Only these"),
        linking.value_name("TARGET")
            .help("Only those that link to this record's id, or this note's mount/path"),
    }
    NoteSend(to.help("The agent"), text.help("What you have to say")) {}
}

impl Commands {
    pub async fn run(self, context: &Context) -> Result<Report> {
        match self {
            Self::Handoff(verb) => verb.run(context).await,
            Self::Note(verb) => verb.run(context).await,
        }
    }
}

impl Handoffs {
    async fn run(self, context: &Context) -> Result<Report> {
        let client = context.client().await?;
        let moved = match self {
            Self::Send(fields) => client.call::<HandoffSend>(&fields.read()?).await?,
            Self::Answer(it) => it.send(&client).await?,
            Self::Show(it) => {
                let handoff = it.send(&client).await?;
                let about = city_protocol::ConversationId::of_handoff(&handoff.id);
                let cited = super::citations::section(&client, about).await?;
                return Report::new(&handoff, described(&handoff) + &cited);
            }
            Self::List(it) => {
                let all = it.send(&client).await?;
                let rows = all.iter().map(|it| {
                    let (way, topic) = (format!("{} → {}", it.from, it.to), excerpt(&it.topic));
                    [it.id.to_string(), way, it.priority.to_string(), it.status.to_string(), topic]
                });
                let headings = ["Handoff", "Between", "Priority", "Status", "Topic"];
                return Report::new(&all, table(headings, rows, "There are none."));
            }
        };
        Report::new(
            &moved,
            format!("Handoff {}. {}\n{}", moved.id, moved.next, warned(&moved.warnings)),
        )
    }
}

impl Notes {
    async fn run(self, context: &Context) -> Result<Report> {
        let client = context.client().await?;
        if let Self::Send(it) = self {
            let note = it.send(&client).await?;
            return Report::new(&note, format!("It goes with the next turn of {}.", note.to));
        }
        let notes = client.call::<NoteList>(&Default::default()).await?;
        let shown = |CasualNote { from, to, text, read, sent_at }: &CasualNote| {
            let unread = if *read { "" } else { ", not yet read" };
            format!("{from} → {to}, {}{unread}\n{}", local(*sent_at), indented(text))
        };
        let text = match notes.as_slice() {
            [] => "There are none.".to_owned(),
            all => {
                let about = city_protocol::ConversationId::of_notes();
                let cited = super::citations::section(&client, about).await?;
                all.iter().map(shown).collect::<Vec<_>>().join("\n") + &cited
            }
        };
        Report::new(&notes, text)
    }
}

fn warned(warnings: &[String]) -> String {
    warnings.iter().map(|warning| format!("Warning: {warning}\n")).collect()
}

fn described(handoff: &Handoff) -> String {
    let answerer = handoff.answered_by.iter().map(|by| format!(", by {by}")).collect::<String>();
    let facts = labelled([
        ("Handoff", Some(handoff.topic.to_string())),
        ("Between", Some(format!("{} → {}", handoff.from, handoff.to))),
        ("Sent", Some(local(handoff.sent_at))),
        ("Priority", Some(handoff.priority.to_string())),
        ("Status", Some(format!("{}{answerer}", handoff.status))),
        ("Sender's task", handoff.blocks.as_ref().map(ToString::to_string)),
        ("Became", handoff.task_id.as_ref().map(ToString::to_string)),
        ("Linked from", handoff.backlinks.first().map(|_| joined(&handoff.backlinks))),
    ]);
    let artifacts =
        handoff.artifacts.iter().map(|it| format!("{}, copied to {}\n", it.path, it.copy));
    let links = handoff.links.iter().filter(|link| link.kind != WikiLinkKind::Broken);
    let links = links.map(|it| format!("[[{}]]: {} {}\n", it.text, it.kind, it.target));
    let sections = [
        ("What I found", handoff.found.to_string()),
        ("What it means for your domain", handoff.meaning.to_string()),
        ("Recommended action", handoff.action.to_string()),
        ("Artifacts", artifacts.collect()),
        ("Links", links.collect()),
        ("Answer", handoff.reason.as_deref().unwrap_or_default().to_owned()),
    ];
    let sections = sections.iter().filter(|(_, text)| !text.is_empty());
    let sections: String =
        sections.map(|(title, text)| format!("\n{title}\n{}", indented(text))).collect();
    format!("{facts}{sections}\n{}", warned(&handoff.warnings))
}
