//! The one way in which anything is downloaded: by the system's certificates and the owner's proxy.

use std::{fmt::Display, sync::Arc, time::Duration};

use city_protocol::{Code, Error, Result};
use ureq::{
    Agent, RequestBuilder,
    config::ConfigBuilder,
    http::Uri,
    tls::{RootCerts, TlsConfig},
    typestate::{AgentScope, WithoutBody},
};

const SILENCE_LIMIT: Duration = Duration::from_secs(60);

pub fn web_client() -> ConfigBuilder<AgentScope> {
    #[expect(deprecated, reason = "the post-quantum one needs a C toolchain for each system")]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let tls = TlsConfig::builder()
        .root_certs(RootCerts::PlatformVerifier)
        .unversioned_rustls_crypto_provider(provider);
    Agent::config_builder()
        .tls_config(tls.build())
        .timeout_connect(Some(SILENCE_LIMIT))
        .timeout_per_read(Some(SILENCE_LIMIT))
}

/// It is trusted for nothing, since every hash is pinned.
pub struct Site {
    address: String,
    /// All that an error shows, since the address may hold a password.
    pub host: String,
    agent: Agent,
}

impl Site {
    /// `variable` is what the owner would have set to give this address.
    pub fn new(address: &str, variable: &str) -> Result<Self> {
        let address = address.trim().trim_end_matches('/').to_owned();
        let is_web = |uri: &Uri| matches!(uri.scheme_str(), Some("http" | "https"));
        let uri = address.parse().ok().filter(is_web);
        let host = uri.as_ref().and_then(Uri::host).map(str::to_owned).ok_or_else(|| {
            Error::new(
                Code::InvalidInput,
                format!("The variable {variable} does not hold a web address."),
                "Correct it or remove it, run `agents-city core stop`, then try again.",
            )
        })?;
        Ok(Self { address, host, agent: web_client().build().into() })
    }

    pub fn get(&self, path: &str) -> RequestBuilder<WithoutBody> {
        self.agent.get(format!("{}/{path}", self.address))
    }

    /// `instead` is the next step if the site will not hand over `what`.
    pub fn unanswered(&self, what: &str, instead: &str, cause: ureq::Error) -> Error {
        let host = &self.host;
        match cause {
            ureq::Error::StatusCode(status) => {
                let message = format!("{host} did not hand over {what} (HTTP {status}).");
                Error::new(Code::Io, message, format!("Try again later, or {instead}."))
            }
            ureq::Error::Io(cause) => offline(format!("{host} could not be reached ({cause}).")),
            cause => offline(format!("{host} could not be reached ({cause}).")),
        }
    }

    pub fn broke_off(&self, cause: impl Display) -> Error {
        offline(format!("The download from {} broke off ({cause}).", self.host))
    }
}

/// Not `unavailable`, which tells a client that the core is away and to send its command again.
fn offline(message: String) -> Error {
    Error::new(Code::Io, message, "Check your internet connection, then try again.")
}
