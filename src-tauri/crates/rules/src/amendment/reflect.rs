//! Amendments that the record of tasks suggests.

use city_protocol::{amendment::Reflection, routing::Tag, task::Stakes};

use super::diff::appending;
use crate::{prelude::*, recorded::Recorded};

/// Fewer results than this may be chance.
const ENOUGH: usize = 3;
const POOR: u8 = 2;

/// One checked result.
struct Mark<'a> {
    task: &'a TaskId,
    agent: &'a Slug,
    quality: u8,
    recommended: Option<&'a Slug>,
    was_reviewed: bool,
}

/// What has been proposed once, whatever came of it, is not drafted again.
pub fn drafts(recorded: &Recorded) -> Vec<Reflection> {
    let mut by_tag = BTreeMap::<_, Vec<_>>::new();
    for outcome in recorded.tasks.outcomes().iter().filter(|it| it.verified) {
        let Some(task) = recorded.tasks.get(&outcome.task_id) else { continue };
        let routing = task.assignment.as_ref().and_then(|it| it.routing.as_ref());
        for tag in &outcome.tags {
            by_tag.entry(tag).or_default().push(Mark {
                task: &task.id,
                agent: &outcome.agent,
                quality: outcome.quality,
                recommended: routing.and_then(|it| it.recommendation.as_ref()),
                was_reviewed: task.intent.stakes == Stakes::High,
            });
        }
    }
    let proposed: BTreeSet<_> =
        recorded.amendments.iter().filter_map(|it| it.finding.as_ref()).collect();
    let found = by_tag.iter().flat_map(|(tag, marks)| findings(tag, marks));
    found.filter(|it| !proposed.contains(&it.finding)).collect()
}

fn findings(tag: &Tag, marks: &[Mark]) -> impl Iterator<Item = Reflection> + use<> {
    let marks: Vec<_> = marks.iter().collect();
    [misrouting, low_quality, misjudged_stakes].map(|find| find(tag, &marks)).into_iter().flatten()
}

fn mean(marks: &[&Mark]) -> f64 {
    marks.iter().map(|it| f64::from(it.quality)).sum::<f64>() / marks.len() as f64
}

fn evidence(marks: &[&Mark]) -> Vec<TaskId> {
    marks.iter().map(|it| it.task.clone()).collect::<BTreeSet<_>>().into_iter().collect()
}

fn misrouting(tag: &Tag, marks: &[&Mark]) -> Option<Reflection> {
    let (mut by_agent, mut picks) = (BTreeMap::<_, Vec<_>>::new(), BTreeMap::<_, u32>::new());
    for &mark in marks {
        by_agent.entry(mark.agent).or_default().push(mark);
        if let Some(agent) = mark.recommended {
            *picks.entry(agent).or_default() += 1;
        }
    }
    let (favourite, _) = picks.into_iter().max_by_key(|&(_, count)| count)?;
    let (best, results) = by_agent.iter().max_by(|a, b| mean(a.1).total_cmp(&mean(b.1)))?;
    let (ahead, behind) = (mean(results), mean(by_agent.get(favourite)?));
    (results.len() >= ENOUGH && ahead - behind >= 1.0).then(|| Reflection {
        finding: format!("misroute-{tag}"),
        kind: "chronic-misroute".to_owned(),
        title: format!("Prefer {best} for {tag}"),
        reason: format!(
            "Work on {tag} was most often given to {favourite}, whose average score is \
             {behind:.1}. That of {best} is {ahead:.1}, over {} results.",
            results.len()
        ),
        diff: appending(&format!("- The chair gives work on {tag} to {best}, where it can.")),
        evidence: evidence(marks),
    })
}

fn low_quality(tag: &Tag, marks: &[&Mark]) -> Option<Reflection> {
    let (count, mean) = (marks.len(), mean(marks));
    (count >= ENOUGH && mean <= POOR.into()).then(|| Reflection {
        finding: format!("low-quality-{tag}"),
        kind: "recurring-low-quality".to_owned(),
        title: format!("Take more care over {tag}"),
        reason: format!("Work on {tag} has an average score of {mean:.1}, over {count} results."),
        diff: appending(&format!(
            "- Before an agent submits work on {tag}, it tries each criterion itself, and gives the evidence."
        )),
        evidence: evidence(marks),
    })
}

fn misjudged_stakes(tag: &Tag, marks: &[&Mark]) -> Option<Reflection> {
    let poor: Vec<_> =
        marks.iter().copied().filter(|it| it.quality <= POOR && !it.was_reviewed).collect();
    (poor.len() >= ENOUGH).then(|| Reflection {
        finding: format!("stakes-{tag}"),
        kind: "stakes-miscalibration".to_owned(),
        title: format!("Treat {tag} as high stakes"),
        reason: format!("{} poor results on {tag} had no review of their plan.", poor.len()),
        diff: appending(&format!("- A task on {tag} is opened with high stakes.")),
        evidence: evidence(&poor),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each result is its agent, its quality, and whether its plan was reviewed. `a` is the pick.
    fn found(results: &[(&str, u8, bool)]) -> Vec<String> {
        let (task, pick) = ("t".parse().unwrap(), "a".parse().unwrap());
        let agents: Vec<Slug> = results.iter().map(|it| it.0.parse().unwrap()).collect();
        let marks = results.iter().zip(&agents).map(|(&(_, quality, was_reviewed), agent)| Mark {
            task: &task,
            agent,
            quality,
            recommended: Some(&pick),
            was_reviewed,
        });
        findings(&"rust".parse().unwrap(), &marks.collect::<Vec<_>>())
            .map(|it| it.finding)
            .collect()
    }

    #[test]
    fn each_finding_needs_three_results_and_its_own_pattern() {
        let (poor, reviewed, fair, good) =
            (("a", 2, false), ("a", 1, true), ("a", 3, false), ("b", 4, false));
        assert!(found(&[poor, poor]).is_empty());
        assert_eq!(found(&[poor, poor, poor]), ["low-quality-rust", "stakes-rust"]);
        assert_eq!(found(&[poor, poor, reviewed]), ["low-quality-rust"]);
        assert!(found(&[fair, good, good]).is_empty());
        assert_eq!(found(&[fair, good, good, good]), ["misroute-rust"]);
        assert!(found(&[fair, ("a", 4, false), good, good, good]).is_empty());
    }
}
