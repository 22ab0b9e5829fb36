//! Lessons and guardrails, and the owner's approval of a guardrail's command.

mod listing;
mod packet;

use city_protocol::{
    commands::LessonsCall,
    lesson::{Guardrail, RoutingEffect},
    routing::Tags,
};
use city_rules::{
    lesson::{Event, Filing, Lessons},
    task::PASS_MARK,
    text::cut,
};

use super::prelude::*;
pub use packet::packet;

pub struct LessonsFeature;

impl Feature for LessonsFeature {
    fn pending(&self, city: &CityView) -> Result<Vec<Pending>> {
        let all = city.recorded()?.lessons.guardrails();
        let waits = |Guardrail { id, text, proposed_command, .. }| {
            let (key, title) = (
                format!("guardrail:{id}:{}", proposed_command?),
                "A standing check’s command waits for your approval",
            );
            Some(Pending::about(Matter::Guardrail(id), key, title, cut(&text, 200)))
        };
        Ok(all.filter(|it| !it.retired).filter_map(|it| waits(vouched(city, it))).collect())
    }
}

fn approval(command: &str) -> String {
    format!("guardrail command {command}")
}

pub fn answer_lessons(city: &mut Effects, caller: &Caller, call: LessonsCall) -> Result<Reply> {
    use LessonsCall::*;
    let now = match call {
        LessonList(input, reply) => reply.with(listing::lessons(city, &input)?),
        LessonFile(input, reply) => {
            check_effects(city, &input.effects, &[])?;
            let task = input.task_id.clone();
            let filed = learn(city, caller, task, |all, filing| all.file(filing, input))?;
            reply.with(filed.lesson()?)
        }
        LessonEdit(input, reply) => {
            let was = &city.recorded()?.lessons.lesson(&input.lesson_id)?.effects;
            check_effects(city, input.effects.as_deref().unwrap_or_default(), was)?;
            reply.with(city.enact(caller, |_, recorded| recorded.lessons.edit(input))?.lesson()?)
        }
        GuardrailList(input, reply) => reply.with(listing::guardrails(city, &input)?),
        GuardrailAdd(input, reply) => {
            let task = input.task_id.clone();
            let added = learn(city, caller, task, |all, it| all.add_guardrail(it, input))?;
            reply.with(vouch(city, added, caller.actor == Actor::Owner)?)
        }
        GuardrailEdit(input, reply) => {
            let typed = input.command.is_some();
            let edited =
                city.enact(caller, |_, recorded| recorded.lessons.edit_guardrail(input))?;
            reply.with(vouch(city, edited, typed)?)
        }
        GuardrailAnswer(input, reply) => {
            let answered = city.enact(caller, |city, recorded| {
                let shown = vouched(city, recorded.lessons.guardrail(&input.guardrail_id)?);
                Lessons::answer(shown, &input)
            })?;
            reply.with(vouch(city, answered, input.approve)?)
        }
        TaskContext(input, reply) => {
            let task = caller.task(city, &caller.task_id(input.task_id.as_ref())?)?;
            reply.with(packet::packet(city, task, input.max_bytes)?)
        }
    };
    now.map(Reply::Now)
}

/// Files something from the task that is named, or else from the one that the caller is in.
fn learn(
    city: &mut Effects,
    caller: &Caller,
    task: Option<TaskId>,
    rule: impl FnOnce(&Lessons, &Filing) -> Result<Event>,
) -> Result<Event> {
    caller.check_outside_committee()?;
    city.enact(caller, |city, recorded| {
        let id = task.or_else(|| caller.conversation.as_ref()?.task());
        let task = id.map(|id| caller.task(city, &id)).transpose()?;
        let mut outcomes = recorded.tasks.outcomes().iter();
        let last = task.as_ref().and_then(|task| outcomes.rfind(|it| it.task_id == task.id));
        let filing = Filing {
            by: &caller.actor,
            at: city.now(),
            task: task.as_ref().map(|task| (&task.id, &task.intent.tags)),
            failed: last.filter(|it| it.verified && it.quality < PASS_MARK).map(|it| &it.agent),
        };
        rule(&recorded.lessons, &filing)
    })
}

/// An effect on an agent that has since left may stay.
fn check_effects(city: &CityView, effects: &[RoutingEffect], were: &[RoutingEffect]) -> Result<()> {
    let mut new = effects.iter().filter(|it| were.iter().all(|was| was.agent != it.agent));
    match new.find(|effect| city.agent(&effect.agent).is_none()) {
        Some(RoutingEffect { agent, .. }) => {
            let message = format!("No agent in this city has the slug `{agent}`.");
            Err(Error::new(Code::NotFound, message, "List the agents to find its slug."))
        }
        None => Ok(()),
    }
}

/// The guardrails that reach these tags. Each `command` among them may be run.
pub fn guardrails_for(city: &CityView, recorded: &Recorded, tags: &Tags) -> Vec<Guardrail> {
    let all = recorded.lessons.guardrails_for(tags).into_iter();
    all.map(|guardrail| vouched(city, guardrail)).collect()
}

/// A journal may come from another computer, so its word that a command was approved is not
/// enough: that command is only proposed.
fn vouched(city: &CityView, guardrail: &Guardrail) -> Guardrail {
    let mut guardrail = guardrail.clone();
    if let Some(unseen) = guardrail.command.take_if(|it| !city.has_seen(&approval(it))) {
        guardrail.proposed_command.get_or_insert(unseen);
    }
    guardrail
}

fn vouch(city: &mut Effects, event: Event, owner_gave_command: bool) -> Result<Guardrail> {
    let guardrail = event.guardrail()?;
    if let Some(command) = guardrail.command.as_ref().filter(|_| owner_gave_command) {
        city.mark_seen(&approval(command))?;
    }
    Ok(vouched(city, &guardrail))
}
