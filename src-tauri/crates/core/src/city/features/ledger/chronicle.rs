//! The chronicle: as lines of the ledger, as a page, and as news for an agent that wakes.

use city_polis::format::chronicle::Line;
use city_protocol::ledger::{Chronicle, ChronicleLine, ReadChronicle};
use city_rules::{Record, recorded::Deed};
use city_store::database::Mail;

use super::Memory;
use crate::city::features::prelude::*;

const PAGE: u32 = 100;
const MAX_PAGE: u32 = 5000;
const NEWS_LINES: usize = 8;
const NEWS_LINE_CHARS: usize = 240;

pub(super) fn name_of(recorded: &Recorded, actor: &Actor) -> String {
    actor.agent().map_or(actor.as_str(), |agent| recorded.imports.citizen(agent)).to_owned()
}

/// It follows from the deed alone, since a line never changes once it is written.
pub(super) fn link(deed: &Deed) -> Option<String> {
    let folder = |ended: &[&'static str], open| {
        ended.iter().copied().find(|it| deed.verb.starts_with(it)).unwrap_or(open)
    };
    Some(match deed.matter.as_ref()? {
        Matter::Task(id) | Matter::Worktree(id) => {
            format!("contracts/{}/{id}", folder(&["settled", "abandoned"], "open"))
        }
        Matter::Amendment(id) => format!("amendments/{}/{id}", folder(&["ratified"], "proposed")),
        Matter::Card(agent) => format!("citizens/{agent}"),
        Matter::Lesson(id) => format!("lessons/{id}"),
        Matter::Guardrail(id) => format!("guardrails/{id}"),
        Matter::Motion(id) => format!("motions/{id}"),
        Matter::Handoff(id) => format!("handoffs/{id}"),
        _ => return None,
    })
}

fn text_of(recorded: &Recorded, line: &Record<Deed>) -> String {
    let ours = || {
        let (verb, note) = (line.event.verb.clone(), line.event.note.clone());
        let citizen = name_of(recorded, &line.actor);
        Line { at: line.at, citizen, verb, link: link(&line.event), note }.to_string()
    };
    recorded.imports.line(line.seq).map_or_else(ours, str::to_owned)
}

pub fn hand_over_lines(city: &mut Effects) -> Result<()> {
    let (recorded, Some(rounds)) = (city.recorded()?, &city.own::<Memory>().rounds) else {
        return Ok(());
    };
    let fresh = recorded.chronicle.iter().enumerate().skip(rounds.shown.lines);
    let lines: Vec<_> = fresh.clone().map(|(_, line)| text_of(recorded, line)).collect();
    let doers: Vec<_> =
        fresh.filter_map(|(n, line)| Some((line.actor.agent()?.clone(), n))).collect();

    let Some(rounds) = &mut city.own_mut::<Memory>().rounds else { return Ok(()) };
    rounds.shown.lines += lines.len();
    rounds.scribe.tray().lines.extend(lines);
    for (agent, n) in doers {
        rounds.shown.doings.entry(agent).or_default().push(n);
    }
    Ok(())
}

pub fn chronicle(city: &CityView, reader: &Actor, input: &ReadChronicle) -> Result<Chronicle> {
    let recorded = city.recorded()?;
    let words = input.words.as_deref().unwrap_or_default().to_lowercase();
    let actor = input.actor.clone().map(Actor::from);
    let mut records: Vec<_> = recorded.chronicle.iter().collect();
    records.retain(|line| actor.as_ref().is_none_or(|actor| line.actor == *actor));
    records.sort_by_key(|line| line.at);
    let lines = records.into_iter().rev().map(|line| ChronicleLine {
        seq: line.seq,
        at: line.at,
        actor: line.actor.clone(),
        verb: line.event.verb.clone(),
        subject: line
            .event
            .matter
            .as_ref()
            .and_then(|it| self::subject(city, recorded, reader, it)),
        matter: line.event.matter.clone(),
        note: line.event.note.clone(),
        imported: recorded.imports.line(line.seq).is_some(),
    });
    let mut lines = lines.filter(|line| {
        let subject = line.subject.as_deref().unwrap_or_default();
        let kind = line.matter.as_ref().map_or("", called);
        let all = format!("{} {} {kind} {subject} {}", line.actor, line.verb, line.note);
        let all = all.to_lowercase();
        words.split_whitespace().all(|word| all.contains(word))
    });
    let page = lines.by_ref().take(input.limit.unwrap_or(PAGE).min(MAX_PAGE) as usize).collect();
    Ok(Chronicle { lines: page, more: lines.next().is_some() })
}

/// The app's words for what a verb calls otherwise, so that a search for them finds it.
fn called(matter: &Matter) -> &'static str {
    match matter {
        Matter::Task(_) | Matter::Worktree(_) => "task",
        Matter::Guardrail(_) => "standing check",
        Matter::Motion(_) => "debate proposal",
        Matter::Handoff(_) => "handover",
        Matter::Amendment(_) => "rules",
        _ => "",
    }
}

fn subject(
    city: &CityView,
    recorded: &Recorded,
    reader: &Actor,
    matter: &Matter,
) -> Option<String> {
    Some(match matter {
        Matter::Task(id) | Matter::Worktree(id) => {
            let task = recorded.tasks.get(id);
            task.filter(|it| it.deliberation_id.is_none() || reader.may_chair())?.title.to_string()
        }
        Matter::Card(agent) => city.files().name_of(agent),
        Matter::Lesson(id) => recorded.lessons.lesson(id).ok()?.title.clone(),
        Matter::Amendment(id) => recorded.amendments.get(id)?.title.to_string(),
        _ => return None,
    })
}

/// What others have done since an agent last heard. A committee's members are kept apart.
pub fn chronicle_news(city: &mut Effects, mail: &Mail) -> Result<Option<String>> {
    let (recorded, None) = (city.recorded()?, mail.conversation.committee()) else {
        return Ok(None);
    };
    let is_own = |line: &Record<Deed>| line.actor.agent() == Some(&mail.to);
    let heard = city.own::<Memory>().heard.get(&mail.to).copied();
    let heard = heard.or_else(|| recorded.chronicle.iter().rposition(is_own)).unwrap_or_default();
    let news: Vec<_> = recorded.chronicle.iter().skip(heard).filter(|line| !is_own(line)).collect();
    let earlier = news.len().saturating_sub(NEWS_LINES);
    let lines = news.iter().skip(earlier).map(|line| {
        let mark = if recorded.imports.line(line.seq).is_some() { " (unverified)" } else { "" };
        text_of(recorded, line).chars().take(NEWS_LINE_CHARS).chain(mark.chars()).collect()
    });
    let text = lines.collect::<Vec<String>>().join("\n");
    let count = recorded.chronicle.len();
    city.own_mut::<Memory>().heard.insert(mail.to.clone(), count);
    let told = || render("ledger/news.md", json!({ "text": text, "earlier": earlier }));
    (!text.is_empty()).then(told).transpose()
}
