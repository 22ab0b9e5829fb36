//! The time, as a city's writer reads it. A test gives it a clock that moves only when it is told.

use std::sync::Mutex;

use jiff::{Timestamp, civil::Date, tz::TimeZone};

use crate::prelude::*;

/// A wait for a time of day is cut into these, since the steady clock stops while a laptop sleeps.
pub const GLANCE: Duration = Duration::from_secs(60);

/// By default, the system's.
#[derive(Clone, Default)]
pub struct Clock {
    stopped: Option<Arc<Mutex<(Instant, Timestamp)>>>,
}

impl Clock {
    fn stopped(&self) -> Option<(Instant, Timestamp)> {
        self.stopped.as_ref().map(|at| *locked(at))
    }

    pub fn instant(&self) -> Instant {
        self.stopped().map_or_else(Instant::now, |(instant, _)| instant)
    }

    pub fn timestamp(&self) -> Timestamp {
        self.stopped().map_or_else(Timestamp::now, |(_, timestamp)| timestamp)
    }

    pub fn now(&self) -> Time {
        self.timestamp().into()
    }

    pub fn today(&self) -> Date {
        self.timestamp().to_zoned_datetime(TimeZone::system()).date()
    }

    pub fn since(&self, earlier: Instant) -> Duration {
        self.instant().saturating_duration_since(earlier)
    }

    /// When to look whether `due` has come.
    pub fn next_glance_at(&self, due: Time) -> Instant {
        let left = self.timestamp().duration_until(due.into());
        self.instant() + GLANCE.min(left.try_into().unwrap_or_default())
    }
}

#[cfg(test)]
impl Clock {
    pub fn stopped_at(at: Timestamp) -> Self {
        Self { stopped: Some(Arc::new(Mutex::new((Instant::now(), at)))) }
    }

    pub fn advance(&self, by: Duration) {
        let mut at = self.stopped.as_ref().unwrap().lock().unwrap();
        *at = (at.0 + by, at.1 + by);
    }
}
