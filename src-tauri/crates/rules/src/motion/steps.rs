//! Who may raise, speak, vote and close, and what each comes to.

use city_protocol::{
    MotionId,
    committee::Lapse,
    motion::{
        Ballot, CloseMotion, Motion, MotionRole, MotionStatus, MotionTally, RaiseMotion,
        SetMotionDefaults, SpeakOnMotion, VoteOnMotion,
    },
};

use super::{Event, Motions, awaited};
use crate::{
    limit::{MAX_DEADLINE_SECONDS, short, within},
    prelude::*,
};

const DEFAULT_ROUNDS: u32 = 2;
const MAX_ROUNDS: u32 = 10;
const MAX_ROLES: usize = 20;
const LONGEST_TRANSCRIPT: u32 = 400;
const DEFAULT_DEADLINE_SECONDS: u32 = 15 * 60;
const MAX_QUESTION_CHARS: usize = 1_000;
/// Every later speaker is sent all that was said.
const MAX_SPEECH_CHARS: usize = 8_000;
const MAX_ROLE_CHARS: usize = 80;

/// Someone who acts in a motion.
#[derive(Debug, Clone)]
pub struct Voice {
    pub actor: Actor,
    /// Whether the core launches it. The owner and external agents are outside.
    pub launched: bool,
    /// Whether the seat is external, and so the owner's.
    pub owner_chairs: bool,
}

impl Voice {
    fn may_take(&self, motion: &Motion, role: &MotionRole) -> bool {
        match &role.voice {
            None => !self.launched || self.actor == motion.raised_by,
            Some(_) => self.holds(role),
        }
    }

    fn holds(&self, role: &MotionRole) -> bool {
        let as_seat = self.owner_chairs && self.actor == Actor::Owner;
        role.voice.as_ref().is_some_and(|it| *it == self.actor || as_seat && *it == Actor::seat())
    }

    /// The role that is named, or else the one that the caller can only mean.
    fn role(&self, motion: &Motion, named: Option<&Slug>, in_turn: bool) -> Result<Slug> {
        let all = || motion.participants.iter();
        let listed = || all().map(|it| it.role.as_str()).collect::<Vec<_>>().join(", ");
        let Some(named) = named else {
            let raised = self.actor == motion.raised_by;
            let mine = all().filter(|it| self.holds(it) || raised && it.voice.is_none());
            let mine: Vec<_> = mine.collect();
            let own = mine.iter().find(|it| it.is_agent);
            let next = mine.iter().find(|it| in_turn && motion.waiting.first() == Some(&it.role));
            let only = mine.first().filter(|_| mine.len() == 1);
            return own.or(only).or(next).map(|it| it.role.clone()).ok_or_else(|| {
                let (code, message) = match mine.len() {
                    0 => (Code::Forbidden, format!("You have no part in {}.", motion.id)),
                    _ => (Code::InvalidInput, "`role` is missing: you voice several.".to_owned()),
                };
                let hint = format!("Name a role that is not an agent. It has: {}.", listed());
                Error::new(code, message, hint)
            });
        };
        let role = all().find(|it| it.role == *named).ok_or_else(|| {
            let message = format!("`{named}` has no part in {}.", motion.id);
            Error::new(Code::InvalidInput, message, format!("Its roles are: {}.", listed()))
        })?;
        let message = match &role.voice {
            _ if self.may_take(motion, role) => return Ok(named.clone()),
            _ if role.is_agent => format!("`{named}` is an agent: nobody else speaks for it."),
            Some(voice) => format!("`{named}` is voiced by `{voice}`, who took it first."),
            None => format!("Only the raiser or an outside client may take `{named}`."),
        };
        Err(Error::new(Code::Forbidden, message, "Speak and vote in your own role."))
    }
}

fn check_roles(roles: &[Text]) -> Result<()> {
    if roles.len() > MAX_ROLES {
        let message = format!("A motion has at most {MAX_ROLES} roles.");
        return Err(Error::new(Code::TooLarge, message, "Name only those whose view matters."));
    }
    roles.iter().try_for_each(|role| short("roles", role, MAX_ROLE_CHARS))
}

impl Motions {
    /// `cast` says who a name is: an agent, or a role that has no voice yet.
    pub fn raise(
        &self,
        (by, origin, at): (&Actor, Option<ConversationId>, Time),
        depth: u32,
        input: RaiseMotion,
        cast: impl Fn(&str) -> MotionRole,
    ) -> Result<Event> {
        let named = input.roles.filter(|roles| !roles.is_empty());
        let named = named.unwrap_or_else(|| self.defaults.roles.clone());
        if named.is_empty() {
            return Err(Error::new(
                Code::InvalidInput,
                "This motion names nobody, and the city has no default roles.",
                "Name the roles that take part, or have the owner choose the city's defaults.",
            )
            .owner_message("Nobody has been chosen to take part.")
            .owner_hint("Choose who takes part."));
        }
        check_roles(&named)?;
        short("question", &input.question, MAX_QUESTION_CHARS)?;
        short("context", input.context.as_deref().unwrap_or_default(), MAX_SPEECH_CHARS)?;
        let mut participants: Vec<MotionRole> = Vec::new();
        for role in named.iter().map(|name| cast(name)) {
            if participants.iter().all(|other| other.role != role.role) {
                participants.push(role);
            }
        }
        let max_speeches = input.max_speeches.unwrap_or(self.defaults.max_speeches);
        let seconds = input.deadline_seconds.unwrap_or(DEFAULT_DEADLINE_SECONDS);
        let motion = Box::new(Motion {
            id: MotionId::nth(self.all.len() + 1),
            status: MotionStatus::Open,
            question: input.question,
            context: input.context,
            rounds: within("rounds", input.rounds.unwrap_or(DEFAULT_ROUNDS), MAX_ROUNDS)?,
            round: 1,
            max_speeches: within("maxSpeeches", max_speeches, LONGEST_TRANSCRIPT)?,
            deadline_seconds: within("deadlineSeconds", seconds, MAX_DEADLINE_SECONDS)?,
            speeches: Vec::new(),
            silences: Vec::new(),
            voting: false,
            votes: Vec::new(),
            tally: MotionTally::default(),
            waiting: participants.iter().map(|it| it.role.clone()).collect(),
            participants,
            waiting_since: at,
            raised_by: by.clone(),
            raised_at: at,
            origin,
            rationale: None,
            closed_by: None,
            closed_at: None,
        });
        Ok(Event::Raised { motion, depth })
    }

    fn unclosed(&self, id: &MotionId) -> Result<&Motion> {
        match self.get(id)? {
            motion if motion.status == MotionStatus::Open => Ok(motion),
            motion => Err(Error::new(
                Code::WrongState,
                format!("Motion {id} is closed, and takes nothing more: it was {}.", motion.status),
                "To take the question up again, raise a new motion.",
            )),
        }
    }

    /// Someone outside cannot be woken, and so may speak at any time.
    pub fn speak(&self, voice: &Voice, role: Option<&Slug>, input: SpeakOnMotion) -> Result<Event> {
        let SpeakOnMotion { motion_id: id, stance, text, .. } = input;
        let motion = self.unclosed(&id)?;
        let role = voice.role(motion, role, true)?;
        if motion.speeches.len() >= motion.max_speeches as usize {
            let limit = motion.max_speeches;
            let message = format!("The transcript of {id} is at its limit of {limit} speeches.");
            return Err(Error::new(Code::TooLarge, message, "This one was not kept. Vote now."));
        }
        if voice.launched && (motion.voting || motion.waiting.first() != Some(&role)) {
            let message = format!("It is not the turn of `{role}` to speak.");
            let hint =
                if motion.voting { "Vote now." } else { "End your turn: you will be woken." };
            return Err(Error::new(Code::WrongState, message, hint));
        }
        short("text", &text, MAX_SPEECH_CHARS)?;
        Ok(Event::Spoke { id, role, stance, text })
    }

    pub fn vote(&self, voice: &Voice, role: Option<&Slug>, input: VoteOnMotion) -> Result<Event> {
        let VoteOnMotion { motion_id: id, vote, reason, .. } = input;
        let role = voice.role(self.unclosed(&id)?, role, false)?;
        short("reason", &reason, MAX_SPEECH_CHARS)?;
        Ok(Event::Voted { id, role, vote, reason })
    }

    pub fn close(&self, voice: &Voice, input: CloseMotion) -> Result<Event> {
        let motion = self.unclosed(&input.motion_id)?;
        let has_part = !voice.launched && motion.participants.iter().any(|role| voice.holds(role));
        let raised = voice.actor == motion.raised_by;
        // Otherwise a member could close the moment that its own side was ahead.
        let allowed = voice.actor.may_chair()
            || raised && !voice.launched
            || (raised || has_part) && motion.waiting.is_empty();
        if !allowed {
            return Err(Error::new(
                Code::Forbidden,
                format!("You may not close {} now.", motion.id),
                "The chair and the owner may at any time, and its raiser once all have voted.",
            ));
        }
        short("rationale", &input.rationale, MAX_SPEECH_CHARS)?;
        Ok(closing(motion, input.rationale))
    }

    /// Goes on without all that the motion waits for now.
    pub fn skip(&self, id: &MotionId) -> Result<Event> {
        let roles: Vec<_> = awaited(self.unclosed(id)?).map(|(it, _)| it.role.clone()).collect();
        if roles.is_empty() {
            let message = format!("Motion {id} waits for nobody: the votes are in.");
            return Err(Error::new(Code::WrongState, message, "Close it."));
        }
        Ok(Event::Silent { id: id.clone(), roles, why: Lapse::Stopped })
    }

    pub fn set_defaults(&self, input: SetMotionDefaults) -> Result<Event> {
        let mut defaults = self.defaults.clone();
        defaults.roles = input.roles.unwrap_or(defaults.roles);
        check_roles(&defaults.roles)?;
        let max_speeches = input.max_speeches.unwrap_or(defaults.max_speeches);
        defaults.max_speeches = within("maxSpeeches", max_speeches, LONGEST_TRANSCRIPT)?;
        Ok(Event::Defaults(defaults))
    }
}

/// Goes on without what `voice` owes, if it owes anything.
pub fn silence(motion: &Motion, voice: &Actor, why: Lapse) -> Option<Event> {
    let owed = awaited(motion).filter(|(_, by)| *by == voice);
    let roles: Vec<_> = owed.map(|(it, _)| it.role.clone()).collect();
    (!roles.is_empty()).then(|| Event::Silent { id: motion.id.clone(), roles, why })
}

/// The core's own close. Its rationale is the count, and the reasons of the side that prevailed.
pub fn count(motion: &Motion) -> Option<Event> {
    let prevailed = if is_carried(motion) { Ballot::For } else { Ballot::Against };
    let reasons = motion.participants.iter().filter_map(|role| {
        let vote = motion.votes.iter().find(|it| it.role == role.role && it.vote == prevailed)?;
        Some(format!("\n\n{}: {}", role.name, vote.reason))
    });
    let rationale = format!("The vote was {}.{}", motion.tally, String::from_iter(reasons));
    let rationale: String = rationale.chars().take(MAX_SPEECH_CHARS).collect();
    Some(closing(motion, rationale.parse().ok()?))
}

fn is_carried(motion: &Motion) -> bool {
    motion.tally.in_favour > motion.tally.against
}

fn closing(motion: &Motion, rationale: Text) -> Event {
    let status = if is_carried(motion) { MotionStatus::Adopted } else { MotionStatus::Rejected };
    Event::Closed { id: motion.id.clone(), status, rationale }
}
