//! A turn, from the prompt to its end, on any driver.

use std::{collections::BTreeMap, time::Duration};

use async_trait::async_trait;
use city_protocol::{
    Code, Result,
    agent::{Runtime, ToolKind},
    city::Answer,
    conversation::ToolStatus,
    permission::Allowance,
};
use tokio::{
    sync::{mpsc, oneshot},
    task::JoinSet,
    time::sleep,
};
use tokio_util::sync::CancellationToken;

use crate::{
    Inside, Launch, Progress, Session, TurnEnd,
    action::Action,
    deeds::{Deed, Deeds, Doing},
    driver::{Driver, Event, Hangup, Order, Ruling},
    failure,
    guard::{Guard, Verdict},
    process::{Family, Process},
};

const STOP_LIMIT: Duration = Duration::from_secs(4);
const CLOSE_LIMIT: Duration = Duration::from_secs(3);
/// How long a dead runtime's output may stay open before we stop reading it.
const DRAIN_LIMIT: Duration = Duration::from_secs(2);

pub struct Running {
    runtime: Runtime,
    conversation: String,
    guard: Guard,
    inside: Inside,
    // Before the driver, so that a drop finds the process alive and its descendants with it.
    process: Process,
    driver: Driver,
    /// Still set after a turn that was dropped, killed or cut short, whose remains would be taken
    /// for the next turn's.
    mid_turn: bool,
    /// Its processes before it ran any command.
    family: Family,
    has_run: bool,
    has_key: bool,
}

impl Running {
    pub fn new(launch: &Launch, conversation: String, process: Process, driver: Driver) -> Self {
        let (runtime, guard) = (launch.runtime.clone(), Guard::new(launch));
        let (inside, family) = (launch.inside.clone(), process.family());
        let (mid_turn, has_run, has_key) = (false, false, launch.key.is_some());
        Self {
            runtime,
            conversation,
            guard,
            inside,
            process,
            driver,
            mid_turn,
            family,
            has_run,
            has_key,
        }
    }

    /// Relays events until the turn ends. Questions that are open when it returns, or when it is
    /// dropped, are denied.
    async fn relay(&mut self, report: &mut Report) -> Result<Result<TurnEnd>, Hangup> {
        let (mut questions, mut deeds) = (JoinSet::new(), Deeds::new());
        let mut was_refused = false;
        loop {
            match self.next_event().await? {
                Event::Text(text) => report.send(Progress::Text(text)).await,
                Event::Tool { id, action, status } => {
                    let deed = self.deed(&action);
                    for doing in deeds.told(&id, deed, status) {
                        report.send(Progress::Doing(doing)).await;
                    }
                    report.tool(id, action, status).await;
                }
                Event::Tokens(tokens) => report.send(Progress::Tokens(tokens)).await,
                Event::Cost(total) => report.send(Progress::Cost(total)).await,
                Event::Alive => _ = report.progress.try_send(Progress::Alive),
                Event::Request { action, ruling } => {
                    let deed = self.deed(&action).map(|deed| (deeds.asked(&deed), deed));
                    if let Some(&(number, _)) = deed.as_ref() {
                        report.send(Progress::Doing(Doing::Withdrawn { number })).await;
                    }
                    let (action, progress) = (self.guard.reach(action), report.progress.clone());
                    match self.guard.judge(&action) {
                        Verdict::Allow => _ = questions.spawn(allow(deed, progress, ruling)),
                        Verdict::ReadOnly => {
                            if !std::mem::replace(&mut was_refused, true) {
                                let error = failure::read_only(&action.title);
                                report.send(Progress::Refused(error)).await;
                            }
                            let _ = ruling.send(Ruling::ReadOnly);
                        }
                        Verdict::Hidden => _ = ruling.send(Ruling::Hidden),
                        Verdict::Ask => {
                            let open_gate = self.inside.opener(&action);
                            let answer = report.ask(self.guard.allowance(&action), action).await;
                            questions.spawn(async {
                                if answer.await == Ok(Answer::Allow) {
                                    open_gate();
                                    allow(deed, progress, ruling).await;
                                }
                            });
                        }
                    }
                }
                Event::End(end) => {
                    self.mid_turn = false;
                    return Ok(end);
                }
            }
        }
    }

    fn deed(&mut self, action: &Action) -> Option<Deed> {
        let deed = Deed::of(action, &self.guard);
        self.has_run |= matches!(deed, Some(Deed::Command(_)));
        deed
    }

    async fn next_event(&mut self) -> Result<Event, Hangup> {
        let dead = async {
            self.process.exited().await;
            sleep(DRAIN_LIMIT).await;
        };
        tokio::select! {
            biased;
            event = self.driver.events.recv() => event.ok_or(Hangup),
            () = dead => Err(Hangup),
        }
    }

    /// Waits for an interrupted turn to end, and kills a runtime that carries on.
    async fn wind_down(&mut self, report: &Report) {
        let ended = async {
            loop {
                let spent = match self.next_event().await? {
                    Event::End(_) => return Ok::<_, Hangup>(()),
                    Event::Tokens(tokens) => Progress::Tokens(tokens),
                    Event::Cost(total) => Progress::Cost(total),
                    _ => continue,
                };
                let _ = report.progress.try_send(spent);
            }
        };
        match tokio::time::timeout(STOP_LIMIT, ended).await {
            Ok(Ok(())) => self.mid_turn = false,
            _ => {
                self.process.finish_renewal().await;
                self.process.kill();
            }
        }
    }
}

#[async_trait]
impl Session for Running {
    fn conversation(&self) -> Option<&str> {
        Some(&self.conversation)
    }

    async fn turn(
        &mut self,
        prompt: &str,
        progress: mpsc::Sender<Progress>,
        stop: CancellationToken,
    ) -> Result<TurnEnd> {
        if self.mid_turn || self.process.is_killed() {
            return Err(Hangup.explain(&self.runtime, &mut self.process).await);
        }
        if stop.is_cancelled() {
            return Ok(TurnEnd::Stopped);
        }
        while self.driver.events.try_recv().is_ok() {}
        self.mid_turn = true;
        // A driver that has gone shows in the events.
        let orders = self.driver.orders.clone();
        let _ = orders.try_send(Order::Prompt(as_text(prompt)));

        let mut report = Report { progress, unfinished: BTreeMap::new() };
        let relayed = tokio::select! {
            biased;
            () = async {
                stop.cancelled().await;
                // Before the open questions are denied, or the model would answer the denial.
                let _ = orders.try_send(Order::Interrupt);
            } => None,
            relayed = self.relay(&mut report) => Some(relayed),
        };
        let end = match relayed {
            Some(Ok(Err(error))) if error.code == Code::SignedOut && self.has_key => {
                Err(failure::key_refused(&self.runtime))
            }
            Some(Ok(end)) => end,
            Some(Err(hangup)) => Err(hangup.explain(&self.runtime, &mut self.process).await),
            None => {
                self.wind_down(&report).await;
                Ok(TurnEnd::Stopped)
            }
        };
        if self.has_run
            && !self.process.is_killed()
            && self.process.family().has_grown_from(&self.family)
        {
            let _ =
                report.progress.send_timeout(Progress::Doing(Doing::Lingering), DRAIN_LIMIT).await;
        }
        report.fail_unfinished();
        end
    }

    async fn close(self: Box<Self>) {
        let Self { mut process, driver, .. } = *self;
        process.end(CLOSE_LIMIT, || drop(driver)).await;
    }

    async fn kill(mut self: Box<Self>) {
        self.process.kill();
        self.close().await;
    }
}

/// Lets a call go ahead, once whoever watches the folders has looked at them.
async fn allow(
    deed: Option<(u64, Deed)>,
    progress: mpsc::Sender<Progress>,
    ruling: oneshot::Sender<Ruling>,
) {
    if let Some((number, deed)) = deed {
        let (hold, released) = oneshot::channel();
        drop(progress.send(Progress::Doing(Doing::About { number, deed, hold })).await);
        let _ = released.await;
    }
    let _ = ruling.send(Ruling::Allowed);
}

/// Runtimes take a prompt that starts with `/` or `$` for one of their own commands.
fn as_text(prompt: &str) -> String {
    match prompt.trim_start_matches(|it: char| it.is_whitespace() || it == '\u{feff}') {
        start if start.starts_with(['/', '$']) => format!("Message:\n{prompt}"),
        _ => prompt.to_owned(),
    }
}

/// What the caller is told of one turn. The turn goes on if the caller stops listening.
struct Report {
    progress: mpsc::Sender<Progress>,
    unfinished: BTreeMap<String, (ToolKind, String)>,
}

impl Report {
    async fn send(&self, progress: Progress) {
        let _ = self.progress.send(progress).await;
    }

    async fn tool(&mut self, id: String, Action { kind, title, .. }: Action, status: ToolStatus) {
        if status == ToolStatus::Running {
            let shown = (kind, title.clone());
            if self.unfinished.insert(id.clone(), shown.clone()) == Some(shown) {
                return;
            }
        } else {
            self.unfinished.remove(&id);
        }
        self.send(Progress::Tool { id, kind, title, status }).await;
    }

    async fn ask(&self, allowance: Option<Allowance>, action: Action) -> oneshot::Receiver<Answer> {
        let Action { kind, title, detail, .. } = action;
        let (answer, answered) = oneshot::channel();
        self.send(Progress::Permission { kind, title, detail, allowance, answer }).await;
        answered
    }

    /// Never waits, so that a caller who has stopped reading cannot hold up a stop.
    fn fail_unfinished(self) {
        for (id, (kind, title)) in self.unfinished {
            let status = ToolStatus::Failed;
            let _ = self.progress.try_send(Progress::Tool { id, kind, title, status });
        }
    }
}
