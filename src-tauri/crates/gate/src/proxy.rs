//! The owner's own proxy, which stands behind the gate. Its password never enters a cage.

use std::io;

use base64::{Engine, prelude::BASE64_STANDARD};
use city_protocol::network::Address;
use ipnet::IpNet;
use percent_encoding::percent_decode_str;
use tokio::io::{AsyncReadExt, AsyncWriteExt, BufReader};
use url::Url;

use crate::{
    dial::{first_of, resolve},
    request::read_head,
    tls::Tls,
    traffic::Stream,
};

/// It has no `Debug`, because an address may hold a password.
#[derive(Clone, Default)]
pub struct Proxies {
    http: Option<String>,
    https: Option<String>,
    exceptions: String,
}

impl Proxies {
    /// Each may also be spelt in lower case.
    pub const VARIABLES: [&str; 4] = ["HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY"];

    pub fn from_variables(variable: impl Fn(&str) -> Option<String>) -> Self {
        let [http, https, all, exceptions] = Self::VARIABLES.map(|name| {
            let set = |name: &str| variable(name).filter(|value| !value.trim().is_empty());
            set(&name.to_lowercase()).or_else(|| set(name))
        });
        // Runtimes use `HTTP_PROXY` for everything if it is the only one.
        let https = https.or(all.clone()).or(http.clone());
        Self { http: http.or(all), https, exceptions: exceptions.unwrap_or_default() }
    }

    /// A proxy that cannot be understood is not gone around.
    pub(crate) fn to(&self, address: &Address, is_http: bool) -> io::Result<Option<Proxy>> {
        let named = if is_http || address.port() == 80 { &self.http } else { &self.https };
        let is_direct = address.is_loopback() || self.excepts(address);
        let unread = || io::Error::other("the owner's proxy is no http, https or socks5 address");
        let named = named.as_ref().filter(|_| !is_direct);
        named.map(|text| Proxy::parse(text).ok_or_else(unread)).transpose()
    }

    fn excepts(&self, address: &Address) -> bool {
        self.exceptions.split([',', ' ']).any(|entry| {
            let name = Address::parse(entry.trim_start_matches(['*', '.']), Some(address.port()));
            let is_named = name.is_ok_and(|name| {
                let above = address.host().strip_suffix(name.host());
                name.port() == address.port()
                    && above.is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
            });
            let is_within = address.ip().is_some_and(|ip| {
                entry.parse() == Ok(ip) || entry.parse::<IpNet>().is_ok_and(|it| it.contains(&ip))
            });
            entry == "*" || is_named || is_within
        })
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Scheme {
    Http,
    Https,
    Socks,
}

pub struct Proxy {
    scheme: Scheme,
    address: Address,
    /// A user and a password.
    login: Option<[Vec<u8>; 2]>,
}

impl Proxy {
    fn parse(text: &str) -> Option<Self> {
        let scheme = if text.contains("://") { "" } else { "http://" };
        let url = Url::parse(&format!("{scheme}{}", text.trim())).ok()?;
        let (scheme, port) = match url.scheme() {
            "http" => (Scheme::Http, 80),
            "https" => (Scheme::Https, 443),
            "socks" | "socks5" | "socks5h" => (Scheme::Socks, 1080),
            _ => return None,
        };
        let address = Address::parse(url.host_str()?, url.port().or(Some(port))).ok()?;
        let login = [url.username(), url.password().unwrap_or_default()];
        let login = (login != ["", ""]).then(|| login.map(|it| percent_decode_str(it).collect()));
        Some(Self { scheme, address, login })
    }

    pub fn speaks_http(&self) -> bool {
        self.scheme != Scheme::Socks
    }

    /// A header line, or nothing.
    pub fn credentials(&self) -> String {
        let encoded = self.login.as_ref().map(|login| BASE64_STANDARD.encode(login.join(&b':')));
        encoded.map(|it| format!("Proxy-Authorization: Basic {it}\r\n")).unwrap_or_default()
    }

    pub async fn connect(&self, tls: &Tls) -> io::Result<Box<dyn Stream>> {
        let stream = async {
            let stream: Box<dyn Stream> = Box::new(first_of(resolve(&self.address).await?).await?);
            match self.scheme {
                Scheme::Https => tls.secure(stream, &self.address).await,
                Scheme::Http | Scheme::Socks => Ok(stream),
            }
        };
        stream.await.map_err(|cause| failure(&format!("did not answer: {cause}")))
    }

    pub async fn tunnel(&self, to: &Address, tls: &Tls) -> io::Result<Box<dyn Stream>> {
        let mut stream = BufReader::new(self.connect(tls).await?);
        if self.speaks_http() {
            let head = format!("CONNECT {to} HTTP/1.1\r\nHost: {to}\r\n{}\r\n", self.credentials());
            send(&mut stream, head.as_bytes()).await?;
            let head = read_head(&mut stream).await.map_err(|_| failure("gave no reply"))?;
            match String::from_utf8_lossy(&head).split_whitespace().nth(1).map(str::parse::<u16>) {
                Some(Ok(200..300)) => {}
                Some(Ok(status)) => return Err(failure(&format!("answered {status}"))),
                _ => return Err(failure("does not speak HTTP")),
            }
        } else {
            self.socks(&mut stream, to).await?;
        }
        Ok(Box::new(stream))
    }

    /// RFC 1928, and RFC 1929 for the password.
    async fn socks(&self, stream: &mut impl Stream, to: &Address) -> io::Result<()> {
        let counted = |bytes: &[u8]| {
            let length = u8::try_from(bytes.len()).map_err(|_| failure("has too long a login"))?;
            io::Result::Ok([&[length], bytes].concat())
        };
        send(stream, if self.login.is_some() { &[5, 2, 0, 2] } else { &[5, 1, 0] }).await?;
        match (stream.read_u16().await?.to_be_bytes(), &self.login) {
            ([5, 0], _) => {}
            ([5, 2], Some([user, password])) => {
                send(stream, &[vec![1], counted(user)?, counted(password)?].concat()).await?;
                if stream.read_u16().await?.to_be_bytes()[1] != 0 {
                    return Err(failure("did not accept its password"));
                }
            }
            _ => return Err(failure("wants a login")),
        }
        let name = counted(to.host().trim_matches(['[', ']']).as_bytes())?;
        send(stream, &[&[5, 1, 0, 3], &*name, &to.port().to_be_bytes()].concat()).await?;
        let bound = match stream.read_u32().await?.to_be_bytes() {
            [5, 0, _, 1] => 4,
            [5, 0, _, 4] => 16,
            [5, 0, _, 3] => usize::from(stream.read_u8().await?),
            _ => return Err(failure("refused it")),
        };
        stream.read_exact(&mut vec![0; bound + 2]).await.map(drop)
    }
}

async fn send(stream: &mut impl Stream, bytes: &[u8]) -> io::Result<()> {
    stream.write_all(bytes).await?;
    stream.flush().await
}

fn failure(what: &str) -> io::Error {
    io::Error::other(format!("the owner's proxy {what}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn way(variables: &[(&str, &str)], to: &str) -> Option<String> {
        let variable = |name: &str| variables.iter().find(|it| it.0 == name).map(|it| it.1.into());
        let proxy = Proxies::from_variables(variable).to(&Address::parse(to, None).unwrap(), false);
        proxy.unwrap().map(|proxy| proxy.address.to_string())
    }

    #[test]
    fn the_exceptions_and_this_computer_are_reached_directly() {
        let variables =
            [("https_proxy", "p.test:3128"), ("NO_PROXY", ".corp.test, 10.0.0.0/8,git.test:22")];
        for to in ["corp.test:443", "a.corp.test:443", "10.1.2.3:443", "git.test:22", "localhost:9"]
        {
            assert_eq!(way(&variables, to), None, "{to}");
        }
        for to in ["notcorp.test:443", "git.test:443", "11.1.2.3:443"] {
            assert_eq!(way(&variables, to).as_deref(), Some("p.test:3128"), "{to}");
        }
    }

    #[tokio::test]
    async fn a_socks_proxy_is_given_its_password_and_the_name() {
        let proxy = Proxy::parse("socks5h://ana:p%40ss@p.test").unwrap();
        let (mut ours, mut theirs) = tokio::io::duplex(256);
        theirs.write_all(&[5, 2, 1, 0, 5, 0, 0, 1, 0, 0, 0, 0, 0, 0, b'!']).await.unwrap();
        proxy.socks(&mut ours, &Address::parse("a.test:443", None).unwrap()).await.unwrap();
        assert_eq!(ours.read_u8().await.unwrap(), b'!');
        drop(ours);
        let mut sent = Vec::new();
        theirs.read_to_end(&mut sent).await.unwrap();
        assert_eq!(sent, b"\x05\x02\0\x02\x01\x03ana\x04p@ss\x05\x01\0\x03\x06a.test\x01\xbb");
    }
}
