//! A runtime that is awake for one conversation, and the task that tends it.

mod git;

use std::{sync::Arc, time::Duration};

use city_protocol::{CityId, Error, Result, Slug, change::Change};
use city_runtimes::{Keyboard, Launch, Progress, Session, Started, Terminal, ToolServer, TurnEnd};
use tokio::{
    sync::mpsc,
    task::JoinHandle,
    time::{Instant, sleep_until},
};
use tokio_util::{sync::CancellationToken, task::AbortOnDropHandle};

use crate::{
    city::{GitGuard, Message, Plan, Watch},
    cutoff::Cutoff,
    hub::{Hub, blocking},
    room::Ticket,
};

/// Streamed text is gathered for this long, so that a fast model cannot flood the window.
const GATHER_TEXT: Duration = Duration::from_millis(40);

pub struct Order {
    pub prompt: String,
    pub stop: CancellationToken,
    /// Ends the turn of a terminal, which cannot end it itself.
    pub done: CancellationToken,
    pub checkpoint: Option<Plan>,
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
    pub hub: Arc<Hub>,
    pub city: CityId,
    pub agent: Slug,
    pub launch: Launch,
    pub git: Arc<GitGuard>,
    pub tools: ToolServer,
    pub resume: Option<String>,
    /// Put before the first prompt if the conversation cannot be resumed.
    pub recap: Option<String>,
    pub writer: mpsc::Sender<Message>,
    /// The agent's last runtime, which may still be closing the same conversation.
    pub after: Option<JoinHandle<()>>,
    pub cutoff: Cutoff,
    /// Its place is not free until its process has gone.
    pub _ticket: Arc<Ticket>,
}

impl Awakening {
    /// Takes one turn for each order, and sleeps when `orders` closes or a turn fails.
    pub async fn run(mut self, mut orders: mpsc::Receiver<Order>) {
        if let Some(former) = self.after.take() {
            former.await.ok();
        }
        let Some(mut order) = orders.recv().await else { return };
        // A terminal's program may write as soon as it starts.
        let mut watch = self.watch(&mut order).await;
        let started = match order.stop.run_until_cancelled(self.start()).await {
            Some(Ok(started)) => started,
            Some(Err(error)) => return self.ended(watch, Err(error), None).await,
            None => return self.ended(watch, Ok(TurnEnd::Stopped), None).await,
        };
        let mut session = self.cutoff.attach(started.session);
        let recap = self.recap.take().filter(|_| !started.resumed);
        let bookmark = session.conversation().map(str::to_owned);
        let cage = self.hub.machine.host.known_cage().filter(|_| self.launch.caged);
        let (forgot, uncaged) = (recap.is_some(), cage.and_then(|cage| cage.problem));
        let keyboard = started.terminal.as_ref().map(|terminal| terminal.keyboard.clone());
        self.report(Report::Awoke { bookmark, forgot, uncaged, keyboard }).await;
        let _showing = started.terminal.map(|terminal| self.show(terminal));
        if let Some(recap) = recap {
            order.prompt = format!("{recap}\n\n{}", order.prompt);
        }
        loop {
            let end = Watch::during(&mut watch, self.turn(&mut *session, order)).await;
            self.ended(watch, end, session.conversation().map(str::to_owned)).await;
            match self.next_order(&mut orders).await {
                Some(next) => order = next,
                None => {
                    session.close().await;
                    return self.collect_late_git().await;
                }
            }
            watch = self.watch(&mut order).await;
            crate::logged(self.with_git(self.launch.clone()).await);
        }
    }

    async fn watch(&self, order: &mut Order) -> Option<Watch> {
        self.collect_git().await;
        let (watch, reports) = Watch::begin(order.checkpoint.take()?, order.stop.clone()).await;
        for report in reports {
            self.report(report).await;
        }
        watch
    }

    /// The keychain is read here, since a locked one would hold up the city's writer.
    async fn start(&self) -> Result<Started> {
        let (machine, launch) =
            (self.hub.machine.clone(), self.with_git(self.launch.clone()).await?);
        let (city, agent) = (self.city.clone(), self.agent.clone());
        let launch = blocking(move || {
            machine
                .equip(Launch { values: machine.values(&city, &agent, &launch.grants)?, ..launch })
        });
        self.hub.machine.host.start(&launch.await?, &self.tools, self.resume.as_deref()).await
    }

    fn show(&self, mut terminal: Terminal) -> AbortOnDropHandle<()> {
        let (writer, agent) = (self.writer.clone(), self.agent.clone());
        AbortOnDropHandle::new(tokio::spawn(async move {
            let mut pieces = Vec::new();
            while terminal.output.recv_many(&mut pieces, usize::MAX).await > 0 {
                let report = Report::Output(pieces.drain(..).collect());
                writer.send(Message::Report { agent: agent.clone(), report }).await.ok();
                tokio::time::sleep(GATHER_TEXT).await;
            }
        }))
    }

    async fn turn(&self, session: &mut dyn Session, order: Order) -> Result<TurnEnd> {
        // Its checkpoint may have been left unfinished.
        if order.stop.is_cancelled() {
            return Ok(TurnEnd::Stopped);
        }
        let (progress, mut reported) = mpsc::channel(64);
        let mut turn = session.turn(&order.prompt, progress, order.stop);
        let (mut text, mut due) = (String::new(), None);
        let end = loop {
            tokio::select! {
                end = &mut turn => break end,
                () = order.done.cancelled() => break Ok(TurnEnd::Finished),
                Some(next) = reported.recv() => {
                    self.pass_on(next, &mut text).await;
                    due = due.or_else(|| Some(Instant::now() + GATHER_TEXT));
                }
                () = sleep_until(due.unwrap_or_else(Instant::now)), if due.is_some() => {
                    self.flush(&mut text).await;
                    due = None;
                }
            }
        };
        // Dropping it closes what the gate allowed for this turn, and completes its receipt.
        drop(turn);
        while let Ok(next) = reported.try_recv() {
            self.pass_on(next, &mut text).await;
        }
        self.flush(&mut text).await;
        end
    }

    async fn pass_on(&self, progress: Progress, text: &mut String) {
        match &progress {
            Progress::Text(more) => return text.push_str(more),
            Progress::Alive => {}
            _ => self.flush(text).await,
        }
        self.report(Report::Progress(progress)).await;
    }

    async fn flush(&self, text: &mut String) {
        if !text.is_empty() {
            self.report(Report::Progress(Progress::Text(std::mem::take(text)))).await;
        }
    }

    async fn ended(&self, watch: Option<Watch>, end: Result<TurnEnd>, bookmark: Option<String>) {
        if let Some(watch) = watch
            && let Some(report) = watch.end().await
        {
            self.report(report).await;
        }
        self.collect_git().await;
        self.report(Report::Ended { end, bookmark }).await;
    }

    async fn report(&self, report: Report) {
        self.writer.send(Message::Report { agent: self.agent.clone(), report }).await.ok();
    }
}
