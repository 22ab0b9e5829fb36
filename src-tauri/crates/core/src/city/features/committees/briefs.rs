//! What a committee's members are told, and its act. A committee's record never holds a sealed
//! position, so no template that is given only the record can leak one.

use city_protocol::{
    committee::{Act, Duty, Step},
    conversation::EntryBody,
};
use city_rules::{
    committee::{Committee, MAX_FAILED_VERIFICATIONS},
    text::clipped,
};
use city_store::files;

use super::{dossier::Dossier, task};
use crate::city::{
    features::{citations, lessons, prelude::*, verifiers, worktrees},
    journals::{LoadedCommittee, committee_folder},
};

const LAST_ENTRIES: u32 = 20;

pub fn duty_words(
    city: &CityView,
    agent: &Slug,
    committee: &Committee,
    duty: &Duty,
) -> Result<String> {
    let record = committee.record();
    let has_task = matches!(duty.step, Step::Execute | Step::Verify);
    let task = if has_task { task::of(city, committee)? } else { None };
    let packet = task.map(|task| lessons::packet(city, task, None)).transpose()?;
    let packet = packet.filter(|it| !it.lessons.is_empty() || !it.guardrails.is_empty());
    let failed_runs = match task {
        Some(task) => worktrees::guardrail_runs(city, city.recorded()?, task).failures(),
        None => Vec::new(),
    };
    let within =
        task.filter(|_| duty.step == Step::Execute).map(|it| ConversationId::of_task(&it.id));
    let here = ConversationId::of_committee(&record.id);
    let context = json!({
        "dossier": (duty.step == Step::Synthesize).then(|| Dossier::of(record)),
        "readsAround": duty.step == Step::Verify
            && !verifiers::cited_to_verifier(city, agent, Some(&here))?.is_empty(),
        "packet": packet.map(|packet| packet.text),
        "failedRuns": failed_runs,
        "c": record,
        "step": duty.step,
        "me": agent,
        "decision": committee.latest_decision(),
        "mounts": city.reach(agent, within.as_ref()),
        "lent": verifiers::lent(city, agent, &record.id)?,
        "rebuttals": committee.rebuttals_left(agent),
        "moves": committee.moves(&Actor::Agent(agent.clone()), &city.files().roster()),
        "lastWords": (duty.step == Step::Synthesize).then(|| last_words(city, committee)),
    });
    render("duty.md", context)
}

/// For a chair whose synthesis has woken nobody.
pub fn decide_now(committee: &Committee) -> Result<String> {
    render("decide-now.md", json!({ "c": committee.record() }))
}

/// What each member that gave no position said instead. It was sealed until the reveal.
fn last_words(city: &CityView, committee: &Committee) -> BTreeMap<Slug, String> {
    let conversation = ConversationId::of_committee(&committee.record().id);
    let missing = committee.record().reveal.iter().flat_map(|reveal| &reveal.missing);
    let said_by = |member: &Slug| {
        let entries = city.last_entries(member, &conversation, LAST_ENTRIES).ok()?;
        entries.into_iter().rev().find_map(|entry| match entry.body {
            EntryBody::Said { text, .. } => Some((member.clone(), clipped(&text))),
            _ => None,
        })
    };
    missing.filter_map(said_by).collect()
}

pub fn act(city: &CityView, committee: &Committee) -> Result<Act> {
    let record = committee.record();
    let parent = record.parent.as_ref().and_then(|id| city.committees().get(id));
    let roles = city_store::catalogue().roles.iter().map(|role| (&role.id, &role.name));
    let mut others = citations::of_record(city, &ConversationId::of_committee(&record.id))?;
    others.retain(|other| committee.citations().all(|shown| shown != other));
    let context = json!({
        "c": record,
        "otherCitations": others,
        "earlierQuestion": parent.map(|parent| &parent.committee.record().brief.question),
        "roleNames": roles.collect::<BTreeMap<_, _>>(),
        "maxFailures": MAX_FAILED_VERIFICATIONS,
    });
    let path = committee_folder(&city.location().path, &record.id).join("ACT.md");
    Ok(Act { markdown: render("act.md", context)? + "\n", path })
}

/// Writes `state.json` and `ACT.md`. Neither is ever read back as state.
pub fn write_derived(city: &CityView, id: &DeliberationId) -> Result<()> {
    let Some(LoadedCommittee { committee, .. }) = city.committees().get(id) else { return Ok(()) };
    let state = serde_json::to_string_pretty(committee.record()).map_err(Error::internal)?;
    let path = committee_folder(&city.location().path, id).join("state.json");
    files::write_derived(&path, &format!("{state}\n"))?;
    let written = act(city, committee)?;
    files::write_derived(&written.path, &written.markdown)
}
