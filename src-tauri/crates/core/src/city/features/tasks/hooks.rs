//! What the core does for a task unasked: it finds its agent, its reviewer and its checker, wakes
//! each in turn, and files what was learnt.

use city_protocol::{
    Actor, ConversationId, Error, Result, Slug, TaskId, Time,
    agent::{Access, Agent, Mount},
    conversation::EnvelopeKind,
    frame::Topic,
    lesson::FileLesson,
    matter::{Matter, Pending},
    routing::{Availability, Card, RouteOptions},
    task::{Task, TaskStatus, TaskStep},
};
use city_rules::{
    lesson::Filing,
    obligation::{Ending, Haste, Obligation},
    task::{Candidate, Event, Unlearnt, choose_judge, note},
    text::cut,
};

use super::{briefs, needs};
use crate::{
    city::{
        effects::Effects,
        features::{
            Feature, routing,
            worktrees::{self, GuardrailRuns},
        },
        reach::renamed,
        view::CityView,
    },
    logged,
    words::render,
};

/// After this long, the owner hears that a review or a check is still not done.
const SECONDS_TO_JUDGE: u32 = 30 * 60;
const MAX_LESSON_CHARS: usize = 2000;

pub struct TasksFeature;

impl Feature for TasksFeature {
    fn attend(&self, city: &mut Effects) -> Result<Option<Time>> {
        // Lessons come first, so that the next task is routed and briefed with them.
        while let Some(unlearnt) = city.recorded()?.tasks.unlearnt().cloned() {
            if logged(file_lesson(city, unlearnt)).is_none() {
                break;
            }
        }
        let open = city.recorded()?.tasks.unfinished().filter(|it| it.deliberation_id.is_none());
        let mut open: Vec<_> = open.map(|task| (task.opened_at, task.id.clone())).collect();
        open.sort();
        open.iter().for_each(|(_, id)| _ = logged(advance(city, id)));

        // Nothing in the journal marks a deadline's passing, and the owner's clients must hear of it.
        let deadlines = city.recorded()?.tasks.unfinished().filter_map(|task| task.intent.deadline);
        let (ahead, past): (Vec<_>, Vec<_>) =
            deadlines.partition(|deadline| *deadline > city.now());
        if !past.is_empty() {
            city.mark_changed(Topic::Overview, None);
        }
        Ok(ahead.into_iter().min())
    }

    fn obligations(&self, city: &CityView) -> Result<Vec<Obligation>> {
        let recorded = city.recorded()?;
        Ok(recorded.tasks.unfinished().filter_map(|task| obligation(city, task)).collect())
    }

    fn asks_about(&self, matter: &Matter) -> bool {
        matches!(matter, Matter::Task(_))
    }

    fn words(&self, city: &CityView, obligation: &Obligation) -> Result<String> {
        briefs::words(city, task_id(obligation)?, &obligation.to)
    }

    fn ended(&self, city: &mut Effects, obligation: &Obligation, ending: Ending) -> Result<()> {
        let (id, Ending::Lapsed { why, detail }) = (task_id(obligation)?, ending) else {
            return Ok(());
        };
        if let Some(event) = city.recorded()?.tasks.lapse(id, obligation.seq, why, detail) {
            city.enter(&Actor::Core, event)?;
            briefs::tell_chair(city, id, &Actor::Agent(obligation.to.clone()));
        }
        Ok(())
    }

    fn pending(&self, city: &CityView) -> Result<Vec<Pending>> {
        let open = city.recorded()?.tasks.unfinished();
        Ok(open.filter_map(|task| needs::pending(city, task)).collect())
    }

    /// Since this changes when a judge is given the work, its runtime then gets the other tools.
    fn instructions(
        &self,
        city: &CityView,
        agent: &Agent,
        conversation: &ConversationId,
    ) -> Result<Option<String>> {
        let task = briefs::in_conversation(city, conversation);
        let judges = task.is_some_and(|task| task.owner.as_ref() != Some(&agent.slug));
        judges.then(|| render("task/judging.md", ())).transpose()
    }

    fn tools_withheld(
        &self,
        city: &CityView,
        agent: &Slug,
        conversation: &ConversationId,
    ) -> Vec<&'static str> {
        briefs::tools_withheld_in_task(city, agent, conversation)
    }

    /// In a task, only its agent changes anything, and not before its plan is signed off.
    fn reach(
        &self,
        city: &CityView,
        agent: &Slug,
        conversation: Option<&ConversationId>,
        mounts: &mut Vec<Mount>,
    ) {
        let task = conversation.and_then(|it| briefs::in_conversation(city, it));
        let Some(task) = task.filter(|task| task.deliberation_id.is_none()) else { return };
        if task.owner.as_ref() != Some(agent) || task.needs_sign_off() {
            mounts.iter_mut().for_each(|mount| mount.access = Access::Read);
        }
        let asked = task.waiting.as_ref().and_then(|wait| wait.actor.as_ref()?.agent());
        for lent in results(city, task).filter(|_| asked == Some(agent)) {
            mounts.retain(|own| own.target != lent.target);
            let name = match mounts.iter().any(|own| own.name == lent.name) {
                true => renamed(&lent.name, mounts),
                false => Some(lent.name.clone()),
            };
            mounts.extend(name.map(|name| Mount { name, access: Access::Read, ..lent.clone() }));
        }
    }
}

/// The mounts that hold the work which was handed in.
fn results<'a>(city: &'a CityView, task: &'a Task) -> impl Iterator<Item = &'a Mount> {
    let agent = task.owner.as_ref().and_then(|owner| city.agent(owner));
    let holds = |mount: &&Mount| task.submission.iter().any(|it| it.mounts.contains(&mount.name));
    agent.into_iter().flat_map(|agent| &agent.mounts).filter(holds)
}

fn task_id(obligation: &Obligation) -> Result<&TaskId> {
    match &obligation.matter {
        Matter::Task(id) => Ok(id),
        _ => Err(Error::internal("a task's obligation is about something else")),
    }
}

fn obligation(city: &CityView, task: &Task) -> Option<Obligation> {
    let wait = task.waiting.as_ref().filter(|_| task.deliberation_id.is_none())?;
    let to = wait.actor.as_ref()?.agent()?.clone();
    let (kind, seconds) = match wait.step {
        TaskStep::Plan => (EnvelopeKind::TaskPlan, None),
        TaskStep::Work => (EnvelopeKind::TaskAssigned, None),
        TaskStep::Review => (EnvelopeKind::TaskReview, Some(SECONDS_TO_JUDGE)),
        TaskStep::Check => (EnvelopeKind::TaskCheck, Some(SECONDS_TO_JUDGE)),
        TaskStep::Assign | TaskStep::Decide => return None,
    };
    needs::hindrance(city, task).is_none().then(|| Obligation {
        matter: Matter::Task(task.id.clone()),
        kind,
        seq: wait.seq,
        from: task.opened_by.clone(),
        to,
        conversation: ConversationId::of_task(&task.id),
        haste: Haste::Wakes,
        owes_call: true,
        seconds: seconds.filter(|_| wait.lapse.is_none()),
        bounded: true,
    })
}

/// Takes the step that a task needs from the core, if it needs one.
pub fn advance(city: &mut Effects, id: &TaskId) -> Result<()> {
    let tasks = &city.recorded()?.tasks;
    let task = tasks.find(id)?;
    let Some(wait) = task.waiting.as_ref().filter(|_| task.deliberation_id.is_none()) else {
        return Ok(());
    };
    let is_there = |actor: &Actor| actor.agent().is_none_or(|agent| city.agent(agent).is_some());
    if task.status == TaskStatus::Submitted
        && let GuardrailRuns::Failed(runs) = worktrees::guardrail_runs(city, task)
    {
        let reason = note(&runs.join("\n\n"));
        city.enter(&Actor::Core, Event::Returned { task_id: id.clone(), check: None, reason })?;
        briefs::tell_chair(city, id, &Actor::Core);
        return Ok(());
    }
    let event = match wait.step {
        _ if wait.actor.as_ref().is_some_and(is_there) => return Ok(()),
        _ if needs::hindrance(city, task).is_some() => return Ok(()),
        TaskStep::Review | TaskStep::Check => {
            tasks.appoint(id, choose_judge(task, &candidates(city, task)))?
        }
        TaskStep::Assign if task.routed => {
            // Nothing could wake an external agent, so only a person gives one a task.
            let externals = city.roster().into_iter().filter(|it| city.is_external(&it.slug));
            let checker = task.intent.checker.as_ref().and_then(Actor::agent).cloned();
            let except = externals.map(|agent| agent.slug).chain(checker).collect();
            let routing =
                routing::route(city, task, &RouteOptions { except, ..RouteOptions::default() })?;
            let Some(agent) = routing.recommendation.clone() else { return Ok(()) };
            tasks.assign(id, agent, Some(routing), true)?
        }
        _ => return Ok(()),
    };
    city.enter(&Actor::Core, event)
}

fn candidates(city: &CityView, task: &Task) -> Vec<Candidate> {
    // The chair judges only when it is asked for by name.
    let is_wished =
        task.step() == Some(TaskStep::Check) && task.intent.checker == Some(Actor::seat());
    let agents = city.files().agents().iter().chain(is_wished.then(|| city.files().seat()));
    let cards = agents.map(|agent| routing::card(city, agent));
    let present = cards.filter(|card| card.availability != Availability::Away);
    let candidate = |card: Card| Candidate {
        other_vendor: !is_weaker(city, task, &Actor::Agent(card.agent.clone())),
        launched: city.is_launched(&card.agent),
        able: city.trouble(&card.agent).is_none() && !city.is_rate_limited(&card.agent),
        fit: task
            .intent
            .tags
            .iter()
            .filter_map(|tag| card.tags.get(tag))
            .map(|&it| u32::from(it))
            .sum(),
        agent: card.agent,
    };
    present.map(candidate).collect()
}

/// Whether a reviewer is an agent whose model is not known to be by another vendor.
pub fn is_weaker(city: &CityView, task: &Task, reviewer: &Actor) -> bool {
    let theirs = task.owner.as_ref().and_then(|owner| routing::vendor(city, owner));
    reviewer.agent().is_some_and(|reviewer| {
        theirs.zip(routing::vendor(city, reviewer)).is_none_or(|(a, b)| a.eq_ignore_ascii_case(&b))
    })
}

fn file_lesson(city: &mut Effects, unlearnt: Unlearnt) -> Result<()> {
    let Unlearnt { task_id, by, text, failed, bare } = unlearnt;
    let (recorded, text) = (city.recorded()?, cut(&text, MAX_LESSON_CHARS));
    // It may have been filed just before a crash, or by hand.
    let is_filed = recorded.lessons.cites(&task_id)
        && (bare
            || recorded.lessons.lessons().any(|it| it.tasks.contains(&task_id) && it.text == text));
    if !is_filed {
        let task = Some((&task_id, &recorded.tasks.find(&task_id)?.intent.tags));
        let lesson = FileLesson {
            text: text.parse().map_err(Error::internal)?,
            title: None,
            tags: None,
            task_id: Some(task_id.clone()),
            impact: bare.then_some(1),
            effects: Vec::new(),
        };
        let filing = Filing { by: &by, at: city.now(), task, failed: failed.as_ref() };
        let filed = recorded.lessons.file(&filing, lesson)?;
        city.enter(&by, filed)?;
    }
    city.enter(&Actor::Core, Event::Learnt { task_id })
}
