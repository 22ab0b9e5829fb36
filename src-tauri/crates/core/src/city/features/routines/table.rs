//! A register as the owner sees it: its rows, its totals and the dates that are near.

use city_documents::{Amount, Decimal, Point};
use city_protocol::register::{Cell, CellState, Column, ColumnKind, Row, Sum, Total, UnreadFile};
use city_rules::routine::{FileState, KnownFile, Standing};
use jiff::{ToSpan, civil::Date, tz::TimeZone};

use super::runs;
use crate::city::features::prelude::*;

/// A date is coming up from this many days before it.
const NOTICE_DAYS: i64 = 14;
/// A deadline stays for this many days after it, for an owner who was away.
const GRACE_DAYS: i64 = 7;

pub struct Table {
    pub rows: Vec<Row>,
    pub unread: Vec<UnreadFile>,
    pub waiting: u32,
    pub totals: Vec<Total>,
}

/// The days that count as soon, written as cells have them.
struct Days([String; 3]);

impl Days {
    fn around(city: &CityView) -> Self {
        let today = TimeZone::system().to_datetime(city.now().into()).date();
        Self([-GRACE_DAYS, 1, NOTICE_DAYS].map(|it| today.saturating_add(it.days()).to_string()))
    }

    fn hold(&self, column: &Column, date: &String) -> bool {
        let Self([past, tomorrow, last]) = self;
        let is_within = match column.holds {
            ColumnKind::Deadline => (past..=last).contains(&date),
            ColumnKind::Date => (tomorrow..=last).contains(&date),
            ColumnKind::Words | ColumnKind::Amount => false,
        };
        is_within && date.parse::<Date>().is_ok()
    }
}

/// The owner's correction, with the place that the agent cited, or else what the agent read.
pub fn cell(file: &KnownFile, column: &Column) -> Cell {
    let read = file.cells.get(&*column.name).cloned().unwrap_or_default();
    let Some(corrected) = file.corrected.get(&*column.name).cloned() else { return read };
    let problem = match file.has_outgrown(&column.name) {
        true => "the file has been read differently since you corrected it".to_owned(),
        false => String::new(),
    };
    Cell { read: read.said(), place: read.place, quotation: read.quotation, problem, ..corrected }
}

fn is_doubtful(file: &KnownFile, column: &str) -> bool {
    match file.corrected.contains_key(column) {
        true => file.has_outgrown(column),
        false => file.cells.get(column).is_some_and(|it| it.state == CellState::NotFound),
    }
}

fn has_row(file: &KnownFile) -> bool {
    file.state == FileState::Filled || !file.cells.is_empty() || !file.corrected.is_empty()
}

/// For each content, the file that is counted: one that was corrected, or else the plainest name.
fn originals(register: &Standing) -> BTreeMap<&str, &String> {
    let mut rows: Vec<_> = register.files.present().filter(|(_, it)| has_row(it)).collect();
    rows.sort_by_key(|(path, file)| (file.corrected.is_empty(), path.len()));
    let known = rows.into_iter().rev().filter(|(_, file)| !file.content.is_empty());
    known.map(|(path, file)| (file.content.as_str(), path)).collect()
}

pub fn of(city: &CityView, register: &Standing) -> Table {
    let (columns, days, originals) =
        (&register.plan.columns, Days::around(city), originals(register));
    let reading =
        register.batch.as_ref().filter(|it| !it.has_begun || runs::is_under_way(city, register));
    let (mut rows, mut unread, mut waiting) = (Vec::new(), Vec::new(), 0);
    let (mut rowless_unread, mut rowless_waiting) = (0, 0);
    for (path, file) in register.files.present() {
        let why = match &file.state {
            FileState::Filled | FileState::Passed => None,
            FileState::Unread(why) => Some(why.clone()),
            FileState::Skipped(why) => Some(format!("the agent passed over it: {why}")),
            FileState::Taken if reading.is_none_or(|it| it.seq != file.batch) => {
                Some("the agent did not fill it in".to_owned())
            }
            FileState::Waiting | FileState::Held | FileState::Taken => {
                waiting += 1;
                None
            }
        };
        if has_row(file) {
            let cells = columns.iter().map(|column| {
                let cell = cell(file, column);
                Cell { soon: days.hold(column, &cell.value), ..cell }
            });
            let original = originals.get(file.content.as_str()).filter(|it| **it != path);
            let copy_of = original.map(|it| it.to_string());
            rows.push(Row { file: path.clone(), cells: cells.collect(), copy_of });
        } else if why.is_some() {
            rowless_unread += 1;
        } else if file.state != FileState::Passed {
            rowless_waiting += 1;
        }
        unread.extend(why.map(|why| UnreadFile { file: path.clone(), why }));
    }
    let rowless = [rowless_unread, rowless_waiting];
    let amounts = columns.iter().enumerate().filter(|(_, it)| it.holds == ColumnKind::Amount);
    let totals = amounts.map(|(index, it)| total(it, index, &rows, rowless)).collect();
    Table { rows, unread, waiting, totals }
}

fn counted(count: usize, one: &str, many: &str) -> Option<String> {
    (count > 0).then(|| format!("{count} {}", if count == 1 { one } else { many }))
}

fn total(column: &Column, index: usize, rows: &[Row], [unread, waiting]: [usize; 2]) -> Total {
    let (mut sums, mut unfound, mut blank, mut copies) = (BTreeMap::new(), 0, 0, 0);
    for (row, cell) in rows.iter().filter_map(|row| Some((row, row.cells.get(index)?))) {
        match Amount::with_point(&cell.value, Point::Dot) {
            _ if row.copy_of.is_some() => copies += 1,
            _ if cell.value.is_empty() => blank += 1,
            Some(Amount { value, .. }) if cell.state != CellState::NotFound => {
                let (sum, rows) = sums.entry(&cell.currency).or_insert((Decimal::ZERO, 0));
                (*sum, *rows) = (*sum + value, *rows + 1);
            }
            _ => unfound += 1,
        }
    }
    let sums = sums.into_iter().map(|(currency, (sum, rows))| Sum {
        amount: sum.to_string(),
        currency: currency.clone(),
        rows,
    });
    let left_out = [
        counted(unfound, "amount that was not found", "amounts that were not found"),
        counted(blank, "row with no amount", "rows with no amount"),
        counted(copies, "copy of another file", "copies of other files"),
        counted(unread, "file that was not read", "files that were not read"),
        counted(waiting, "file that is still to be read", "files that are still to be read"),
    ];
    let left_out = left_out.into_iter().flatten().collect();
    Total { column: column.name.to_string(), sums: sums.collect(), left_out }
}

/// How it stands, once no file waits.
pub fn summary(city: &CityView, register: &Standing) -> Option<String> {
    if register.files.count(&FileState::Waiting) > 0 || runs::is_under_way(city, register) {
        return None;
    }
    let files = || register.files.present().map(|(_, file)| file);
    let columns = || register.plan.columns.iter();
    let doubts = files().map(|file| columns().filter(|it| is_doubtful(file, &it.name)).count());
    let unread = files().filter(|it| !matches!(it.state, FileState::Filled | FileState::Passed));
    let parts = [
        counted(files().filter(|it| has_row(it)).count(), "row", "rows")
            .or(Some("no rows".to_owned())),
        counted(doubts.sum(), "cell to look at", "cells to look at"),
        counted(unread.count(), "file that was not read", "files that were not read"),
    ];
    Some(format!("has {}.", parts.into_iter().flatten().collect::<Vec<_>>().join(", ")))
}

/// A sentence for each date that is near and that the owner has not seen to, the earliest first.
pub fn coming(city: &CityView, register: &Standing) -> BTreeMap<String, String> {
    let (columns, days, mut coming) = (&register.plan.columns, Days::around(city), BTreeMap::new());
    for column in columns {
        for (path, file) in register.files.present() {
            let it = file.corrected.get(&*column.name).or(file.cells.get(&*column.name));
            let Some(it) = it.filter(|it| days.hold(column, &it.value)) else { continue };
            let key = format!("{}:{}:{}", it.value, file.content, column.name);
            let day = it.value.parse::<Date>().map(|it| it.strftime("%-d %B").to_string());
            let name = path.rsplit('/').next().unwrap_or(path);
            let doubt = if it.state == CellState::NotFound { ", not confirmed" } else { "" };
            let said = format!("{}: {} ({name}{doubt}).", column.name, day.unwrap_or_default());
            coming.insert(key, said);
        }
    }
    coming.retain(|key, _| !register.dismissed_dates.contains(key));
    coming
}
