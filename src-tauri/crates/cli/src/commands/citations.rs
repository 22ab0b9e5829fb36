//! What the core found of the citations in a text.

use city_client::Client;
use city_protocol::{
    ConversationId, Result,
    citation::{Citation, CitedStep, ListCitations, marked},
    commands::CitationsList,
};

use crate::{
    context::Context,
    flags::{Flags, spelt},
    layout::{indented, one_line},
    report::Report,
};

spelt! {
    CitationsList(about) {}
}

pub async fn list(about: &Flags<CitationsList>, context: &Context) -> Result<Report> {
    let steps = about.send(&context.client().await?).await?;
    let text =
        if steps.is_empty() { "Nothing is cited there.".to_owned() } else { described(&steps) };
    Report::new(&steps, text)
}

/// What is printed under a record.
pub async fn section(client: &Client, about: ConversationId) -> Result<String> {
    let steps = client.call::<CitationsList>(&ListCitations { about }).await?;
    Ok(if steps.is_empty() {
        String::new()
    } else {
        format!("\nCitations\n{}", indented(&described(&steps)))
    })
}

fn described(steps: &[CitedStep]) -> String {
    let lines = steps.iter().flat_map(|step| {
        step.citations.iter().map(move |it| format!("{}: {}\n", step.by, line(it)))
    });
    lines.collect()
}

fn line(citation: &Citation) -> String {
    let verdict = if citation.found { citation.verdict() } else { &citation.problem };
    one_line(&format!("{} is {verdict}", citation.reference))
}

/// A line for each that was not found to hold.
pub fn doubts(citations: &[Citation]) -> impl Iterator<Item = String> {
    citations.iter().filter(|it| !it.found).map(|it| format!("City Hall: {}", line(it)))
}

/// An agent's words, with a mark on each citation.
pub fn shown(text: &str, citations: Option<&[Citation]>) -> String {
    let Some(citations) = citations else {
        return format!("{text}\nCity Hall: what this cites has not been checked yet");
    };
    [marked(text, citations)].into_iter().chain(doubts(citations)).collect::<Vec<_>>().join("\n")
}
