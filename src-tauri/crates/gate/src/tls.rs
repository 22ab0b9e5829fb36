//! TLS: the gate's own, to a provider or a proxy, and the opening words of a caged program's.

use std::{
    io,
    path::PathBuf,
    sync::{Arc, OnceLock},
};

use city_protocol::network::Address;
use rustls::{
    ClientConfig,
    pki_types::{CertificateDer, ServerName, pem::PemObject},
    server::Acceptor,
};
use rustls_platform_verifier::Verifier;
use tokio::io::{AsyncBufRead, AsyncBufReadExt};
use tokio_rustls::TlsConnector;

use crate::traffic::Stream;

/// The first byte of a TLS handshake.
const HANDSHAKE: u8 = 0x16;
const MAX_HELLO_BYTES: usize = 64 << 10;

pub struct Tls {
    /// Files of certificates that the owner trusts, beside the system's.
    authorities: Vec<PathBuf>,
    /// Made when it is first needed, since most gates never are.
    config: OnceLock<Result<Arc<ClientConfig>, rustls::Error>>,
}

impl Tls {
    pub fn new(authorities: Vec<PathBuf>) -> Self {
        Self { authorities, config: OnceLock::new() }
    }

    pub async fn secure(
        &self,
        stream: Box<dyn Stream>,
        address: &Address,
    ) -> io::Result<Box<dyn Stream>> {
        let config = self.config.get_or_init(|| self.configure()).clone();
        let connector = TlsConnector::from(config.map_err(io::Error::other)?);
        let name = ServerName::try_from(address.host().trim_matches(['[', ']']).to_owned());
        Ok(Box::new(connector.connect(name.map_err(io::Error::other)?, stream).await?))
    }

    fn configure(&self) -> Result<Arc<ClientConfig>, rustls::Error> {
        #[expect(deprecated, reason = "the post-quantum one needs a C toolchain for each system")]
        let provider = Arc::new(rustls::crypto::ring::default_provider());
        let files = self.authorities.iter().flat_map(CertificateDer::pem_file_iter);
        let roots: Vec<_> = files.flat_map(|file| file.map_while(Result::ok)).collect();
        let verifier = Verifier::new_with_extra_roots(roots, provider.clone())?;
        let builder =
            ClientConfig::builder_with_provider(provider).with_safe_default_protocol_versions()?;
        let builder = builder.dangerous().with_custom_certificate_verifier(Arc::new(verifier));
        Ok(Arc::new(builder.with_no_client_auth()))
    }
}

/// Takes a tunnel's TLS greeting, if it opens with one, and gives it with the site that it asks
/// for. Many sites share an address, and that name chooses among them.
pub async fn greeting(
    from: &mut (impl AsyncBufRead + Unpin),
) -> io::Result<(Vec<u8>, Option<String>)> {
    let (mut acceptor, mut taken) = (Acceptor::default(), Vec::new());
    if from.fill_buf().await?.first() != Some(&HANDSHAKE) {
        return Ok((taken, None));
    }
    while taken.len() < MAX_HELLO_BYTES {
        let bytes = from.fill_buf().await?;
        let length = acceptor.read_tls(&mut &*bytes)?;
        taken.extend(&bytes[..length]);
        from.consume(length);
        match acceptor.accept() {
            Ok(Some(hello)) => {
                return Ok((taken, hello.client_hello().server_name().map(str::to_owned)));
            }
            Ok(None) if length > 0 => {}
            _ => break,
        }
    }
    Err(io::Error::other("a TLS greeting could not be read"))
}
