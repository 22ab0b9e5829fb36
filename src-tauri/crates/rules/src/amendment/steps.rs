//! Who may do what with an amendment, and when it is carried.

use city_protocol::{
    AmendmentId, MAX_TEXT_CHARS,
    amendment::{
        Amendment, AmendmentRuling, AmendmentStatus, Assent, ProposeAmendment, SetConstitution,
    },
};
use jiff::{SignedDuration, Timestamp};

use super::{Amendments, Event, diff, proposal};
use crate::{limit::short, prelude::*};

const ACTIVE_FOR: SignedDuration = SignedDuration::from_hours(14 * 24);
pub(super) const LIFE: SignedDuration = SignedDuration::from_hours(30 * 24);
/// Each open one costs every active agent a turn.
const MAX_OPEN: usize = 20;
const MAX_TITLE_CHARS: usize = 200;
const MAX_REASON_CHARS: usize = 8_000;

/// The agents that could respond, and those of them that are active.
#[derive(Debug, Clone)]
pub struct Electorate {
    all: BTreeSet<Slug>,
    active: BTreeSet<Slug>,
}

impl Electorate {
    pub fn new(all: BTreeSet<Slug>, chronicle: &[Record<Deed>], now: Time) -> Self {
        let since = Time::from(Timestamp::from(now) - ACTIVE_FOR);
        let recent = chronicle.iter().filter(|line| line.at >= since);
        let doers: BTreeSet<_> = recent.filter_map(|line| line.actor.agent()).collect();
        Self { active: all.iter().filter(|it| doers.contains(it)).cloned().collect(), all }
    }

    /// A majority of the active agents. Proposing makes an agent active, so in a quiet city that
    /// could be the proposer alone: it takes two, wherever there are two.
    pub fn quorum(&self) -> u32 {
        let quorum = (self.active.len() / 2 + 1).max(self.all.len().min(2));
        quorum.try_into().unwrap_or(u32::MAX)
    }

    /// The agents that have not responded and still may. An inactive one is never asked.
    fn undecided(&self, amendment: &Amendment) -> usize {
        let has_responded =
            |agent: &Slug| amendment.responses.iter().any(|it| it.verified && it.agent == *agent);
        let is_expected = |agent: &Slug| {
            amendment.imported || self.active.contains(agent) || amendment.awaited.contains(agent)
        };
        self.all.iter().filter(|it| is_expected(it) && !has_responded(it)).count()
    }

    /// An amendment with the quorum that now applies to it.
    pub fn shown(&self, amendment: &Amendment) -> Amendment {
        let is_open = amendment.status == AmendmentStatus::Proposed;
        let quorum = if is_open { self.quorum() } else { amendment.quorum };
        Amendment { quorum, ..amendment.clone() }
    }
}

impl Amendments {
    pub fn rewritten(&self, input: &SetConstitution) -> Result<Event> {
        if input.version.is_some_and(|version| version != self.version) {
            let message = "The constitution has changed since you read it.";
            return Err(Error::new(
                Code::Conflict,
                message,
                "Read it again, and redo your change.",
            ));
        }
        Ok(Event::Rewritten { text: input.text.lines().collect::<Vec<_>>().join("\n") })
    }

    /// `name` is the title as a file can be named.
    pub fn propose(
        &self,
        input: ProposeAmendment,
        name: &str,
        (by, at): (&Actor, Time),
        electorate: &Electorate,
    ) -> Result<Event> {
        if self.open().filter(|it| !it.imported).count() >= MAX_OPEN {
            let message = format!("{MAX_OPEN} amendments are open already.");
            return Err(Error::new(Code::WrongState, message, "Wait until some are decided."));
        }
        if let Some(same) = self.open().find(|it| it.diff == input.diff) {
            let message = format!("Amendment {} proposes the same.", same.id);
            return Err(Error::new(Code::Conflict, message, "Respond to that one."));
        }
        short("title", &input.title, MAX_TITLE_CHARS)?;
        short("reason", &input.reason, MAX_REASON_CHARS)?;
        self.amended(&input.diff)?;

        let name = format!("{}-{name}", Timestamp::from(at).strftime("%Y-%m-%d"));
        let names = [name.clone()].into_iter().chain((2..).map(|n| format!("{name}-{n}")));
        let mut ids = names.map_while(|name| name.parse().ok());
        let id = ids.find(|id| self.get(id).is_none());
        let id = id.ok_or_else(|| Error::internal("an amendment has no name"))?;

        let mut asked = electorate.active.clone();
        asked.extend(by.agent().cloned());
        let asked = if asked.len() < 2 { &electorate.all } else { &asked };
        Ok(Event::Proposed(Box::new(Amendment {
            awaited: asked.iter().cloned().collect(),
            finding: input.finding,
            ..proposal(id, (input.title, input.reason.into(), input.diff), by.clone(), at)
        })))
    }

    fn amended(&self, diff: &str) -> Result<String> {
        let too_long = || {
            let message = "With this `diff` the constitution would be empty or too long.";
            Error::new(Code::TooLarge, message, "Keep it between 1 and 64,000 characters.")
        };
        if diff.chars().count() > MAX_TEXT_CHARS {
            return Err(too_long());
        }
        let text = diff::apply(self.text(), diff)?;
        text.parse::<Text>().map_err(|_| too_long()).and(Ok(text))
    }

    fn in_state(&self, id: &AmendmentId, status: AmendmentStatus) -> Result<&Amendment> {
        let hint = "List the amendments to see where each stands.";
        match self.get(id) {
            Some(amendment) if amendment.status == status => Ok(amendment),
            Some(Amendment { status: other, .. }) => {
                let message = format!("Amendment {id} is {other}, not {status}.");
                Err(Error::new(Code::WrongState, message, hint))
            }
            None => Err(Error::new(Code::NotFound, format!("There is no amendment {id}."), hint)),
        }
    }

    pub fn respond(
        &self,
        id: AmendmentId,
        by: &Actor,
        response: Assent,
        reason: Note,
    ) -> Result<Event> {
        self.in_state(&id, AmendmentStatus::Proposed)?;
        let agent = by.agent().cloned().ok_or_else(|| {
            let hint = "You can reject it, or change the constitution yourself.";
            Error::new(Code::Forbidden, "Only agents respond to an amendment.", hint)
        })?;
        short("reason", &reason, MAX_REASON_CHARS)?;
        Ok(Event::Responded { id, agent, response, reason, verified: true })
    }

    pub fn rule(&self, id: AmendmentId, ruling: AmendmentRuling) -> Result<Event> {
        let is_open = ruling == AmendmentRuling::Reject;
        let from = if is_open { AmendmentStatus::Proposed } else { AmendmentStatus::Ratified };
        let quorum = self.in_state(&id, from)?.quorum;
        let (status, outcome, text) = match ruling {
            AmendmentRuling::Keep => return Ok(Event::Kept { id }),
            AmendmentRuling::Reject => (AmendmentStatus::Rejected, "The owner rejected it.", None),
            AmendmentRuling::Repeal => {
                let text = self.without(&id)?;
                let outcome = match text {
                    Some(_) => "The owner undid it.",
                    None => "The owner undid it. Its lines had been changed, so the text stays.",
                };
                (AmendmentStatus::Repealed, outcome, text)
            }
        };
        Ok(Event::Closed { id, status, outcome: outcome.to_owned(), quorum, text })
    }

    /// The constitution with a ratified amendment taken out, unless nothing of that is left in it.
    fn without(&self, id: &AmendmentId) -> Result<Option<String>> {
        let tangled = |hint| {
            let message = "Its words can no longer be told apart from other changes.";
            Error::new(Code::Conflict, message, hint)
        };
        let change = self.changes.get(id);
        let [before, after] = change.ok_or_else(|| tangled("Edit the constitution yourself."))?;
        match diff::undo(self.text(), before, after) {
            None if diff::has_traces(self.text(), before, after) => {
                Err(tangled("Edit its lines out of the constitution, and then repeal it."))
            }
            text => Ok(text),
        }
    }

    /// The next amendment that is decided.
    pub fn tally(&self, electorate: &Electorate, now: Time) -> Option<Event> {
        self.open().find_map(|amendment| self.decided(amendment, electorate, now))
    }

    fn decided(&self, amendment: &Amendment, electorate: &Electorate, now: Time) -> Option<Event> {
        let counted = amendment.responses.iter().filter(|it| it.verified);
        let counted: Vec<_> = counted.filter(|it| electorate.all.contains(&it.agent)).collect();
        let count =
            |wanted: &[Assent]| counted.iter().filter(|it| wanted.contains(&it.response)).count();
        let agree = count(&[Assent::Agree]);
        let against = count(&[Assent::Disagree, Assent::RequestChanges]);
        let quorum = electorate.quorum();
        let carries = |agree| agree >= quorum as usize && agree > against;
        let figures = format!("{agree} for and {against} against, with {quorum} needed.");

        let (status, outcome, text) = if now >= amendment.expires_at {
            (AmendmentStatus::Expired, format!("Its time ran out: {figures}"), None)
        } else if carries(agree) {
            match self.amended(&amendment.diff) {
                Ok(text) => (AmendmentStatus::Ratified, figures, Some(text)),
                Err(_) => {
                    let outcome = "It was agreed, but no longer fits the city rules.";
                    (AmendmentStatus::Rejected, outcome.to_owned(), None)
                }
            }
        } else if !counted.is_empty() && !carries(agree + electorate.undecided(amendment)) {
            (AmendmentStatus::Rejected, figures, None)
        } else {
            return None;
        };
        Some(Event::Closed { id: amendment.id.clone(), status, outcome, quorum, text })
    }
}
