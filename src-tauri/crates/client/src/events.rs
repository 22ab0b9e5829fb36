//! The stream of events, with its gaps marked.

use city_protocol::{CityId, Result, frame::Event};
use tokio::sync::broadcast::{Receiver, error::RecvError};

use crate::Client;

#[derive(Debug, Clone, PartialEq)]
pub enum News {
    Event {
        city: CityId,
        event: Box<Event>,
    },
    /// The core restarted or this client fell behind, so events were missed: read afresh.
    Gap,
}

pub struct Events {
    client: Client,
    receiver: Option<Receiver<(CityId, Event)>>,
}

impl Events {
    pub(crate) fn new(client: Client, receiver: Option<Receiver<(CityId, Event)>>) -> Self {
        Self { client, receiver }
    }

    /// Waits for news. It fails only when the core is lost and cannot be reached again.
    pub async fn next(&mut self) -> Result<News> {
        if let Some(receiver) = &mut self.receiver {
            match receiver.recv().await {
                Ok((city, event)) => return Ok(News::Event { city, event: Box::new(event) }),
                Err(RecvError::Lagged(_)) => return Ok(News::Gap),
                Err(RecvError::Closed) => {}
            }
        }
        self.receiver = self.client.connection().await?.subscribe();
        Ok(News::Gap)
    }
}
