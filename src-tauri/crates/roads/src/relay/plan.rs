//! `relay.json`: all that there is to know of a relay. The server's own files are written from it.

use std::{
    collections::BTreeMap,
    fmt, fs,
    path::{Path, PathBuf},
    str::FromStr,
};

use city_protocol::{Code, Error, Result, Secret, Slug};
use serde::{Deserialize, Serialize};

use crate::{
    Credential, Membership,
    credential::{ip_of, is_loopback},
    keys::random,
    line,
};

/// A node speaks to the others on a port this far above its own, as 6222 is above 4222.
const CLUSTER_PORT_OFFSET: u16 = 2000;
const MAX_MEBIBYTES: u64 = 16;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Address {
    pub host: String,
    pub port: u16,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Tls {
    pub certificate: PathBuf,
    pub key: PathBuf,
    /// For a certificate that no public authority signed.
    pub authority: Option<PathBuf>,
}

/// What the person who runs a relay chooses.
#[derive(Debug)]
pub struct Founding {
    /// One for each node.
    pub listen: Vec<Address>,
    /// Where others reach each node, if not where it listens.
    pub public: Vec<Address>,
    pub tls: Option<Tls>,
    pub no_tls: bool,
    pub mailbox_letters: u32,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Node {
    pub listen: Address,
    pub public: Address,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Plan {
    pub id: Slug,
    pub nodes: Vec<Node>,
    pub tls: Option<Tls>,
    /// How many parcels may wait in a mailbox from each sender.
    pub mailbox_letters: u32,
    /// The seed of the key that makes mailboxes.
    pub admin: Secret,
    pub cluster_password: Secret,
    /// Each owner's public key. Its seed is in their credential alone.
    pub owners: BTreeMap<Slug, String>,
}

impl Plan {
    pub fn new(founding: Founding) -> Result<Self> {
        let Founding { listen, public, tls, no_tls, mailbox_letters } = founding;
        let refuse = |message: &str, hint: &str| Err(Error::new(Code::InvalidInput, message, hint));
        let public = if public.is_empty() { listen.clone() } else { public };
        if ![1, 3, 5].contains(&listen.len()) || public.len() != listen.len() {
            let hint = "Give --listen once for each node, and --public as often or not at all.";
            return refuse("A relay has one node, or a cluster of three or five.", hint);
        }
        if public.iter().any(|it| ip_of(&it.host).is_some_and(|ip| ip.is_unspecified())) {
            let hint = "Add --public HOST:PORT, with the name by which they reach this computer.";
            return refuse("Owners cannot connect to an address that means every address.", hint);
        }
        if tls.is_none() && !no_tls && !listen.iter().chain(&public).all(|it| is_loopback(&it.host))
        {
            let hint = "Give --tls-cert and --tls-key, or turn it off with --no-tls.";
            return refuse("A relay that other computers can reach needs TLS.", hint);
        }
        if listen.len() > 1
            && listen.iter().chain(&public).any(|it| it.port > u16::MAX - CLUSTER_PORT_OFFSET)
        {
            let message = "A cluster's nodes also use the port 2,000 above their own.";
            return refuse(message, "Choose ports below 63,536.");
        }
        if public.iter().enumerate().any(|(index, it)| public[..index].contains(it)) {
            return refuse("Two nodes have the same address.", "Give each its own host or port.");
        }
        for file in tls.iter().flat_map(|tls| [&tls.certificate, &tls.key]) {
            fs::File::open(file).map_err(|cause| Error::io("read", file, cause))?;
        }
        let plan = Self {
            id: format!("relay-{:032x}", u128::from_le_bytes(random()?))
                .parse()
                .map_err(Error::internal)?,
            nodes: listen
                .into_iter()
                .zip(public)
                .map(|(listen, public)| Node { listen, public })
                .collect(),
            tls,
            mailbox_letters,
            admin: nkeys::KeyPair::new_user().seed().map_err(Error::internal)?.into(),
            cluster_password: line::encode(random::<24>()?).into(),
            owners: BTreeMap::new(),
        };
        plan.authority().and(Ok(plan))
    }

    pub fn read(path: &Path) -> Result<Self> {
        let unreadable = |cause| Error::io("read", path, cause);
        let damaged = |problem: &str| {
            let message = format!("{} {problem}.", path.display());
            Error::new(Code::Damaged, message, "Mend it, or put back a copy.")
        };
        if fs::metadata(path).map_err(unreadable)?.len() > MAX_MEBIBYTES << 20 {
            return Err(damaged(&format!("is larger than {MAX_MEBIBYTES} MiB")));
        }
        let text = city_files::text::read(path).map_err(unreadable)?;
        // The parser's own message may quote a secret.
        let plan: Self = serde_json::from_str(&text)
            .map_err(|cause| damaged(&format!("is damaged at line {}", cause.line())))?;
        if plan.nodes.is_empty() {
            return Err(damaged("has no `nodes`"));
        }
        if nkeys::KeyPair::from_seed(plan.admin.expose()).is_err() {
            return Err(damaged("has a damaged `admin` key"));
        }
        Ok(plan)
    }

    pub fn servers(&self) -> Vec<String> {
        let scheme = if self.tls.is_some() { "tls" } else { "nats" };
        self.nodes.iter().map(|node| format!("{scheme}://{}", node.public)).collect()
    }

    pub fn credential(&self, mailbox: Slug, seed: Secret) -> Result<Credential> {
        let (relay, servers, authority) = (self.id.clone(), self.servers(), self.authority()?);
        Ok(Credential { membership: Membership { relay, mailbox, servers, authority }, seed })
    }

    /// Only the certificates: the file may hold the authority's private key too.
    fn authority(&self) -> Result<Option<String>> {
        const BEGIN: &str = "-----BEGIN CERTIFICATE-----";
        const END: &str = "-----END CERTIFICATE-----";
        let Some(path) = self.tls.as_ref().and_then(|tls| tls.authority.as_ref()) else {
            return Ok(None);
        };
        let text = fs::read_to_string(path).map_err(|cause| Error::io("read", path, cause))?;
        let bodies = text.split(BEGIN).skip(1).filter_map(|rest| rest.split_once(END));
        let pem: String = bodies.map(|(body, _)| [BEGIN, body, END, "\n"].concat()).collect();
        if pem.is_empty() {
            let message = format!("{} holds no certificate in PEM.", path.display());
            return Err(Error::new(
                Code::InvalidInput,
                message,
                "Give the authority's certificate.",
            ));
        }
        Ok(Some(pem))
    }
}

impl Address {
    pub fn for_cluster(&self) -> Self {
        Self { host: self.host.clone(), port: self.port.saturating_add(CLUSTER_PORT_OFFSET) }
    }
}

impl FromStr for Address {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let read = || {
            let (host, port) = text.trim().rsplit_once(':')?;
            let host = url::Host::parse(host).ok()?.to_string();
            let is_plain = |c: char| c.is_ascii_alphanumeric() || ".-_:[]".contains(c);
            let port = port.parse().ok().filter(|port| *port > 0)?;
            host.chars().all(is_plain).then_some(Self { host, port })
        };
        read().ok_or_else(|| format!("`{text}` is not a host and a port, such as 127.0.0.1:4222"))
    }
}

impl TryFrom<String> for Address {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Address> for String {
    fn from(address: Address) -> Self {
        address.to_string()
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.host, self.port)
    }
}
