//! Claude Code outside a cage, which renews its sign-in in the background.
//!
//! Killed between its request and the answer, it has spent the old token and lost the new one.
//! Closing its input is no cure, since it then waits only two seconds.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use tokio::{
    runtime::Handle,
    time::{sleep, timeout},
};

use super::Process;
use crate::renewal::{LOOK_EVERY, RENEWAL_LIMIT};

/// A process that is starting. If it is dropped, it is killed only once it has finished a renewal.
pub struct Patient(Option<Process>);

impl Patient {
    pub fn new(mut process: Process, renewal_lock: Option<PathBuf>) -> Self {
        process.renewal_lock = renewal_lock;
        Self(Some(process))
    }

    pub fn process(&mut self) -> &mut Process {
        self.0.as_mut().unwrap_or_else(|| unreachable!("it is taken only as it is consumed"))
    }

    pub fn started(mut self) -> Process {
        self.0.take().unwrap_or_else(|| unreachable!("it is taken only as it is consumed"))
    }
}

impl Drop for Patient {
    fn drop(&mut self) {
        let renewing = self.0.take().filter(|it| it.renewal_lock.as_deref().is_some_and(is_held));
        if let (Some(mut process), Ok(tasks)) = (renewing, Handle::try_current()) {
            tasks.spawn(async move { process.finish_renewal().await });
        }
    }
}

impl Process {
    /// Waits while it may be renewing its sign-in.
    pub async fn finish_renewal(&mut self) {
        let Some(lock) = self.renewal_lock.clone().filter(|_| !self.killed) else { return };
        let finished = async {
            while is_held(&lock) && matches!(self.child.try_wait(), Ok(None)) {
                sleep(LOOK_EVERY).await;
            }
        };
        let _ = timeout(RENEWAL_LIMIT, finished).await;
    }
}

/// One that is older was left by a program that died.
fn is_held(lock: &Path) -> bool {
    let touched = lock.metadata().and_then(|it| it.modified());
    touched.is_ok_and(|it| it.elapsed().unwrap_or(Duration::ZERO) < RENEWAL_LIMIT)
}
