//! Running a relay: a folder from which a stock `nats-server` is configured and started.

mod config;
mod household;
mod mailboxes;
mod node;
mod plan;

use std::{
    fs::File,
    path::{Path, PathBuf},
    process::Command,
    time::Duration,
};

use city_files::{create_private_folder, write_private};
use city_protocol::{Code, Error, Result, Slug};
pub use node::program;
pub use plan::{Address, Founding, Tls};
use tokio::{
    net::TcpStream,
    time::{Instant, sleep},
};

use self::{node::NodeFolder, plan::Plan};
use crate::Credential;

/// How many letters may wait in a mailbox from each sender, unless another number is chosen.
pub const MAILBOX_LETTERS: u32 = 5000;
const PLAN: &str = "relay.json";
/// Long enough for a server to read its configuration, which it does not acknowledge.
const PAUSE: Duration = Duration::from_millis(250);
const PATIENCE: Duration = Duration::from_secs(30);

/// A relay's folder. Nobody else can change it for as long as this is held.
pub struct Relay {
    folder: PathBuf,
    plan: Plan,
    _alone: File,
}

impl Relay {
    pub fn init(folder: &Path, founding: Founding) -> Result<Self> {
        let plan = Plan::new(founding)?;
        create_private_folder(folder)?;
        let relay = Self { folder: folder.to_owned(), plan, _alone: alone(folder)? };
        if Self::is_in(folder) {
            let message = format!("{} holds a relay already.", folder.display());
            return Err(Error::new(Code::Conflict, message, "Choose another folder."));
        }
        relay.save().and(Ok(relay))
    }

    pub fn open(folder: &Path) -> Result<Self> {
        let path = folder.join(PLAN);
        if !path.exists() {
            let message = format!("{} holds no relay.", folder.display());
            return Err(Error::new(Code::NotFound, message, "Make one with `relay init`."));
        }
        let alone = alone(folder)?;
        Ok(Self { folder: folder.to_owned(), plan: Plan::read(&path)?, _alone: alone })
    }

    pub fn servers(&self) -> Vec<String> {
        self.plan.servers()
    }

    pub fn owners(&self) -> Vec<Slug> {
        self.plan.owners.keys().cloned().collect()
    }

    /// The credential is kept nowhere. A running relay does not know of it before [`Self::reload`].
    pub fn add_owner(&mut self, name: Slug) -> Result<Credential> {
        if self.plan.owners.contains_key(&name) {
            return Err(Error::new(
                Code::Conflict,
                format!("{name} has a credential for this relay already."),
                "To replace it, revoke them and add them again. Their mailbox is kept.",
            ));
        }
        let key = nkeys::KeyPair::new_user();
        let seed = key.seed().map_err(Error::internal)?.into();
        let credential = self.plan.credential(name.clone(), seed)?;
        self.plan.owners.insert(name, key.public_key());
        self.save().and(Ok(credential))
    }

    pub fn revoke(&mut self, name: &Slug) -> Result<()> {
        if self.plan.owners.remove(name).is_none() {
            let message = format!("This relay has no owner called {name}.");
            return Err(Error::new(Code::NotFound, message, "`relay owners` lists them."));
        }
        self.save()
    }

    /// The command that serves a node, counted from 1. This process must become it, or wait for it.
    pub fn server(self, number: Option<usize>) -> Result<Command> {
        let count = self.plan.nodes.len();
        let number = number.or((count == 1).then_some(1)).filter(|it| (1..=count).contains(it));
        let number = number.ok_or_else(|| {
            let hint = format!("Give --node, from 1 to {count}.");
            Error::new(Code::InvalidInput, "Say which of the relay's nodes to serve.", hint)
        })?;
        self.configure()?;
        self.node(number - 1).claim()
    }

    /// Brings the nodes that run on this computer level with `relay.json`. False if there are none.
    pub async fn reload(self) -> Result<bool> {
        self.configure()?;
        let running = self.running().await;
        // A server links a new account to the mailboxes only at its second reading.
        for _ in 0..2 {
            running.iter().try_for_each(NodeFolder::signal)?;
            sleep(if running.is_empty() { Duration::ZERO } else { PAUSE }).await;
        }
        let folder = self.folder.clone();
        drop(self);
        if !running.is_empty() {
            Self::make_mailboxes(&folder).await?;
        }
        Ok(!running.is_empty())
    }

    /// Keeps trying for a while, since a server takes a moment to start and a cluster to agree.
    pub async fn make_mailboxes(folder: &Path) -> Result<()> {
        let deadline = Instant::now() + PATIENCE;
        loop {
            // Whoever holds the folder may need this very thread to let go of it.
            let folder = folder.to_owned();
            let read = tokio::task::spawn_blocking(move || Self::open(&folder).map(|it| it.plan));
            let plan = read.await.map_err(Error::internal)??;
            match mailboxes::make(&plan).await {
                Err(_) if Instant::now() < deadline => sleep(PAUSE).await,
                made => return made,
            }
        }
    }

    /// Waits for each to listen: until then the signal to reload would end it.
    async fn running(&self) -> Vec<NodeFolder> {
        let (mut running, deadline) = (Vec::new(), Instant::now() + PATIENCE);
        for (index, plan) in self.plan.nodes.iter().enumerate() {
            let node = self.node(index);
            while node.is_running()
                && Instant::now() < deadline
                && TcpStream::connect(plan.listen.to_string()).await.is_err()
            {
                sleep(PAUSE).await;
            }
            running.extend(node.is_running().then_some(node));
        }
        running
    }

    fn node(&self, index: usize) -> NodeFolder {
        NodeFolder(self.folder.join(format!("node-{}", index + 1)))
    }

    fn save(&self) -> Result<()> {
        let json = serde_json::to_string_pretty(&self.plan).map_err(Error::internal)?;
        write_private(&self.folder.join(PLAN), format!("{json}\n").as_bytes())?;
        self.configure()
    }

    fn configure(&self) -> Result<()> {
        (0..self.plan.nodes.len()).try_for_each(|index| {
            let node = self.node(index);
            create_private_folder(&node.0)?;
            write_private(
                &node.config(),
                config::write(&self.plan, index, &node.store())?.as_bytes(),
            )
        })
    }
}

fn open_lock(path: &Path) -> Result<File> {
    let file = File::options().create(true).truncate(false).write(true).open(path);
    file.map_err(|cause| Error::io("open", path, cause))
}

fn alone(folder: &Path) -> Result<File> {
    let path = folder.join("relay.lock");
    let file = open_lock(&path)?;
    file.lock().map_err(|cause| Error::io("lock", &path, cause)).and(Ok(file))
}
