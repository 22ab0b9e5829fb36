//! `chronicle.md`. Its times are in UTC, so that a line reads the same on every computer.

use std::{collections::HashMap, fmt};

use city_protocol::Time;
use city_rules::text::one_line;
use jiff::Timestamp;

use crate::time;

#[derive(Debug, Clone, PartialEq)]
pub struct Line {
    pub at: Time,
    pub citizen: String,
    pub verb: String,
    /// A file of the ledger, without `.md`.
    pub link: Option<String>,
    pub note: String,
}

impl Line {
    pub fn read(text: &str) -> Option<Self> {
        let fields: Vec<_> = text.strip_prefix("- ")?.splitn(5, '|').map(str::trim).collect();
        let [at, citizen, verb, ref rest @ ..] = fields[..] else { return None };
        let given = |n: usize| rest.get(n).copied().filter(|it| *it != "-").unwrap_or_default();
        let link = given(0).trim_matches(['[', ']']);
        Some(Self {
            at: format!("{at}Z")
                .parse::<Timestamp>()
                .ok()
                .map(Time::from)
                .or_else(|| time::read(at))?,
            citizen: citizen.to_owned(),
            verb: verb.to_owned(),
            link: (!link.is_empty()).then(|| link.to_owned()),
            note: given(1).to_owned(),
        })
    }
}

impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let field = |text: &str| one_line(text).replace('|', "/");
        let link = self.link.as_ref().map_or("-".to_owned(), |link| format!("[[{}]]", field(link)));
        let note = Some(one_line(&self.note)).filter(|note| !note.is_empty());
        let (at, note) = (time::utc(self.at, "%Y-%m-%d %H:%M"), note.as_deref().unwrap_or("-"));
        write!(f, "- {at} | {} | {} | {link} | {note}", field(&self.citizen), field(&self.verb))
    }
}

/// Those of `lines` that `others` do not account for. Two equal lines are two deeds.
fn beyond<'a>(
    lines: impl Iterator<Item = &'a str>,
    others: impl Iterator<Item = &'a str>,
) -> Vec<&'a str> {
    let mut counts = HashMap::<_, i32>::new();
    others.for_each(|line| *counts.entry(line).or_default() += 1);
    let is_extra = |line: &&'a str| {
        let count = counts.entry(*line).or_default();
        *count -= 1;
        *count < 0
    };
    lines.filter(is_extra).collect()
}

/// The lines of a file that the journal does not hold.
pub fn unknown(text: &str, known: &[String]) -> Vec<String> {
    let lines = beyond(text.lines().map(str::trim_end), known.iter().map(String::as_str));
    lines.into_iter().filter(|line| Line::read(line).is_some()).map(str::to_owned).collect()
}

/// The file with every line that the journal holds. Nothing is taken out of it.
pub fn over(known: &[String], was: Option<&str>) -> String {
    let head = || {
        let now = Timestamp::now().to_zoned_datetime(jiff::tz::TimeZone::UTC);
        let period = format!("{}-Q{}", now.year(), (now.month() + 2) / 3);
        format!(
            "---\nfile_type: chronicle\nrollover_policy: quarterly\ncurrent_period: {period}\n---\n\n"
        )
    };
    let was = was.map_or_else(head, str::to_owned);
    let time_of = |line: &str| Line::read(line).map(|line| line.at);
    let mut missing = beyond(known.iter().map(String::as_str), was.lines().map(str::trim_end));
    if missing.is_empty() && was.ends_with('\n') {
        return was;
    }
    missing.sort_by_cached_key(|line| time_of(line));
    let (mut missing, mut lines) = (missing.into_iter().peekable(), Vec::new());
    for line in was.lines() {
        lines.extend(std::iter::from_fn(|| missing.next_if(|it| time_of(it) < time_of(line))));
        lines.push(line);
    }
    lines.extend(missing);
    lines.join("\n") + "\n"
}
