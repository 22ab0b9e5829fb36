//! What a host sends back. The gate neither reads nor counts it, so the kernel may move it alone.

use std::io;

use tokio::{
    io::{AsyncBufReadExt, AsyncRead, AsyncWrite, split},
    net::{
        TcpStream,
        tcp::{OwnedReadHalf, WriteHalf},
    },
};

use crate::traffic::{Outlet, Stream, buffered};

/// This much in one read shows a download, and not a model's trickle of words.
const BULK_BYTES: usize = 32 << 10;

/// A connection to a host.
pub enum Wire {
    Bare(TcpStream),
    /// Inside the gate's own TLS, or a proxy's tunnel.
    Wrapped(Box<dyn Stream>),
}

pub enum Replies {
    Bare(OwnedReadHalf),
    Wrapped(Box<dyn AsyncRead + Send + Unpin>),
}

impl Wire {
    pub fn boxed(self) -> Box<dyn Stream> {
        match self {
            Self::Bare(stream) => Box::new(stream),
            Self::Wrapped(stream) => stream,
        }
    }

    pub fn halves(self) -> (Replies, Box<dyn AsyncWrite + Send + Unpin>) {
        match self {
            Self::Bare(stream) => {
                let (from, to) = stream.into_split();
                (Replies::Bare(from), Box::new(to))
            }
            Self::Wrapped(stream) => {
                let (from, to) = split(stream);
                (Replies::Wrapped(Box::new(from)), Box::new(to))
            }
        }
    }
}

impl Replies {
    /// Passes on all of them, and then their end.
    pub async fn pass(self, to: &mut WriteHalf<'_>) -> io::Result<()> {
        let mut from = match self {
            Self::Bare(from) => buffered(from),
            Self::Wrapped(from) => return Outlet::new(to).finish(buffered(from)).await,
        };
        loop {
            let bytes = from.fill_buf().await?;
            let length = bytes.len();
            Outlet::new(&mut *to).send(bytes).await?;
            from.consume(length);
            if !(1..BULK_BYTES).contains(&length) {
                #[cfg(target_os = "linux")]
                if length > 0 {
                    splice(from.get_ref().as_ref(), to.as_ref()).await?;
                }
                return Outlet::new(to).finish(from).await;
            }
        }
    }
}

/// Moves bytes without copying them. It takes a pipe, and moves
/// nothing if there is none to be had.
#[cfg(target_os = "linux")]
async fn splice(from: &TcpStream, to: &TcpStream) -> io::Result<()> {
    use rustix::pipe::{PipeFlags, SpliceFlags, fcntl_setpipe_size, pipe_with, splice};
    use tokio::io::Interest;

    const PIPE_BYTES: usize = 512 << 10;
    let Ok((outlet, inlet)) = pipe_with(PipeFlags::CLOEXEC) else { return Ok(()) };
    fcntl_setpipe_size(&inlet, PIPE_BYTES).ok();
    loop {
        let fill = || Ok(splice(from, None, &inlet, None, PIPE_BYTES, SpliceFlags::NONBLOCK)?);
        let mut held = from.async_io(Interest::READABLE, fill).await?;
        if held == 0 {
            return Ok(());
        }
        while held > 0 {
            let drain = || Ok(splice(&outlet, None, to, None, held, SpliceFlags::NONBLOCK)?);
            held -= to.async_io(Interest::WRITABLE, drain).await?;
        }
    }
}

#[cfg(test)]
mod tests {
    use tokio::{
        io::{AsyncReadExt, AsyncWriteExt},
        net::TcpListener,
    };

    use super::*;

    async fn pair() -> (TcpStream, TcpStream) {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let one = TcpStream::connect(listener.local_addr().unwrap()).await.unwrap();
        (one, listener.accept().await.unwrap().0)
    }

    #[tokio::test]
    async fn a_download_arrives_whole_and_ends() {
        let sent: Vec<_> = (0..3_000_000_u32).flat_map(u32::to_le_bytes).collect();
        let ((mut host, wire), (mut gate, mut cage)) = (pair().await, pair().await);
        let ((replies, _requests), (_, mut to)) = (Wire::Bare(wire).halves(), gate.split());
        let send = async { host.write_all(&sent).await.and(host.shutdown().await) };
        let mut received = Vec::new();
        tokio::try_join!(send, replies.pass(&mut to), cage.read_to_end(&mut received)).unwrap();
        assert!(received == sent);
    }
}
