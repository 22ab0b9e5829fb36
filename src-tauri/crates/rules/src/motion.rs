//! Questions that the team argues in rounds, and votes on.

mod steps;
#[cfg(test)]
mod tests;

use city_protocol::{
    MotionId,
    committee::Lapse,
    motion::{
        Ballot, Motion, MotionDefaults, MotionRole, MotionSilence, MotionSpeech, MotionStatus,
        MotionSummary, MotionTally, MotionVote, SpeechStance,
    },
};

use crate::prelude::*;
pub use steps::{Voice, count, silence};

const DEFAULT_MAX_SPEECHES: u32 = 40;

/// These shapes are stored: add to them, and change nothing.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", content = "payload", rename_all_fields = "camelCase")]
pub enum Event {
    #[serde(rename = "motion.defaults")]
    Defaults(MotionDefaults),
    #[serde(rename = "motion.raise")]
    Raised {
        #[serde(flatten)]
        motion: Box<Motion>,
        #[serde(default)]
        depth: u32,
    },
    #[serde(rename = "motion.speak")]
    Spoke { id: MotionId, role: Slug, stance: SpeechStance, text: Text },
    #[serde(rename = "motion.vote")]
    Voted { id: MotionId, role: Slug, vote: Ballot, reason: Text },
    /// The motion goes on without the speech or the votes of these roles.
    #[serde(rename = "motion.silence")]
    Silent { id: MotionId, roles: Vec<Slug>, why: Lapse },
    #[serde(rename = "motion.close")]
    Closed { id: MotionId, status: MotionStatus, rationale: Text },
}

impl Event {
    pub fn id(&self) -> Option<&MotionId> {
        match self {
            Self::Defaults(_) => None,
            Self::Raised { motion, .. } => Some(&motion.id),
            Self::Spoke { id, .. }
            | Self::Voted { id, .. }
            | Self::Silent { id, .. }
            | Self::Closed { id, .. } => Some(id),
        }
    }
}

#[derive(Debug, Clone)]
pub struct Motions {
    defaults: MotionDefaults,
    all: BTreeMap<MotionId, Motion>,
    /// For each that is open, the event with which the present turn, or the vote, began.
    open: BTreeMap<MotionId, u32>,
    depths: BTreeMap<MotionId, u32>,
}

impl Default for Motions {
    fn default() -> Self {
        let defaults =
            MotionDefaults { roles: List::default(), max_speeches: DEFAULT_MAX_SPEECHES };
        Self { defaults, all: BTreeMap::new(), open: BTreeMap::new(), depths: BTreeMap::new() }
    }
}

impl Motions {
    pub fn defaults(&self) -> &MotionDefaults {
        &self.defaults
    }

    pub fn get(&self, id: &MotionId) -> Result<&Motion> {
        self.all.get(id).ok_or_else(|| {
            let hint = "List the motions to find its id.";
            Error::new(Code::NotFound, format!("There is no motion {id}."), hint)
        })
    }

    /// Newest first.
    pub fn iter(&self) -> impl Iterator<Item = &Motion> {
        (1..=self.all.len()).rev().filter_map(|n| self.all.get(&MotionId::nth(n)))
    }

    /// Each comes with the event with which its present turn, or its vote, began.
    pub fn open(&self) -> impl Iterator<Item = (&Motion, u32)> {
        self.open.iter().filter_map(|(id, seq)| Some((self.all.get(id)?, *seq)))
    }

    /// How deep in a chain of turns it was raised. Its result goes on from there, so that an agent
    /// cannot answer each result with another motion for ever.
    pub fn depth(&self, id: &MotionId) -> u32 {
        self.depths.get(id).copied().unwrap_or_default()
    }

    /// Whether a task may cite it.
    pub fn is_adopted(&self, id: &MotionId) -> Result<()> {
        let (state, hint) = match self.get(id)?.status {
            MotionStatus::Adopted => return Ok(()),
            MotionStatus::Open => ("is still open", "Wait for its vote, or leave the motion out."),
            MotionStatus::Rejected => ("was rejected", "Raise a new motion, or leave it out."),
        };
        let message = format!("A task may cite only an adopted motion, and {id} {state}.");
        Err(Error::new(Code::WrongState, message, hint))
    }
}

/// The roles that must act now, each with who is asked: a role that nobody has taken falls to the
/// raiser.
pub fn awaited(motion: &Motion) -> impl Iterator<Item = (&MotionRole, &Actor)> {
    let roles = motion.waiting.iter().take(if motion.voting { usize::MAX } else { 1 });
    let roles = roles.filter_map(|role| motion.participants.iter().find(|it| it.role == *role));
    roles.map(|role| (role, role.voice.as_ref().unwrap_or(&motion.raised_by)))
}

pub fn summary(motion: &Motion) -> MotionSummary {
    let Motion { status, round, rounds, tally, raised_at, .. } = *motion;
    let names = awaited(motion).map(|(role, _)| role.name.as_str()).collect::<Vec<_>>().join(", ");
    let next = match status {
        MotionStatus::Adopted => format!("Adopted: {tally}."),
        MotionStatus::Rejected => format!("Rejected: {tally}."),
        MotionStatus::Open if names.is_empty() => format!("The votes are in: {tally}."),
        MotionStatus::Open if motion.voting => format!("Waiting for the vote of {names}."),
        MotionStatus::Open => format!("Round {round} of {rounds}: {names} speaks next."),
    };
    let (id, question) = (motion.id.clone(), motion.question.clone());
    MotionSummary { id, status, question, round, rounds, tally, raised_at, next }
}

/// Gives a free role to the first who uses it.
fn take(motion: &mut Motion, role: &Slug, by: &Actor) {
    for it in motion.participants.iter_mut().filter(|it| it.role == *role) {
        it.voice.get_or_insert_with(|| by.clone());
    }
}

/// Begins the next round, or the vote, if it is time.
fn advance(motion: &mut Motion) {
    let is_full = motion.speeches.len() >= motion.max_speeches as usize;
    if motion.voting || !is_full && !motion.waiting.is_empty() {
        return;
    }
    motion.voting = is_full || motion.round == motion.rounds;
    motion.round += u32::from(!motion.voting);
    // One that voted early is asked again, now that all has been said.
    motion.waiting = motion.participants.iter().map(|it| it.role.clone()).collect();
}

fn follow(motion: &mut Motion, by: Actor, at: Time, event: Event) {
    match event {
        Event::Defaults(_) | Event::Raised { .. } => {}
        Event::Spoke { role, stance, text, .. } => {
            take(motion, &role, &by);
            motion.waiting.retain(|it| motion.voting || *it != role);
            motion.speeches.push(MotionSpeech { role, by, round: motion.round, stance, text, at });
        }
        Event::Voted { role, vote, reason, .. } => {
            take(motion, &role, &by);
            motion.waiting.retain(|it| !motion.voting || *it != role);
            motion.votes.retain(|earlier| earlier.role != role);
            motion.votes.push(MotionVote { role, by, vote, reason, at });
            let cast = |ballot| motion.votes.iter().filter(|it| it.vote == ballot).count() as u32;
            let [in_favour, against, abstain] =
                [Ballot::For, Ballot::Against, Ballot::Abstain].map(cast);
            motion.tally = MotionTally { in_favour, against, abstain };
        }
        Event::Silent { roles, why, .. } => {
            motion.waiting.retain(|it| !roles.contains(it));
            let round = Some(motion.round).filter(|_| !motion.voting);
            let silence = |role| MotionSilence { role, round, why, at };
            motion.silences.extend(roles.into_iter().map(silence));
        }
        Event::Closed { status, rationale, .. } => {
            (motion.status, motion.rationale) = (status, Some(rationale));
            (motion.closed_by, motion.closed_at) = (Some(by), Some(at));
            return motion.waiting.clear();
        }
    }
    advance(motion);
}

impl Projection for Motions {
    type Event = Event;

    fn id_of(event: &Event) -> Option<&str> {
        event.id().map(|id| id.as_str())
    }

    fn apply(&mut self, &Record { seq, at, ref actor, event }: &Record<&Event>) {
        match event {
            Event::Defaults(defaults) => self.defaults = defaults.clone(),
            Event::Raised { motion, depth } => {
                self.depths.insert(motion.id.clone(), *depth);
                self.open.insert(motion.id.clone(), seq);
                self.all.insert(motion.id.clone(), (**motion).clone());
            }
            _ => {}
        }
        let Some(motion) = event.id().and_then(|id| self.all.get_mut(id)) else { return };
        let turn = |it: &Motion| (it.round, it.waiting.first().cloned().filter(|_| !it.voting));
        let before = turn(motion);
        follow(motion, actor.clone(), at, event.clone());
        if motion.status != MotionStatus::Open {
            self.open.remove(&motion.id);
        } else if turn(motion) != before {
            motion.waiting_since = at;
            self.open.insert(motion.id.clone(), seq);
        } else if motion.waiting.is_empty() {
            motion.waiting_since = at;
        }
    }

    fn deed(&self, event: &Event) -> Option<Deed> {
        let motion = self.all.get(event.id()?)?;
        let (verb, note) = match event {
            Event::Defaults(_) => return None,
            Event::Raised { .. } => ("raised motion".to_owned(), motion.question.to_string()),
            Event::Spoke { role, stance, .. } => {
                ("spoke on motion".to_owned(), format!("{role}: {stance}"))
            }
            // A voter that read how the others voted would tend to follow them.
            Event::Voted { role, .. } => ("voted on motion".to_owned(), role.to_string()),
            Event::Silent { roles, .. } => {
                let roles: Vec<_> = roles.iter().map(Slug::as_str).collect();
                ("went on with motion".to_owned(), format!("without {}", roles.join(", ")))
            }
            Event::Closed { status, .. } => {
                (format!("{status} motion"), motion.question.to_string())
            }
        };
        Some(Deed::new(verb, Matter::Motion(motion.id.clone()), note))
    }
}
