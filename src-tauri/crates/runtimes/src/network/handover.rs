//! The core's half of the `fence`: it takes a cage's ports, and has the gate serve them.

use std::{
    collections::BTreeMap,
    io::{self, IoSliceMut},
    mem::MaybeUninit,
    net::{SocketAddr, TcpListener},
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use city_gate::{Caller, Entrance, Gate, Identify};
use rustix::net::{RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, recvmsg};
use tempfile::TempDir;
use tokio::{
    io::{AsyncWriteExt, Interest},
    net::{UnixListener, UnixStream},
    sync::{mpsc, oneshot},
    task::JoinSet,
    time::timeout,
};
use uuid::Uuid;

use super::callers::Family;
use crate::{
    Program,
    fence::{self, MAX_PORTS},
};

const GREETING_LIMIT: Duration = Duration::from_secs(30);

pub struct Handover {
    pub socket: PathBuf,
    listener: UnixListener,
    token: String,
    entrances: BTreeMap<SocketAddr, Entrance>,
    folder: TempDir,
}

impl Handover {
    pub fn new(entrances: BTreeMap<SocketAddr, Entrance>) -> io::Result<Self> {
        // Not in the agent's own folder, since a socket's path holds only 107 bytes.
        let folder = TempDir::with_prefix_in("city-gate-", "/tmp")?;
        let socket = folder.path().canonicalize()?.join("socket");
        let (listener, token) = (UnixListener::bind(&socket)?, Uuid::new_v4().to_string());
        Ok(Self { socket, listener, token, entrances, folder })
    }

    pub fn fenced(&self, program: &Program, fence: &Path) -> Program {
        let addresses: Vec<_> = self.entrances.keys().copied().collect();
        fence::fenced(program, fence, (&self.socket, &self.token), &addresses)
    }

    /// A program may be started several times, and only its latest cage is served. Once it has
    /// `started`, no other process can come to count as the runtime.
    pub async fn serve(
        self,
        gate: Gate,
        has_provider: bool,
        mut started: mpsc::Receiver<oneshot::Sender<()>>,
    ) {
        let (mut ports, mut family, mut is_started) = (JoinSet::new(), None::<Arc<Family>>, false);
        while !is_started || family.is_none() {
            tokio::select! {
                Ok((mut fence, _)) = self.listener.accept() => {
                    let greeted = timeout(GREETING_LIMIT, self.greet(&mut fence)).await;
                    let Ok(Ok((first, listeners))) = greeted else { continue };
                    let latest = family.insert(Arc::new(Family::new(first))).clone();
                    let identify: Identify = match has_provider {
                        true => Arc::new(move |theirs, ours| latest.caller(theirs, ours)),
                        false => Arc::new(|_, _| Caller::Unknown),
                    };
                    ports = JoinSet::new();
                    for (listener, entrance) in listeners {
                        ports.spawn(gate.clone().serve(listener, entrance, identify.clone()));
                    }
                }
                Some(_waiting) = started.recv() => {
                    is_started = true;
                    if let Some(family) = &family {
                        family.settle();
                    }
                }
                else => break,
            }
        }
        drop((self.listener, self.folder));
        ports.join_all().await;
    }

    /// Gives the fence's process id, and its ports.
    async fn greet(
        &self,
        fence: &mut UnixStream,
    ) -> io::Result<(i32, Vec<(tokio::net::TcpListener, Entrance)>)> {
        let receive = || {
            let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(MAX_PORTS))];
            let (mut beside, mut token) = (RecvAncillaryBuffer::new(&mut space), [0; 64]);
            let said = &mut [IoSliceMut::new(&mut token)];
            let length = recvmsg(&*fence, said, &mut beside, RecvFlags::CMSG_CLOEXEC)?.bytes;
            let is_ours = token.get(..length) == Some(self.token.as_bytes());
            match beside.drain().next() {
                Some(RecvAncillaryMessage::ScmRights(ports)) if is_ours => {
                    Ok(Vec::from_iter(ports))
                }
                _ => Err(io::ErrorKind::PermissionDenied.into()),
            }
        };
        let mut listeners = Vec::new();
        for port in fence.async_io(Interest::READABLE, receive).await? {
            let listener = TcpListener::from(port);
            listener.set_nonblocking(true)?;
            if let Some(entrance) = self.entrances.get(&listener.local_addr()?) {
                listeners.push((listener.try_into()?, entrance.clone()));
            }
        }
        let first = fence.peer_cred()?.pid().unwrap_or_default();
        fence.write_all(b"\n").await?;
        Ok((first, listeners))
    }
}
