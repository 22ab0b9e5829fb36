use rustls::{ClientConfig, ClientConnection, RootCertStore};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::TcpStream,
};

use super::*;
use crate::Permits;

/// The opening words of TLS for a site.
fn greeting(site: &'static str) -> Vec<u8> {
    #[expect(deprecated, reason = "it is the one that the gate has")]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let config =
        ClientConfig::builder_with_provider(provider).with_safe_default_protocol_versions();
    let config = config.unwrap().with_root_certificates(RootCertStore::empty());
    let client =
        ClientConnection::new(config.with_no_client_auth().into(), site.try_into().unwrap());
    let mut bytes = Vec::new();
    client.unwrap().write_tls(&mut bytes).unwrap();
    bytes
}

/// As on macOS, where a command cannot be told from the runtime.
#[tokio::test]
async fn a_tunnel_to_the_provider_leads_to_no_other_site_at_its_address() {
    let listen = async || TcpListener::bind("127.0.0.1:0").await.unwrap();
    let (host, port) = (listen().await, listen().await);
    let address = Address::parse("localhost", Some(host.local_addr().unwrap().port())).unwrap();
    let gate = Gate::new(Setup {
        provider: Provider { addresses: [address.clone()].into(), ..Provider::default() },
        owner: Owner::absent(Permits::default()),
        proxies: Proxies::from_variables(|_| None),
        authorities: Vec::new(),
    });
    let proxy = port.local_addr().unwrap();
    tokio::spawn(gate.serve(port, Entrance::Proxy, Arc::new(|_, _| Caller::Unknown)));

    for (site, arrives) in [("localhost", true), ("shop.test", false)] {
        let mut caller = TcpStream::connect(proxy).await.unwrap();
        let head = format!("CONNECT {address} HTTP/1.1\r\n\r\n");
        caller.write_all(&[head.into_bytes(), greeting(site)].concat()).await.unwrap();
        let length = host.accept().await.unwrap().0.read(&mut [0; 1]).await.unwrap();
        assert_eq!(length > 0, arrives, "{site}");
    }
}
