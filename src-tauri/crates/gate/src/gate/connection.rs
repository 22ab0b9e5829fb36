//! One connection from a cage, from its first byte to its last.

use std::{
    io,
    sync::{Arc, LazyLock},
    time::Duration,
};

use city_protocol::network::{Address, Passage};
use futures_util::FutureExt;
use tokio::{
    io::{AsyncBufReadExt, AsyncWriteExt, BufReader, Interest, sink},
    net::{
        TcpStream,
        tcp::{ReadHalf, WriteHalf},
    },
    time::timeout,
};

use super::{Caller, Entrance, Identify, Parts};
use crate::{
    Key,
    dial::{Line, Talk},
    refusal::Refusal,
    request::{Request, Target},
    rules::{Pass, Who},
    tls,
    traffic::{Count, Outlet, buffered},
};

const TUNNEL_IS_OPEN: &[u8] = b"HTTP/1.1 200 Connection established\r\n\r\n";
/// How long a refused program may go on sending. To close on it sooner would lose the reason.
const LINGER: Duration = Duration::from_secs(2);
const LAST_REPLY_LIMIT: Duration = Duration::from_secs(30);

pub async fn serve(gate: Arc<Parts>, mut stream: TcpStream, entrance: Entrance, who: Identify) {
    let (Ok(theirs), Ok(ours)) = (stream.peer_addr(), stream.local_addr()) else { return };
    stream.set_nodelay(true).ok();
    let caller = LazyLock::new(|| who(theirs, ours));
    let (from, to) = stream.split();
    let mut connection = Connection { gate: &gate, who: &|| *caller, from: buffered(from), to };
    let served = match &entrance {
        Entrance::Proxy => connection.proxy().await,
        Entrance::Key(key) => connection.add_key(key).await,
        Entrance::Bridge(address) => connection.bridge(address).await,
        Entrance::Bus(address) => connection.bus(address).await,
    };
    if let Err(refusal) = served {
        connection.refuse(&refusal).await;
    }
}

struct Connection<'a> {
    gate: &'a Parts,
    who: Who<'a>,
    from: BufReader<ReadHalf<'a>>,
    to: WriteHalf<'a>,
}

impl Connection<'_> {
    async fn proxy(&mut self) -> Result<(), Refusal> {
        let request = Request::read(&mut self.from).await?;
        let gate = self.gate;
        match request.target()? {
            Target::Tunnel(address) => {
                let (line, pass) = self.open(&address, Talk::Opaque).await?;
                let _ticket = match gate.usher.get().filter(|_| pass == Pass::PROVIDER) {
                    Some(usher) => Some(usher.admit(&address).await.ok_or(Refusal::Renewed)?),
                    None => None,
                };
                self.to.write_all(TUNNEL_IS_OPEN).await.ok();
                // A provider shares its address with other sites too.
                let site = Some(&address).filter(|it| it.ip().is_none() && pass != Pass::LOCAL);
                let (who, count) = (self.who, counter(gate, &address, pass));
                while_allowed(gate, &address, who, pass, self.tunnel(line, site, &count)).await;
            }
            Target::Page(address, path) => {
                let (line, pass) = self.open(&address, Talk::Http).await?;
                let (who, count) = (self.who, counter(gate, &address, pass));
                let page = self.page(line, &request, &path, &count);
                while_allowed(gate, &address, who, pass, page).await;
            }
        }
        Ok(())
    }

    async fn bridge(&mut self, address: &Address) -> Result<(), Refusal> {
        let (line, pass) = match self.open(address, Talk::Opaque).await {
            // As if nothing listened: it may not speak HTTP, and would misread a reason.
            Err(Refusal::Unreachable(..)) => return Ok(()),
            opened => opened?,
        };
        let (gate, who) = (self.gate, self.who);
        let count = counter(gate, address, pass);
        while_allowed(gate, address, who, pass, self.tunnel(line, None, &count)).await;
        Ok(())
    }

    async fn bus(&mut self, address: &Address) -> Result<(), Refusal> {
        let line = self.gate.dialler.dial(address, Pass::PROVIDER, Talk::Opaque).await?;
        self.tunnel(line, None, &|_| ()).await.ok();
        Ok(())
    }

    /// The connection is kept for the requests that follow, which saves each a handshake.
    async fn add_key(&mut self, key: &Key) -> Result<(), Refusal> {
        let request = Request::read(&mut self.from).await?;
        if (self.who)() == Caller::Command {
            self.gate.tally.add(&key.provider.label(), Passage::Refused, 0);
            return Err(Refusal::NotTheRuntime);
        }
        let (mut request, mut taken) = with_key(self.gate, key, request, &mut self.from).await?;
        let Line { wire, route } =
            self.gate.dialler.dial(&key.provider, Pass::PROVIDER, key.talk()).await?;
        let ((replies, host), count) =
            (wire.halves(), counter(self.gate, &key.provider, Pass::PROVIDER));
        let requests = async {
            let mut host = Outlet::counted(host, &count);
            loop {
                host.send(&route.head(&request, request.path()?, "")).await?;
                match &taken {
                    Some(body) => host.send(body).await?,
                    None => request.body.pass(&mut self.from, &mut host).await?,
                }
                if self.from.fill_buf().await?.is_empty() {
                    return io::Result::Ok(());
                }
                let next = Request::read(&mut self.from).await?;
                (request, taken) = with_key(self.gate, key, next, &mut self.from).await?;
            }
        };
        tokio::select! {
            _ = requests => {}
            _ = replies.pass(&mut self.to) => {}
        }
        Ok(())
    }

    async fn open(&mut self, address: &Address, talk: Talk) -> Result<(Line, Pass), Refusal> {
        let Parts { rules, dialler, tally, .. } = self.gate;
        let pass = match rules.standing(address, self.who) {
            Some(standing) => standing?,
            None => {
                let pass = rules.ask(address, self.who).await?;
                // What a program has given up on is not sent behind its back.
                let ready = self.to.as_ref().ready(Interest::READABLE).now_or_never();
                if ready.is_some_and(|ready| ready.is_ok_and(|it| it.is_read_closed())) {
                    return Err(Refusal::TooSlow);
                }
                pass
            }
        };
        let line = dialler.dial(address, pass, talk).await;
        // Also if it did not answer, since its name has left with the look-up.
        if !matches!(line, Err(Refusal::Local(_))) {
            tally.add(&address.label(), pass.passage, 0);
        }
        if let (Err(_), Some(usher)) = (&line, self.gate.usher.get()) {
            usher.missed(address);
        }
        Ok((line?, pass))
    }

    /// If it carries TLS, that must be for `site`.
    async fn tunnel(
        &mut self,
        line: Line,
        site: Option<&Address>,
        count: Count<'_>,
    ) -> io::Result<()> {
        let (replies, host) = line.wire.halves();
        let out = async {
            let mut host = Outlet::counted(host, count);
            if let Some(site) = site {
                let (greeting, name) = tls::greeting(&mut self.from).await?;
                if let Some(other) = name.filter(|name| name.trim_end_matches('.') != site.host()) {
                    self.gate.tally.add(&other, Passage::Refused, 0);
                    return Err(io::ErrorKind::PermissionDenied.into());
                }
                host.send(&greeting).await?;
            }
            host.finish(&mut self.from).await
        };
        tokio::try_join!(out, replies.pass(&mut self.to)).map(drop)
    }

    /// One request and its reply. The next may be for another host, and needs a new connection.
    async fn page(
        &mut self,
        Line { wire, route }: Line,
        request: &Request,
        path: &str,
        count: Count<'_>,
    ) -> io::Result<()> {
        let (replies, host) = wire.halves();
        let mut host = Outlet::counted(host, count);
        let sent = async {
            host.send(&route.head(request, path, "Connection: close\r\n")).await?;
            request.body.pass(&mut self.from, &mut host).await?;
            // A program that has only closed its own half still waits for the reply.
            if self.from.fill_buf().await?.is_empty() {
                tokio::time::sleep(LAST_REPLY_LIMIT).await;
            }
            Ok(())
        };
        tokio::select! {
            biased;
            replied = replies.pass(&mut self.to) => replied,
            sent = sent => sent,
        }
    }

    async fn refuse(&mut self, refusal: &Refusal) {
        tracing::debug!("{refusal}");
        if let Some((address, passage)) = refusal.passage() {
            // With its port, as it would have to be granted.
            let is_local = matches!(refusal, Refusal::Local(_));
            let host = if is_local { address.to_string() } else { address.label() };
            self.gate.tally.add(&host, passage, 0);
        }
        let told = async {
            Outlet::new(&mut self.to).finish(refusal.response().as_bytes()).await?;
            Outlet::new(sink()).drain(&mut self.from).await
        };
        timeout(LINGER, told).await.ok();
    }
}

/// A request as it goes on to the provider, with its body if that had to be looked at.
async fn with_key(
    gate: &Parts,
    key: &Key,
    request: Request,
    from: &mut BufReader<ReadHalf<'_>>,
) -> Result<(Request, Option<Vec<u8>>), Refusal> {
    let mut request = key.put_in(request)?;
    let body = match &key.only {
        Some(chat) => Some(chat.admit(&mut request, from).await?),
        None if gate.rules.is_private() => return Err(Refusal::Private(key.provider.clone())),
        None => None,
    };
    Ok((request, body))
}

fn counter<'a>(gate: &'a Parts, address: &Address, pass: Pass) -> impl Fn(usize) + use<'a> {
    let host = address.label();
    move |sent| gate.tally.add(&host, pass.passage, sent)
}

async fn while_allowed(
    gate: &Parts,
    address: &Address,
    who: Who<'_>,
    pass: Pass,
    traffic: impl Future<Output = io::Result<()>>,
) {
    tokio::select! {
        biased;
        () = gate.rules.withdrawn(address, who, pass) => {}
        _ = traffic => {}
    }
}
