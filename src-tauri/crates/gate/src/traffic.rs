//! Moving bytes between a cage and a host.

use std::io;

use tokio::io::{AsyncBufRead, AsyncBufReadExt, AsyncRead, AsyncWrite, AsyncWriteExt, BufReader};

/// A smaller one costs throughput. Only as much of it as is used takes up memory.
const BUFFER_BYTES: usize = 256 << 10;

pub trait Stream: AsyncRead + AsyncWrite + Send + Unpin {}
impl<T: AsyncRead + AsyncWrite + Send + Unpin> Stream for T {}

pub fn buffered<R: AsyncRead>(from: R) -> BufReader<R> {
    BufReader::with_capacity(BUFFER_BYTES, from)
}

pub type Count<'a> = &'a (dyn Fn(usize) + Sync);

/// Where bytes go, and who is told of them.
pub struct Outlet<'a, W> {
    to: W,
    count: Count<'a>,
}

impl<'a, W: AsyncWrite + Unpin> Outlet<'a, W> {
    pub fn counted(to: W, count: Count<'a>) -> Self {
        Self { to, count }
    }

    pub fn new(to: W) -> Self {
        Self { to, count: &|_| () }
    }

    /// They are counted first, so that a connection which is cut short hides none.
    pub async fn send(&mut self, bytes: &[u8]) -> io::Result<()> {
        (self.count)(bytes.len());
        self.to.write_all(bytes).await?;
        self.to.flush().await
    }

    pub async fn drain(&mut self, from: &mut (impl AsyncBufRead + Unpin)) -> io::Result<()> {
        loop {
            let bytes = from.fill_buf().await?;
            let length = bytes.len();
            if length == 0 {
                return Ok(());
            }
            self.send(bytes).await?;
            from.consume(length);
        }
    }

    /// Passes on all that is left, and then its end.
    pub async fn finish(mut self, mut from: impl AsyncBufRead + Unpin) -> io::Result<()> {
        self.drain(&mut from).await?;
        self.to.shutdown().await
    }
}
