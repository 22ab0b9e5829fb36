//! Taking in what others wrote in the ledger's files. A file approves nothing and erases nothing,
//! and can speak only for an `external` agent.

use city_polis::{
    Flaw,
    format::{chronicle::Line, slug},
    scribe::Source,
    sheet::Reading,
};
use city_protocol::{
    amendment::{Amendment, AmendmentStatus},
    lesson::{Guardrail, Lesson},
    task::TaskState,
};
use city_rules::{amendment, ledger::Event, routing, task::Outside};
use jiff::Timestamp;

use super::{Memory, citizens, rows};
use crate::city::features::{lessons, prelude::*};

pub(super) fn refusal(message: impl Into<String>) -> Error {
    Error::new(Code::InvalidInput, message, "")
}

fn second(at: Time) -> i64 {
    Timestamp::from(at).as_second()
}

/// The Polis tool gives a title that is used again the id that it had before.
fn is_namesake(file: &Outside, task: &Task) -> bool {
    let ended = task.settlement.as_ref().map_or(task.updated_at, |it| it.at);
    let differs =
        file.state != task.status.into() || second(file.opened_at) > second(task.opened_at);
    task.is_over() && second(file.opened_at) >= second(ended) && differs
}

pub fn accept(city: &mut Effects, event: impl Into<city_rules::recorded::Event>) -> Result<()> {
    city.enter(&Actor::Core, event)
}

pub fn import(
    city: &mut Effects,
    changes: Vec<(Source, Reading)>,
    lines: Vec<String>,
) -> Result<()> {
    for (source, reading) in changes {
        let flaw = import_file(city, &source.path, reading).err();
        let flaw = flaw.map(|error| Flaw::new(error.to_string().trim()));
        if let Some(rounds) = &city.own::<Memory>().rounds {
            rounds.scribe.tray().taken.push((source, flaw));
        }
    }
    for (Line { at, citizen, verb, link, note }, text) in
        lines.into_iter().filter_map(|it| Some((Line::read(&it)?, it)))
    {
        let recorded = city.recorded()?;
        let by = slug(&citizen).and_then(|name| citizens::speaker(city, recorded, &name));
        let said = [by.is_none().then(|| format!("signed “{citizen}”")), link, Some(note)];
        let said: Vec<_> = said.into_iter().flatten().filter(|it| !it.is_empty()).collect();
        let by = by.map_or(Actor::Core, Actor::Agent);
        accept(
            city,
            Event::Chronicled { text, by, at: at.min(city.now()), verb, note: said.join(", ") },
        )?;
    }
    Ok(())
}

fn import_file(city: &mut Effects, path: &str, reading: Reading) -> Result<()> {
    let recorded = city.recorded()?;
    match reading {
        Reading::Formula(formula) if formula != recorded.cards.formula => {
            accept(city, routing::Event::FormulaSet(formula))
        }
        Reading::Constitution(text) if text != recorded.amendments.text() => {
            import_constitution(city, path, text)
        }
        Reading::Card(card) => citizens::import_card(city, *card),
        Reading::Status(state) => {
            citizens::import_status(city, path.split('/').nth(1).unwrap_or_default(), state)
        }
        Reading::Contract { file, stranger } => import_contract(city, path, *file, stranger),
        Reading::Lesson(lesson) => import_lesson(city, *lesson),
        Reading::Guardrail(guardrail) => import_guardrail(city, path, *guardrail),
        Reading::Amendment(amendment) => import_amendment(city, path, *amendment),
        Reading::Reservations(rows) => rows::import_reservations(city, path, &rows),
        Reading::Formula(_) | Reading::Constitution(_) | Reading::Nothing => Ok(()),
    }
}

pub fn decline(city: &mut Effects, path: &str, why: impl Into<String>) -> Result<()> {
    accept(city, Event::Declined { path: path.to_owned(), why: why.into() })
}

/// Only the owner repeals an amendment, so an edit must keep the lines that one added.
fn import_constitution(city: &mut Effects, path: &str, text: String) -> Result<()> {
    text.parse::<Text>().map_err(|why| refusal(format!("It cannot be taken in: {why}.")))?;
    let amendments = &city.recorded()?.amendments;
    let is_lost = |line: &str| amendments.text().contains(line) && !text.contains(line);
    let ratified =
        amendments.iter().filter(|it| it.status == AmendmentStatus::Ratified && !it.imported);
    let repealed = ratified
        .filter(|it| it.diff.lines().filter_map(|line| line.strip_prefix('+')).any(is_lost));
    match repealed.map(|it| it.id.clone()).min() {
        Some(id) => decline(city, path, format!("an edit cannot repeal amendment {id}")),
        None => accept(city, amendment::Event::Rewritten { text }),
    }
}

fn import_contract(
    city: &mut Effects,
    path: &str,
    mut file: Outside,
    stranger: bool,
) -> Result<()> {
    let recorded = city.recorded()?;
    let tasks = &recorded.tasks;
    file.owner = file.owner.map(|owner| citizens::named(recorded, &owner));
    file.opened_by = citizens::author(city, recorded, &file.opened_by);
    if stranger && tasks.get(&file.id).is_some_and(|task| is_namesake(&file, task)) {
        let mut ids = (2..).map_while(|n| format!("{}-{n}", file.id).parse().ok());
        let free = ids.find(|id| tasks.get(id).is_none());
        file.id = free.ok_or_else(|| refusal("Another contract has its name. Rename it."))?;
    }
    // What stops a task from passing at a command stops it here too.
    let is_held = tasks.get(&file.id).is_some_and(|task| {
        lessons::guardrails_for(city, recorded, &task.intent.tags)
            .iter()
            .any(|it| it.command.is_some())
            || recorded.handoffs.blocks(&task.id)
    });
    let mut allowed = file.clone();
    if is_held && file.state == TaskState::Settled {
        allowed.state = TaskState::Open;
    }
    if let Some(event) = tasks.import(allowed, |agent| city.files().is_launched(agent)) {
        accept(city, event)?;
    }
    let task = city.recorded()?.tasks.find(&file.id)?;
    let quality = task.settlement.as_ref().and_then(|it| it.quality);
    let is_reworded = task.deliberation_id.is_none()
        && (&file.title, &file.done, &file.intent.tags, file.intent.stakes)
            != (&task.title, &task.done, &task.intent.tags, task.intent.stakes);
    match () {
        () if file.state != task.status.into() => {
            decline(city, path, "an edit cannot end or reopen this task")
        }
        () if file.owner != task.owner => {
            decline(city, path, "an edit cannot say who has this task")
        }
        () if task.is_over() && file.quality.is_some() && file.quality != quality => {
            decline(city, path, "an edit cannot change a score")
        }
        () if is_reworded => decline(city, path, "an edit cannot change what this task asks for"),
        () => Ok(()),
    }
}

fn import_lesson(city: &mut Effects, mut lesson: Lesson) -> Result<()> {
    let recorded = city.recorded()?;
    let lessons = &recorded.lessons;
    (lesson.filed_by, lesson.filed_at) = match lessons.lesson(&lesson.id) {
        Ok(was) => (was.filed_by.clone(), was.filed_at),
        Err(_) => (citizens::author(city, recorded, &lesson.filed_by), lesson.filed_at),
    };
    lesson
        .effects
        .iter_mut()
        .for_each(|effect| effect.agent = citizens::named(recorded, &effect.agent));
    lessons.import(lesson).map_or(Ok(()), |event| accept(city, event))
}

fn import_guardrail(city: &mut Effects, path: &str, mut guardrail: Guardrail) -> Result<()> {
    let recorded = city.recorded()?;
    let lessons = &recorded.lessons;
    (guardrail.filed_by, guardrail.filed_at) = match lessons.guardrail(&guardrail.id) {
        Ok(was) => (was.filed_by.clone(), was.filed_at),
        Err(_) => (citizens::author(city, recorded, &guardrail.filed_by), guardrail.filed_at),
    };
    if let Some(event) = lessons.import_guardrail(guardrail.clone()) {
        accept(city, event)?;
    }
    let taken = city.recorded()?.lessons.guardrail(&guardrail.id)?;
    if (taken.retired, &taken.tags) == (guardrail.retired, &guardrail.tags) {
        Ok(())
    } else {
        decline(city, path, "an edit cannot change which tasks an approved command checks")
    }
}

/// A file's votes are shown and never counted.
fn import_amendment(city: &mut Effects, path: &str, mut file: Amendment) -> Result<()> {
    let recorded = city.recorded()?;
    file.responses.iter_mut().for_each(|it| it.agent = citizens::named(recorded, &it.agent));
    let Some(was) = recorded.amendments.get(&file.id).cloned() else {
        file.proposed_by = citizens::author(city, recorded, &file.proposed_by);
        return accept(city, amendment::Event::Proposed(file.into()));
    };
    for it in file.responses.into_iter().filter(|_| was.status == AmendmentStatus::Proposed) {
        let mut known = was.responses.iter().filter(|known| known.agent == it.agent);
        if city.files().is_external(&it.agent)
            && known.all(|known| !known.verified && known.response != it.response)
        {
            let (id, agent, response, reason) = (was.id.clone(), it.agent, it.response, it.reason);
            accept(
                city,
                amendment::Event::Responded { id, agent, response, reason, verified: false },
            )?;
        }
    }
    if file.status == was.status {
        Ok(())
    } else {
        decline(city, path, "an edit cannot decide an amendment")
    }
}
