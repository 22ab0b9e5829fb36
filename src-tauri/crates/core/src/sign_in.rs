//! Runs a runtime's own sign-in command in a terminal, outside the cage, so that the sign-in goes
//! to the runtime's own store. Nothing that is shown or typed is kept or logged.

mod screen;
mod start;

use std::collections::{HashMap, VecDeque};

use city_protocol::{
    agent::Runtime,
    machine::{ReadSignIn, Readiness, RuntimeStatus, SignIn, SignInAsks, SignInStage, TellSignIn},
};
use city_runtimes::{Keyboard, Session};
use tokio::{
    sync::{Mutex, mpsc, watch},
    time::{Instant, sleep, sleep_until, timeout},
};
use tokio_util::sync::CancellationToken;

use self::screen::Screen;
use crate::{hub::Hub, prelude::*};

const TIME_LIMIT: Duration = Duration::from_secs(20 * 60);
/// A screen is read once it has been still for this long, so that no half of a link is offered.
const STILL: Duration = Duration::from_millis(60);
/// Programs take keys that come together for a paste.
const BETWEEN_KEYS: Duration = Duration::from_millis(150);
/// A busy program takes an Enter for an empty answer until it has shown the keys before it.
const ECHO_LIMIT: Duration = Duration::from_secs(5);
/// Gemini CLI loses what is typed into a field that it has only just drawn.
const NEW_FIELD: Duration = Duration::from_secs(3);
const BACKLOG_BYTES: usize = 256 << 10;

/// The latest sign-in of each runtime.
#[derive(Default)]
pub struct SignIns(Mutex<HashMap<String, Attempt>>);

#[derive(Clone)]
struct Attempt {
    state: watch::Receiver<State>,
    keyboard: Keyboard,
    cancel: CancellationToken,
}

struct State {
    stage: SignInStage,
    screen: Screen,
    drawn_at: Instant,
    /// What each of the latest revisions added to the output.
    pieces: VecDeque<String>,
    revision: u32,
    status: Option<RuntimeStatus>,
}

impl State {
    fn add(&mut self, piece: String) {
        self.screen.write(&piece);
        self.drawn_at = Instant::now();
        self.revision += 1;
        let mut kept: usize = self.pieces.iter().map(String::len).sum();
        while kept > BACKLOG_BYTES {
            kept -= self.pieces.pop_front().map_or(kept, |oldest| oldest.len());
        }
        self.pieces.push_back(piece);
    }

    fn reach(&mut self, stage: SignInStage) {
        self.stage = stage;
        self.add(String::new());
    }

    fn is_over(&self) -> bool {
        matches!(self.stage, SignInStage::Ended | SignInStage::Cancelled)
    }

    fn since(&self, revision: u32) -> SignIn {
        let unread = self.revision.saturating_sub(revision) as usize;
        let pieces = self.pieces.iter().skip(self.pieces.len().saturating_sub(unread));
        let is_running = self.stage == SignInStage::Running;
        SignIn {
            stage: self.stage,
            asks: if is_running { self.screen.asks() } else { SignInAsks::default() },
            text: pieces.map(String::as_str).collect(),
            revision: self.revision,
            last_words: (self.stage == SignInStage::Ended).then(|| self.screen.last_words()),
            status: self.status.clone(),
        }
    }
}

impl SignIns {
    /// Joins the runtime's sign-in if one is under way.
    pub async fn start(&self, hub: &Arc<Hub>, runtime: Runtime) -> Result<SignIn> {
        let mut all = self.0.lock().await;
        if let Some(Attempt { state, cancel, .. }) = all.get_mut(&runtime.to_string()) {
            if !cancel.is_cancelled() && !state.borrow().is_over() {
                return Ok(state.borrow().since(0));
            }
            // Two at once would want the same port.
            state.wait_for(State::is_over).await.ok();
        }
        let (session, terminal) = start::start(hub, &runtime).await?;
        terminal.keyboard.resize(screen::COLUMNS, screen::ROWS);
        let (report, state) = watch::channel(State {
            stage: SignInStage::Running,
            screen: Screen::new(),
            drawn_at: Instant::now(),
            pieces: VecDeque::new(),
            revision: 0,
            status: None,
        });
        let (first, cancel) = (state.borrow().since(0), hub.stopping.child_token());
        let attempt = Attempt { state, keyboard: terminal.keyboard, cancel: cancel.clone() };
        all.insert(runtime.to_string(), attempt);
        hub.sessions.spawn(attend(hub.clone(), runtime, session, terminal.output, report, cancel));
        Ok(first)
    }

    pub async fn read(&self, input: ReadSignIn) -> Result<SignIn> {
        let mut state = self.find(&input.runtime).await?.state;
        state.wait_for(|it| Some(it.revision) > input.after || it.is_over()).await.ok();
        Ok(state.borrow().since(input.after.unwrap_or(0)))
    }

    pub async fn type_keys(&self, input: TellSignIn) -> Result<()> {
        self.find(&input.runtime).await?.keyboard.press(input.text.expose());
        Ok(())
    }

    pub async fn answer(&self, input: TellSignIn) -> Result<()> {
        let mut attempt = self.find(&input.runtime).await?;
        if attempt.state.borrow().screen.asks().choices.is_empty() {
            let drawn_at = attempt.state.borrow().drawn_at;
            sleep_until(drawn_at + NEW_FIELD).await;
        }
        let keys = attempt.state.borrow().screen.keys_for(input.text.expose())?;
        for key in keys {
            attempt.state.mark_unchanged();
            attempt.keyboard.press(&key);
            timeout(ECHO_LIMIT, attempt.state.changed()).await.ok();
            sleep(BETWEEN_KEYS).await;
        }
        Ok(())
    }

    /// Returns once the program has gone.
    pub async fn cancel(&self, runtime: &Runtime) {
        let Ok(mut attempt) = self.find(runtime).await else { return };
        attempt.cancel.cancel();
        attempt.state.wait_for(State::is_over).await.ok();
    }

    async fn find(&self, runtime: &Runtime) -> Result<Attempt> {
        self.0.lock().await.get(&runtime.to_string()).cloned().ok_or_else(|| {
            Error::new(Code::WrongState, "No sign-in is under way.", "Start signing in again.")
        })
    }
}

async fn attend(
    hub: Arc<Hub>,
    runtime: Runtime,
    session: Box<dyn Session>,
    output: mpsc::Receiver<String>,
    state: watch::Sender<State>,
    cancel: CancellationToken,
) {
    cancel.run_until_cancelled(timeout(TIME_LIMIT, follow(&hub, &runtime, output, &state))).await;
    session.close().await;
    hub.machine.doubt(&runtime);
    state.send_modify(|state| state.reach(SignInStage::Checking));
    let checked = cancel.run_until_cancelled(hub.machine.check(runtime)).await;
    state.send_modify(|state| {
        state.reach(if checked.is_some() { SignInStage::Ended } else { SignInStage::Cancelled });
        state.status = checked.and_then(logged);
    });
}

/// Returns when the program has gone, or has signed in and stays on for a chat.
async fn follow(
    hub: &Hub,
    runtime: &Runtime,
    mut output: mpsc::Receiver<String>,
    state: &watch::Sender<State>,
) {
    let mut was_chatting = false;
    while let Some(mut piece) = output.recv().await {
        let more = async {
            while let Ok(Some(more)) = timeout(STILL, output.recv()).await {
                piece.push_str(&more);
            }
        };
        // A spinner is never still.
        timeout(STILL * 5, more).await.ok();
        state.send_modify(|state| state.add(piece));

        let is_chatting = state.borrow().screen.is_chatting();
        if is_chatting && !was_chatting {
            let checked = hub.machine.check(runtime.clone()).await;
            if checked.is_ok_and(|status| status.readiness == Readiness::Ready) {
                return;
            }
        }
        was_chatting = is_chatting;
    }
}
