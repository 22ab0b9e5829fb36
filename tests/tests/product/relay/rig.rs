//! A relay, and the owners who use it. Only inside `isolated`, where every port is free.

#![expect(clippy::unwrap_used, reason = "a harness fails its test by panicking")]

use std::{
    collections::BTreeMap,
    fs::{self, File},
    path::{Path, PathBuf},
    process::Child,
    thread,
};

use async_nats::{ConnectOptions, jetstream};
use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use city_protocol::frame::variable;
use city_tests::sandbox::{Sandbox, program, wait_for};
use serde_json::{Value, json};
use tokio::runtime::Runtime;

use crate::{
    secrets,
    town::{Town, items, text},
};

pub const SERVER: &str = "127.0.0.1:4222";

pub struct Relay {
    pub sandbox: Sandbox,
    pub runtime: Runtime,
    nodes: BTreeMap<u16, Child>,
}

impl Relay {
    /// Not yet running, and with no owner.
    pub fn new() -> Self {
        let tools = Path::new(env!("CARGO_MANIFEST_DIR")).join("../.tools/nats/bin");
        assert!(tools.join("nats-server").exists(), "Run tools/nats/install.");
        let sandbox = Sandbox::new().with_env("PATH", format!("{}:/usr/bin:/bin", tools.display()));
        Self { sandbox, runtime: Runtime::new().unwrap(), nodes: BTreeMap::new() }
    }

    pub fn init(&self, flags: &[&str]) {
        self.sandbox.json([&["relay", "init", "relay"], flags].concat());
    }

    pub fn running() -> Self {
        let mut relay = Self::new();
        relay.init(&["--listen", SERVER]);
        relay.serve(1);
        relay
    }

    pub fn folder(&self) -> PathBuf {
        self.sandbox.user_home().join("relay")
    }

    fn log(&self, node: u16) -> PathBuf {
        self.sandbox.user_home().join(format!("node-{node}.log"))
    }

    pub fn serve(&mut self, node: u16) {
        let mut command = self.sandbox.command(program("agents-city"));
        command.args(["relay", "serve", "relay", "--node", &node.to_string()]);
        self.nodes
            .insert(node, command.stderr(File::create(self.log(node)).unwrap()).spawn().unwrap());
        let log = || fs::read_to_string(self.log(node)).unwrap();
        wait_for("the relay", || log().contains("Server is ready").then_some(()));
    }

    /// With `kill -9`.
    pub fn kill(&mut self, node: u16) {
        let mut server = self.nodes.remove(&node).unwrap();
        server.kill().unwrap();
        server.wait().unwrap();
    }

    pub fn add_owner(&self, name: &str) -> String {
        text(&self.sandbox.json(["relay", "add-owner", "relay", name])["credential"]).to_owned()
    }

    /// An owner with one city, who keeps their credential in the file.
    pub fn owner(&self, name: &str) -> Owner {
        Owner::join(secrets::home().with_env(variable::SECRETS, "file"), name, self.add_owner(name))
    }

    /// An owner's mailbox, as whoever runs the relay can handle it.
    pub fn mailbox(&self, name: &str) -> Mailbox<'_> {
        let plan: Value =
            serde_json::from_slice(&fs::read(self.folder().join("relay.json")).unwrap()).unwrap();
        let servers: Vec<_> = items(&plan["nodes"]).iter().map(|it| text(&it["public"])).collect();
        let mut options = ConnectOptions::with_nkey(text(&plan["admin"]).to_owned());
        if let Some(authority) = plan["tls"]["authority"].as_str() {
            options = options.add_root_certificates(authority.into());
        }
        let context = self
            .runtime
            .block_on(async { jetstream::new(options.connect(servers).await.unwrap()) });
        Mailbox { runtime: &self.runtime, context, name: name.to_owned() }
    }
}

impl Drop for Relay {
    fn drop(&mut self) {
        for node in self.nodes.keys().copied().collect::<Vec<_>>() {
            self.kill(node);
            if thread::panicking() {
                eprintln!("Node {node}:\n{}", fs::read_to_string(self.log(node)).unwrap());
            }
        }
    }
}

pub struct Mailbox<'r> {
    runtime: &'r Runtime,
    context: jetstream::Context,
    name: String,
}

impl Mailbox<'_> {
    fn stream(&self) -> jetstream::stream::Stream {
        self.runtime.block_on(self.context.get_stream(format!("MB_{}", self.name))).unwrap()
    }

    pub fn count(&self) -> u64 {
        self.stream().cached_info().state.messages
    }

    /// The number of the node that leads it.
    pub fn leader(&self) -> u16 {
        let leader = self.stream().cached_info().cluster.clone().unwrap().leader.unwrap();
        leader.strip_prefix("node-").unwrap().parse().unwrap()
    }

    /// Empties it, and gives the largest parcel that it held.
    pub fn steal(&self) -> Vec<u8> {
        let stream = self.stream();
        let state = &stream.cached_info().state;
        self.runtime.block_on(async {
            let mut parcels = Vec::new();
            for number in state.first_sequence..=state.last_sequence {
                parcels.push(stream.get_raw_message(number).await.unwrap().payload.to_vec());
            }
            stream.purge().await.unwrap();
            parcels.into_iter().max_by_key(Vec::len).unwrap()
        })
    }

    /// Returns once its owner's core has dealt with it.
    pub fn plant(&self, from: &str, parcel: &[u8]) {
        let subject = format!("road.{}.{from}", self.name);
        let stored = async { self.context.publish(subject, parcel.to_vec().into()).await?.await };
        self.runtime.block_on(stored).unwrap();
        self.until_empty();
    }

    pub fn until_empty(&self) {
        wait_for("an empty mailbox", || (self.count() == 0).then_some(()));
    }
}

pub struct Owner {
    pub town: Town,
    pub address: String,
    pub credential: String,
}

impl Owner {
    pub fn join(home: Sandbox, name: &str, credential: String) -> Self {
        let town = Town::in_sandbox(home.with_env(variable::USER, name));
        town.sandbox.cli(["relay", "join"]).stdin(format!("{credential}\n")).json();
        Self { town, address: format!("{name}/product"), credential }
    }

    /// The secret part of the credential.
    pub fn seed(&self) -> String {
        let json = URL_SAFE_NO_PAD.decode(self.credential.split_once(':').unwrap().1).unwrap();
        text(&serde_json::from_slice::<Value>(&json).unwrap()["seed"]).to_owned()
    }

    pub fn invitation(&self) -> PathBuf {
        self.town.sandbox.shell("agents-city road invite product > product.invitation.json").text();
        self.town.sandbox.user_home().join("product.invitation.json")
    }

    /// Gives the road.
    pub fn accept(&self, other: &Self) -> Value {
        self.town.sandbox.json(["road", "connect", "product", other.invitation().to_str().unwrap()])
    }

    /// Returns once each has heard from the other.
    pub fn connect(&self, other: &Self) {
        assert_eq!(self.accept(other)["safetyCode"], other.accept(self)["safetyCode"]);
        for (one, other) in [(self, other), (other, self)] {
            one.until_road(other, "a greeting", |road| road["lastHeard"].is_string());
        }
    }

    pub fn send(&self, to: &Self, words: &str) -> Value {
        self.town.must("letter.send", json!({ "to": to.address, "text": words }))
    }

    pub fn inbox(&self) -> Vec<Value> {
        items(&self.town.sandbox.json(["bus", "inbox"])).to_vec()
    }

    #[track_caller]
    pub fn until_road(&self, to: &Self, what: &str, holds: impl Fn(&Value) -> bool) -> Value {
        wait_for(what, || {
            let roads = self.town.must("road.list", json!({}));
            items(&roads).iter().find(|road| road["address"] == to.address && holds(road)).cloned()
        })
    }

    #[track_caller]
    pub fn until_delivered(&self, to: &Self) {
        self.until_road(to, "every receipt", |road| road["queued"] == 0);
    }

    /// Sends a letter, and returns once the relay has it.
    #[track_caller]
    pub fn post(&self, to: &Self, words: &str) {
        self.send(to, words);
        let last = || self.town.must("letter.list", json!({ "limit": 1, "incoming": false }));
        wait_for("the relay to take it", || (last()[0]["posted"] == true).then_some(()));
    }

    pub fn stop(&self) {
        self.town.sandbox.json(["core", "stop"]);
    }

    pub fn start(&mut self) {
        self.town.while_stopped(|_| ());
    }
}
