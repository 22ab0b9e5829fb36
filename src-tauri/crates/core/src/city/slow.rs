//! The one way to do slow work: on another thread, and then back in the writer with its result.

use city_protocol::frame::Topic;
use tokio::sync::{mpsc, oneshot};

use super::{
    Message, OpenCity,
    access::{Caller, unknown_token},
    effects::Effects,
    programs,
};
use crate::{cutoff, prelude::*, session::Report};

pub type ReplyTo = oneshot::Sender<Result<Json>>;

pub enum Reply {
    Now(Json),
    Slow(SlowWork),
}

impl Reply {
    /// Changes the reply, whenever that comes.
    pub fn map(self, change: impl FnOnce(Json) -> Result<Json> + Send + 'static) -> Result<Self> {
        match self {
            Self::Now(reply) => change(reply).map(Self::Now),
            Self::Slow(SlowWork(work)) => then(work, |city, sequel| match sequel {
                Sequel::Reply(reply) => change(reply?).map(Self::Now),
                Sequel::InWriter(rest) => rest(city)?.map(change),
            }),
        }
    }
}

pub struct SlowWork(Box<dyn FnOnce() -> Sequel + Send>);

enum Sequel {
    Reply(Result<Json>),
    InWriter(Rest),
}

type Rest = Box<dyn FnOnce(&mut OpenCity) -> Result<Reply> + Send>;

/// Has a command go on in the writer after slow work. What it then enters in a journal for its
/// caller is still entered once, however often the request is sent.
pub fn staged<T: Send + 'static>(
    caller: &Caller,
    work: impl FnOnce() -> Result<T> + Send + 'static,
    then: impl FnOnce(&mut Effects, &Caller, T) -> Result<Reply> + Send + 'static,
) -> Result<Reply> {
    let caller = caller.clone();
    self::then(work, move |city, done| {
        // The same request may have been sent again, and have finished first.
        let key = caller.request.as_deref();
        if let Some(reply) = key.map(|key| city.database.reply(key)).transpose()?.flatten() {
            return Ok(Reply::Now(reply));
        }
        if caller.actor.agent().is_some_and(|agent| city.files.find(agent).is_none()) {
            return Err(unknown_token());
        }
        carry_out(city, &caller, |city| then(city.effects(), &caller, done?))
    })
}

pub(super) fn then<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
    then: impl FnOnce(&mut OpenCity, T) -> Result<Reply> + Send + 'static,
) -> Result<Reply> {
    Ok(Reply::Slow(SlowWork(Box::new(|| {
        let done = work();
        Sequel::InWriter(Box::new(|city| then(city, done)))
    }))))
}

/// For work whose result is the reply. That is not remembered, so it must be harmless to repeat.
pub fn later(work: impl FnOnce() -> Result<Json> + Send + 'static) -> Result<Reply> {
    Ok(Reply::Slow(SlowWork(Box::new(|| Sequel::Reply(work())))))
}

/// Reaches a city's writer from another thread or task.
#[derive(Clone)]
pub struct Remote(mpsc::Sender<Message>);

impl Remote {
    pub fn to(city: &OpenCity) -> Self {
        Self(city.inbox.clone())
    }

    pub async fn send(&self, then: impl FnOnce(&mut Effects) + Send + 'static) {
        self.0.send(Message::then(|city| then(city.effects()))).await.ok();
    }

    pub async fn report(&self, agent: Slug, report: Report) {
        self.0.send(Message::Report { agent, report }).await.ok();
    }

    pub fn blocking_report(&self, agent: Slug, report: Report) {
        self.0.blocking_send(Message::Report { agent, report }).ok();
    }

    /// It is dropped if the writer's queue is full.
    pub fn try_send(&self, then: impl FnOnce(&mut Effects) + Send + 'static) {
        self.0.try_send(Message::then(|city| then(city.effects()))).ok();
    }
}

/// Does slow work off the writer's thread, and comes back with its result.
pub fn spawn<T: Send + 'static>(
    city: &OpenCity,
    work: impl FnOnce() -> T + Send + 'static,
    then: impl FnOnce(&mut OpenCity, T) + Send + 'static,
) {
    let (inbox, busy) = (city.inbox.clone(), city.hub.busy.hold());
    city.computer.runtime.spawn_blocking(move || {
        let (done, _busy) = (work(), busy);
        inbox.blocking_send(Message::then(|city| then(city, done))).ok();
    });
}

pub fn send_reply(city: &mut OpenCity, answered: Result<Reply>, reply: ReplyTo) {
    city.hear_endings();
    match answered {
        Ok(Reply::Slow(SlowWork(work))) => spawn(
            city,
            || match work() {
                // In the writer's queue it would hold its memory behind every other request.
                Sequel::Reply(answered) => {
                    reply.send(answered).ok();
                    None
                }
                Sequel::InWriter(rest) => Some((rest, reply)),
            },
            |city, sequel| {
                if let Some((rest, reply)) = sequel {
                    let answered = rest(city);
                    send_reply(city, answered, reply);
                }
            },
        ),
        Ok(Reply::Now(value)) => {
            // The owner is not told that something is taken back while a program still has it.
            let dying = if city.changed.get() { programs::revoke_taken(city) } else { Vec::new() };
            if dying.is_empty() {
                reply.send(Ok(value)).ok();
                return;
            }
            city.computer.runtime.spawn(async {
                cutoff::until_gone(dying).await;
                reply.send(Ok(value)).ok();
            });
        }
        Err(error) => _ = reply.send(Err(error)),
    }
}

/// Runs a command that may have an effect, delivers what follows, and remembers the reply.
pub fn carry_out(
    city: &mut OpenCity,
    caller: &Caller,
    command: impl FnOnce(&mut OpenCity) -> Result<Reply>,
) -> Result<Reply> {
    let Some(key) = &caller.request else { return command(city) };
    let reply = city.at_depth(caller.depth, |city| {
        command(city).inspect(|_| {
            city.mark_changed(caller.topic.unwrap_or(Topic::Overview), None);
            city.attend(&caller.actor);
        })
    });
    if let Ok(Reply::Now(reply)) = &reply {
        logged(city.database.set_reply(key, reply));
    }
    reply
}
