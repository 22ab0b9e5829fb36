//! An external agent's envelopes.

use city_protocol::{
    EnvelopeId, Nothing, Result,
    commands::{MailboxFinish, MailboxRead, read_input},
    conversation::Envelope,
};
use clap::Subcommand;
use serde_json::json;

use crate::{
    context::Context,
    layout::{indented, local},
    line::prose,
    report::Report,
};

#[derive(Debug, Subcommand)]
#[command(defer = true)]
pub enum Mailbox {
    /// Read the unfinished envelopes, oldest first. Reading removes nothing, but a committee's news is shown once
    Read,
    /// Finish an envelope. One that asks for a committee step is finished by taking that step
    Finish {
        /// The envelope's id
        id: EnvelopeId,
        /// The answer, if the envelope is a question
        #[arg(allow_hyphen_values = true, value_parser = prose)]
        text: Option<String>,
    },
}

impl Mailbox {
    pub async fn run(self, context: &Context) -> Result<Report> {
        let client = context.client().await?;
        match self {
            Self::Read => {
                let envelopes = client.call::<MailboxRead>(&Nothing {}).await?;
                let text = match envelopes.as_slice() {
                    [] => "The mailbox is empty.".to_owned(),
                    all => all.iter().map(described).collect::<Vec<_>>().join("\n"),
                };
                Report::new(&envelopes, text)
            }
            Self::Finish { id, text } => {
                let input = read_input(json!({ "envelopeId": id, "text": text }))?;
                Report::new(&client.call::<MailboxFinish>(&input).await?, "Finished.")
            }
        }
    }
}

fn described(Envelope { id, kind, from, sent_at, text, .. }: &Envelope) -> String {
    format!("{}  {kind} from {from}  {id}\n{}", local(*sent_at), indented(text))
}
