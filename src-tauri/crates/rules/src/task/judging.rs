//! The review of a plan, the check of the work, and the score.

use city_protocol::{
    committee::{Citation, Verdict},
    task::{
        CheckTask, Checked, Review, ReviewDecision, ReviewPlan, SettleTask, Settlement, Task,
        TaskStatus, TaskStep,
    },
};

use super::{
    Context, Event, PASS_MARK, Tasks, invalid, refuse,
    steps::{signed_off, unhindered},
};
use crate::prelude::*;

/// An agent that could review or check another's task.
#[derive(Debug, Clone)]
pub struct Candidate {
    pub agent: Slug,
    /// Whether its model is known to be by another vendor than that of the task's agent.
    pub other_vendor: bool,
    pub launched: bool,
    /// Whether it can take a turn now: it is not away, rate-limited or in trouble.
    pub able: bool,
    /// The sum of its ratings for the task's tags.
    pub fit: u32,
}

/// A review is worth most from another vendor, and a check from an agent that can be woken for it.
/// With no other agent, it falls to the owner.
pub fn choose_judge(task: &Task, candidates: &[Candidate]) -> Actor {
    let others = || candidates.iter().filter(|it| task.owner.as_ref() != Some(&it.agent));
    let is_review = task.step() == Some(TaskStep::Review);
    let wished = task.intent.checker.as_ref().filter(|_| !is_review).filter(|checker| {
        checker.agent().is_none_or(|checker| others().any(|it| it.agent == *checker))
    });
    let earlier = match is_review {
        true => task.reviews.last().map(|review| &review.reviewer),
        false => task.tries.iter().rev().find_map(|it| Some(&it.check.as_ref()?.scored_by)),
    };
    let best = others().rev().max_by_key(|it| {
        let knows_it = earlier.and_then(Actor::agent) == Some(&it.agent);
        (is_review && it.other_vendor, it.launched, it.able, knows_it, it.other_vendor, it.fit)
    });
    wished.cloned().or(best.map(|it| Actor::Agent(it.agent.clone()))).unwrap_or(Actor::Owner)
}

impl Tasks {
    pub fn appoint(&self, id: &TaskId, judge: Actor) -> Result<Event> {
        let task = self.live(id)?;
        if !matches!(task.step(), Some(TaskStep::Review | TaskStep::Check)) {
            let message = format!("Task {id} waits for neither a review nor a check.");
            return Err(Error::new(Code::WrongState, message, "Name someone when it does."));
        }
        if judge.agent() == task.owner.as_ref() {
            let why = "an agent cannot judge its own work";
            return Err(invalid("agent", why, "Name another agent, or `owner`."));
        }
        Ok(Event::Appointed { task_id: id.clone(), judge })
    }

    /// `is_weaker` says whether an actor's review would not be from another vendor.
    pub fn review(
        &self,
        context: &Context,
        id: &TaskId,
        input: ReviewPlan,
        is_weaker: impl Fn(&Actor) -> bool,
    ) -> Result<Event> {
        let (task, actor) = (self.live(id)?, context.actor);
        let overrules = *actor == Actor::Owner && task.status == TaskStatus::Claimed;
        let is_due = task.needs_sign_off() && (task.step() == Some(TaskStep::Review) || overrules);
        let (true, Some(agent), Some(assignment), Some(wait)) =
            (is_due, &task.owner, &task.assignment, &task.waiting)
        else {
            let message = format!("Task {id} has no plan that waits for a review.");
            return Err(refuse(task, context, Code::WrongState, message));
        };
        may_judge(task, context)?;
        if is_weaker(actor) && wait.actor.as_ref().is_some_and(|asked| !is_weaker(asked)) {
            let message = "This plan needs a reviewer on another vendor's model.";
            return Err(refuse(task, context, Code::Forbidden, message));
        }
        let gaps = input.gaps.unwrap_or_default();
        if gaps.is_empty() && input.decision == ReviewDecision::RequestedChanges {
            return Err(invalid("gaps", "it is missing", "Say what the plan must change."));
        }
        let review = Review {
            reviewer: actor.clone(),
            agent: agent.clone(),
            plan: assignment.plan.clone(),
            decision: input.decision,
            strengths: input.strengths.unwrap_or_default(),
            gaps,
            weaker: is_weaker(actor),
            requested_at: wait.since,
            at: context.at,
        };
        Ok(Event::Reviewed { task_id: id.clone(), review: Box::new(review) })
    }

    pub fn check(
        &self,
        context: &Context,
        id: &TaskId,
        input: CheckTask,
        citations: Vec<Citation>,
    ) -> Result<Event> {
        let (task, task_id) = (self.live(id)?, id.clone());
        let Some(submission) = &task.submission else {
            let message = format!("Task {id} has no work that waits for a check.");
            return Err(refuse(task, context, Code::WrongState, message));
        };
        may_judge(task, context)?;
        unhindered(task, context)?;
        let criteria = each_criterion(task, &input)?;
        let result = if input.unmet.is_empty() { Verdict::Pass } else { Verdict::Fail };
        let quality = checked_quality(input.quality, result)?;
        let settlement = Box::new(Settlement {
            result,
            outcome: submission.summary.clone().into(),
            quality: Some(quality),
            minutes: minutes_taken(task),
            what_worked: input.what_worked.unwrap_or_default(),
            what_bit: input.what_bit.unwrap_or_default(),
            criteria,
            evidence: (*input.evidence).clone(),
            citations,
            lesson: input.lesson.unwrap_or_default(),
            scored_by: context.actor.clone(),
            verified: true,
            at: context.at,
        });
        Ok(match result {
            Verdict::Pass => {
                Event::Settled { task_id, result, settlement: Some(settlement), owner: None }
            }
            Verdict::Fail => {
                Event::Returned { task_id, check: Some(settlement), reason: Note::default() }
            }
        })
    }

    /// `guarded` says whether every guardrail's command that bears on the task has passed.
    pub fn settle(&self, context: &Context, input: SettleTask, guarded: bool) -> Result<Event> {
        let (task, actor) = (self.live(&input.task_id)?, context.actor);
        let quality = quality(input.quality)?;
        let by_owner = *actor == Actor::Owner;
        let is_theirs = context.owns(task) || (task.owner.is_none() && !task.routed);
        let scores_itself = is_theirs && context.is_external(actor);
        if !by_owner && !scores_itself {
            let message = "Only the owner, or the task's own external agent, can settle it.";
            return Err(refuse(task, context, Code::Forbidden, message));
        }
        if !by_owner && (task.submission.is_some() || !task.tries.is_empty()) {
            let message = "This task is being checked by someone else, so you cannot score it.";
            return Err(refuse(task, context, Code::Forbidden, message));
        }
        signed_off(task, context)?;
        let result = verdict_of(quality);
        if result == Verdict::Pass {
            unhindered(task, context)?;
        }
        if result == Verdict::Pass && !guarded {
            let message = "A guardrail's command must pass before this task can.";
            let hint = "Submit the work, which runs it. The owner can also retire the guardrail.";
            return Err(Error::new(Code::WrongState, message, hint)
                .owner_message("This task cannot pass until its standing checks have.")
                .owner_hint(
                    "Have its agent hand the work in, or retire the check under Lessons.",
                ));
        }
        let summary = task.submission.as_ref().map(|it| it.summary.clone().into());
        let settlement = Settlement {
            result,
            outcome: input.outcome.or(summary).unwrap_or_default(),
            quality: Some(quality),
            minutes: input.minutes.or(minutes_taken(task)),
            what_worked: input.what_worked.unwrap_or_default(),
            what_bit: input.what_bit.unwrap_or_default(),
            criteria: Vec::new(),
            evidence: List::default(),
            citations: Vec::new(),
            lesson: input.lesson.unwrap_or_default(),
            scored_by: actor.clone(),
            verified: by_owner,
            at: context.at,
        };
        Ok(Event::Settled {
            task_id: input.task_id,
            result,
            settlement: Some(Box::new(settlement)),
            owner: actor.agent().filter(|_| task.owner.is_none()).cloned(),
        })
    }
}

/// Whoever was asked may, and the owner always. One external agent may stand in for another, since
/// the core cannot tell which of them is at work.
fn may_judge(task: &Task, context: &Context) -> Result<()> {
    let (actor, asked) = (context.actor, task.waiting.as_ref().and_then(|it| it.actor.as_ref()));
    if context.owns(task) {
        return Err(refuse(task, context, Code::Forbidden, "An agent cannot judge its own work."));
    }
    let stands_in = context.is_external(actor) && asked.is_some_and(|it| context.is_external(it));
    if *actor == Actor::Owner || asked == Some(actor) || stands_in {
        return Ok(());
    }
    Err(refuse(task, context, Code::Forbidden, "You were not asked to judge this task."))
}

fn each_criterion(task: &Task, input: &CheckTask) -> Result<Vec<Checked>> {
    let count = task.criteria().len();
    let hint = format!("Put each number from 1 to {count} in `met` or in `unmet`.");
    let mut given = input.met.iter().chain(&input.unmet);
    if let Some(stray) = given.find(|&&number| number == 0 || number as usize > count) {
        return Err(invalid("met", format!("there is no criterion {stray}"), &hint));
    }
    let checked = (1..).zip(task.criteria()).map(|(number, criterion)| {
        match (input.met.contains(&number), input.unmet.contains(&number)) {
            (true, true) => Err(invalid("met", format!("{number} is also in `unmet`"), &hint)),
            (false, false) => Err(invalid("met", format!("criterion {number} is left out"), &hint)),
            (met, _) => Ok(Checked { criterion: criterion.clone(), met }),
        }
    });
    checked.collect()
}

fn quality(given: u32) -> Result<u8> {
    let quality = u8::try_from(given).ok().filter(|quality| (1..=5).contains(quality));
    quality.ok_or_else(|| invalid("quality", format!("it is {given}"), "Give 1, 2, 3, 4 or 5."))
}

/// The score that goes with a check. A failure cannot have one that would raise its agent's record.
pub fn checked_quality(given: u32, result: Verdict) -> Result<u8> {
    let quality = quality(given)?;
    if result == Verdict::Fail && verdict_of(quality) == Verdict::Pass {
        let why = format!("it is {quality}, but the work did not pass");
        return Err(invalid("quality", why, "Work that goes back scores 1 or 2."));
    }
    Ok(quality)
}

pub(super) fn verdict_of(quality: u8) -> Verdict {
    if quality < PASS_MARK { Verdict::Fail } else { Verdict::Pass }
}

/// From its claim to its submission.
pub(super) fn minutes_taken(task: &Task) -> Option<u32> {
    let assignment = task.assignment.as_ref()?;
    let start = jiff::Timestamp::from(assignment.claimed_at.unwrap_or(assignment.at));
    let taken = start.duration_until(task.submission.as_ref()?.submitted_at.into());
    u32::try_from(taken.as_mins().max(1)).ok()
}
