//! One owner's way into one relay.

use std::net::IpAddr;

use city_protocol::{Code, Error, Result, Secret, Slug};
use serde::{Deserialize, Serialize};
use url::Url;

use crate::line;

/// All of a credential that is not secret.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Membership {
    /// The relay's id.
    pub relay: Slug,
    pub mailbox: Slug,
    /// `tls://HOST:PORT` or `nats://HOST:PORT`.
    pub servers: Vec<String>,
    /// The only certificate authority to believe, in PEM, for a relay that has its own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub authority: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Credential {
    #[serde(flatten)]
    pub membership: Membership,
    /// An NKey's seed. It signs the server's challenge, and is itself never sent.
    pub(crate) seed: Secret,
}

impl Membership {
    pub(crate) fn has_tls(&self) -> bool {
        self.servers.iter().any(|server| server.starts_with("tls://"))
    }

    /// Whether it is reached over a network with no TLS.
    pub fn is_exposed(&self) -> bool {
        let is_here = |server: &String| host_of(server).is_some_and(|host| is_loopback(&host));
        !self.has_tls() && !self.servers.iter().all(is_here)
    }
}

impl Credential {
    pub fn read(text: &Secret) -> Result<Self> {
        let is_whole = |it: &Self| {
            let servers = &it.membership.servers;
            nkeys::KeyPair::from_seed(it.seed.expose()).is_ok()
                && !servers.is_empty()
                && servers.iter().all(|server| host_of(server).is_some())
        };
        line::read(line::CREDENTIAL, text.expose()).into_iter().find(is_whole).ok_or_else(|| {
            Error::new(
                Code::InvalidInput,
                format!("That is not a relay's credential, which begins with {}", line::CREDENTIAL),
                "Copy all of it again from whoever runs the relay.",
            )
        })
    }

    pub fn line(&self) -> Secret {
        line::write(line::CREDENTIAL, self).into()
    }

    /// As the keychain holds it. A certificate would not fit in Windows' one.
    pub fn short_line(&self) -> Secret {
        let membership = Membership { authority: None, ..self.membership.clone() };
        Self { membership, seed: self.seed.clone() }.line()
    }
}

fn host_of(server: &str) -> Option<String> {
    let url = Url::parse(server).ok()?;
    let is_plain = url.username().is_empty() && url.password().is_none() && url.port().is_some();
    (is_plain && ["tls", "nats"].contains(&url.scheme())).then(|| url.host_str().map(Into::into))?
}

pub(crate) fn ip_of(host: &str) -> Option<IpAddr> {
    host.trim_matches(['[', ']']).parse().ok()
}

pub(crate) fn is_loopback(host: &str) -> bool {
    host.eq_ignore_ascii_case("localhost") || ip_of(host).is_some_and(|ip| ip.is_loopback())
}
