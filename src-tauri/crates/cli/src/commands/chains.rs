//! Chains of turns that have reached the depth limit.

use city_protocol::{
    EnvelopeId, Nothing, Result,
    city::Answer,
    commands::{ChainAnswer, CityStatus},
    usage::{AnswerChain, Chain},
};
use clap::Subcommand;

use crate::{context::Context, report::Report};

#[derive(Debug, Default, Subcommand)]
#[command(defer = true)]
pub enum Chains {
    /// List the chains that wait for you. This is the default
    #[default]
    List,
    /// Let it go on, counting from the start
    Allow {
        /// The id of the envelope that waits
        id: EnvelopeId,
    },
    /// End it here
    Deny {
        /// The id of the envelope that waits
        id: EnvelopeId,
    },
}

impl Chains {
    pub async fn run(self, context: &Context) -> Result<Report> {
        let client = context.client().await?;
        let (envelope_id, answer, text) = match self {
            Self::Allow { id } => (id, Answer::Allow, "The chain goes on."),
            Self::Deny { id } => (id, Answer::Deny, "The chain has ended."),
            Self::List => {
                let waiting = client.call::<CityStatus>(&Nothing {}).await?.chains;
                let text = match waiting.as_slice() {
                    [] => "No chain of turns is waiting for you.".to_owned(),
                    all => all.iter().map(described).collect::<Vec<_>>().join("\n\n"),
                };
                return Report::new(&waiting, text);
            }
        };
        Report::new(&client.call::<ChainAnswer>(&AnswerChain { envelope_id, answer }).await?, text)
    }
}

pub fn described(Chain { envelope_id, agent, conversation, depth }: &Chain) -> String {
    format!(
        "A chain of turns has reached a depth of {depth} with no word from you. \
         {agent} is next, in {conversation}.\n\
         Answer with `agents-city chains allow {envelope_id}`, or `deny`."
    )
}
