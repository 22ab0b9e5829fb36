//! Tasks as people read them in a terminal.

use city_protocol::{
    Actor, Result,
    task::{Review, Settlement, Task, TaskMoved, TaskStep, Try},
};

use crate::{
    layout::{excerpt, indented, joined, labelled, local, spaced, table},
    report::Report,
};

pub fn moved(moved: &TaskMoved) -> Result<Report> {
    Report::new(moved, format!("{}: {}\n{}", moved.id, moved.status, moved.next))
}

pub fn list(tasks: &[Task]) -> Result<Report> {
    let rows = tasks.iter().map(|task| {
        let agent = task.owner.as_ref().map(ToString::to_string).unwrap_or_default();
        let next = next(task).unwrap_or_default();
        [task.id.to_string(), task.status.to_string(), agent, excerpt(&task.title), next]
    });
    let headings = ["Task", "Status", "Agent", "Title", "Waits for"];
    Report::new(&tasks, table(headings, rows, "There are none."))
}

pub fn task(task: &Task, citations: &str) -> Result<Report> {
    let (intent, assignment) = (&task.intent, task.assignment.as_ref());
    let some = |text: String| Some(text).filter(|text| !text.is_empty());
    let facts = labelled([
        ("Task", Some(task.title.to_string())),
        ("Status", Some(task.status.to_string())),
        ("Waits for", next(task)),
        ("Agent", task.owner.as_ref().map(ToString::to_string)),
        ("Router", assignment.and_then(|it| Some(it.routing.as_ref()?.explanation.clone()))),
        ("Opened", Some(format!("{} by {}", local(task.opened_at), task.opened_by))),
        ("Deadline", intent.deadline.map(local)),
        ("Stakes", Some(intent.stakes.to_string())),
        ("Cost ceiling", Some(intent.cost_ceiling.to_string())),
        ("Tags", some(joined(&intent.tags))),
        ("Depends on", some(joined(&intent.depends_on))),
        ("Motion", intent.motion.as_ref().map(ToString::to_string)),
        ("Committee", task.deliberation_id.as_ref().map(ToString::to_string)),
        ("Files", task.submission.as_ref().and_then(|it| some(joined(it.files.iter())))),
    ]);
    let criteria = (1..).zip(task.criteria()).map(|(number, it)| format!("{number}. {it}\n"));
    let sections = [
        ("Goal", intent.goal.to_string()),
        ("Done when", criteria.collect()),
        ("Plan", assignment.map(|it| it.plan.to_string()).unwrap_or_default()),
        ("Reviews", task.reviews.iter().map(review).collect()),
        ("Sent back", task.tries.iter().map(sent_back).collect()),
        ("Handed in", task.submission.iter().map(|it| it.summary.to_string()).collect()),
        ("Settled", task.settlement.iter().map(scored).collect()),
        ("Abandoned", task.abandoned_reason.iter().map(ToString::to_string).collect()),
        ("Last words", task.waiting.iter().map(|wait| wait.last_words.as_str()).collect()),
    ];
    let sections = sections.into_iter().filter(|(_, text)| !text.is_empty());
    let sections = sections.map(|(heading, text)| format!("\n{heading}\n{}", indented(&text)));
    Report::new(task, facts + &sections.collect::<String>() + citations)
}

fn next(task: &Task) -> Option<String> {
    let wait = task.waiting.as_ref()?;
    let what = match (wait.hindrance, wait.step, &wait.actor) {
        (Some(hindrance), ..) => spaced(hindrance),
        (_, TaskStep::Assign, _) => "an agent".to_owned(),
        (_, TaskStep::Decide, _) => "the owner's decision".to_owned(),
        (_, step, Some(Actor::Owner)) => format!("{step} by the owner"),
        (_, step, Some(actor)) => format!("{step} by {actor}"),
        (_, step, None) => step.to_string(),
    };
    let stalled = wait.lapse.map(|why| format!("stalled: {}", spaced(why)));
    Some(joined(
        [Some(what), stalled, wait.overdue.then(|| "overdue".into())].into_iter().flatten(),
    ))
}

pub fn review(review: &Review) -> String {
    let weaker = if review.weaker { " (weaker: not another vendor's model)" } else { "" };
    let said = parts([("Gets right", &review.strengths), ("May miss", &review.gaps)]);
    format!("{}: {}{weaker}\n{said}", review.reviewer, spaced(review.decision))
}

fn sent_back(it: &Try) -> String {
    let check = it.check.as_ref().map(scored).unwrap_or_default();
    format!("{} by {}\n{}", local(it.returned_at), it.returned_by, indented(&(check + &it.reason)))
}

fn scored(it: &Settlement) -> String {
    let quality = it.quality.map(|quality| format!(", quality {quality}")).unwrap_or_default();
    let unverified = if it.verified { "" } else { " (unverified)" };
    let unmet = it.criteria.iter().filter(|it| !it.met);
    let unmet: String = unmet.map(|it| indented(&format!("Not met: {}", it.criterion))).collect();
    let said = parts([("Worked", &it.what_worked), ("Bit", &it.what_bit), ("Lesson", &it.lesson)]);
    format!("{}{quality}, scored by {}{unverified}\n{unmet}{said}", it.result, it.scored_by)
}

fn parts<const N: usize>(parts: [(&str, &str); N]) -> String {
    let given = parts.into_iter().filter(|(_, text)| !text.is_empty());
    given.map(|(label, text)| indented(&format!("{label}: {text}"))).collect()
}
