//! Taking in what others wrote in the ledger's files. A file approves nothing and erases nothing,
//! and can speak only for an `external` agent.

use city_polis::{
    Flaw,
    format::{chronicle::Line, slug},
    scribe::Source,
    sheet::Reading,
};
use city_protocol::{
    Actor, Code, Error, Result, Text, Time,
    amendment::{Amendment, AmendmentStatus},
    lesson::{Guardrail, Lesson},
    task::{Task, TaskState},
};
use city_rules::{amendment, ledger::Event, routing, task::Outside};
use jiff::Timestamp;

use crate::{city::Writer, now};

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

impl Writer {
    pub(super) fn take(&mut self, event: impl Into<city_rules::annals::Event>) -> Result<()> {
        self.enter(&Actor::Core, event)
    }

    pub(super) fn import(
        &mut self,
        changes: Vec<(Source, Reading)>,
        lines: Vec<String>,
    ) -> Result<()> {
        for (source, reading) in changes {
            let flaw = self.import_file(&source.path, reading).err();
            let flaw = flaw.map(|error| Flaw::new(error.to_string().trim()));
            self.ledger
                .rounds
                .iter()
                .for_each(|it| it.scribe.tray().taken.push((source.clone(), flaw.clone())));
        }
        for (Line { at, citizen, verb, link, note }, text) in
            lines.into_iter().filter_map(|it| Some((Line::read(&it)?, it)))
        {
            let by = slug(&citizen).and_then(|name| self.speaker(&name));
            let said = [by.is_none().then(|| format!("signed “{citizen}”")), link, Some(note)];
            let said: Vec<_> = said.into_iter().flatten().filter(|it| !it.is_empty()).collect();
            let by = by.map_or(Actor::Core, Actor::Agent);
            self.take(Event::Chronicled {
                text,
                by,
                at: at.min(now()),
                verb,
                note: said.join(", "),
            })?;
        }
        Ok(())
    }

    fn import_file(&mut self, path: &str, reading: Reading) -> Result<()> {
        let annals = self.annals()?;
        match reading {
            Reading::Formula(formula) if formula != annals.cards.formula => {
                self.take(routing::Event::FormulaSet(formula))
            }
            Reading::Constitution(text) if text != annals.amendments.text() => {
                self.import_constitution(path, text)
            }
            Reading::Card(card) => self.import_card(*card),
            Reading::Status(state) => {
                self.import_status(path.split('/').nth(1).unwrap_or_default(), state)
            }
            Reading::Contract { file, stranger } => self.import_contract(path, *file, stranger),
            Reading::Lesson(lesson) => self.import_lesson(*lesson),
            Reading::Guardrail(guardrail) => self.import_guardrail(path, *guardrail),
            Reading::Amendment(amendment) => self.import_amendment(path, *amendment),
            Reading::Reservations(rows) => self.import_reservations(path, &rows),
            Reading::Formula(_) | Reading::Constitution(_) | Reading::Nothing => Ok(()),
        }
    }

    pub(super) fn decline(&mut self, path: &str, why: impl Into<String>) -> Result<()> {
        self.take(Event::Declined { path: path.to_owned(), why: why.into() })
    }

    /// Only the owner repeals an amendment, so an edit must keep the lines that one added.
    fn import_constitution(&mut self, path: &str, text: String) -> Result<()> {
        text.parse::<Text>().map_err(|why| refusal(format!("It cannot be taken in: {why}.")))?;
        let amendments = &self.annals()?.amendments;
        let is_lost = |line: &str| amendments.text().contains(line) && !text.contains(line);
        let ratified =
            amendments.iter().filter(|it| it.status == AmendmentStatus::Ratified && !it.imported);
        let repealed = ratified
            .filter(|it| it.diff.lines().filter_map(|line| line.strip_prefix('+')).any(is_lost));
        match repealed.map(|it| it.id.clone()).min() {
            Some(id) => self.decline(path, format!("an edit cannot repeal amendment {id}")),
            None => self.take(amendment::Event::Rewritten { text }),
        }
    }

    fn import_contract(&mut self, path: &str, mut file: Outside, stranger: bool) -> Result<()> {
        let annals = self.annals()?;
        let tasks = &annals.tasks;
        file.owner = file.owner.map(|owner| self.named(&owner));
        file.opened_by = self.author(&file.opened_by);
        if stranger && tasks.get(&file.id).is_some_and(|task| is_namesake(&file, task)) {
            let mut ids = (2..).map_while(|n| format!("{}-{n}", file.id).parse().ok());
            let free = ids.find(|id| tasks.get(id).is_none());
            file.id = free.ok_or_else(|| refusal("Another contract has its name. Rename it."))?;
        }
        // What stops a task from passing at a command stops it here too.
        let is_held = tasks.get(&file.id).is_some_and(|task| {
            self.guardrails_for(&task.intent.tags).iter().any(|it| it.command.is_some())
                || annals.handoffs.blocks(&task.id)
        });
        let mut allowed = file.clone();
        if is_held && file.state == TaskState::Settled {
            allowed.state = TaskState::Open;
        }
        if let Some(event) = tasks.import(allowed, |agent| self.is_launched(agent)) {
            self.take(event)?;
        }
        let task = self.annals()?.tasks.find(&file.id)?;
        let quality = task.settlement.as_ref().and_then(|it| it.quality);
        let is_reworded = task.deliberation_id.is_none()
            && (&file.title, &file.done, &file.intent.tags, file.intent.stakes)
                != (&task.title, &task.done, &task.intent.tags, task.intent.stakes);
        match () {
            () if file.state != task.status.into() => {
                self.decline(path, "an edit cannot end or reopen this task")
            }
            () if file.owner != task.owner => {
                self.decline(path, "an edit cannot say who has this task")
            }
            () if task.is_over() && file.quality.is_some() && file.quality != quality => {
                self.decline(path, "an edit cannot change a score")
            }
            () if is_reworded => {
                self.decline(path, "an edit cannot change what this task asks for")
            }
            () => Ok(()),
        }
    }

    fn import_lesson(&mut self, mut lesson: Lesson) -> Result<()> {
        let lessons = &self.annals()?.lessons;
        (lesson.filed_by, lesson.filed_at) = match lessons.lesson(&lesson.id) {
            Ok(was) => (was.filed_by.clone(), was.filed_at),
            Err(_) => (self.author(&lesson.filed_by), lesson.filed_at),
        };
        lesson.effects.iter_mut().for_each(|effect| effect.agent = self.named(&effect.agent));
        lessons.import(lesson).map_or(Ok(()), |event| self.take(event))
    }

    fn import_guardrail(&mut self, path: &str, mut guardrail: Guardrail) -> Result<()> {
        let lessons = &self.annals()?.lessons;
        (guardrail.filed_by, guardrail.filed_at) = match lessons.guardrail(&guardrail.id) {
            Ok(was) => (was.filed_by.clone(), was.filed_at),
            Err(_) => (self.author(&guardrail.filed_by), guardrail.filed_at),
        };
        if let Some(event) = lessons.import_guardrail(guardrail.clone()) {
            self.take(event)?;
        }
        let taken = self.annals()?.lessons.guardrail(&guardrail.id)?;
        if (taken.retired, &taken.tags) == (guardrail.retired, &guardrail.tags) {
            Ok(())
        } else {
            self.decline(path, "an edit cannot change which tasks an approved command checks")
        }
    }

    /// A file's votes are shown and never counted.
    fn import_amendment(&mut self, path: &str, mut file: Amendment) -> Result<()> {
        file.responses.iter_mut().for_each(|it| it.agent = self.named(&it.agent));
        let Some(was) = self.annals()?.amendments.get(&file.id).cloned() else {
            file.proposed_by = self.author(&file.proposed_by);
            return self.take(amendment::Event::Proposed(file.into()));
        };
        for it in file.responses.into_iter().filter(|_| was.status == AmendmentStatus::Proposed) {
            let mut known = was.responses.iter().filter(|known| known.agent == it.agent);
            if self.is_external(&it.agent)
                && known.all(|known| !known.verified && known.response != it.response)
            {
                let (id, agent, response, reason) =
                    (was.id.clone(), it.agent, it.response, it.reason);
                self.take(amendment::Event::Responded {
                    id,
                    agent,
                    response,
                    reason,
                    verified: false,
                })?;
            }
        }
        if file.status == was.status {
            Ok(())
        } else {
            self.decline(path, "an edit cannot decide an amendment")
        }
    }
}
