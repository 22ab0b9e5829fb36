//! What is held for each agent: its mail, its runtime, its one turn, and how the last ones went.

use city_protocol::PermissionId;
use city_rules::receipt::Item;
use city_runtimes::{Progress, TurnEnd};
use jiff::Timestamp;

use super::{
    budget::Meter, permissions::standing_answer, prelude::*, process::Process, queue::Queue,
    receipts::OpenReceipt, turn::PastTurn,
};
use crate::{
    room::{Standing, Urgency},
    session::TurnPlan,
};

/// How often in a row an envelope is delivered again to a runtime that died on it.
const MAX_CRASHES: u32 = 2;
/// How often in a row a rate limit is waited out.
const MAX_LIMITS: u32 = 6;
/// The first wait after a limit with no stated reset. Each is twice the last.
const FIRST_WAIT: Duration = Duration::from_secs(30);
/// The same after an outage, of the provider or of the network.
const FIRST_OUTAGE_WAIT: Duration = Duration::from_secs(10);

/// Whether it is a failure that passes by itself.
pub fn is_outage(error: &Error) -> bool {
    matches!(error.code, Code::Overloaded | Code::Offline)
}

#[derive(Default)]
pub struct AgentSlot {
    pub queue: Queue,
    pub process: Process,
    turn: Option<Turn>,
    /// That of its latest turn. What its runtime does after that turn goes on it too.
    receipt: Option<OpenReceipt>,
    trouble: Option<Error>,
    /// The committee on whose step it met that trouble.
    trouble_in: Option<DeliberationId>,
    /// How often in a row its runtime has died in mid-turn.
    crashes: u32,
    /// How often in a row it has met a rate limit or an outage.
    limits: u32,
    /// How often in a row its conversation has been too long for its model.
    overflows: u32,
    limited_until: Option<Time>,
    parked: Option<Parked>,
    /// What the owner answered while it was parked. Each is good for the same request, once.
    answers: Vec<(Permission, Answer)>,
}

/// A turn that waited for the owner, and was ended to free its place. It is taken again once the
/// owner has answered.
struct Parked {
    envelope: EnvelopeId,
    asked: Vec<Permission>,
}

impl AgentSlot {
    pub fn turn(&self) -> Option<&Turn> {
        self.turn.as_ref()
    }

    pub fn turn_mut(&mut self) -> Option<&mut Turn> {
        self.turn.as_mut()
    }

    pub fn trouble(&self) -> Option<&Error> {
        self.trouble.as_ref()
    }

    pub fn limited_until(&self) -> Option<Time> {
        self.limited_until
    }

    pub fn is_parked(&self) -> bool {
        self.parked.is_some()
    }

    pub fn is_working_on(&self, id: &EnvelopeId) -> bool {
        self.turn().is_some_and(|turn| turn.mail().id == *id)
    }

    pub fn is_working_in(&self, conversation: &ConversationId) -> bool {
        self.turn().is_some_and(|turn| turn.mail().conversation == *conversation)
    }

    /// The envelopes that wait for a turn, oldest first.
    pub fn waiting(&self) -> impl Iterator<Item = &Mail> {
        self.queue.unheld().filter(|mail| mail.wakes() && !self.is_working_on(&mail.id))
    }

    /// Its requests that wait for the owner.
    pub fn asked(&self) -> impl Iterator<Item = &Permission> {
        self.turn.iter().flat_map(Turn::asked).chain(self.parked.iter().flat_map(|it| &it.asked))
    }

    /// Takes a place for its next turn, or else queues for one.
    pub fn claim_place(&mut self, city: &Base) -> bool {
        let urgency = match self.waiting().find(|mail| mail.conversation.is_with_owner()) {
            Some(mail) if mail.to.is_seat() => Urgency::Chair,
            Some(_) => Urgency::Owner,
            None => Urgency::Nobody,
        };
        self.process.claim(city, urgency)
    }

    /// Gives the envelope as it then is, and the news that is read out with it.
    pub fn begin_turn(&mut self, city: &Base, mail: &Mail) -> (Mail, Vec<Mail>) {
        let mail = self.queue.admit(city, mail);
        let news = self.queue.mails().filter(|news| news.rides_into(&mail.conversation));
        let news: Vec<_> = news.cloned().collect();
        self.receipt = Some(OpenReceipt::new(city, &mail.to, &mail.conversation));
        self.turn =
            Some(Turn::new(city, mail.clone(), news.iter().map(|it| it.id.clone()).collect()));
        city.overview_changed();
        (mail, news)
    }

    /// Hands the turn that has begun to its runtime.
    pub fn deliver(&mut self, city: &Base, meter: &mut Meter, plan: TurnPlan) -> Result<()> {
        let turn = self.turn.as_mut().ok_or_else(|| Error::internal("no turn has begun"))?;
        // Stored first, so that a crash from here on is known for what it was.
        self.queue.update(city, &turn.mail().id, |mail| mail.begun = true)?;
        self.process.send(turn.order(city, meter, plan)?)
    }

    pub fn take_in(&mut self, city: &Base, meter: &mut Meter, progress: Progress) -> Result<()> {
        let Some(turn) = &mut self.turn else { return Ok(()) };
        turn.take_in(city, meter, progress, |asked| {
            let is_same = |it: &Permission| {
                (it.kind, &it.title, &it.detail) == (asked.kind, &asked.title, &asked.detail)
            };
            let earlier = self.answers.iter().position(|(it, _)| is_same(it));
            earlier.map(|at| self.answers.remove(at).1).or(standing_answer(city, asked))
        })
    }

    pub fn answer(&mut self, id: &PermissionId, answer: Answer) {
        if let Some(turn) = &mut self.turn {
            turn.answer(id, answer);
        }
        if let Some(parked) = &mut self.parked {
            let answered = parked.asked.extract_if(.., |asked| asked.id == *id);
            self.answers.extend(answered.map(|asked| (asked, answer)));
        }
    }

    /// If the agent has gone on to another conversation, `items` get a receipt of their own in this
    /// one, unless it has been erased.
    pub fn add_to_receipt(
        &mut self,
        city: &Base,
        agent: &Slug,
        within: &ConversationId,
        items: Vec<Item>,
    ) -> Result<()> {
        let is_running = self.is_working_in(within);
        match self.receipt.as_mut().filter(|open| open.is_in(within)) {
            Some(open) => open.add(city, items, is_running),
            None if city.database.next_entry_id(agent, within)? == 1 => Ok(()),
            None => OpenReceipt::new(city, agent, within).add(city, items, false),
        }
    }

    pub fn halt(&mut self, why: Halt) {
        let Some(turn) = &mut self.turn else { return };
        if why == Halt::Parked && !turn.is_halted() {
            let asked = turn.asked().cloned().collect();
            self.parked = Some(Parked { envelope: turn.mail().id.clone(), asked });
        }
        turn.halt(why);
    }

    /// Tells the room what its turn is doing, and stops that if it is in the way.
    pub fn make_way(&mut self, city: &Base, stall: Duration) -> Option<Instant> {
        let turn = self.turn.as_mut()?;
        let standing = turn.standing(city, stall);
        // One that has gone back to work since it was asked to leave finishes first.
        if !self.process.stand(standing) && standing != Standing::Working {
            let why = if turn.is_stalled() { Halt::Silent } else { Halt::Parked };
            self.halt(why);
        }
        self.turn()?.next_stall(stall)
    }

    /// Completes the turn's receipt and its entries.
    pub fn close_turn(&mut self, city: &Base) -> Option<PastTurn> {
        self.receipt.as_mut().map(|receipt| logged(receipt.store(city)));
        self.turn.take().map(|turn| turn.end(city))
    }

    /// Also says whether its runtime died, and is to be given the envelope again.
    pub fn end_turn(&mut self, city: &Base, end: &Result<TurnEnd>) -> Option<(PastTurn, bool)> {
        let turn = self.close_turn(city)?;
        // After anything but a clean end, the runtime cannot be relied on for another turn.
        if !matches!(end, Ok(TurnEnd::Finished)) || turn.halt == Some(Halt::Paused) {
            self.process.sleep();
        }
        self.process.used_at(city.clock.instant());
        let died = matches!(end, Err(error) if error.code == Code::Unavailable);
        let again = died && turn.halt.is_none() && self.crashes < MAX_CRASHES;
        self.crashes = if again { self.crashes + 1 } else { 0 };
        let waits =
            matches!(end, Ok(TurnEnd::Limited { .. })) || end.as_ref().is_err_and(is_outage);
        self.limits = if waits { self.limits + 1 } else { 0 };
        match end {
            Err(error) if error.code == Code::ContextFull => self.overflows += 1,
            _ if !waits => self.overflows = 0,
            _ => {}
        }
        if turn.halt != Some(Halt::Parked) {
            (self.parked, self.answers) = (None, Vec::new());
        }
        Some((turn, again))
    }

    pub fn overflows(&self) -> u32 {
        self.overflows
    }

    pub fn forget_overflows(&mut self) {
        self.overflows = 0;
    }

    /// Gives the end of its wait after a rate limit, unless it has met too many in a row.
    pub fn wait_out_limit(&mut self, now: Timestamp, stated: Option<Time>) -> Option<Time> {
        self.trouble = None;
        self.wait(now, stated, FIRST_WAIT)
    }

    /// The same after an outage, which is its trouble meanwhile.
    pub fn wait_out(&mut self, now: Timestamp, outage: &Error) -> Option<Time> {
        self.set_trouble(Some(outage.clone()));
        self.wait(now, None, FIRST_OUTAGE_WAIT)
    }

    fn wait(&mut self, now: Timestamp, stated: Option<Time>, first: Duration) -> Option<Time> {
        if self.limits > MAX_LIMITS {
            self.limits = 0;
            return None;
        }
        // A reset that has already come is a reason to try again, but not to do so in a loop.
        let stated = stated.filter(|until| self.limits == 1 || *until > now.into());
        self.limited_until = stated.or(Some((now + first * (1 << (self.limits - 1))).into()));
        self.limited_until
    }

    /// Ends a rate limit that is over, and a parked turn whose envelope has been finished.
    pub fn end_waits(&mut self, city: &Base) {
        if self.parked.take_if(|it| !self.queue.has(&it.envelope)).is_some() {
            self.answers.clear();
            city.overview_changed();
        }
        let until = self.limited_until.filter(|until| *until > city.clock.now());
        // It is tried again, or nothing is left to try.
        if self.limited_until.is_some() && (until.is_none() || self.waiting().next().is_none()) {
            self.trouble.take_if(|it| is_outage(it)).inspect(|_| city.overview_changed());
        }
        city.change(&mut self.limited_until, until);
    }

    pub fn set_trouble(&mut self, trouble: Option<Error>) {
        (self.trouble, self.trouble_in) = (trouble, None);
    }

    pub fn fail_on(&mut self, mail: &Mail, trouble: Error) {
        (self.trouble, self.trouble_in) = (Some(trouble), mail.committee().cloned());
    }

    /// Once a committee is over, there is nothing in it to try again.
    pub fn forget_trouble_in(&mut self, city: &Base, committee: &DeliberationId) {
        if self.trouble_in.as_ref() == Some(committee) {
            self.set_trouble(None);
            city.overview_changed();
        }
    }

    pub fn retry(&mut self, now: Instant) {
        (self.trouble, self.limited_until) = (None, None);
        self.queue.release(now);
    }

    /// Its agent has left, or now runs on something else.
    pub fn forget_runtime(&mut self, is_launched: bool) {
        (self.trouble, self.limited_until, self.parked) = (None, None, None);
        if !is_launched {
            self.halt(Halt::Gone);
            self.process.sleep();
        }
    }

    /// A runtime that is awake for a conversation remembers it.
    pub fn sleep_if_in(&mut self, conversation: &ConversationId) {
        if self.process.conversation() == Some(conversation) {
            self.process.give_up_place();
        }
    }

    pub fn forget_conversation(&mut self, conversation: &ConversationId) {
        self.receipt.take_if(|receipt| receipt.is_in(conversation));
        self.sleep_if_in(conversation);
    }
}
