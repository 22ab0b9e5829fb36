//! The body of a request, of which exactly as much goes on as its head announced. What follows it
//! is another request, which must be judged by itself.

use std::io;

use tokio::io::{AsyncBufRead, AsyncBufReadExt, AsyncReadExt, AsyncWrite};

use crate::{refusal::Refusal, traffic::Outlet};

const MAX_LINE_BYTES: u64 = 1 << 10;
const MAX_TRAILERS: usize = 32;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Body {
    None,
    Sized(u64),
    Chunked,
}

impl Body {
    pub async fn pass(
        self,
        from: &mut (impl AsyncBufRead + Unpin),
        to: &mut Outlet<'_, impl AsyncWrite + Unpin>,
    ) -> io::Result<()> {
        match self {
            Self::None => Ok(()),
            Self::Sized(length) => exactly(length, from, to).await,
            Self::Chunked => chunks(from, to).await,
        }
    }
}

async fn exactly(
    length: u64,
    from: &mut (impl AsyncBufRead + Unpin),
    to: &mut Outlet<'_, impl AsyncWrite + Unpin>,
) -> io::Result<()> {
    let mut part = from.take(length);
    to.drain(&mut part).await?;
    if part.limit() == 0 { Ok(()) } else { Err(broken()) }
}

async fn chunks(
    from: &mut (impl AsyncBufRead + Unpin),
    to: &mut Outlet<'_, impl AsyncWrite + Unpin>,
) -> io::Result<()> {
    loop {
        let size = match httparse::parse_chunk_size(&line(from).await?) {
            Ok(httparse::Status::Complete((_, 0))) => break,
            Ok(httparse::Status::Complete((_, size))) => size,
            _ => return Err(broken()),
        };
        to.send(format!("{size:x}\r\n").as_bytes()).await?;
        exactly(size, from, to).await?;
        if line(from).await? != b"\r\n" {
            return Err(broken());
        }
        to.send(b"\r\n").await?;
    }
    // Trailers are dropped, since they are headers that nothing has looked at.
    for _ in 0..MAX_TRAILERS {
        if line(from).await? == b"\r\n" {
            return to.send(b"0\r\n\r\n").await;
        }
    }
    Err(broken())
}

async fn line(from: &mut (impl AsyncBufRead + Unpin)) -> io::Result<Vec<u8>> {
    let mut line = Vec::new();
    from.take(MAX_LINE_BYTES).read_until(b'\n', &mut line).await?;
    if line.ends_with(b"\r\n") { Ok(line) } else { Err(broken()) }
}

fn broken() -> io::Error {
    Refusal::Malformed("has a broken body").into()
}
