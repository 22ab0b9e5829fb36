//! What agents ask leave to do.

use city_protocol::{
    Nothing, PermissionId, Result,
    city::{Answer, AnswerPermission, Permission},
    commands::{CityStatus, PermissionAnswer},
};
use clap::Subcommand;

use crate::{
    context::Context,
    layout::{indented, one_line},
    report::Report,
};

#[derive(Debug, Subcommand)]
pub enum Permissions {
    /// List the requests that wait for you
    List,
    /// Let the agent do it, this once
    Allow {
        /// The request's id
        id: PermissionId,
    },
    /// Refuse it. The agent's turn goes on
    Deny {
        /// The request's id
        id: PermissionId,
    },
}

impl Permissions {
    pub async fn run(self, context: &Context) -> Result<Report> {
        let client = context.client().await?;
        let (id, answer, text) = match self {
            Self::Allow { id } => (id, Answer::Allow, "Allowed."),
            Self::Deny { id } => (id, Answer::Deny, "Denied."),
            Self::List => {
                let waiting = client.call::<CityStatus>(&Nothing {}).await?.permissions;
                let text = match waiting.as_slice() {
                    [] => "No agent is waiting for your leave.".to_owned(),
                    all => all.iter().map(described).collect::<Vec<_>>().join("\n\n"),
                };
                return Report::new(&waiting, text);
            }
        };
        Report::new(
            &client
                .call::<PermissionAnswer>(&AnswerPermission { id, answer, always: None })
                .await?,
            text,
        )
    }
}

pub fn described(Permission { id, agent, kind, title, detail, .. }: &Permission) -> String {
    format!(
        "{agent} asks for permission ({kind}): {}\n{}\
         Answer with `agents-city permissions allow {id}`, or `deny`.",
        one_line(title),
        indented(detail),
    )
}
