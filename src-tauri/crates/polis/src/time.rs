//! Times as a ledger spells them.

use city_protocol::Time;
use jiff::{Timestamp, civil::DateTime, tz::TimeZone};

/// With no offset it is local, and a day alone is that day's start.
pub fn read(text: &str) -> Option<Time> {
    let text = text.trim().replace('/', "-");
    let local = || text.parse::<DateTime>().ok()?.to_zoned_datetime(TimeZone::system()).ok();
    text.parse::<Timestamp>().ok().or_else(|| Some(local()?.timestamp())).map(Time::from)
}

pub fn local(at: Time) -> String {
    in_zone(at, "%Y-%m-%d %H:%M:%S")
}

pub fn day(at: Time) -> String {
    in_zone(at, "%Y-%m-%d")
}

fn in_zone(at: Time, form: &str) -> String {
    Timestamp::from(at).to_zoned_datetime(TimeZone::system()).strftime(form).to_string()
}

pub fn utc(at: Time, form: &str) -> String {
    Timestamp::from(at).strftime(form).to_string()
}

pub fn with_offset(at: Time) -> String {
    at.to_string().replace('Z', "+00:00")
}

/// The time of a record that gives none.
pub fn or_now(at: Option<Time>) -> Time {
    at.unwrap_or_else(|| Timestamp::now().into())
}
