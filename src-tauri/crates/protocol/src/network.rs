//! Addresses on the network, and what a cage's gate reports of them.

use std::{
    fmt,
    net::{IpAddr, Ipv4Addr, Ipv6Addr},
};

words! {
    /// What the gate did with the connections to a host.
    pub enum Passage {
        /// The runtime reached its own provider.
        Provider = "provider",
        Reached = "reached",
        Refused = "refused",
        /// A runtime's own telemetry or update check, which was refused without a question.
        Telemetry = "telemetry",
    }
}

wire! {
    /// A host that an agent tried to reach.
    pub struct Visit {
        /// As a grant spells it: `example.com`, `example.com:22` or `localhost:5432`.
        pub host: String,
        pub passage: Passage,
        /// Bytes that left the cage for it.
        #[ts(type = "number")]
        pub sent: u64,
    }
}

/// The ports that a host stands for when it is named without one.
const WEB_PORTS: [u16; 2] = [80, 443];

/// A host and a port. Each has one spelling, so that what the owner is shown is what is reached.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Address {
    host: String,
    port: u16,
}

impl Address {
    /// Reads `host:port`, or a host alone if there is a `usual` port. An error completes "It …".
    pub fn parse(text: &str, usual: Option<u16>) -> Result<Self, &'static str> {
        let (host, port) = match text.rsplit_once(':').filter(|_| !text.ends_with(']')) {
            Some((host, port)) => {
                let is_digits = port.bytes().all(|it| it.is_ascii_digit());
                let port = port.parse().ok().filter(|&port| is_digits && port > 0);
                (host, port.ok_or("has a port that is not a number from 1 to 65535")?)
            }
            None => (text, usual.ok_or("names no port")?),
        };
        Ok(Self { host: spelt(host)?, port })
    }

    /// A name in lower case, an IPv4 address, or an IPv6 address in brackets.
    pub fn host(&self) -> &str {
        &self.host
    }

    pub fn port(&self) -> u16 {
        self.port
    }

    pub fn ip(&self) -> Option<IpAddr> {
        self.host.trim_matches(['[', ']']).parse().ok()
    }

    pub fn is_loopback(&self) -> bool {
        let is_ours = |ip: IpAddr| ip.is_loopback() || ip.is_unspecified();
        self.host.rsplit('.').next() == Some("localhost") || self.ip().is_some_and(is_ours)
    }

    /// Whether its spelling alone shows that it is on this computer or the local network.
    pub fn is_local(&self) -> bool {
        self.is_loopback() || self.host.ends_with(".local") || self.ip().is_some_and(is_private)
    }

    /// As the owner is shown it, and as a grant for it is spelt.
    pub fn label(&self) -> String {
        match WEB_PORTS.contains(&self.port) && !self.is_local() {
            true => self.host.clone(),
            false => self.to_string(),
        }
    }

    /// `pattern` is a label. One that starts with `*.` stands for every name below the rest.
    pub fn matches(&self, pattern: &str) -> bool {
        match pattern.strip_prefix('*') {
            Some(below) => below.starts_with('.') && self.label().ends_with(below),
            None => self.label() == pattern,
        }
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.host, self.port)
    }
}

fn spelt(host: &str) -> Result<String, &'static str> {
    if let Some(inside) = host.strip_prefix('[').and_then(|it| it.strip_suffix(']')) {
        let ip: Ipv6Addr = inside.parse().map_err(|_| "is not an IPv6 address")?;
        return Ok(ip.to_ipv4_mapped().map_or_else(|| format!("[{ip}]"), |ip| ip.to_string()));
    }
    let name = host.strip_suffix('.').unwrap_or(host).to_ascii_lowercase();
    let is_label = |label: &str| {
        (1..=63).contains(&label.len())
            && label.bytes().all(|it| it.is_ascii_alphanumeric() || b"-_".contains(&it))
    };
    if name.len() > 253 || !name.split('.').all(is_label) {
        return Err("is not a host's name, which has only letters, digits, hyphens and dots");
    }
    // A resolver takes `2130706433`, `127.1` and `0x7f.1` for addresses.
    let last = name.rsplit('.').next().unwrap_or_default();
    let is_number = last.starts_with("0x") || last.bytes().all(|it| it.is_ascii_digit());
    match is_number && name.parse::<Ipv4Addr>().is_err() {
        true => Err("is not an IPv4 address, which has four numbers from 0 to 255"),
        false => Ok(name),
    }
}

/// Whether an address belongs to no host on the internet.
pub fn is_private(ip: IpAddr) -> bool {
    match ip.to_canonical() {
        IpAddr::V4(ip) => {
            // "This network", carriers' and VPNs' shared range, protocols' own, and multicast up.
            let is_special = matches!(
                ip.octets(),
                [0, ..] | [100, 64..=127, ..] | [192, 0, 0, _] | [224..=255, ..]
            );
            ip.is_loopback() || ip.is_private() || ip.is_link_local() || is_special
        }
        IpAddr::V6(ip) => match ip.segments() {
            // NAT64 and 6to4 carry an IPv4 address.
            [0x64, 0xff9b, 0, 0, 0, 0, high, low] | [0x2002, high, low, ..] => {
                is_private(Ipv4Addr::from((u32::from(high) << 16) | u32::from(low)).into())
            }
            [first, ..] => !(0x2000..0x4000).contains(&first),
        },
    }
}
