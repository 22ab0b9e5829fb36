//! Track records, and the choice of an agent for a task.

use std::cell::RefCell;

use city_protocol::{
    commands::RoutingCall,
    routing::{
        Card, Policy, RouteOptions, RouteTask, Routing, RoutingSettings, SetCard, SetRouting,
        StampedCard, TagRecord, TrackRecord, TrackRecords, TrackResult,
    },
};
use city_rules::routing::{Bar, Event, Evidence, Experience, Job, Router, edited_card};

use super::{cards, ledger, prelude::*};

const CHARTED_RESULTS: usize = 100;

/// What the writer holds of this in memory alone.
#[derive(Default)]
pub struct Memory {
    learnt: RefCell<BTreeMap<Evidence, Experience>>,
}

pub fn answer_routing(city: &mut Effects, caller: &Caller, call: RoutingCall) -> Result<Reply> {
    use RoutingCall::*;
    city.refresh();
    let now = match call {
        CardList(_, reply) => {
            let cards = cards::all(city, city.recorded()?).into_iter();
            reply.with(cards.map(|card| stamped(city, card)).collect::<Result<_>>()?)
        }
        CardShow(input, reply) => reply.with(stamped(city, card_called(city, &input.agent)?)?),
        CardSet(input, reply) => reply.with(edit_card(city, caller, input)?),
        RoutingExplain(input, reply) => {
            reply.with(route(city, caller.task(city, &input.task_id)?, &input.options)?)
        }
        RoutingApply(input, reply) => reply.with(apply_routing(city, caller, &input)?),
        RoutingRecords(_, reply) => reply.with(track_records(city)?),
        RoutingSet(input, reply) => reply.with(set_routing(city, caller, &input)?),
    };
    now.map(Reply::Now)
}

fn card_called(city: &CityView, name: &str) -> Result<Card> {
    let agent = city.files().agent(name)?;
    Ok(cards::of(city, city.recorded()?, agent))
}

fn stamped(city: &CityView, card: Card) -> Result<StampedCard> {
    Ok(StampedCard { content_hash: ledger::card_hash(city, &card)?, card })
}

fn edit_card(city: &mut Effects, caller: &Caller, input: SetCard) -> Result<StampedCard> {
    let Card { agent, tags, facts, .. } = edited_card(card_called(city, &input.agent)?, input)?;
    cards::set(city, &caller.actor, &agent, tags, facts)?;
    stamped(city, card_called(city, agent.as_str())?)
}

/// Whom the router would give a task to. Nothing changes.
pub fn route(city: &CityView, task: &Task, options: &RouteOptions) -> Result<Routing> {
    let recorded = city.recorded()?;
    let mut cards = cards::apart_from(city, recorded, Some(&task.id));
    // Polis gives a tie to the first in its folder.
    cards.sort_by(|a, b| a.agent.cmp(&b.agent));
    let bar = |card: &Card| Some((card.agent.clone(), bar(city, &card.agent, task, options)?));
    let job = Job {
        tags: &task.intent.tags,
        ceiling: task.intent.cost_ceiling,
        barred: cards.iter().filter_map(bar).collect(),
        policy: options.policy.unwrap_or(recorded.cards.settings.policy),
        seed: options.seed.unwrap_or_else(|| random() as u32),
        adaptive: options.adaptive.unwrap_or_default(),
    };
    let lessons = recorded.lessons.lessons().filter(|it| !it.retired && !it.effects.is_empty());
    let (lessons, formula) = (&lessons.collect::<Vec<_>>(), recorded.cards.formula);
    with_experience(city, recorded.cards.evidence(job.policy), |experience| {
        Router { cards: &cards, experience, lessons, formula }.route(&job)
    })
}

fn bar(city: &CityView, agent: &Slug, task: &Task, options: &RouteOptions) -> Option<Bar> {
    let mounts = &city.agent(agent)?.mounts;
    let has = |name: &Slug| mounts.iter().any(|mount| mount.name == *name && !mount.missing);
    let lacking: Vec<_> = task.intent.mounts.iter().filter(|it| !has(it)).cloned().collect();
    let passed_over = options.except.contains(agent).then_some(Bar::PassedOver);
    (!lacking.is_empty()).then_some(Bar::Lacks(lacking)).or(passed_over)
}

/// Learns the outcomes that are new since it was last asked, so no route is ever out of date.
fn with_experience<T>(
    city: &CityView,
    evidence: Evidence,
    read: impl FnOnce(&Experience) -> T,
) -> Result<T> {
    let mut learnt = city.own::<Memory>().learnt.borrow_mut();
    let experience = learnt.entry(evidence).or_default();
    experience.catch_up(city.recorded()?.tasks.outcomes(), evidence);
    Ok(read(experience))
}

fn apply_routing(city: &mut Effects, caller: &Caller, input: &RouteTask) -> Result<Routing> {
    let routing = route(city, caller.task(city, &input.task_id)?, &input.options)?;
    let Some(agent) = routing.recommendation.clone() else {
        let hint = "Give it to an agent by name, or change the agents' cards.";
        return Err(Error::new(Code::WrongState, routing.explanation, hint));
    };
    city.enact(caller, |_, it| {
        it.tasks.assign(&input.task_id, agent, Some(routing.clone()), true)
    })?;
    Ok(routing)
}

fn set_routing(city: &mut Effects, caller: &Caller, input: &SetRouting) -> Result<RoutingSettings> {
    let was = city.recorded()?.cards.settings.clone();
    let settings = RoutingSettings {
        policy: input.policy.unwrap_or(was.policy),
        trust_self_scores: input.trust_self_scores.unwrap_or(was.trust_self_scores),
    };
    if settings != was {
        city.enter(&caller.actor, Event::SettingsSet(settings.clone()))?;
    }
    Ok(settings)
}

fn track_records(city: &CityView) -> Result<TrackRecords> {
    let agents =
        cards::all(city, city.recorded()?).into_iter().map(|card| track_record(city, card));
    let settings = city.recorded()?.cards.settings.clone();
    Ok(TrackRecords { settings, agents: agents.collect::<Result<_>>()? })
}

fn track_record(city: &CityView, card: Card) -> Result<TrackRecord> {
    let recorded = city.recorded()?;
    let own: Vec<_> =
        recorded.tasks.outcomes().iter().filter(|it| it.agent == card.agent).collect();
    let latest = own.iter().skip(own.len().saturating_sub(CHARTED_RESULTS));
    let results = latest.map(|it| TrackResult {
        task_id: it.task_id.clone(),
        title: recorded.tasks.get(&it.task_id).map(|it| it.title.to_string()).unwrap_or_default(),
        quality: it.quality,
        verified: it.verified,
        at: it.at,
    });
    let tags = with_experience(city, recorded.cards.evidence(Policy::Bayes), |known| {
        let tags: BTreeSet<_> = card.tags.keys().chain(known.tags(&card.agent)).collect();
        let records = tags.into_iter().map(|tag| {
            let (rating, tally) = (card.tags.get(tag).copied(), known.tally(&card.agent, tag));
            TagRecord { tag: tag.clone(), rating, tasks: tally.count, quality: tally.mean() }
        });
        records.collect()
    })?;
    let (settled, results) = (own.len() as u32, results.collect());
    Ok(TrackRecord { card, settled, results, tags })
}
