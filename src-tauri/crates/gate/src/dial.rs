//! Connecting to a host that was allowed. No name is looked up before then, since a look-up
//! carries the name away.

use std::{
    io,
    net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr},
    time::Duration,
};

use city_protocol::network::{Address, is_private};
use futures_util::{StreamExt, stream::FuturesUnordered};
use if_addrs::IfAddr;
use ipnet::IpNet;
use tokio::{
    net::{TcpStream, lookup_host},
    time::timeout,
};

use crate::{Proxies, refusal::Refusal, replies::Wire, request::Request, rules::Pass, tls::Tls};

const CONNECT_LIMIT: Duration = Duration::from_secs(30);
/// Behind a proxy, this computer may have no resolver that answers.
const PROXIED_LOOKUP_LIMIT: Duration = Duration::from_secs(3);
/// How long one of a host's addresses is given before the next is tried beside it.
const HEAD_START: Duration = Duration::from_millis(250);

/// What will be said on a connection.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Talk {
    /// Whatever the caged program likes.
    Opaque,
    Http,
    Https,
}

pub struct Line {
    pub wire: Wire,
    pub route: Route,
}

/// How requests are addressed on a line.
pub struct Route {
    host: String,
    /// The header lines for a proxy that takes the requests themselves.
    proxy: Option<String>,
}

impl Route {
    pub fn head(&self, request: &Request, path: &str, more: &str) -> Vec<u8> {
        let host = &self.host;
        match &self.proxy {
            Some(lines) => {
                request.spelt(&format!("http://{host}{path}"), host, &format!("{lines}{more}"))
            }
            None => request.spelt(path, host, more),
        }
    }
}

pub struct Dialler {
    pub proxies: Proxies,
    pub tls: Tls,
}

impl Dialler {
    pub async fn dial(&self, address: &Address, pass: Pass, talk: Talk) -> Result<Line, Refusal> {
        let line = timeout(CONNECT_LIMIT, self.connect(address, pass, talk)).await;
        line.map_err(|_| Refusal::unreachable(address, "it did not answer"))?
    }

    async fn connect(&self, address: &Address, pass: Pass, talk: Talk) -> Result<Line, Refusal> {
        let failed = |cause: io::Error| Refusal::unreachable(address, cause);
        let proxy = self.proxies.to(address, talk == Talk::Http).map_err(failed)?;
        let found = match proxy {
            None => resolve(address).await.map_err(failed)?,
            Some(_) if pass.may_be_local => Vec::new(),
            Some(_) => {
                let found = timeout(PROXIED_LOOKUP_LIMIT, resolve(address)).await;
                found.ok().and_then(Result::ok).unwrap_or_default()
            }
        };
        if !pass.may_be_local && has_local(&found) {
            return Err(Refusal::Local(address.clone()));
        }
        let usual_port = if talk == Talk::Https { 443 } else { 80 };
        let is_usual = address.port() == usual_port;
        let host = if is_usual { address.host().to_owned() } else { address.to_string() };
        let mut route = Route { host, proxy: None };
        let wire = async {
            let wire = match proxy {
                // To the addresses that were checked, so that a second answer changes nothing.
                None => Wire::Bare(first_of(found).await?),
                Some(proxy) if talk == Talk::Http && proxy.speaks_http() => {
                    route.proxy = Some(proxy.credentials());
                    Wire::Wrapped(proxy.connect(&self.tls).await?)
                }
                Some(proxy) => Wire::Wrapped(proxy.tunnel(address, &self.tls).await?),
            };
            match talk {
                Talk::Https => self.tls.secure(wire.boxed(), address).await.map(Wire::Wrapped),
                Talk::Http | Talk::Opaque => Ok(wire),
            }
        };
        Ok(Line { wire: wire.await.map_err(failed)?, route })
    }
}

pub async fn resolve(address: &Address) -> io::Result<Vec<SocketAddr>> {
    let ips: Vec<IpAddr> = match address.ip() {
        Some(ip) => vec![ip],
        None if address.is_loopback() => {
            vec![Ipv4Addr::LOCALHOST.into(), Ipv6Addr::LOCALHOST.into()]
        }
        None => return Ok(lookup_host((address.host(), address.port())).await?.collect()),
    };
    Ok(ips.into_iter().map(|ip| SocketAddr::new(ip, address.port())).collect())
}

pub async fn first_of(found: Vec<SocketAddr>) -> io::Result<TcpStream> {
    let (mut untried, mut tries) = (found.into_iter(), FuturesUnordered::new());
    let mut failure = io::Error::other("it has no address");
    loop {
        tries.extend(untried.next().map(TcpStream::connect));
        match timeout(HEAD_START, tries.next()).await {
            Ok(Some(Ok(stream))) => return stream.set_nodelay(true).map(|()| stream),
            Ok(Some(Err(cause))) => failure = cause,
            Ok(None) => return Err(failure),
            Err(_) => {}
        }
    }
}

/// With IPv6, and on some campuses, this computer and its neighbours have public addresses.
fn has_local(found: &[SocketAddr]) -> bool {
    let interfaces = if_addrs::get_if_addrs().unwrap_or_default().into_iter();
    let networks = interfaces.filter(|it| !it.name.starts_with("lo")).map(|it| match it.addr {
        IfAddr::V4(it) => IpNet::new(it.ip.into(), it.prefixlen),
        IfAddr::V6(it) => IpNet::new(it.ip.into(), it.prefixlen),
    });
    let networks: Vec<_> = networks.flatten().collect();
    found.iter().any(|it| is_local(it.ip().to_canonical(), &networks))
}

fn is_local(ip: IpAddr, networks: &[IpNet]) -> bool {
    // Some VPNs answer every name with an address in 198.18.0.0/15, and carry that to the internet.
    let stands_in = matches!(ip, IpAddr::V4(ip) if matches!(ip.octets(), [198, 18 | 19, ..]));
    let is_near = |network: &IpNet| {
        network.addr() == ip || (network.prefix_len() >= 8 && network.contains(&ip) && !stands_in)
    };
    is_private(ip) || networks.iter().any(is_near)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn this_computer_and_its_neighbours_are_local_whatever_their_addresses() {
        let networks = ["2001:db8:1:2::5/64", "203.0.113.5/24", "198.18.0.1/16"];
        let networks = networks.map(|it| it.parse().unwrap());
        let is_local = |ip: &str| is_local(ip.parse().unwrap(), &networks);
        let near = "2001:db8:1:2::9 203.0.113.9 198.18.0.1 127.8.0.1 0.0.0.0 10.1.1.1 172.31.0.1 \
                    192.168.1.1 169.254.0.9 100.100.0.1 224.0.0.251 255.255.255.255 ::1 :: fe80::1 \
                    fd00::1 ff02::1 ::ffff:10.0.0.1 64:ff9b::a00:1 2002:c0a8:101::1";
        near.split(' ').for_each(|ip| assert!(is_local(ip), "{ip}"));
        let far = "2001:db8:1:3::9 198.51.100.9 198.18.0.77 172.32.0.1 64:ff9b::c633:6409";
        far.split(' ').for_each(|ip| assert!(!is_local(ip), "{ip}"));
    }
}
