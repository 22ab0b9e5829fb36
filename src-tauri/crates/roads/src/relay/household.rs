//! The relay that City Hall runs for a household or an office: one node, which always has TLS, by an
//! authority of its own.

use std::{
    net::{IpAddr, Ipv4Addr, TcpListener},
    ops::Range,
    path::Path,
};

use city_files::{create_private_folder, write_private};
use city_protocol::{Code, Error, Result, Slug};
use rcgen::{BasicConstraints, CertificateParams, DnType, IsCa, Issuer, KeyPair};

use super::{Address, Founding, MAILBOX_LETTERS, PLAN, Relay, Tls, plan::Node};
use crate::{Credential, credential::is_loopback};

/// Clear of 4222, which a system's own NATS server would take.
const PORTS: Range<u16> = 24222..24262;
const HERE: &str = "127.0.0.1";
const EVERYWHERE: &str = "0.0.0.0";
const AUTHORITY: &str = "authority.pem";
const AUTHORITY_KEY: &str = "authority.key";
/// A certificate with its key, so that both are replaced in one step.
const CERTIFICATE: &str = "relay.pem";
/// Interfaces that lead only to this computer's own containers and virtual machines.
const INWARD: [&str; 6] = ["docker", "br-", "veth", "virbr", "vmnet", "podman"];

impl Relay {
    pub fn is_in(folder: &Path) -> bool {
        folder.join(PLAN).exists()
    }

    /// Founds it if need be, and certifies the addresses that this computer has now. A new one
    /// listens on loopback alone, until `network` says otherwise.
    pub fn household(folder: &Path, network: Option<bool>) -> Result<Self> {
        let mut relay = if Self::is_in(folder) { Self::open(folder)? } else { found(folder)? };
        let listens = if network.unwrap_or(relay.is_on_network()) { EVERYWHERE } else { HERE };
        relay.plan.nodes[0].listen.host = listens.to_owned();
        // The home folder may have been moved.
        relay.plan.tls = Some(tls(folder));
        certify(folder, relay.hosts())?;
        relay.save().and(Ok(relay))
    }

    pub fn id(&self) -> &Slug {
        &self.plan.id
    }

    pub fn is_on_network(&self) -> bool {
        !is_loopback(&self.plan.nodes[0].listen.host)
    }

    /// Where the others reach it, each as `HOST:PORT`.
    pub fn addresses(&self) -> Vec<String> {
        let Node { public: Address { port, .. }, .. } = &self.plan.nodes[0];
        self.hosts().iter().map(|host| format!("{host}:{port}")).collect()
    }

    /// [`Self::addresses`], as a credential or an invitation gives them.
    pub fn servers_for_guests(&self) -> Vec<String> {
        self.addresses().iter().map(|address| format!("tls://{address}")).collect()
    }

    /// [`Self::add_owner`] for someone who is not at this computer.
    pub fn add_guest(&mut self, name: Slug) -> Result<Credential> {
        let mut credential = self.add_owner(name)?;
        credential.membership.servers = self.servers_for_guests();
        Ok(credential)
    }

    /// Its name comes last. That outlasts a new address, on a network that resolves such names.
    fn hosts(&self) -> Vec<String> {
        if !self.is_on_network() {
            return vec![HERE.to_owned()];
        }
        let interfaces = if_addrs::get_if_addrs().unwrap_or_default().into_iter();
        let outward = interfaces.filter(|it| !INWARD.iter().any(|name| it.name.starts_with(name)));
        let mut ips: Vec<Ipv4Addr> = outward
            .filter_map(|it| match it.ip() {
                IpAddr::V4(ip) if !ip.is_loopback() && !ip.is_link_local() => Some(ip),
                _ => None,
            })
            .collect();
        ips.sort_by_key(|ip| (!ip.is_private(), *ip));
        ips.dedup();
        let hosts: Vec<_> = ips.iter().map(ToString::to_string).chain(local_name()).collect();
        if hosts.is_empty() { vec![HERE.to_owned()] } else { hosts }
    }
}

fn found(folder: &Path) -> Result<Relay> {
    let is_free = |port: &u16| TcpListener::bind((HERE, *port)).is_ok();
    let port = PORTS.clone().find(is_free).ok_or_else(|| {
        let message = "Other programs have taken every port on which the relay could listen.";
        Error::new(Code::Conflict, message, "Restart this computer, then try again.")
    })?;
    create_private_folder(folder)?;
    let key = KeyPair::generate().map_err(Error::internal)?;
    let certificate = authority().self_signed(&key).map_err(Error::internal)?;
    write_private(&folder.join(AUTHORITY_KEY), key.serialize_pem().as_bytes())?;
    write_private(&folder.join(AUTHORITY), certificate.pem().as_bytes())?;
    certify(folder, Vec::new())?;
    let founding = Founding {
        listen: vec![Address { host: HERE.to_owned(), port }],
        public: Vec::new(),
        tls: Some(tls(folder)),
        no_tls: false,
        mailbox_letters: MAILBOX_LETTERS,
    };
    Relay::init(folder, founding)
}

fn tls(folder: &Path) -> Tls {
    let both = folder.join(CERTIFICATE);
    Tls { certificate: both.clone(), key: both, authority: Some(folder.join(AUTHORITY)) }
}

fn authority() -> CertificateParams {
    let mut authority = CertificateParams::default();
    authority.distinguished_name.push(DnType::CommonName, "City Hall relay authority");
    authority.is_ca = IsCa::Ca(BasicConstraints::Constrained(0));
    authority
}

fn certify(folder: &Path, mut hosts: Vec<String>) -> Result<()> {
    let path = folder.join(AUTHORITY_KEY);
    let pem = city_files::text::read(&path).map_err(|cause| Error::io("read", &path, cause))?;
    let signer = KeyPair::from_pem(&pem).map_err(|_| {
        let message = format!("{} is damaged.", path.display());
        Error::new(Code::Damaged, message, "Put back a copy, or move its folder away.")
    })?;
    hosts.retain(|host| host != HERE);
    hosts.push(HERE.to_owned());
    let sign = || {
        let (mut relay, key) = (CertificateParams::new(hosts)?, KeyPair::generate()?);
        relay.distinguished_name.push(DnType::CommonName, "City Hall relay");
        let certificate = relay.signed_by(&key, &Issuer::new(authority(), signer))?;
        Ok::<_, rcgen::Error>([certificate.pem(), key.serialize_pem()].concat())
    };
    write_private(&folder.join(CERTIFICATE), sign().map_err(Error::internal)?.as_bytes())
}

/// The name by which this computer answers multicast DNS.
fn local_name() -> Option<String> {
    #[cfg(unix)]
    let name = nix::unistd::gethostname().ok()?.into_string().ok()?;
    #[cfg(not(unix))]
    let name = std::env::var("COMPUTERNAME").ok()?;
    let name = name.split('.').next()?.trim_matches('-').to_ascii_lowercase();
    let is_plain = name.chars().all(|c| c.is_ascii_alphanumeric() || c == '-');
    (is_plain && (1..64).contains(&name.len()) && !is_loopback(&name))
        .then(|| format!("{name}.local"))
}
