//! When a routine runs, in whatever time zone the computer is then in.

use std::fmt;

use jiff::{
    Timestamp, ZonedDateTime,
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

fn refused(field: &str, text: &str, hint: &str) -> Error {
    let text: String = text.chars().take(80).collect();
    Error::new(
        Code::InvalidInput,
        format!("`{field}` was refused: “{text}” is not understood."),
        hint,
    )
}

impl Schedule {
    pub fn read(every: &str, at: &str) -> Result<Self> {
        let hint = "Give `day`, `weekday`, days such as `monday, thursday`, or a day of the month.";
        Ok(Self {
            days: days(every).ok_or_else(|| refused("every", every, hint))?,
            time: time(at)
                .ok_or_else(|| refused("at", at, "Give a time such as `09:00` or `5pm`."))?,
        })
    }

    /// A time that the clocks skip runs as much later as they moved, and one that they repeat runs
    /// the first time.
    fn on(&self, date: Date, zone: &TimeZone) -> Option<ZonedDateTime> {
        let runs = match &self.days {
            Days::OfWeek(days) => {
                days.contains(&date.weekday().to_monday_zero_offset().unsigned_abs().into())
            }
            Days::OfMonth(day) => date.day() == date.days_in_month().min(*day),
        };
        zone.to_zoned_datetime(date.to_datetime(self.time)).ok().filter(|_| runs)
    }

    /// The runs on the days around `now`, earliest first.
    pub fn around(&self, now: Timestamp, zone: &TimeZone) -> impl Iterator<Item = ZonedDateTime> {
        let today = zone.to_datetime(now).date();
        let before = std::iter::successors(Some(today), |date| date.yesterday().ok());
        let first = before.take(LONGEST_GAP).last();
        let dates = std::iter::successors(first, |date| date.tomorrow().ok());
        dates.take(3 * LONGEST_GAP).filter_map(move |date| self.on(date, zone))
    }
}

impl fmt::Display for Days {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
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
