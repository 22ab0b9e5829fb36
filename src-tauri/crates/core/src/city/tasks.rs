//! Tasks, from their opening to their settlement.

use city_protocol::{
    Actor, Code, DeliberationId, Error, Result, TaskId,
    commands::TasksCall,
    committee::Moved,
    task::{Submit, Task},
};
use city_rules::committee::Verb;

use super::{Caller, Reply, Writer, office::Office, records::Sitting};

pub struct TasksOffice;

impl Office for TasksOffice {}

impl Writer {
    pub(super) fn answer_tasks(&mut self, caller: &Caller, call: TasksCall) -> Result<Reply> {
        use TasksCall::*;
        let now = match call {
            TaskList(_, reply) => reply.with(self.tasks(caller)?),
            TaskShow(input, reply) => reply.with(self.task(caller, &input.task_id)?),
            TaskSubmit(input, reply) => reply.with(self.submit(caller, input)?),
        };
        now.map(Reply::Now)
    }

    /// The tasks of the committees that the caller can see, newest first.
    pub(super) fn tasks(&self, caller: &Caller) -> Result<Vec<Task>> {
        let tasks = self.annals()?.tasks.iter().filter(|task| self.may_see(caller, task));
        let mut tasks: Vec<_> = tasks.cloned().collect();
        tasks.sort_by_key(|task| std::cmp::Reverse(task.opened_at));
        Ok(tasks)
    }

    pub(super) fn task(&self, caller: &Caller, id: &TaskId) -> Result<Task> {
        let task = self.annals()?.tasks.get(id).filter(|task| self.may_see(caller, task));
        task.cloned().ok_or_else(|| {
            let message = format!("There is no task {id} that you can see.");
            Error::new(Code::NotFound, message, "List the tasks to find its id.")
        })
    }

    fn may_see(&self, caller: &Caller, task: &Task) -> bool {
        let sitting = task.deliberation_id.as_ref().and_then(|id| self.committees.get(id));
        caller.actor.may_chair()
            || sitting.is_some_and(|it| it.committee.is_visible_to(&caller.actor))
    }

    pub(super) fn submit(&mut self, caller: &Caller, input: Submit) -> Result<Moved> {
        let id = input.task_id.clone().or_else(|| caller.conversation.as_ref()?.task());
        let id = id.ok_or_else(|| {
            Error::new(Code::InvalidInput, "`taskId` is missing.", "List the tasks to find its id.")
        })?;
        // Asked of the committees, so that a damaged `journal.jsonl` does not stall them too.
        let is_current = |sitting: &&Sitting| {
            sitting.committee.latest_decision().is_some_and(|it| it.task_id.as_ref() == Some(&id))
        };
        let Some(sitting) = self.committees.values().find(is_current) else {
            let message = format!("Task {id} is {}.", self.task(caller, &id)?.status);
            return Err(Error::new(
                Code::WrongState,
                message,
                "Only an open task can be submitted.",
            ));
        };
        let committee = sitting.committee.record().id.clone();
        let mounts = self.result_mounts(&caller.slug(), &input.files)?;
        self.verb(caller, Some(committee), Verb::Submit(input, mounts))
    }

    pub(super) fn follow_with_tasks(&mut self, id: &DeliberationId) -> Result<()> {
        let next = |city: &Self| {
            city.annals().ok()?.tasks.follow(city.committees.get(id)?.committee.record())
        };
        while let Some(event) = next(self) {
            self.enter(&Actor::Core, event)?;
        }
        Ok(())
    }
}
