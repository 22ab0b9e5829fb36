//! A key that City Hall holds. The runtime has a stand-in for it, and sends its requests to the
//! gate, which puts the real one in their place.

use city_protocol::{Secret, network::Address};

use crate::{Chat, dial::Talk, refusal::Refusal, request::Request};

/// Where the providers look for a key.
const HEADERS: [&str; 4] = ["authorization", "x-api-key", "x-goog-api-key", "api-key"];

#[derive(Clone)]
pub struct Key {
    pub real: Secret,
    /// Of no use anywhere but at this gate.
    pub stand_in: String,
    /// The only place to which the key goes.
    pub provider: Address,
    pub is_secure: bool,
    /// All that may be sent with it, in a private city.
    pub only: Option<Chat>,
}

impl Key {
    pub(crate) fn talk(&self) -> Talk {
        if self.is_secure { Talk::Https } else { Talk::Http }
    }

    /// Any other key is taken out, so that nothing is sent to a stranger's account.
    pub(crate) fn put_in(&self, mut request: Request) -> Result<Request, Refusal> {
        request.path()?;
        // A runtime that is refused a WebSocket goes on over HTTP.
        if request.values("upgrade").next().is_some() {
            return Err(Refusal::NoUpgrade);
        }
        let mut is_ours = false;
        request.headers.retain_mut(|(name, value)| {
            if !HEADERS.iter().any(|it| name.eq_ignore_ascii_case(it)) {
                return true;
            }
            let scheme = value.strip_suffix(self.stand_in.as_bytes());
            let Some(scheme @ (b"" | b"Bearer ")) = scheme else { return false };
            (*value, is_ours) = ([scheme, self.real.expose().as_bytes()].concat(), true);
            true
        });
        if is_ours { Ok(request) } else { Err(Refusal::NotTheRuntime) }
    }
}
