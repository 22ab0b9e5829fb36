//! One WebSocket to the core, shared by any number of calls.

use std::{collections::HashMap, fmt::Display, time::Duration};

use city_protocol::{
    CityId, Code, Error, Json, Result,
    frame::{
        ClientFrame, CoreFrame, Event, MAX_FRAME_BYTES, ReplyFrame, Request, Welcome,
        frame_too_large,
    },
};
use futures_util::{SinkExt, Stream, StreamExt};
use serde_json::Value;
use tokio::{
    net::TcpStream,
    sync::{Mutex, broadcast, mpsc, oneshot},
};
use tokio_tungstenite::{
    MaybeTlsStream, WebSocketStream,
    tungstenite::{self, Message, Utf8Bytes, protocol::WebSocketConfig},
};

const GREETING_PATIENCE: Duration = Duration::from_secs(10);
/// All of it is zeroed before each read, however little comes.
const READ_BUFFER_BYTES: usize = 16 * 1024;
const QUEUED_REQUESTS: usize = 64;
const QUEUED_EVENTS: usize = 1024;

/// How a client introduces itself.
#[derive(Clone, Default)]
pub struct Hello {
    pub token: String,
    /// For the owner's token: whose cities to serve, if not the core's default.
    pub owner: Option<String>,
    /// Whether to be sent events.
    pub watch: bool,
}

type Socket = WebSocketStream<MaybeTlsStream<TcpStream>>;
type Caller = oneshot::Sender<Result<Json>>;

struct Outgoing {
    id: String,
    frame: Utf8Bytes,
    caller: Caller,
}

/// The socket closes when the last clone is dropped.
#[derive(Clone)]
pub(crate) struct Connection {
    pub(crate) welcome: Welcome,
    requests: mpsc::Sender<Outgoing>,
    events: broadcast::WeakSender<(CityId, Event)>,
}

impl Connection {
    pub(crate) async fn open(url: &str, hello: Hello) -> Result<Self> {
        // A channel's room is filled in when it is made, which would slow every command down.
        let events = broadcast::Sender::new(if hello.watch { QUEUED_EVENTS } else { 1 });
        let greeting = tokio::time::timeout(GREETING_PATIENCE, greet(url, hello));
        let (socket, welcome) = greeting.await.map_err(|_| unreachable("it does not answer"))??;
        let (requests, queue) = mpsc::channel(QUEUED_REQUESTS);
        let connection = Self { welcome, requests, events: events.downgrade() };
        tokio::spawn(carry(socket, queue, events));
        Ok(connection)
    }

    pub(crate) fn is_open(&self) -> bool {
        !self.requests.is_closed()
    }

    /// `None` when the connection dropped before the reply came.
    pub(crate) async fn exchange(&self, id: &str, frame: Utf8Bytes) -> Option<Result<Json>> {
        let (caller, reply) = oneshot::channel();
        self.requests.send(Outgoing { id: id.to_owned(), frame, caller }).await.ok()?;
        reply.await.ok()
    }

    pub(crate) fn subscribe(&self) -> Option<broadcast::Receiver<(CityId, Event)>> {
        self.events.upgrade().map(|events| events.subscribe())
    }
}

pub(crate) fn request(command: &str, input: Value) -> Request {
    let id = uuid::Uuid::new_v4().simple().to_string();
    Request { id, command: command.to_owned(), city: None, acting_as: None, sync: None, input }
}

pub(crate) fn encode(frame: &ClientFrame) -> Result<Utf8Bytes> {
    let text = serde_json::to_string(frame).map_err(Error::internal)?;
    if text.len() > MAX_FRAME_BYTES { Err(frame_too_large()) } else { Ok(text.into()) }
}

pub(crate) fn unreachable(cause: impl Display) -> Error {
    Error::new(
        Code::Unavailable,
        format!("The core could not be reached: {cause}."),
        "The owner can start it by opening City Hall, or with `agents-city serve`.",
    )
    .owner_message("City Hall's background program could not be reached.")
    .owner_hint("Close City Hall and open it again.")
}

async fn greet(url: &str, Hello { token, owner, watch }: Hello) -> Result<(Socket, Welcome)> {
    // The limit on frames is for what clients send. A committee's record may be far larger.
    let any_size = WebSocketConfig::default().max_message_size(None).max_frame_size(None);
    let any_size = any_size.read_buffer_size(READ_BUFFER_BYTES);
    let no_delay = true;
    let (mut socket, _) =
        tokio_tungstenite::connect_async_with_config(url, Some(any_size), no_delay)
            .await
            .map_err(unreachable)?;
    let hello = encode(&ClientFrame::Hello { token, owner, watch })?;
    socket.send(Message::Text(hello)).await.map_err(unreachable)?;
    match next_text(&mut socket).await.map(|text| serde_json::from_str(&text)) {
        Some(Ok(CoreFrame::Welcome(welcome))) => Ok((socket, welcome)),
        Some(Ok(CoreFrame::Failure { error, .. })) => Err(error),
        Some(_) => Err(unreachable("something else answers at its address")),
        None => Err(unreachable("it closed the connection")),
    }
}

async fn next_text(
    socket: &mut (impl Stream<Item = tungstenite::Result<Message>> + Unpin),
) -> Option<Utf8Bytes> {
    loop {
        if let Message::Text(text) = socket.next().await?.ok()? {
            return Some(text);
        }
    }
}

/// Writes and reads at once, so that a large request never waits behind a large reply.
async fn carry(
    socket: Socket,
    mut queue: mpsc::Receiver<Outgoing>,
    events: broadcast::Sender<(CityId, Event)>,
) {
    let (mut writer, mut reader) = socket.split();
    let callers = Mutex::new(HashMap::<String, Vec<Caller>>::new());
    let write = async {
        while let Some(Outgoing { id, frame, caller }) = queue.recv().await {
            callers.lock().await.entry(id).or_default().push(caller);
            if writer.send(Message::Text(frame)).await.is_err() {
                return;
            }
        }
        writer.close().await.ok();
    };
    let read = async {
        while let Some(text) = next_text(&mut reader).await {
            let (id, reply) = match serde_json::from_str(&text) {
                Ok(ReplyFrame { id, result }) => (Some(id), Ok(result)),
                Err(_) => match serde_json::from_str(&text) {
                    Ok(CoreFrame::Failure { id, error }) => (id, Err(error)),
                    Ok(CoreFrame::Event { city, event }) => {
                        events.send((city, event)).ok();
                        continue;
                    }
                    Ok(CoreFrame::Welcome(_) | CoreFrame::Reply { .. }) => continue,
                    // A newer core may send an event or a code that this release does not know.
                    Err(cause) => match addressee(&text) {
                        Some(id) => (Some(id), Err(unreadable(cause))),
                        None => continue,
                    },
                },
            };
            let mut callers = callers.lock().await;
            let mut answered = match id {
                Some(id) => callers.remove(&id).unwrap_or_default(),
                None => callers.drain().flat_map(|(_, waiting)| waiting).collect(),
            };
            let last = answered.pop();
            for caller in answered {
                caller.send(reply.clone()).ok();
            }
            if let Some(caller) = last {
                caller.send(reply).ok();
            }
        }
    };
    tokio::select! {
        () = write => {}
        () = read => {}
    }
    // Before any caller learns of the drop, so that it never finds this connection open.
    queue.close();
}

fn addressee(frame: &str) -> Option<String> {
    Some(serde_json::from_str::<Value>(frame).ok()?.get("id")?.as_str()?.to_owned())
}

pub(crate) fn unreadable(cause: impl Display) -> Error {
    Error::new(
        Code::Internal,
        format!("The core's reply could not be read: {cause}."),
        "The core may be of another release. Run `agents-city core stop`, then try again.",
    )
}
