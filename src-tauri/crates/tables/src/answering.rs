//! Runs a query, or describes the tables.

use city_documents::{Found, Query, Scalar, Unanswered, as_shown};
use rusqlite::{Row, types::ValueRef};

use crate::{
    quoted, refused, sources,
    sql::{blanks, exact, tokens, traps},
    store::Field,
    tables::{Known, Tables},
};

const MAX_ROWS: usize = 1_000;
const MAX_BYTES: usize = 32 << 10;
const MAX_NOTES: usize = 30;

pub fn answer(query: &Query) -> Result<Found, Unanswered> {
    let Some(sql) = &query.sql else { return describe(&Tables::open(&query.files, |_| true)?) };
    let too_deep = || refused("its brackets are nested too deeply", "Write it more simply.");
    let asked = tokens::read(sql).ok_or_else(too_deep)?;
    let names: Vec<_> = tokens::all(&asked).into_iter().filter_map(|it| it.name()).collect();
    let is_named = |table: &str| names.iter().any(|it| it.eq_ignore_ascii_case(table));
    let tables = Tables::open(&query.files, is_named)?;
    let refusal = |cause| tables.refusal(&cause);

    // As it was written, so that its faults and its columns are named in the writer's words.
    let written = tables.connection.prepare(sql).map_err(refusal)?;
    if !written.readonly() || !asked.first().is_some_and(|it| it.is(&["select", "with", "values"]))
    {
        return Err(refusal(rusqlite::Error::MultipleStatement));
    }
    let columns = written.column_names().map(str::to_owned).collect();
    let read = tables.read();
    let fields = Vec::from_iter(read.iter().flat_map(|(_, fields)| fields.clone()));
    traps::refuse(&asked, &fields)?;
    let notes = read.iter().flat_map(|(table, fields)| notes(table, fields.iter().copied()));
    let mut found = Found { columns, notes: notes.collect(), ..Found::default() };

    let exact = blanks::rewritten(&exact::rewritten(&asked), &fields);
    if query.wants_sources {
        found.sources = sources::of(&tables, &exact).map_err(refusal)?;
        return Ok(found);
    }
    let mut statement = tables.connection.prepare(&tokens::written(&exact)).map_err(refusal)?;
    let (mut rows, mut bytes) = (statement.query([]).map_err(refusal)?, 0);
    while !found.more
        && let Some(row) = rows.next().map_err(refusal)?
    {
        found.add(scalars(row, found.columns.len()).map_err(refusal)?, &mut bytes);
    }
    found.notes.extend(tables.gaps.notes());
    Ok(found.finish("Sum or filter them, or page with LIMIT and OFFSET."))
}

fn describe(tables: &Tables) -> Result<Found, Unanswered> {
    let columns = ["table", "column", "type", "example"].map(str::to_owned).to_vec();
    let (mut found, mut bytes) = (Found { columns, ..Found::default() }, 0);
    for table in &tables.known {
        let name = quoted(&table.name);
        found.notes.push(format!("{name} in {}: {}", table.path, table.about.summary));
        for field in &table.about.fields {
            let column = quoted(&field.name);
            let sql = format!("SELECT (SELECT {column} FROM {name} WHERE {column} NOTNULL)");
            let example = tables.connection.query_row(&sql, [], |row| scalars(row, 1));
            let example =
                example.map_err(|cause| tables.refusal(&cause))?.into_iter().map(|it| match it {
                    Scalar::Text(text) => Scalar::Text(text.chars().take(40).collect()),
                    other => other,
                });
            let kind = match &field.currencies[..] {
                [one] => format!("{} ({one})", field.type_name()),
                _ => field.type_name().to_owned(),
            };
            let texts = [table.name.clone(), field.name.clone(), kind].map(Scalar::Text);
            found.add(texts.into_iter().chain(example).collect(), &mut bytes);
        }
    }
    found.notes.extend(tables.known.iter().flat_map(|it| notes(it, it.about.fields.iter())));
    Ok(found.finish("Describe one file at a time."))
}

fn notes<'a>(table: &'a Known, fields: impl Iterator<Item = &'a Field>) -> Vec<String> {
    let all = table.about.notes.iter().chain(fields.flat_map(|field| &field.notes));
    all.map(|note| format!("{}: {note}", quoted(&table.name))).collect()
}

trait Filling {
    fn add(&mut self, row: Vec<Scalar>, bytes: &mut usize);
    fn finish(self, hint: &str) -> Self;
}

impl Filling for Found {
    fn add(&mut self, row: Vec<Scalar>, bytes: &mut usize) {
        let size = |it: &Scalar| if let Scalar::Text(text) = it { text.len() + 3 } else { 8 };
        *bytes += row.iter().map(size).sum::<usize>();
        self.more |= self.rows.len() == MAX_ROWS || *bytes > MAX_BYTES;
        self.rows.extend((!self.more).then_some(row));
    }

    fn finish(mut self, hint: &str) -> Self {
        if self.notes.len() > MAX_NOTES + 1 {
            let more = self.notes.drain(MAX_NOTES..).count();
            self.notes.push(format!("There are {more} more notes like these."));
        }
        let shown = self.rows.len();
        self.notes
            .extend(self.more.then(|| format!("Only the first {shown} rows are given. {hint}")));
        self
    }
}

pub fn scalars(row: &Row, count: usize) -> rusqlite::Result<Vec<Scalar>> {
    let scalar = |at| {
        Ok(match row.get_ref(at)? {
            ValueRef::Null => Scalar::Null,
            ValueRef::Integer(whole) => Scalar::Whole(whole),
            // Its cents are the 16th digit.
            ValueRef::Real(real) if real.abs() >= 1e13 => Scalar::Number(real),
            ValueRef::Real(real) => match as_shown(real) {
                real if real.fract() == 0.0 => Scalar::Whole(real as i64),
                real => Scalar::Number(real),
            },
            ValueRef::Text(bytes) | ValueRef::Blob(bytes) => {
                Scalar::Text(String::from_utf8_lossy(bytes).into_owned())
            }
        })
    };
    (0..count).map(scalar).collect()
}
