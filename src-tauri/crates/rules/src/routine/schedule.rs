//! When a routine runs, in whatever time zone the computer is then in.

use std::fmt;

use jiff::{
    SignedDuration, Timestamp, ZonedDateTime,
    civil::{Date, Time},
    tz::TimeZone,
};

use crate::prelude::*;

const DAYS: [&str; 7] =
    ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];
/// Every schedule has a run in any stretch of this many days.
const LONGEST_GAP: usize = 33;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Days {
    /// All day long, each hour.
    Hourly,
    /// Counted from Monday.
    OfWeek(BTreeSet<usize>),
    /// A month that is too short for it has the run on its last day.
    OfMonth(i8),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Schedule {
    pub days: Days,
    pub time: Time,
}

fn days(text: &str) -> Option<Days> {
    let text = text.trim().to_lowercase();
    if ["hour", "hourly", "every hour"].contains(&text.as_str()) {
        return Some(Days::Hourly);
    }
    if let Ok(day) = text.trim_end_matches(['s', 't', 'n', 'd', 'r', 'h']).parse() {
        return (1..=31).contains(&day).then_some(Days::OfMonth(day));
    }
    let mut days = BTreeSet::new();
    for word in text.split([',', ' ']).filter(|word| !["", "and", "every"].contains(word)) {
        days.extend(match word.trim_end_matches('s') {
            "day" | "daily" => 0..7,
            "weekday" => 0..5,
            "weekend" => 5..7,
            word => {
                let day = DAYS.iter().position(|day| word.len() >= 3 && day.starts_with(word))?;
                day..day + 1
            }
        });
    }
    (!days.is_empty()).then_some(Days::OfWeek(days))
}

fn time(text: &str) -> Option<Time> {
    let text = text.replace(' ', "").replace('.', ":").to_uppercase();
    let formats = ["%H:%M", "%H", "%I:%M%p", "%I%p"];
    formats.into_iter().find_map(|format| Time::strptime(format, &text).ok())
}

/// Reads `15`, `:15` or any time of day for its minutes. With nothing, it is on the hour.
fn past_the_hour(text: &str) -> Option<Time> {
    let minute = match text.trim().trim_start_matches(':') {
        "" => 0,
        minutes => minutes.parse().ok().or_else(|| Some(time(text)?.minute()))?,
    };
    Time::new(0, minute, 0, 0).ok()
}

fn refused(field: &str, text: &str, hint: &str) -> Error {
    let text: String = text.chars().take(80).collect();
    Error::new(
        Code::InvalidInput,
        format!("`{field}` was refused: “{text}” is not understood."),
        hint,
    )
    .at(field, format!("“{text}” is not understood."))
}

impl Schedule {
    pub fn read(every: &str, at: &str) -> Result<Self> {
        let hint = "Give `hour`, `day`, `weekday`, days such as `monday, thursday`, a day of the \
                    month, or `file` with a folder.";
        let days = days(every).ok_or_else(|| refused("every", every, hint))?;
        let (time, hint) = match days {
            Days::Hourly => (past_the_hour(at), "Give the minutes past the hour, such as `:15`."),
            _ => (time(at), "Give a time such as `09:00` or `5pm`."),
        };
        Ok(Self { days, time: time.ok_or_else(|| refused("at", at, hint))? })
    }

    /// Its time, as a plan keeps that.
    pub fn at(&self) -> String {
        self.time.strftime(if self.days == Days::Hourly { ":%M" } else { "%H:%M" }).to_string()
    }

    /// A time that the clocks skip runs as much later as they moved, and one that they repeat runs
    /// the first time.
    fn on(&self, date: Date, zone: &TimeZone) -> Option<ZonedDateTime> {
        let runs = match &self.days {
            Days::Hourly => true,
            Days::OfWeek(days) => {
                days.contains(&date.weekday().to_monday_zero_offset().unsigned_abs().into())
            }
            Days::OfMonth(day) => date.day() == date.days_in_month().min(*day),
        };
        zone.to_zoned_datetime(date.to_datetime(self.time)).ok().filter(|_| runs)
    }

    /// The runs around `now`, earliest first.
    pub fn around(&self, now: Timestamp, zone: &TimeZone) -> Vec<ZonedDateTime> {
        let local = zone.to_datetime(now);
        if self.days == Days::Hourly {
            // Hours are counted as they pass, so a change of the clocks adds and drops none.
            let minutes = i64::from(self.time.minute() - local.minute());
            let this = now.as_second() - i64::from(local.second()) + 60 * minutes;
            let runs = (-1..=3).filter_map(|hours| {
                let this = Timestamp::from_second(this).ok()?;
                this.checked_add(SignedDuration::from_hours(hours)).ok()
            });
            return runs.map(|run| run.to_zoned_datetime(zone.clone())).collect();
        }
        let today = local.date();
        let before = std::iter::successors(Some(today), |date| date.yesterday().ok());
        let first = before.take(LONGEST_GAP).last();
        let dates = std::iter::successors(first, |date| date.tomorrow().ok());
        dates.take(3 * LONGEST_GAP).filter_map(|date| self.on(date, zone)).collect()
    }
}

impl fmt::Display for Days {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Hourly => f.pad("hour"),
            Self::OfMonth(day) => day.fmt(f),
            Self::OfWeek(days) if days.len() == 7 => f.pad("day"),
            Self::OfWeek(days) if days.iter().copied().eq(0..5) => f.pad("weekday"),
            Self::OfWeek(days) => {
                let names: Vec<_> = days.iter().filter_map(|&day| DAYS.get(day).copied()).collect();
                f.pad(&names.join(", "))
            }
        }
    }
}
