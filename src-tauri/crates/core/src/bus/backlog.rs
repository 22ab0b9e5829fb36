//! The events that one client has yet to be sent.

use std::{collections::VecDeque, future::pending, sync::Arc};

use tokio::sync::broadcast;

use crate::hub::News;

/// A client is disconnected when another event finds more than this waiting for it.
const MAX_BYTES: usize = 16 << 20;

pub struct Backlog {
    /// Nothing for a client that does not watch.
    source: Option<broadcast::Receiver<Arc<News>>>,
    waiting: VecDeque<Arc<News>>,
    bytes: usize,
}

impl Backlog {
    pub fn new(source: Option<broadcast::Receiver<Arc<News>>>) -> Self {
        Self { source, waiting: VecDeque::new(), bytes: 0 }
    }

    /// Gives nothing to a client that has fallen behind.
    pub async fn next(&mut self) -> Option<Arc<News>> {
        let Some(news) = self.waiting.pop_front() else { return self.receive().await };
        self.bytes -= news.frame.len();
        Some(news)
    }

    /// Collects what is wanted while the client's socket is full, and returns once that is too much.
    pub async fn overflow(&mut self, is_wanted: impl Fn(&News) -> bool) {
        while let Some(news) = self.receive().await {
            if is_wanted(&news) {
                if self.bytes > MAX_BYTES {
                    return;
                }
                self.bytes += news.frame.len();
                self.waiting.push_back(news);
            }
        }
    }

    async fn receive(&mut self) -> Option<Arc<News>> {
        match &mut self.source {
            Some(source) => source.recv().await.ok(),
            None => pending().await,
        }
    }
}
