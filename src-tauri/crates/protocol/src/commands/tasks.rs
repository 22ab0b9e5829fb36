//! Tasks, from their opening to their settlement.

use crate::task::{self, Task, TaskMoved};

commands! {
    TasksCall {
        /// Give the city a task. It is routed, done, and checked by another agent.
        TaskOpen "task.open" (task::OpenTask) -> TaskMoved, Chair, tool "task_open";
        /// Put up a task for any agent to claim. It wakes nobody.
        TaskPropose "task.propose" (task::OpenTask) -> TaskMoved, External;
        /// List the tasks that you may see, newest first.
        TaskList "task.list" (task::ListTasks) -> Vec<Task>, Anyone (repeatable), tool "task_list" in "chat";
        /// Show a task.
        TaskShow "task.show" (task::WhichTask) -> Task, Anyone (repeatable), tool "task_show" in "task" "chat";
        /// Change a task's deadline, its cost limit or what it depends on.
        TaskEdit "task.edit" (task::EditTask) -> TaskMoved, Chair;
        /// Give a task to this agent, whatever the router says.
        TaskAssign "task.assign" (task::AssignTask) -> TaskMoved, Chair, tool "task_assign" in "chat";
        /// Name another agent, or `owner`, for the review or the check that a task waits for.
        TaskAppoint "task.appoint" (task::AssignTask) -> TaskMoved, Owner;
        /// Take a task on, with your plan.
        TaskClaim "task.claim" (task::ClaimTask) -> TaskMoved, Anyone, tool "task_claim" in "task";
        /// Give your critique of a plan, as its reviewer.
        TaskReview "task.review" (task::ReviewPlan) -> TaskMoved, Anyone, tool "task_review" in "task";
        /// Hand in your finished task for verification.
        TaskSubmit "task.submit" (task::Submit) -> task::Submitted, Anyone, tool "task_submit" in "task";
        /// Give your verdict on each criterion, as the checker.
        TaskCheck "task.check" (task::CheckTask) -> TaskMoved, Anyone, tool "task_check" in "task";
        /// End a task with a score. An external agent may score its own, which stays unverified.
        TaskSettle "task.settle" (task::SettleTask) -> TaskMoved, Anyone;
        /// Ask again for the step that a task waits for, or send its work back for changes.
        TaskRetry "task.retry" (task::TaskBecause) -> TaskMoved, Owner;
        /// End a task with no result.
        TaskAbandon "task.abandon" (task::TaskBecause) -> TaskMoved, Anyone;
    }
}
