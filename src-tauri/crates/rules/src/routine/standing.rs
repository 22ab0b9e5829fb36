//! One routine as it stands, and what each event does to it.

use std::sync::Arc;

use city_protocol::{
    RoutineId,
    routine::{RoutineKind, RoutinePlan, RoutineRun, RunOutcome},
};
use jiff::{SignedDuration, Timestamp, ZonedDateTime, tz::TimeZone};

use super::{
    Causes, Event, FileState, Files, KnownFile,
    schedule::{Days, Schedule},
};
use crate::prelude::*;

const RUNS_KEPT: usize = 10;
/// How late a run may be when the journal's own times cannot be trusted.
const GRACE: SignedDuration = SignedDuration::from_mins(10);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Due {
    pub at: Time,
    /// The local date, so that flying west does not bring the same morning twice.
    pub date: String,
}

impl From<ZonedDateTime> for Due {
    fn from(run: ZonedDateTime) -> Self {
        Self { at: run.timestamp().into(), date: run.date().to_string() }
    }
}

/// The files of one run.
#[derive(Debug, Clone)]
pub struct Batch {
    /// The event at which they were taken.
    pub seq: u32,
    /// By the names that they had then.
    pub files: Vec<String>,
    pub has_begun: bool,
}

#[derive(Debug, Clone)]
pub struct Standing {
    pub id: RoutineId,
    pub plan: RoutinePlan,
    pub paused: bool,
    pub proposed_in: Option<ConversationId>,
    /// No run up to this time is owed.
    since: Time,
    last_date: Option<String>,
    /// Newest first.
    pub runs: Vec<RoutineRun>,
    /// How many runs there have ever been.
    pub count: u32,
    /// The last work that it began.
    pub work: Option<RunOutcome>,
    /// The latest runs of which the owner has not seen the end, by their numbers, newest first.
    pub untold: Vec<(u32, RunOutcome)>,
    /// Why its last run could not begin, until the owner next changes it.
    pub trouble: Option<Error>,
    /// It is shared with the thread that looks at the folder.
    pub files: Arc<Files>,
    pub batch: Option<Batch>,
    pub dismissed_dates: BTreeSet<String>,
}

impl Standing {
    pub(super) fn new(id: RoutineId, plan: RoutinePlan, since: Time) -> Self {
        Self {
            id,
            plan,
            paused: false,
            proposed_in: None,
            since,
            last_date: None,
            runs: Vec::new(),
            count: 0,
            work: None,
            untold: Vec::new(),
            trouble: None,
            files: Arc::default(),
            batch: None,
            dismissed_dates: BTreeSet::new(),
        }
    }

    pub fn is_register(&self) -> bool {
        self.plan.kind == RoutineKind::Register
    }

    /// That of its last run.
    pub fn task(&self) -> Option<&TaskId> {
        if let Some(RunOutcome::Task { task_id }) = &self.work { Some(task_id) } else { None }
    }

    /// The files of its last batch that are still there unchanged, and have not been filled in.
    pub fn taken(&self) -> impl Iterator<Item = (&String, &KnownFile)> {
        self.files.present().filter(|(_, it)| it.state == FileState::Taken && self.took_last(it))
    }

    pub fn took_last(&self, file: &KnownFile) -> bool {
        self.batch.as_ref().is_some_and(|batch| batch.seq == file.batch)
    }

    pub(super) fn causes(&self) -> Causes {
        let earlier = self.taken().flat_map(|(_, file)| &file.causes);
        earlier.chain([&self.id]).cloned().collect()
    }

    pub(super) fn conversation_of(&self, outcome: &RunOutcome) -> Option<ConversationId> {
        match outcome {
            RunOutcome::Asked { .. } => Some(ConversationId::of_routine(&self.id)),
            RunOutcome::Task { task_id } => Some(ConversationId::of_task(task_id)),
            RunOutcome::Committee { deliberation_id: id } => Some(ConversationId::of_committee(id)),
            RunOutcome::Skipped | RunOutcome::Failed { .. } => None,
        }
    }

    fn owed(&self, now: Time, zone: &TimeZone) -> Vec<Due> {
        let schedule = Schedule::read(&self.plan.every, &self.plan.at);
        let Some(schedule) = schedule.ok().filter(|_| !self.paused) else { return Vec::new() };
        let is_hourly = schedule.days == Days::Hourly;
        // A clock that was once years ahead must not silence it for years.
        let ahead = Timestamp::from(self.since).duration_since(now.into()).as_hours();
        let was_wrong = ahead > if is_hourly { 1 } else { 48 };
        let since = if was_wrong { (Timestamp::from(now) - GRACE).into() } else { self.since };
        let is_new = |due: &Due| is_hourly || Some(&due.date) != self.last_date.as_ref();
        let runs = schedule.around(now.into(), zone).into_iter().map(Due::from);
        runs.filter(|due| due.at > since && is_new(due)).collect()
    }

    /// The one run that is due. Any that were missed before it are not made up.
    pub fn due(&self, now: Time, zone: &TimeZone) -> Option<Due> {
        self.owed(now, zone).into_iter().rfind(|due| due.at <= now)
    }

    pub fn next(&self, now: Time, zone: &TimeZone) -> Option<Time> {
        self.owed(now, zone).into_iter().map(|due| due.at).find(|at| *at > now)
    }

    pub(super) fn apply(&mut self, seq: u32, at: Time, event: &Event) {
        let files = Arc::make_mut(&mut self.files);
        match event {
            Event::Set { plan, present, proposed_in, .. } => {
                files.follow_plan(&self.plan, plan);
                files.pass(present);
                // A proposal that the owner changes is theirs, and so is accepted.
                self.paused = proposed_in.is_some() || (self.paused && self.proposed_in.is_none());
                (self.plan, self.proposed_in) = (plan.clone(), proposed_in.clone());
                (self.since, self.last_date, self.trouble) = (at, None, None);
            }
            Event::Paused { paused, .. } => {
                self.proposed_in.take_if(|_| !*paused);
                (self.paused, self.since, self.trouble) = (*paused, at, None);
            }
            Event::Ran { due, outcome, tells, .. } => self.ran(at, due.as_ref(), outcome, *tells),
            Event::Saw { files: seen, gone, .. } => files.see(seen, gone),
            Event::Took { files: taken, .. } => {
                files.take(taken, seq);
                self.batch = Some(Batch { seq, files: taken.clone(), has_begun: false });
            }
            Event::Again { files: again, .. } => {
                files.put(again, &FileState::Waiting);
                self.trouble = None;
            }
            Event::Dismissed { run, dates, .. } => {
                self.untold.retain(|(number, _)| number > run);
                self.dismissed_dates.extend(dates.iter().cloned());
            }
            Event::Filled { file, cells, skip, .. } => files.fill(file, cells, skip.as_ref()),
            Event::Corrected { file, column, cell, .. } => files.correct(file, column, cell),
            Event::Removed { .. } => {}
        }
    }

    fn ran(&mut self, at: Time, due: Option<&Due>, outcome: &RunOutcome, tells: bool) {
        if let Some(due) = due {
            (self.since, self.last_date) = (due.at, Some(due.date.clone()));
        }
        self.count += 1;
        self.trouble = None;
        let fresh = self.batch.as_ref().filter(|batch| !batch.has_begun);
        let files = fresh.map_or(0, |batch| batch.files.len() as u32);
        match outcome {
            RunOutcome::Skipped => {}
            RunOutcome::Failed { error } => {
                self.trouble = Some(error.clone());
                if let Some(batch) = self.batch.take_if(|batch| !batch.has_begun) {
                    Arc::make_mut(&mut self.files).put(&batch.files, &FileState::Waiting);
                }
            }
            _ => {
                self.work = Some(outcome.clone());
                if let Some(batch) = &mut self.batch {
                    batch.has_begun = true;
                }
                if tells {
                    self.untold.insert(0, (self.count, outcome.clone()));
                    self.untold.truncate(RUNS_KEPT);
                }
            }
        }
        let due_at = due.map(|due| due.at);
        self.runs.insert(0, RoutineRun { due_at, at, outcome: outcome.clone(), files });
        self.runs.truncate(RUNS_KEPT);
    }
}
