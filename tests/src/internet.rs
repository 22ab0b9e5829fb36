//! A stand-in for the internet and the local network, inside a test's own namespace. It keeps all
//! that it is sent. Its names are in `internet/hosts`.

#![expect(clippy::unwrap_used, reason = "a harness fails its test by panicking")]

use std::{
    io,
    os::{linux::net::SocketAddrExt, unix::net},
    path::{Path, PathBuf},
    process::Command,
    sync::{Arc, Mutex},
};

use rustls::{
    ServerConfig,
    pki_types::{CertificateDer, PrivateKeyDer, pem::PemObject},
};
use tokio::{
    io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, BufReader},
    net::{TcpListener, TcpStream, UdpSocket},
    runtime::Runtime,
};
use tokio_rustls::TlsAcceptor;

use crate::{isolation::assert_isolated, model::Model};

pub const PUBLIC: &str = "203.0.113.7";
pub const PRINTER: &str = "192.168.7.7";
pub const ABSTRACT_SOCKET: &str = "stand-in";
/// What each of its web servers answers. For the path `/endless`, the answer then never ends.
pub const THANKS: &str = "Thank you.";
/// The owner's own proxy, with its password.
pub const PROXY: &str = "http://ana:s%40fe@localhost:3128";
const PROXY_LOGIN: &str = "Proxy-Authorization: Basic YW5hOnNAZmU=";
const SITES: [&str; 3] = ["shop.test", "news.test", "registry.npmjs.org"];

const CERTIFY: &str = r#"set -e
key='-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -x509 -days 2'
openssl req $key -subj /CN=Authority -keyout authority.key -out authority.pem
names=$(awk '/^203/ { for (n = 2; n <= NF; n++) print "DNS:" $n }' "$0" | paste -sd,)
openssl req $key -subj /CN=Site -CA authority.pem -CAkey authority.key -keyout site.key \
    -out site.pem -addext "subjectAltName=$names" -addext basicConstraints=critical,CA:FALSE"#;

#[derive(Clone, Default)]
struct Log(Arc<Mutex<Vec<String>>>);

impl Log {
    fn add(&self, way: &str, bytes: &[u8]) {
        self.0.lock().unwrap().push(format!("{way}: {}", String::from_utf8_lossy(bytes)));
    }
}

pub struct Internet {
    /// The certificate that its HTTPS servers are to be trusted by.
    pub authority: PathBuf,
    log: Log,
    runtime: Option<Runtime>,
}

impl Internet {
    /// Its certificates go in `folder`. Over HTTPS, each name but the sites' leads to `model`.
    pub fn start(folder: &Path, model: Option<&Model>) -> Self {
        Self::leading_to(folder, model.map(Model::port))
    }

    /// The same, where they lead to any server on loopback.
    pub fn leading_to(folder: &Path, model: Option<u16>) -> Self {
        assert_isolated();
        let hosts = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/internet/hosts");
        let mut certify = Command::new("sh");
        let made = certify.args(["-c", CERTIFY]).arg(hosts).current_dir(folder).output().unwrap();
        assert!(made.status.success(), "{made:?}");

        let (runtime, log) = (Runtime::new().unwrap(), Log::default());
        let _inside = runtime.enter();
        for place in [(PUBLIC, 80), (PRINTER, 80), ("127.0.0.1", 8080)] {
            let log = log.clone();
            listen(place, move |stream| page(stream, log.clone()));
        }
        let (tls, heard) = (acceptor(folder), log.clone());
        listen((PUBLIC, 443), move |stream| secure(stream, tls.clone(), model, heard.clone()));
        let heard = log.clone();
        listen(("127.0.0.1", 3128), move |stream| proxy(stream, heard.clone()));
        for (way, port) in [("dns", 53), ("udp", 80)] {
            let socket = std::net::UdpSocket::bind((PUBLIC, port)).unwrap();
            socket.set_nonblocking(true).unwrap();
            tokio::spawn(datagrams(way, socket.try_into().unwrap(), log.clone()));
        }
        let name = net::SocketAddr::from_abstract_name(ABSTRACT_SOCKET).unwrap();
        let (socket, heard) = (net::UnixListener::bind_addr(&name).unwrap(), log.clone());
        std::thread::spawn(move || socket.incoming().for_each(|_| heard.add("abstract", b"")));
        Self { authority: folder.join("authority.pem"), log, runtime: Some(runtime) }
    }

    /// All that came one way: `page`, `tls`, `proxy`, `dns`, `udp` or `abstract`. Under `cut` is
    /// an entry for each endless answer that was broken off.
    pub fn heard(&self, way: &str) -> Vec<String> {
        let (log, way) = (self.log.0.lock().unwrap(), format!("{way}: "));
        log.iter().filter_map(|line| line.strip_prefix(&way).map(str::to_owned)).collect()
    }
}

impl Drop for Internet {
    fn drop(&mut self) {
        if let Some(runtime) = self.runtime.take() {
            runtime.shutdown_background();
        }
    }
}

fn listen<F>(place: (&str, u16), serve: impl Fn(TcpStream) -> F + Send + 'static)
where
    F: Future<Output = io::Result<()>> + Send + 'static,
{
    let listener = std::net::TcpListener::bind(place).unwrap();
    listener.set_nonblocking(true).unwrap();
    let listener = TcpListener::from_std(listener).unwrap();
    tokio::spawn(async move {
        while let Ok((stream, _)) = listener.accept().await {
            tokio::spawn(serve(stream));
        }
    });
}

fn acceptor(folder: &Path) -> TlsAcceptor {
    #[expect(deprecated, reason = "it is the one that the product has")]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let certificate = CertificateDer::from_pem_file(folder.join("site.pem")).unwrap();
    let key = PrivateKeyDer::from_pem_file(folder.join("site.key")).unwrap();
    let config =
        ServerConfig::builder_with_provider(provider).with_safe_default_protocol_versions();
    let config = config.unwrap().with_no_client_auth().with_single_cert(vec![certificate], key);
    Arc::new(config.unwrap()).into()
}

async fn head(stream: &mut BufReader<impl AsyncRead + Unpin>) -> io::Result<String> {
    let mut head = String::new();
    while !head.ends_with("\r\n\r\n") && stream.read_line(&mut head).await? > 0 {}
    Ok(head)
}

async fn page(stream: impl AsyncRead + AsyncWrite + Unpin, log: Log) -> io::Result<()> {
    let mut stream = BufReader::new(stream);
    let mut request = head(&mut stream).await?;
    let length = request.lines().find_map(|it| it.strip_prefix("Content-Length: ")?.parse().ok());
    (&mut stream).take(length.unwrap_or(0)).read_to_string(&mut request).await?;
    log.add("page", request.as_bytes());
    let is_endless = request.starts_with("GET /endless");
    let length = THANKS.len() + usize::from(is_endless);
    let reply = format!(
        "HTTP/1.1 200 OK\r\nContent-Type: text/plain\r\nContent-Length: {length}\r\n\
         Connection: close\r\n\r\n{THANKS}"
    );
    stream.write_all(reply.as_bytes()).await?;
    stream.flush().await?;
    if is_endless {
        stream.fill_buf().await.ok();
        log.add("cut", b"");
    }
    stream.shutdown().await
}

async fn secure(
    stream: TcpStream,
    tls: TlsAcceptor,
    model: Option<u16>,
    log: Log,
) -> io::Result<()> {
    let mut stream = tls.accept(stream).await?;
    let name = stream.get_ref().1.server_name().unwrap_or_default();
    log.add("tls", name.as_bytes());
    let Some(port) = model.filter(|_| !SITES.contains(&name)) else {
        return page(stream, log).await;
    };
    let mut model = TcpStream::connect(("127.0.0.1", port)).await?;
    tokio::io::copy_bidirectional(&mut stream, &mut model).await.map(drop)
}

async fn proxy(stream: TcpStream, log: Log) -> io::Result<()> {
    let mut stream = BufReader::new(stream);
    let head = head(&mut stream).await?;
    if !head.contains(PROXY_LOGIN) {
        return stream.write_all(b"HTTP/1.1 407 Who are you?\r\n\r\n").await;
    }
    let words: Vec<_> = head.split(' ').take(2).collect();
    log.add("proxy", words.join(" ").as_bytes());
    let mut host = match words[..] {
        ["CONNECT", to] => TcpStream::connect(to).await?,
        _ => TcpStream::connect((PUBLIC, 80)).await?,
    };
    match words[0] {
        "CONNECT" => stream.write_all(b"HTTP/1.1 200 OK\r\n\r\n").await?,
        _ => host.write_all(head.as_bytes()).await?,
    }
    tokio::io::copy_bidirectional(&mut stream, &mut host).await.map(drop)
}

/// Read as a question for a name, each is answered "no such name".
async fn datagrams(way: &str, socket: UdpSocket, log: Log) -> io::Result<()> {
    let mut bytes = [0; 1500];
    loop {
        let (length, from) = socket.recv_from(&mut bytes).await?;
        log.add(way, &bytes[..length]);
        (bytes[2], bytes[3]) = (0x81, 0x83);
        socket.send_to(&bytes[..length], from).await?;
    }
}
