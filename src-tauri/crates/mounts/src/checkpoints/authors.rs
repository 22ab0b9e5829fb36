//! Whose work an edit is, going by what the agents in that folder were doing when it happened.

use std::{collections::HashMap, ffi::OsString, path::Path};

use city_protocol::{Slug, change::Author};
use serde::{Deserialize, Serialize};

use super::edits::Edit;
use crate::walk::COARSE_TICK;

const MILLISECOND: i64 = 1_000_000;
/// How far the clock that dates files may be behind the real one.
const FILE_CLOCK_LAG: i64 = 11 * MILLISECOND;
/// How long after an edit began we may hear of it, from a runtime that does not ask first.
const REPORT_LAG: i64 = 1000 * MILLISECOND;
/// What a look found this shortly before we heard of an edit was that edit, half done.
const HALF_WRITTEN: i64 = 200 * MILLISECOND;
/// A command that ran longer than this left a person the time to save something too.
const BRIEF: i64 = 2000 * MILLISECOND;

/// In nanoseconds since 1970.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Span {
    pub from: i64,
    pub to: i64,
}

impl Span {
    /// The real times at which a file may have been given this one.
    pub fn of_stamp(at: i64) -> Self {
        let tick = if at % (1000 * MILLISECOND) == 0 { COARSE_TICK } else { FILE_CLOCK_LAG };
        Self { from: at, to: at.saturating_add(tick) }
    }

    pub fn within(self, other: Self) -> Option<Self> {
        let (from, to) = (self.from.max(other.from), self.to.min(other.to));
        (from <= to).then_some(Self { from, to })
    }
}

/// Something that an agent does, and that can change files.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Deed {
    /// A tool that changes these whole paths.
    Edit(Vec<OsString>),
    /// A command or another tool, in its own words.
    Command(String),
    /// The start of a program that the owner named, which may do anything before it listens.
    Start,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Act {
    pub deed: Deed,
    pub span: Span,
    /// Whether it was held back until `span` began.
    pub was_held: bool,
}

/// Why an edit is taken to be the agent's, or not.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Cause {
    Agent,
    LongCommand,
    /// Another agent ran a command at the same time.
    Shared(Slug),
    /// The runtime does not say what it does.
    Unreported,
    Another(Slug),
    /// It was open in an office program.
    Open,
    /// It is older than the turn, and came from a place that has no copy.
    MovedIn,
    /// It was written after the last sign of life of a turn that was cut short.
    Later,
    Unknown,
    /// It is a version that came and went within the turn.
    Passing,
}

impl Cause {
    pub fn author(&self) -> Author {
        match self {
            Self::Agent => Author::Agent,
            Self::LongCommand | Self::Shared(_) | Self::Unreported => Author::Unsure,
            _ => Author::Other,
        }
    }

    pub fn is_agent_s(&self) -> bool {
        self.author() != Author::Other
    }

    pub fn evidence(&self) -> Option<String> {
        Some(match self {
            Self::Agent | Self::Unknown => return None,
            Self::LongCommand => "It changed while one of the agent’s commands ran.".to_owned(),
            Self::Shared(other) => format!("“{other}” ran a command at the same moment."),
            Self::Unreported => "It changed while the agent’s program ran.".to_owned(),
            Self::Another(other) => format!("It is the work of “{other}”."),
            Self::Open => "It was open in an office program.".to_owned(),
            Self::MovedIn => {
                "It was moved here from elsewhere, and may be the only copy.".to_owned()
            }
            Self::Passing => "This version was there for a while, and may be yours.".to_owned(),
            Self::Later => "It changed after the turn was cut short.".to_owned(),
        })
    }
}

pub struct Evidence<'a> {
    pub own: &'a [Act],
    /// Those of the turns that ran in the same folder.
    pub others: &'a [(Slug, Vec<Act>)],
    /// Whether the runtime says what it does. If not, the whole turn counts as its doing.
    pub is_reported: bool,
    /// The last sign of life of a turn that was cut short.
    pub last_alive: Option<i64>,
}

/// How strongly some acts point to an edit, the weakest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Sign {
    Start,
    LongCommand,
    BriefCommand,
    Mentioned,
    Named,
}

impl Evidence<'_> {
    /// Gives each edit its cause. They must be in the order in which they were found.
    pub fn judge(&self, edits: &mut [Edit]) {
        let mut next = HashMap::<OsString, Span>::new();
        for edit in edits.iter_mut().rev() {
            let next = next.insert(edit.path.clone(), edit.when);
            edit.cause = self.cause(edit, next);
        }
    }

    /// `next` is when the same path changed again.
    fn cause(&self, edit: &Edit, next: Option<Span>) -> Cause {
        let strongest = |acts: &[Act]| acts.iter().filter_map(|act| act.sign(edit, next)).max();
        let own = strongest(self.own);
        let other =
            self.others.iter().filter_map(|(who, acts)| Some((strongest(acts)?, who))).max();
        match (own, other) {
            _ if self.last_alive.is_some_and(|alive| edit.when.from > alive) => Cause::Later,
            (Some(Sign::Named), _) => Cause::Agent,
            (_, Some((sign, who))) if sign >= Sign::Mentioned && Some(sign) > own => {
                Cause::Another(who.clone())
            }
            _ if edit.cause != Cause::Unknown => edit.cause.clone(),
            (Some(own), Some((sign, who))) if own < Sign::Mentioned || sign >= own => {
                Cause::Shared(who.clone())
            }
            (Some(Sign::Start), _) => Cause::Unreported,
            (Some(Sign::LongCommand), _) => Cause::LongCommand,
            (Some(_), _) => Cause::Agent,
            (None, Some((_, who))) if self.is_reported => Cause::Another(who.clone()),
            (None, _) if self.is_reported => Cause::Unknown,
            (None, _) => Cause::Unreported,
        }
    }
}

impl Act {
    fn sign(&self, edit: &Edit, next: Option<Span>) -> Option<Sign> {
        let Span { from, to } = self.span;
        let is_during =
            edit.when.within(self.span).is_some() && from < edit.seen.to && edit.seen.from < to;
        // Reported late, an edit explains the last change before it, unless one during it does.
        let is_just_before = || {
            matches!(self.deed, Deed::Edit(_))
                && !self.was_held
                && edit.when.within(Span { from: from - REPORT_LAG, to: from }).is_some()
                && (next.is_none_or(|next| next.from > to) || from - edit.seen.to < HALF_WRITTEN)
        };
        if !is_during && !is_just_before() {
            return None;
        }
        match &self.deed {
            Deed::Start => Some(Sign::Start),
            Deed::Edit(paths) => {
                // The folders on the way to a new file are made with it.
                let is_way =
                    edit.before.is_none() || edit.after.is_none() || edit.is_folder_s_date();
                let names = |named: &Path| {
                    edit.path().starts_with(named) || (is_way && named.starts_with(edit.path()))
                };
                paths.iter().any(|named| names(named.as_ref())).then_some(Sign::Named)
            }
            Deed::Command(words) if mentions(words, edit.path()) => Some(Sign::Mentioned),
            Deed::Command(_) if to.saturating_sub(from) <= BRIEF => Some(Sign::BriefCommand),
            Deed::Command(_) => Some(Sign::LongCommand),
        }
    }
}

fn mentions(words: &str, path: &Path) -> bool {
    let Some(name) = path.file_name().and_then(|name| name.to_str()) else { return false };
    let is_edge = |letter: Option<char>| {
        letter.is_none_or(|it| !it.is_alphanumeric() && !matches!(it, '.' | '-' | '_'))
    };
    words.match_indices(name).any(|(at, _)| {
        let [before, after] =
            [words.get(..at), words.get(at + name.len()..)].map(Option::unwrap_or_default);
        is_edge(before.chars().next_back()) && is_edge(after.chars().next())
    })
}
