//! An agent's runtime, while that is awake, and its place among those that may be.

use city_runtimes::{Keyboard, Launch};
use city_store::database::Bookmark;
use tokio::{sync::mpsc, task::JoinHandle};
use tokio_util::sync::CancellationToken;

use super::{prelude::*, terminal::Screen};
use crate::{
    city::Message,
    room::{Standing, Ticket, Urgency},
    session::{Awakening, Order, SessionLink},
};

/// A runtime holds hundreds of megabytes, and waking one takes seconds.
const SLEEP_AFTER: Duration = Duration::from_secs(60);

/// Starts the task that tends a runtime. A test takes the orders itself instead.
pub type Launcher = Box<dyn Fn(Awakening, SessionLink) -> JoinHandle<()>>;

#[derive(Default)]
pub struct Process {
    awake: Option<Awake>,
    /// The task that tends, or last tended, its runtime.
    session: Option<JoinHandle<()>>,
    /// Its place among the runtimes that are awake, or in the queue for one.
    ticket: Option<Arc<Ticket>>,
    /// Whether the owner has been told that it runs with no cage.
    told_uncaged: bool,
}

/// Dropping it sends the runtime to sleep, and ends its token.
struct Awake {
    token: String,
    conversation: ConversationId,
    launch: Launch,
    withheld: Vec<&'static str>,
    orders: mpsc::Sender<Order>,
    /// Cancelled when its runtime is killed for having more than it may now have.
    cut: CancellationToken,
    last_used: Instant,
    /// Whether it was started ahead of a message, and has had none yet.
    is_ahead: bool,
    /// The owner's programs and secrets as they were when it woke, and whether there was a cage.
    machine: (u32, bool),
    screen: Option<Screen>,
}

impl Process {
    /// The one that it is awake for.
    pub fn conversation(&self) -> Option<&ConversationId> {
        self.awake.as_ref().map(|awake| &awake.conversation)
    }

    pub fn has_token(&self, token: &str) -> bool {
        self.awake.as_ref().is_some_and(|awake| awake.token == token)
    }

    /// Whether it is awake, and nothing that it was started with has changed.
    pub fn is_awake_with(&self, city: &Base, within: &ConversationId, launch: &Launch) -> bool {
        let now = (launch, within, city.hub.machine.fingerprint());
        self.awake.as_ref().is_some_and(|it| (&it.launch, &it.conversation, it.machine) == now)
    }

    /// Whether it has every tool but these.
    pub fn lacks_only(&self, withheld: &[&str]) -> bool {
        self.awake.iter().flat_map(|it| &it.withheld).all(|tool| withheld.contains(tool))
    }

    /// Whether the turn that begins is the first of a runtime that was started ahead of it.
    pub fn take_ahead(&mut self) -> bool {
        self.awake.as_mut().is_some_and(|awake| std::mem::take(&mut awake.is_ahead))
    }

    pub fn screen(&mut self) -> Option<&mut Screen> {
        self.awake.as_mut()?.screen.as_mut()
    }

    /// Takes its place for a turn, or else queues for one.
    pub fn claim(&mut self, city: &Base, urgency: Urgency) -> bool {
        match &self.ticket {
            Some(ticket) if ticket.claim(urgency) => return true,
            Some(ticket) if ticket.standing() != Standing::Leaving => return false,
            _ => self.give_up_place(),
        }
        let inbox = city.inbox.clone();
        let ticket = city.hub.room.queue(urgency, move || _ = inbox.try_send(Message::Nudge));
        city.overview_changed();
        self.ticket.insert(Arc::new(ticket)).claim(urgency)
    }

    pub fn has_place(&self) -> bool {
        self.ticket.is_some()
    }

    /// Tells the room what it is doing, and says whether it may stay.
    pub fn stand(&self, standing: Standing) -> bool {
        self.ticket.as_ref().is_some_and(|ticket| ticket.stand(standing) != Standing::Leaving)
    }

    /// Starts its runtime. It must have claimed a place.
    pub fn wake(&mut self, city: &Base, launcher: &Launcher, session: Awakening) -> Result<()> {
        let unplaced = || Error::internal("a turn began before its agent was let in by the queue");
        let _ticket = self.ticket.clone().ok_or_else(unplaced)?;
        let (sender, orders) = mpsc::channel(1);
        let awake = Awake {
            token: session.token.clone(),
            conversation: session.conversation.clone(),
            launch: session.launch.clone(),
            withheld: session.withheld.clone(),
            orders: sender,
            cut: session.cutoff.token(),
            last_used: city.clock.instant(),
            is_ahead: session.ahead.is_some(),
            machine: city.hub.machine.fingerprint(),
            screen: None,
        };
        self.session =
            Some(launcher(session, SessionLink { orders, after: self.session.take(), _ticket }));
        self.awake = Some(awake);
        Ok(())
    }

    /// Its runtime has started. Says whether it is news to the owner that it has no cage.
    pub fn awoke(&mut self, keyboard: Option<Keyboard>, is_uncaged: bool) -> bool {
        if let Some(awake) = &mut self.awake {
            awake.screen = keyboard.map(Screen::new);
            awake.machine.1 |= is_uncaged;
        }
        !std::mem::replace(&mut self.told_uncaged, is_uncaged) && is_uncaged
    }

    pub fn send(&self, order: Order) -> Result<()> {
        let sent = self.awake.as_ref().and_then(|awake| awake.orders.try_send(order).ok());
        sent.ok_or_else(|| Error::internal("a runtime ended before it was given its turn"))
    }

    /// Stores the runtime's id for its conversation, by which that is resumed.
    pub fn keep_bookmark(&self, city: &Base, agent: &Slug, id: Option<String>) {
        let Some((awake, id)) = self.awake.as_ref().zip(id) else { return };
        let kept = logged(city.database.bookmark(agent, &awake.conversation)).flatten();
        if kept.is_none_or(|kept| kept.id != id) {
            let bookmark = Bookmark { runtime: awake.launch.runtime.clone(), id, cost: 0.0 };
            logged(city.database.set_bookmark(agent, &awake.conversation, &bookmark));
        }
    }

    pub fn used_at(&mut self, now: Instant) {
        if let Some(awake) = &mut self.awake {
            awake.last_used = now;
        }
    }

    /// With nothing to do, it stays awake until the time that this gives, unless its place is wanted.
    pub fn idle(&mut self, now: Instant) -> Option<Instant> {
        let bedtime = self.awake.as_ref().map(|awake| awake.last_used + SLEEP_AFTER);
        let bedtime = bedtime.filter(|bedtime| *bedtime > now && self.stand(Standing::Idle));
        if bedtime.is_none() {
            self.give_up_place();
        }
        bedtime
    }

    /// Forgets its runtime if that has been killed, and says whether it had been.
    pub fn forget_if_killed(&mut self) -> bool {
        self.awake.take_if(|awake| awake.cut.is_cancelled()).is_some()
    }

    pub fn sleep(&mut self) {
        self.awake = None;
    }

    pub fn give_up_place(&mut self) {
        self.sleep();
        self.ticket.take().map(|ticket| ticket.stand(Standing::Leaving));
    }
}
