//! The constitution, and changes to it.

use city_client::Client;
use city_protocol::{
    AmendmentId, Code, Error, Nothing, Result, Text,
    amendment::{Amendment, AmendmentRuling, Reflection, RuleOnAmendment, SetConstitution},
    commands::{
        AmendmentList, AmendmentPropose, AmendmentReflect, AmendmentRespond, AmendmentRule,
        ConstitutionGet, ConstitutionSet, read_input,
    },
};
use clap::Subcommand;
use serde_json::json;

use crate::{
    context::Context,
    flags::{Flags, spelt},
    layout::{excerpt, indented, joined, labelled, local, spaced, table},
    report::Report,
};

#[derive(Debug, Subcommand)]
#[command(defer = true)]
pub enum Commands {
    /// Print the city's constitution, or replace it
    Constitution {
        /// The new text, as Markdown
        #[arg(long, allow_hyphen_values = true, value_name = "TEXT")]
        set: Option<Text>,
        /// Refuse unless it is still at this version
        #[arg(long, value_name = "N", requires = "set")]
        if_version: Option<u32>,
    },
    /// Propose, answer, keep and repeal changes to the constitution
    #[command(subcommand)]
    Amendment(Step),
    /// Draft amendments from the record of tasks
    Reflect {
        /// Propose them, so that the agents vote
        #[arg(long)]
        apply: bool,
    },
}

#[derive(Debug, Subcommand)]
#[command(defer = true)]
pub enum Step {
    /// List them, newest first
    List,
    /// Show one, with each response
    Show {
        /// The amendment's id
        id: AmendmentId,
    },
    /// Propose one. Each active agent is asked
    Propose(Flags<AmendmentPropose>),
    /// Give an agent's response. A later one replaces it
    #[command(visible_alias = "vote")]
    Respond(Flags<AmendmentRespond>),
    /// Keep a ratified one, so that it no longer waits for you
    Keep {
        /// The amendment's id
        id: AmendmentId,
    },
    /// Take a ratified one out of the constitution
    Repeal {
        /// The amendment's id
        id: AmendmentId,
    },
    /// Close one that is still proposed
    Reject {
        /// The amendment's id
        id: AmendmentId,
    },
}

spelt! {
    AmendmentPropose(title.help("One line")) {
        reason.help("Why it is needed"),
        diff.allow_hyphen_values(true),
    }
    AmendmentRespond(amendment_id.required(true), response) { reason.help("Why") }
}

impl Commands {
    pub async fn run(self, context: &Context) -> Result<Report> {
        let client = context.client().await?;
        match self {
            Self::Constitution { set: None, .. } => {
                let constitution = client.call::<ConstitutionGet>(&Nothing {}).await?;
                Report::new(&constitution, &constitution.text)
            }
            Self::Constitution { set: Some(text), if_version: version } => {
                let saved =
                    client.call::<ConstitutionSet>(&SetConstitution { text, version }).await?;
                Report::new(&saved, "Saved. Agents are told it from their next turn.")
            }
            Self::Amendment(step) => step.run(&client).await,
            Self::Reflect { apply } => reflect(&client, apply).await,
        }
    }
}

impl Step {
    async fn run(self, client: &Client) -> Result<Report> {
        let rule = async |amendment_id, ruling| {
            client.call::<AmendmentRule>(&RuleOnAmendment { amendment_id, ruling }).await
        };
        let amendment = match self {
            Self::List => return listed(&client.call::<AmendmentList>(&Default::default()).await?),
            Self::Show { id } => {
                let all = client.call::<AmendmentList>(&Default::default()).await?;
                all.into_iter().find(|it| it.id == id).ok_or_else(|| {
                    let hint = "List the amendments to find its id.";
                    Error::new(Code::NotFound, format!("There is no amendment {id}."), hint)
                })?
            }
            Self::Propose(it) => it.send(client).await?,
            Self::Respond(it) => it.send(client).await?,
            Self::Keep { id } => rule(id, AmendmentRuling::Keep).await?,
            Self::Repeal { id } => rule(id, AmendmentRuling::Repeal).await?,
            Self::Reject { id } => rule(id, AmendmentRuling::Reject).await?,
        };
        Report::new(&amendment, described(&amendment))
    }
}

async fn reflect(client: &Client, apply: bool) -> Result<Report> {
    let drafts = client.call::<AmendmentReflect>(&Nothing {}).await?;
    if drafts.is_empty() {
        return Report::new(&drafts, "The record of tasks suggests no amendment.");
    }
    if !apply {
        let shown = |it: &Reflection| {
            format!("{}\n{}\n", it.title, indented(&format!("{}\n{}", it.reason, it.diff)))
        };
        let text: String = drafts.iter().map(shown).collect();
        return Report::new(&drafts, text + "Add --apply to propose them.");
    }
    let mut proposed = Vec::new();
    for Reflection { title, reason, diff, finding, .. } in drafts {
        let draft = json!({ "title": title, "reason": reason, "diff": diff, "finding": finding });
        proposed.push(client.call::<AmendmentPropose>(&read_input(draft)?).await?);
    }
    listed(&proposed)
}

fn listed(all: &[Amendment]) -> Result<Report> {
    let rows = all.iter().map(|it| {
        [it.id.to_string(), it.status.to_string(), it.proposed_by.to_string(), excerpt(&it.title)]
    });
    Report::new(&all, table(["Id", "Status", "By", "Title"], rows, "There are no amendments."))
}

fn described(it: &Amendment) -> String {
    let facts = labelled([
        ("Amendment", Some(it.id.to_string())),
        ("Title", Some(it.title.to_string())),
        ("Status", Some(format!("{}. {}", it.status, it.outcome))),
        ("Proposed", Some(format!("{} by {}", local(it.proposed_at), it.proposed_by))),
        ("Must agree", Some(it.quorum.to_string())),
        ("Awaited", (!it.awaited.is_empty()).then(|| joined(&it.awaited))),
    ]);
    let responses = it.responses.iter().map(|it| {
        let mark = if it.verified { "" } else { " (not counted)" };
        [it.agent.to_string(), spaced(it.response) + mark, it.reason.to_string()]
    });
    let responses = table(["Agent", "Response", "Reason"], responses, "Nobody has responded.");
    format!("{facts}\n{}\n\n{}\n{responses}", it.reason, indented(&it.diff))
}
