//! Runs a cited query again, and holds a figure against its result.

use std::collections::{BTreeMap, BTreeSet};

use city_documents::{Amount, Decimal, Point};
use city_protocol::{
    citation::{CitedFile, CitedQuery, Figure},
    table::Answer,
};
use serde_json::Value;

use super::{
    Grounds,
    constants::constants,
    figures::{Verdict, compare},
    following::fingerprint,
    numbers::{POINTS, Written},
    subject::Subject,
};
use crate::Reader;

const MAX_QUERIES: usize = 20;

struct Table {
    columns: Vec<String>,
    rows: Vec<Vec<Value>>,
    /// Whether any row of a file went into it.
    has_source: bool,
    /// Whether it has all the rows that the query finds.
    is_whole: bool,
    sql: String,
    file: Option<CitedFile>,
}

/// Each query is run once, however many figures cite it.
pub struct Results<'a> {
    reader: &'a Reader,
    grounds: &'a Grounds,
    tables: BTreeMap<u32, Result<Table, String>>,
}

impl<'a> Results<'a> {
    pub fn new(reader: &'a Reader, grounds: &'a Grounds) -> Self {
        Self { reader, grounds, tables: BTreeMap::new() }
    }

    pub fn judge(
        &mut self,
        number: u32,
        written: Option<&Written>,
        subject: &Subject,
        figure: &mut Figure,
    ) -> (Verdict, Option<CitedFile>) {
        let (reader, grounds) = (self.reader, self.grounds);
        let Some(query) = grounds.queries.iter().find(|it| it.number == number) else {
            return self.repeated(number, written, figure);
        };
        figure.query = Some(query.clone());
        if self.tables.len() >= MAX_QUERIES && !self.tables.contains_key(&number) {
            return (
                Verdict::Unchecked("it cites more queries than can be run at once".into()),
                None,
            );
        }
        match (&*self.tables.entry(number).or_insert_with(|| run(reader, query)), written) {
            (Err(why), _) => (Verdict::Unchecked(format!("its query no longer runs. {why}")), None),
            (Ok(table), None) => (
                Verdict::Unchecked("no figure in digits stands before it".into()),
                table.file.clone(),
            ),
            (Ok(table), Some(written)) => {
                (table.judge(written, subject, figure), table.file.clone())
            }
        }
    }

    /// Of another agent's query, the author knows only the figures that it was shown.
    fn repeated(
        &self,
        number: u32,
        written: Option<&Written>,
        figure: &mut Figure,
    ) -> (Verdict, Option<CitedFile>) {
        let shown = self.grounds.known.iter().filter_map(|it| {
            let known = it.figure.as_ref()?;
            figure_of(known, number).map(|value| (it, known, value))
        });
        let shown: Vec<_> = shown.collect();
        let shows = |value| {
            written.is_some_and(|it| POINTS.iter().any(|at| it.shows(value, *at).is_some()))
        };
        let same = shown.iter().find(|it| shows(it.2));
        let only = shown.first().filter(|first| shown.iter().all(|it| it.2 == first.2));
        match (same.or(only), written) {
            (Some((citation, known, value)), Some(written)) => {
                figure.query.clone_from(&known.query);
                let point = if written.shows(*value, Point::Comma).is_some() {
                    Point::Comma
                } else {
                    Point::Dot
                };
                let verdict = compare(written, *value, point, figure);
                (
                    verdict.unwrap_or(Verdict::Checked(citation.excerpt.clone())),
                    citation.file.clone(),
                )
            }
            _ if shown.is_empty() => {
                (Verdict::Unsound(format!("its author made no query {number}")), None)
            }
            _ => (
                Verdict::Unsound(format!(
                    "its author was given no such figure from query {number}"
                )),
                None,
            ),
        }
    }
}

fn figure_of(known: &Figure, query: u32) -> Option<Decimal> {
    known.query.as_ref().filter(|it| it.number == query)?;
    known.value.trim_end_matches('%').parse().ok()
}

fn run(reader: &Reader, query: &CitedQuery) -> Result<Table, String> {
    let CitedQuery { agent, input, .. } = query;
    let Answer { columns, rows, more, .. } = reader.query(input).map_err(|it| it.message)?;
    let file = reader.find(&input.path).ok().and_then(|file| {
        let (agent, path, fingerprint) = (agent.clone(), file.name(), fingerprint(&file).ok()?);
        Some(CitedFile { agent, path, place: String::new(), quotation: String::new(), fingerprint })
    });
    let sql = input.sql.as_deref().unwrap_or_default().to_owned();
    Ok(Table {
        has_source: reader.rows_behind(input).map_err(|it| it.message)?.count > 0,
        is_whole: !more && !sql.to_lowercase().contains("limit"),
        columns,
        rows,
        sql,
        file,
    })
}

fn number_in(cell: &Value) -> Option<Decimal> {
    match cell {
        Value::Number(number) => {
            let digits = number.to_string();
            digits.parse().ok().or_else(|| Decimal::from_scientific(&digits).ok())
        }
        Value::String(text) => Amount::read(text, Point::Dot).map(|it| it.value),
        _ => None,
    }
}

impl Table {
    fn judge(&self, written: &Written, subject: &Subject, figure: &mut Figure) -> Verdict {
        let point_for = |value| POINTS.into_iter().find(|it| written.shows(value, *it).is_some());
        let (is_made_up, literals) = constants(&self.sql);
        if is_made_up || !self.has_source {
            return Verdict::Unchecked("its query takes it from no row of a file".into());
        }
        let namings: Vec<_> = self.rows.iter().map(|row| subject.naming(row)).collect();
        let distinct: BTreeSet<_> = namings.iter().collect();
        let is_other_row = |row: usize| {
            distinct.iter().any(|it| it.len() > namings[row].len() && it.is_superset(&namings[row]))
        };
        let is_unclear = |row: usize| distinct.iter().any(|it| subject.may_mean(it, &namings[row]));
        let is_other_column = |row: usize, column: usize| {
            let all = self.columns.iter().zip(&self.rows[row]).filter(|it| it.1.is_number());
            subject.names_other(&self.columns[column], all.map(|it| it.0.as_str()))
        };
        let cells = self.rows.iter().enumerate().flat_map(|(row, cells)| {
            let numbers = cells.iter().map(number_in).enumerate();
            numbers.filter_map(move |(column, value)| Some((row, column, value?)))
        });
        let shown = written.reading(Point::Dot).map_or(Decimal::ZERO, |it| it.0);
        let nearest = cells.min_by_key(|(row, column, value)| {
            let off = value.abs().checked_sub(shown.abs()).map_or(Decimal::MAX, |it| it.abs());
            let elsewhere = (is_other_row(*row), is_unclear(*row), is_other_column(*row, *column));
            (point_for(*value).is_none(), elsewhere, off)
        });
        let count = Decimal::from(self.rows.len());
        let counts_rows = self.rows.len() > 1 && self.is_whole;
        match nearest {
            Some((row, column, value))
                if point_for(value).is_some() || !(counts_rows && shown == count) =>
            {
                let described = self.described(&self.rows[row]);
                match compare(written, value, point_for(value).unwrap_or(Point::Dot), figure) {
                    Some(Verdict::Wrong(_)) if self.rows.len() > 1 && namings[row].is_empty() => {
                        Verdict::Wrong(format!(
                            "{} is not in the result. The nearest is {described}",
                            figure.written
                        ))
                    }
                    Some(verdict) => verdict,
                    None if literals.contains(&value.abs()) => {
                        Verdict::Unchecked("that number is written in the query itself".into())
                    }
                    None if is_other_row(row) => Verdict::Unchecked(format!(
                        "it is in the result, but in another row: {described}"
                    )),
                    None if is_unclear(row) => Verdict::Unchecked(format!(
                        "the words around it name another row too. It is in this one: {described}"
                    )),
                    None if is_other_column(row, column) => Verdict::Unchecked(format!(
                        "it is in the result, but in another column: {described}"
                    )),
                    None => Verdict::Checked(described),
                }
            }
            _ if counts_rows && shown == count => {
                figure.value = count.to_string();
                Verdict::Checked(format!("The result has {count} rows."))
            }
            _ => Verdict::Unsound("the result of its query has no number in it".into()),
        }
    }

    fn described(&self, row: &[Value]) -> String {
        let cells = self.columns.iter().zip(row).map(|(column, cell)| match cell {
            Value::String(text) => format!("{column}: {text}"),
            cell => format!("{column}: {cell}"),
        });
        crate::words::around(&cells.collect::<Vec<_>>().join(", "), 0, super::EXCERPT_CHARS)
    }
}
