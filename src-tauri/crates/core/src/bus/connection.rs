//! One client's connection. Its token says who it is; nothing in a request can.

use std::{future::ready, sync::Arc, time::Duration};

use axum::extract::ws::{Message, Utf8Bytes, WebSocket};
use city_protocol::{
    Actor, Code, Error, Json, Result, Slug, VERSION,
    commands::Declaration,
    frame::{
        ClientFrame, CoreFrame, MAX_FRAME_BYTES, ReplyFrame, Request, Welcome, frame_too_large,
    },
};
use futures_util::{FutureExt, StreamExt, future::BoxFuture, stream::FuturesUnordered};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use tokio::time::timeout;
use tokio_tungstenite::tungstenite;

use super::backlog::Backlog;
use crate::{
    city::{CityHandle, Credential, forbidden, token_city, unavailable, unknown_token},
    home,
    hub::{Hub, News},
};

const TIME_TO_SAY_HELLO: Duration = Duration::from_secs(10);
/// Further frames stay unread until a request has been answered.
const MAX_IN_FLIGHT: usize = 64;

enum Client {
    Owner(Slug),
    Agent { city: CityHandle, token: String, actor: Actor },
}

type Refused = (Option<String>, Error);

pub async fn serve(hub: Arc<Hub>, mut socket: WebSocket) {
    let Ok(Some(first)) = timeout(TIME_TO_SAY_HELLO, receive(&mut socket)).await else { return };
    let (client, welcome, watch) = match greet(&hub, first).await {
        Ok(greeted) => greeted,
        Err(error) => {
            socket.send(Message::Text(encoded(&CoreFrame::Failure { id: None, error }))).await.ok();
            return;
        }
    };
    let _busy = hub.busy.hold();
    let mut backlog = Backlog::new(watch.then(|| hub.news()), |news| client.may_hear(news));
    let mut replies = FuturesUnordered::new();
    let mut due = Some(encoded(&CoreFrame::Welcome(welcome)));
    loop {
        if let Some(frame) = due {
            tokio::select! {
                biased;
                sent = socket.send(Message::Text(frame)) => if sent.is_err() { return },
                () = backlog.overflow(&mut replies) => return,
            }
        }
        due = tokio::select! {
            biased;
            Some(reply) = replies.next() => Some(reply),
            () = hub.stopping.cancelled() => return,
            frame = backlog.next() => {
                let Some(frame) = frame else { return };
                Some(frame)
            }
            frame = receive(&mut socket), if replies.len() < MAX_IN_FLIGHT => {
                let Some(frame) = frame else { return };
                let reply = client.answer(&hub, frame).await;
                replies.push(reply);
                None
            }
        };
    }
}

async fn greet(hub: &Hub, first: Result<ClientFrame, Refused>) -> Result<(Client, Welcome, bool)> {
    let ClientFrame::Hello { token, owner, watch } = first.map_err(|(_, error)| error)? else {
        let hint = r#"Begin with {"type": "hello", "token": TOKEN}."#;
        return Err(Error::new(Code::Unauthenticated, "The first frame must be a hello.", hint));
    };
    let welcome = |actor, launched, conversation| Welcome {
        actor,
        launched,
        conversation,
        version: VERSION.to_owned(),
    };
    // Comparing hashes takes a time that says nothing about the token.
    let is_owners = Sha256::digest(&token) == Sha256::digest(&hub.owner_token);
    let owner = is_owners.then(|| hub.owner(owner.as_deref()));
    if let Some(owner) = owner.or_else(|| hub.browsers.owner_of(&token)) {
        return Ok((Client::Owner(owner), welcome(Actor::Owner, false, None), watch));
    }
    let city = token_city(&token).and_then(|id| hub.open_city(&id));
    // A core that is stopping has let go of its cities, which says nothing of the token.
    let city =
        city.ok_or_else(if hub.stopping.is_cancelled() { unavailable } else { unknown_token })?;
    let caller = city.identify(token.clone()).await?;
    let welcome = welcome(caller.actor.clone(), caller.is_driven, caller.conversation);
    Ok((Client::Agent { city, token, actor: caller.actor }, welcome, watch))
}

impl Client {
    fn may_hear(&self, news: &News) -> bool {
        match self {
            // A home folder is one person's, under whichever names they have kept their cities.
            Self::Owner(_) => news.audience == Actor::Owner,
            Self::Agent { city, actor, .. } => {
                news.audience == *actor && news.city == city.location().id
            }
        }
    }

    /// Hands a request over, and gives its reply to wait for. Requests are handed over one by
    /// one, so a city sees a client's requests in the order in which they were sent.
    async fn answer(
        &self,
        hub: &Arc<Hub>,
        frame: Result<ClientFrame, Refused>,
    ) -> BoxFuture<'static, Utf8Bytes> {
        let (id, error) = match frame {
            Ok(ClientFrame::Request(request)) => {
                let id = request.id.clone();
                match self.hand_over(hub, request).await {
                    Ok(reply) => return reply.map(|reply| reply_frame(id, reply)).boxed(),
                    Err(error) => (Some(id), error),
                }
            }
            Ok(ClientFrame::Hello { .. }) => (None, unreadable("hello was already said")),
            Err(refused) => refused,
        };
        ready(encoded(&CoreFrame::Failure { id, error })).boxed()
    }

    async fn hand_over(
        &self,
        hub: &Arc<Hub>,
        request: Request,
    ) -> Result<BoxFuture<'static, Result<Json>>> {
        let command = Declaration::find(&request.command)?;
        match self {
            Self::Owner(owner) if command.concerns_city => {
                let city = hub.city(owner, request.city.clone()).await?;
                Ok(city.request(Credential::Owner, request).boxed())
            }
            Self::Owner(owner) if request.acting_as.is_none() => {
                // A task of its own, so that a client that leaves cannot cut it short.
                let task = tokio::spawn(home::request(hub.clone(), owner.clone(), request));
                Ok(task.map(|ended| ended.map_err(Error::internal)?).boxed())
            }
            Self::Agent { city, token, .. } if command.concerns_city => {
                if request.city.is_some() {
                    let named = hub.city(&city.location().owner, request.city.clone()).await;
                    if !named.is_ok_and(|named| named.location() == city.location()) {
                        let message = "An agent's token works only in its own city.";
                        return Err(Error::new(Code::Forbidden, message, "Leave the city out."));
                    }
                }
                Ok(city.request(Credential::Token(token.clone()), request).boxed())
            }
            _ => Err(forbidden(command)),
        }
    }
}

fn reply_frame(id: String, reply: Result<Json>) -> Utf8Bytes {
    match reply {
        Ok(result) => encoded(&ReplyFrame { id, result }),
        Err(error) => encoded(&CoreFrame::Failure { id: Some(id), error }),
    }
}

/// The next frame, or nothing once the client has gone.
async fn receive(socket: &mut WebSocket) -> Option<Result<ClientFrame, Refused>> {
    loop {
        return match socket.recv().await? {
            Ok(Message::Text(text)) => Some(read(&text)),
            Ok(Message::Binary(_)) => Some(Err((None, unreadable("it is not text")))),
            Ok(Message::Ping(_) | Message::Pong(_)) => continue,
            Ok(Message::Close(_)) => None,
            Err(error) => {
                let too_large = error.into_inner().downcast::<tungstenite::Error>();
                let too_large =
                    too_large.is_ok_and(|it| matches!(*it, tungstenite::Error::Capacity(_)));
                too_large.then(|| Err((None, frame_too_large())))
            }
        };
    }
}

fn read(text: &str) -> Result<ClientFrame, Refused> {
    #[derive(Deserialize)]
    struct WithId {
        id: String,
    }
    let refused = |error| (serde_json::from_str::<WithId>(text).ok().map(|it| it.id), error);
    if text.len() > MAX_FRAME_BYTES {
        return Err(refused(frame_too_large()));
    }
    serde_json::from_str(text).map_err(|error| refused(unreadable(error)))
}

fn unreadable(cause: impl std::fmt::Display) -> Error {
    let hint = "Send one JSON object in each text frame, as docs/developers/bus.md describes.";
    Error::new(Code::InvalidInput, format!("A frame was refused: {cause}."), hint)
}

/// A frame holds only JSON values and strings, which always encode.
fn encoded(frame: &impl Serialize) -> Utf8Bytes {
    serde_json::to_string(frame).unwrap_or_default().into()
}
