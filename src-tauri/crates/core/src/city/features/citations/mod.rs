//! Checks what agents cite. One file can take a minute to read, so the writer never does it.

mod checker;
mod steps;

use city_library::Reader;
use city_protocol::{
    HandoffId,
    citation::{Citation, CitedQuery, CitedStep, RowsOfFigure},
    commands::CitationsCall,
    table::{Behind, QueryDocuments},
};
use city_rules::{handoff, recorded::Event};
use city_store::database::Mail;

use super::prelude::*;
pub use checker::Checker;
pub use steps::{Memory, Step, end_chance};

pub struct CitationsFeature;

impl Feature for CitationsFeature {
    /// Whoever is given another agent's words is told which of their citations do not hold.
    fn postscript(&self, city: &mut Effects, mail: &Mail) -> Result<Option<String>> {
        if mail.obligation().is_none() || mail.correction.is_some() {
            return Ok(None);
        }
        let steps: Vec<CitedStep> = city.annexes().of(&mail.conversation)?;
        let by_others = steps.into_iter().filter(|step| step.by.agent() != Some(&mail.to));
        let failed = by_others.flat_map(|step| step.citations).filter(Citation::fails);
        let failed: Vec<_> = failed.collect();
        (!failed.is_empty())
            .then(|| render("citations.md", json!({ "failed": failed })))
            .transpose()
    }
}

pub fn answer_citations(city: &mut Effects, caller: &Caller, call: CitationsCall) -> Result<Reply> {
    match call {
        CitationsCall::CitationsList(input, reply) => {
            let mut steps: Vec<CitedStep> = city.annexes().of(&input.about)?;
            steps.retain(|step| may_see(city, caller, &input.about, step));
            reply.with(steps).map(Reply::Now)
        }
        CitationsCall::CitationsRows(input, reply) => {
            let readers = readers(city, &input.query.agent);
            later(move || reply.with(rows_behind(&readers, input)?))
        }
        CitationsCall::CitationsFollow(input, reply) => {
            let readers = readers(city, &input.file.agent);
            let excerpt = input.excerpt.map(|it| it.to_string()).unwrap_or_default();
            later(move || reply.with(Reader::follow(&readers, &input.file, &excerpt)?))
        }
    }
}

/// Keeps an agent's query, so that it can be run again, and says how to cite its result.
pub fn keep_query(
    city: &mut Effects,
    caller: &Caller,
    input: QueryDocuments,
) -> Result<Option<String>> {
    let Some(agent) = caller.actor.agent().filter(|_| input.sql.is_some()) else { return Ok(None) };
    let number = city.annexes().next_number::<CitedQuery>()?;
    let within = caller.conversation.clone().unwrap_or_else(ConversationId::main);
    city.annex(agent.as_str(), &within, &CitedQuery { number, agent: agent.clone(), input })?;
    Ok(Some(format!(
        "Write [query {number}] right after each figure that you take from this result."
    )))
}

fn rows_behind(
    readers: &[(Slug, Reader)],
    RowsOfFigure { query, file }: RowsOfFigure,
) -> Result<Behind> {
    let CitedQuery { mut agent, mut input, .. } = query;
    if let Some(file) = file {
        let now = Reader::follow(readers, &file, "")?;
        (agent, input.path) = (now.agent, now.reference.parse().map_err(Error::internal)?);
    }
    let gone = || Error::new(Code::NotFound, format!("`{agent}` has left the city."), "Ask again.");
    readers.iter().find(|it| it.0 == agent).ok_or_else(gone)?.1.rows_behind(&input)
}

/// One for each agent, beginning with this one.
fn readers(city: &mut Effects, first: &Slug) -> Vec<(Slug, Reader)> {
    let mut agents: Vec<_> = city.refresh().everyone().map(|it| it.slug.clone()).collect();
    agents.sort_by_key(|agent| agent != first);
    let reader = |agent: Slug| (agent.clone(), city.library().reader(city.reach(&agent, None)));
    agents.into_iter().map(reader).collect()
}

/// The record under which the citations of an event's step are kept.
pub fn subject_of(event: &Event) -> Option<ConversationId> {
    match event {
        Event::Task(it) => Some(ConversationId::of_task(it.task_id())),
        Event::Motion(it) => it.id().map(ConversationId::of_motion),
        Event::Handoff(it) => {
            Some(it.id().map_or_else(ConversationId::of_notes, ConversationId::of_handoff))
        }
        _ => None,
    }
}

/// A step's citations are as private as the step.
fn may_see(city: &CityView, caller: &Caller, about: &ConversationId, step: &CitedStep) -> bool {
    let actor = &caller.actor;
    if actor.may_chair() || step.by == *actor || about.kind() == "motion" {
        return true;
    }
    if let Some(id) = about.committee() {
        return city.committees().get(&id).is_some_and(|it| it.committee.is_visible_to(actor));
    }
    if let Some(id) = about.task() {
        return caller.task(city, &id).is_ok();
    }
    city.recorded().is_ok_and(|Recorded { handoffs, .. }| {
        match about.about::<HandoffId>("handoff") {
            Some(id) => handoffs.visible(actor, &id).is_ok(),
            None => handoffs.notes().any(|note| {
                handoff::may_see(actor, &note.from, &note.to)
                    && step.texts.iter().any(|it| **it == *note.text)
            }),
        }
    })
}

/// Ends the turn of an agent that does so itself. Its answer stands, and if that cites amiss it is
/// sent one envelope in which to put it right.
pub fn finish(
    city: &mut Effects,
    caller: &Caller,
    mail: Mail,
    text: String,
    done: Json,
) -> Result<Reply> {
    if !city_library::may_cite(&text) {
        return city.finish_by_hand(&mail, text, Vec::new()).and(Ok(Reply::Now(done)));
    }
    city.refresh();
    let checker = Checker::new(city, &mail.to, Some(&mail.conversation), &[&text])?;
    let work = move || Ok((checker.check(vec![&text]), text));
    staged(caller, work, move |city, _, (citations, text)| {
        if !city.turns().is_in_mailbox(&mail) {
            return Ok(Reply::Now(done));
        }
        let failed: Vec<_> = citations.iter().filter(|it| it.fails()).cloned().collect();
        city.finish_by_hand(&mail, text, citations)?;
        if mail.is_talk() && !failed.is_empty() {
            let text = render("citations.md", json!({ "failed": failed, "then": "answer" }))?;
            let Mail { to, conversation, depth, .. } = mail;
            let (kind, haste) = (EnvelopeKind::Note, Haste::Wakes);
            city.tell(Word { to, conversation, kind, haste, text, depth })?;
        }
        Ok(Reply::Now(done))
    })
}

/// What the readable file of a motion or a handoff ends with.
pub fn of_record(city: &CityView, about: &ConversationId) -> Result<Vec<Citation>> {
    let steps: Vec<CitedStep> = city.annexes().of(about)?;
    Ok(steps.into_iter().flat_map(|step| step.citations).collect())
}
