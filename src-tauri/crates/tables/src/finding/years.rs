//! Tells whether the year comes first in a column of dates such as `25/03/14`.

use std::collections::{BTreeSet, HashMap};

use city_documents::{Customs, Datum, Day};

use super::{
    Row,
    sense::{Kind, Sense, kind_of},
};

/// Dates lie close together in the right reading. In the wrong one, each day is another year.
const CLOSER: i64 = 3;
/// Payments and contracts keep to these days, which must not pass for a year.
const ROUND_DAYS: [i16; 4] = [1, 15, 30, 31];
/// The days of whole months, taken for years, would make a series twice as long as this.
const SERIES_HOURS: i64 = 15 * 365 * 24;
const QUARTER_HOURS: i64 = 93 * 24;

/// The reading that was not taken, where the column does not prove either.
pub struct Other {
    pub has_year_first: bool,
    pub days: Vec<Option<Day>>,
}

/// Puts the year first in `senses`, if more speaks for that.
pub fn settle(
    heading: &str,
    (rows, at): (&[Row], usize),
    senses: &mut [Sense],
    customs: Customs,
) -> Option<Other> {
    let letters: String = heading.to_lowercase().chars().filter(|it| it.is_alphabetic()).collect();
    let says = |forms: &[&str]| forms.iter().any(|it| letters.contains(it));
    let is_told = says(&["yymmdd", "jjmmtt", "aammjj", "aammdd", "年月日"]);
    let is_denied = says(&["mmyy", "ddyy", "mmjj", "mmaa"]) || customs.day_first == Some(true);
    if !is_told && (is_denied || kind_of(senses.iter().copied()) != Kind::Day) {
        return None;
    }
    let (mut known, mut firsts) = (HashMap::new(), Vec::with_capacity(rows.len()));
    let (mut first, mut lasts) = (Vec::new(), [Vec::new(), Vec::new()]);
    for (row, sense) in rows.iter().zip(&*senses) {
        let Datum::Text(text) = row.cell(at) else {
            firsts.push(None);
            continue;
        };
        let day = *known.entry(&**text).or_insert_with(|| Day::with_year_first(text));
        let readings = if let Sense::Day(days) = sense { *days } else { [None; 2] };
        match day {
            Some(day) => {
                first.push(day);
                lasts.iter_mut().zip(readings).for_each(|(all, it)| all.extend(it));
            }
            // `14/03/2025` and `3/14/25` show the column's custom. `2025-03-14` does not.
            None if readings != [None; 2] && !is_told && ends_in_year(text) => return None,
            None => {}
        }
        firsts.push(day);
    }
    let lasts: Vec<_> = lasts.iter().filter(|it| it.len() == first.len()).collect();
    if first.is_empty() || lasts.iter().all(|it| **it == first) && !lasts.is_empty() {
        return None;
    }
    let is_proved = is_told || lasts.is_empty();
    let last_span = lasts.iter().map(|it| span(it)).min().unwrap_or_default();
    let is_last_sorted = lasts.iter().any(|it| is_sorted(it));
    let years = || first.iter().map(|it| it.0.year() % 100);
    let is_first = match () {
        () if is_proved => true,
        () if last_span * CLOSER < span(&first) => return None,
        () if span(&first) * CLOSER < last_span => {
            let days: BTreeSet<_> = first.iter().map(|it| (it.0.month(), it.0.day())).collect();
            let is_round = years().all(|it| ROUND_DAYS.contains(&it));
            let is_in_order = is_last_sorted && (is_yearly(&first) || !is_sorted(&first));
            let is_payday = last_span < SERIES_HOURS && lasts.iter().any(|it| is_series(it));
            let is_open = is_round || days.len() < 3 || is_in_order || is_payday;
            (is_sorted(&first) && !is_last_sorted) || !is_open || Day::is_year_first_usual()
        }
        () => Day::is_year_first_usual(),
    };
    if !is_first {
        return Some(Other { has_year_first: true, days: firsts });
    }
    let each = senses.iter_mut().zip(firsts).map(|(sense, day)| {
        match std::mem::replace(sense, day.map_or(*sense, |day| Sense::Day([Some(day); 2]))) {
            Sense::Day([one, other]) => one.or(other).filter(|_| day.is_some()),
            _ => None,
        }
    });
    let days = each.collect();
    (!is_proved).then_some(Other { has_year_first: false, days })
}

fn ends_in_year(text: &str) -> bool {
    let first = text.trim().split(|it: char| !it.is_ascii_digit()).next().unwrap_or_default();
    first.len() < 4 && !text.split(':').next().unwrap_or_default().contains(char::is_alphabetic)
}

/// In hours.
fn span(days: &[Day]) -> i64 {
    let ends = days.iter().min().zip(days.iter().max());
    ends.map_or(0, |(first, last)| last.0.duration_since(first.0).as_hours())
}

fn is_sorted(days: &[Day]) -> bool {
    days.is_sorted() || days.iter().rev().is_sorted()
}

/// Whether no quarter is without one, as with a rent or a wage.
fn is_series(days: &[Day]) -> bool {
    let mut days = days.to_vec();
    days.sort_unstable();
    days.windows(2).all(|pair| span(pair) <= QUARTER_HOURS)
}

/// Days in a row of one month are, read the other way, the same day in each of several years.
fn is_yearly(days: &[Day]) -> bool {
    days.windows(2)
        .all(|it| it[0].0.month() == it[1].0.month() && it[0].0.day().abs_diff(it[1].0.day()) == 1)
}
