//! Passes on to the writer what a runtime says and does.

use city_runtimes::{Doing, Progress, Session, Terminal, TurnEnd};
use tokio::{
    sync::mpsc,
    time::{Instant, sleep_until},
};
use tokio_util::task::AbortOnDropHandle;

use super::{Awakening, Order, Report};
use crate::{city::Recorder, prelude::*};

/// Streamed text is gathered for this long, so that a fast model cannot flood the window.
const GATHER_TEXT: Duration = Duration::from_millis(40);

/// What a turn has reported and the writer is not told, or not yet.
struct Heard<'a> {
    recorder: Option<&'a Recorder>,
    text: String,
    lingers: bool,
}

impl Awakening {
    pub(super) fn show(&self, mut terminal: Terminal) -> AbortOnDropHandle<()> {
        let (writer, agent) = (self.writer.clone(), self.agent.clone());
        AbortOnDropHandle::new(tokio::spawn(async move {
            let mut pieces = Vec::new();
            while terminal.output.recv_many(&mut pieces, usize::MAX).await > 0 {
                let report = Report::Output(pieces.drain(..).collect());
                writer.report(agent.clone(), report).await;
                tokio::time::sleep(GATHER_TEXT).await;
            }
        }))
    }

    /// Also says whether the turn left a program running.
    pub(super) async fn turn(
        &self,
        session: &mut dyn Session,
        order: &Order,
        recorder: Option<&Recorder>,
    ) -> (Result<TurnEnd>, bool) {
        let (progress, mut reported) = mpsc::channel(64);
        let mut turn = session.turn(&order.plan.prompt, progress, order.stop.clone());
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
}
