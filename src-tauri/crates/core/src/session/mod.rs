//! A runtime that is awake for one conversation, and the task that tends it.

mod ahead;
mod git;
mod streaming;
mod watching;

use city_protocol::change::Change;
use city_rules::receipt::Item;
use city_runtimes::{Keyboard, Launch, Progress, Session, Started, Terminal, ToolServer, TurnEnd};
use tokio::{sync::mpsc, task::JoinHandle};
use tokio_util::{sync::CancellationToken, task::AbortOnDropHandle};

pub use self::ahead::Ahead;
use crate::{
    city::{Fence, GitGuard, Plan, Remote, Watch},
    cutoff::Cutoff,
    hub::blocking,
    machine::Machine,
    prelude::*,
    room::Ticket,
};

pub struct TurnPlan {
    pub prompt: String,
    pub checkpoint: Option<Plan>,
}

pub struct Order {
    pub plan: TurnPlan,
    pub stop: CancellationToken,
    /// Ends the turn of a terminal, which cannot end it itself.
    pub done: CancellationToken,
}

pub enum Report {
    /// The runtime's id for the conversation, and whether it had to begin a new one.
    Awoke {
        bookmark: Option<String>,
        forgot: bool,
        /// Why it runs with no cage, when it should have had one.
        uncaged: Option<Error>,
        keyboard: Option<Keyboard>,
    },
    /// What a terminal's program has written.
    Output(String),
    Progress(Progress),
    /// What goes on the receipt of its latest turn in this conversation.
    Used(ConversationId, Vec<Item>),
    /// What this or an earlier turn changed in mounts.
    Changed(Change),
    /// For the conversation of the turn that is running.
    Notice(String),
    Ended {
        end: Result<TurnEnd>,
        bookmark: Option<String>,
    },
}

pub struct Awakening {
    pub machine: Arc<Machine>,
    pub city: CityId,
    pub agent: Slug,
    pub conversation: ConversationId,
    /// By which its tools are known on the bus.
    pub token: String,
    pub launch: Launch,
    pub git: Arc<GitGuard>,
    pub tools: ToolServer,
    /// Those that it is not offered.
    pub withheld: Vec<&'static str>,
    pub resume: Option<String>,
    /// Put before the first prompt if the conversation cannot be resumed.
    pub recap: Option<String>,
    pub writer: Remote,
    pub cutoff: Cutoff,
    /// Set if it is to start before it has an order.
    pub ahead: Option<Ahead>,
}

/// What ties a session to its agent's turns.
pub struct SessionLink {
    pub orders: mpsc::Receiver<Order>,
    /// The agent's last runtime, which may still be closing the same conversation.
    pub after: Option<JoinHandle<()>>,
    /// Its place is not free until its process has gone.
    pub _ticket: Arc<Ticket>,
}

struct Awake {
    session: Box<dyn Session>,
    launch: Launch,
    /// Passes on what a terminal's program writes.
    showing: Option<AbortOnDropHandle<()>>,
    /// Until its first turn.
    fresh: Option<Fresh>,
}

struct Fresh {
    resumed: bool,
    terminal: Option<Terminal>,
}

impl Awake {
    /// A conversation in which nothing has been said yet cannot be resumed.
    fn bookmark(&self) -> Option<String> {
        self.session.conversation().filter(|_| self.fresh.is_none()).map(str::to_owned)
    }
}

impl Awakening {
    /// Takes one turn for each order, and sleeps when there can be no more or a turn fails.
    pub async fn run(mut self, mut link: SessionLink) {
        if let Some(former) = link.after.take() {
            former.await.ok();
        }
        let (mut awake, mut afterwards) = (None::<Awake>, None);
        let (mut first, mut unsaid) = (None, Vec::new());
        if let Some(ahead) = self.ahead.take() {
            (awake, first) = self.start_ahead(ahead, &mut link.orders, &mut unsaid).await;
        }
        loop {
            if first.is_none() {
                first = self.next_order(&mut link.orders).await;
            }
            let Some(mut order) = first.take() else { break };
            self.say(std::mem::take(&mut unsaid)).await;
            self.collect_git().await;
            // A terminal's program may write as soon as it starts.
            let watch = self.watch(order.plan.checkpoint.clone(), &order.stop).await;
            if let (Ok(Some(watch)), Some(_)) = (&watch, &afterwards) {
                watch.recorder.has_leftovers();
            }
            self.stop_watching(afterwards.take()).await;
            let (watch, woken) = match watch {
                Ok(watch) => {
                    let waking = self.wake(&mut awake, watch.as_ref(), &mut order.plan.prompt);
                    let woken = order.stop.run_until_cancelled(waking).await;
                    (watch, woken)
                }
                Err(error) => (None, Some(Err(error))),
            };
            let (end, lingers) = match (woken, &mut awake) {
                (Some(Err(error)), _) => (Err(error), false),
                (Some(Ok(())), Some(awake)) => {
                    let recorder = watch.as_ref().map(|watch| &watch.recorder);
                    let (end, lingers) = self.turn(&mut *awake.session, &order, recorder).await;
                    (end, lingers || awake.showing.is_some())
                }
                _ => (Ok(TurnEnd::Stopped), false),
            };
            // This watch begins before the turn's ends, so that no moment is left between them.
            afterwards = self.watch_afterwards(order.plan.checkpoint.filter(|_| lingers)).await;
            self.stop_watching(watch).await;
            self.collect_git().await;
            let bookmark = awake.as_ref().and_then(Awake::bookmark);
            self.report(Report::Ended { end, bookmark }).await;
            if awake.is_none() {
                break;
            }
        }
        if let Some(awake) = awake {
            awake.session.close().await;
        }
        self.stop_watching(afterwards).await;
        self.collect_late_git().await;
    }

    async fn is_caged(&self) -> bool {
        self.launch.caged && self.machine.host.cage().await.problem.is_none()
    }

    /// Starts the runtime, or starts it again if its cage no longer fits what its mounts hold.
    async fn wake(
        &mut self,
        awake: &mut Option<Awake>,
        watch: Option<&Watch>,
        prompt: &mut String,
    ) -> Result<()> {
        let fence = watch.map(|watch| watch.fence.clone()).unwrap_or_default();
        let (said, launch) = self.fitted(&fence).await?;
        self.say(said).await;
        prompt.extend(self.git.word_to_agent());
        if let Some(former) = awake.take_if(|it| it.launch != launch || it.session.is_outdated()) {
            self.resume = former.bookmark().or(self.resume.take());
            former.session.close().await;
        }
        let awake = match awake {
            Some(awake) => awake,
            none => none.insert(self.awaken(launch, watch).await?),
        };
        let Some(Fresh { resumed, terminal }) = awake.fresh.take() else { return Ok(()) };
        let recap = self.recap.clone().filter(|_| !resumed);
        let cage = self.machine.host.known_cage().filter(|_| self.launch.caged);
        let (forgot, uncaged) = (recap.is_some(), cage.and_then(|cage| cage.problem));
        let keyboard = terminal.as_ref().map(|terminal| terminal.keyboard.clone());
        let bookmark = awake.bookmark();
        self.report(Report::Awoke { bookmark, forgot, uncaged, keyboard }).await;
        awake.showing = terminal.map(|terminal| self.show(terminal));
        if let Some(recap) = recap {
            *prompt = format!("{recap}\n\n{prompt}");
        }
        prompt.extend(fence.word_to_agent());
        Ok(())
    }

    /// Its launch for what its mounts hold now, and what the owner is to be told of their git.
    async fn fitted(&self, fence: &Fence) -> Result<(Vec<String>, Launch)> {
        let mut launch = self.machine.equip(self.launch.clone()).await?;
        if self.is_caged().await {
            launch = fence.around(&launch);
        } else {
            fence.refuse_uncaged()?;
        }
        self.with_git(launch).await
    }

    async fn awaken(&self, launch: Launch, watch: Option<&Watch>) -> Result<Awake> {
        let start = self.start(launch.clone());
        let Started { session, resumed, terminal } =
            match watch.filter(|_| !launch.runtime.is_named()) {
                Some(watch) => watch.recorder.starting(start).await?,
                None => start.await?,
            };
        let (session, fresh) = (self.cutoff.attach(session), Some(Fresh { resumed, terminal }));
        Ok(Awake { session, launch, showing: None, fresh })
    }

    /// The keychain is read here, since a locked one would hold up the city's writer.
    async fn start(&self, launch: Launch) -> Result<Started> {
        let machine = self.machine.clone();
        let (city, agent) = (self.city.clone(), self.agent.clone());
        let launch = blocking(move || {
            Ok(Launch { values: machine.values(&city, &agent, &launch.grants)?, ..launch })
        });
        let launch = launch.await?;
        match self.machine.host.start(&launch, &self.tools, self.resume.as_deref()).await {
            Err(error) => Err(self.machine.explain(&launch.runtime, error).await),
            started => started,
        }
    }

    async fn report(&self, report: Report) {
        self.writer.report(self.agent.clone(), report).await;
    }
}
