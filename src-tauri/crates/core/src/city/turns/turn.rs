//! One turn, from its beginning until its runtime reports its end.

use city_protocol::{
    PermissionId,
    agent::{self, ToolKind},
    conversation::ToolStatus,
};
use city_rules::text::clipped;
use city_runtimes::Progress;
use city_store::database::TurnId;
use tokio::sync::oneshot;
use tokio_util::sync::CancellationToken;

use super::{budget::Meter, output::Output, prelude::*};
use crate::{
    city::clock::Clock,
    gauge::Hold,
    room::Standing,
    session::{Order, TurnPlan},
};

/// A stalled turn may be a long build, so it loses its place only after this many times as long.
const STALLS_BEFORE_LEAVING: u32 = 15;

pub struct Turn {
    mail: Mail,
    /// Whether what it is for was still owed, when that was last asked.
    is_wanted: bool,
    /// The news that its prompt carried.
    news: Vec<EnvelopeId>,
    started_at: Time,
    /// When it began, moved on by any time spent waiting for the owner.
    timed_from: Instant,
    clock: Clock,
    stop: CancellationToken,
    done: CancellationToken,
    halt: Option<Halt>,
    /// Its line in the usage.
    counted: Option<TurnId>,
    /// Whether a model has been seen to work on it.
    worked: bool,
    /// When it last gave a sign of life.
    heard: Instant,
    stalled: bool,
    /// Its runtime has finished, and it waits only for its citations to be checked.
    is_said: bool,
    output: Output,
    doing: Option<ToolKind>,
    permissions: Vec<(Permission, oneshot::Sender<Answer>)>,
    /// Since when it has been waiting for the owner.
    paused: Option<Instant>,
    _running: Hold,
}

/// What is left of a turn that is over.
pub struct PastTurn {
    pub mail: Mail,
    pub news: Vec<EnvelopeId>,
    pub halt: Option<Halt>,
    pub counted: Option<TurnId>,
    pub worked: bool,
    pub said: String,
}

/// Why the core stopped a turn.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Halt {
    Owner,
    /// What it was asked for is no longer owed.
    Moot,
    /// The agent was removed, or is no longer launched by the core.
    Gone,
    /// The city was paused. The turn is taken again when it resumes.
    Paused,
    /// Something that it had was taken back, as these words say. The turn is taken again.
    Revoked(&'static str),
    /// It waited for the owner, and its place was wanted.
    Parked,
    /// It had long been silent, and its place was wanted.
    Silent,
}

impl Turn {
    pub fn new(city: &Base, mail: Mail, news: Vec<EnvelopeId>) -> Self {
        Self {
            mail,
            is_wanted: true,
            news,
            started_at: city.clock.now(),
            timed_from: city.clock.instant(),
            clock: city.clock.clone(),
            stop: CancellationToken::new(),
            done: CancellationToken::new(),
            halt: None,
            counted: None,
            worked: false,
            heard: city.clock.instant(),
            stalled: false,
            is_said: false,
            output: Output::default(),
            doing: None,
            permissions: Vec::new(),
            paused: None,
            _running: city.hub.turns.hold(),
        }
    }

    pub fn mail(&self) -> &Mail {
        &self.mail
    }

    pub fn saying(&self) -> Option<&Entry> {
        self.output.saying()
    }

    pub fn is_said(&self) -> bool {
        self.is_said
    }

    /// Stores its last words, and says whether it must wait for a check of what it has said.
    pub fn finish_saying(&mut self, city: &Base) -> bool {
        logged(self.output.stop_saying(city, &self.mail));
        self.is_said = true;
        self.awaits_check(city)
    }

    pub fn awaits_check(&self, city: &Base) -> bool {
        !self.is_halted() && city.unchecked.has(&self.mail.to, &self.mail.conversation)
    }

    pub fn is_halted(&self) -> bool {
        self.halt.is_some()
    }

    pub fn is_stalled(&self) -> bool {
        self.stalled
    }

    /// Its requests that wait for the owner.
    pub fn asked(&self) -> impl Iterator<Item = &Permission> {
        self.permissions.iter().map(|(asked, _)| asked)
    }

    /// None while it waits for the owner, when no deadline runs.
    pub fn timed_from(&self) -> Option<Instant> {
        self.paused.is_none().then_some(self.timed_from)
    }

    pub fn shown(&self) -> agent::Turn {
        let silent_since = || (self.clock.timestamp() - self.clock.since(self.heard)).into();
        agent::Turn {
            conversation: self.mail.conversation.clone(),
            started_at: self.started_at,
            doing: self.doing,
            silent_since: self.stalled.then(silent_since),
        }
    }

    /// Counts it in the usage, and gives its runtime's order.
    pub fn order(&mut self, city: &Base, meter: &mut Meter, plan: TurnPlan) -> Result<Order> {
        self.counted = Some(meter.count_turn(city, &self.mail)?);
        Ok(Order { plan, stop: self.stop.clone(), done: self.done.clone() })
    }

    pub fn heard_from(&mut self) {
        self.heard = self.clock.instant();
    }

    /// `given` gives the owner's answer to a request, if that is known already.
    pub fn take_in(
        &mut self,
        city: &Base,
        meter: &mut Meter,
        progress: Progress,
        given: impl FnOnce(&Permission) -> Option<Answer>,
    ) -> Result<()> {
        self.heard_from();
        self.worked |= !matches!(progress, Progress::Alive | Progress::Cost(_));
        match (progress, self.counted) {
            (Progress::Text(text), _) => {
                city.topics.note_tool(self.doing.take().is_some());
                self.output.say(city, &self.mail, text)?;
            }
            (Progress::Tool { id, kind, title, status }, _) => {
                let doing = (status == ToolStatus::Running).then_some(kind);
                if doing.is_some_and(|it| it != ToolKind::City) && meter.is_overdrawn(city) {
                    self.halt(Halt::Paused);
                }
                city.topics.note_tool(std::mem::replace(&mut self.doing, doing) != doing);
                let body = EntryBody::Tool { kind, title: clipped(&title), status };
                self.output.tool(city, &self.mail, id, body)?;
            }
            (Progress::Refused(error), _) => {
                let Mail { to, conversation, .. } = &self.mail;
                transcript::add_entry(city, to, conversation, EntryBody::Failed { error })?;
            }
            (Progress::Tokens(used), Some(id)) => meter.count_tokens(city, &self.mail, id, used)?,
            (Progress::Cost(total), Some(id)) => meter.count_cost(city, &self.mail, id, total)?,
            // Dropping the answer of a turn that is stopping denies it.
            (Progress::Permission { .. }, _) if self.is_halted() => {}
            (Progress::Permission { kind, title, detail, allowance, answer }, _) => {
                let asked = Permission {
                    id: PermissionId::from_random(random()),
                    agent: self.mail.to.clone(),
                    conversation: self.mail.conversation.clone(),
                    kind,
                    title: clipped(&title),
                    detail: clipped(&detail),
                    allowance,
                    host: None,
                    asked_at: self.clock.now(),
                };
                if let Some(given) = given(&asked) {
                    answer.send(given).ok();
                } else {
                    self.permissions.push((asked, answer));
                    self.paused.get_or_insert(self.clock.instant());
                    city.overview_changed();
                }
            }
            (Progress::Tokens(_) | Progress::Cost(_) | Progress::Alive | Progress::Doing(_), _) => {
            }
        }
        Ok(())
    }

    pub fn answer(&mut self, id: &PermissionId, answer: Answer) {
        for (_, waiting) in self.permissions.extract_if(.., |(asked, _)| asked.id == *id) {
            waiting.send(answer).ok();
        }
        self.resume_clock();
    }

    /// Notes whether it has been silent for as long as `stall`, and says how it holds its place.
    pub fn standing(&mut self, city: &Base, stall: Duration) -> Standing {
        let silence = self.permissions.is_empty().then(|| self.clock.since(self.heard));
        city.change(&mut self.stalled, silence.is_some_and(|silence| silence >= stall));
        let may_leave = silence.is_none_or(|silence| silence >= stall * STALLS_BEFORE_LEAVING);
        if silence.is_some() && !self.stalled {
            Standing::Working
        } else {
            Standing::Aside { may_leave }
        }
    }

    /// When its standing next changes, if it stays silent.
    pub fn next_stall(&self, stall: Duration) -> Option<Instant> {
        let marks = [stall, stall * STALLS_BEFORE_LEAVING].map(|silence| self.heard + silence);
        marks.into_iter().find(|due| *due > self.clock.instant())
    }

    /// It is stopped at the moment when it ceases to be wanted, or not at all.
    pub fn reconsider(&mut self, is_wanted: bool, interrupts: bool) {
        if std::mem::replace(&mut self.is_wanted, is_wanted) && !is_wanted && interrupts {
            self.halt(Halt::Moot);
        }
    }

    /// Asks the runtime to stop. The turn ends when it has. The first reason stands, or the owner's.
    pub fn halt(&mut self, why: Halt) {
        self.halt = self.halt.filter(|_| why != Halt::Owner).or(Some(why));
        self.stop.cancel();
        self.permissions.clear();
        self.resume_clock();
    }

    /// Tells a runtime that cannot end its own turn that it has finished.
    pub fn declare_done(&self) {
        self.done.cancel();
    }

    pub fn end(mut self, city: &Base) -> PastTurn {
        logged(self.output.close(city, &self.mail));
        let Self { mail, news, halt, counted, worked, output, .. } = self;
        PastTurn { mail, news, halt, counted, worked, said: output.said().to_owned() }
    }

    fn resume_clock(&mut self) {
        if let Some(since) = self.paused.take_if(|_| self.permissions.is_empty()) {
            self.timed_from += self.clock.since(since);
            self.heard_from();
        }
    }
}
