//! Track records, and the choice of an agent for a task.

mod cards;

use std::{
    cell::RefCell,
    collections::{BTreeMap, BTreeSet},
};

use city_protocol::{
    Code, Error, Result, Slug,
    commands::RoutingCall,
    routing::{
        Card, Policy, RouteOptions, RouteTask, Routing, RoutingSettings, SetRouting, TagRecord,
        TrackRecord, TrackRecords, TrackResult,
    },
    task::Task,
};
use city_rules::routing::{Bar, Event, Evidence, Experience, Job, Router};

use super::{Caller, Reply, Writer, office::Office};
use crate::random;

const CHARTED_RESULTS: usize = 100;

/// What the writer holds of this in memory alone.
#[derive(Default)]
pub struct Memory {
    learnt: RefCell<BTreeMap<Evidence, Experience>>,
    /// How much of the chronicle has been searched for tasks whose end frees a reservation.
    pub(super) swept: usize,
}

pub struct RoutingOffice;

impl Office for RoutingOffice {}

impl Writer {
    pub(super) fn answer_routing(&mut self, caller: &Caller, call: RoutingCall) -> Result<Reply> {
        use RoutingCall::*;
        self.refresh();
        let now = match call {
            CardList(_, reply) => {
                let cards = self.cards().into_iter().map(|card| self.stamped(card));
                reply.with(cards.collect::<Result<_>>()?)
            }
            CardShow(input, reply) => {
                reply.with(self.stamped(self.card(self.files.agent(&input.agent)?))?)
            }
            CardSet(input, reply) => reply.with(self.edit_card(caller, input)?),
            RoutingExplain(input, reply) => {
                reply.with(self.route(&self.task(caller, &input.task_id)?, &input.options)?)
            }
            RoutingApply(input, reply) => reply.with(self.apply_routing(caller, &input)?),
            RoutingRecords(_, reply) => reply.with(self.track_records()?),
            RoutingSet(input, reply) => reply.with(self.set_routing(caller, &input)?),
        };
        now.map(Reply::Now)
    }

    /// Whom the router would give a task to. Nothing changes.
    pub(super) fn route(&self, task: &Task, options: &RouteOptions) -> Result<Routing> {
        let annals = self.annals()?;
        let mut cards = self.cards_apart_from(Some(&task.id));
        // Polis gives a tie to the first in its folder.
        cards.sort_by(|a, b| a.agent.cmp(&b.agent));
        let bar = |card: &Card| Some((card.agent.clone(), self.bar(&card.agent, task, options)?));
        let job = Job {
            tags: &task.intent.tags,
            ceiling: task.intent.cost_ceiling,
            barred: cards.iter().filter_map(bar).collect(),
            policy: options.policy.unwrap_or(annals.cards.settings.policy),
            seed: options.seed.unwrap_or_else(|| random() as u32),
            adaptive: options.adaptive.unwrap_or_default(),
        };
        let lessons = annals.lessons.lessons().filter(|it| !it.retired && !it.effects.is_empty());
        let (lessons, formula) = (&lessons.collect::<Vec<_>>(), annals.cards.formula);
        self.with_experience(annals.cards.evidence(job.policy), |experience| {
            Router { cards: &cards, experience, lessons, formula }.route(&job)
        })
    }

    fn bar(&self, agent: &Slug, task: &Task, options: &RouteOptions) -> Option<Bar> {
        let mounts = &self.agent(agent)?.mounts;
        let has = |name: &Slug| mounts.iter().any(|mount| mount.name == *name && !mount.missing);
        let lacking: Vec<_> = task.intent.mounts.iter().filter(|it| !has(it)).cloned().collect();
        let passed_over = options.except.contains(agent).then_some(Bar::PassedOver);
        (!lacking.is_empty()).then_some(Bar::Lacks(lacking)).or(passed_over)
    }

    /// Learns the outcomes that are new since it was last asked, so no route is ever out of date.
    pub(super) fn with_experience<T>(
        &self,
        evidence: Evidence,
        read: impl FnOnce(&Experience) -> T,
    ) -> Result<T> {
        let mut learnt = self.routing.learnt.borrow_mut();
        let experience = learnt.entry(evidence).or_default();
        experience.catch_up(self.annals()?.tasks.outcomes(), evidence);
        Ok(read(experience))
    }

    fn apply_routing(&mut self, caller: &Caller, input: &RouteTask) -> Result<Routing> {
        let routing = self.route(&self.task(caller, &input.task_id)?, &input.options)?;
        let Some(agent) = routing.recommendation.clone() else {
            let hint = "Give it to an agent by name, or change the agents' cards.";
            return Err(Error::new(Code::WrongState, routing.explanation, hint));
        };
        self.assign_task(caller, &input.task_id, agent, Some(routing.clone()))?;
        Ok(routing)
    }

    fn set_routing(&mut self, caller: &Caller, input: &SetRouting) -> Result<RoutingSettings> {
        let was = self.annals()?.cards.settings.clone();
        let settings = RoutingSettings {
            policy: input.policy.unwrap_or(was.policy),
            trust_self_scores: input.trust_self_scores.unwrap_or(was.trust_self_scores),
        };
        if settings != was {
            self.enter(&caller.actor, Event::SettingsSet(settings.clone()))?;
        }
        Ok(settings)
    }

    fn track_records(&self) -> Result<TrackRecords> {
        let agents = self.cards().into_iter().map(|card| self.track_record(card));
        let settings = self.annals()?.cards.settings.clone();
        Ok(TrackRecords { settings, agents: agents.collect::<Result<_>>()? })
    }

    fn track_record(&self, card: Card) -> Result<TrackRecord> {
        let annals = self.annals()?;
        let own: Vec<_> =
            annals.tasks.outcomes().iter().filter(|it| it.agent == card.agent).collect();
        let latest = own.iter().skip(own.len().saturating_sub(CHARTED_RESULTS));
        let results = latest.map(|it| TrackResult {
            task_id: it.task_id.clone(),
            title: annals.tasks.get(&it.task_id).map(|it| it.title.to_string()).unwrap_or_default(),
            quality: it.quality,
            verified: it.verified,
            at: it.at,
        });
        let tags = self.with_experience(annals.cards.evidence(Policy::Bayes), |known| {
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
}
