//! Tasks, from their opening to their settlement.

use crate::{
    Nothing,
    committee::Moved,
    task::{self, Task},
};

commands! {
    TasksCall {
        /// List the tasks that you may see, newest first.
        TaskList "task.list" (Nothing) -> Vec<Task>, Anyone (repeatable);
        /// Show a task.
        TaskShow "task.show" (task::WhichTask) -> Task, Anyone (repeatable);
        /// Hand in your finished task for verification.
        TaskSubmit "task.submit" (task::Submit) -> Moved, Anyone, tool "task_submit" in "task";
    }
}
