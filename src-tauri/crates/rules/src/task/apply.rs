//! What each event does to its task. A task that is not over always waits for one step.

use city_protocol::{
    committee::Verdict,
    routing::Routing,
    task::{Assignment, Intent, ReviewDecision, Settlement, Task, TaskStatus, TaskStep, Try, Wait},
};

use super::{Event, MAX_SETBACKS, Outcome, PASS_MARK, Tasks, Unlearnt, note};
use crate::prelude::*;

impl Projection for Tasks {
    type Event = Event;

    fn id_of(event: &Event) -> Option<&str> {
        Some(event.task_id().as_str())
    }

    fn deed(&self, event: &Event) -> Option<Deed> {
        event.deed(self.get(event.task_id())?)
    }

    fn apply(&mut self, record: &Record<&Event>) {
        let id = record.event.task_id();
        let Some(mut task) = self.all.remove(id).or_else(|| first(record)) else { return };
        Change { task: &mut task, record }.apply();
        match record.event {
            Event::Opened { origin: Some(_), depth, .. } => {
                self.depths.insert(id.clone(), *depth);
            }
            Event::Returned { check: Some(check), .. } => self.score(&task, check),
            Event::Settled { settlement: Some(settlement), .. } => self.score(&task, settlement),
            Event::Imported(_) => self
                .outcomes
                .extend(task.settlement.as_ref().and_then(|settlement| outcome(&task, settlement))),
            Event::Learnt { .. } => drop(self.unlearnt.drain(..self.unlearnt.len().min(1))),
            _ => {}
        }
        if task.is_over() {
            self.unfinished.remove(id);
        } else {
            self.unfinished.insert(id.clone());
        }
        self.abandoned.extend((task.status == TaskStatus::Abandoned).then(|| id.clone()));
        self.all.insert(id.clone(), task);
    }
}

impl Tasks {
    fn score(&mut self, task: &Task, settlement: &Settlement) {
        let failed = settlement.result == Verdict::Fail;
        self.outcomes.extend(outcome(task, settlement).filter(|_| failed || !has_passed(task)));
        if !failed && settlement.lesson.is_empty() {
            return;
        }
        let unmet = settlement.criteria.iter().filter(|it| !it.met);
        let unmet: Vec<_> = unmet.map(|it| format!("Not met: {}", it.criterion)).collect();
        let why = [unmet.join("\n"), settlement.what_bit.to_string()].join("\n");
        let bare = settlement.lesson.is_empty() && why.trim().is_empty();
        let text = match (&*settlement.lesson, &task.deliberation_id) {
            ("", Some(_)) => {
                // Its title and its verifier's evidence are for the committee alone.
                let done: Vec<_> = task.done.iter().map(|it| &**it).collect();
                note(&format!("Work failed its check against: {}", done.join("; ")))
            }
            ("", None) => note(&format!("“{}” fell short.\n{}", task.title, why.trim())),
            _ => settlement.lesson.clone(),
        };
        self.unlearnt.push(Unlearnt {
            task_id: task.id.clone(),
            by: settlement.scored_by.clone(),
            text,
            failed: task.owner.clone().filter(|_| failed && settlement.verified && !bare),
            bare,
        });
    }
}

/// A task that is opened again, as to resolve a merge, has had its credit.
fn has_passed(task: &Task) -> bool {
    let own = task.tries.iter().filter(|it| it.agent == task.owner);
    own.filter_map(|it| it.check.as_ref()).any(|it| it.result == Verdict::Pass && it.verified)
}

fn outcome(task: &Task, settlement: &Settlement) -> Option<Outcome> {
    // A journal may hold a failure with the score of a pass.
    let most = if settlement.result == Verdict::Fail { PASS_MARK - 1 } else { u8::MAX };
    Some(Outcome {
        task_id: task.id.clone(),
        agent: task.owner.clone()?,
        tags: task.intent.tags.clone(),
        quality: settlement.quality?.min(most),
        verified: settlement.verified,
        settles: task.is_over(),
        at: settlement.at,
    })
}

/// The task that an event brings into being.
fn first(record: &Record<&Event>) -> Option<Task> {
    match record.event {
        Event::Opened { task_id, title, .. } => {
            Some(blank(task_id.clone(), title.clone(), record.actor.clone(), record.at))
        }
        Event::Imported(it) => {
            Some(blank(it.id.clone(), it.title.clone(), it.opened_by.clone(), it.opened_at))
        }
        _ => None,
    }
}

pub(super) fn blank(id: TaskId, title: Text, opened_by: Actor, at: Time) -> Task {
    Task {
        id,
        title,
        status: TaskStatus::Open,
        owner: None,
        done: List::default(),
        intent: Intent::default(),
        deliberation_id: None,
        decision_id: None,
        opened_by,
        origin: None,
        routed: false,
        assignment: None,
        reviews: Vec::new(),
        tries: Vec::new(),
        submission: None,
        result: None,
        settlement: None,
        abandoned_reason: None,
        waiting: None,
        opened_at: at,
        updated_at: at,
    }
}

struct Change<'a> {
    task: &'a mut Task,
    record: &'a Record<&'a Event>,
}

impl Change<'_> {
    fn apply(&mut self) {
        let record = self.record;
        self.task.updated_at = record.at;
        match record.event {
            Event::Opened {
                owner,
                done,
                deliberation_id,
                decision_id,
                intent,
                origin,
                routed,
                routing,
                ..
            } => {
                (self.task.done, self.task.intent) = (done.clone(), (**intent).clone());
                self.task.deliberation_id = deliberation_id.clone();
                self.task.decision_id = decision_id.clone();
                (self.task.origin, self.task.routed) = (origin.clone(), *routed);
                self.wait(TaskStep::Assign, None);
                if let Some(owner) = owner {
                    self.assign(owner, routing.as_deref(), true);
                }
            }
            Event::Edited { intent, .. } => self.task.intent = (**intent).clone(),
            Event::Assigned { owner, routing, routed, .. } => {
                self.assign(owner, routing.as_deref(), !routed);
            }
            Event::Claimed { owner, plan, minutes, .. } => self.claim(owner, plan, *minutes),
            Event::Appointed { judge, .. } => {
                if let Some(step) = self.task.step() {
                    self.wait(step, Some(judge.clone()));
                }
            }
            Event::Reviewed { review, .. } => {
                self.task.reviews.push((**review).clone());
                match review.decision {
                    ReviewDecision::SignedOff => {
                        self.assignment(|it| (it.signed_off, it.setbacks) = (true, 0));
                        self.start();
                    }
                    ReviewDecision::RequestedChanges => self.set_back(),
                    ReviewDecision::Rejected => self.wait(TaskStep::Decide, Some(Actor::Owner)),
                }
            }
            Event::Submitted { submission, done, .. } => {
                self.task.status = TaskStatus::Submitted;
                self.task.submission = Some((**submission).clone());
                if let Some(done) = done {
                    self.task.done = done.clone();
                }
                self.wait(TaskStep::Check, None);
            }
            Event::Returned { check, reason, .. } => {
                let settled = self.task.settlement.take();
                self.task.tries.push(Try {
                    agent: self.task.owner.clone(),
                    submission: self.task.submission.take(),
                    check: check.as_deref().cloned().or(settled),
                    reason: reason.clone(),
                    returned_by: record.actor.clone(),
                    returned_at: record.at,
                });
                (self.task.status, self.task.result) = (TaskStatus::Claimed, None);
                self.set_back();
            }
            Event::Retried { reason, .. } => {
                self.assignment(|it| it.setbacks = 0);
                match self.task.waiting.take() {
                    Some(wait) if wait.step != TaskStep::Decide => self.wait(wait.step, wait.actor),
                    _ => self.start(),
                }
                if let Some(wait) = &mut self.task.waiting {
                    wait.note = reason.clone();
                }
            }
            Event::Lapsed { why, detail, .. } => {
                if let Some(wait) = &mut self.task.waiting {
                    (wait.lapse, wait.last_words) = (Some(*why), detail.clone());
                }
            }
            Event::Settled { result, settlement, owner, .. } => {
                if let Some(owner) = owner {
                    self.assign(owner, None, true);
                }
                (self.task.result, self.task.settlement) =
                    (Some(*result), settlement.as_deref().cloned());
                self.end(TaskStatus::Settled);
            }
            Event::Abandoned { reason, .. } => {
                self.task.abandoned_reason = Some(reason.clone());
                self.end(TaskStatus::Abandoned);
            }
            Event::Learnt { .. } => {}
            Event::Imported(outside) => {
                self.task.title = outside.title.clone();
                (self.task.done, self.task.intent) = (outside.done.clone(), outside.intent.clone());
                match &outside.owner {
                    Some(owner) if self.task.owner.is_none() => {
                        self.claim(owner, &Note::default(), None);
                    }
                    None if self.task.waiting.is_none() => self.wait(TaskStep::Assign, None),
                    _ => {}
                }
                self.task.settlement = outside.settlement();
                self.task.result = self.task.settlement.as_ref().map(|it| it.result);
                if let Some(status) = outside.ending() {
                    self.task.abandoned_reason =
                        (status == TaskStatus::Abandoned).then(|| outside.reason.clone());
                    self.task.updated_at = outside.settled_at.unwrap_or(outside.opened_at);
                    self.end(status);
                }
            }
        }
    }

    fn assign(&mut self, owner: &Slug, routing: Option<&Routing>, named: bool) {
        (self.task.owner, self.task.status) = (Some(owner.clone()), TaskStatus::Open);
        self.task.assignment = Some(Assignment {
            by: self.record.actor.clone(),
            at: self.record.at,
            routing: routing.cloned(),
            named,
            claimed_at: None,
            plan: Note::default(),
            estimated_minutes: None,
            signed_off: false,
            setbacks: 0,
        });
        self.start();
    }

    fn claim(&mut self, owner: &Slug, plan: &Note, minutes: Option<u32>) {
        if self.task.owner.as_ref() != Some(owner) {
            let routing = self.task.assignment.take().and_then(|it| it.routing);
            self.assign(owner, routing.as_ref(), true);
        }
        let at = self.record.at;
        self.assignment(|it| {
            it.claimed_at.get_or_insert(at);
            it.estimated_minutes = minutes.or(it.estimated_minutes);
            // The plan that was signed off stays on record.
            if !it.signed_off && !plan.is_empty() {
                it.plan = plan.clone();
            }
        });
        self.task.status = TaskStatus::Claimed;
        if self.task.needs_sign_off() {
            self.wait(TaskStep::Review, None);
        }
        if let Some(wait) = &mut self.task.waiting {
            wait.lapse = None;
        }
    }

    /// The owner may send work back as often as they like. Agents may not.
    fn set_back(&mut self) {
        let by_owner = self.record.actor == Actor::Owner;
        self.assignment(|it| it.setbacks = if by_owner { 0 } else { it.setbacks + 1 });
        match &self.task.assignment {
            Some(it) if it.setbacks >= MAX_SETBACKS => {
                self.wait(TaskStep::Decide, Some(Actor::Owner));
            }
            _ => self.start(),
        }
    }

    /// Waits for its agent's first step.
    fn start(&mut self) {
        let step = if self.task.needs_sign_off() { TaskStep::Plan } else { TaskStep::Work };
        self.wait(step, self.task.owner.clone().map(Actor::Agent));
    }

    fn wait(&mut self, step: TaskStep, actor: Option<Actor>) {
        self.task.waiting = Some(Wait {
            step,
            actor,
            seq: self.record.seq,
            since: self.record.at,
            note: Note::default(),
            lapse: None,
            last_words: String::new(),
            hindrance: None,
            overdue: false,
            needs_owner: false,
        });
    }

    fn end(&mut self, status: TaskStatus) {
        (self.task.status, self.task.waiting) = (status, None);
    }

    fn assignment(&mut self, change: impl FnOnce(&mut Assignment)) {
        if let Some(assignment) = &mut self.task.assignment {
            change(assignment);
        }
    }
}
