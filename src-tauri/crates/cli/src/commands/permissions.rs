//! What agents ask leave to do.

use city_protocol::{
    Nothing, PermissionId, Result,
    city::{Answer, AnswerPermission, Permission},
    commands::{CityStatus, PermissionAnswer},
};
use clap::Subcommand;

use super::powers;
use crate::{
    context::Context,
    layout::{indented, one_line},
    report::Report,
};

#[derive(Debug, Subcommand)]
#[command(defer = true)]
pub enum Permissions {
    /// List the requests that wait for you
    List,
    /// Let the agent do it
    Allow {
        /// The request's id
        id: PermissionId,
        /// "Always allow": do not ask about the like again, until `agents forget`. For a host, until `agents revoke`
        #[arg(long)]
        always: bool,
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
        let (id, answer, always, text) = match self {
            Self::Allow { id, always: false } => (id, Answer::Allow, None, "Allowed."),
            Self::Allow { id, always: true } => (id, Answer::Allow, Some(true), "Always allowed."),
            Self::Deny { id } => (id, Answer::Deny, None, "Denied."),
            Self::List => {
                let waiting = client.call::<CityStatus>(&Nothing {}).await?.permissions;
                let text = match waiting.as_slice() {
                    [] => "No agent is waiting for your leave.".to_owned(),
                    all => all.iter().map(described).collect::<Vec<_>>().join("\n\n"),
                };
                return Report::new(&waiting, text);
            }
        };
        let input = AnswerPermission { id, answer, always };
        Report::new(&client.call::<PermissionAnswer>(&input).await?, text)
    }
}

pub fn described(permission: &Permission) -> String {
    let Permission { id, agent, kind, title, detail, allowance, host, .. } = permission;
    if let Some(host) = host {
        return format!(
            "{agent} wants to reach {host}, and could send there whatever it can read.\n\
             Answer with `agents-city permissions allow {id}`, or `deny`.\n\
             Adding --always grants it that host from now on."
        );
    }
    let always = allowance.as_ref().map(|allowance| {
        format!("\nAdding --always allows from now on: {}", one_line(&powers::spelt(allowance)))
    });
    format!(
        "{agent} asks for permission ({kind}): {}\n{}\
         Answer with `agents-city permissions allow {id}`, or `deny`.{}",
        one_line(title),
        indented(detail),
        always.unwrap_or_default(),
    )
}
