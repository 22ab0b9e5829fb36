//! The rules that later tasks must meet.

use city_protocol::{
    GuardrailId, Result, Text,
    commands::{GuardrailAdd, GuardrailAnswer, GuardrailEdit, GuardrailList, read_input},
    lesson::{AnswerGuardrail, Guardrail},
};
use clap::{Args, Subcommand};
use serde_json::json;

use super::{FROM, TAGS, heading, listed};
use crate::{
    context::Context,
    flags::{Flags, Spellings, spelt},
    layout::indented,
    report::Report,
};

#[derive(Debug, Subcommand)]
#[command(defer = true)]
pub enum Guardrails {
    /// List the guardrails, newest first
    List {
        /// Retired ones too
        #[arg(long)]
        all: bool,
    },
    /// Add a guardrail
    Add(Flags<GuardrailAdd>),
    /// Change a guardrail. What is not named stays as it is
    Edit(Flags<GuardrailEdit>),
    /// Let the command that was proposed for a guardrail run
    Approve(Proposal),
    /// Keep a guardrail, without the command that was proposed for it
    Decline(Proposal),
    /// Keep a guardrail from later tasks
    Retire {
        /// The guardrail's id
        id: GuardrailId,
    },
    /// Bring a retired guardrail back
    Restore {
        /// The guardrail's id
        id: GuardrailId,
    },
}

spelt! {
    GuardrailAdd(text.required(false).required_unless_present("text-flag").help("The rule")) {
        text.id("text-flag").required(false).conflicts_with("text").help("The same, as a flag"),
        task_id.visible_alias("from").help(FROM),
        tags.commas("A,B").help(TAGS),
        command.help("A command that must pass in the cage. An agent's waits for the owner"),
    }
    GuardrailEdit(guardrail_id) {
        text.help("The rule"),
        tags.commas("A,B").help(TAGS),
        command.help("A command that must pass in the cage. Empty for none"),
    }
}

#[derive(Debug, Args)]
pub struct Proposal {
    /// The guardrail's id
    id: GuardrailId,
    /// The command as you read it, so that you never answer for another
    #[arg(long)]
    command: Text,
}

impl Guardrails {
    pub async fn run(self, context: &Context) -> Result<Report> {
        let client = context.client().await?;
        let edit = async |fields| client.call::<GuardrailEdit>(&read_input(fields)?).await;
        let answer = async |Proposal { id, command }: Proposal, approve| {
            let input = AnswerGuardrail { guardrail_id: id, command, approve };
            client.call::<GuardrailAnswer>(&input).await
        };
        let guardrail = match self {
            Self::List { all } => {
                let mut guardrails = client.call::<GuardrailList>(&Default::default()).await?;
                guardrails.retain(|guardrail| all || !guardrail.retired);
                return Report::new(&guardrails, listed(guardrails.iter().map(described)));
            }
            Self::Add(it) => it.send(&client).await?,
            Self::Edit(it) => it.send(&client).await?,
            Self::Approve(proposal) => answer(proposal, true).await?,
            Self::Decline(proposal) => answer(proposal, false).await?,
            Self::Retire { id } => edit(json!({ "guardrailId": id, "retired": true })).await?,
            Self::Restore { id } => edit(json!({ "guardrailId": id, "retired": false })).await?,
        };
        Report::new(&guardrail, described(&guardrail))
    }
}

fn described(guardrail: &Guardrail) -> String {
    let Guardrail { id, text, tags, command, proposed_command, retired, .. } = guardrail;
    let runs = command.iter().map(|command| format!("Must pass: {command}"));
    let waits = proposed_command.iter().map(|command| {
        let quoted = shell_words::quote(command);
        format!(
            "Waits for the owner: {command}\n\
             To let it run: agents-city guardrail approve {id} --command={quoted}"
        )
    });
    let commands: String = runs.chain(waits).map(|line| indented(&line)).collect();
    heading(id.as_str(), tags, *retired) + &indented(text) + &commands
}
