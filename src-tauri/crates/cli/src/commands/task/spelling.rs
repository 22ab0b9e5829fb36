//! The arguments of a task's steps.

use crate::flags::{Spellings, spelt};

const WORKED: &str = "What went well";
const BIT: &str = "What went wrong";
const LESSON: &str = "What later tasks like it should be told";

spelt! {
    TaskOpen() {
        title.prose().help("What is wanted, in a line"),
        goal.prose(),
        done.prose().value_name("CRITERION")
            .help("Something that must be true when it is done. Repeat for each"),
        tags.commas("A,B"),
        stakes.help("With `high`, an agent on another vendor's model reviews the plan first"),
        deadline.value_name("DATE").help(r#"Local time, such as 2027-01-31 or "2027-01-31 17:00""#),
        cost_ceiling.help("The most that its agent may cost"),
        depends_on.commas("ID"),
        motion.value_name("ID"),
        mounts.commas("NAME"),
        base.value_name("REF"),
        agent.help("Give it to this agent, whatever the router says"),
        checker.value_name("AGENT").help("The agent that checks it, or `owner`"),
        hold.conflicts_with("agent").help("Give it to nobody for now"),
    }
    TaskList() { state.help("Only these. A task is open until it is settled or abandoned") }
    TaskShow(task_id) {}
    TaskContext(task_id) { max_bytes.help("Leave out the least important, to fit this size") }
    TaskEdit(task_id) {
        deadline.value_name("DATE").help(r#"A new deadline, or "" for none"#),
        depends_on.commas("ID").num_args(0..)
            .help("All the tasks that must pass first. With no value, none"),
        cost_ceiling.help("The most that its agent may cost"),
    }
    TaskAssign(task_id) { agent.help("The agent's name") }
    TaskAppoint(task_id) { agent.help("An agent's name, or `owner`") }
    TaskClaim(task_id) {
        plan.prose().help("How you mean to do it. With high stakes, this is reviewed"),
        minutes.help("How long you expect it to take"),
    }
    TaskReview(task_id) {
        decision.help("Nothing starts or settles until it is signed off"),
        strengths.prose(),
        gaps.prose(),
    }
    TaskCheck(task_id) {
        met.commas("N").help("The numbers of the criteria that are met, as `task show` lists them"),
        unmet.commas("N"),
        evidence.prose().help("What you saw yourself. Repeat for each item"),
        quality.value_name("1..5"),
        what_worked.prose().help(WORKED),
        what_bit.prose().help(BIT),
        lesson.prose().help(LESSON),
    }
    TaskSettle(task_id) {
        minutes.help("How long it took"),
        outcome.prose().help("What came of it"),
        quality.value_name("1..5"),
        what_worked.prose().help(WORKED),
        what_bit.prose().help(BIT),
        lesson.prose().help(LESSON),
    }
    TaskRetry(task_id) {
        reason.prose()
            .help("What should change. With this, work that was handed in goes back to its agent"),
    }
    TaskAbandon(task_id) { reason.prose().help("Why") }
}
