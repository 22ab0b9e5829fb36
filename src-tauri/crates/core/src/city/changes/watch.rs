//! The checkpoint around one turn, taken away from the writer's thread.

use std::{path::PathBuf, time::Duration};

use city_mounts::checkpoints::{Checkpoints, Limits, Running, Turn};
use city_protocol::Result;
use tokio_util::sync::CancellationToken;

use crate::{hub::blocking, logged, now, session::Report};

const BEAT: Duration = Duration::from_secs(1);

/// What to protect, and where the checkpoints are.
pub struct Plan {
    pub folder: PathBuf,
    pub turn: Turn,
}

pub struct Watch {
    checkpoints: Checkpoints,
    running: Running,
}

impl Watch {
    /// A checkpoint that cannot be taken does not hold the turn back, but the owner is told.
    pub async fn begin(plan: Plan, stop: CancellationToken) -> (Option<Self>, Vec<Report>) {
        let stopped = stop.clone();
        let begun = blocking(move || {
            let checkpoints = Checkpoints::open(&plan.folder, Limits::default())?;
            let recovered = logged(checkpoints.recover()).into_iter().flatten();
            let reports: Vec<_> = recovered.map(Report::Changed).collect();
            let running = checkpoints.begin(&plan.turn, &|| stopped.is_cancelled());
            Ok((running.map(|running| Self { checkpoints, running }), reports))
        });
        let (watch, mut reports) = begun.await.unwrap_or_else(|error| (Err(error), Vec::new()));
        let warning = |subject: &str, why: &str| {
            Report::Notice(format!("Changes to {subject} in this turn cannot be undone. {why}"))
        };
        match &watch {
            Ok(watch) => reports.extend(
                (watch.running.unprotected.iter())
                    .map(|(mount, why)| warning(&format!("“{mount}”"), why)),
            ),
            Err(_) if stop.is_cancelled() => {}
            Err(error) => reports.push(warning("files", &error.to_string())),
        }
        (watch.ok(), reports)
    }

    /// Does `work`, and notes all the while that the turn still runs.
    pub async fn during<T>(watch: &mut Option<Self>, work: impl Future<Output = T>) -> T {
        let mut work = std::pin::pin!(work);
        loop {
            match tokio::time::timeout(BEAT, &mut work).await {
                Ok(done) => return done,
                Err(_) => watch.iter().for_each(|watch| watch.running.beat()),
            }
        }
    }

    pub async fn end(self) -> Option<Report> {
        let Self { checkpoints, running } = self;
        let ended: Result<_> = blocking(move || {
            let change = checkpoints.end(running)?;
            logged(checkpoints.tidy(now()));
            Ok(change)
        })
        .await;
        match ended {
            Ok(change) => change.map(Report::Changed),
            Err(error) => {
                Some(Report::Notice(format!("What this turn changed is not known yet. {error}")))
            }
        }
    }
}
