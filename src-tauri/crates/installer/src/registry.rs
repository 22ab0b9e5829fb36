//! Downloads from an npm registry, which is trusted for nothing: every hash is pinned.

use std::{fs::File, io::Seek, path::Path, sync::Arc, time::Duration};

use base64::{Engine, prelude::BASE64_STANDARD};
use city_protocol::{Code, Error, Result};
use sha2::{Digest, Sha512};
use ureq::{
    Agent, Body,
    http::Uri,
    tls::{RootCerts, TlsConfig},
};

use crate::{copy, pins::Package, refused, too_large, unwritten};

const PUBLIC: &str = "https://registry.npmjs.org";
const MAX_BYTES: u64 = 1 << 30;
const SILENCE_LIMIT: Duration = Duration::from_secs(60);

pub struct Registry {
    address: String,
    /// All that an error shows, since the address may hold a password.
    host: String,
    agent: Agent,
}

pub struct Download<'a> {
    registry: &'a Registry,
    package: &'a Package,
    body: Body,
    pub size: Option<u64>,
}

impl Registry {
    /// The public registry, unless another is named.
    pub fn new(address: Option<&str>) -> Result<Self> {
        let address = address.unwrap_or(PUBLIC).trim().trim_end_matches('/').to_owned();
        let is_web = |uri: &Uri| matches!(uri.scheme_str(), Some("http" | "https"));
        let uri = address.parse().ok().filter(is_web);
        let host = uri.as_ref().and_then(Uri::host).map(str::to_owned).ok_or_else(|| {
            Error::new(
                Code::InvalidInput,
                "The variable npm_config_registry does not hold a web address.",
                "Correct it or remove it, run `agents-city core stop`, then try again.",
            )
        })?;
        #[expect(
            deprecated,
            reason = "it is not post-quantum, but these files are public and pinned"
        )]
        let provider = Arc::new(rustls::crypto::ring::default_provider());
        let tls = TlsConfig::builder()
            .root_certs(RootCerts::PlatformVerifier)
            .unversioned_rustls_crypto_provider(provider);
        let config = Agent::config_builder()
            .tls_config(tls.build())
            .timeout_connect(Some(SILENCE_LIMIT))
            .timeout_per_read(Some(SILENCE_LIMIT));
        Ok(Self { address, host, agent: config.build().into() })
    }

    pub(crate) fn open<'a>(&'a self, package: &'a Package) -> Result<Download<'a>> {
        let Package { name, version, .. } = package;
        let short = name.rsplit('/').next().unwrap_or(name);
        let request = self.agent.get(format!("{}/{name}/-/{short}-{version}.tgz", self.address));
        let body = request.call().map_err(|cause| self.unanswered(package, cause))?.into_body();
        match body.content_length() {
            Some(size) if size > MAX_BYTES => Err(too_large(name)),
            size => Ok(Download { registry: self, package, body, size }),
        }
    }

    fn unanswered(&self, Package { name, version, .. }: &Package, cause: ureq::Error) -> Error {
        let host = &self.host;
        match cause {
            ureq::Error::StatusCode(status) => Error::new(
                Code::Io,
                format!("{host} did not hand over {name} {version} (HTTP {status})."),
                "Try again later, or install it by its maker's own guide.",
            ),
            ureq::Error::Io(cause) => offline(format!("{host} could not be reached ({cause}).")),
            cause => offline(format!("{host} could not be reached ({cause}).")),
        }
    }
}

impl Download<'_> {
    /// Gives a nameless file in `folder`, once all of it is known to be what was pinned.
    pub fn save(self, folder: &Path, mut count: impl FnMut(u64) -> Result<()>) -> Result<File> {
        let (name, host) = (&self.package.name, &self.registry.host);
        let mut file = tempfile::tempfile_in(folder).map_err(|cause| unwritten(folder, cause))?;
        let (mut hash, mut size) = (Sha512::new(), 0);
        let broke_off = |cause| offline(format!("The download from {host} broke off ({cause})."));
        copy(self.body.into_reader(), (&mut file, folder), broke_off, |piece| {
            hash.update(piece);
            size += piece.len() as u64;
            if size > MAX_BYTES { Err(too_large(name)) } else { count(piece.len() as u64) }
        })?;
        if self.package.integrity != format!("sha512-{}", BASE64_STANDARD.encode(hash.finalize())) {
            return Err(refused(name, "it is not the file that its maker published"));
        }
        file.rewind().map_err(|cause| unwritten(folder, cause))?;
        Ok(file)
    }
}

/// Not `unavailable`, which tells a client that the core is away and to send its command again.
fn offline(message: String) -> Error {
    Error::new(Code::Io, message, "Check your internet connection, then try again.")
}
