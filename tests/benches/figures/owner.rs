//! A sandbox's owner on the bus, as a program that waits for each reply.

use city_client::{Client, Hello};
use city_tests::sandbox::Sandbox;
use serde_json::{Value, json};
use tokio::runtime::{Builder, Runtime};

pub struct Owner {
    pub client: Client,
    pub runtime: Runtime,
}

impl Owner {
    pub fn of(sandbox: &Sandbox) -> Self {
        let runtime = Builder::new_current_thread().enable_all().build().unwrap();
        let core = sandbox.endpoint();
        let hello = Hello { token: core.token, owner: None, watch: false };
        Self { client: runtime.block_on(Client::connect(&core.url, hello)).unwrap(), runtime }
    }

    pub fn call(&self, command: &str, input: Value) -> Value {
        self.call_as(&self.client, command, input)
    }

    pub fn call_as(&self, client: &Client, command: &str, input: Value) -> Value {
        self.runtime.block_on(client.call_raw(command, input)).unwrap()
    }

    /// Gives their slugs.
    pub fn hire(&self, city: &Client, count: usize, runtime: &str) -> Vec<String> {
        let hire = |name: &String| {
            self.call_as(city, "agents.add", json!({ "name": name, "runtime": runtime }));
        };
        (1..=count).map(|number| format!("agent-{number}")).inspect(hire).collect()
    }
}
