//! What an agent is told: when its runtime starts, and at each turn.

use city_protocol::conversation::{EntryBody, Envelope};
use city_store::database::{Mail, Purpose};

use crate::{
    city::{
        OpenCity,
        features::{feature_of, memory},
        turns::attachments::within_mount,
    },
    prelude::*,
    words::render,
};

const RECAP_ENTRIES: u32 = 20;
const RECAP_CHARS_EACH: usize = 2000;
/// For a model that the usual recap overflows: how many messages, and how much of each.
const SHORT_RECAP: (usize, usize) = (2, 300);

/// What an agent is told once, when its runtime starts.
pub fn instructions(city: &OpenCity, agent: &Agent, sections: &[String]) -> Result<String> {
    let guidance = city.files.guidance(agent);
    let chairs = agent.slug.is_seat();
    let cage = city.hub.machine.host.known_cage();
    let team = city.files.agents().iter().filter(|_| chairs).map(|member| {
        let mounts: Vec<_> = member.mounts.iter().map(|it| json!([it.name, it.access])).collect();
        json!({ "slug": member.slug, "name": member.name, "role": member.role, "mounts": mounts })
    });

    let context = json!({
        "sections": sections,
        "city": city.files.city().name,
        "agent": agent,
        "chairs": chairs,
        "private": city.files.city().private,
        "gated": agent.caged && cage.is_none_or(|cage| cage.problem.is_none()),
        "team": team.collect::<Vec<_>>(),
        "standing": guidance.city,
        "domain": guidance.domain,
        "role": guidance.role,
        "goal": guidance.goal,
    });
    render("instructions.md", context)
}

/// The prompt for one turn of a launched agent.
pub fn prompt(city: &OpenCity, mail: &Mail, news: &[Mail]) -> Result<String> {
    let news: Vec<_> = news.iter().map(|news| words_of(city, news)).collect::<Result<_>>()?;
    let words = words_of(city, mail)?;
    let owes_call = mail.committee().is_none() && mail.obligation().is_some_and(|it| it.owes_call);
    let terminal =
        json!({ "envelope": mail.id, "committee": mail.committee(), "owesCall": owes_call });
    let context = json!({
        "again": mail.begun,
        "reminded": mail.reminded,
        "news": news,
        "words": words,
        "terminal": city.files.is_terminal(&mail.to).then_some(terminal),
    });
    render("turn.md", context)
}

/// What an envelope says, to a launched agent and an external one alike.
fn words_of(city: &OpenCity, mail: &Mail) -> Result<String> {
    let name = mail.from.agent().map(|slug| city.files.name_of(slug));
    if let Some(correction) = &mail.correction {
        return Ok(correction.prompt.clone());
    }
    match &mail.purpose {
        Purpose::Question { text, attachments, .. } => {
            let folder = city.attachments().folder(&mail.to).unwrap_or_default();
            let files =
                attachments.iter().map(|it| (&it.path, folder.join(within_mount(&it.path))));
            let files: Vec<_> =
                files.map(|(path, real)| (path, real.display().to_string())).collect();
            render("question.md", json!({ "from": mail.from, "text": text, "files": files }))
        }
        Purpose::Answer { text, citations } => render(
            "answer.md",
            json!({ "from": mail.from, "name": name, "text": text, "citations": citations }),
        ),
        Purpose::Word { text, .. } => Ok(text.clone()),
        Purpose::Obligation { obligation } => {
            feature_of(&obligation.matter).words(city.view(), obligation)
        }
    }
}

/// The end of a conversation, for a runtime that cannot resume it. A new one has none.
pub fn recap(
    city: &OpenCity,
    agent: &Slug,
    conversation: &ConversationId,
) -> Result<Option<String>> {
    let mut entries = city.database.entries(agent, conversation, u32::MAX, RECAP_ENTRIES)?;
    // What came after the agent's last words is still to be delivered.
    let last_said = entries.iter().rposition(|it| matches!(it.body, EntryBody::Said { .. }));
    entries.truncate(last_said.map_or(0, |at| at + 1));
    let said = entries.into_iter().filter_map(|entry| match entry.body {
        EntryBody::Received { from, text, .. } => Some((Some(from), text)),
        EntryBody::Said { text, .. } => Some((None, text)),
        _ => None,
    });
    let is_short = city.turns.needs_short_recap(agent);
    let (most, chars) = if is_short { SHORT_RECAP } else { (usize::MAX, RECAP_CHARS_EACH) };
    let mut said: Vec<(_, String)> =
        said.map(|(from, text)| (from, text.chars().take(chars).collect())).collect();
    said.drain(..said.len().saturating_sub(most));
    let committee = conversation.committee();
    if said.is_empty() && city.database.bookmark(agent, conversation)?.is_none() {
        return Ok(None);
    }
    render("recap.md", json!({ "said": said, "committee": committee })).map(Some)
}

/// An envelope as an external agent reads it.
pub fn envelope_of(city: &OpenCity, mail: &Mail) -> Result<Envelope> {
    let mut text = words_of(city, mail)?;
    if mail.wakes() {
        text =
            memory::before(logged(memory::recalled(city.view(), &mail.to, &text)).flatten(), text);
    }
    Ok(Envelope {
        id: mail.id.clone(),
        kind: mail.kind,
        from: mail.from.clone(),
        to: mail.to.clone(),
        conversation: mail.conversation.clone(),
        deliberation_id: mail.committee().cloned(),
        matter: mail
            .obligation()
            .filter(|_| mail.committee().is_none())
            .map(|it| it.matter.clone()),
        sent_at: mail.sent_at,
        text,
    })
}
