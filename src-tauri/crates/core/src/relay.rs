//! The owner's place on a relay, and the relay that this computer runs.

mod account;
mod hosting;
mod line;
mod server;

use city_protocol::{
    commands::RelayCall,
    road::{JoinRelay, RelayStatus},
};
use city_roads::{Connection, Credential};
use tokio::runtime::Handle;

use crate::{
    hub::{Hub, blocking},
    prelude::*,
};
pub use account::{Account, not_joined};
pub use hosting::{Hosting, public_servers, resume};
pub use line::{Line, Lines, State};

pub async fn answer(
    hub: Arc<Hub>,
    owner: Slug,
    _: Option<String>,
    call: RelayCall,
) -> Result<Json> {
    let visit = Visit { hub, owner };
    match call {
        RelayCall::RelayGet(_, reply) => reply.with(visit.status().await?),
        RelayCall::RelayCheck(_, reply) => reply.with(visit.check().await?),
        RelayCall::RelayJoin(input, reply) => reply.with(visit.join(input).await?),
        RelayCall::RelayHosted(_, reply) => reply.with(visit.hosted().await?),
        RelayCall::RelayStart(input, reply) => reply.with(visit.start(input).await?),
        RelayCall::RelayStop(_, reply) => reply.with(visit.stop().await?),
        RelayCall::RelayAdmit(input, reply) => reply.with(visit.admit(input).await?),
        RelayCall::RelayRevoke(input, reply) => reply.with(visit.revoke(input.name).await?),
        RelayCall::RelayLeave(input, reply) => {
            let leave = move |hub: &Hub, owner: &Slug| {
                let account = Account::read(hub, owner)?;
                account.map_or(Ok(()), |it| it.leave(hub, input.keys == Some(true)))
            };
            visit.change(leave).await?;
            reply.with(visit.status().await?)
        }
    }
}

struct Visit {
    hub: Arc<Hub>,
    owner: Slug,
}

impl Visit {
    async fn blocking<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Hub, &Slug) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (hub, owner) = (self.hub.clone(), self.owner.clone());
        blocking(move || work(&hub, &owner)).await
    }

    async fn status(&self) -> Result<RelayStatus> {
        let Some(account) = self.blocking(Account::read).await? else {
            return Ok(RelayStatus::default());
        };
        let Some(membership) = account.membership else {
            return Ok(RelayStatus { store: Some(account.store), ..RelayStatus::default() });
        };
        let state = self.hub.lines.find(&self.owner).map(|line| line.state());
        Ok(RelayStatus {
            joined: true,
            exposed: membership.is_exposed(),
            mailbox: Some(membership.mailbox),
            servers: membership.servers,
            store: Some(account.store),
            connected: matches!(state, Some(State::Open(_))),
            problem: if let Some(State::Closed(error)) = state { Some(error) } else { None },
        })
    }

    async fn check(&self) -> Result<RelayStatus> {
        if let Some(line) = self.hub.lines.find(&self.owner) {
            line.restart(&self.hub, &self.owner, &Handle::current());
            line.tried().await;
            return self.status().await;
        }
        let status = self.status().await?;
        if !status.joined {
            return Ok(status);
        }
        let tried = async { Connection::open(&self.blocking(Account::unlock).await?.0).await };
        Ok(RelayStatus { problem: tried.await.err(), ..status })
    }

    /// A credential that the relay refuses replaces nothing. A relay that is away can be joined.
    async fn join(&self, input: JoinRelay) -> Result<RelayStatus> {
        let credential = Credential::read(&input.credential)?;
        if credential.membership.is_exposed() && input.no_tls != Some(true) {
            return Err(Error::new(
                Code::Forbidden,
                "This relay is on another computer, and has no TLS. Letters stay sealed, but the \
                 network can see who writes to whom, and can hold them up.",
                "Ask whoever runs it to turn TLS on, or choose to join without.",
            ).owner_message("The connection to this relay is not encrypted. Letters stay sealed, but the network can see who writes to whom, and can hold them up.").owner_hint("Ask whoever runs it to encrypt it, or choose to join anyway."));
        }
        let problem = match Connection::open(&credential).await {
            Err(error) if error.code != Code::Unavailable => return Err(error),
            tried => tried.err(),
        };
        let in_file = input.in_file == Some(true);
        self.change(move |hub, owner| Account::join(hub, owner, &credential, in_file)).await?;
        Ok(RelayStatus { problem, ..self.status().await? })
    }

    /// A change that fails may be partly made, so the line follows in any case.
    async fn change(
        &self,
        change: impl FnOnce(&Hub, &Slug) -> Result<()> + Send + 'static,
    ) -> Result<()> {
        let _alone = self.hub.joining.lock().await;
        let changed = self.blocking(change).await;
        if let Some(line) = self.hub.lines.find(&self.owner) {
            line.restart(&self.hub, &self.owner, &Handle::current());
        }
        self.hub.nudge_cities();
        changed
    }
}
