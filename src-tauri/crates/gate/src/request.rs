//! The head of an HTTP request. What goes on is written afresh from what was understood, so that
//! no server can read it differently.

#[cfg(test)]
mod tests;

use std::time::Duration;

use city_protocol::network::Address;
use tokio::{
    io::{AsyncBufRead, AsyncBufReadExt, AsyncReadExt},
    time::timeout,
};

use crate::{body::Body, refusal::Refusal};

const MAX_HEAD_BYTES: u64 = 32 << 10;
const MAX_HEADERS: usize = 100;
const HEAD_LIMIT: Duration = Duration::from_secs(30);

/// These are for the gate, or are written by it.
const NOT_PASSED_ON: &[&str] = &[
    "connection",
    "content-length",
    "host",
    "keep-alive",
    "proxy-authorization",
    "proxy-connection",
    "transfer-encoding",
    "upgrade",
];

#[derive(Debug, Clone, PartialEq)]
pub struct Request {
    method: String,
    target: String,
    /// The 1 of HTTP/1.1.
    minor: u8,
    pub headers: Vec<(String, Vec<u8>)>,
    pub body: Body,
}

/// What is asked of a proxy.
#[derive(Debug, PartialEq)]
pub enum Target {
    Tunnel(Address),
    /// With the path.
    Page(Address, String),
}

/// The lines up to the first empty one, and no byte more.
pub async fn read_head(from: &mut (impl AsyncBufRead + Unpin)) -> Result<Vec<u8>, Refusal> {
    let lines = async {
        let (mut head, mut from) = (Vec::new(), from.take(MAX_HEAD_BYTES));
        while !head.ends_with(b"\n\r\n") && !head.ends_with(b"\n\n") {
            match from.read_until(b'\n', &mut head).await {
                Ok(1..) => {}
                _ if from.limit() == 0 => return Err(Refusal::TooLarge),
                _ => return Err(Refusal::Malformed("broke off")),
            }
        }
        Ok(head)
    };
    timeout(HEAD_LIMIT, lines).await.map_err(|_| Refusal::TooSlow)?
}

impl Request {
    pub async fn read(from: &mut (impl AsyncBufRead + Unpin)) -> Result<Self, Refusal> {
        Self::parse(&read_head(from).await?)
    }

    fn parse(head: &[u8]) -> Result<Self, Refusal> {
        let mut headers = [httparse::EMPTY_HEADER; MAX_HEADERS];
        let mut parsed = httparse::Request::new(&mut headers);
        match parsed.parse(head) {
            Ok(httparse::Status::Complete(length)) if length == head.len() => {}
            Err(httparse::Error::TooManyHeaders) => return Err(Refusal::TooLarge),
            _ => return Err(Refusal::Malformed("is not HTTP/1.1")),
        }
        let headers = parsed.headers.iter().map(|it| (it.name.to_owned(), it.value.to_vec()));
        let mut request = Self {
            method: parsed.method.unwrap_or_default().to_owned(),
            target: parsed.path.unwrap_or_default().to_owned(),
            minor: parsed.version.unwrap_or_default(),
            headers: headers.collect(),
            body: Body::None,
        };
        request.body = request.framing().ok_or(Refusal::Malformed("has no clear length"))?;
        Ok(request)
    }

    pub fn values(&self, name: &str) -> impl Iterator<Item = &[u8]> {
        let named = self.headers.iter().filter(move |(it, _)| it.eq_ignore_ascii_case(name));
        named.map(|(_, value)| value.as_slice())
    }

    fn framing(&self) -> Option<Body> {
        let all = |name| self.values(name).collect::<Vec<_>>();
        match (&*all("content-length"), &*all("transfer-encoding")) {
            ([], []) => Some(Body::None),
            ([length], []) if length.iter().all(u8::is_ascii_digit) => {
                Some(Body::Sized(str::from_utf8(length).ok()?.parse().ok()?))
            }
            ([], [coding]) if self.minor == 1 && coding.eq_ignore_ascii_case(b"chunked") => {
                Some(Body::Chunked)
            }
            _ => None,
        }
    }

    pub fn target(&self) -> Result<Target, Refusal> {
        let address = |text, usual| {
            Address::parse(text, usual).map_err(|_| Refusal::Malformed("names no host and port"))
        };
        if self.method == "CONNECT" {
            return address(&self.target, None).map(Target::Tunnel);
        }
        let rest = self.target.strip_prefix("http://");
        let rest =
            rest.ok_or(Refusal::Malformed("is neither CONNECT nor for an http:// address"))?;
        let (authority, path) = rest.split_at(rest.find(['/', '?']).unwrap_or(rest.len()));
        let slash = if path.starts_with('/') { "" } else { "/" };
        Ok(Target::Page(address(authority, Some(80))?, format!("{slash}{path}")))
    }

    /// The path of a request that was made to the gate as to a server.
    pub fn path(&self) -> Result<&str, Refusal> {
        let path = Some(self.target.as_str()).filter(|it| it.starts_with('/'));
        path.ok_or(Refusal::Malformed("names no path"))
    }

    /// The head as it goes on. `more` is whole header lines.
    pub fn spelt(&self, target: &str, host: &str, more: &str) -> Vec<u8> {
        let framing = match self.body {
            Body::None => String::new(),
            Body::Sized(length) => format!("Content-Length: {length}\r\n"),
            Body::Chunked => "Transfer-Encoding: chunked\r\n".to_owned(),
        };
        let Self { method, minor, .. } = self;
        let start = format!("{method} {target} HTTP/1.{minor}\r\nHost: {host}\r\n{framing}{more}");
        let mut head = start.into_bytes();
        for (name, value) in &self.headers {
            if !NOT_PASSED_ON.iter().any(|it| name.eq_ignore_ascii_case(it)) {
                head.extend([name.as_bytes(), b": ", value, b"\r\n"].concat());
            }
        }
        head.extend(b"\r\n");
        head
    }
}
