//! A date as people write it, and as a workbook counts it.

use std::fmt;

use jiff::{
    SignedDuration,
    civil::{Date, DateTime, Time, date},
};

/// In English, German, French, Spanish, Italian, Portuguese, Dutch, Polish and Swedish.
const MONTHS: [&str; 12] = [
    "january januar jänner janvier enero gennaio janeiro januari stycznia styczeń",
    "february februar février fevrier febrero febbraio fevereiro februari lutego luty",
    "march märz maerz mrz mars marzo março maart mrt marca marzec",
    "april avril abril aprile kwietnia kwiecień",
    "may mai mayo maggio maio mei maja",
    "june juni juin junio giugno junho czerwca czerwiec",
    "july juli juillet julio luglio julho lipca lipiec",
    "august août aout agosto augustus augusti sierpnia sierpień",
    "september septembre septiembre settembre setembro września wrzesień",
    "october oktober octobre octubre ottobre outubro października październik",
    "november novembre noviembre novembro listopada listopad",
    "december dezember décembre decembre diciembre dicembre dezembro grudnia grudzień",
];
/// Words that may stand in a date and say nothing more.
const FILLERS: &str = "st nd rd th er of de del r 年 月 日 mon tue tues wed thu thur thurs fri sat \
    sun monday tuesday wednesday thursday friday saturday sunday";
const SECONDS_A_DAY: f64 = 86_400.0;

/// Which comes first in `03/04/2025`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    DayFirst,
    MonthFirst,
}

impl Order {
    pub fn of_region() -> Self {
        if matches!(crate::region(), "us" | "ph") { Self::MonthFirst } else { Self::DayFirst }
    }

    pub fn other(self) -> Self {
        if self == Self::DayFirst { Self::MonthFirst } else { Self::DayFirst }
    }
}

/// It is shown as `2025-03-14`, or `2025-03-14 15:30:00` if it has a time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Day(pub DateTime);

impl Day {
    /// The whole text as one date. `usual` settles only what the text leaves open.
    pub fn read(text: &str, usual: Order) -> Option<Self> {
        Self::in_order(text, usual).or_else(|| Self::in_order(text, usual.other()))
    }

    /// Only if the text can mean one day.
    pub fn certain(text: &str) -> Option<Self> {
        let day = Self::read(text, Order::DayFirst)?;
        (Self::read(text, Order::MonthFirst) == Some(day)).then_some(day)
    }

    /// Nothing if the text cannot be a date where that order is the custom.
    pub fn in_order(text: &str, order: Order) -> Option<Self> {
        let text = text.trim();
        if !(6..60).contains(&text.len()) {
            return None;
        }
        let (text, time) = match text.split_once(':') {
            None => (text, Time::midnight()),
            Some((before, _)) => {
                let day = before.trim_end_matches(|it: char| it.is_ascii_digit());
                (day.trim_end_matches(['T', ' ', ',']), time(text.get(day.len()..)?)?)
            }
        };
        Some(Self(day(text, order)?.to_datetime(time)))
    }

    /// As in `25/03/14` for 14 March 2025.
    pub fn with_year_first(text: &str) -> Option<Self> {
        let (text, is_mark) = (text.trim(), |it| matches!(it, '/' | '-' | '.'));
        let (year, rest) = text.split_once(is_mark)?;
        let day = rest.split(' ').next()?;
        // `10.2.1` is a version or a clause.
        let is_date = year.len() == 2
            && !day.contains(char::is_alphabetic)
            && (!day.contains('.') || day.len() >= 5);
        let century = if year < "50" { 20 } else { 19 };
        is_date.then(|| Self::in_order(&format!("{century}{text}"), Order::DayFirst))?
    }

    /// Whether that is the custom of the computer's region.
    pub fn is_year_first_usual() -> bool {
        matches!(crate::region(), "jp" | "cn" | "tw" | "kr" | "mn" | "hu" | "lt" | "se")
    }

    pub fn has_time(self) -> bool {
        self.0.time() != Time::midnight()
    }

    /// From a workbook's count of days.
    pub fn of_serial(serial: f64, from_1904: bool) -> Option<Self> {
        // Excel counts a 29 February 1900, which there never was.
        let serial = if !from_1904 && serial < 60.0 { serial + 1.0 } else { serial };
        let seconds = SignedDuration::from_secs((serial * SECONDS_A_DAY).round() as i64);
        epoch(from_1904).checked_add(seconds).ok().filter(|_| serial >= 0.0).map(Self)
    }

    /// Nothing for a day before those that a workbook can count.
    pub fn serial(self, from_1904: bool) -> Option<f64> {
        let serial = self.0.duration_since(epoch(from_1904)).as_secs() as f64 / SECONDS_A_DAY;
        (serial >= if from_1904 { 0.0 } else { 61.0 }).then_some(serial)
    }
}

impl fmt::Display for Day {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (date, time) = (self.0.date(), self.0.time());
        if self.has_time() { write!(out, "{date} {time}") } else { write!(out, "{date}") }
    }
}

fn epoch(from_1904: bool) -> DateTime {
    if from_1904 { date(1904, 1, 1) } else { date(1899, 12, 30) }.at(0, 0, 0, 0)
}

fn day(text: &str, order: Order) -> Option<Date> {
    let numbers: Vec<_> =
        text.split(|it: char| !it.is_ascii_digit()).filter(|it| !it.is_empty()).collect();
    let is_known = |it: char| it.is_alphanumeric() || it.is_whitespace() || "-/.,'".contains(it);
    if !(2..=3).contains(&numbers.len()) || !text.chars().all(is_known) || text.starts_with('-') {
        return None;
    }
    let mut named = None;
    for word in text.split(|it: char| !it.is_alphabetic()).filter(|it| !it.is_empty()) {
        let word = word.to_lowercase();
        if !FILLERS.split(' ').any(|it| it == word) && named.replace(month(&word)?).is_some() {
            return None;
        }
    }
    let small = |text: &str| text.parse::<i8>().ok().filter(|_| text.len() <= 2);
    let (year, month, day) = match (named, &numbers[..]) {
        (Some(month), [year, day]) if year.len() == 4 => (year, month, day),
        (Some(month), [day, year]) => (year, month, day),
        (None, [first, second, third]) => {
            let mark = ['-', '/', '.', '年'].into_iter().find(|mark| text.contains(*mark))?;
            match order {
                _ if mark != '年' && text.trim_end_matches('.').matches(mark).count() < 2 => {
                    return None;
                }
                _ if first.len() == 4 => (first, small(second)?, third),
                // `1.2.10` is a version or a clause.
                _ if mark == '.' && third.len() == 2 && first.len() + second.len() < 4 => {
                    return None;
                }
                Order::MonthFirst if mark != '.' || small(second)? > 12 => {
                    (third, small(first)?, second)
                }
                _ => (third, small(second)?, first),
            }
        }
        _ => return None,
    };
    let year = match (year.len(), year.parse::<i16>().ok()?) {
        (2, year @ ..50) => 2000 + year,
        (2, year) => 1900 + year,
        (4, year @ 1500..) => year,
        _ => return None,
    };
    Date::new(year, month, small(day)?).ok()
}

/// From its name, or three letters or more of it.
fn month(word: &str) -> Option<i8> {
    let has = |names: &str| names.split(' ').any(|name| name.starts_with(word));
    let mut fitting = (1..).zip(MONTHS).filter(|(_, names)| has(names)).map(|(number, _)| number);
    fitting.next().filter(|_| word.chars().count() >= 3 && fitting.next().is_none())
}

/// As the clock showed it: a zone and parts of a second are passed over.
fn time(text: &str) -> Option<Time> {
    let end = text.find(|it: char| !it.is_ascii_digit() && it != ':').unwrap_or(text.len());
    let (clock, rest) = text.split_at(end);
    let numbers: Vec<i8> = clock.split(':').map(|it| it.parse().ok()).collect::<Option<_>>()?;
    let (hour, minute, second) = match numbers[..] {
        [hour, minute] => (hour, minute, 0),
        [hour, minute, second] => (hour, minute, second),
        _ => return None,
    };
    let word: String = rest.chars().filter(|it| it.is_alphabetic()).collect();
    let hour = match word.to_lowercase().as_str() {
        "am" => hour % 12,
        "pm" => hour % 12 + 12,
        "" | "z" | "utc" | "gmt" | "uhr" | "h" => hour,
        _ => return None,
    };
    Time::new(hour, minute, second, 0).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dates_are_read_as_people_write_them() {
        let texts = "2025-03-14|14/3/2025|3/14/25|14.03.25|14. März 2025|March 14th, 2025|\
            14-Mar-25|Fri, 14 Mar 2025|14 de marzo de 2025|2025年3月14日|2025/03/14 00:00";
        for text in texts.split('|') {
            assert_eq!(Day::certain(text).expect(text).to_string(), "2025-03-14");
        }
        for text in ["2025-03-14T15:30:00.5+01:00", "3/14/2025 3:30 PM"] {
            assert_eq!(Day::certain(text).unwrap().to_string(), "2025-03-14 15:30:00");
        }
        for text in ["03/04/2025", "31/02/2025", "1.2.10", "Mayor 1 2025", "12-34-56", "1,234.56"] {
            assert_eq!(Day::certain(text), None, "{text}");
        }
        assert_eq!(Day::read("03/04/2025", Order::MonthFirst), Day::certain("2025-03-04"));
        assert_eq!(Day::certain("03.04.2025"), Day::certain("2025-04-03"));
    }

    #[test]
    fn a_workbook_counts_from_1900_or_from_1904() {
        let day = Day::certain("2025-03-14 12:00").unwrap();
        for (serial, from_1904) in [(45_730.5, false), (44_268.5, true)] {
            assert_eq!(day.serial(from_1904), Some(serial));
            assert_eq!(Day::of_serial(serial, from_1904), Some(day));
        }
    }
}
