//! Says what was left out, assumed or not typed, and keeps it within a query's reach in further
//! columns.

use std::collections::{BTreeMap, BTreeSet};

use city_documents::{Amount, Datum, Grid, column_letters};

use super::{Column, Kind, Role, Row, Sense, Table, Value};
use crate::{
    quoted, some_of,
    sql::numbers::hours,
    store::{About, Field},
    unique,
};

const EXAMPLES: usize = 5;

pub struct Draft<'a> {
    pub grid: &'a Grid,
    pub above: &'a [Row],
    pub header: &'a [Row],
    pub rows: &'a [Row],
    pub roles: &'a [Role],
}

/// The columns that follow those of the sheet.
struct Further {
    taken: Vec<String>,
    columns: Vec<(Field, Vec<Value>)>,
}

impl Further {
    fn add(&mut self, name: &str, kind: Kind, values: impl Iterator<Item = Value>) -> String {
        let name = unique(name, ' ', self.taken.iter().map(String::as_str));
        self.taken.push(name.clone());
        self.columns.push((Field::new(name.clone(), kind), values.collect()));
        name
    }
}

impl Draft<'_> {
    pub fn finish(&self, columns: Vec<Column>) -> Table {
        let kept: Vec<_> =
            (0..self.rows.len()).filter(|it| self.roles[*it] != Role::LeftOut).collect();
        let taken = columns.iter().map(|it| it.name.clone()).collect();
        let mut further = Further { taken, columns: Vec::new() };
        let mut fields: Vec<_> =
            columns.iter().map(|it| self.field(it, &kept, &mut further)).collect();
        let mut notes = self.notes(&kept, &mut further);
        for column in columns.iter().filter(|it| it.kind == Kind::Text) {
            notes.extend(currencies_in(column, &kept).map(|all| {
                format!("{} has {all}, whose amounts do not add up.", quoted(&column.name))
            }));
        }
        let first_column = columns.first().map_or(0, |it| it.at as u32) + 1;
        let mut values: Vec<_> = columns.into_iter().map(|it| it.values).collect();
        for (field, more) in further.columns {
            fields.push(field);
            values.push(more);
        }
        let layout = match (self.header.first(), self.above) {
            (None, _) => String::new(),
            (Some(first), []) => format!(", under the header in {}", self.row(first)),
            (Some(first), above) => {
                let above = some_of(above.iter().map(start_of), 3);
                format!(", under the header in {}. Above that: {above}", self.row(first))
            }
        };
        let about = About {
            name: String::new(),
            sheet: self.grid.name.clone(),
            first_column,
            summary: format!("{} rows{layout}.", kept.len()),
            notes,
            fields,
        };
        let rows = kept.into_iter().map(|index| (index, self.rows[index].number + 1)).collect();
        Table { about, rows, values }
    }

    fn row(&self, row: &Row) -> String {
        format!("{} {}", if self.grid.name.is_some() { "row" } else { "line" }, row.number + 1)
    }

    fn cell(&self, index: usize, column: &Column) -> String {
        let row = &self.rows[index];
        let place = match self.grid.name {
            Some(_) => format!("{}{}", column_letters(column.at as u32 + 1), row.number + 1),
            None => self.row(row),
        };
        format!("{place} “{}”", short(row.cell(column.at)))
    }

    fn listed<'r>(&self, rows: impl Iterator<Item = &'r Row>) -> Option<String> {
        let rows: Vec<_> = rows.collect();
        let each = rows.iter().map(|row| format!("{} {}", self.row(row), start_of(row)));
        (!rows.is_empty()).then(|| some_of(each, EXAMPLES))
    }

    fn notes(&self, kept: &[usize], further: &mut Further) -> Vec<String> {
        let with = |role| {
            self.listed(self.rows.iter().zip(self.roles).filter(|it| *it.1 == role).map(|it| it.0))
        };
        let rows = || kept.iter().map(|index| &self.rows[*index]);
        let width = self.header.iter().map(|it| it.cells.len()).max();
        let is_long = |row: &&Row| self.grid.name.is_none() && Some(row.cells.len()) > width;
        let has_number =
            |row: &&Row| row.cells.iter().any(|it| matches!(Sense::of(it), Sense::Number(..)));
        let is_hidden = |row: &Row| self.grid.hidden_rows.contains(&row.number);
        let hidden = self.listed(rows().filter(|row| is_hidden(row))).map(|list| {
            let marks = self.rows.iter().map(|row| Value::Number(f64::from(is_hidden(row))));
            let name = quoted(&further.add("(hidden)", Kind::Truth, marks));
            format!("Hidden rows are counted, and have {name} = 1: {list}.")
        });
        let notes = [
            with(Role::LeftOut).map(|list| format!("Left out as totals or notes: {list}.")),
            with(Role::Doubtful).map(|list| format!("Counted, though it may be a total: {list}.")),
            self.listed(self.above.iter().filter(has_number))
                .map(|list| format!("Left out, above the header: {list}.")),
            self.listed(rows().filter(is_long).filter(|_| width.is_some())).map(|list| {
                format!("With more cells than the header, so they may have slipped: {list}.")
            }),
            width.is_none().then(|| "It has no header, so its columns are named by letter.".into()),
            self.grid.is_hidden.then(|| "Its sheet is hidden in Excel.".into()),
            self.grid
                .has_stale_pivot
                .then(|| "Its sheet's pivot table may be stale. Sum its source.".into()),
            hidden,
        ];
        notes.into_iter().flatten().collect()
    }

    fn field(&self, column: &Column, kept: &[usize], further: &mut Further) -> Field {
        let (mut field, name) =
            (Field::new(column.name.clone(), column.kind), quoted(&column.name));
        let values = || kept.iter().map(|index| &column.values[*index]);
        field.has_time = values().any(|it| matches!(it, Value::Day(day) if day.has_time()));
        field.is_misordered = are_misordered(values());
        let cell = |index: usize| self.rows[index].cell(column.at);
        let is_untyped = |it: &usize| column.values[*it] == Value::Null && !cell(*it).is_blank();
        let untyped: Vec<_> = kept.iter().copied().filter(is_untyped).collect();
        if !untyped.is_empty() {
            let texts = (0..self.rows.len()).map(|index| match is_untyped(&index) {
                true => Value::Text(cell(index).to_string().into()),
                false => Value::Null,
            });
            let beside = further.add(&format!("{} (text)", column.name), Kind::Text, texts);
            let list = some_of(untyped.iter().map(|it| self.cell(*it, column)), EXAMPLES);
            field.notes.push(format!(
                "{} of {name} could not be typed as {}, so NULL there and not counted: {list}. \
                 {} has them as written.",
                if untyped.len() == 1 {
                    "1 cell".into()
                } else {
                    format!("{} cells", untyped.len())
                },
                field.type_name(),
                quoted(&beside),
            ));
        }
        if column.counts_days {
            field.notes.push(format!("Numbers in {name} were read as Excel's count of days."));
        }
        if let Some(index) = column.assumed {
            let (read, option) = match &column.values[index] {
                Value::Day(day) => (day.to_string(), "`dayFirst`"),
                Value::Number(number) => (number.to_string(), "`decimalComma`"),
                _ => Default::default(),
            };
            field.notes.push(format!(
                "{name} is ambiguous: {} was read as {read}, and the rest alike. If that is wrong, \
                 set {option} to true or false.",
                self.cell(index, column)
            ));
        }
        field.notes.extend(self.other_years(column, kept, further));
        let currencies: BTreeSet<_> =
            kept.iter().filter_map(|it| *column.currencies.get(*it)?).collect();
        field.currencies = currencies.into_iter().map(str::to_owned).collect();
        if field.currencies.len() > 1 {
            let each = column
                .currencies
                .iter()
                .map(|it| it.map_or(Value::Null, |it| Value::Text(it.into())));
            let beside = further.add(&format!("{} (currency)", column.name), Kind::Text, each);
            let all = field.currencies.join(", ");
            field
                .notes
                .push(format!("{name} mixes currencies ({all}). {} says which.", quoted(&beside)));
            field.currency_column = Some(beside);
        }
        field
    }

    fn other_years(
        &self,
        column: &Column,
        kept: &[usize],
        further: &mut Further,
    ) -> Option<String> {
        let other = column.other_years.as_ref()?;
        let (index, read, else_) = kept.iter().find_map(|it| match column.values[*it] {
            Value::Day(read) => Some((*it, read, other.days[*it].filter(|it| *it != read)?)),
            _ => None,
        })?;
        let end = if other.has_year_first { "first" } else { "last" };
        let days = other.days.iter().zip(&column.values);
        let days = days.map(|(day, read)| day.map_or_else(|| read.clone(), Value::Day));
        let beside = further.add(&format!("{} (year {end})", column.name), Kind::Day, days);
        Some(format!(
            "{} does not prove where its year is: {} was read as {read}, and the rest alike. If \
             that means {else_}, use {}.",
            quoted(&column.name),
            self.cell(index, column),
            quoted(&beside),
        ))
    }
}

/// Whether they are all digits or hours, whose order as text is not that of their values.
fn are_misordered<'v>(values: impl Iterator<Item = &'v Value>) -> bool {
    let each = values.filter(|it| **it != Value::Null).map(|value| match value {
        Value::Text(text) => Some((&**text, hours(text).or_else(|| text.parse().ok())?)),
        _ => None,
    });
    each.collect::<Option<BTreeMap<_, _>>>().is_some_and(|all| !all.values().is_sorted())
}

/// Of a column that holds nothing but the names of several currencies.
fn currencies_in(column: &Column, kept: &[usize]) -> Option<String> {
    let mut all = BTreeSet::new();
    for index in kept {
        if let Value::Text(text) = &column.values[*index]
            && all.insert(&**text)
        {
            Amount::currency(text)?;
        }
    }
    (all.len() > 1).then(|| format!("several currencies ({})", Vec::from_iter(all).join(", ")))
}

fn short(cell: &Datum) -> String {
    cell.to_string().chars().map(|it| if it.is_control() { ' ' } else { it }).take(40).collect()
}

fn start_of(row: &Row) -> String {
    let cells = row.cells.iter().filter(|it| !it.is_blank()).take(2);
    format!("“{}”", cells.map(short).collect::<Vec<_>>().join(" "))
}
