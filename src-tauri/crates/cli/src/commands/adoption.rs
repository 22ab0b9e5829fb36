//! What came with a city that was made elsewhere.

use city_protocol::{
    Code, DeliberationId, Error, Nothing, Result,
    adoption::{AcceptFindings, Adoption, ContinueCommittee, Finding, FindingKind},
    commands::{AdoptionAccept, AdoptionContinue, AdoptionGet},
};
use clap::Subcommand;

use crate::{
    context::Context,
    layout::{excerpt, indented, spaced},
    report::Report,
};

/// How much of a finding's id is shown, and must be typed.
const SHORT: usize = 12;

#[derive(Debug, Subcommand)]
#[command(defer = true)]
pub enum Commands {
    /// Look over the commands, folders and open committees that came with a city made elsewhere
    Adoption {
        #[command(subcommand)]
        verb: Option<Verb>,
    },
}

#[derive(Debug, Subcommand)]
#[command(defer = true)]
pub enum Verb {
    /// Accept what you have looked over. Agents that it held go on
    Accept {
        /// As `adoption` shows them
        #[arg(required = true, value_name = "ID")]
        ids: Vec<String>,
    },
    /// Go on with a committee that the original tool left open
    Continue {
        /// The committee's id
        id: DeliberationId,
    },
}

impl Commands {
    pub async fn run(self, context: &Context) -> Result<Report> {
        let (Self::Adoption { verb }, client) = (self, context.client().await?);
        let now = client.call::<AdoptionGet>(&Nothing {}).await?;
        let adoption = match verb {
            None => now,
            Some(Verb::Accept { ids }) => {
                let ids = ids.iter().map(|id| whole_id(id, &now)).collect::<Result<_>>()?;
                client.call::<AdoptionAccept>(&AcceptFindings { ids }).await?
            }
            Some(Verb::Continue { id }) => {
                client.call::<AdoptionContinue>(&ContinueCommittee { deliberation_id: id }).await?
            }
        };
        Report::new(&adoption, described(&adoption))
    }
}

fn whole_id(typed: &str, now: &Adoption) -> Result<String> {
    let found = now.findings.iter().find(|it| it.id == typed || short_id(it) == typed);
    found.map(|finding| finding.id.clone()).ok_or_else(|| {
        let message = format!("Nothing that waits to be seen has the id {}.", excerpt(typed));
        Error::new(Code::NotFound, message, "Look again with `agents-city adoption`.")
    })
}

fn short_id(finding: &Finding) -> &str {
    finding.id.get(..SHORT).unwrap_or(&finding.id)
}

fn described(Adoption { findings, unfinished, read_only }: &Adoption) -> String {
    let mut parts: Vec<_> = read_only.iter().map(|it| format!("{it}\n")).collect();
    for finding in findings {
        let Finding { agent, kind, what, text, holds, .. } = finding;
        let state = match kind {
            _ if *holds => "does not start until you accept this",
            FindingKind::Unmounted => "did not get this mount",
            _ => "got a mount that its card did not list",
        };
        let body = indented(&format!("{what}\n{text}"));
        parts.push(format!("{}  {agent} {state}:\n{body}", short_id(finding)));
    }
    if !findings.is_empty() {
        parts.push("Accept each with `agents-city adoption accept ID...`.\n".to_owned());
    }
    if !unfinished.is_empty() {
        let rows = unfinished.iter().map(|committee| {
            let (id, status) = (&committee.id, spaced(committee.status));
            format!("  {id}  {status}: {}\n", excerpt(&committee.question))
        });
        parts.push(format!(
            "The original tool left these committees open:\n{}\
             Go on with one by any committee verb, or with `agents-city adoption continue ID`.",
            rows.collect::<String>()
        ));
    }
    if parts.is_empty() { "Nothing here waits to be seen.".to_owned() } else { parts.join("\n") }
}
