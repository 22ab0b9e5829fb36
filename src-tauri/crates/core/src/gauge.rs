//! A count of things in progress, which each holds up until it is dropped.

use tokio::sync::watch;

use crate::prelude::*;

#[derive(Debug, Default)]
pub struct Gauge(watch::Sender<u32>);

#[derive(Debug)]
pub struct Hold(watch::Sender<u32>);

impl Gauge {
    pub fn hold(&self) -> Hold {
        // Only its end can matter to whoever waits, so nobody is woken.
        self.0.send_if_modified(|count| {
            *count += 1;
            false
        });
        Hold(self.0.clone())
    }

    pub fn count(&self) -> u32 {
        *self.0.borrow()
    }

    /// Returns once nothing has been held for a whole `span`.
    pub async fn empty_for(&self, span: Duration) {
        let mut count = self.0.subscribe();
        loop {
            count.wait_for(|count| *count == 0).await.ok();
            if tokio::time::timeout(span, count.changed()).await.is_err() && self.count() == 0 {
                return;
            }
        }
    }
}

impl Drop for Hold {
    fn drop(&mut self) {
        self.0.send_modify(|count| *count -= 1);
    }
}
