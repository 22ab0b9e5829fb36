//! Finds the rows of the sheets that go into a query's result.
//!
//! The outermost SELECT is given a further column with the ids of its rows, so that its HAVING and
//! LIMIT count. Any other marks the rows that pass its WHERE.

use std::{
    collections::BTreeSet,
    sync::{Arc, Mutex, PoisonError},
};

use city_documents::{Place, SourceRow};
use rusqlite::{Result, functions::FunctionFlags};

use crate::{
    answering::scalars,
    quoted,
    sql::tokens::{self, Token},
    tables::Tables,
};

const MAX_ROWS: usize = 300;
const COMPOUNDS: [&str; 3] = ["union", "intersect", "except"];
const AFTER_WHERE: [&str; 5] = ["group", "having", "window", "order", "limit"];
const JOINS: [&str; 7] = ["natural", "left", "right", "full", "inner", "outer", "cross"];
const AGGREGATES: [&str; 8] =
    ["sum", "total", "avg", "count", "min", "max", "group_concat", "string_agg"];

/// Each is a table's number among the known ones, and a row's id.
type Marks = BTreeSet<(usize, u32)>;

pub fn of(tables: &Tables, query: &[Token]) -> Result<(Vec<SourceRow>, u32)> {
    let marks = Arc::new(Mutex::new(Marks::new()));
    let marking = marks.clone();
    tables.connection.create_scalar_function("mark", 1, FunctionFlags::SQLITE_UTF8, move |it| {
        note(&it.get::<String>(0)?, &mut marking.lock().unwrap_or_else(PoisonError::into_inner));
        Ok(true)
    })?;
    let (marked, has_column) = marked(tables, query, true);
    let mut statement = tables.connection.prepare(&tokens::written(&marked))?;
    let last = statement.column_count() - 1;
    let (mut rows, mut all) = (statement.query([])?, Marks::new());
    while let Some(row) = rows.next()? {
        if has_column {
            note(&row.get::<_, Option<String>>(last)?.unwrap_or_default(), &mut all);
        }
    }
    all.append(&mut marks.lock().unwrap_or_else(PoisonError::into_inner));

    let source = |(table, row): &(usize, u32)| {
        let table = &tables.known[*table];
        let (about, row) = (&table.about, *row);
        let sql = format!("SELECT * FROM {} WHERE _rowid_ = ?", quoted(&table.name));
        let mut select = tables.connection.prepare_cached(&sql)?;
        let column = about.first_column;
        Ok(SourceRow {
            path: table.path.clone(),
            place: about.sheet.clone().map_or(Place::Line(row), |sheet| Place::Cell {
                sheet,
                row,
                column,
            }),
            columns: about.fields.iter().map(|it| it.name.clone()).collect(),
            cells: select.query_row([row], |found| scalars(found, about.fields.len()))?,
        })
    };
    all.retain(|(table, _)| *table < tables.known.len());
    Ok((all.iter().take(MAX_ROWS).map(source).collect::<Result<_>>()?, all.len() as u32))
}

/// Reads `0:12,1:7`. A row that an outer join did not find has no id.
fn note(list: &str, marks: &mut Marks) {
    let mark = |(table, row): (&str, &str)| table.parse().ok().zip(row.parse().ok());
    marks.extend(list.split(',').filter_map(|it| mark(it.split_once(':')?)));
}

/// With whether a column was added.
fn marked(tables: &Tables, query: &[Token], is_outermost: bool) -> (Vec<Token>, bool) {
    let within = |token: &Token| match token {
        Token::Brackets(inner) => Token::Brackets(marked(tables, inner, false).0),
        other => other.clone(),
    };
    let all: Vec<_> = query.iter().map(within).collect();
    let is_alone = is_outermost && !all.iter().any(|it| it.is(&COMPOUNDS) || it.is(&["distinct"]));
    let (mut done, mut has_column) = (Vec::new(), false);
    for part in all.split_inclusive(|it| it.is(&COMPOUNDS)) {
        let find = |from: usize, words: &[&str]| {
            (from..part.len())
                .find(|at| part[*at].is(words) || part[*at].is(&COMPOUNDS))
                .unwrap_or(part.len())
        };
        let select = find(0, &["select"]);
        let (from, end) = (find(select, &["from"]), find(select, &AFTER_WHERE));
        let condition = find(from, &["where"]).min(end);
        let ids = part
            .get(from..condition)
            .map(|list| ids(tables, &part[..select], list))
            .unwrap_or_default();
        let raw = |sql: String| [Token::Word(sql)];
        done.extend(match (ids.is_empty(), is_alone) {
            (true, _) => part.to_vec(),
            (false, true) => {
                has_column = true;
                let is_grouped =
                    part.iter().any(|it| it.is(&["group"])) || aggregates(&part[select..from]);
                let column =
                    if is_grouped { format!(", group_concat({ids})") } else { format!(", {ids}") };
                [&part[..from], &raw(column), &part[from..]].concat()
            }
            (false, false) => {
                let test = part.get(condition + 1..end).map_or("1".to_owned(), tokens::written);
                let test = format!("WHERE ({test}) AND CASE WHEN {test} THEN mark({ids}) END");
                [&part[..condition], &raw(test), &part[end..]].concat()
            }
        });
    }
    (done, has_column)
}

/// Whether these columns sum rows up, other than in a window or a SELECT of their own.
fn aggregates(tokens: &[Token]) -> bool {
    (0..tokens.len()).any(|at| match &tokens[at..] {
        [name, Token::Brackets(arguments), rest @ ..] if name.is(&AGGREGATES) => {
            let is_scalar = name.is(&["min", "max"]) && arguments.iter().any(|it| it.is(&[","]));
            !is_scalar && !rest.first().is_some_and(|it| it.is(&["over"]))
        }
        [Token::Brackets(inner), ..] => {
            !inner.iter().any(|it| it.is(&["select"])) && aggregates(inner)
        }
        _ => false,
    })
}

/// An expression for the ids of the rows that a FROM joins. `with` is what stands before its SELECT.
fn ids(tables: &Tables, with: &[Token], from: &[Token]) -> String {
    let each = from.split(|it| it.is(&["from", "join", ","])).filter_map(|source| {
        let name = source.first()?.name()?;
        let is_it = |it: &str| it.eq_ignore_ascii_case(name);
        let table = tables.known.iter().position(|it| is_it(&it.name))?;
        let alias = source.iter().skip(1).find(|it| !it.is(&["as"])).filter(|it| !it.is(&JOINS));
        let alias = quoted(alias.and_then(Token::name).unwrap_or(name));
        let is_shadowed = with.iter().filter_map(Token::name).any(is_it);
        (!is_shadowed).then(|| format!("'{table}:' || ifnull({alias}._rowid_, '')"))
    });
    each.collect::<Vec<_>>().join(" || ',' || ")
}
