//! The events and replies that one client has yet to be sent.

use std::{collections::VecDeque, future::pending, sync::Arc};

use axum::extract::ws::Utf8Bytes;
use futures_util::{Stream, StreamExt};
use tokio::sync::broadcast;

use crate::hub::News;

/// A client is disconnected when another frame finds more than this waiting for it.
const MAX_BYTES: usize = 16 << 20;

pub struct Backlog<F> {
    /// Nothing for a client that does not watch.
    source: Option<broadcast::Receiver<Arc<News>>>,
    is_wanted: F,
    waiting: VecDeque<Utf8Bytes>,
    bytes: usize,
}

impl<F: Fn(&News) -> bool> Backlog<F> {
    pub fn new(source: Option<broadcast::Receiver<Arc<News>>>, is_wanted: F) -> Self {
        Self { source, is_wanted, waiting: VecDeque::new(), bytes: 0 }
    }

    /// Gives nothing to a client that has fallen behind.
    pub async fn next(&mut self) -> Option<Utf8Bytes> {
        let Some(frame) = self.waiting.pop_front() else { return self.receive().await };
        self.bytes -= frame.len();
        Some(frame)
    }

    /// Collects what comes while the client's socket is full, and returns once that is too much.
    pub async fn overflow(&mut self, replies: &mut (impl Stream<Item = Utf8Bytes> + Unpin)) {
        loop {
            let frame = tokio::select! {
                biased;
                Some(reply) = replies.next() => Some(reply),
                event = self.receive() => event,
            };
            let Some(frame) = frame.filter(|_| self.bytes <= MAX_BYTES) else { return };
            self.bytes += frame.len();
            self.waiting.push_back(frame);
        }
    }

    async fn receive(&mut self) -> Option<Utf8Bytes> {
        let Some(source) = &mut self.source else { return pending().await };
        loop {
            let news = source.recv().await.ok()?;
            if (self.is_wanted)(&news) {
                return Some(news.frame.clone());
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use futures_util::{FutureExt, stream};

    use super::*;

    fn replies(count: usize) -> impl Stream<Item = Utf8Bytes> + Unpin {
        stream::iter(vec![Utf8Bytes::from("-".repeat(1 << 20)); count])
    }

    #[test]
    fn unread_replies_are_kept_up_to_the_limit_in_bytes() {
        let mut backlog = Backlog::new(None, |_: &News| true);
        assert!(backlog.overflow(&mut replies(16)).now_or_never().is_none());
        assert_eq!(std::iter::from_fn(|| backlog.next().now_or_never()).count(), 16);

        assert!(backlog.overflow(&mut replies(64)).now_or_never().is_some());
        assert_eq!(backlog.bytes, 17 << 20);
    }
}
