//! Keeps every unfinished task moving, and shapes the turns that are taken in one.

use super::{briefs, life, needs};
use crate::city::{features::prelude::*, reach::lend};

pub struct TasksFeature;

impl Feature for TasksFeature {
    fn attend(&self, city: &mut Effects) -> Result<Option<Time>> {
        // Lessons come first, so that the next task is routed and briefed with them.
        while let Some(unlearnt) = city.recorded()?.tasks.unlearnt().cloned() {
            if logged(life::file_lesson(city, unlearnt)).is_none() {
                break;
            }
        }
        let open = city.recorded()?.tasks.unfinished().filter(|it| it.deliberation_id.is_none());
        let mut open: Vec<_> = open.map(|task| (task.opened_at, task.id.clone())).collect();
        open.sort();
        open.iter().for_each(|(_, id)| _ = logged(life::advance(city, id)));

        // Nothing in the journal marks a deadline's passing, and the owner's clients must hear of it.
        let deadlines = city.recorded()?.tasks.unfinished().filter_map(|task| task.intent.deadline);
        let (ahead, past): (Vec<_>, Vec<_>) =
            deadlines.partition(|deadline| *deadline > city.now());
        if !past.is_empty() {
            city.mark_changed(Topic::Overview, None);
        }
        Ok(ahead.into_iter().min())
    }

    fn obligations(&self, city: &CityView) -> Result<Vec<Owed>> {
        let recorded = city.recorded()?;
        let owed =
            recorded.tasks.unfinished().filter_map(|it| life::obligation(city, recorded, it));
        Ok(owed.map(Owed::from).collect())
    }

    fn asks_about(&self, matter: &Matter) -> bool {
        matches!(matter, Matter::Task(_))
    }

    fn words(&self, city: &CityView, obligation: &Obligation) -> Result<String> {
        briefs::words(city, task_id(obligation)?, &obligation.to)
    }

    fn ended(&self, city: &mut Effects, obligation: &Obligation, ending: Ending) -> Result<()> {
        let Ending::Lapsed { why, detail } = ending else { return Ok(()) };
        life::lapse(city, task_id(obligation)?, obligation, why, detail)
    }

    fn pending(&self, city: &CityView) -> Result<Vec<Pending>> {
        let recorded = city.recorded()?;
        Ok(recorded
            .tasks
            .unfinished()
            .filter_map(|it| needs::pending(city, recorded, it))
            .collect())
    }

    /// In a task, only its agent changes anything, and not before its plan is signed off.
    fn reach(&self, city: &CityView, reach: &mut Reach) -> Result<()> {
        let Some(id) = reach.conversation.and_then(ConversationId::task) else { return Ok(()) };
        let task = city.recorded()?.tasks.get(&id).filter(|task| task.deliberation_id.is_none());
        let Some(task) = task else { return Ok(()) };
        if task.owner.as_ref() != Some(reach.agent) || task.needs_sign_off() {
            reach.make_read_only();
        }
        let asked = task.waiting.as_ref().and_then(|wait| wait.actor.as_ref()?.agent());
        for result in results(city, task).filter(|_| asked == Some(reach.agent)) {
            reach.mounts.retain(|own| own.target != result.target);
            reach.mounts.extend(lend(result, &reach.mounts));
        }
        Ok(())
    }

    /// A judge's instructions differ, so its runtime is started again, with the other tools.
    fn equip(&self, city: &CityView, outfit: &mut Outfit) -> Result<()> {
        let tasks = &city.recorded()?.tasks;
        let Some(task) = outfit.conversation.task().and_then(|id| tasks.get(&id)) else {
            return Ok(());
        };
        outfit.withheld.extend(briefs::tools_withheld(task, &outfit.agent.slug));
        if task.owner.as_ref() != Some(&outfit.agent.slug) {
            outfit.sections.push(render("task/judging.md", ())?);
        } else if briefs::says_it_all(city, task)? {
            outfit.withheld.push("task_show");
        }
        Ok(())
    }
}

/// The mounts that hold the work which was handed in.
fn results<'a>(city: &'a CityView, task: &'a Task) -> impl Iterator<Item = &'a Mount> {
    let agent = task.owner.as_ref().and_then(|owner| city.agent(owner));
    let holds = |mount: &&Mount| task.submission.iter().any(|it| it.mounts.contains(&mount.name));
    agent.into_iter().flat_map(|agent| &agent.mounts).filter(holds)
}

fn task_id(obligation: &Obligation) -> Result<&TaskId> {
    match &obligation.matter {
        Matter::Task(id) => Ok(id),
        _ => Err(Error::internal("a task's obligation is about something else")),
    }
}
