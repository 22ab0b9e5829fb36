//! Runs a cited query again, and holds a figure against its result.

use std::{collections::BTreeMap, sync::LazyLock};

use city_documents::{Amount, Decimal, Point};
use city_protocol::{
    citation::{CitedFile, CitedQuery, Figure},
    table::Answer,
};
use regex::Regex;
use serde_json::Value;

use super::{
    Grounds,
    figures::{Verdict, compare},
    following::fingerprint,
    numbers::{self, POINTS, Written},
};
use crate::{Reader, words::run_together};

const MAX_QUERIES: usize = 20;

static SQL: LazyLock<Regex> = LazyLock::new(|| {
    let quoted = r#"'(?:[^']|'')*'|"(?:[^"]|"")*"|`[^`]*`|\[[^\]]*\]|--[^\n]*|/\*(?s:.*?)\*/"#;
    Regex::new(&format!(r"{quoted}|[0-9]*\.?[0-9]+\w*|\w+|[-+/%|<>=(),*]"))
        .expect("the pattern is valid")
});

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

    /// `lead` is the line up to the mark.
    pub fn judge(
        &mut self,
        number: u32,
        written: Option<&Written>,
        lead: &str,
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
            (Ok(table), Some(written)) => (table.judge(written, lead, figure), table.file.clone()),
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
    fn judge(&self, written: &Written, lead: &str, figure: &mut Figure) -> Verdict {
        let point_for = |value| POINTS.into_iter().find(|it| written.shows(value, *it).is_some());
        let (is_made_up, literals) = constants(&self.sql);
        if is_made_up || !self.has_source {
            return Verdict::Unchecked("its query takes it from no row of a file".into());
        }
        // "Acme was paid 500" is about Acme's row, whichever other row has 500 in it.
        let lead = run_together(lead);
        let is_named = |row: &&Vec<Value>| {
            let labels = row.iter().filter(|it| number_in(it).is_none()).filter_map(Value::as_str);
            labels.map(run_together).any(|label| label.len() > 2 && lead.contains(&label))
        };
        let cells = self
            .rows
            .iter()
            .flat_map(|row| row.iter().filter_map(number_in).map(move |value| (row, value)));
        let has_named = self.rows.iter().any(|row| is_named(&row));
        let shown = written.reading(Point::Dot).map_or(Decimal::ZERO, |it| it.0);
        let nearest = cells.min_by_key(|(row, value)| {
            let off = value.abs().checked_sub(shown.abs()).map_or(Decimal::MAX, |it| it.abs());
            (point_for(*value).is_none(), has_named && !is_named(row), off)
        });
        let count = Decimal::from(self.rows.len());
        let counts_rows = self.rows.len() > 1 && self.is_whole;
        match nearest {
            Some((row, value))
                if point_for(value).is_some() || !(counts_rows && shown == count) =>
            {
                let described = self.described(row);
                match compare(written, value, point_for(value).unwrap_or(Point::Dot), figure) {
                    Some(Verdict::Wrong(_)) if self.rows.len() > 1 && !is_named(&row) => {
                        Verdict::Wrong(format!(
                            "{} is not in the result. The nearest is {described}",
                            figure.written
                        ))
                    }
                    Some(verdict) => verdict,
                    None if literals.contains(&value.abs()) => {
                        Verdict::Unchecked("that number is written in the query itself".into())
                    }
                    None if has_named && !is_named(&row) => Verdict::Unchecked(format!(
                        "it is in the result, but in another row: {described}"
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

/// Whether a query makes a number from nothing, as `1700 + 50` does, and the numbers that are
/// written in what it selects.
fn constants(sql: &str) -> (bool, Vec<Decimal>) {
    const SILENT: &str =
        "distinct all case when then else end null and or not is real integer numeric text";
    const ENDS: &str = "from where group order limit union except intersect having";
    /// One column of a SELECT, as far as it has been read.
    #[derive(Default)]
    struct Column {
        depth: usize,
        has_number: bool,
        has_source: bool,
    }
    let tokens = SQL.find_iter(sql).map(|it| it.as_str().to_lowercase());
    let tokens: Vec<_> =
        tokens.filter(|it| !it.starts_with("--") && !it.starts_with("/*")).collect();
    let (mut open, mut depth) = (Vec::<Column>::new(), 0_usize);
    let (mut is_made_up, mut literals) = (false, Vec::new());
    for (at, token) in tokens.iter().map(String::as_str).chain([")"]).enumerate() {
        let is_in = |list: &str| list.split(' ').any(|it| it == token);
        let before = at.checked_sub(1).and_then(|at| tokens.get(at)).map_or("", String::as_str);
        let after = tokens.get(at + 1).map_or("", String::as_str);
        if let Some(column) = open.pop_if(|it| it.depth == depth && (is_in(ENDS) || is_in(", )"))) {
            is_made_up |= column.has_number && !column.has_source;
            open.extend((token == ",").then(|| Column { depth, ..Column::default() }));
        }
        let number = numbers::value(token.trim_matches('\''), Point::Dot);
        match (token, number) {
            ("(", _) => depth += 1,
            (")", _) => depth = depth.saturating_sub(1),
            ("select", _) => open.push(Column { depth, ..Column::default() }),
            ("values", _) => is_made_up |= after == "(",
            (_, Some(number)) => {
                let Some(column) = open.last_mut() else { continue };
                // `SELECT 1` only asks whether there is a row, and the 2 of `round(x, 2)` is no amount.
                column.has_number |= number > Decimal::ONE || number.scale() > 0;
                let is_setting =
                    before == "," && after == ")" && depth > column.depth && number < Decimal::TEN;
                let is_flag = matches!(before, "then" | "else") && number <= Decimal::ONE;
                literals.extend((!is_setting && !is_flag).then_some(number));
            }
            _ => {
                let is_name = !token.starts_with('\'')
                    && !is_in(SILENT)
                    && !is_in(", * as - + / % | < > =")
                    && after != "(";
                // A name that follows `AS`, or a whole expression, is only what the column is called.
                let is_alias = before == "as"
                    || before == ")"
                    || numbers::value(before.trim_matches('\''), Point::Dot).is_some();
                if token == "count" || (is_name && !is_alias) {
                    open.iter_mut().for_each(|column| column.has_source = true);
                }
            }
        }
    }
    (is_made_up, literals)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_that_no_column_gives_is_made_up() {
        for sql in [
            "SELECT 1750",
            "SELECT 1700 + 50 total FROM sheet",
            "SELECT round(17.5 * 100, 2) AS amount, supplier FROM sheet",
            "SELECT t FROM (SELECT max('1750') AS t FROM sheet)",
            "WITH x(t) AS (VALUES (1750)) SELECT t FROM x, sheet",
        ] {
            assert!(constants(sql).0, "{sql}");
        }
        for sql in [
            "SELECT 'Total', round(sum(\"Net amount\") * 1.19, 2) FROM sheet WHERE year = 2024",
            "SELECT 100.0 * count(*) / (SELECT count(*) FROM sheet) FROM sheet LIMIT 5",
            "SELECT 12 * rent, 5 + fee FROM sheet WHERE EXISTS (SELECT 1 FROM other)",
        ] {
            assert!(!constants(sql).0, "{sql}");
        }
        assert_eq!(constants("SELECT sum(a) * 0 + 1750 FROM sheet").1, [0.into(), 1750.into()]);
    }
}
