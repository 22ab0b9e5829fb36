//! A notification service for a test's desktop, which shows nothing and can be clicked.

use std::{collections::HashMap, time::Duration};

use futures_util::StreamExt;
use tokio::{runtime::Runtime, time::timeout};
use zbus::{Connection, MessageStream, connection::Builder, zvariant::OwnedValue};

use super::{App, desktop::BUS};

const NAME: &str = "org.freedesktop.Notifications";
const PATH: &str = "/org/freedesktop/Notifications";

type Notify = (String, u32, String, String, String, Vec<String>, HashMap<String, OwnedValue>, i32);

pub struct Notifications {
    connection: Connection,
    calls: MessageStream,
    runtime: Runtime,
}

impl Notifications {
    /// The app is asked for because its desktop has the bus.
    pub fn serve(_: &App) -> Self {
        let runtime = Runtime::new().unwrap();
        let connection = runtime.block_on(Builder::address(BUS).unwrap().build()).unwrap();
        let calls = MessageStream::from(&connection);
        runtime.block_on(connection.request_name(NAME)).unwrap();
        Self { connection, calls, runtime }
    }

    /// Gives the next notification this id, and returns the id of the one that it replaces.
    pub fn accept(&mut self, id: u32) -> u32 {
        let accepted = async {
            loop {
                let call = self.calls.next().await.unwrap().unwrap();
                if let Ok((_, replaced, ..)) = call.body().deserialize::<Notify>() {
                    self.connection.reply(&call.header(), &id).await.unwrap();
                    return replaced;
                }
            }
        };
        let patiently = async { timeout(Duration::from_secs(60), accepted).await };
        self.runtime.block_on(patiently).expect("no notification came")
    }

    pub fn click(&self, id: u32) {
        let body = (id, "default");
        let signal = self.connection.emit_signal(None::<&str>, PATH, NAME, "ActionInvoked", &body);
        self.runtime.block_on(signal).unwrap();
    }
}
