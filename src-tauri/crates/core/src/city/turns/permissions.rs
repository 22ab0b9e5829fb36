//! What agents ask the owner's permission for.

use city_protocol::{agent::ToolKind, overview::NeedSubject};

use super::prelude::*;
use crate::city::pending::Pending;

pub fn standing_answer(city: &Base, asked: &Permission) -> Option<Answer> {
    // Permission to read a site's pages is not permission to send it anything.
    let allowance = asked.allowance.as_ref().filter(|_| asked.host.is_none())?;
    city.files.find(&asked.agent)?.always.contains(allowance).then_some(Answer::Allow)
}

pub fn pending(city: &Base, permission: Permission) -> Pending {
    let (wish, detail) = match (permission.conversation.committee(), &permission.host) {
        // What a member runs or writes can give its position away.
        (Some(_), _) => (wish(permission.kind).to_owned(), "It is working for a committee."),
        (None, Some(host)) => {
            (format!("reach {host}"), "It could send there whatever it can read.")
        }
        (None, None) => (wish(permission.kind).to_owned(), permission.title.as_str()),
    };
    let title = format!("{} wants to {wish}", city.files.name_of(&permission.agent));
    let (key, detail) = (permission.id.to_string(), detail.to_owned());
    Pending::new(NeedSubject::Permission { permission }, key, title, detail)
}

fn wish(kind: ToolKind) -> &'static str {
    match kind {
        ToolKind::Read => "read outside its folders",
        ToolKind::Search => "search outside its folders",
        ToolKind::Edit => "change a file",
        ToolKind::Run => "run a command",
        ToolKind::Fetch => "look on the web",
        ToolKind::City => "act in the city",
        ToolKind::Other => "use a tool",
    }
}
