//! Times as a ledger spells them.

use city_protocol::Time;
use jiff::{Timestamp, civil::DateTime, fmt::strtime::BrokenDownTime, tz::TimeZone};

/// Those in which the day cannot be taken for the month.
const DAYS: [&str; 7] =
    ["%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%d %B %Y", "%d %b %Y", "%B %d, %Y", "%b %d, %Y"];

fn as_iso(text: &str) -> Option<String> {
    DAYS.iter().find_map(|form| {
        let (parts, length) = BrokenDownTime::parse_prefix(form, text).ok()?;
        let day = parts.to_date().ok().filter(|day| day.year() >= 1000)?;
        let hour = text.get(length..)?.to_uppercase().replace("UTC", "Z").replace(' ', "");
        let gap = if hour.is_empty() || hour.starts_with('T') { "" } else { "T" };
        Some(format!("{day}{gap}{hour}"))
    })
}

/// With no offset it is local, and a day alone is that day's start.
pub fn read(text: &str) -> Option<Time> {
    let text = as_iso(text.trim())?;
    let local = || text.parse::<DateTime>().ok()?.to_zoned_datetime(TimeZone::system()).ok();
    text.parse::<Timestamp>().ok().or_else(|| Some(local()?.timestamp())).map(Time::from)
}

/// The same, but a day with no hour lasts until its end.
pub fn deadline(text: &str) -> Option<Time> {
    let end_of = |day: &str| read(&format!("{day} 23:59:59"));
    end_of(text).or_else(|| read(text)).or_else(|| end_of(text.split(' ').next()?))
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
