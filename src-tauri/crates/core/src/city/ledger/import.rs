//! Taking in what others wrote in the ledger's files. A file approves nothing and erases nothing,
//! and can speak only for an `external` agent.

use city_polis::{
    Flaw,
    format::{card::Card, chronicle::Line, reservations::Row, slug},
    scribe::Source,
    sheet::Reading,
};
use city_protocol::{
    Actor, Code, Error, Result, Slug, Text, Time,
    agent::{AddAgent, Runtime},
    amendment::{Amendment, AmendmentStatus},
    lesson::{Guardrail, Lesson},
    routing::{Availability, CardFacts},
    task::Task,
};
use city_rules::{
    amendment,
    ledger::Event,
    reservation::{Hold, Why, check_count},
    routing,
    task::Outside,
};
use jiff::Timestamp;

use crate::{
    city::{Caller, Writer},
    now,
};

fn refusal(message: impl Into<String>) -> Error {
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
    /// Enters a line for each agent that has come or gone.
    pub(super) fn call_the_roll(&mut self) -> Result<()> {
        let agents = self.cards().into_iter().map(|card| card.agent).collect();
        let mut events = self.annals()?.imports.comings_and_goings(&agents);
        // A card that cannot be read lists nobody.
        events.retain(|it| self.files.faults().is_empty() || !matches!(it, Event::Left { .. }));
        if events.is_empty() {
            return Ok(());
        }
        self.enter_together(|city| events.into_iter().try_for_each(|it| city.take(it)))
    }

    fn take(&mut self, event: impl Into<city_rules::annals::Event>) -> Result<()> {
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
            Reading::Guardrail(guardrail) => self.import_guardrail(*guardrail),
            Reading::Amendment(amendment) => self.import_amendment(path, *amendment),
            Reading::Reservations(rows) => self.import_reservations(path, &rows),
            Reading::Formula(_) | Reading::Constitution(_) | Reading::Nothing => Ok(()),
        }
    }

    fn decline(&mut self, path: &str, why: impl Into<String>) -> Result<()> {
        self.take(Event::Declined { path: path.to_owned(), why: why.into() })
    }

    /// The agent that has, or had, this name in the ledger.
    fn known_as(&self, name: &Slug) -> Option<Slug> {
        let citizens = || self.annals().into_iter().flat_map(|annals| annals.imports.citizens());
        let exact = citizens().find(|(_, citizen)| *citizen == name.as_str());
        let found =
            exact.or_else(|| citizens().find(|(_, citizen)| slug(citizen).as_ref() == Some(name)));
        found.map(|(agent, _)| agent.clone())
    }

    fn named(&self, name: &Slug) -> Slug {
        self.known_as(name).unwrap_or_else(|| name.clone())
    }

    /// The agent of this name, if a file may speak for it.
    fn speaker(&self, name: &Slug) -> Option<Slug> {
        self.known_as(name).filter(|agent| self.is_external(agent) && !agent.is_seat())
    }

    /// Whom to record as the author of something that a file says `claimed` wrote.
    fn author(&self, claimed: &Actor) -> Actor {
        let agent = claimed.agent().map(|name| self.named(name));
        agent.filter(|it| !it.is_seat() && !self.is_launched(it)).map_or(Actor::Core, Actor::Agent)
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

    fn import_card(&mut self, card: Card) -> Result<()> {
        let name = slug(&card.citizen)
            .ok_or_else(|| refusal("Its folder's name cannot be an agent's."))?;
        let agent = match self.known_as(&name) {
            Some(agent) => agent,
            None => self.enrol(&name, &card.citizen)?,
        };
        // One that the owner removed stays removed.
        let Some(was) = self.agent(&agent).map(|agent| self.card(agent)) else { return Ok(()) };
        // Who makes a launched agent's model decides whose review counts, so no file can say it.
        let may_state = self.is_external(&agent) && card.facts.stated_vendor != was.vendor;
        let stated_vendor =
            if may_state { card.facts.stated_vendor.clone() } else { was.facts.stated_vendor };
        let facts = CardFacts {
            stated_vendor,
            stated_availability: was.facts.stated_availability,
            ..card.facts
        };
        self.set_card(&Actor::Core, &agent, card.tags, facts)
    }

    fn enrol(&mut self, name: &Slug, citizen: &str) -> Result<Slug> {
        if Slug::RESERVED.contains(&name.as_str()) {
            return Err(refusal(format!("No agent can be called `{name}`. Rename its folder.")));
        }
        let new = AddAgent {
            name: citizen.parse().map_err(refusal)?,
            runtime: Some(Runtime::External),
            kind: None,
            role: None,
            model: None,
            effort: None,
            approvals: None,
            tags: Default::default(),
            mounts: Vec::new(),
        };
        let agent = self.edit(|files| files.add_agent(&new))?.slug;
        self.take(Event::Joined { agent: agent.clone(), citizen: citizen.to_owned() })?;
        Ok(agent)
    }

    fn import_status(&mut self, citizen: &str, state: Availability) -> Result<()> {
        let agent = slug(citizen).and_then(|name| self.agent(&self.known_as(&name)?));
        let Some(card) = agent.map(|it| self.card(it)).filter(|it| it.availability != state) else {
            return Ok(());
        };
        let is_believed = state == Availability::Away || self.is_external(&card.agent);
        let stated_availability = Some(state).filter(|it| is_believed && *it != Availability::Idle);
        self.set_card(
            &Actor::Core,
            &card.agent,
            card.tags,
            CardFacts { stated_availability, ..card.facts },
        )
    }

    fn import_contract(&mut self, path: &str, mut file: Outside, stranger: bool) -> Result<()> {
        let tasks = &self.annals()?.tasks;
        file.owner = file.owner.map(|owner| self.named(&owner));
        file.opened_by = self.author(&file.opened_by);
        if stranger && tasks.get(&file.id).is_some_and(|task| is_namesake(&file, task)) {
            let mut ids = (2..).map_while(|n| format!("{}-{n}", file.id).parse().ok());
            let free = ids.find(|id| tasks.get(id).is_none());
            file.id = free.ok_or_else(|| refusal("Another contract has its name. Rename it."))?;
        }
        if let Some(event) = tasks.import(file.clone(), |agent| self.is_launched(agent)) {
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

    fn import_guardrail(&mut self, mut guardrail: Guardrail) -> Result<()> {
        let lessons = &self.annals()?.lessons;
        (guardrail.filed_by, guardrail.filed_at) = match lessons.guardrail(&guardrail.id) {
            Ok(was) => (was.filed_by.clone(), was.filed_at),
            Err(_) => (self.author(&guardrail.filed_by), guardrail.filed_at),
        };
        lessons.import_guardrail(guardrail).map_or(Ok(()), |event| self.take(event))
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

    fn import_reservations(&mut self, path: &str, rows: &[Row]) -> Result<()> {
        let holder =
            |row: &Row| slug(&row.citizen).and_then(|name| self.speaker(&name)).map(Actor::Agent);
        let rows: Vec<_> =
            rows.iter().filter(|row| !row.in_journal).map(|row| (holder(row), row)).collect();
        let annals = self.annals()?;
        let ours = annals.reservations.holds().iter();
        let released = ours
            .filter(|it| annals.imports.has_reservation(&it.agent, it.reserved_at))
            .filter_map(|hold| {
                let own = rows.iter().filter(|(agent, _)| agent.as_ref() == Some(&hold.agent));
                let caller = Caller::new(hold.agent.clone(), None);
                let listed = own
                    .flat_map(|(_, row)| &row.paths)
                    .filter_map(|it| self.spot_for(&caller, it).ok());
                let (listed, mut spots) = (listed.collect::<Vec<_>>(), hold.spots.clone());
                spots.retain(|spot| listed.iter().all(|it| it.place != spot.place));
                (!spots.is_empty()).then(|| Hold { spots, ..hold.clone() }.ended(Why::Asked))
            });
        released.collect::<Vec<_>>().into_iter().try_for_each(|event| self.take(event))?;

        for (agent, row) in
            rows.into_iter().filter(|(_, row)| row.expires_at.is_none_or(|at| at > now()))
        {
            let agent = agent
                .ok_or_else(|| refusal(format!("`{}` is not an external agent.", row.citizen)));
            if let Err(error) = agent.and_then(|agent| self.import_reservation(agent, row)) {
                self.decline(path, error.message)?;
            }
        }
        Ok(())
    }

    fn import_reservation(&mut self, agent: Actor, row: &Row) -> Result<()> {
        let (annals, caller) = (self.annals()?, Caller::new(agent.clone(), None));
        if annals.imports.has_reservation(&agent, row.reserved_at) || row.paths.is_empty() {
            return Ok(());
        }
        check_count(row.paths.len())?;
        let hold = Hold {
            agent: agent.clone(),
            spots: row
                .paths
                .iter()
                .map(|path| self.spot_for(&caller, path))
                .collect::<Result<_>>()?,
            note: row.note.clone(),
            task_id: None,
            reserved_at: row.reserved_at,
            expires_at: row.expires_at,
        };
        let event = annals.reservations.reserve(hold, now())?;
        self.take(event)?;
        self.take(Event::Reserved { agent, at: row.reserved_at })
    }
}
