//! A runtime that is awake for one conversation, and the task that tends it.

mod git;

use std::{sync::Arc, time::Duration};

use city_protocol::{CityId, Error, Result, Slug, change::Change};
use city_runtimes::{
    Doing, Keyboard, Launch, Progress, Session, Started, Terminal, ToolServer, TurnEnd,
};
use tokio::{
    sync::mpsc,
    task::JoinHandle,
    time::{Instant, sleep_until},
};
use tokio_util::{sync::CancellationToken, task::AbortOnDropHandle};

use crate::{
    city::{Fence, GitGuard, Message, Plan, Recorder, Watch},
    cutoff::Cutoff,
    hub::{Hub, blocking},
    logged,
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
    /// The turn has its checkpoint.
    Watched(Recorder, Fence),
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

struct Awake {
    session: Box<dyn Session>,
    launch: Launch,
    /// Passes on what a terminal's program writes.
    showing: Option<AbortOnDropHandle<()>>,
}

/// What a turn has reported and the writer is not told, or not yet.
struct Heard<'a> {
    recorder: Option<&'a Recorder>,
    text: String,
    lingers: bool,
}

impl Awakening {
    /// Takes one turn for each order, and sleeps when `orders` closes or a turn fails.
    pub async fn run(mut self, mut orders: mpsc::Receiver<Order>) {
        if let Some(former) = self.after.take() {
            former.await.ok();
        }
        let (mut awake, mut afterwards) = (None::<Awake>, None);
        while let Some(mut order) = self.next_order(&mut orders).await {
            self.collect_git().await;
            // A terminal's program may write as soon as it starts.
            let watch = self.watch(order.checkpoint.clone(), &order.stop).await;
            if let (Ok(Some(watch)), Some(_)) = (&watch, &afterwards) {
                watch.recorder.has_leftovers();
            }
            self.stop_watching(afterwards.take()).await;
            let (watch, woken) = match watch {
                Ok(watch) => {
                    let stop = order.stop.clone();
                    let waking = self.wake(&mut awake, watch.as_ref(), &mut order.prompt);
                    let woken = stop.run_until_cancelled(waking).await;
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
            if let Some(mut plan) = order.checkpoint.filter(|_| lingers) {
                plan.turn.after_turn = true;
                afterwards =
                    logged(self.watch(Some(plan), &CancellationToken::new()).await).flatten();
            }
            self.stop_watching(watch).await;
            self.collect_git().await;
            let bookmark =
                awake.as_ref().and_then(|it| it.session.conversation()).map(str::to_owned);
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
        self.launch.caged && self.hub.machine.host.cage().await.problem.is_none()
    }

    async fn watch(&self, plan: Option<Plan>, stop: &CancellationToken) -> Result<Option<Watch>> {
        let Some(mut plan) = plan else { return Ok(None) };
        // The profile that guards `.git` on macOS has never been run, so a copy is kept there too.
        plan.turn.is_git_guarded = cfg!(target_os = "linux") && self.is_caged().await;
        let after_turn = plan.turn.after_turn;
        let (watch, recovered) = Watch::begin(plan, stop.clone()).await?;
        for change in recovered {
            self.report(Report::Changed(change)).await;
        }
        if !after_turn && !stop.is_cancelled() {
            self.report(Report::Watched(watch.recorder.clone(), watch.fence.clone())).await;
        }
        Ok(Some(watch))
    }

    async fn stop_watching(&self, watch: Option<Watch>) {
        if let Some(watch) = watch
            && let Some(report) = watch.end().await
        {
            self.report(report).await;
        }
    }

    /// Starts the runtime, or starts it again if its cage no longer fits what its mounts hold.
    async fn wake(
        &mut self,
        awake: &mut Option<Awake>,
        watch: Option<&Watch>,
        prompt: &mut String,
    ) -> Result<()> {
        let fence = watch.map(|watch| watch.fence.clone()).unwrap_or_default();
        let mut launch = self.launch.clone();
        if self.is_caged().await {
            launch = fence.around(&launch);
        } else {
            fence.refuse_uncaged()?;
        }
        let launch = self.with_git(launch).await?;
        prompt.extend(self.git.word_to_agent());
        if let Some(former) = awake.take_if(|awake| awake.launch != launch) {
            self.resume = former.session.conversation().map(str::to_owned);
            former.session.close().await;
        }
        if awake.is_some() {
            return Ok(());
        }
        let start = self.start(launch.clone());
        let started = match watch.filter(|_| !launch.runtime.is_named()) {
            Some(watch) => watch.recorder.starting(start).await?,
            None => start.await?,
        };
        let session = self.cutoff.attach(started.session);
        let recap = self.recap.clone().filter(|_| !started.resumed);
        let bookmark = session.conversation().map(str::to_owned);
        let cage = self.hub.machine.host.known_cage().filter(|_| self.launch.caged);
        let (forgot, uncaged) = (recap.is_some(), cage.and_then(|cage| cage.problem));
        let keyboard = started.terminal.as_ref().map(|terminal| terminal.keyboard.clone());
        self.report(Report::Awoke { bookmark, forgot, uncaged, keyboard }).await;
        let showing = started.terminal.map(|terminal| self.show(terminal));
        *awake = Some(Awake { session, launch, showing });
        if let Some(recap) = recap {
            *prompt = format!("{recap}\n\n{prompt}");
        }
        prompt.extend(fence.word_to_agent());
        Ok(())
    }

    /// The keychain is read here, since a locked one would hold up the city's writer.
    async fn start(&self, launch: Launch) -> Result<Started> {
        let machine = self.hub.machine.clone();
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

    /// Also says whether the turn left a program running.
    async fn turn(
        &self,
        session: &mut dyn Session,
        order: &Order,
        recorder: Option<&Recorder>,
    ) -> (Result<TurnEnd>, bool) {
        let (progress, mut reported) = mpsc::channel(64);
        let mut turn = session.turn(&order.prompt, progress, order.stop.clone());
        let (mut heard, mut due) = (Heard { recorder, text: String::new(), lingers: false }, None);
        let end = loop {
            tokio::select! {
                end = &mut turn => break end,
                () = order.done.cancelled() => break Ok(TurnEnd::Finished),
                Some(next) = reported.recv() => {
                    self.pass_on(next, &mut heard).await;
                    due = due.or_else(|| Some(Instant::now() + GATHER_TEXT));
                }
                () = sleep_until(due.unwrap_or_else(Instant::now)), if due.is_some() => {
                    self.flush(&mut heard.text).await;
                    due = None;
                }
            }
        };
        // Dropping it closes what the gate allowed for this turn, and completes its receipt.
        drop(turn);
        while let Ok(next) = reported.try_recv() {
            self.pass_on(next, &mut heard).await;
        }
        self.flush(&mut heard.text).await;
        (end, heard.lingers)
    }

    async fn pass_on(&self, progress: Progress, heard: &mut Heard<'_>) {
        if let (Progress::Tool { .. }, Some(recorder)) = (&progress, heard.recorder) {
            recorder.reported();
        }
        match (progress, heard.recorder) {
            (Progress::Text(more), _) => heard.text.push_str(&more),
            (Progress::Doing(Doing::Lingering), _) => heard.lingers = true,
            (Progress::Doing(doing), Some(recorder)) => recorder.doing(doing),
            (Progress::Doing(_), None) => {}
            (progress @ Progress::Alive, _) => self.report(Report::Progress(progress)).await,
            (progress, _) => {
                self.flush(&mut heard.text).await;
                self.report(Report::Progress(progress)).await;
            }
        }
    }

    async fn flush(&self, text: &mut String) {
        if !text.is_empty() {
            self.report(Report::Progress(Progress::Text(std::mem::take(text)))).await;
        }
    }

    async fn report(&self, report: Report) {
        self.writer.send(Message::Report { agent: self.agent.clone(), report }).await.ok();
    }
}
