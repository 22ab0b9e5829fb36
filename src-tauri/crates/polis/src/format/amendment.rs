//! `amendments/{proposed,ratified}/<id>.md`.

use city_protocol::{
    AmendmentId, Note,
    amendment::{Amendment, AmendmentResponse, AmendmentStatus, Assent},
};
use city_rules::{amendment::proposal, text::one_line};
use serde_json::{Map, json};

use super::{actor, slug};
use crate::{
    Flaw,
    document::{Document, escaped, unescaped},
    time,
    yaml::Yaml,
};

const REASON: &str = "## Rationale";
const CHANGE: &str = "## Change";

pub fn read(id: AmendmentId, text: &str) -> Result<Amendment, Flaw> {
    let document = Document::read(text)?;
    let front = &document.front;
    let title = front.get("title").text().or(document.title()).unwrap_or_else(|| id.to_string());
    let reason = document.section(REASON).unwrap_or_else(|| document.below_title().to_owned());
    let unfit = |why| Flaw::new(format!("It cannot be taken in: {why}."));
    let change = document.section(CHANGE).unwrap_or_default();
    let diff = change.lines().skip_while(|line| !line.starts_with("```")).skip(1);
    let diff = diff.take_while(|line| !line.starts_with("```"));
    let line = |it: &str| if it.starts_with('\\') { unescaped(it) } else { it.to_owned() };
    let diff: Vec<_> = diff.map(line).collect();
    let words = (
        title.parse().map_err(unfit)?,
        unescaped(&reason).parse().map_err(unfit)?,
        diff.join("\n"),
    );

    let at = time::or_now(front.time_at("proposed_at")?);
    let mut amendment = proposal(id, words, actor(front.get("proposed_by")), at);
    amendment.imported = true;
    amendment.status = front.get("status").word().unwrap_or(AmendmentStatus::Proposed);
    amendment.expires_at = front.time_at("expires_at")?.unwrap_or(amendment.expires_at);
    amendment.closed_at = front.time_at("ratified_at")?;
    amendment.finding = front.get("reflect_slug").text();
    for &response in Assent::ALL {
        for name in front.get("votes").get(response.as_str()).names() {
            let said = document.section(&heading(&name, response)).unwrap_or_default();
            let reason: Note = unescaped(&said).parse().unwrap_or_default();
            let response =
                |agent| AmendmentResponse { agent, response, reason, at, verified: false };
            amendment.responses.extend(slug(&name).map(response));
        }
    }
    Ok(amendment)
}

fn heading(agent: &str, response: Assent) -> String {
    format!("## Response from {agent} ({response})")
}

fn votes(amendment: &Amendment) -> Map<String, serde_json::Value> {
    let of = |response: &Assent| {
        let voters = amendment.responses.iter().filter(|it| it.response == *response);
        (response.to_string(), json!(voters.map(|it| &it.agent).collect::<Vec<_>>()))
    };
    Assent::ALL.iter().map(of).collect()
}

pub fn over(amendment: &Amendment, was: Option<&str>) -> String {
    let agrees = |was: &&str| {
        let was = read(amendment.id.clone(), was);
        was.is_ok_and(|was| was.status == amendment.status && votes(&was) == votes(amendment))
    };
    if let Some(was) = was.filter(|_| amendment.imported).filter(agrees) {
        return was.to_owned();
    }
    let is_ratified = amendment.status == AmendmentStatus::Ratified;
    let front = Yaml::of(json!({
        "amendment_id": amendment.id,
        "title": one_line(&amendment.title),
        "proposed_by": amendment.proposed_by,
        "proposed_at": time::local(amendment.proposed_at),
        "status": amendment.status,
        "affects": ["CONSTITUTION.md"],
        "quorum_required": Some(amendment.quorum).filter(|quorum| *quorum > 0),
        "votes": votes(amendment),
        "ratified_at": amendment.closed_at.filter(|_| is_ratified).map(time::local),
        "expires_at": time::day(amendment.expires_at),
    }));
    let was = Document::or_empty(was);
    let mut document = Document { front: front.over(&was.front), body: was.body };
    if !amendment.imported || document.body.is_empty() {
        document.body = format!("# {}", one_line(&amendment.title));
        document.set_section(REASON, &escaped(&amendment.reason));
        // Trimmed, a first line of context such as ` - Cite.` would read as a removal.
        let opening = if amendment.diff.trim_start_matches(['\r', '\n']).starts_with(' ') {
            "@@\n"
        } else {
            ""
        };
        let diff = escaped(&format!("{opening}{}", amendment.diff.replace("\r\n", "\n")));
        document.set_section(CHANGE, &format!("```diff\n{diff}\n```"));
    }
    for it in &amendment.responses {
        document.set_section(&heading(it.agent.as_str(), it.response), &escaped(&it.reason));
    }
    if !amendment.outcome.is_empty() {
        document.set_section("## Outcome", &escaped(&amendment.outcome));
    }
    document.to_string()
}

#[cfg(test)]
mod tests {
    use city_protocol::Actor;
    use city_rules::amendment::diff::apply;

    use super::*;

    #[test]
    fn a_diff_does_the_same_after_it_has_been_through_a_file() {
        const TEXT: &str = "# Rules\n- Cite.\n## More\n- Cite.";
        let id: AmendmentId = "rule".parse().unwrap();
        for diff in [" - Cite.\r\n ## More\r\n+- Ask.", "```diff\n # Rules\n-- Cite.\n```"] {
            let words = ("A rule".parse().unwrap(), Note::default(), diff.to_owned());
            let file = over(&proposal(id.clone(), words, Actor::Owner, time::or_now(None)), None);
            let back = read(id.clone(), &file).unwrap().diff;
            assert_eq!(apply(TEXT, &back).unwrap(), apply(TEXT, diff).unwrap(), "{file}");
        }
    }
}
